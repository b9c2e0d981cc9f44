"""Moving a block, and several tasks, with the mouse and the keyboard."""

from playwright.sync_api import expect

from tests.support.documents import playbook, task
from tests.support.editor import Editor, middle

BLOCK = ("Split", "A", "A2", "A3", "B", "Join")
AROUND = {"Start>Split", "Join>End"}


def open_block(page, server):
    """Lane 1 has A, A2 and A3, and lane 2 has B."""
    document = playbook(
        task("Split", "split", lanes=["Lane 1", "Lane 2"]),
        *(task(name, inside="Split") for name in BLOCK[1:-1]),
        task("Join", "join", split="Split"),
        task("End"),
        links="Start > Split:Lane 1 > A > A2 > A3 > Join > End, Split:Lane 2 > B > Join",
    )
    editor = Editor.open(page, server.api, document)
    editor.keys.press("\\")
    editor.button("Tidy the layout").click()
    expect(editor.button("Undo")).to_be_enabled()
    editor.button("Fit to the window").click()
    return editor


def positions(editor):
    return {one["name"]: one["position"] for one in editor.saved()["tasks"]}


def moves(before, after):
    found = {name: (after[name]["x"] - was["x"], after[name]["y"] - was["y"]) for name, was in before.items()}
    return {name: move for name, move in found.items() if move != (0, 0)}


def select(editor, first, *others):
    editor.select(first)
    for name in others:
        editor.task(name).click(modifiers=["Shift"])


def test_a_split_carries_its_block_as_one_step_of_undo(page, server):
    editor = open_block(page, server)
    before, links = positions(editor), editor.saved_links()
    parts = [editor.task("Split"), editor.task("A2"), editor.task("Join"), editor.lane("Lane 2")]
    starts = [middle(part)[0] for part in parts]

    editor.mouse.move(*middle(editor.task("Split")))
    editor.mouse.down()
    editor.mouse.move(*editor.below("Split", across=90, down=0), steps=6)
    shifts = {round(middle(part)[0] - start) for part, start in zip(parts, starts, strict=True)}
    editor.mouse.up()
    assert min(shifts) > 40, "they follow during the drag"

    moved = moves(before, positions(editor))
    assert moved == dict.fromkeys(BLOCK, moved["Split"])
    assert editor.saved_links() == links
    editor.keys.press("Control+z")
    assert positions(editor) == before

    editor.select("Split")
    editor.keys.press("ArrowLeft")
    assert moves(before, positions(editor)) == dict.fromkeys(BLOCK, (-8, 0))


def test_several_tasks_are_dragged_to_another_lane_and_out(page, server):
    editor = open_block(page, server)
    select(editor, "A2", "A3")
    editor.drag(editor.task("A2"), editor.below("B", down=60))
    lanes = {"Split:Lane 1>A", "A>Join", "Split:Lane 2>B"}
    assert editor.saved_links() == AROUND | lanes | {"B>A2", "A2>A3", "A3>Join"}

    editor.drag(editor.task("A2"), editor.below("Start", across=250, down=0))
    assert editor.saved_links() == AROUND | lanes | {"B>Join", "A2>A3"}
    assert {one["name"] for one in editor.saved()["tasks"] if "inside" in one} == {"A", "B"}


def test_a_box_selection_is_dragged_to_another_lane(page, server):
    editor = open_block(page, server)
    frame = editor.lane("Lane 1").bounding_box()
    editor.drag((frame["x"] - 20, middle(editor.task("A"))[1]), middle(editor.task("A2")))
    expect(editor.settings).to_contain_text("2 tasks selected")
    editor.drag(editor.task("A"), editor.below("B", down=60))
    lanes = {"Split:Lane 1>A3", "A3>Join", "Split:Lane 2>B", "B>A", "A>A2", "A2>Join"}
    assert editor.saved_links() == AROUND | lanes


def test_tasks_that_are_not_linked_keep_their_order_in_the_lane_that_is_chosen(page, server):
    editor = open_block(page, server)
    select(editor, "A3", "A")
    editor.choose("Lane", "Split: Lane 2")
    lanes = {"Split:Lane 1>A2", "A2>Join", "Split:Lane 2>A", "A>A3", "A3>B", "B>Join"}
    assert editor.saved_links() == AROUND | lanes
    assert editor.run()["counts"]["End"] == {"done": 1}


def test_cutting_a_split_takes_all_that_it_copies(page, server):
    editor = open_block(page, server)
    links = editor.saved_links()
    editor.select("Split")
    editor.keys.press("Control+x")
    assert editor.saved_links() == {"Start>End"}

    editor.keys.press("Control+v")
    editor.task("Split").wait_for()
    assert editor.saved_links() == links - AROUND | {"Start>End"}
