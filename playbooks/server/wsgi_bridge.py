"""Django's WSGI handler as an ASGI application.

Django's own ASGI handler gives each request a new thread, and so a new database connection.
"""

import asyncio
import sys
from collections.abc import Iterator
from functools import partial
from io import BytesIO
from typing import Any

from django.core.handlers.wsgi import WSGIHandler, WSGIRequest
from django.db import connection
from django.http import HttpResponse, HttpResponseBase

from playbooks.server import threads, waiting
from playbooks.server.protocol import Receive, Scope, Send, read_body, until_drained

type Headers = list[tuple[bytes, bytes]]

_CHUNK_BYTES = 64 * 1024


class WsgiBridge:
    def __init__(self) -> None:
        self._handler = WSGIHandler()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if (body := await read_body(receive)) is None:
            return
        response, headers = await threads.run(partial(self._respond, scope, body))
        del body
        start = {"type": "http.response.start", "status": response.status_code, "headers": headers}
        if not isinstance(response, HttpResponse):
            await send(start)
            await _stream(response, scope, receive, send)
            return
        content = await response.body() if isinstance(response, waiting.AwaitedRun) else response.content
        if response.status_code not in (204, 304):
            headers.append((b"Content-Length", b"%d" % len(content)))
        await send(start)
        await send({"type": "http.response.body", "body": content})

    def _respond(self, scope: Scope, body: bytes) -> tuple[HttpResponseBase, Headers]:
        # Of all that Django's signals do round each request, this is what matters here.
        connection.close_if_unusable_or_obsolete()
        request = WSGIRequest(_environment(scope, body))
        response = self._handler.get_response(request)
        # It refers to itself, and would keep the body until some later collection.
        vars(request).clear()
        cookies = [("Set-Cookie", cookie.OutputString()) for cookie in response.cookies.values()]
        return response, [
            (name.encode("latin-1"), value.strip().encode("latin-1"))
            for name, value in (*response.items(), *cookies)
            if name != "Content-Length" or response.streaming
        ]


def _environment(scope: Scope, body: bytes) -> dict[str, Any]:
    host, port = scope["server"] or ("localhost", 0)
    environment = {
        "REQUEST_METHOD": scope["method"],
        "SCRIPT_NAME": "",
        "PATH_INFO": scope["path"].encode().decode("latin-1"),
        "QUERY_STRING": scope["query_string"].decode("latin-1"),
        "SERVER_NAME": host,
        "SERVER_PORT": str(port),
        "SERVER_PROTOCOL": f"HTTP/{scope['http_version']}",
        "REMOTE_ADDR": scope["client"][0] if scope["client"] else "",
        "CONTENT_LENGTH": str(len(body)),
        "wsgi.url_scheme": scope["scheme"],
        "wsgi.input": BytesIO(body),
        "wsgi.errors": sys.stderr,
        waiting.CAN_WAIT: True,
    }
    for name, value in scope["headers"]:
        key = "HTTP_" + name.decode("latin-1").upper().replace("-", "_")
        text = value.decode("latin-1")
        if key in environment:
            text = environment[key] + ("; " if key == "HTTP_COOKIE" else ",") + text
        environment[key] = text
    if "HTTP_CONTENT_TYPE" in environment:
        environment["CONTENT_TYPE"] = environment.pop("HTTP_CONTENT_TYPE")
    return environment


async def _stream(response: Any, scope: Scope, receive: Receive, send: Send) -> None:
    """Make each chunk only once the client has taken the last, holding no thread meanwhile."""
    chunks = iter(response)
    gone = asyncio.ensure_future(receive())
    try:
        while not gone.done() and (chunk := await threads.run(partial(_gather, chunks))):
            await send({"type": "http.response.body", "body": chunk, "more_body": True})
            await until_drained(scope)
        await send({"type": "http.response.body"})
    except Exception:
        # A reply that merely ended would pass for a whole one.
        scope["connection"].abort()
        raise
    finally:
        gone.cancel()
        await threads.run(response.close)


def _gather(chunks: Iterator[bytes]) -> bytes:
    gathered = bytearray()
    for chunk in chunks:
        gathered += chunk
        if len(gathered) >= _CHUNK_BYTES:
            break
    return bytes(gathered)
