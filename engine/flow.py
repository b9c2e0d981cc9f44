"""How paths move: each finished instance sends its path down its links, and joins settle behind it."""

from collections import deque
from collections.abc import Callable, Iterable
from functools import partial
from heapq import heappop, heappush
from typing import Any, Protocol

from engine.attempts import Attempts
from engine.counting import Closure, Counting, Holder
from engine.expressions import ExpressionError
from engine.expressions.bounds import check_length
from engine.graph import Link, Plan, Task
from engine.joins import Gate, gate_for
from engine.joins.block import Block
from engine.joins.causes import Cause, Causes
from engine.joins.markers import Marker, send
from engine.joins.races import Races
from engine.ledger import Ledger
from engine.lineage import Instance, Node, Order
from engine.outcomes import Done, Failed, Outcome
from engine.recall import LAST, Recall
from engine.records import CANCELLED, DISCARDED, DONE, FAILED
from engine.task_types.base import PureTask
from engine.task_types.unwind import Unwind
from engine.timers import Timers
from engine.unwinding import Unwinding
from engine.values import Json

MOST_WARNINGS = 100
LONGEST_MESSAGE = 10_000


class Noted(Protocol):
    def notes(self) -> Iterable[list[Json]]:
        """What a restore needs beyond instances, since the last time. Each begins with a task's index."""


