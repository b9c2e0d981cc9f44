"""What tells the groups of a Merge by `Path` apart."""

from collections.abc import Hashable

from engine.values import Json, comparable

_MOST_KEPT = 1024


class Keys:
    """Many paths may bring one large value, such as the item that they came from. It is gone through once."""

    def __init__(self) -> None:
        self._by_identity: dict[int, tuple[Hashable, Json]] = {}
        """Keeping the values keeps their identities their own."""
        self._equals: dict[Hashable, Hashable] = {}

    def of(self, values: list[Json]) -> Hashable:
        return tuple(map(self._stand_in, values))

    def _stand_in(self, value: Json) -> object:
        if not isinstance(value, list | dict):
            return comparable(value)
        if id(value) not in self._by_identity:
            if len(self._by_identity) == _MOST_KEPT:
                self._by_identity.clear()
            self._by_identity[id(value)] = self._equals.setdefault(comparable(value), object()), value
        return self._by_identity[id(value)][0]
