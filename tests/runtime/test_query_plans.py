"""What is done each second, or for each run, must cost the same however much is stored."""

import re

from django.db import connection

from playbooks.runtime import jobs, membership, runs, search
from tests.support.documents import delay, fan_out, task
from tests.support.runtime import publish

FEW_ROWS = {"playbooks_worker"}


def tables_read_whole(statement):
    plan = connection.connection.execute(f"EXPLAIN QUERY PLAN {statement}")
    return {
        found[1] for *_, step in plan if (found := re.fullmatch(r"SCAN (playbooks_\w+)", step))
    } - FEW_ROWS


def test_neither_a_run_nor_an_idle_worker_reads_a_table_whole(stepper):
    statements = []
    paths = {"mergeIdPath": "$.Each.returnData", "timeout": 60}
    meet = task("Meet", "correlate", domain="plans", requiredMergeIds="a, b", **paths)
    version = publish(fan_out(delay(1), meet) | {"maxConcurrentRuns": 2})

    connection.connection.set_trace_callback(statements.append)
    try:
        started = [runs.start_run(version, {"taskId": 7, "items": [part]}) for part in "aba"]
        assert [stepper.finish(run).status for run in started] == ["succeeded"] * 3
        search.index_some()
        stepper.sweeper.sweep()
        membership.Heartbeat(stepper.worker).beat()
        jobs.recover()
    finally:
        connection.connection.set_trace_callback(None)

    reads = {one for one in statements if re.match(r"\s*(SELECT|UPDATE|DELETE)", one)}
    assert len(reads) > 20
    assert [one for one in reads if tables_read_whole(one)] == []
