"""Runs and instances as REST and the WebSocket show them."""

import json
from collections.abc import Callable, Sequence
from datetime import datetime

from engine.values import Json, dumps
from engine.weights import dumps_within
from playbooks.actions.base import StoredAction
from playbooks.limits import LIMITS, limit_of
from playbooks.models import Run
from playbooks.runtime import clock, store
lazy from engine.lineage import Instance
lazy from engine.reader import Reader
lazy from engine.results import Results

type Shape = dict[str, Json]

_TIMES = ("startedAt", "finishedAt", "dueAt", "deadline", "at")


def iso(moment: int | datetime | None) -> str | None:
    if moment is None:
        return None
    when = moment if isinstance(moment, datetime) else clock.to_datetime(moment)
    return when.isoformat(timespec="milliseconds")


def with_iso_times(shape: Shape) -> Shape:
    """Convert the engine's times at the top level alone: anything deeper may be a user's data."""
    return shape | {key: iso(shape[key]) for key in _TIMES if isinstance(shape.get(key), int)}


def run(run: Run) -> Shape:
    """Needs no row but the run's own."""
    summary = json.loads(run.summary)
    return {
        "id": str(run.id),
        "playbook": str(run.playbook_id),
        "playbookName": run.playbook_name,
        "version": run.version_number,
        "status": run.status,
        "trigger": run.trigger,
        "createdAt": iso(run.created_at),
        "finishedAt": iso(run.finished_at),
        "warnings": summary.get("warnings", []),
        "counts": summary.get("counts", {}),
        "links": summary.get("links", []),
        "error": summary.get("error"),
        "rerunOf": run.rerun_of_id and str(run.rerun_of_id),
        "parent": run.parent_id and str(run.parent_id),
        "startedBy": run.started_by or None,
    }


def run_with_results(found: Run, read: Callable[[], Results] | None = None) -> str:
    """The answer to `?wait=`, as JSON text, so that large results are written out once."""
    shape = dumps(run(found))
    if not found.ended:
        return shape
    results = dumps_within((read or store.reader_of(found).results)(), LIMITS.results_bytes)
    if results is None:
        why = f"The results are past {limit_of('results_bytes')}. Export the run to get them."
        return f'{shape[:-1]},"resultsOmitted":{dumps(why)}}}'
    return f'{shape[:-1]},"results":{results}}}'


def instances(reader: Reader, found: Sequence[Instance], data: bool = False) -> list[Shape]:
    return [_instance(reader.describe(one, data=data)) for one in found]


def detail(run: Run, reader: Reader, instance: Instance) -> Shape:
    shape = _instance(reader.detail(instance))
    if shape.get("waitingFor"):
        shape["waitingFor"] = waiting_for(run, shape["task"], shape["id"], shape["waitingFor"])
    return shape


def waiting_for(run: Run, task: str, instance: int, from_engine: Shape) -> Shape:
    """Add what only the database knows to the reader's account of a wait."""
    kind = store.plan_of(run.version_id).by_name[task].type
    fresh = kind.waiting_for(run.id, [instance]).get(instance, {}) if isinstance(kind, StoredAction) else {}
    shape = with_iso_times(from_engine | fresh)
    if "live" in shape:
        shape["live"] = [
            work | {"instances": [with_iso_times(one) for one in work["instances"]]} for work in shape["live"]
        ]
    return shape


def _instance(described: Shape) -> Shape:
    shape = with_iso_times(described)
    if isinstance(shape.get("attempts"), list):
        shape["attempts"] = [with_iso_times(attempt) for attempt in shape["attempts"]]
    return shape
