import uuid

from tests.api.helpers import fan_out, fields, refusal, save
from tests.support.documents import chain, echo, task
from tests.support.http_mock import Answer, HttpMock

ITEMS = [{"n": 1}, {}, {"n": 3}]
BROKEN = fan_out("{{ $.Each.returnData.n }}")
MENDED = fan_out("{{ $.Each.returnData.n | default(0) }}")


def rerun(api, run, body):
    return api.post(f"/api/runs/{run['id']}/rerun/?wait=20", body)


def test_a_rerun_makes_only_the_call_that_failed_as_its_preview_says(api):
    with HttpMock() as service:
        service.on("/*", lambda seen: Answer(seen.path, 500 if seen.path == "/b" else 200))
        document = fan_out()
        document["tasks"][2] = task("Work", "http", url=service.url + "/{{ $.Each.returnData }}")
        old = api.run(api.publish(document), ["a", "b", "c"])
        preview = api.post(f"/api/runs/{old['id']}/rerun/preview/", {"from": "failed"})
        assert preview == {"version": 1, "reused": {"Work": 2}, "again": {"Work": 1}, "after": ["All"]}

        service.on("/*", "mended")
        new = rerun(api, old, {"from": "failed"})
    assert [seen.path for seen in service.requests[3:]] == ["/b"]
    assert (new["results"], new["rerunOf"]) == ({"All": [["/a", "mended", "/c"]]}, old["id"])
    assert [run["id"] for run in api.all(f"/api/runs/?rerunOf={old['id']}")] == [new["id"]]


def test_a_rerun_may_use_a_newer_version_or_for_an_editor_the_draft(api, as_role):
    playbook = api.publish(BROKEN)
    old = api.run(playbook, ITEMS)
    save(api, playbook, MENDED)
    refusal(403, rerun, as_role("operator"), old, {"version": "draft"})
    assert rerun(api, old, {"version": "draft"})["results"] == {"All": [[1, 0, 3]]}
    api.post(f"/api/playbooks/{playbook}/publish/")
    assert rerun(api, old, {})["status"] == "failed"
    for version in ("latest", 2):
        new = rerun(api, old, {"from": "task", "task": "Work", "version": version})
        assert (new["version"], new["results"]) == (2, {"All": [[1, 0, 3]]})


def test_a_rerun_on_a_newer_version_gets_the_defaults_of_its_inputs(api):
    playbook = api.publish(echo())
    old = api.run(playbook, {})
    save(api, playbook, echo(inputs=[{"name": "days", "type": "integer", "default": 7}]))
    assert rerun(api, old, {"version": "draft"})["results"] == {"Echo": [{"days": 7}]}


def test_a_rerun_that_cannot_be_made_names_the_cause(api):
    old = api.run(api.publish(BROKEN), ITEMS)
    assert fields(refusal(400, rerun, api, old, {"from": "task"})) == ["task"]
    assert "Nothing" in refusal(400, rerun, api, old, {"from": "task", "task": "Nothing"})["detail"]
    assert fields(refusal(400, rerun, api, old, {"version": 9})) == ["version"]
    live = api.run(api.publish(chain(task("Wait", "delay", seconds=600))), wait=0)
    refusal(409, rerun, api, live, {})


def test_many_runs_are_rerun_at_once_and_one_that_cannot_be_stops_no_other(api):
    playbook = api.publish(BROKEN)
    old = [api.run(playbook, ITEMS)["id"] for _ in range(2)]
    save(api, playbook, MENDED)
    api.post(f"/api/playbooks/{playbook}/publish/")
    body = {"runs": [old[0], str(uuid.uuid4()), old[1], old[0]], "version": "latest"}
    first, missing, second = api.post("/api/runs/rerun/", body)["results"]
    assert (missing["rerun"], missing["error"][:15]) == (None, "There is no run")
    assert [api.wait({"id": one["rerun"]})["status"] for one in (first, second)] == ["succeeded"] * 2
