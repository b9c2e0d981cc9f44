import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from engine.outcomes import Done
from engine.simulation import simulate
from engine.validation import compile_plan
from playbooks.actions.correlate import CorrelateConfig
from playbooks.catalog import catalog
from tests.support.documents import delay, merge, playbook, task
from tests.support.server import eventually
from tests.waits.helpers import chain, instances, only, refusal, start_waiting, status, unique, until_waiting

ITEM = "$.Each.returnData"


def correlate(domain, required="a, b, c", linked=False, **config):
    meet = task("Meet", "correlate", domain=domain, requiredMergeIds=required, **config)
    return chain(meet, branches={"incomplete": task("Short", "stage")} if linked else None)


def for_each_item(domain, required="a, b", **config):
    paths = {"taskIdPath": f"{ITEM}[0]", "mergeIdPath": f"{ITEM}[1]", "mergePath": ITEM}
    meet = task("Meet", "correlate", domain=domain, requiredMergeIds=required, **paths | config)
    return chain(task("Each", "unwind", items="{{ $.DataSource.items }}"), meet)


def part(merge_id, task_id=7, **more):
    return {"taskId": task_id, "mergeId": merge_id, **more}


def records(api, domain):
    return api.all(f"/api/correlations/?domain={domain}")


@pytest.fixture
def domain():
    return unique("domain")


def test_the_last_arrival_carries_on_with_all_elements_in_the_required_order(api, domain):
    one, other = (api.publish(correlate(domain, mergePath="$.DataSource.value")) for _ in range(2))
    first = start_waiting(api, one, part("c", value=2**70))
    second = start_waiting(api, other, part("a", "7", value="\0\ud800"))
    last = only(api, api.run(one, part("b", value=None)), "Meet")

    assert list(last["rawData"].items()) == [("a", "\0\ud800"), ("b", None), ("c", 2**70)]
    record = last["returnData"]
    assert record["event"] == part("c", value=2**70)
    assert (record["id"], record["waitingMergeIds"], record["isProcessed"]) == ("7", [], True)
    assert record["mergeElements"] == last["rawData"]
    for run in (first, second):
        assert api.wait(run)["counts"]["Meet"] == {"merged": 1}


def test_waiting_for_follows_what_other_runs_bring(api, domain):
    playbook = api.publish(correlate(domain))
    run = start_waiting(api, playbook, part("a"))
    assert only(api, run, "Meet")["waitingFor"]["missing"] == ["b", "c"]
    start_waiting(api, playbook, part("c"))
    waiting_for = only(api, run, "Meet")["waitingFor"]
    assert (waiting_for["arrived"], waiting_for["expected"], waiting_for["missing"]) == (2, 3, ["b"])
    record = api.get(f"/api/correlations/{waiting_for['correlation']}/")
    assert record["timeout"] == waiting_for["deadline"]
    assert record["mergeElements"] == {"a": part("a"), "c": part("c")}


def test_repeated_and_unlisted_ids_are_discarded_with_a_warning(api, domain):
    playbook = api.publish(correlate(domain))
    assert "not one of the required" in api.run(playbook, part("z"))["warnings"][0]
    assert records(api, domain) == []
    start_waiting(api, playbook, part("a"))
    repeat = api.run(playbook, part("a"))
    assert repeat["counts"]["Meet"] == {"discarded": 1}
    assert "already arrived" in repeat["warnings"][0]


@pytest.mark.parametrize(
    ("on_complete", "statuses", "left"),
    [
        ("update", {"merged": 1, "done": 1, "discarded": 3}, ["complete"]),
        ("delete", {"merged": 2, "done": 2, "waiting": 1}, ["open"]),
        ("ignore", {"merged": 1, "done": 3, "discarded": 1}, ["open"]),
    ],
)
@pytest.mark.parametrize("apart", [False, True], ids=["one run", "a run each"])
def test_on_complete(api, domain, on_complete, statuses, left, apart):
    playbook = api.publish(for_each_item(domain, onComplete=on_complete))
    items = [["x", merge_id] for merge_id in "abbab"]
    runs = []
    for batch in [[item] for item in items] if apart else [items]:
        runs.append(api.run(playbook, {"items": batch}, wait=0))
        while status(api, runs[-1]) == "running":
            pass

    def counted():
        return Counter(one["status"] for run in runs for one in instances(api, run, "Meet")) == statuses

    assert eventually(counted)
    assert [record["status"] for record in records(api, domain)] == left


