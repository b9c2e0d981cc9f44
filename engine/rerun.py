"""A new run that reuses what an earlier one did."""

from collections import Counter, defaultdict
from collections.abc import Hashable
from functools import cached_property

from engine.attempts import was_carried_out
from engine.expressions import ExpressionError
from engine.graph import Plan, Task
from engine.lineage import Instance
from engine.old_races import OldRaces
from engine.outcomes import Absorbed, Done, Outcome
from engine.outlook import union
from engine.places import place, work_down
from engine.reader import Reader
from engine.recall import LAST, Recall, Winners
from engine.records import DISCARDED, DONE, FAILED, MERGED
from engine.sameness import Sameness
from engine.simulation import simulate
from engine.task_types.base import OutsideTask, OutsideTypes
from engine.task_types.delay import Delay
from engine.values import MISSING, Json


class Unmatched(Exception):
    """A run cannot be carried on with the version asked for."""


class _Rerun(Recall):
    """Pure tasks run again, at their old time. A call is reused if it is the same, and follows no new one.

    Reused calls end in their old order, and before new ones begin.
    """

    def __init__(self, plan: Plan, old: Reader, afresh: int) -> None:
        self.plan, self.old, self.afresh = plan, old, afresh
        self.by_place: dict[str, dict[str, list[Instance]]] = {}
        self.old_races = OldRaces(plan, old)
        self.follows_new_call: dict[Instance, bool] = {}
        self.reads_time = {task for task in plan.tasks if "now" in str(task.settings.config)}
        self.sameness = Sameness()
        self.new_types, self.old_types = OutsideTypes(), OutsideTypes()

    def _predecessors(self, instance: Instance) -> list[Instance]:
        task = instance.task
        before = self.old.plan.by_name.get(task.name)
        if before is None or before.type.name != task.type.name or task.bit & self.afresh:
            return []
        if self._follows_new_call(instance):
            return []
        if task.name not in self.by_place:
            found = self.by_place[task.name] = defaultdict(list)
            for one in self.old.scan(before, 1 << DONE | 1 << MERGED | 1 << DISCARDED):
                if was_carried_out(one) and not self._was_left_by_failure(one):
                    found[place(one, self.plan)].append(one)
        return self.by_place[task.name].get(place(instance, self.old.plan), [])

    def _was_left_by_failure(self, old: Instance) -> bool:
        """Whether it came to a meeting that ended short. The arrival that failed will wait for it again."""
        if old.status == DONE or not old.get("reason") or not self._failed_meetings:
            return False
        return self._meeting_of(old) in self._failed_meetings

    @cached_property
    def _failed_meetings(self) -> set[Hashable]:
        joins = [one for one in self.old.plan.tasks if one.type.is_join and isinstance(one.type, OutsideTask)]
        return {self._meeting_of(one) for join in joins for one in self.old.scan(join, 1 << FAILED)} - {None}

    def _meeting_of(self, old: Instance) -> Hashable:
        kind, inputs = self.old_types[old.task.type], _inputs(old, old.now, self.old_types)
        return None if kind is None or inputs is MISSING else kind.meeting(inputs)

    def _follows_new_call(self, instance: Instance) -> bool:
        known = self.follows_new_call
        for one, steps in work_down(instance, known.__contains__):
            known[one] = any(known[step.instance] or _is_new_call(step.instance) for step in steps)
        return known[instance]

    def _twin(self, instance: Instance) -> Instance | None:
        """The old instance that did just what this one would have done at that time."""
        for old in self._predecessors(instance):
            inputs = _inputs(instance, old.now, self.new_types)
            if inputs is not MISSING and self.sameness.holds(inputs, _inputs(old, old.now, self.old_types)):
                return old
        return None

    def turn(self, instance: Instance) -> float | None:
        if not isinstance(instance.task.type, OutsideTask | Delay) or self._follows_new_call(instance):
            return None
        found = self._predecessors(instance)
        return found[0].get("turn") if found else LAST

    def waited_at_join(self, instance: Instance) -> bool:
        found = self._predecessors(instance) if instance.task.type.is_join else []
        return bool(found) and (found[0].status == MERGED or found[0].get("port") == "incomplete")

    def has_winners(self, task: Task) -> bool:
        return self.old_races.has_winners(task)

    def winners(self, arrival: Instance) -> tuple[Winners | None, int]:
        return self.old_races.winners(arrival)

    def last_batch(self, merge: Task) -> int:
        return self.old_races.last_batch(merge)

    def time(self, instance: Instance) -> int | None:
        twin = self._twin(instance) if instance.task in self.reads_time else None
        return twin.now if twin else None

    def outcome(self, instance: Instance) -> Outcome | None:
        twin = self._twin(instance) if isinstance(instance.task.type, OutsideTask | Delay) else None
        if twin is None:
            return None
        if twin.status != DONE:
            return Absorbed("merged" if twin.status == MERGED else "discarded", twin.get("reason"))
        return Done(twin.return_data, twin.raw_data, twin.get("port", "next"), twin.get("log"))


