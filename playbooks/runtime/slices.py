"""A run in memory, and one turn of it: take in outcomes, advance for a while, commit."""

import json
import logging
import time
from collections.abc import Callable, Sequence
from functools import partial
from uuid import UUID

from django.conf import settings
from django.db import transaction

from engine.outcomes import Delivery
from engine.records import Call, Changes
from engine.task_types.base import OutsideTask
from engine.values import Json, dumps
from playbooks.actions.base import StoredAction
from playbooks.models import Inbox, Run
from playbooks.models.runs import ENDED_STATUSES
from playbooks.runtime import (
    clock,
    commits,
    database,
    inbox,
    jobs,
    messages,
    present,
    recalls,
    recent,
    sharing,
    store,
)
from playbooks.runtime.caller import Caller
lazy from engine.conductor import Conductor
lazy from engine.graph import Plan

SLICE_SECONDS = 0.03
NOT_STARTED = "{}"
_CHEAP_TO_RESTORE_SECONDS = 0.02
_SOON_MS = 2000
_TRIES = 3

logger = logging.getLogger(__name__)


def _has(plan: Plan, kind: type) -> bool:
    return any(issubclass(one, kind) for one in plan.types)


class LiveRun:
    """Once anything here has raised, memory may be ahead of the rows: drop the object, and make another."""

    def __init__(self, run: Run, start: Sequence[Json] = ()) -> None:
        began = time.thread_time()
        self.run = run
        self.id, self.playbook_id, self.depth = run.id, run.playbook_id, run.depth
        self.standalone: bool = settings.STANDALONE
        self.is_rerun = run.rerun_of_id is not None
        self.has_more = False
        self.in_hand: list[jobs.Result] = []
        """Outcomes of this worker's own calls, for the next slice to take in besides the inbox."""
        plan = store.plan_of(run.version_id)
        self._makes_calls, self._calls_database = _has(plan, OutsideTask), _has(plan, StoredAction)
        self._stored = store.StoredRun(run, start)
        self._other_inputs: dict[str, Json] = {}
        recall = recalls.of(run, plan)
        if run.summary == NOT_STARTED:
            self._conductor = Conductor.start(plan, self.input(), clock.now(), recall, self._stored.given())
        else:
            self._conductor = Conductor.restore(plan, self._stored, recall)
        self.cost = time.thread_time() - began
        """Seconds of work so far, which a restore could at worst have to repeat."""

    def calls_out(self) -> int:
        return self._conductor.calls_out()

    def input(self) -> Json:
        return self._stored.input()

    def input_of(self, run: str) -> Json:
        if run == self.id.hex:
            return self.input()
        if run not in self._other_inputs:
            self._other_inputs[run] = store.input_of(run)
        return self._other_inputs[run]

    def take_slice(self, worker: str | None, caller: Caller | None = None) -> None:
        if self.run.cancelling:
            self._conductor.cancel(clock.now())
            self._settle()
            return
        began = time.thread_time()
        taken: list[int] = []
        if self._makes_calls and self.run.summary != NOT_STARTED:
            taken, deliveries = inbox.read(self.id, self.input_of)
            self._deliver(deliveries)
            self._deliver([([job.context.instance], job.context.attempt, one) for job, one in self.in_hand])  # type: ignore[misc]
        until = time.monotonic() + SLICE_SECONDS
        while self._conductor.advance(clock.now()) and time.monotonic() < until:
            pass
        self.cost += time.thread_time() - began
        self._commit(worker, taken, caller)
        self.has_more |= len(taken) == inbox.ROWS_PER_SLICE

    def abort(self, message: str) -> None:
        self._conductor.abort(message, clock.now())
        self._settle()

    def _settle(self) -> None:
        while self._conductor.advance(clock.now()):
            pass
        self._commit(None, [])

    def _deliver(self, deliveries: list[Delivery]) -> None:
        self._conductor.finish(deliveries, clock.now())

    def _commit(self, worker: str | None, taken: list[int], caller: Caller | None = None) -> None:
        """Calls that this worker has room for are claimed in this commit, and need no message."""
        # Other writers wait for the transaction, so pages are encoded before it where that can be done.
        calls, withdrawn = self._conductor.take_calls() if self._calls_database else ([], [])
        changes, mine = None if calls or withdrawn else self._conductor.flush(), list[jobs.Claimed]()
        if changes is None:
            self._conductor.encode_all_but(calls)

        def store_jobs(calls: list[Call]) -> None:
            new = jobs.of_calls(self.run, calls)
            count = caller.reserve([job.id for job in new]) if caller else 0
            mine.extend(new[:count])
            jobs.store(self.run, new[:count], worker)
            jobs.store(self.run, new[count:], None)

        try:
            sharing.commit(
                lambda: self._write(changes or self._flush_after(calls, withdrawn), worker, taken, store_jobs)
            )
        except BaseException:
            if caller and mine:
                caller.check([job.id for job in mine])
            raise
        self.in_hand = []
        if caller:
            caller.start(mine)

    def _flush_after(self, calls: list[Call], withdrawn: list[tuple[int, str]]) -> Changes:
        """Carry out the calls of stored actions first, so that their instances are written only once."""
        commits.write_run(self.run)
        commits.withdraw_calls(self.run, withdrawn, self)
        outcomes, outward = commits.begin_stored_calls([] if self.run.cancelling else calls, self)
        self._deliver(outcomes)
        changes = self._conductor.flush()
        unwanted = dict(changes.withdrawn)
        changes.calls += [call for call in outward if call.instance not in unwanted]
        return changes

    def _write(
        self, changes: Changes, worker: str | None, taken: list[int], store_jobs: Callable[[list[Call]], None]
    ) -> None:
        run = self.run
        has_history = run.summary != NOT_STARTED
        if changes.status in ENDED_STATUSES:
            transaction.on_commit(self._keep_for_its_caller)
        run.status, run.summary = changes.status, changes.summary
        self._plan_next_turn(worker, changes.due)
        commits.write_run(run)
        if run.cancelling and not (run.ended or self.has_more):
            # It was cancelled during this slice. The next one winds it up.
            self._plan_next_turn(worker, clock.now())
            commits.write_run(run)
        commits.write_instances(run, changes)
        commits.withdraw_calls(run, changes.withdrawn, self)
        if run.ended:
            if has_history or self._makes_calls:
                commits.clear_work(run)
            commits.end(run)
            return
        inbox.remove(taken)
        jobs.remove([job.id for job, _ in self.in_hand])
        if changes.calls and not run.cancelling:
            store_jobs(changes.calls)
        if run.due_at:
            transaction.on_commit(partial(messages.alarm.set_for, run.due_at))

    def _keep_for_its_caller(self) -> None:
        if recent.awaited.take(self.id):
            answer = present.run_with_results(self.run, self._conductor.results)
            recent.answers.put(self.id, answer, len(answer))

    def _plan_next_turn(self, worker: str | None, due: int | None) -> None:
        run, now = self.run, clock.now()
        self.has_more = due is not None and due <= now and not run.ended
        run.due_at = now + clock.RESEND_MS if self.has_more else due
        needed_soon = run.status == "running" or (due is not None and due < now + _SOON_MS)
        run.worker = worker if needed_soon or self.cost > _CHEAP_TO_RESTORE_SECONDS else None


