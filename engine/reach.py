"""Work out, once for a version, which counters the work at each task adds to."""

from collections.abc import Callable
from functools import reduce
from operator import and_, or_
from typing import TYPE_CHECKING, Any

from engine.graph import Key, Plan, Task, Watch
from engine.task_types.base import OutsideTask, PureTask
from engine.task_types.funnel import Funnel
from engine.task_types.join import Join
from engine.task_types.merge import Gatherer, Merge
from engine.task_types.set import Set
from engine.task_types.split import Split
from engine.task_types.unwind import Unwind

if TYPE_CHECKING:
    from engine.lineage import Node

type KeyOf = Callable[[Node], Key | None]

_WAITS = ("waitForAll", "waitForActive")


def analyse(plan: Plan) -> Plan:
    _trace(plan)
    _Watches(plan).assign()
    for task in plan.tasks:
        task.has_gate = isinstance(task.type, Gatherer | Join) or task.is_wait or task.spec.run_mode == "once"
        task.needs_place = len(task.watches) > len(task.idle_watches)
        task.takes_turns = isinstance(task.type, OutsideTask) and task.type.takes_turns
        task.starts_at_once = not (
            task.needs_place or task.spec.deadline or isinstance(task.type, OutsideTask)
        )
        # Two templates in one value can double it at each step, which no one expression's limit would see.
        may_double = isinstance(task.type, Set) and len(task.settings.templates) > 1
        task.is_simple = isinstance(task.type, PureTask) and not may_double
    return plan


def _trace(plan: Plan) -> None:
    for rank, task in enumerate(plan.order):
        task.rank = rank
        targets = [link.target for link in task.links_out if not isinstance(link.target.type, Join)]
        is_split = isinstance(task.type, Split)
        task.onward = list(dict.fromkeys([*targets, task.partner] if is_split and task.partner else targets))
        for target in task.onward:
            target.ancestors |= task.ancestors | task.bit
        if is_split or len(task.links_out) > 1:
            for link in task.links_out:
                link.step = (link.index,)
        if task.spec.disabled:
            task.by_port["next"] = task.by_port.get("next") or task.by_port.get("else", [])
        if isinstance(task.type, Gatherer):
            task.type.may_leave_work |= bool(task.spec.deadline)
            task.resets_scope = True
            task.scope_root = task.named if task.type.group_by == "Task Instance" else task.block
    for task in reversed(plan.order):
        task.descendants = reduce(or_, (target.descendants | target.bit for target in task.onward), 0)


def _instance_of(task: Task) -> KeyOf:
    name = task.name

    def instance_id(path: Node) -> Key | None:
        node = path.parent
        if node is None or node.name != name:
            node = path.find(name)
        return None if node is None else node.id

    return instance_id


def _item_of(task: Task) -> KeyOf:
    name = task.name

    def item_ref(path: Node) -> Key | None:
        node = path.parent
        if node is None or node.name != name:
            node = path.find(name)
        return None if node is None or node.index is None else node.ref

    return item_ref


def _in_entry(block: Task | None, key: KeyOf | None) -> KeyOf | None:
    """Keep the counters of each entry of a block apart."""
    if block is None or key is None:
        return _instance_of(block) if block else key
    entry = _instance_of(block)
    return lambda path: None if (found := key(path)) is None else (entry(path), found)


