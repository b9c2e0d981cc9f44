"""What `serve`, `worker` and `run` each do to their process."""

import asyncio
import fcntl
import logging
import os
import resource
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from types import FrameType
from typing import Any, NoReturn

from django.db import connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created

from playbooks.runtime import interpreter

_FROZEN_AFTER = "8s"
_MOST_FILES = 65_536


class FolderInUse(Exception):
    pass


def lock_folder(folder: Path) -> None:
    """Held until the process ends, however it ends."""
    file = os.open(folder / "serve.lock", os.O_RDWR | os.O_CREAT, 0o600)
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        os.close(file)
        raise FolderInUse(
            f"Another `anabranch serve` is using {folder}. Stop it, or set another ANABRANCH_DATA_DIR."
        ) from None


def tune() -> None:
    interpreter.tune()
    # Each call in flight, and each caller that waits, is a socket.
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError, OSError):
        wanted = _MOST_FILES if hard == resource.RLIM_INFINITY else min(hard, _MOST_FILES)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
    connection_created.connect(_limit_idle_transactions)
    connections.close_all()


def _limit_idle_transactions(connection: BaseDatabaseWrapper, **_: Any) -> None:
    """A process that froze in a commit would otherwise keep its rows locked for ever."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(f"SET idle_in_transaction_session_timeout = '{_FROZEN_AFTER}'")


def on_stop_signal(stop: Callable[[], None]) -> threading.Event:
    """Call `stop` at the first SIGTERM or Ctrl-C. Ctrl-C, or a second signal, sets the event: hurry."""
    hurry, asked = threading.Event(), threading.Event()

    def handle(number: int, _: FrameType | None) -> None:
        if number == signal.SIGINT or asked.is_set():
            hurry.set()
        if not asked.is_set():
            asked.set()
            stop()

    signal.signal(signal.SIGTERM, handle)
    signal.signal(signal.SIGINT, handle)
    return hurry


def loop_on_a_thread() -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="hints", daemon=True).start()
    return loop


def exit_now(status: int) -> NoReturn:
    """Python's own exit would wait for each call still in flight, and free a large run object by object."""
    connections.close_all()
    logging.shutdown()
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status)
