"""The two kinds of task with effects. Importing an action must not load Django."""

from dataclasses import dataclass
from typing import Protocol
from uuid import UUID

from engine.outcomes import Outcome
from engine.records import Call
from engine.task_types.base import Config, OutsideTask
from engine.values import Json


@dataclass(frozen=True, slots=True)
class Later:
    """The call was not started. It is offered again after this long, and no attempt is used."""

    seconds: float
    payload: Json = None
    """If given, it replaces the call's payload."""


@dataclass(frozen=True, slots=True)
class CallContext:
    run_id: UUID
    instance: int
    attempt: int
    deadline: int | None = None
    """In milliseconds since 1970."""
    playbook_id: UUID | None = None

    @property
    def idempotency_key(self) -> str:
        """The same for every attempt at an instance, and for a repeat after a crash."""
        return f"{self.run_id}-{self.instance}"


class RunContext(Protocol):
    @property
    def id(self) -> UUID: ...

    @property
    def playbook_id(self) -> UUID: ...

    @property
    def depth(self) -> int:
        """How many runs stand above this one."""

    @property
    def standalone(self) -> bool:
        """True under `anabranch run`, where no person or other run will come."""

    @property
    def is_rerun(self) -> bool: ...

    def input(self) -> Json: ...

    def input_of(self, run: str) -> Json:
        """Any run's input, by the hex of its id. It is one object each time, which the engine stores once."""


class Action[C: Config](OutsideTask[C]):
    """Reaches outside. It runs on a thread of its own, after the commit that asked for it."""

    @classmethod
    def perform(cls, payload: Json, context: CallContext) -> Outcome | Later:
        """Hundreds run at once, so use the database only through `runtime.database.borrow`."""
        raise NotImplementedError

    @classmethod
    def safe_to_repeat(cls, payload: Json) -> bool:
        """Whether a call that a crash cut off may be made again."""
        return False


class StoredAction[C: Config](OutsideTask[C]):
    """Touches only the database. It runs inside its run's commit, and so exactly once."""

    takes_turns = False

    @classmethod
    def begin(cls, calls: list[Call], run: RunContext) -> list[Outcome]:
        """Return one outcome for each call. After `Parked`, post the final one to the inbox."""
        raise NotImplementedError

    @classmethod
    def withdraw(cls, instances: list[int], run: RunContext) -> None:
        """These instances were cancelled, or are past their deadline."""

    @classmethod
    def waiting_for(cls, run_id: UUID, instances: list[int]) -> dict[int, dict[str, Json]]:
        """Fresher facts to lay over what `Parked` gave, by instance."""
        return {}

    @classmethod
    def stalled(cls) -> None:
        """Under `anabranch run`, nothing is left to happen: post a failure for what still waits."""
