"""Each join through REST, on 1,000 to 100,000 items, and a run of a million."""

import sqlite3
import uuid
from contextlib import closing
from functools import partial
from statistics import median

from tests.benchmarks.timing import (
    duration,
    finished,
    fresh_server,
    peak_megabytes,
    row,
    seconds,
    seconds_and_megabytes,
    until_quiet,
)
from tests.support.documents import merge, playbook, task

SIZES = (1000, 10_000, 100_000)
DOUBLED = "$.Double.returnData"

EACH = task("Each", "unwind", items="{{ $.DataSource.items }}")
DOUBLE = task("Double", "set", value="{{ $.Each.returnData * 2 }}")
DOUBLE_INDEX = task("Double", "set", value="{{ $.Each.index * 2 }}")
ALL = merge("All", DOUBLED)
SPLIT, JOIN = task("Split", "split"), task("Join", "join", split="Split", dataJsonPath=DOUBLED)
FAN_OUT = playbook(EACH, DOUBLE, ALL)


def inside(one):
    return one | {"inside": "Split"}


def flat(size):
    return {"items": list(range(size))}


def in_tens(size):
    return {"items": [list(range(first, first + 10)) for first in range(0, size, 10)]}


def in_pairs(size):
    return {
        "items": [
            {"task": f"{run}-{n // 2}", "part": n % 2} for run in [uuid.uuid4().hex[:8]] for n in range(size)
        ]
    }


SHAPES = {
    "Merge": (FAN_OUT, flat),
    "Merge in a Merge": (
        playbook(
            task("Outer", "unwind", items="{{ $.DataSource.items }}"),
            task("Each", "unwind", items="{{ $.Outer.returnData }}"),
            DOUBLE,
            merge("Part", DOUBLED, "Task Instance", taskName="Each"),
            merge("All", "$.Part.rawData"),
        ),
        in_tens,
    ),
    "Merge by Path, 100 groups": (
        playbook(EACH, DOUBLE, merge("All", DOUBLED, "Path", paths=["$.Each.returnData"])),
        lambda size: {"items": [n % 100 for n in range(size)]},
    ),
    "Merge in batches of 100": (
        playbook(EACH, DOUBLE, merge("All", DOUBLED, count=100, afterCount="batch")),
        flat,
    ),
    "Merge with a timeout": (playbook(EACH, DOUBLE, merge("All", DOUBLED, timeout=600)), flat),
    "A Merge for each item": (
        playbook(
            EACH,
            DOUBLE,
            merge("Own", DOUBLED, "Task Instance", taskName="Double"),
            merge("All", "$.Own.rawData"),
        ),
        flat,
    ),
    "Wait for All for each item": (
        playbook(
            EACH,
            DOUBLE,
            task("Both", runMode="waitForAll"),
            ALL,
            links="Start>Each>Double>Both>All, Each>Both",
        ),
        flat,
    ),
    "Funnel": (
        playbook(EACH, DOUBLE, task("All", "funnel", unwind="Each", variable=DOUBLED, returnStatuses=True)),
        flat,
    ),
    "One block round the items": (playbook(SPLIT, inside(EACH), inside(DOUBLE), JOIN), flat),
    "A block for each item": (
        playbook(EACH, SPLIT, inside(DOUBLE), JOIN, merge("All", "$.Join.rawData")),
        flat,
    ),
    "A round of a loop for each item": (
        playbook(
            SPLIT,
            task("Double", "set", value="{{ $.Split.returnData.round * 2 }}", inside="Split"),
            task(
                "Join",
                "join",
                **JOIN["config"],
                maxRounds=10**6,
                repeatUntil="{{ $.Split.returnData.round >= $.DataSource }}",
            ),
        ),
        lambda size: size - 1,
    ),
    "Merge by Path, in pairs": (
        playbook(EACH, DOUBLE_INDEX, merge("Pair", DOUBLED, "Path", paths=["$.Each.returnData.task"])),
        in_pairs,
    ),
    "Correlate, in pairs": (
        playbook(
            EACH,
            DOUBLE_INDEX,
            task(
                "Pair",
                "correlate",
                domain="bench",
                taskIdPath="$.Each.returnData.task",
                mergeIdPath="$.Each.returnData.part",
                requiredMergeIds="0, 1",
                mergePath=DOUBLED,
            ),
        ),
        in_pairs,
    ),
    "Correlate, all in one record": (
        playbook(
            EACH,
            DOUBLE,
            task(
                "All",
                "correlate",
                domain="bench",
                mergeIdPath="$.Each.returnData",
                requiredMergeIds="{{ $.DataSource.items }}",
                mergePath=DOUBLED,
            ),
        ),
        lambda size: flat(size) | {"taskId": uuid.uuid4().hex[:8]},
    ),
}
TWINS = {
    "Wait for All for each item": "A Merge for each item",
    "Funnel": "Merge",
    "One block round the items": "Merge",
    "A block for each item": "A Merge for each item",
    "A round of a loop for each item": "A Merge for each item",
    "Correlate, in pairs": "Merge by Path, in pairs",
    "Correlate, all in one record": "Merge",
}
"""For each of the other joins, the Merge that fires as often, on as many paths."""


