import uuid

import pytest
from django.db import OperationalError, connection

from tests.api.helpers import fields, refusal
from tests.support.documents import echo


@pytest.fixture(scope="module")
def playbook(server):
    return server.api.publish(echo())


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b'{"input":\n  {"a": 1,}}', "line 2, column 10"),
        (b'{"input": "never closed', "line 1, column 11"),
        (b'{"input": "\xff"}', "byte 11"),
        (b'{"input": NaN}', "NaN is not a finite number"),
        (b'{"input": 1e400}', "1e400 is not a finite number"),
        (b'{"input": %s}' % (b"9" * 5000), "4,300 digits"),
        (b"[1, 2]", "Expected a dictionary"),
        (b"null", "No data"),
        (b'{"alerts": []}', "alerts: Unknown field. A run's data goes in `input`"),
        (b'{"data": {}}', "data: This goes with `task`"),
    ],
    ids=range(10),
)
def test_a_bad_body_is_refused_with_its_cause_and_starts_no_run(api, playbook, body, cause):
    assert cause in refusal(400, api.post, f"/api/playbooks/{playbook}/runs/", body)["detail"]
    assert api.all(f"/api/runs/?playbook={playbook}") == []


@pytest.mark.parametrize("wait", ["-1", "nan", "soon"])
def test_a_bad_wait_starts_no_run(api, playbook, wait):
    assert fields(refusal(400, api.run, playbook, {}, wait)) == ["wait"]
    assert api.all(f"/api/runs/?playbook={playbook}") == []


@pytest.mark.parametrize(
    "query", ["status=lost", "playbook=7", "since=yesterday", "limit=0", "q=%00", "cursor=cD14"]
)
def test_a_bad_filter_is_named(api, query):
    assert fields(refusal(400, api.get, f"/api/runs/?{query}")) == [query.partition("=")[0]]


def test_missing_fields_are_named(api, playbook):
    assert fields(refusal(400, api.patch, f"/api/playbooks/{playbook}/", {})) == ["document", "revision"]
    assert "must be an object" in refusal(400, api.post, "/api/playbooks/", {"document": "{}"})["detail"]


def test_every_refusal_has_the_same_shape(api):
    missing = uuid.uuid4()
    errors = [
        refusal(404, api.get, f"/api/runs/{missing}/"),
        refusal(404, api.get, "/api/runs"),
        refusal(405, api.delete, "/api/runs/"),
        refusal(
            415, api.post, "/api/playbooks/", b"a=1", {"Content-Type": "application/x-www-form-urlencoded"}
        ),
        refusal(401, api.call, "GET", "/api/runs/", None, {"Authorization": "Bearer wrong"}),
    ]
    assert all(error["errors"] == [{"field": None, "message": error["detail"]}] for error in errors)
    assert str(missing) in errors[0]["detail"]
    assert "slash" in errors[1]["detail"]


def test_a_database_that_is_away_is_a_503_that_says_to_retry(client, db):
    def away(*_):
        raise OperationalError("disk full")

    with connection.execute_wrapper(away):
        reply = client.post(
            "/api/session/", {"username": "a", "password": "b"}, content_type="application/json"
        )
    assert (reply.status_code, reply["Retry-After"]) == (503, "1")
