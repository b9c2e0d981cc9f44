import json
import subprocess

import pytest

from tests.support.documents import chain, each, merge, task
from tests.support.server import PROGRAM, Refused


def fan_out(value="{{ $.Each.returnData }}", **more):
    """The input is the list."""
    work = task("Work", "set", value=value)
    return chain(each("{{ $.DataSource }}"), work, merge("All", "$.Work.returnData"), **more)


def create(api, document):
    return api.post("/api/playbooks/", {"document": document})


def save(api, playbook, document):
    revision = api.get(f"/api/playbooks/{playbook}/")["revision"]
    return api.patch(f"/api/playbooks/{playbook}/", {"document": document, "revision": revision})


def instances(api, run, query=""):
    return api.all(f"/api/runs/{run['id']}/instances/?{query}")


def refusal(status, call, *arguments):
    """The body of the error that the call must be answered with."""
    with pytest.raises(Refused) as caught:
        call(*arguments)
    assert caught.value.status == status, caught.value
    return caught.value.body


def fields(error):
    return [one["field"] for one in error["errors"]]


def anabranch(*words, env=None):
    return subprocess.run([*PROGRAM, *map(str, words)], env=env, capture_output=True, text=True)


def write(file, document):
    file.write_text(json.dumps(document))
    return file
