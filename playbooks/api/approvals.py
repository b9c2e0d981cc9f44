"""The inbox of approvals, and answering them."""

import json
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import BooleanField, ExpressionWrapper, F, QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.exceptions import PermissionDenied, ValidationError
from rest_framework.request import Request
from rest_framework.response import Response

from engine.document import InputField
from engine.values import Json
from playbooks.accounts import audit
from playbooks.accounts.access import OPERATOR, VIEWER, caller
from playbooks.api.errors import Conflict
from playbooks.api.resources import routes
from playbooks.api.serializers import JsonField, Serializer, read_body, read_query, strings
from playbooks.models import Approval
from playbooks.models.waits import APPROVAL_STATUSES
from playbooks.runtime import present
from playbooks.waits import approvals
lazy from engine.inputs import InvalidInput, check_input


class AnswerSerializer(Serializer):
    choice = serializers.CharField(trim_whitespace=False, help_text="One of the approval's `choices`.")
    fields_ = JsonField(default=dict, help_text="The form's values, by name.")
    comment = serializers.CharField(default="", allow_blank=True, max_length=10_000)


class GivenAnswerSerializer(AnswerSerializer):
    answered_by = serializers.CharField()
    answered_at = serializers.DateTimeField()


class ApprovalSerializer(Serializer):
    id = serializers.UUIDField()
    status = serializers.ChoiceField(APPROVAL_STATUSES)
    playbook = serializers.UUIDField()
    playbook_name = serializers.CharField()
    run = serializers.UUIDField()
    instance = serializers.IntegerField()
    task = serializers.CharField()
    title = serializers.CharField()
    message = serializers.CharField(allow_blank=True)
    details = JsonField(required=False, help_text="Left out of lists.")
    choices = strings()
    fields_ = serializers.ListField(child=JsonField(), help_text="As a playbook's `inputs`.")
    approvers = strings(help_text="Empty for anyone with `role`.")
    role = serializers.CharField()
    excluded = serializers.CharField(allow_null=True, help_text="The run's starter, if they may not answer.")
    may_answer = serializers.BooleanField(help_text="Whether the caller is one of those who may answer.")
    created_at = serializers.DateTimeField()
    deadline = serializers.DateTimeField(allow_null=True)
    answer = GivenAnswerSerializer(allow_null=True)


class ApprovalQuerySerializer(Serializer):
    status = serializers.ChoiceField(APPROVAL_STATUSES, required=False)
    run = serializers.UUIDField(source="run_id", required=False)
    playbook = serializers.UUIDField(source="run__playbook_id", required=False)
    mine = serializers.BooleanField(default=False, help_text="Only those that the caller may answer.")


def _shape(approval: Any, details: bool = True) -> dict[str, Json]:
    request = json.loads(approval.request)
    asked = ("task", "title", "message", "choices", "fields", "approvers", "role", *["details"] * details)
    return {
        "id": approval.id,
        "status": approval.status,
        "playbook": approval.playbook,
        "playbookName": approval.playbook_name,
        "run": approval.run_id,
        "instance": approval.instance,
        **{key: request[key] for key in asked},
        "excluded": approval.excluded or None,
        "mayAnswer": bool(approval.may_answer),
        "createdAt": present.iso(approval.created_at),
        "deadline": present.iso(approval.due_at),
        "answer": json.loads(approval.answer),
    }


class ApprovalViewSet(viewsets.GenericViewSet[Approval]):
    """What Approval tasks have asked."""

    access = {"get": VIEWER, "answer": OPERATOR}
    queryset = Approval.objects.all()
    serializer_class = ApprovalSerializer
    lookup_value_converter = "uuid"

    def get_queryset(self) -> QuerySet[Approval]:
        return Approval.objects.annotate(
            playbook=F("run__playbook_id"),
            playbook_name=F("run__playbook_name"),
            may_answer=ExpressionWrapper(approvals.answerable_by(caller(self.request)), BooleanField()),
        )

    @extend_schema(
        operation_id="listApprovals", summary="List approvals", parameters=[ApprovalQuerySerializer]
    )
    def list(self, request: Request) -> Response:
        filters = read_query(ApprovalQuerySerializer, request)
        if filters.pop("mine"):
            filters["may_answer"] = True
        page = self.paginate_queryset(self.get_queryset().filter(**filters)) or []
        return self.get_paginated_response([_shape(approval, details=False) for approval in page])

    @extend_schema(operation_id="getApproval", summary="Read an approval")
    def retrieve(self, request: Request, pk: UUID) -> Response:
        return Response(_shape(self.get_object()))

    @extend_schema(operation_id="answerApproval", summary="Answer an approval", request=AnswerSerializer)
    @action(detail=True, methods=["post"])
    def answer(self, request: Request, pk: UUID) -> Response:
        """Only the first answer counts. A later one gets 409, which says what became of the approval."""
        approval = self.get_object()
        asked, body = _shape(approval), read_body(AnswerSerializer, request)
        if not asked["mayAnswer"]:
            raise PermissionDenied(_who_may_answer(asked, caller(request).username))
        if approval.status != "pending":
            raise _too_late(asked)
        if body["choice"] not in asked["choices"]:
            raise ValidationError({"choice": f"Choose one of: {', '.join(asked['choices'])}."})
        fields = _checked_fields(asked["fields"], body["fields_"])
        with transaction.atomic():
            if not approvals.answer(approval, caller(request), body["choice"], fields, body["comment"]):
                raise _too_late(_shape(self.get_object()))
            audit.record(request, "approval.answer", approval, run=approval.run_id, choice=body["choice"])
        return Response(_shape(self.get_object()))


def _checked_fields(declared: list[Json], given: Json) -> Json:
    if not isinstance(given, dict):
        raise ValidationError({"fields": "Send an object, with a value for each field's name."})
    if unknown := given.keys() - {field["name"] for field in declared}:
        raise ValidationError({"fields": dict.fromkeys(sorted(unknown), "The form has no such field.")})
    try:
        return check_input([InputField.model_validate(field) for field in declared], given)
    except InvalidInput as error:
        raise ValidationError({"fields": dict(error.errors)}) from None


def _who_may_answer(asked: dict[str, Json], username: str) -> str:
    if asked["excluded"] == username:
        return "You started this run, so someone else must answer."
    return (
        f"Only {' or '.join(asked['approvers']) or 'a user'} with the role {asked['role']} may answer this."
    )


def _too_late(asked: dict[str, Json]) -> Conflict:
    if answer := asked["answer"]:
        return Conflict(f'{answer["answeredBy"]} has already answered "{answer["choice"]}".')
    if asked["status"] == "timedOut":
        return Conflict("The time to answer has run out.")
    return Conflict("The run no longer waits for this answer.")


urlpatterns = routes("approvals", ApprovalViewSet)
