"""Says what a waiting instance waits for, by the same watches that the joins count with."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property

from engine.graph import Key, Plan, Task, Watch
from engine.joins.gathering import pick
from engine.joins.keys import Keys
from engine.joins.wait_for_all import lacks_paths
from engine.ledger import Ledger
from engine.lineage import Instance, Node
from engine.places import item_label
from engine.records import LIVE_MASK, STATUSES, UNSENT_MASK, WAITING
from engine.routes import remembered
from engine.task_types.join import Join
from engine.task_types.merge import Gatherer, Merge
from engine.task_types.unwind import Unwind
from engine.values import Json

INSTANCES_NAMED = 5


def _key(watch: Watch, path: Node) -> Key | None:
    return watch.key(path) if watch.key else 0


@remembered
def _one_for_one(plan: Plan, join: Task) -> int:
    """The tasks from which a path brings this join at most one path, so that a total can be foretold."""
    found, blocked = join.bit, 0
    for task in reversed(plan.order[: join.rank]):
        ways = [
            [link.target for link in links if link.target.bit & (found | blocked)]
            for links in task.by_port.values()
        ]
        if not any(ways):
            continue
        is_simple = all(len(way) <= 1 and not (way and way[0].bit & blocked) for way in ways)
        if is_simple and not task.has_gate and not task.partner and not isinstance(task.type, Unwind):
            found |= task.bit
        else:
            blocked |= task.bit
    return found


class Explainer:
    def __init__(self, ledger: Ledger) -> None:
        self.ledger, self.plan = ledger, ledger.plan
        self._live: dict[tuple[int, Task], dict[Key | None, list[Instance]]] = {}
        self._answers: dict[object, dict[str, Json]] = {}
        self._work: dict[tuple[Task, Key | None], tuple[list[Instance], list[dict[str, Json]]]] = {}
        self._keys = Keys()
        self._sizes: dict[Instance, Counter[object]] = {}
        """For a Merge by Path: the size of each group, under the first instance that waits with them."""

    def explain(self, instance: Instance) -> dict[str, Json]:
        task = instance.task
        blank = {
            "arrived": None,
            "expected": None,
            "live": [],
            "missing": [],
            "deadline": instance.get("deadline"),
        }
        if parked := instance.get("waitingFor"):
            return {**blank, **parked}
        if due := instance.get("due"):
            attempts = instance.get("attempts")
            summary = (
                f"Waits to try again, after: {attempts[-1]['error']['message']}"
                if attempts
                else "Waits out its delay"
            )
            return blank | {"summary": summary, "deadline": due}
        if task.is_wait and lacks_paths(instance):
            return blank | self._for_wait(instance)
        return blank | self._for_join(instance)

    def _live_by_key(self, watch: Watch, task: Task) -> dict[Key | None, list[Instance]]:
        """A task's live instances, and Unwinds with items to send, by the counter that they hold."""
        if (watch.slot, task) not in self._live:
            by_key = self._live[watch.slot, task] = defaultdict(list)
            own = next((one for one in task.watches if one.slot == watch.slot), watch)
            counts = self.ledger.counts.get(task.name, {})
            if isinstance(task.type, Unwind) or any(name in counts for name in STATUSES[: WAITING + 1]):
                for page in self.ledger.read(task, LIVE_MASK | UNSENT_MASK):
                    for one in page:
                        if one.is_live or one.get("sent") is not None:
                            by_key[_key(own, one)].append(one)
        return self._live[watch.slot, task]

    def _holders(self, watch: Watch, watchers: int, path: Node) -> Iterator[Instance]:
        key = _key(watch, path)
        for task in sorted(self.plan.members(watchers), key=lambda task: -task.rank):
            if not watch.owner.is_wait or watch in task.watches:
                yield from self._live_by_key(watch, task).get(key, ())

    def inside(self, join: Instance) -> list[Instance]:
        assert join.task.watch is not None
        return list(self._holders(join.task.watch, join.task.watchers, join))

    def _for_wait(self, instance: Instance) -> dict[str, Json]:
        task = instance.task
        arrived = [self.plan.links[link].source for link, _ in instance.paths()]
        missing = [source for source in task.awaited if source not in arrived]
        line = (task, _key(task.awaited[missing[0]], instance), *missing)
        if line in self._answers:
            return self._answers[line]
        holders = {
            one: None
            for source in missing
            for one in self._holders(task.awaited[source], task.watchers, instance)
        }
        live = _rows(list(holders))
        names = ", ".join(f"“{source.name}”" for source in missing)
        summary = "; ".join(
            [f"{len(arrived)} of {len(task.awaited)} here", f"waits for {names}", *map(_phrase, live)]
        )
        answer = {"summary": summary, "arrived": len(arrived), "expected": len(task.awaited), "live": live}
        self._answers[line] = answer | {"missing": [source.name for source in missing]}
        return self._answers[line]

    def _for_join(self, instance: Instance) -> dict[str, Json]:
        task, kind = instance.task, instance.task.type
        assert task.watch is not None
        group = (task, _key(task.watch, instance), self._value_of(instance))
        if group in self._answers:
            return self._answers[group]
        if group[:2] not in self._work:  # The groups of a Merge by Path all wait for the same work.
            holders = list(self._holders(task.watch, task.watchers, instance))
            self._work[group[:2]] = holders, _rows(holders)
        (holders, live), due, count = self._work[group[:2]], None, None
        if isinstance(kind, Join):
            arrived, expected = instance.get("arrived", 0), None
        else:
            assert isinstance(kind, Gatherer)
            arrived = self._members(instance, task.watch)
            due, count = self._limits.get(group, (None, None))
            expected = None if kind.group_by == "Path" else self._expected(task, arrived, holders)
            expected = min(count, expected or count) if count and kind.is_batched else count or expected
            if count and arrived >= count:
                expected = None  # Only in a rerun, which keeps paths for the batches that they were in.
        here = f"{arrived:,} of {expected:,} here" if expected else f"{arrived:,} here"
        summary = "; ".join([here, *map(_phrase, live)])
        answer = {"summary": summary, "arrived": arrived, "expected": expected, "live": live, "deadline": due}
        self._answers[group] = answer
        return answer

    def _value_of(self, path: Node, task: Task | None = None) -> object:
        kind = (task or path.instance.task).type
        if not isinstance(kind, Merge) or kind.group_by != "Path":
            return None
        return self._keys.of([pick(source, (path,), True)[0] for source in kind.key_paths])

    def _members(self, instance: Instance, watch: Watch) -> int:
        task, value = instance.task, self._value_of(instance)
        if value is None and watch.key is None:
            return self.ledger.counts[task.name].get("waiting", 1)
        members = self._live_by_key(watch, task).get(_key(watch, instance)) or [instance]
        if value is None:
            return len(members)
        if members[0] not in self._sizes:
            self._sizes[members[0]] = Counter(map(self._value_of, members))
        return self._sizes[members[0]][value]

    def _expected(self, join: Task, arrived: int, holders: list[Instance]) -> int | None:
        simple = _one_for_one(self.plan, join)
        for one in holders:
            if one.is_live and one.task.bit & simple:
                arrived += 1
                continue
            onward = [
                link.target
                for link in one.task.by_port.get("next", ())
                if link.target.bit & (join.ancestors | join.bit)
            ]
            if one.is_live or not all(task.bit & simple for task in onward):
                return None
            arrived += len(onward) * _unsent(one)
        return arrived

    @cached_property
    def _limits(self) -> dict[object, tuple[int | None, int | None]]:
        """The timeout and count of each group that has one."""
        found: dict[object, tuple[int | None, int | None]] = {}
        limited = {
            task.index
            for task in self.plan.tasks
            if isinstance(task.type, Merge) and task.type.may_close_early
        }
        for text in self.ledger.stored.notes() if limited and self.ledger.stored else ():
            for index, *note in json.loads(text):
                if index in limited and len(note) > 1:
                    task, sample, (*times, _, _, count) = (
                        self.plan.tasks[index],
                        self.ledger.node(note[0]),
                        note[1],
                    )
                    watch = task.marker_watch or task.watch
                    assert watch is not None
                    found[task, _key(watch, sample), self._value_of(sample, task)] = (
                        min(filter(None, times), default=None),
                        count,
                    )
        return found


def _unsent(unwind: Instance) -> int:
    return int(unwind.get("count") - unwind.get("sent"))


def _rows(holders: list[Instance]) -> list[dict[str, Json]]:
    """Sum up live work by task and status, naming the first few instances of each."""
    rows: dict[tuple[str, str], dict[str, Json]] = {}
    for one in holders:
        status = (
            "unsent"
            if not one.is_live
            else "retrying"
            if one.get("attempts") and one.get("due")
            else STATUSES[one.status]
        )
        row = rows.setdefault(
            (one.name, status), {"task": one.name, "status": status, "count": 0, "instances": []}
        )
        row["count"] += 1 if one.is_live else _unsent(one)
        if len(row["instances"]) < INSTANCES_NAMED:
            row["instances"].append({"id": one.id, "item": item_label(one), "dueAt": one.get("due")})
    return list(rows.values())


def _phrase(row: dict[str, Json]) -> str:
    doing = {"unsent": "not yet started by", "retrying": "to retry in"}.get(
        row["status"], f"{row['status']} in"
    )
    item = row["instances"][0]["item"] if row["count"] == 1 else None
    return f"{row['count']:,} {doing} “{row['task']}”" + (f" ({item})" if item else "")
