"""Instances, and the paths that they form. A path is its last node; playbook data is a view of it."""

from operator import attrgetter
from typing import Any

from engine.document import DATA_SOURCE
from engine.graph import Task
from engine.records import QUEUED, STATUSES, WAITING
from engine.values import MISSING, Json

type Ref = int | tuple[int, int | None]
"""Names a node: an instance's id, or that and an item's index. The run's input is 0."""
type Order = tuple[int, ...]

SHORT_WALK = 8

by_order = attrgetter("order")


class Node:
    """One step of a path."""

    __slots__ = ()

    name: str
    id: int
    ref: Ref
    index: int | None
    parent: Node | None
    known: dict[str, Node | None] | None
    """Nodes that following `parent` would miss, from a wait's other paths, or would be slow to find."""
    return_data: Json
    raw_data: Json
    order: Order
    task: Task
    instance: Instance

    def find(self, name: str) -> Node | None:
        """The node of a task on this path."""
        node: Node | None = self
        steps, landmark = 0, self
        while node is not None and node.name != name:
            known = node.known
            if known is not None and name in known:
                node = known[name]
                break
            steps += 1
            if steps == SHORT_WALK:
                landmark = node
            node = node.parent
        if steps > 2 * SHORT_WALK:
            # A long chain would otherwise cost its length at each of its steps.
            if landmark.known is None:
                landmark.known = {}  # type: ignore[misc]
            landmark.known[name] = node
        return node

    def field(self, name: str, key: str) -> Json:
        node = self.parent
        if node is None or node.name != name:
            node = self.find(name)
            if node is None:
                return MISSING
        if key == "returnData":
            return node.return_data
        return node.raw_data if key == "rawData" and node.id else node.as_entry().get(key, MISSING)

    def entry(self, name: str) -> Json:
        node = self.find(name)
        return MISSING if node is None else node.as_entry()

    def as_entry(self) -> Json:
        raise NotImplementedError

    @property
    def rank(self) -> int:
        return self.task.rank

    @property
    def now(self) -> int:
        return int(self.instance.get("now", self.instance.started))

    def nodes(self, after: int = -3) -> list[Node]:
        """The nodes of this path in order, from those ranked above `after`."""
        found: dict[str, Node] = {}
        node: Node | None = self
        while node is not None and node.rank > after:
            found.setdefault(node.name, node)
            for name, other in (node.known or {}).items():
                if other is not None and other.rank > after:
                    found.setdefault(name, other)
            node = node.parent
        return sorted(found.values(), key=attrgetter("rank"))

    def whole(self) -> dict[str, Json]:
        return {node.name: node.as_entry() for node in self.nodes()}


class Given(Node):
    """An entry that no task of this run made: its input, or one lent by an earlier run."""

    __slots__ = ("content", "known", "name", "return_data")
    id = ref = 0
    index = parent = None
    order = ()

    def __init__(self, name: str, content: Json, others: dict[str, Json] | None = None) -> None:
        self.name, self.content = name, content
        self.return_data = content.get("returnData", MISSING) if isinstance(content, dict) else MISSING
        self.known = {name: Given(name, entry) for name, entry in others.items()} if others else None

    @property
    def rank(self) -> int:
        return -2 if self.name == DATA_SOURCE else -1

    def as_entry(self) -> Json:
        return self.content


class Instance(Node):
    __slots__ = (
        "finished",
        "hold",
        "id",
        "known",
        "link",
        "more",
        "name",
        "order",
        "others",
        "parent",
        "partings",
        "raw_data",
        "return_data",
        "started",
        "status",
        "task",
    )
    index = None
    parent: Node
    partings: tuple[Node, ...]
    """Unset until `engine.places` has worked it out."""

    def __init__(self, task: Task, id: int, parent: Node, link: int, order: Order, now: int) -> None:
        self.task = task
        self.name = task.name
        self.id = id
        self.parent = parent
        self.link = link
        """The index of the link that it came by, or -1."""
        self.order = order
        self.status = QUEUED
        self.started = now
        self.finished = 0
        self.return_data = self.raw_data = MISSING
        self.known = None
        self.hold: list[Any] | tuple[()] = ()
        """The counters that it adds to while it is live."""
        self.others: list[tuple[int, Node]] | None = None
        """At a wait: the link and path of each arrival but the first in order."""
        self.more: dict[str, Json] | None = None
        """What few instances have, such as `error`, `port` and `due`. Stored as it is.
        Instances share one, so it is replaced and never changed."""

    @property
    def instance(self) -> Instance:  # type: ignore[override]
        return self

    @property
    def number(self) -> int:
        return self.id // self.task.stride

    @property
    def is_live(self) -> bool:
        return self.status <= WAITING

    def get(self, key: str, default: Json = None) -> Json:
        return self.more.get(key, default) if self.more else default

    def note(self, **facts: Json) -> None:
        self.more = self.more | facts if self.more else facts

    def forget(self, *keys: str) -> None:
        if self.more:
            self.more = {key: fact for key, fact in self.more.items() if key not in keys}

    def paths(self) -> list[tuple[int, Node]]:
        """The link and path of each arrival that it took."""
        return [(self.link, self.parent), *(self.others or ())]

    def as_entry(self) -> Json:
        entry: dict[str, Json] = {"status": STATUSES[self.status], "instanceNo": self.number}
        if self.return_data is not MISSING:
            entry["returnData"] = self.return_data
        if self.raw_data is not MISSING:
            entry["rawData"] = self.raw_data
        if self.more and "error" in self.more:
            entry["error"] = self.more["error"]
        return entry


# The same slot under a second name: far quicker to read than a property.
Instance.ref = Instance.id  # type: ignore[misc]


class Item(Node):
    """Stands in a path for an Unwind's instance: with one of its items, or for its empty marker with none."""

    __slots__ = ("id", "index", "instance", "known", "name", "order", "parent", "ref", "return_data", "task")
    raw_data = MISSING

    def __init__(self, instance: Instance, index: int | None, value: Json) -> None:
        self.instance = instance
        self.task = instance.task
        self.name = instance.name
        self.id = instance.id
        self.index = index
        self.ref = (instance.id, index)
        self.parent = instance.parent
        self.known = instance.known
        self.return_data = value
        self.order = (*instance.order, instance.get("count") if index is None else index)

    def as_entry(self) -> Json:
        entry: dict[str, Json] = {"status": "done", "instanceNo": self.instance.number}
        if self.index is not None:
            entry["returnData"], entry["index"] = self.return_data, self.index
        entry["count"] = self.instance.get("count")
        return entry
