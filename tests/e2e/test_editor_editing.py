"""Edits on the canvas: their undo, renaming, blocks, links and the clipboard."""

import json

from playwright.sync_api import expect

from tests.support.documents import playbook, task
from tests.support.editor import Editor, middle, stages
from tests.support.server import eventually


def test_every_kind_of_edit_is_one_step_of_undo_and_redo(page, server):
    editor = Editor.open(page, server.api, stages("A", "B"))
    editor.select("A")
    editor.keys.press("ArrowRight")  # The first edit saves the positions too.

    def press(name, key):
        editor.select(name)
        editor.keys.press(key)

    def type_a_value():
        editor.field("Value").click()
        editor.keys.type("several keys")

    def unlink():
        editor.mouse.click(*middle(editor.link("Value", "B")))
        editor.button("Delete this link").click()

    def write_a_note():
        expect(page.get_by_label("Text of the note")).to_be_focused()
        editor.keys.type("Mind the gap")
        editor.keys.press("Escape")

    edits = {
        "insert": lambda: editor.drag(editor.entry("Set"), middle(editor.link("A", "B"))),
        "setting": type_a_value,
        "run mode": lambda: editor.choose("Run mode", "Only once"),
        "rename": lambda: editor.rename("Value"),
        "turn off": lambda: press("B", "d"),
        "duplicate": lambda: press("Value", "Control+d"),
        "link": lambda: editor.drag(editor.port("Start"), editor.task("Value 2")),
        "move": lambda: editor.drag(editor.task("Value 2"), editor.below("Value 2", down=-60)),
        "unlink": unlink,
        "delete": lambda: press("Value 2", "Delete"),
        "block": lambda: press("B", "b"),
        "lane": editor.button("Add a lane").click,
        "tidy": editor.button("Tidy the layout").click,
        "note": editor.button("Add a sticky note").click,
        "note's text": write_a_note,
        "name": lambda: page.get_by_label("Playbook name").press_sequentially(" 2\n"),
    }
    states = {"before": editor.saved()}
    for name, make in edits.items():
        make()
        eventually(lambda: editor.saved() not in states.values(), what=name)
        states[name] = editor.stored()

    for name, state in list(states.items())[-2::-1]:
        editor.keys.press("Control+z")
        assert editor.saved() == state, f"undo, back to {name}"
    for name, state in list(states.items())[1:]:
        editor.keys.press("Control+Shift+z")
        assert editor.saved() == state, f"redo {name}"


def test_renaming_rewrites_every_use_of_the_name_and_nothing_else(page, server):
    def document(a):
        both = f"{{{{ $.{a}.returnData }}}} a $.a {{{{ $.a1.returnData }}}}"
        by_value = {"groupBy": "Path", "paths": [f"$.{a}.returnData", "$.a1.returnData"]}
        tasks = [
            task(a, "unwind", items="{{ $.DataSource.a }}"),
            task("a1", "set", value=["a", f"{{{{ $['{a}'].index }}}}"]),
            task(
                "If", "condition", cases=[{"port": "a", "when": f"{{{{ $.{a}.index > $.a1.instanceNo }}}}"}]
            ),
            task("Send", "http", method="POST", url="http://127.0.0.1/a", json={"a": {"text": both}}),
            task("By run", "merge", condition={"groupBy": "Task Instance", "taskName": a}),
            task("By value", "merge", condition=by_value),
        ]
        links = [f"Start>{a}", f"{a}>a1", "a1>If", "If:a>Send", "Send>By run", "Send>By value"]
        return playbook(*tasks, links=links)

    editor = Editor.open(page, server.api, document("a"))
    editor.select("a")
    editor.rename("alert")
    saved = editor.saved()
    for one in saved["tasks"]:
        del one["position"]
    assert saved == document("alert")


def test_a_name_that_is_taken_is_refused(page, server, complaints):
    complaints.allow("status of 400")
    editor = Editor.open(page, server.api, stages("a", "a1"))
    editor.select("a")
    editor.write("Task name", "a1")
    editor.keys.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("a1")
    expect(editor.field("Task name")).to_have_value("a")


def test_a_block_goes_round_a_selection_and_a_task_is_dragged_between_lanes_and_out(page, server):
    links = ["Start>A", "A>A2", "A2>End", "Start>B", "B>End"]
    editor = Editor.open(page, server.api, playbook(*map(task, ("A", "A2", "B", "End")), links=links))
    editor.keys.press("\\")
    editor.drag(
        editor.below("A", across=-135, down=-34), (middle(editor.task("B"))[0], middle(editor.task("A2"))[1])
    )
    expect(editor.settings).to_contain_text("3 tasks selected")
    editor.button("Put in a block").click()
    common = {"Start>Split", "Split:Lane 1>A", "Split:Lane 2>B", "Join>End"}
    assert editor.saved_links() == common | {"A>A2", "A2>Join", "B>Join"}

    def color(locator, name):
        return locator.evaluate(f"element => getComputedStyle(element).{name}")

    for index, lane in enumerate(("Lane 1", "Lane 2")):
        expect(editor.lane(lane)).to_have_css("border-top-style", "dashed")
        for port in (editor.port("Split", lane), editor.task("Join").locator(".port.target").nth(index)):
            assert color(port, "backgroundColor") == color(editor.lane(lane), "borderTopColor")

    editor.keys.press("1")
    editor.drag(editor.task("A2"), editor.below("B", down=36))
    assert editor.saved_links() == common | {"A>Join", "B>A2", "A2>Join"}
    assert editor.run()["counts"]["End"] == {"done": 1}

    editor.keys.press("\\")
    editor.drag(editor.task("A2"), editor.below("Start", across=240, down=0))
    assert editor.saved_links() == common | {"A>Join", "B>Join"}
    assert "inside" not in editor.saved_task("A2")


