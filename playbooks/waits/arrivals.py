"""Paths that arrive at a Correlate: a batch is played in memory, and then written in a few statements."""

from collections import Counter
from functools import lru_cache
from hashlib import blake2b

from engine.outcomes import Absorbed, Done, Outcome, Parked
from engine.records import Call
from playbooks.actions.base import RunContext
from playbooks.runtime import clock, hooks, inbox
from playbooks.waits import endings, records
from playbooks.waits.record import HERE, Arrival, Record, listed, merge_ids

_LONGEST_SPELLED = 24
_PARKED = Parked({"summary": "Waiting for the other merge ids."})


@lru_cache(maxsize=64)
def _domain_key(domain: str) -> str:
    return blake2b(domain.encode(), digest_size=8).hexdigest()


@lru_cache(maxsize=1)
def key_of(domain: str, task_id: str) -> str:
    """A short id is spelled out, so that ids that follow each other share pages of the indexes."""
    spelled = task_id.encode(errors="surrogatepass")
    if len(spelled) <= _LONGEST_SPELLED:
        return _domain_key(domain) + spelled.hex()
    return f"{_domain_key(domain)}-{blake2b(spelled, digest_size=16).hexdigest()}"


def arrive(calls: list[Call], run: RunContext) -> list[Outcome]:
    keys = [key_of(call.payload[0][0], call.payload[1]) for call in calls]
    records.lock()
    batch = _Batch(run, keys)
    for key, call in zip(keys, calls, strict=True):
        batch.outcomes[call.instance] = batch.take(key, call)
    batch.write()
    return [*batch.outcomes.values()]


def _load(keys: list[str], now: int) -> dict[str, Record]:
    coming = Counter(keys)
    found = records.load(coming)
    # The sweeper may be behind, and must not decide whether an arrival was in time.
    if late := [key for key, one in found.items() if one.status == "open" and one.timeout <= now]:
        endings.time_out(late)
        found = records.load(coming)

    # Only a record that may complete is read whole, or one of many ids would cost their square.
    records.load_arrivals(
        [
            record
            for key, record in found.items()
            if record.status == "open" and record.arrived + coming[key] >= len(record.present)
        ]
    )
    return found


class _Batch:
    def __init__(self, run: RunContext, keys: list[str]) -> None:
        self.outcomes: dict[int, Outcome] = {}
        """In the order of the calls."""
        self._run = run.id.hex
        self._now = clock.now()
        self._input_of = run.input_of
        self._records = _load(keys, self._now)
        self._stored = set(self._records)
        self._changed: dict[str, Record] = {}
        self._removed: list[str] = []
        self._merged_elsewhere: list[Arrival] = []

    def take(self, key: str, call: Call) -> Outcome:
        (domain, required, seconds, on_complete), task_id, merge_id, *kept = call.payload
        if not (record := self._records.get(key)):
            ids, timeout = merge_ids(required), self._now + round(seconds * 1000)
            record = Record(
                key, domain, task_id, self._run, ids, ids.none_present.copy(), 0, timeout, on_complete
            )
        position = record.required.positions.get(merge_id)
        if position is None:
            return _discard(record, merge_id, "is not one of the required ids")
        if record.status == "timedOut":
            return _discard(record, merge_id, "came after the timeout")
        if record.present[position] == HERE:
            return _discard(record, merge_id, "had already arrived")

        record.add(Arrival(self._run, position, call.instance, call.attempt, kept))
        if record.arrived < len(record.present):
            self._records[key] = self._changed[key] = record
            return _PARKED
        return self._complete(record)

    def _complete(self, record: Record) -> Done:
        key, was_settled, record.is_settled = record.key, record.is_settled, True
        if not was_settled:
            self._merged_elsewhere += record.arrivals
            for arrival in record.fresh[:-1]:
                self.outcomes[arrival.instance] = endings.MERGED
        if record.on_complete != "ignore":
            record.status = "complete"
        shape = record.shape(self._input_of)

        if record.on_complete == "ignore":
            record.await_again(record.fresh.pop().position)
        if record.on_complete == "delete":
            self._records.pop(key, None)
            self._changed.pop(key, None)
            if key in self._stored:
                self._stored.remove(key)
                self._removed.append(key)
        elif record.arrived and not was_settled:
            self._records[key] = self._changed[key] = record
        return Done(shape, shape["mergeElements"])

    def write(self) -> None:
        changed = self._changed.values()
        records.remove(self._removed)
        records.save(changed)
        inbox.post(endings.deliveries((arrival, endings.MERGED) for arrival in self._merged_elsewhere))
        if timeouts := [record.timeout for record in changed if record.status == "open"]:
            hooks.due_at(min(timeouts))


def _discard(record: Record, merge_id: str, why: str) -> Absorbed:
    reason = f"The merge id {listed([merge_id])} for {record.name} {why}, so it was discarded."
    return Absorbed("discarded", reason, warning=reason)
