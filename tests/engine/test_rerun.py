"""Reusing an earlier run's calls, pins and saved tests."""

from itertools import chain

import pytest

from engine.document import Pin, SavedTest
from engine.outcomes import Absorbed, Done, Failed
from engine.recall import pin_recall
from engine.rerun import Unmatched, preview_rerun, rerun_recall
from engine.saved_tests import record_test, run_test
from engine.simulation import EPOCH, simulate
from engine.validation import compile_plan
from tests.engine.building import CATALOG, Call, plan
from tests.support.documents import merge, playbook, task


def job(get="Get", value="{{ $.Each.returnData }}", each="Each"):
    return plan(
        task(each, "unwind", items="{{ $.DataSource }}"),
        task("Stamp", "set", value="{{ now() }}"),
        task(get, "call", value=[value, "{{ $.Stamp.returnData }}"]),
        merge("All", f"$.{get}.returnData"),
        task("Report", "call", value="{{ $.All.rawData }}"),
    )


class Service:
    def __init__(self, down_for=None):
        self.down_for, self.calls = down_for, []

    def __call__(self, call):
        self.calls.append(call.task)
        value = call.payload["value"]
        return (
            Done(value)
            if call.task == "Report"
            else Failed("Down")
            if value[0] == self.down_for
            else Done(value[0])
        )


@pytest.fixture
def failed():
    return simulate(job(), list(range(100)), Service(down_for=7)).reader


def rerun(playbook, old, from_task=None, seed=None):
    service = Service()
    recall = rerun_recall(playbook, old, from_task)
    return simulate(playbook, old.stored.input(), service, recall, seed, now=EPOCH + 60_000), service.calls


@pytest.mark.parametrize("seed", [None, 1])
def test_one_failed_item_costs_one_call_though_time_has_passed(failed, seed):
    assert preview_rerun(job(), failed) == {
        "reused": {"Get": 99},
        "again": {"Get": 1},
        "after": ["All", "Report"],
    }
    result, calls = rerun(job(), failed, seed=seed)
    assert calls == ["Get", "Report"]
    assert result.reader.results() == {"Report": [list(range(100))]}
    assert rerun(job(), result.reader)[1] == []


def test_a_change_runs_afresh_only_the_calls_that_it_affects(failed):
    _, calls = rerun(job(value="{{ $.Each.returnData if $.Each.returnData < 97 else 0 }}"), failed)
    assert calls.count("Get") == 4


def test_from_a_task_runs_it_and_all_after_it(failed):
    assert len(rerun(job(), failed, "Get")[1]) == 101


@pytest.mark.parametrize(
    ("change", "cause"), [({"get": "Fetch"}, "“Get” is called “Fetch”"), ({"each": "All of"}, "“Get”")]
)
def test_a_version_that_cannot_be_matched_says_why(failed, change, cause):
    with pytest.raises(Unmatched, match=cause):
        rerun_recall(job(**change), failed)


def out_of_order(down_for=()):
    """Later items mostly answer sooner."""

    def answer(call):
        value = call.payload["value"]
        if call.task != "Get":
            return Done(value)
        return 1 + value[0] * 7 % 5, Failed("Down") if value[0] in down_for else Done(value[0])

    return answer


def each_item(*after, concurrency=None, links=None):
    return plan(
        task("Each", "unwind", items="{{ $.DataSource }}", concurrency=concurrency),
        task("Get", "call", value=["{{ $.Each.returnData }}"]),
        *after,
        links=links,
    )


@pytest.mark.parametrize("seed", [None, 1])
@pytest.mark.parametrize("concurrency", [None, 3])
def test_batches_that_were_sent_are_not_sent_again_in_other_groupings(concurrency, seed):
    batches = each_item(
        merge("Batch", "$.Get.returnData", count=4, afterCount="batch"),
        task("Report", "call", value="{{ $.Batch.rawData }}"),
        concurrency=concurrency,
    )
    old = simulate(batches, list(range(20)), out_of_order(down_for=(0, 1, 2, 9))).reader
    result, calls = rerun(batches, old, seed=seed)
    assert calls == ["Get"] * 4 + ["Report"]
    assert [0, 1, 2, 9] in result.reader.results()["Report"]


@pytest.mark.parametrize("rest", ["discard", "cancel"])
def test_a_race_has_the_same_winner(rest):
    race = each_item(
        merge("First", "$.Get.returnData", count=1, afterCount=rest),
        task("Report", "call", value="{{ $.First.rawData }}"),
    )
    result, calls = rerun(race, simulate(race, [2, 1, 5], out_of_order()).reader, seed=1)
    assert (calls, result.reader.results()) == ([], {"Report": [[5]]})


