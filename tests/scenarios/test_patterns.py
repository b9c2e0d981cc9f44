"""The workflow patterns of docs/patterns.md.

Each scenario says when its tasks must run, in seconds. The pattern's drawing must give exactly that, and the
drawing of a neighbouring pattern, with the same tasks, must not.
"""

import re
from collections import Counter
from pathlib import Path

import pytest

from engine.simulation import EPOCH, simulate
from engine.task_types import BUILT_IN
from engine.validation import compile_plan
from tests.support.documents import condition, draw, merging, stage, unnamed, unwind

WITH_THE_RUNTIME = {17, 22, 23, 24, 39, 40}
ALL, ACTIVE = stage("waitForAll"), stage("waitForActive")
ITEM = "{{ $.Each.returnData }}"


def work(seconds, inside=None):
    return unnamed("delay", inside=inside, seconds=seconds)


def first(count, then="discard", **config):
    return merging(count=count, afterCount=then, **config)


A_B_C = {"A": work(1), "B": work(2), "C": work(3)}


def branches(join):
    return draw("Start > A > Join > End, Start > B > Join, Start > C > Join", **A_B_C, Join=join)


def choice(every, join=None):
    links = "Start > If:a > A > End, If:b > B > End, If:c > C > End"
    return draw(links, **A_B_C, If=condition(every, a=True, b=True, c=False), End=join or stage())


def instances(join, items=(1, 2, 3)):
    return draw("Start > Each > Work > Join > End", Each=unwind(items), Work=work(ITEM), Join=join)


def waves(count, at_once):
    """Two waves go through the same three branches."""
    links = "Start > Each > Wave, Wave > A > Join > End, Wave > B > Join, Wave > C > Join"
    return draw(links, **A_B_C, Each=unwind(concurrency=at_once), Join=merging("Wave", count=count))


def loop(rounds):
    until = f"{{{{ $.Loop.returnData.round + 1 == {rounds} }}}}"
    return {
        "Loop": unnamed("split"),
        "Find": work(1, "Loop"),
        "Again": unnamed("join", split="Loop", repeatUntil=until),
    }


def discovered(join, rounds=3, seconds=5):
    """Each round finds one more piece of work, which runs outside the loop while the loop goes on."""
    links = "Start > Loop > Find > Again, Find > Work > Join > End"
    return draw(links, **loop(rounds), Work=work(seconds), Join=join)


def race(then):
    """A reply and a timer compete, and the first decides what follows."""
    return draw(
        "Start > Reply > Race > If:replied > Thank, If:else > Chase, Start > Timer > Race",
        Reply=work(1),
        Timer=work(5),
        Race=first(1, then),
        If=condition(replied="{{ $.Reply is defined }}"),
    )


def withdrawn(links, then="cancel", goes_on=False, **tasks):
    """A signal comes after two seconds, and competes with the work. End is what follows the work."""
    return draw(
        f"{links}, Start > Signal > Race > If:finished > End",
        Signal=work(2),
        Race=first(1, then),
        If=condition(finished=goes_on or "{{ $.Signal is undefined }}"),
        **tasks,
    )


def milestone(gate):
    """The state lasts from 2 s to 4 s. Requests come before, during and after it."""
    return draw(
        "Start > Each > Case > Reached > Passed > Gate > If:open > End, "
        "Reached > Gate, Case > Request > Gate",
        Each=unwind([1, 3, 5]),
        Reached=work(2),
        Passed=work(2),
        Request=work(ITEM),
        Gate=gate,
        If=condition(open="{{ $.Gate.rawData[*].Request | length == 1 }}"),
    )


def two_streams(join):
    links = "Start > Each > A > Join > End, Start > Other > B > Join"
    other = work("{{ $.Other.returnData }}")
    return draw(links, Each=unwind([1, 2]), A=work(ITEM), Other=unwind([3, 4]), B=other, Join=join)


def unstructured(join):
    """No one split matches the join: a second choice takes one of its branches away."""
    links = "Start > A > End, Start > B > If:on > End, If:else > C"
    return draw(links, **A_B_C, If=condition(on=False), End=join)


