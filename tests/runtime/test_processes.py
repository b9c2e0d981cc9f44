"""Real processes. Most of these tests run twice: embedded, and on PostgreSQL and Redis."""

import http.client
import json
import signal
import socket
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import psutil
import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from tests.scenarios.checking import CASES, check, load
from tests.support.documents import call, chain, delay, double, fan_out, task
from tests.support.server import PROGRAM, Refused, eventually

AFTER = [task("After", "set", value="{{ $.All.rawData }}")]


def start(site, document, *items):
    return site.api.run(site.api.publish(document), {"items": list(items)}, wait=0)


def counts(site, run):
    return site.api.get(f"/api/runs/{run['id']}/")["counts"]


def until_done(site, run, name, count):
    eventually(lambda: counts(site, run).get(name, {}).get("done") == count, what=f"{count} of {name}")


@contextmanager
def without(processes, number=signal.SIGKILL):
    statuses = [one.stop(number) for one in processes]
    try:
        yield statuses
    finally:
        with ThreadPoolExecutor() as pool:
            list(pool.map(lambda one: one.start(), processes))


def socket_to(site, path):
    url = site.server.url.replace("http", "ws") + path
    headers = {"Authorization": f"Bearer {site.server.token}"}
    return connect(url, additional_headers=headers, proxy=None, max_size=None)


def until_final(stream):
    messages = [json.loads(stream.recv(30))]
    while not messages[-1]["finishedAt"]:
        messages.append(json.loads(stream.recv(30)))
    return messages


def test_every_case_through_rest(site, subtests):
    cases = {file.stem: load(file) for file in CASES}
    started = [site.api.run(site.api.publish(case["playbook"]), case["input"], 0) for case in cases.values()]
    for (name, case), run in zip(cases.items(), map(site.api.wait, started), strict=True):
        path, wanted = f"/api/runs/{run['id']}/instances/", case["expect"]["tasks"]
        instances = [
            site.api.get(f"{path}{one['id']}/") if "playbookData" in wanted.get(one["task"], ()) else one
            for one in site.api.all(f"{path}?data=true&limit=1000")
        ]
        with subtests.test(name):
            check(case["expect"], run["status"], run["warnings"], instances)


def test_after_kill_9_only_calls_in_flight_are_repeated_and_only_if_safe(site, service):
    safe = start(site, fan_out(call(service), then=AFTER), "a", "held-get", "b")
    unsafe = start(site, fan_out(call(service, "POST")), "held-post")
    retried = start(site, fan_out(call(service, "POST", retry={"delay": 0})), "held-retry")
    sleeping = start(site, chain(delay(2)))
    service.wait_for_calls(5)
    until_done(site, safe, "Call", 2)
    with without(site.workers):
        service.release()
    assert site.api.wait(safe)["results"] == {"After": [["a", "held-get", "b"]]}
    assert [site.api.wait(one)["status"] for one in (unsafe, retried, sleeping)] == [
        "failed",
        *["succeeded"] * 2,
    ]
    (failed,) = site.api.all(f"/api/runs/{unsafe['id']}/instances/?task=Call&data=true")
    assert "outcome is unknown" in failed["error"]["message"]
    assert service.calls() == {"a": 1, "b": 1, "held-get": 2, "held-post": 1, "held-retry": 2}


def test_sigterm_lets_calls_finish_and_a_large_run_goes_on(site, service):
    large = start(site, fan_out(double(), then=AFTER), *range(30_000))
    run = start(site, fan_out(call(service, "POST"), concurrency=1), "held", "next")
    service.wait_for_calls(1)
    for worker in site.workers:
        worker.send(signal.SIGTERM)
    time.sleep(0.5)
    assert any(worker.process.poll() is None for worker in site.workers)
    service.release()
    assert [worker.process.wait(30) for worker in site.workers] == [0] * len(site.workers)
    with without(site.workers):
        assert service.calls() == {"held": 1}
    assert site.api.wait(run)["results"] == {"All": [["held", "next"]]}
    assert site.api.wait(large)["results"] == {"After": [list(range(0, 60_000, 2))]}


def test_ctrl_c_does_not_wait_for_a_call(embedded, service):
    run = start(embedded, fan_out(call(service)), "held")
    service.wait_for_calls(1)
    with without([embedded], signal.SIGINT) as statuses:
        assert statuses == [0]
        service.release()
    assert embedded.api.wait(run)["status"] == "succeeded"


def test_pause_starts_nothing_and_resume_goes_on(site, service):
    run = start(site, fan_out(call(service), concurrency=1), "held", "next")
    service.wait_for_calls(1)
    assert site.api.post(f"/api/runs/{run['id']}/pause/")["status"] == "paused"
    service.release()
    assert (site.api.wait(run, 0.5)["status"], service.calls()) == ("paused", {"held": 1})
    site.api.post(f"/api/runs/{run['id']}/resume/")
    assert site.api.wait(run)["results"] == {"All": [["held", "next"]]}
    assert service.calls() == {"held": 1, "next": 1}
    with pytest.raises(Refused, match="409"):
        site.api.post(f"/api/runs/{run['id']}/pause/")


