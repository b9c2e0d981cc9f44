"""Time as the engine counts it: milliseconds since 1970."""

import time
from datetime import UTC, datetime, timedelta

RESEND_MS = 4000
"""A message that has had no effect for this long is taken to be lost."""

_EPOCH = datetime.fromtimestamp(0, UTC)


def now() -> int:
    return time.time_ns() // 1_000_000


def to_datetime(moment: int) -> datetime:
    return _EPOCH + timedelta(milliseconds=moment)


def from_datetime(moment: datetime) -> int:
    return (moment - _EPOCH) // timedelta(milliseconds=1)
