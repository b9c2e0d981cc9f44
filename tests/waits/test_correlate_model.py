"""Random arrivals, cancels and deletions, against a plain model of Correlate's rules."""

import random
from collections import Counter
from dataclasses import dataclass, field

import pytest

from tests.support.server import eventually
from tests.waits.helpers import unique
from tests.waits.test_correlate import for_each_item, records


@dataclass
class Arrival:
    run: int
    item: list
    status: str = "waiting"


@dataclass
class Model:
    ids: list
    on_complete: str
    records: dict = field(default_factory=dict)
    arrivals: list = field(default_factory=list)

    def arrive(self, run, item):
        self.arrivals.append(arrival := Arrival(run, item))
        task_id, merge_id, _ = item
        if merge_id not in self.ids or merge_id in self.records.get(task_id, ()):
            arrival.status = "discarded"
            return
        record = self.records.setdefault(task_id, {})
        record[merge_id] = arrival
        if len(record) == len(self.ids):
            self.end(record, "done")
            if self.on_complete == "ignore":
                del record[merge_id]
            elif self.on_complete == "delete":
                del self.records[task_id]

    def end(self, record, status):
        waiting = [one for one in record.values() if one.status == "waiting"]
        for one in waiting:
            one.status = status if one is waiting[-1] else "merged"

    def cancel(self, run):
        for one in self.arrivals:
            if (one.run, one.status) == (run, "waiting"):
                one.status = "cancelled"
                del self.records[one.item[0]][one.item[1]]
        self.records = {task_id: record for task_id, record in self.records.items() if record}

    def counts(self, run):
        return Counter(one.status for one in self.arrivals if one.run == run)

    def elements(self):
        return {task: [(id, one.item) for id, one in record.items()] for task, record in self.records.items()}


def stored_elements(api, domain):
    whole = [api.get(f"/api/correlations/{one['key']}/") for one in records(api, domain)]
    for one in whole:
        assert one["waitingMergeIds"] == [
            id for id in one["requiredMergeIds"] if id not in one["mergeElements"]
        ]
    return {
        one["id"]: [(id, one["mergeElements"][id]) for id in (part["mergeId"] for part in one["arrivals"])]
        for one in whole
    }


def play(api, seed, on_complete, width=4, steps=20):
    chance, domain, runs = random.Random(seed), unique("domain"), []
    model = Model([str(n) for n in range(width)], on_complete)
    playbook = api.publish(for_each_item(domain, model.ids, onComplete=on_complete))
    for step in range(steps):
        roll = chance.random()
        if roll < 0.15 and runs:
            model.cancel(number := chance.randrange(len(runs)))
            api.post(f"/api/runs/{runs[number]['id']}/cancel/")
        elif roll < 0.3 and (found := sorted(records(api, domain), key=lambda one: one["id"])):
            record = chance.choice(found)
            model.end(model.records.pop(record["id"]), "failed")
            api.delete(f"/api/correlations/{record['key']}/")
        else:
            size = chance.randint(1, 3 * width)
            items = [[chance.choice("xy"), str(chance.randint(0, width)), [step, n]] for n in range(size)]
            for item in items:
                model.arrive(len(runs), item)
            runs.append(api.run(playbook, {"items": items}, wait=0))
        for number, run in enumerate(runs):
            expected = model.counts(number)
            eventually(
                lambda run=run, expected=expected: api.wait(run, 0)["counts"].get("Meet") == expected,
                what=f"{expected} in run {number}, at step {step}",
            )
        assert stored_elements(api, domain) == model.elements()
    return Counter(one.status for one in model.arrivals)


@pytest.mark.parametrize("on_complete", ["update", "delete", "ignore"])
def test_correlate_agrees_with_the_model(api, on_complete):
    assert play(api, 1, on_complete)["done"]
