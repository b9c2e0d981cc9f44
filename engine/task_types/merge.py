from functools import cached_property
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from engine.expressions import JsonPath
from engine.settings import Settings
from engine.task_types.base import Config, TaskType, Widget

type GroupBy = Literal["Playbook Instance", "Task", "Task Instance", "Path"]


class GatherConfig(Config):
    on_missing: Annotated[Literal["fail", "null"], Widget("literal")] = Field(
        "fail", title="If a value is not there"
    )
    """A task that is done but lacks the value may mean a typing mistake. Fail, or gather null for it."""


class MergeCondition(Config):
    group_by: Annotated[GroupBy, Widget("literal")] = "Playbook Instance"
    """One group in all, one of the paths through a task, or one for each run of a task or each value."""
    task_name: Annotated[str | None, Widget("task")] = None
    """The task that groups go by, for Task and Task Instance."""
    paths: Annotated[list[Annotated[str, Field(min_length=1)]], Widget("path")] = []
    """The values that groups go by, for Path."""
    data_json_path: Annotated[str | None, Widget("path")] = Field(None, title="Value to gather")
    """What to take from each path into rawData. Empty gathers all its playbook data."""
    count: Annotated[int | None, Widget("template")] = Field(None, ge=1)
    """Go on as soon as this many paths have arrived."""


class MergeConfig(GatherConfig):
    condition: Annotated[MergeCondition, Widget("literal")]
    """Which paths belong together, and what to gather from each."""
    on_failure: Annotated[Literal["fail", "continue"], Widget("literal")] = Field(
        "fail", title="If a path fails"
    )
    """Fail the group, or continue with what did arrive."""
    skip_empty: Annotated[bool, Widget("literal")] = Field(False, title="Skip empty groups")
    """Do nothing, rather than give [], when a list had no items."""
    after_count: Annotated[Literal["discard", "cancel", "batch"], Widget("literal")] = "discard"
    """Once the count is reached: discard later paths, cancel their work too, or fire again for each batch."""
    timeout: float | None = Field(None, gt=0, le=1e9)
    """Seconds from a group's opening, after which it leaves by “incomplete” with what has arrived."""

    @model_validator(mode="after")
    def count_is_set(self) -> Self:
        if self.after_count != "discard" and self.condition.count is None:
            raise ValueError(f"afterCount “{self.after_count}” needs a count")
        return self


class Gatherer[C: Config](TaskType[C]):
    """A join that gathers paths into groups."""

    category = "Joins"
    is_join = True
    group_by: GroupBy
    task_name: str | None
    data_path: JsonPath | None
    missing_is_null: bool
    may_leave_work: bool
    """Whether a group can fire for good while work that could join it is live."""
    is_batched: bool = False

    @cached_property
    def may_close_early(self) -> bool:
        return self.may_leave_work or self.is_batched


class Merge(Gatherer[MergeConfig]):
    name = "merge"
    title = "Merge"
    summary = "Gathers paths into one list, once all that can come have come."
    icon = "arrows-join"
    keywords = (
        "gather",
        "group by",
        "collect",
        "aggregate",
        "fan in",
        "combine",
        "batch",
        "first",
        "race",
        "quorum",
    )
    config = MergeConfig
    default_ports = ("next", "incomplete")

    def __init__(self, settings: Settings[MergeConfig]) -> None:
        super().__init__(settings)
        self.fixed = fixed = settings.fixed
        condition = fixed.condition
        self.group_by = condition.group_by
        self.task_name = condition.task_name if self.group_by in ("Task", "Task Instance") else None
        self.data_path = settings.path("condition", "dataJsonPath")
        self.key_paths = [
            settings.paths["condition", "paths", index] for index in range(len(condition.paths))
        ]
        self.missing_is_null = fixed.on_missing == "null"
        self.is_batched = fixed.after_count == "batch"
        self.may_leave_work = fixed.timeout is not None or (
            condition.count is not None and not self.is_batched
        )
        self.count = settings.value("condition", "count")
        self.timeout = settings.value("timeout")
