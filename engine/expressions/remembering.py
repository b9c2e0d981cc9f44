"""Works an expression out once for all the instances of a run that show it the same data."""

from collections.abc import Callable

from engine.document import DATA_SOURCE
from engine.expressions.data import PlaybookData
from engine.values import MISSING, Json


class _Watched:
    """Playbook data that notes what is read from it."""

    def __init__(self, data: PlaybookData) -> None:
        self._data = data
        self.fields: dict[tuple[str, str], Json] = {}
        self.may_repeat = True
        """False once it has given something that is made anew for each instance."""

    @property
    def now(self) -> int:
        self.may_repeat = False
        return self._data.now

    def entry(self, name: str, /) -> Json:
        self.may_repeat &= name == DATA_SOURCE
        return self._data.entry(name)

    def field(self, name: str, key: str, /) -> Json:
        value = self.fields[name, key] = self._data.field(name, key)
        return value

    def whole(self) -> dict[str, Json]:
        self.may_repeat = False
        return self._data.whole()


def remembering(work_out: Callable[[PlaybookData], Json]) -> Callable[[PlaybookData], Json]:
    """Give the last answer again while the very same values would be read. For one run, and so one input."""
    answer: Json = MISSING
    read: dict[tuple[str, str], Json] = {}

    def recall(data: PlaybookData) -> Json:
        nonlocal answer, read
        if answer is not MISSING and (not read or all(data.field(*at) is read[at] for at in read)):
            return answer
        value = work_out(watched := _Watched(data))
        answer = value if watched.may_repeat else MISSING
        read = watched.fields
        return value

    return recall
