"""The rows of calls: claimed before one is made, settled after, and recovered if its worker dies."""

import json
import logging
from functools import partial
from typing import Any, NamedTuple
from uuid import UUID, uuid7

from django.db import transaction

from engine.outcomes import Delivery, Failed, Outcome
from engine.records import Call
from engine.values import dumps
from playbooks.actions.base import Action, CallContext, Later
from playbooks.models import Job, Run, Worker
from playbooks.runtime import clock, database, hooks, inbox, messages
lazy from playbooks.catalog import catalog

OUTCOME_UNKNOWN = (
    "The worker stopped during this call, so its outcome is unknown."
    " A call that may not be safe to repeat is made again only if its task has `retry`."
)

logger = logging.getLogger(__name__)


class Claimed(NamedTuple):
    id: UUID
    type: str
    payload: str
    context: CallContext


type Result = tuple[Claimed, Outcome | Later]


def of_calls(run: Run, calls: list[Call]) -> list[Claimed]:
    return [
        Claimed(
            uuid7(),
            one.type,
            dumps(one.payload),
            CallContext(run.id, one.instance, one.attempt, one.deadline, run.playbook_id),
        )
        for one in calls
    ]


def store(run: Run, new: list[Claimed], worker: str | None) -> None:
    """As claimed by that worker or, with none, for any."""
    shared = (run.id.hex, run.playbook_id.hex, worker, None if worker else clock.now() + clock.RESEND_MS)
    database.insert(
        "playbooks_job (run_id, playbook_id, worker, due_at, id, type, payload, instance, attempt, deadline)",
        [
            (*shared, id.hex, type, payload, of.instance, of.attempt, of.deadline)
            for id, type, payload, of in new
        ],
    )
    if new and not worker:
        transaction.on_commit(partial(messages.perform, [job.id for job in new]))


def remove(ids: list[UUID]) -> None:
    for marks, batch in database.in_batches([id.hex for id in ids]):
        database.execute(f"DELETE FROM playbooks_job WHERE id IN {marks}", batch)


def claim(ids: list[UUID], worker: str) -> list[Claimed]:
    """Take those that nobody has. The caller must not name a job that it is performing.

    One that this worker holds already is returned too: that claim's commit was cut off, and seemed to fail.
    """
    as_uuid = database.as_uuid
    return sorted(
        Claimed(
            as_uuid(id),
            type,
            payload,
            CallContext(as_uuid(run), instance, attempt, deadline, as_uuid(playbook)),
        )
        for marks, batch in database.in_batches([id.hex for id in ids])
        for id, type, payload, run, instance, attempt, deadline, playbook in database.query(
            f"UPDATE playbooks_job SET worker = %s, due_at = NULL WHERE id IN {marks}"
            " AND (worker IS NULL OR worker = %s) AND EXISTS (SELECT 1 FROM playbooks_worker WHERE id = %s)"
            " AND (SELECT status FROM playbooks_run WHERE id = playbooks_job.run_id) <> 'paused'"
            " RETURNING id, type, payload, run_id, instance, attempt, deadline, playbook_id",
            [worker, *batch, worker, worker],
        )
    )


def perform(job: Claimed) -> Outcome | Later:
    try:
        return _action(job.type).perform(json.loads(job.payload), job.context)
    except Exception as error:
        logger.exception("A task of type %s raised", job.type, extra={"run": job.context.run_id})
        return Failed(f"The task could not be carried out: {type(error).__name__}: {error}")


def settle(results: list[Result], worker: str) -> None:
    """Pass outcomes to their runs, but for those of jobs that this worker has lost meanwhile."""
    outcomes: dict[UUID, tuple[UUID, Delivery]] = {}
    for job, result in results:
        if isinstance(result, Later):
            _postpone(job.id, result, worker)
        else:
            outcomes[job.id] = job.context.run_id, ([job.context.instance], job.context.attempt, result)
    inbox.post(
        [
            outcomes[database.as_uuid(id)]
            for marks, batch in database.in_batches([id.hex for id in outcomes])
            for (id,) in database.query(
                f"DELETE FROM playbooks_job WHERE id IN {marks} AND worker = %s RETURNING id",
                [*batch, worker],
            )
        ]
    )


def _postpone(job: UUID, later: Later, worker: str) -> None:
    due = clock.now() + max(1, round(later.seconds * 1000))
    database.execute(
        "UPDATE playbooks_job SET worker = NULL, due_at = %s, payload = COALESCE(%s, payload)"
        " WHERE id = %s AND worker = %s",
        [due, None if later.payload is None else dumps(later.payload), job.hex, worker],
    )
    hooks.due_at(due)


def recover() -> None:
    """Repeat the calls of dead workers where that is safe, and fail the others."""
    orphans = Job.objects.filter(worker__isnull=False).exclude(worker__in=Worker.objects.values("id"))
    if not orphans.exists():
        return
    with transaction.atomic():
        repeated, failed = list[Job](), list[Job]()
        for job in orphans.select_for_update(skip_locked=True):
            (repeated if _safe_to_repeat(job) else failed).append(job)
        for _, batch in database.in_batches([job.id for job in repeated]):
            Job.objects.filter(pk__in=batch).update(worker=None, due_at=clock.now() + clock.RESEND_MS)
            transaction.on_commit(partial(messages.perform, batch))
        remove([job.id for job in failed])
        inbox.post((job.run_id, ([job.instance], job.attempt, Failed(OUTCOME_UNKNOWN))) for job in failed)
    logger.warning("Of the calls that were cut off, %d are repeated and %d fail", len(repeated), len(failed))


def _safe_to_repeat(job: Job) -> bool:
    try:
        return _action(job.type).safe_to_repeat(json.loads(job.payload))
    except Exception:
        logger.exception("A task of type %s raised", job.type, extra={"run": job.run_id})
        return False


def _action(name: str) -> type[Action[Any]]:
    kind = catalog()[name]
    assert issubclass(kind, Action)
    return kind
