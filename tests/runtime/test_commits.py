"""Leases, claims, recovery and faults, one message at a time."""

import json

import pytest
from django.db import OperationalError, transaction

from engine.conductor import Conductor
from engine.outcomes import Done, Failed
from playbooks.actions.base import Action, Later
from playbooks.catalog import catalog
from playbooks.models import Inbox, Job, Note, Run
from playbooks.runtime import (
    broker,
    clock,
    commits,
    hooks,
    inbox,
    jobs,
    membership,
    present,
    runs,
    slices,
    store,
)
from playbooks.runtime.sweeper import Sweeper
from tests.support.documents import chain, delay, double, fan_out, task
from tests.support.runtime import publish, wait


class Probe(Action):
    """Answers with its item, unless that names something else to do."""

    name = title = summary = icon = "probe"
    category = "Actions"
    calls = []

    def payload(self, data):
        return data.field("Each", "returnData")

    @classmethod
    def perform(cls, payload, context):
        cls.calls.append((payload, context.idempotency_key))
        match payload:
            case "later":
                return Later(60, "postponed")
            case "raises":
                raise RuntimeError("a bug")
            case "not JSON":
                return Done({1, 2})
        return Done(payload)

    @classmethod
    def safe_to_repeat(cls, payload):
        return payload != "unsafe"


@pytest.fixture(autouse=True)
def probe(monkeypatch):
    monkeypatch.setitem(catalog(), "probe", Probe)
    monkeypatch.setattr(Probe, "calls", [])


def start(*items, **options):
    return runs.start_run(publish(fan_out(task("Call", "probe", **options))), {"items": list(items)})


def called():
    return [payload for payload, _ in Probe.calls]


def results(run):
    return store.reader_of(run).results()


def errors(run, name="Call"):
    reader = store.reader_of(run)
    return [reader.describe(one)["error"]["message"] for one in reader.instances(name, "failed")]


def claim_all(stepper):
    stepper.step()
    stepper.queue.clear()
    return jobs.claim(list(Job.objects.values_list("id", flat=True)), stepper.worker)


def test_a_doubled_message_calls_nothing_twice(stepper):
    run = start("a", "b")
    stepper.step()
    stepper.queue *= 2
    assert results(stepper.finish(run)) == {"All": [["a", "b"]]}
    assert called() == ["a", "b"]
    assert not (Job.objects.exists() or Inbox.objects.exists() or Note.objects.exists())


def test_a_claimed_job_cannot_be_claimed_by_another(stepper):
    start("a")
    (job,) = claim_all(stepper)
    membership.join("other")
    assert jobs.claim([job.id], "other") == []


def test_a_safe_call_that_was_cut_off_is_repeated_with_its_key(stepper):
    run = start("safe")
    (job,) = claim_all(stepper)
    stepper.restart()
    assert stepper.finish(run).status == "succeeded"
    assert Probe.calls == [("safe", job.context.idempotency_key)]


@pytest.mark.parametrize(
    ("retry", "status", "calls"), [(None, "failed", 0), ({"attempts": 2}, "succeeded", 1)]
)
def test_an_unsafe_call_that_was_cut_off_needs_retry(stepper, retry, status, calls):
    run = start("unsafe", retry=retry)
    claim_all(stepper)
    stepper.restart()
    run = stepper.finish(run)
    assert (run.status, len(called())) == (status, calls)
    assert errors(run) == ([] if retry else [jobs.OUTCOME_UNKNOWN])


def test_the_result_of_a_lost_claim_is_dropped(stepper):
    run, frozen = start("a"), stepper.worker
    (job,) = claim_all(stepper)
    stepper.restart()
    with transaction.atomic():
        jobs.settle([(job, Done("stale"))], frozen)
    assert jobs.claim([job.id], frozen) == []
    assert results(stepper.finish(run)) == {"All": [["a"]]}


def test_a_writer_whose_lease_was_taken_commits_nothing(stepper):
    run = runs.start_run(publish(chain(delay(1))), {})
    frozen = slices.advance(run.id, stepper.worker)
    stepper.restart()
    ended = stepper.finish(run)
    with pytest.raises(commits.LostLease):
        frozen.take_slice("frozen")
    assert (store.load_run(run.id).fence, store.load_run(run.id).summary) == (ended.fence, ended.summary)


