"""Webhooks, schedules and on-failure triggers."""

from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import F, OuterRef, QuerySet, Subquery
from django.urls import path
from drf_spectacular.utils import extend_schema, extend_schema_view
from pydantic.alias_generators import to_camel
from rest_framework import generics, mixins, serializers, viewsets
from rest_framework.decorators import action
from rest_framework.exceptions import ValidationError
from rest_framework.generics import get_object_or_404
from rest_framework.request import Request
from rest_framework.response import Response

from playbooks.accounts import audit
from playbooks.accounts.access import EDITOR, OPERATOR, VIEWER, caller
from playbooks.api.errors import Conflict
from playbooks.api.resources import find_playbook, routes
from playbooks.api.serializers import Serializer, read_body, read_query
from playbooks.api.trigger_serializers import (
    TIMING,
    TimingPreviewSerializer,
    TimingSerializer,
    TriggerSerializer,
    check_timing,
    foreign_settings,
    next_times,
)
from playbooks.models import Run, Trigger
from playbooks.models.triggers import TRIGGER_KINDS
from playbooks.runtime import clock
from playbooks.triggers import firing, schedules, webhooks
from playbooks.waits import launching

_TRIGGERS = Trigger.objects.annotate(
    playbook_name=F("playbook__name"),
    playbook_archived=F("playbook__archived"),
    playbook_published=F("playbook__published_id"),
    last_run_status=Subquery(Run.objects.filter(pk=OuterRef("last_run_id")).values("status")),
)


class TriggerQuerySerializer(Serializer):
    kind = serializers.ChoiceField(TRIGGER_KINDS, required=False)
    playbook = serializers.UUIDField(source="playbook_id", required=False)


class StartedRunSerializer(Serializer):
    id = serializers.UUIDField(help_text="The run's id.")


def _shown(request: Request, trigger: Trigger, status: int = 200) -> Response:
    return Response(
        TriggerSerializer(_TRIGGERS.get(pk=trigger.pk), context={"request": request}).data, status
    )


def _save(trigger: Trigger, settings: dict[str, Any]) -> None:
    if settings.get("kind", trigger.kind) != trigger.kind:
        raise ValidationError({"kind": "A trigger's kind cannot change. Add another."})
    for name in foreign_settings(trigger.kind):
        if name in settings:
            raise ValidationError({to_camel(name): f"A {trigger.kind} trigger has no such setting."})
    if str(trigger.playbook_id) in settings.get("watches", ()):
        raise ValidationError({"watches": "A playbook cannot be started by its own failure."})
    if (settings.get("cron") is None) != (settings.get("every") is None):
        settings = {"cron": None, "every": None} | settings
    changed = {name for name, value in settings.items() if getattr(trigger, name) != value}
    for name in changed:
        setattr(trigger, name, settings[name])
    if trigger.kind == "schedule":
        check_timing(trigger)
        if changed & {"enabled", *TIMING}:
            schedules.reschedule(trigger)
    if "per_minute" in changed:
        trigger.paid_until = 0
    trigger.problem = ""
    trigger.save()


def _audit(request: Request, verb: str, trigger: Trigger, **details: Any) -> None:
    audit.record(
        request, f"trigger.{verb}", trigger, kind=trigger.kind, playbook=trigger.playbook_id, **details
    )


@extend_schema_view(
    get=extend_schema(operation_id="listPlaybookTriggers", summary="List a playbook's triggers")
)
class PlaybookTriggers(generics.ListAPIView[Trigger]):
    access = {"get": VIEWER, "post": EDITOR}
    queryset = _TRIGGERS
    serializer_class = TriggerSerializer
    ordering = "pk"

    def get_queryset(self) -> QuerySet[Trigger]:
        return _TRIGGERS.filter(playbook=find_playbook(self.kwargs["id"]))

    @extend_schema(operation_id="createTrigger", summary="Add a trigger", responses={201: TriggerSerializer})
    def post(self, request: Request, id: UUID) -> Response:
        playbook = find_playbook(id)
        settings = read_body(TriggerSerializer, request)
        trigger = Trigger(playbook=playbook, kind=settings["kind"])
        if trigger.kind == "webhook":
            webhooks.issue_address(trigger)
        with transaction.atomic():
            _save(trigger, settings)
            _audit(request, "create", trigger)
        return _shown(request, trigger, 201)


