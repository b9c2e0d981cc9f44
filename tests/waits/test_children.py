import pytest

from tests.support.documents import delay, playbook, task
from tests.support.http_mock import Answer, HttpMock
from tests.support.server import eventually
from tests.waits.helpers import chain, echo, instances, only, refusal, runs_of, start_waiting, status, unique

SLOW = task("Slow", "delay", seconds=600)


def calling(reference, *before, **config):
    return chain(*before, task("Call", "playbook", playbook=reference, **config))


def child_of(api, run):
    return {"id": only(api, run, "Call")["waitingFor"]["run"]}


def message(api, run):
    return only(api, run, "Call")["error"]["message"]


def test_the_input_goes_down_and_the_results_come_up(api):
    api.publish(child := echo())
    run = api.run(api.publish(calling(child["name"], input={"n": "{{ $.DataSource.n }}"})), {"n": 2**70})
    assert run["results"] == {"Call": [{"Echo": [{"n": 2**70}]}]}
    below = api.get(f"/api/runs/{only(api, run, 'Call')['rawData']['run']}/")
    assert (below["parent"], below["trigger"]) == (run["id"], "playbook")


def test_a_failure_comes_up_with_its_cause(api):
    child = api.publish(chain(task("No", "fail", message="The host is unknown")))
    run = api.run(api.publish(calling(child)))
    assert run["status"] == "failed"
    assert "The host is unknown" in message(api, run)


def test_retry_starts_another_child(api):
    child = api.publish(chain(task("No", "fail", message="No")))
    document = calling(child)
    document["tasks"][-1]["retry"] = {"attempts": 2, "delay": 0}
    assert api.run(api.publish(document))["status"] == "failed"
    assert len(runs_of(api, child)) == 2


def test_a_cancel_goes_all_the_way_down(api):
    bottom = api.publish(chain(SLOW))
    top = start_waiting(api, api.publish(calling(api.publish(calling(bottom)))))
    (lowest,) = eventually(lambda: runs_of(api, bottom))
    api.post(f"/api/runs/{top['id']}/cancel/")
    assert api.wait(lowest)["status"] == "cancelled"


def test_a_cancelled_child_fails_the_task_that_waits(api):
    run = start_waiting(api, api.publish(calling(api.publish(chain(SLOW)))))
    api.post(f"/api/runs/{child_of(api, run)['id']}/cancel/")
    assert api.wait(run)["status"] == "failed"
    assert "was cancelled" in message(api, run)


def test_a_deadline_cancels_the_child(api):
    document = calling(child := api.publish(chain(SLOW)))
    document["tasks"][-1]["deadline"] = 0.3
    assert api.run(api.publish(document))["status"] == "failed"
    assert api.wait(runs_of(api, child)[0])["status"] == "cancelled"


def test_a_child_that_is_not_awaited_outlives_its_parent(api):
    run = api.run(api.publish(calling(api.publish(chain(SLOW)), wait=False)))
    assert status(api, {"id": run["results"]["Call"][0]["run"]}) in ("running", "waiting")


def test_recursion_stops_at_the_limit_and_never_queues_behind_itself(api):
    name = unique("itself")
    playbook = api.publish(calling(name) | {"name": name, "maxConcurrentRuns": 1})
    assert "ANABRANCH_MAX_PLAYBOOK_DEPTH" in message(api, api.run(playbook))
    assert len(runs_of(api, playbook)) == 5


def test_playbooks_that_call_each_other_do_not_queue_for_ever(api):
    names = [unique("one"), unique("other")]

    def one_side(name, other):
        first = task("First", "condition", cases=[{"port": "yes", "when": "{{ $.DataSource.first }}"}])
        call = task("Call", "playbook", playbook=other, input={"first": False})
        links = "Start>First:yes>Wait>Call"
        return playbook(first, delay(0.5), call, links=links, name=name, maxConcurrentRuns=1)

    published = [api.publish(one_side(*pair)) for pair in (names, names[::-1])]
    started = [api.run(one, {"first": True}, wait=0) for one in published]
    assert [api.wait(run, 30)["status"] for run in started] == ["succeeded"] * 2


