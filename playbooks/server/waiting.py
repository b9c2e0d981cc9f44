"""Long polls. Django answers at once, and the wait happens outside it, on no thread and no connection."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from uuid import UUID

from django.http import HttpRequest, HttpResponse

from playbooks.models import Run
from playbooks.runtime import database, present, recent, store
from playbooks.server import threads
from playbooks.server.changes import changes

CAN_WAIT = "anabranch.can_wait"
"""In the environment of a request whose server knows what to do with an `AwaitedRun`."""


async def until[T](run_id: UUID, seconds: float, check: Callable[[], T | None]) -> T | None:
    """Call `check` on a thread now, and whenever the run changes, until it gives a value or time is up."""
    stirred = asyncio.Event()
    deadline = asyncio.get_running_loop().time() + seconds
    with changes.listening(run_id, lambda *_: stirred.set()):
        while True:
            with suppress(*database.OUTAGES):
                if (found := await threads.run(check)) is not None:
                    return found
            if changes.closed or not await _is_set_by(deadline, stirred):
                return None
            stirred.clear()


async def _until_ended(run_id: UUID, seconds: float) -> None:
    ended = asyncio.Event()
    with changes.listening(run_id, lambda _, has_ended: ended.set() if has_ended else None):
        if not changes.closed and not changes.just_ended(run_id):
            await _is_set_by(asyncio.get_running_loop().time() + seconds, ended)


async def _is_set_by(deadline: float, event: asyncio.Event) -> bool:
    with suppress(TimeoutError):
        async with asyncio.timeout_at(deadline):
            return await event.wait()
    return False


class AwaitedRun(HttpResponse):
    """A reply whose status and headers are settled, and whose body comes when its run ends."""

    def __init__(self, run: Run, seconds: float, status: int) -> None:
        super().__init__(content_type="application/json", status=status)
        self.run = run
        self.seconds = seconds

    async def body(self) -> bytes:
        recent.awaited.put(self.run.id, True)
        try:
            await _until_ended(self.run.id, self.seconds)
        finally:
            recent.awaited.take(self.run.id)
        answer = recent.answers.take(self.run.id) or await threads.run(partial(_as_it_is, self.run))
        return answer.encode()


def wait_for_run(request: HttpRequest, run: Run, seconds: float, status: int = 200) -> HttpResponse:
    """Answer with the run, and its results, as soon as it ends or the wait is over."""
    if not run.ended and seconds > 0:
        if CAN_WAIT in request.META:
            return AwaitedRun(run, seconds, status)
        # Under a plain WSGI server, or Django's test client.
        deadline = time.monotonic() + seconds
        while not (run := store.load_run(run.id) or run).ended and time.monotonic() < deadline:
            time.sleep(0.01)
    return HttpResponse(present.run_with_results(run), content_type="application/json", status=status)


def _as_it_is(run: Run) -> str:
    try:
        with database.reconnecting():
            return present.run_with_results(store.load_run(run.id) or run)
    except database.OUTAGES:
        # The run was accepted, so its caller must still learn its id.
        return present.run_with_results(run)
