"""Small playbooks, and ways to watch them, for the tests of waits and triggers."""

import uuid

import pytest

from tests.support import documents
from tests.support.server import Refused, eventually


def unique(word):
    return f"{word}-{uuid.uuid4().hex[:8]}"


def chain(*tasks, name=None, **more):
    """Its name is unique, since these tests share a server and call playbooks by name."""
    return documents.chain(*tasks, name=name or unique("playbook"), **more)


def echo(name=None, **more):
    return documents.echo(name=name or unique("playbook"), **more)


def instances(api, run, name):
    return api.all(f"/api/runs/{run['id']}/instances/?task={name}&data=true")


def only(api, run, name):
    (instance,) = instances(api, run, name)
    return api.get(f"/api/runs/{run['id']}/instances/{instance['id']}/")


def status(api, run):
    return api.get(f"/api/runs/{run['id']}/")["status"]


def until_waiting(api, run):
    assert eventually(lambda: (now := status(api, run)) != "running" and now) == "waiting"
    return run


def start_waiting(api, playbook, input=None):
    return until_waiting(api, api.run(playbook, input, wait=0))


def runs_of(api, playbook):
    return api.all(f"/api/runs/?playbook={playbook}")


def refusal(call, *arguments):
    with pytest.raises(Refused) as caught:
        call(*arguments)
    return caught.value.status, caught.value.body["detail"]
