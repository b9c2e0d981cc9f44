"""The runs that a worker has in memory, and their turns: one at a time, however many messages ask."""

import threading
import time
from collections.abc import Sequence
from uuid import UUID

from playbooks.models import Run
from playbooks.runtime import clock, database, interpreter, jobs, slices
from playbooks.runtime.caller import Caller
from playbooks.runtime.messages import Courier

_MANY_CALLS, _LINGER_SECONDS = 32, 0.002
_IDLE_MS = 2000
_LONGEST_IDLE_MS = 300_000
_IDLE_MS_PER_SECOND_OF_WORK = 100_000


class Turns:
    """It is also the courier of its process, as it knows which messages can be spared."""

    def __init__(self, worker: str, broker: Courier, caller: Caller | None = None) -> None:
        self._worker, self._broker, self._caller = worker, broker, caller
        self._lock = threading.Lock()
        self._idle: dict[UUID, tuple[slices.LiveRun, float]] = {}
        """Each with the time at which to let it go."""
        self._wanted_again: dict[UUID, bool] = {}
        """The runs that are having a turn now."""
        self._asked_for: set[UUID] = set()
        self._in_hand: dict[UUID, list[jobs.Result]] = {}
        """Outcomes that go into their run's next commit, and so need none of their own."""
        self._closed = False

    def look(self, run_id: UUID, worker: str | None = None) -> None:
        with self._lock:
            if worker is None and run_id in self._wanted_again:
                self._wanted_again[run_id] = True
                return
            if worker is None and run_id in self._idle:
                if run_id in self._asked_for:
                    return
                self._asked_for.add(run_id)
                worker = self._worker
        self._broker.look(run_id, worker)

    def perform(self, ids: Sequence[UUID]) -> None:
        self._broker.perform(ids)

    def offer(self, result: jobs.Result) -> bool:
        run_id = result[0].context.run_id
        with self._lock:
            if self._closed or (run_id not in self._idle and run_id not in self._wanted_again):
                return False
            self._in_hand.setdefault(run_id, []).append(result)
        self.look(run_id)
        return True

    def put_down(self, for_good: bool = False) -> None:
        """Send the outcomes in hand the long way, as a turn that is lost or late would leave them unsaved."""
        with self._lock:
            self._closed |= for_good
            in_hand, self._in_hand = self._in_hand, {}
        if self._caller:
            self._caller.settle([result for results in in_hand.values() for result in results])

    def take(self, run_id: UUID) -> None:
        with self._lock:
            self._asked_for.discard(run_id)
            self._wanted_again[run_id] = busy = run_id in self._wanted_again
            if busy:
                return
            live = self._idle.pop(run_id, (None,))[0]
        if live and not live.has_more and live.calls_out() > _MANY_CALLS:
            # More outcomes are about to come, and a commit costs as much as several calls.
            time.sleep(_LINGER_SECONDS)
        with self._lock:
            self._wanted_again[run_id] = False
            results = self._in_hand.pop(run_id, [])
        after = None
        try:
            if live:
                live.in_hand = results
            after = slices.advance(run_id, self._worker, live, self._caller)
        finally:
            again = self._end_turn(run_id, after)
            if self._caller and live and after is live:
                self._caller.forget([job.id for job, _ in results])
            elif self._caller:
                self._caller.settle(results)
        if after and after.has_more:
            interpreter.note_busy_run()
        # To the back of the queue, so that runs take turns.
        if again or (after and after.has_more):
            self.look(run_id)

    def _end_turn(self, run_id: UUID, live: slices.LiveRun | None) -> bool:
        """Say whether the run was asked for meanwhile."""
        with self._lock:
            if live and live.run.worker:
                idle_ms = min(_IDLE_MS + live.cost * _IDLE_MS_PER_SECOND_OF_WORK, _LONGEST_IDLE_MS)
                self._idle[run_id] = live, clock.now() + idle_ms
            return self._wanted_again.pop(run_id)

    def let_go_of_idle(self) -> None:
        """Waiting holds no memory. A run that would be slow to restore is kept longer."""
        now = clock.now()
        let_go = []  # Freeing a large run takes time, and so happens outside the lock.
        with self._lock:
            stale = [run_id for run_id, (_, until) in self._idle.items() if until <= now]
            for run_id in stale:
                let_go.append(self._idle.pop(run_id))
                self._asked_for.discard(run_id)
        for _, batch in database.in_batches(stale):
            Run.objects.filter(pk__in=batch, worker=self._worker).update(worker=None)
