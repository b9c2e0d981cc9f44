"""The approvals, triggers and correlations pages, used as a person would."""

import pytest
from playwright.sync_api import expect

from tests.support.documents import task
from tests.support.server import Api
from tests.waits.helpers import chain, echo, only, start_waiting


@pytest.fixture
def api(server):
    return Api(server.url, server.token)


def test_an_approval_is_answered_from_the_inbox(api, page, complaints, check_accessible):
    complaints.allow("status of 400")
    fields = [{"name": "ticket", "label": "Ticket", "type": "integer", "required": True}]
    ask = task("Ask", "approval", title="Isolate <b>db1</b>?", details={"score": 92}, fields=fields)
    run = start_waiting(api, api.publish(chain(ask, branches={"rejected": task("Leave it", "stage")})))

    page.goto("/approvals")
    expect(page.get_by_role("heading", name="Isolate <b>db1</b>?")).to_be_visible()
    page.get_by_role("button", name="Reject").click()
    expect(page.get_by_text("Ticket is required.")).to_be_visible()
    check_accessible(page)
    page.get_by_label("Ticket").fill("9007199254740993")
    page.get_by_role("button", name="Reject").click()

    expect(page.get_by_text("admin answered rejected")).to_be_visible()
    expect(page.get_by_text("Ticket: 9007199254740993")).to_be_visible()
    assert api.wait(run)["counts"]["Leave it"] == {"done": 1}
    assert only(api, run, "Ask")["returnData"]["fields"] == {"ticket": 9007199254740993}


def test_a_webhook_is_added_beside_the_canvas_and_called(api, page, check_accessible):
    page.goto(f"/playbooks/{api.publish(echo())}")
    page.get_by_role("button", name="Triggers").click()
    page.get_by_role("button", name="Add trigger").click()
    page.get_by_role("menuitem", name="Webhook").click()
    page.get_by_role("button", name="Add", exact=True).click()
    page.get_by_role("button", name="Copy the address").click()

    run = api.post(page.evaluate("navigator.clipboard.readText()"), {"alert": 1})
    assert api.wait(run)["results"] == {"Echo": [{"alert": 1}]}
    expect(page.get_by_role("list", name="Triggers")).to_contain_text("succeeded")
    check_accessible(page)


def test_a_schedule_is_set_in_plain_terms_and_run_now(api, page, check_accessible):
    playbook = api.publish(echo(name="Morning report"))
    page.goto("/triggers")
    page.get_by_role("button", name="Add trigger").click()
    page.get_by_role("menuitem", name="Schedule").click()
    page.get_by_role("combobox", name="Playbook to start").click()
    page.get_by_role("option", name="Morning report").click()
    page.get_by_label("Time", exact=True).fill("07:30")
    page.get_by_text("Fri", exact=True).click()
    page.get_by_role("combobox", name="Time zone").fill("Tokyo")
    page.get_by_role("option", name="Asia/Tokyo").click()
    expect(page.get_by_role("dialog").get_by_role("status")).to_contain_text("Thursday (Asia/Tokyo)")
    check_accessible(page)
    page.get_by_role("button", name="Add", exact=True).click()

    page.get_by_role("button", name="Actions for Schedule of Morning report").click()
    page.get_by_role("menuitem", name="Run now").click()
    expect(page.get_by_role("listitem").filter(has_text="Morning report")).to_contain_text("succeeded")
    (trigger,) = api.all(f"/api/playbooks/{playbook}/triggers/")
    assert (trigger["cron"], trigger["timeZone"]) == ("30 7 * * 1,2,3,4", "Asia/Tokyo")


def test_a_record_shows_what_it_lacks_and_is_deleted(api, page, check_accessible):
    meet = task("Meet", "correlate", domain="orders", requiredMergeIds="payment, shipping")
    run = start_waiting(api, api.publish(chain(meet)), {"taskId": "A-17", "mergeId": "payment"})

    page.goto("/correlations")
    expect(page.get_by_role("row", name="A-17")).to_contain_text("1 of 2shipping")
    page.get_by_role("button", name="A-17").click()
    expect(page.get_by_role("table", name="Arrivals")).to_contain_text("payment")
    check_accessible(page)
    page.get_by_role("button", name="Delete record").click()
    page.get_by_role("button", name="Delete", exact=True).click()

    expect(page.get_by_text("No records yet")).to_be_visible()
    assert "was deleted" in api.wait(run)["error"]


def test_an_arrival_leads_to_its_instance(api, page):
    meet = task("Meet", "correlate", domain="returns", requiredMergeIds="parcel, refund")
    run = start_waiting(api, api.publish(chain(meet)), {"taskId": "B-4", "mergeId": "parcel"})

    page.goto("/correlations?q=B-4")
    page.get_by_role("button", name="B-4").click()
    page.get_by_role("table", name="Arrivals").get_by_role("link").click()
    expect(page.get_by_role("region", name="Task")).to_contain_text("Meet")
    expect(page.get_by_role("group", name="Waiting for")).to_contain_text("refund")
    api.post(f"/api/runs/{run['id']}/cancel/")
