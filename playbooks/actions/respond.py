"""Respond: answers the caller of the webhook that started the run."""

import re
from typing import Any

from pydantic import Field, field_validator

from engine.outcomes import Outcome
from engine.records import Call
from engine.task_types.base import Config
from playbooks.actions.base import RunContext, StoredAction
lazy from playbooks.waits import replies

_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
# A reply comes from the same origin as the pages, so it may not frame itself or change the browser's state.
_SERVER_HEADERS = re.compile(
    r"content-length|transfer-encoding|connection|upgrade|set-cookie|clear-site-data|alt-svc|x-accel-.*"
    r"|strict-transport-security|service-worker-allowed|content-security-policy|x-content-type-options",
    re.IGNORECASE,
)


class RespondConfig(Config):
    status: int = Field(200, ge=200, le=599)
    """The HTTP status of the reply, such as 200 for OK."""
    body: Any = None
    """What to send. Text is sent as it is, and anything else as JSON."""
    headers: dict[str, str | int] = {}
    """More headers, such as Content-Type or Location."""

    @field_validator("headers")
    @classmethod
    def _can_be_sent(cls, headers: dict[str, str | int]) -> dict[str, str | int]:
        for name, value in headers.items():
            if not _HEADER_NAME.fullmatch(name):
                raise ValueError(f"{name!r} is not a header's name")
            if _SERVER_HEADERS.fullmatch(name):
                raise ValueError(f"a playbook may not set {name}")
            if not str(value).isprintable():
                raise ValueError(f"{name} holds a line break or another character that cannot be in a header")
        return headers


class Respond(StoredAction[RespondConfig]):
    name = "respond"
    title = "Respond"
    summary = "Answers the caller of a webhook that is set to wait, and carries on."
    category = "Actions"
    icon = "arrow-back-up"
    keywords = ("webhook", "reply", "response", "return", "answer")
    config = RespondConfig

    @classmethod
    def begin(cls, calls: list[Call], run: RunContext) -> list[Outcome]:
        return replies.keep_first(calls, run)
