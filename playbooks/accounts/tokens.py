"""API tokens. Only a token's digest is stored, so the database cannot give one away."""

import hashlib
import secrets
import uuid
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone

from playbooks.accounts import audit
from playbooks.models.accounts import Token, User
from playbooks.runtime import database
from playbooks.runtime.database import as_uuid

PREFIX = "anb_"
LAST_USE_PRECISION = timedelta(minutes=10)

# Every call of the API runs this, and building it with the ORM would cost ten times as much as running it.
_LOOK_UP = f"""
    SELECT t.id, t.name, t.hint, t.playbook_id, t.last_used_at IS NULL OR t.last_used_at < %s,
        u.id, u.username, u.role
    FROM {Token._meta.db_table} t JOIN {User._meta.db_table} u ON u.id = t.user_id
    WHERE t.digest = %s AND u.is_active AND (t.expires_at IS NULL OR t.expires_at > %s)
"""


@dataclass(frozen=True, slots=True)
class Bearer:
    """The token that a request came with."""

    id: uuid.UUID
    label: str
    playbook_id: uuid.UUID | None


def digest_of(secret: str) -> str:
    # 256 random bits need no slow hash.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


@transaction.atomic
def issue(
    user: User,
    name: str = "",
    expires_at: datetime | None = None,
    playbook_id: uuid.UUID | None = None,
    by: audit.Actor = None,
) -> tuple[Token, str]:
    secret = PREFIX + secrets.token_urlsafe(32)
    hint = secret[: len(PREFIX) + 4]
    token = Token(user=user, name=name, digest=digest_of(secret), hint=hint, expires_at=expires_at)
    token.playbook_id = playbook_id
    token.clean_fields()
    token.save(force_insert=True)
    audit.record(
        by,
        "token.create",
        token,
        user=user.username,
        expiresAt=expires_at and expires_at.isoformat(timespec="minutes"),
        playbook=token.playbook,
    )
    return token, secret


@transaction.atomic
def revoke(by: audit.Actor, token: Token) -> None:
    audit.record(by, "token.revoke", token, user=token.user.username)
    token.delete()


def secret_in(authorization: str) -> str:
    """The token in an Authorization header, if it has one."""
    scheme, _, secret = authorization.partition(" ")
    return secret.strip() if scheme.lower() == "bearer" else ""


def look_up(secret: str) -> tuple[User, Bearer] | None:
    """Who a token acts as; None if it is unknown or expired, or its user is disabled."""
    now = timezone.now()
    stale = database.for_column(now - LAST_USE_PRECISION)
    rows = database.query(_LOOK_UP, [stale, digest_of(secret), database.for_column(now)])
    if not rows:
        return None
    [(token_id, name, hint, playbook_id, last_use_is_stale, user_id, username, role)] = rows
    bearer = Bearer(as_uuid(token_id), name or hint, playbook_id and as_uuid(playbook_id))
    if last_use_is_stale:
        Token.objects.filter(id=bearer.id).update(last_used_at=now)
    fields = {"id": as_uuid(user_id), "username": username, "role": role, "is_active": True}
    return database.as_model(User, fields), bearer