def test_at_the_timeout_the_latest_arrival_leaves_by_incomplete(api, domain):
    playbook = api.publish(for_each_item(domain, "a, b, c", timeout=0.2))
    run = api.run(playbook, {"items": [["x", "c"], ["x", "a"]]})
    first, latest = instances(api, run, "Meet")
    assert (run["status"], first["status"]) == ("failed", "merged")
    assert 'timed out while it waited for "b"' in latest["error"]["message"]
    assert "after the timeout" in api.run(playbook, {"items": [["x", "b"]]})["warnings"][0]
    assert [record["status"] for record in records(api, domain)] == ["timedOut"]


def test_deleting_a_record_ends_the_wait_and_frees_the_id(api, as_role, domain):
    playbook = api.publish(correlate(domain, linked=True))
    run = start_waiting(api, playbook, part("a"))
    address = f"/api/correlations/{records(api, domain)[0]['key']}/"
    assert refusal(as_role("viewer").delete, address)[0] == 403
    api.delete(address)
    assert api.wait(run)["counts"]["Short"] == {"done": 1}
    record = only(api, run, "Meet")["returnData"]
    assert (record["waitingMergeIds"], record["event"]) == (["b", "c"], part("a"))
    assert record["mergeElements"] == {"a": part("a")}
    assert refusal(api.get, address)[0] == 404
    start_waiting(api, playbook, part("a"))


def test_a_cancelled_arrival_is_taken_back(api, domain):
    playbook = api.publish(correlate(domain))
    mistake = start_waiting(api, playbook, part("a", wrong=True))
    other = start_waiting(api, playbook, part("b"))
    api.post(f"/api/runs/{mistake['id']}/cancel/")
    assert only(api, other, "Meet")["waitingFor"]["missing"] == ["a", "c"]
    start_waiting(api, playbook, part("c"))
    record = only(api, api.run(playbook, part("a")), "Meet")["returnData"]
    assert (record["event"], record["mergeElements"]["a"]) == (part("b"), part("a"))


def test_cancelling_a_run_that_has_yet_to_hear_of_the_completion_leaves_the_record_whole(api, domain):
    playbook = api.publish(correlate(domain, "a, b"))
    first = start_waiting(api, playbook, part("a"))
    api.post(f"/api/runs/{first['id']}/pause/")
    api.run(playbook, part("b"))
    api.post(f"/api/runs/{first['id']}/cancel/")
    record = api.get(f"/api/correlations/{records(api, domain)[0]['key']}/")
    assert (record["waitingMergeIds"], record["mergeElements"]) == ([], {"a": part("a"), "b": part("b")})


def test_an_arrival_past_its_deadline_leaves_those_that_came_with_it(api, domain):
    def meet(name, merge_id, **more):
        paths = {"mergeIdPath": f"$.DataSource.{merge_id}", "mergePath": f"$.DataSource.{merge_id}"}
        return task(name, "correlate", domain=domain, requiredMergeIds="a, b, c, d", **paths, **more)

    tasks = meet("A", "a"), meet("B", "b", deadline=0.05), meet("C", "c")
    document = playbook(*tasks, links="Start>A, Start>B, Start>C", name=unique("playbook"))
    run = api.run(api.publish(document), {"taskId": 7, "a": "a", "b": "b", "c": "c"}, wait=0)
    eventually(lambda: api.wait(run, 0)["counts"].get("B") == {"failed": 1})
    assert only(api, run, "C")["waitingFor"]["missing"] == ["b", "d"]

    rest = api.run(api.publish(for_each_item(domain, "a, b, c, d")), {"items": [[7, "d"], [7, "b"]]})
    assert rest["results"]["Meet"] == [{"a": "a", "b": [7, "b"], "c": "c", "d": [7, "d"]}]
    assert [api.wait(run)["counts"][name] for name in "AC"] == [{"merged": 1}] * 2


