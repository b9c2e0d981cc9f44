"""Makes the playbook of a run that tries one task of a draft."""

from typing import Any

from rest_framework.exceptions import ValidationError

from engine.document import DATA_SOURCE, FORMAT
from engine.values import Json, dumps
from engine.weights import is_over
from playbooks import checking, drafts
from playbooks.api.samples import find_sample, latest_runs, playbook_data
from playbooks.catalog import catalog
from playbooks.limits import LIMITS, limit_of
from playbooks.models import Playbook
from playbooks.playbook_files import NotAPlaybook, recognise
from playbooks.runtime import store


def one_task_run(playbook: Playbook, body: dict[str, Any]) -> tuple[str, Json, dict[str, Json]]:
    """Return the document as text, the input, and the entries that stand for the tasks before it."""
    try:
        draft = recognise(drafts.document_of(playbook))
    except NotAPlaybook as error:
        raise ValidationError({"task": str(error)}) from None
    document = _alone(draft, playbook.name, body["task"])
    checking.compiled(document)
    data = body["data"] if "data" in body else _earlier_data(playbook, draft, body)
    source = body.get("input", data.get(DATA_SOURCE, draft.get("sampleInput", {})))
    own = (DATA_SOURCE, *document["links"][0].values())
    given = {name: entry for name, entry in data.items() if name not in own}
    if is_over(given, LIMITS.value_bytes):
        too_large = f"The data before this task is past {limit_of('value_bytes')}. Run the whole draft."
        raise ValidationError({"task": too_large})
    return dumps(document), source, given


def _alone(draft: dict[str, Json], playbook_name: str, name: str) -> dict[str, Json]:
    """The other tasks stay as unlinked stages, so that the names in its settings exist."""
    chosen = next((task for task in draft["tasks"] if task["name"] == name), None)
    start = next((task for task in draft["tasks"] if task["type"] == "start"), None)
    if chosen is None or start is None:
        raise ValidationError(
            {"task": "The draft has no Start." if chosen else "The draft has no such task."}
        )
    kind = catalog().get(chosen["type"])
    if chosen["type"] in ("start", "split") or (kind and kind.is_join):
        raise ValidationError({"task": "This task means nothing alone. Run the whole draft."})
    tasks = [
        {key: value for key, value in task.items() if key not in ("inside", "runMode", "disabled")}
        if task is chosen or task is start
        else {"name": task["name"], "type": "stage", "position": task.get("position")}
        for task in draft["tasks"]
    ]
    return {
        "format": FORMAT,
        "name": playbook_name,
        "tasks": tasks,
        "links": [{"from": start["name"], "to": name}],
    }


def _earlier_data(playbook: Playbook, draft: dict[str, Json], body: dict[str, Any]) -> dict[str, Json]:
    runs = list(playbook.runs.filter(pk=body["from_run"])) if "from_run" in body else latest_runs(playbook)
    if not runs and body.keys() & {"from_run", "from_instance"}:
        raise ValidationError({"fromRun": "The playbook has no such run."})
    if "from_instance" in body:
        reader = store.reader_of(runs[0])
        if instance := reader.get(body["from_instance"]):
            return playbook_data(reader, instance)
        raise ValidationError({"fromInstance": "The run has no such instance."})
    found = find_sample(draft, body["task"], runs)
    return playbook_data(*found[1:]) if found else {}
