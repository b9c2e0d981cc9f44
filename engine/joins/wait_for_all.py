"""The run modes `waitForAll` and `waitForActive`: a path from each task that links in, paired by lineage."""

from collections.abc import Collection
from typing import TYPE_CHECKING

from engine.counting import Tally
from engine.graph import Key, Link, Task
from engine.joins.gate import Gate
from engine.joins.gathering import failures_in_words
from engine.joins.markers import Marker, send
from engine.joins.matcher import Matcher, Signature, signature
from engine.joins.wait_markers import WaitMarkers
from engine.lineage import Instance, Node, Order
from engine.outcomes import Failed
from engine.records import CANCELLED, QUEUED, SKIPPED, WAITING
from engine.scope import combine
from engine.values import Json

if TYPE_CHECKING:
    from engine.flow import Flow

NO_SIGNATURE: Signature = {}


class Waiting:
    """An instance that lacks paths."""

    __slots__ = ("instance", "lacks", "signature")

    def __init__(self, instance: Instance, lacks: dict[Task, Tally], mark: Signature) -> None:
        self.instance, self.lacks, self.signature = instance, lacks, mark


class Line:
    """The instances of one anchor that lack a path from one task."""

    __slots__ = ("gate", "matcher", "passed", "source", "waiting")

    def __init__(self, gate: WaitGate, source: Task) -> None:
        self.gate, self.source = gate, source
        self.waiting: list[Waiting] = []
        self.passed = 0
        """How many of them, from the first, need no path from here any more."""
        # If no task below the anchor is shared, all in the line agree with any path that comes to it.
        self.matcher: Matcher[tuple[Waiting, Signature]] | None = Matcher() if gate.task.shared else None

    def _is_current(self, waiting: Waiting) -> bool:
        return self.source in waiting.lacks and waiting.instance.status == WAITING

    def index(self, waiting: Waiting) -> None:
        if self.matcher:
            self.matcher.add(waiting.signature, (waiting, waiting.signature), waiting.instance.id)

    def partner(self, mark: Signature) -> Waiting | None:
        if self.matcher:
            found = self.matcher.oldest(
                mark, lambda one: one[0].signature is one[1] and self._is_current(one[0])
            )
            return found[0] if found else None
        while self.passed < len(self.waiting):
            self.passed += 1
            if self._is_current(first := self.waiting[self.passed - 1]):
                return first
        return None

    def exhausted(self) -> None:
        for waiting in self.waiting[self.passed :]:
            if self._is_current(waiting):
                self.gate.settle_if_hopeless(waiting)


