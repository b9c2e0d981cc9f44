"""Reading versions and runs back from their rows."""

import json
import threading
from collections import OrderedDict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from uuid import UUID, uuid7

from django.db.models import BooleanField, DateTimeField, ForeignKey, UUIDField
from django.utils import timezone

from engine.records import Page, Value
from engine.values import Json
from playbooks.limits import LIMITS
from playbooks.models import Run, Version
from playbooks.runtime import database
lazy from engine.graph import Plan
lazy from engine.reader import Reader
lazy from engine.validation import compile_plan
lazy from playbooks.catalog import catalog

_PLANS_KEPT = 256
_PAGES_AT_ONCE = 256
_plans: OrderedDict[UUID, Plan] = OrderedDict()
_plans_lock = threading.Lock()

_RUN_FIELDS = Run._meta.concrete_fields
_RUN_NAMES = [field.attname for field in _RUN_FIELDS]
_RUN_DEFAULTS = {field.attname: field.get_default() for field in _RUN_FIELDS}
_RUN_COLUMNS = ", ".join(f'"{field.column}"' for field in _RUN_FIELDS)
_RUN_IDS = [field.attname for field in _RUN_FIELDS if isinstance(field, UUIDField | ForeignKey)]
_RUN_TIMES = [field.attname for field in _RUN_FIELDS if isinstance(field, DateTimeField)]
_RUN_FLAGS = [field.attname for field in _RUN_FIELDS if isinstance(field, BooleanField)]
_INSERT_RUN = (
    f"INSERT INTO playbooks_run ({_RUN_COLUMNS}) VALUES {database.marks(_RUN_NAMES)} ON CONFLICT DO NOTHING"
)


def plan_of(version: Version | UUID) -> Plan:
    """Compile a version once. Raises `InvalidPlaybook`."""
    key = version if isinstance(version, UUID) else version.id
    with _plans_lock:
        if key in _plans:
            _plans.move_to_end(key)
            return _plans[key]
    row = Version.objects.get(pk=key) if isinstance(version, UUID) else version
    plan = compile_plan(json.loads(row.document), catalog(), LIMITS.for_engine())
    with _plans_lock:
        plan = _plans.setdefault(key, plan)
        if len(_plans) > _PLANS_KEPT:
            _plans.popitem(last=False)
    return plan


def load_run(run_id: UUID) -> Run | None:
    """What `Run.objects.filter(pk=run_id).first()` gives, in a tenth of the time."""
    for row in database.query(f"SELECT {_RUN_COLUMNS} FROM playbooks_run WHERE id = %s", [run_id.hex]):
        values = dict(zip(_RUN_NAMES, row, strict=True))
        values |= {name: database.as_uuid(values[name]) for name in _RUN_IDS if values[name]}
        values |= {name: database.as_datetime(values[name]) for name in _RUN_TIMES if values[name]}
        values |= {name: bool(values[name]) for name in _RUN_FLAGS}
        return database.as_model(Run, values)
    return None


def new_run(**values: object) -> Run:
    """What `Run(**values)` gives, for `insert_run`."""
    return database.as_model(Run, _RUN_DEFAULTS | {"id": uuid7(), "created_at": timezone.now()} | values)


def insert_run(run: Run) -> bool:
    """False if its idempotency key is taken."""
    values = {name: vars(run)[name] for name in _RUN_NAMES}
    values |= {name: values[name].hex for name in _RUN_IDS if values[name]}
    values |= {name: database.for_column(values[name]) for name in _RUN_TIMES if values[name]}
    return database.execute(_INSERT_RUN, list(values.values())) == 1


def copy_of(run: Run) -> Run:
    return database.as_model(Run, vars(run))


def reader_of(run: Run) -> Reader:
    return Reader(plan_of(run.version_id), StoredRun(run))


def input_text(run_id: UUID) -> str:
    return str(database.query("SELECT body FROM playbooks_input WHERE run_id = %s", [run_id.hex])[0][0])


def input_of(run: str) -> Json:
    """By the hex of the run's id. None if retention has removed the run."""
    rows = database.query("SELECT body FROM playbooks_input WHERE run_id = %s", [run])
    return json.loads(rows[0][0]) if rows else None


class StoredRun:
    """The engine's `Stored`, on the database."""

    def __init__(self, run: Run, start: Sequence[Json] = ()) -> None:
        """`start` is its input and given data, if the caller has them."""
        self._run, self._known_start = run, start
        self._key = run.id.hex

    @cached_property
    def _start(self) -> Sequence[Json]:
        select = "SELECT body, given FROM playbooks_input WHERE run_id = %s"
        return self._known_start or [
            text and json.loads(text) for text in database.query(select, [self._key])[0]
        ]

    def input(self) -> Json:
        return self._start[0]

    def given(self) -> Json:
        return self._start[1]

    def summary(self) -> dict[str, Json]:
        summary: dict[str, Json] = json.loads(self._run.summary)
        return summary

    def pages(
        self, task: int | None, statuses: int, first: int = 0, limit: int | None = None
    ) -> Iterator[Page]:
        """Read in growing batches, as a caller may want one page or a million instances."""
        select = (
            "SELECT task, number, statuses, body FROM playbooks_page WHERE run_id = %s AND statuses & %s <> 0"
        )
        if task is None:
            select += f" AND number >= {first:d} AND (task, number) > (%s, %s)"
        else:
            select += " AND task = %s AND number > %s"
        after = (task or 0, first - 1)
        size = 16
        while limit is None or limit > 0:
            size = min(size, limit or size)
            sql = f"{select} ORDER BY task, number LIMIT {size}"
            rows = database.query(sql, [self._key, statuses, *after])
            yield from map(Page._make, rows)
            if len(rows) < size:
                return
            after, limit = rows[-1][:2], limit and limit - size
            size = min(size * 4, _PAGES_AT_ONCE)

    def values(self, numbers: Collection[int]) -> Iterable[Value]:
        select = "SELECT number, body FROM playbooks_value WHERE run_id = %s AND number IN"
        for marks, batch in database.in_batches(list(numbers)):
            yield from map(Value._make, database.query(f"{select} {marks}", [self._key, *batch]))

    def notes(self) -> Iterable[str]:
        rows = database.query("SELECT body FROM playbooks_note WHERE run_id = %s ORDER BY id", [self._key])
        return [row[0] for row in rows]
