"""What is refused at publish, and where the message points."""

import pytest

from engine.problems import InvalidPlaybook
from engine.validation import compile_plan, ports_of
from tests.engine.building import CATALOG
from tests.support.documents import merge, playbook, task

SPLIT, JOIN = task("Split", "split"), task("Join", "join", split="Split")
INSIDE = task("In", inside="Split")

REFUSED = {
    "unknown type": (playbook(task("A", "teleport")), "A", "type"),
    "unknown setting": (playbook(task("A", "delay", seconds=1, secnds=2)), "A", "config.secnds"),
    "missing setting": (playbook(task("A", "delay")), "A", "config.seconds"),
    "bad expression": (playbook(task("A", "set", value={"x": ["{{ 1 + }}"]})), "A", "config.value.x.0"),
    "reserved name": (playbook(task("DataSource")), "DataSource", "name"),
    "same name": (playbook(task("A"), task("A"), links="Start>A"), "A", "name"),
    "bad run mode": (playbook(task("A", runMode="sometimes")), "A", "runMode"),
    "run mode on a join": (playbook(merge("M", runMode="once")), "M", "runMode"),
    "no such task": (playbook(task("A"), links="Start>A>B"), "A", "links.1"),
    "no such port": (playbook(task("A"), links="Start:maybe>A"), "Start", "links.0"),
    "cycle": (playbook(task("A"), task("B"), links="Start>A>B>A"), "A", "links"),
    "count below 1": (playbook(merge("M", count=0)), "M", "config.condition.count"),
    "no task to group by": (playbook(merge("M", by="Task", taskName="X")), "M", "config.condition.taskName"),
    "no task to gather": (playbook(merge("M", "$.X.returnData")), "M", "config.condition.dataJsonPath"),
    "no such unwind": (playbook(task("F", "funnel", unwind="Start")), "F", "config.unwind"),
    "no such split": (playbook(JOIN), "Join", "config.split"),
    "no join": (playbook(SPLIT), "Split", "type"),
    "no such lane": (playbook(SPLIT, INSIDE, JOIN, links="Start>Split:b>In>Join"), "Split", "links.1"),
    "13 lanes": (
        playbook(task("Split", "split", lanes=list("abcdefghijklm")), JOIN),
        "Split",
        "config.lanes",
    ),
    "into a block": (
        playbook(SPLIT, INSIDE, JOIN, links="Start>Split>In>Join, Start>In"),
        "Start",
        "links.3",
    ),
    "outside to a join": (playbook(SPLIT, JOIN, links="Start>Split>Join, Start>Join"), "Start", "links.2"),
}


def problems(document):
    with pytest.raises(InvalidPlaybook) as refusal:
        compile_plan(document, CATALOG)
    return [(problem.task, problem.field) for problem in refusal.value.problems]


@pytest.mark.parametrize("name", REFUSED)
def test_refused(name):
    document, *where = REFUSED[name]
    assert problems(document) == [tuple(where)]


def test_every_error_is_listed_at_once():
    document = playbook(
        task("A", "delay", seconds=-1), task("B", "nope"), task("C", runMode="x"), links="Start>A>B>D"
    )
    assert {name for name, _ in problems(document)} == {"A", "B", "C"}


def test_a_setting_of_any_type_may_be_an_expression():
    assert compile_plan(playbook(task("A", "delay", seconds="{{ $.DataSource.wait }}")), CATALOG).by_name["A"]


def test_an_unfinished_task_still_has_its_ports():
    unfinished = task("If", "condition", cases=[{"port": "yes", "when": "{{ 1 + }}"}])
    assert ports_of(unfinished, CATALOG) == ["yes", "else", "error"]
