"""Split and Join: each entry of a block gives one result, when nothing of it is live inside."""

from collections.abc import Iterator
from dataclasses import replace
from operator import itemgetter
from typing import TYPE_CHECKING

from engine.counting import Closure, Tally
from engine.expressions import ExpressionError
from engine.expressions.bounds import size_of
from engine.graph import Link, Plan, Task
from engine.joins.causes import Cause
from engine.joins.gate import Gate
from engine.joins.gathering import as_raw_data, errors_of, failures_in_words, values_of
from engine.lineage import Instance, Node, Order, by_order
from engine.outcomes import Done, Failed
from engine.records import DONE, WAITING
from engine.task_types.join import Join
from engine.timers import after, past_deadline
from engine.values import MISSING, Json

if TYPE_CHECKING:
    from engine.flow import Flow

_FIRST_CHECKED = 8


def lane_of(plan: Plan, split: Instance, order: Order) -> str:
    """The lane of a path of this entry. Its order records the link that it left the Split by."""
    return plan.links[order[len(split.order)]].port


class Entry:
    __slots__ = ("arrivals", "block", "earlier", "failures", "join", "saved", "split", "tally")

    def __init__(self, block: Block, join: Instance, tally: Tally, earlier: list[Json]) -> None:
        self.block, self.join, self.tally = block, join, tally
        self.split: Instance = join.parent  # type: ignore[assignment]
        self.earlier = earlier
        """What the rounds before this one gathered."""
        self.arrivals: list[tuple[Order, Link, Node]] = []
        self.failures: list[Instance] = []
        self.saved = (0, 0)

    def exhausted(self) -> None:
        if self.join.is_live:
            self.block.close(self)

    def notes(self) -> Iterator[list[Json]]:
        if not self.tally.is_spent:
            arrivals = [(link.index, path.ref) for _, link, path in self.arrivals[self.saved[0] :]]
            failures = [failure.id for failure in self.failures[self.saved[1] :]]
            self.saved = len(self.arrivals), len(self.failures)
            self.join.note(arrived=len(self.arrivals))
            self.block.ledger.touched.append(self.join)
            yield [self.join.task.index, self.split.id, arrivals, failures]


def _failures_of(entry: Entry) -> list[Instance]:
    failed = [path.instance for _, link, path in entry.arrivals if link.port == "error"]
    return sorted({*failed, *(one for one in entry.failures if not one.get("takenIn"))}, key=by_order)


