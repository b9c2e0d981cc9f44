"""API tokens: everyone manages their own, and an admin can see and revoke anyone's."""

from datetime import datetime

from django.db.models import QuerySet
from django.utils import timezone
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import mixins, serializers, viewsets
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.response import Response

from playbooks.accounts import tokens
from playbooks.accounts.access import ADMIN, OPERATOR, VIEWER, bearer_of, caller, require
from playbooks.api.resources import routes
from playbooks.api.serializers import Serializer, read_body, read_query
from playbooks.models.accounts import Token


class NewTokenSerializer(Serializer):
    name = serializers.CharField(max_length=100, help_text="What it is for.")
    expires_at = serializers.DateTimeField(allow_null=True, default=None)
    playbook = serializers.UUIDField(
        source="playbook_id",
        allow_null=True,
        default=None,
        help_text="All it can then do is start this playbook.",
    )

    def validate_expires_at(self, expires_at: datetime | None) -> datetime | None:
        if expires_at and expires_at <= timezone.now():
            raise ValidationError("That time has passed.")
        return expires_at


class TokenSerializer(Serializer):
    id = serializers.UUIDField()
    name = serializers.CharField(allow_blank=True)
    hint = serializers.CharField(help_text="Its first characters.")
    user = serializers.CharField(source="user.username")
    playbook = serializers.UUIDField(source="playbook_id", allow_null=True)
    playbook_name = serializers.CharField(source="playbook.name", allow_null=True)
    created_at = serializers.DateTimeField()
    expires_at = serializers.DateTimeField(allow_null=True)
    last_used_at = serializers.DateTimeField(allow_null=True, help_text="To within ten minutes.")


class IssuedTokenSerializer(TokenSerializer):
    token = serializers.SerializerMethodField(help_text="Shown only now.")

    def get_token(self, _: Token) -> str:
        return str(self.context["secret"])


class TokenQuerySerializer(Serializer):
    everyone = serializers.BooleanField(default=False, help_text="Every user's tokens. Admins only.")


@extend_schema_view(
    list=extend_schema(operation_id="listTokens", summary="List tokens", parameters=[TokenQuerySerializer]),
    destroy=extend_schema(operation_id="revokeToken", summary="Revoke a token"),
)
class TokenViewSet(mixins.ListModelMixin, mixins.DestroyModelMixin, viewsets.GenericViewSet[Token]):
    """A token acts as its user, with the role that they have at the time."""

    access = {"*": VIEWER}
    queryset = Token.objects.select_related("user", "playbook").defer("playbook__document")
    serializer_class = TokenSerializer
    lookup_value_converter = "uuid"

    def get_queryset(self) -> QuerySet[Token]:
        everyone = super().get_queryset()
        if self.action == "destroy" and caller(self.request).has_role(ADMIN):
            return everyone
        if read_query(TokenQuerySerializer, self.request)["everyone"]:
            require(self.request, ADMIN)
            return everyone
        return everyone.filter(user=caller(self.request))

    @extend_schema(
        operation_id="createToken",
        summary="Create a token",
        request=NewTokenSerializer,
        responses={201: IssuedTokenSerializer},
    )
    def create(self, request: Request) -> Response:
        body = read_body(NewTokenSerializer, request)
        if body["playbook_id"]:
            require(request, OPERATOR)
        bearer = bearer_of(request)
        latest = Token.objects.get(id=bearer.id).expires_at if bearer else None
        if latest and (body["expires_at"] is None or body["expires_at"] > latest):
            raise ValidationError(
                {"expiresAt": f"It cannot outlive the token that makes it: {latest.isoformat()}."}
            )
        token, secret = tokens.issue(caller(request), by=request, **body)
        return Response(IssuedTokenSerializer(token, context={"secret": secret}).data, 201)

    def perform_destroy(self, instance: Token) -> None:
        tokens.revoke(self.request, instance)


urlpatterns = routes("tokens", TokenViewSet)
