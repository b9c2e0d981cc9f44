"""Correlate: a join across runs."""

import threading
from functools import cached_property
from typing import Annotated, Any, Literal
from uuid import UUID

from pydantic import Field, field_validator

from engine.expressions import ExpressionError, JsonPath, PlaybookData, to_text
from engine.expressions.bounds import check_size
from engine.outcomes import Outcome
from engine.records import Call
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


class _LatestTerms(threading.local):
    """For each thread, as runs of one version advance side by side."""

    values: Json = None
    terms: Json = None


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

    def payload(self, data: PlaybookData) -> Json:
        """`[terms, task id, merge id]`, and then the element, unless that is the run's whole input."""
        task_id, merge_id, element = self._paths
        arrival = [
            self._terms(data),
            _find_id(task_id, data, "task id"),
            _find_id(merge_id, data, "merge id"),
        ]
        if element and element.text != WHOLE_INPUT:
            arrival.append(_find_element(element, data))
        return arrival

    @cached_property
    def _paths(self) -> list[Any]:
        return [self.settings.path(name) for name in ("taskIdPath", "mergeIdPath", "mergePath")]

    @cached_property
    def _latest(self) -> _LatestTerms:
        return _LatestTerms()

    def _terms(self, data: PlaybookData) -> Json:
        """Arrivals with equal settings share one object, so a long list of ids is checked only once."""
        values, latest = self.settings.render_json(data), self._latest
        if values != latest.values:
            config = self.settings.render(data)
            latest.terms = [config.domain, dumps(config.required()), config.timeout, config.on_complete]
        # Even if they were equal: only the very same list compares without being gone through.
        latest.values = values
        return latest.terms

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


def _find_id(path: JsonPath, data: PlaybookData, what: str) -> str:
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
