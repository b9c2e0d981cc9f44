"""Runs a user's Python in Monty: another process, with no files or network, and limits on time and memory."""

import atexit
import datetime
import decimal
import math
import os
import sys
import threading
from collections.abc import Callable
from functools import cache
from importlib.util import find_spec

from pydantic_monty import (
    Monty,
    MontyCrashedError,
    MontyError,
    MontyRuntimeError,
    MontySyntaxError,
    ResourceLimits,
)

from engine.outcomes import Done, Failed, Outcome
from engine.values import Json, dumps
from playbooks.limits import LIMITS, limit_of

_MOST_OUTPUT = 65_536
_MOST_MESSAGE = 2_000
_MOST_INTEGER_BITS = 14_284
"""Python reads no longer number from JSON."""
# More than the cores, so that a few slow scripts do not hold up all the others.
_PROCESSES = max(8, 2 * (os.process_cpu_count() or 1))
_places = threading.Semaphore(_PROCESSES)
_starting = threading.Lock()


class _NotJson(Exception):
    pass


class _Output:
    def __init__(self) -> None:
        self.text = ""

    def __call__(self, stream: str, text: str) -> None:
        if len(self.text) <= _MOST_OUTPUT:
            self.text += text

    def log(self) -> str | None:
        if len(self.text) > _MOST_OUTPUT:
            return f"{self.text[:_MOST_OUTPUT]}\n… Only the first {_MOST_OUTPUT:,} characters are kept."
        return self.text or None


@cache
def _pool() -> Monty:
    # Monty imports this at each call if it can, and looking for it on disk is a fifth of the call's cost.
    if not find_spec("opentelemetry"):
        sys.modules["opentelemetry"] = None  # type: ignore[assignment]
    pool = Monty(min_processes=0, max_processes=_PROCESSES).__enter__()
    atexit.register(pool.__exit__, None, None, None)
    return pool


def run_code(code: str, data: Callable[[], Json], timeout: float) -> Outcome:
    """`data` is asked for only once a process is free, so calls that wait hold no copy of it."""
    with _starting:
        pool = _pool()
    limits = ResourceLimits(
        max_feed_duration_secs=timeout, max_total_sleep_secs=timeout, max_memory=LIMITS.code_memory_bytes
    )
    output = _Output()
    try:
        with _places:
            inputs = {"data": data()}
            with pool.checkout(limits=limits, os_policy={"sleep_system_max": math.inf}) as session:
                result = session.feed_run(code, inputs=inputs, print_callback=output)
        return Done(_Converter().to_json(result), log=output.log())
    except MontyError as error:
        failure = _explain(error, timeout)
    except _NotJson as error:
        failure = Failed(f"The code's result cannot be stored: {error}.", final=True)
    failure.log = output.log()
    return failure


def _explain(error: MontyError, timeout: float) -> Failed:
    cause = str(error)[:_MOST_MESSAGE]
    if (
        "time limit exceeded" in cause
        or "sleep limit exceeded" in cause
        or getattr(error, "timed_out", False)
    ):
        return Failed(f"The code timed out after {timeout:g} s.")
    if isinstance(error, MontyCrashedError):
        return Failed(f"The code's process stopped: {cause}")
    # An exception that the author raised is the task saying no.
    frames = error.traceback() if isinstance(error, MontyRuntimeError | MontySyntaxError) else []
    source = (frames[-1].source_line or "").strip()[:200] if frames else ""
    where = f" (line {frames[-1].line}: {source})" if frames else ""
    if isinstance(error.exception(), MemoryError):
        return Failed(
            f"The code needs more bytes of memory than {limit_of('code_memory_bytes')}{where}.", final=True
        )
    return Failed(f"{cause}{where}", "failed" if source.startswith(("raise", "assert")) else "error")


class _Converter:
    """Counts as it goes: a list that holds another twice, forty levels deep, is tiny until it is written."""

    def __init__(self) -> None:
        self._room = LIMITS.value_bytes

    def to_json(self, value: object, depth: int = 0) -> Json:
        self._room -= 8 + (len(value) if isinstance(value, str) else 0)
        if self._room < 0:
            raise _NotJson(f"it has more bytes than {limit_of('value_bytes')}")
        if depth > LIMITS.nesting:
            raise _NotJson(f"it is nested deeper than {limit_of('nesting')}")
        match value:
            case float() if not math.isfinite(value):
                raise _NotJson(f"it holds {value}, which is not a finite number")
            case int() if value.bit_length() > _MOST_INTEGER_BITS:
                raise _NotJson("it holds a number with thousands of digits")
            case None | str() | int() | float():
                return value
            case list() | tuple():
                return [self.to_json(item, depth + 1) for item in value]
            case dict():
                return {self._key(key): self.to_json(item, depth + 1) for key, item in value.items()}
            case datetime.date() | datetime.time():
                return value.isoformat()
            case decimal.Decimal():
                return str(value)
            case set() | frozenset():
                raise _NotJson("it holds a set, which has no order. Use sorted() to make it a list")
            case _:
                kind = getattr(value, "name", None) or type(value).__name__
                raise _NotJson(f"it holds a value of the type {kind}, which JSON does not have")

    def _key(self, key: object) -> str:
        converted = self.to_json(key)
        if isinstance(converted, list):
            raise _NotJson("it holds a dict with a tuple as a key")
        return converted if isinstance(converted, str) else dumps(converted)
