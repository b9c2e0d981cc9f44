"""What this process has only just committed, kept so that the next step need not read it back.

A small run would otherwise spend more on reading its own rows than on its tasks, and a large input would be
parsed twice. Nothing depends on a hit.
"""

import threading
from collections import OrderedDict
from typing import NamedTuple
from uuid import UUID

from engine.values import Json
from playbooks.models import Run

_RUN_BYTES = 4096


class Started(NamedTuple):
    run: Run
    input: Json
    given: Json


class Recent[T]:
    def __init__(self, most_bytes: int) -> None:
        self._lock = threading.Lock()
        self._by_run: OrderedDict[UUID, tuple[T, int]] = OrderedDict()
        self._room = most_bytes

    def put(self, run_id: UUID, value: T, size: int = 0) -> None:
        """`size` is that of its data as JSON."""
        with self._lock:
            self._room += self._by_run.pop(run_id, (None, 0))[1]
            self._by_run[run_id] = value, size + _RUN_BYTES
            self._room -= size + _RUN_BYTES
            while self._room < 0:
                self._room += self._by_run.popitem(last=False)[1][1]

    def take(self, run_id: UUID) -> T | None:
        with self._lock:
            value, size = self._by_run.pop(run_id, (None, 0))
            self._room += size
        return value


started = Recent[Started](32 << 20)
"""If the run has been written since, the fence refuses the commit that builds on this."""
awaited = Recent[bool](16 << 20)
"""The runs that a caller of this process waits for. A worker here that ends one leaves it the answer."""
answers = Recent[str](16 << 20)
