"""What the cases leave out: counts and timeouts together with failures, blocks and Funnels."""

import json

import pytest

from engine.conductor import Conductor
from engine.outcomes import Done, Failed
from engine.simulation import EPOCH, simulate
from tests.engine.building import counts, instances, plan, run
from tests.support.documents import merge, task

pytestmark = pytest.mark.parametrize("seed", [None, 1, 2], ids=["whole", "restored-1", "restored-2"])

ITEM = "$.Each.returnData"
EACH = task("Each", "unwind", items="{{ $.DataSource }}")
WORK = task("Work", "call", value="{{ $.Each.returnData }}")


def after_its_value(call):
    """Takes as many seconds as the item says, and fails for one below zero."""
    value = call.payload["value"]
    return abs(value), Failed(f"{value} is bad", "failed") if value < 0 else Done(value)


def test_a_count_handles_the_failures_of_the_other_paths(seed):
    result = run(
        EACH, WORK, merge("Two", ITEM, count=2), input=[-1, 3, 2, -4], outside=after_its_value, seed=seed
    )
    (two,) = instances(result, "Two", "done")
    assert (result.status, two["rawData"]) == ("succeeded", [3, 2])
    assert two["returnData"]["errors"] == [
        {"task": "Work", "kind": "failed", "message": "-1 is bad", "item": "Each [0]"}
    ]


def test_a_count_can_be_an_expression(seed):
    quorum = merge("Most", ITEM, count="{{ $.Each.count // 2 + 1 }}", afterCount="cancel")
    result = run(EACH, WORK, quorum, input=[5, 4, 3, 2, 1], outside=after_its_value, seed=seed)
    assert instances(result, "Most", "done")[0]["rawData"] == [3, 2, 1]
    assert instances(result, "Work", "cancelled")[0]["reason"] == "“Most” had reached its count"


def test_a_failure_fails_the_last_batch_though_nothing_is_left_for_it(seed):
    batches = merge("Batch", ITEM, count=2, afterCount="batch")
    result = run(EACH, WORK, batches, input=[1, 2, -3], outside=after_its_value, seed=seed)
    assert (result.status, counts(result, "Batch")) == ("failed", {"done": 1, "merged": 1, "failed": 1})


def test_a_timeout_with_no_incomplete_link_fails(seed):
    result = run(EACH, WORK, merge("All", ITEM, timeout=2), input=[1, 9], outside=after_its_value, seed=seed)
    (failed,) = instances(result, "All", "failed")
    assert (failed["rawData"], failed["error"]["message"]) == ([1], "It timed out with 1 of its paths here")
    assert instances(result, "All", "discarded")[0]["reason"] == "It arrived after its group had gone on"


def test_cancel_stops_a_whole_block_that_lost_the_race(seed):
    result = run(
        EACH,
        task("Split", "split"),
        WORK | {"inside": "Split"},
        task("Join", "join", split="Split"),
        merge("First", ITEM, count=1, afterCount="cancel"),
        input=[60, 1],
        outside=after_its_value,
        seed=seed,
    )
    assert result.status == "succeeded"
    assert counts(result, "Work") == counts(result, "Join") == {"done": 1, "cancelled": 1}


def test_a_failure_lands_in_every_group_of_a_merge_by_path(seed):
    by_value = merge("Same", ITEM, "Path", paths=[ITEM])
    result = run(EACH, WORK, by_value, input=[1, 2, -1, 1], outside=after_its_value, seed=seed)
    assert {
        tuple(one["returnData"]["key"]): one["rawData"] for one in instances(result, "Same", "failed")
    } == {
        (1,): [1, 1],
        (2,): [2],
    }


def test_work_that_a_funnel_stops_is_missed_by_another_merge(seed):
    result = run(
        EACH,
        WORK,
        task("Check", "fail", when="{{ $.Each.returnData == 1 }}"),
        task("Funnel", "funnel", unwind="Each", variable=ITEM),
        merge("Other", ITEM),
        links="Start>Each>Work>Check>Funnel, Work>Other",
        input=[1, 60],
        outside=after_its_value,
        seed=seed,
    )
    assert counts(result, "Work") == {"done": 1, "cancelled": 1}
    assert counts(result, "Other") == {"failed": 1}


def test_a_funnel_checks_the_type_and_gives_the_inputs(seed):
    funnel = task("Funnel", "funnel", unwind="Each", variable=ITEM, valueType="integer", funneledInputs=True)
    copy = task("Copy", "set", value="{{ $.Each.returnData }}")
    (failed,) = instances(run(EACH, copy, funnel, input=[1, "2"], seed=seed), "Funnel", "failed")
    assert failed["error"]["message"] == "The value for Each [1] is text, not of type integer"
    assert list(failed["returnData"]["inputsByStateId"].values()) == [
        {"Copy": {"status": "done", "instanceNo": 1, "returnData": 1}},
        {"Copy": {"status": "done", "instanceNo": 2, "returnData": "2"}},
    ]


