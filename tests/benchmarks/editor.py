"""Times the editor in Chromium: `python -m tests.benchmarks.editor`."""

from statistics import median

from tests.benchmarks.pages import _WHEN_SHOWN, times_to_show
from tests.benchmarks.timing import duration, fresh_server, row
from tests.support.browser import chromium, new_context, sign_in
from tests.support.documents import playbook, task
from tests.support.editor import Editor

SIZES = (2, 200, 2000)
COLUMNS = 10
DRAG_STEPS = 120
TASK = ".task"

_TASK_NEAR_THE_MIDDLE = """async () => {
    await new Promise(resolve => setTimeout(resolve, 1000));
    const away = ([x, y]) => Math.hypot(x - 560, y - 200);
    return [...document.querySelectorAll(".task")]
        .map(task => task.getBoundingClientRect())
        .map(box => [box.x + box.width / 2, box.y + box.height / 2])
        .sort((one, other) => away(one) - away(other))[0];
}"""
_COUNT_FRAMES = """() => {
    window.frameTimes = [];
    const tick = time => { frameTimes.push(time); requestAnimationFrame(tick); };
    requestAnimationFrame(tick);
}"""
_FRAMES_A_SECOND = "(frameTimes.length - 1) * 1000 / (frameTimes.at(-1) - frameTimes[0])"
_SCRIPT_BYTES = """before => performance.getEntriesByType("resource")
    .filter(entry => entry.name.endsWith(".js") && entry.startTime < before)
    .reduce((sum, entry) => sum + entry.encodedBodySize, 0)"""


def grid(size, placed=True):
    """Start, and under it ten chains of Set tasks."""
    names = [f"Task {number}" for number in range(size - 1)]
    sources = ["Start"] * COLUMNS + names
    tasks = [task(name, "set", value="{{ $.DataSource }}") for name in names]
    document = playbook(*tasks, links=[f"{one}>{other}" for one, other in zip(sources, names, strict=False)])
    for number, one in enumerate(document["tasks"] if placed else (), COLUMNS - 1):
        one["position"] = {"x": number % COLUMNS * 272, "y": number // COLUMNS * 88}
    return document


def frames_a_second(editor, whole):
    """Drags a task to and fro. Each move waits for the page to handle it."""
    editor.load().page.wait_for_load_state("networkidle")
    if whole:
        editor.keys.press("1")
    x, y = editor.page.evaluate(_TASK_NEAR_THE_MIDDLE)
    editor.mouse.move(x, y)
    editor.mouse.down()
    editor.mouse.move(x + 10, y + 10)
    editor.page.evaluate(_COUNT_FRAMES)
    editor.mouse.move(x + 160, y + 120, steps=DRAG_STEPS // 2)
    editor.mouse.move(x, y, steps=DRAG_STEPS // 2)
    rate = editor.page.evaluate(_FRAMES_A_SECOND)
    assert editor.page.locator(".react-flow__node.dragging").count() == 1
    editor.mouse.up()
    editor.saved()
    return rate


def main():
    with fresh_server() as server, chromium() as browser:
        state = sign_in(browser, server)
        page = new_context(browser, server, state).new_page()

        def create(document):
            return Editor(page, server.api, server.api.post("/api/playbooks/", {"document": document})["id"])

        def times_to_open(editors):
            paths = [f"/playbooks/{editor.id}" for editor in editors]
            return [milliseconds / 1000 for milliseconds in times_to_show(page, paths, TASK)]

        editors = [create(grid(size)) for size in SIZES]
        row(f"\n{'The editor, by tasks':<52}", *(f"{size:,}" for size in SIZES))
        row("open", *map(duration, times_to_open(editors)))
        row(
            "open and lay out",
            *map(duration, times_to_open([create(grid(size, placed=False)) for size in SIZES])),
        )
        for label, whole in (("frames a second in a drag", False), ("the same, zoomed out", True)):
            rates = (median(frames_a_second(editor, whole) for _ in range(3)) for editor in editors)
            print(f"{label:<52}" + "".join(f"{rate:>12.0f}" for rate in rates), flush=True)

        first_visit = new_context(browser, server, state).new_page()
        first_visit.goto(f"/playbooks/{editors[1].id}", wait_until="commit")
        painted = first_visit.evaluate(_WHEN_SHOWN, TASK)
        first_visit.wait_for_timeout(3000)
        early, whole = (first_visit.evaluate(_SCRIPT_BYTES, before) / 1000 for before in (painted, 1e9))
        print(f"compressed script: {early:,.0f} kB to first paint, {whole:,.0f} kB in all")


if __name__ == "__main__":
    main()