def test_cancel_stops_calls_to_come(site, service):
    run = start(site, fan_out(call(service), concurrency=1), "held", "next")
    service.wait_for_calls(1)
    cancelled = site.api.post(f"/api/runs/{run['id']}/cancel/")
    assert (cancelled["status"], cancelled["counts"]["Call"]["cancelled"] > 0) == ("cancelled", True)
    service.release()
    site.api.wait(start(site, chain(delay(0.2))))
    assert (counts(site, run), service.calls()) == (cancelled["counts"], {"held": 1})


def test_runs_that_race_keep_to_the_playbooks_limit(site, service):
    playbook = site.api.publish(fan_out(call(service)) | {"maxConcurrentRuns": 2})
    with ThreadPoolExecutor(8) as pool:
        started = list(pool.map(lambda n: site.api.run(playbook, {"items": [f"held-{n}"]}, 0), range(12)))
    service.wait_for_calls(2)
    assert len(site.api.all(f"/api/runs/?playbook={playbook}&status=queued")) == 10
    service.release()
    assert {site.api.wait(run)["status"] for run in started} == {"succeeded"}


def test_search_finds_a_run_before_and_after_it_is_indexed(site):
    run = start(site, chain(delay(1.5)), "INC-77123 Müller")
    for _ in range(2):
        assert [one["id"] for one in site.api.all("/api/runs/?q=c-77123+m%C3%BCl")] == [run["id"]]
        site.api.wait(run)


def test_callers_that_wait_hold_no_thread(embedded, service):
    run = start(embedded, fan_out(call(service)), "held")
    process = psutil.Process(embedded.process.pid)
    with ThreadPoolExecutor(100) as pool:
        before = process.num_threads()
        waiting = [pool.submit(embedded.api.wait, run) for _ in range(100)]
        eventually(lambda: len(process.net_connections()) > 100)
        assert embedded.api.wait(run, 0.05)["status"] == "running"
        assert process.num_threads() < before + 20
        service.release()
    assert [one.result()["results"] for one in waiting] == [{"All": [["held"]]}] * 100


def test_the_socket_streams_watched_instances_up_to_the_final_state(site, service):
    run = start(site, fan_out(call(service)), "a", "held")
    until_done(site, run, "Call", 1)
    with socket_to(site, f"/ws/runs/{run['id']}/") as stream:
        assert json.loads(stream.recv(30))["counts"]["Call"] == {"done": 1, "running": 1}
        stream.send('{"watch": "All"}')
        (waiting,) = json.loads(stream.recv(30))["instances"]
        assert (waiting["status"], waiting["waitingFor"]["arrived"]) == ("waiting", 1)
        service.release()
        messages = until_final(stream)
    latest = {one["id"]: one for message in messages for one in message["instances"]}
    assert messages[-1]["status"] == "succeeded"
    assert sorted(one["status"] for one in latest.values()) == ["done", "merged"]
    assert list(latest.values()) == [site.api.get(f"/api/runs/{run['id']}/instances/{id}/") for id in latest]


def test_a_late_socket_gets_the_result_and_is_told_of_the_limit(site):
    run = site.api.wait(start(site, fan_out(double()), *range(200)))
    with socket_to(site, f"/ws/runs/{run['id']}/") as stream:
        assert json.loads(stream.recv(30))["counts"] == run["counts"]
        stream.send('{"watch": "All"}')
        message = json.loads(stream.recv(30))
        assert "ANABRANCH_MAX_WATCHED_INSTANCES" in message["truncated"]
        assert [one["rawData"] for one in message["instances"] if one["status"] == "done"] == run["results"][
            "All"
        ]
        stream.send('{"watch": "Nothing"}')
        assert "no task named 'Nothing'" in json.loads(stream.recv(30))["watchError"]
        stream.send("[" * 5000)
        with pytest.raises(ConnectionClosed, match="4400"):
            stream.recv(30)


def test_a_socket_that_reads_late_gets_large_instances_before_the_final_state(embedded, service):
    playbook = embedded.api.publish(fan_out(call(service)))
    run = embedded.api.run(playbook, {"items": ["held"] * 5, "padding": "x" * 600_000}, wait=0)
    with socket_to(embedded, f"/ws/runs/{run['id']}/") as stream:
        stream.send('{"watch": "Call"}')
        eventually(lambda: json.loads(stream.recv(30))["instances"])
        service.release()
        embedded.api.wait(run)
        messages = until_final(stream)
    assert max(len(message["instances"]) for message in messages) == 1
    latest = {one["id"]: one["status"] for message in messages for one in message["instances"]}
    assert list(latest.values()) == ["done"] * 5


