"""Starting, pausing, resuming and cancelling runs."""

import hashlib
import json
import time
from functools import partial
from typing import NamedTuple, Protocol
from uuid import UUID

from django.conf import settings
from django.db import connections, transaction
from django.db.models import F

from engine.values import Json, dumps
from playbooks.models import Inbox, Job, Run, Version
from playbooks.models.runs import LIVE_STATUSES
from playbooks.runtime import admission, clock, database, hints, hooks, messages, recent, store
lazy from playbooks.runtime import slices

_LARGE_INSTANCES = 20_000
_OWNER_SECONDS = 10


class Parent(NamedTuple):
    """The run that starts another, and the instance of it that waits for the result, if any."""

    run_id: UUID
    instance: int | None
    attempt: int | None
    depth: int
    """The parent's own depth."""
    must_not_queue: bool = False
    """The place that the child would queue for may be free only once the child has ended."""


class Named(Protocol):
    @property
    def username(self) -> str: ...


class WrongStatus(Exception):
    """The run is in no state for that."""


def start_run(
    version: Version,
    input: Json,
    trigger: str = "api",
    user: Named | None = None,
    idempotency_key: str | None = None,
    parent: Parent | None = None,
    rerun_of: Run | None = None,
    rerun_from: str | None = None,
    given: dict[str, Json] | None = None,
) -> Run:
    """Store a run in the caller's transaction, if any. It starts once that commits.

    A key that the playbook has seen before returns the earlier run, marked `replayed`.
    """
    document = store.plan_of(version).document
    run = store.new_run(
        playbook_id=version.playbook_id,
        version_id=version.id,
        playbook_name=document.name.replace("\0", ""),
        version_number=version.number,
        trigger=trigger,
        started_by=user.username if user else "",
        rerun_of_id=rerun_of.id if rerun_of else None,
        rerun_from=None if rerun_from is None else dumps(rerun_from),
        due_at=clock.now() + clock.RESEND_MS,
    )
    if idempotency_key is not None:
        run.idempotency_key = hashlib.sha256(dumps(idempotency_key).encode()).hexdigest()
    if parent:
        run.parent_id, run.parent_instance, run.parent_attempt = parent[:3]
        run.depth = parent.depth + 1
    limit = (
        document.max_concurrent_runs if version.number and not (parent and parent.must_not_queue) else None
    )
    texts = dumps(input), None if given is None else dumps(given)

    with transaction.atomic(savepoint=False):
        if limit:
            run.limited = True
            if not admission.has_room(run.playbook_id, limit):
                run.status, run.due_at = "queued", None
        if not store.insert_run(run):
            run = Run.objects.get(playbook_id=run.playbook_id, idempotency_key=run.idempotency_key)
            run.replayed = True
            return run
        database.insert("playbooks_input (run_id, indexed, body, given)", [(run.id.hex, False, *texts)])
        transaction.on_commit(partial(_send_off, recent.Started(run, input, given), len(texts[0])))
    return run


def _send_off(started: recent.Started, size: int) -> None:
    run = started.run
    if run.status != "queued":
        if not settings.CLUSTER:
            recent.started.put(run.id, started._replace(run=store.copy_of(run)), size)
        messages.look(run.id)
    hints.changed(run.id)


def _take_lease(run: Run, statuses: tuple[str, ...], **changes: object) -> bool:
    """Whatever slice is under way can no longer commit."""
    rows = Run.objects.filter(pk=run.id, status__in=statuses, cancelling=False)
    return bool(rows.update(fence=F("fence") + 1, worker=None, **changes))


def cancel(run: Run) -> Run:
    """Stop a run, needing no worker. One that has ended is left as it is.

    Outside a transaction the run comes back cancelled. Inside one, it calls nothing from that commit on.
    """
    nested = connections["default"].in_atomic_block
    recent.started.take(run.id)
    with transaction.atomic(savepoint=False):
        live = Run.objects.filter(pk=run.id, status__in=LIVE_STATUSES)
        if live.update(cancelling=True, due_at=clock.now() + clock.RESEND_MS):
            Job.objects.filter(run_id=run.id).delete()
            transaction.on_commit(partial(messages.look if nested and messages.courier else _wind_up, run.id))
    return store.load_run(run.id) or run


def _wind_up(run_id: UUID) -> None:
    """Mark a cancelled run's instances. A large one is left to the worker that has it in memory, if any."""
    deadline, asked = time.monotonic() + _OWNER_SECONDS, False
    while (run := store.load_run(run_id)) and run.worker and _is_large(run) and time.monotonic() < deadline:
        if not asked:
            messages.look(run_id, run.worker)
            asked = True
        time.sleep(0.02)
    slices.advance(run_id, None)


def _is_large(run: Run) -> bool:
    counts = json.loads(run.summary).get("counts", {})
    return bool(sum(sum(by_status.values()) for by_status in counts.values()) > _LARGE_INSTANCES)


def pause(run: Run) -> Run:
    """Start nothing more. Calls in flight finish, and their outcomes are kept for later."""
    with transaction.atomic():
        if _take_lease(run, ("running", "waiting"), status="paused", due_at=None):
            Job.objects.filter(run_id=run.id, worker=None).update(due_at=None)
            transaction.on_commit(partial(hints.changed, run.id))
    return _expect(run, ("paused",), "paused")


def resume(run: Run) -> Run:
    now = clock.now()
    with transaction.atomic():
        if _take_lease(run, ("paused",), status="running", due_at=now + clock.RESEND_MS):
            Job.objects.filter(run_id=run.id, worker=None).update(due_at=now)
            Inbox.objects.filter(run_id=run.id).update(due_at=now + clock.RESEND_MS)
            hooks.due_at(now)
            # Read before a worker can move it on.
            resumed = store.load_run(run.id) or run
            transaction.on_commit(partial(messages.look, run.id))
            transaction.on_commit(partial(hints.changed, run.id))
            return resumed
    return _expect(run, ("running", "waiting"), "resumed")


def _expect(run: Run, statuses: tuple[str, ...], verb: str) -> Run:
    run = store.load_run(run.id) or run
    if run.status not in statuses:
        raise WrongStatus(f"The run's status is {run.status}, so it cannot be {verb}.")
    return run
