"""Correlate: a join across runs."""

import sys
from functools import cached_property, partial
from typing import Annotated, Literal, Self
from uuid import UUID

from pydantic import Field, field_validator

from engine.document import DATA_SOURCE
from engine.expressions import ExpressionError, JsonPath, PlaybookData, to_text
from engine.expressions.bounds import check_size
from engine.expressions.paths import Reading
from engine.expressions.remembering import remembering
from engine.outcomes import Outcome
from engine.records import Call
from engine.settings import Settings
from engine.task_types.base import Config, Widget
from engine.values import MISSING, Json, dumps
from playbooks.actions.base import RunContext, StoredAction
lazy from playbooks.waits import arrivals, endings, records

WHOLE_INPUT = "$.DataSource"


class CorrelateConfig(Config):
    domain: str = Field(min_length=1, max_length=200)
    """A name for this kind of case, such as "orders". Correlate tasks with the same domain meet each other,
    in any run of any playbook."""
    task_id_path: Annotated[str, Widget("path")] = Field("$.DataSource.taskId", title="Which case (task id)")
    """Where to find what the parts have in common, such as an order or ticket number."""
    merge_id_path: Annotated[str, Widget("path")] = Field(
        "$.DataSource.mergeId", title="Which part (merge id)"
    )
    """Where to find the name of the part that has just arrived, such as "payment"."""
    required_merge_ids: str | list[str | int | float] = Field(title="Parts to wait for")
    """The names of all the parts, with commas between them, or a list. The last to arrive carries on."""
    merge_path: Annotated[str, Widget("path")] | None = Field(None, title="What to keep of each part")
    """Where to find the data to gather. Leave it empty to keep the whole input of each part's run."""
    timeout: float = Field(86400, gt=0, le=1e9)
    """Seconds to wait after the first part. Then the latest part leaves by "incomplete"."""
    on_complete: Literal["update", "delete", "ignore"] = Field("update", title="Once complete")
    """With "update" the case is remembered, and parts that come later are discarded.
    "delete" forgets it, so that its id can be used again.
    "ignore" keeps the earlier parts, so that the last one completes it each time it comes."""

    @field_validator("required_merge_ids")
    @classmethod
    def _at_least_one(cls, ids: str | list[str | int | float]) -> str | list[str | int | float]:
        if not (ids.replace(",", "").strip() if isinstance(ids, str) else ids):
            raise ValueError("name at least one id to wait for")
        return ids

    def required(self) -> list[str]:
        ids = self.required_merge_ids
        texts = filter(None, map(str.strip, ids.split(","))) if isinstance(ids, str) else map(to_text, ids)
        return list(dict.fromkeys(texts))


class _Terms:
    def __init__(self, settings: Settings[CorrelateConfig]) -> None:
        self.settings = settings
        self._rendered: dict[str, Json] = {}
        self._checked: Json = None

    def render(self, data: PlaybookData) -> Json:
        """Arrivals with equal settings share one object, so a long list of ids is checked only once."""
        rendered = self.settings.render_json(data)
        if not all(_is_same(value, self._rendered.get(key)) for key, value in rendered.items()):
            config = self.settings.render(data)
            # Interned, so that a rerun need not go through the ids to compare them with the old run's.
            required = sys.intern(dumps(config.required()))
            self._checked = [config.domain, required, config.timeout, config.on_complete]
        # Even if they were equal: only the very same list compares without being gone through.
        self._rendered = rendered
        return self._checked


def _is_same(first: Json, second: Json) -> bool:
    """Ids compare as text, and `==` would take 1.0 for 1."""
    return first is second or repr(first) == repr(second)


class Correlate(StoredAction[CorrelateConfig]):
    name = "correlate"
    title = "Correlate"
    summary = "Waits until every part of one case has arrived, from any run of any playbook."
    category = "Joins"
    icon = "circles-relation"
    keywords = ("saga", "across runs", "callback", "pair", "match", "wait for event", "rendezvous")
    config = CorrelateConfig
    is_join = True
    default_ports = ("next", "incomplete")

    def __init__(self, settings: Settings[CorrelateConfig], is_for_one_run: bool = False) -> None:
        super().__init__(settings)
        self._is_for_one_run = is_for_one_run

    def for_one_run(self) -> Self:
        return type(self)(self.settings, is_for_one_run=True)

    def payload(self, data: PlaybookData) -> Json:
        """The terms, task id, merge id and element. The last is MISSING for the run's whole input."""
        terms, task_id, merge_id, element = self._readers
        return [terms(data), task_id(data), merge_id(data), element(data) if element else MISSING]

    def meeting(self, inputs: Json) -> tuple[str, str]:
        (domain, *_), task_id, *_ = inputs
        return domain, task_id

    @cached_property
    def _readers(self) -> tuple[Reading, Reading, Reading, Reading | None]:
        assert self._is_for_one_run, "What is remembered of one run's input must not reach another"
        task_path, merge_path, kept = map(self.settings.path, ("taskIdPath", "mergeIdPath", "mergePath"))
        assert task_path and merge_path
        task_id = partial(_find_id, task_path, "task id")
        return (
            remembering(_Terms(self.settings).render),
            remembering(task_id) if task_path.task == DATA_SOURCE else task_id,
            partial(_find_id, merge_path, "merge id"),
            partial(_find_element, kept) if kept and kept.text != WHOLE_INPUT else None,
        )

    @classmethod
    def begin(cls, calls: list[Call], run: RunContext) -> list[Outcome]:
        return arrivals.arrive(calls, run)

    @classmethod
    def withdraw(cls, instances: list[int], run: RunContext) -> None:
        endings.withdraw(run.id, instances)

    @classmethod
    def waiting_for(cls, run_id: UUID, instances: list[int]) -> dict[int, dict[str, Json]]:
        return records.waiting_for(run_id, set(instances))

    @classmethod
    def stalled(cls) -> None:
        endings.fail_hopeless()


def _find_id(path: JsonPath, what: str, data: PlaybookData) -> str:
    value = path.find(data)
    if type(value) is str and value:
        return value
    if value is MISSING or value is None or value == "" or value == []:
        raise ExpressionError(f"There is no {what} at {path.text}.")
    return to_text(value)


def _find_element(path: JsonPath, data: PlaybookData) -> Json:
    if (value := path.find(data)) is not MISSING:
        return check_size(value)
    if path.looks_mistyped(data):
        raise ExpressionError(path.explain(data))
    return None
