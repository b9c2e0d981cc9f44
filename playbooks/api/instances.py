"""The instances of a run."""

from uuid import UUID

from django.http import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.exceptions import NotFound, ValidationError
from rest_framework.request import Request
from rest_framework.response import Response

from engine.records import STATUSES
from engine.weights import dumps_in_parts
from playbooks.accounts.access import VIEWER
from playbooks.api.clipping import clip
from playbooks.api.downloads import download, json_response
from playbooks.api.paging import NumberedPageQuery, bad_cursor, numbered_page, page_of
from playbooks.api.resources import Resource, find_run, routes
from playbooks.api.run_shapes import InstanceDetailSerializer, InstanceSerializer
from playbooks.api.serializers import NameField, Serializer, read_query
from playbooks.models import Run
from playbooks.runtime import present, store
lazy from engine.lineage import Instance
lazy from engine.reader import Reader

LARGE_FIELDS = ("returnData", "rawData", "playbookData", "settings", "log")


class ClipQuery(Serializer):
    clip = serializers.IntegerField(
        required=False,
        min_value=100,
        help_text="Cut each value to about this many bytes, and name it in `clipped`.",
    )


class InstanceQuery(NumberedPageQuery, ClipQuery):
    task = NameField(required=False)
    status = serializers.ChoiceField(STATUSES, required=False)
    data = serializers.BooleanField(default=False, help_text="Include `returnData`, `rawData` and `log`.")  # type: ignore[assignment]


class DownloadQuery(Serializer):
    field = serializers.ChoiceField(LARGE_FIELDS)


class FailureSerializer(Serializer):
    instance = InstanceSerializer(allow_null=True)


class Instances(Resource):
    access = {"get": VIEWER}

    @extend_schema(
        operation_id="listInstances", parameters=[InstanceQuery], responses=page_of(InstanceSerializer)
    )
    @action(detail=True)
    def instances(self, request: Request, id: UUID) -> HttpResponseBase:
        """List instances, by task and then in the order that they were made."""
        query, run = read_query(InstanceQuery, request), find_run(id)
        reader, task, after = store.reader_of(run), query.get("task"), query.get("cursor")
        expect_task(run, task)
        if after is not None and reader.get(after) is None:
            raise bad_cursor()
        found = reader.instances(task, query.get("status"), after, query["limit"] + 1)
        shapes = present.instances(reader, found[: query["limit"]], query["data"])
        cursor = shapes[-1]["id"] if len(found) > len(shapes) else None
        page = numbered_page(request, [_clipped(shape, query.get("clip")) for shape in shapes], cursor)
        return json_response(page.data) if query["data"] else page

    @extend_schema(operation_id="getInstance", parameters=[ClipQuery], responses=InstanceDetailSerializer)
    @action(detail=True, url_path="instances/<int:instance>")
    def instance(self, request: Request, id: UUID, instance: int) -> HttpResponseBase:
        """Get an instance, with its playbook data and, if it waits, what for."""
        return json_response(
            _clipped(_detail(find_run(id), instance), read_query(ClipQuery, request).get("clip"))
        )

    @extend_schema(operation_id="downloadValue", parameters=[DownloadQuery], responses=OpenApiTypes.ANY)
    @action(detail=True, url_path="instances/<int:instance>/download")
    def download(self, request: Request, id: UUID, instance: int) -> HttpResponseBase:
        """Download one of an instance's values, whole."""
        field, detail = read_query(DownloadQuery, request)["field"], _detail(find_run(id), instance)
        if field not in detail:
            raise NotFound(f"The instance has no {field}.")
        name = f"{detail['task']} {detail['instanceNo']} {field}"
        return download(name, "json", dumps_in_parts(detail[field]))

    @extend_schema(operation_id="getFirstFailure", responses=FailureSerializer)
    @action(detail=True)
    def failure(self, request: Request, id: UUID) -> Response:
        """Get the instance that failed first, if any has."""
        reader = store.reader_of(find_run(id))
        failed = reader.first_failure()
        return Response({"instance": present.instances(reader, [failed])[0] if failed else None})


def expect_task(run: Run, task: str | None, field: str = "task") -> None:
    if task is not None and task not in store.plan_of(run.version_id).by_name:
        raise ValidationError({field: "The run has no task of this name."})


def find_instance(reader: Reader, instance_id: int) -> Instance:
    if (instance := reader.get(instance_id)) is None:
        raise NotFound(f"The run has no instance {instance_id}.")
    return instance


def _detail(run: Run, instance_id: int) -> present.Shape:
    reader = store.reader_of(run)
    return present.detail(run, reader, find_instance(reader, instance_id))


def _clipped(shape: present.Shape, room: int | None) -> present.Shape:
    if room is None:
        return shape
    parts = {field: clip(shape[field], room) for field in LARGE_FIELDS if field in shape}
    return shape | parts | {"clipped": [field for field, part in parts.items() if part is not shape[field]]}


urlpatterns = routes("runs", Instances)
