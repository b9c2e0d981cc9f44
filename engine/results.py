"""What a run gives its caller."""

from collections.abc import Callable

from engine.graph import Plan, Task
from engine.lineage import Instance, by_order
from engine.values import MISSING, Json

type Results = dict[str, list[Json]]


def result_of(instance: Instance) -> Json:
    value = instance.raw_data if instance.task.type.is_join else instance.return_data
    return None if value is MISSING else value


def results_of(plan: Plan, done_of: Callable[[Task], list[Instance]]) -> Results:
    """What each task with no link out gave, in path order."""
    results = {}
    for task in plan.tasks:
        if not task.links_out:
            done = done_of(task)
            results[task.name] = list(map(result_of, sorted(done, key=by_order) if len(done) > 1 else done))
    return results