class Block(Gate):
    def __init__(self, flow: Flow, task: Task) -> None:
        super().__init__(flow, task)
        assert isinstance(task.type, Join) and task.partner and task.watch
        self.kind, self.split, self.watch = task.type, task.partner, task.watch
        self.lanes = [link for link in self.split.links_out if link.port != "error"]
        self.all_complete = dict.fromkeys(self.split.type.ports(), "complete")
        self.deadline = task.spec.deadline

    def enter(self, split: Instance) -> None:
        if self.kind.is_loop:
            self._number_round(split, split.order, 0, None)
        join = self.ledger.create(self.task, split, -1, split.order)
        join.status = WAITING
        if self.deadline:
            self._watch_deadline(join, self.deadline)
        self._begin(split, join, [])
        self.counting.release(split)

    def _number_round(self, split: Instance, base: Order, number: int, previous: Json) -> None:
        split.return_data = {"round": number, "previous": previous}
        split.order = (*base, number)
        split.note(round=number, order=split.order)

    def _begin(self, split: Instance, join: Instance, earlier: list[Json]) -> None:
        self.flow.mark(split, DONE)
        self._open(join, earlier)
        self.flow.follow(split, self.lanes)

    def _open(self, join: Instance, earlier: list[Json]) -> None:
        self.counting.retake(join, self.task.idle_watches, join)
        if self.kind.is_loop and self.split.idle_watches:
            # A round to come could reach whatever the Split can.
            self.counting.take(join, self.split.idle_watches, join.parent)
        tally = self.counting.at(self.watch, join.parent.id)
        tally.waiter = Entry(self, join, tally, earlier)

    def _entry(self, path: Node) -> Entry | None:
        tally = self.counting.find(self.watch, path)
        return tally.waiter if tally else None

    def arrive(self, path: Node, link: Link, order: Order) -> None:
        if entry := self._entry(path):
            entry.arrivals.append((order, link, path))
            self.flow.unsaved[entry] = None
            if link.port == "error":
                self._note_trouble(entry, path)

    def take_in(self, failure: Instance) -> None:
        if entry := self._entry(failure):
            entry.failures.append(failure)
            self.flow.unsaved[entry] = None
            self._note_trouble(entry, failure)

    def _note_trouble(self, entry: Entry, failure: Node) -> None:
        """Let the board show an exception before the entry ends."""
        lane = lane_of(self.flow.plan, entry.split, failure.order)
        entry.join.note(troubled=sorted({*entry.join.get("troubled", ()), lane}))

    def _watch_deadline(self, join: Instance, seconds: float) -> None:
        self.flow.timers.add(after(join.started, seconds), lambda: join.is_live, lambda: self._expire(join))

    def _expire(self, join: Instance) -> None:
        reason = f"“{self.task.name}” was past its deadline"
        self.cancel(join, Closure(reason=reason, cause=Cause((join,))))
        self._take_place(join, None)
        self.flow.fail(join, Failed(past_deadline(self.deadline)))

    def _take_place(self, join: Instance, first: Order | None) -> None:
        join.order = first or (*join.parent.order, len(self.flow.plan.links))
        join.more = {"order": join.order}

    def cancel(self, join: Instance, closure: Closure) -> None:
        if entry := self._entry(join):
            for holder in list(entry.tally.holders or ()):
                self.flow.stop_soon(holder, replace(closure, stops=-1))

    def close(self, entry: Entry) -> None:
        flow, join, kind, arrivals = self.flow, entry.join, self.kind, entry.arrivals
        flow.unsaved.pop(entry, None)
        if len(arrivals) > 1:
            arrivals.sort(key=itemgetter(0))
        paths = [path for _, link, path in arrivals if link.port != "error"]
        values, problem = values_of(kind.data_path, paths, kind.missing_is_null)
        gathered = last = as_raw_data(kind.data_path, values)
        if kind.is_loop:
            last = last if kind.data_path else [self._without_previous(data) for data in last]
            gathered = entry.earlier
            gathered += last
        result = {"lanes": self.all_complete, "errors": [], "last": last}
        self._take_place(join, arrivals[0][0] if arrivals else None)
        if (entry.failures or len(paths) < len(arrivals)) and (failures := _failures_of(entry)):
            troubled = {lane_of(flow.plan, entry.split, failure.order) for failure in failures}
            result["lanes"] = self.all_complete | dict.fromkeys(troubled, "exception")
            result["errors"] = errors_of(failures)
            flow.fail(join, Failed(failures_in_words(failures), "failed", result, gathered))
            return
        try:
            if problem:
                raise ExpressionError(problem)
            repeats = kind.is_loop and self._must_repeat(join, result, gathered)
        except ExpressionError as error:
            flow.fail(join, Failed(str(error), "error", result, gathered))
            return
        if repeats:
            self._repeat(entry, last)
        else:
            flow.complete(join, Done(result, gathered))

    def _without_previous(self, data: dict[str, Json]) -> dict[str, Json]:
        """Each round's playbook data would otherwise hold all the rounds before it, one inside another."""
        entry = data[self.split.name]
        return data | {self.split.name: entry | {"returnData": {"round": entry["returnData"]["round"]}}}

    def _must_repeat(self, join: Instance, result: Json, gathered: list[Json]) -> bool:
        join.return_data, join.raw_data = result, gathered
        join.note(now=self.ledger.now)
        if self.kind.is_finished(join):
            return False
        rounds = join.parent.return_data["round"] + 1
        if rounds >= _FIRST_CHECKED and rounds.bit_count() == 1:
            # Data that holds the round before can still nest without end. Each round is too often to look.
            size_of(result["last"])
        if rounds >= self.kind.max_rounds(join):
            raise ExpressionError(f"repeatUntil did not hold after {rounds:,} rounds, which is maxRounds")
        return True

    def _repeat(self, entry: Entry, last: list[Json]) -> None:
        join, before = entry.join, entry.split
        split = self.ledger.create(self.split, before.parent, before.link, before.order)
        split.others, split.known = before.others, before.known
        self._number_round(split, before.order[:-1], before.return_data["round"] + 1, last)
        split.note(before=before.id)
        join.parent, join.known, join.more = split, None, None
        join.return_data = join.raw_data = MISSING
        self.ledger.touched.append(join)
        queued = len(self.flow.ready)
        self._begin(split, join, entry.earlier)
        if len(self.flow.ready) == queued and (entry_now := self._entry(join)):
            # A round that starts no task takes no step, so the loop would never let its slice end.
            self.flow.timers.add(self.ledger.now, lambda: True, self.counting.keep_open(entry_now.tally))

    def reopen(self, join: Instance) -> None:
        rounds, split = [], join.parent.instance
        while before := split.get("before"):
            rounds.append(split.return_data["previous"])
            split = self.ledger.node(before).instance
        if self.deadline:
            self._watch_deadline(join, self.deadline)
        self._open(join, [value for last in reversed(rounds) for value in last])

    def restore(self, live: list[Instance], notes: list[Json]) -> list[Instance]:
        """Its instances were reopened in their Split's turn."""
        node, links = self.ledger.node, self.flow.plan.links
        tallies = self.counting.tallies[self.watch.slot]
        for split, arrivals, failures in notes:
            if split in tallies and (entry := tallies[split].waiter):
                for link, ref in arrivals:
                    path = node(ref)
                    entry.arrivals.append((path.order + links[link].step, links[link], path))
                entry.failures += [node(id).instance for id in failures]
                entry.saved = len(entry.arrivals), len(entry.failures)
        return []
