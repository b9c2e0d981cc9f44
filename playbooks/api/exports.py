"""Streams a run, or one task's results, as JSON or CSV."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, repeat
from uuid import UUID

from django.http import StreamingHttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request

from engine.expressions import ExpressionError, to_text
from engine.reader import Reader
from engine.results import in_path_order
from engine.tables import table_lines
from engine.values import Json, dumps
from playbooks.accounts.access import VIEWER
from playbooks.api.downloads import CONTENT_TYPES, download, json_list
from playbooks.api.instances import expect_task
from playbooks.api.resources import Resource, find_run, routes
from playbooks.api.serializers import NameField, Serializer, read_query
from playbooks.models import Run
from playbooks.runtime import present, store

BATCH = 512
READERS = 12
MOST_COLUMNS = 1000
COLUMNS = (
    "task",
    "id",
    "item",
    "status",
    "startedAt",
    "finishedAt",
    "error",
    "reason",
    "returnData",
    "rawData",
)


class RunExportQuery(Serializer):
    format = serializers.ChoiceField(list(CONTENT_TYPES), default="json")
    task = NameField(required=False, help_text="Export only this task's results.")


class Exports(Resource):
    access = {"get": VIEWER}

    @extend_schema(
        operation_id="exportRun",
        parameters=[RunExportQuery],
        responses={(200, "application/json"): OpenApiTypes.ANY, (200, "text/csv"): OpenApiTypes.STR},
    )
    @action(detail=True)
    def export(self, request: Request, id: UUID) -> StreamingHttpResponse:
        """Download `{run, input, instances}`, or with `task` a list of results. In CSV, each is a row."""
        query, run = read_query(RunExportQuery, request), find_run(id)
        task, kind = query.get("task"), query["format"]
        expect_task(run, task)
        if task is None:
            parts = _run_json(run) if kind == "json" else _run_csv(run)
        else:
            parts = (json_list if kind == "json" else _results_csv)(_results(run, task))
        return download(f"{run.playbook_name[:24]} {run.id.hex[-8:]} {task or ''}", kind, parts)


def _readers(run: Run) -> Iterator[Reader]:
    """One for each batch. A reader keeps all that it has read, so it is replaced, a fixed number of times."""
    stored, plan = store.StoredRun(run), store.plan_of(run.version_id)
    total = sum(sum(statuses.values()) for statuses in stored.summary().get("counts", {}).values())
    while True:
        yield from repeat(Reader(plan, stored), total // (BATCH * READERS) + 1)


def _instances(run: Run) -> Iterator[present.Shape]:
    after = None
    for reader in _readers(run):
        if not (batch := reader.instances(after=after, limit=BATCH)):
            return
        reader.ledger.read_data(batch)
        yield from present.instances(reader, batch, data=True)
        after = batch[-1].id


def _results(run: Run, task: str) -> list[Json]:
    reader = store.reader_of(run)
    return in_path_order(reader.done_with_data(reader.plan.by_name[task]))


def _run_json(run: Run) -> Iterator[str]:
    yield f'{{"run":{dumps(present.run(run))},\n"input":{store.input_text(run.id)},\n"instances":'
    yield from json_list(_instances(run))
    yield "}\n"


def _run_csv(run: Run) -> Iterator[str]:
    shapes = (shape | {"error": (shape.get("error") or {}).get("message")} for shape in _instances(run))
    return _table(COLUMNS, shapes)


def _table(columns: Sequence[str], rows: Iterable[dict[str, Json]]) -> Iterator[str]:
    return table_lines(columns, ({name: _cell(row.get(name)) for name in columns} for row in rows))


def _cell(value: Json) -> Json:
    try:
        return to_text(value) if type(value) in (list, dict) else value
    except ExpressionError as error:
        return f"Export as JSON to get this. In a cell, {error}."


def _results_csv(results: list[Json]) -> Iterator[str]:
    """A result that is a list gives a row for each item."""
    items = (item for result in results for item in (result if isinstance(result, list) else [result]))
    records = [item if isinstance(item, dict) else {"value": item} for item in items]
    columns = list(dict.fromkeys(chain.from_iterable(records)))
    # Keys that are data, such as addresses, would make a table that grows as the square of its rows.
    if len(columns) > MOST_COLUMNS:
        return _table(["value"], ({"value": record} for record in records))
    return _table(columns, records)


urlpatterns = routes("runs", Exports)
