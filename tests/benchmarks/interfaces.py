"""The other things that users wait for: publishing, webhooks, reading runs back, and the commands."""

import json
import subprocess
from concurrent.futures import ThreadPoolExecutor

from tests.benchmarks.growth import Features, running
from tests.benchmarks.joins import ALL, DOUBLE, EACH, FAN_OUT, flat
from tests.benchmarks.playbooks import catalog, chain, diamonds
from tests.benchmarks.timing import duration, seconds
from tests.support.documents import merge, playbook, task
from tests.support.server import PROGRAM

FEATURES = Features()


@FEATURES.add("Publish tasks", 200)
def publish(server, size):
    return lambda: server.api.publish(chain(size))


@FEATURES.add("Check tasks, as the editor does", 200)
def check(server, size):
    return lambda: server.api.post("/api/documents/check/", {"document": diamonds(size)})


@FEATURES.add("Start a run from CSV rows", 1400)
def from_csv(server, size):
    published = server.api.publish(playbook(task("Rows", "set", value="{{ $.DataSource | length }}")))
    text = "id,vendor,text\n" + "".join(
        f"{one['id']},{one['vendor']},{one['text']}\n" for one in catalog(size)["items"]
    )
    path = f"/api/playbooks/{published}/runs/?wait=60"
    return lambda: server.api.post(path, text.encode(), {"Content-Type": "text/csv"})


@FEATURES.add("Webhooks in a burst, from 16 senders", 200)
def webhooks(server, size):
    published = server.api.publish(playbook(task("End")))
    url = server.api.post(f"/api/playbooks/{published}/triggers/", {"kind": "webhook"})["url"]

    def burst():
        with ThreadPoolExecutor(16) as senders:
            runs = list(senders.map(lambda n: server.api.post(url, {"alert": n}), range(size)))
        server.api.wait(runs[-1], 60)

    return burst


@FEATURES.add("Page through instances", 2000)
def paging(server, size):
    run = running(server, FAN_OUT, flat(size))()
    return lambda: server.api.all(f"/api/runs/{run['id']}/instances/?task=Double&data=true&limit=1000")


@FEATURES.add("Export a task as CSV", 10_000)
def export(server, size):
    run = running(server, FAN_OUT, flat(size))()
    return lambda: server.api.get(f"/api/runs/{run['id']}/export/?format=csv&task=Double")


@FEATURES.add("Export a run as JSON", 2000)
def export_run(server, size):
    run = running(server, FAN_OUT, flat(size))()
    return lambda: server.api.get(f"/api/runs/{run['id']}/export/?format=json")


@FEATURES.add("Read a run's timeline, items", 10_000)
def timeline(server, size):
    run = running(server, FAN_OUT, flat(size))()
    return lambda: server.api.get(f"/api/runs/{run['id']}/timeline/")


@FEATURES.add("Rerun, with one item failed", 10_000)
def rerun(server, size):
    document = playbook(EACH, task("Check", "fail", when="{{ $.Each.index == 7 }}"), DOUBLE, ALL)
    run = running(server, document, flat(size), "failed")()
    return lambda: server.api.post(f"/api/runs/{run['id']}/rerun/?wait=60", {"from": "failed"})


@FEATURES.add("Restart, and cancel a run of waiting items", 10_000, has_memory=False)
def recover(server, size):
    published = server.api.publish(
        playbook(EACH, task("Double", "delay", seconds=600), merge("All", "$.Each.index"))
    )
    runs = [server.api.run(published, flat(size), wait=2) for _ in range(5)]

    def restart():
        server.kill()
        server.start()
        assert server.api.post(f"/api/runs/{runs.pop()['id']}/cancel/")["status"] == "cancelled"

    return restart


def command(server, *words):
    return lambda: subprocess.run([*PROGRAM, *words], env=server.env, check=True, capture_output=True)


def saved(server, name, content):
    (server.folder / name).write_text(json.dumps(content))
    return server.folder / name


@FEATURES.add("anabranch check, tasks", 200, has_memory=False)
def check_command(server, size):
    return command(server, "check", saved(server, "chain.json", chain(size)))


@FEATURES.add("anabranch run, items", 10_000, has_memory=False)
def run_command(server, size):
    return command(
        server, "run", saved(server, "fan.json", FAN_OUT), "--input", saved(server, "input.json", flat(size))
    )


def main():
    FEATURES.measure("Interfaces")
    ask_for_help = seconds(lambda: subprocess.run([*PROGRAM, "--help"], check=True, capture_output=True))
    print(f"anabranch --help: {duration(ask_for_help)}")