class _Watches:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.inside: dict[Task, int] = {}
        self.passed: dict[Task, int] = {}
        """For each task that a path can reach: the tasks that every such path went through."""
        self.scoped: dict[Task, int] = {}
        """Likewise, the tasks that are always in scope, itself included."""
        self.itemed: dict[Task, int] = {}
        """Likewise, the Unwinds before it whose item is always in scope."""
        self.seals: dict[Task | None, int] = {}
        """For each block: the Merges that fire only once in an entry, and that no marker passes."""
        self.patient: dict[Task | None, int] = {}
        """For each block: the Merges whose counters hold only paths that may join, and always run out."""
        self.waits = sum(one.bit for one in plan.tasks if one.spec.run_mode in _WAITS)
        self.hasty = sum(
            one.bit for one in plan.tasks if isinstance(one.type, Gatherer) and one.type.may_leave_work
        )
        for one in plan.tasks:
            if isinstance(one.type, Merge) and one.type.group_by != "Task" and not one.bit & self.hasty:
                self.patient[one.block] = self.patient.get(one.block, 0) | one.bit
            if isinstance(one.type, Merge) and one.type.group_by in ("Playbook Instance", "Task"):
                self.seals[one.block] = self.seals.get(one.block, 0) | (0 if one.type.is_batched else one.bit)
        self.can_stop_work = any(
            (isinstance(task.type, Join) and task.spec.deadline)
            or isinstance(task.type, Funnel)
            or (isinstance(task.type, Merge) and task.type.fixed.after_count == "cancel")
            for task in plan.tasks
        )

    def assign(self) -> None:
        for task in self.plan.tasks:
            for block in task.blocks:
                self.inside[block] = self.inside.get(block, 0) | task.bit
        for task in self.plan.order:
            if isinstance(task.type, Gatherer):
                self._for_merge(task, task.type)
            elif isinstance(task.type, Join) and task.partner:
                task.watchers = self.inside.get(task.partner, 0)
                task.watch = self._add(
                    task, task.watchers, _instance_of(task.partner), None, self.can_stop_work
                )
            elif task.spec.run_mode in _WAITS:
                self._for_wait(task)
            self._follow_scope(task)
        for task in self.plan.tasks:
            task.idle_watches = task.watches.copy()
        for task in self.plan.order:
            if isinstance(task.type, Unwind) and task.type.is_limited:
                task.watch = self._add(task, self._item_work(task), _item_of(task), None)

    def _add(
        self, owner: Task, watchers: int, key: KeyOf | None, through: Task | None, track: bool = False
    ) -> Watch:
        watch = Watch(self.plan.slots, owner, key, through, track)
        self.plan.slots += 1
        for task in self.plan.members(watchers):
            task.watches.append(watch)
        return watch

    def _arriving(self, task: Task) -> tuple[int, int, int] | None:
        """What `passed`, `scoped` and `itemed` are for all the paths that can arrive, if any can."""
        if task is self.plan.start:
            return 0, 0, 0
        if isinstance(task.type, Join) and task.partner:
            ways = [(task.partner, False)]
        else:
            ways = [
                (link.source, isinstance(link.source.type, Unwind) and link.port == "next")
                for link in task.links_in
            ]
        known = [
            (
                self.passed[source] | source.bit,
                self.scoped[source],
                self.itemed[source] | (source.bit * has_item),
            )
            for source, has_item in ways
            if source in self.passed
        ]
        if not known:
            return None
        passed, scoped, itemed = (reduce(and_, column) for column in zip(*known, strict=True))
        return passed, scoped, itemed

    def _follow_scope(self, task: Task) -> None:
        if arriving := self._arriving(task):
            self.passed[task], scoped, itemed = arriving
            if task.resets_scope:
                root = task.scope_root
                scoped, itemed = (self.scoped.get(root, 0), self.itemed.get(root, 0)) if root else (0, 0)
            self.scoped[task], self.itemed[task] = scoped | task.bit, itemed

    def _nearest(self, tasks: int, before: Task) -> Task | None:
        order, ranks = self.plan.order, range(before.rank - 1 if tasks else -1, -1, -1)
        return next((order[rank] for rank in ranks if order[rank].bit & tasks), None)

    def _within_block(self, task: Task) -> int:
        return self.inside[task.block] if task.block else -1

    def _for_merge(self, task: Task, kind: Gatherer[Any]) -> None:
        upstream, named = task.ancestors & self._within_block(task) & ~self._sealed_off(task), task.named
        has_named = _instance_of(named) if named else None
        after_named = upstream
        if named:
            after_named &= named.descendants | (named.bit if isinstance(named.type, Unwind) else 0)
        if kind.group_by != "Task" or not named or not has_named:
            task.watchers = after_named
            relay = self._relay_for(task)
            direct = after_named & ~relay.watchers if relay else after_named
            task.watch = self._add(task, direct, _in_entry(task.block, has_named), task, kind.may_leave_work)
            if relay and relay.watch:
                relay.watch.relays.append(task.watch)
            return
        key = _in_entry(task.block, lambda path: has_named(path) and 0)
        task.watch = self._add(task, after_named & ~named.bit, key, task, kind.may_leave_work)
        before_named = upstream & (named.ancestors | named.bit) if task.ancestors & named.bit else 0
        task.marker_watch = may_pass = Watch(
            task.watch.slot, task, _in_entry(task.block, lambda path: 0), task, kind.may_leave_work
        )
        for earlier in self.plan.members(before_named):
            earlier.watches.append(may_pass)
        task.watchers = after_named | before_named

    def _relay_for(self, task: Task) -> Task | None:
        """The Merge that all paths pass on their way here, if its counter can stand for the work before it.

        Work in a row or a nest of Merges would otherwise hold a counter for each of them.
        """
        arriving, named = self._arriving(task), task.named
        merges = self.patient.get(task.block, 0)
        relay = self._nearest(arriving[0] & merges, task) if arriving and task.bit & merges else None
        if not relay or relay.watchers & ~task.watchers or relay.descendants & task.ancestors & self.hasty:
            return None
        if relay.named and relay.named.bit & self.waits:
            return None  # While that task waits for paths, it is in none of the relay's groups.
        # All the work of one of its groups must be for the same group here.
        is_nested = named and relay.named and named.bit & (relay.named.ancestors | relay.named.bit)
        return relay if not named or (is_nested and not relay.watchers & self.waits) else None

    def _sealed_off(self, task: Task) -> int:
        """The work before a Merge that fires once and that all paths pass: it has ended, or is too late."""
        arriving = self._arriving(task)
        seal = self._nearest(arriving[0] & self.seals.get(task.block, 0), task) if arriving else None
        return seal.ancestors if seal else 0

    def _for_wait(self, task: Task) -> None:
        sources = list(dict.fromkeys(link.source for link in task.links_in))
        if len(sources) < 2:
            return
        _, scoped, itemed = self._arriving(task) or (0, 0, 0)
        task.anchor = anchor = self._nearest(scoped, task)
        seen = 0
        for source in sources:
            task.shared |= seen & (source.ancestors | source.bit)
            seen |= source.ancestors | source.bit
        counted, key = self._within_block(task), None
        if anchor:
            spreads = anchor.bit if isinstance(anchor.type, Unwind) and not itemed & anchor.bit else 0
            key = _item_of(anchor) if itemed & anchor.bit else _instance_of(anchor)
            counted &= anchor.descendants | spreads
            task.shared &= ~self.scoped[anchor] | spreads
        if not (anchor and task.block and self.scoped[anchor] & task.block.bit):
            key = _in_entry(task.block, key)
        for source in sources:
            watchers = (source.ancestors | source.bit) & counted
            task.awaited[source] = self._add(task, watchers, key, source)
            task.watchers |= watchers

    def _item_work(self, unwind: Task) -> int:
        """The tasks at which a path can still be the work of one of this Unwind's items."""
        found, pending = 0, [link.target for link in unwind.by_port.get("next", ())]
        while pending:
            task = pending.pop()
            # A block that an item has entered stays that item's, whatever a Merge inside it goes by.
            keeps_item = not task.resets_scope or any(
                root and root.bit & unwind.descendants for root in (task.scope_root, task.block)
            )
            if keeps_item and task.bit & unwind.descendants & ~found:
                found |= task.bit
                pending += task.onward
        return found