class Flow:
    def __init__(self, plan: Plan, ledger: Ledger, summary: dict[str, Json], recall: Recall | None) -> None:
        self.plan, self.ledger, self.recall = plan, ledger, recall
        self.link_counts: list[int] = list(summary.get("links") or [0] * len(plan.links))
        self.warnings: list[str] = list(summary.get("warnings", ()))
        self.unhandled: dict[int, None] = {}
        """The ids of failures that nothing has taken in."""
        self.ready: deque[Instance] = deque()
        self.held_back: list[tuple[float, int, Instance]] = []
        """In a rerun: a heap of the calls and delays that wait for their turn."""
        self.agenda: deque[Callable[[], None]] = deque()
        """What must happen before any counter settles, but not in the middle of a step."""
        self.unsaved: dict[Noted, None] = {}
        self.counting = Counting(plan, self.stop_soon)
        self.causes = Causes(ledger)
        self.timers = Timers()
        self.attempts = Attempts(self)
        self.unwinding = Unwinding(self)
        self.races = Races(self)
        self.gates: list[Gate | None] = [
            gate_for(self, task) if task.has_gate else None for task in plan.tasks
        ]

    def step(self, steps: int) -> bool:
        """Do up to this many steps, and say whether there are more to do now."""
        ready, counting, agenda, ledger = self.ready, self.counting, self.agenda, self.ledger
        # An arrival that is set aside came in time, so no timeout may pass it.
        while steps > 0 and not self.races.aside and self.timers.fire_one(ledger.now):
            self.settle()
            steps -= 1
        while steps > 0:
            if ready:
                instance = ready.popleft()
                steps -= 1
                if instance.finished:
                    continue
                task = instance.task
                if task.starts_at_once and self.recall is None:
                    try:
                        outcome = task.type.run(instance) if task.is_simple else self.carry_out(instance)  # type: ignore[attr-defined]
                    except ExpressionError as error:
                        outcome = Failed(str(error))
                    if type(outcome) is Done:
                        self.complete(instance, outcome)
                    elif outcome:
                        self.attempts.conclude(instance, outcome)
                elif not self._start(instance):
                    # A restore queues it again. Counting that as a step could keep its turn from ever coming.
                    steps += 1
            elif self.attempts.call_next():
                steps -= 1
            elif sent := self.unwinding.send_some():
                steps -= sent
            elif self.races.aside and (not self.held_back or self.held_back[0][0] == LAST):
                self.races.let_in_rest()
            elif self.held_back:
                self._give_turn()
            elif self.timers.fire_one(ledger.now):
                steps -= 1
            else:
                return False
            if agenda or counting.at_zero:
                self.settle()
        return True

    def settle(self) -> None:
        agenda, at_zero = self.agenda, self.counting.at_zero
        while agenda or at_zero:
            if agenda:
                agenda.popleft()()
            elif not (tally := at_zero.pop()).count:
                self.counting.spend(tally)

    def _start(self, instance: Instance) -> bool:
        """False if it is held back for its turn."""
        if instance.task.needs_place and not self.unwinding.admit(instance):
            return True
        if self.recall:
            if not instance.get("hadTurn") and (turn := self.recall.turn(instance)) is not None:
                self._hold_back(instance, turn)
                return False
            if then := self.recall.time(instance):
                instance.note(now=then)
        self.attempts.begin(instance)
        return True

    def _hold_back(self, instance: Instance, turn: float) -> None:
        heappush(self.held_back, (turn, instance.id, instance))
        if turn == LAST or self.waited_at_join(instance):
            # The items that are reused must not wait for its place.
            self.counting.retake(instance, instance.task.idle_watches, instance)

    def _give_turn(self) -> None:
        instance = heappop(self.held_back)[2]
        if instance.is_live:
            instance.note(hadTurn=True)
            self.ledger.touched.append(instance)
            if self.waited_at_join(instance):
                self.ready.append(instance)
            else:
                self.enqueue(instance)

    def waited_at_join(self, instance: Instance) -> bool:
        return self.recall is not None and self.recall.waited_at_join(instance)

    def carry_out(self, instance: Instance) -> Outcome | None:
        """Do a task that has no effect outside the run. None if it has seen to its own ending."""
        task, kind = instance.task, instance.task.type
        if task.partner:
            self.block_of(task).enter(instance)
            return None
        if isinstance(kind, Unwind):
            return self.unwinding.open(instance, kind)
        assert isinstance(kind, PureTask)
        outcome = kind.run(instance)
        if not task.is_simple and isinstance(outcome, Done) and isinstance(outcome.return_data, list | dict):
            check_length(self.ledger.values.weigh(outcome.return_data))
        return outcome

    def block_of(self, split: Task) -> Block:
        assert split.partner is not None
        block = self.gates[split.partner.index]
        assert isinstance(block, Block)
        return block

    def follow(self, path: Node, links: Iterable[Link]) -> None:
        for link in links:
            self.link_counts[link.index] += 1
            task = link.target
            gate = self.gates[task.index]
            if gate is not None:
                gate.arrive(path, link, path.order + link.step)
                continue
            instance = self.ledger.create(task, path, link.index, path.order + link.step)
            if task.watches:
                self.counting.take(instance, task.watches, instance)
            self.ready.append(instance)

    def enqueue(self, instance: Instance) -> None:
        self.counting.retake(instance, instance.task.watches, instance)
        self.ready.append(instance)

    def complete(self, instance: Instance, done: Done) -> None:
        ports, by_port = done.port, instance.task.by_port
        if ports == "next":
            links = by_port.get("next", ())
        else:
            names = [ports] if isinstance(ports, str) else ports
            links = [link for link in instance.task.links_out if link.port in names]
            if done.unlinked and not links:
                return self.fail(
                    instance, Failed(done.unlinked, "failed", done.return_data, done.raw_data, done.log)
                )
            instance.note(port=ports)
        instance.return_data, instance.raw_data = done.return_data, done.raw_data
        if done.log:
            instance.note(log=done.log)
        instance.status, instance.finished = DONE, self.ledger.now
        self.ledger.touched.append(instance)
        self.follow(instance, links)
        if instance.hold:
            self.counting.release(instance)
        return None

    def fail(self, instance: Instance, failed: Failed) -> None:
        task = instance.task
        instance.return_data, instance.raw_data = failed.return_data, failed.raw_data
        instance.note(error={"kind": failed.kind, "message": failed.message[:LONGEST_MESSAGE]})
        if failed.log:
            instance.note(log=failed.log)
        self.mark(instance, FAILED)
        if links := task.by_port.get("error"):
            self.follow(instance, links)
        else:
            if task.block:
                self.block_of(task.block).take_in(instance)
            else:
                instance.note(unhandled=True)
                self.unhandled[instance.id] = None
            send(self, Marker(instance, instance.order, Cause((instance,))), task)
        self.counting.release(instance)

    def handle(self, cause: Cause, merge: Task) -> None:
        """A Merge has taken in a marker's failures."""
        if merge.block in cause.handled_in:
            return
        cause.handled_in += (merge.block,)
        for failure in cause.failures:
            if failure.get("unhandled"):
                failure.forget("unhandled")
                self.unhandled.pop(failure.id, None)
            elif merge.block and merge.block is failure.task.block:
                failure.note(takenIn=True)
        self.ledger.touched += cause.failures

    def mark(self, instance: Instance, status: int, reason: str | None = None) -> None:
        """End an instance. Its hold stays until its successors have theirs."""
        instance.status, instance.finished = status, self.ledger.now
        if reason:
            instance.note(reason=reason)
        self.ledger.touched.append(instance)

    def discard(self, path: Node, link: Link, order: Order, reason: str) -> None:
        self.mark(self.ledger.create(link.target, path, link.index, order), DISCARDED, reason)

    def warn(self, warning: str) -> None:
        if len(self.warnings) < MOST_WARNINGS and warning not in self.warnings:
            self.warnings.append(warning)

    def stop_soon(self, holder: Holder, closure: Closure) -> None:
        self.agenda.append(partial(self.stop, holder, closure))

    def stop(self, holder: Any, closure: Closure) -> None:
        """Cancel live work that a join no longer wants."""
        if not holder.hold:
            return
        path = (
            self._cancel(holder, closure) if isinstance(holder, Instance) else holder.cancel(closure.reason)
        )
        if path is None:
            return
        if closure.cause:
            send(self, Marker(path, path.order, closure.cause), holder.task)
        self.counting.release(holder)

    def _cancel(self, instance: Instance, closure: Closure) -> Node:
        task = instance.task
        if task.type.is_join and task.partner:
            self.block_of(task.partner).cancel(instance, closure)
        self.attempts.withdraw(instance)
        self.mark(instance, CANCELLED, closure.reason)
        return instance
