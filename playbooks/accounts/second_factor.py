"""Time-based one-time codes, and the recovery codes that stand in for a lost phone."""

import base64
from dataclasses import dataclass

from allauth.mfa.adapter import DefaultMFAAdapter
from allauth.mfa.models import Authenticator
from allauth.mfa.recovery_codes.internal.auth import RecoveryCodes
from allauth.mfa.totp.internal import auth as totp
from django.core.exceptions import ValidationError
from django.db import transaction

from playbooks.accounts import audit, encryption
from playbooks.models.accounts import User

WRONG_CODE = "That code is wrong, or has been used."


class Adapter(DefaultMFAAdapter):  # type: ignore[misc]
    def encrypt(self, text: str) -> str:
        return encryption.encrypt(text)

    def decrypt(self, encrypted_text: str) -> str:
        return encryption.decrypt(encrypted_text)

    def get_totp_label(self, user: User) -> str:
        return user.username


@dataclass(frozen=True)
class Offer:
    secret: str
    qr_code: str


def offer(user: User) -> Offer:
    """A fresh secret for an authenticator app. Nothing is stored until a code proves that the app has it."""
    adapter, secret = Adapter(), totp.generate_totp_secret()
    svg = adapter.build_totp_svg(adapter.build_totp_url(user, secret))
    return Offer(secret, f"data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}")


def is_on(user: User) -> bool:
    return bool(Authenticator.objects.filter(user=user).exists())


@transaction.atomic
def turn_on(by: audit.Actor, user: User, secret: str, code: str) -> list[str]:
    """Returns the recovery codes."""
    Authenticator.objects.filter(user=user).delete()
    if not totp.TOTP.activate(user, secret).validate_code(code):
        raise ValidationError({"code": WRONG_CODE})
    audit.record(by, "user.totpOn", user)
    codes: list[str] = RecoveryCodes.activate(user).get_unused_codes()
    return codes


@transaction.atomic
def turn_off(by: audit.Actor, user: User) -> None:
    Authenticator.objects.filter(user=user).delete()
    audit.record(by, "user.totpOff", user)


def accepts(user: User, code: str) -> bool:
    try:
        return any(each.wrap().validate_code(code) for each in Authenticator.objects.filter(user=user))
    except encryption.Undecryptable:
        cause = "The server has lost the key to your second factor. Ask an admin to remove it."
        raise ValidationError({"code": cause}) from None
