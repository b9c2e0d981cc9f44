"""Lists are `{results, next}`. A cursor is a place in the order, so paging is stable while rows arrive."""

from functools import cache
from typing import Any

from django.core.exceptions import ValidationError as DjangoValidationError
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema_serializer
from rest_framework import serializers
from rest_framework.exceptions import NotFound, ValidationError
from rest_framework.pagination import CursorPagination
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param
from rest_framework.views import APIView

from playbooks.api.serializers import Serializer
from playbooks.limits import LIMITS

NEXT = "The address of the next page, or null."


class Paging(CursorPagination):
    """Newest first. A view sets `ordering` for another order."""

    page_size = 100
    page_size_query_param = "limit"
    page_size_query_description = "The most results in one page. It is cut to the server's limit."
    max_page_size = LIMITS.page_size
    cursor_query_description = "Where to carry on, as given in `next`."

    def get_ordering(self, request: Request, queryset: Any, view: Any) -> tuple[str, ...]:
        return (getattr(view, "ordering", "-pk"),)

    def paginate_queryset(self, queryset: Any, request: Request, view: Any = None) -> list[Any] | None:
        try:
            return super().paginate_queryset(queryset, request, view)
        except ValueError, OverflowError, NotFound, DjangoValidationError:
            if self.cursor_query_param not in request.query_params:
                raise
            raise bad_cursor() from None

    def get_paginated_response(self, data: Any) -> Response:
        return Response({"results": data, "next": self.get_next_link()})

    def get_paginated_response_schema(self, schema: dict[str, Any]) -> dict[str, Any]:
        next_page = {"type": ["string", "null"], "description": NEXT}
        return {
            "type": "object",
            "required": ["results", "next"],
            "properties": {"results": schema, "next": next_page},
        }


def paged(view: APIView, rows: QuerySet[Any], serializer: type[Serializer]) -> Response:
    """The page of `rows` that the view's request asks for."""
    paging = Paging()
    page = paging.paginate_queryset(rows, view.request, view)
    return paging.get_paginated_response(serializer(page, many=True).data)


def bad_cursor() -> ValidationError:
    return ValidationError({"cursor": "This is not a cursor from `next`."})


def whole_list(results: Any) -> Response:
    """A list that is short enough for one page."""
    return Response({"results": results, "next": None})


class PageQuery(Serializer):
    limit = serializers.IntegerField(
        required=False, min_value=1, help_text=Paging.page_size_query_description
    )
    cursor = serializers.CharField(required=False, help_text=Paging.cursor_query_description)


@cache
def page_of(item: type[Serializer]) -> type[Serializer]:
    """Describes a list, for a view that makes its own."""
    fields = {"results": item(many=True), "next": serializers.CharField(allow_null=True, help_text=NEXT)}
    name = f"{item.__name__.removesuffix('Serializer')}Page"
    return extend_schema_serializer(many=False)(type(name, (Serializer,), fields))


class NumberedPageQuery(PageQuery):
    # For a list that the engine pages, by the id of its last instance.
    limit = serializers.IntegerField(
        default=Paging.page_size, min_value=1, help_text=Paging.page_size_query_description
    )
    cursor = serializers.IntegerField(
        required=False, min_value=0, max_value=2**53, help_text=Paging.cursor_query_description
    )  # type: ignore[assignment]

    def validate_limit(self, limit: int) -> int:
        return min(limit, LIMITS.page_size)


def numbered_page(request: Request, results: Any, cursor: int | None) -> Response:
    next_page = (
        None if cursor is None else replace_query_param(request.build_absolute_uri(), "cursor", cursor)
    )
    return Response({"results": results, "next": next_page})
