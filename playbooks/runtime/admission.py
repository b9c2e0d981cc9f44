"""`maxConcurrentRuns`: which of a playbook's runs go ahead, and which queue."""

from functools import partial
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet

from playbooks.models import Playbook, Run
from playbooks.models.runs import LIVE_STATUSES
from playbooks.runtime import clock, database, messages, store

_HOLDING = ("running", "waiting", "paused")


def has_room(playbook_id: UUID, limit: int) -> bool:
    """Whether a new run may go ahead. The answer holds until the caller's transaction ends."""
    return _admit(playbook_id, limit) > 0


def release(run: Run) -> None:
    """Give an ended run's place to the oldest in the queue."""
    _admit(run.playbook_id, None)


def could_queue_for_ever(playbook_id: UUID, parent_id: UUID) -> bool:
    """Whether the places of this playbook wait, however indirectly, for one that this parent holds."""
    if not (held := _held_above(parent_id)):
        return False
    database.lock("children that queue")
    seen = wanted = {playbook_id}
    while wanted and not wanted & held:
        holders = Run.objects.filter(playbook_id__in=wanted, limited=True, status__in=_HOLDING)
        wanted = _queued_below(list(holders.values_list("id", flat=True))) - seen
        seen = seen | wanted
    return bool(wanted)


def _queued_below(run_ids: list[UUID]) -> set[UUID]:
    """The playbooks in which runs that these wait for are queued."""
    found: set[UUID] = set()
    awaited = Run.objects.filter(parent_instance__isnull=False, status__in=LIVE_STATUSES)
    while run_ids:
        children = [
            child
            for _, batch in database.in_batches(run_ids)
            for child in awaited.filter(parent_id__in=batch).values_list("id", "playbook_id", "status")
        ]
        found.update(playbook_id for _, playbook_id, status in children if status == "queued")
        run_ids = [run_id for run_id, _, status in children if status != "queued"]
    return found


def _held_above(run_id: UUID | None) -> set[UUID]:
    """The playbooks in which this run, and those that wait for it, hold a place."""
    held = set()
    while run_id and (run := store.load_run(run_id)):
        if run.limited:
            held.add(run.playbook_id)
        run_id = None if run.parent_instance is None else run.parent_id
    return held


def _admit(playbook_id: UUID, limit: int | None) -> int:
    """Start what fits, and return the places left. With no limit given, the oldest queued run's applies."""
    list(Playbook.objects.select_for_update(no_key=True).filter(pk=playbook_id).values_list("pk"))
    limited: QuerySet[Run] = Run.objects.filter(playbook_id=playbook_id, limited=True)
    queue = limited.filter(status="queued", cancelling=False).order_by("id")
    if limit is None:
        version_id = queue.values_list("version_id", flat=True).first()
        if version_id is None:
            return 0
        limit = store.plan_of(version_id).document.max_concurrent_runs or 1
    room = limit - limited.filter(status__in=_HOLDING).count()
    # A row that is locked is being cancelled, and its final commit comes here again.
    admitted = list(queue.select_for_update(skip_locked=True).values_list("id", flat=True)[: max(room, 0)])
    for run_id in admitted:
        Run.objects.filter(pk=run_id).update(status="running", due_at=clock.now() + clock.RESEND_MS)
        transaction.on_commit(partial(messages.look, run_id))
    return room - len(admitted)
