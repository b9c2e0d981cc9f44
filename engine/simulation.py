"""Runs a plan in memory, on a clock that jumps ahead whenever all the work is waiting."""

import json
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import count, islice
from random import Random
from typing import TYPE_CHECKING

from engine.conductor import Conductor
from engine.graph import Plan
from engine.outcomes import Outcome, Parked
from engine.reader import Reader
from engine.records import Call, Changes, Page, Value
from engine.values import Json

if TYPE_CHECKING:
    from engine.recall import Recall

type Outside = Callable[[Call], Outcome | tuple[float, Outcome]]
"""Answers a call, at once or after some seconds."""

EPOCH = 1_800_000_000_000


class MemoryStore:
    def __init__(self, input: Json) -> None:
        self._input = input
        self._summary = "{}"
        self._pages: dict[int, dict[int, Page]] = {}
        self._values: dict[int, Value] = {}
        self._notes: list[str] = []

    def commit(self, changes: Changes) -> None:
        for page in changes.pages:
            self._pages.setdefault(page.task, {})[page.number] = page
        self._values |= {value.number: value for value in changes.values}
        self._notes += [changes.notes] if changes.notes else []
        self._summary = changes.summary

    def input(self) -> Json:
        return self._input

    def summary(self) -> dict[str, Json]:
        summary: dict[str, Json] = json.loads(self._summary)
        return summary

    def pages(
        self, task: int | None, statuses: int, first: int = 0, limit: int | None = None
    ) -> Iterable[Page]:
        shelves = [self._pages.get(index, {}) for index in (sorted(self._pages) if task is None else [task])]
        pages = (shelf[number] for shelf in shelves for number in range(first, len(shelf)))
        return islice((page for page in pages if page.statuses & statuses), limit)

    def values(self, numbers: Collection[int]) -> Iterable[Value]:
        return [self._values[number] for number in numbers]

    def notes(self) -> Iterable[str]:
        return self._notes


@dataclass
class Simulation:
    status: str
    reader: Reader

    @property
    def summary(self) -> dict[str, Json]:
        return self.reader.summary

    @property
    def warnings(self) -> list[str]:
        return list(self.summary["warnings"])


def simulate(
    plan: Plan,
    input: Json,
    outside: Outside | None = None,
    recall: Recall | None = None,
    seed: int | None = None,
    now: int = EPOCH,
    until: float | None = None,
) -> Simulation:
    """Run to the end, for `until` seconds, or until only calls that nothing answers are left.

    With a `seed`, slices are short and of random length, and the run is often restored from its records.
    """
    store, conductor = MemoryStore(input), Conductor.start(plan, input, now, recall)
    chance = None if seed is None else Random(seed)
    answers: list[tuple[int, int, Call, Outcome]] = []
    turn, end = count(), None if until is None else now + until * 1000
    while True:
        conductor.advance(now, chance.randint(1, 8) if chance else 20_000)
        changes = conductor.flush()
        store.commit(changes)
        for call in changes.calls:
            answer = outside(call) if outside else Parked({"summary": "Nothing answers this call"})
            seconds, outcome = answer if isinstance(answer, tuple) else (0, answer)
            heappush(answers, (now + round(seconds * 1000), next(turn), call, outcome))
        times = [time for time in (changes.due, answers[0][0] if answers else None) if time is not None]
        if (
            changes.status not in ("running", "waiting")
            or not times
            or (end is not None and min(times) > end)
        ):
            return Simulation(changes.status, Reader(plan, store))
        if chance and chance.random() < 0.5:
            conductor = Conductor.restore(plan, store, recall)
        now = max(now, min(times))
        while answers and answers[0][0] <= now:
            _, _, call, outcome = heappop(answers)
            conductor.finish([([call.instance], call.attempt, outcome)], now)
