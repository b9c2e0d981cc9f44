"""Group commit. SQLite has one writer at a time, and syncs the disk for each transaction.

So the threads that come during one commit share the next: the first does the work of them all, each under a
savepoint. PostgreSQL needs none of this.
"""

import threading
from collections.abc import Callable
from typing import Any

from django.db import OperationalError, connections, transaction

from playbooks.runtime import database


class _Share:
    def __init__(self, work: Callable[[], Any]) -> None:
        self.work = work
        self.result: Any = None
        self.error: BaseException | None = None
        self.hooks: list[Any] = []
        self.is_done = False
        self.bell = threading.Lock()
        self.bell.acquire()


_lock = threading.Lock()
_queue: list[_Share] = []
"""Its first is the one whose thread commits."""


def commit[T](work: Callable[[], T]) -> T:
    """As `work` in `atomic(durable=True)`, but another thread may do it. `on_commit` stays on this one."""
    connection = connections["default"]
    if connection.vendor != "sqlite" or connection.in_atomic_block:
        with transaction.atomic(durable=True):
            return work()
    share = _Share(work)
    with _lock:
        _queue.append(share)
        must_wait = len(_queue) > 1
    if must_wait:
        share.bell.acquire()
    if not share.is_done:
        _lead(connection)
    if share.error:
        raise share.error
    for _, hook, _ in share.hooks:
        hook()
    result: T = share.result
    return result


def _lead(connection: Any) -> None:
    batch = _queue[:1]
    try:
        with transaction.atomic():
            batch = _queue.copy()
            for share in batch:
                _take_part(share, connection, is_alone=len(batch) == 1)
    except BaseException as error:
        for share in batch:
            share.error = share.error or error
    with _lock:
        del _queue[: len(batch)]
        to_wake = batch[1:] + _queue[:1]
    for share in batch:
        share.is_done = True
    for share in to_wake:
        share.bell.release()


def _take_part(share: _Share, connection: Any, is_alone: bool) -> None:
    if not is_alone:
        database.execute("SAVEPOINT share")
    try:
        share.result = share.work()
        if connection.needs_rollback:
            raise OperationalError("The transaction was rolled back")
    except Exception as error:
        # After an outage, SQLite may have rolled back everyone's work.
        if is_alone or isinstance(error, database.OUTAGES):
            raise
        share.error = error
        transaction.set_rollback(False)
        database.execute("ROLLBACK TO share")
    share.hooks, connection.run_on_commit = connection.run_on_commit, []