def test_dropping_a_split_makes_its_join_and_deleting_it_keeps_the_tasks(page, server):
    editor = Editor.open(page, server.api, playbook())
    editor.drag(editor.entry("Split"), editor.task("Start"))
    editor.drag(editor.entry("Stage"), editor.lane("Lane 2"))
    editor.select("Split")
    editor.write("Name of lane 2", "Slow")
    editor.keys.press("Enter")
    assert editor.saved_links() == {"Start>Split", "Split:Lane 1>Join", "Split:Slow>Stage", "Stage>Join"}
    assert editor.saved_task("Stage")["inside"] == "Split"

    editor.select("Split")
    editor.keys.press("Delete")
    assert editor.saved_links() == {"Start>Stage"}
    assert "inside" not in editor.saved_task("Stage")


def test_a_loop_from_the_palette_repeats_its_tasks(page, server):
    editor = Editor.open(page, server.api, playbook())
    editor.entry("Loop").click()
    editor.entry("Set").click()
    editor.datum("round").click()
    editor.select("Until")
    editor.datum("Set").wait_for()
    editor.datum("returnData").click()
    assert editor.run()["results"] == {"Until": [[0, 1, 2]]}


def test_a_link_that_cannot_be_made_says_why(page, server):
    tasks = [task("Split", "split"), task("In") | {"inside": "Split"}, task("Join", "join", split="Split")]
    document = playbook(*tasks, links=["Start>Split", "Split>In", "In>Join"])
    editor = Editor.open(page, server.api, document)
    reasons = {
        ("Join", "Split"): "would make a cycle",
        ("Start", "In"): "only through its Split",
        ("In", "Start"): "Nothing can lead to Start",
        ("Start", "Split"): "already linked",
    }
    for (source, target), reason in reasons.items():
        editor.drag(editor.port(source), editor.task(target))
        expect(page.get_by_role("alert").filter(has_text=reason)).to_be_visible()
    assert editor.saved() == document


def test_tasks_are_copied_to_another_tab_and_keep_referring_to_each_other(page, server):
    tasks = [task("A", "set", value=1), task("B", "set", value="{{ $.A.returnData }}")]
    first = Editor.open(page, server.api, playbook(*tasks, links=["Start>A", "A>B"]))
    first.select("A")
    first.task("B").click(modifiers=["Shift"])
    first.keys.press("Control+c")

    second = Editor.open(page.context.new_page(), server.api, stages("A"))
    second.keys.press("Control+v")
    second.task("B").wait_for()
    assert second.saved_links() == {"Start>A", "A 2>B"}
    assert second.saved_task("B")["config"] == {"value": "{{ $['A 2'].returnData }}"}


def test_what_is_no_playbook_says_why_and_changes_nothing(page, server, tmp_path):
    document = stages("A")
    editor = Editor.open(page, server.api, document)
    reasons = {
        "hello": "it is not JSON",
        "[1]": "no list of tasks",
        '{"tasks": [{"name": 1}]}': "no valid “name”",
    }
    for text, reason in reasons.items():
        editor.paste(text)
        expect(page.get_by_role("alert").filter(has_text=reason)).to_be_visible()

    file = tmp_path / "other.json"
    file.write_text(json.dumps({"format": 2, "tasks": []}))
    editor.import_file(file)
    expect(page.get_by_role("alert").filter(has_text="its format is not 1")).to_be_visible()
    expect(editor.button("Undo")).to_be_disabled()
    assert editor.saved() == document


def test_an_unknown_type_is_kept_and_html_stays_text(page, server):
    html = '<img src=x onerror="console.error(1)">'
    odd = task(html, "teleport", where=[html]) | {"notes": html}
    document = playbook(odd, notes=[{"text": html}], sampleInput={html: html}, name=html)
    editor = Editor.open(page, server.api, document)
    editor.select(html)
    expect(editor.task(html)).to_contain_text("Unknown type “teleport”")
    expect(page.locator(".note")).to_have_text(html)
    expect(editor.datum(html)).to_be_visible()
    editor.keys.press("ArrowDown")
    assert editor.saved_task(html).items() >= odd.items()
    expect(page.locator("img[src=x]")).to_have_count(0)


def test_a_task_added_with_nothing_selected_covers_no_other(page, server):
    tasks = [task(name) for name in "ABCDE"]
    editor = Editor.open(page, server.api, playbook(*tasks, links=["Start>A", "A>B", "B>C", "C>D", "A>E"]))
    editor.entry("Delay").click()
    spots = {one["name"]: one["position"] for one in editor.saved()["tasks"]}
    new = spots.pop("Delay")
    assert all(abs(spot["x"] - new["x"]) >= 224 or abs(spot["y"] - new["y"]) >= 48 for spot in spots.values())
