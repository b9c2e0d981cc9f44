"""How an attempt at a task can end."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from engine.values import MISSING, Json


@dataclass(slots=True)
class Done:
    return_data: Json = MISSING
    raw_data: Json = MISSING
    port: str | list[str] = "next"
    log: str | None = None
    unlinked: str | None = None
    """If set, and `port` has no link, the instance fails with this message instead."""


@dataclass(slots=True)
class Failed:
    message: str
    kind: Literal["failed", "error"] = "error"
    """`failed` when the task said no, `error` when it could not be carried out."""
    return_data: Json = MISSING
    raw_data: Json = MISSING
    log: str | None = None
    retry_after: float | None = None
    """The least number of seconds before another attempt."""
    final: bool = False
    """Another attempt could not help, so `retry` does not apply."""


@dataclass(slots=True)
class Parked:
    """The instance waits for something outside its run. Another outcome follows."""

    waiting_for: dict[str, Json]
    """Shown as the instance's `waitingFor`. It has at least `summary`, a sentence."""


@dataclass(slots=True)
class Absorbed:
    """The path ends here without failing."""

    status: Literal["merged", "discarded"]
    reason: str | None = None
    warning: str | None = None


@dataclass(slots=True)
class Sleep:
    """The instance is done after this long."""

    seconds: float


type Outcome = Done | Failed | Parked | Absorbed | Sleep
type Delivery = tuple[Sequence[int], int, Outcome]
"""Instances, the attempt that they are at, and the outcome that they all get."""
