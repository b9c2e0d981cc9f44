"""What the editor asks about a document, so that the browser needs no engine logic."""

from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiExample, extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.response import Response

from engine.values import Json
from playbooks import checking, playbook_files
from playbooks.accounts.access import EDITOR, OPERATOR, VIEWER
from playbooks.api.paging import page_of, whole_list
from playbooks.api.playbook_shapes import DocumentSerializer, ProblemSerializer
from playbooks.api.resources import Resource, routes
from playbooks.api.serializers import JsonField, NameField, ObjectField, Serializer, read_body, strings
from playbooks.json_text import parse_json
from playbooks.limits import LIMITS
from playbooks.rehearsal import workable_plan
lazy from engine.expressions.filters import REFERENCE
lazy from engine.graph import Plan
lazy from engine.inputs import parse_input
lazy from engine.rename import rename_task
lazy from engine.validation import ports_of
lazy from playbooks.actions.http_curl import BadCommand, parse_curl
lazy from playbooks.catalog import catalog


class TaskFactsSerializer(Serializer):
    ports = strings()
    waits_for = strings(help_text="For a join or a wait: the tasks whose work holds it open.")


class CheckedSerializer(Serializer):
    problems = ProblemSerializer(many=True, help_text="The errors or, if there are none, the warnings.")
    tasks = serializers.DictField(child=TaskFactsSerializer())


class RenameSerializer(DocumentSerializer):
    from_ = NameField()
    to = NameField()


class FilterSerializer(Serializer):
    name = serializers.CharField()
    signature = serializers.CharField()
    summary = serializers.CharField()
    topic = serializers.CharField()
    is_filter = serializers.BooleanField(help_text="Else it is a function or a test.")


class InputTextSerializer(Serializer):
    text = NameField(allow_blank=True, help_text="JSON or CSV.")
    name = serializers.CharField(default="", allow_blank=True, help_text="The name of its file, if any.")


class InputSerializer(Serializer):
    input = JsonField()


class CurlCommandSerializer(Serializer):
    command = serializers.CharField(max_length=1_000_000)


class CurlSettingsSerializer(Serializer):
    config = ObjectField(help_text="The settings of an `http` task.")
    notes = strings(help_text="What was left out, such as secrets.")


class Documents(Resource):
    access = {"get": VIEWER, "check": VIEWER, "input": OPERATOR, "post": EDITOR}

    @extend_schema(operation_id="checkDocument", request=DocumentSerializer, responses=CheckedSerializer)
    @action(["post"], detail=False)
    def check(self, request: Request) -> Response:
        """List a document's problems, and each task's ports and what it waits for."""
        document = read_body(DocumentSerializer, request)["document"]
        plan, problems = checking.examine(document)
        tasks = _facts(document, plan)
        return Response({"problems": ProblemSerializer(problems, many=True).data, "tasks": tasks})

    @extend_schema(operation_id="renameTask", request=RenameSerializer, responses=DocumentSerializer)
    @action(["post"], detail=False)
    def rename(self, request: Request) -> Response:
        """Rename a task, and rewrite every use of it."""
        body = read_body(RenameSerializer, request)
        try:
            return Response({"document": rename_task(body["document"], body["from_"], body["to"], catalog())})
        except ValueError as error:
            raise ValidationError({"to": str(error)}) from None

    @extend_schema(operation_id="readInput", request=InputTextSerializer, responses=InputSerializer)
    @action(["post"], detail=False)
    def input(self, request: Request) -> Response:
        """Read JSON or CSV text as a run's input."""
        body = read_body(InputTextSerializer, request)
        return Response({"input": parse_input(body["text"], body["name"], parse_json)})

    @extend_schema(
        operation_id="readCurl",
        request=CurlCommandSerializer,
        responses=CurlSettingsSerializer,
        examples=[OpenApiExample("A GET", {"command": "curl https://example.com/ip?a=1"}, request_only=True)],
    )
    @action(["post"], detail=False)
    def curl(self, request: Request) -> Response:
        """Turn a curl command into an HTTP task's settings."""
        try:
            config, notes = parse_curl(read_body(CurlCommandSerializer, request)["command"])
        except BadCommand as error:
            raise ValidationError({"command": str(error)}) from None
        return Response({"config": config, "notes": notes})

    @extend_schema(operation_id="getDocumentSchema", responses=OpenApiTypes.OBJECT)
    @action(detail=False, url_path="schema")
    def json_schema(self, request: Request) -> Response:
        """Get the JSON Schema of a playbook file."""
        return Response(playbook_files.json_schema())

    @extend_schema(operation_id="listFilters", responses=page_of(FilterSerializer))
    @action(detail=False)
    def filters(self, request: Request) -> Response:
        """List the filters that expressions may use."""
        return whole_list(FilterSerializer(REFERENCE, many=True).data)


def _facts(document: dict[str, Json], plan: Plan | None) -> dict[str, Json]:
    """An unfinished draft has them too, so that its links and tints stay while one task is being edited."""
    if plan:
        ports = {task.name: [*task.type.ports(), "error"] for task in plan.tasks}
    else:
        tasks = document["tasks"][: LIMITS.tasks] if isinstance(document.get("tasks"), list) else []
        named = (task for task in tasks if isinstance(task, dict) and isinstance(task.get("name"), str))
        ports = {task["name"]: ports_of(task, catalog()) for task in named}
        plan = workable_plan(document)
    awaited = (
        {task.name: [one.name for one in plan.members(task.watchers)] for task in plan.tasks} if plan else {}
    )
    return {name: {"ports": ports[name], "waitsFor": awaited.get(name, [])} for name in ports}


urlpatterns = routes("documents", Documents)
