"""Settings, problems, and trying a draft."""

from playwright.sync_api import expect

from tests.support.browser import sign_in
from tests.support.documents import echo, playbook, task
from tests.support.editor import Editor, stages
from tests.support.http_mock import HttpMock


def test_a_problem_leads_to_its_field_and_a_warning_offers_wait_for_all(page, server):
    links = ["Start>A", "Start>B", "A>End", "B>End"]
    editor = Editor.open(page, server.api, playbook(task("A"), task("B", "delay"), task("End"), links=links))
    page.get_by_role("tab", name="Problems").click()
    problems = page.get_by_role("list", name="Problems")
    problems.get_by_text("This is required").click()
    expect(editor.field("Seconds")).to_be_focused()
    editor.keys.type("{{ 1 +")
    expect(editor.settings.locator("[data-field='config.seconds'] [data-severity=error]")).to_be_visible()
    editor.keys.type(" 1 }}")

    problems.get_by_role("button", name="Use Wait for All", exact=True).click()
    expect(editor.task("End")).to_contain_text("Wait for All")
    expect(page.get_by_text("No problems")).to_be_visible()
    assert editor.saved_task("B")["config"] == {"seconds": "{{ 1 + 1 }}"}


def test_a_merge_condition_is_pasted_as_json_and_read_in_plain_words(page, server):
    tasks = [task("Each", "unwind", items=[1]), task("Merge", "merge")]
    editor = Editor.open(page, server.api, playbook(*tasks, links=["Start>Each", "Each>Merge"]))
    editor.select("Merge")
    editor.settings.get_by_text("JSON", exact=True).click()
    editor.write("Condition as JSON", '{"groupBy": "Task Instance", "taskName": "Each", "count": 2}')
    editor.settings.get_by_text("Form", exact=True).click()
    expect(editor.field("For each run of")).to_have_value("Each")
    expect(editor.field("Go on at this many")).to_have_text("2")
    editor.choose("After that", "Cancel")
    assert editor.saved_task("Merge")["config"] == {
        "condition": {"groupBy": "Task Instance", "taskName": "Each", "count": 2},
        "afterCount": "cancel",
    }


def test_a_renamed_port_keeps_its_link(page, server):
    editor = Editor.open(page, server.api, stages("A"))
    editor.entry("Condition").click()
    editor.port("Condition", "yes").click()
    editor.search("stage")
    editor.select("Condition")
    editor.write("Port", "risky")
    editor.keys.press("Enter")
    assert "Condition:risky>Stage" in editor.saved_links()


def test_a_curl_command_fills_in_a_request_which_takes_a_connection_and_retries(page, server):
    server.api.post(
        "/api/connections/", {"name": "Tickets", "baseUrl": "http://127.0.0.1:9", "auth": {"kind": "none"}}
    )
    editor = Editor.open(page, server.api, playbook())
    editor.entry("HTTP request").click()
    editor.choose("Connection", "Tickets")
    editor.field("URL").click()
    editor.paste("""curl -X PUT http://127.0.0.1:9/new -H 'X-Team: blue' --json '{"id": 1}'""")
    expect(editor.settings.locator("[data-field='config.headers']")).to_contain_text("blue")
    editor.button("Use an expression for Method").click()
    editor.write("Method", "{{ $.DataSource.verb }}")
    editor.field("Retry if it fails").click()
    editor.write("Attempts", "5")
    editor.write("Deadline", "60")

    saved = editor.saved_task("HTTP request")
    wanted = {"connection": "Tickets", "method": "{{ $.DataSource.verb }}", "json": {"id": 1}}
    assert saved["config"].items() >= wanted.items()
    assert (saved["retry"], saved["deadline"]) == ({"attempts": 5}, 60)


