"""The runtime under load: a cluster's rate and its database's work, and runs that wait."""

import tempfile
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import psycopg

from tests.benchmarks.timing import finished, fresh_server, megabytes_in_use, seconds
from tests.support.cluster import Cluster, missing_programs
from tests.support.documents import chain, delay, double, fan_out
from tests.support.server import eventually

CLIENTS = 16
_WORK = """SELECT xact_commit, tup_inserted + tup_updated + tup_deleted, pg_current_wal_lsn() - '0/0'
           FROM pg_stat_database WHERE datname = current_database()"""


def cpu_seconds(*programs):
    parents = [psutil.Process(one.process.pid) for one in programs]
    return sum(sum(one.cpu_times()[:4]) for parent in parents for one in (parent, *parent.children()))


def database_work(cluster):
    """Transactions, rows written and bytes of log. PostgreSQL reports an idle session's after ten seconds."""
    time.sleep(11)
    with psycopg.connect(cluster.postgres.url) as connection:
        return [float(figure) for figure in connection.execute(_WORK).fetchone()]


def rate(cluster, playbook, items, count):
    parts = {"workers": cluster.workers, "server": [cluster.server], "PostgreSQL": [cluster.postgres]}
    parts["Redis"] = [cluster.redis]
    work, cpu = database_work(cluster), {name: cpu_seconds(*part) for name, part in parts.items()}
    with ThreadPoolExecutor(CLIENTS) as clients:
        inputs = [{"items": list(range(items))}] * count
        took = seconds(lambda: list(clients.map(lambda one: finished(cluster.api, playbook, one), inputs)), 1)
    used = ", ".join(
        f"{name} {1000 * (cpu_seconds(*part) - cpu[name]) / count:.2f}" for name, part in parts.items()
    )
    commits, rows, logged = (
        (new - old) / count for new, old in zip(database_work(cluster), work, strict=True)
    )
    print(
        f"{len(cluster.workers)} worker(s), {items:,} items a run: {count / took:,.0f} runs a second\n"
        f"    for each run: {commits:.1f} transactions, {rows:.1f} rows written, {logged:,.0f} bytes of log;"
        f" ms of CPU: {used}",
        flush=True,
    )


def rates():
    if missing := missing_programs():
        print(f"The cluster is skipped. Not installed: {', '.join(missing)}")
        return
    with tempfile.TemporaryDirectory() as folder, Cluster(folder, workers=0) as cluster:
        playbook = cluster.api.publish(fan_out(double()))
        for _ in range(2):
            cluster.add_worker()
            rate(cluster, playbook, 2, 1500)
            rate(cluster, playbook, 2000, 200)


def until_waiting(api, run):
    eventually(lambda: api.get(f"/api/runs/{run['id']}/")["status"] == "waiting", 300)


def waiting(count=100_000):
    with fresh_server() as server, ThreadPoolExecutor(CLIENTS) as clients:
        playbook = server.api.publish(chain(delay(86400)))
        for batch in (1000, count - 1000):
            for _ in range(batch // 1000):
                last = list(clients.map(lambda _: server.api.run(playbook, wait=0), range(1000)))[-1]
            # On a client's thread, as the server has by now closed this one's idle connection.
            clients.submit(until_waiting, server.api, last).result()
            time.sleep(3)
            before = cpu_seconds(server)
            time.sleep(10)
            print(
                f"With {1000 if batch == 1000 else count:,} runs waiting: {megabytes_in_use(server):.0f} MB,"
                f" {psutil.Process(server.process.pid).num_threads()} threads,"
                f" {10 * (cpu_seconds(server) - before):.1f}% of a core",
                flush=True,
            )


def main():
    print()
    rates()
    waiting()
