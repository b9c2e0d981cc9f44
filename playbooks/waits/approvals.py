"""Approvals: asking, answering, and running out of time. Only a pending row can change, and only once."""

import json
import uuid
from uuid import UUID

from django.db import connection, transaction
from django.db.models import Q
from django.utils import timezone

from engine.outcomes import Done, Failed, Outcome, Parked
from engine.records import Call
from engine.values import Json, dumps
from playbooks.accounts.roles import RANKS
from playbooks.actions.approval import TIMEOUT_PORT
from playbooks.actions.base import RunContext
from playbooks.models import Approval, Run
from playbooks.models.accounts import User
from playbooks.runtime import clock, database, hooks, inbox, present
from playbooks.waits import children

_AT_ONCE = 500
_TABLE = (
    "playbooks_approval (id, run_id, instance, attempt, request, "
    "role, approver_ids, excluded, status, created_at, due_at, answer)"
)


def ask(calls: list[Call], run: RunContext) -> list[Outcome]:
    if run.standalone:
        message = (
            "Only a person can answer this, and `anabranch run` has no inbox. Run this playbook on a server."
        )
        return [Failed(message, final=True)] * len(calls)
    now = clock.now()
    created_at = connection.ops.adapt_datetimefield_value(timezone.now())
    named = any(call.payload["approvers"] for call in calls)
    users = {user.username.lower(): user for user in User.objects.all()} if named else {}
    starter = _starter(run.id) if any(call.payload["excludeStarter"] for call in calls) else ""
    rows, outcomes = [], list[Outcome]()
    for call in calls:
        config = call.payload
        role, names = config["role"], config["approvers"]
        excluded = starter if config["excludeStarter"] else ""
        approvers = [user for name in names if (user := users.get(name.strip().lower()))]
        if names and not any(user.has_role(role) and user.username != excluded for user in approvers):
            rule = f"the role {role}" + (", other than the run's starter" if excluded else "")
            outcomes.append(Failed(f"Nobody could answer: none of {', '.join(names)} is a user with {rule}."))
            continue
        key = uuid.uuid7()
        due = config["timeout"] and now + round(config["timeout"] * 1000)
        request = dumps({"task": call.task, **config})
        approver_ids = " ".join(user.id.hex for user in approvers)
        where = (key.hex, run.id.hex, call.instance, call.attempt)
        rows.append((*where, request, role, approver_ids, excluded, "pending", created_at, due, "null"))
        who = " or ".join(names) or f"someone with the role {role}"
        summary = f"Waiting for {who} to answer: {config['title']}"
        outcomes.append(Parked({"summary": summary, "approval": str(key), "deadline": due}))
    database.insert(_TABLE, rows)
    if timeouts := [call.payload["timeout"] for call in calls if call.payload["timeout"]]:
        hooks.due_at(now + round(min(timeouts) * 1000))
    return outcomes


def _starter(run_id: UUID) -> str:
    """A child run was started by whoever started its parent."""
    return next((run.started_by for run in children.lineage(run_id) if run.started_by), "")


def withdraw(run_id: UUID, instances: list[int]) -> None:
    for _, batch in database.in_batches(instances):
        Approval.objects.filter(run_id=run_id, instance__in=batch, status="pending").update(
            status="withdrawn"
        )


def answerable_by(user: User) -> Q:
    """The one rule for who may answer, for the inbox and for an answer alike."""
    named = Q(approver_ids="") | Q(approver_ids__contains=user.id.hex)
    return named & Q(role__in=[role for role in RANKS if user.has_role(role)]) & ~Q(excluded=user.username)


def answer(approval: Approval, user: User, choice: str, fields: Json, comment: str) -> bool:
    """In the caller's transaction. False if it is too late for this answer."""
    now = clock.now()
    given = {
        "choice": choice,
        "fields": fields,
        "comment": comment,
        "answeredBy": user.username,
        "answeredAt": present.iso(now),
    }
    if Run.objects.filter(pk=approval.run_id, cancelling=True).exists():
        return False
    pending = Approval.objects.filter(pk=approval.pk, status="pending").exclude(due_at__lte=now)
    if not pending.update(status="answered", answer=dumps(given)):
        return False
    inbox.post([(approval.run_id, ([approval.instance], approval.attempt, Done(given, port=choice)))])
    return True


def _timed_out(approval: Approval) -> Done:
    request = json.loads(approval.request)
    return Done(
        {"choice": TIMEOUT_PORT, "fields": {}, "comment": "", "answeredBy": None, "answeredAt": None},
        port=TIMEOUT_PORT,
        unlinked=f"Nobody answered within {request['timeout']:,g} seconds: {request['title']}",
    )


class Deadlines:
    """The sweeper's source of approvals that are due."""

    def next_due(self) -> int | None:
        sql = "SELECT MIN(due_at) FROM playbooks_approval WHERE status = 'pending'"
        moment: int | None = database.query(sql)[0][0]
        return moment

    @transaction.atomic
    def fire(self, now: int) -> None:
        pending = Approval.objects.select_for_update(skip_locked=True).filter(
            status="pending", due_at__lte=now
        )
        due = list(pending[:_AT_ONCE])
        Approval.objects.filter(pk__in=[approval.pk for approval in due]).update(status="timedOut")
        inbox.post((one.run_id, ([one.instance], one.attempt, _timed_out(one))) for one in due)
