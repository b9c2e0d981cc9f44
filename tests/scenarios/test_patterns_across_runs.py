"""The patterns of docs/patterns.md that need more than one run, or a person, and so the real runtime.

As in test_patterns.py, each scenario is also played on the drawing of a neighbouring pattern.
"""

import json

import pytest
from django.db import transaction
from django.db.models import Q

from playbooks import models
from playbooks.runtime import runs, store
from playbooks.waits import approvals
from tests.support.documents import condition, draw, merging, unnamed
from tests.support.runtime import publish, wait
from tests.support.server import eventually

pytestmark = pytest.mark.usefixtures("worker")


def named(name, document, **keys):
    return publish(document | {"name": name} | keys)


def results(version, given=None):
    return store.reader_of(wait(runs.start_run(version, given), "succeeded")).results()


def step(title):
    """Work that lasts until the test ends it."""
    return unnamed("approval", title=title, choices=["next"])


def under_way():
    """The steps that have begun, by title, once no run has anything left to do."""
    busy = models.Run.objects.filter(Q(status="running") | Q(inbox__isnull=False))
    eventually(lambda: not busy.exists())
    return {json.loads(one.request)["title"]: one for one in models.Approval.objects.filter(status="pending")}


@transaction.atomic
def finish(*steps):
    for one in steps:
        assert approvals.answer(one, models.User(username="tester"), "next", {}, "")


def turns(links, at_once, section):
    """A to D each call one playbook. Return the steps that were under way together, in turn."""
    steps = {"First": step("{{ $.DataSource }}"), "Second": step("{{ $.DataSource | lower }}")}
    named("Section", draw(section, **steps), maxConcurrentRuns=at_once)
    calls = {name: unnamed("playbook", playbook="Section", input=name) for name in "ABCD"}
    run = runs.start_run(named("Main", draw(links, **calls, Late=step("-"))), None)
    seen = []
    while now := under_way():
        seen.append("".join(sorted(now)).strip("-"))
        finish(*now.values())
    wait(run, "succeeded")
    return " ".join(seen)


# The links, the limit on runs of the section, the section, and the turns that must be taken
ONE, TWO = "Start > First", "Start > First > Second"
TURNS = {
    "17: one at a time, and A after B": ("Start > B > A, Start > C", 1, ONE, "B C A"),
    "not 17: 40 lets A go before B": ("Start > A, Start > B, Start > C", 1, ONE, "A B C"),
    "not 17: 2 lets two overlap": ("Start > B > A, Start > C", None, ONE, "BC A"),
    "39: nothing comes between a branch's two steps": ("Start > A, Start > B", 1, TWO, "A a B b"),
    "not 39: 40 mixes the branches": ("Start > A > C, Start > B > D", 1, ONE, "A B C D"),
    "40: one at a time, as each is ready": ("Start > Late > A, Start > B, Start > C", 1, ONE, "B C A"),
    "not 40: 1 waits for A": ("Start > Late > A > B > C", 1, ONE, " A B C"),
    "not 40: 2 lets two overlap": ("Start > Late > A, Start > B, Start > C", None, ONE, "BC A"),
}


@pytest.mark.parametrize("name", TURNS)
def test_interleaved_routing_and_critical_section(name):
    *drawing, expected = TURNS[name]
    assert turns(*drawing) == expected


@pytest.mark.parametrize(
    ("whole", "status", "left"),
    [
        pytest.param(True, "cancelled", [], id="drawing"),
        pytest.param(False, "waiting", ["After", "Outside"], id="25 leaves the rest running"),
    ],
)
def test_20_cancel_case(whole, status, left):
    """All work stops, in child runs too, and nothing goes on, not even by an error port."""
    named("Child", draw("Start > Work", Work=step("In the child")))
    document = draw(
        "Start > Call > Race > After, Start > Signal > Race, Start > Outside:error > Mend",
        Call=unnamed("playbook", playbook="Child"),
        Race=merging(count=1, afterCount="cancel"),
        **{name: step(name) for name in ("Signal", "After", "Outside", "Mend")},
    )
    run = runs.start_run(named("Main", document), None)
    before = under_way()
    assert sorted(before) == ["In the child", "Outside", "Signal"]
    if whole:
        runs.cancel(store.load_run(run.id))
    else:
        finish(before["Signal"])
    eventually(lambda: "In the child" not in under_way())
    assert (sorted(under_way()), store.load_run(run.id).status) == (left, status)


RECURSION = draw(
    "Start > If:deeper > Self > End, If:else > End",
    If=condition(deeper="{{ $.DataSource > 0 }}"),
    Self=unnamed("playbook", playbook="Nest", input="{{ $.DataSource - 1 }}"),
    End=unnamed("set", value="{{ $.DataSource }}({{ $.Self.returnData.End[0] | default('') }})"),
)
ROUND = "$.Loop.returnData.round"
LOOP = draw(
    "Start > Loop > Level > Again > End",
    Loop=unnamed("split"),
    Level=unnamed(
        "set",
        value=f"{{{{ $.DataSource - {ROUND} }}}}({{{{ $.Loop.returnData.previous[0] | default('') }}}})",
        inside="Loop",
    ),
    Again=unnamed(
        "join",
        split="Loop",
        dataJsonPath="$.Level.returnData",
        repeatUntil=f"{{{{ {ROUND} == $.DataSource }}}}",
    ),
    End=unnamed("set", value="{{ $.Again.returnData.last[0] }}"),
)


@pytest.mark.parametrize(
    ("document", "expected"),
    [
        pytest.param(RECURSION, "2(1(0()))", id="drawing"),
        pytest.param(LOOP, "0(1(2()))", id="21 ends each level before the next"),
    ],
)
def test_22_recursion(document, expected):
    """Levels begin in the order 2, 1, 0. Each ends by wrapping what the one that ended before it gave."""
    assert results(named("Nest", document), 2) == {"End": [expected]}


@pytest.mark.parametrize(
    ("signal_keeps", "order", "triggered"),
    [
        pytest.param({}, ("signal", "work"), ["work"], id="24 keeps an early signal"),
        pytest.param({}, ("work", "signal"), ["signal"], id="24 takes a late one"),
        pytest.param({"timeout": 0.001}, ("signal", "work"), [], id="23 loses an early signal"),
        pytest.param({"timeout": 0.001}, ("work", "signal"), ["signal"], id="23 takes a late one"),
    ],
)
def test_23_transient_and_24_persistent_trigger(signal_keeps, order, triggered):
    """Each is the other's neighbour. `triggered` is the run in which what follows is done."""
    started = {}
    for part in order:
        settings = signal_keeps if part == "signal" else {}
        meet = unnamed(
            "correlate", domain="cases", requiredMergeIds="signal, work", onComplete="delete", **settings
        )
        version = named(part, draw("Start > Meet > End, Meet:incomplete > Lost", Meet=meet))
        started[part] = runs.start_run(version, {"taskId": 1, "mergeId": part})
        wait(started[part], "succeeded" if settings or (triggered and len(started) == 2) else "waiting")
    ended = [
        part for part, run in started.items() if store.reader_of(store.load_run(run.id)).instances("End")
    ]
    assert ended == triggered