class WaitGate(Gate):
    def __init__(self, flow: Flow, task: Task) -> None:
        super().__init__(flow, task)
        self.links = flow.plan.links
        self.key = next(iter(task.awaited.values())).key or (lambda path: 0)
        self.holds_by_path = task.needs_place or any(watch.key for watch in task.watches)
        self.markers = WaitMarkers(flow, task, self.key)
        self.taken: dict[tuple[Task, Key | None], Matcher[Instance]] | None = None
        """The paths that instances have taken. Made when a wait first comes up short."""
        self.newly_taken: list[tuple[Task, Node, Instance]] = []

    def _signature(self, path: Node) -> Signature:
        return signature(path, self.task.shared, self.task.anchor) if self.task.shared else NO_SIGNATURE

    def arrive(self, path: Node, link: Link, order: Order) -> None:
        task, source, key = self.task, link.source, self.key(path)
        mark = self._signature(path) if task.shared else NO_SIGNATURE
        tally = self.counting.tallies[task.awaited[source].slot].get(key)
        waiting = tally.waiter.partner(mark) if tally and tally.waiter else None
        if waiting is None:
            instance = self.ledger.create(task, path, link.index, order)
            instance.status = WAITING
            self._wait(instance, key, mark, (source,))
            self._hold(instance, path)
        else:
            instance = waiting.instance
            self._add_path(waiting, path, link, order, mark)
        if self.taken is not None:
            self.newly_taken.append((source, path, instance))

    def _wait(self, instance: Instance, key: Key, mark: Signature, arrived: Collection[Task]) -> None:
        waiting = Waiting(instance, {}, mark)
        for source, watch in self.task.awaited.items():
            if source not in arrived:
                waiting.lacks[source] = tally = self.counting.at(watch, key)
                line = tally.waiter = tally.waiter or Line(self, source)
                line.waiting.append(waiting)
                if line.matcher:
                    line.index(waiting)

    def _hold(self, instance: Instance, path: Node) -> None:
        """Count the instance for each of its paths, as any of them may name a group further on."""
        if (watches := self.task.idle_watches) and (self.holds_by_path or not instance.hold):
            self.counting.take(instance, watches, path)

    def _add_path(self, waiting: Waiting, path: Node, link: Link, order: Order, mark: Signature) -> None:
        instance, arrival = waiting.instance, (link.index, path)
        if order < instance.order:
            arrival = (instance.link, instance.parent)
            instance.link, instance.parent, instance.order, instance.known = link.index, path, order, None
        instance.others = [*instance.others, arrival] if instance.others else [arrival]
        self.ledger.touched.append(instance)
        del waiting.lacks[link.source]
        if not waiting.lacks:
            self._go_ahead(instance)
            return
        self._hold(instance, path)
        if not mark.items() <= waiting.signature.items():
            waiting.signature = waiting.signature | mark
            for tally in waiting.lacks.values():
                if tally.waiter:
                    tally.waiter.index(waiting)
        self.flow.agenda.append(lambda: self.settle_if_hopeless(waiting))

    def _gather(self, instance: Instance) -> None:
        if instance.others:
            if len(instance.others) > 1:
                instance.others.sort(key=lambda arrival: arrival[1].order + self.links[arrival[0]].step)
            combine(instance)

    def _go_ahead(self, instance: Instance) -> None:
        self._gather(instance)
        instance.status = QUEUED
        if self.task.starts_at_once and instance.started != self.ledger.now:
            instance.note(now=self.ledger.now)
        if self.holds_by_path:
            self.counting.retake(instance, self.task.watches, instance)
        self.flow.ready.append(instance)

    def receive(self, marker: Marker, link: Link) -> bool:
        self.markers.receive(marker, link.source)
        return False

    def settle_if_hopeless(self, waiting: Waiting) -> None:
        instance, flow = waiting.instance, self.flow
        if instance.status != WAITING or not all(tally.is_spent for tally in waiting.lacks.values()):
            return
        self._gather(instance)
        self.ledger.touched.append(instance)
        if cause := self.markers.cause_for(instance, waiting.lacks):
            reason = f"A path that it waited for did not come, as {failures_in_words(cause.failures)}"
            flow.mark(instance, SKIPPED, reason)
            send(flow, Marker(instance, instance.order, cause), self.task)
            self.counting.release(instance)
        elif source := self._ran_out(waiting):
            message = (
                f"The paths from “{source.name}” ran out: each pairs only once, and all were taken. "
                "To bring together branches with different numbers of paths, use a Merge"
            )
            flow.fail(instance, Failed(message))
        elif self.task.spec.run_mode == "waitForActive":
            self._go_ahead(instance)
        else:
            names = ", ".join(f"“{source.name}”" for source in waiting.lacks)
            flow.mark(instance, SKIPPED, f"No path came from {names}: that branch was not taken")
            self.counting.release(instance)

    def _ran_out(self, waiting: Waiting) -> Task | None:
        if self.taken is None:
            self.taken = {}
            for one in self.ledger.all_of(self.task):
                self.newly_taken += [(self.links[link].source, path, one) for link, path in one.paths()]
        for source, path, taker in self.newly_taken:
            self.taken.setdefault((source, self.key(path)), Matcher()).add(self._signature(path), taker)
        self.newly_taken = []
        key = self.key(waiting.instance.parent)
        for source in waiting.lacks:
            matcher = self.taken.get((source, key))
            if matcher and matcher.oldest(waiting.signature, lambda taker: taker.status != CANCELLED):
                return source
        return None

    def restore(self, live: list[Instance], notes: list[Json]) -> list[Instance]:
        self.markers.restore(notes)
        for instance in filter(lacks_paths, live):
            mark: Signature = {}
            for _, path in instance.paths():
                mark |= self._signature(path)
                self._hold(instance, path)
            arrived = {self.links[link].source for link, _ in instance.paths()}
            self._wait(instance, self.key(instance.parent), mark, arrived)
        return [instance for instance in live if not lacks_paths(instance)]


def lacks_paths(instance: Instance) -> bool:
    """Whether an instance at a wait is waiting for paths, and not for a time or an answer."""
    return instance.status == WAITING and instance.get("due") is None and instance.get("waitingFor") is None
