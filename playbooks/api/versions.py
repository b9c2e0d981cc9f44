"""Publishing, and the versions that it makes."""

from uuid import UUID

from django.db import transaction
from drf_spectacular.utils import OpenApiExample, extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from engine.problems import InvalidPlaybook
from playbooks import checking, drafts
from playbooks.accounts import audit
from playbooks.accounts.access import EDITOR, VIEWER, caller
from playbooks.api.paging import PageQuery, page_of, paged
from playbooks.api.playbook_shapes import (
    PlaybookSerializer,
    ProblemSerializer,
    PublishedSerializer,
    VersionSerializer,
    VersionSummarySerializer,
)
from playbooks.api.resources import Resource, find_playbook, routes
from playbooks.api.serializers import Serializer, read_body, read_query
from playbooks.models import Playbook, Version


class RevisionSerializer(Serializer):
    revision = serializers.IntegerField(
        required=False, help_text="If the draft is at another, the answer is 409."
    )


class PublishSerializer(RevisionSerializer):
    note = serializers.CharField(default="", allow_blank=True, max_length=2000)


class Versions(Resource):
    access = {"get": VIEWER, "post": EDITOR}
    ordering = "-number"

    @extend_schema(
        operation_id="publishPlaybook",
        request=PublishSerializer,
        responses={201: PublishedSerializer},
        examples=[OpenApiExample("With a note", {"note": "Retry the lookups"}, request_only=True)],
    )
    @action(["post"], detail=True)
    def publish(self, request: Request, id: UUID) -> Response:
        """Make a version of the draft. One that cannot run is answered 400, with every error by task."""
        body, playbook = read_body(PublishSerializer, request), find_playbook(id)
        drafts.expect_revision(playbook, body.get("revision", playbook.revision))
        plan, problems = checking.examine(drafts.document_of(playbook))
        if plan is None:
            raise InvalidPlaybook(problems)
        failed = [result.name for result in checking.run_saved_tests(plan) if not result.passed]
        with transaction.atomic():
            version = drafts.publish(playbook, body["note"], caller(request).username)
            audit.record(request, "playbook.publish", playbook, number=version.number)
        findings = {"warnings": ProblemSerializer(problems, many=True).data, "failedTests": failed}
        return Response(VersionSummarySerializer(version).data | findings, 201)

    @extend_schema(
        operation_id="listVersions", parameters=[PageQuery], responses=page_of(VersionSummarySerializer)
    )
    @action(detail=True)
    def versions(self, request: Request, id: UUID) -> Response:
        """List the published versions, newest first."""
        read_query(PageQuery, request)
        versions = find_playbook(id).versions.exclude(number=None).defer("document")
        return paged(self, versions, VersionSummarySerializer)

    @extend_schema(operation_id="getVersion", responses=VersionSerializer)
    @action(detail=True, url_path="versions/<int:number>")
    def one_version(self, request: Request, id: UUID, number: int) -> Response:
        """Get a version, with its document."""
        return Response(VersionSerializer(_find_version(find_playbook(id), number)).data)

    @extend_schema(operation_id="restoreVersion", request=RevisionSerializer, responses=PlaybookSerializer)
    @action(["post"], detail=True, url_path="versions/<int:number>/restore")
    def restore(self, request: Request, id: UUID, number: int) -> Response:
        """Replace the draft with this version's document. It runs once it is published again."""
        body, playbook = read_body(RevisionSerializer, request), find_playbook(id)
        document = drafts.document_of(_find_version(playbook, number))
        with transaction.atomic():
            playbook = drafts.save(playbook, document, body.get("revision", playbook.revision))
            audit.record(request, "playbook.revert", playbook, number=number)
        return Response(PlaybookSerializer(playbook).data)


def _find_version(playbook: Playbook, number: int) -> Version:
    if version := playbook.versions.filter(number=number).first():
        return version
    raise NotFound(f"The playbook has no version {number}.")


urlpatterns = routes("playbooks", Versions)