def test_each_of_many_arrivals_shows_its_own_record_and_is_taken_back(api, domain):
    items = [[n % 3, n // 3] for n in range(1500)]
    run = start_waiting(api, api.publish(for_each_item(domain, list(range(501)))), {"items": items})
    for n, instance in list(enumerate(instances(api, run, "Meet")))[::151]:
        shown = api.get(f"/api/runs/{run['id']}/instances/{instance['id']}/")["waitingFor"]
        assert (shown["taskId"], shown["missing"]) == (str(n % 3), ["500"])
    api.post(f"/api/runs/{run['id']}/cancel/")
    assert records(api, domain) == []


def test_a_record_goes_with_its_only_arrival(api, domain):
    run = start_waiting(api, api.publish(correlate(domain)), part("a"))
    api.post(f"/api/runs/{run['id']}/cancel/")
    assert records(api, domain) == []


@pytest.mark.parametrize(
    ("input", "path"),
    [
        ({"mergeId": "a"}, "$.DataSource.taskId"),
        (part(None), "$.DataSource.mergeId"),
        (part("a"), "$.DataSource.value"),
    ],
)
def test_a_missing_value_fails_the_arrival_and_names_the_path(api, domain, input, path):
    run = api.run(api.publish(correlate(domain, mergePath="$.DataSource.value")), input)
    assert path in only(api, run, "Meet")["error"]["message"]
    assert records(api, domain) == []


def test_publishing_needs_an_id_to_wait_for(api, domain):
    assert "at least one id" in refusal(api.publish, correlate(domain, " , "))[1]


def test_one_record_gathers_more_ids_than_a_batch_holds(api, domain):
    ids = list(range(1500))
    playbook = api.publish(for_each_item(domain, "{{ $.DataSource.ids }}", mergePath=f"{ITEM}[1]"))
    run = api.run(playbook, {"ids": ids, "items": [["x", one] for one in [3, *reversed(ids[1:]), 0]]})
    assert run["counts"]["Meet"] == {"done": 1, "merged": 1499, "discarded": 1}
    assert run["results"]["Meet"] == [{str(one): one for one in ids}]


def test_a_list_of_ids_is_gone_through_once_a_run_and_not_once_an_arrival(domain):
    compared = []

    class Id(str):
        __hash__ = str.__hash__

        def __eq__(self, other):
            compared.append(self)
            return str.__eq__(self, other)

    plan = compile_plan(for_each_item(domain, "{{ $.DataSource.ids }}"), catalog())
    for _ in range(2):
        input = {"ids": [Id(n) for n in range(50)], "items": [["x", n] for n in range(50)]}
        calls = []
        simulate(plan, input, lambda call, calls=calls: calls.append(call) or Done())
        assert len(calls) == 50
    assert len(compared) <= 100


def payloads(document, input):
    calls = []
    simulate(compile_plan(document, catalog()), input, lambda call: calls.append(call) or Done())
    return [call.payload for call in calls]


@pytest.mark.parametrize("ids", ["$.DataSource.ids", "$.DataSource.ids[*]", f"{ITEM}[2]"])
def test_a_list_of_ids_is_checked_once_a_run_and_not_once_an_arrival(domain, monkeypatch, ids):
    checks, required = [], CorrelateConfig.required
    monkeypatch.setattr(CorrelateConfig, "required", lambda self: checks.append(1) or required(self))
    listed = list(range(50))
    input = {"ids": listed, "items": [["x", n, listed] for n in listed]}
    assert len(payloads(for_each_item(domain, f"{{{{ {ids} }}}}"), input)) == 50
    assert len(checks) == 1


def test_a_list_of_ids_is_gathered_once_a_run_and_not_once_an_arrival(domain):
    gathered = []

    class Counted(str):
        __hash__ = str.__hash__

        def __eq__(self, other):
            gathered.append(self)
            return str.__eq__(self, other)

    input = {"hosts": [{Counted("name"): n} for n in range(50)], "items": [["x", n] for n in range(50)]}
    assert len(payloads(for_each_item(domain, "{{ $.DataSource.hosts[*].name }}"), input)) == 50
    assert 50 <= len(gathered) <= 200


def test_each_run_and_each_item_has_its_own_settings(api, domain):
    by_run = api.publish(for_each_item(domain, "{{ $.DataSource.ids }}", taskIdPath="$.DataSource.case"))
    for case, ids in enumerate(["ab", "cde"]):
        run = api.run(by_run, {"case": case, "ids": list(ids), "items": [[0, one] for one in ids]})
        assert run["results"]["Meet"] == [{one: [0, one] for one in ids}]

    by_item = api.publish(for_each_item(domain, f"{{{{ {ITEM}[2] }}}}"))
    items = [["x", "a", "a, b"], ["y", "c", "c"], ["x", "b", "a, b"]]
    results = api.run(by_item, {"items": items})["results"]["Meet"]
    assert results == [{"c": items[1]}, {"a": items[0], "b": items[2]}]


def test_an_arrival_with_retries_set_still_hears_of_the_timeout(api, domain):
    document = for_each_item(domain, "a, b, c", timeout=0.1)
    document["tasks"][-1]["retry"] = {"attempts": 3, "delay": 0}
    run = api.run(api.publish(document), {"items": [["x", "a"], ["x", "b"]]})
    assert run["counts"]["Meet"] == {"merged": 1, "failed": 1}


def test_the_search_finds_part_of_a_task_id(api, domain):
    run = api.run(api.publish(for_each_item(domain)), {"items": [[f"é{domain}", "a"], ["y", "a"]]}, wait=0)
    until_waiting(api, run)
    assert [one["id"] for one in api.all(f"/api/correlations/?q=%C3%A9{domain}&status=open")] == [
        f"é{domain}"
    ]


def test_long_task_ids_are_told_apart_by_their_last_character(api, domain):
    items = [["x" * 5000 + last, merge_id] for merge_id in "ab" for last in "12"]
    run = api.run(api.publish(for_each_item(domain)), {"items": items})
    assert [one["a"][0][-1] + one["b"][0][-1] for one in run["results"]["Meet"]] == ["11", "22"]


def race(api, cases=40):
    """Six runs at once, in two copies of three, bring their parts of every case in different orders."""
    playbook = api.publish(for_each_item(unique("race"), "a, b, c"))
    shuffled = random.Random(1).sample
    inputs = [{"items": shuffled([[case, part] for case in range(cases)], cases)} for part in "abcabc"]
    with ThreadPoolExecutor(len(inputs)) as pool:
        runs = list(pool.map(lambda input: api.run(playbook, input, wait=60), inputs))
    assert [run["status"] for run in runs] == ["succeeded"] * len(runs)
    completed = [elements for run in runs for elements in run["results"].get("Meet", [])]
    assert sorted(completed, key=lambda one: one["a"]) == [
        {part: [case, part] for part in "abc"} for case in range(cases)
    ]
    total = sum((Counter(run["counts"]["Meet"]) for run in runs), Counter())
    assert total == {"done": cases, "merged": 2 * cases, "discarded": 3 * cases}


def test_racing_arrivals_complete_each_record_once(api):
    race(api, cases=500)


def test_a_rerun_keeps_what_was_joined_and_does_not_arrive_again(api, domain):
    document = for_each_item(domain)
    document["tasks"].append(task("Check", "fail", message="No"))
    document["links"].append({"from": "Meet", "to": "Check"})
    failed = api.run(api.publish(document), {"items": [["x", "a"], ["x", "b"]]})
    again = api.post(f"/api/runs/{failed['id']}/rerun/?wait=20", {"from": "failed"})
    assert (again["counts"], again["warnings"]) == (failed["counts"], [])


def time_out_with_two_of_three(api, domain, rule):
    """The version after it waits for a day, so a rerun has time."""
    playbook = api.publish(for_each_item(domain, "a, b, c", timeout=0.1, onComplete=rule))
    failed = api.run(playbook, {"items": [["x", "a"], ["x", "b"]]})
    assert failed["counts"]["Meet"] == {"merged": 1, "failed": 1}
    assert "timed out" in instances(api, failed, "Meet")[0]["reason"]
    revision = api.get(f"/api/playbooks/{playbook}/")["revision"]
    patient = for_each_item(domain, "a, b, c", onComplete=rule)
    api.patch(f"/api/playbooks/{playbook}/", {"document": patient, "revision": revision})
    api.post(f"/api/playbooks/{playbook}/publish/")
    return playbook, failed


def rerun_latest(api, run, wait):
    return api.post(f"/api/runs/{run['id']}/rerun/?wait={wait}", {"from": "failed", "version": "latest"})


def assert_the_third_part_completes(api, playbook, waiting):
    last = only(api, api.run(playbook, {"items": [["x", "c"]]}), "Meet")
    assert last["rawData"] == {one: ["x", one] for one in "abc"}
    assert api.wait(waiting)["counts"]["Meet"] == {"merged": 2}


@pytest.mark.parametrize("rule", ["delete", "ignore"])
def test_a_rerun_after_a_timeout_brings_all_its_parts_again(api, domain, rule):
    playbook, failed = time_out_with_two_of_three(api, domain, rule)
    assert_the_third_part_completes(api, playbook, until_waiting(api, rerun_latest(api, failed, wait=0)))


def test_a_rerun_fails_until_the_record_that_timed_out_is_deleted(api, domain):
    playbook, failed = time_out_with_two_of_three(api, domain, "update")
    again = rerun_latest(api, failed, wait=20)
    assert again["status"] == "failed"
    assert "Delete it on the Correlations page" in again["error"]
    api.delete(f"/api/correlations/{records(api, domain)[0]['key']}/")
    assert_the_third_part_completes(api, playbook, until_waiting(api, rerun_latest(api, again, wait=0)))


def test_a_rerun_brings_the_part_that_came_after_the_timeout(api, domain):
    document = for_each_item(domain, timeout=0.1)
    each, meet = document["tasks"][-2:]
    failed = api.run(
        api.publish(chain(each, delay(f"{{{{ {ITEM}[2] }}}}"), meet)),
        {"items": [["x", "a", 0], ["x", "b", 2]]},
    )
    assert failed["counts"]["Meet"] == {"failed": 1, "discarded": 1}
    api.delete(f"/api/correlations/{records(api, domain)[0]['key']}/")
    again = api.post(f"/api/runs/{failed['id']}/rerun/?wait=20", {"from": "failed"})
    assert again["counts"]["Meet"] == {"merged": 1, "done": 1}


def test_required_ids_that_are_equal_as_numbers_differ_as_text(api, domain):
    playbook = api.publish(for_each_item(domain, f"{{{{ {ITEM}[2] }}}}"))
    run = api.run(playbook, {"items": [["x", 1, [1]], ["y", 1.0, [1.0]]]})
    assert run["counts"]["Meet"] == {"done": 2}


def run_in_batches(api, domain, ids, items, **unwind):
    """Each item leaves its block when its arrival ends, whether that is done, merged or discarded."""
    each = task("Each", "unwind", items="{{ $.DataSource }}", **unwind)
    meet = for_each_item(domain, ids)["tasks"][-1] | {"inside": "Split"}
    block = task("Split", "split"), meet, task("Join", "join", split="Split")
    batch = merge("Batch", ITEM, count=2, afterCount="batch")
    document = playbook(each, *block, batch, name=unique("playbook"))
    return api.run(api.publish(document), [list(item) for item in items.split()])


@pytest.mark.parametrize(
    ("ids", "items", "batches"),
    [
        ("a, b, c, d, e", "xa xb xc xd xe", ["xa xb", "xc xd", "xe"]),
        ("a, b", "xa xb ya yb", ["xa xb", "ya yb"]),
        ("a, b", "xa ya za yb zb xb", ["xa ya", "za yb", "zb xb"]),
    ],
)
def test_arrivals_end_in_the_order_they_came(api, domain, ids, items, batches):
    run = run_in_batches(api, domain, ids, items)
    assert [" ".join(map("".join, one)) for one in run["results"]["Batch"]] == batches


@pytest.mark.parametrize("concurrency", [None, 1, 2])
@pytest.mark.parametrize("items", ["xa xb ya yb", "xa ya xz za yb zb xb", "xa xa yz ya yb xb"])
def test_batches_after_a_correlate_fall_out_the_same_in_a_rerun(api, domain, items, concurrency):
    run = run_in_batches(api, domain, "a, b", items, concurrency=concurrency)
    again = api.post(f"/api/runs/{run['id']}/rerun/?wait=20", {"from": "task", "task": "Batch"})
    assert (again["results"], again["warnings"]) == (run["results"], [])


def test_a_saved_test_replays_the_arrivals(api, domain):
    playbook = api.publish(for_each_item(domain))
    run = api.run(playbook, {"items": [["x", "a"], ["x", "b"]]})
    api.post(f"/api/playbooks/{playbook}/tests/", {"run": run["id"], "name": "Pair"})
    (result,) = api.post(f"/api/playbooks/{playbook}/tests/run/")["results"]
    assert result["differences"] == []
