"""Seeded random playbooks, with every kind of join, and random answers to their calls."""

from random import Random

from engine.outcomes import Done, Failed
from tests.support.documents import merge, task


class Sketch:
    def __init__(self, seed, races):
        self.chance, self.races = Random(seed), races
        self.tasks, self.links = [task("Start", "start")], []
        self.ports = {"Start": ["next"]}
        self.grow(None, ["Start"], self.chance.randint(3, 9), depth=0)

    def document(self):
        self.chance.shuffle(self.links)
        return {"format": 1, "name": "Random", "tasks": self.tasks, "links": self.links}

    def link(self, source, target):
        can_fail = source != "Start" and not source.startswith("Split")
        port = "error" if can_fail and self.chance.random() < 0.1 else self.chance.choice(self.ports[source])
        link = {"from": source, "port": port, "to": target}
        if link not in self.links:
            self.links.append(link)

    def grow(self, block, sources, size, depth):
        """Add tasks to a block, and return all that can be linked from, those of inner blocks too."""
        chance = self.chance
        for _ in range(size):
            kinds = ["call"] * 4 + ["unwind"] * 3 + ["merge"] * 4 + ["stage", "condition", "funnel"]
            kind = chance.choice(kinds + ["split"] * 2 * (depth < 2))
            new = self.make(kind, f"{kind.title()}{len(self.tasks)}")
            name = new["name"]
            self.tasks.append(new | ({"inside": block} if block else {}))
            ways = chance.choice([1, 1, 1, 2, 2, 3])
            for source in {
                chance.choice(sources[-3:] if chance.random() < 0.8 else sources): 0 for _ in range(ways)
            }:
                self.link(source, name)
            if ways > 1 and new["type"] not in ("merge", "funnel"):
                modes = ["always", "waitForAll", "waitForAll", "waitForActive", *["once"] * self.races]
                self.tasks[-1]["runMode"] = chance.choice(modes)
            sources = [*sources, *self.enclose(name, block, depth)] if kind == "split" else [*sources, name]
        return sources

    def enclose(self, split, block, depth):
        inner = self.grow(split, [split], self.chance.randint(1, 4), depth + 1)
        name = f"Join{len(self.tasks)}"
        loop = (
            {"repeatUntil": f"{{{{ $.{split}.returnData.round > 0 }}}}"}
            if self.chance.random() < 0.25
            else {}
        )
        self.tasks.append(task(name, "join", split=split, **loop) | ({"inside": block} if block else {}))
        self.ports[name] = ["next"]
        for source in inner[-2:]:
            self.link(source, name)
        return [*inner[-1:] * (self.chance.random() < 0.3), name]

    def make(self, kind, name):
        chance = self.chance
        self.ports[name] = ["next"]
        unwinds = [one["name"] for one in self.tasks if one["type"] == "unwind"]
        index = f"($.{chance.choice(unwinds)}.index | default(0))" if unwinds and self.races else "0"
        match kind:
            case "unwind":
                items = f"{{{{ range(({index} + {chance.choice([0, 1, 2, 2, 2, 3])}) % 4) | list }}}}"
                return task(name, kind, items=items, concurrency=chance.choice([None, None, 1, 2]))
            case "condition":
                self.ports[name] = ["yes", "yes", "else"]
                return task(
                    name,
                    kind,
                    cases=[{"port": "yes", "when": f"{{{{ {index} != {chance.randint(0, 2)} }}}}"}],
                )
            case "split":
                self.ports[name] = ["a", "b"]
                return task(name, kind, lanes=["a", "b"])
            case "funnel" if unwinds and self.races:
                return task(name, kind, unwind=chance.choice(unwinds))
            case "merge" | "funnel":
                return self.make_merge(name, unwinds)
        return task(name, kind)

    def make_merge(self, name, unwinds):
        chance, settings = self.chance, {}
        by = chance.choice(["Playbook Instance", "Task", "Task Instance", "Task Instance", "Path"])
        if by == "Path":
            settings["paths"] = [f"$.{chance.choice(unwinds or ['Start'])}.index"]
        elif by != "Playbook Instance":
            settings["taskName"] = chance.choice(unwinds * 3 + [one["name"] for one in self.tasks])
        if self.races and chance.random() < 0.35:
            settings |= {
                "count": chance.randint(1, 3),
                "afterCount": chance.choice(["discard", "cancel", "batch"]),
            }
        if self.races and chance.random() < 0.15:
            settings["timeout"] = chance.uniform(0.2, 2)
        if "count" in settings or "timeout" in settings:
            self.ports[name] = ["next", "next", "incomplete"]
        return merge(
            name, by=by, onFailure=chance.choice(["fail", "fail", "continue"]), onMissing="null", **settings
        )


def random_playbook(seed, races):
    """With `races`, it may have what depends on timing by design: counts, timeouts, `once` and Funnels."""
    return Sketch(seed, races).document()


def random_answers(seed, timing, races):
    """Without `races`, which calls fail depends on the task alone."""
    chance = Random(f"{seed} {timing}")

    def answer(call):
        fails = chance.random() < 0.12 if races else Random(f"{seed} {call.task}").random() < 0.15
        return chance.uniform(0.01, 2), Failed("No") if fails else Done()

    return answer
