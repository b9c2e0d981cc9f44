"""The instances of a watched task, as the WebSocket sends them, within stated limits."""

from collections.abc import Iterable
from dataclasses import dataclass

from engine.document import DATA_SOURCE
from engine.values import Json, dumps
from engine.weights import dumps_within
from playbooks.limits import LIMITS, limit_of
from playbooks.models import Run
from playbooks.runtime import present, store
lazy from engine.lineage import Instance
lazy from engine.reader import Reader

_NOTABLE = 20
"""So many `done` and `failed` instances are sent besides the first: a Merge's result comes last."""
_WAITS_KEPT_FRESH = 5
_LIGHT_BYTES = 64 * 1024
"""A larger instance is not sent again only because what it waits for has changed."""


@dataclass(frozen=True, slots=True)
class Watched:
    instances: dict[int, str]
    """As JSON text, by id."""
    truncated: str | None = None
    error: str | None = None


class Watch:
    """Works out an instance's detail again only when the instance has changed."""

    def __init__(self, task: str) -> None:
        self._task = task
        self._fence = -1
        self._input = ""
        self._latest = Watched({})
        self._outlines: dict[int, dict[str, Json]] = {}
        self._room = dict.fromkeys((None, "done", "failed"), LIMITS.watched_bytes)

    def read(self, run: Run) -> Watched:
        if run.fence == self._fence:
            return self._latest
        if self._task not in store.plan_of(run.version_id).by_name:
            return Watched({}, error=f"The run has no task named {self._task!r}.")
        reader, texts = store.reader_of(run), dict(self._latest.instances)
        counts = present.run(run)["counts"].get(self._task, {})
        self._update(run, reader, reader.instances(self._task, limit=LIMITS.watched_instances), None, texts)
        for status in ("done", "failed"):
            if counts.get(status) and len(texts) < sum(counts.values()):
                self._update(run, reader, reader.instances(self._task, status, limit=_NOTABLE), status, texts)
        truncated = None
        if len(texts) < sum(counts.values()):
            limit = limit_of("watched_bytes" if self._room[None] <= 0 else "watched_instances")
            truncated = f"The task's instances are past {limit}. Page through the rest with REST."
        self._fence, self._latest = run.fence, Watched(texts, truncated)
        return self._latest

    def _update(
        self, run: Run, reader: Reader, found: Iterable[Instance], share: str | None, texts: dict[int, str]
    ) -> None:
        waits = 0
        for instance in found:
            outline = reader.describe(instance)
            id, waits = outline["id"], waits + (outline["status"] == "waiting")
            if id not in texts and self._room[share] <= 0:
                continue
            is_light = len(texts.get(id, "")) < _LIGHT_BYTES
            wait_may_have_changed = outline["status"] == "waiting" and waits <= _WAITS_KEPT_FRESH and is_light
            if self._outlines.get(id) == outline and not wait_may_have_changed:
                continue
            self._outlines[id] = outline
            text = self._as_text(run, present.detail(run, reader, instance))
            self._room[share] -= (len(text) if text else LIMITS.watched_bytes) - len(texts.get(id, ""))
            if not text or len(text) > LIMITS.watched_bytes or self._room[share] < -LIMITS.watched_bytes:
                why = f"Its data is past {limit_of('watched_bytes')}. Get it with REST."
                text = dumps(present.instances(reader, [instance])[0] | {"truncated": why})
            if text != texts.get(id):
                texts[id] = text

    def _as_text(self, run: Run, detail: dict[str, Json]) -> str | None:
        """Every instance's playbook data begins with the run's input, which is stored as text already."""
        self._input = self._input or store.input_text(run.id)
        entries = {name: entry for name, entry in detail.pop("playbookData").items() if name != DATA_SOURCE}
        own, rest = (dumps_within(part, LIMITS.watched_bytes) for part in (detail, entries))
        return own and rest and f'{own[:-1]},"playbookData":{{"{DATA_SOURCE}":{self._input},{rest[1:]}}}'
