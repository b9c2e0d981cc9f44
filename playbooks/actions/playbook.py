"""Run playbook: starts a child run, and returns its results."""

from typing import Annotated, Any

from pydantic import Field

from engine.outcomes import Outcome
from engine.records import Call
from engine.task_types.base import Config, Widget
from playbooks.actions.base import RunContext, StoredAction
lazy from playbooks.waits import children


class PlaybookConfig(Config):
    playbook: Annotated[str, Widget("playbook")] = Field(min_length=1, max_length=200)
    """The name of a published playbook. Its id works too, but a name survives export and import."""
    input: Any = {}
    """What the other playbook gets as its DataSource."""
    wait: bool = Field(True, title="Wait for it to end")
    """Wait, and take its results as returnData. Turn this off to start it and carry on at once."""
    version: int | None = Field(None, ge=1, le=2**31 - 1)
    """The number of the version to run. Leave it empty for the latest that is published."""


class RunPlaybook(StoredAction[PlaybookConfig]):
    name = "playbook"
    title = "Run playbook"
    summary = "Runs another playbook, and returns its results."
    category = "Actions"
    icon = "subtask"
    keywords = ("child", "sub-workflow", "subflow", "call", "reuse", "nested", "execute workflow")
    config = PlaybookConfig

    @classmethod
    def begin(cls, calls: list[Call], run: RunContext) -> list[Outcome]:
        return children.start(calls, run)

    @classmethod
    def withdraw(cls, instances: list[int], run: RunContext) -> None:
        children.cancel(run.id, instances)
