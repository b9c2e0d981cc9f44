"""The run mode `once`."""

from functools import cached_property

from engine.graph import Link
from engine.joins.gate import Gate
from engine.lineage import Instance, Node, Order
from engine.records import DISCARDED

_TOO_LATE = "This task runs once, and an earlier path has run it"


class OnceGate(Gate):
    def _entry(self, path: Node) -> int:
        split = path.find(self.task.block.name) if self.task.block else None
        return split.id if split else 0

    @cached_property
    def _entered(self) -> set[int]:
        return {self._entry(one) for one in self.ledger.all_of(self.task) if not one.get("aside")}

    def arrive(self, path: Node, link: Link, order: Order) -> None:
        if self._entry(path) in self._entered:
            self.flow.discard(path, link, order, _TOO_LATE)
            return
        instance = self.ledger.create(self.task, path, link.index, order)
        if self.repeats_races:
            self.set_aside(instance)
        else:
            self.let_in(instance)

    def take_back(self, instance: Instance) -> None:
        self._entered  # noqa: B018  Read after this, it would count the arrival as one that ran.
        super().take_back(instance)

    def let_in(self, instance: Instance) -> None:
        if (entry := self._entry(instance.parent)) in self._entered:
            self.flow.mark(instance, DISCARDED, _TOO_LATE)
        else:
            self._entered.add(entry)
            self.flow.enqueue(instance)