def some_skip_the_call(*ending, concurrency=None, dropped=-1):
    """Every seventh item goes straight on. Of the others, only those from 5 on come through."""
    item, names = "$.Each.returnData", " > ".join(one["name"] for one in ending)
    skips = {"port": "skip", "when": f"{{{{ {item} % 7 == 6 and {item} != {dropped} }}}}"}
    comes = {"port": "on", "when": f"{{{{ {item} >= 5 and {item} != {dropped} }}}}"}
    return plan(
        task("Each", "unwind", items="{{ $.DataSource }}", concurrency=concurrency),
        task("If", "condition", cases=[skips]),
        task("Get", "call", value=[f"{{{{ {item} }}}}"]),
        task("Keep", "condition", cases=[comes]),
        *ending,
        links=f"Start > Each > If:skip > {names}, If:else > Get > Keep:on > {ending[0]['name']}",
    )


def counted(**settings):
    report = task("Report", "call", value="{{ $.Some.rawData }}")
    return merge("Some", "$.Each.returnData", **settings), report


RACES = {
    "batch": counted(count=4, afterCount="batch"),
    "batch by path": counted(count=3, afterCount="batch", by="Path", paths=["$.If.status"]),
    "batch of batches": (
        merge("Pairs", "$.Each.returnData", count=2, afterCount="batch"),
        merge("Some", "$.Pairs.rawData", count=3, afterCount="batch"),
        counted()[1],
    ),
    "batch and its last item": (
        counted(count=5, afterCount="batch")[0],
        task("Report", "call", value="{{ $.Each.returnData }}"),
    ),
    "discard": counted(count=5),
    "cancel": counted(count=5, afterCount="cancel"),
    "once": [task("Report", "call", value="{{ $.Each.returnData }}") | {"runMode": "once"}],
}


def at_once(call):
    return Done(call.payload["value"] if call.task == "Report" else call.payload["value"][0])


@pytest.mark.parametrize("seed", [None, 1, 2])
@pytest.mark.parametrize("concurrency", [2, 3])
@pytest.mark.parametrize("race", RACES)
def test_paths_that_make_no_call_do_not_change_a_race(race, concurrency, seed):
    racing = some_skip_the_call(*RACES[race], concurrency=concurrency)
    first = old = simulate(racing, list(range(60)), at_once)
    for _ in range(2):
        old, calls = rerun(racing, old.reader, seed=seed)
        assert (old.status, calls, old.reader.results()) == ("succeeded", [], first.reader.results())


@pytest.mark.parametrize("seed", [None, 1])
def test_a_batch_that_loses_a_path_leaves_the_other_batches_alone(seed):
    old = simulate(some_skip_the_call(*RACES["batch"], concurrency=2), list(range(45)), at_once).reader
    result, calls = rerun(some_skip_the_call(*RACES["batch"], concurrency=2, dropped=12), old, seed=seed)
    assert calls == ["Report"]
    assert sorted(chain(*result.reader.results()["Report"])) == [*range(5, 12), *range(13, 45)]


@pytest.mark.parametrize("race", ["discard", "cancel", "once"])
def test_a_race_whose_old_winner_does_not_come_has_another(race):
    old = simulate(some_skip_the_call(*RACES[race], concurrency=2), list(range(60)), at_once).reader
    result, calls = rerun(some_skip_the_call(*RACES[race], concurrency=2, dropped=5), old, seed=1)
    assert (result.status, calls.count("Report")) == ("succeeded", 1)
    assert result.reader.results() != old.results()


def test_a_task_that_is_put_before_the_merge_leaves_its_batches_alone():
    batches = RACES["batch"]
    old = simulate(some_skip_the_call(*batches, concurrency=2), list(range(45)), at_once).reader
    assert rerun(some_skip_the_call(task("Tidy"), *batches, concurrency=2), old)[1] == []


def pairs_of(value, report, concurrency=None):
    return plan(
        task("Each", "unwind", items="{{ $.DataSource }}", concurrency=concurrency),
        task("Get", "call", value=[value]),
        merge("Some", "$.Each.returnData", count=2, afterCount="batch"),
        task("Report", "call", value=report),
    )


@pytest.mark.parametrize("seed", [None, 1])
def test_a_batch_waits_for_a_path_whose_call_is_made_again(seed):
    item, batch = "$.Each.returnData", "{{ $.Some.rawData }}"
    old = simulate(pairs_of(f"{{{{ {item} }}}}", batch, 1), list(range(9)), at_once).reader
    _, calls = rerun(pairs_of(f"{{{{ 99 if {item} == 3 else {item} }}}}", batch, 1), old, seed=seed)
    assert calls == ["Get"]


