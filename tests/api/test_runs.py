import json
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

from tests.api.helpers import fan_out, fields, instances, refusal
from tests.api.test_playbooks import AWKWARD
from tests.support.documents import chain, echo, task
from tests.support.server import eventually


def test_values_come_back_exactly(api):
    run = api.run(api.publish(echo()), AWKWARD)
    [instance] = instances(api, run, "task=Echo&data=true")
    detail = api.get(f"/api/runs/{run['id']}/instances/{instance['id']}/")
    stored = api.get(f"/api/runs/{run['id']}/input/")
    for value in (
        *run["results"]["Echo"],
        instance["returnData"],
        detail["playbookData"]["DataSource"],
        stored,
    ):
        assert json.dumps(value) == json.dumps(AWKWARD)
    assert api.get(f"/api/runs/{run['id']}/document/") == echo()


def test_results_come_only_with_wait(api):
    run = api.post(f"/api/playbooks/{api.publish(echo())}/runs/", {"input": None})
    assert api.wait(run)["results"] == {"Echo": [None]}
    assert "results" not in api.get(f"/api/runs/{run['id']}/")


def test_an_idempotency_key_starts_one_run_however_many_race(api):
    playbook = api.publish(echo())

    def start(number):
        return api.post(
            f"/api/playbooks/{playbook}/runs/?wait=20", {"input": number}, {"Idempotency-Key": "k"}
        )

    with ThreadPoolExecutor(6) as pool:
        answers = list(pool.map(start, range(6)))
    assert answers == [answers[0]] * 6
    assert len(api.all(f"/api/runs/?playbook={playbook}")) == 1


def test_csv_and_declared_fields_make_the_input(api):
    table = api.post(
        f"/api/playbooks/{api.publish(echo())}/runs/?wait=20",
        b"ip,name\r\n::1,a\r\n",
        {"Content-Type": "text/csv"},
    )
    assert table["results"] == {"Echo": [[{"ip": "::1", "name": "a"}]]}

    inputs = [{"name": "ticket", "required": True}, {"name": "days", "type": "integer", "default": 7}]
    playbook = api.publish(echo(inputs=inputs))
    assert api.run(playbook, {"ticket": "T-1"})["results"] == {"Echo": [{"ticket": "T-1", "days": 7}]}
    assert fields(refusal(400, api.run, playbook, {"days": "few"})) == ["input.ticket", "input.days"]


def test_runs_are_filtered_and_searched(api):
    playbook = api.publish(fan_out("{{ $.Each.returnData.ticket }}"))
    old, failed, new = (
        api.run(playbook, [item]) for item in ({"ticket": "INC-4711"}, {}, {"ticket": "Zoë_%"})
    )

    def found(query):
        return [run["id"] for run in api.all(f"/api/runs/?playbook={playbook}&{query}")]

    assert found("status=&q=") == found("trigger=api") == [new["id"], failed["id"], old["id"]]
    assert found("status=failed") == [failed["id"]]
    assert found("trigger=webhook") == found("q=INC_4711") == []
    assert found("q=inc-47") == found(f"until={quote(failed['createdAt'])}") == [old["id"]]
    assert found(f"q={quote('Zoë_%')}") == found(f"since={quote(new['createdAt'])}") == [new["id"]]


def test_paging_is_stable_while_runs_arrive(api):
    playbook = api.publish(echo())
    earlier = [api.run(playbook)["id"] for _ in range(5)]
    seen, address = [], f"/api/runs/?playbook={playbook}&limit=2"
    while address:
        page = api.get(address)
        seen, address = seen + [run["id"] for run in page["results"]], page["next"]
        api.run(playbook)
    assert seen == earlier[::-1]


def test_a_run_is_paused_resumed_and_cancelled(api):
    run = api.run(api.publish(chain(task("Wait", "delay", seconds=600))), wait=0.05)
    address = f"/api/runs/{run['id']}/"
    eventually(lambda: api.get(address)["status"] == "waiting")
    assert api.post(f"{address}pause/")["status"] == "paused"
    assert api.post(f"{address}resume/")["status"] in ("running", "waiting")
    assert api.post(f"{address}cancel/")["status"] == api.post(f"{address}cancel/")["status"] == "cancelled"
    assert [one["status"] for one in instances(api, run, "task=Wait")] == ["cancelled"]
    assert "cancelled" in refusal(409, api.post, f"{address}pause/")["detail"]


def test_the_overview_counts_ranks_and_says_what_waits(api):
    document = chain(
        task("Wait", "delay", seconds="{{ $.DataSource.seconds }}"),
        task("Check", "fail", message="No", when="{{ $.DataSource.bad }}"),
    )
    playbook = api.publish(document)
    api.run(playbook, {"seconds": 0.05, "bad": False})
    failed = api.run(playbook, {"seconds": 0.05, "bad": True})
    waiting = api.run(playbook, {"seconds": 600}, wait=0)
    eventually(lambda: api.get(f"/api/runs/{waiting['id']}/")["status"] == "waiting")

    overview = api.get(f"/api/overview/?playbook={playbook}")
    counted = [
        (status, count) for period in overview["runsOverTime"] for status, count in period["counts"].items()
    ]
    assert sorted(counted) == [("failed", 1), ("succeeded", 1), ("waiting", 1)]
    [duration], [failing], [held] = overview["durations"], overview["failingTasks"], overview["waiting"]
    assert (duration["runs"], duration["playbookName"]) == (2, "Test")
    assert duration["medianMs"] >= 50
    assert (failing["task"], failing["failures"], failing["instances"]) == ("Check", 1, 2)
    assert failing["lastRun"] == failed["id"]
    assert overview["slowTasks"][0]["task"] == "Wait"
    assert (held["run"], [one["task"] for one in held["tasks"]]) == (waiting["id"], ["Wait"])
    assert held["tasks"][0]["summary"]
