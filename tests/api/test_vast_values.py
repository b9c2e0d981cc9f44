"""A Merge of whole playbook data holds the input for each item: little in memory, gigabytes as text."""

import json
import resource

import pytest
from websockets.sync.client import connect

from tests.api.helpers import refusal
from tests.support.documents import chain, each, merge, task
from tests.support.server import Server

SOURCE = {"items": list(range(3000)), "text": "x" * 1_000_000}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("vast")) as running:
        resource.prlimit(running.process.pid, resource.RLIMIT_DATA, (2**30, 2**30))
        yield running


@pytest.fixture(scope="module")
def vast(server):
    playbook = server.api.publish(chain(each(), merge("All")))
    return server.api.run(playbook, SOURCE)


def test_the_answer_to_a_wait_leaves_it_out(vast):
    assert vast["status"] == "succeeded"
    assert "ANABRANCH_MAX_RESULTS_BYTES" in vast["resultsOmitted"]


def test_a_cell_of_an_export_says_how_to_get_it(server, vast):
    table = server.api.get(f"/api/runs/{vast['id']}/export/?format=csv").decode()
    assert table.count("Export as JSON to get this") == 1


def test_a_socket_says_that_it_is_too_large(server, vast):
    address = f"{server.url.replace('http', 'ws')}/ws/runs/{vast['id']}/"
    with connect(
        address, additional_headers={"Authorization": f"Bearer {server.token}"}, max_size=None
    ) as socket:
        socket.send(json.dumps({"watch": "All"}))
        watched = (one for _ in range(20) for one in json.loads(socket.recv(30))["instances"])
        assert "Get it with REST" in next(one for one in watched if one["status"] == "done")["truncated"]


def test_a_parent_is_not_handed_it(server, vast):
    call = task("Call", "playbook", playbook=vast["playbook"], input="{{ $.DataSource }}")
    assert "ANABRANCH_MAX_VALUE_BYTES" in server.api.run(server.api.publish(chain(call)), SOURCE)["error"]


def test_it_is_not_made_into_a_message_or_the_data_for_one_task(server):
    api = server.api
    playbook = api.publish(chain(each(), merge("All"), task("Stop", "fail", message="{{ $.All.rawData }}")))
    run = api.run(playbook, SOURCE)
    assert "larger than the limit" in run["error"]
    alone = refusal(400, api.post, f"/api/playbooks/{playbook}/runs/", {"task": "Stop", "fromRun": run["id"]})
    assert "ANABRANCH_MAX_VALUE_BYTES" in str(alone)
