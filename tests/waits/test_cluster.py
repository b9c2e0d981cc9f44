"""The races again, on PostgreSQL, with several processes."""

from datetime import UTC, datetime, timedelta

import pytest

from tests.support.cluster import Cluster, missing_programs
from tests.support.programs import lacking
from tests.support.server import eventually
from tests.triggers import test_webhooks as webhooks
from tests.waits import test_approvals as approvals
from tests.waits import test_children as children
from tests.waits import test_correlate as correlate
from tests.waits.helpers import echo, runs_of, unique


@pytest.fixture(scope="module")
def api(tmp_path_factory):
    if missing := missing_programs():
        lacking(f"Not installed: {', '.join(missing)}")
    with Cluster(tmp_path_factory.mktemp("cluster")) as cluster:
        yield cluster.api
        for process in (cluster.server, *cluster.workers):
            assert "Traceback" not in process.output(), process.output()
        assert "deadlock" not in cluster.postgres.output()


def test_racing_arrivals_complete_each_record_once(api):
    correlate.race(api, cases=500)


def test_records_keep_any_text_and_end_short(api):
    correlate.test_the_last_arrival_carries_on_with_all_elements_in_the_required_order(api, unique("d"))
    correlate.test_a_cancelled_arrival_is_taken_back(api, unique("d"))
    correlate.test_at_the_timeout_the_latest_arrival_leaves_by_incomplete(api, unique("d"))


def test_only_the_first_answer_counts(api):
    approvals.answer_all_at_once(api)
    approvals.test_the_deadline_leaves_by_timeout_or_fails(api)


def test_children_are_queued_and_cancelled(api):
    children.test_children_keep_to_their_own_limit_on_runs_at_once(api, {"maxConcurrentRuns": 5})
    children.test_playbooks_that_call_each_other_do_not_queue_for_ever(api)


def test_webhooks_start_once_and_respond(api):
    webhooks.test_a_burst_with_repeated_keys_starts_one_run_for_each_key(api)
    webhooks.test_respond_answers_the_caller_while_the_run_goes_on(api)


def test_three_sweepers_fire_each_due_time_once(api):
    playbook = api.publish(echo())
    start = datetime.now(UTC).replace(microsecond=0) + timedelta(seconds=3)
    times = [(start + timedelta(seconds=n)).isoformat(timespec="milliseconds") for n in range(3)]
    schedule = {"every": 1, "startsAt": times[0], "expiresAt": times[-1], "missed": "all", "overlap": "allow"}
    trigger = api.post(f"/api/playbooks/{playbook}/triggers/", {"kind": "schedule", **schedule})
    eventually(lambda: len(runs_of(api, playbook)) >= len(trigger["nextTimes"]))
    fired = [api.wait(run)["results"]["Echo"][0]["scheduledFor"] for run in runs_of(api, playbook)]
    assert sorted(fired) == trigger["nextTimes"] == times
