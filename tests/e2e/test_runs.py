"""The run page and the runs page, in Chromium."""

import csv
import json
import re

import pytest
from playwright.sync_api import expect

from tests.e2e.run_documents import delays, lookups, scores, transcodes
from tests.support.documents import echo
from tests.support.http_mock import Answer, HttpMock
from tests.support.server import eventually

HOUR = 3600


@pytest.fixture
def service():
    with HttpMock() as mock:
        yield mock.on("/ip/*", lambda seen: Answer({}, 500 if seen.path == "/ip/7" else 200))


def start(server, document, input, wait=60):
    return server.api.run(server.api.publish(document), input, wait)


def publish_again(server, run, document):
    path = f"/api/playbooks/{run['playbook']}/"
    server.api.patch(path, {"document": document, "revision": server.api.get(path)["revision"]})
    server.api.post(f"{path}publish/", {"note": "Mended"})


def task(page, name):
    return page.locator(f'[data-task="{name}"]')


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def status(page):
    return page.get_by_role("status", name="Status of the run")


def inspector(page):
    return page.get_by_role("region", name="Instance")


def preview(page, name):
    return (
        page.get_by_role("table", name="What will run again")
        .get_by_role("row", name=name)
        .get_by_role("cell")
    )


def download(page, control):
    with page.expect_download() as started:
        control.click()
    return started.value.path().read_text(encoding="utf-8-sig")


def test_a_held_merge_says_what_it_waits_for_and_names_the_item(page, server, check_accessible):
    run = start(server, delays(), {"items": [HOUR if n == 4241 else 0 for n in range(6000)]}, wait=0)
    page.goto(f"/runs/{run['id']}")
    expect(task(page, "Merge").locator("[data-status=waiting]")).to_have_text("5,999")

    task(page, "Merge").click()
    waiting = page.get_by_role("group", name="Waiting for")
    expect(waiting).to_contain_text("5,999 of 6,000")
    check_accessible(page)

    waiting.get_by_role("button", name="Each [4241]").click()
    expect(page.get_by_role("heading", name="Hold")).to_be_visible()
    page.reload()
    expect(inspector(page)).to_contain_text("Each [4241]")
    expect(page.locator("[data-task][data-highlighted]")).to_have_count(3)


def test_one_failure_among_10000_is_found_fixed_and_rerun(page, server, check_accessible):
    run = start(
        server, scores("Ten thousand"), {"items": [{} if n == 7776 else {"score": n} for n in range(10_000)]}
    )
    page.goto("/playbooks")
    page.get_by_role("link", name="Runs", exact=True).click()
    page.get_by_role("table", name="Runs").get_by_role("link", name="Ten thousand").click()
    expect(inspector(page)).to_contain_text("Each [7776]")
    expect(inspector(page)).to_contain_text("$.Each.returnData.score")

    publish_again(server, run, scores("Ten thousand", "{{ $.Each.returnData.score | default(0) }}"))

    button(page, "Rerun").click()
    expect(preview(page, "Score")).to_have_text(["Score", "", "1"])
    check_accessible(page)
    page.get_by_label("Version").select_option(label="Version 2: Mended")
    button(page, "Start the rerun").click()

    expect(status(page)).to_have_text("succeeded")
    expect(page.get_by_role("link", name=run["id"][-8:])).to_be_visible()
    task(page, "Merge").click()
    page.get_by_role("tab", name="returnData").click()
    expect(page.get_by_role("treeitem", name="count")).to_contain_text("10000")


def test_a_rerun_says_beforehand_that_it_makes_one_call(page, server, service):
    run = start(server, lookups(service.url), {"items": [*range(20)]})
    page.goto(f"/runs/{run['id']}")
    page.get_by_role("tab", name="Attempts").click()
    expect(inspector(page).get_by_role("listitem").filter(has_text="500")).to_have_count(2)

    service.on("/ip/*", {})
    button(page, "Rerun").click()
    expect(preview(page, "Look up")).to_have_text(["Look up", "19", "1"])
    button(page, "Start the rerun").click()
    expect(status(page)).to_have_text("succeeded")
    assert [seen.path for seen in service.requests[21:]] == ["/ip/7"]


