"""Approval: waits for a person's choice."""

from typing import Annotated, Any, Literal

from pydantic import Field, field_validator

from engine.document import InputField, Name
from engine.outcomes import Outcome
from engine.records import Call
from engine.task_types.base import Config, Widget
from playbooks.actions.base import RunContext, StoredAction
lazy from playbooks.waits import approvals

TIMEOUT_PORT = "timeout"


class ApprovalConfig(Config):
    title: str = Field("Approve this?", title="Question")
    """What the person is asked. It is the line that they see in their inbox."""
    message: Annotated[str, Widget("text")] = ""
    """What they need to know in order to decide."""
    details: Any = Field(None, title="Data to show")
    """Any data to show under the message, such as the results of a Merge."""
    choices: list[Annotated[Name, Widget("port")]] = Field(
        ["approved", "rejected"], min_length=1, max_length=12
    )
    """A button for each choice. The playbook carries on from the port of the same name."""
    fields: list[InputField] = Field([], title="Form fields", max_length=100)
    """What to fill in with the answer. Later tasks find it under returnData.fields."""
    approvers: list[str] = Field([], title="Who may answer")
    """Usernames. Leave it empty to let anyone with the role below answer."""
    role: Literal["operator", "editor", "admin"] = Field("operator", title="Least role")
    """Only people with this role, or a higher one, may answer."""
    exclude_starter: bool = Field(False, title="Needs a second person")
    """The person who started the run may not answer."""
    timeout: float | None = Field(None, gt=0, le=1e9, title="Time to answer")
    """Seconds, after which the playbook carries on from "timeout". A day is 86400. Empty waits for ever."""

    @field_validator("choices")
    @classmethod
    def _make_ports(cls, choices: list[str]) -> list[str]:
        for choice in choices:
            if choice in (TIMEOUT_PORT, "error"):
                raise ValueError(f'"{choice}" is a port of its own, so it cannot be a choice')
        _refuse_repeats(choices)
        return choices

    @field_validator("fields")
    @classmethod
    def _have_own_names(cls, fields: list[InputField]) -> list[InputField]:
        _refuse_repeats([field.name for field in fields])
        return fields


def _refuse_repeats(names: list[str]) -> None:
    for name in names:
        if names.count(name) > 1:
            raise ValueError(f'"{name}" is there twice')


class Approval(StoredAction[ApprovalConfig]):
    name = "approval"
    title = "Approval"
    summary = "Asks a person, waits for the answer, and carries on from the port of their choice."
    category = "Actions"
    icon = "user-check"
    keywords = ("ask", "human", "person", "manual", "review", "form", "sign off", "confirm", "decision")
    config = ApprovalConfig
    default_ports = ("approved", "rejected", TIMEOUT_PORT)

    def ports(self) -> tuple[str, ...]:
        return (*self.settings.fixed.choices, TIMEOUT_PORT)

    @classmethod
    def begin(cls, calls: list[Call], run: RunContext) -> list[Outcome]:
        return approvals.ask(calls, run)

    @classmethod
    def withdraw(cls, instances: list[int], run: RunContext) -> None:
        approvals.withdraw(run.id, instances)
