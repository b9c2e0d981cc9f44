"""What Merge and Funnel share: groups that open with a path or a marker, and fire."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from engine.counting import Closure, Tally
from engine.graph import Link, Task
from engine.joins.gate import Gate
from engine.joins.gathering import as_raw_data, values_of
from engine.joins.group import Ending, Group
from engine.joins.markers import Marker
from engine.lineage import Instance, Node, Order, by_order
from engine.outcomes import Done, Failed
from engine.records import DISCARDED, MERGED, WAITING
from engine.routes import passes_on
from engine.task_types.merge import Gatherer
from engine.timers import after, past_deadline
from engine.values import Json

if TYPE_CHECKING:
    from engine.flow import Flow

_TOO_LATE = "It arrived after its group had gone on"


class Firing(NamedTuple):
    group: Group
    ending: Ending
    done: Done
    paths: list[Node]
    values: list[Json]
    failures: Sequence[Instance]


class GroupGate(Gate):
    kind: Gatherer[Any]

    def __init__(self, flow: Flow, task: Task) -> None:
        super().__init__(flow, task)
        assert isinstance(task.type, Gatherer) and task.watch is not None
        self.kind, self.watch = task.type, task.watch
        self.holds_by_path = any(watch.key for watch in task.idle_watches)

    def group_of(self, path: Node) -> Group | None:
        tally = self.counting.find(self.watch, path)
        return None if tally is None else tally.waiter or self._open(tally, path)

    def _open(self, tally: Tally, path: Node) -> Group:
        group = tally.waiter = Group(self, tally, path)
        return group

    def arrive(self, path: Node, link: Link, order: Order) -> None:
        group = self.group_of(path)
        if group is None:
            self.flow.discard(path, link, order, f"This path does not contain “{self.kind.task_name}”")
        elif group.ending:
            self.flow.discard(path, link, order, _TOO_LATE)
        else:
            instance = self.ledger.create(self.task, path, link.index, order)
            instance.status = WAITING
            if self.repeats_races:
                self.set_aside(instance)
            else:
                self.add_member(group, instance)

    def add_member(self, group: Group, instance: Instance) -> None:
        group.members.append(instance)
        if self.holds_by_path or not group.hold:
            self.hold(group)
        if self.kind.may_close_early:
            self.keep_time(group)
            self.joined(group, instance.parent)

    def set_aside(self, instance: Instance) -> None:
        self.counting.take(instance, [self.watch], instance.parent)
        super().set_aside(instance)

    def let_in(self, instance: Instance, group: Group | None = None) -> None:
        """Its group may have gone on while it was set aside."""
        group = group or self.group_of(instance.parent)
        assert group is not None
        if group.ending:
            self.flow.mark(instance, DISCARDED, _TOO_LATE)
        else:
            self.add_member(group, instance)

    def hold(self, group: Group) -> None:
        """An open group stands for the path that will leave it."""
        if watches := self.task.idle_watches:
            self.counting.retake(group, watches, group.last_path)
            if self.kind.is_batched and group.first_marker and group.members:
                self.counting.take(group, watches, group.first_marker.path)

    def keep_time(self, group: Group) -> None:
        if self.task.spec.deadline and group.deadline is None:
            group.deadline = after(self.ledger.now, self.task.spec.deadline)
            self.flow.unsaved[group] = None
            self.close_at(group, group.deadline, "deadline")

    def close_at(self, group: Group, due: int, ending: Ending) -> None:
        self.flow.timers.add(due, lambda: not group.ending, partial(self.close_early, group, ending))

    def joined(self, group: Group, path: Node) -> None:
        """A path or a marker has come to a group that may close early."""

    def receive(self, marker: Marker, link: Link) -> bool:
        if passes_on(self.task, marker.through):
            return True
        if not (named := self.task.named) or marker.through & named.bit or marker.path.find(named.name):
            self.land(self.group_of_marker(marker.path), marker)
        return False

    def group_of_marker(self, path: Node) -> Group:
        tally = self.counting.find(self.task.marker_watch or self.watch, path)
        assert tally is not None
        return tally.waiter or self._open(tally, path)

    def land(self, group: Group, marker: Marker) -> None:
        if marker.cause:
            self.flow.handle(marker.cause, self.task)
        if not group.ending and group.add_marker(marker):
            group.unsaved.append(marker)
            self.flow.unsaved[group] = None
            if not group.members or self.kind.is_batched:
                self.hold(group)
            if self.kind.may_close_early:
                self.keep_time(group)
                self.joined(group, marker.path)

    def close_early(self, group: Group, ending: Ending) -> None:
        """Fire a group for good, though work that could have joined it is live."""
        group.ending = ending
        self.flow.unsaved[group] = None

        def go_on() -> None:
            self.fire(group, ending)
            self.let_go(group)

        self.flow.agenda.append(go_on)

    def let_go(self, group: Group) -> None:
        self.counting.close(group.tally, Closure())

    def close(self, group: Group) -> None:
        if not group.ending:
            group.ending = "exhausted"
            self.fire(group, "exhausted")

    def fire(self, group: Group, ending: Ending) -> None:
        members, group.members = group.members, []
        if members or (group.first_marker and self.fires_empty(group, ending)):
            self.carry_on(group, members, ending)
        self.counting.release(group)

    def fires_empty(self, group: Group, ending: Ending) -> bool:
        return True

    def carry_on(self, group: Group, members: list[Instance], ending: Ending) -> None:
        """End the members of one firing. The last to arrive goes on, in the place of the first in order."""
        flow, now, marker = self.flow, self.ledger.now, group.first_marker
        ordered = sorted(members, key=by_order)
        if members:
            carrier, order = members[-1], ordered[0].order
        else:
            assert marker is not None
            carrier, order = self.ledger.create(self.task, marker.path, -1, marker.order), marker.order
        for member in members:
            member.status, member.finished = MERGED, now
        self.ledger.touched += members
        carrier.order = order
        carrier.note(order=order)
        paths = [member.parent for member in ordered]
        values, problem = values_of(self.kind.data_path, paths, self.kind.missing_is_null)
        cause = group.cause()
        failures, errors = (cause.failures, cause.errors) if cause else ((), [])
        result = {"count": len(members), "key": self.key_of(group, carrier), "errors": errors}
        done = Done(result, as_raw_data(self.kind.data_path, values))
        if ending == "deadline":
            flow.fail(carrier, Failed(past_deadline(self.task.spec.deadline), "error", result, done.raw_data))
        elif reason := self.judge(Firing(group, ending, done, paths, values, failures)):
            flow.fail(carrier, Failed(reason, "failed", result, done.raw_data))
        elif problem := group.problem or problem:
            flow.fail(carrier, Failed(problem, "error", result, done.raw_data))
        else:
            flow.complete(carrier, done)

    def key_of(self, group: Group, carrier: Instance) -> Json:
        named = self.task.named if self.kind.group_by == "Task Instance" else None
        node = carrier.find(named.name) if named else None
        return node.instance.number if node else None

    def judge(self, firing: Firing) -> str | None:
        """Complete what a firing gives, and return the reason if it must fail."""
        raise NotImplementedError

    def restore(self, live: list[Instance], notes: list[Json]) -> list[Instance]:
        groups: dict[Group, None] = {}
        for instance in live:
            group = self.group_of(instance.parent)
            assert group is not None
            group.members.append(instance)
            groups[group] = None
        for sample, state, markers in notes:
            if group := self.noted_group(self.ledger.node(sample)):
                group.due, group.deadline, group.firings, group.ending, group.count = state
                for marker in markers:
                    group.add_marker(Marker.from_json(marker, self.flow.causes))
                groups[group] = None
        for group in groups:
            self.reopen(group)
            if group.deadline:
                self.close_at(group, group.deadline, "deadline")
        return []

    def noted_group(self, sample: Node) -> Group | None:
        """The group that a note is about, unless it has ended since."""
        tally: Tally | None = self.counting.find(self.task.marker_watch or self.watch, sample)
        return self.group_of_marker(sample) if tally and tally.count else None

    def reopen(self, group: Group) -> None:
        if group.ending:
            self.let_go(group)
        else:
            self.hold(group)
