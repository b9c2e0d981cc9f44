"""What passes between the engine and whatever stores its runs."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from engine.values import Json

PAGE_SIZE = 64

STATUSES = ("queued", "running", "waiting", "done", "failed", "merged", "discarded", "skipped", "cancelled")
QUEUED, RUNNING, WAITING, DONE, FAILED, MERGED, DISCARDED, SKIPPED, CANCELLED = range(len(STATUSES))
LIVE_MASK = 1 << QUEUED | 1 << RUNNING | 1 << WAITING
UNSENT_MASK = 1 << len(STATUSES)
"""Set for a page with an Unwind that has items still to send."""
ANY_MASK = (1 << len(STATUSES)) - 1


class Page(NamedTuple):
    """Up to `PAGE_SIZE` instances of one task. It replaces any earlier page with that task and number."""

    task: int
    number: int
    statuses: int
    """A bit for each status that occurs in it."""
    body: str


class Value(NamedTuple):
    """A large value, which pages and other values refer to. Written once."""

    number: int
    body: str


@dataclass(slots=True)
class Call:
    """An attempt at an `OutsideTask`. Its outcome goes to `Conductor.finish`."""

    instance: int
    attempt: int
    task: str
    type: str
    payload: Json
    deadline: int | None


@dataclass(slots=True)
class Changes:
    """One commit. Times are in milliseconds since 1970."""

    pages: list[Page]
    values: list[Value]
    notes: str | None
    """Appended to the run's notes, which only a restore reads. All can go once the run has ended."""
    summary: str
    """JSON that replaces the last: `counts` by task and status, `links` (paths down each), and more."""
    status: str
    due: int | None
    """When to advance again though nothing comes in. In the past if there is work left now."""
    calls: list[Call]
    withdrawn: list[tuple[int, str]]
    """The instance and type of each earlier call whose outcome is no longer wanted."""


class Stored(Protocol):
    """A run as it was last committed."""

    def input(self) -> Json: ...

    def summary(self) -> dict[str, Json]: ...

    def pages(
        self, task: int | None, statuses: int, first: int = 0, limit: int | None = None
    ) -> Iterable[Page]:
        """Pages of one task or all, from number `first`, that have any of these bits, by task and number."""

    def values(self, numbers: Collection[int]) -> Iterable[Value]: ...

    def notes(self) -> Iterable[str]:
        """In the order written."""
