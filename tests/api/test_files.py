import json

import jsonschema
import pytest

from playbooks import playbook_files
from tests.api.helpers import create, refusal
from tests.api.test_playbooks import AWKWARD
from tests.support.documents import chain, echo, task
from tests.support.server import ROOT


def test_an_export_is_readable_and_the_same_whatever_the_order_of_our_own_keys():
    document = chain(task("Grüße", "set", value=AWKWARD))
    shuffled = dict(reversed(document.items())) | {
        "tasks": [dict(reversed(one.items())) for one in document["tasks"]]
    }
    text = playbook_files.export(shuffled, data=False)
    assert text == playbook_files.export(document, data=False)
    assert text.startswith(b'{\n  "format": 1,\n  "name": "Test",\n')
    assert "Grüße" in text.decode()
    assert json.dumps(json.loads(text.decode())) == json.dumps(document)


def test_an_export_has_real_data_only_if_asked_and_imports_as_it_was(api):
    data = {"pins": {"Echo": {"returnData": AWKWARD}}, "tests": [{"name": "One"}]}
    address = f"/api/playbooks/{create(api, echo(**data))['id']}/export/"
    assert api.get(address) == echo()
    exported = api.get(f"{address}?data=true")
    jsonschema.validate(exported, api.get("/api/documents/schema/"))
    assert api.post("/api/playbooks/import/", {"document": exported})["document"] == echo(**data)


def test_an_import_keeps_unknown_types_and_lists_missing_connections(api):
    api.post(
        "/api/connections/", {"name": "Present", "baseUrl": "http://127.0.0.1:9", "auth": {"kind": "none"}}
    )
    names = ("Present", "Absent", "{{ $.DataSource.name }}")
    calls = [task(f"Call {number}", "http", url="/", connection=name) for number, name in enumerate(names)]
    document = chain(task("New", "teleport"), *calls)
    imported = api.post("/api/playbooks/import/", {"document": document})
    assert (imported["document"], imported["missingConnections"]) == (document, ["Absent"])


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        ([1], "it is a list"),
        (None, "it is null"),
        ({"nodes": [], "connections": {}}, "no list of `tasks`"),
        ({"format": 2, "tasks": []}, "`format` is not 1"),
        ({"format": 1, "tasks": [{"name": "A"}]}, "`tasks.0` needs"),
    ],
)
def test_importing_what_is_no_playbook_says_why_and_changes_nothing(api, value, cause):
    newest = api.get("/api/playbooks/?limit=1")
    assert cause in refusal(400, api.post, "/api/playbooks/import/", {"document": value})["detail"]
    assert api.get("/api/playbooks/?limit=1") == newest


def test_the_published_json_schema_is_current():
    published = json.loads((ROOT / "docs/playbook.schema.json").read_bytes())
    assert published == playbook_files.json_schema(), "Run `make client`"
