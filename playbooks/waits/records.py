"""Correlate's records as they are stored. Plain SQL, since a run may bring a million arrivals."""

import json
from collections.abc import Collection, Iterable, Iterator
from itertools import chain, groupby
from uuid import UUID

from engine.value_store import dumps_with_gaps, loads_with_gaps
from engine.values import Json, dumps
from playbooks.runtime import database
from playbooks.waits.record import HERE, Arrivals, Record, merge_ids


def lock() -> None:
    """A commit may bring arrivals for any records in any order, so a lock for each would deadlock."""
    database.lock("correlations")


def _select(sql: str, keys: Collection[str]) -> Iterator[database.Row]:
    for marks, batch in database.in_batches(list(keys)):
        yield from database.query(sql.replace("?", marks), batch)


def _change(sql: str, keys: Collection[str | int]) -> None:
    for marks, batch in database.in_batches(list(keys)):
        database.execute(sql.replace("?", marks), batch)


def _hex(run_id: UUID | str) -> str:
    return run_id if isinstance(run_id, str) else run_id.hex


_RECORD_COLUMNS = '"key", domain, task_id, run_id, required, present, timeout, on_complete, status'
_CHANGING = ", ".join(f"{name} = excluded.{name}" for name in ("present", "status", "settled", "elements"))
_UNSETTLED = 'EXISTS (SELECT 1 FROM playbooks_correlation WHERE "key" = record_id AND settled IS NULL)'
_IDS_IN_A_BLOCK = 1024


_NONE = Arrivals("", [], [], [])
"""What a timeout brings to the record that it settles."""


def _as_texts(arrivals: Arrivals) -> tuple[str, str]:
    """Their elements are apart, so that the rest can be read alone."""
    return dumps([arrivals.run, arrivals.positions, arrivals.instances]), dumps_with_gaps(arrivals.elements)


def _from_texts(facts: str, elements: str) -> Arrivals:
    run, positions, instances = json.loads(facts)
    return Arrivals(run, positions, instances, loads_with_gaps(elements))


def _in_blocks(arrivals: Arrivals) -> Iterator[tuple[int, Arrivals]]:
    first = 0
    for block, together in groupby([id // _IDS_IN_A_BLOCK for id in arrivals.instances]):
        end = first + len([*together])
        yield block, arrivals.part(first, end)
        first = end


def load(keys: Collection[str]) -> dict[str, Record]:
    select = f'SELECT {_RECORD_COLUMNS}, settled IS NOT NULL FROM playbooks_correlation WHERE "key" IN ?'
    return {
        key: Record(
            key,
            json.loads(domain),
            json.loads(task_id),
            _hex(run),
            merge_ids(required),
            marks := bytearray(present, "ascii"),
            marks.count(HERE),
            *rest,
        )
        for key, domain, task_id, run, required, present, *rest in _select(select, keys)
    }


def load_arrivals(records: Collection[Record]) -> None:
    by_key = {record.key: record for record in records}
    earlier = "SELECT record_id, facts, elements FROM playbooks_arrivals WHERE record_id IN ? ORDER BY id"
    last = 'SELECT "key", settled, elements FROM playbooks_correlation WHERE "key" IN ?'
    settled = [record.key for record in records if record.is_settled]
    for key, *texts in chain(_select(earlier, by_key), _select(last, settled)):
        by_key[key].earlier.append(_from_texts(*texts))


def load_whole(keys: Collection[str]) -> list[Record]:
    found = load(keys)
    load_arrivals(found.values())
    return [found[key] for key in keys if key in found]


def save(records: Collection[Record]) -> None:
    """Add or change their rows, and store their fresh arrivals."""
    rows = [
        (
            *(one.key, dumps(one.domain), dumps(one.task_id), one.run, one.required.text),
            *(one.present.decode(), one.timeout, one.on_complete, one.status),
            *(_as_texts(one.fresh or _NONE) if one.is_settled else (None, None)),
        )
        for one in records
    ]
    database.insert(
        f"playbooks_correlation ({_RECORD_COLUMNS}, settled, elements)",
        rows,
        f'ON CONFLICT ("key") DO UPDATE SET {_CHANGING}',
    )
    waiting = [
        (record.key, together.run, block, *_as_texts(together))
        for record in records
        if record.fresh and not record.is_settled
        for block, together in _in_blocks(record.fresh)
    ]
    database.insert("playbooks_arrivals (record_id, run_id, block, facts, elements)", waiting)


def _rows_near(run_id: UUID, instances: Iterable[int], columns: str) -> Iterator[database.Row]:
    """Among them are the rows of those of these instances that still wait."""
    select = f"SELECT {columns} FROM playbooks_arrivals WHERE {_UNSETTLED} AND run_id = %s AND block IN"
    for marks, blocks in database.in_batches(list({one // _IDS_IN_A_BLOCK for one in instances})):
        yield from database.query(f"{select} {marks}", [run_id.hex, *blocks])


def take_out_waiting(run_id: UUID, instances: Collection[int]) -> list[tuple[str, Arrivals]]:
    """Return the arrivals of these instances, with their records' keys. The records are yet to be told."""
    taken, emptied = [], []
    for id, key, *texts in _rows_near(run_id, instances, "id, record_id, facts, elements"):
        arrivals = _from_texts(*texts)
        if not any(are_taken := [one in instances for one in arrivals.instances]):
            continue
        taken.append((key, arrivals.where(are_taken)))
        if all(are_taken):
            emptied.append(id)
        else:
            left = arrivals.where([not is_taken for is_taken in are_taken])
            change = "UPDATE playbooks_arrivals SET facts = %s, elements = %s WHERE id = %s"
            database.execute(change, [*_as_texts(left), id])
    _change("DELETE FROM playbooks_arrivals WHERE id IN ?", emptied)
    return taken


def remove(keys: Collection[str]) -> None:
    _change("DELETE FROM playbooks_arrivals WHERE record_id IN ?", keys)
    _change('DELETE FROM playbooks_correlation WHERE "key" IN ?', keys)


def next_timeout() -> int | None:
    moment: int | None = database.query(
        "SELECT MIN(timeout) FROM playbooks_correlation WHERE status = 'open'"
    )[0][0]
    return moment


def waiting_for(run_id: UUID, instances: Collection[int]) -> dict[int, dict[str, Json]]:
    keys = {
        instance: key
        for key, facts in _rows_near(run_id, instances, "record_id, facts")
        for instance in json.loads(facts)[-1]
        if instance in instances
    }
    accounts = {key: record.account() for key, record in load(set(keys.values())).items()}
    return {instance: accounts[key] for instance, key in keys.items() if key in accounts}
