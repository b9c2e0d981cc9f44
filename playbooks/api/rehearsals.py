"""Playbook data for a task that no run has reached yet."""

from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from playbooks.accounts.access import EDITOR
from playbooks.api.clipping import PREVIEW_BYTES, clip
from playbooks.api.playbook_shapes import DocumentSerializer
from playbooks.api.resources import Resource, routes
from playbooks.api.serializers import JsonField, NameField, ObjectField, Serializer, read_body
from playbooks.rehearsal import rehearse
from playbooks.runtime import clock


class RehearsalSerializer(DocumentSerializer):
    task = NameField()
    input = JsonField(default=dict)
    known = ObjectField(default=dict, help_text="Entries of playbook data, for outside tasks to answer with.")


class RehearsedSerializer(Serializer):
    playbook_data = ObjectField()


class Rehearsals(Resource):
    access = {"post": EDITOR}

    @extend_schema(
        operation_id="rehearseDocument", request=RehearsalSerializer, responses=RehearsedSerializer
    )
    @action(["post"], detail=False)
    def rehearse(self, request: Request) -> Response:
        """Work out the playbook data that a task of a draft would get. Nothing is called or stored."""
        body = read_body(RehearsalSerializer, request)
        data = rehearse(body["document"], body["task"], body["input"], body["known"], clock.now())
        return Response({"playbookData": clip(data, PREVIEW_BYTES)})


urlpatterns = routes("documents", Rehearsals)