@extend_schema_view(
    list=extend_schema(
        operation_id="listTriggers", summary="List triggers", parameters=[TriggerQuerySerializer]
    ),
    retrieve=extend_schema(operation_id="getTrigger", summary="Read a trigger"),
    destroy=extend_schema(operation_id="deleteTrigger", summary="Delete a trigger"),
)
class TriggerViewSet(mixins.DestroyModelMixin, viewsets.ReadOnlyModelViewSet[Trigger]):
    """A trigger starts the latest published version of its playbook."""

    access = {"get": VIEWER, "preview": VIEWER, "run": OPERATOR, "*": EDITOR}
    queryset = _TRIGGERS
    serializer_class = TriggerSerializer
    lookup_value_converter = "uuid"

    def get_queryset(self) -> QuerySet[Trigger]:
        return _TRIGGERS.filter(**read_query(TriggerQuerySerializer, self.request) if not self.detail else {})

    def _locked(self, pk: UUID, kind: str | None = None) -> Trigger:
        trigger: Trigger = get_object_or_404(Trigger.objects.select_for_update(), pk=pk)
        if kind and trigger.kind != kind:
            raise Conflict(f"That can be done only to a {kind}, and this is a {trigger.kind} trigger.")
        return trigger

    @extend_schema(operation_id="updateTrigger", summary="Change a trigger")
    @transaction.atomic
    def partial_update(self, request: Request, pk: UUID) -> Response:
        trigger = self._locked(pk)
        given = TriggerSerializer(data=request.data, partial=True)
        given.is_valid(raise_exception=True)
        _save(trigger, given.validated_data)
        _audit(request, "change", trigger, fields=[to_camel(name) for name in given.validated_data])
        return _shown(request, trigger)

    @transaction.atomic
    def perform_destroy(self, instance: Trigger) -> None:
        _audit(self.request, "delete", instance)
        instance.delete()

    @extend_schema(operation_id="rotateTrigger", summary="Give a webhook a new address", request=None)
    @action(detail=True, methods=["post"])
    @transaction.atomic
    def rotate(self, request: Request, pk: UUID) -> Response:
        """The old address stops working at once."""
        trigger = self._locked(pk, "webhook")
        webhooks.issue_address(trigger)
        trigger.save()
        _audit(request, "rotate", trigger)
        return _shown(request, trigger)

    @extend_schema(
        operation_id="runTrigger",
        summary="Run a schedule now",
        request=None,
        responses={201: StartedRunSerializer},
    )
    @action(detail=True, methods=["post"])
    @transaction.atomic
    def run(self, request: Request, pk: UUID) -> Response:
        """It starts even if the schedule is off, or its previous run is live. The next times do not move."""
        trigger = self._locked(pk, "schedule")
        input = schedules.input_for(trigger, clock.now())
        try:
            run = firing.fire(trigger, launching.version_to_run(trigger.playbook_id), input, caller(request))
        except launching.CannotStart as error:
            raise Conflict(str(error)) from None
        trigger.save(update_fields=firing.NOTED)
        audit.record(request, "run.start", run, trigger=trigger.id)
        return Response({"id": run.id}, 201)

    @extend_schema(
        operation_id="previewSchedule",
        summary="See when a schedule would fire",
        request=TimingSerializer,
        responses=TimingPreviewSerializer,
    )
    @action(detail=False, methods=["post"])
    def preview(self, request: Request) -> Response:
        trigger = Trigger(kind="schedule", **read_body(TimingSerializer, request))
        check_timing(trigger)
        return Response(
            {"summary": schedules.timetable_of(trigger).in_words(), "nextTimes": next_times(trigger)}
        )


urlpatterns = [
    path("playbooks/<uuid:id>/triggers/", PlaybookTriggers.as_view()),
    *routes("triggers", TriggerViewSet),
]
