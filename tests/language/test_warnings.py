import pytest

from engine.task_types import BUILT_IN
from engine.validation import compile_plan
from engine.warnings import find_warnings
from tests.support.documents import condition, draw, merging, stage, unnamed, unwind

ALL, ACTIVE = stage("waitForAll"), stage("waitForActive")
IF, ANY = condition(yes=True), condition(every=True, a=True, b=True)
DIAMOND = "Start > A > End, Start > B > End"
CHOICE = "Start > If:yes > A > End, If:else > B > End"
BLOCK = {
    "Split": unnamed("split"),
    "In": stage(inside="Split"),
    "Join": unnamed("join", split="Split", dataJsonPath="$.In"),
}


def reads(path, mode="always"):
    return unnamed("set", runMode=mode, value="{{ " + path + " }}")


def warnings(document):
    return find_warnings(compile_plan(document, BUILT_IN))


DOUBTFUL = [
    ("runs-twice", "waitForAll", draw(DIAMOND + ", End > After")),
    ("runs-twice", "waitForAll", draw("Start > End, Start > A > End")),
    ("runs-twice", "waitForAll", draw("Start > U > A > End > M, U > B > End", U=unwind(), M=merging())),
    ("runs-twice", "waitForActive", draw("Start > If:a > A > End, If:b > B > End", If=ANY)),
    ("runs-twice", "waitForActive", draw("Start > If:yes > End, Start > B > End", If=IF)),
    ("runs-twice", None, draw(DIAMOND, A=unwind())),
    ("runs-twice", None, draw("Start > If:a > End, If:b > End", If=ANY)),
    ("wait-on-exclusive-branches", "waitForActive", draw(CHOICE, If=IF, End=ALL)),
    ("wait-on-exclusive-branches", "waitForActive", draw("Start > A > End, A:error > B > End", End=ALL)),
    (
        "wait-on-exclusive-branches",
        "waitForActive",
        draw("Start > U > If:yes > End, If:else > B > End", U=unwind(), If=IF, End=ALL),
    ),
    ("wait-on-exclusive-branches", "waitForActive", draw(CHOICE, If=IF, A=merging(), End=ALL)),
    ("wait-on-one-task", "always", draw("Start > U > End", U=unwind(), End=ALL)),
    ("wait-on-uneven-branches", None, draw(DIAMOND, A=unwind(), End=ALL)),
    (
        "wait-on-uneven-branches",
        None,
        draw("Start > U > V > End, U > B > End", U=unwind(), V=unwind(), End=ACTIVE),
    ),
    ("group-not-upstream", None, draw("Start > End, Start > U", U=unwind(), End=merging("U"))),
    ("group-not-upstream", None, draw("Start > End > U", U=unwind(), End=unnamed("funnel", unwind="U"))),
    ("path-to-absent-task", None, draw("Start > End, Start > A", End=reads("$.A.status"))),
    ("path-to-absent-task", None, draw("Start > End", End=reads("$.datasource.x"))),
    ("path-to-absent-task", None, draw("Start > End > A", End=merging(gather="$.A.status"))),
    ("path-to-absent-task", None, draw("Start > Split > In > Join > End", **BLOCK, End=reads("$.In.status"))),
    (
        "path-by-chance",
        None,
        draw("Start > A > M > End, Start > B > M", M=merging(), End=reads("$.A.status")),
    ),
    ("unreachable", None, draw("Start > A", End=stage())),
]

SOUND = {
    "a wait after two branches": draw(DIAMOND, End=reads("[$.A, $.B, $.DataSource]", "waitForAll")),
    "once after two branches": draw(DIAMOND, End=stage("once")),
    "a choice that comes together": draw(CHOICE, If=IF),
    "a choice after a wait": draw(DIAMOND + ", End > If:yes > C > Z, If:else > Z", End=ALL, If=IF),
    "nested choices": draw("Start > If:yes > Z, If:else > Or:yes > Z, Or:else > B > Z", If=IF, Or=IF),
    "else beside every case": draw("Start > If:a > End, If:else > End", If=ANY),
    "wait for active after a choice": draw(CHOICE, If=IF, A=unwind(), End=ACTIVE),
    "a wait for cases that can both hold": draw("Start > If:a > A > End, If:b > B > End", If=ANY, End=ALL),
    "both ports of a task": draw("Start > A > Or > End, A:error > Or, Start > B > End", End=ALL),
    "one handler for errors": draw("Start > A:error > Tell, Start > B:error > Tell"),
    "a wait for each item": draw("Start > U > A > End, U > B > End", U=unwind(), End=ALL),
    "a gathered list beside a value": draw(
        "Start > U > M > End, Start > B > End", U=unwind(), M=merging(), End=ALL
    ),
    "a gathered list for each item": draw(
        "Start > U > V > M > End, U > B > End", U=unwind(), V=unwind(), M=merging("V"), End=ALL
    ),
    "items sorted into two Merges": draw(
        "Start > U > If:yes > A > End, If:else > B > End",
        U=unwind(),
        If=IF,
        A=merging(),
        B=merging(),
        End=ALL,
    ),
    "two lists on their way to a Merge": draw(DIAMOND + ", End > M", A=unwind(), B=unwind(), M=merging()),
    "a block": draw("Start > Split > In > Join > End", **BLOCK, End=reads("[$.Join.rawData, $.Split]")),
}


@pytest.mark.parametrize(("code", "mode", "document"), DOUBTFUL)
def test_warns_once_and_a_patch_mends_it(code, mode, document):
    (warning,) = warnings(document)
    assert (warning.code, warning.task, warning.severity) == (code, "End", "warning")
    assert warning.fix
    assert warning.patch == (mode and {"runMode": mode})
    if warning.patch:
        tasks = [one | warning.patch if one["name"] == "End" else one for one in document["tasks"]]
        assert warnings(document | {"tasks": tasks}) == []


@pytest.mark.parametrize("name", SOUND)
def test_a_sound_playbook_has_none(name):
    assert warnings(SOUND[name]) == []


def test_a_mistyped_name_is_offered_its_nearest():
    (warning,) = warnings(draw("Start > Score > End", End=reads("$.Scor.returnData")))
    assert (warning.field, warning.fix) == ("config.value", "Did you mean 'Score'?")
