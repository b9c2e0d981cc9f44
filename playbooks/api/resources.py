"""What the resources of playbooks and runs share."""

from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponseBase
from django.urls import URLPattern, URLResolver
from rest_framework.exceptions import NotFound
from rest_framework.response import Response
from rest_framework.routers import SimpleRouter
from rest_framework.viewsets import ViewSet, ViewSetMixin

from playbooks.models import Playbook, Run
from playbooks.runtime import store


class Resource(ViewSet):
    lookup_field = "id"
    lookup_value_converter = "uuid"

    def dispatch(self, request: HttpRequest, *args: Any, **options: Any) -> HttpResponseBase:
        response = super().dispatch(request, *args, **options)
        # The view, request and response refer to each other. Parted, a large body is freed with the reply.
        vars(self.request)["parser_context"].clear()
        vars(self).clear()
        if isinstance(response, Response):
            response.add_post_render_callback(lambda sent: sent.renderer_context.clear())
        return response


def routes(prefix: str, resource: type[ViewSetMixin]) -> list[URLPattern | URLResolver]:
    router = SimpleRouter(use_regex_path=False)
    router.register(prefix, resource, basename=resource.__name__)
    return list(router.urls)


def find_playbook(playbook_id: UUID) -> Playbook:
    if playbook := Playbook.objects.filter(pk=playbook_id).first():
        return playbook
    raise no_playbook(playbook_id)


def no_playbook(playbook_id: UUID) -> NotFound:
    return NotFound(f"There is no playbook {playbook_id}.")


def find_run(run_id: UUID) -> Run:
    if run := store.load_run(run_id):
        return run
    raise NotFound(f"There is no run {run_id}.")
