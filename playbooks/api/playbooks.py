"""The library of playbooks, and their drafts."""

import json
from collections import Counter
from uuid import UUID

from django.db import transaction
from django.db.models import F, Q
from drf_spectacular.utils import OpenApiExample, extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from engine.values import dumps
from playbooks import drafts
from playbooks.accounts import audit
from playbooks.accounts.access import ADMIN, EDITOR, VIEWER
from playbooks.api.errors import Conflict
from playbooks.api.paging import PageQuery, page_of, paged, whole_list
from playbooks.api.playbook_shapes import DocumentSerializer, PlaybookSerializer, PlaybookSummarySerializer
from playbooks.api.resources import Resource, find_playbook, routes
from playbooks.api.serializers import Serializer, read_body, read_query
from playbooks.models import Playbook
from playbooks.models.runs import LIVE_STATUSES

ORDERS = {"created": "-pk", "updated": "-updated_at", "name": "name"}
HELLO = {
    "format": 1,
    "name": "Hello",
    "tasks": [
        {"name": "Start", "type": "start"},
        {"name": "Greet", "type": "set", "config": {"value": "Hello, {{ $.DataSource.name }}"}},
    ],
    "links": [{"from": "Start", "to": "Greet"}],
}


class PlaybookQuery(PageQuery):
    q = serializers.CharField(required=False, help_text="Words in the name, description or tags.")
    tag = serializers.CharField(required=False)
    archived = serializers.BooleanField(default=False, help_text="List the archived ones instead.")
    order = serializers.ChoiceField(list(ORDERS), default="created")


class DraftSerializer(DocumentSerializer):
    revision = serializers.IntegerField(
        help_text="The revision that was edited. A stale one is answered 409."
    )

    # The schema takes any PATCH to be partial, and this one needs both fields.
    partial = property(lambda self: False, lambda self, value: None)


class TagSerializer(Serializer):
    name = serializers.CharField()
    count = serializers.IntegerField()


class Playbooks(Resource):
    access = {"get": VIEWER, "destroy": ADMIN, "*": EDITOR}
    ordering = ORDERS["created"]

    @extend_schema(
        operation_id="listPlaybooks", parameters=[PlaybookQuery], responses=page_of(PlaybookSummarySerializer)
    )
    def list(self, request: Request) -> Response:
        """List playbooks, without their documents."""
        query = read_query(PlaybookQuery, request)
        playbooks = Playbook.objects.filter(archived=query["archived"])
        for word in query.get("q", "").split()[:20]:
            in_tags = Q(tags__icontains=dumps(word)[1:-1])
            playbooks = playbooks.filter(Q(name__icontains=word) | Q(description__icontains=word) | in_tags)
        if "tag" in query:
            playbooks = playbooks.filter(tags__icontains=dumps(query["tag"]))
        self.ordering = ORDERS[query["order"]]
        rows = playbooks.defer("document").annotate(published_number=F("published__number"))
        return paged(self, rows.prefetch_related("triggers"), PlaybookSummarySerializer)

    @extend_schema(operation_id="listTags", responses=page_of(TagSerializer))
    @action(detail=False)
    def tags(self, request: Request) -> Response:
        """List the tags of the playbooks that are not archived."""
        rows = Playbook.objects.filter(archived=False).values_list("tags", flat=True)
        counts = Counter(tag for tags in rows for tag in json.loads(tags))
        return whole_list([{"name": name, "count": count} for name, count in sorted(counts.items())])

    @extend_schema(
        operation_id="createPlaybook",
        request=DocumentSerializer,
        responses={201: PlaybookSerializer},
        examples=[OpenApiExample("Hello", {"document": HELLO}, request_only=True)],
    )
    def create(self, request: Request) -> Response:
        """Create a playbook from a draft, finished or not."""
        document = read_body(DocumentSerializer, request)["document"]
        with transaction.atomic():
            playbook = drafts.create(document)
            audit.record(request, "playbook.create", playbook)
        return Response(PlaybookSerializer(playbook).data, 201)

    @extend_schema(operation_id="getPlaybook", responses=PlaybookSerializer)
    def retrieve(self, request: Request, id: UUID) -> Response:
        """Get a playbook, with its draft."""
        return Response(PlaybookSerializer(find_playbook(id)).data)

    @extend_schema(
        operation_id="savePlaybook",
        request=DraftSerializer,
        responses=PlaybookSerializer,
        examples=[OpenApiExample("Hello", {"document": HELLO, "revision": 1}, request_only=True)],
    )
    def partial_update(self, request: Request, id: UUID) -> Response:
        """Save the draft, finished or not."""
        body = read_body(DraftSerializer, request)
        with transaction.atomic():
            playbook = drafts.save(find_playbook(id), body["document"], body["revision"])
            audit.record(request, "playbook.change", playbook, revision=playbook.revision)
        return Response(PlaybookSerializer(playbook).data)

    @extend_schema(operation_id="deletePlaybook", responses={204: None})
    def destroy(self, request: Request, id: UUID) -> Response:
        """Delete an archived playbook for good, with its versions, triggers and runs."""
        with transaction.atomic():
            playbook = find_playbook(id)
            if not playbook.archived:
                raise Conflict("Archive the playbook before you delete it.")
            if playbook.runs.filter(status__in=LIVE_STATUSES).exists():
                raise Conflict("The playbook has live runs. Cancel them, or let them end.")
            audit.record(request, "playbook.delete", playbook)
            playbook.delete()
        return Response(status=204)

    @extend_schema(operation_id="duplicatePlaybook", request=None, responses={201: PlaybookSerializer})
    @action(["post"], detail=True)
    def duplicate(self, request: Request, id: UUID) -> Response:
        """Copy the draft to a new playbook."""
        original = find_playbook(id)
        with transaction.atomic():
            playbook = drafts.create(drafts.document_of(original) | {"name": f"{original.name[:193]} (copy)"})
            audit.record(request, "playbook.duplicate", playbook, original=original.id)
        return Response(PlaybookSerializer(playbook).data, 201)

    @extend_schema(operation_id="archivePlaybook", request=None, responses=PlaybookSerializer)
    @action(["post"], detail=True)
    def archive(self, request: Request, id: UUID) -> Response:
        """Take it out of the library. It starts no more runs; those under way carry on."""
        return _set_archived(request, id, True)

    @extend_schema(operation_id="restorePlaybook", request=None, responses=PlaybookSerializer)
    @action(["post"], detail=True)
    def restore(self, request: Request, id: UUID) -> Response:
        """Bring an archived playbook back."""
        return _set_archived(request, id, False)


def _set_archived(request: Request, playbook_id: UUID, archived: bool) -> Response:
    playbook = find_playbook(playbook_id)
    playbook.archived = archived
    with transaction.atomic():
        playbook.save(update_fields=["archived"])
        audit.record(request, "playbook.archive" if archived else "playbook.restore", playbook)
    return Response(PlaybookSerializer(playbook).data)


urlpatterns = routes("playbooks", Playbooks)
