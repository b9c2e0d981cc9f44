import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.api.helpers import anabranch, write
from tests.support.documents import chain, echo, task
from tests.support.server import ROOT, environment


def test_check_tells_errors_from_warnings(tmp_path):
    doubtful = echo()
    doubtful["tasks"].append(task("Alone", "stage"))
    good, doubtful = write(tmp_path / "good.json", echo()), write(tmp_path / "doubtful.json", doubtful)
    done = anabranch("check", good, doubtful)
    assert done.returncode == 0
    assert f"{good}: ok\n{doubtful}: warning: Alone: " in done.stdout
    assert "Fix: " in done.stdout
    assert anabranch("check", "--strict", doubtful).returncode == 1

    bad, torn = write(tmp_path / "bad.json", chain(task("A", "delay"))), tmp_path / "torn.json"
    torn.write_text('{"format": ')
    done = anabranch("check", "--json", bad, torn, tmp_path / "absent.json")
    [invalid], [malformed], [absent] = json.loads(done.stdout).values()
    assert (done.returncode, invalid["task"], invalid["field"]) == (1, "A", "config.seconds")
    assert "line 1, column 12" in malformed["message"]
    assert "No such file" in absent["message"]


def test_test_says_which_saved_tests_fail(tmp_path):
    right = {"name": "Right", "input": 1, "results": {"Echo": [1]}}
    assert anabranch("test", write(tmp_path / "a.json", echo(tests=[right]))).returncode == 0
    done = anabranch(
        "test", write(tmp_path / "a.json", echo(tests=[right, right | {"name": "Wrong", "input": 2}]))
    )
    assert done.returncode == 1
    assert "Right: passed" in done.stdout
    assert "Wrong: FAILED\n    " in done.stdout


@pytest.mark.parametrize("command", ["--help", "check", "test"])
def test_file_commands_load_no_server_and_make_no_data_folder(tmp_path, command):
    file = write(tmp_path / "a.json", chain(task("Call", "http", url="http://127.0.0.1:9/")))
    done = anabranch(command, file, env=environment(tmp_path, {"PYTHONPROFILEIMPORTTIME": "1"}))
    imported = {line.rpartition("|")[2].strip().partition(".")[0] for line in done.stderr.splitlines()}
    assert (done.returncode, "playbooks" in imported) == (0, True)
    assert imported.isdisjoint({"django", "celery", "twisted", "rest_framework"})
    assert not (tmp_path / "data").exists()


def test_commands_that_start_at_once_on_an_empty_folder_all_succeed(tmp_path):
    def add(name):
        return anabranch("user", "add", name, "--role", "viewer", "--no-password", env=environment(tmp_path))

    with ThreadPoolExecutor() as pool:
        results = list(pool.map(add, "abc"))
    assert [done.returncode for done in results] == [0] * 3, [done.stderr for done in results]


def test_manage_py_offers_our_commands_and_djangos(tmp_path):
    def manage(*words):
        command = [sys.executable, ROOT / "manage.py", *words]
        return subprocess.run(
            command, env=environment(tmp_path), capture_output=True, text=True, check=True
        ).stdout

    assert manage("check", write(tmp_path / "a.json", echo())).endswith("a.json: ok\n")
    assert manage("makemigrations", "--check", "--dry-run") == "No changes detected\n"
