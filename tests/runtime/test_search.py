import pytest

from playbooks.models import Run
from playbooks.runtime import runs, search
from tests.support.documents import chain
from tests.support.runtime import publish

INPUTS = {
    "ticket": {"ticket": "INC-20417", "owner": "Zoë Müller"},
    "other": {"ticket": "INC-30999", "note": 'say "hi"\nnext line, 100% of a_b'},
    "path": {"file": "C:\\users\\new", "id": 9007199254740993},
}
QUERIES = [
    ("INC-20417", ["ticket"]),
    ("inc-", ["other", "ticket"]),
    ("041", ["ticket"]),
    ("ë", ["ticket"]),
    ("MÜLLER", ["ticket"]),
    ("Zoë Mü", ["ticket"]),
    ('"hi"\nnext', ["other"]),
    ("next line", ["other"]),
    ("100%", ["other"]),
    ("a_b", ["other"]),
    ("I_C", []),
    ("\\users\\new", ["path"]),
    ("9007199254740993", ["path"]),
    ("line next", []),
    ("a* OR NEAR(", []),
    ("\0\ud800", []),
]


@pytest.mark.parametrize("state", ["not indexed", "indexed", "too large", "too common"])
def test_a_search_finds_the_same_whatever_is_indexed(db, monkeypatch, state):
    version = publish(chain())
    names = {runs.start_run(version, source).id: name for name, source in INPUTS.items()}
    if state == "too large":
        monkeypatch.setattr(search, "_LARGEST_INDEXED", 10)
    if state == "too common":
        monkeypatch.setattr(search, "_MOST_CANDIDATES", 1)
    while state != "not indexed" and search.index_some():
        pass
    for text, expected in QUERIES:
        assert sorted(names[run.id] for run in search.matching(Run.objects.all(), text)) == expected, text


def test_a_deleted_run_leaves_the_index(db):
    run = runs.start_run(publish(chain()), INPUTS["ticket"])
    search.index_some()
    assert len(search._candidates("20417")) == 1
    run.delete()
    assert search._candidates("20417") == []
