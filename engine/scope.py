"""A path's scope, and the playbook data of paths that a wait has put together."""

from typing import Any

from engine.graph import Task
from engine.lineage import Instance, Node


def scope(path: Node, down_to: Task | None = None) -> dict[Task, Node]:
    """The nodes that decide whether this path agrees with another. Leaves out what is before `down_to`."""
    found: dict[Task, Node] = {}
    pending = [path]
    while pending:
        node: Node | None = pending.pop()
        while node is not None and node.id:
            instance = node.instance
            task = instance.task
            is_seen = task in found
            if not is_seen or node.index is not None:
                found[task] = node
            if is_seen or task is down_to:
                break
            if instance.others:
                pending += [other for _, other in instance.others]
            if task.resets_scope:
                root = task.scope_root and instance.parent.find(task.scope_root.name)
                node = root.instance if root else None
            else:
                node = instance.parent
    return found


def combine(instance: Instance) -> None:
    """Let a wait's instance see the playbook data of all its paths. Where they differ, the scope decides."""
    known: dict[str, Node | None] = {}
    first, in_scope = instance.parent, None
    for _, other in instance.others or ():
        for name, new, old in _differences(first, other):
            old = known.get(name, old)
            if old is not None and old.ref != new.ref:
                in_scope = in_scope or {task.name: node for task, node in scope(instance).items()}
                standing = in_scope.get(name)
                if not standing or standing.id != new.id or (old.id == new.id and standing.ref != new.ref):
                    continue
            known[name] = new
    instance.known = known or None


def _differences(first: Node, other: Node) -> list[tuple[str, Node, Node | None]]:
    """The name, the node in `other` and the node in `first`, for tasks in which they may differ."""
    ours: dict[str, Node | None] = {}
    theirs: dict[str, Node | None] = {}
    left: Any = first
    right: Any = other
    while left is not right and left.ref != right.ref:
        if left.task.rank >= right.task.rank:
            step, seen, left = left, ours, left.parent
        else:
            step, seen, right = right, theirs, right.parent
        seen.setdefault(step.name, step)
        if step.known:
            for name, node in step.known.items():
                seen.setdefault(name, node)
    parted, found = left.rank, []
    for name, node in theirs.items():
        if node is not None:
            found.append((name, node, ours.get(name) or (first.find(name) if node.rank <= parted else None)))
    for name, node in ours.items():
        if node is not None and node.rank <= parted and name not in theirs and (new := other.find(name)):
            found.append((name, new, node))
    return found
