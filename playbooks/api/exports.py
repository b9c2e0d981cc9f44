"""Streams a run, or one task's results, as JSON or CSV."""

from collections.abc import Iterable, Iterator
from itertools import batched, repeat
from uuid import UUID

from django.http import StreamingHttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request

from engine.lineage import Instance, by_order
from engine.reader import Reader
from engine.results import result_of
from engine.tables import table_lines
from engine.values import Json, dumps
from playbooks.accounts.access import VIEWER
from playbooks.api.files import attachment
from playbooks.api.instances import expect_task, find_instance
from playbooks.api.resources import Resource, find_run, routes
from playbooks.api.serializers import NameField, Serializer, read_query
from playbooks.models import Run
from playbooks.runtime import present, store

BATCH = 512
READERS = 12
CHUNK_BYTES = 256 << 10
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
CONTENT_TYPES = {"json": "application/json", "csv": "text/csv; charset=utf-8"}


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
            parts = _results_json(run, task) if kind == "json" else _results_csv(run, task)
        headers = attachment(f"{run.playbook_name[:24]} {run.id.hex[-8:]} {task or ''}", kind)
        return StreamingHttpResponse(_chunks(parts), content_type=CONTENT_TYPES[kind], headers=headers)


def _readers(run: Run) -> Iterator[Reader]:
    """One for each batch. A reader keeps all that it has read, so it is replaced, a fixed number of times."""
    stored, plan = store.StoredRun(run), store.plan_of(run.version_id)
    total = sum(sum(statuses.values()) for statuses in stored.summary().get("counts", {}).values())
    while True:
        yield from repeat(Reader(plan, stored), total // (BATCH * READERS) + 1)


def _batches(run: Run, task: str | None, status: str | None) -> Iterator[tuple[Reader, list[Instance]]]:
    after = None
    for reader in _readers(run):
        if not (batch := reader.instances(task, status, after, BATCH)):
            return
        yield reader, batch
        after = batch[-1].id


def _instances(run: Run) -> Iterator[present.Shape]:
    for reader, batch in _batches(run, None, None):
        yield from present.instances(reader, batch, data=True)


def _in_path_order(run: Run, task: str) -> list[int]:
    """The order of `results`, which unlike that of the instances' numbers does not depend on timing."""
    found = ((by_order(one), one.id) for _, batch in _batches(run, task, "done") for one in batch)
    return [instance_id for _, instance_id in sorted(found)]


def _results(run: Run, ids: list[int]) -> Iterator[Json]:
    for batch, reader in zip(batched(ids, BATCH, strict=False), _readers(run), strict=False):
        found = [find_instance(reader, one) for one in batch]
        reader.ledger.read_data(found)
        yield from map(result_of, found)


def _results_json(run: Run, task: str) -> Iterator[str]:
    yield from _json_list(_results(run, _in_path_order(run, task)))


def _run_json(run: Run) -> Iterator[str]:
    yield f'{{"run":{dumps(present.run(run))},\n"input":{store.input_text(run.id)},\n"instances":'
    yield from _json_list(_instances(run))
    yield "}\n"


def _json_list(values: Iterable[Json]) -> Iterator[str]:
    yield "["
    for index, value in enumerate(values):
        yield f"{',' if index else ''}\n{dumps(value)}"
    yield "\n]\n"


def _run_csv(run: Run) -> Iterator[str]:
    shapes = (shape | {"error": (shape.get("error") or {}).get("message")} for shape in _instances(run))
    return table_lines(COLUMNS, shapes)


def _results_csv(run: Run, task: str) -> Iterator[str]:
    """A result that is a list gives a row for each item. The columns take a first pass to find."""
    ids = _in_path_order(run, task)

    def records() -> Iterator[dict[str, Json]]:
        for result in _results(run, ids):
            for item in result if isinstance(result, list) else [result]:
                yield item if isinstance(item, dict) else {"value": item}

    columns: dict[str, None] = {}
    for record in records():
        columns |= dict.fromkeys(record)
        # Keys that are data, such as addresses, would make a table that grows as the square of its rows.
        if len(columns) > MOST_COLUMNS:
            yield from table_lines(["value"], ({"value": record} for record in records()))
            return
    yield from table_lines(list(columns), records())


def _chunks(parts: Iterable[str]) -> Iterator[bytes]:
    chunk = bytearray()
    for part in parts:
        chunk += part.encode(errors="backslashreplace")
        if len(chunk) >= CHUNK_BYTES:
            yield bytes(chunk)
            chunk.clear()
    yield bytes(chunk)


urlpatterns = routes("runs", Exports)