def instances_of(run):
    return sum(sum(counts.values()) for counts in run["counts"].values())


def stored_bytes(server, run):
    (file,) = (server.folder / "data").glob("*.sqlite3")
    with closing(sqlite3.connect(file)) as database:
        total = "SELECT COALESCE(SUM(LENGTH(body)), 0) FROM playbooks_{} WHERE run_id = ?"
        key = [uuid.UUID(run["id"]).hex]
        return sum(database.execute(total.format(table), key).fetchone()[0] for table in ("page", "value"))


def time_in_turn(server, size, rounds):
    """Each shape has its turn in each round, so that a drift in the machine's speed touches them alike."""
    times = {name: [] for name in SHAPES}
    published = {name: server.api.publish(document) for name, (document, _) in SHAPES.items()}
    for _ in range(rounds):
        for name, (_, make_input) in SHAPES.items():
            input = make_input(size)
            if size == SIZES[-1]:
                until_quiet(server)
            times[name].append(seconds(partial(finished, server.api, published[name], input), 1))
    return {name: median(taken) for name, taken in times.items()}


def room_taken(server, document, input):
    """The megabytes of memory, and the bytes stored for each instance."""
    published, runs = server.api.publish(document), []
    _, megabytes = seconds_and_megabytes(
        server, lambda: runs.append(finished(server.api, published, input)), 1
    )
    return megabytes, stored_bytes(server, runs[0]) / instances_of(runs[0])


def a_million():
    with fresh_server() as server:
        api, waits = server.api, []
        published = api.publish(FAN_OUT)
        run = api.run(published, flat(1_000_000), wait=0)

        def follow():
            while api.wait(run, 0.05)["status"] == "running":
                waits.append(seconds(lambda: finished(api, published, flat(5)), tries=1))

        took = seconds(follow, tries=1)
        assert api.get(f"/api/runs/{run['id']}/")["counts"]["Double"] == {"done": 1_000_000}
        print(
            f"\n1,000,000 items: {duration(took)} in {peak_megabytes(server):,.0f} MB."
            f" Small runs beside: median {duration(median(waits))}, worst {duration(max(waits))}"
        )


def main():
    sizes = (f"{size:,}" for size in SIZES)
    row(f"\n{'Items':<52}", *sizes, "growth", "vs twin", "vs Merge", "MB", "ten times", "bytes/inst.")
    with fresh_server() as server:
        tiny, small, large = (time_in_turn(server, size, 5 if size < SIZES[-1] else 3) for size in SIZES)
        for name, (document, make_input) in SHAPES.items():
            (less, _), (more, stored) = (room_taken(server, document, make_input(size)) for size in SIZES[1:])
            ratios = (
                large[name] / other for other in (small[name], large[TWINS.get(name, name)], large["Merge"])
            )
            row(
                name,
                *(duration(times[name]) for times in (tiny, small, large)),
                *(f"{ratio:.1f}x" for ratio in ratios),
                *(f"{figure:.0f}" for figure in (less, more, stored)),
            )
    a_million()
