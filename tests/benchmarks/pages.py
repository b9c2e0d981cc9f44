"""Times the run page and the runs page in Chromium: `python -m tests.benchmarks.pages`."""

import json
import sqlite3
import tempfile
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import datetime
from statistics import median

from websockets.sync.client import connect

from tests.e2e.run_documents import delays, scores
from tests.support.browser import chromium, new_context, sign_in
from tests.support.documents import echo
from tests.support.server import Server, eventually

TRIES = 7
LARGE = 100_000
WATCHERS = 50

# Both note the time inside the page, so that Playwright's own delays do not count.
_WHEN_SHOWN = """selector => new Promise(resolve => {
    const look = () =>
        document.querySelector(selector) ? resolve(performance.now()) : requestAnimationFrame(look);
    look();
})"""
_NOTE_CHANGES = """selector => {
    window.seen = {};
    const note = () => { seen[document.querySelector(selector)?.textContent] ??= Date.now(); };
    new MutationObserver(note).observe(document.body, {subtree: true, childList: true, characterData: true});
}"""


def milliseconds(iso):
    return datetime.fromisoformat(iso).timestamp() * 1000


def items(count):
    return {"items": [{"score": n} for n in range(count)]}


def times_to_show(page, paths, selector):
    """The median for each path. They take turns, so that other work on the machine falls on all alike."""

    def once(path):
        page.goto(path, wait_until="commit")
        return page.evaluate(_WHEN_SHOWN, selector)

    rounds = [[once(path) for path in paths] for _ in range(TRIES)]
    return [median(times) for times in zip(*rounds, strict=True)]


def compare(what, base, measured, most):
    print(f"{what}: {base:,.0f} ms and {measured:,.0f} ms, {measured / base:.2f}x (target: {most}x)")


def run_page(server, page):
    playbook = server.api.publish(scores())
    runs = [server.api.run(playbook, items(count), wait=60)["id"] for count in (5, LARGE)]
    for what, query, selector in [
        ("Run page", "", "[data-task=Merge] [data-status=done]"),
        ("Run page, open on an instance", "?task=Score", "[aria-label=Instance]"),
    ]:
        times = times_to_show(page, [f"/runs/{run}{query}" for run in runs], selector)
        compare(f"{what}, 5 and {LARGE:,} items", *times, 1.5)


def store_copies(server, run, numbers):
    """Copy an ended run's row, each with a ticket of its own: starting them all would take minutes."""
    (file,) = (server.folder / "data").glob("*.sqlite3")
    with closing(sqlite3.connect(file, timeout=60)) as database:
        _, *row = database.execute(
            "SELECT * FROM playbooks_run WHERE id = ?", [uuid.UUID(run).hex]
        ).fetchone()
        inputs = [(uuid.uuid7().hex, f'{{"ticket":"INC-{number:06}"}}') for number in numbers]
        with database:
            database.executemany(
                f"INSERT INTO playbooks_run VALUES (?{', ?' * len(row)})", [(key, *row) for key, _ in inputs]
            )
            database.executemany(
                "INSERT INTO playbooks_input (run_id, indexed, body) VALUES (?, FALSE, ?)", inputs
            )
        unindexed = "SELECT 1 FROM playbooks_input WHERE NOT indexed LIMIT 1"
        eventually(lambda: not database.execute(unindexed).fetchall(), 600, "the search index")


def runs_page(server, page):
    run = server.api.run(server.api.publish(echo()))["id"]
    pages = {"Runs page": "/runs", "Runs page, searching": "/runs?q=INC-000042"}
    times = {what: [] for what in pages}
    for numbers in (range(100), range(100, LARGE)):
        store_copies(server, run, numbers)
        for what, path in pages.items():
            times[what] += times_to_show(page, [path], "table[aria-label=Runs] a")
    for what, (few, many) in times.items():
        compare(f"{what}, 100 and {LARGE:,} runs stored", few, many, 3)


def change_to_page(server, page):
    run = server.api.run(server.api.publish(delays()), {"items": [3 + 0.37 * n for n in range(15)]}, wait=0)
    page.goto(f"/runs/{run['id']}")
    page.evaluate(_NOTE_CHANGES, "[data-task=Hold] [data-status=done]")
    page.locator("[data-task=Merge] [data-status=done]").wait_for()
    seen = page.evaluate("seen")
    ended = server.api.all(f"/api/runs/{run['id']}/instances/?task=Hold")
    lags = [
        seen[str(n)] - milliseconds(one["finishedAt"]) for n, one in enumerate(ended, 1) if str(n) in seen
    ]
    print(f"A change reaches the page in {median(lags):.0f} ms, at worst {max(lags):.0f} ms (target: 250 ms)")


def watch(server, run, task):
    """Read a run's socket to the end, as cheaply as can be: the watchers share the machine with the run."""
    url = f"{server.url.replace('http', 'ws')}/ws/runs/{run['id']}/"
    headers = {"Authorization": f"Bearer {server.token}"}
    with connect(url, additional_headers=headers, max_size=None, compression=None, proxy=None) as socket:
        socket.send(json.dumps({"watch": task}))
        while b'"status":"succeeded"' not in socket.recv(timeout=120, decode=False)[:500]:
            pass


def watchers(server, _page):
    document = scores()
    # The watchers connect during this delay, which is not timed.
    document["tasks"].append({"name": "Ready", "type": "delay", "config": {"seconds": 2}})
    document["links"][:1] = [{"from": "Start", "to": "Ready"}, {"from": "Ready", "to": "Each"}]
    playbook = server.api.publish(document)

    def once(count, task=None):
        run = server.api.run(playbook, items(LARGE), wait=0)
        with ThreadPoolExecutor(WATCHERS) as pool:
            list(pool.map(lambda _: watch(server, run, task), range(count)))
        finished = server.api.wait(run, 60)["finishedAt"]
        (ready,) = server.api.all(f"/api/runs/{run['id']}/instances/?task=Ready")
        return milliseconds(finished) - milliseconds(ready["finishedAt"])

    rounds = [(once(0), once(WATCHERS), once(WATCHERS, "Merge")) for _ in range(5)]
    alone, *watched = map(median, zip(*rounds, strict=True))
    for what, time in zip(("its counts", "its Merge's data"), watched, strict=True):
        compare(f"A run of {LARGE:,} items, alone and with {WATCHERS} watchers of {what}", alone, time, 1.2)


def main(measures=(run_page, runs_page, change_to_page, watchers)):
    with chromium() as browser:
        for measure in measures:
            with (
                tempfile.TemporaryDirectory() as folder,
                Server(folder) as server,
                new_context(browser, server, sign_in(browser, server)) as context,
            ):
                measure(server, context.new_page())


if __name__ == "__main__":
    main()
