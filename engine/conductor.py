"""One run: events go in, and changes to record and calls to make come out."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Self

from engine.flow import Flow
from engine.graph import Plan
from engine.joins.gathering import failures_in_words
from engine.ledger import Ledger
from engine.lineage import by_order
from engine.outcomes import Delivery
from engine.records import (
    ANY_MASK,
    CANCELLED,
    DONE,
    QUEUED,
    RUNNING,
    Call,
    Changes,
    Stored,
)
from engine.restoring import restore_flow
from engine.results import Results, results_of
from engine.values import Json, dumps

if TYPE_CHECKING:
    from engine.recall import Recall


class Conductor:
    def __init__(self, plan: Plan, stored: Stored | None, recall: Recall | None) -> None:
        summary = stored.summary() if stored else {}
        self._ledger = Ledger(plan, stored, summary)
        self._flow = Flow(plan, self._ledger, summary, recall)
        self._ended: str | None = summary.get("ended")
        self._error: str | None = summary.get("error")
        self._ledger.now = summary.get("now", 0)

    @classmethod
    def start(
        cls,
        plan: Plan,
        input: Json,
        now: int,
        recall: Recall | None = None,
        given: dict[str, Json] | None = None,
    ) -> Self:
        conductor = cls(plan, None, recall)
        ledger = conductor._ledger
        ledger.now = now
        ledger.begin(input, given)
        conductor._flow.enqueue(ledger.create(plan.start, ledger.root, -1, ()))
        return conductor

    @classmethod
    def restore(cls, plan: Plan, stored: Stored, recall: Recall | None = None) -> Self:
        conductor = cls(plan, stored, recall)
        if not conductor._ended:
            restore_flow(conductor._flow, stored)
        return conductor

    def __del__(self) -> None:
        # The parts refer to each other. Parted, a huge run is freed now, not at some later collection.
        if flow := self.__dict__.get("_flow"):
            shelves = [flow.ledger.shelves[task.index] for task in reversed(flow.plan.order)]
            flow.counting.tallies.clear()
            parts = flow.ledger.values, flow.unwinding, flow.races, flow.attempts
            for part in (*parts, *filter(None, flow.gates), flow):
                part.__dict__.clear()
            # A page at a time, so that other threads get their turns.
            for shelf in shelves:
                while shelf.pages:
                    shelf.pages.popitem()

    def _at(self, now: int) -> bool:
        """Move the clock on, and say whether the run is still going."""
        self._ledger.now = max(now, self._ledger.now)
        return not self._ended

    def advance(self, now: int, steps: int = 200) -> bool:
        """Fire what is due and do about this many steps. Say whether there is more to do now."""
        return self._at(now) and self._flow.step(steps)

    def finish(self, deliveries: Iterable[Delivery], now: int) -> None:
        """Take the outcomes of calls. One that is late or doubled changes nothing."""
        if not self._at(now):
            return
        for instances, attempt, outcome in deliveries:
            self._flow.attempts.finish(self._ledger.get_all(instances), attempt, outcome)

    def cancel(self, now: int) -> None:
        if self._at(now):
            self._stop("cancelled", "The run was cancelled")

    def abort(self, message: str, now: int) -> None:
        if self._at(now):
            self._error = message
            self._stop("failed", message)

    def _stop(self, status: str, reason: str) -> None:
        flow = self._flow
        flow.attempts.in_line.clear()
        for instance in self._ledger.live():
            flow.attempts.withdraw(instance)
            flow.mark(instance, CANCELLED, reason)
        for spread in list(flow.unwinding.spreads):
            spread.cancel(reason)
        flow.unsaved.clear()
        self._ended = status

    def calls_out(self) -> int:
        return self._flow.attempts.out.total()

    def take_calls(self) -> tuple[list[Call], list[tuple[int, str]]]:
        """Hand over `calls` and `withdrawn` ahead of a `flush`, so that their outcomes can go into it."""
        attempts = self._flow.attempts
        taken = [*attempts.calls.values()], attempts.withdrawn
        attempts.calls, attempts.withdrawn = {}, []
        return taken

    def encode_all_but(self, calls: list[Call]) -> None:
        """Do most of the next `flush` now. What is left is for the tasks of these calls, and those after."""
        self._ledger.encode(but={call.task for call in calls})

    def flush(self) -> Changes:
        """Hand over all that has changed, for one commit."""
        flow, ledger = self._flow, self._ledger
        most = flow.plan.limits.instances
        if ledger.total(ANY_MASK) > most:
            self.abort(f"The run has made over {most:,} instances, which is the limit", ledger.now)
        notes = [note for noted in flow.unsaved for note in noted.notes()]
        flow.unsaved.clear()
        pages = ledger.write()
        values, ledger.values.unsaved = ledger.values.unsaved, []
        calls, withdrawn = self.take_calls()
        status, due = self._status()
        summary = ledger.summary(
            {
                "links": flow.link_counts,
                "warnings": flow.warnings,
                "error": self._error,
                "ended": self._ended,
                "now": ledger.now,
            }
        )
        return Changes(pages, values, dumps(notes) if notes else None, summary, status, due, calls, withdrawn)

    def results(self) -> Results:
        instances = self._ledger.all_of
        return results_of(
            self._flow.plan, lambda task: [one for one in instances(task) if one.status == DONE]
        )

    def _status(self) -> tuple[str, int | None]:
        flow, ledger = self._flow, self._ledger
        if not self._ended and not flow.unwinding.spreads and not ledger.total():
            self._ended = "failed" if flow.unhandled else "succeeded"
            if flow.unhandled:
                failures = [ledger.node(id).instance for id in flow.unhandled]
                self._error = failures_in_words(sorted(failures, key=by_order))
        if self._ended:
            return self._ended, None
        is_replaying = flow.held_back or flow.races.aside
        if flow.ready or is_replaying or flow.unwinding.turns or flow.attempts.next_in_line():
            return "running", ledger.now
        return "running" if ledger.total(1 << QUEUED | 1 << RUNNING) else "waiting", flow.timers.next_due()
