"""How large values would be as JSON. They share parts, so one that is small in memory may be vast as text."""

from collections.abc import Iterator
from itertools import batched, chain
from math import inf

from engine.values import Json, dumps

EACH = 6
"""About the bytes of a number, or of the punctuation round any other value."""
_MOST_OVERSTATED = 3
_PART_BYTES = 4 << 20
_AT_ONCE = 256


def weight(values: list[Json], most: float = inf) -> int:
    """About the bytes of all these. Counting stops once it is past `most`.

    A level at a time is several times quicker than recursion.
    """
    size, level = EACH * len(values), values
    while level:
        kinds = set(map(type, level))
        if str in kinds:
            size += sum(map(len, level if len(kinds) == 1 else [one for one in level if type(one) is str]))
        lists = [one for one in level if type(one) is list] if list in kinds else ()
        dicts = [one for one in level if type(one) is dict] if dict in kinds else ()
        size += EACH * (sum(map(len, lists)) + sum(map(len, dicts)))
        if size > most:
            break
        size += sum(map(len, chain.from_iterable(dicts)))
        level = [*chain.from_iterable(lists), *chain.from_iterable(map(dict.values, dicts))]
    return size


def is_over(value: Json, most: int) -> bool:
    return weight([value], most) > most


def dumps_within(value: Json, most: int) -> str | None:
    """None if the text would be longer than this. Finding that out costs no more than such a text."""
    if is_over(value, _MOST_OVERSTATED * most):
        return None
    text = dumps(value)
    return text if len(text) <= most else None


def dumps_in_parts(value: Json) -> Iterator[str]:
    """The same text as `dumps`, with only some megabytes of it in memory at a time."""
    if type(value) not in (list, dict) or not is_over(value, _PART_BYTES):
        yield dumps(value)
    elif type(value) is dict:
        for position, (key, member) in enumerate(value.items()):
            yield f"{',' if position else '{'}{dumps(key)}:"
            yield from dumps_in_parts(member)
        yield "}"
    else:
        for position, items in enumerate(map(list, batched(value, _AT_ONCE, strict=False))):
            yield "," if position else "["
            yield from _items_in_parts(items)
        yield "]"


def _items_in_parts(items: list[Json]) -> Iterator[str]:
    if not is_over(items, _PART_BYTES):
        yield dumps(items)[1:-1]
        return
    for position, item in enumerate(items):
        yield "," if position else ""
        yield from dumps_in_parts(item)
