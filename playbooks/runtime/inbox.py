"""The way into a run for outcomes from outside it."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, fields
from functools import partial
from uuid import UUID

from django.db import transaction

from engine.outcomes import Absorbed, Delivery, Done, Failed, Parked, Sleep
from engine.values import MISSING, Json, dumps
from playbooks.runtime import clock, database, messages, store

_KINDS = {kind.__name__: kind for kind in (Done, Failed, Parked, Absorbed, Sleep)}
_FIELDS = {kind: [field.name for field in fields(kind)] for kind in _KINDS.values()}
_SHARED_DEPTH = 2
ROWS_PER_SLICE = 200


@dataclass(frozen=True, slots=True)
class InputOf:
    """Stands, in the top two levels of an outcome's data, for a run's input. So the row needs no copy."""

    run: str


def post(addressed: Iterable[tuple[UUID, Delivery]]) -> None:
    """Send each delivery to its run in the caller's transaction, locking no run."""
    by_run: dict[UUID, list[Delivery]] = defaultdict(list)
    for run_id, delivery in addressed:
        by_run[run_id].append(delivery)
    resend = clock.now() + clock.RESEND_MS
    rows = [(run_id.hex, resend, _encode(deliveries)) for run_id, deliveries in by_run.items()]
    database.insert("playbooks_inbox (run_id, due_at, body)", rows)
    for run_id in by_run:
        transaction.on_commit(partial(messages.look, run_id))


def read(run_id: UUID, input_of: Callable[[str], Json] = store.input_of) -> tuple[list[int], list[Delivery]]:
    """Return the ids of the oldest rows, for the commit to remove, and what they hold."""
    rows = database.query(
        f"SELECT id, body FROM playbooks_inbox WHERE run_id = %s ORDER BY id LIMIT {ROWS_PER_SLICE}",
        [run_id.hex],
    )
    return [row[0] for row in rows], [delivery for _, body in rows for delivery in _decode(body, input_of)]


def remove(ids: list[int]) -> None:
    if ids:
        database.execute(f"DELETE FROM playbooks_inbox WHERE id IN {database.marks(ids)}", ids)


def _encode(deliveries: list[Delivery]) -> str:
    """Outcomes may share large parts of their data, such as a run's input. Each part is written once."""
    parts: list[Json] = []
    places: dict[int, int] = {}

    def place(value: Json, depth: int) -> int:
        if id(value) not in places:
            if depth and isinstance(value, dict):
                parts.append({key: place(part, depth - 1) for key, part in value.items()})
            else:
                parts.append(value.run if isinstance(value, InputOf) else [value])
            places[id(value)] = len(parts) - 1
        return places[id(value)]

    entries = []
    for instances, attempt, outcome in deliveries:
        values = ((name, getattr(outcome, name)) for name in _FIELDS[type(outcome)])
        placed = {name: place(value, _SHARED_DEPTH) for name, value in values if value is not MISSING}
        entries.append((instances, attempt, type(outcome).__name__, placed))
    return dumps([parts, entries])


def _decode(body: str, input_of: Callable[[str], Json]) -> Iterator[Delivery]:
    parts, entries = json.loads(body)
    values: list[Json] = []
    for part in parts:
        if isinstance(part, dict):
            values.append({key: values[place] for key, place in part.items()})
        else:
            values.append(input_of(part) if isinstance(part, str) else part[0])
    for instances, attempt, kind, placed in entries:
        yield instances, attempt, _KINDS[kind](**{name: values[place] for name, place in placed.items()})
