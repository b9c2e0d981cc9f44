"""Real `anabranch` processes on scratch data, and a small REST client."""

import http.client
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

from tests.support.ports import reserve_port

ROOT = Path(__file__).parents[2]
PROGRAM = [sys.executable, "-c", "from playbooks.cli import main; main()"]
ADMIN, PASSWORD = "admin", "a-long-test-password-7"


def eventually(check, seconds=30, what="the condition"):
    """Return the first true value that `check` gives."""
    deadline = time.monotonic() + seconds
    while not (found := check()):
        assert time.monotonic() < deadline, f"Waited {seconds} s in vain for {what}"
        time.sleep(0.02)
    return found


def environment(folder, settings=None):
    ours = {name: value for name, value in os.environ.items() if not name.startswith("ANABRANCH_")}
    if static := os.environ.get("ANABRANCH_STATIC_DIR"):
        ours["ANABRANCH_STATIC_DIR"] = static
    ours |= {"ANABRANCH_DATA_DIR": str(Path(folder) / "data"), "ANABRANCH_ALLOWED_NETWORKS": "127.0.0.0/8"}
    return ours | {"PYTHONPATH": str(ROOT)} | (settings or {})


class Refused(AssertionError):
    def __init__(self, method, path, status, body):
        super().__init__(f"{method} {path} answered {status}: {str(body)[:1000]}")
        self.status, self.body = status, body


class Api:
    """Each thread keeps its own connection open. Anything but a 2xx raises `Refused`."""

    def __init__(self, url, token):
        self.url, self.token = url, token
        self._local = threading.local()

    def call(self, method, path, body=None, headers=None):
        data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"} | (
            headers or {}
        )
        kept = vars(self._local).pop("connection", None)
        connection = kept or http.client.HTTPConnection(urlsplit(self.url).netloc, timeout=320)
        try:
            connection.request(method, path.removeprefix(self.url), data, headers)
            reply = connection.getresponse()
            content = reply.read()
        except OSError, http.client.HTTPException:
            connection.close()
            raise
        self._local.connection = connection
        if content and "json" in reply.headers.get("Content-Type", ""):
            content = json.loads(content)
        if reply.status >= 300:
            raise Refused(method, path, reply.status, content)
        return content

    def get(self, path):
        return self.call("GET", path)

    def post(self, path, body=None, headers=None):
        return self.call("POST", path, {} if body is None else body, headers)

    def patch(self, path, body):
        return self.call("PATCH", path, body)

    def delete(self, path):
        return self.call("DELETE", path)

    def all(self, path):
        found = []
        while path:
            page = self.get(path)
            found += page["results"]
            path = page["next"]
        return found

    def publish(self, document):
        playbook = self.post("/api/playbooks/", {"document": document})["id"]
        self.post(f"/api/playbooks/{playbook}/publish/")
        return playbook

    def run(self, playbook, input=None, wait=20):
        body = {"input": {} if input is None else input}
        return self.post(f"/api/playbooks/{playbook}/runs/?wait={wait}", body)

    def wait(self, run, seconds=30):
        return self.get(f"/api/runs/{run['id']}/?wait={seconds}")


class Process:
    """A program that can be killed and started again. Its output goes to `log`."""

    def __init__(self, command, log, env=None, **options):
        self.command, self.log, self.env, self._options = (
            [str(word) for word in command],
            Path(log),
            env,
            options,
        )
        self.process = None

    def start(self):
        with self.log.open("ab") as log:
            self._logged_before = log.tell()
            self.process = subprocess.Popen(
                self.command, env=self.env, stdout=log, stderr=log, **self._options
            )
        return self

    def output(self):
        """Since the latest start."""
        return self.log.read_bytes()[self._logged_before :].decode(errors="replace")

    def wait_for_output(self, text):
        def seen():
            assert self.process.poll() is None, f"{self.command} ended:\n{self.output()}"
            return text in self.output()

        eventually(seen, 90, f"{text!r} in {self.log}")
        return self

    def send(self, number):
        self.process.send_signal(number)

    def stop(self, number=signal.SIGINT):
        """Return the exit status."""
        if self.process.poll() is None:
            self.send(signal.SIGCONT)
            self.send(number)
        try:
            return self.process.wait(40)
        finally:
            self.process.kill()

    def kill(self):
        self.stop(signal.SIGKILL)


class Server(Process):
    """`with Server(tmp_path) as server:` gives `url`, `token` and `api`, for the user `ADMIN`."""

    def __init__(self, folder, env=None, admin=True, port=None):
        self.folder, self.port = Path(folder), port or reserve_port()
        self.folder.mkdir(parents=True, exist_ok=True)
        log = self.folder / f"serve-{self.port}.log"
        super().__init__([*PROGRAM, "serve", "--port", self.port], log, environment(folder, env))
        self.url, self.token = f"http://127.0.0.1:{self.port}", None
        if admin and "ANABRANCH_DATABASE_URL" in self.env:
            self.add_admin()
        elif admin:
            prepared, self.token = _data_with_admin()
            shutil.copytree(Path(prepared.name, "data"), self.folder / "data")

    def add_admin(self):
        self.cli("user", "add", ADMIN, "--role", "admin", "--password-stdin", input=PASSWORD)
        self.token = self.cli("token", "create", ADMIN)

    def cli(self, *words, input=None):
        done = subprocess.run([*PROGRAM, *words], env=self.env, input=input, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def start(self):
        super().start().wait_for_output("Anabranch is at")
        self.api = Api(self.url, self.token)
        self.api.get("/healthz")
        return self

    def __enter__(self):
        try:
            return self.start()
        except BaseException:
            self.kill()
            raise

    def __exit__(self, *_):
        self.stop()


@cache
def _data_with_admin():
    """A folder for each server to copy, and its token. Migrating and hashing a password take seconds."""
    folder = tempfile.TemporaryDirectory(prefix="anabranch-prepared-")
    server = Server(folder.name, admin=False)
    server.add_admin()
    return folder, server.token
