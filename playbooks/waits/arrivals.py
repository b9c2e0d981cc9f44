"""Paths that arrive at a Correlate: a batch is played in memory, and then written in a few statements."""

from collections import Counter
from functools import lru_cache
from hashlib import blake2b

from engine.outcomes import Absorbed, Done, Failed, Outcome, Parked
from engine.records import Call
from playbooks.actions.base import RunContext
from playbooks.runtime import clock, hooks, inbox
from playbooks.waits import endings, records
from playbooks.waits.record import HERE, Arrivals, Record, listed, merge_ids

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
    batch.take(keys, calls)
    batch.write()
    return [batch.ended.get(call.instance, _PARKED) for call in calls]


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
        self.ended: dict[int, Outcome] = {}
        """By instance. The others wait."""
        self._run = run.id.hex
        self._is_rerun = run.is_rerun
        self._now = clock.now()
        self._input_of = run.input_of
        self._records = _load(keys, self._now)
        self._stored = set(self._records)
        self._changed: dict[str, Record] = {}
        self._removed: list[str] = []
        self._merged_earlier: list[Arrivals] = []

    def take(self, keys: list[str], calls: list[Call]) -> None:
        for key, call in zip(keys, calls, strict=True):
            terms, task_id, merge_id, element = call.payload
            record = self._records.get(key) or self._open(key, task_id, *terms)
            position = record.required.positions.get(merge_id)
            if position is None or record.status == "timedOut" or record.present[position] == HERE:
                self.ended[call.instance] = self._turn_away(record, merge_id)
                continue
            if (fresh := record.fresh) is None:
                fresh = record.fresh = Arrivals(self._run, [], [], [])
                self._records[key] = record
                if not record.is_settled:
                    self._changed[key] = record
            fresh.positions.append(position)
            fresh.instances.append(call.instance)
            fresh.elements.append(element)
            record.present[position] = HERE
            record.arrived += 1
            if record.arrived == len(record.present):
                self.ended[call.instance] = self._complete(record, fresh)

    def _turn_away(self, record: Record, merge_id: str) -> Absorbed | Failed:
        if self._is_rerun and record.status == "timedOut" and record.has(merge_id):
            # Discarding it would let the rerun succeed with nothing mended.
            advice = "Delete it on the Correlations page, then rerun."
            return Failed(f"The record for {record.name} has timed out. {advice}", final=True)
        return _discard(record, merge_id)

    def _open(self, key: str, task_id: str, domain: str, required: str, seconds: float, rule: str) -> Record:
        ids, timeout = merge_ids(required), self._now + round(seconds * 1000)
        return Record(key, domain, task_id, self._run, ids, ids.none_present.copy(), 0, timeout, rule)

    def _complete(self, record: Record, fresh: Arrivals) -> Done:
        if not record.is_settled:
            record.is_settled = True
            self._merged_earlier += record.earlier
            for instance in fresh.instances[:-1]:
                self.ended[instance] = endings.MERGED
        if record.on_complete != "ignore":
            record.status = "complete"
        shape = record.shape(self._input_of)

        if record.on_complete == "ignore":
            record.await_again(fresh.positions[-1:])
            record.fresh = fresh.part(0, -1)
        if record.on_complete == "delete" or not record.arrived:
            self._forget(record.key)
        return Done(shape, shape["mergeElements"])

    def _forget(self, key: str) -> None:
        del self._records[key]
        self._changed.pop(key, None)
        if key in self._stored:
            self._stored.remove(key)
            self._removed.append(key)

    def write(self) -> None:
        changed = self._changed.values()
        records.remove(self._removed)
        records.save(changed)
        inbox.post(endings.merging(self._merged_earlier))
        if timeouts := [record.timeout for record in changed if record.status == "open"]:
            hooks.due_at(min(timeouts))


def _discard(record: Record, merge_id: str) -> Absorbed:
    if merge_id not in record.required.positions:
        why = "is not one of the required ids"
    else:
        why = "came after the timeout" if record.status == "timedOut" else "had already arrived"
    reason = f"The merge id {listed([merge_id])} for {record.name} {why}, so it was discarded."
    return Absorbed("discarded", reason, warning=reason)