def test_declared_inputs_make_the_run_form_and_take_a_spreadsheets_file(page, server, tmp_path, complaints):
    complaints.allow("status of 400")
    document = playbook(task("Echo", "set", value="{{ $.DataSource }}"), links=["Start>Echo"])
    editor = Editor.open(page, server.api, document | {"inputs": [{"name": "rows", "type": "table"}]})
    editor.button("Add to Input fields").click()
    editor.field("Name").last.fill("limit")
    editor.field("Type").last.click()
    page.get_by_role("option", name="integer").click()
    file = tmp_path / "hosts.csv"
    file.write_bytes("host;owner\r\nweb;Zoë\r\n".encode("cp1252"))

    def fill_in():
        editor.dialog.locator("input[type=file]").set_input_files(file)
        editor.dialog.get_by_label("limit").fill("many")
        editor.keys.press("Enter")
        expect(editor.dialog.get_by_role("alert")).to_contain_text("must be a whole number")
        editor.dialog.get_by_label("limit").fill("3")

    run = editor.run(prepare=fill_in)
    assert run["results"] == {"Echo": [{"rows": [{"host": "web", "owner": "Zoë"}], "limit": 3}]}


def test_one_task_runs_alone_and_a_pin_and_a_saved_test_call_nothing(page, server):
    with HttpMock() as service:
        service.on("/score", {"score": 7})
        tasks = [
            task("Call", "http", url=f"{service.url}/score"),
            task("Twice", "set", value="{{ $.Call.returnData.score * 2 }}"),
        ]
        editor = Editor.open(page, server.api, playbook(*tasks, links=["Start>Call", "Call>Twice"]))
        editor.run()
        page.get_by_role("tab", name="Tests").click()
        editor.button("Save this run as a test").click()
        expect(page.get_by_role("list", name="Saved tests")).to_contain_text("Test 1")
        editor.button("Run the tests").click()
        expect(page.get_by_role("list", name="Saved tests")).to_contain_text("passed")

        page.get_by_role("tab", name="Data").click()
        editor.select("Twice")
        editor.write("Value", "{{ $.Call.returnData.score * 3 }}")
        editor.button("Run this task").click()
        expect(page.get_by_role("tabpanel", name="returnData")).to_contain_text("21")

        page.get_by_role("tab", name="Data", exact=True).click()
        editor.select("Call")
        page.get_by_role("tree", name="Output").wait_for()
        editor.button("Pin the output").click()
        editor.page.get_by_label("Pinned returnData").fill('{"score": 100}')
        assert editor.run()["results"] == {"Twice": [300]}

        editor.button("Publish").click()
        expect(editor.dialog).to_contain_text("The test “Test 1” fails")
        assert len(service.requests) == 1
        editor.button("Publish anyway").click()
        expect(editor.dialog).to_have_count(0)
        assert server.api.run(editor.id)["results"] == {"Twice": [21]}


def test_a_saved_task_shows_in_the_palette_of_other_playbooks(page, server):
    editor = Editor.open(page, server.api, playbook(task("Pause", "delay", seconds=3), links=[]))
    editor.task("Pause").click(button="right")
    page.get_by_role("menuitem", name="Save to the palette").click()
    editor.dialog.get_by_label("Comments").fill("Lets the index catch up")
    editor.button("Save").click()
    expect(editor.dialog).to_have_count(0)

    other = Editor.open(page, server.api, playbook())
    other.palette.get_by_label("Search tasks").fill("catch up")
    other.entry("Pause").click()
    assert other.saved_task("Pause")["config"] == {"seconds": 3}


def test_a_viewer_can_look_but_not_change(browser, new_page, server):
    server.cli("user", "add", "reader", "--role", "viewer", "--password-stdin", input="only-looking-here")
    page = new_page(sign_in(browser, server, "reader", "only-looking-here"))
    editor = Editor.open(page, server.api, stages("A"))
    editor.select("A")
    expect(editor.field("Task name")).to_be_disabled()
    expect(editor.button("Publish")).to_have_count(0)
    editor.keys.press("Delete")
    expect(page.get_by_role("alert")).to_contain_text("not change it")
    expect(editor.task("A")).to_be_visible()