def after_a_loop(join):
    """Any round might send a path to the join. In one case the third does, and in the other none."""
    return draw(
        "Start > Each > A > End, Each > Loop > Find > If:else > Again, If:found > End",
        **loop(3),
        Each=unwind([2, 9]),
        A=work(1),
        If=condition(inside="Loop", found="{{ $.Loop.returnData.round == $.Each.returnData }}"),
        End=join,
    )


def until_a_deadline(seconds):
    return draw(
        "Start > Each > Work > Join > End",
        Each=unwind([1, 2, 3]),
        Work=work(ITEM) | {"deadline": seconds},
        Join=merging(onFailure="continue"),
    )


IN_TURN, AT_ONCE = draw("Start > A > B > C", **A_B_C), draw("Start > A, Start > B, Start > C", **A_B_C)
FROM_INPUT = instances(merging(), "{{ $.DataSource }}")
REGION = {"links": "Start > A > B > Race, A > C > Race, Start > Other", **A_B_C, "Other": work(4)}
MANY = {
    "links": "Start > Each > Work > All > Race",
    "Each": unwind([1, 3, 4]),
    "Work": work(ITEM),
    "All": merging(),
}
CASE = {
    "links": "Start > A > B > Both > Race, Start > C > Both, If:else > Stop",
    **A_B_C,
    "Both": ALL,
    "Stop": unnamed("fail"),
}
ONE = {"links": "Start > C > Race", "C": work(3)}
STOPPED = "0-1, 0-2 cancelled, 0-2 cancelled"

# number: (drawing, the neighbour's drawing, what must happen)
PATTERNS = {
    1: (IN_TURN, AT_ONCE, {"A": "0-1", "B": "1-3", "C": "3-6"}),
    2: (AT_ONCE, IN_TURN, {"A": "0-1", "B": "0-2", "C": "0-3"}),
    3: (branches(ALL), branches(stage()), {"End": "3"}),
    4: (choice(False), choice(True), {"A": "0-1", "B": "", "C": ""}),
    5: (choice(False), choice(False, ALL), {"End": "1"}),
    6: (choice(True), choice(False), {"A": "0-1", "B": "0-2", "C": ""}),
    7: (choice(True, ACTIVE), choice(True, ALL), {"End": "1-2"}),
    8: (branches(stage()), branches(first(1)), {"End": "1, 2, 3"}),
    9: (branches(first(1)), branches(first(1, "cancel")), {"End": "1", "B": "0-2", "C": "0-3"}),
    11: (branches(stage()), branches(first(1, "cancel")), {"C": "0-3", "run": "succeeded at 3"}),
    12: (instances(stage()), instances(merging()), {"Work": "0-1, 0-2, 0-3", "End": "1, 2, 3"}),
    13: (instances(merging()), instances(stage()), {"Work": "0-1, 0-2, 0-3", "End": "3"}),
    14: (FROM_INPUT, instances(merging()), {"Work": "0-4, 0-2", "End": "4"}),
    15: (discovered(merging()), discovered(first(2)), {"Work": "1-6, 2-7, 3-8", "End": "8"}),
    16: (race("cancel"), race("discard"), {"Thank": "1", "Chase": "", "Timer": "0-1 cancelled"}),
    18: (milestone(merging("Case", count=2)), milestone(merging("Case")), {"End": "2, 3"}),
    19: (withdrawn(**ONE), withdrawn(**ONE, then="discard"), {"C": "0-2 cancelled", "End": ""}),
    20: (
        withdrawn(**CASE),
        withdrawn(**CASE | {"links": "Start > A > B > Both > Race, Start > C, If:else > Stop"}),
        {"B": "1-2 cancelled", "C": "0-2 cancelled", "End": "", "run": "failed at 2"},
    ),
    21: (
        draw("Start > Loop > Find > Again > End", **loop(3)),
        draw("Start > Each > Find > Again > End", Each=unwind([1, 2, 3]), Find=work(1), Again=merging()),
        {"Find": "0-1, 1-2, 2-3", "End": "3"},
    ),
    25: (
        withdrawn(**REGION),
        withdrawn(**REGION | {"links": "Start > A > B > Race, A > C, Start > Other"}),
        {"A": "0-1", "B": "1-2 cancelled", "C": "1-2 cancelled", "Other": "0-4"},
    ),
    26: (withdrawn(**MANY), withdrawn(**MANY, goes_on=True), {"Work": STOPPED, "End": ""}),
    27: (withdrawn(**MANY, goes_on=True), withdrawn(**MANY), {"Work": STOPPED, "End": "2"}),
    28: (waves(1, at_once=1), waves(1, at_once=None), {"End": "1, 4", "C": "0-3, 3-6"}),
    29: (branches(first(1, "cancel")), branches(first(1)), {"End": "1", "C": "0-1 cancelled"}),
    30: (branches(first(2)), branches(first(2, "cancel")), {"End": "2", "C": "0-3"}),
    31: (waves(2, at_once=1), waves(2, at_once=None), {"End": "2, 5", "C": "0-3, 3-6"}),
    32: (branches(first(2, "cancel")), branches(first(2)), {"End": "2", "C": "0-2 cancelled"}),
    33: (two_streams(ALL), two_streams(merging()), {"End": "3, 4"}),
    34: (instances(first(2)), instances(first(2, "cancel")), {"End": "2", "Work": "0-1, 0-2, 0-3"}),
    35: (instances(first(2, "cancel")), instances(first(2)), {"End": "2", "Work": "0-1, 0-2, 0-2 cancelled"}),
    36: (
        discovered(first(2, "cancel"), rounds=5, seconds=1.5),
        discovered(first(2), rounds=5, seconds=1.5),
        {"Work": "1-2.5, 2-3.5, 3-3.5 cancelled, 4 cancelled, 5 cancelled", "End": "3.5"},
    ),
    37: (unstructured(ACTIVE), unstructured(stage("once")), {"End": "1-2", "C": "2-5"}),
    38: (after_a_loop(ACTIVE), after_a_loop(ALL), {"End": "1-3, 1-3"}),
    41: (instances(first(2, "batch"), [1, 2, 3, 4]), instances(first(2), [1, 2, 3, 4]), {"End": "2, 4"}),
    42: (
        draw("Start > Each > A > End", Each=unwind("{{ range(3) }}"), A=work(1)),
        draw("Start > A > End, Start > B > End, Start > C > End", A=work(1), B=work(1), C=work(1)),
        {"A": "0-1, 0-1, 0-1", "End": "1, 1, 1"},
    ),
}


