"""Correlate's records."""

from django.db import transaction
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, viewsets
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from engine.values import Json, dumps
from playbooks.accounts import audit
from playbooks.accounts.access import OPERATOR, VIEWER
from playbooks.api.resources import routes
from playbooks.api.serializers import JsonField, Serializer, read_query
from playbooks.models import Correlation
from playbooks.models.waits import CORRELATION_STATUSES
from playbooks.runtime import database, present, store
from playbooks.waits import endings, records
from playbooks.waits.record import Record


class ArrivalSerializer(Serializer):
    merge_id = serializers.CharField()
    run = serializers.UUIDField()
    instance = serializers.IntegerField()


class CorrelationSerializer(Serializer):
    key = serializers.CharField(help_text="Names the record in addresses.")
    id = serializers.CharField(help_text="The task id.")
    domain = serializers.CharField()
    status = serializers.ChoiceField(CORRELATION_STATUSES)
    required_merge_ids = serializers.ListField(child=serializers.CharField())
    waiting_merge_ids = serializers.ListField(child=serializers.CharField())
    timeout = serializers.DateTimeField()
    is_processed = serializers.BooleanField()
    on_complete = serializers.CharField()


class CorrelationDetailSerializer(CorrelationSerializer):
    event = JsonField(help_text="The input of the first arrival's run.")
    merge_elements = serializers.DictField(child=JsonField())
    arrivals = ArrivalSerializer(many=True, help_text="In the order in which they came.")


class CorrelationQuerySerializer(Serializer):
    domain = serializers.CharField(required=False, trim_whitespace=False)
    task_id = serializers.CharField(required=False, trim_whitespace=False)
    status = serializers.ChoiceField(CORRELATION_STATUSES, required=False)
    q = serializers.CharField(required=False, help_text="Part of a task id or a domain.")


def _shape(record: Record) -> dict[str, Json]:
    about = {"key": record.key, "status": record.status, "onComplete": record.on_complete}
    return about | record.outline() | {"timeout": present.iso(record.timeout)}


class CorrelationViewSet(viewsets.GenericViewSet[Correlation]):
    """One record for each domain and task id that a Correlate task has seen."""

    access = {"get": VIEWER, "delete": OPERATOR}
    queryset = Correlation.objects.only("key")
    serializer_class = CorrelationSerializer
    lookup_field = "key"
    lookup_value_converter = "slug"

    @extend_schema(
        operation_id="listCorrelations", summary="List records", parameters=[CorrelationQuerySerializer]
    )
    def list(self, request: Request) -> Response:
        query, found = read_query(CorrelationQuerySerializer, request), self.get_queryset()
        # Both names are stored as JSON text.
        found = found.filter(**{name: dumps(query[name]) for name in ("domain", "task_id") if name in query})
        if "status" in query:
            found = found.filter(status=query["status"])
        if "q" in query:
            part = dumps(query["q"])[1:-1]
            found = found.filter(task_id__icontains=part) | found.filter(domain__icontains=part)
        keys = [row.key for row in self.paginate_queryset(found) or []]
        by_key = records.load(keys)
        return self.get_paginated_response([_shape(by_key[key]) for key in keys if key in by_key])

    @extend_schema(
        operation_id="getCorrelation", summary="Read a record", responses=CorrelationDetailSerializer
    )
    def retrieve(self, request: Request, key: str) -> Response:
        for record in records.load_whole([key]):
            merge_ids = record.required.listed
            arrivals = [
                {"mergeId": merge_ids[position], "run": database.as_uuid(some.run), "instance": instance}
                for some in record.earlier
                for position, instance in zip(some.positions, some.instances, strict=True)
            ]
            return Response(record.shape(store.input_of) | _shape(record) | {"arrivals": arrivals})
        raise NotFound("There is no such record.")

    @extend_schema(operation_id="deleteCorrelation", summary="Delete a record")
    def destroy(self, request: Request, key: str) -> Response:
        """Frees its task id. If arrivals wait on it, the latest leaves by `incomplete`."""
        row = self.get_object()
        with transaction.atomic():
            for record in endings.delete(key):
                audit.record(
                    request, "correlation.delete", row, domain=record.domain, taskId=record.task_id[:200]
                )
        return Response(status=204)


urlpatterns = routes("correlations", CorrelationViewSet)
