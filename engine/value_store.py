"""Large values are stored once, however many instances and other values hold them.

A stored text is the numbers of the values that it refers to, a `|`, and JSON in which each NaN stands for
the next of them and Infinity for no value. Users' data can hold neither.
"""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from math import inf, nan

from engine.records import Stored, Value
from engine.values import MISSING, Json
from engine.weights import EACH, weight

LARGE = 1024
"""About the bytes from which a value gets a row of its own."""
INPUT = 0
"""The number of the run's input, which the runtime stores. Its members are -1, -2 and so on."""

_SIZED = frozenset({str, list, dict})
_FEW, _AT_ONCE = 16, 64


def _stand_in(value: object) -> float:
    if value is not MISSING:
        raise TypeError(f"Object of type {type(value).__name__} is not JSON serializable")
    return inf


dumps_with_gaps = json.JSONEncoder(separators=(",", ":"), check_circular=False, default=_stand_in).encode
loads_with_gaps = json.JSONDecoder(parse_constant=lambda word: MISSING).decode
"""For what may hold MISSING, and refers to no large value."""


@dataclass(slots=True)
class Unread:
    """Stands for a large value in what was decoded without it."""

    number: int


def encode(content: Json, numbers: list[int]) -> str:
    return f"{','.join(map(str, numbers))}|{dumps_with_gaps(content)}"


def references(text: str) -> list[int]:
    head = text[: text.index("|")]
    return list(map(int, head.split(","))) if head else []


def decode(text: str, resolve: Callable[[int], Json]) -> Json:
    numbers = iter(references(text))
    return json.loads(
        text[text.index("|") + 1 :],
        parse_constant=lambda word: resolve(next(numbers)) if word == "NaN" else MISSING,
    )


def unread_in(content: Json) -> Iterator[int]:
    if type(content) is Unread:
        yield content.number
    elif type(content) in (list, dict):
        for part in content.values() if type(content) is dict else content:
            yield from unread_in(part)


def _weight_if_small(values: list[Json]) -> int:
    """What these weigh together, or 0 if they are large on average."""
    most = LARGE * len(values)
    return size if (size := weight(values, most)) <= most else 0


class ValueStore:
    def __init__(self, stored: Stored | None, count: int) -> None:
        self.stored = stored
        self.count = count
        self.unsaved: list[Value] = []
        self._values: dict[int, Json] = {}
        self._numbers: dict[int, int] = {}
        """By identity. Keeping each value in `_values` keeps its identity its own."""
        self._sizes: dict[int, int] = {}

    def remember_input(self, input: Json) -> None:
        """A member that is most of the input is read from there, rather than stored again."""
        members = [*input.values()] if type(input) is dict and len(input) <= _AT_ONCE else []
        weights = [weight([member]) for member in members]
        whole = sum(weights) or weight([input])
        self._remember(INPUT, input, whole)
        for position, (member, size) in enumerate(zip(members, weights, strict=True), 1):
            self._values[-position] = member
            if size >= max(LARGE, whole / 2):
                self._remember(-position, member, size)

    def _remember(self, number: int, value: Json, size: int) -> None:
        self._values[number], self._sizes[number] = value, max(size, LARGE)
        if type(value) in _SIZED and value:
            self._numbers[id(value)] = number

    def pack(self, values: list[Json], numbers: list[int]) -> tuple[list[Json], list[int]]:
        """Put stand-ins for the large values in these, and their numbers in `numbers`.

        Also return the positions of the values that are, or hold, a stand-in.
        """
        if _SIZED.isdisjoint(map(type, values)):
            return values, []
        sample = next(value for value in values if type(value) in _SIZED)
        if len(values) > _FEW and self.weigh(sample) < LARGE and _weight_if_small(values):
            return values, []
        packed = [self._shrink(value, numbers)[0] if type(value) in _SIZED else value for value in values]
        return packed, [at for at, value in enumerate(values) if packed[at] is not value]

    def weigh(self, value: Json) -> int:
        """Estimate a value's size, and store what is large in it."""
        return self._shrink(value, [])[1]

    def _shrink(self, value: Json, numbers: list[int]) -> tuple[Json, int, int]:
        """Return what to write for a value, its weight, and the weight of what is written."""
        number = self._numbers.get(id(value))
        if number is None:
            first = len(numbers)
            if type(value) is str:
                content, size, written = value, len(value) + EACH, len(value) + EACH
            else:
                content, size, written = self._shrink_parts(value, numbers)
            if written < LARGE:
                return content, size, written
            number = self._add(value, encode(content, numbers[first:]), size)
            del numbers[first:]
        numbers.append(number)
        return nan, self._sizes[number], EACH

    def _shrink_parts(self, value: Json, numbers: list[int]) -> tuple[Json, int, int]:
        is_dict, held = type(value) is dict, len(numbers)
        parts = [*(value.values() if is_dict else value)]
        size, saved = EACH + (sum(map(len, value)) if is_dict else 0), 0
        for first in range(0, len(parts), _AT_ONCE):
            some = parts[first : first + _AT_ONCE]
            if len(some) > _FEW and (together := _weight_if_small(some)):
                size += together
                continue
            for at, part in enumerate(some, first):
                kind = type(part)
                if kind is str and len(part) < LARGE - EACH:
                    size += len(part) + EACH
                elif kind in _SIZED and part:
                    parts[at], whole, written = self._shrink(part, numbers)
                    size += whole
                    saved += whole - written
                else:
                    size += EACH
        if len(numbers) == held:
            return value, size, size
        return dict(zip(value, parts, strict=True)) if is_dict else parts, size, size - saved

    def store(self, value: Json) -> int:
        """Give a value a row, whatever its size."""
        return self._add(value, encode(value, []), LARGE)

    def _add(self, value: Json, text: str, size: int) -> int:
        self.count += 1
        self.unsaved.append(Value(self.count, text))
        self._remember(self.count, value, size)
        return self.count

    def get(self, number: int) -> Json:
        if number not in self._values:
            self.load([number])
        return self._values[number]

    def fill_in(self, content: Json) -> Json:
        """Put the large values in place of their stand-ins."""
        if type(content) is Unread:
            return self.get(content.number)
        if type(content) is dict:
            return {key: self.fill_in(part) for key, part in content.items()}
        return list(map(self.fill_in, content)) if type(content) is list else content

    def load(self, numbers: Iterable[int]) -> None:
        """Read these values and all that they refer to, with one request for each level."""
        assert self.stored is not None
        texts: dict[int, str] = {}
        wanted = set(numbers)
        while wanted := {number for number in wanted if number not in self._values and number not in texts}:
            if min(wanted) <= INPUT and INPUT not in self._values:
                self.remember_input(self.stored.input())
                continue
            found = dict(self.stored.values(wanted))
            if len(found) < len(wanted):
                raise LookupError("Part of this run's data is no longer stored")
            texts |= found
            wanted = {number for text in found.values() for number in references(text)}
        for number, text in sorted(texts.items()):
            size = len(text) + sum(self._sizes.get(held, LARGE) for held in references(text))
            self._remember(number, decode(text, self._values.__getitem__), size)
