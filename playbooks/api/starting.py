"""Starts runs. This is the busiest route, so a published run reads one row and builds no serializer."""

from functools import lru_cache
from typing import Any
from uuid import UUID

from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiExample, OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request

from engine.inputs import check_input
from playbooks import checking, drafts
from playbooks.accounts import audit
from playbooks.accounts.access import EDITOR, OPERATOR, caller, require
from playbooks.api.errors import Conflict
from playbooks.api.one_task import one_task_run
from playbooks.api.parsers import CsvInputParser, JsonParser
from playbooks.api.resources import Resource, find_playbook, no_playbook, routes
from playbooks.api.run_shapes import RunSerializer
from playbooks.api.serializers import JsonField, NameField, ObjectField, Serializer, read_body
from playbooks.api.waiting import WAIT, answer, wait_of
from playbooks.models import Run, Version
from playbooks.runtime import database, recent, runs, sharing, store

ARCHIVED = "The playbook is archived. Restore it to run it."
IDEMPOTENCY_KEY = OpenApiParameter(
    "Idempotency-Key",
    location=OpenApiParameter.HEADER,
    description="A key that this playbook has seen is answered 200, with the run that it started.",
)


class StartRunSerializer(Serializer):
    input = JsonField(required=False, help_text="The run's `DataSource`. The default is `{}`.")
    draft = serializers.BooleanField(required=False, help_text="Run the draft, with its pins. For editors.")
    task = NameField(
        required=False, help_text="Run only this task of the draft, on data from an earlier run."
    )
    from_run = serializers.UUIDField(required=False, help_text="That run. The default is the latest.")
    from_instance = serializers.IntegerField(
        required=False, min_value=0, help_text="An instance of that run."
    )
    data = ObjectField(required=False, help_text="Playbook data to run the task on, in place of a run's.")  # type: ignore[assignment]

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        # Whoever forgets to wrap their data in `input` would otherwise start a run with none.
        if unknown := self.initial_data.keys() - self.fields.keys():
            raise ValidationError(
                dict.fromkeys(sorted(unknown), "Unknown field. A run's data goes in `input`.")
            )
        if "task" not in attrs and (stray := self.initial_data.keys() & {"fromRun", "fromInstance", "data"}):
            raise ValidationError(
                dict.fromkeys(sorted(stray), "This goes with `task`. A run's data goes in `input`.")
            )
        return attrs


class Starting(Resource):
    access = {"post": OPERATOR}
    parser_classes = [JsonParser, CsvInputParser]

    @extend_schema(
        operation_id="startRun",
        parameters=[WAIT, IDEMPOTENCY_KEY],
        request={"application/json": StartRunSerializer, "text/csv": OpenApiTypes.STR},
        responses={201: RunSerializer, 200: RunSerializer},
        examples=[OpenApiExample("Hello", {"input": {"name": "world"}}, request_only=True)],
    )
    @action(["post"], detail=True)
    def runs(self, request: Request, id: UUID) -> HttpResponse:
        """Start a run of the published version, or of the draft. A CSV body is the input, as rows."""
        wait, body, given = wait_of(request), request.data, None
        if not (isinstance(body, dict) and body.keys() <= {"input"}):
            body = read_body(StartRunSerializer, request)
        source = body.get("input", {})
        if body.get("draft") or "task" in body:
            require(request, EDITOR)
            playbook, trigger = find_playbook(id), "draft"
            if playbook.archived:
                raise Conflict(ARCHIVED)
            if "task" in body:
                text, source, given = one_task_run(playbook, body)
            else:
                checking.compiled(drafts.document_of(playbook))
                text = playbook.document
            version = drafts.trial_version(playbook, text)
        else:
            version, trigger = _published(id), "api" if request.auth else "manual"
        source = check_input(store.plan_of(version.id).document.inputs, source)
        key = request.META.get("HTTP_IDEMPOTENCY_KEY") or None

        def start() -> Run:
            run = runs.start_run(version, source, trigger, caller(request), key, given=given)
            if not run.replayed:
                audit.record(request, "run.start", run, playbook=run.playbook_name)
                if wait:
                    recent.awaited.put(run.id, True)  # It may end before the wait begins.
            return run

        run = sharing.commit(start)
        return answer(request, run, wait, 200 if run.replayed else 201)


def _published(playbook_id: UUID) -> Version:
    rows = database.query(
        "SELECT archived, published_id FROM playbooks_playbook WHERE id = %s",
        [playbook_id.hex],
    )
    if not rows:
        raise no_playbook(playbook_id)
    [(archived, version_id)] = rows
    if archived:
        raise Conflict(ARCHIVED)
    if version_id is None:
        raise Conflict("The playbook has no published version. Publish it first.")
    return _without_document(version_id)


@lru_cache(maxsize=1024)
def _without_document(version_id: UUID | str) -> Version:
    """A version never changes. Its document is read only when its plan is not cached."""
    return Version.objects.defer("document").get(pk=version_id)


urlpatterns = routes("playbooks", Starting)
