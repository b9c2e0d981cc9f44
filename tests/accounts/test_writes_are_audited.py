"""Calls every route that changes something, and expects each to leave an audit entry."""

import re

from rest_framework.test import APIClient

from playbooks.models import AuditEntry
from tests.accounts.helpers import HELLO, PASSWORD, acting_as, code_for, operations, user
from tests.support.documents import playbook, task
from tests.support.http_mock import HttpMock
from tests.support.server import eventually

CHANGE_NOTHING = """checkDocument previewSetting renameTask rehearseDocument readInput readInputFile readCurl
    previewRerun previewSchedule runTests inspectInvitation"""
WAITS = playbook(
    task("Ask", "approval", title="Go on?", choices=["yes"]),
    task("Meet", "correlate", domain="d", requiredMergeIds=["a", "b"]),
    task("Rest", "delay", seconds=3600),
    links="Start > Ask, Start > Meet, Start > Rest",
    name="Waits",
)


class Witness:
    def __init__(self):
        self.client, self.seen = acting_as(user("admin")), set()
        self.routes = [(name, method, re.sub(r"{\w+}", "[^/]+", path)) for name, method, path in operations()]

    def __call__(self, method, path, body=None, client=None):
        before = AuditEntry.objects.count()
        answer = getattr(client or self.client, method)(f"/api/{path}", body or {})
        assert answer.status_code < 300, answer.text
        added = AuditEntry.objects.order_by("id")[before:]
        assert added, f"{method} {path} left no audit entry"
        assert all(entry.actor and entry.target_id and PASSWORD not in entry.details for entry in added)
        self.seen |= {
            name
            for name, verb, route in self.routes
            if verb == method and re.fullmatch(route, f"/api/{path}")
        }
        return answer.json() if answer.content else None

    def first(self, path):
        return eventually(lambda: self.client.get(f"/api/{path}").json()["results"])[0]


def playbooks_and_triggers(call):
    playbook = f"playbooks/{call('post', 'playbooks/', {'document': HELLO})['id']}"
    call("patch", f"{playbook}/", {"document": HELLO | {"description": "New"}, "revision": 1})
    for step in ("publish", "duplicate", "archive", "restore", "versions/1/restore"):
        call("post", f"{playbook}/{step}/")
    run = call("post", f"{playbook}/runs/")["id"]
    call.client.get(f"/api/runs/{run}/?wait=20")
    call("post", f"{playbook}/tests/", {"run": run, "name": "Works"})

    webhook = f"triggers/{call('post', f'{playbook}/triggers/', {'kind': 'webhook'})['id']}"
    call("patch", f"{webhook}/", {"enabled": False})
    call("post", f"{webhook}/rotate/")
    call("delete", f"{webhook}/")
    schedule = call("post", f"{playbook}/triggers/", {"kind": "schedule", "every": 3600})
    call("post", f"triggers/{schedule['id']}/run/")

    imported = f"playbooks/{call('post', 'playbooks/import/', {'document': HELLO})['id']}"
    call("post", f"{imported}/archive/")
    call("delete", f"{imported}/")
    saved = f"saved-tasks/{call('post', 'saved-tasks/', {'name': 'S', 'task': {'type': 'stage'}})['id']}"
    call("patch", f"{saved}/", {"name": "T"})
    call("delete", f"{saved}/")


def runs_and_waits(call):
    playbook = f"playbooks/{call('post', 'playbooks/', {'document': WAITS})['id']}"
    call("post", f"{playbook}/publish/")
    run = call("post", f"{playbook}/runs/", {"input": {"taskId": "1", "mergeId": "a"}})["id"]
    call("post", f"approvals/{call.first('approvals/')['id']}/answer/", {"choice": "yes"})
    call("delete", f"correlations/{call.first('correlations/')['key']}/")
    for step in ("pause", "resume", "cancel", "rerun"):
        call("post", f"runs/{run}/{step}/")
    call("post", "runs/rerun/", {"runs": [run]})


def connections(call):
    with HttpMock() as service:
        new = {"name": "C", "baseUrl": service.url, "auth": {"kind": "bearer", "secret": PASSWORD}}
        connection = f"connections/{call('post', 'connections/', new)['id']}"
        call("patch", f"{connection}/", {"name": "D"})
        call("post", f"{connection}/test/")
        call("delete", f"{connection}/")


def accounts(call):
    call("delete", f"tokens/{call('post', 'tokens/', {'name': 'T'})['id']}/")
    unwanted, wanted = (call("post", "invitations/", {"name": "ada", "role": "viewer"}) for _ in range(2))
    call("delete", f"invitations/{unwanted['id']}/")
    browser, ada = APIClient(), {"username": "ada", "password": PASSWORD}
    call("post", "invitations/accept/", ada | {"token": wanted["url"].partition("=")[2]}, browser)
    call("delete", "session/", client=browser)
    call("post", "session/", ada, browser)

    secret, confirmed = "A" * 32, {"currentPassword": PASSWORD}
    call("post", "account/totp/", confirmed | {"secret": secret, "code": code_for(secret)})
    call("post", "account/totp/remove/", confirmed)
    call("post", "account/password/", confirmed | {"password": PASSWORD})
    bob = f"users/{call('post', 'users/', ada | {'username': 'bob', 'role': 'viewer'})['id']}"
    call("patch", f"{bob}/", {"role": "editor"})
    call("post", f"{bob}/password-link/")
    call("delete", f"{bob}/totp/")


def test_every_write_is_audited(worker):
    call = Witness()
    for use in (playbooks_and_triggers, runs_and_waits, connections, accounts):
        use(call)
    writes = {name for name, method, _ in operations() if method != "get"}
    assert writes - call.seen == set(CHANGE_NOTHING.split())
