"""Correlate's record of one domain and task id, and how it is shown."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from operator import attrgetter

from engine.values import Json

AWAITED, HERE = b"01"
_position = attrgetter("position")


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
    run: str
    position: int
    instance: int
    attempt: int
    kept: list[Json]
    """Its element, or nothing for the whole input of its run."""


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
    arrivals: list[Arrival] = field(default_factory=list)
    """Those of earlier commits, in the order of arrival. Empty until they are loaded."""
    fresh: list[Arrival] = field(default_factory=list)
    """Those of this commit, and so of one run."""

    @property
    def name(self) -> str:
        return f'"{self.task_id[:100]}" in {self.domain}'

    def missing(self) -> list[str]:
        return [one for one, mark in zip(self.required.listed, self.present, strict=True) if mark != HERE]

    def add(self, arrival: Arrival) -> None:
        self.fresh.append(arrival)
        self.present[arrival.position] = HERE
        self.arrived += 1

    def await_again(self, position: int) -> None:
        self.present[position] = AWAITED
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
            self.required.listed[one.position]: one.kept[0] if one.kept else input_of(one.run)
            for one in sorted(self.arrivals + self.fresh, key=_position)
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
