"""`anabranch run`, as a process."""

import json
import os
import pty
import signal
import subprocess
from contextlib import suppress

import pytest

from tests.support.documents import call, chain, double, fan_out, task
from tests.support.server import PROGRAM, Server, environment


@pytest.fixture
def launch(tmp_path):
    def start(document, input=None, name="input.json", stderr=subprocess.PIPE):
        (tmp_path / "playbook.json").write_text(json.dumps(document))
        (tmp_path / name).write_text(input if isinstance(input, str) else json.dumps(input))
        command = [*PROGRAM, "run", "playbook.json", "--input", name]
        env = environment(tmp_path, {"TERM": "xterm"})
        return subprocess.Popen(
            command, cwd=tmp_path, env=env, stdout=subprocess.PIPE, stderr=stderr, text=True
        )

    return start


def outcome(process):
    out, err = process.communicate(timeout=60)
    return process.returncode, out and json.loads(out), err


def test_csv_goes_in_results_come_out_and_a_terminal_shows_progress(launch):
    ours, theirs = pty.openpty()
    document = chain(
        task("Each", "unwind", items="{{ $.DataSource }}"),
        task("[b]", "set", value="{{ $.Each.returnData.host }}"),
    )
    process = launch(document, "host,owner\na,x\nb,y\n", "hosts.csv", stderr=theirs)
    os.close(theirs)
    shown = b""
    with suppress(OSError):
        while chunk := os.read(ours, 4096):
            shown += chunk
    os.close(ours)
    assert outcome(process)[:2] == (
        0,
        {"status": "succeeded", "warnings": [], "results": {"[b]": ["a", "b"]}},
    )
    assert all(part in shown for part in (b"[b]", b"2 done", b"\x1b[", b"The run succeeded"))


def test_a_failure_is_accounted_for(launch):
    check = task(
        "Check", "fail", message="Bad \x1b[2J{{ $.Each.returnData }}", when="{{ $.Each.returnData > 1 }}"
    )
    status, printed, err = outcome(launch(fan_out(check, double()), {"items": [1, 2, 3]}))
    assert (status, printed["status"]) == (1, "failed")
    assert "Check: 1 done, 2 failed" in err
    assert "Bad \\x1b[2J2 [and 1 more]" in err


@pytest.mark.parametrize(
    ("document", "input", "cause"),
    [(chain(task("What", "unknown")), {}, "What"), (chain(), '{"a": ', "input.json")],
)
def test_bad_input_is_named(launch, document, input, cause):
    status, printed, err = outcome(launch(document, input))
    assert (status, printed, cause in err, "Traceback" in err) == (2, "", True, False)


def test_ctrl_c_cancels(launch, service):
    process = launch(fan_out(call(service)), {"items": ["held"]})
    service.wait_for_calls(1)
    process.send_signal(signal.SIGINT)
    status, printed, _ = outcome(process)
    assert (status, printed["status"]) == (130, "cancelled")


def test_a_wait_for_another_run_fails_and_says_why(launch):
    document = chain(task("Both", "correlate", domain="d", requiredMergeIds="1, 2"))
    status, _, err = outcome(launch(document, {"taskId": "t", "mergeId": "1"}))
    assert (status, "anabranch run" in err) == (1, True)


def test_it_uses_the_data_folders_connections_and_playbooks_and_leaves_no_run(launch, tmp_path, service):
    with Server(tmp_path) as server:
        connection = {
            "name": "Echo",
            "baseUrl": service.url,
            "auth": {"kind": "bearer", "secret": "s3cret-token"},
        }
        server.api.post("/api/connections/", connection)
        server.api.publish(chain(task("Get", "http", url="/hello", connection="Echo"), name="Child"))
        status, printed, err = outcome(launch(chain(task("Sub", "playbook", playbook="Child")), {}))
        assert status == 0, err
        assert "hello" in json.dumps(printed["results"])
        assert server.api.all("/api/runs/") == []
