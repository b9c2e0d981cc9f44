"""How a Correlate record ends short: by its timeout, by deletion, or by losing its arrivals."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from functools import cache
from uuid import UUID

from django.db import transaction
from django.db.models import OuterRef, Subquery

from engine.outcomes import Absorbed, Delivery, Done, Failed
from playbooks import models
from playbooks.runtime import clock, database, inbox
from playbooks.waits import records
from playbooks.waits.record import Arrivals, Record, listed

MERGED = Absorbed("merged")
_ATTEMPT = 1
"""An arrival never fails in a way that is retried."""
STANDALONE_PATIENCE_MS = 60_000
_AT_ONCE = 10_000


def merging(arrivals: Iterable[Arrivals], merged: Absorbed = MERGED) -> list[tuple[UUID, Delivery]]:
    by_run: dict[str, list[int]] = defaultdict(list)
    for some in arrivals:
        by_run[some.run] += some.instances
    return [(UUID(run), (instances, _ATTEMPT, merged)) for run, instances in by_run.items() if instances]


def _end_waits(ending: list[Record], outcome_for: Callable[[Record], Done | Failed]) -> None:
    """The latest arrival that waits gets the outcome, and the others are merged into it.

    They get a reason, by which a rerun tells them from the parts of a record that completed.
    """
    addressed: list[tuple[UUID, Delivery]] = []
    for record in ending:
        if record.earlier and not record.is_settled:
            *others, latest = record.earlier
            outcome = outcome_for(record)
            reason = outcome.unlinked if isinstance(outcome, Done) else outcome.message
            addressed += merging([*others, latest.part(0, -1)], Absorbed("merged", reason))
            addressed.append((UUID(latest.run), (latest.instances[-1:], _ATTEMPT, outcome)))
    inbox.post(addressed)


def _leave_incomplete(ending: list[Record], what_happened: str) -> None:
    input_of = cache(inbox.InputOf)

    def incomplete(record: Record) -> Done:
        shape = record.shape(input_of)
        missing = listed(shape["waitingMergeIds"])
        message = f"The record for {record.name} {what_happened} while it waited for {missing}."
        return Done(shape, shape["mergeElements"], port="incomplete", unlinked=message)

    _end_waits(ending, incomplete)


def time_out(keys: Collection[str]) -> None:
    """The caller holds the lock. Under `update` the record stays, so that a late arrival opens no other."""
    ending = records.load_whole(keys)
    _leave_incomplete(ending, "timed out")
    kept = [record for record in ending if record.on_complete == "update"]
    for record in kept:
        record.status, record.is_settled = "timedOut", True
    records.save(kept)
    records.remove([record.key for record in ending if record.on_complete != "update"])


@transaction.atomic
def delete(key: str) -> list[Record]:
    """Return the record, if it was still there."""
    records.lock()
    deleted = records.load_whole([key])
    _leave_incomplete(deleted, "was deleted")
    records.remove([key])
    return deleted


def withdraw(run_id: UUID, instances: list[int]) -> None:
    """A cancelled arrival is taken back: its id is awaited again, and its data is passed on to nobody."""
    records.lock()
    lost = records.take_out_waiting(run_id, set(instances))
    by_key = records.load({key for key, _ in lost})
    for key, arrivals in lost:
        by_key[key].await_again(arrivals.positions)
    left = by_key.values()
    records.remove([record.key for record in left if not record.arrived])
    records.save([record for record in left if record.arrived])

    earliest = models.Arrivals.objects.filter(record=OuterRef("key")).order_by("id").values("run_id")[:1]
    for _, keys in database.in_batches([one.key for one in left if one.arrived and one.run == run_id.hex]):
        models.Correlation.objects.filter(key__in=keys).update(run_id=Subquery(earliest))


@transaction.atomic
def fail_hopeless() -> None:
    """Under `anabranch run`, with nothing else left to do, only a timeout that is near is worth the wait."""
    distant = models.Correlation.objects.filter(
        status="open", timeout__gt=clock.now() + STANDALONE_PATIENCE_MS
    )
    keys = list(distant.values_list("key", flat=True))
    _end_waits(records.load_whole(keys), _nothing_can_come)
    records.remove(keys)


def _nothing_can_come(record: Record) -> Failed:
    return Failed(
        f"The record for {record.name} waits for {listed(record.missing())}, which only "
        "another run could bring, and `anabranch run` has no other. Run this playbook on a server.",
        final=True,
    )


class Timeouts:
    """The sweeper's source of records that are due."""

    next_due = staticmethod(records.next_timeout)

    @transaction.atomic
    def fire(self, now: int) -> None:
        records.lock()
        due = models.Correlation.objects.filter(status="open", timeout__lte=now).order_by("timeout")
        time_out(list(due.values_list("key", flat=True)[:_AT_ONCE]))
