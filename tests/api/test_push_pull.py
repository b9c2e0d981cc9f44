import json
import sys

import pytest

from playbooks import cli
from tests.api.helpers import create, save, write
from tests.support.documents import chain, echo
from tests.support.server import Server


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("sync")) as running:
        yield running


@pytest.fixture
def sync(api, tmp_path, monkeypatch, capsys):
    """Runs `push` or `pull` against an empty library, and returns what it says of each file."""
    for playbook in api.all("/api/playbooks/"):
        api.post(f"/api/playbooks/{playbook['id']}/archive/")
    monkeypatch.setenv("ANABRANCH_URL", api.url)
    monkeypatch.setenv("ANABRANCH_TOKEN", api.token)
    monkeypatch.chdir(tmp_path)

    def run(command, *options, fails=False):
        monkeypatch.setattr(sys, "argv", ["anabranch", command, ".", *options])
        with pytest.raises(SystemExit) as ended:
            cli.main()
        said = "".join(capsys.readouterr()) + (ended.value.code if isinstance(ended.value.code, str) else "")
        assert bool(ended.value.code) == fails, said
        return dict(line.partition(": ")[::2] for line in said.splitlines())

    return run


def draft(api, playbook):
    return api.get(f"/api/playbooks/{playbook}/")["document"]


def test_a_dry_run_says_what_the_real_one_does_and_changes_nothing(api, sync, tmp_path):
    create(api, echo(name="Theirs"))
    write(tmp_path / "mine.json", echo(name="Mine"))
    assert sync("push", "--dry-run", "--publish")["mine.json"] == "created, published"
    assert sync("pull", "--dry-run")["theirs.json"] == "created"
    assert ([file.name for file in tmp_path.iterdir()], len(api.all("/api/playbooks/"))) == (["mine.json"], 1)

    assert sync("push", "--publish") == {"mine.json": "created, published as version 1"}
    assert sync("pull") == {"mine.json": "unchanged", "theirs.json": "created"}
    assert sync("push") == {"mine.json": "unchanged", "theirs.json": "unchanged"}


def test_changes_go_each_way_and_a_conflict_loses_neither(api, sync, tmp_path):
    playbook, file = create(api, echo(name="A"))["id"], tmp_path / "a.json"
    sync("pull")
    write(file, echo(name="Renamed"))
    assert sync("pull") == {"a.json": "changed here; push it"}
    assert sync("push") == {"a.json": "updated"}
    save(api, playbook, chain(name="Renamed"))
    assert sync("push") == {"a.json": "changed on the server; pull it"}
    assert sync("pull") == {"a.json": "updated"}
    assert json.loads(file.read_text()) == chain(name="Renamed")

    write(file, echo(name="Here"))
    save(api, playbook, echo(name="There"))
    for command in ("push", "pull"):
        assert sync(command, fails=True)["a.json"].startswith("conflict")
    assert (json.loads(file.read_text())["name"], draft(api, playbook)["name"]) == ("Here", "There")
    sync("push", "--force")
    assert draft(api, playbook) == echo(name="Here")


def test_pins_stay_on_the_server_unless_asked_for(api, sync, tmp_path):
    pins = {"Echo": {"returnData": "real data"}}
    playbook, file = create(api, echo(name="A", pins=pins))["id"], tmp_path / "a.json"
    sync("pull")
    assert "real data" not in file.read_text()
    write(file, echo(name="B"))
    sync("push")
    assert draft(api, playbook) == echo(name="B", pins=pins)
    assert sync("pull", "--data") == {"a.json": "updated"}
    assert "real data" in file.read_text()
    assert sync("push") == {"a.json": "unchanged"}


def test_namesakes_get_a_file_each_and_a_renamed_file_keeps_its_playbook(api, sync, tmp_path):
    for name in ("Twin", "Twin", "../Up"):
        create(api, echo(name=name))
    assert set(sync("pull")) == {"twin.json", "twin-2.json", "up.json"}
    (tmp_path / "up.json").rename(tmp_path / "moved.json")
    assert set(sync("push", "--prune").values()) == {"unchanged"}
    assert len(api.all("/api/playbooks/")) == 3


def test_nothing_is_removed_without_prune(api, sync, tmp_path):
    first, second = (create(api, echo(name=name))["id"] for name in "AB")
    sync("pull")
    (tmp_path / "a.json").unlink()
    api.post(f"/api/playbooks/{second}/archive/")
    assert "--prune" in sync("push")["a.json"]
    assert sync("push", "--prune") == {"a.json": "archived", "b.json": "archived on the server"}
    assert api.get(f"/api/playbooks/{first}/")["archived"]
    assert "--prune" in sync("pull")["b.json"]
    assert sync("pull", "--prune") == {"b.json": "deleted"}
    assert not list(tmp_path.glob("*.json"))


def test_a_fresh_checkout_replaces_only_a_draft_that_is_published(api, sync, tmp_path):
    api.publish(echo(name="Published"))
    create(api, echo(name="Unpublished"))
    for name in ("Published", "Unpublished"):
        write(tmp_path / f"{name}.json", chain(name=name))
    said = sync("push", fails=True)
    assert (said["Published.json"], said["Unpublished.json"][:8]) == ("updated", "conflict")


def test_a_bad_file_or_token_stops_it_before_any_change(api, sync, tmp_path):
    write(tmp_path / "a.json", echo())
    assert "The server answered 401" in sync("push", "--token", "wrong", fails=True)
    write(tmp_path / "b.json", [])
    assert "not a playbook" in sync("push", fails=True)["b.json"]
    assert api.all("/api/playbooks/") == []
