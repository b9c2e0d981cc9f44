"""The library, the overview and the shell round every page, in Chromium."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.e2e.run_documents import delays, for_each, scores
from tests.support.browser import sign_in
from tests.support.documents import chain, echo, task
from tests.support.server import ADMIN, PASSWORD, Server, eventually


def playbook_links(page):
    return page.get_by_role("table", name="Playbooks").locator("a[href^='/playbooks/']")


def choose(page, playbook, action):
    page.get_by_role("button", name=f"Actions for {playbook}", exact=True).click()
    page.get_by_role("menuitem", name=action).click()


@pytest.fixture(scope="module")
def ids(server):
    """Something to show on each page."""
    playbook = server.api.publish(scores("Overview scores"))
    server.api.post(f"/api/playbooks/{playbook}/triggers/", {"kind": "webhook"})
    server.api.run(playbook, {"items": [{"score": 1}]})
    failed = server.api.run(playbook, {"items": [{}, {}, {"score": 1}]})
    waiting = server.api.run(server.api.publish(delays("Overview delays")), {"items": [0, 3600]}, wait=0)
    eventually(lambda: server.api.get(f"/api/runs/{waiting['id']}/")["status"] == "waiting")
    return {"playbook": playbook, "failed": failed["id"], "waiting": waiting["id"]}


class TestFirstVisit:
    @pytest.fixture
    def server(self, tmp_path):
        with Server(tmp_path) as empty:
            yield empty

    def test_it_offers_examples_that_run(self, new_page, browser, server, check_accessible):
        page = new_page(sign_in(browser, server))
        page.goto("/")
        expect(page.get_by_role("heading", name="Start from an example")).to_be_visible()
        run = page.get_by_role("button", name="Run it").first
        run.wait_for()
        check_accessible(page)
        run.click()
        expect(page.get_by_role("status", name="Status of the run")).to_have_text("succeeded")


def test_search_tags_duplicate_archive_and_restore(page, server):
    server.api.publish(echo(name="Library phishing") | {"tags": ["mail"]})
    server.api.publish(echo(name="Library backups"))
    page.goto("/playbooks")
    page.get_by_label("Search playbooks").fill("library")
    expect(playbook_links(page)).to_have_text(["Library backups", "Library phishing"])
    page.get_by_role("button", name="mail", exact=True).click()
    expect(playbook_links(page)).to_have_text(["Library phishing"])

    choose(page, "Library phishing", "Duplicate")
    expect(playbook_links(page)).to_have_count(2)
    choose(page, "Library phishing", "Archive")
    expect(playbook_links(page)).to_have_count(1)
    page.get_by_role("tab", name="Archived").click()
    choose(page, "Library phishing", "Restore")
    expect(page.get_by_text("Nothing is archived")).to_be_visible()


def test_the_library_shows_triggers_and_latest_runs(page, ids):
    page.goto("/playbooks")
    row = page.get_by_role("row", name="Overview scores")
    expect(row).to_contain_text("Webhook")
    row.get_by_role("link", name="failed").click()
    expect(page).to_have_url(re.compile(f"/runs/{ids['failed']}"))


def test_a_playbook_is_run_from_the_library(page, server):
    server.api.publish(echo(name="By hand") | {"inputs": [{"name": "ticket", "label": "Ticket"}]})
    page.goto("/playbooks")
    page.get_by_role("button", name="Run By hand").click()
    page.get_by_label("Ticket").fill("INC-7")
    page.get_by_role("dialog").get_by_role("button", name="Run", exact=True).click()
    page.get_by_role("tab", name="Input").click()
    expect(page.get_by_role("treeitem")).to_have_text('ticket"INC-7"')


def test_import_refuses_what_is_no_playbook_and_lists_missing_connections(page, server, complaints):
    complaints.allow("status of 400")
    before = len(server.api.all("/api/playbooks/"))
    page.goto("/playbooks")
    page.get_by_role("button", name="Import").click()
    dialog = page.get_by_role("dialog")
    for text, why in [("{oops", "not JSON"), ('{"name": "x"}', "tasks")]:
        dialog.get_by_label("Or paste its JSON").fill(text)
        dialog.get_by_role("button", name="Import").click()
        expect(dialog.get_by_role("alert")).to_contain_text(why)
    assert len(server.api.all("/api/playbooks/")) == before

    document = chain(task("Ask", "http", url="/", connection="Reputation"), name="Imported")
    file = {"name": "a.json", "mimeType": "application/json", "buffer": json.dumps(document).encode()}
    dialog.get_by_label("Playbook file").set_input_files(file)
    expect(dialog.get_by_label("Or paste its JSON")).to_have_value(re.compile("Reputation"))
    dialog.get_by_role("button", name="Import").click()
    expect(page.get_by_role("dialog").get_by_role("listitem")).to_have_text(["Reputation"])


def test_the_overview_shows_what_fails_and_what_waits(page, ids):
    page.goto("/overview")
    failing = page.get_by_role("table", name="Tasks that fail most").get_by_role(
        "row", name=re.compile("^Score")
    )
    expect(failing.get_by_role("cell")).to_have_text(["ScoreOverview scores", "2", "4"])
    waiting = page.get_by_role("table", name="Waiting now")
    expect(waiting).to_contain_text("1 of 2")
    waiting.get_by_role("link", name="Merge").click()
    expect(page.get_by_role("group", name="Waiting for")).to_be_visible()


def test_an_expired_sign_in_keeps_the_page_and_finishes_its_call(page, complaints):
    complaints.allow("status of 401")
    page.goto("/playbooks")
    page.get_by_role("button", name="Import").click()
    page.get_by_label("Or paste its JSON").fill(json.dumps(echo(name="Typed before it expired")))
    page.context.clear_cookies(name=re.compile("session"))
    page.keyboard.press("Tab")
    page.get_by_role("dialog").get_by_role("button", name="Import").dispatch_event("click")

    dialog = page.get_by_role("dialog", name="Sign in again")
    dialog.get_by_label("Username").fill(ADMIN)
    dialog.get_by_label("Password", exact=True).fill(PASSWORD)
    page.keyboard.press("Enter")
    expect(page).to_have_title(re.compile("Typed before it expired"))


def test_the_keyboard_alone_finds_why_an_instance_was_discarded(page, server):
    playbook = server.api.publish(for_each("Only once", task("Once", runMode="once")))
    run = server.api.run(playbook, {"items": ["a", "b"]})
    _, discarded = server.api.all(f"/api/runs/{run['id']}/instances/?task=Once")
    page.goto(f"/runs/{run['id']}")
    page.get_by_role("table").get_by_role("button", name="Once").press("Enter")
    page.get_by_role("list", name="Instances of Once").get_by_role("button").first.press("ArrowDown")
    expect(page.get_by_role("region", name="Instance").get_by_role("note")).to_have_text(discarded["reason"])

    for key in ("Home", "ArrowRight", "ArrowRight", "ArrowDown"):
        page.get_by_role("tree").press(key)
    expect(page.get_by_text("$.DataSource.items[1]")).to_be_visible()


def test_a_viewer_is_offered_no_changes(new_page, browser, server, ids):
    server.cli("user", "add", "reader", "--role", "viewer", "--password-stdin", input=PASSWORD)
    page = new_page(sign_in(browser, server, "reader"))
    page.goto(f"/runs/{ids['failed']}")
    expect(page.get_by_role("button", name="Export", exact=True)).to_be_visible()
    expect(page.get_by_role("button", name=re.compile("Rerun|Save as a test"))).to_have_count(0)


@pytest.mark.parametrize(
    "path",
    [
        "/playbooks",
        "/playbooks/{playbook}",
        "/runs",
        "/runs/{failed}",
        "/runs/{waiting}",
        "/overview",
        "/approvals",
        "/triggers",
        "/correlations",
        "/connections",
        "/settings",
    ],
)
def test_each_page_is_accessible_in_light_and_dark(page, ids, path, check_accessible):
    page.goto(path.format(**ids))
    expect(page).to_have_title(re.compile(" · Anabranch"))
    expect(page.get_by_role("status", name=re.compile("Loading|Drawing"))).to_have_count(0)
    check_accessible(page)


def test_the_sign_in_page_is_accessible(new_page, check_accessible):
    page = new_page()
    page.goto("/runs")
    expect(page.get_by_label("Username")).to_be_visible()
    check_accessible(page)
