"""Nothing is lost: not to another tab, a dropped connection, a stopped server or an expired sign-in."""

import json

import pytest
from playwright.sync_api import expect

from tests.support.documents import playbook, task
from tests.support.editor import Editor, stages
from tests.support.server import ADMIN, PASSWORD


def names(document):
    return [one["name"] for one in document["tasks"]]


def test_an_unfinished_draft_saves_itself(page, server):
    editor = Editor.open(page, server.api, playbook())
    with page.expect_response(lambda reply: reply.request.method == "PATCH"):
        editor.entry("Unwind").click()
    expect(editor.settings).to_contain_text("This is required")
    assert names(editor.stored()) == ["Start", "Unwind"]


@pytest.mark.parametrize(("choice", "kept"), [("Keep mine", "Stage"), ("Save mine as a copy", "Delay")])
def test_the_second_of_two_tabs_is_told_and_keeps_its_edits(page, server, complaints, choice, kept):
    complaints.allow("status of 409")
    first = Editor.open(page, server.api, playbook())
    second = Editor(page.context.new_page(), server.api, first.id).load()
    first.entry("Delay").click()
    first.saved()
    second.entry("Stage").click()
    told = second.page.get_by_role("alert").filter(has_text="changed in another tab")
    expect(told).to_be_visible()

    second.load()
    expect(told).to_be_visible()
    expect(second.task("Stage")).to_be_visible()
    assert names(first.stored()) == ["Start", "Delay"]

    second.button(choice).click()
    expect(told).to_have_count(0)
    if choice != "Keep mine":
        expect(second.page.get_by_label("Playbook name")).to_have_value("Test (my edits)")
        expect(second.task("Stage")).to_be_visible()
    assert names(second.saved()) == ["Start", kept]


def test_an_edit_made_offline_outlives_a_reload(page, server, complaints):
    complaints.allow("ERR_INTERNET_DISCONNECTED|ERR_FAILED")
    editor = Editor.open(page, server.api, playbook())
    page.wait_for_load_state("networkidle")
    page.context.set_offline(True)
    editor.entry("Stage").click()
    expect(editor.status).to_contain_text("Offline")
    # A retry made while the page unloads can escape Chromium's pretended outage.
    page.evaluate("() => { window.fetch = () => Promise.reject(new TypeError('Offline')); }")
    page.goto("about:blank")
    page.context.set_offline(False)
    assert names(editor.stored()) == ["Start"]

    editor.load()
    expect(editor.task("Stage")).to_be_visible()
    assert names(editor.saved()) == ["Start", "Stage"]


def test_an_edit_outlives_a_stopped_server_and_a_closed_tab(page, server, complaints):
    complaints.allow("net::ERR_")
    editor = Editor.open(page.context.new_page(), server.api, playbook())
    editor.page.wait_for_load_state("networkidle")
    server.stop()
    try:
        editor.entry("Set").click()
        editor.write("Value", "written in the dark")
        expect(editor.status).to_contain_text("Offline")
        editor.page.close()
    finally:
        server.start()
    reopened = Editor(page, server.api, editor.id).load()
    assert reopened.saved_task("Set")["config"] == {"value": "written in the dark"}


def test_an_edit_outlives_an_expired_sign_in(page, server, complaints):
    complaints.allow("status of 401")
    editor = Editor.open(page, server.api, playbook())
    page.context.clear_cookies(name="sessionid")
    editor.entry("Stage").click()
    editor.dialog.get_by_label("Username").fill(ADMIN)
    editor.dialog.get_by_label("Password").first.fill(PASSWORD)
    editor.keys.press("Enter")
    expect(editor.dialog).to_have_count(0)
    assert names(editor.saved()) == ["Start", "Stage"]


def test_a_large_integer_and_the_order_of_keys_survive_a_form_a_save_and_a_reload(page, server):
    large = 9007199254740993
    ordered = {"b": 1, "10": large, "2": 0}
    tasks = [task("One", "set"), task("Many", "set")]
    editor = Editor.open(page, server.api, playbook(*tasks, links=["Start>One", "Start>Many"]))
    for name, value in (("Many", ordered), ("One", large)):
        editor.select(name)
        editor.write("Value", json.dumps(value))
    editor.saved()

    editor.load()
    editor.select("One")
    expect(editor.field("Value")).to_have_text(str(large))
    editor.rename("Large")
    assert json.dumps(editor.saved_task("Many")["config"]["value"]) == json.dumps(ordered)
    assert editor.run()["results"] == {"Large": [large], "Many": [ordered]}


def test_versions_are_compared_on_the_canvas_and_restored(page, server):
    document = playbook(task("Old"), task("Wait", "delay", seconds=1), links=["Start>Old", "Old>Wait"])
    editor = Editor.open(page, server.api, document)
    editor.button("Publish").click()
    editor.dialog.get_by_label("Note").fill("The first")
    editor.keys.press("Enter")
    expect(editor.dialog).to_have_count(0)
    editor.select("Old")
    editor.keys.press("Delete")
    editor.select("Wait")
    editor.write("Seconds", "5")
    editor.entry("Stage").click()

    editor.button("Versions").click()
    expect(editor.dialog).to_contain_text("The first")
    for name, change in (("Old", "removed"), ("Wait", "changed"), ("Stage", "added")):
        expect(editor.dialog.locator(f"[data-task={name}] .task-tag")).to_have_text(change)
    expect(editor.dialog.get_by_role("region", name="Differences")).to_contain_text("seconds- 1+ 5")

    editor.button("Restore version 1 as the draft").click()
    expect(editor.dialog).to_have_count(0)
    assert editor.saved_links() == {"Start>Old", "Old>Wait"}
    editor.keys.press("Control+z")
    assert editor.saved_links() == {"Start>Wait", "Wait>Stage"}


def test_an_exported_file_imports_as_the_same_playbook(page, server):
    editor = Editor.open(page, server.api, stages("A"))
    editor.entry("Stage").click()
    editor.button("More").click()
    with page.expect_download() as download:
        page.get_by_role("menuitem", name="Export", exact=True).click()
    exported = editor.saved()

    other = Editor.open(page, server.api, playbook())
    other.import_file(download.value.path())
    other.task("Stage").wait_for()
    assert other.saved().items() >= exported.items()
