"""A document compiled for running. Sets of tasks are integers, with the bit of each task in them."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

from engine.document import Document, TaskSpec
from engine.limits import Limits
from engine.settings import Settings
from engine.task_types.base import TaskType

if TYPE_CHECKING:
    from engine.lineage import Node

type Key = Hashable


@dataclass(slots=True, eq=False, repr=False)
class Watch:
    """One kind of counter: of the work that can still reach a Merge, a wait, a Join or an item's end."""

    slot: int
    """Watches with the same slot share their counters."""
    owner: Task
    key: Callable[[Node], Key | None] | None
    """Which counter a path adds to, if any. With no function there is one counter."""
    through: Task | None = None
    """The task that work must reach in order to matter. None if it matters wherever it leads."""
    is_tracked: bool = False
    """Whether its counters also list who holds them, for releasing or stopping that work."""
    relays: list[Watch] = field(default_factory=list)
    """Of later Merges. Its counter holds theirs, so that the work which it counts need not."""


@dataclass(slots=True, eq=False, repr=False)
class Link:
    index: int
    source: Task
    port: str
    target: Task
    step: tuple[int, ...] = ()
    """What taking it adds to a path's order. Empty where paths cannot part."""


@dataclass(slots=True, eq=False, repr=False)
class Task:
    index: int
    name: str
    spec: TaskSpec
    settings: Settings[Any]
    type: TaskType[Any]
    bit: int
    stride: int
    """How many tasks there are. An instance's id is its number times this, plus its task's index."""
    rank: int = 0
    """Its place in an order in which every link leads forward."""
    block: Task | None = None
    """The Split of the innermost block that holds it."""
    partner: Task | None = None
    """A Split's Join, or a Join's Split."""
    links_in: list[Link] = field(default_factory=list)
    links_out: list[Link] = field(default_factory=list)
    by_port: dict[str, list[Link]] = field(default_factory=dict)
    onward: list[Task] = field(default_factory=list)
    """The tasks that can come next on a path. A path leaves a block at the Split, straight for the Join."""
    ancestors: int = 0
    descendants: int = 0

    has_gate: bool = False
    """Whether it is a join or has a run mode, so that a path's arrival does not simply start it."""
    needs_place: bool = False
    """Whether work here counts towards an Unwind's `concurrency`."""
    takes_turns: bool = False
    """Whether it makes calls that count towards `Limits.calls_at_once`."""
    starts_at_once: bool = False
    """Whether its instances are carried out on the spot, with no call, deadline or place to see to."""
    is_simple: bool = False
    """Whether it is pure, and what it gives needs no check of its size."""

    named: Task | None = None
    """The task that a Merge or Funnel groups by."""
    resets_scope: bool = False
    scope_root: Task | None = None
    """The task whose scope a Merge goes back to."""
    anchor: Task | None = None
    """For a wait: the nearest task in the scope of every path that can arrive."""
    shared: int = 0
    """For a wait: the tasks below the anchor on which paths might disagree."""

    watch: Watch | None = None
    """What a Merge or Join waits on, or what an Unwind's `concurrency` counts."""
    marker_watch: Watch | None = None
    """For a Merge by `Task`: the same counters, for what has yet to go through that task."""
    awaited: dict[Task, Watch] = field(default_factory=dict)
    """What a wait waits on, for each task that links to it."""
    watchers: int = 0
    """The tasks whose work this join or wait waits for."""
    watches: list[Watch] = field(default_factory=list)
    """The counters that work at this task adds to."""
    idle_watches: list[Watch] = field(default_factory=list)
    """Those that it adds to while it waits at a join: all but the places of `concurrency`."""

    def __repr__(self) -> str:
        return f"<Task {self.name}>"

    @property
    def blocks(self) -> list[Task]:
        """The Splits of all the blocks that hold it, innermost first."""
        found, block = [], self.block
        while block:
            found.append(block)
            block = block.block
        return found

    @property
    def is_wait(self) -> bool:
        return bool(self.awaited)


@dataclass(eq=False, repr=False)
class Plan:
    document: Document
    limits: Limits
    tasks: list[Task]
    by_name: dict[str, Task]
    links: list[Link]
    start: Task
    order: list[Task]
    slots: int = 0
    """How many kinds of counter there are."""
    memo: dict[Hashable, Any] = field(default_factory=dict)
    """Answers about the graph that runs have needed, kept for all later runs."""

    @cached_property
    def types(self) -> set[type[TaskType[Any]]]:
        return {type(task.type) for task in self.tasks}

    def members(self, tasks: int) -> Iterator[Task]:
        while tasks:
            lowest = tasks & -tasks
            yield self.tasks[lowest.bit_length() - 1]
            tasks ^= lowest
