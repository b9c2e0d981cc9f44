"""Child runs: starting them, cancelling them, and handing their results to the instance that waits."""

import json
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from uuid import UUID

from django.db.models import QuerySet

from engine.outcomes import Done, Failed, Outcome, Parked
from engine.records import Call
from engine.values import Json, dumps
from engine.weights import is_over
from playbooks.actions.base import RunContext
from playbooks.limits import LIMITS, limit_of
from playbooks.models import Playbook, Run, Version
from playbooks.models.runs import LIVE_STATUSES
from playbooks.runtime import admission, database, inbox, runs, store
from playbooks.waits import launching
from playbooks.waits.launching import CannotStart
from playbooks.waits.unfinished import Unfinished


def lineage(run_id: UUID | None) -> Iterator[Run]:
    """A run, then its parent, and so on up."""
    while run_id and (run := store.load_run(run_id)):
        yield run
        run_id = run.parent_id


def find_playbook(reference: str) -> Playbook:
    """By id, or else by name among those that can run."""
    playbooks = Playbook.objects.only("archived", "published_id", "published_names")
    with suppress(ValueError, Playbook.DoesNotExist):
        return playbooks.get(pk=UUID(reference))
    named = _named(playbooks, reference) if "\0" not in reference else []
    if not named:
        raise CannotStart(f'There is no playbook called "{reference}".')
    runnable = [playbook for playbook in named if playbook.published_id and not playbook.archived]
    if len(runnable) > 1:
        raise CannotStart(
            f'{len(runnable)} published playbooks are called "{reference}", or used to be. Archive one, or '
            f"give an id: {', '.join(str(playbook.id) for playbook in runnable[:5])}."
        )
    return (runnable or named)[0]


def _named(playbooks: QuerySet[Playbook], name: str) -> list[Playbook]:
    """Published under that name now, or else earlier. Drafts come last, so that an edit diverts no caller."""
    likely = playbooks.filter(published_names__contains=dumps(name))
    names = {playbook: json.loads(playbook.published_names) for playbook in likely}
    ever = [playbook for playbook in names if name in names[playbook]]
    now = [playbook for playbook in ever if names[playbook][-1] == name]
    return now or ever or list(playbooks.filter(name=name))


def start(calls: list[Call], run: RunContext) -> list[Outcome]:
    if run.depth >= LIMITS.playbook_depth:
        too_deep = Failed(f"Playbooks call each other deeper than {limit_of('playbook_depth')}.", final=True)
        return [too_deep] * len(calls)
    unfinished = Unfinished(next(lineage(run.id)))

    @cache
    def version_of(reference: str, number: int | None) -> Version:
        return launching.version_to_run(find_playbook(reference).id, number)

    @cache
    def must_not_queue(version: Version) -> bool:
        is_limited = bool(store.plan_of(version).document.max_concurrent_runs)
        return is_limited and admission.could_queue_for_ever(version.playbook_id, run.id)

    def start_one(call: Call) -> Outcome:
        try:
            version = version_of(call.payload["playbook"], call.payload["version"])
            input = launching.checked_input(version, call.payload["input"])
            earlier = unfinished.take(version, input) if call.payload["wait"] and call.attempt == 1 else None
        except CannotStart as error:
            return Failed(str(error))
        if call.payload["wait"]:
            parent = runs.Parent(run.id, call.instance, call.attempt, run.depth, must_not_queue(version))
        else:
            parent = runs.Parent(run.id, None, None, run.depth)
        child = runs.start_run(version, input, "playbook", parent=parent, rerun_of=earlier)
        if not call.payload["wait"]:
            return Done({"run": str(child.id)}, _about(child))
        return Parked({"summary": f'Waiting for a run of "{child.playbook_name}".', "run": str(child.id)})

    return [start_one(call) for call in calls]


def cancel(run_id: UUID, instances: list[int]) -> None:
    live = Run.objects.filter(parent_id=run_id, status__in=LIVE_STATUSES).only("id")
    for _, batch in database.in_batches(instances):
        for child in live.filter(parent_instance__in=batch):
            runs.cancel(child)


def report_to_parent(child: Run) -> None:
    if child.parent_id is None or child.parent_instance is None or child.parent_attempt is None:
        return
    parent = store.load_run(child.parent_id)
    if parent and not parent.ended:
        inbox.post([(parent.id, ([child.parent_instance], child.parent_attempt, _outcome(child)))])


def _outcome(child: Run) -> Outcome:
    about = _about(child)
    if child.status == "succeeded":
        results = store.reader_of(child).results()
        if is_over(results, LIMITS.value_bytes):
            too_large = f'The results of "{child.playbook_name}" are past {limit_of("value_bytes")}.'
            return Failed(too_large, raw_data=about, final=True)
        return Done(results, about)
    if child.status == "cancelled":
        # Someone meant it to stop, so `retry` must not start it again.
        return Failed(
            f'The run of "{child.playbook_name}" was cancelled.', "failed", raw_data=about, final=True
        )
    cause = json.loads(child.summary).get("error")
    return Failed(f'The run of "{child.playbook_name}" failed: {cause}', "failed", raw_data=about)


def _about(child: Run) -> dict[str, Json]:
    return {
        "run": str(child.id),
        "playbook": str(child.playbook_id),
        "version": child.version_number,
        "status": child.status,
        "warnings": json.loads(child.summary).get("warnings", []),
    }