def test_a_rerun_that_cannot_be_matched_names_the_task(page, server, service, complaints):
    complaints.allow("status of 400")
    run = start(server, lookups(service.url), {"items": [6, 7]})
    publish_again(server, run, lookups(service.url, "Renamed"))

    page.goto(f"/runs/{run['id']}")
    button(page, "Rerun").click()
    page.get_by_label("Version").select_option("2")
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("“Look up” is called “Renamed”")
    expect(button(page, "Start the rerun")).to_be_disabled()

    page.get_by_label("From a task").check()
    page.get_by_role("combobox", name="Task").select_option("Renamed")
    expect(preview(page, "Renamed")).to_have_text(["Renamed", "", "2"])


def test_the_socket_is_cut_and_comes_back(page, server, complaints):
    # Which network error a request gets depends on how far it was when the server died.
    complaints.allow("net::ERR_|WebSocket connection")
    run = start(server, delays(), {"items": [0, HOUR]}, wait=0)
    page.goto(f"/runs/{run['id']}")
    expect(task(page, "Hold").locator("[data-status=waiting]")).to_have_text("1")

    server.kill()
    try:
        expect(page.get_by_text("Reconnecting")).to_be_visible()
        expect(task(page, "Hold").locator("[data-status=waiting]")).to_have_text("1")
    finally:
        server.start()
    expect(page.get_by_text("Reconnecting")).to_be_hidden()

    server.api.post(f"/api/runs/{run['id']}/cancel/")
    expect(status(page)).to_have_text("cancelled")
    expect(task(page, "Hold").locator("[data-status=cancelled]")).to_have_text("1")


def test_pause_resume_and_cancel(page, server):
    run = start(server, delays(), {"items": [HOUR]}, wait=0)
    page.goto(f"/runs/{run['id']}")
    button(page, "Pause").click()
    expect(status(page)).to_have_text("paused")
    button(page, "Resume").click()
    expect(status(page)).to_have_text("waiting")
    button(page, "Cancel").click()
    button(page, "Cancel the run").click()
    expect(status(page)).to_have_text("cancelled")


def test_data_is_shown_as_it_is_and_html_stays_text(page, server):
    html = "<img src=x onerror=alert(1)>"
    run = start(
        server, echo(name=html), {"id": 9007199254740993, "10": html, "2": [{"ip": "a"}, {"ip": "b"}]}
    )
    page.goto(f"/runs/{run['id']}?task=Echo")
    rows = page.get_by_role("treeitem", level=1)
    expect(rows).to_have_text(["id9007199254740993", f'10"{html}"', "2"])
    expect(page.get_by_role("main").locator("img")).to_have_count(0)

    page.get_by_label("Search keys and values").fill("b")
    expect(rows).to_have_count(1)
    page.get_by_role("treeitem", name='ip "b"').click()
    button(page, "Copy path").click()
    assert page.evaluate("navigator.clipboard.readText()") == "$.Echo.returnData['2'][1].ip"
    page.get_by_text("Table", exact=True).click()
    expect(inspector(page).get_by_role("cell")).to_have_text(['"b"'])
    assert json.loads(download(page, button(page, "Download returnData")))["id"] == 9007199254740993


def test_a_value_of_50_mb_is_shown_in_part_and_downloads_whole(page, server):
    lines = [f"{n:07}" + "x" * 993 for n in range(50_000)]
    run = start(server, echo(), {"lines": lines}, wait=0)
    page.goto(f"/runs/{run['id']}?task=Echo")
    expect(inspector(page)).to_contain_text("only a part is shown")
    page.get_by_role("treeitem", name="lines").click()
    expect(page.get_by_role("treeitem", name="0000003xxx")).to_be_visible()
    assert page.get_by_role("treeitem").count() < 100
    assert json.loads(download(page, page.get_by_role("link", name="Download all of it"))) == {"lines": lines}


