"""The audit trail, for admins. Nothing in the API changes it."""

from collections.abc import Iterator
from typing import Any

from django.db.models import Q, QuerySet
from django.http import StreamingHttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import mixins, serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request

from playbooks.accounts import audit
from playbooks.accounts.access import ADMIN
from playbooks.api.downloads import CONTENT_TYPES, download, json_list
from playbooks.api.resources import routes
from playbooks.api.serializers import JsonTextField, Serializer, read_query
from playbooks.models import AuditEntry
lazy from engine.tables import table_lines

EXPORTED_AT_ONCE = 1000


class AuditEntrySerializer(Serializer):
    id = serializers.IntegerField()
    at = serializers.DateTimeField()
    actor = serializers.CharField(allow_blank=True, help_text="A username. Blank if no one was signed in.")
    via = serializers.CharField(allow_blank=True, help_text="browser, command line, or token and its name.")
    address = serializers.CharField(allow_blank=True)
    action = serializers.CharField(help_text="Such as playbook.publish.")
    target_kind = serializers.CharField(allow_blank=True)
    target_id = serializers.CharField(allow_blank=True)
    target_name = serializers.CharField(allow_blank=True)
    details = JsonTextField()


class AuditQuerySerializer(Serializer):
    actor = serializers.CharField(required=False, help_text="A username.")
    action = serializers.CharField(required=False, help_text="playbook.publish, or playbook for all of them.")
    target = serializers.CharField(required=False, help_text="An id, or part of a name.")
    since = serializers.DateTimeField(required=False)
    until = serializers.DateTimeField(required=False)


class AuditExportSerializer(AuditQuerySerializer):
    format = serializers.ChoiceField(list(CONTENT_TYPES), default="json")


@extend_schema_view(
    list=extend_schema(
        operation_id="listAudit", summary="Who did what, newest first", parameters=[AuditQuerySerializer]
    )
)
class AuditViewSet(mixins.ListModelMixin, viewsets.GenericViewSet[AuditEntry]):
    access = {"*": ADMIN}
    queryset = AuditEntry.objects.all()
    serializer_class = AuditEntrySerializer

    def filter_queryset[Rows: QuerySet[Any, Any]](self, queryset: Rows) -> Rows:
        asked = read_query(AuditQuerySerializer, self.request)
        lookups = {"actor": "actor__iexact", "since": "at__gte", "until": "at__lt"}
        wanted = Q(**{lookup: asked[name] for name, lookup in lookups.items() if name in asked})
        if action := asked.get("action"):
            wanted &= Q(action=action) if "." in action else Q(action__startswith=f"{action}.")
        if target := asked.get("target"):
            wanted &= Q(target_id=target) | Q(target_name__icontains=target)
        return queryset.filter(wanted)

    @extend_schema(
        operation_id="exportAudit",
        summary="Download the entries that match",
        parameters=[AuditExportSerializer],
        responses={
            (200, "application/json"): {
                "type": "array",
                "items": {"$ref": "#/components/schemas/AuditEntry"},
            },
            (200, "text/csv"): OpenApiTypes.STR,
        },
    )
    @action(detail=False)
    def export(self, request: Request) -> StreamingHttpResponse:
        kind = read_query(AuditExportSerializer, request)["format"]
        audit.record(request, "audit.export", format=kind)
        entries = _in_turn(self.filter_queryset(self.get_queryset()))
        columns = list(AuditEntrySerializer().fields)
        return download("audit", kind, table_lines(columns, entries) if kind == "csv" else json_list(entries))


def _in_turn(entries: QuerySet[AuditEntry]) -> Iterator[Any]:
    """A query for each page, so that a slow download holds no cursor open."""
    newest_first = entries.order_by("-id")
    page = list(newest_first[:EXPORTED_AT_ONCE])
    while page:
        yield from AuditEntrySerializer(page, many=True).data
        page = list(newest_first.filter(id__lt=page[-1].id)[:EXPORTED_AT_ONCE])


urlpatterns = routes("audit", AuditViewSet)