def test_a_run_stays_with_its_live_owner(stepper):
    run = runs.start_run(publish(chain(delay(1))), {})
    stepper.deliver_all()
    assert slices.advance(run.id, "other") is None
    assert stepper.queue == [("look", run.id)]
    assert store.load_run(run.id).worker == stepper.worker


def test_many_outcomes_cost_one_commit(stepper):
    run = start(*range(100))
    stepper.deliver_all()
    assert results(store.load_run(run.id)) == {"All": [list(range(100))]}
    assert store.load_run(run.id).fence < 10


def test_a_postponed_call_uses_no_attempt(stepper):
    run, began = start("later"), stepper.now
    assert results(stepper.finish(run)) == {"All": [["postponed"]]}
    assert stepper.now >= began + 60_000


def test_a_failed_commit_delays_the_run_and_loses_nothing(stepper, monkeypatch):
    run = start("a")

    def full(*_):
        raise OperationalError("database or disk is full")

    with monkeypatch.context() as patch:
        patch.setattr(commits, "withdraw_calls", full)
        stepper.deliver_all()
    assert (called(), Job.objects.count(), store.load_run(run.id).fence) == ([], 0, 0)
    assert results(stepper.finish(run)) == {"All": [["a"]]}


@pytest.mark.parametrize("where", [(Conductor, "advance"), (Conductor, "start"), (hooks, "run_ended")])
def test_a_run_that_makes_the_engine_raise_fails_with_the_cause(stepper, monkeypatch, where):
    def broken(*_):
        raise ZeroDivisionError("a bug")

    version = publish(fan_out(double()))
    with monkeypatch.context() as patch:
        patch.setattr(*where, [broken] if where[0] is hooks else broken)
        run = stepper.finish(runs.start_run(version, {"items": [1]}))
    assert run.status == "failed"
    assert "ZeroDivisionError: a bug" in present.run(run)["error"]
    assert stepper.finish(runs.start_run(version, {"items": [1]})).status == "succeeded"


def test_a_faulty_action_fails_its_own_instance_alone(worker):
    run = wait(start("raises", "not JSON", "fine"))
    assert json.loads(run.summary)["counts"]["Call"] == {"done": 1, "failed": 2}
    raised, not_json = errors(run)
    assert "RuntimeError: a bug" in raised
    assert "cannot be stored" in not_json


@pytest.mark.parametrize("held", [True, False])
def test_a_commit_that_seemed_to_fail_makes_its_calls_once(worker, monkeypatch, held):
    store_jobs, faults = jobs.store, [OperationalError("the connection was lost")]

    def cut_off():
        if faults:
            raise faults.pop()

    def store_and_fail(*arguments):
        store_jobs(*arguments)
        transaction.on_commit(cut_off) if held else cut_off()

    monkeypatch.setattr(jobs, "store", store_and_fail)
    assert results(wait(start("unsafe"))) == {"All": [["unsafe"]]}
    assert (called(), faults) == (["unsafe"], [])


def test_calls_that_the_runs_worker_has_no_room_for_go_by_message(worker, monkeypatch):
    monkeypatch.setattr(worker.caller, "_share", lambda: 3)
    assert results(wait(start(*range(50)))) == {"All": [list(range(50))]}
    assert sorted(called()) == list(range(50))


def test_an_outcome_in_hand_outlasts_a_lost_message(worker, monkeypatch):
    look, lost = broker.look, []
    monkeypatch.setattr(clock, "RESEND_MS", 50)
    monkeypatch.setattr(broker, "look", lambda run, owner=None: lost.append(run) if owner else look(run))
    assert results(wait(start("a"))) == {"All": [["a"]]}
    assert lost


