"""A worker: its Celery consumers, its sweeper and its chores, on threads of this process."""

import itertools
import logging
import threading
import uuid
from collections.abc import Callable

from django.conf import settings
from django.db import connections

from playbooks.runtime import broker, clock, database, interpreter, membership, messages, search
from playbooks.runtime.caller import Caller
from playbooks.runtime.consuming import Consumer
from playbooks.runtime.sweeper import LONGEST_SLEEP_MS, Sweeper
from playbooks.runtime.turns import Turns

RUN_THREADS = 4 if settings.CLUSTER else 12
"""They share one core, but no run waits for another's long step. On SQLite, more of them share a commit."""
_INDEX_WAITS_SECONDS = 15

logger = logging.getLogger(__name__)
_started: list[Worker] = []


def current() -> Worker:
    return _started[-1]


class Worker:
    def __init__(self) -> None:
        self.id = uuid.uuid4().hex[:16]
        self._heartbeat = membership.Heartbeat(self.id)
        self.caller = Caller(self.id, settings.CALL_THREADS, self._share_of_calls)
        self.turns = Turns(self.id, broker, self.caller)
        self.caller.short_cut = self.turns.offer
        self._sweeper = Sweeper(broker, broker.queue_lengths)
        self._stopping, self._stopped = threading.Event(), threading.Event()
        self._busy_seconds = itertools.count(1)
        self._threads: list[threading.Thread] = []

    def start(self) -> None:
        """Outside a cluster, the caller must hold the data folder's lock."""
        _started[:] = [self]
        messages.courier = self.turns
        if not settings.CLUSTER:
            membership.take_over()
        membership.join(self.id)
        # Calls have their own queue, so that no run waits behind them for a free thread.
        self._runs = Consumer(f"runs@{self.id}", [broker.RUNS, broker.queue_of(self.id)], RUN_THREADS)
        self._calls = Consumer(f"calls@{self.id}", [broker.CALLS], 1)
        self._runs.app.set_default()
        for consumer in (self._runs, self._calls):
            consumer.start()
            consumer.ready.wait()
        self._spawn("calls", self.caller.write_forever)
        self._spawn("sweeper", self._sweep_forever)
        self._spawn("outcomes", lambda: self._repeat(self.turns.put_down, 0.5, self._stopping))
        self._spawn("chores", lambda: self._repeat(self._do_chores, 1, self._stopping))
        beat_seconds = membership.BEAT_SECONDS if settings.CLUSTER else 5
        self._spawn("heartbeat", lambda: self._repeat(self._heartbeat.beat, beat_seconds, self._stopped))

    def stop(self, seconds: float = 0, hurry: threading.Event | None = None) -> None:
        """Let calls in flight finish for this long, then hand back whatever is left."""
        self._stopping.set()
        messages.alarm.set_for(0)
        self._runs.stop()
        self._calls.stop()
        self.caller.take_no_more()
        self.turns.put_down(for_good=True)
        self._runs.finish_tasks()
        self.caller.drain(seconds, hurry or threading.Event())
        self._stopped.set()
        for thread in self._threads:
            thread.join(timeout=2)
        messages.courier = None
        _carefully(lambda: membership.leave(self.id))

    def _share_of_calls(self) -> int:
        """In a cluster, a large burst is spread. A worker that may have been taken for dead keeps none."""
        threads: int = settings.CALL_THREADS
        if not settings.CLUSTER:
            return threads
        return threads // 4 if self._heartbeat.is_steady() else 0

    def _spawn(self, name: str, work: Callable[[], None]) -> None:
        def run() -> None:
            try:
                work()
            finally:
                connections.close_all()

        self._threads.append(thread := threading.Thread(target=run, name=name, daemon=True))
        thread.start()

    def _repeat(self, work: Callable[[], None], seconds: float, until: threading.Event) -> None:
        while not until.wait(seconds):
            _carefully(work)

    def _sweep_forever(self) -> None:
        while not self._stopping.is_set():
            messages.alarm.sleep(_carefully(self._sweeper.sweep) or clock.now() + LONGEST_SLEEP_MS)

    def _do_chores(self) -> None:
        self.turns.let_go_of_idle()
        # The index can wait for a busy run, though not for ever.
        if interpreter.has_busy_run() and next(self._busy_seconds) % _INDEX_WAITS_SECONDS:
            return
        while not settings.STANDALONE and search.index_some() and not self._stopping.wait(0.01):
            self.turns.let_go_of_idle()


def _carefully[T](work: Callable[[], T]) -> T | None:
    """The worker's own threads outlive any fault."""
    try:
        with database.reconnecting():
            return work()
    except database.OUTAGES as error:
        logger.warning("The database does not answer: %s", error)
    except Exception:
        logger.exception("A worker's thread raised")
    return None
