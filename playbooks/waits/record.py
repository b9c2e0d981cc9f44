"""Correlate's record of one domain and task id, and how it is shown."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import compress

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
class Arrivals:
    """Some that one run brought to a record, as columns in the order of arrival."""

    run: str
    positions: list[int]
    """Of their merge ids, among those required."""
    instances: list[int]
    elements: list[Json]
    """MISSING stands for the run's whole input."""

    def part(self, first: int, end: int) -> Arrivals:
        return Arrivals(
            self.run, self.positions[first:end], self.instances[first:end], self.elements[first:end]
        )

    def where(self, are_kept: list[bool]) -> Arrivals:
        columns = self.positions, self.instances, self.elements
        return Arrivals(self.run, *(list(compress(column, are_kept)) for column in columns))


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
    earlier: list[Arrivals] = field(default_factory=list)
    """Those of earlier commits, in the order of arrival. Empty until they are loaded."""
    fresh: Arrivals | None = None
    """Those of this commit."""

    @property
    def name(self) -> str:
        return f'"{self.task_id[:100]}" in {self.domain}'

    def has(self, merge_id: str) -> bool:
        position = self.required.positions.get(merge_id)
        return position is not None and self.present[position] == HERE

    def missing(self) -> list[str]:
        if self.arrived == len(self.present):
            return []
        return [one for one, mark in zip(self.required.listed, self.present, strict=True) if mark != HERE]

    def await_again(self, positions: list[int]) -> None:
        for position in positions:
            self.present[position] = AWAITED
        self.arrived -= len(positions)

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
        elements: list[Json] = [MISSING] * len(self.present)
        for some in (*self.earlier, self.fresh) if self.fresh else self.earlier:
            for position, element in zip(some.positions, some.elements, strict=True):
                elements[position] = input_of(some.run) if element is MISSING else element
        by_id = zip(self.required.listed, elements, strict=True)
        shape["mergeElements"] = {id: element for id, element in by_id if element is not MISSING}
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
