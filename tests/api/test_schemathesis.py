"""Generated requests to every route get no 5xx, and no answer that departs from the schema.

For a longer search: FUZZ_EXAMPLES=200 FUZZ_SEED=7 pytest tests/api/test_schemathesis.py
"""

import os
import uuid
from functools import cache

import pytest
import requests
import schemathesis
from drf_spectacular.validation import validate_schema
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from tests.api.helpers import instances
from tests.support.documents import chain, echo, task
from tests.support.http_mock import HttpMock
from tests.support.server import PASSWORD, Server, eventually

EXAMPLES, SEED = int(os.environ.get("FUZZ_EXAMPLES", 8)), int(os.environ.get("FUZZ_SEED", 1))
CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]
# A generated address is stored but never used: only connections and playbooks made here are tried or run.
# Should that change, this stops the server before it looks up or calls anything but loopback.
LOOPBACK_ONLY = """
import sys
def guard(event, arguments):
    if event in ("socket.getaddrinfo", "socket.gethostbyname", "socket.connect"):
        place = arguments[1][0] if event == "socket.connect" else arguments[0]
        if place not in ("127.0.0.1", b"127.0.0.1"):
            print("LEFT LOOPBACK", place, flush=True)
            raise PermissionError(place)
sys.addaudithook(guard)
"""
RICH = chain(
    task("Each", "unwind", items=[1, 2, 3]),
    task("Split", "split"),
    task("Check", "fail", message="Two", when="{{ $.Each.returnData == 2 }}") | {"inside": "Split"},
    task("Join", "join", split="Split"),
    task("All", "merge", condition={"groupBy": "Playbook Instance"}),
    tags=["fuzz"],
)
WAITING = chain(task("Ask", "approval"), task("Meet", "correlate", domain="fuzz", requiredMergeIds="a,b"))
WAITING["links"][1]["from"] = "Start"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    guarded = Server(tmp_path_factory.mktemp("fuzz"), {"ANABRANCH_MAX_WAIT_SECONDS": "1"})
    guarded.command[2] = LOOPBACK_ONLY + guarded.command[2]
    with guarded, HttpMock() as guarded.service:
        yield guarded
        assert "LEFT LOOPBACK" not in guarded.output()
        assert "Traceback" not in guarded.output(), guarded.output()


@pytest.fixture(scope="module")
def schema(server):
    """Closed, so that a field which is sent and not described is a departure too."""
    described = server.api.get("/api/schema/")
    validate_schema(described)
    for name, component in described["components"]["schemas"].items():
        if "properties" in component and not name.endswith("Request"):
            component.setdefault("additionalProperties", False)
    return schemathesis.openapi.from_dict(described)


def real_parameters(api, server, resource):
    """New things for a path to name. Generated ids would find nothing, and so try little."""
    name = uuid.uuid4().hex

    def made(address, **body):
        return {"id": api.post(f"/api/{address}/", body)["id"]}

    def waiting(kind):
        run = api.run(api.publish(WAITING), {"taskId": uuid.uuid4().hex, "mergeId": "a"}, wait=0)
        eventually(lambda: api.get(f"/api/runs/{run['id']}/")["status"] == "waiting")
        [instance] = instances(api, run, f"task={'Ask' if kind == 'approval' else 'Meet'}")
        return (
            run,
            instance,
            api.get(f"/api/runs/{run['id']}/instances/{instance['id']}/")["waitingFor"][kind],
        )

    match resource:
        case "playbooks":
            playbook = api.publish(RICH)
            api.run(playbook)
            return [{"id": playbook, "number": 1}]
        case "runs":
            ended = api.run(api.publish(RICH))
            pairs = [
                (ended, instances(api, ended, "task=Join")[1]),
                waiting("approval")[:2],
                waiting("correlation")[:2],
            ]
            return [{"id": run["id"], "instance": instance["id"]} for run, instance in pairs]
        case "approvals":
            return [{"id": waiting("approval")[2]}]
        case "correlations":
            return [{"key": waiting("correlation")[2]}]
        case "triggers":
            address = f"playbooks/{api.publish(echo())}/triggers"
            return [
                made(address, kind="webhook"),
                made(address, kind="schedule", every=86400),
                made(address, kind="failure"),
            ]
        case "connections":
            return [made("connections", name=name, baseUrl=server.service.url)]
        case "saved-tasks":
            return [made("saved-tasks", name=name, task={"type": "stage"})]
        case "users":
            return [made("users", username=name, role="viewer", password=PASSWORD)]
        case "tokens":
            return [made("tokens", name=name)]
        case "invitations":
            return [made("invitations", name=name, role="viewer")]
    raise AssertionError(f"Say here how to make one of {resource}")


def fuzz(operation, real, server, session):
    cases = [operation.as_strategy(mode) for mode in GenerationMode]
    wanted = [parameter.name for parameter in operation.path_parameters]
    required = {"split": "Split", "field": "rawData"}
    query = {one.name: required[one.name] for one in operation.query if one.is_required}

    def send(case):
        case.call_and_validate(
            server.url, session, {"Authorization": f"Bearer {server.token}"}, checks=CHECKS
        )

    body = operation.definition.raw.get("requestBody", {}).get("content", {}).get("application/json", {})
    examples = [
        {"body": one["value"], "media_type": "application/json"} for one in body.get("examples", {}).values()
    ]
    for parameters in real:
        for example in examples or [{}]:
            send(
                operation.Case(
                    path_parameters={name: parameters[name] for name in wanted}, query=query, **example
                )
            )

    @seed(SEED)
    @settings(
        max_examples=EXAMPLES,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(st.one_of(cases), st.sampled_from([*real, *real, *real, None]))
    def generated(case, parameters):
        if parameters:
            case.path_parameters = {name: parameters[name] for name in wanted}
        send(case)

    if wanted or list(operation.query) or operation.body:
        generated()


@pytest.mark.timeout(30 * EXAMPLES)
def test_every_route(schema, api, server, subtests):
    operations = [result.ok() for result in schema.get_all_operations()]
    assert len(operations) > 80
    unchanging = cache(real_parameters)
    with requests.Session() as session:
        session.trust_env = False
        # Lists come last, when there is something of every kind in them.
        for operation in sorted(operations, key=lambda one: one.method == "get"):
            with subtests.test(operation.label):
                make = unchanging if operation.method == "get" else real_parameters
                real = make(api, server, operation.path.split("/")[2]) if "{" in operation.path else [{}]
                fuzz(operation, real, server, session)
