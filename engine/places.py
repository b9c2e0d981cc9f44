"""What tells one instance of a task from the others: its items, rounds and groups, and the ways it came."""

from collections.abc import Callable

from engine.graph import Plan, Task
from engine.lineage import Instance, Node


def steps_before(instance: Instance) -> list[Node]:
    """The nodes whose scopes make up this instance's, and its entry, which a Merge may put out of scope."""
    task = instance.task
    if not task.resets_scope:
        return [path for _, path in instance.paths() if path.id]
    root, split = (one and instance.parent.find(one.name) for one in (task.scope_root, task.block))
    if root and split and split.rank > root.rank:
        return [split]
    return [root.instance] if root else []


def work_down(instance: Instance, is_known: Callable[[Instance], bool]) -> list[tuple[Instance, list[Node]]]:
    """List the instances in a scope, back to those that are known, each after its `steps_before`."""
    found: dict[Instance, list[Node]] = {}
    pending = [instance]
    while pending:
        if (one := pending.pop()) not in found and not is_known(one):
            steps = found[one] = steps_before(one)
            pending += [step.instance for step in steps]
    return sorted(found.items(), key=lambda pair: pair[0].task.rank)


def _is_fork(task: Task) -> bool:
    return len(task.links_in) > 1 and not task.has_gate


def _with_item(partings: tuple[Node, ...], node: Node) -> tuple[Node, ...]:
    return partings if node.index is None else (*partings, node)


def _partings(path: Node) -> tuple[Node, ...]:
    """The nodes in a path's scope at which it may differ from other paths to the same task."""
    if not path.id:
        return ()
    live: dict[Instance, tuple[Node, ...]] = {}

    def of(node: Node) -> tuple[Node, ...]:
        return _with_item(live.get(node.instance) or getattr(node.instance, "partings", ()), node)

    for instance, steps in work_down(path.instance, lambda one: hasattr(one, "partings")):
        found = of(steps[0]) if steps else ()
        for step in steps[1:]:
            if (others := of(step)) is not found:
                found = tuple({node.ref: node for node in found + others}.values())
        if _is_fork(instance.task) or instance.get("round") is not None or instance.get("group"):
            found += (instance,)
        if instance.is_live:
            live[instance] = found  # It may yet take another path, or begin another round.
        else:
            instance.partings = found
    return of(path)


def item_label(path: Node) -> str | None:
    """Say which item or round a path belongs to, such as “Alerts [3] / Addresses [0]”."""
    parts = []
    for node in _partings(path):
        if node.index is not None:
            parts.append((node.rank, f"{node.name} [{node.index}]"))
        elif (round_number := node.instance.get("round")) is not None:
            parts.append((node.rank, f"{node.name} round {round_number}"))
    return " / ".join(text for _, text in sorted(parts)) or None


def place(path: Node, other: Plan | None = None) -> str:
    """Say which instance of its task this is, in terms that hold from one run or version to the next.

    A way into a task is left out if it is the only one in the `other` version.
    """
    parts = []
    for node in _partings(path):
        step, task = node.instance, node.instance.task
        if node.index is not None:
            parts.append(f"{task.name}[{node.index}]")
            continue
        if step.get("round") is not None:
            parts.append(f"{task.name}#{step.get('round')}")
        elif step.get("group") is not None:
            parts.append(f"{task.name}={step.get('group')}")
        if _is_fork(task):
            link = next(link for link in task.links_in if link.index == step.link)
            twin = other.by_name.get(task.name) if other else None
            ways = [(one.source.name, one.port) for one in twin.links_in] if twin else []
            if ways != [(link.source.name, link.port)]:
                parts.append(f"{task.name}<{link.source.name}.{link.port}")
    return " ".join(sorted(parts))