def test_a_failure_before_a_block_reaches_a_merge_fed_from_inside_it(seed):
    result = run(
        EACH,
        WORK,
        task("Split", "split"),
        merge("Inner", ITEM, inside="Split"),
        task("Join", "join", split="Split"),
        merge("Outer", ITEM),
        links="Start>Each>Work>Split>Inner>Join, Inner>Outer",
        input=[1, -2],
        outside=after_its_value,
        seed=seed,
    )
    assert (counts(result, "Inner"), counts(result, "Outer")) == ({"done": 1}, {"failed": 1})


def test_a_merge_outside_a_loop_waits_for_all_its_rounds(seed):
    result = run(
        task("Split", "split"),
        task("Page", "call", value="{{ $.Split.returnData.round }}", inside="Split"),
        task(
            "Join",
            "join",
            split="Split",
            dataJsonPath="$.Page.returnData",
            repeatUntil="{{ $.Join.rawData | sum > 2 }}",
        ),
        merge("Pages", "$.Split.returnData.previous"),
        links="Start>Split>Page>Join, Page>Pages",
        outside=after_its_value,
        seed=seed,
    )
    assert instances(result, "Join")[0]["rawData"] == [0, 1, 2]
    assert [one["rawData"] for one in instances(result, "Pages", "done")] == [[None, [0], [1]]]


def test_the_item_in_scope_stands_where_both_paths_have_one(seed):
    result = run(
        EACH,
        merge("All", ITEM, "Task Instance", taskName="Each"),
        task("First", "condition", cases=[{"port": "yes", "when": "{{ $.Each.index == 0 }}"}]),
        task("Both", "set", value=["{{ $.Each.returnData }}", "{{ $.All.rawData }}"], runMode="waitForAll"),
        links="Start>Each>All>Both, Each>First:yes>Both",
        input=["a", "b"],
        seed=seed,
    )
    assert result.reader.results() == {"Both": [["a", ["a", "b"]]]}


def test_text_round_a_test_is_not_taken_for_true(seed):
    result = run(task("Check", "condition", cases=[{"port": "high", "when": "{{ 1 }} > 5"}]), seed=seed)
    assert "Put the whole test inside {{ }}" in result.summary["error"]


def test_a_task_that_is_turned_off_passes_each_path_on(seed):
    result = run(task("Off", "fail", disabled=True), task("After"), seed=seed)
    assert (result.status, counts(result, "After")) == ("succeeded", {"done": 1})


def test_a_loop_with_no_task_in_it_lets_its_slice_end(seed):
    def loop(rounds):
        until = f"{{{{ $.Again.returnData.round == {rounds} }}}}"
        join = task("End", "join", split="Again", repeatUntil=until, maxRounds=10**9)
        return plan(task("Again", "split"), join)

    endless = Conductor.start(loop(-1), {}, 1)
    assert endless.advance(1, steps=50)
    assert json.loads(endless.flush().summary)["counts"]["Again"]["done"] <= 50
    assert len(simulate(loop(20), {}, seed=seed).reader.results()["End"][0]) == 21


def typed_funnel(variable, seed):
    result = run(
        task("Each", "unwind", items=[1, 0]),
        task("If", "condition", cases=[{"port": "yes", "when": "{{ $.Each.returnData }}"}]),
        task("Get", "set", value={"name": "a"}),
        task("All", "funnel", unwind="Each", variable=variable, valueType="string"),
        links="Start>Each>If:yes>Get>All, If:else>All",
        seed=seed,
    )
    return next(one for one in instances(result, "All") if one["status"] != "merged")


def test_a_funnel_with_a_type_follows_the_rule_for_values_that_are_not_found(seed):
    skipped = typed_funnel("$.Get.returnData.name", seed)
    assert (skipped["status"], skipped["rawData"]) == ("done", ["a", None])
    assert (
        "$.Get.returnData.nmae found nothing"
        in typed_funnel("$.Get.returnData.nmae", seed)["error"]["message"]
    )


@pytest.mark.parametrize("join", [merge("All", ITEM), task("All", "funnel", unwind="Each", variable=ITEM)])
def test_a_group_past_its_deadline_fails_with_what_has_come(seed, join):
    result = run(EACH, WORK, join | {"deadline": 2}, input=[1, 9], outside=after_its_value, seed=seed)
    (failed,) = instances(result, "All", "failed")
    assert (failed["rawData"], failed["finishedAt"] - failed["startedAt"]) == ([1], 1000)
    assert "deadline of 2 s" in failed["error"]["message"]


def test_a_join_past_its_deadline_stops_its_block_and_no_merge_takes_the_rest_for_all(seed):
    result = run(
        EACH,
        task("Split", "split"),
        WORK | {"inside": "Split"},
        task("Join", "join", split="Split", deadline=2),
        merge("Outside", ITEM),
        links="Start>Each>Split>Work>Join, Work>Outside",
        input=[1, 9],
        outside=after_its_value,
        seed=seed,
    )
    assert counts(result, "Work") == {"done": 1, "cancelled": 1}
    assert counts(result, "Join") == {"done": 1, "failed": 1}
    assert (result.status, counts(result, "Outside")) == ("failed", {"failed": 1})


