"""Attempts at a task: outside calls, delays, retries and deadlines."""

from collections import Counter, deque
from collections.abc import Callable
from dataclasses import replace
from random import Random
from typing import TYPE_CHECKING, Any

from engine.expressions import ExpressionError
from engine.graph import Task
from engine.lineage import Instance
from engine.outcomes import Absorbed, Done, Failed, Outcome, Parked, Sleep
from engine.records import DISCARDED, MERGED, QUEUED, RUNNING, WAITING, Call
from engine.task_types.base import OutsideTypes
from engine.timers import after, past_deadline
from engine.values import Json

if TYPE_CHECKING:
    from engine.flow import Flow

ASSURED_CALLS = 8
"""A task may always have this many calls out, so that a slow service holds up no other branch."""
LONGEST_RETRY_AFTER = 86400
LONGEST_PAST_ERROR = 500


def attempt_number(instance: Instance) -> int:
    return len(instance.more.get("attempts", ())) + 1 if instance.more else 1


def was_carried_out(instance: Instance) -> bool:
    """False for an ended instance that only a run mode discarded."""
    return instance.status != DISCARDED or instance.get("turn") is not None


def _is_out(instance: Instance) -> bool:
    """Whether the runtime has a call of this instance, and owes an outcome."""
    return instance.status == RUNNING or (
        instance.status == WAITING and instance.get("waitingFor") is not None
    )


