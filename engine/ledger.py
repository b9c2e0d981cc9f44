"""All the instances of a run: makes them, finds them by id, and knows which pages need writing."""

from collections.abc import Container, Iterable, Iterator, Sequence
from functools import cached_property
from operator import attrgetter

from engine.document import DATA_SOURCE
from engine.graph import Plan, Task
from engine.lineage import Given, Instance, Node, Order
from engine.pages import StoredInput, StoredInstance, StoredItem, read_page, write_page
from engine.records import ANY_MASK, LIVE_MASK, PAGE_SIZE, STATUSES, UNSENT_MASK, WAITING, Page, Stored
from engine.summary import SummaryWriter
from engine.value_store import ValueStore, unread_in
from engine.values import Json

READ_AHEAD = 16
"""Pages to read at once when instances are being looked up in turn."""

_status = attrgetter("status")


class Shelf:
    """The instances of one task."""

    __slots__ = ("fresh", "next_id", "pages", "saved", "written")

    def __init__(self, task: Task, saved: int) -> None:
        self.saved = saved
        self.next_id = (saved + 1) * task.stride + task.index
        self.fresh: list[Instance] = []
        """Made since the last commit, and in no page yet."""
        self.pages: dict[int, list[Instance]] = {}
        self.written: dict[int, tuple[bytes, int]] = {}
        """The statuses and busy time of each page, as the summary counts them."""


def _measure(instances: list[Instance]) -> tuple[bytes, int]:
    return bytes(map(_status, instances)), sum(
        [one.finished - one.started for one in instances if one.finished]
    )


