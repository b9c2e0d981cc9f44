"""The `code` task: its settings. `code_data` picks what it is given, and `code_sandbox` runs it."""

import ast
from collections.abc import Callable
from functools import cached_property
from typing import Annotated

from pydantic import Field, field_validator

from engine.expressions import PlaybookData
from engine.outcomes import Outcome
from engine.task_types.base import Config, Widget
from engine.values import Json
from playbooks.actions.base import Action, CallContext, Later
from playbooks.actions.code_data import Wanted, is_small, select, wanted_by
lazy from playbooks.actions.code_sandbox import run_code
lazy from playbooks.actions.turns import AFTER_OUTAGE
lazy from playbooks.models import Run
lazy from playbooks.runtime.database import OUTAGES, borrow
lazy from playbooks.runtime.store import reader_of

_STARTER = """\
# data is the playbook data: data["DataSource"] is the run's input,
# and data["Task name"]["returnData"] is what an earlier task returned.
return data["DataSource"]
"""


class CodeConfig(Config):
    code: Annotated[str, Widget("code")] = Field(_STARTER, max_length=1_000_000, title="Python")
    """Read earlier results as data["Task name"]["returnData"], and end with return and the task's result.
    What you print is shown with the run. It cannot reach files or the network."""
    timeout: float = Field(10, gt=0, le=600, title="Timeout")
    """The code is stopped after this many seconds."""

    @field_validator("code")
    @classmethod
    def _parses(cls, code: str) -> str:
        try:
            ast.parse(code)
        except SyntaxError as error:
            raise ValueError(f"Line {error.lineno or 1} is not valid Python: {error.msg}") from None
        except RecursionError, MemoryError:
            raise ValueError("The code is nested too deeply") from None
        return code


class Code(Action[CodeConfig]):
    name = "code"
    title = "Python"
    summary = "Works out a result with a few lines of Python."
    category = "Data"
    icon = "brand-python"
    keywords = ("code", "script", "function", "transform", "calculate", "custom")
    config = CodeConfig

    @cached_property
    def _wanted(self) -> Wanted:
        return wanted_by(self.settings.fixed.code)

    @cached_property
    def _timeout(self) -> Callable[[PlaybookData], Json]:
        """Rendered alone, because rendering all the settings would parse the code for each instance."""
        return self.settings.value("timeout")

    def payload(self, data: PlaybookData) -> Json:
        selected = select(self._wanted, data)
        # A payload is stored for each item. Large data is in the run already, and is read from there.
        given = {"data": selected} if is_small(selected) else {"wanted": self._wanted}
        return {"code": self.settings.fixed.code, "timeout": self._timeout(data)} | given

    def inputs(self, data: PlaybookData) -> Json:
        return [self.settings.fixed.code, select(self._wanted, data)]

    @classmethod
    def perform(cls, payload: Json, context: CallContext) -> Outcome | Later:
        def data() -> Json:
            return payload["data"] if "data" in payload else borrow(lambda: _read(payload["wanted"], context))

        try:
            return run_code(payload["code"], data, payload["timeout"])
        except OUTAGES:
            return AFTER_OUTAGE

    @classmethod
    def safe_to_repeat(cls, payload: Json) -> bool:
        return True


def _read(wanted: Wanted, context: CallContext) -> Json:
    reader = reader_of(Run.objects.get(id=context.run_id))
    instance = reader.get(context.instance)
    assert instance, "A call goes out only after the commit of its instance."
    return select(wanted, instance)
