"""The few threads, each with its own database connection, on which the server does its blocking work."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import Any

from django.conf import settings

from playbooks.runtime import database
from playbooks.runtime.threadpool import ThreadPool

# On SQLite, more of them share a commit. On PostgreSQL, each is a connection.
_pool = ThreadPool(8 if settings.CLUSTER else 16, "request")


def run[T](work: Callable[[], T]) -> asyncio.Future[T]:
    future: asyncio.Future[T] = asyncio.get_running_loop().create_future()
    _pool.submit(partial(_carry_out, work, future))
    return future


def _carry_out[T](work: Callable[[], T], future: asyncio.Future[T]) -> None:
    outcome: tuple[Callable[[Any], None], Any]
    try:
        with database.reconnecting():
            outcome = future.set_result, work()
    except Exception as error:
        outcome = future.set_exception, error
    future.get_loop().call_soon_threadsafe(_settle, future, *outcome)


def _settle(future: asyncio.Future[Any], set_outcome: Callable[[Any], None], value: Any) -> None:
    if not future.cancelled():
        set_outcome(value)
