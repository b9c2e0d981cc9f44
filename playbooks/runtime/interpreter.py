"""Tunes Python to the work at hand: when threads switch, and when it looks for cyclic garbage.

Each query gives the GIL up, so beside a busy run a short switch interval is what keeps requests quick. But
every thread that waits wakes that often, which for a crowd of calls is a fifth of their cost.

A request's garbage is best freed while it is in the processor's cache. What outlives that is mostly a large
run's millions of objects, and looking those over again finds nothing.
"""

import gc
import sys
import threading
import time

_SHORT_SECONDS, _LONG_SECONDS = 0.0005, 0.005
_CROWD = 32
_USUAL, _BESIDE_A_BUSY_RUN = (2000, 200, 20), (2000, 5000, 20)
_BUSY_FOR_SECONDS = 0.5
_IDLE_SECONDS = 3

_is_tuned = False
_busy_until = 0.0


def tune() -> None:
    global _is_tuned
    _is_tuned = True
    sys.setswitchinterval(_SHORT_SECONDS)
    gc.freeze()
    gc.set_threshold(*_USUAL)
    gc.enable()
    threading.Thread(target=_collect_when_idle, name="collector", daemon=True).start()


def note_busy_run() -> None:
    global _busy_until
    _busy_until = time.monotonic() + _BUSY_FOR_SECONDS
    if _is_tuned:
        sys.setswitchinterval(_SHORT_SECONDS)
        gc.set_threshold(*_BESIDE_A_BUSY_RUN)


def has_busy_run() -> bool:
    return time.monotonic() <= _busy_until


def note_calls(in_flight: int) -> None:
    is_crowded = in_flight > _CROWD and not has_busy_run()
    sys.setswitchinterval(_LONG_SECONDS if is_crowded else _SHORT_SECONDS)


def _collect_when_idle() -> None:
    """With those thresholds, what a large run or reply left behind would stay until the next one."""
    collected = seen = time.process_time()
    while True:
        time.sleep(_IDLE_SECONDS)
        if not has_busy_run():
            gc.set_threshold(*_USUAL)
        before, seen = seen, time.process_time()
        if seen - before < _IDLE_SECONDS / 50 and seen - collected > 0.5:
            gc.collect()
            collected = time.process_time()
