"""Ten times the work takes about ten times the steps. Calls of functions are counted, as time is noisy."""

import sys

import pytest

from engine.outcomes import Done
from engine.rerun import rerun_recall
from engine.simulation import simulate
from tests.engine.building import counts, instances, plan, run
from tests.support.documents import merge, task


def row(size, unit, first=("First", "stage")):
    """`unit(name, before)` gives some tasks and their links, and ends in a task of that name."""
    tasks, links, before = [task(*first)], ["Start>First"], "First"
    for number in range(size):
        more, route = unit(f"T{number}", before)
        tasks, links, before = tasks + more, [*links, route], f"T{number}"
    return plan(*tasks, links=",".join(links))


def diamond(name, before):
    tasks = [task(f"{name}a"), task(f"{name}b"), task(name, runMode="waitForAll")]
    return tasks, f"{before}>{name}a>{name},{before}>{name}b>{name}"


def pair(by, between="stage", **settings):
    def unit(name, before):
        gather = merge(name, "$.Start.status", by, taskName=f"{name}u", **settings)
        tasks = [task(f"{name}u", "unwind", items=[1, 2]), task(f"{name}x", between), gather]
        return tasks, f"{before}>{name}u>{name}x>{name}"

    return unit


def calls_and_their_rerun(size):
    chain = row(size, lambda name, before: ([task(name, "call")], f"{before}>{name}"))
    old = simulate(chain, {}, lambda call: Done()).reader
    assert all(old.describe(one)["item"] is None for one in old.instances(limit=size))
    assert simulate(chain, {}, recall=rerun_recall(chain, old)).status == "succeeded"


def two_lists(size, kind, **options):
    return run(
        *(task(name, "unwind", items=list(range(size))) for name in ("Left", "Right")),
        task("Work", kind),
        task("Pair", runMode="waitForAll"),
        task("Next", runMode="waitForAll"),
        task("Slow", "delay", seconds=1),
        merge("All", "$.Right.index", onFailure="continue"),
        links="Start>Left>Work>Pair>Next>All, Start>Right>Pair, Right>Slow>Next",
        **options,
    )


def all_that_wait(size):
    reader = two_lists(size, "call", until=0).reader
    assert all(reader.waiting_for(one)["missing"] for one in reader.instances("Pair", limit=size))


def grouped_by_their_list(size):
    result = run(
        task("Outer", "unwind", items=[list(range(size)), [True] * size, [1] * size]),
        task("Each", "unwind", items="{{ $.Outer.returnData }}"),
        merge("All", "$.Each.index", "Path", paths=["$.Outer.returnData", "$.Each.count"]),
    )
    assert [one["rawData"] for one in instances(result, "All") if "rawData" in one] == [list(range(size))] * 3


WORK = {
    "calls and their rerun": calls_and_their_rerun,
    "a failure before diamonds": lambda size: simulate(row(size, diamond, ("First", "fail")), {}),
    "Merges by Task": lambda size: simulate(row(size, pair("Task")), {}),
    "races": lambda size: simulate(row(size, pair("Playbook Instance", count=1, afterCount="cancel")), {}),
    "failures": lambda size: simulate(row(size, pair("Task Instance", "fail", onFailure="continue")), {}),
    "Merges by Path": lambda size: simulate(row(size, pair("Path", paths=["$.Start.status"])), {}),
    "items grouped by their list": grouped_by_their_list,
    "batches": lambda size: simulate(row(size, pair("Playbook Instance", count=2, afterCount="batch")), {}),
    "many failures that many wait for": lambda size: two_lists(size, "fail"),
    "what each waits for": all_that_wait,
}


def steps(work, size):
    count = 0

    def note(frame, event, arg):
        nonlocal count
        count += 1

    sys.setprofile(note)
    try:
        work(size)
    finally:
        sys.setprofile(None)
    return count


@pytest.mark.parametrize("name", WORK)
def test_the_cost_is_linear(name):
    WORK[name](2)
    assert steps(WORK[name], 200) < 12 * steps(WORK[name], 20)


@pytest.mark.parametrize("seed", [None, 1, 2])
def test_failures_that_many_share_are_each_listed_once(seed):
    result = two_lists(30, "fail", seed=seed)
    (gathered,) = instances(result, "All")
    assert (result.status, counts(result, "Next")) == ("succeeded", {"skipped": 30})
    assert [error["item"] for error in gathered["returnData"]["errors"]] == [f"Left [{n}]" for n in range(30)]
