"""Hands hints about runs to whatever in this process waits for them."""

import asyncio
import logging
import threading
from collections import OrderedDict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from uuid import UUID

from channels.layers import get_channel_layer
from django.conf import settings

from playbooks.models import Run
from playbooks.models.runs import ENDED_STATUSES
from playbooks.runtime import database, hints
from playbooks.server import threads

type Listener = Callable[[UUID, bool], None]
"""Called on the event loop with a run's id, and whether it has ended."""

_REREAD_SECONDS = 1
_REJOIN_SECONDS = 3600
_ENDS_REMEMBERED = 5000

logger = logging.getLogger(__name__)


class Changes:
    """One subscription to Channels serves the whole process."""

    def __init__(self) -> None:
        self._listeners: dict[UUID | None, set[Listener]] = {}
        self._ended: OrderedDict[UUID, None] = OrderedDict()
        self._ended_lock = threading.Lock()
        self.closed = False
        self._tasks: list[asyncio.Task[None]] = []

    def start(self, loop: asyncio.AbstractEventLoop) -> None:
        self._loop = loop
        self._tasks = [loop.create_task(self._subscribe()), loop.create_task(self._reread())]
        hints.listeners.append(self._changed_here)
        pause = hints.CLUSTER_PAUSE_SECONDS if settings.CLUSTER else hints.PAUSE_SECONDS
        hints.listeners.append(hints.Announcer(loop, pause))

    def close(self) -> None:
        """The server is stopping: those who wait are answered with what there is."""
        self.closed = True
        for run_id in [one for one in self._listeners if one]:
            self._tell(run_id, True)

    @contextmanager
    def listening(self, run_id: UUID | None, listener: Listener) -> Iterator[None]:
        """Listen to one run, or with None to all."""
        self._listeners.setdefault(run_id, set()).add(listener)
        try:
            yield
        finally:
            self._listeners[run_id].discard(listener)
            if not self._listeners[run_id]:
                del self._listeners[run_id]

    def just_ended(self, run_id: UUID) -> bool:
        """A small run may well end before its caller begins to wait. Ask only once listening."""
        return run_id in self._ended

    def _changed_here(self, run_id: UUID, ended: bool) -> None:
        """A caller that waits for this process's own worker need not wait for the next batch too."""
        self._note(run_id, ended)
        if run_id in self._listeners:
            self._loop.call_soon_threadsafe(self._tell, run_id, ended)

    def _note(self, run_id: UUID, ended: bool) -> None:
        if ended:
            with self._ended_lock:
                self._ended[run_id] = None
                if len(self._ended) > _ENDS_REMEMBERED:
                    self._ended.popitem(last=False)

    def _tell(self, run_id: UUID, ended: bool) -> None:
        self._note(run_id, ended)
        for listener in (*self._listeners.get(run_id, ()), *self._listeners.get(None, ())):
            listener(run_id, ended)

    async def _subscribe(self) -> None:
        layer = get_channel_layer()
        channel = None
        while True:
            try:
                channel = channel or await layer.new_channel()
                await layer.group_add(hints.GROUP, channel)
                # The in-memory layer forgets a group's members after a day.
                async with asyncio.timeout(None if settings.CLUSTER else _REJOIN_SECONDS):
                    while True:
                        for run_id, ended in (await layer.receive(channel))["runs"].items():
                            self._tell(UUID(run_id), ended)
            except Exception as error:
                logger.debug("Subscribing to hints again: %r", error)
                await asyncio.sleep(0.2)

    async def _reread(self) -> None:
        """Make up for hints that were lost."""
        seen: dict[UUID, tuple[int, str]] = {}
        while True:
            await asyncio.sleep(_REREAD_SECONDS)
            watched = [run_id for run_id in self._listeners if run_id]
            try:
                found = await threads.run(lambda ids=watched: _states(ids)) if watched else {}  # type: ignore[misc]
            except Exception as error:
                logger.warning("Runs that are waited for could not be read: %r", error)
                continue
            for run_id in watched:
                state = found.get(run_id)
                ended = state is None or state[1] in ENDED_STATUSES
                if ended or state != seen.get(run_id):
                    for listener in tuple(self._listeners.get(run_id, ())):
                        listener(run_id, ended)
            seen = found


def _states(run_ids: list[UUID]) -> dict[UUID, tuple[int, str]]:
    return {
        run_id: (fence, status)
        for _, batch in database.in_batches(run_ids)
        for run_id, fence, status in Run.objects.filter(pk__in=batch).values_list("id", "fence", "status")
    }


changes = Changes()
