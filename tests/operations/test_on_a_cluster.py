"""Status, metrics, retention and signing in, on PostgreSQL, and with Redis down."""

import json
from http.cookiejar import CookieJar
from urllib.error import HTTPError
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

import pytest

from tests.support.cluster import Cluster, missing_programs
from tests.support.documents import task
from tests.support.programs import lacking
from tests.support.server import ADMIN, PASSWORD, eventually
from tests.waits.helpers import chain, echo, start_waiting


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    if missing := missing_programs():
        lacking(f"Not installed: {', '.join(missing)}")
    with Cluster(tmp_path_factory.mktemp("cluster"), workers=1) as running:
        yield running


def metrics(api):
    lines = api.get("/metrics").decode().splitlines()
    return dict(line.removeprefix("anabranch_").rsplit(" ", 1) for line in lines if line[0] != "#")


def test_runs_are_counted_and_the_ended_ones_removed(cluster):
    api = cluster.api
    api.run(api.publish(echo()), {"some": "words"})
    api.run(api.publish(chain(task("No", "fail", message="No"))))
    draft = api.post("/api/playbooks/", {"document": echo()})["id"]
    api.post(f"/api/playbooks/{draft}/runs/?wait=20", {"input": {}, "draft": True})
    waiting = start_waiting(api, api.publish(chain(task("Ask", "approval"))))

    status, found = api.get("/api/status/"), metrics(api)
    assert status["database"].startswith("PostgreSQL") and status["databaseBytes"] > 0
    assert (status["runs"]["waiting"], status["redisAnswers"]) == (1, True)
    assert [found[f'runs{{status="{one}"}}'] for one in ("succeeded", "failed")] == ["2.0", "1.0"]
    assert float(found["workers"]) == len(status["workers"]) > 0

    cluster.server.env |= {"ANABRANCH_KEEP_RUNS_DAYS": "0.000001", "ANABRANCH_KEEP_AUDIT_DAYS": "0.000001"}
    tidier = cluster.add_worker()
    eventually(lambda: not api.all("/api/audit/"), what="retention")
    assert [run["id"] for run in api.all("/api/runs/")] == [waiting["id"]]
    assert "Traceback" not in tidier.output()


def test_an_admin_can_sign_in_and_see_that_redis_is_down(cluster):
    cluster.redis.kill()
    cookies = CookieJar()
    browser, url = build_opener(HTTPCookieProcessor(cookies), ProxyHandler({})), cluster.server.url

    def sign_in(password):
        browser.open(f"{url}/api/session/").close()
        token = next(cookie.value for cookie in cookies if cookie.name == "csrftoken")
        body = json.dumps({"username": ADMIN, "password": password}).encode()
        headers = {"Content-Type": "application/json", "X-CSRFToken": token}
        try:
            with browser.open(Request(f"{url}/api/session/", body, headers)) as reply:
                return reply.status
        except HTTPError as error:
            with error:
                return error.status

    assert sign_in(PASSWORD) == 200
    with browser.open(f"{url}/api/status/") as reply:
        assert json.load(reply)["redisAnswers"] is False
    assert metrics(cluster.api)["redis_up"] == "0.0"
    assert [sign_in("wrong") for _ in range(6)] == [400] * 5 + [429]
