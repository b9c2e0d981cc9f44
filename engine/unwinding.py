"""Sends an Unwind's items a few at a time, and keeps to its `concurrency`."""

from collections import deque
from typing import TYPE_CHECKING, Any

from engine.counting import Holder, Tally
from engine.joins.markers import Marker, send
from engine.lineage import Instance, Item, Node
from engine.outcomes import Failed
from engine.records import DONE
from engine.task_types.unwind import Unwind
from engine.values import MISSING, describe

if TYPE_CHECKING:
    from engine.flow import Flow

ITEMS_AT_A_TIME = 64


class Spread:
    """An Unwind's instance while it has items to send. It holds open whatever they could reach."""

    __slots__ = ("hold", "instance", "task", "throttle", "unwinding")

    def __init__(self, unwinding: Unwinding, instance: Instance) -> None:
        self.unwinding, self.instance, self.task = unwinding, instance, instance.task
        self.hold: list[Any] | tuple[()] = ()
        self.throttle = unwinding.throttle(instance) if instance.get("concurrency") else None

    def cancel(self, reason: str) -> Node:
        self.instance.note(reason=f"Items from [{self.instance.get('sent')}] on were not started. {reason}")
        self.unwinding.end(self)
        return Item(self.instance, None, MISSING)


class Throttle:
    """The places of one Unwind instance."""

    def __init__(self, unwinding: Unwinding, free: int) -> None:
        self.unwinding, self.free = unwinding, free
        self.in_line: deque[Place] = deque()
        self.paused: Spread | None = None

    def vacate(self) -> None:
        self.free += 1
        while self.free > 0 and self.in_line:
            place = self.in_line.popleft()
            if place.blocked:
                place.occupy()
                for instance in place.blocked:
                    if instance.is_live:
                        self.unwinding.flow.enqueue(instance)
                place.blocked = []
        if self.free > 0 and self.paused:
            self.unwinding.turns.append(self.paused)
            self.paused = None


class Place:
    """One item's claim to a place, which lasts as long as the item has work under way."""

    def __init__(self, throttle: Throttle) -> None:
        self.throttle = throttle
        self.is_occupied = False
        self.blocked: list[Instance] = []

    def occupy(self) -> None:
        self.is_occupied = True
        self.throttle.free -= 1

    def exhausted(self) -> None:
        self.blocked = []
        if self.is_occupied:
            self.throttle.vacate()


class Unwinding:
    def __init__(self, flow: Flow) -> None:
        self.flow = flow
        self.spreads: dict[Spread, None] = {}
        self.turns: deque[Spread] = deque()
        self.throttles: dict[int, Throttle] = {}

    def open(self, instance: Instance, kind: Unwind) -> Failed | None:
        flow, items = self.flow, kind.items(instance)
        if not isinstance(items, list):
            return Failed(f"items is {describe(items)}, not a list", final=True)
        if len(items) > (most := flow.plan.limits.items):
            return Failed(
                f"The list has {len(items):,} items, over the limit of {most:,} for an Unwind", final=True
            )
        if kind.is_limited:
            instance.note(concurrency=kind.concurrency(instance))
        instance.return_data = items
        instance.note(count=len(items))
        flow.mark(instance, DONE)
        if items:
            instance.note(sent=0)
            self.resume(instance)
        no_item = Item(instance, None, MISSING)
        send(flow, Marker(no_item, no_item.order), instance.task, "next")
        flow.counting.release(instance)
        return None

    def resume(self, instance: Instance) -> None:
        spread = Spread(self, instance)
        self.flow.counting.take(spread, instance.task.watches, instance)
        self.keep_place(spread)
        self.spreads[spread] = None
        self.turns.append(spread)

    def end(self, spread: Spread) -> None:
        spread.instance.forget("sent")
        del self.spreads[spread]
        self.flow.ledger.touched.append(spread.instance)

    def send_some(self) -> int:
        """Send items of the Unwind whose turn it is. Nothing is queued, so each item sent has its place."""
        while self.turns:
            spread = self.turns.popleft()
            if spread in self.spreads:
                most = min(spread.throttle.free, ITEMS_AT_A_TIME) if spread.throttle else ITEMS_AT_A_TIME
                if most > 0:
                    return self._send(spread, most)
                assert spread.throttle is not None
                spread.throttle.paused = spread
        return 0

    def _send(self, spread: Spread, most: int) -> int:
        flow, instance = self.flow, spread.instance
        items, first = instance.return_data, instance.get("sent")
        last = min(first + most, len(items))
        follow, links = flow.follow, instance.task.by_port.get("next", ())
        for index in range(first, last):
            follow(Item(instance, index, items[index]), links)
        if last == len(items):
            self.end(spread)
            flow.counting.release(spread)
        else:
            instance.note(sent=last)
            flow.ledger.touched.append(instance)
            self.turns.append(spread)
        return int(last - first)

    def throttle(self, instance: Instance) -> Throttle:
        if instance.id not in self.throttles:
            self.throttles[instance.id] = Throttle(self, instance.get("concurrency"))
        return self.throttles[instance.id]

    def _places(self, holder: Holder) -> list[Place]:
        """The places that this work needs, outermost first."""
        places = []
        for tally in holder.hold:
            if (
                tally.waiter is None
                and isinstance(tally.watch.owner.type, Unwind)
                and tally.watch.through is None
            ):
                tally.waiter = self._place(tally)
            if type(tally.waiter) is Place:
                places.append(tally.waiter)
        return places

    def _place(self, tally: Tally) -> Place | None:
        unwind = self.flow.ledger.node(tally.key).instance
        return Place(self.throttle(unwind)) if unwind.get("concurrency") else None

    def admit(self, instance: Instance) -> bool:
        """Say whether an instance may start now. If not, it is queued again when its item gets a place."""
        places = self._places(instance)
        for place in places:
            if not place.is_occupied:
                if place.throttle.free <= 0:
                    if not place.blocked:
                        place.throttle.in_line.append(place)
                    place.blocked.append(instance)
                    self._let_go(instance, places[places.index(place) + 1 :])
                    return False
                place.occupy()
        return True

    def _let_go(self, instance: Instance, later: list[Place]) -> None:
        """It keeps only the places before the one that it waits for, so no two wait for each other."""
        kept = [tally for tally in instance.hold if tally.waiter not in later]
        instance.hold = [tally for tally in instance.hold if tally.waiter in later]
        self.flow.counting.release(instance)
        instance.hold = kept

    def keep_place(self, holder: Holder) -> None:
        for place in self._places(holder):
            if not place.is_occupied:
                place.occupy()
