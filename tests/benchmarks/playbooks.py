"""Runs of each shape and each type of task, through REST."""

from tests.benchmarks.growth import Features, running
from tests.benchmarks.joins import ALL, DOUBLE, EACH, flat
from tests.support.documents import merge, playbook, task
from tests.support.http_mock import HttpMock
from tests.support.smtp_mock import SmtpMock

FEATURES = Features()
SERVICE, MAIL = HttpMock(), SmtpMock()
AUTH = {"kind": "smtp", "sender": "desk@example.com", "startTls": False}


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


@FEATURES.add("Run a chain of tasks", 200)
def run_chain(server, size):
    return running(server, chain(size), {"start": 1})


@FEATURES.add("Run a row of diamonds", 200)
def run_diamonds(server, size):
    return running(server, diamonds(size), {})


@FEATURES.add("Run a row of Merges by Path", 200)
def run_merges(server, size):
    def pair(n):
        gather = merge(f"M{n}", f"$.U{n}.returnData", "Path", paths=["$.DataSource"])
        return task(f"U{n}", "unwind", items=[1, 2]), gather

    return running(server, playbook(*(one for n in range(size // 2) for one in pair(n))), 1)


@FEATURES.add("Run Unwinds nested this deep", 20)
def run_nest(server, size):
    unwinds = [task(f"U{n}", "unwind", items=[1]) for n in range(size)]
    merges = [merge(f"M{n}", f"$.U{n}.returnData", "Task Instance", taskName=f"U{n}") for n in range(size)]
    return running(server, playbook(*unwinds, *reversed(merges)), {})


@FEATURES.add("Run a chain of HTTP calls", 100)
def run_calls(server, size):
    return running(server, playbook(*(task(f"C{n}", "http", url=SERVICE.url) for n in range(size))), {})


@FEATURES.add("Group 900-byte records by vendor", 1400)
def by_vendor(server, size):
    document = playbook(
        EACH,
        task("Weakness", "unwind", items="{{ $.Each.returnData.cwes }}"),
        merge("Own", "$.Weakness.returnData", "Task Instance", taskName="Weakness"),
        merge("Vendor", "$.Own.rawData", "Path", paths=["$.Each.returnData.vendor"]),
    )
    return running(server, document, catalog(size))


@FEATURES.add("Copy items of 100 kB", 20)
def large_items(server, size):
    copy = task("Double", "set", value="{{ $.Each.returnData }}")
    items = [[f"{n} {line}" * 10 for line in range(2000)] for n in range(size)]
    return running(server, playbook(EACH, copy, ALL, task("End")), {"items": items})


@FEATURES.add("Delay items", 5000)
def delays(server, size):
    return running(
        server,
        playbook(EACH, task("Double", "delay", seconds=0.001), merge("All", "$.Each.index")),
        flat(size),
    )


@FEATURES.add("Fail items", 5000)
def failures(server, size):
    return running(server, playbook(EACH, task("Double", "fail"), ALL), flat(size), "failed")


@FEATURES.add("Run Python for items", 200)
def code(server, size):
    return running(
        server, playbook(EACH, task("Double", "code", code='data["Each"]["returnData"] * 2'), ALL), flat(size)
    )


@FEATURES.add("Call a playbook for items", 100)
def children(server, size):
    child = server.api.publish(playbook(task("End")))
    return running(server, playbook(EACH, task("Double", "playbook", playbook=child), ALL), flat(size))


@FEATURES.add("Extract indicators, lines", 1000)
def indicators(server, size):
    text = "".join(
        f"Seen hxxp://host{n}.example[.]com/a from 8.8.{n % 250}.{n // 250} today\n" for n in range(size)
    )
    return running(server, playbook(task("Find", "indicators", text="{{ $.DataSource }}")), text)


@FEATURES.add("Choose a branch for items", 5000)
def conditions(server, size):
    is_even = task("If", "condition", cases=[{"port": "even", "when": "{{ $.Each.returnData is even }}"}])
    document = playbook(EACH, is_even, DOUBLE, ALL, links="Start>Each>If:even>Double>All")
    return running(server, document, flat(size))


@FEATURES.add("Write and read CSV rows", 1400)
def tables(server, size):
    write = task("Write", "csv", action="write", data="{{ $.DataSource.items }}")
    read = task("Read", "csv", data="{{ $.Write.returnData }}")
    return running(server, playbook(write, read, task("End")), catalog(size))


@FEATURES.add("Make an HTTP call for items", 200)
def calls(server, size):
    return running(server, playbook(EACH, task("Double", "http", url=SERVICE.url), ALL), flat(size))


@FEATURES.add("Send an email for items", 20)
def emails(server, size):
    connection = {"name": f"Mail {size}", "baseUrl": MAIL.url, "auth": AUTH}
    server.api.post("/api/connections/", connection)
    send = task(
        "Send", "email", connection=connection["name"], to="ann@example.com", subject="Hi", body="Hello"
    )
    return running(server, playbook(EACH, send, merge("All", "$.Send.status")), flat(size))


@FEATURES.add("Ask for approvals, which time out", 1000)
def approvals(server, size):
    ask, gather = task("Ask", "approval", timeout=0.001), merge("All", "$.Each.index")
    return running(server, playbook(EACH, ask, gather, links="Start>Each>Ask:timeout>All"), flat(size))


def main():
    with SERVICE, MAIL:
        SERVICE.on("/", {"ok": True})
        FEATURES.measure("Playbooks")
