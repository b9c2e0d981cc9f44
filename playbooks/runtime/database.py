"""Plain SQL that serves both databases, for the paths where model objects cost too much."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import UTC, datetime
from itertools import batched, chain
from typing import Any
from uuid import UUID

from django.db import InterfaceError, OperationalError, connections
from django.db.models import Model
from django.db.models.base import ModelState

type Row = tuple[Any, ...]

OUTAGES = (OperationalError, InterfaceError)
"""The database is away, full or busy. The same work may succeed later."""

_ROWS_AT_ONCE = 500
_lenders = ThreadPoolExecutor(4, thread_name_prefix="database")


def is_postgres() -> bool:
    return connections["default"].vendor == "postgresql"


def query(sql: str, params: Sequence[Any] = ()) -> list[Row]:
    return _run(sql, params)[0]


def execute(sql: str, params: Sequence[Any] = ()) -> int:
    """Return the number of rows changed."""
    return _run(sql, params)[1]


def _run(sql: str, params: Sequence[Any]) -> tuple[list[Row], int]:
    connection = connections["default"]
    if connection.vendor == "sqlite" and connection.connection and not connection.queries_logged:
        # Django's cursor costs more than most of these statements.
        connection.validate_no_broken_transaction()
        with connection.wrap_database_errors:
            cursor = connection.connection.execute(sql.replace("%s", "?"), params)
            return cursor.fetchall(), cursor.rowcount
    with connection.cursor() as cursor:
        cursor.execute(sql, params)
        return cursor.fetchall() if cursor.description else [], cursor.rowcount


def lock(name: str) -> None:
    """Keep all others who ask for this name waiting until the transaction ends, as SQLite does anyway."""
    if is_postgres():
        query("SELECT pg_advisory_xact_lock(hashtext(%s))", [name])


def insert(into: str, rows: Sequence[Row], suffix: str = "") -> list[Row]:
    """Write many rows to a statement: `executemany` gives up the GIL for each, and is 40 times slower."""
    returned: list[Row] = []
    for batch in batched(rows, _ROWS_AT_ONCE, strict=False):
        sql = f"INSERT INTO {into} VALUES {','.join([marks(batch[0])] * len(batch))} {suffix}"
        returned += query(sql, list(chain.from_iterable(batch)))
    return returned


def marks(values: Sequence[Any]) -> str:
    return f"({','.join(['%s'] * len(values))})"


def in_batches(values: Sequence[Any]) -> Iterator[tuple[str, Row]]:
    """Yield the placeholders and parameters of `IN` lists that stay under the databases' limits."""
    for batch in batched(values, _ROWS_AT_ONCE, strict=False):
        yield marks(batch), batch


def as_uuid(value: UUID | str) -> UUID:
    """PostgreSQL returns an id as a UUID, and SQLite as text."""
    return value if isinstance(value, UUID) else UUID(value)


def as_datetime(value: datetime) -> datetime:
    """SQLite's times are in UTC, but do not say so."""
    return value if value.tzinfo else value.replace(tzinfo=UTC)


def as_model[M: Model](model: type[M], values: dict[str, Any]) -> M:
    """What `model.from_db` gives for these fields, in a tenth of the time."""
    made = model.__new__(model)
    vars(made).update(values, _state=ModelState())
    made._state.adding, made._state.db = False, "default"
    return made


def for_column(moment: datetime) -> datetime | str:
    return moment if is_postgres() else str(moment.astimezone(UTC).replace(tzinfo=None))


@contextmanager
def reconnecting() -> Iterator[None]:
    """Drop this thread's connection after an outage, so that its next use makes a new one."""
    try:
        yield
    except OUTAGES:
        if not connections["default"].in_atomic_block:
            connections["default"].close()
        raise


def borrow[T](work: Callable[[], T]) -> T:
    """Do database work on one of a few shared threads, so that the caller needs no connection."""
    return _lenders.submit(reconnecting()(work)).result()
