"""Webhooks: checking calls, and storing their runs."""

import hmac
import math
import secrets
from base64 import b64encode
from dataclasses import dataclass
from typing import NamedTuple
from uuid import UUID

from django.db import transaction

from engine.values import Json
from playbooks.accounts.encryption import Undecryptable, decrypt, encrypt
from playbooks.accounts.tokens import digest_of
from playbooks.limits import LIMITS, limit_of
from playbooks.models import Trigger, Version
from playbooks.runtime import clock, database
from playbooks.triggers import firing
from playbooks.triggers.bodies import read_body
from playbooks.waits.launching import CannotStart, version_to_run


class Delivery(NamedTuple):
    headers: dict[str, str]
    """With names in lower case."""
    body: bytes


class Accepted(NamedTuple):
    run_id: UUID
    wait: float


@dataclass(frozen=True, slots=True)
class Refused:
    status: int
    message: str
    retry_after: int | None = None


# Building these through the ORM would cost more than all the rest of a call.
_FIND = "SELECT * FROM playbooks_trigger WHERE token_digest = %s"
_LOCK = "UPDATE playbooks_trigger SET paid_until = paid_until WHERE id = %s RETURNING paid_until"
_NOTE = (
    "UPDATE playbooks_trigger SET (paid_until, last_fired_at, last_run_id, problem) = (%s, %s, %s, %s)"
    " WHERE id = %s"
)

_UNKNOWN = Refused(404, "There is no webhook at this address. It may have been rotated or deleted.")


def issue_address(trigger: Trigger) -> None:
    """Any earlier address stops working."""
    token = secrets.token_urlsafe(32)
    trigger.token, trigger.token_digest = encrypt(token), digest_of(token)


def path_of(trigger: Trigger) -> str:
    return f"/hooks/{decrypt(trigger.token)}"


def accept(token: str, deliveries: list[Delivery]) -> list[Accepted | Refused]:
    """Answer several calls to one webhook, with one commit for all their runs."""
    trigger = next(iter(Trigger.objects.raw(_FIND, [digest_of(token)])), None)
    if trigger is None:
        return [_UNKNOWN] * len(deliveries)
    try:
        if not trigger.enabled:
            raise CannotStart("This webhook is turned off.")
        version = version_to_run(trigger.playbook_id)
        secret = decrypt(trigger.secret).encode() if trigger.secret else None
    except (CannotStart, Undecryptable) as error:
        return [Refused(409, str(error))] * len(deliveries)

    # Checking and parsing come first, since a transaction holds up every other writer.
    inputs = [_read(trigger, secret, delivery) for delivery in deliveries]
    with transaction.atomic():
        # This locks the row, which makes the rate limit hold across processes.
        locked = database.query(_LOCK, [trigger.id.hex])
        if not locked:
            return [_UNKNOWN] * len(deliveries)
        [(trigger.paid_until,)] = locked
        answers: list[Accepted | Refused] = []
        for delivery, input in zip(deliveries, inputs, strict=True):
            answer = input if isinstance(input, Refused) else _start(trigger, version, delivery, input)
            if isinstance(answer, Refused):
                firing.note_problem(trigger, f"A call was refused. {answer.message}")
            answers.append(answer)
        last_run = trigger.last_run_id.hex if trigger.last_run_id else None
        noted = [trigger.paid_until, trigger.last_fired_at, last_run, trigger.problem]
        database.execute(_NOTE, [*noted, trigger.id.hex])
    return answers


def _read(trigger: Trigger, secret: bytes | None, delivery: Delivery) -> Json | Refused:
    if secret is not None and not _is_signed(trigger, secret, delivery):
        how = f"the body's HMAC-{trigger.signature_algorithm.upper()}"
        return Refused(401, f"The header {trigger.signature_header} is missing, or is not {how}.")
    if delivery.headers.get("content-encoding", "identity") != "identity":
        return Refused(415, "Send the body with no Content-Encoding.")
    try:
        return read_body(delivery.body, delivery.headers.get("content-type", ""))
    except ValueError as error:
        return Refused(400, str(error))


def _is_signed(trigger: Trigger, secret: bytes, delivery: Delivery) -> bool:
    """Senders write the digest in hex or base64, and some put the algorithm's name before it."""
    algorithm = trigger.signature_algorithm
    given = delivery.headers.get(trigger.signature_header.lower(), "").removeprefix(f"{algorithm}=").encode()
    digest = hmac.digest(secret, delivery.body, algorithm)
    return hmac.compare_digest(given.lower(), digest.hex().encode()) or hmac.compare_digest(
        given, b64encode(digest)
    )


def _start(trigger: Trigger, version: Version, delivery: Delivery, input: Json) -> Accepted | Refused:
    if refusal := _charge(trigger):
        return refusal
    try:
        run = firing.fire(trigger, version, input, key=delivery.headers.get("idempotency-key") or None)
    except CannotStart as error:
        return Refused(400, str(error))
    return Accepted(run.id, trigger.wait)


def _charge(trigger: Trigger) -> Refused | None:
    """A whole period's calls may come at once. After that, one is let in for each share of the period."""
    calls, period = (trigger.per_minute, 60_000) if trigger.per_minute else (LIMITS.webhooks_per_second, 1000)
    now = clock.now()
    paid_until = max(trigger.paid_until, now) + period / calls
    if (early := round(paid_until - now - period)) > 0:
        limit = f"its limit of {calls:,} a minute" if trigger.per_minute else limit_of("webhooks_per_second")
        return Refused(429, f"This webhook has had more calls than {limit}.", math.ceil(early / 1000))
    trigger.paid_until = paid_until
    return None
