"""Under `anabranch run`, no person and no other run will come."""

import json
import subprocess

import pytest

from tests.support.documents import task
from tests.support.server import PROGRAM, ROOT
from tests.waits.helpers import chain, echo


@pytest.fixture
def run(server, tmp_path):
    def run_file(document, *options):
        (tmp_path / "playbook.json").write_text(json.dumps(document))
        command = [*PROGRAM, "run", tmp_path / "playbook.json", *options]
        done = subprocess.run(command, env=server.env, capture_output=True, text=True, timeout=60)
        return json.loads(done.stdout), " ".join(done.stderr.split())

    return run_file


def test_an_approval_fails_and_says_why(run):
    result, told = run(chain(task("Ask", "approval", timeout=3600)))
    assert result["status"] == "failed"
    assert "Only a person can answer" in told


def test_a_correlate_that_lacks_an_id_fails_and_says_why(run):
    meet = task("Meet", "correlate", domain="d", requiredMergeIds="a, b")
    result, told = run(chain(meet, sampleInput={"taskId": 1, "mergeId": "a"}), "--sample")
    assert result["status"] == "failed"
    assert 'waits for "b", which only another run could bring' in told


def test_a_child_comes_from_the_data_folder(api, run):
    api.publish(child := echo())
    result, _ = run(chain(task("Call", "playbook", playbook=child["name"], input=5)))
    assert result["results"] == {"Call": [{"Echo": [5]}]}


def test_the_saga_example_completes_one_order_and_refunds_the_other(run):
    result, _ = run(json.loads((ROOT / "playbooks/examples/correlate-saga.json").read_text()), "--sample")
    assert result["results"] == {
        "Confirm": [{"order": "1001", "paid": 40, "tracking": "T-77"}],
        "Refund": [{"order": "1002", "refund": 15, "neverCame": ["shipping"]}],
    }
