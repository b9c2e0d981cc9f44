"""One-time links: an admin makes them, and whoever holds one accepts it."""

from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import mixins, serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from playbooks.accounts import audit, invitations, signing_in
from playbooks.accounts.access import ADMIN, ANYONE, caller
from playbooks.accounts.roles import Role
from playbooks.api.resources import routes
from playbooks.api.serializers import Serializer, read_body
from playbooks.api.session import PasswordField, SessionSerializer, session_response
from playbooks.models.accounts import Invitation


class InviteSerializer(Serializer):
    name = serializers.CharField(max_length=150, help_text="Who it is for. It is offered as their username.")
    role = serializers.ChoiceField(Role.choices)


class InvitationSerializer(Serializer):
    id = serializers.UUIDField()
    name = serializers.CharField(allow_blank=True)
    role = serializers.ChoiceField(Role.choices)
    kind = serializers.ChoiceField(Invitation.Kind.choices)
    expires_at = serializers.DateTimeField()


class InvitationLinkSerializer(Serializer):
    id = serializers.UUIDField()
    url = serializers.CharField(help_text="Shown only now. It works once.")
    expires_at = serializers.DateTimeField()


class InvitationTokenSerializer(Serializer):
    token = serializers.CharField(max_length=100, help_text="From the link.")


class AcceptanceSerializer(InvitationTokenSerializer):
    username = serializers.CharField(max_length=150, default="", help_text="Ignored by a password link.")
    password = PasswordField()


def link_response(request: Request, audited_as: str, kind: Invitation.Kind, **fields: Any) -> Response:
    with transaction.atomic():
        invitation, secret = invitations.invite(kind, created_by=caller(request), **fields)
        audit.record(request, audited_as, invitation.user or invitation, role=invitation.role)
    url = request.build_absolute_uri(f"{settings.PUBLIC_URL}/invite?token={secret}")
    link = {"id": invitation.id, "url": url, "expires_at": invitation.expires_at}
    return Response(InvitationLinkSerializer(link).data, 201)


@extend_schema_view(
    list=extend_schema(operation_id="listInvitations", summary="List open links"),
    destroy=extend_schema(operation_id="withdrawInvitation", summary="Withdraw a link"),
)
class InvitationViewSet(mixins.ListModelMixin, mixins.DestroyModelMixin, viewsets.GenericViewSet[Invitation]):
    """Links that have been neither used nor withdrawn."""

    access = {"inspect": ANYONE, "accept": ANYONE, "*": ADMIN}
    serializer_class = InvitationSerializer
    queryset = Invitation.objects.none()
    lookup_value_converter = "uuid"

    def get_queryset(self) -> QuerySet[Invitation]:
        return invitations.pending().exclude(kind=Invitation.Kind.FIRST_ADMIN)

    @extend_schema(
        operation_id="createInvitation",
        summary="Invite someone",
        request=InviteSerializer,
        responses={201: InvitationLinkSerializer},
    )
    def create(self, request: Request) -> Response:
        fields = read_body(InviteSerializer, request)
        return link_response(request, "invitation.create", Invitation.Kind.NEW_USER, **fields)

    @transaction.atomic
    def perform_destroy(self, instance: Invitation) -> None:
        audit.record(self.request, "invitation.withdraw", instance)
        instance.delete()

    @extend_schema(
        operation_id="inspectInvitation", summary="What a link is for", request=InvitationTokenSerializer
    )
    @action(["post"], detail=False)
    def inspect(self, request: Request) -> Response:
        token = read_body(InvitationTokenSerializer, request)["token"]
        return Response(InvitationSerializer(invitations.find(token)).data)

    @extend_schema(
        operation_id="acceptInvitation",
        summary="Use a link",
        request=AcceptanceSerializer,
        responses=SessionSerializer,
    )
    @action(["post"], detail=False)
    def accept(self, request: Request) -> Response:
        """A new user is signed in. Someone who sets a password must then sign in."""
        body = read_body(AcceptanceSerializer, request)
        invitation = invitations.find(body["token"])
        user = invitations.prepare(invitation, body["username"], body["password"])
        invitations.accept(invitation, user)
        if not invitation.user:
            signing_in.start_session(request, user, "invitation")
        return session_response(request)


urlpatterns = routes("invitations", InvitationViewSet)
