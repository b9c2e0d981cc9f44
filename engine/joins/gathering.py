"""What Merge, Funnel and Join have in common: taking a value from each path, and listing failures."""

from collections.abc import Sequence

from engine.expressions import ExpressionError, JsonPath
from engine.lineage import Instance, Node
from engine.places import item_label
from engine.values import MISSING, Json

MOST_ERRORS = 100


def pick(source: JsonPath, paths: Sequence[Node], missing_is_null: bool) -> tuple[list[Json], str | None]:
    """Return each path's value, with null for none, and a message if one is missing that should be there."""
    try:
        values = list(map(source.find, paths))
    except ExpressionError as error:
        return [[] if source.many else None for _ in paths], str(error)
    problem = None
    if MISSING in values:
        for position, path in enumerate(paths):
            if values[position] is MISSING:
                values[position] = None
                if not (problem or missing_is_null) and source.looks_mistyped(path):
                    problem = _not_found(source, path)
    return values, problem


def _not_found(source: JsonPath, path: Node) -> str:
    label = item_label(path)
    return (
        f"{source.text} found nothing{f' for {label}' if label else ''}. "
        "Correct the path, or set onMissing to “null” if the value is optional"
    )


def values_of(
    source: JsonPath | None, paths: Sequence[Node], missing_is_null: bool
) -> tuple[list[Json], str | None]:
    return pick(source, paths, missing_is_null) if source else ([path.whole() for path in paths], None)


def as_raw_data(source: JsonPath | None, values: list[Json]) -> list[Json]:
    return [match for matches in values for match in matches or ()] if source and source.many else values


def errors_of(failures: Sequence[Instance]) -> list[Json]:
    return [{"task": one.name, **one.get("error"), "item": item_label(one)} for one in failures[:MOST_ERRORS]]


def failures_in_words(failures: Sequence[Instance]) -> str:
    first = failures[0]
    item = f" for {label}" if (label := item_label(first)) else ""
    others = f" (and {len(failures) - 1:,} more)" if len(failures) > 1 else ""
    return f"“{first.name}” failed{item}{others}: {first.get('error')['message'][:1000]}"