class Ledger:
    def __init__(self, plan: Plan, stored: Stored | None, summary: dict[str, Json]) -> None:
        self.plan, self.stored = plan, stored
        self.now = 0
        self.counts: dict[str, dict[str, int]] = dict(summary.get("counts", {}))
        self.busy: dict[str, int] = dict(summary.get("busy", {}))
        self.shelves = [Shelf(task, sum(self.counts.get(task.name, {}).values())) for task in plan.tasks]
        self._filling: list[int] = []
        """The shelves that have fresh instances."""
        self._turns: int = summary.get("turns", 0)
        self.values = ValueStore(stored, summary.get("values", 0))
        self.given: int | None = summary.get("given")
        self.root: Node = StoredInput(self.values, self.values.get(self.given) if self.given else None)
        self.touched: list[Instance] = []
        """Instances that changed. Those made since the last commit need not be in it."""
        self._changed: set[tuple[int, int]] = set()
        self._encoded: dict[tuple[int, int], Page] = {}
        """By task and number, the pages of the next `write`: those still to encode, and the others."""

    def begin(self, input: Json, given: dict[str, Json] | None) -> None:
        self.values.remember_input(input)
        self.given = self.values.store(given) if given else None
        self.root = Given(DATA_SOURCE, input, given)

    def create(self, task: Task, parent: Node, link: int, order: Order) -> Instance:
        shelf = self.shelves[task.index]
        instance = Instance(task, shelf.next_id, parent, link, order, self.now)
        shelf.next_id += task.stride
        if not shelf.fresh:
            self._filling.append(task.index)
        shelf.fresh.append(instance)
        return instance

    def next_turn(self) -> int:
        """Number the ends of calls and delays, so that a rerun can put them in the same order."""
        self._turns += 1
        return self._turns

    def get(self, id: int) -> Instance | None:
        number, index = divmod(id, len(self.shelves))
        shelf = self.shelves[index]
        if not 0 < number < 2**31:
            return None
        if number > shelf.saved and id < shelf.next_id:
            return shelf.fresh[number - shelf.saved - 1]
        page, offset = divmod(number - 1, PAGE_SIZE)
        instances = self._page(index, page)
        if instances and offset >= len(instances) and self.stored:
            # A reader can meet an instance whose parent was committed after it had read this page.
            for newer in self.stored.pages(index, ANY_MASK, page, 1):
                instances += read_page(newer, self.plan.tasks[index], self)[len(instances) :]
        return instances[offset] if offset < len(instances) else None

    def get_all(self, ids: Sequence[int]) -> list[Instance]:
        """Those that exist. It is quick if all are in pages that are already in memory."""
        shelves, stride = self.shelves, len(self.shelves)
        found = []
        try:
            for id in ids:
                position = id // stride - 1
                found.append(shelves[id % stride].pages[position // PAGE_SIZE][position % PAGE_SIZE])
        except LookupError:
            return [*filter(None, map(self.get, ids))]
        return found

    def node(self, ref: Json) -> Node:
        if not ref:
            return self.root
        instance = self.get(ref if isinstance(ref, int) else ref[0])
        assert instance is not None
        return instance if isinstance(ref, int) else StoredItem(instance, ref[1])

    def _page(self, index: int, number: int) -> list[Instance]:
        pages = self.shelves[index].pages
        if number not in pages:
            for _ in self.read(
                self.plan.tasks[index], ANY_MASK, number, READ_AHEAD if number - 1 in pages else 1
            ):
                pass
        return pages.get(number, [])

    def read(
        self, task: Task | None, statuses: int, first: int = 0, limit: int | None = None
    ) -> Iterator[list[Instance]]:
        """Yield the stored pages that have any of these statuses."""
        if self.stored is None:
            return
        for page in list(self.stored.pages(task.index if task else None, statuses, first, limit)):
            shelf = self.shelves[page.task]
            if page.number not in shelf.pages:
                instances = shelf.pages[page.number] = read_page(page, self.plan.tasks[page.task], self)
                shelf.written[page.number] = _measure(instances)
            yield shelf.pages[page.number]

    def read_data(self, instances: Iterable[Instance], *names: str) -> None:
        """Read the large values of many stored instances at once: all, or those of some attributes."""
        waiting = [one.unread for one in instances if isinstance(one, StoredInstance) and one.unread]
        unread = [one.get(name) for one in waiting for name in names or one]
        if numbers := list(unread_in(unread)):
            self.values.load(numbers)

    def all_of(self, task: Task) -> list[Instance]:
        shelf = self.shelves[task.index]
        pages = range(-(-shelf.saved // PAGE_SIZE))
        return [instance for number in pages for instance in self._page(task.index, number)] + shelf.fresh

    def live(self) -> Iterator[Instance]:
        """The live instances. A restore has read every page that holds one."""
        for index, shelf in enumerate(self.shelves):
            pages = [
                page
                for number, page in shelf.pages.items()
                if (index, number) in self._changed or min(shelf.written[number][0]) <= WAITING
            ]
            yield from [one for page in (*pages, shelf.fresh) for one in page if one.status <= WAITING]

    @cached_property
    def _totals(self) -> list[int]:
        return [sum(counts.get(name, 0) for counts in self.counts.values()) for name in STATUSES]

    def total(self, statuses: int = LIVE_MASK) -> int:
        """How many instances had one of these statuses at the last `write`."""
        return sum([count for status, count in enumerate(self._totals) if statuses >> status & 1])

    def write(self) -> list[Page]:
        """Encode each page that changed, and bring the counts up to date."""
        self.encode()
        pages, self._encoded = self._encoded, {}
        return [*pages.values()]

    def encode(self, but: Container[str] = ()) -> None:
        """Do the work of `write` now, for all tasks but these."""
        stride, changed = len(self.shelves), self._changed
        changed |= {(one.id % stride, (one.id // stride - 1) // PAGE_SIZE) for one in self.touched}
        self.touched.clear()
        while self._filling:
            index = self._filling.pop()
            changed.update(self._shelve(index, self.shelves[index]))
        self._changed = {page for page in changed if self.plan.tasks[page[0]].name in but}
        for page in sorted(changed - self._changed):
            self._encoded[page] = self._write_page(*page)

    def _shelve(self, index: int, shelf: Shelf) -> Iterator[tuple[int, int]]:
        fresh, taken = shelf.fresh, 0
        while taken < len(fresh):
            number, offset = divmod(shelf.saved, PAGE_SIZE)
            part = fresh[taken : taken + PAGE_SIZE - offset]
            if offset:
                self._page(index, number).extend(part)
            else:
                shelf.pages[number] = part
            taken += len(part)
            shelf.saved += len(part)
            yield index, number
        shelf.fresh = []

    def _write_page(self, index: int, number: int) -> Page:
        task, shelf = self.plan.tasks[index], self.shelves[index]
        instances = shelf.pages[number]
        old, was_busy = shelf.written.get(number, (b"", 0))
        new, busy = shelf.written[number] = _measure(instances)
        counts = self.counts.setdefault(task.name, {})
        mask = 0
        for status in {*old, *new}:
            here, name = new.count(status), STATUSES[status]
            mask |= bool(here) << status
            change = here - old.count(status)
            self._totals[status] += change
            counts[name] = counts.get(name, 0) + change
            if not counts[name]:
                del counts[name]
        self.busy[task.name] = self.busy.get(task.name, 0) + busy - was_busy
        self._summary.note(task.name, counts, self.busy[task.name])
        if task.spec.type == "unwind" and any(one.more and "sent" in one.more for one in instances):
            mask |= UNSENT_MASK
        return Page(index, number, mask, write_page(instances, self.values))

    @cached_property
    def _summary(self) -> SummaryWriter:
        return SummaryWriter(self.counts, self.busy)

    def summary(self, others: dict[str, Json]) -> str:
        return self._summary.write(
            {"values": self.values.count, "given": self.given, "turns": self._turns} | others
        )