def test_the_editor_and_its_dialogs_are_accessible(page, server, check_accessible):
    tasks = [
        task("Split", "split", lanes=["One", "Two"]),
        task("Each", "unwind", items="{{ $.DataSource.list }}") | {"inside": "Split", "runMode": "once"},
        task("Merge", "merge", condition={"count": 1}) | {"inside": "Split"},
        task("Join", "join", split="Split"),
    ]
    links = ["Start>Split", "Split:One>Each", "Each>Merge", "Merge>Join", "Split:Two>Join"]
    document = playbook(*tasks, links=links, sampleInput={"list": [1]}, notes=[{"text": "A note"}])
    editor = Editor.open(page, server.api, document)
    server.api.post(f"/api/playbooks/{editor.id}/publish/")
    editor.select("Merge")
    editor.run()
    page.get_by_role("tab", name="rawData").wait_for()
    check_accessible(page)

    editor.select("Join")
    editor.entry("Approval").click()
    editor.entry("HTTP request").click()
    editor.datum("DataSource").wait_for()
    check_accessible(page)

    for name, shown in (
        ("Add a task", "Unwind"),
        ("Run", "Upload"),
        ("Versions", "Approval"),
        ("Publish", "mend"),
    ):
        editor.button(name).click()
        expect(editor.dialog).to_contain_text(shown)
        check_accessible(page)
        editor.keys.press("Escape")
        expect(editor.dialog).to_have_count(0)


def test_an_inputs_options_that_are_no_list_yet_leave_the_editor_usable(page, server):
    editor = Editor.open(page, server.api, playbook(inputs=[{"name": "severity"}]))
    editor.settings.get_by_role("button", name="More:").click()
    editor.write("Options", "low, high")
    assert editor.saved()["inputs"] == [{"name": "severity", "options": "low, high"}]

    editor.load().button("Run").click()
    expect(editor.dialog.get_by_role("list", name="Problems")).to_contain_text("list")
    expect(editor.dialog.get_by_label("severity")).to_be_visible()


def test_the_form_for_the_published_version_has_that_versions_fields(page, server):
    editor = Editor(page, server.api, server.api.publish(echo(inputs=[{"name": "host"}]))).load()
    editor.write("Name", "address")

    def fill_in():
        expect(editor.dialog.get_by_label("address")).to_be_visible()
        editor.dialog.get_by_text("Published version 1").click()
        editor.dialog.get_by_label("host").fill("web")

    assert editor.run(prepare=fill_in)["results"] == {"Echo": [{"host": "web"}]}


def test_a_test_with_no_name_replaces_none_and_an_edit_clears_the_results(page, server):
    editor = Editor.open(page, server.api, echo())
    editor.run()
    page.get_by_role("tab", name="Tests").click()
    tests = page.get_by_role("list", name="Saved tests")
    for name in ("Test 1", "Test 2"):
        editor.button("Save this run as a test").click()
        expect(tests).to_contain_text(name)
    editor.button("Delete Test 1").click()
    editor.button("Save this run as a test").click()
    expect(tests.locator("b")).to_have_text(["Test 2", "Test 3"])

    editor.button("Run the tests").click()
    expect(tests.get_by_text("passed")).to_have_count(2)
    editor.select("Echo")
    editor.keys.press("ArrowDown")
    expect(tests.get_by_text("passed")).to_have_count(2)
    editor.write("Value", "something else")
    expect(tests.get_by_text("passed")).to_have_count(0)


def test_the_editor_follows_a_run_through_one_socket(page, server):
    sockets = []
    page.on("websocket", lambda socket: sockets.append(socket.url))
    editor = Editor.open(page, server.api, playbook(task("Pause", "delay", seconds=3600)))
    editor.button("Run").click()
    editor.dialog.get_by_role("button", name="Run", exact=True).click()
    status = page.get_by_role("status", name="Status of the run")
    expect(status).to_contain_text("waiting")
    status.get_by_role("button", name="Cancel").click()
    expect(editor.task("Pause").get_by_title("1 cancelled")).to_be_visible()
    assert len(sockets) == 1


def test_the_form_and_the_json_of_a_runs_input_show_the_same(page, server):
    editor = Editor.open(page, server.api, echo(inputs=[{"name": "host"}]))

    def fill_in():
        editor.dialog.get_by_label("host").fill("web")
        editor.dialog.get_by_text("JSON or CSV", exact=True).click()
        expect(editor.dialog.get_by_role("textbox")).to_contain_text('"host": "web"')
        editor.dialog.get_by_role("textbox").fill('{"host": "mail"}')
        editor.dialog.get_by_text("Form", exact=True).click()
        expect(editor.dialog.get_by_label("host")).to_have_value("mail")

    assert editor.run(prepare=fill_in)["results"] == {"Echo": [{"host": "mail"}]}
