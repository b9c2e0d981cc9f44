"""The patterns of docs/patterns.md that need more than one run, or a person, and so the real runtime."""

from itertools import pairwise

import pytest

from playbooks import models
from playbooks.runtime import runs, store
from tests.support.documents import condition, draw, unnamed
from tests.support.runtime import publish, wait

pytestmark = pytest.mark.usefixtures("worker")


def named(name, document, **keys):
    return publish(document | {"name": name} | keys)


def results(version, given=None):
    return store.reader_of(wait(runs.start_run(version, given), "succeeded")).results()


def steps_taken(links, at_once, **tasks):
    """A, B and C each call one playbook. Return the order of their work, and whether any overlapped."""
    section = named(
        "Section", draw("Start > Work", Work=unnamed("delay", seconds=0.2)), maxConcurrentRuns=at_once
    )
    calls = {name: unnamed("playbook", playbook="Section", input=name) for name in "ABC"}
    results(named("Main", draw(links, **calls, **tasks)))
    spans = []
    for run in models.Run.objects.filter(version=section):
        reader = store.reader_of(run)
        work = reader.describe(*reader.instances("Work"))
        spans.append((work["startedAt"], work["finishedAt"], store.input_text(run.id).strip('"')))
    spans.sort()
    return "".join(name for *_, name in spans), any(one[1] > other[0] for one, other in pairwise(spans))


@pytest.mark.parametrize("at_once", [1, None], ids=["drawing", "neighbour"])
def test_39_critical_section_and_40_interleaved_routing(at_once):
    """The order is whatever the branches' timing makes it. With no limit this is a plain parallel split."""
    links = "Start > Late > A, Start > B, Start > C"
    order, overlapped = steps_taken(links, at_once, Late=unnamed("delay", seconds=0.1))
    assert sorted(order) == ["A", "B", "C"]
    assert overlapped == (at_once is None)


def test_17_interleaved_parallel_routing():
    """A must follow B. Pattern 40 alone would leave their order open."""
    order, overlapped = steps_taken("Start > B > A, Start > C", 1)
    assert (order in ("BCA", "CBA"), overlapped) == (True, False)


def test_20_cancel_case():
    """Unlike a cancelled region, nothing goes on, not even by an error port."""
    day = unnamed("delay", seconds=86400)
    run = runs.start_run(named("Main", draw("Start > A > End, A:error > End, Start > B", A=day, B=day)), None)
    runs.cancel(wait(run, "waiting"))
    reader = store.reader_of(wait(run, "cancelled"))
    statuses = {one["task"]: one["status"] for one in map(reader.describe, reader.instances())}
    assert statuses == {"Start": "done", "A": "cancelled", "B": "cancelled"}


def test_22_recursion():
    """Unlike a loop, each level does work after the one within it has returned."""
    document = draw(
        "Start > If:deeper > Self > End, If:else > End",
        If=condition(deeper="{{ $.DataSource > 0 }}"),
        Self=unnamed("playbook", playbook="Nest", input="{{ $.DataSource - 1 }}"),
        End=unnamed("set", value="{{ $.DataSource }}({{ $.Self.returnData.End[0] | default('') }})"),
    )
    assert results(named("Nest", document), 2) == {"End": ["2(1(0()))"]}


def test_24_persistent_trigger():
    """The signal comes before the work is ready for it. A transient trigger would be lost."""
    meet = unnamed("correlate", domain="cases", requiredMergeIds="signal, work")
    signal = runs.start_run(
        named("Signal", draw("Start > Meet", Meet=meet)), {"taskId": 1, "mergeId": "signal"}
    )
    wait(signal, "waiting")
    work = named("Work", draw("Start > Meet > End", Meet=meet, End=unnamed("set", value="triggered")))
    assert results(work, {"taskId": 1, "mergeId": "work"}) == {"End": ["triggered"]}
