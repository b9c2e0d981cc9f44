"""A run's summary as text. Every commit writes it, so a task's figures are encoded only when they change."""

from engine.values import Json, dumps


class SummaryWriter:
    def __init__(self, counts: dict[str, dict[str, int]], busy: dict[str, int]) -> None:
        self._counts: dict[str, str] = {}
        self._busy: dict[str, str] = {}
        for task in counts:
            self.note(task, counts[task], busy[task])

    def note(self, task: str, counts: dict[str, int], busy: int) -> None:
        name = dumps(task)
        self._counts[task], self._busy[task] = f"{name}:{dumps(counts)}", f"{name}:{busy}"

    def write(self, others: dict[str, Json]) -> str:
        counts, busy = ",".join(self._counts.values()), ",".join(self._busy.values())
        return f'{{"counts":{{{counts}}},"busy":{{{busy}}},{dumps(others)[1:]}'
