"""Finding runs by text in their input.

A trigram index narrows the search, and is filled in the background. The input itself has the last word,
and whatever is not in the index yet is searched in full, so no run is ever missed.
"""

import re
from sqlite3 import sqlite_version_info
from uuid import UUID

from django.db import transaction
from django.db.models import Q, QuerySet
from django.db.models.expressions import RawSQL

from engine.values import dumps
from playbooks.models import Input, InputWords, Run
from playbooks.runtime import database

_WORD = re.compile(r'[^\s",:{}\[\]\\]{3,}')
_ESCAPE = re.compile(r"\\u(....)|\\.")
_MOST_CANDIDATES = 2000
_LARGEST_INDEXED = 4 << 20
_BYTES_AT_ONCE = 256 << 10
_RUNS_AT_ONCE = 200

_SQLITE_INDEX = (
    """CREATE VIRTUAL TABLE IF NOT EXISTS input_trigrams USING fts5(
       words, content=playbooks_inputwords, content_rowid=id, tokenize=trigram, columnsize=0)""",
    """CREATE TRIGGER IF NOT EXISTS input_words_added AFTER INSERT ON playbooks_inputwords BEGIN
       INSERT INTO input_trigrams (rowid, words) VALUES (new.id, new.words); END""",
    """CREATE TRIGGER IF NOT EXISTS input_words_removed AFTER DELETE ON playbooks_inputwords BEGIN
       INSERT INTO input_trigrams (input_trigrams, rowid, words) VALUES ('delete', old.id, old.words); END""",
)
_POSTGRES_INDEX = (
    "CREATE EXTENSION IF NOT EXISTS pg_trgm",
    "CREATE INDEX IF NOT EXISTS input_trigrams ON playbooks_inputwords USING gin (words gin_trgm_ops)",
)


def create_index() -> None:
    """Django's models cannot express either database's trigram index."""
    for statement in _POSTGRES_INDEX if database.is_postgres() else _SQLITE_INDEX:
        database.execute(statement)


def matching(runs: QuerySet[Run], text: str) -> QuerySet[Run]:
    """Keep the runs whose input holds this text, in upper or lower case."""
    # Inputs are stored with escapes, which hide the case of letters beyond ASCII from the database.
    cases = (text,) if text.isascii() else (text, text.lower(), text.upper(), text.title())
    spellings = {dumps(one)[1:-1] for one in cases}
    holds = Q.create([("stored_input__body__icontains", one) for one in spellings], connector=Q.OR)
    # In this order, a run that is indexed between the two reads is found twice, and not missed.
    unindexed = _unindexed()
    indexed = [_candidates(one) for one in spellings]
    if unindexed is None or None in indexed:
        return runs.filter(holds)
    return runs.filter(holds, pk__in={*unindexed, *(run_id for found in indexed for run_id in found or ())})


def _words(json_text: str) -> list[str]:
    """A query is cut as an input is, so each of its words lies within a word of any match."""
    plain = _ESCAPE.sub(lambda escape: escape[1] or " ", json_text) if "\\" in json_text else json_text
    return list(dict.fromkeys(_WORD.findall(plain.lower())))


def _unindexed() -> list[UUID] | None:
    found = list(Input.objects.filter(indexed=False).values_list("run_id", flat=True)[:_MOST_CANDIDATES])
    found += InputWords.objects.filter(words=None).values_list("run_id", flat=True)[:_MOST_CANDIDATES]
    return found if len(found) < _MOST_CANDIDATES else None


def _candidates(json_text: str) -> list[UUID] | None:
    """None if the text is so short or common that reading the newest inputs is the quicker way."""
    words = sorted(_words(json_text), key=len)[-8:]
    if not words:
        return None
    if database.is_postgres():
        holding = InputWords.objects.filter(*[Q(words__contains=word) for word in words])
        found = list(holding.values_list("run_id", flat=True)[:_MOST_CANDIDATES])
    else:
        rows = database.query(
            "SELECT run_id FROM playbooks_inputwords WHERE id IN"
            f" (SELECT rowid FROM input_trigrams WHERE input_trigrams MATCH %s LIMIT {_MOST_CANDIDATES})",
            [" ".join(f'"{word}"' for word in words)],
        )
        found = [row[0] for row in rows]
    return found if len(found) < _MOST_CANDIDATES else None


def _size() -> str:
    """SQL for the bytes of an input, which reads none of them where the database allows."""
    return (
        "octet_length(body)" if database.is_postgres() or sqlite_version_info >= (3, 43) else "length(body)"
    )


def index_some() -> bool:
    """Index a batch of inputs, and return whether there may be more."""
    # SQLite uses a partial index only for the very condition that Django wrote for it.
    unindexed = Input.objects.filter(indexed=False).values_list("run_id", RawSQL(_size(), ()))
    waiting = list(unindexed[:_RUNS_AT_ONCE])
    keys, room = [], _BYTES_AT_ONCE
    for run_id, length in waiting:
        keys.append(run_id.hex)
        if (room := room - length) < 0:
            break
    if not keys:
        return False
    these = f"run_id IN {database.marks(keys)}"
    bodies = database.query(
        f"SELECT run_id, CASE WHEN {_size()} <= {_LARGEST_INDEXED} THEN body END"
        f" FROM playbooks_input WHERE {these}",
        keys,
    )
    words = {run_id: body and " ".join(_words(body)) for run_id, body in bodies}
    with transaction.atomic():
        taken = database.query(
            f"UPDATE playbooks_input SET indexed = TRUE WHERE {these} AND NOT indexed RETURNING run_id", keys
        )
        database.insert("playbooks_inputwords (run_id, words)", [(key, words[key]) for (key,) in taken])
    return len(keys) < len(waiting) or len(waiting) == _RUNS_AT_ONCE
