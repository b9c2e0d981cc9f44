"""Connections, and trying them."""

from typing import Any

from django.db import transaction
from drf_spectacular.utils import OpenApiExample, extend_schema, extend_schema_view
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.viewsets import ModelViewSet

from playbooks.accounts import audit
from playbooks.accounts.access import ADMIN, VIEWER
from playbooks.api.connection_serializers import ConnectionSerializer, ConnectionTestSerializer
from playbooks.api.resources import routes
from playbooks.models import Connection
lazy from playbooks.connections.probe import probe
lazy from playbooks.connections.rate_limit import start_afresh

_EXAMPLE = OpenApiExample(
    "A service with a token and a rate limit",
    {
        "name": "Reputation",
        "baseUrl": "https://reputation.example.com/v1",
        "auth": {"kind": "bearer", "secret": "the-token"},
        "rateLimit": {"requests": 4, "seconds": 60},
    },
    request_only=True,
)


@extend_schema_view(
    list=extend_schema(operation_id="listConnections", summary="List connections, by name"),
    create=extend_schema(operation_id="createConnection", summary="Add a connection", examples=[_EXAMPLE]),
    retrieve=extend_schema(operation_id="getConnection", summary="Get a connection"),
    partial_update=extend_schema(operation_id="updateConnection", summary="Change a connection"),
    destroy=extend_schema(operation_id="deleteConnection", summary="Delete a connection, and its secret"),
)
class Connections(ModelViewSet[Connection]):
    """A connection holds a service's address, secret and rate limit. No reply ever has the secret."""

    access = {"list": VIEWER, "retrieve": VIEWER, "*": ADMIN}
    http_method_names = ["get", "post", "patch", "delete"]
    queryset = Connection.objects.all()
    serializer_class = ConnectionSerializer
    lookup_value_converter = "uuid"
    ordering = "name"

    @transaction.atomic
    def perform_create(self, serializer: serializers.BaseSerializer[Connection]) -> None:
        connection = serializer.save()
        audit.record(self.request, "connection.create", connection, baseUrl=connection.base_url)

    @transaction.atomic
    def perform_update(self, serializer: serializers.BaseSerializer[Connection]) -> None:
        # Read again under a lock: two changes at once must not pair one's secret with the other's origin.
        serializer.instance = Connection.objects.select_for_update().get(id=self.kwargs["pk"])
        connection = serializer.save()
        audit.record(self.request, "connection.update", connection, baseUrl=connection.base_url)

    @transaction.atomic
    def perform_destroy(self, instance: Connection) -> None:
        audit.record(self.request, "connection.delete", instance)
        start_afresh(instance)
        instance.delete()

    @extend_schema(
        operation_id="testConnection",
        summary="Try a connection",
        description="Makes one real request, or signs in to the mail server and sends nothing.",
        request=None,
        responses=ConnectionTestSerializer,
    )
    @action(detail=True, methods=["post"])
    def test(self, request: Request, **kwargs: Any) -> Response:
        connection = self.get_object()
        verdict = probe(connection)
        audit.record(request, "connection.test", connection, ok=verdict.ok)
        return Response(ConnectionTestSerializer(verdict).data)


urlpatterns = routes("connections", Connections)
