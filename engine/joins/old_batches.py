"""In a rerun, a Merge makes the same batches, in whatever order their paths now arrive."""

from operator import attrgetter
from typing import TYPE_CHECKING

from engine.joins.group import Group
from engine.lineage import Instance
from engine.recall import Winners

if TYPE_CHECKING:
    from engine.joins.merge import MergeGate


class OldBatches:
    def __init__(self, gate: MergeGate) -> None:
        assert gate.flow.recall is not None
        self.gate, self.recall = gate, gate.flow.recall
        self.last_number = self.recall.last_batch(gate.task)
        """New batches are numbered from here, so that none is taken for an old one."""
        self.filling: dict[Group, dict[Winners, dict[int, Instance]]] = {}

    def keep(self, instance: Instance) -> None:
        """Keep it until its old batch is whole. One that was in none joins the group."""
        gate, group = self.gate, self.gate.group_of(instance.parent)
        assert group is not None
        batch, position = self.recall.winners(instance)
        # A restore brings the group's limits afterwards.
        is_restored = instance.get("aside")
        if group.count is None and not is_restored:
            gate.keep_time(group)
            gate.read_limits(group, instance.parent)
        if batch is None or not (is_restored or batch.size == group.count):
            gate.add_member(group, instance)
            return
        here = self.filling.setdefault(group, {}).setdefault(batch, {})
        if here.setdefault(position, instance) is not instance:
            gate.add_member(group, instance)
            return
        gate.hold_aside(instance)
        if len(here) == batch.size and all(one.is_live for one in here.values()):
            del self.filling[group][batch]
            # In their old order: the last carries on, and later tasks see its playbook data.
            members = [here[position] for position in range(batch.size)]
            gate.send_batch(group, members, batch.number)
            for member in members:
                gate.take_back(member)

    def give_up(self, group: Group) -> None:
        """The group is closing, so the batches that still lack a path are made anew."""
        rest = [one for here in self.filling.pop(group, {}).values() for one in here.values() if one.is_live]
        for instance in sorted(rest, key=attrgetter("id")):
            self.gate.take_back(instance)
            self.gate.let_in(instance, group)