@pytest.mark.parametrize("of_parent", [{}, {"maxConcurrentRuns": 5}])
def test_children_keep_to_their_own_limit_on_runs_at_once(api, of_parent):
    child = api.publish(chain(SLOW, maxConcurrentRuns=2))
    parent = calling(child, task("Each", "unwind", items=[1, 2, 3, 4, 5])) | of_parent
    run = start_waiting(api, api.publish(parent))
    assert [one["status"] for one in runs_of(api, child)].count("queued") == 3
    api.post(f"/api/runs/{run['id']}/cancel/")
    eventually(lambda: {one["status"] for one in runs_of(api, child)} == {"cancelled"})


def test_each_item_gets_its_own_childs_results(api):
    each = task("Each", "unwind", items=list(range(30)))
    run = api.run(api.publish(calling(api.publish(echo()), each, input="{{ $.Each.returnData }}")))
    assert [one["returnData"] for one in instances(api, run, "Call")] == [{"Echo": [n]} for n in range(30)]


def test_what_cannot_be_started_says_why(api):
    def why(reference, **config):
        return message(api, api.run(api.publish(calling(reference, **config))))

    name = unique("child")
    assert "There is no playbook called" in why(name)
    assert "There is no playbook called" in why("\0")
    api.post("/api/playbooks/", {"document": echo(name=name)})
    assert "has not been published" in why(name)
    api.publish(echo(name=name, inputs=[{"name": "host", "required": True}]))
    assert "host is required" in why(name)
    assert "has no version 9" in why(name, version=9)
    api.publish(echo(name=name))
    assert "2 published playbooks are called" in why(name)
    assert "playbook" in refusal(api.publish, chain(task("Call", "playbook")))[1]


def test_a_renamed_playbook_answers_to_its_old_name_until_another_takes_it(api):
    def saying(word, name):
        return chain(task("Say", "set", value=word)) | {"name": name}

    def answer(caller):
        return api.run(caller)["results"]["Call"][0]["Say"]

    old, new = unique('the "old"'), unique("new")
    child = api.publish(saying(1, old))
    by_old, by_new = api.publish(calling(old)), api.publish(calling(new))
    api.patch(f"/api/playbooks/{child}/", {"document": saying(2, new), "revision": 1})
    assert answer(by_old) == answer(by_new) == [1]
    api.post(f"/api/playbooks/{child}/publish/")
    other = api.post("/api/playbooks/", {"document": saying(3, old)})["id"]
    assert answer(by_old) == answer(by_new) == [2]
    api.post(f"/api/playbooks/{other}/publish/")
    assert (answer(by_old), answer(by_new)) == ([3], [2])


def test_a_rerun_carries_on_the_children_that_failed(api):
    with HttpMock().on("/ticket/*", "made").on("/flaky", Answer("", 503)) as service:
        ticket = task("Ticket", "http", method="POST", url=service.url + "/ticket/{{ $.DataSource }}")
        child = api.publish(chain(ticket, task("Flaky", "http", url=f"{service.url}/flaky")))
        each = task("Each", "unwind", items=[1, 2, 2])
        run = api.run(api.publish(calling(child, each, input="{{ $.Each.returnData }}")))

        def rerun(body):
            new = api.post(f"/api/runs/{run['id']}/rerun/?wait=20", body)
            return new, sum(seen.method == "POST" for seen in service.requests)

        run, tickets = rerun({"from": "failed"})
        assert (run["status"], tickets) == ("failed", 3)
        service.on("/flaky", "fine")
        last, tickets = rerun({"from": "failed"})
        assert (last["status"], tickets) == ("succeeded", 3)
        assert len({one["rerunOf"] for one in api.all(f"/api/runs/?parent={last['id']}")}) == 3
        assert rerun({"from": "task", "task": "Call"})[1] == 6
