"""Users, for admins."""

from typing import Any

from allauth.mfa.models import Authenticator
from django.db.models import Exists, OuterRef
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.response import Response

from playbooks.accounts import users
from playbooks.accounts.access import ADMIN
from playbooks.accounts.roles import Role
from playbooks.api.invitations import InvitationLinkSerializer, link_response
from playbooks.api.resources import routes
from playbooks.api.serializers import Serializer, read_body
from playbooks.api.session import PasswordField
from playbooks.models.accounts import Invitation, User
lazy from playbooks.accounts import second_factor

USERS = User.objects.annotate(has_second_factor=Exists(Authenticator.objects.filter(user=OuterRef("pk"))))


class RoleOrNoneField(serializers.ChoiceField):
    def __init__(self) -> None:
        super().__init__(Role.choices, allow_null=True, help_text="Null until access has been granted.")

    def to_representation(self, value: str) -> Any:
        return value or None


class UserSerializer(Serializer):
    id = serializers.UUIDField()
    username = serializers.CharField()
    email = serializers.CharField(allow_blank=True, help_text="As the provider gave it.")
    role = RoleOrNoneField()
    role_from_groups = serializers.BooleanField(help_text="The role follows the provider's groups.")
    is_active = serializers.BooleanField()
    has_password = serializers.BooleanField(source="has_usable_password")
    from_provider = serializers.BooleanField(help_text="They sign in through OpenID Connect.")
    has_second_factor = serializers.BooleanField()
    created_at = serializers.DateTimeField()
    last_login = serializers.DateTimeField(allow_null=True)


class NewUserSerializer(Serializer):
    username = serializers.CharField(max_length=150)
    role = serializers.ChoiceField(Role.choices)
    password = PasswordField()


class UserChangeSerializer(Serializer):
    role = serializers.ChoiceField(Role.choices, required=False)
    is_active = serializers.BooleanField(
        required=False, help_text="False ends their sessions and tokens' use."
    )


@extend_schema_view(
    list=extend_schema(operation_id="listUsers", summary="List users"),
    retrieve=extend_schema(operation_id="getUser", summary="Read a user"),
)
class UserViewSet(viewsets.ReadOnlyModelViewSet[User]):
    """A user is disabled, never deleted."""

    access = {"*": ADMIN}
    queryset = USERS
    serializer_class = UserSerializer
    lookup_value_converter = "uuid"
    ordering = "username"

    @extend_schema(
        operation_id="createUser",
        summary="Add a user",
        request=NewUserSerializer,
        responses={201: UserSerializer},
    )
    def create(self, request: Request) -> Response:
        body = read_body(NewUserSerializer, request)
        user = users.add(request, body["username"], body["role"], body["password"])
        return Response(UserSerializer(USERS.get(id=user.id)).data, 201)

    @extend_schema(
        operation_id="updateUser",
        summary="Change a user's role, or disable them",
        request=UserChangeSerializer,
    )
    def partial_update(self, request: Request, pk: str) -> Response:
        user = self.get_object()
        users.change_access(request, user, **read_body(UserChangeSerializer, request))
        return Response(UserSerializer(user).data)

    @extend_schema(
        operation_id="createPasswordLink",
        summary="Make a link that sets a password",
        request=None,
        responses={201: InvitationLinkSerializer},
    )
    @action(["post"], detail=True, url_path="password-link")
    def password_link(self, request: Request, pk: str) -> Response:
        user = self.get_object()
        if not (user.has_usable_password() and user.is_active):
            raise ValidationError(f"{user.username} is disabled, or does not sign in with a password.")
        fields = {"user": user, "name": user.username, "role": user.role}
        return link_response(request, "user.passwordLink", Invitation.Kind.PASSWORD, **fields)

    @extend_schema(
        operation_id="removeUserTotp", summary="Remove a lost second factor", responses={204: None}
    )
    @action(["delete"], detail=True)
    def totp(self, request: Request, pk: str) -> Response:
        second_factor.turn_off(request, self.get_object())
        return Response(status=204)


urlpatterns = routes("users", UserViewSet)
