"""Drives the editor with the real mouse and keyboard."""

import json

from playwright.sync_api import expect

from tests.support.documents import playbook, task


def stages(*names):
    """Start, then a Stage of each name."""
    return playbook(*map(task, names))


def middle(locator):
    locator.wait_for()
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


class Editor:
    def __init__(self, page, api, id):
        self.page, self.api, self.id = page, api, id
        self.mouse, self.keys = page.mouse, page.keyboard
        self.settings = page.get_by_role("complementary", name="Settings")
        self.palette = page.get_by_role("complementary", name="Palette")
        self.dialog = page.get_by_role("dialog")
        self.status = page.get_by_role("status", name="Draft")

    @classmethod
    def open(cls, page, api, document):
        return cls(page, api, api.post("/api/playbooks/", {"document": document})["id"]).load()

    def load(self):
        self.page.goto(f"/playbooks/{self.id}")
        self.task("Start").wait_for()
        return self

    def stored(self):
        return self.api.get(f"/api/playbooks/{self.id}/")["document"]

    def saved(self):
        """The draft, once the server has every edit."""
        self.keys.press("Control+s")
        expect(self.status).to_have_text("Saved")
        return self.stored()

    def saved_task(self, name):
        return next(one for one in self.saved()["tasks"] if one["name"] == name)

    def saved_links(self):
        ends = ((one["from"], one.get("port"), one["to"]) for one in self.saved()["links"])
        return {
            f"{source}:{port}>{target}" if port else f"{source}>{target}" for source, port, target in ends
        }

    def task(self, name):
        return self.page.locator(f"[data-task={json.dumps(name, ensure_ascii=False)}]")

    def port(self, name, port="next"):
        return self.task(name).locator(f"[data-port='{port}']")

    def link(self, source, target):
        return self.page.locator(f"[aria-label^='Link from {source},'][aria-label$=' to {target}']")

    def lane(self, name):
        return self.page.locator(f".lane[data-lane='{name}']")

    def entry(self, title):
        return self.palette.get_by_role("button", name=title, exact=True)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def field(self, label):
        return self.settings.get_by_label(label, exact=True)

    def datum(self, key):
        """The first field of this name in the data tree."""
        return self.page.get_by_role("tree", name="Playbook data").get_by_text(key, exact=True).first

    def select(self, name):
        self.task(name).click()
        expect(self.field("Task name")).to_have_value(name)

    def drag(self, source, target):
        """Each end is a point, or the middle of an element."""
        start, end = (one if isinstance(one, tuple) else middle(one) for one in (source, target))
        self.mouse.move(*start)
        self.mouse.down()
        self.mouse.move(start[0] + 6, start[1] + 6)
        self.mouse.move(*end, steps=4)
        self.mouse.move(*end)
        self.mouse.up()

    def below(self, name, across=0, down=70):
        x, y = middle(self.task(name))
        return x + across, y + down

    def search(self, words):
        """Takes the best match in the picker that is open."""
        expect(self.dialog.get_by_role("combobox")).to_be_focused()
        self.keys.type(words)
        self.keys.press("Enter")
        expect(self.dialog).to_have_count(0)

    def write(self, label, text):
        self.field(label).click()
        self.keys.press("Control+a")
        self.keys.insert_text(text)

    def choose(self, label, option):
        self.field(label).first.click()
        self.page.get_by_role("option", name=option).click()

    def rename(self, name):
        self.write("Task name", name)
        self.keys.press("Enter")
        self.task(name).wait_for()

    def paste(self, text):
        self.page.evaluate("text => navigator.clipboard.writeText(text)", text)
        self.keys.press("Control+v")

    def import_file(self, path):
        self.button("More").click()
        with self.page.expect_file_chooser() as chooser:
            self.page.get_by_role("menuitem", name="Import").click()
        chooser.value.set_files(path)

    def run(self, status="succeeded", prepare=None):
        """Runs the draft, and returns the run with its results."""
        self.page.get_by_role("button", name="Run", exact=True).first.click()
        if prepare:
            self.dialog.wait_for()
            prepare()
        self.dialog.get_by_role("button", name="Run", exact=True).click()
        expect(self.dialog).to_have_count(0)
        expect(self.page.get_by_role("status", name="Status of the run")).to_contain_text(status)
        run = self.page.get_by_role("link", name="Open the run").get_attribute("href")
        return self.api.get(f"/api{run}/?wait=5")
