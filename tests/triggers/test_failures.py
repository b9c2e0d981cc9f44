import pytest

from tests.support.documents import task
from tests.waits.helpers import chain, echo, refusal, runs_of

FAIL = task("Check", "fail", message="The feed is empty")


@pytest.fixture
def watch(api):
    """A handler starts in the commit that fails a run, so these tests need not wait to see that none did."""
    triggers = []

    def add(playbook, *watched):
        triggers.append(
            api.post(f"/api/playbooks/{playbook}/triggers/", {"kind": "failure", "watches": watched})
        )
        return playbook

    yield add
    for trigger in triggers:
        api.delete(f"/api/triggers/{trigger['id']}/")


def test_the_handler_gets_the_run_and_its_first_error(api, watch):
    failing, other = api.publish(chain(FAIL)), api.publish(chain(FAIL))
    handler = watch(api.publish(echo()), failing)
    api.run(other)
    failed = api.run(failing)
    (run,) = runs_of(api, handler)
    (input,) = api.wait(run)["results"]["Echo"]
    assert (run["trigger"], input["run"]["id"], input["run"]["playbook"]) == (
        "failure",
        failed["id"],
        failing,
    )
    assert (input["error"]["task"], input["error"]["message"]) == ("Check", "The feed is empty")


def test_successes_and_drafts_start_nothing(api, watch):
    handler = watch(api.publish(echo()))
    api.run(api.publish(echo()))
    draft = api.post(f"/api/playbooks/{api.publish(chain(FAIL))}/runs/?wait=20", {"input": {}, "draft": True})
    assert (draft["status"], runs_of(api, handler)) == ("failed", [])


def test_two_failing_handlers_do_not_start_each_other_for_ever(api, watch):
    one, other = watch(api.publish(chain(FAIL))), watch(api.publish(chain(FAIL)))
    api.run(one)
    assert [api.wait(run)["status"] for run in runs_of(api, other)] == ["failed"]
    assert len(runs_of(api, one)) == 1


def test_a_handler_may_call_the_playbook_that_it_watches(api, watch):
    failing = api.publish(chain(FAIL))
    handler = watch(api.publish(chain(task("Again", "playbook", playbook=failing))), failing)
    api.run(failing)
    api.wait(runs_of(api, handler)[0])
    assert (len(runs_of(api, failing)), len(runs_of(api, handler))) == (2, 1)


def test_a_childs_failure_is_reported_once_through_its_parent(api, watch):
    handler = watch(api.publish(echo()))
    parent = api.run(api.publish(chain(task("Call", "playbook", playbook=api.publish(chain(FAIL))))))
    (run,) = runs_of(api, handler)
    assert api.wait(run)["results"]["Echo"][0]["run"]["id"] == parent["id"]


def test_a_playbook_cannot_watch_itself(api, watch):
    playbook = api.publish(echo())
    assert "its own failure" in refusal(watch, playbook, playbook)[1]
