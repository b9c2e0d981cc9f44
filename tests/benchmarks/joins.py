"""Each join through REST, on 1,000 to 100,000 items, and a run of a million."""

import sqlite3
import uuid
from contextlib import closing

from tests.benchmarks.timing import finished, fresh_server, heading, megabytes_in_use, row, seconds
from tests.support.documents import merge, playbook, task

SIZES = (1000, 10_000, 100_000)
DOUBLED = "$.Double.returnData"

EACH = task("Each", "unwind", items="{{ $.DataSource.items }}")
DOUBLE = task("Double", "set", value="{{ $.Each.returnData * 2 }}")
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
    "Correlate, in pairs": (
        playbook(
            EACH,
            task("Double", "set", value="{{ $.Each.index * 2 }}"),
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
}


def instances_of(run):
    return sum(sum(counts.values()) for counts in run["counts"].values())


def stored_bytes(server, run):
    (file,) = (server.folder / "data").glob("*.sqlite3")
    with closing(sqlite3.connect(file)) as database:
        total = "SELECT COALESCE(SUM(LENGTH(body)), 0) FROM playbooks_{} WHERE run_id = ?"
        key = [uuid.UUID(run["id"]).hex]
        return sum(database.execute(total.format(table), key).fetchone()[0] for table in ("page", "value"))


def time_shape(document, make_input):
    """The time for each size, then the time and the bytes for each instance of the largest."""
    with fresh_server() as server:
        published, runs = server.api.publish(document), []
        finished(server.api, published, make_input(100))

        def timed(size):
            inputs = [make_input(size) for _ in range(3)]
            return seconds(lambda: runs.append(finished(server.api, published, inputs.pop())))

        times = list(map(timed, SIZES))
        count = instances_of(runs[-1])
        return times, times[-1] / count, stored_bytes(server, runs[-1]) / count


def a_million():
    with fresh_server() as server:
        api, peak, waits = server.api, 0, []
        published = api.publish(FAN_OUT)
        run = api.run(published, flat(1_000_000), wait=0)

        def follow():
            nonlocal peak
            while api.get(f"/api/runs/{run['id']}/")["status"] == "running":
                waits.append(seconds(lambda: finished(api, published, flat(5)), tries=1))
                peak = max(peak, megabytes_in_use(server))
                api.wait(run, 0.2)

        took = seconds(follow, tries=1)
        assert api.get(f"/api/runs/{run['id']}/")["counts"]["Double"] == {"done": 1_000_000}
        print(f"\n1,000,000 items: {took:.1f} s in {peak:,.0f} MB; small runs beside: {max(waits):.2f} s")


def main():
    heading("Items, through REST", SIZES, "growth", "vs Merge", "µs/inst.", "bytes/inst.")
    base = None
    for name, shape in SHAPES.items():
        times, each, size = time_shape(*shape)
        base = base or times[-1]
        row(name, times, f"{times[-1] / base:.1f}x", f"{1e6 * each:.1f}", f"{size:.0f}")
    a_million()
