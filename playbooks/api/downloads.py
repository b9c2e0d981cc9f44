"""Files that are sent while they are being made."""

from collections.abc import Iterable, Iterator
from itertools import batched

from django.http import HttpResponseBase, StreamingHttpResponse
from rest_framework.response import Response

from engine.values import Json, dumps
from engine.weights import dumps_in_parts, is_over
from playbooks.api.files import attachment

CONTENT_TYPES = {"json": "application/json", "csv": "text/csv; charset=utf-8"}
_CHUNK_BYTES = 256 << 10
_LARGE_BYTES = 16 << 20
_WEIGHED_AT_ONCE = 256


def download(name: str, kind: str, parts: Iterable[str]) -> StreamingHttpResponse:
    return StreamingHttpResponse(
        _chunks(parts), content_type=CONTENT_TYPES[kind], headers=attachment(name, kind)
    )


def json_response(body: Json) -> HttpResponseBase:
    """For a body with a run's data in it, which has no bound."""
    if is_over(body, _LARGE_BYTES):
        return StreamingHttpResponse(_chunks(dumps_in_parts(body)), content_type=CONTENT_TYPES["json"])
    return Response(body)


def json_list(values: Iterable[Json]) -> Iterator[str]:
    yield "["
    for index, some in enumerate(map(list, batched(values, _WEIGHED_AT_ONCE, strict=False))):
        is_large = is_over(some, _LARGE_BYTES)
        for position, value in enumerate(some):
            yield ",\n" if index or position else "\n"
            yield from dumps_in_parts(value) if is_large else (dumps(value),)
    yield "\n]\n"


def _chunks(parts: Iterable[str]) -> Iterator[bytes]:
    chunk = bytearray()
    for part in parts:
        chunk += part.encode(errors="backslashreplace")
        if len(chunk) >= _CHUNK_BYTES:
            yield bytes(chunk)
            chunk.clear()
    yield bytes(chunk)
