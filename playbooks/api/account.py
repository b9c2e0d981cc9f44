"""The caller's own password and second factor."""

from django.contrib.auth import update_session_auth_hash
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, viewsets
from rest_framework.request import Request
from rest_framework.response import Response

from playbooks.accounts import signing_in, users
from playbooks.accounts.access import VIEWER, caller
from playbooks.api.serializers import Serializer, read_body, strings
from playbooks.api.session import PasswordField
from playbooks.api.users import USERS, UserSerializer
lazy from playbooks.accounts import second_factor


class ConfirmationSerializer(Serializer):
    current_password = PasswordField()


class PasswordChangeSerializer(ConfirmationSerializer):
    password = PasswordField()


class TotpOfferSerializer(Serializer):
    secret = serializers.CharField()
    qr_code = serializers.CharField(help_text="An image, as a data URL.")


class TotpProofSerializer(ConfirmationSerializer):
    secret = serializers.RegexField(r"^[A-Z2-7]{32}$", help_text="As it was offered.")
    code = serializers.CharField(max_length=32)


class RecoveryCodesSerializer(Serializer):
    recovery_codes = strings(help_text="Shown only now.")


def _confirmed_body(serializer: type[ConfirmationSerializer], request: Request) -> dict[str, str]:
    body = read_body(serializer, request)
    signing_in.confirm_password(request, caller(request), body["current_password"], "currentPassword")
    return body


class AccountViewSet(viewsets.ViewSet):
    access = {"*": VIEWER}

    @extend_schema(operation_id="getAccount", summary="Your account", responses=UserSerializer)
    def show(self, request: Request) -> Response:
        return Response(UserSerializer(USERS.get(id=caller(request).id)).data)

    @extend_schema(
        operation_id="changePassword",
        summary="Change your password",
        request=PasswordChangeSerializer,
        responses={204: None},
    )
    def password(self, request: Request) -> Response:
        """Your other sessions end."""
        body = _confirmed_body(PasswordChangeSerializer, request)
        users.change_password(request, caller(request), body["password"])
        if request.auth is None:
            update_session_auth_hash(request._request, caller(request))
        return Response(status=204)

    @extend_schema(
        operation_id="offerTotp", summary="A secret for an authenticator app", responses=TotpOfferSerializer
    )
    def offer(self, request: Request) -> Response:
        offer = TotpOfferSerializer(second_factor.offer(caller(request)))
        return Response(offer.data, headers={"Cache-Control": "no-store"})

    @extend_schema(
        operation_id="turnOnTotp",
        summary="Turn on one-time codes",
        request=TotpProofSerializer,
        responses=RecoveryCodesSerializer,
    )
    def turn_on(self, request: Request) -> Response:
        body = _confirmed_body(TotpProofSerializer, request)
        codes = second_factor.turn_on(request, caller(request), body["secret"], body["code"])
        return Response(RecoveryCodesSerializer({"recovery_codes": codes}).data)

    @extend_schema(
        operation_id="turnOffTotp",
        summary="Turn off one-time codes",
        request=ConfirmationSerializer,
        responses={204: None},
    )
    def turn_off(self, request: Request) -> Response:
        _confirmed_body(ConfirmationSerializer, request)
        second_factor.turn_off(request, caller(request))
        return Response(status=204)


urlpatterns = [
    path("account/", AccountViewSet.as_view({"get": "show"})),
    path("account/password/", AccountViewSet.as_view({"post": "password"})),
    path("account/totp/", AccountViewSet.as_view({"get": "offer", "post": "turn_on"})),
    path("account/totp/remove/", AccountViewSet.as_view({"post": "turn_off"})),
]