def test_a_new_batch_is_not_taken_for_an_old_one():
    before, after = (pairs_of(f"{{{{ $.Each.returnData + {n} }}}}", "Always this") for n in (0, 10))
    old = simulate(before, list(range(6)), out_of_order(down_for=(0, 1))).reader
    called = []

    def lowest_first(call):
        called.append(call.task)
        return call.payload["value"][0] if call.task == "Get" else 0, Done()

    simulate(after, list(range(6)), lowest_first, rerun_recall(after, old))
    assert called == ["Get"] * 6 + ["Report"]


def test_two_unwinds_that_meet_do_not_wait_for_each_others_places():
    unwinds = [task(name, "unwind", items=[0, 1, 2, 3], concurrency=1) for name in "ABC"]
    both = task("Get", "call", value=["{{ $.A.returnData }}"], runMode="waitForAll")
    meeting = plan(*unwinds, both, task("End"), links="Start > A > Get, Start > B > Get, B > C > End")
    old = simulate(meeting, None, out_of_order(down_for=(1,))).reader
    assert {rerun(meeting, old, seed=seed)[0].status for seed in range(10)} == {"succeeded"}


def test_a_changed_count_makes_batches_of_the_new_size():
    old = simulate(some_skip_the_call(*RACES["batch"]), list(range(45)), at_once).reader
    result, _ = rerun(some_skip_the_call(*counted(count=10, afterCount="batch")), old)
    assert [len(batch) for batch in result.reader.results()["Report"]] == [10] * 4


def test_new_calls_keep_to_the_concurrency():
    limited = each_item(concurrency=3)
    old = simulate(limited, list(range(20)), out_of_order(down_for=range(12))).reader
    result = simulate(limited, list(range(20)), lambda call: (1, Done()), rerun_recall(limited, old), seed=1)
    assert (result.status, result.summary["now"]) == ("succeeded", EPOCH + 4000)


def test_a_new_link_into_a_task_repeats_none_of_its_calls():
    report = task("Report", "call", value="{{ $.Each.index }}")
    old = simulate(each_item(report), [0, 1, 2], out_of_order(down_for=[1])).reader
    mended = each_item(report, links="Start>Each>Get>Report, Get:error>Report")
    assert rerun(mended, old)[1] == ["Get", "Report"]


def test_a_call_is_the_same_though_instances_have_other_numbers():
    def whole(links):
        report = task("Report", "call", value="{{ $.Then }}")
        return plan(task("A"), task("B"), task("Then"), report, links=f"{links}, A>Then, B>Then>Report")

    old = simulate(whole("Start>A, Start>B"), {}, Service()).reader
    assert rerun(whole("Start>B, Start>A"), old)[1] == []


def test_a_changed_call_is_made_at_the_present_time():
    def stamped(flag):
        return plan(task("Report", "call", value=[flag, "{{ now() }}"]))

    old = simulate(stamped(1), {}, Service()).reader
    ((_, then),) = old.results()["Report"]
    ((flag, now),) = rerun(stamped(True), old)[0].reader.results()["Report"]
    assert flag is True
    assert now > then


def test_a_call_is_compared_by_its_inputs_and_not_its_payload():
    class Borrower(Call):
        def payload(self, data):
            return {"value": None}

        def inputs(self, data):
            return data.field("All", "rawData")

    document = playbook(
        task("Each", "unwind", items="{{ $.DataSource }}"),
        task("Get", "call", value=["{{ $.Each.returnData }}"]),
        merge("All", "$.Get.returnData", onFailure="continue"),
        task("Report", "borrower"),
    )
    partial = compile_plan(document, {**CATALOG, "borrower": Borrower})
    assert rerun(partial, simulate(partial, [0, 1], Service(down_for=1)).reader)[1] == ["Get", "Report"]


def test_a_saved_test_answers_a_call_that_was_discarded():
    old = simulate(each_item(), [0], lambda call: Absorbed("discarded")).reader
    assert run_test(each_item(), SavedTest.model_validate(record_test("Repeat", old))) == []
    assert rerun(each_item(), old)[1] == []


def test_a_pin_stands_in_for_a_call():
    service = Service()
    result = simulate(job(), [1, 2], service, pin_recall({"Get": Pin(returnData="pinned")}))
    assert (service.calls, result.reader.results()) == (["Report"], {"Report": [["pinned", "pinned"]]})


def test_a_saved_test_passes_until_the_playbook_changes():
    def doubling(factor):
        return plan(
            task("Each", "unwind", items="{{ $.DataSource }}"),
            task("Get", "call", value=["{{ $.Each.returnData }}"]),
            task("Scale", "set", value=f"{{{{ $.Get.returnData * {factor} }}}}"),
        )

    saved = SavedTest.model_validate(record_test("Doubles", simulate(doubling(2), [0, 5], Service()).reader))
    assert run_test(doubling(2), saved) == []
    assert run_test(doubling(3), saved) == ["The result of “Scale”[1] is 15, not 10"]
