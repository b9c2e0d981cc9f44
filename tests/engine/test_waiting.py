"""What a waiting instance says that it waits for."""

from engine.outcomes import Done, Failed
from engine.simulation import EPOCH
from tests.engine.building import run
from tests.support.documents import merge, task

LOOK_UP = task("Look up", "call", value="{{ $.Each.returnData }}", retry={"delay": 600, "jitter": 0})


def answer(call):
    return {"slow": (600, Done()), "busy": Failed("Busy")}.get(call.payload["value"], Done())


def waiting_for(result, name):
    return result.reader.waiting_for(result.reader.instances(name, "waiting", limit=1)[0])


def test_a_merge_counts_what_is_here_and_names_what_is_not():
    items = ["ok"] * 997 + ["slow", "slow", "busy"]
    result = run(
        task("Each", "unwind", items=items), LOOK_UP, merge("All", timeout=900), outside=answer, until=1
    )
    found = waiting_for(result, "All")
    assert (
        found["summary"] == "997 of 1,000 here; 2 running in “Look up”; 1 to retry in “Look up” (Each [999])"
    )
    assert found["live"][1]["instances"][0]["dueAt"] == EPOCH + 600_000
    assert found["deadline"] == EPOCH + 900_000


def test_items_held_back_by_concurrency_are_counted():
    each = task("Each", "unwind", items=["ok", "slow", "ok", "ok"], concurrency=1)
    found = waiting_for(run(each, LOOK_UP, merge("All"), outside=answer, until=1), "All")
    assert found["summary"] == "1 of 4 here; 1 running in “Look up” (Each [1]); 2 not yet started by “Each”"


def test_a_group_speaks_of_its_own_work_alone():
    result = run(
        task("Alerts", "unwind", items=[["ok", "slow"], ["slow", "slow", "slow"]]),
        task("Each", "unwind", items="{{ $.Alerts.returnData }}"),
        LOOK_UP,
        merge("Per alert", by="Task Instance", taskName="Each"),
        outside=answer,
        until=1,
    )
    assert (
        waiting_for(result, "Per alert")["summary"]
        == "1 of 2 here; 1 running in “Look up” (Alerts [0] / Each [1])"
    )


def test_a_wait_names_the_task_that_it_lacks():
    result = run(
        task("Each", "unwind", items=["ok", "slow"]),
        LOOK_UP,
        task("Score"),
        task("Both", runMode="waitForAll"),
        links="Start>Each>Look up>Score>Both, Each>Both",
        outside=answer,
        until=1,
    )
    found = waiting_for(result, "Both")
    assert found["summary"] == "1 of 2 here; waits for “Score”; 1 running in “Look up” (Each [1])"


def test_the_board_shows_each_lane_while_a_join_waits():
    result = run(
        task("Split", "split", lanes=["a", "b", "c"]),
        task("A", inside="Split"),
        task("B", "fail", inside="Split"),
        task("C", "delay", seconds=60, inside="Split"),
        task("Join", "join", split="Split"),
        links="Start>Split:a>A>Join, Split:b>B>Join, Split:c>C>Join",
        until=1,
    )
    assert result.status == "waiting"
    assert waiting_for(result, "Join")["summary"] == "1 here; 1 waiting in “C”"
    assert result.reader.board("Split")[0]["lanes"] == {"a": "complete", "b": "exception", "c": "running"}
