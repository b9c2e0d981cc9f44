import json
import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.api.helpers import create, fields, refusal, save
from tests.support.documents import chain, echo, task
from tests.support.server import Refused

AWKWARD = {"z": 2**130, "10": 9007199254740993, "1": 1.0, "a": "nul \0, half \ud800, 😀, <b>"}


@pytest.mark.parametrize(
    "draft",
    [{}, {"name": 7, "tags": "no", "tasks": 3}, {"name": "a\0\ud800", "tags": ["\0", 1], "x": AWKWARD}],
)
def test_any_object_is_kept_as_a_draft_exactly(api, draft):
    playbook = create(api, draft)
    assert json.dumps(api.get(f"/api/playbooks/{playbook['id']}/")["document"]) == json.dumps(draft)
    refusal(400, api.post, f"/api/playbooks/{playbook['id']}/publish/")


def test_of_many_saves_of_one_revision_only_one_wins(api):
    playbook = create(api, echo())

    def attempt(number):
        try:
            return api.patch(
                f"/api/playbooks/{playbook['id']}/", {"document": echo(name=f"N{number}"), "revision": 1}
            )
        except Refused as refused:
            assert (refused.status, fields(refused.body)) == (409, ["revision"])

    with ThreadPoolExecutor(8) as pool:
        [winner] = filter(None, pool.map(attempt, range(8)))
    assert api.get(f"/api/playbooks/{playbook['id']}/") == winner
    assert winner["revision"] == 2


def test_publishing_is_refused_with_every_error_by_task_and_field(api):
    document = chain(
        task("A", "set", value="{{ 1 + }}"), task("B", "delay", seconds=-1), task("C", "nothing")
    )
    playbook = create(api, document)
    error = refusal(400, api.post, f"/api/playbooks/{playbook['id']}/publish/")
    found = {(one["task"], one["field"]) for one in error["errors"]}
    assert found >= {("A", "config.value"), ("B", "config.seconds"), ("C", "type")}
    assert api.get(f"/api/playbooks/{playbook['id']}/") == playbook


def test_what_is_doubtful_is_published_with_a_warning(api):
    document = echo()
    document["tasks"].append(task("Alone", "stage"))
    published = api.post(f"/api/playbooks/{create(api, document)['id']}/publish/", {"note": "First"})
    assert (published["number"], published["note"], published["publishedBy"]) == (1, "First", "admin")
    assert [(one["task"], bool(one["fix"])) for one in published["warnings"]] == [("Alone", True)]


def test_a_version_never_changes_and_can_be_restored(api):
    first, second = (chain(task("Say", "set", value=word)) for word in ("one", "two"))
    playbook = api.publish(first)
    assert save(api, playbook, second)["hasChanges"]
    assert api.run(playbook)["results"] == {"Say": ["one"]}
    assert not save(api, playbook, first)["hasChanges"]

    save(api, playbook, second)
    refusal(409, api.post, f"/api/playbooks/{playbook}/publish/", {"revision": 1})
    api.post(f"/api/playbooks/{playbook}/publish/")
    assert api.run(playbook)["results"] == {"Say": ["two"]}
    assert [one["number"] for one in api.all(f"/api/playbooks/{playbook}/versions/?limit=1")] == [2, 1]
    assert api.get(f"/api/playbooks/{playbook}/versions/1/")["document"] == first

    restored = api.post(f"/api/playbooks/{playbook}/versions/1/restore/")
    assert (restored["document"], restored["hasChanges"], restored["publishedVersion"]) == (first, True, 2)
    refusal(404, api.get, f"/api/playbooks/{playbook}/versions/{10**30}/")


def test_the_library_is_searched_by_words_and_tags(api):
    word = uuid.uuid4().hex
    both = api.publish(echo(name=f"Phishing {word}", description="100% triage", tags=[word, "é"]))
    other = create(api, echo(name=f"Backup {word}", tags=[f"{word}-not"]))["id"]
    run = api.run(both)
    api.post(f"/api/playbooks/{both}/triggers/", {"kind": "webhook"})

    def found(query):
        return [one["id"] for one in api.all(f"/api/playbooks/?{query}")]

    assert found(f"q={word}&limit=1") == found(f"q={word}&order=name") == [other, both]
    assert found(f"q=TRIAGE+{word}") == found(f"q=%25+{word}") == found(f"q=%C3%A9+{word}") == [both]
    [row] = api.all(f"/api/playbooks/?tag={word}")
    assert "document" not in row
    assert (row["triggers"], row["publishedVersion"]) == (["webhook"], 1)
    assert [(one["id"], one["status"]) for one in row["latestRuns"]] == [(run["id"], "succeeded")]
    assert {"name": word, "count": 1} in api.all("/api/playbooks/tags/")


def test_an_archived_playbook_starts_no_run_until_it_is_restored(api):
    word = uuid.uuid4().hex
    playbook = api.publish(echo(name=word))
    api.post(f"/api/playbooks/{playbook}/archive/")
    assert api.all(f"/api/playbooks/?q={word}") == []
    assert len(api.all(f"/api/playbooks/?q={word}&archived=true")) == 1
    assert "archived" in refusal(409, api.run, playbook)["detail"]
    api.post(f"/api/playbooks/{playbook}/restore/")
    assert api.run(playbook)["status"] == "succeeded"


def test_only_an_archived_playbook_with_no_live_run_is_deleted(api):
    playbook = api.publish(chain(task("Wait", "delay", seconds=600)))
    run, address = api.run(playbook, wait=0), f"/api/playbooks/{playbook}/"
    assert "Archive" in refusal(409, api.delete, address)["detail"]
    api.post(f"{address}archive/")
    assert "live runs" in refusal(409, api.delete, address)["detail"]
    api.post(f"/api/runs/{run['id']}/cancel/")
    api.delete(address)
    refusal(404, api.get, address)
    refusal(404, api.get, f"/api/runs/{run['id']}/")


def test_a_duplicate_is_an_unpublished_copy(api):
    copy = api.post(f"/api/playbooks/{api.publish(echo(name='Triage'))}/duplicate/")
    assert (copy["document"], copy["publishedVersion"]) == (echo(name="Triage (copy)"), None)
    assert "Publish" in refusal(409, api.run, copy["id"])["detail"]


def test_saved_tasks_are_kept_changed_and_deleted(api):
    kept = api.post("/api/saved-tasks/", {"name": "Big", "task": task("A", "set", value=AWKWARD)})
    address = f"/api/saved-tasks/{kept['id']}/"
    changed = api.patch(address, {"comments": "Keep every digit"})
    assert json.dumps(changed["task"]["config"]["value"]) == json.dumps(AWKWARD)
    assert changed in api.all("/api/saved-tasks/")
    assert fields(refusal(400, api.patch, address, {"task": [1]})) == ["task"]
    api.delete(address)
    refusal(404, api.get, address)