def trace(document, names, seed=None):
    run = simulate(compile_plan(document, BUILT_IN), [4, 2], seed=seed)
    shown = [run.reader.describe(instance) for instance in run.reader.instances()]

    def seconds(milliseconds):
        return f"{(milliseconds - EPOCH) / 1000:g}"

    def span(one):
        times = "-".join(dict.fromkeys(map(seconds, (one["startedAt"], one["finishedAt"]))))
        return times if one["status"] == "done" else f"{times} {one['status']}"

    found = {name: ", ".join(span(one) for one in shown if one["task"] == name) for name in names}
    if "run" in names:
        found["run"] = f"{run.status} at {seconds(max(one['finishedAt'] for one in shown))}"
    return found


@pytest.mark.parametrize("number", PATTERNS)
def test_pattern(number):
    drawing, neighbour, expected = PATTERNS[number]
    assert trace(drawing, expected) == expected
    assert trace(drawing, expected, seed=number) == expected
    assert trace(neighbour, expected) != expected


def test_a_deadline_completes_the_instances_and_keeps_what_they_gave():
    """The other way to draw 27."""
    expected = {"Work": "0-1, 0-1.5 failed, 0-1.5 failed", "End": "1.5", "run": "succeeded at 1.5"}
    assert trace(until_a_deadline(1.5), expected) == expected
    assert trace(until_a_deadline(None), expected) != expected


def test_the_manual_claims_exactly_what_is_tested():
    page = (Path(__file__).parents[2] / "docs/patterns.md").read_text(encoding="utf-8")
    rows = {int(number): how for number, how in re.findall(r"(?m)^\| (\d+) \| [^|]+ \| (\w+) \|", page)}
    assert sorted(rows) == list(range(1, 44))
    assert {number for number, how in rows.items() if how != "no"} == PATTERNS.keys() | WITH_THE_RUNTIME
    totals = {how: int(count) for how, count in re.findall(r"(?m)^\| ([a-z]+) \| [^|]+ \| (\d+) \|$", page)}
    assert totals == Counter(rows.values())
