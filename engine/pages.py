"""Instances as they are stored: a page of columns, read back into objects that load the rest on demand."""

from collections.abc import Callable, Iterator
from operator import attrgetter
from typing import TYPE_CHECKING, Any
from weakref import proxy

from engine.document import DATA_SOURCE
from engine.graph import Task
from engine.lineage import Given, Instance, Item, Node, Order
from engine.records import PAGE_SIZE, Page
from engine.value_store import INPUT, Unread, ValueStore, decode, encode
from engine.values import MISSING, Json

if TYPE_CHECKING:
    from engine.ledger import Ledger

_facts = attrgetter("status", "parent.ref", "link", "started", "finished", "more")
_DATA = {"return_data": attrgetter("return_data"), "raw_data": attrgetter("raw_data")}


def _with_paths(instance: Instance) -> Json:
    if not instance.others:
        return None
    known = instance.known and [node.ref for node in instance.known.values() if node is not None and node.id]
    return [(link, path.ref) for link, path in instance.others], known or ()


def _compact(column: tuple[Json, ...]) -> Json:
    """A column that is the same throughout is stored as its one value, in an object."""
    is_same = len(column) > 1 and column[0] == column[-1] and column.count(column[0]) == len(column)
    return {"all": column[0]} if is_same else column


def write_page(instances: list[Instance], values: ValueStore) -> str:
    """The columns, and last the positions in each column of data that refer to large values."""
    numbers: list[int] = []
    columns: list[Json] = [_compact(column) for column in zip(*map(_facts, instances), strict=True)]
    referring = {}
    for name, read in _DATA.items():
        column = list(map(read, instances))
        if column[0] is MISSING and column.count(MISSING) == len(column):
            columns.append(None)
            continue
        column, positions = values.pack(column, numbers)
        columns.append(column)
        if positions:
            referring[name] = positions
    columns.append(list(map(_with_paths, instances)) if instances[0].task.awaited else None)
    return encode([len(instances), *columns, referring], numbers)


def _read_columns(page: Page, task: Task) -> tuple[list[Any], dict[str, list[int]]]:
    """The ids come first."""
    size, *columns, referring = decode(page.body, Unread)
    for position, column in enumerate(columns):
        if not isinstance(column, list):
            columns[position] = [column["all"] if column else MISSING] * size
    first = (page.number * PAGE_SIZE + 1) * task.stride + task.index
    return [range(first, first + size * task.stride, task.stride), *columns], referring


def read_times(page: Page, task: Task) -> Iterator[tuple[int, int, int]]:
    """The id, start and end of each instance, at a tenth of the cost of `read_page`."""
    (ids, _, _, _, started, finished, *_), _ = _read_columns(page, task)
    return zip(ids, started, finished, strict=True)


def read_page(page: Page, task: Task, ledger: Ledger) -> list[Instance]:
    """The instances are of use only while the ledger lives. With no cycle, they are freed when it is."""
    columns, referring = _read_columns(page, task)
    owner = proxy(ledger)
    instances = [StoredInstance(owner, task, row) for row in zip(*columns, strict=True)]
    for name, positions in referring.items():
        for position in positions:
            instances[position].defer(name)
    return instances  # type: ignore[return-value]


class _when_read:
    """Works out an attribute that is not set. `cached_property` would give each object a whole dict."""

    def __init__(self, work_out: Callable[[Any], Any]) -> None:
        self.work_out, self.name = work_out, work_out.__name__

    def __get__(self, node: Node, _: type) -> Any:
        value = self.work_out(node)
        setattr(node, self.name, value)
        return value


class StoredInput(Given):
    """The run's input, read when an expression first asks for it."""

    __slots__ = ("values",)

    def __init__(self, values: ValueStore, given: dict[str, Json] | None) -> None:
        super().__init__(DATA_SOURCE, None, given)
        self.values = values

    def as_entry(self) -> Json:
        return self.values.get(INPUT)


class StoredItem(Item):
    def __init__(self, instance: Instance, index: int | None) -> None:
        self.instance, self.task, self.name, self.id = instance, instance.task, instance.name, instance.id
        self.index, self.ref = index, (instance.id, index)

    @_when_read
    def return_data(self) -> Json:
        return MISSING if self.index is None else self.instance.return_data[self.index]

    @_when_read
    def order(self) -> Order:
        return (*self.instance.order, self.instance.get("count") if self.index is None else self.index)

    @_when_read
    def parent(self) -> Node:
        return self.instance.parent

    @_when_read
    def known(self) -> Any:
        return self.instance.known


class StoredInstance(Instance):
    unread: dict[str, Json] = frozendict()  # type: ignore[assignment]
    """Its data that refers to large values, with stand-ins for them."""
    _has_order = False

    def __init__(self, ledger: Ledger, task: Task, row: tuple[Json, ...]) -> None:
        (
            self.id,
            self.status,
            self.parent_ref,
            self.link,
            self.started,
            self.finished,
            self.more,
            self.return_data,
            self.raw_data,
            self._paths,
        ) = row
        self.ledger, self.task, self.name, self.hold = ledger, task, task.name, ()
        if type(self._paths) is not list:
            self.others = self.known = None

    def defer(self, name: str) -> None:
        self.unread = {**self.unread, name: getattr(self, name)}
        delattr(self, name)

    @_when_read
    def return_data(self) -> Json:
        return self.ledger.values.fill_in(self.unread["return_data"])

    @_when_read
    def raw_data(self) -> Json:
        return self.ledger.values.fill_in(self.unread["raw_data"])

    @_when_read
    def parent(self) -> Node:
        return self.ledger.node(self.parent_ref)

    @_when_read
    def others(self) -> Any:
        return [(link, self.ledger.node(ref)) for link, ref in self._paths[0]]

    @_when_read
    def known(self) -> Any:
        return {node.name: node for node in map(self.ledger.node, self._paths[1])}

    @_when_read
    def order(self) -> Order:
        """Work down from the nearest instance whose order is known, as a path can be too long to recurse."""
        if self.more and "order" in self.more:
            return tuple(self.more["order"])
        chain: list[StoredInstance] = []
        node: Node = self.parent
        while node.id and type(above := node.instance) is StoredInstance and not above._has_order:
            above._has_order = True
            chain.append(above)
            node = above.parent if above.get("order") is None else self.ledger.root
        for above in reversed(chain):
            _ = above.order
        step = self.ledger.plan.links[self.link].step if self.link >= 0 else ()
        return (*self.parent.order, *step)