def test_a_merge_that_fires_early_between_two_others_holds_the_last_no_longer(seed):
    result = run(
        EACH,
        task("Item"),
        WORK,
        merge("Own", ITEM, "Task Instance", taskName="Item"),
        merge("First", ITEM, "Task Instance", taskName="Each", count=1),
        merge("All", "$.First.rawData"),
        input=[1, 60],
        outside=after_its_value,
        seed=seed,
    )
    (gathered,) = instances(result, "All", "done")
    assert (gathered["rawData"], gathered["finishedAt"] - EPOCH) == ([[1]], 1000)


def test_a_merge_names_the_work_that_it_waits_for_through_another(seed):
    inner = merge("Own", ITEM, "Task Instance", taskName="Item")
    tasks = EACH, task("Item"), WORK, inner, merge("All", "$.Own.rawData")
    result = run(*tasks, input=[1, 60], outside=after_its_value, seed=seed, until=2)
    (waiting,) = instances(result, "All")
    assert waiting["waitingFor"]["summary"] == "1 here; 1 running in “Work” (Each [1])"


def test_the_time_after_a_wait_is_when_its_last_path_came(seed):
    both = task("Both", "set", value="{{ now() }}", runMode="waitForAll")
    tasks = task("Slow", "delay", seconds=600), task("Later", "set", value="{{ now() }}"), both
    results = run(*tasks, links="Start>Both, Start>Slow>Both, Slow>Later", seed=seed).reader.results()
    assert results["Both"] == results["Later"]


def test_a_merge_waits_for_an_unwind_that_still_waits_for_its_paths(seed):
    result = run(
        EACH,
        task("Slow", "delay", seconds="{{ $.Each.returnData }}"),
        task("If", "condition", cases=[{"port": "yes", "when": "{{ $.Each.returnData == 0 }}"}]),
        task("Hosts", "unwind", items=[1, 2], runMode="waitForActive"),
        merge("Own", "$.Hosts.returnData", "Task Instance", taskName="Hosts"),
        merge("All", ITEM),
        links="Start>Each>Hosts>Own>All, Each>Slow>If:yes>Hosts",
        input=[0, 1],
        seed=seed,
    )
    assert result.reader.results()["All"] == [[0, 1]]


def loop(value, **gather):
    until = "{{ $.Split.returnData.round == 299 }}"
    join = task("Join", "join", split="Split", repeatUntil=until, **gather)
    return (
        join,
        task("Split", "split"),
        task("Step", "set", value=value, inside="Split"),
    ), "Start>Split>Step>Join"


def test_the_rounds_of_a_loop_do_not_nest(seed):
    tasks, links = loop("{{ ($.Split.returnData.previous[0].Step.returnData | default(0)) + 1 }}")
    (rounds,) = run(*tasks, links=links, seed=seed).reader.results()["Join"]
    assert [one["Step"]["returnData"] for one in rounds] == list(range(1, 301))
    assert rounds[-1]["Split"]["returnData"] == {"round": 299}


def test_a_loop_that_nests_its_own_data_fails_and_says_so(seed):
    tasks, links = loop({"before": "{{ $.Split.returnData.previous }}"}, dataJsonPath="$.Step.returnData")
    (join,) = instances(run(*tasks, links=links, seed=seed), "Join")
    assert "nested more than 200 levels" in join["error"]["message"]


def test_a_funnel_fails_once_though_the_failure_also_comes_through_a_merge_by_path(seed):
    result = run(
        task("Each", "unwind", items=[0, 1]),
        task("Check", "fail", message="No"),
        merge("ByValue", by="Path", paths=["$.Each.index"]),
        task("All", "funnel", unwind="Each"),
        task("Alert"),
        links="Start > Each > Check > ByValue > All, Check > All:error > Alert",
        seed=seed,
    )
    assert (counts(result, "All"), counts(result, "Alert")) == ({"failed": 1}, {"done": 1})


def test_a_merge_by_task_waits_for_a_failure_that_a_merge_by_path_holds(seed):
    result = run(
        task("Check", "fail", message="No"),
        task("Named"),
        merge("ByValue", by="Path", paths=["$.Start.status"]),
        WORK | {"config": {"value": 5}},
        task("Keep", "condition", cases=[{"port": "yes", "when": "{{ false }}"}]),
        merge("All", by="Task", taskName="Named", onFailure="continue"),
        links="Start > Check > Named > ByValue > All, Named > All, Start > Work > Keep:yes > ByValue",
        outside=after_its_value,
        seed=seed,
    )
    assert counts(result, "All") == {"done": 1}


def test_an_items_block_keeps_its_place_after_a_merge_by_the_unwind(seed):
    inside = merge("Own", by="Task Instance", taskName="Each"), WORK
    result = run(
        task("Each", "unwind", items=[2, 2, 2], concurrency=1),
        task("Split", "split"),
        *(one | {"inside": "Split"} for one in inside),
        task("Join", "join", split="Split"),
        outside=after_its_value,
        seed=seed,
    )
    assert [one["startedAt"] - EPOCH for one in instances(result, "Work")] == [0, 2000, 4000]
