"""Each limit, just under and far over, on a server whose limits are set low and whose memory is capped."""

import http.client
import json
import re
import resource
import socket
import uuid
from dataclasses import fields as limit_fields

import pytest

from playbooks.limits import Limits, setting_name
from tests.api.helpers import anabranch, create, fan_out, refusal, write
from tests.support.documents import chain, echo, task
from tests.support.server import ROOT, Refused, Server, environment

LOW = {
    "body_bytes": 2_000_000,
    "nesting": 30,
    "document_bytes": 500_000,
    "tasks": 20,
    "items": 500,
    "instances": 2_000,
    "value_bytes": 100_000,
    "expression_steps": 1_000,
    "results_bytes": 50_000,
    "wait_seconds": 2,
    "page_size": 50,
    "reruns_at_once": 3,
    "webhooks_per_second": 5,
}
MEMORY_CAP = 2 << 30

pytestmark = pytest.mark.timeout(60)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    settings = {setting_name(name): str(value) for name, value in LOW.items()}
    with Server(tmp_path_factory.mktemp("limits"), settings) as running:
        if hasattr(resource, "prlimit"):
            resource.prlimit(running.process.pid, resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
        yield running


def ended(api, document, source=None):
    run = api.run(api.publish(document), source)
    while not run["finishedAt"]:
        run = api.wait(run)
    return run


def assert_names(limit, message):
    assert f"{LOW[limit]:,}" in message


def test_body_bytes(api, server):
    address = f"/api/playbooks/{api.publish(chain())}/runs/"
    assert api.post(address, b'{"input":"%s"}' % (b"x" * (LOW["body_bytes"] - 12)))["id"]
    with socket.create_connection(("127.0.0.1", server.port), timeout=30) as connection:
        # The refusal comes although none of the body has been sent.
        connection.sendall(
            f"POST {address} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {10**11}\r\n\r\n".encode()
        )
        reply = http.client.HTTPResponse(connection)
        reply.begin()
        assert reply.status == 413
        assert_names("body_bytes", reply.read().decode())


def test_nesting(api):
    def nested(levels):
        return b'{"input":%s}' % (b"[" * (levels - 1) + b"]" * (levels - 1))

    address = f"/api/playbooks/{api.publish(echo())}/runs/?wait=2"
    assert api.post(address, nested(LOW["nesting"]))["id"]
    for levels in (LOW["nesting"] + 1, 900_000):
        assert_names("nesting", refusal(400, api.post, address, nested(levels))["detail"])


def test_document_bytes(api):
    playbook = create(api, {"x": "x" * (LOW["document_bytes"] - 8)})
    address, large = f"/api/playbooks/{playbook['id']}/", {"x": "x" * 3 * LOW["document_bytes"]}
    assert_names(
        "document_bytes", refusal(413, api.patch, address, {"document": large, "revision": 1})["detail"]
    )
    assert api.get(address) == playbook


def test_tasks(api):
    def of(count):
        return chain(*(task(f"T{number}", "stage") for number in range(count - 1)))

    assert ended(api, of(LOW["tasks"]))["status"] == "succeeded"
    assert_names("tasks", refusal(400, api.publish, of(5000))["detail"])


def test_items(api):
    assert ended(api, fan_out(), [0] * LOW["items"])["status"] == "succeeded"
    assert_names("items", ended(api, fan_out(), [0] * 500_000)["error"])


def test_instances(api):
    each = [task(f"Each {number}", "unwind", items="{{ $.DataSource }}") for number in range(5)]
    assert ended(api, chain(*each[:2], task("End", "stage")), [0] * 43)["status"] == "succeeded"
    assert_names("instances", ended(api, chain(*each), [0] * 500)["error"])


def test_value_bytes(api):
    document = chain(task("Build", "set", value="{{ ('x' * $.DataSource) | length }}"))
    assert ended(api, document, LOW["value_bytes"])["status"] == "succeeded"
    assert_names("value_bytes", ended(api, document, 10**11)["error"])


def test_expression_steps(api):
    loops = "{% for turn in range($.DataSource) %}" * 3 + "." + "{% endfor %}" * 3
    document = chain(task("Loop", "set", value=loops))
    assert ended(api, document, 9)["results"] == {"Loop": ["." * 9**3]}
    assert_names("expression_steps", ended(api, document, 999)["error"])


def test_results_bytes(api):
    assert "results" in ended(api, echo(), "x" * (LOW["results_bytes"] - 20))
    run = ended(api, fan_out(), ["x" * 3000] * 500)
    assert "results" not in run
    assert_names("results_bytes", run["resultsOmitted"])
    assert api.get(f"/api/runs/{run['id']}/export/?task=All") == [["x" * 3000] * 500]


def test_wait_seconds(api):
    run = api.run(api.publish(chain(task("Wait", "delay", seconds=600))), wait=10**9)
    assert run["status"] in ("running", "waiting")


def test_page_size(api):
    address = f"/api/runs/{ended(api, fan_out(), [0] * 60)['id']}/instances/?task=Work&limit="
    for limit in (LOW["page_size"], 10**9):
        assert len(api.get(f"{address}{limit}")["results"]) == LOW["page_size"]
        assert len(api.all(f"{address}{limit}")) == 60


def test_reruns_at_once(api):
    runs = [str(uuid.uuid4()) for _ in range(20_000)]
    assert len(api.post("/api/runs/rerun/", {"runs": runs[:3]})["results"]) == 3
    assert_names("reruns_at_once", refusal(400, api.post, "/api/runs/rerun/", {"runs": runs})["detail"])


def test_webhooks_per_second(api):
    url = api.post(f"/api/playbooks/{api.publish(chain())}/triggers/", {"kind": "webhook"})["url"]
    for _ in range(LOW["webhooks_per_second"]):
        api.post(url)
    with pytest.raises(Refused) as caught:
        for _ in range(500):
            api.post(url)
    assert caught.value.status == 429
    assert_names("webhooks_per_second", json.dumps(caught.value.body))


def test_a_limit_that_is_no_number_is_refused_at_start(tmp_path):
    env = environment(tmp_path, {"ANABRANCH_MAX_TASKS": "many"})
    done = anabranch("check", write(tmp_path / "echo.json", echo()), env=env)
    assert (done.returncode, done.stderr) == (
        1,
        "ANABRANCH_MAX_TASKS must be a whole number above 0, not 'many'.\n",
    )


def test_the_docs_give_every_limit_with_its_default():
    rows = re.findall(
        r"^\| `(\w+)` \| ([\d,]+)( MiB)? \|", (ROOT / "docs/limits.md").read_text(), re.MULTILINE
    )
    stated = {name: int(number.replace(",", "")) << (20 if unit else 0) for name, number, unit in rows}
    assert stated == {setting_name(field.name): field.default for field in limit_fields(Limits)}
