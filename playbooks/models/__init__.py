"""The tables, one module for each topic."""

from playbooks.models.accounts import AuditEntry, CacheEntry, Invitation, Token, User
from playbooks.models.connections import Connection, Permit
from playbooks.models.playbooks import Playbook, Version
from playbooks.models.runs import Inbox, Input, InputWords, Job, Note, Page, Run, Value, Worker
from playbooks.models.saved_tasks import SavedTask
from playbooks.models.triggers import Trigger
from playbooks.models.waits import Approval, Arrivals, Correlation, Reply

__all__ = [
    "Approval",
    "Arrivals",
    "AuditEntry",
    "CacheEntry",
    "Connection",
    "Correlation",
    "Inbox",
    "Input",
    "InputWords",
    "Invitation",
    "Job",
    "Note",
    "Page",
    "Permit",
    "Playbook",
    "Reply",
    "Run",
    "SavedTask",
    "Token",
    "Trigger",
    "User",
    "Value",
    "Version",
    "Worker",
]
