"""What runs wait for outside themselves. Integer times are milliseconds since 1970, and texts are JSON."""

import uuid

from django.db import models
from django.db.models import Q
from django.utils import timezone

from playbooks.models.runs import Run

CORRELATION_STATUSES = ("open", "complete", "timedOut")
APPROVAL_STATUSES = ("pending", "answered", "timedOut", "withdrawn")


class Correlation(models.Model):
    """Correlate's record for one domain and task id."""

    key = models.CharField(max_length=64, unique=True)
    """Made from the two, which may themselves be too long for an index."""
    domain = models.TextField()
    task_id = models.TextField()
    run = models.ForeignKey(Run, on_delete=models.CASCADE, related_name="+")
    """The first arrival's run. Its input is the record's `event`, which is thus stored only once."""
    required = models.TextField()
    present = models.TextField()
    """A digit for each required id: 1 if it has arrived, and else 0."""
    timeout = models.BigIntegerField()
    on_complete = models.CharField(max_length=6)
    status = models.CharField(max_length=8, choices=[(one, one) for one in CORRELATION_STATUSES])
    settled = models.TextField(null=True, blank=True)
    """Set once no instance waits on it: the `facts` of what that commit brought, as in `Arrivals`."""
    elements = models.TextField(null=True, blank=True)

    class Meta:
        indexes = [models.Index(fields=["timeout"], name="correlation_due", condition=Q(status="open"))]


class Arrivals(models.Model):
    """Some that one commit brought to a record, and that had to wait. Ids grow in the order of arrival."""

    record = models.ForeignKey(
        Correlation, to_field="key", on_delete=models.CASCADE, db_index=False, db_constraint=False
    )
    run_id = models.UUIDField()
    block = models.BigIntegerField()
    """The range that the ids of their instances are in."""
    facts = models.TextField()
    """Their run, then lists of their merge ids' positions among those required, and of their instances."""
    elements = models.TextField()
    """A list of theirs, in which Infinity stands for the whole input of their run."""

    class Meta:
        indexes = [
            models.Index(fields=["record"], name="arrivals_by_record"),
            models.Index(fields=["run_id", "block"], name="arrivals_by_block"),
        ]


class Approval(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid7, editable=False)
    run = models.ForeignKey(Run, on_delete=models.CASCADE, related_name="approvals", db_index=False)
    instance = models.BigIntegerField()
    attempt = models.IntegerField()
    request = models.TextField()
    """The task's name and its rendered settings."""
    role = models.CharField(max_length=10)
    approver_ids = models.TextField(blank=True)
    """With spaces between. Blank for anyone who has the role."""
    excluded = models.TextField(blank=True)
    """The username of someone who may not answer."""
    status = models.CharField(max_length=9, choices=[(one, one) for one in APPROVAL_STATUSES])
    created_at = models.DateTimeField(default=timezone.now)
    due_at = models.BigIntegerField(null=True, blank=True)
    answer = models.TextField(default="null")

    class Meta:
        indexes = [
            models.Index(fields=["run", "instance"], name="approval_by_instance"),
            models.Index(fields=["status", "id"], name="approval_by_status"),
            models.Index(fields=["status", "due_at"], name="approval_due"),
        ]


class Reply(models.Model):
    """What a run's first Respond task gave."""

    run = models.OneToOneField(Run, primary_key=True, on_delete=models.CASCADE, related_name="+")
    body = models.TextField()
