"""Questions about the links that come up during a run. Each is answered once for a version."""

from collections.abc import Callable, Hashable
from functools import wraps
from typing import Concatenate, NamedTuple

from engine.graph import Link, Plan, Task
from engine.task_types.join import Join
from engine.task_types.merge import Gatherer
from engine.task_types.split import Split

MOST_REMEMBERED = 50_000


def remembered[**P, R](answer: Callable[Concatenate[Plan, P], R]) -> Callable[Concatenate[Plan, P], R]:
    @wraps(answer)
    def ask(plan: Plan, /, *args: P.args, **kwargs: P.kwargs) -> R:
        question: Hashable = (answer, *args)
        found: R | None = plan.memo.get(question)
        if found is None:
            found = answer(plan, *args, **kwargs)
            if len(plan.memo) < MOST_REMEMBERED:
                plan.memo[question] = found
        return found

    return ask


class Stop(NamedTuple):
    """Where a marker comes to a Merge or a wait."""

    link: Link
    steps: tuple[int, ...]
    """What the way there adds to the marker's order."""
    through: int
    """The tasks that it has gone through, of those that later Merges name."""


def _marker_links(task: Task, is_broken: bool) -> list[Link]:
    """A marker goes round a block, from the Split to the Join, and one from inside ends at the Join.

    A broken one goes through the block as well, so that a join fed by a link out of it hears of the failure.
    """
    links = [link for link in task.links_out if not isinstance(link.target.type, Join)]
    if isinstance(task.type, Split) and task.partner:
        return [
            Link(-1, task, "next", task.partner),
            *(one for one in links if is_broken or one.port == "error"),
        ]
    return links


def _can_take(task: Task, origin: Task) -> bool:
    """No task inside a block takes a marker from before it."""
    return task.block is None or task.block in origin.blocks


@remembered
def _named_later(plan: Plan) -> list[int]:
    named = [0] * len(plan.tasks)
    for task in reversed(plan.order):
        named[task.index] = task.named.bit if task.named else 0
        for target in task.onward:
            named[task.index] |= named[target.index]
    return named


@remembered
def _may_take_empty(plan: Plan) -> int:
    return sum(
        one.bit for one in plan.tasks if isinstance(one.type, Gatherer) and one.type.group_by != "Path"
    )


def passes_on(merge: Task, through: int) -> bool:
    """Whether a marker went through the task that this Merge has a group for each instance of."""
    kind, named = merge.type, merge.named
    return (
        isinstance(kind, Gatherer)
        and kind.group_by == "Task Instance"
        and bool(named and through & named.bit)
    )


@remembered
def marker_stops(plan: Plan, origin: Task, port: str | None, through: int, is_broken: bool) -> list[Stop]:
    """Follow a marker from one port, or from all, in path order. Only broken ones matter to a wait."""
    named_later = _named_later(plan)
    takers = -1 if is_broken else _may_take_empty(plan)
    stops: list[Stop] = []
    seen: set[Link | tuple[Task, int]] = set()
    first = [link for link in _marker_links(origin, is_broken) if port in (None, link.port)]
    pending = [Stop(link, link.step, through) for link in reversed(first)]
    while pending:
        link, steps, through = pending.pop()
        task = link.target
        through &= named_later[task.index]
        if is_broken and task.is_wait and link not in seen and _can_take(task, origin):
            seen.add(link)
            stops.append(Stop(link, steps, through))
        if (task, through) in seen or not (task.bit | task.descendants) & takers:
            continue
        seen.add((task, through))
        is_stop = isinstance(task.type, Gatherer) and task.bit & takers and _can_take(task, origin)
        # A broken marker must remember the Merges that it has passed.
        if is_stop and (is_broken or not passes_on(task, through)):
            stops.append(Stop(link, steps, through))
        else:
            onward = reversed(_marker_links(task, is_broken))
            pending += [Stop(out, steps + out.step, through | task.bit) for out in onward]
    return stops


@remembered
def marker_can_avoid(plan: Plan, origin: Task, goal: Task, avoided: int, merges_passed: int) -> bool:
    """Whether a marker could have gone from `origin` through `goal`, and through none of `avoided`."""
    # Backwards, as what is to be avoided is mostly just before the goal.
    closed, pending = avoided | ~origin.descendants, [goal]
    while pending:
        task = pending.pop()
        if task is origin:
            return True
        is_taken = isinstance(task.type, Gatherer) and _can_take(task, origin)
        if not task.bit & closed and (task.bit & merges_passed or not is_taken):
            closed |= task.bit
            is_join = isinstance(task.type, Join)
            pending += [task.partner] if is_join and task.partner else [one.source for one in task.links_in]
    return False


@remembered
def reached_without(plan: Plan, task: Task, closed: int) -> int:
    """The tasks that work at `task` can reach, itself included, without going through any of `closed`."""
    found, pending = task.bit, [task]
    while pending:
        for target in pending.pop().onward:
            if not target.bit & (found | closed):
                found |= target.bit
                pending.append(target)
    return found


@remembered
def only_feeding(plan: Plan, merge: Task) -> int:
    """Of the tasks that a Merge waits for, those from which every way on ends at it."""
    found = merge.bit
    ranks = [one.rank for task in plan.members(merge.watchers) for one in (task, task.partner) if one]
    for task in reversed(plan.order[min(ranks, default=0) : merge.rank]):
        ways = [link.target for link in task.links_out]
        if isinstance(task.type, Split) and task.partner:
            ways.append(task.partner)
        elif not ways and task.block and task.block.partner:
            ways.append(task.block.partner)
        if ways and all(way.bit & found for way in ways):
            found |= task.bit
    for task in plan.members(found):
        # Stopping a Join stops its whole block.
        if isinstance(task.type, Join) and task.partner and not task.partner.bit & found:
            found &= ~task.bit
    return found & ~merge.bit
