"""Correlate's record of one domain and task id, and how it is shown."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache

from engine.values import MISSING, Json

AWAITED, HERE = b"01"


class MergeIds:
    """Those that a record requires. Records with the same ids share one of these."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.listed: list[str] = json.loads(text)
        self.positions = {merge_id: position for position, merge_id in enumerate(self.listed)}
        self.none_present = bytearray([AWAITED]) * len(self.listed)


merge_ids = lru_cache(maxsize=64)(MergeIds)


@dataclass(slots=True)
class Arrival:
    position: int
    run: str
    instance: int
    attempt: int
    element: Json
    """MISSING for the whole input of its run."""


@dataclass(slots=True)
class Record:
    key: str
    domain: str
    task_id: str
    run: str
    required: MergeIds
    present: bytearray
    """HERE or AWAITED, for each of the required ids."""
    arrived: int
    timeout: int
    on_complete: str
    status: str = "open"
    is_settled: bool = False
    """Whether its arrivals have gone on. Until then, all of them wait."""
    arrivals: dict[int, Arrival] = field(default_factory=dict)
    """By position, in the order of arrival. Those that are stored are here only once they are loaded."""

    @property
    def name(self) -> str:
        return f'"{self.task_id[:100]}" in {self.domain}'

    def missing(self) -> list[str]:
        return [one for one, mark in zip(self.required.listed, self.present, strict=True) if mark != HERE]

    def add(self, arrival: Arrival) -> None:
        self.arrivals[arrival.position] = arrival
        self.present[arrival.position] = HERE
        self.arrived += 1

    def take_back(self, arrival: Arrival) -> None:
        self.arrivals.pop(arrival.position, None)
        self.present[arrival.position] = AWAITED
        self.arrived -= 1

    def outline(self) -> dict[str, Json]:
        """The record without its data."""
        return {
            "id": self.task_id,
            "domain": self.domain,
            "requiredMergeIds": self.required.listed,
            "waitingMergeIds": self.missing(),
            "timeout": self.timeout,
            "isProcessed": self.status == "complete",
        }

    def shape(self, input_of: Callable[[str], Json]) -> dict[str, Json]:
        """The record as playbooks see it. Elements come in the order of the required ids."""
        shape = self.outline()
        shape["event"] = input_of(self.run)
        shape["mergeElements"] = {
            merge_id: input_of(arrival.run) if arrival.element is MISSING else arrival.element
            for merge_id, position in self.required.positions.items()
            if (arrival := self.arrivals.get(position))
        }
        return shape

    def account(self) -> dict[str, Json]:
        """The `waitingFor` of its arrivals."""
        missing, expected = self.missing(), len(self.required.listed)
        here = f"{self.arrived:,} of {expected:,} here for {self.name}"
        return {
            "summary": f"{here}; waiting for {listed(missing)}.",
            "arrived": self.arrived,
            "expected": expected,
            "missing": missing[:1000],
            "deadline": self.timeout,
            "domain": self.domain,
            "taskId": self.task_id,
            "correlation": self.key,
        }


def listed(ids: list[str], most: int = 10) -> str:
    shown = ", ".join(f'"{merge_id[:100]}"' for merge_id in ids[:most])
    return shown if len(ids) <= most else f"{shown} and {len(ids) - most:,} more"
