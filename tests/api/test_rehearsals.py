"""Playbook data for tasks that no run has reached."""

from tests.support.documents import playbook, task


def rehearse(api, document, name, **more):
    return api.post("/api/documents/rehearse/", {"document": document, "task": name, **more})["playbookData"]


def test_an_unfinished_task_gets_one_item_of_the_unwind_before_it(api):
    tasks = [task("Each", "unwind", items="{{ $.DataSource.list }}"), task("Next", "unwind")]
    document = playbook(*tasks, links=["Start>Each", "Each>Next"])
    data = rehearse(api, document, "Next", input={"list": ["a", "b"]})
    assert list(data) == ["DataSource", "Start", "Each"]
    assert data["Each"]["returnData"] == "a"


def test_an_outside_task_answers_with_its_pin_or_what_is_known_or_null(api):
    document = playbook(
        task("Ask", "http", url="http://127.0.0.1:9/"), task("End"), links=["Start>Ask", "Ask>End"]
    )
    known = {"Ask": {"returnData": "known"}}
    pinned = document | {"pins": {"Ask": {"returnData": "pinned"}}}
    assert rehearse(api, document, "End")["Ask"]["returnData"] is None
    assert rehearse(api, document, "End", known=known)["Ask"]["returnData"] == "known"
    assert rehearse(api, pinned, "End", known=known)["Ask"]["returnData"] == "pinned"


def test_a_join_gets_the_data_of_its_lanes(api):
    inside = task("Work", "set", value=1) | {"inside": "Split"}
    tasks = [task("Split", "split"), inside, task("Join", "join", split="Split", dataJsonPath="$[")]
    document = playbook(*tasks, links=["Start>Split", "Split>Work", "Work>Join"])
    assert rehearse(api, document, "Join")["Work"]["returnData"] == 1


def test_a_task_that_no_path_reaches_gets_the_data_of_the_nearest(api):
    tasks = [task("A", "set", value=1), task("Stop", "fail"), task("End")]
    data = rehearse(api, playbook(*tasks, links=["Start>A", "A>Stop", "Stop>End"]), "End")
    assert list(data) == ["DataSource", "Start", "A"]


def test_a_draft_that_cannot_be_mended_gives_the_input_alone(api):
    cycle = playbook(task("A"), task("B"), links=["Start>A", "A>B", "B>A"])
    for document in (cycle, {"tasks": 1}):
        assert rehearse(api, document, "B", input=[1]) == {"DataSource": [1]}
