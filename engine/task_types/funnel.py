from typing import Annotated, Literal

from pydantic import Field

from engine.settings import Settings
from engine.task_types.base import Widget
from engine.task_types.merge import GatherConfig, Gatherer

type ValueType = Literal["any", "string", "number", "integer", "boolean", "array", "object"]


class FunnelConfig(GatherConfig):
    unwind: Annotated[str, Widget("task")] = Field(min_length=1)
    """The Unwind whose items come back together here."""
    variable: Annotated[str | None, Widget("path")] = None
    """What to take from each item. Empty gathers all its playbook data."""
    value_type: Annotated[ValueType, Widget("literal")] = "any"
    """Fail if a value is of another type."""
    return_statuses: Annotated[bool, Widget("literal")] = False
    """Add statusByStateId: whether each item completed, failed or had an error."""
    funneled_inputs: Annotated[bool, Widget("literal")] = False
    """Add inputsByStateId: the output of every task between the Unwind and here."""
    fail_if_any_failures: Annotated[bool, Widget("literal")] = False
    """Fail, once all items have finished, if any came by way of an error port."""


class Funnel(Gatherer[FunnelConfig]):
    name = "funnel"
    title = "Funnel"
    summary = "Brings an Unwind's items back together. One failure stops the rest."
    icon = "filter"
    keywords = ("funnel in", "fan in", "gather", "collect", "fail fast", "converge")
    config = FunnelConfig

    def __init__(self, settings: Settings[FunnelConfig]) -> None:
        super().__init__(settings)
        self.fixed = settings.fixed
        self.group_by = "Task Instance"
        self.task_name = self.fixed.unwind
        self.data_path = settings.path("variable")
        self.missing_is_null = self.fixed.on_missing == "null"
        self.may_leave_work = True