def test_an_owner_that_finds_its_run_cancelled_calls_nothing_and_winds_it_up(stepper):
    run = runs.start_run(publish(fan_out(delay(1), task("Call", "probe"))), {"items": ["a"]})
    stepper.deliver_all()
    stepper.now += 2000
    with transaction.atomic():
        runs.cancel(run)
    stepper.deliver_all()
    assert (store.load_run(run.id).status, called(), Job.objects.count()) == ("cancelled", [], 0)


def test_behind_a_long_queue_timers_fire_and_nothing_is_sent_twice(stepper):
    version = publish(chain(delay(5)))
    sleeping = runs.start_run(version, {})
    stepper.deliver_all()
    queued = runs.start_run(version, {})
    stepper.now += 10_000
    Sweeper(stepper, lambda: {"runs": 5000, "calls": 0}).sweep()
    assert stepper.queue == [("look", queued.id), ("look", sleeping.id)]


def test_runs_take_turns(stepper, monkeypatch):
    monkeypatch.setattr(slices, "SLICE_SECONDS", 0)
    version = publish(fan_out(double()))
    large, small = (runs.start_run(version, {"items": list(range(size))}) for size in (5000, 3))
    assert stepper.finish(small).status == "succeeded"
    assert store.load_run(large.id).status == "running"


def test_a_waiting_run_is_let_go(stepper):
    far, near = (runs.start_run(publish(chain(delay(seconds))), {}) for seconds in (900, 1))
    stepper.deliver_all()
    assert store.load_run(near.id).worker == stepper.worker
    stepper.now += 600_000
    stepper.turns.let_go_of_idle()
    assert not Run.objects.filter(worker__isnull=False).exists()
    assert [stepper.finish(run).status for run in (near, far)] == ["succeeded"] * 2


def test_a_queue_lets_runs_through_oldest_first(stepper):
    version = publish(chain(delay(10), maxConcurrentRuns=2))
    started = [runs.start_run(version, {}) for _ in range(5)]

    def statuses():
        stepper.deliver_all()
        return [store.load_run(run.id).status for run in started]

    assert statuses() == ["waiting", "waiting", "queued", "queued", "queued"]
    runs.cancel(started[2])
    assert statuses() == ["waiting", "waiting", "cancelled", "queued", "queued"]
    runs.cancel(started[0])
    assert statuses() == ["cancelled", "waiting", "cancelled", "waiting", "queued"]
    assert stepper.finish(started[4]).status == "succeeded"


def test_a_key_starts_one_run(stepper):
    version = publish(chain())
    first, second = (runs.start_run(version, {}, idempotency_key="\ud800 key") for _ in range(2))
    assert (first.id, first.replayed, second.replayed, Run.objects.count()) == (second.id, False, True, 1)


def test_outcomes_pass_the_inbox_unchanged_and_shared_parts_once(stepper):
    run, large = start(), ["x" * 10_000]
    outcomes = [
        Done({"event": large, "n": 2**70}, {"z": {"a": large}, "b": None}),
        Failed("\0\ud800", "failed"),
    ]
    inbox.post([(run.id, ([number], 1, one)) for number, one in enumerate(outcomes * 3)])
    assert [outcome for _, _, outcome in inbox.read(run.id)[1]] == outcomes * 3
    assert len(Inbox.objects.get().body) < 12_000


def test_a_rerun_of_arrivals_that_waited_gets_on_though_each_commit_is_its_last(stepper, monkeypatch):
    each = task("Each", "unwind", items="{{ $.DataSource }}", concurrency=1)
    ids = {"taskIdPath": "$.Each.returnData", "mergeIdPath": "$.Call.status", "requiredMergeIds": "done, b"}
    meet = task("Meet", "correlate", domain="cases", timeout=5, **ids)
    version = publish(chain(each, task("Call", "probe"), meet, branches={"incomplete": task("Short")}))
    first = stepper.finish(runs.start_run(version, list("wxyz")))
    monkeypatch.setattr(slices, "SLICE_SECONDS", 0)
    monkeypatch.setattr(Conductor.advance, "__defaults__", (1,))
    again = stepper.finish(runs.start_run(version, list("wxyz"), rerun_of=first), restarting=True)
    assert (again.status, called()) == ("succeeded", list("wxyz"))