def _is_new_call(instance: Instance) -> bool:
    return isinstance(instance.task.type, OutsideTask) and not instance.get("reused")


def _inputs(instance: Instance, now: int, of_its_run: OutsideTypes) -> Json:
    """What an instance is called with at this time. It sees its own entry without a result."""
    kind = of_its_run[instance.task.type]
    if kind is None:
        return None
    as_called = Instance(instance.task, instance.id, instance.parent, instance.link, (), now)
    as_called.known = instance.known
    try:
        return kind.inputs(as_called)
    except ExpressionError:
        return MISSING


def rerun_recall(plan: Plan, old: Reader, from_task: str | None = None) -> Recall:
    return _Rerun(plan, old, _afresh(plan, old, from_task))


def _afresh(plan: Plan, old: Reader, from_task: str | None) -> int:
    """The tasks that must reuse nothing. Raises `Unmatched` if the others cannot be matched."""
    afresh = 0
    if from_task is not None:
        if from_task not in plan.by_name:
            raise Unmatched(f"This version has no task called “{from_task}”")
        afresh = _from_on(plan, plan.by_name[from_task])
    unwinds = {one: union(t.bit for t in one.tasks if t.spec.type == "unwind") for one in (plan, old.plan)}
    for before in old.plan.tasks:
        if isinstance(before.type, OutsideTask) and old.ledger.counts.get(before.name, {}).get("done"):
            _check_match(before, plan, old.plan, afresh, unwinds)
    return afresh


def _from_on(plan: Plan, task: Task) -> int:
    """A task and all that its work can affect: past the Joins of its blocks too."""
    steps = [task, *(block.partner for block in task.blocks if block.partner)]
    found = 0
    for step in steps:
        found |= step.bit | step.descendants
    return found


def _check_match(before: Task, plan: Plan, old: Plan, afresh: int, unwinds: dict[Plan, int]) -> None:
    """Refuse a version in which finished calls would be made again only because a name has changed."""

    def fan_outs(version: Plan, task: Task) -> set[str]:
        return {one.name for one in version.members(task.ancestors & unwinds[version])}

    task = plan.by_name.get(before.name)
    if task is None:
        new = [one for one in plan.tasks if one.name not in old.by_name and one.spec.type == before.spec.type]
        twin = next(
            (one for one in new if one.spec.config == before.spec.config and not one.bit & afresh), None
        )
        if twin:
            raise Unmatched(
                f"“{before.name}” is called “{twin.name}” in this version, so its finished calls cannot "
                f"be matched. Rerun from “{twin.name}” to make them again"
            )
    elif not task.bit & afresh and (changed := fan_outs(plan, task) ^ fan_outs(old, before)):
        raise Unmatched(
            f"“{before.name}” runs for different lists in this version (see “{min(changed)}”), so its "
            f"finished calls cannot be matched. Rerun from “{before.name}” to make them again"
        )


class _Counted(_Rerun):
    def __init__(self, plan: Plan, old: Reader, afresh: int) -> None:
        super().__init__(plan, old, afresh)
        self.reused: Counter[str] = Counter()
        self.again: Counter[str] = Counter()

    def outcome(self, instance: Instance) -> Outcome | None:
        found = super().outcome(instance)
        if isinstance(instance.task.type, OutsideTask):
            (self.reused if found else self.again)[instance.name] += 1
        return found


def preview_rerun(plan: Plan, old: Reader, from_task: str | None = None) -> dict[str, Json]:
    """Say what a rerun would reuse and call. What comes after those calls depends on their answers."""
    recall = _Counted(plan, old, _afresh(plan, old, from_task))
    simulate(plan, old.stored.input(), outside=None, recall=recall, now=old.summary.get("now", 1))
    reused, again = recall.reused, recall.again
    later = _from_on(plan, plan.by_name[from_task]) if from_task else 0
    for task in plan.tasks:
        if not (isinstance(task.type, OutsideTask) or task.type.is_join or task.bit & later):
            again[task.name] = old.ledger.counts.get(task.name, {}).get("failed", 0)
    for name in +again:
        later |= _from_on(plan, plan.by_name[name])
    after = [task.name for task in plan.order if task.bit & later and not again[task.name]]
    return {"reused": dict(reused), "again": dict(+again), "after": after}
