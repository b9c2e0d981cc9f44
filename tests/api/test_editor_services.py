import pytest

from tests.api.helpers import create, fan_out, fields, instances, refusal, save
from tests.support.documents import chain, echo, task


def try_draft(api, playbook, **body):
    return api.post(f"/api/playbooks/{playbook}/runs/?wait=20", body)


def test_a_check_gives_ports_and_what_a_join_waits_for(api):
    checked = api.post("/api/documents/check/", {"document": fan_out()})
    assert checked["problems"] == []
    assert "Work" in checked["tasks"]["All"]["waitsFor"]

    unfinished = chain(
        *fan_out()["tasks"][1:], task("If", "condition", cases=[{"port": "high", "when": "{{ 1 + }}"}])
    )
    checked = api.post("/api/documents/check/", {"document": unfinished})
    assert [(one["task"], one["field"]) for one in checked["problems"]] == [("If", "config.cases.0.when")]
    assert checked["tasks"]["If"]["ports"] == ["high", "else", "error"]
    assert "Work" in checked["tasks"]["All"]["waitsFor"]


def test_a_rename_rewrites_uses_and_refuses_a_name_that_is_taken(api):
    body = {"document": fan_out(), "from": "Each", "to": "Item"}
    renamed = api.post("/api/documents/rename/", body)["document"]
    assert renamed["tasks"][2]["config"]["value"] == "{{ $.Item.returnData }}"
    assert fields(refusal(400, api.post, "/api/documents/rename/", body | {"to": "Work"})) == ["to"]


@pytest.mark.parametrize(
    ("setting", "value"),
    [
        ({"text": {"next": ["{{ $.Each.returnData + 1 }}", 5]}}, {"next": [2**70 + 1, 5]}),
        ({"text": "$.Each.index", "widget": "path"}, 0),
        ({"text": "/find/{{ 'a b' }}", "widget": "url"}, "/find/a%20b"),
    ],
)
def test_a_setting_is_previewed_on_the_last_runs_data(api, setting, value):
    playbook = api.publish(fan_out())
    api.run(playbook, [2**70])
    sample = api.get(f"/api/playbooks/{playbook}/sample/?task=Work")
    place = {"run": sample["run"], "instance": sample["instance"]}
    assert api.post("/api/documents/preview/", setting | place)["value"] == value
    assert (
        "$.Each.nothing"
        in api.post("/api/documents/preview/", {"text": "{{ $.Each.nothing }}"} | place)["error"]
    )


def test_a_task_that_has_not_run_is_given_the_data_of_the_one_before(api):
    playbook = api.publish(echo())
    assert api.get(f"/api/playbooks/{playbook}/sample/?task=Echo")["run"] is None
    api.run(playbook, "hello")
    save(api, playbook, chain(*echo()["tasks"][1:], task("New", "stage")))
    assert (
        api.get(f"/api/playbooks/{playbook}/sample/?task=New")["playbookData"]["Echo"]["returnData"]
        == "hello"
    )


def test_the_sample_of_a_merge_is_not_an_empty_group(api):
    document = chain(
        task("Outer", "unwind", items=[[], [7]]),
        task("List", "stage"),
        task("Inner", "unwind", items="{{ $.Outer.returnData }}"),
        task(
            "All",
            "merge",
            condition={"groupBy": "Task Instance", "taskName": "List", "dataJsonPath": "$.Inner.returnData"},
        ),
    )
    playbook = api.publish(document)
    api.run(playbook)
    assert api.get(f"/api/playbooks/{playbook}/sample/?task=All")["playbookData"]["All"]["rawData"] == [7]


def test_pins_count_in_draft_runs_only_and_those_are_for_editors(api, as_role):
    playbook = api.publish(echo(pins={"Echo": {"returnData": "pinned"}}))
    draft = try_draft(api, playbook, draft=True, input="real")
    assert (draft["trigger"], draft["version"], draft["results"]) == ("draft", None, {"Echo": ["pinned"]})
    operator = as_role("operator")
    assert operator.run(playbook, "real")["results"] == {"Echo": ["real"]}
    for body in ({"draft": True}, {"task": "Echo"}):
        refusal(403, operator.post, f"/api/playbooks/{playbook}/runs/", body)


def test_one_task_runs_on_an_earlier_runs_data_though_the_rest_is_unfinished(api):
    playbook = api.publish(fan_out())
    old = api.run(playbook, [10, 20])
    draft = fan_out("{{ $.Each.returnData * 2 + ($.DataSource | length) }}")
    draft["tasks"][3]["config"] = {"condition": "unfinished"}
    save(api, playbook, draft)

    second = instances(api, old, "task=Work")[1]["id"]
    assert try_draft(api, playbook, task="Work")["results"]["Work"] == [22]
    run = try_draft(api, playbook, task="Work", fromRun=old["id"], fromInstance=second)
    assert (run["results"]["Work"], list(filter(run["counts"].get, run["counts"]))) == (
        [42],
        ["Start", "Work"],
    )
    assert fields(refusal(400, api.post, f"/api/playbooks/{playbook}/runs/", {"task": "All"})) == ["task"]
    refusal(400, api.post, f"/api/playbooks/{playbook}/runs/", {"draft": True})
    refusal(409, api.post, f"/api/playbooks/{playbook}/tests/", {"run": run["id"], "name": "Alone"})


def test_a_saved_test_passes_until_the_results_change_and_publishing_says_so(api):
    playbook = api.publish(fan_out())
    address = f"/api/playbooks/{playbook}/"
    saved = api.post(f"{address}tests/", {"run": api.run(playbook, [1, 2])["id"], "name": "Two"})["document"]
    assert api.post(f"{address}tests/run/")["results"] == [{"name": "Two", "passed": True, "differences": []}]

    save(api, playbook, fan_out("changed", tests=saved["tests"]))
    [result] = api.post(f"{address}tests/run/")["results"]
    assert "All" in result["differences"][0]
    assert api.post(f"{address}publish/")["failedTests"] == ["Two"]
    foreign = api.run(api.publish(echo()))["id"]
    assert fields(refusal(400, api.post, f"{address}tests/", {"run": foreign, "name": "No"})) == ["run"]


def test_typed_or_uploaded_text_becomes_an_input(api):
    assert api.post("/api/documents/input/", {"text": "a;b\nx;y\n", "name": "t.csv"}) == {
        "input": [{"a": "x", "b": "y"}]
    }
    assert "line 1, column 6" in refusal(400, api.post, "/api/documents/input/", {"text": '{"a":}'})["detail"]


def test_the_palette_filters_and_examples_are_listed(api):
    types = {one["name"]: one for one in api.all("/api/task-types/")}
    assert (types["merge"]["isJoin"], types["http"]["isOutside"], types["set"]["isOutside"]) == (
        True,
        True,
        False,
    )
    assert "items" in types["unwind"]["schema"]["properties"]
    assert "default" in {one["name"] for one in api.all("/api/documents/filters/")}
    example = next(one for one in api.all("/api/examples/") if not one["connections"])["document"]
    assert create(api, example)["name"] == example["name"]
