"""The other things that users wait for, each on some work and on ten times that."""

import json
import subprocess
from concurrent.futures import ThreadPoolExecutor

from tests.benchmarks.joins import ALL, DOUBLE, EACH, FAN_OUT, flat
from tests.benchmarks.timing import finished, fresh_server, heading, row, seconds
from tests.support.documents import merge, playbook, task
from tests.support.server import PROGRAM

FEATURES = {}


def feature(name, size):
    """Register a function that, given a server and a size, prepares some work and returns it."""
    return lambda prepare: FEATURES.setdefault(name, (size, prepare))[1]


def running(server, document, input, status="succeeded"):
    published = server.api.publish(document)
    return lambda: finished(server.api, published, input, status)


def chain(size):
    return playbook(*(task(f"S{n}", "set", value=f"{{{{ $.DataSource.start + {n} }}}}") for n in range(size)))


def diamonds(size):
    tasks, routes, last = [], [], "Start"
    for n in range(size // 3):
        tasks += [task(f"A{n}"), task(f"B{n}"), task(f"W{n}", runMode="waitForAll")]
        routes, last = [*routes, f"{last}>A{n}>W{n}", f"{last}>B{n}>W{n}"], f"W{n}"
    return playbook(*tasks, links=",".join(routes))


def catalog(size):
    """Records of about 900 bytes, like those of a catalog of vulnerabilities."""
    return {
        "items": [
            {
                "id": f"CVE-2025-{n}",
                "vendor": f"Vendor {n % 240}",
                "text": f"{n} words " * 90,
                "cwes": ["CWE-20"] * (n % 3),
            }
            for n in range(size)
        ]
    }


@feature("Run a chain of tasks", 200)
def run_chain(server, size):
    return running(server, chain(size), {"start": 1})


@feature("Run a row of diamonds", 200)
def run_diamonds(server, size):
    return running(server, diamonds(size), {})


@feature("Publish tasks", 200)
def publish(server, size):
    return lambda: server.api.publish(chain(size))


@feature("Check tasks, as the editor does", 200)
def check(server, size):
    return lambda: server.api.post("/api/documents/check/", {"document": diamonds(size)})


@feature("Group 900-byte records by vendor", 1400)
def by_vendor(server, size):
    document = playbook(
        EACH,
        task("Weakness", "unwind", items="{{ $.Each.returnData.cwes }}"),
        merge("Own", "$.Weakness.returnData", "Task Instance", taskName="Weakness"),
        merge("Vendor", "$.Own.rawData", "Path", paths=["$.Each.returnData.vendor"]),
    )
    return running(server, document, catalog(size))


@feature("Copy items of 100 kB", 20)
def large_items(server, size):
    copy = task("Double", "set", value="{{ $.Each.returnData }}")
    items = [[f"{n} {line}" * 10 for line in range(2000)] for n in range(size)]
    return running(server, playbook(EACH, copy, ALL, task("End")), {"items": items})


@feature("Delay items", 5000)
def delays(server, size):
    return running(
        server,
        playbook(EACH, task("Double", "delay", seconds=0.001), merge("All", "$.Each.index")),
        flat(size),
    )


@feature("Fail items", 5000)
def failures(server, size):
    return running(server, playbook(EACH, task("Double", "fail"), ALL), flat(size), "failed")


@feature("Run Python for items", 200)
def code(server, size):
    return running(
        server, playbook(EACH, task("Double", "code", code='data["Each"]["returnData"] * 2'), ALL), flat(size)
    )


@feature("Call a playbook for items", 100)
def children(server, size):
    child = server.api.publish(playbook(task("End")))
    return running(server, playbook(EACH, task("Double", "playbook", playbook=child), ALL), flat(size))


@feature("Extract indicators, lines", 1000)
def indicators(server, size):
    text = "".join(
        f"Seen hxxp://host{n}.example[.]com/a from 8.8.{n % 250}.{n // 250} today\n" for n in range(size)
    )
    return running(server, playbook(task("Find", "indicators", text="{{ $.DataSource }}")), text)


@feature("Start a run from CSV rows", 1400)
def from_csv(server, size):
    published = server.api.publish(playbook(task("Rows", "set", value="{{ $.DataSource | length }}")))
    text = "id,vendor,text\n" + "".join(
        f"{one['id']},{one['vendor']},{one['text']}\n" for one in catalog(size)["items"]
    )
    path = f"/api/playbooks/{published}/runs/?wait=60"
    return lambda: server.api.post(path, text.encode(), {"Content-Type": "text/csv"})


@feature("Webhooks in a burst, from 16 senders", 200)
def webhooks(server, size):
    published = server.api.publish(playbook(task("End")))
    url = server.api.post(f"/api/playbooks/{published}/triggers/", {"kind": "webhook"})["url"]

    def burst():
        with ThreadPoolExecutor(16) as senders:
            runs = list(senders.map(lambda n: server.api.post(url, {"alert": n}), range(size)))
        server.api.wait(runs[-1], 60)

    return burst


@feature("Page through instances", 2000)
def paging(server, size):
    run = running(server, FAN_OUT, flat(size))()
    return lambda: server.api.all(f"/api/runs/{run['id']}/instances/?task=Double&data=true&limit=1000")


@feature("Export a task as CSV", 10_000)
def export(server, size):
    run = running(server, FAN_OUT, flat(size))()
    return lambda: server.api.get(f"/api/runs/{run['id']}/export/?format=csv&task=Double")


@feature("Export a run as JSON", 2000)
def export_run(server, size):
    run = running(server, FAN_OUT, flat(size))()
    return lambda: server.api.get(f"/api/runs/{run['id']}/export/?format=json")


@feature("Rerun, with one item failed", 10_000)
def rerun(server, size):
    document = playbook(EACH, task("Check", "fail", when="{{ $.Each.index == 7 }}"), DOUBLE, ALL)
    run = running(server, document, flat(size), "failed")()
    return lambda: server.api.post(f"/api/runs/{run['id']}/rerun/?wait=60", {"from": "failed"})


@feature("Restart, and cancel a run of waiting items", 10_000)
def recover(server, size):
    published = server.api.publish(
        playbook(EACH, task("Double", "delay", seconds=600), merge("All", "$.Each.index"))
    )
    runs = [server.api.run(published, flat(size), wait=2) for _ in range(3)]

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


@feature("anabranch check, tasks", 200)
def check_command(server, size):
    return command(server, "check", saved(server, "chain.json", chain(size)))


@feature("anabranch run, items", 10_000)
def run_command(server, size):
    return command(
        server, "run", saved(server, "fan.json", FAN_OUT), "--input", saved(server, "input.json", flat(size))
    )


def main():
    heading("Times the stated size", (1, 10), "growth")
    with fresh_server(ANABRANCH_MAX_WEBHOOKS_PER_SECOND="100000") as server:
        for name, (size, prepare) in FEATURES.items():
            row(f"{name}: {size:,}", [seconds(prepare(server, times * size)) for times in (1, 10)])
        print(f"anabranch --help: {1000 * seconds(command(server, '--help')):.0f} ms")
