"""Outcomes that stand in for carrying a task out: pins, a saved test's, or an earlier run's."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import inf

from engine.document import Pin
from engine.graph import Task
from engine.lineage import Instance
from engine.outcomes import Absorbed, Done, Failed, Outcome
from engine.task_types.base import OutsideTask, PureTask
from engine.values import MISSING

LAST = inf
"""The turn of a call that has nothing to reuse."""


@dataclass(slots=True, eq=False)
class Winners:
    """Paths that reached a Merge's count together, or the one that ran a `once` task."""

    size: int
    number: int
    """Which batch they were, or 0."""


class Recall:
    def turn(self, instance: Instance) -> float | None:
        """If it must not begin until all else has, its place among those that are held back."""
        return None

    def waited_at_join(self, instance: Instance) -> bool:
        """Whether it took no place of an Unwind's `concurrency` before its turn came."""
        return False

    def has_winners(self, task: Task) -> bool:
        """Whether paths raced to it, and the same ones must win."""
        return False

    def winners(self, arrival: Instance) -> tuple[Winners | None, int]:
        """Those that it won with, and its position among them."""
        return None, 0

    def last_batch(self, merge: Task) -> int:
        """The highest number that a batch of it had."""
        return 0

    def time(self, instance: Instance) -> int | None:
        """What `now()` should give in this instance, if not the present."""
        return None

    def outcome(self, instance: Instance) -> Outcome | None:
        """None if the task must be carried out."""
        return None


def outcome_of(pin: Pin) -> Outcome:
    data = [
        getattr(pin, name) if name in pin.model_fields_set else MISSING
        for name in ("return_data", "raw_data")
    ]
    if pin.error:
        message, said_no = pin.error.get("message", "Failed"), pin.error.get("kind") == "failed"
        return Failed(message, "failed" if said_no else "error", data[0], data[1], final=True)
    return Absorbed("merged") if pin.port == "" else Done(data[0], data[1], pin.port)


class _Pins(Recall):
    def __init__(self, pins: Mapping[str, Pin]) -> None:
        self.pins = pins

    def outcome(self, instance: Instance) -> Outcome | None:
        pin = self.pins.get(instance.name)
        return outcome_of(pin) if pin and isinstance(instance.task.type, PureTask | OutsideTask) else None


def pin_recall(pins: Mapping[str, Pin]) -> Recall | None:
    return _Pins(pins) if pins else None