def test_the_board_shows_lanes_and_the_timeline_the_slowest(page, server, check_accessible):
    run = start(server, transcodes(), {"items": ["fine", "corrupt", "long"]}, wait=0)
    page.goto(f"/runs/{run['id']}")
    page.get_by_role("tab", name="Board").click()
    board = page.get_by_role("table", name="Entries of Split")
    for item, states in enumerate(
        ["completecompletearchived", "exceptioncompletearchived", "runningcomplete"]
    ):
        expect(board.get_by_role("row", name=re.compile(rf"^Each \[{item}\]"))).to_contain_text(states)
    expect(board).to_contain_text("No video stream")
    board.get_by_role("button", name="Each [1]", exact=True).click()
    expect(page.get_by_role("group", name="Took in 1 failure")).to_contain_text("No video stream")
    check_accessible(page)

    page.get_by_role("tab", name="Timeline").click()
    timeline = page.get_by_role("table", name="Timeline")
    timeline.get_by_role("button", name="Video").click()
    expect(timeline.get_by_role("button", name="Slowest", exact=True)).to_be_visible()
    check_accessible(page)


def test_a_run_is_exported_and_saved_as_a_test(page, server):
    run = start(server, scores(), {"items": [{"score": 3}, {"score": 5}]})
    page.goto(f"/runs/{run['id']}?task=Score")
    button(page, "Export results").click()
    _, *rows = csv.reader(download(page, page.get_by_role("menuitem", name="As CSV")).splitlines())
    assert [row[-1] for row in rows] == ["3", "5"]

    button(page, "Save as a test").click()
    page.get_by_label("Name").fill("Two scores")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Saved “Two scores”")).to_be_visible()
    results = server.api.post(f"/api/playbooks/{run['playbook']}/tests/run/")["results"]
    assert [(test["name"], test["passed"]) for test in results] == [("Two scores", True)]


def test_the_runs_page_is_live_filters_by_its_url_and_reruns_many(page, server):
    playbook = server.api.publish(scores("Tickets"))
    page.goto(f"/runs?playbook={playbook}")
    expect(page.get_by_text("No run matches")).to_be_visible()
    for ticket, items in [("INC-101", []), ("INC-102", [{}]), ("INC-103", [{}])]:
        server.api.run(playbook, {"ticket": ticket, "items": items})
    runs = page.get_by_role("table", name="Runs").get_by_role("link")
    expect(runs).to_have_count(3)

    page.get_by_label("Find text in the input").fill("inc-102")
    expect(runs).to_have_count(1)
    page.get_by_label("Find text in the input").clear()
    page.get_by_placeholder("Any status").click()
    page.get_by_role("option", name="failed").click()
    expect(page).to_have_url(f"/runs?playbook={playbook}&status=failed")
    page.reload()
    expect(page.get_by_placeholder("Any playbook")).to_have_value("Tickets")
    expect(runs).to_have_count(2)

    page.get_by_label("Select the failed runs on this page").check()
    button(page, "Rerun 2 runs").click()
    button(page, "Start the reruns").click()
    expect(runs).to_have_count(4)
    eventually(lambda: len(server.api.all(f"/api/runs/?playbook={playbook}&trigger=rerun")) == 2)


def test_a_filter_that_is_cleared_leads_back_to_the_first_page(page, server):
    playbook = server.api.publish(echo())
    for number in range(51):
        server.api.run(playbook, {"ticket": f"INC-{number:02}"})
    page.goto(f"/runs?playbook={playbook}")
    runs = page.get_by_role("table", name="Runs").get_by_role("link")
    button(page, "Next page").click()
    expect(page.get_by_text("Page 2")).to_be_visible()

    page.get_by_label("Find text in the input").fill("INC-1")
    expect(runs).to_have_count(10)
    page.get_by_label("Find text in the input").clear()
    expect(runs).to_have_count(50)
