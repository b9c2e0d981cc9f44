"""Merge: how its count, timeout and failures end a group."""

from functools import partial
from typing import TYPE_CHECKING

from engine.counting import Closure
from engine.expressions import ExpressionError
from engine.graph import Task
from engine.joins.gathering import failures_in_words
from engine.joins.group import Ending, Group
from engine.joins.group_gate import Firing, GroupGate
from engine.joins.old_batches import OldBatches
from engine.lineage import Instance, Node
from engine.routes import only_feeding
from engine.task_types.merge import Merge
from engine.timers import after
from engine.values import dumps

if TYPE_CHECKING:
    from engine.flow import Flow


class MergeGate(GroupGate):
    kind: Merge

    def __init__(self, flow: Flow, task: Task) -> None:
        super().__init__(flow, task)
        self.old_batches = OldBatches(self) if self.repeats_races and self.kind.is_batched else None

    def set_aside(self, instance: Instance) -> None:
        if self.old_batches:
            self.old_batches.keep(instance)
        else:
            super().set_aside(instance)

    def joined(self, group: Group, path: Node) -> None:
        if not group.firings and len(group.members) <= 1:
            self.read_limits(group, path)
        if group.count is None or len(group.members) < group.count:
            return
        if not self.kind.is_batched:
            self.close_early(group, "count")
            return
        members, group.members = group.members, []
        taken = max(group.firings, self.old_batches.last_number if self.old_batches else 0)
        self.send_batch(group, members, taken + 1)
        self.reopen_after_batch(group)

    def send_batch(self, group: Group, members: list[Instance], number: int) -> None:
        batch = Group(self, group.tally, group.sample)
        batch.members, batch.key, batch.problem, batch.firings = members, group.key, group.problem, number
        group.firings = max(group.firings, number)
        self.flow.unsaved[group] = None
        self.hold(batch)
        self.flow.agenda.append(partial(self.fire, batch, "count"))

    def reopen_after_batch(self, group: Group) -> None:
        if group.first_marker:
            self.hold(group)
        else:
            self.counting.release(group)

    def read_limits(self, group: Group, path: Node) -> None:
        """Render `count` and `timeout`. A marker's path may lack the data, so the first arrival decides."""
        try:
            group.count = self.kind.count(path)
            if group.due is None and (seconds := self.kind.timeout(path)):
                group.due = after(self.ledger.now, seconds)
                self.close_at(group, group.due, "timeout")
        except ExpressionError as error:
            if group.members:
                group.problem = str(error)
        self.flow.unsaved[group] = None

    def close_early(self, group: Group, ending: Ending) -> None:
        if self.old_batches:
            self.old_batches.give_up(group)
        super().close_early(group, ending)

    def close(self, group: Group) -> None:
        if self.old_batches:
            self.old_batches.give_up(group)
        super().close(group)

    def let_go(self, group: Group) -> None:
        closure = Closure()
        if self.kind.fixed.after_count == "cancel" and group.ending == "count":
            closure = Closure(
                only_feeding(self.flow.plan, self.task), f"“{self.task.name}” had reached its count"
            )
        self.counting.close(group.tally, closure)

    def fires_empty(self, group: Group, ending: Ending) -> bool:
        if group.causes and self.kind.fixed.on_failure == "fail":
            return True
        is_dropped = group.firings or (self.kind.fixed.skip_empty and not group.causes)
        return ending in ("timeout", "deadline") or not is_dropped

    def carry_on(self, group: Group, members: list[Instance], ending: Ending) -> None:
        if members and (group.key is not None or self.kind.is_batched):
            # What is left over has no number, as in a rerun it may follow more batches or fewer.
            batch = group.firings if self.kind.is_batched and ending == "count" else None
            members[-1].note(group=dumps([group.key, batch]))
        if ending == "count":
            members[-1].note(members=[member.id for member in members])
        super().carry_on(group, members, ending)

    def judge(self, firing: Firing) -> str | None:
        group, ending, done, paths, _, failures = firing
        if ending == "count":
            return None
        if failures and self.kind.fixed.on_failure == "fail":
            return failures_in_words(failures)
        if ending == "timeout":
            done.port, done.unlinked = "incomplete", f"It timed out with {len(paths):,} of its paths here"
        elif group.count and not self.kind.is_batched:
            done.port = "incomplete"
            done.unlinked = f"Only {len(paths):,} of the {group.count:,} paths it needs came"
        return None

    def reopen(self, group: Group) -> None:
        if group.ending or group.members or group.first_marker:
            super().reopen(group)
        if group.due and not group.ending:
            self.close_at(group, group.due, "timeout")
        if self.kind.may_close_early and group.members and not group.firings:
            self.read_limits(group, group.members[0].parent)
