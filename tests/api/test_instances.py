import csv
import io
import json

from hypothesis import given, settings
from hypothesis import strategies as st

from playbooks.api.clipping import clip
from tests.api.helpers import fan_out, fields, instances, refusal
from tests.support.documents import chain, echo, task
from tests.support.server import eventually

JSON = st.recursive(
    st.none() | st.integers(-99, 99) | st.text("ab", max_size=300),
    lambda inner: st.lists(inner) | st.dictionaries(st.text("kl", max_size=8), inner),
)


def test_instances_are_paged_and_filtered(api):
    items = [{"n": number} if number != 130 else {} for number in range(200)]
    run = api.run(api.publish(fan_out("{{ $.Each.returnData.n }}")), items)
    everything = instances(api, run, "limit=77")
    assert len({one["id"] for one in everything}) == sum(sum(one.values()) for one in run["counts"].values())
    done = instances(api, run, "task=Work&status=done&data=true&limit=64")
    assert [one["returnData"] for one in done] == [number for number in range(200) if number != 130]

    failure = api.get(f"/api/runs/{run['id']}/failure/")["instance"]
    assert failure["task"] == "Work"
    assert "$.Each.returnData.n" in failure["error"]["message"]
    assert fields(refusal(400, instances, api, run, "task=Nothing")) == ["task"]
    assert fields(refusal(400, instances, api, run, "cursor=987654321")) == ["cursor"]
    refusal(404, api.get, f"/api/runs/{run['id']}/instances/{10**30}/")


def test_a_waiting_merge_says_what_it_waits_for(api):
    document = chain(
        task("Each", "unwind", items=[0, 0, 600]),
        task("Wait", "delay", seconds="{{ $.Each.returnData }}"),
        task("All", "merge", condition={"groupBy": "Playbook Instance"}),
    )
    run = api.run(api.publish(document), wait=0)
    eventually(lambda: len(instances(api, run, "task=All&status=waiting")) == 2)
    first = instances(api, run, "task=All")[0]
    waiting = api.get(f"/api/runs/{run['id']}/instances/{first['id']}/")["waitingFor"]
    assert (waiting["arrived"], [(one["task"], one["count"]) for one in waiting["live"]]) == (
        2,
        [("Wait", 1)],
    )
    timeline = api.all(f"/api/runs/{run['id']}/timeline/")
    assert {row["task"]: row["count"] for row in timeline} == {"Start": 1, "Each": 1, "Wait": 3, "All": 2}


def test_a_huge_value_is_shown_in_part_and_downloaded_whole(api):
    source = {"rows": [{"n": number, "text": "x" * 100} for number in range(10_000)], "after": "kept"}
    run = api.run(api.publish(echo()), source)
    [instance] = instances(api, run, "task=Echo&data=true&clip=2000")
    assert instance["clipped"] == ["returnData"]
    address = f"/api/runs/{run['id']}/instances/{instance['id']}/"
    detail = api.get(f"{address}?clip=5000")
    assert len(json.dumps(detail)) < 25_000
    assert list(detail["playbookData"]) == ["DataSource", "Start", "Echo"]
    assert (detail["returnData"]["rows"][0], detail["returnData"]["after"]) == (source["rows"][0], "kept")
    assert api.get(f"{address}download/?field=returnData") == source
    assert api.get(f"/api/runs/{run['id']}/input/preview/?clip=5000") == {
        "input": detail["returnData"],
        "clipped": True,
    }
    refusal(404, api.get, f"{address}download/?field=rawData")


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(JSON, st.integers(100, 1000))
def test_a_clipped_value_is_small_and_of_the_same_type(value, room):
    part = clip(value, room)
    assert type(part) is type(value)
    assert len(json.dumps(part)) < 3 * room
    assert part is value or len(json.dumps(value)) > room / 4


def test_the_board_pages_through_a_blocks_entries(api):
    document = chain(
        task("Each", "unwind", items=[1, 2, 3]),
        task("Split", "split"),
        task("Check", "fail", message="Two", when="{{ $.Each.returnData == 2 }}") | {"inside": "Split"},
        task("Join", "join", split="Split"),
    )
    address = f"/api/runs/{api.run(api.publish(document))['id']}/board/"
    rows = api.all(f"{address}?split=Split&limit=2")
    assert [row["lanes"]["next"] for row in rows] == ["complete", "exception", "complete"]
    assert fields(refusal(400, api.get, f"{address}?split=Each")) == ["split"]


def test_a_run_and_a_tasks_results_are_exported(api):
    items = [{"n": number} for number in range(1200)] + [{"n": 2**70, "note": "=1+1"}]
    run = api.run(api.publish(fan_out()), items)
    address = f"/api/runs/{run['id']}/export/"

    def table(query):
        return list(csv.DictReader(io.StringIO(api.get(f"{address}?format=csv&{query}").decode("utf-8-sig"))))

    whole = api.get(address)
    assert (whole["run"]["id"], whole["input"]) == (run["id"], items)
    assert whole["instances"] == instances(api, run, "data=true&limit=1000")
    assert len(table("")) == len(whole["instances"])
    assert api.get(f"{address}?task=Work") == items
    assert api.get(f"{address}?task=All") == [items]
    rows = table("task=Work")
    assert rows == table("task=All")
    assert (rows[0], rows[-1]) == ({"n": "0", "note": ""}, {"n": str(2**70), "note": "'=1+1"})


def test_exported_results_are_in_item_order_whatever_the_timing(api):
    document = chain(
        task("Each", "unwind", items=[0.1, 0]),
        task("Wait", "delay", seconds="{{ $.Each.returnData }}"),
        task("Say", "set", value="{{ $.Each.index }}"),
    )
    run = api.run(api.publish(document))
    assert api.get(f"/api/runs/{run['id']}/export/?task=Say") == run["results"]["Say"] == [0, 1]
