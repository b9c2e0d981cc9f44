"""The audit trail: who did what, to what, and when."""

import json
from functools import lru_cache
from typing import Any

from django.db import models
from django.http import HttpRequest
from django.utils import timezone
lazy from allauth.core.internal.httpkit import get_client_ip
lazy from rest_framework.request import Request

from playbooks.models.accounts import AuditEntry, User
from playbooks.runtime import database

type Actor = Request | HttpRequest | User | None

_LONGEST_NAME = 200

# Every run that is started writes one, and the ORM would cost five times as much.
_INSERT = f"""
    INSERT INTO {AuditEntry._meta.db_table}
        (at, actor, via, address, action, target_kind, target_id, target_name, details)
    VALUES (%s, %s, %s, %s, %s, %s, %s, %s, %s)
"""


def record(by: Actor, action: str, target: models.Model | None = None, /, **details: Any) -> None:
    """Notes an action, named "noun.verb". Call it inside the transaction that makes the change.

    `by` is None for the command line. `details` are shown to admins, so they never hold a secret.
    """
    now = database.for_column(timezone.now())
    database.execute(_INSERT, [now, *_who(by), action, *_what(target), json.dumps(details, default=str)])


def _who(by: Actor) -> tuple[str, str, str]:
    if by is None:
        return "", "command line", ""
    if isinstance(by, User):
        return by.username, "", ""
    bearer = getattr(by, "auth", None)
    address = _address(by.META.get("REMOTE_ADDR", ""), by.META.get("HTTP_X_FORWARDED_FOR", ""))
    return by.user.username, f"token {bearer.label}" if bearer else "browser", address


@lru_cache(maxsize=256)
def _address(peer: str, forwarded_for: str) -> str:
    """As the limits on signing in see it. Working that out costs more than writing the entry."""
    request = HttpRequest()
    request.META = {"REMOTE_ADDR": peer, "HTTP_X_FORWARDED_FOR": forwarded_for}
    return get_client_ip(request) or ""


def _what(target: models.Model | None) -> tuple[str, str, str]:
    if target is None:
        return "", "", ""
    name = str(getattr(target, "name", "") or getattr(target, "username", ""))[:_LONGEST_NAME]
    return target._meta.model_name or "", str(target.pk), name
