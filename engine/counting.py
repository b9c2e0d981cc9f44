"""The one way of knowing what is still to come.

Everything live holds the counters of the joins that it could reach. Successors take their holds before the
instance that made them lets go, so a counter comes to zero once, and then nothing more can arrive.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol

from engine.graph import Key, Plan, Task, Watch
from engine.lineage import Node
from engine.routes import reached_without

if TYPE_CHECKING:
    from engine.joins.causes import Cause


class Holder(Protocol):
    """A live instance, an open group, or an Unwind with items still to send."""

    task: Task
    hold: list[Any] | tuple[()]


@dataclass(slots=True, frozen=True)
class Closure:
    """A group has fired for good, though work that could have joined it is live."""

    stops: int = 0
    """The tasks at which that work is cancelled."""
    reason: str = ""
    cause: Cause | None = None
    """Other joins that the cancelled work could have reached hear of this."""


class Tally:
    __slots__ = ("closure", "count", "hold", "holders", "is_spent", "key", "waiter", "watch")

    def __init__(self, watch: Watch, key: Key) -> None:
        self.watch, self.key = watch, key
        self.count = 0
        self.waiter: Any = None
        """Its `exhausted` is called when the count comes to zero."""
        self.holders: dict[Any, None] | None = {} if watch.is_tracked else None
        self.hold: list[Any] | tuple[()] = ()
        """The counters of its watch's `relays`."""
        self.closure: Closure | None = None
        self.is_spent = False


class Counting:
    def __init__(self, plan: Plan, stop: Callable[[Holder, Closure], None]) -> None:
        self.plan, self.stop = plan, stop
        self.tallies: list[dict[Key, Tally]] = [{} for _ in range(plan.slots)]
        self.at_zero: list[Tally] = []
        """Those that have been at zero since the last settling."""

    def find(self, watch: Watch, path: Node) -> Tally | None:
        """The counter that this path belongs to, made if need be. None if it belongs to none."""
        key = 0 if watch.key is None else watch.key(path)
        return None if key is None else self.at(watch, key)

    def at(self, watch: Watch, key: Key) -> Tally:
        tally = self.tallies[watch.slot].get(key)
        if tally is None:
            tally = self.tallies[watch.slot][key] = Tally(watch, key)
            self.at_zero.append(tally)
        return tally

    def take(self, holder: Holder, watches: list[Watch], path: Node) -> None:
        """Add to a holder's hold the counters of work on this path."""
        hold = holder.hold or []
        meets_closure = False
        for watch in watches:
            key = 0 if watch.key is None else watch.key(path)
            if key is None:
                continue
            tallies = self.tallies[watch.slot]
            tally = tallies.get(key)
            if tally is None:
                tally = tallies[key] = Tally(watch, key)
            tally.count += 1
            hold.append(tally)
            if watch.relays and not tally.hold:
                self._relay(tally, path)
            if tally.holders is not None:
                tally.holders[holder] = None
                meets_closure = meets_closure or tally.closure is not None
        holder.hold = hold
        if meets_closure:
            self._narrow(holder)

    def _relay(self, first: Tally, path: Node) -> None:
        pending = [first]
        while pending:
            tally = pending.pop()
            tally.hold = [later for watch in tally.watch.relays if (later := self.find(watch, path))]
            for later in tally.hold:
                later.count += 1
                if later.watch.relays and not later.hold:
                    pending.append(later)

    def release(self, holder: Holder | Tally) -> None:
        for tally in holder.hold:
            tally.count -= 1
            if not tally.count:
                self.at_zero.append(tally)
            if tally.holders:
                tally.holders.pop(holder, None)
        holder.hold = ()

    def retake(self, holder: Holder, watches: list[Watch], path: Node) -> None:
        if holder.hold:
            self.release(holder)
        if watches:
            self.take(holder, watches, path)

    def keep_open(self, tally: Tally) -> Callable[[], None]:
        """Keep a counter from settling until the result is called."""

        def let_go() -> None:
            tally.count -= 1
            self.at_zero.append(tally)

        tally.count += 1
        return let_go

    def close(self, tally: Tally, closure: Closure) -> None:
        tally.closure = closure
        for holder in list(tally.holders or ()):
            self._narrow(holder)

    def _narrow(self, holder: Holder) -> None:
        """Let go of the joins that this work could reach only through a group that has closed."""
        task, closed = holder.task, 0
        for tally in holder.hold:
            if tally.closure:
                closed |= tally.watch.owner.bit
                if tally.closure.stops & task.bit:
                    self.stop(holder, tally.closure)
        # A Join stands for the rounds to come, which begin at its Split.
        reached = reached_without(
            self.plan, task.partner if task.type.is_join and task.partner else task, closed
        )
        kept: list[Tally] = []
        dropped: list[Tally] = []
        for tally in holder.hold:
            through = tally.watch.through
            (kept if tally.closure or through is None or through.bit & reached else dropped).append(tally)
        holder.hold = dropped
        self.release(holder)
        holder.hold = kept

    def spend(self, tally: Tally) -> None:
        """Nothing holds it, so nothing more can come."""
        if tally.is_spent:
            return
        tally.is_spent = True
        del self.tallies[tally.watch.slot][tally.key]
        waiter, tally.waiter = tally.waiter, None
        if waiter is not None:
            waiter.exhausted()
        if tally.hold:
            self.release(tally)
