"""Writing what a slice changed. Each function works in its caller's transaction."""

import logging
from collections import defaultdict
from functools import partial

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from engine.outcomes import Delivery, Outcome
from engine.records import Call, Changes
from playbooks.actions.base import RunContext, StoredAction
from playbooks.models import Run
from playbooks.runtime import admission, database, hints, hooks
lazy from playbooks.catalog import catalog

logger = logging.getLogger(__name__)


class LostLease(Exception):
    """Someone else has written the run since this writer read it."""


def write_run(run: Run) -> None:
    """Take or keep the lease. It comes first in every commit, and its row lock holds off other writers."""
    if run.ended:
        run.finished_at, run.worker, run.due_at = timezone.now(), None, None
    finished_at = run.finished_at and database.for_column(run.finished_at)
    held = database.query(
        "UPDATE playbooks_run SET fence = fence + 1, worker = %s, status = %s, due_at = %s, summary = %s,"
        " finished_at = %s WHERE id = %s AND fence = %s RETURNING cancelling",
        [run.worker, run.status, run.due_at, run.summary, finished_at, run.id.hex, run.fence],
    )
    if not held:
        raise LostLease
    run.fence, run.cancelling = run.fence + 1, bool(held[0][0])
    transaction.on_commit(partial(hints.changed, run.id, run.ended))


def write_instances(run: Run, changes: Changes) -> None:
    key = run.id.hex
    database.insert("playbooks_value (run_id, number, body)", [(key, *value) for value in changes.values])
    database.insert(
        "playbooks_page (run_id, task, number, statuses, body)",
        [(key, *page) for page in changes.pages],
        "ON CONFLICT (run_id, task, number) DO UPDATE SET statuses = excluded.statuses, body = excluded.body",
    )
    if changes.notes is not None and not run.ended:
        database.insert("playbooks_note (run_id, body)", [(key, changes.notes)])


def begin_stored_calls(calls: list[Call], context: RunContext) -> tuple[list[Delivery], list[Call]]:
    """Carry out those of stored actions. Return their outcomes, and the calls that need a job."""
    by_type: dict[str, list[Call]] = defaultdict(list)
    for call in calls:
        by_type[call.type].append(call)
    outcomes: list[Delivery] = []
    outward: list[Call] = []
    for name, batch in by_type.items():
        if issubclass(kind := catalog()[name], StoredAction):
            outcomes += _deliveries(batch, kind.begin(batch, context))
        else:
            outward += batch
    return outcomes, outward


def _deliveries(calls: list[Call], outcomes: list[Outcome]) -> list[Delivery]:
    """Only neighbours share one, since later joins depend on the order in which calls end."""
    deliveries: list[Delivery] = []
    shared, attempt, instances = None, 0, list[int]()
    for call, outcome in zip(calls, outcomes, strict=True):
        if outcome is not shared or call.attempt != attempt:
            shared, attempt, instances = outcome, call.attempt, []
            deliveries.append((instances, attempt, outcome))
        instances.append(call.instance)
    return deliveries


def withdraw_calls(run: Run, withdrawn: list[tuple[int, str]], context: RunContext) -> None:
    by_type: dict[str, list[int]] = defaultdict(list)
    for instance, name in withdrawn:
        by_type[name].append(instance)
    for name, instances in by_type.items():
        if issubclass(kind := catalog()[name], StoredAction):
            kind.withdraw(instances, context)
            continue
        for marks, batch in database.in_batches(instances):
            database.execute(
                f"DELETE FROM playbooks_job WHERE run_id = %s AND instance IN {marks}", [run.id.hex, *batch]
            )


def clear_work(run: Run) -> None:
    for table in ("note", "job", "inbox"):
        database.execute(f"DELETE FROM playbooks_{table} WHERE run_id = %s", [run.id.hex])


def end(run: Run, forgiving: bool = False) -> None:
    """What follows from a run's end. If `forgiving`, a hook that raises does not hold the end up."""
    level = logging.INFO if run.status == "failed" and not settings.STANDALONE else logging.DEBUG
    if logger.isEnabledFor(level):
        words = ("A run of %r has ended: %s", run.playbook_name, run.status)
        transaction.on_commit(lambda: logger.log(level, *words, extra={"run": run.id}))
    if run.limited:
        Run.objects.filter(pk=run.id).update(limited=False)
        admission.release(run)
    for hook in hooks.run_ended:
        if not forgiving:
            hook(run)
            continue
        try:
            with transaction.atomic():
                hook(run)
        except database.OUTAGES:
            raise
        except Exception:
            logger.exception("What should follow the run's end failed", extra={"run": run.id})
