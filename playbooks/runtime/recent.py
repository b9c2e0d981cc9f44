"""What this process has only just committed, kept so that the next step need not read it back.

A small run would otherwise spend more on reading its own rows than on its tasks. Nothing depends on a hit.
"""

import threading
from collections import OrderedDict
from typing import NamedTuple
from uuid import UUID

from playbooks.models import Run
lazy from engine.results import Results

SMALL_BYTES = 16 * 1024
_KEPT = 128


class Started(NamedTuple):
    run: Run
    input: str
    given: str | None


class Ended(NamedTuple):
    run: Run
    results: Results


class Recent[T]:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._by_run: OrderedDict[UUID, T] = OrderedDict()

    def put(self, run_id: UUID, value: T) -> None:
        with self._lock:
            self._by_run[run_id] = value
            if len(self._by_run) > _KEPT:
                self._by_run.popitem(last=False)

    def take(self, run_id: UUID) -> T | None:
        with self._lock:
            return self._by_run.pop(run_id, None)


started = Recent[Started]()
"""If the run has been written since, the fence refuses the commit that builds on this."""
ended = Recent[Ended]()
