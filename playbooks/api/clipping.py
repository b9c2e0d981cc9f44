"""Cuts a huge value down to a part that has the same shape. The work grows with the part, not the whole."""

from itertools import islice

from engine.values import Json
from engine.weights import is_over, weight

PREVIEW_BYTES = 100_000

_SMALLEST_SHARE = 60


def clip(value: Json, room: int) -> Json:
    """Return the value itself if it takes about `room` bytes or fewer."""
    if not is_over(value, room):
        return value
    match value:
        case str():
            return f"{value[:room]}…"
        case list():
            return _first_items(value, room)
        case dict():
            return _fair_shares(value, room)
    return value


def _first_items(items: list[Json], room: int) -> list[Json]:
    left = room
    for index, item in enumerate(items):
        if (left := left - weight([item], left)) < 0:
            return items[:index] or [clip(item, room)]
    return list(items)


def _fair_shares(members: dict[str, Json], room: int) -> dict[str, Json]:
    """Small members stay whole, and large ones share what is left, so that one cannot crowd out the rest."""
    kept = dict(islice(members.items(), max(1, room // _SMALLEST_SHARE)))
    share = room // len(kept)
    sizes = {key: weight([member], share) for key, member in kept.items()}
    large = [key for key, size in sizes.items() if size > share]
    left = room - sum(size for size in sizes.values() if size <= share)
    kept |= {key: clip(kept[key], left // len(large)) for key in large}
    return {key[:room]: member for key, member in kept.items()}
