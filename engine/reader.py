"""Answers questions about a stored run, reading only the pages that they need."""

from collections.abc import Iterator
from heapq import nlargest

from engine.attempts import attempt_number
from engine.expressions import ExpressionError
from engine.graph import Plan, Task
from engine.joins.block import lane_of
from engine.ledger import Ledger
from engine.lineage import Instance
from engine.pages import read_times
from engine.places import item_label
from engine.records import ANY_MASK, DONE, FAILED, PAGE_SIZE, QUEUED, STATUSES, WAITING, Stored
from engine.results import Results, result_attribute, results_of
from engine.values import MISSING, Json
from engine.waiting import Explainer

PAGES_AT_A_TIME = 64
SLOWEST_SHOWN = 20


def _port(instance: Instance) -> str | None:
    if instance.status == FAILED:
        return "error"
    ports: str | list[str] | None = instance.get("port", "next" if instance.status == DONE else None)
    return ", ".join(ports) if isinstance(ports, list) else ports


class Reader:
    def __init__(self, plan: Plan, stored: Stored) -> None:
        self.plan, self.stored = plan, stored
        self.summary = stored.summary()
        self.ledger = Ledger(plan, stored, self.summary)
        self._explainer = Explainer(self.ledger)

    def get(self, id: int) -> Instance | None:
        return self.ledger.get(id)

    def scan(
        self, task: Task, statuses: int = ANY_MASK, after: int = 0, expected: int = 1 << 30
    ) -> Iterator[Instance]:
        """Yield a task's instances that have one of these statuses, from the one after that number."""
        counts = self.ledger.counts.get(task.name, {})
        if not any(statuses >> STATUSES.index(name) & 1 for name in counts):
            return
        first, size = after // PAGE_SIZE, min(expected // PAGE_SIZE + 2, PAGES_AT_A_TIME)
        while True:
            pages = list(self.ledger.read(task, statuses, first, size))
            yield from (
                one for page in pages for one in page if statuses >> one.status & 1 and one.number > after
            )
            if len(pages) < size:
                return
            first, size = (pages[-1][0].number - 1) // PAGE_SIZE + 1, min(2 * size, PAGES_AT_A_TIME)

    def instances(
        self, task: str | None = None, status: str | None = None, after: int | None = None, limit: int = 100
    ) -> list[Instance]:
        """List instances by task and then by number, from the one after the id `after`."""
        number, index = divmod(after or 0, len(self.plan.tasks))
        statuses = 1 << STATUSES.index(status) if status else ANY_MASK
        found: list[Instance] = []
        for one in self.plan.tasks[index:]:
            if task in (None, one.name):
                for instance in self.scan(one, statuses, number if one.index == index else 0, limit):
                    found.append(instance)
                    if len(found) >= limit:
                        return found
        return found

    def describe(self, instance: Instance, data: bool = False) -> dict[str, Json]:
        # A Merge puts its item out of scope, but one that did not carry on is known by it.
        path = instance.parent if instance.task.resets_scope and instance.get("order") is None else instance
        found = {
            "id": instance.id,
            "task": instance.name,
            "instanceNo": instance.number,
            "status": STATUSES[instance.status],
            "startedAt": instance.started,
            "finishedAt": instance.finished or None,
            "port": _port(instance),
            "reason": instance.get("reason"),
            "item": item_label(path),
            "attempts": self._attempts(instance),
            "reused": instance.get("reused", False),
        }
        if error := instance.get("error"):
            found["error"] = error
        if data:
            values = {
                "returnData": instance.return_data,
                "rawData": instance.raw_data,
                "log": instance.get("log", MISSING),
            }
            found |= {name: value for name, value in values.items() if value is not MISSING}
        return found

    def _attempts(self, instance: Instance) -> list[Json]:
        earlier = instance.get("attempts")
        if not earlier or instance.status == QUEUED or instance.get("due"):
            return earlier or []
        times = {"startedAt": instance.now, "finishedAt": instance.finished or None}
        return [*earlier, {"attempt": attempt_number(instance), **times, "error": instance.get("error")}]

    def detail(self, instance: Instance) -> dict[str, Json]:
        nodes = instance.nodes()
        self.ledger.read_data(node.instance for node in nodes if node.id)
        steps = [node for node in nodes if node.id]
        found = self.describe(instance, data=True) | {
            "playbookData": {node.name: node.as_entry() for node in nodes},
            "path": [{"id": node.id, "task": node.name, "index": node.index} for node in steps],
            "links": [link for node in steps for link, _ in node.instance.paths() if link >= 0],
            "settings": self._settings(instance),
        }
        if waiting_for := self.waiting_for(instance):
            found["waitingFor"] = waiting_for
        return found

    def _settings(self, instance: Instance) -> Json:
        """Settings are not stored: the same playbook data renders them the same again."""
        settings = instance.task.settings
        try:
            return settings.render_json(instance)
        except ExpressionError:
            return settings.config

    def waiting_for(self, instance: Instance) -> dict[str, Json] | None:
        return self._explainer.explain(instance) if instance.status == WAITING else None

    def results(self) -> Results:
        return results_of(self.plan, self.done_with_data)

    def done_with_data(self, task: Task) -> list[Instance]:
        done = list(self.scan(task, 1 << DONE))
        self.ledger.read_data(done, result_attribute(task))
        return done

    def first_failure(self) -> Instance | None:
        """Where the trouble began: the first failure that no `error` link took, or else the first of all."""
        first = (next(self.scan(task, 1 << FAILED, expected=1), None) for task in self.plan.order)
        return min(filter(None, first), key=lambda one: "error" in one.task.by_port, default=None)

    def timeline(self) -> list[dict[str, Json]]:
        rows = [self._times_of(task) for task in self.plan.order if self.ledger.counts.get(task.name)]
        return sorted(rows, key=lambda row: row["startedAt"])

    def _times_of(self, task: Task) -> dict[str, Json]:
        now = self.summary["now"]
        spans = [span for page in self.stored.pages(task.index, ANY_MASK) for span in read_times(page, task)]
        slowest = nlargest(SLOWEST_SHOWN, spans, key=lambda span: (span[2] or now) - span[1])
        ends = [finished for _, _, finished in spans]
        return {
            "task": task.name,
            "startedAt": min(started for _, started, _ in spans),
            "finishedAt": max(ends) if all(ends) else None,
            "count": len(spans),
            "busyMs": self.ledger.busy[task.name],
            "slowest": [
                {"id": id, "startedAt": start, "finishedAt": end or None} for id, start, end in slowest
            ],
        }

    def board(self, split_name: str, after: int | None = None, limit: int = 50) -> list[dict[str, Json]]:
        """Each entry of a block, with the state of its lanes. `after` is the `join` of the last one seen."""
        join = self.plan.by_name[split_name].partner
        assert join is not None
        return [self._entry(instance) for instance in self.instances(join.name, after=after, limit=limit)]

    def _entry(self, join: Instance) -> dict[str, Json]:
        split = join.parent.instance
        if join.return_data is MISSING:
            busy = {lane_of(self.plan, split, one.order) for one in self._explainer.inside(join)}
            troubled = join.get("troubled", ())
            names = split.task.type.ports()
            lanes = {
                name: "running" if name in busy else "exception" if name in troubled else "complete"
                for name in names
            }
            errors = []
        else:
            lanes, errors = join.return_data["lanes"], join.return_data["errors"]
        return {
            "entry": split.id,
            "join": join.id,
            "item": item_label(split.parent),
            "round": split.get("round"),
            "status": STATUSES[join.status],
            "lanes": lanes,
            "archived": not join.is_live,
            "errors": errors,
        }
