"""Rebuilds what a run had in memory from its live instances and its notes."""

import json
from collections import defaultdict

from engine.flow import Flow
from engine.lineage import Instance
from engine.records import FAILED, LIVE_MASK, UNSENT_MASK, Stored
from engine.task_types.split import Split
from engine.values import Json


def restore_flow(flow: Flow, stored: Stored) -> None:
    """Tasks go in order, so that each join finds its counters complete."""
    ledger = flow.ledger
    unfinished: dict[int, list[Instance]] = defaultdict(list)
    for page in ledger.read(None, LIVE_MASK | UNSENT_MASK | 1 << FAILED):
        for instance in page:
            if instance.is_live or instance.get("sent") is not None:
                unfinished[instance.task.index].append(instance)
            elif instance.get("unhandled"):
                flow.unhandled[instance.id] = None
    notes: dict[int, list[Json]] = defaultdict(list)
    for text in stored.notes():
        for index, *note in json.loads(text):
            notes[index].append(note)
    for task in flow.plan.order:
        live = [instance for instance in unfinished[task.index] if instance.is_live]
        if gate := flow.gates[task.index]:
            for instance in live:
                if instance.get("aside"):
                    gate.set_aside(instance)
            live = gate.restore([one for one in live if not one.get("aside")], notes[task.index])
        for instance in live:
            flow.attempts.restore(instance)
        for instance in unfinished[task.index]:
            if not instance.is_live:
                flow.unwinding.resume(instance)
        if isinstance(task.type, Split) and task.partner:
            for join in unfinished[task.partner.index]:
                flow.block_of(task).reopen(join)
    flow.settle()
