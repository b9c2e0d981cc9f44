"""Whole jobs, built from nothing with the mouse."""

import json

from playwright.sync_api import expect

from tests.support.documents import playbook
from tests.support.editor import Editor
from tests.support.http_mock import Answer, HttpMock

ALERTS = [
    {"id": "A-1", "addresses": ["192.0.2.1", "192.0.2.2"]},
    {"id": "A-2", "addresses": []},
    {"id": "A-3", "addresses": ["192.0.2.3", "192.0.2.4"]},
]
VULNERABILITIES = [
    {"vendor": "Acme", "cwes": ["CWE-20", "CWE-78"]},
    {"vendor": "Globex", "cwes": []},
    {"vendor": "Acme", "cwes": ["CWE-22"]},
]


def score(request):
    last = int(request.path[-1])
    return Answer({}, 500) if last == 3 else {"score": last * 10}


def test_the_alert_job_survives_an_alert_with_no_addresses_and_a_failed_lookup(page, server):
    editor = Editor.open(page, server.api, playbook())
    editor.write("Sample input", json.dumps({"alerts": ALERTS}))

    editor.drag(editor.port("Start"), editor.below("Start", down=90))
    editor.search("for each")
    editor.rename("Each alert")
    editor.datum("alerts").click()
    expect(editor.field("Preview")).to_contain_text("3 items")

    editor.entry("Unwind").click()
    editor.rename("Each address")
    editor.drag(editor.datum("addresses"), editor.field("Items"))

    with HttpMock() as service:
        service.on("/ip/*", score)
        editor.drag(editor.entry("HTTP request"), editor.task("Each address"))
        editor.rename("Look up")
        editor.write("URL", f"{service.url}/ip/")
        editor.datum("returnData").click()
        expect(editor.field("Preview")).to_have_text(f"{service.url}/ip/192.0.2.1")

        editor.port("Look up").click()
        editor.search("gather")
        editor.rename("Scores")
        expect(editor.settings).to_contain_text("Gather one result for each run of “Each address”")
        expect(page.locator(".task[data-highlighted] .task-name")).to_have_text(["Each address", "Look up"])
        page.get_by_label("Carry on with the rest").click()

        editor.entry("Merge").click()
        editor.rename("All alerts")
        editor.entry("Set").click()
        editor.rename("Report")
        editor.datum("All alerts").wait_for()
        editor.field("Value").click()
        editor.keys.type("$raw")
        page.get_by_role("option", name="$['All alerts'].rawData").first.click()
        assert service.requests == []

        run = editor.run()
        assert len(service.requests) == 4

    assert run["results"] == {"Report": [[[{"score": 10}, {"score": 20}], [], [{"score": 40}]]]}
    assert len(editor.saved()["tasks"]) == 7
    expect(editor.task("Look up").locator("[data-status=failed]")).to_have_text("1")
    groups = server.api.all(f"/api/runs/{run['id']}/instances/?task=Scores&status=done&data=true")
    missing = {json.dumps(group["rawData"]): len(group["returnData"]["errors"]) for group in groups}
    assert missing == {'[{"score": 10}, {"score": 20}]': 0, "[]": 0, '[{"score": 40}]': 1}


def test_weaknesses_by_vendor_is_published_and_run_on_an_uploaded_file(page, server, tmp_path):
    editor = Editor.open(page, server.api, playbook())
    editor.write("Sample input", json.dumps({"vulnerabilities": VULNERABILITIES[:1]}))
    for name, key in (("Each vulnerability", "vulnerabilities"), ("Each weakness", "cwes")):
        editor.entry("Unwind").click()
        editor.rename(name)
        editor.datum(key).click()

    editor.drag(editor.entry("Merge"), editor.below("Each weakness", down=88))
    editor.rename("Weaknesses")
    editor.drag(editor.port("Each weakness"), editor.task("Weaknesses"))
    editor.entry("Merge").click()
    editor.rename("By vendor")
    editor.choose("Gather", "group by")
    editor.field("Group by 1").click()
    page.get_by_role("searchbox", name="Search", exact=True).fill("vendor")
    editor.datum("vendor").click()

    editor.button("Publish").click()
    editor.dialog.get_by_role("button", name="Publish").click()
    expect(page.get_by_text("Version 1 is published")).to_be_visible()

    file = tmp_path / "catalog.json"
    file.write_text(json.dumps({"vulnerabilities": VULNERABILITIES}))

    def upload():
        editor.dialog.get_by_text("Published version 1").click()
        editor.dialog.locator("input[type=file]").set_input_files(file)

    run = editor.run(prepare=upload)
    assert run["version"] == 1
    assert sorted(run["results"]["By vendor"]) == [[[]], [["CWE-20", "CWE-78"], ["CWE-22"]]]
    assert run["results"] == server.api.run(editor.id, json.loads(file.read_text()))["results"]
    expect(editor.task("By vendor").locator("[data-status=done]")).to_have_text("2")
    expect(page.get_by_role("tab", name="rawData")).to_be_visible()


def test_a_playbook_is_built_with_the_keyboard_alone(page, server):
    editor = Editor.open(page, server.api, playbook())
    for key, words in (("a", "stage"), ("f", "start"), ("a", "set"), ("l", "stage")):
        editor.keys.press(key)
        editor.search(words)
    expect(page.locator(".react-flow__node:focus")).to_contain_text("Set")
    editor.keys.press("Enter")
    expect(editor.field("Value")).to_be_focused()
    editor.keys.type("7")
    editor.keys.press("Escape")
    expect(page.locator(".react-flow__node:focus")).to_contain_text("Set")
    editor.keys.press("F2")
    expect(editor.field("Task name")).to_be_focused()
    editor.keys.type("Seven\n")
    editor.task("Seven").wait_for()

    assert editor.saved_links() == {"Start>Stage", "Start>Seven", "Seven>Stage"}
    assert editor.saved_task("Seven")["config"] == {"value": 7}


def test_the_words_that_analysts_search_for_find_the_right_task(page, server):
    editor = Editor.open(page, server.api, playbook())
    wanted = {
        "for each": "Unwind",
        "fan out": "Unwind",
        "gather": "Merge",
        "group by": "Merge",
        "wait for all": "Wait for All",
        "if": "Condition",
    }
    for words, title in wanted.items():
        editor.palette.get_by_label("Search tasks").fill(words)
        expect(editor.palette.get_by_role("button").first).to_have_accessible_name(title)
