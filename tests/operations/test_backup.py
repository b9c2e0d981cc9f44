"""Real servers: a backup taken while one serves is restored into another, which carries on."""

import stat
import subprocess
from compression import zstd
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from tests.accounts.helpers import HELLO
from tests.support.cluster import Cluster, missing_programs
from tests.support.documents import chain, task
from tests.support.http_mock import HttpMock
from tests.support.programs import lacking
from tests.support.server import PROGRAM, Api, Server, environment, eventually

ODD = {"z": 2**70, "a": "é\0\ud800"}
ASK_THEN_CALL = chain(
    task("Ask", "approval", title="Go on?", choices=["yes"]),
    branches={"yes": task("Call", "http", url="/whoami", connection="Intel")},
    name="Ask, then call",
)


@pytest.fixture(scope="module")
def service():
    with HttpMock() as mock:
        mock.on("/whoami", {"ok": True})
        yield mock


@pytest.fixture(scope="module")
def taken(tmp_path_factory, service):
    folder = tmp_path_factory.mktemp("original")
    with Server(folder) as server, ThreadPoolExecutor(1) as background:
        api = server.api
        auth = {"kind": "bearer", "secret": "s3cr3t-x"}
        api.post("/api/connections/", {"name": "Intel", "baseUrl": service.url, "auth": auth})
        hello = api.publish(HELLO)
        server.ended = api.run(hello, ODD)
        api.run(hello, "ticket-4711")
        server.waiting = api.run(api.publish(ASK_THEN_CALL), wait=0)
        eventually(lambda: api.get("/api/approvals/")["results"])
        server.file = folder / "taken.backup"
        writing = background.submit(server.cli, "backup", server.file)
        while not writing.done():
            api.run(hello, wait=0.05)
        writing.result()
    return server


def restore(folder, file):
    return subprocess.run(
        [*PROGRAM, "restore", file], env=environment(folder), capture_output=True, text=True
    )


@contextmanager
def restored_on_sqlite(folder, file):
    assert restore(folder, file).returncode == 0
    with Server(folder, admin=False) as server:
        yield server


@contextmanager
def restored_on_postgres(folder, file):
    if missing := missing_programs():
        lacking(f"Not installed: {', '.join(missing)}")
    with Cluster(folder, workers=0, admin=False) as cluster:
        cluster.server.cli("restore", file)
        cluster.add_worker()
        yield cluster.server


@pytest.mark.parametrize("restored", [restored_on_sqlite, restored_on_postgres])
def test_a_restored_server_has_everything_and_carries_on(restored, taken, service, tmp_path):
    with restored(tmp_path / "new", taken.file) as server:
        api = Api(server.url, taken.token)
        assert api.wait(taken.ended) == taken.ended
        assert list(taken.ended["results"]["Echo"][0].items()) == list(ODD.items())
        assert len(api.all("/api/runs/?q=4711")) == 1

        [approval] = api.all("/api/approvals/")
        service.requests.clear()
        api.post(f"/api/approvals/{approval['id']}/answer/", {"choice": "yes"})
        assert api.wait(taken.waiting)["status"] == "succeeded"
        assert [seen.headers["Authorization"] for seen in service.requests] == ["Bearer s3cr3t-x"]

        # One snapshot: each run that it caught has its audit entry, and whatever it needs to end.
        runs = api.all("/api/runs/")
        assert {run["id"] for run in runs} == {
            one["targetId"] for one in api.all("/api/audit/?action=run.start")
        }
        eventually(lambda: {run["status"] for run in api.all("/api/runs/")} == {"succeeded"})

        server.cli("backup", tmp_path / "again.backup")
    assert f"runs: {len(runs):,}" in restore(tmp_path / "third", tmp_path / "again.backup").stdout


def test_a_backup_is_private(taken):
    assert stat.S_IMODE(taken.file.stat().st_mode) == 0o600


def test_a_damaged_backup_changes_nothing_and_a_used_database_is_refused(taken, tmp_path):
    whole, damaged = taken.file.read_bytes(), tmp_path / "damaged"
    no_end = zstd.compress(zstd.decompress(whole).removesuffix(b'{"end":true}\n'))
    for content in (whole[:-2], no_end, b"plain text"):
        damaged.write_bytes(content)
        assert "not a whole backup" in restore(tmp_path, damaged).stderr
    assert restore(tmp_path, taken.file).returncode == 0
    assert "not empty" in restore(tmp_path, taken.file).stderr
