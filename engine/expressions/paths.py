"""JSONPaths, compiled to direct walks over playbook data."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial

from engine.document import DATA_SOURCE
from engine.expressions.bounds import check_size
from engine.expressions.data import ExpressionError, PlaybookData
from engine.expressions.scanner import Segment, scan_path
from engine.expressions.text import shorten, what_is_there
from engine.values import MISSING, Json, describe
lazy from engine.expressions.queries import compile_query

type Reading = Callable[[PlaybookData], Json]
type Step = Callable[[list[Json], PlaybookData], list[Json]]


class JsonPath:
    """`find` gives `MISSING` for a value that is not there, and `require` raises."""

    __slots__ = ("_segments", "find", "many", "require", "task", "tasks", "text")

    def __init__(self, text: str) -> None:
        if not text.startswith("$"):
            hint = "Leave out the braces" if text.startswith("{{") else "Begin it with $"
            raise ExpressionError(
                f"{shorten(text)!r} is not a JSONPath. {hint}, as in $['Look up'].returnData."
            )
        found = scan_path(text, bare=True)
        if found.end < len(text):
            raise ExpressionError(
                f"The JSONPath {shorten(text)} cannot be read from {shorten(text[found.end :], 30)!r} on. "
                "A key with spaces or signs goes in brackets, as in $['Look up']."
            )
        self.text = text
        self.task = found.task
        self.tasks = frozenset(path.task for path in found.with_inner() if path.task is not None)
        self._segments = segments = found.segments
        plain = next(
            (at for at, one in enumerate(segments) if one.kind not in ("key", "index")), len(segments)
        )
        self.many = plain < len(segments)
        keys = [segment.value for segment in segments[:plain]]
        self.find: Reading = _walk(keys, lambda data: MISSING)
        self.require: Reading
        if self.many:
            roots = {path.task for path in found.inner}
            steps = [_step(segment, roots) for segment in segments[plain:]]
            self.find = self.require = _gather(self.find, steps)
        else:
            self.require = _walk(keys, self._fail)
        if not keys or any(segment.kind == "query" and _repeats(str(segment.value)) for segment in segments):
            # These can hold one value many times over, and so double it at every task.
            self.find = self.require = partial(_bounded, self.require)

    def _fail(self, data: PlaybookData) -> Json:
        raise ExpressionError(self.explain(data))

    def looks_mistyped(self, data: PlaybookData) -> bool:
        """For a path that found nothing. That is normal only where its task failed, or is not on the path."""
        return self.task is None or self.task == DATA_SOURCE or data.field(self.task, "status") == "done"

    def explain(self, data: PlaybookData) -> str:
        """Say where the path stops finding anything."""
        entry = MISSING if self.task is None else data.entry(self.task)
        value = data.whole() if entry is MISSING else {self.task: entry}
        for segment in self._segments:
            inner = member(value, segment.value)
            if inner is MISSING:
                holder = self.text[: segment.start] if segment.start > 1 else "the playbook data"
                return f"There is no value at {self.text}: {holder} {lacks(value, segment.value)}"
            value = inner
        return f"There is no value at {self.text}."


@lru_cache(maxsize=4096)
def compile_path(text: str) -> JsonPath:
    return JsonPath(text.strip())


def member(value: Json, key: Json) -> Json:
    """An object's value for a key, or a list's at an index, or else `MISSING`."""
    if type(value) is dict:
        return value.get(key, MISSING)
    if type(value) is list and type(key) is int and -len(value) <= key < len(value):
        return value[key]
    return MISSING


def lacks(value: Json, key: Json) -> str:
    """The end of a sentence on why `member` found nothing."""
    if isinstance(value, dict) and isinstance(key, str):
        return f"has no {shorten(key)!r}. {what_is_there(key, value)}"
    if isinstance(value, list) and isinstance(key, int):
        return f"has {len(value):,} item{'' if len(value) == 1 else 's'}, and the first is [0]."
    return f"is {describe(value)}, not {'a list' if isinstance(key, int) else 'an object'}."


def _walk(keys: Sequence[str | int], absent: Reading) -> Reading:
    """Make the quickest function that follows these keys, since this is most of what a run evaluates."""
    match keys:
        case [str(task), str(key)] if task != DATA_SOURCE:

            def read_field(data: PlaybookData) -> Json:
                value = data.field(task, key)
                return absent(data) if value is MISSING else value

            return read_field
        case [str(task), str(key), *rest] if task != DATA_SOURCE:
            has_field = True
        case [str(task), *rest]:
            has_field, key = False, ""
        case []:
            return lambda data: data.whole()
        case _:
            return absent

    def read(data: PlaybookData) -> Json:
        value = data.field(task, key) if has_field else data.entry(task)
        try:
            for step in rest:
                if type(value) is str:
                    raise TypeError
                value = value[step]
        except LookupError, TypeError:
            value = MISSING
        return absent(data) if value is MISSING else value

    return read


def _gather(head: Reading, steps: list[Step]) -> Reading:
    def read(data: PlaybookData) -> Json:
        values = [head(data)]
        for step in steps:
            values = step(values, data)
        return values

    return read


def _step(segment: Segment, roots: set[str | None]) -> Step:
    key = segment.value
    match segment.kind:
        case "key":
            return lambda values, data: [one[key] for one in values if type(one) is dict and key in one]
        case "index":
            return lambda values, data: [
                found for one in values if (found := member(one, key)) is not MISSING
            ]
        case "wildcard":
            return _children
        case "query":
            return compile_query(str(key), roots)


def _children(values: list[Json], data: PlaybookData) -> list[Json]:
    children: list[Json] = []
    for value in values:
        if type(value) is list:
            children += value
        elif type(value) is dict:
            children += value.values()
    return children


def _repeats(query: str) -> bool:
    return query.startswith("..") or ("," in query and "?" not in query)


def _bounded(read: Reading, data: PlaybookData) -> Json:
    return check_size(read(data))
