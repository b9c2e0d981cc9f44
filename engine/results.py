"""What a run gives its caller: the results of each task that has no link out."""

from collections.abc import Callable

from engine.graph import Plan, Task
from engine.lineage import Instance, by_order
from engine.values import MISSING, Json

type Results = dict[str, list[Json]]


def result_attribute(task: Task) -> str:
    return "raw_data" if task.type.is_join else "return_data"


def _result_of(instance: Instance) -> Json:
    value = getattr(instance, result_attribute(instance.task))
    return None if value is MISSING else value


def in_path_order(done: list[Instance]) -> list[Json]:
    """What these gave. Unlike the order of their numbers, this one does not depend on timing."""
    return list(map(_result_of, sorted(done, key=by_order) if len(done) > 1 else done))


def results_of(plan: Plan, done_of: Callable[[Task], list[Instance]]) -> Results:
    return {task.name: in_path_order(done_of(task)) for task in plan.tasks if not task.links_out}
