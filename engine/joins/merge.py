"""Merge: how its count, timeout and failures end a group."""

from functools import partial

from engine.counting import Closure
from engine.expressions import ExpressionError
from engine.joins.gathering import failures_in_words
from engine.joins.group import Ending, Group
from engine.joins.group_gate import Firing, GroupGate
from engine.lineage import Instance, Node
from engine.routes import only_feeding
from engine.task_types.merge import Merge
from engine.timers import after
from engine.values import dumps


class MergeGate(GroupGate):
    kind: Merge

    def joined(self, group: Group, path: Node) -> None:
        if not group.firings and len(group.members) <= 1:
            self._read_limits(group, path)
        if group.count is None or len(group.members) < group.count:
            return
        if not self.kind.is_batched:
            self.close_early(group, "count")
            return
        batch = Group(self, group.tally, group.sample)
        batch.members, batch.key, batch.problem, group.members = group.members, group.key, group.problem, []
        batch.firings = batch.members[-1].get("oldBatch") or group.firings + 1
        group.firings = max(group.firings, batch.firings)
        self.flow.unsaved[group] = None
        self.hold(batch)
        self.reopen_after_batch(group)
        self.flow.agenda.append(partial(self.fire, batch, "count"))

    def reopen_after_batch(self, group: Group) -> None:
        if group.first_marker:
            self.hold(group)
        else:
            self.counting.release(group)

    def _read_limits(self, group: Group, path: Node) -> None:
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
            batch = group.firings + (ending != "count") if self.kind.is_batched else None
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
            self._read_limits(group, group.members[0].parent)
