"""Users, and clients that act as them."""

import json
import time

from allauth.mfa.totp.internal.auth import format_hotp_value, hotp_value
from rest_framework.test import APIClient

from playbooks.accounts import tokens
from playbooks.api.docs import openapi_json
from playbooks.models import AuditEntry, User
from tests.support.documents import echo

PASSWORD = "seven green heron"
HELLO = echo(name="Hello")


def user(role, name=None):
    return User.objects.create_user(name or role, PASSWORD, role)


def with_token(secret):
    return APIClient(headers={"Authorization": f"Bearer {secret}"})


def acting_as(someone, **limits):
    return with_token(tokens.issue(someone, **limits)[1])


def sign_in(name, password=PASSWORD, client=None, **more):
    client = client or APIClient()
    return client, client.post("/api/session/", {"username": name, "password": password, **more})


def who(client):
    signed_in = client.get("/api/session/").json()["user"]
    return signed_in and signed_in["username"]


def code_for(secret, periods_ahead=0):
    return format_hotp_value(hotp_value(secret, int(time.time()) // 30 + periods_ahead))


def trail():
    return list(AuditEntry.objects.order_by("id").values_list("actor", "action", "target_name"))


def operations():
    """Every (operation id, method, path) in the OpenAPI schema."""
    paths = json.loads(openapi_json())["paths"]
    return [(one["operationId"], method, path) for path in paths for method, one in paths[path].items()]
