"""Schedules. A due time moves on in the same commit that stores its run, so each fires once."""

import json
from itertools import islice, takewhile

from django.db import transaction

from engine.values import Json
from playbooks.models import Trigger
from playbooks.runtime import clock, database, hooks, present, store
from playbooks.triggers import firing
from playbooks.triggers.times import Timetable
from playbooks.waits.launching import CannotStart, version_to_run

MISSED_AFTER_MS = 60_000
MOST_CAUGHT_UP = 100
_AT_ONCE = 100


def timetable_of(trigger: Trigger) -> Timetable:
    starts_at, expires_at = (
        clock.from_datetime(one) if one else None for one in (trigger.starts_at, trigger.expires_at)
    )
    origin = clock.from_datetime(trigger.created_at)
    return Timetable(trigger.cron, trigger.time_zone, trigger.every, origin, starts_at, expires_at)


def reschedule(trigger: Trigger) -> None:
    """Look ahead from now: times that passed while it was off, or under other settings, were never due."""
    trigger.due_at = next(timetable_of(trigger).after(clock.now()), None) if trigger.enabled else None
    if trigger.due_at is not None:
        hooks.due_at(trigger.due_at)


def input_for(trigger: Trigger, time: int) -> Json:
    given = json.loads(trigger.input)
    return {"scheduledFor": present.iso(time)} if given is None else given


def _times_to_run(trigger: Trigger, due: int, now: int) -> list[int]:
    timetable = timetable_of(trigger)

    def passed(after: int) -> list[int]:
        return list(islice(takewhile(lambda time: time <= now, timetable.after(after)), MOST_CAUGHT_UP))

    match trigger.missed:
        case "all":
            return passed(due - 1)
        case "skip":
            return passed(max(due - 1, now - MISSED_AFTER_MS))[-1:]
        case _:
            return [due]


def _take_turn(trigger: Trigger, due: int, now: int) -> None:
    times = _times_to_run(trigger, due, now)
    previous = store.load_run(trigger.last_run_id) if trigger.last_run_id else None
    if not times:
        raise CannotStart("The server was not running then.")
    if trigger.overlap == "skip" and previous and not previous.ended:
        raise CannotStart("The previous run had not ended.")
    version = version_to_run(trigger.playbook_id)
    for time in times:
        firing.fire(trigger, version, input_for(trigger, time))


class Schedules:
    """The sweeper's source of schedules that are due."""

    def next_due(self) -> int | None:
        moment: int | None = database.query("SELECT MIN(due_at) FROM playbooks_trigger")[0][0]
        return moment

    def fire(self, now: int) -> None:
        due = Trigger.objects.filter(due_at__lte=now).order_by("due_at")
        for _ in range(_AT_ONCE):
            with transaction.atomic():
                trigger = due.select_for_update(skip_locked=True).first()
                if trigger is None or trigger.due_at is None:
                    return
                try:
                    _take_turn(trigger, trigger.due_at, now)
                except CannotStart as error:
                    time = clock.to_datetime(trigger.due_at)
                    firing.note_problem(trigger, f"Skipped {time:%Y-%m-%d %H:%M:%S} UTC. {error}")
                trigger.due_at = next(timetable_of(trigger).after(now), None)
                trigger.save(update_fields=["due_at", *firing.NOTED])
