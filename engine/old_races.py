"""Which paths won at each count and `once` of an earlier run."""

import json
from collections.abc import Iterator

from engine.attempts import was_carried_out
from engine.graph import Plan, Task
from engine.lineage import Instance
from engine.places import place
from engine.reader import Reader
from engine.recall import Winners
from engine.records import DONE, FAILED
from engine.task_types.merge import Merge
from engine.values import Json


class OldRaces:
    def __init__(self, plan: Plan, old: Reader) -> None:
        self.plan, self.old = plan, old
        self._by_way_in: dict[Task, dict[str, tuple[Winners, int]]] = {}

    def has_winners(self, task: Task) -> bool:
        return bool(self._winners_at(task))

    def winners(self, arrival: Instance) -> tuple[Winners | None, int]:
        return self._winners_at(arrival.task).get(_way_in(arrival, self.plan, self.old.plan), (None, 0))

    def last_batch(self, merge: Task) -> int:
        return max(winners.number for winners, _ in self._winners_at(merge).values())

    def _winners_at(self, task: Task) -> dict[str, tuple[Winners, int]]:
        if task not in self._by_way_in:
            found = self._by_way_in[task] = {}
            for members, batch in self._races_at(task):
                winners = Winners(len(members), batch)
                for position, member in enumerate(members):
                    found[_way_in(member, self.old.plan, self.plan)] = winners, position
        return self._by_way_in[task]

    def _races_at(self, task: Task) -> Iterator[tuple[list[Instance], int]]:
        """The winners of each, and the number of their batch. There are none if the rule has changed."""
        before = self.old.plan.by_name.get(task.name)
        if before is None:
            return
        if task.spec.run_mode == before.spec.run_mode == "once":
            for winner in filter(was_carried_out, self.old.scan(before)):
                if not winner.get("aside"):
                    yield [winner], 0
        elif _count(task) is not None and _count(task) == _count(before):
            for carrier in self.old.scan(before, 1 << DONE | 1 << FAILED):
                if ids := carrier.get("members"):
                    _, batch = json.loads(carrier.get("group", "[null, null]"))
                    yield self.old.ledger.get_all(ids), batch or 0


def _count(task: Task) -> Json:
    """A Merge's count as it is written."""
    return task.spec.config.get("condition", {}).get("count") if isinstance(task.type, Merge) else None


def _way_in(arrival: Instance, plan: Plan, other: Plan) -> str:
    """Which path this is. Tasks that only one of the two versions has are passed over."""
    step = arrival
    while (link := plan.links[step.link]).source.name not in other.by_name and step.parent.instance.link >= 0:
        step = step.parent.instance
    return f"{link.source.name}.{link.port} {place(step.parent, other)}"
