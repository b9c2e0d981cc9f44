"""Saves drafts and publishes them."""

import json
import re

from django.db import transaction
from django.db.models import Max, QuerySet
from django.utils import timezone

from engine.values import Json, dumps
from engine.weights import dumps_within
from playbooks.limits import LIMITS, limit_of
from playbooks.models import Playbook, Version

_NOT_FOR_A_COLUMN = re.compile("[\0\ud800-\udfff]")


class StaleRevision(Exception):
    """Someone else has saved the draft since it was read."""


class DocumentTooLarge(Exception):
    """`str()` names the limit."""


def create(document: dict[str, Json]) -> Playbook:
    return Playbook.objects.create(**_columns(document))


def save(playbook: Playbook, document: dict[str, Json], revision: int) -> Playbook:
    """Replace the draft, if it is still at `revision`."""
    columns = _columns(document)
    with transaction.atomic():
        playbook = _locked(playbook)
        expect_revision(playbook, revision)
        published = published_version(playbook).filter(document=columns["document"])
        changes = columns | {
            "revision": revision + 1,
            "has_changes": not published.exists(),
            "updated_at": timezone.now(),
        }
        for name, value in changes.items():
            setattr(playbook, name, value)
        playbook.save(update_fields=changes)
    return playbook


def expect_revision(playbook: Playbook, revision: int) -> None:
    if playbook.revision != revision:
        raise StaleRevision(
            f"The draft was saved elsewhere: its revision is {playbook.revision}, not {revision}."
        )


def publish(playbook: Playbook, note: str, username: str) -> Version:
    """Make a version of the draft as it was read, which the caller has checked."""
    with transaction.atomic():
        current = _locked(playbook)
        number = (current.versions.aggregate(last=Max("number"))["last"] or 0) + 1
        version = current.versions.create(
            number=number, document=playbook.document, note=note, published_by=username
        )
        current.published, current.has_changes = version, current.document != version.document
        former = [name for name in json.loads(current.published_names) if name != playbook.name]
        current.published_names = dumps([*former, playbook.name])
        current.save(update_fields=["published", "published_names", "has_changes"])
    return version


def published_version(playbook: Playbook) -> QuerySet[Version]:
    """As a query, so that a caller need not load its document."""
    return (
        Version.objects.filter(pk=playbook.published_id) if playbook.published_id else Version.objects.none()
    )


def trial_version(playbook: Playbook, text: str) -> Version:
    """The version of a draft run. Trying the same draft again adds no row."""
    latest = playbook.versions.filter(number=None).order_by("-id").first()
    return latest if latest and latest.document == text else playbook.versions.create(document=text)


def document_of(holder: Playbook | Version) -> dict[str, Json]:
    document: dict[str, Json] = json.loads(holder.document)
    return document


def _locked(playbook: Playbook) -> Playbook:
    return Playbook.objects.select_for_update(no_key=True).get(pk=playbook.pk)


def _columns(document: dict[str, Json]) -> dict[str, str]:
    """A draft may be unfinished, so none of its parts is relied on."""
    text = dumps_within(document, LIMITS.document_bytes)
    if text is None:
        raise DocumentTooLarge(f"The document has more bytes than {limit_of('document_bytes')}.")
    tags = document.get("tags")
    return {
        "document": text,
        "name": _plain(document.get("name"))[:200] or "Untitled",
        "description": _plain(document.get("description"))[:2000],
        "tags": dumps(list(dict.fromkeys(filter(None, map(_plain, tags if isinstance(tags, list) else []))))),
    }


def _plain(value: Json) -> str:
    return _NOT_FOR_A_COLUMN.sub("\ufffd", value) if isinstance(value, str) else ""
