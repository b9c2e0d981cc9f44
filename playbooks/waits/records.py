"""Correlate's records as they are stored. Plain SQL, since a run may bring a million arrivals."""

import json
from collections.abc import Collection, Iterable, Iterator
from itertools import zip_longest
from uuid import UUID

from engine.values import MISSING, Json, dumps
from playbooks.runtime import database
from playbooks.waits.record import Arrival, Record, merge_ids


def lock() -> None:
    """A commit may bring arrivals for any records in any order, so a lock for each would deadlock."""
    database.lock("correlations")


def _select(sql: str, keys: Collection[str]) -> Iterator[database.Row]:
    for marks, batch in database.in_batches(list(keys)):
        yield from database.query(sql.replace("?", marks), batch)


def _change(sql: str, keys: Collection[str]) -> None:
    for marks, batch in database.in_batches(list(keys)):
        database.execute(sql.replace("?", marks), batch)


def _hex(run_id: UUID | str) -> str:
    return run_id if isinstance(run_id, str) else run_id.hex


_RECORD_COLUMNS = '"key", domain, task_id, run_id, required, arrived, timeout, on_complete, status'
_ARRIVAL_COLUMNS = 'record_id, "position", element, run_id, instance, attempt'
_CHANGING = ", ".join(f"{name} = excluded.{name}" for name in ("arrived", "status", "settled", "elements"))


def load(keys: Collection[str]) -> dict[str, Record]:
    select = f'SELECT {_RECORD_COLUMNS}, settled IS NOT NULL FROM playbooks_correlation WHERE "key" IN ?'
    return {
        key: Record(key, json.loads(domain), json.loads(task_id), _hex(run), merge_ids(required), *rest)
        for key, domain, task_id, run, required, *rest in _select(select, keys)
    }


def load_arrivals(
    records: Collection[Record], positions: Collection[int] | None = None, elements: bool = True
) -> None:
    """Fill in `arrivals`: all of them, or at least those at some positions."""
    _load_settled({record.key: record for record in records if record.is_settled}, elements)
    by_key = {record.key: record for record in records if not record.is_settled}
    columns = _ARRIVAL_COLUMNS if elements else _ARRIVAL_COLUMNS.replace("element", "NULL")
    among = f'AND "position" IN ({",".join(map(str, positions))})' if positions else ""
    sql = f"SELECT {columns} FROM playbooks_arrival WHERE record_id IN ? {among} ORDER BY id"
    for key, position, text, run, instance, attempt in _select(sql, by_key):
        element = MISSING if text is None else json.loads(text)
        by_key[key].arrivals[position] = Arrival(position, element, _hex(run), instance, attempt)


def _load_settled(by_key: dict[str, Record], elements: bool) -> None:
    columns = '"key", settled, ' + ("elements" if elements else "NULL")
    for key, settled, text in _select(
        f'SELECT {columns} FROM playbooks_correlation WHERE "key" IN ?', by_key
    ):
        for (position, run, instance), kept in zip_longest(json.loads(settled), json.loads(text or "[]")):
            by_key[key].arrivals[position] = Arrival(position, kept[0] if kept else MISSING, run, instance, 0)


def load_whole(keys: Collection[str], elements: bool = True) -> list[Record]:
    found = load(keys)
    load_arrivals(found.values(), elements=elements)
    return [found[key] for key in keys if key in found]


def save(records: Iterable[Record]) -> None:
    """Add or change their rows. One that is settled must have all its arrivals."""
    rows = [
        (
            *(one.key, dumps(one.domain), dumps(one.task_id), one.run, one.required.text),
            *(one.arrived, one.timeout, one.on_complete, one.status),
            *(_as_settled(one.arrivals.values()) if one.is_settled else (None, None)),
        )
        for one in records
    ]
    database.insert(
        f"playbooks_correlation ({_RECORD_COLUMNS}, settled, elements)",
        rows,
        f'ON CONFLICT ("key") DO UPDATE SET {_CHANGING}',
    )


def _as_settled(arrivals: Collection[Arrival]) -> tuple[str, str]:
    return (
        dumps([(one.position, one.run, one.instance) for one in arrivals]),
        dumps([() if one.element is MISSING else (one.element,) for one in arrivals]),
    )


def add_waiting(arrivals: Iterable[tuple[str, Arrival]]) -> None:
    """Each comes with its record's key."""
    rows = [
        (
            key,
            one.position,
            None if one.element is MISSING else dumps(one.element),
            one.run,
            one.instance,
            one.attempt,
        )
        for key, one in arrivals
    ]
    database.insert(f"playbooks_arrival ({_ARRIVAL_COLUMNS})", rows)


def release(keys: Collection[str]) -> None:
    """No instance waits on these records any longer."""
    _change("DELETE FROM playbooks_arrival WHERE record_id IN ?", keys)


def remove(keys: Collection[str]) -> None:
    release(keys)
    _change('DELETE FROM playbooks_correlation WHERE "key" IN ?', keys)


def next_timeout() -> int | None:
    moment: int | None = database.query(
        "SELECT MIN(timeout) FROM playbooks_correlation WHERE status = 'open'"
    )[0][0]
    return moment


def waiting_for(run_id: UUID, instances: list[int]) -> dict[int, dict[str, Json]]:
    keys: dict[int, str] = dict(waiting_arrivals(run_id, instances))
    accounts = {record.key: record.account() for record in load_whole(set(keys.values()), elements=False)}
    return {instance: accounts[key] for instance, key in keys.items() if key in accounts}


def waiting_arrivals(run_id: UUID, instances: list[int]) -> Iterator[database.Row]:
    """The instance and the record's key of each that still waits."""
    select = "SELECT instance, record_id FROM playbooks_arrival WHERE run_id = %s AND instance IN"
    for marks, batch in database.in_batches(instances):
        yield from database.query(f"{select} {marks}", [run_id.hex, *batch])
