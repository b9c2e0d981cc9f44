"""Retries, deadlines, delays, cancelling, and the turns that calls take."""

import json
from itertools import pairwise

import pytest

from engine.conductor import Conductor
from engine.limits import Limits
from engine.outcomes import Absorbed, Done, Failed, Parked
from engine.simulation import EPOCH, simulate
from tests.engine.building import counts, instances, plan, run
from tests.support.documents import merge, task

EACH = task("Each", "unwind", items="{{ $.DataSource }}")


def test_a_call_is_tried_once_without_retry():
    calls = []
    result = run(task("Get", "call"), outside=lambda call: calls.append(call) or Failed("No"))
    assert (result.status, len(calls)) == ("failed", 1)
    assert result.summary["error"] == "“Get” failed: No"


@pytest.mark.parametrize("seed", [None, 1])
def test_retries_back_off_and_are_recorded(seed):
    retry = {"attempts": 4, "delay": 1, "backoff": 2, "jitter": 0}
    result = run(
        task("Get", "call", retry=retry),
        outside=lambda call: Done("yes") if call.attempt == 4 else Failed(f"Try {call.attempt}"),
        seed=seed,
    )
    (get,) = instances(result, "Get")
    assert get["returnData"] == "yes"
    assert [one["error"] and one["error"]["message"] for one in get["attempts"]] == [
        "Try 1",
        "Try 2",
        "Try 3",
        None,
    ]
    assert [b["startedAt"] - a["finishedAt"] for a, b in pairwise(get["attempts"])] == [1000, 2000, 4000]


def test_retry_after_is_honoured_and_a_final_failure_is_not_retried():
    answers = [Failed("Busy", retry_after=30), Failed("Gone", final=True)]
    result = run(task("Get", "call", retry={"attempts": 5}), outside=lambda call: answers[call.attempt - 1])
    (get,) = instances(result, "Get")
    assert (get["error"]["message"], get["finishedAt"] - get["startedAt"]) == ("Gone", 30_000)


def test_a_deadline_fails_the_instance_and_withdraws_its_call():
    conductor = Conductor.start(plan(task("Get", "call", deadline=5)), None, EPOCH)
    conductor.advance(EPOCH)
    first = conductor.flush()
    (call,) = first.calls
    assert first.due == call.deadline == EPOCH + 5000
    conductor.advance(first.due)
    conductor.finish([([call.instance], call.attempt, Done("late"))], first.due)
    last = conductor.flush()
    assert (last.status, last.withdrawn) == ("failed", [(call.instance, "call")])
    assert "deadline of 5 s" in json.loads(last.summary)["error"]


def test_an_outcome_counts_once_whatever_comes_after():
    conductor = Conductor.start(plan(task("Ask", "call"), task("After")), None, EPOCH)
    conductor.advance(EPOCH)
    (call,) = conductor.flush().calls
    for attempt, outcome in [
        (2, Failed("stale")),
        (1, Done(1)),
        (1, Parked({"summary": "late"})),
        (1, Done(2)),
    ]:
        conductor.finish([([call.instance], attempt, outcome)], EPOCH)
    conductor.advance(EPOCH)
    changes = conductor.flush()
    assert (changes.status, json.loads(changes.summary)["counts"]["After"]) == ("succeeded", {"done": 1})


def test_one_outcome_reaches_those_of_many_instances_that_are_owed_it():
    conductor = Conductor.start(plan(EACH, task("Ask", "call")), [1, 2, 3, 4], EPOCH)
    conductor.advance(EPOCH)
    ids = [call.instance for call in conductor.flush().calls]

    def counts_after(*deliveries):
        conductor.finish(deliveries, EPOCH)
        return json.loads(conductor.flush().summary)["counts"]["Ask"]

    assert counts_after((ids, 1, Parked({"summary": "Asked"}))) == {"waiting": 4}
    assert conductor.calls_out() == 0
    assert counts_after(([ids[1]], 1, Done()), (ids, 2, Done())) == {"waiting": 3, "done": 1}
    assert counts_after(([*ids, 0, 10**6], 1, Absorbed("merged"))) == {"merged": 3, "done": 1}


def test_cancelling_stops_all_that_is_live():
    playbook = plan(
        task("Each", "unwind", items=[1, 2, 3], concurrency=2),
        task("Get", "call"),
        merge("All"),
        task("Pause", "delay", seconds=60),
        links="Start>Each>Get>All, Each>All, Start>Pause",
    )
    conductor = Conductor.start(playbook, None, EPOCH)
    conductor.advance(EPOCH)
    calls = conductor.flush().calls
    conductor.cancel(EPOCH)
    changes = conductor.flush()
    assert (changes.status, changes.due) == ("cancelled", None)
    assert changes.withdrawn == [(call.instance, "call") for call in calls]
    assert [json.loads(changes.summary)["counts"][name] for name in ("Get", "All", "Pause")] == [
        {"cancelled": 2},
        {"cancelled": 2},
        {"cancelled": 1},
    ]


def most_at_once(found):
    return max(
        sum(other["startedAt"] <= one["startedAt"] < other["finishedAt"] for other in found) for one in found
    )


@pytest.mark.parametrize("seed", [None, 1])
def test_concurrency_holds_exactly_and_a_freed_place_is_filled_at_once(seed):
    result = run(
        task("Each", "unwind", items=[5, 1, 1, 1, 1, 1], concurrency=2),
        task("Get", "call", value="{{ $.Each.returnData }}"),
        merge("All", onFailure="continue"),
        outside=lambda call: (call.payload["value"], Failed("No")),
        seed=seed,
    )
    assert most_at_once(instances(result, "Get")) == 2
    assert result.summary["now"] == EPOCH + 5000


def test_items_that_resume_after_a_wait_queue_for_a_place():
    result = run(
        task("Each", "unwind", items=[1, 2, 3], concurrency=1),
        task("Slow", "delay", seconds=1),
        task("Never", "condition", cases=[]),
        task("Get", "call", runMode="waitForActive"),
        links="Start>Each>Get, Start>Slow>Never:error>Get",
        outside=lambda call: (1, Done()),
    )
    assert counts(result, "Get") == {"done": 3}
    assert most_at_once(instances(result, "Get")) == 1


def test_a_run_has_a_limited_number_of_calls_out_and_no_branch_starves():
    playbook = plan(
        EACH,
        task("Slow", "call"),
        task("Pause", "delay", seconds=1),
        task("Other", "call"),
        links="Start>Each>Slow, Start>Pause>Other",
        limits=Limits(calls_at_once=10),
    )
    result = simulate(playbook, list(range(50)), outside=lambda call: (100, Done()), seed=3)
    assert counts(result, "Slow") == {"done": 50}
    assert most_at_once(instances(result, "Slow")) == 10
    assert instances(result, "Other")[0]["startedAt"] == EPOCH + 1000


def test_limits_on_items_and_instances_name_themselves():
    too_long = simulate(plan(EACH, limits=Limits(items=3)), [1, 2, 3, 4])
    assert "over the limit of 3 for an Unwind" in too_long.summary["error"]
    too_many = simulate(plan(EACH, task("Work"), limits=Limits(instances=100)), list(range(100_000)))
    assert too_many.status == "failed"
    assert "over 100 instances" in too_many.summary["error"]


def test_a_value_that_doubles_at_each_step_is_refused():
    twice = [task(f"S{n}", "set", value=[f"{{{{ $.S{n - 1}.returnData }}}}"] * 2) for n in range(1, 60)]
    result = run(task("S0", "set", value="text"), *twice)
    assert "larger than the limit" in result.summary["error"]
