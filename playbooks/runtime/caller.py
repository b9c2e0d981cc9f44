"""Makes a worker's calls. One thread claims and settles for all of them, many to a commit."""

import logging
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from uuid import UUID

from django.db import connections, transaction

from engine.outcomes import Failed
from playbooks.actions.base import Later
from playbooks.runtime import database, interpreter, jobs
from playbooks.runtime.threadpool import ThreadPool

_OUTAGE_PAUSE_SECONDS = 0.5

logger = logging.getLogger(__name__)


class Caller:
    def __init__(self, worker: str, threads: int, share: Callable[[], int]) -> None:
        """`share` says how many calls it may have in flight before its runs leave theirs to any worker."""
        self._worker, self._size, self._share = worker, threads, share
        self._threads = ThreadPool(threads, "call")
        self._lock = threading.Lock()
        self._to_write, self._landed = threading.Condition(self._lock), threading.Condition(self._lock)
        self._in_flight: set[UUID] = set()
        """From before the claim until the outcome is committed."""
        self._wanted: list[UUID] = []
        self._results: list[jobs.Result] = []
        self._taking = self._writing = True
        self._has_queue = False
        self.short_cut: Callable[[jobs.Result], bool] = lambda _: False
        """Offers an outcome to its run in memory. Whoever takes it must `forget` or `settle` it."""

    def call(self, ids: Iterable[UUID]) -> None:
        """Claim these jobs and perform them. It blocks while every thread is taken."""
        with self._lock:
            for job in ids:
                self._has_queue = True
                self._landed.wait_for(lambda: len(self._in_flight) < self._size or not self._taking)
                self._has_queue = False
                if self._taking and job not in self._in_flight:
                    self._in_flight.add(job)
                    self._wanted.append(job)
                    self._to_write.notify()

    def reserve(self, ids: Sequence[UUID]) -> int:
        """Take on as many of the first as there is room for. A run's commit is to store them as claimed."""
        with self._lock:
            room = max(self._share() - len(self._in_flight), 0) if self._taking and not self._has_queue else 0
            self._in_flight.update(ids[:room])
        return min(room, len(ids))

    def check(self, reserved: Iterable[UUID]) -> None:
        """That commit raised, yet may have held. Claiming them finds out."""
        with self._lock:
            self._wanted += reserved
            self._to_write.notify()

    def start(self, claimed: Iterable[jobs.Claimed]) -> None:
        for job in claimed:
            interpreter.note_calls(len(self._in_flight))
            self._threads.submit(partial(self._perform, job))

    def _perform(self, job: jobs.Claimed) -> None:
        result = job, jobs.perform(job)
        if isinstance(result[1], Later) or not self.short_cut(result):
            self.settle([result])
        # Hundreds of threads may not each keep one.
        connections.close_all()

    def settle(self, results: Sequence[jobs.Result]) -> None:
        if results:
            with self._lock:
                self._results += results
                self._to_write.notify()

    def forget(self, ids: Iterable[UUID]) -> None:
        with self._lock:
            self._in_flight.difference_update(ids)
            interpreter.note_calls(len(self._in_flight))
            self._landed.notify_all()

    def write_forever(self) -> None:
        while True:
            with self._lock:
                self._to_write.wait_for(lambda: self._wanted or self._results or not self._writing)
                wanted, results = self._wanted, self._results
                self._wanted, self._results = [], []
            if not wanted and not results:
                return
            claimed = self._write(wanted, results)
            self.forget({*wanted, *(job.id for job, _ in results)} - {job.id for job in claimed})
            self.start(claimed)

    def _write(self, wanted: list[UUID], results: list[jobs.Result]) -> list[jobs.Claimed]:
        """An outcome exists nowhere else, so it is kept through an outage of any length."""
        while True:
            try:
                with database.reconnecting(), transaction.atomic():
                    jobs.settle(results, self._worker)
                    return jobs.claim(wanted, self._worker)
            except database.OUTAGES as error:
                logger.warning("Calls must wait for the database: %s", error)
                if not self._writing:
                    return []
                time.sleep(_OUTAGE_PAUSE_SECONDS)
            except Exception as error:
                return self._write_apart(wanted, results, error)

    def _write_apart(
        self, wanted: list[UUID], results: list[jobs.Result], error: Exception
    ) -> list[jobs.Claimed]:
        """Find the outcome that cannot be stored, and fail its instance alone."""
        if len(results) + bool(wanted) > 1:
            for result in results:
                self._write([], [result])
            return self._write(wanted, [])
        logger.error("A call could not be recorded", exc_info=error)
        for job, outcome in results:
            if outcome != (failure := Failed(f"The task's result cannot be stored: {error}", final=True)):
                self._write([], [(job, failure)])
        return []

    def take_no_more(self) -> None:
        with self._lock:
            self._taking = False
            self._landed.notify_all()

    def drain(self, seconds: float, hurry: threading.Event) -> None:
        """Give the calls in flight this long, or until `hurry` is set."""
        deadline = time.monotonic() + seconds
        with self._lock:
            while self._in_flight and time.monotonic() < deadline and not hurry.is_set():
                self._landed.wait(0.05)
            self._writing = False
            self._to_write.notify()
        self._threads.close(wait=False)