def test_the_list_socket_names_changed_runs(site):
    with socket_to(site, "/ws/runs/") as stream:
        run = start(site, chain())
        eventually(lambda: run["id"] in json.loads(stream.recv(30))["changed"])
    with (
        socket_to(site, f"/ws/runs/{run['playbook']}/") as stream,
        pytest.raises(ConnectionClosed, match="4404"),
    ):
        stream.recv(30)


@pytest.mark.parametrize(
    "rest",
    [
        b"Content-Length: 99999999999\r\n\r\n",
        b"Expect: 100-continue\r\nContent-Length: 3000001\r\n\r\n",
        b"Transfer-Encoding: chunked\r\n\r\n" + b"ffffff\r\n" + b"x" * 3_100_000,
    ],
    ids=["declared", "expected", "chunked"],
)
def test_a_body_past_the_limit_is_refused_before_it_ends(embedded, rest):
    with socket.create_connection(("127.0.0.1", embedded.port), timeout=30) as client:
        client.sendall(b"POST /api/playbooks/ HTTP/1.1\r\nHost: localhost\r\n" + rest)
        reply = http.client.HTTPResponse(client)
        reply.begin()
        assert reply.status == 413
        assert "ANABRANCH_MAX_BODY_BYTES" in json.load(reply)["detail"]


def test_a_body_just_under_the_limit_is_taken_and_streams_back(embedded):
    run = embedded.api.wait(start(embedded, fan_out(double()), *["x" * 2990] * 1000))
    exported = embedded.api.get(f"/api/runs/{run['id']}/export/?format=csv&task=Double")
    assert exported.count(b"x" * 5980) == 1000


@pytest.mark.parametrize(("words", "cause"), [(["serve", "--port=0"], "Another"), (["worker"], "REDIS_URL")])
def test_a_second_process_on_a_data_folder_is_refused(embedded, words, cause):
    done = subprocess.run([*PROGRAM, *words], env=embedded.env, capture_output=True, text=True, timeout=60)
    assert (done.returncode, cause in done.stderr) == (1, True)


def test_a_disk_that_refuses_writes_delays_work_and_loses_none(embedded, service):
    run = start(embedded, fan_out(call(service, "POST")), "held")
    service.wait_for_calls(1)
    process, logged = psutil.Process(embedded.process.pid), len(embedded.output())
    usual = process.rlimit(psutil.RLIMIT_FSIZE)
    # The log is shorter than this, and the database's write-ahead log is longer.
    process.rlimit(psutil.RLIMIT_FSIZE, (embedded.log.stat().st_size + 4096, usual[1]))
    try:
        service.release()
        eventually(lambda: "must wait for the database" in embedded.output()[logged:])
    finally:
        process.rlimit(psutil.RLIMIT_FSIZE, usual)
    assert (embedded.api.wait(run)["results"], service.calls()) == ({"All": [["held"]]}, {"held": 1})


def test_a_frozen_workers_run_moves_on_and_it_commits_nothing_on_waking(cluster, service):
    frozen, other = cluster.workers
    with without([other], signal.SIGINT):
        run = start(cluster, fan_out(call(service), then=AFTER), "a", "held")
        service.wait_for_calls(2)
        until_done(cluster, run, "Call", 1)
        frozen.send(signal.SIGSTOP)
        service.release()
    try:
        ended = cluster.api.wait(run)
    finally:
        frozen.send(signal.SIGCONT)
    frozen.wait_for_output("joins again")
    assert ended["results"] == {"After": [["a", "held"]]}
    assert (cluster.api.wait(run), service.calls()) == (ended, {"a": 1, "held": 2})


def test_cancel_needs_no_worker_and_redis_may_come_back_empty(cluster):
    waiting = start(cluster, chain(delay(3600)))
    eventually(lambda: counts(cluster, waiting))
    with without(cluster.workers, signal.SIGINT):
        assert cluster.api.post(f"/api/runs/{waiting['id']}/cancel/")["counts"]["Wait"] == {"cancelled": 1}
        lost = start(cluster, fan_out(double()), 1)
    with without([cluster.redis]):
        unsent = start(cluster, fan_out(double()), 2)
    assert [cluster.api.wait(run)["results"] for run in (lost, unsent)] == [{"All": [[2]]}, {"All": [[4]]}]
    with socket_to(cluster, "/ws/runs/") as stream:
        start(cluster, fan_out(delay("{{ $.Each.returnData }}"), double()), 0.5, 1, 2, 3)
        assert json.loads(stream.recv(30))["changed"]


def test_an_outcome_outlasts_a_crash_of_postgresql(cluster, service):
    run = start(cluster, fan_out(call(service, "POST"), concurrency=1), "held", "next")
    service.wait_for_calls(1)
    with without([cluster.postgres], signal.SIGQUIT):
        service.release()
        eventually(lambda: any("Calls must wait" in worker.output() for worker in cluster.workers))
    assert cluster.api.wait(run)["results"] == {"All": [["held", "next"]]}
    assert service.calls() == {"held": 1, "next": 1}
