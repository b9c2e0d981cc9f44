from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.documents import task
from tests.support.server import Refused, Server
from tests.waits.helpers import chain, only, refusal, start_waiting

FIELDS = [{"name": "hours", "type": "integer", "required": True}, {"name": "scope", "default": "host"}]


def asking(ports=("approved", "rejected"), **config):
    return chain(task("Ask", "approval", **config), branches={port: task(port, "stage") for port in ports})


def ask(api, document, input=None):
    run = start_waiting(api, api.publish(document), input)
    (approval,) = api.all(f"/api/approvals/?run={run['id']}")
    return run, f"/api/approvals/{approval['id']}/"


def test_the_run_leaves_by_the_port_of_the_choice_with_the_form(api):
    config = {"title": "Isolate {{ $.DataSource.host }}?", "details": "{{ $.DataSource }}", "fields": FIELDS}
    document = asking(["isolate", "watch"], choices=["isolate", "watch"], **config)
    run, approval = ask(api, document, {"host": "<b>db1</b>\ud800"})
    shown = api.get(approval)
    assert (shown["title"], shown["details"]) == ("Isolate <b>db1</b>\ud800?", {"host": "<b>db1</b>\ud800"})
    assert only(api, run, "Ask")["waitingFor"]["approval"] == shown["id"]

    answer = api.post(f"{approval}answer/", {"choice": "watch", "fields": {"hours": "4"}, "comment": "Busy"})[
        "answer"
    ]
    assert api.wait(run)["counts"].keys() == {"Start", "Ask", "watch"}
    assert only(api, run, "Ask")["returnData"] == answer
    assert (answer["fields"], answer["answeredBy"], answer["comment"]) == (
        {"hours": 4, "scope": "host"},
        "admin",
        "Busy",
    )
    assert any(entry["action"] == "approval.answer" for entry in api.get("/api/audit/")["results"])


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"choice": "timeout", "fields": {"hours": 1}}, "choice: Choose one of: approved, rejected"),
        ({"choice": "approved"}, "fields.hours: hours is required"),
        ({"choice": "approved", "fields": {"hours": "soon"}}, "must be a whole number"),
        (
            {"choice": "approved", "fields": {"hours": 1, "huors": 2}},
            "fields.huors: The form has no such field",
        ),
        ({"choice": "approved", "fields": [1]}, "Send an object"),
    ],
)
def test_a_bad_answer_is_refused_and_uses_up_nothing(api, body, cause):
    _, approval = ask(api, asking(fields=FIELDS))
    code, detail = refusal(api.post, f"{approval}answer/", body)
    assert code == 400
    assert cause in detail
    assert api.get(approval)["status"] == "pending"


def answer_all_at_once(api):
    run, approval = ask(api, asking())

    def answer(choice):
        try:
            return api.post(f"{approval}answer/", {"choice": choice})["answer"]["choice"]
        except Refused as refused:
            assert (refused.status, "has already answered" in refused.body["detail"]) == (409, True)

    with ThreadPoolExecutor(8) as pool:
        (counted,) = filter(None, pool.map(answer, ["approved", "rejected"] * 4))
    assert api.wait(run)["counts"].keys() == {"Start", "Ask", counted}


def test_only_the_first_answer_counts(api):
    answer_all_at_once(api)


@pytest.mark.parametrize(
    ("rule", "allowed", "refused"),
    [
        ({}, "operator", "viewer"),
        ({"role": "admin"}, "admin", "operator"),
        ({"approvers": ["Operator", "gone"]}, "operator", "admin"),
        ({"excludeStarter": True}, "operator", "admin"),
    ],
)
def test_who_may_answer(api, as_role, rule, allowed, refused):
    users = {"admin": api, "operator": as_role("operator"), "viewer": as_role("viewer")}
    run, approval = ask(api, asking(**rule))
    inbox = f"/api/approvals/?mine=true&run={run['id']}"
    assert (len(users[allowed].all(inbox)), len(users[refused].all(inbox))) == (1, 0)
    assert refusal(users[refused].post, f"{approval}answer/", {"choice": "approved"})[0] == 403
    assert users[allowed].post(f"{approval}answer/", {"choice": "approved"})["status"] == "answered"


def test_it_fails_at_once_if_nobody_could_answer(api):
    run = api.run(api.publish(asking(approvers=["nobody"])))
    assert "none of nobody is a user" in only(api, run, "Ask")["error"]["message"]


def test_the_deadline_leaves_by_timeout_or_fails(api):
    assert api.run(api.publish(asking(["timeout"], timeout=0.05)))["counts"]["timeout"] == {"done": 1}
    run = api.run(api.publish(asking(timeout=0.05)))
    assert "Nobody answered within 0.05 seconds" in only(api, run, "Ask")["error"]["message"]
    (approval,) = api.all(f"/api/approvals/?run={run['id']}&status=timedOut")
    late = refusal(api.post, f"/api/approvals/{approval['id']}/answer/", {"choice": "approved"})
    assert late == (409, "The time to answer has run out.")


def test_cancelling_the_run_withdraws_the_question(api):
    run, approval = ask(api, asking())
    api.post(f"/api/runs/{run['id']}/cancel/")
    assert api.get(approval)["status"] == "withdrawn"
    assert refusal(api.post, f"{approval}answer/", {"choice": "approved"})[0] == 409


@pytest.mark.parametrize("choices", [["yes", "yes"], ["timeout"], ["error"], []])
def test_choices_must_make_ports(api, choices):
    assert "choices" in refusal(api.publish, asking([], choices=choices))[1]


def test_it_outlives_a_crash(tmp_path):
    with Server(tmp_path) as server:
        run, approval = ask(server.api, asking())
        server.kill()
        server.start().api.post(f"{approval}answer/", {"choice": "approved"})
        assert server.api.wait(run)["counts"]["approved"] == {"done": 1}
