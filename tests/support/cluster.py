"""A cluster on this machine, from the installed PostgreSQL and Redis. `make cluster` runs this module."""

import os
import secrets
import shutil
import signal
import subprocess
import sys
import tempfile
from argparse import ArgumentParser
from contextlib import ExitStack
from glob import glob
from pathlib import Path

from tests.support.ports import reserve_port
from tests.support.server import PROGRAM, Process, Server


def find_program(name):
    """Debian keeps PostgreSQL's programs off the path."""
    return shutil.which(name) or max(glob(f"/usr/lib/postgresql/*/bin/{name}"), default=None)


def missing_programs():
    return [name for name in ("initdb", "postgres", "redis-server") if not find_program(name)]


class Postgres(Process):
    def __init__(self):
        # PostgreSQL refuses to run as root, and its user must be able to reach its folder.
        self.folder = Path(tempfile.mkdtemp(prefix="anabranch-postgres-"))
        options = {"cwd": self.folder, "start_new_session": True}
        password, port, data = secrets.token_hex(16), reserve_port(), self.folder / "data"
        (self.folder / "password").write_text(password)
        if os.geteuid() == 0:
            options["user"] = "nobody"
            shutil.chown(self.folder, "nobody")
        create = [find_program("initdb"), data, "--username=anabranch", "--pwfile=password", "--no-sync"]
        create += ["--auth=scram-sha-256", "--encoding=UTF8", "--locale=C"]
        subprocess.run(create, check=True, stdout=subprocess.DEVNULL, **options)
        command = [find_program("postgres"), "-D", data, "-p", port, "-h", "127.0.0.1", "-k", ""]
        super().__init__(command, self.folder / "postgres.log", **options)
        self.url = f"postgres://anabranch:{password}@127.0.0.1:{port}/postgres"

    def start(self):
        return super().start().wait_for_output("ready to accept connections")

    def crash(self):
        """It stops with no checkpoint, and recovers from its log at the next start."""
        self.stop(signal.SIGQUIT)

    def remove(self):
        if self.process:
            self.crash()
        shutil.rmtree(self.folder)


class Redis(Process):
    """It saves nothing, so a restart empties it."""

    def __init__(self, folder):
        password, port = secrets.token_hex(16), reserve_port()
        command = [find_program("redis-server"), "--bind", "127.0.0.1", "--port", port, "--save", ""]
        command += ["--requirepass", password, "--dir", folder]
        super().__init__(command, Path(folder) / "redis.log", start_new_session=True)
        self.url = f"redis://:{password}@127.0.0.1:{port}/0"

    def start(self):
        return super().start().wait_for_output("Ready to accept connections")


class WorkerProcess(Process):
    def __init__(self, log, env):
        super().__init__([*PROGRAM, "worker"], log, env, start_new_session=True)

    def start(self, wait=True):
        super().start()
        return self.until_ready() if wait else self

    def until_ready(self):
        return self.wait_for_output("is ready")


class Cluster:
    """`with Cluster(folder) as cluster:` gives `server`, `api`, `workers`, `postgres` and `redis`."""

    def __init__(self, folder, workers=2, env=None, admin=True, port=None):
        self.folder, self.workers = Path(folder), []
        self.folder.mkdir(parents=True, exist_ok=True)
        self._wanted = (workers, env or {}, admin, port)

    @property
    def api(self):
        return self.server.api

    def __enter__(self):
        workers, env, admin, port = self._wanted
        with ExitStack() as self._running:
            self.postgres, self.redis = Postgres(), Redis(self.folder)
            self._running.callback(self.postgres.remove)
            self._running.callback(self.redis.start().kill)
            self.postgres.start()
            self.settings = env | {
                "ANABRANCH_DATABASE_URL": self.postgres.url,
                "ANABRANCH_REDIS_URL": self.redis.url,
                "ANABRANCH_SECRET_KEY": secrets.token_urlsafe(48),
            }
            self.server = self._running.enter_context(Server(self.folder, self.settings, admin, port))
            for _ in range(workers):
                self.add_worker()
            self._running = self._running.pop_all()
        return self

    def add_worker(self):
        worker = WorkerProcess(self.folder / f"worker-{len(self.workers)}.log", self.server.env)
        self.workers.append(worker.start(wait=False))
        self._running.callback(worker.kill)
        return worker.until_ready()

    def __exit__(self, *_):
        self._running.close()


def main():
    parser = ArgumentParser(description="Start a cluster on this machine. Its data goes when it stops.")
    parser.add_argument("--port", type=int, default=8000)
    parser.add_argument("--workers", type=int, default=2)
    options = parser.parse_args()
    if missing := missing_programs():
        sys.exit(f"Install PostgreSQL and Redis first. These were not found: {', '.join(missing)}.")
    allowed = {"ANABRANCH_ALLOWED_NETWORKS": os.environ.get("ANABRANCH_ALLOWED_NETWORKS", "")}
    with (
        tempfile.TemporaryDirectory(prefix="anabranch-cluster-") as folder,
        Cluster(folder, options.workers, allowed, admin=False, port=options.port) as cluster,
    ):
        settings = Path(folder) / "settings.sh"
        settings.write_text("".join(f"export {name}={value}\n" for name, value in cluster.settings.items()))
        print(cluster.server.wait_for_output("/setup").output().strip())
        print(f"\nPostgreSQL, Redis and {options.workers} workers are running. Their logs are in {folder}.")
        print(f"To run `anabranch` commands against this cluster:  . {settings}")
        print("Ctrl-C stops it, and deletes its data.", flush=True)
        stops = {signal.SIGINT, signal.SIGTERM, signal.SIGHUP}
        signal.pthread_sigmask(signal.SIG_BLOCK, stops)
        signal.sigwait(stops)


if __name__ == "__main__":
    main()
