"""Short ways to write playbook documents.

Links are written as routes: "Start > If:yes > A, If:else > B" makes three, and `:yes` names a port.
"""

from itertools import pairwise

TASK_KEYS = ("runMode", "inside", "retry", "deadline", "disabled")


def task(name, kind="stage", **settings):
    """Settings go into `config`, but for those that any task may have."""
    keys = {key: settings.pop(key) for key in TASK_KEYS if key in settings}
    return {"name": name, "type": kind} | ({"config": settings} if settings else {}) | keys


def merge(name, gather=None, by="Playbook Instance", **settings):
    condition = {"groupBy": by} | ({"dataJsonPath": gather} if gather else {})
    condition |= {key: settings.pop(key) for key in ("taskName", "paths", "count") if key in settings}
    return task(name, "merge", condition=condition, **settings)


def link(source, target, port=None):
    return {"from": source} | ({"port": port} if port else {}) | {"to": target}


def links_of(routes):
    """`routes` is a list of them, or text with commas between."""
    found = []
    for route in routes.split(",") if isinstance(routes, str) else routes:
        steps = (step.strip().partition(":") for step in route.split(">"))
        found += [link(source, target, port) for (source, _, port), (target, _, _) in pairwise(steps)]
    return found


def playbook(*tasks, links=None, name="Test", **more):
    """Start, and these tasks. With no `links` they follow one another."""
    tasks = [task("Start", "start"), *tasks]
    in_turn = (link(one["name"], other["name"]) for one, other in pairwise(tasks))
    drawn = list(in_turn) if links is None else links_of(links)
    return {"format": 1, "name": name, "tasks": tasks, "links": drawn, **more}


def chain(*tasks, branches=None, **more):
    """Start, then each task in turn. `branches` maps ports of the last to further tasks."""
    document = playbook(*tasks, **more)
    for port, branch in (branches or {}).items():
        document["tasks"].append(branch)
        document["links"].append(link(tasks[-1]["name"], branch["name"], port))
    return document


def echo(**more):
    return chain(task("Echo", "set", value="{{ $.DataSource }}"), **more)


# Work for each item of a list


def each(items="{{ $.DataSource.items }}", concurrency=None):
    return task("Each", "unwind", items=items, **({"concurrency": concurrency} if concurrency else {}))


def fan_out(*middle, concurrency=None, then=()):
    """Each of the input's `items` goes through `middle`, and `All` gathers the last one's `returnData`."""
    gather = merge("All", f"$.{middle[-1]['name']}.returnData")
    return chain(each(concurrency=concurrency), *middle, gather, *then)


def double():
    return task("Double", "set", value="{{ $.Each.returnData * 2 }}")


def delay(seconds):
    return task("Wait", "delay", seconds=seconds)


def call(service, method="GET", **keys):
    return task("Call", "http", method=method, url=service.url + "/{{ $.Each.returnData }}", **keys)


# Drawings, in which the shape matters most, and a task takes its name from its keyword


def draw(links, **tasks):
    """A task that is linked but not given is a Stage."""
    stages = {one[end]: unnamed("stage") for one in links_of(links) for end in ("from", "to")}
    named = [spec | {"name": name} for name, spec in (stages | tasks).items() if name != "Start"]
    return playbook(*named, links=links)


def unnamed(kind, **settings):
    return task(None, kind, **settings)


def stage(mode="always", **keys):
    return unnamed("stage", runMode=mode, **keys)


def unwind(items=(1, 2), **settings):
    return unnamed("unwind", items=items if isinstance(items, str) else list(items), **settings)


def merging(by=None, gather=None, **settings):
    """A Merge of one group, or of one for each instance of the task `by`."""
    return merge(None, gather, "Task Instance" if by else "Playbook Instance", taskName=by, **settings)


def condition(every=False, inside=None, **cases):
    listed = [{"port": port, "when": when} for port, when in cases.items()]
    return unnamed("condition", inside=inside, cases=listed, all=every)