def advance(
    run_id: UUID, worker: str | None, live: LiveRun | None = None, caller: Caller | None = None
) -> LiveRun | None:
    """Give a run one turn, if it should have one here, and return it as committed.

    With no worker, the turn is taken whoever has the run. After an outage it returns None:
    the rows that called for the turn are still there, for the sweeper.
    """
    faults: list[Exception] = []
    for tried in range(1, _TRIES + 1):
        try:
            with database.reconnecting():
                live = live or _open(run_id, worker)
                if live:
                    live.take_slice(worker, caller)
                return live
        except commits.LostLease:
            pass
        except database.OUTAGES as error:
            if tried == _TRIES:
                logger.warning("The run must wait for the database: %s", error, extra={"run": run_id})
        except Exception as error:
            faults.append(error)
        live = None
    if len(faults) == _TRIES:
        logger.error("The run is failed, as the engine raised", exc_info=faults[-1], extra={"run": run_id})
        _fail(run_id, f"The run could not go on: {type(faults[-1]).__name__}: {faults[-1]}")
    return None


def _open(run_id: UUID, worker: str | None) -> LiveRun | None:
    if started := recent.started.take(run_id):
        return LiveRun(started.run, (started.input, started.given))
    run = store.load_run(run_id)
    if run is None:
        return None
    if run.ended:
        # After a backlog most such messages are doubles, which must cost no write.
        if database.query("SELECT 1 FROM playbooks_inbox WHERE run_id = %s LIMIT 1", [run_id.hex]):
            Inbox.objects.filter(run_id=run_id).delete()
    elif run.status in ("queued", "paused") and not run.cancelling:
        # Resuming makes these due again.
        Inbox.objects.filter(run_id=run_id, run__status="paused").update(due_at=None)
    elif (
        worker
        and run.worker not in (None, worker)
        and database.query("SELECT 1 FROM playbooks_worker WHERE id = %s", [run.worker])
    ):
        messages.look(run_id, run.worker)
    else:
        return LiveRun(run)
    return None


def _fail(run_id: UUID, message: str) -> None:
    """End a run through its conductor if that works, and else on its row alone."""
    for end in (_abort, _end_by_force):
        try:
            with database.reconnecting():
                if (run := store.load_run(run_id)) and not run.ended:
                    end(run, message)
            return
        except (commits.LostLease, *database.OUTAGES):
            return
        except Exception:
            logger.exception("The run could not be ended in good order", extra={"run": run_id})


def _abort(run: Run, message: str) -> None:
    LiveRun(run).abort(message)


def _end_by_force(run: Run, message: str) -> None:
    run.status = "cancelled" if run.cancelling else "failed"
    run.summary = dumps(json.loads(run.summary) | {"error": message})
    with transaction.atomic(durable=True):
        commits.write_run(run)
        commits.clear_work(run)
        commits.end(run, forgiving=True)
