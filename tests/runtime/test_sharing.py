"""Threads that commit at the same time share a transaction, and nothing else."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import OperationalError, connections, transaction

from playbooks.models import Worker
from playbooks.runtime import sharing
from tests.support.server import eventually

pytestmark = pytest.mark.django_db(transaction=True)


def together(errors):
    """Queue a commit for each name behind one that is under way. Each adds a row, and may then raise."""
    began, go_on, hooked, workers = threading.Event(), threading.Event(), {}, set()

    def commit(name):
        def work():
            if name == "first":
                began.set()
                return go_on.wait(30)
            workers.add(threading.current_thread())
            with transaction.atomic(savepoint=False):
                Worker.objects.create(id=name, host="", pid=1)
                transaction.on_commit(lambda: hooked.update({name: threading.current_thread() is mine}))
                if errors[name]:
                    raise errors[name]
            return name

        mine = threading.current_thread()
        try:
            return sharing.commit(work)
        except Exception as error:
            return error
        finally:
            connections.close_all()

    with ThreadPoolExecutor(len(errors) + 1) as threads:
        threads.submit(commit, "first")
        assert began.wait(30)
        answers = []
        for name in errors:
            answers.append(threads.submit(commit, name))
            eventually(lambda: len(sharing._queue) == len(answers) + 1)
        go_on.set()
    assert len(workers) == 1
    return [one.result() for one in answers], sorted(Worker.objects.values_list("id", flat=True)), hooked


def test_one_that_raises_is_rolled_back_alone():
    error = ValueError("no")
    answers, stored, hooked = together({"a": None, "b": error, "c": None})
    assert (answers, stored) == (["a", error, "c"], ["a", "c"])
    assert hooked == {"a": True, "c": True}


def test_an_outage_fails_them_all():
    error = OperationalError("database or disk is full")
    assert together({"a": None, "b": error, "c": None}) == ([error] * 3, [], {})
    assert sharing.commit(lambda: "later") == "later"