class Attempts:
    def __init__(self, flow: Flow) -> None:
        self.flow, self.ledger = flow, flow.ledger
        self.calls: dict[int, Call] = {}
        self.withdrawn: list[tuple[int, str]] = []
        self.out: Counter[Task] = Counter()
        self.in_line: dict[Task, deque[Instance]] = {}
        self._outside = OutsideTypes()

    def begin(self, instance: Instance) -> None:
        task, flow, attempt = instance.task, self.flow, attempt_number(instance)
        kind = self._outside[task.type]
        if task.takes_turns and not self._has_room(task):
            self.in_line.setdefault(task, deque()).append(instance)
            return
        if attempt == 1:
            instance.started = self.ledger.now
            if task.spec.deadline:
                instance.note(deadline=after(instance.started, task.spec.deadline))
                self._watch_deadline(instance)
        outcome: Outcome | None
        try:
            payload = kind.payload(instance) if kind else None
            if flow.recall and (outcome := flow.recall.outcome(instance)):
                instance.note(reused=True, turn=self.ledger.next_turn())
            elif kind:
                deadline = instance.get("deadline")
                self._call(instance, Call(instance.id, attempt, task.name, kind.name, payload, deadline))
                return
            else:
                outcome = flow.carry_out(instance)
        except ExpressionError as error:
            outcome = Failed(str(error), final=kind is not None)
        if outcome:
            self.conclude(instance, outcome)

    def _has_room(self, task: Task) -> bool:
        most = self.flow.plan.limits.calls_at_once
        return self.out[task] < min(ASSURED_CALLS, most) or self.out.total() < most

    def _call(self, instance: Instance, call: Call) -> None:
        instance.status = RUNNING
        self.ledger.touched.append(instance)
        self.calls[instance.id] = call
        self._count_call(instance, 1)

    def _count_call(self, instance: Instance, change: int) -> None:
        if instance.task.takes_turns and instance.status == RUNNING:
            self.out[instance.task] += change

    def next_in_line(self) -> Task | None:
        """The task that gets a free turn: of those with calls queued, the one with the fewest out."""
        task = min(self.in_line, key=self.out.__getitem__) if self.in_line else None
        return task if task and self._has_room(task) else None

    def call_next(self) -> bool:
        task = self.next_in_line()
        if task:
            instance = self.in_line[task].popleft()
            if not self.in_line[task]:
                del self.in_line[task]
            if instance.is_live:
                self.begin(instance)
        return task is not None

    def finish(self, instances: list[Instance], attempt: int, outcome: Outcome) -> None:
        """End each in turn, and let the joins behind it settle before the next.

        Neighbours in the same state share their facts. So they share a turn, in which a rerun goes by id.
        """
        flow, conclude = self.flow, _CONCLUSIONS[type(outcome)]
        agenda, at_zero = flow.agenda, flow.counting.at_zero
        state, facts, last_id = None, None, 0
        for instance in instances:
            its_state = instance.task, instance.status, instance.more
            if its_state != state or instance.id < last_id:
                if not _is_out(instance) or attempt != attempt_number(instance):
                    continue
                state, facts = its_state, self._note_answer(instance, outcome)
            instance.more, last_id = facts, instance.id
            self._count_call(instance, -1)
            conclude(self, instance, outcome)
            if agenda or at_zero:
                flow.settle()
                state = None

    def _note_answer(self, instance: Instance, outcome: Outcome) -> dict[str, Json] | None:
        instance.forget("waitingFor")
        if type(outcome) is Parked:
            instance.note(waitingFor=outcome.waiting_for)
        else:
            instance.note(turn=self.ledger.next_turn())
        return instance.more

    def conclude(self, instance: Instance, outcome: Outcome) -> None:
        _CONCLUSIONS[type(outcome)](self, instance, outcome)

    def _complete(self, instance: Instance, done: Done) -> None:
        self.flow.complete(instance, done)

    def _absorb(self, instance: Instance, absorbed: Absorbed) -> None:
        self.flow.mark(instance, MERGED if absorbed.status == "merged" else DISCARDED, absorbed.reason)
        if instance.hold:
            self.flow.counting.release(instance)
        if absorbed.warning:
            self.flow.warn(absorbed.warning)

    def _fail(self, instance: Instance, failed: Failed) -> None:
        retry = instance.task.spec.retry
        if retry and not failed.final and attempt_number(instance) < retry.attempts:
            self._retry_later(instance, failed)
        else:
            self.flow.fail(instance, failed)

    def _sleep(self, instance: Instance, sleep: Sleep) -> None:
        if sleep.seconds > 0:
            instance.note(sleeps=True)
            self._wait(instance, after(self.ledger.now, sleep.seconds))
        else:
            self.flow.complete(instance, Done())

    def _park(self, instance: Instance, parked: Parked) -> None:
        instance.status, task = WAITING, instance.task
        self.ledger.touched.append(instance)
        if task.needs_place and task.type.is_join:
            self.flow.counting.retake(instance, task.idle_watches, instance)

    def _retry_later(self, instance: Instance, failed: Failed) -> None:
        retry, now, number = instance.task.spec.retry, self.ledger.now, attempt_number(instance)
        assert retry is not None
        seconds = min(retry.delay * retry.backoff ** min(number - 1, 100), max(retry.max_delay, retry.delay))
        seconds *= 1 + retry.jitter * Random(f"{instance.id} {instance.started} {number}").random()
        due = after(now, max(seconds, min(failed.retry_after or 0, LONGEST_RETRY_AFTER)))
        if due >= instance.get("deadline", due + 1):
            self.flow.fail(
                instance, replace(failed, message=f"{failed.message} (no time is left for another attempt)")
            )
            return
        error = {"kind": failed.kind, "message": failed.message[:LONGEST_PAST_ERROR]}
        past = {"attempt": number, "startedAt": instance.now, "finishedAt": now, "error": error}
        instance.note(attempts=[*instance.get("attempts", ()), past])
        self._wait(instance, due)

    def _wait(self, instance: Instance, due: int) -> None:
        instance.status = WAITING
        instance.note(due=due)
        self.ledger.touched.append(instance)
        self.flow.timers.add(due, lambda: instance.is_live, lambda: self._wake(instance))

    def _wake(self, instance: Instance) -> None:
        sleeps = instance.get("sleeps")
        instance.forget("due", "sleeps")
        if sleeps:
            instance.note(turn=self.ledger.next_turn())
            self.flow.complete(instance, Done())
        else:
            instance.status = QUEUED
            instance.note(now=self.ledger.now)
            self.ledger.touched.append(instance)
            self.flow.ready.append(instance)

    def _watch_deadline(self, instance: Instance) -> None:
        def expire() -> None:
            self.withdraw(instance)
            self.flow.fail(instance, Failed(past_deadline(instance.task.spec.deadline)))

        self.flow.timers.add(instance.get("deadline"), lambda: instance.is_live, expire)

    def withdraw(self, instance: Instance) -> None:
        """Take back an instance's call, if it has one out."""
        if _is_out(instance):
            self._count_call(instance, -1)
            if not self.calls.pop(instance.id, None):
                self.withdrawn.append((instance.id, instance.task.type.name))

    def restore(self, instance: Instance) -> None:
        task, flow = instance.task, self.flow
        is_idle = task.type.is_join and (instance.status == WAITING or flow.waited_at_join(instance))
        flow.counting.take(instance, task.idle_watches if is_idle else task.watches, instance)
        if instance.get("deadline"):
            self._watch_deadline(instance)
        if instance.status != QUEUED or instance.get("attempts"):
            flow.unwinding.keep_place(instance)
        if instance.status == QUEUED:
            flow.ready.append(instance)
        elif due := instance.get("due"):
            flow.timers.add(due, lambda: instance.is_live, lambda: self._wake(instance))
        self._count_call(instance, 1)


_CONCLUSIONS: dict[type, Callable[[Attempts, Instance, Any], None]] = {
    Done: Attempts._complete,
    Absorbed: Attempts._absorb,
    Failed: Attempts._fail,
    Sleep: Attempts._sleep,
    Parked: Attempts._park,
}
