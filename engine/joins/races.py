"""In a rerun, the same paths win at a Merge's count or at a `once`, in whatever order they now arrive."""

from operator import attrgetter, itemgetter
from typing import TYPE_CHECKING

from engine.joins.gate import Gate
from engine.lineage import Instance
from engine.recall import Winners

if TYPE_CHECKING:
    from engine.flow import Flow


class Races:
    def __init__(self, flow: Flow) -> None:
        self.flow = flow
        self.aside: dict[Gate, dict[Winners | None, list[tuple[int, Instance]]]] = {}
        """Arrivals that their gates have not let in yet. Those under None won nothing before."""

    def keep(self, gate: Gate, instance: Instance) -> None:
        """Keep it until all that it won with have come."""
        assert self.flow.recall is not None
        winners, position = self.flow.recall.winners(instance)
        by_winners = self.aside.setdefault(gate, {})
        together = by_winners.setdefault(winners, [])
        together.append((position, instance))
        if winners and len(together) == winners.size:
            del by_winners[winners]
            if not by_winners:
                del self.aside[gate]
            # The last carries on, and later tasks see its playbook data.
            self._let_in(gate, [one for _, one in sorted(together, key=itemgetter(0))])

    def let_in_rest(self) -> None:
        """Nothing more can be reused. One gate at a time, as what leaves it may be a later one's winner."""
        gate = min(self.aside, key=attrgetter("task.rank"))
        rest = [one for together in self.aside.pop(gate).values() for _, one in together]
        self._let_in(gate, sorted(rest, key=attrgetter("id")))

    def _let_in(self, gate: Gate, instances: list[Instance]) -> None:
        for instance in instances:
            if instance.is_live:
                gate.take_back(instance)
                gate.let_in(instance)
