"""What is written for a run, and reading it back."""

from engine.conductor import Conductor
from engine.reader import Reader
from engine.records import ANY_MASK
from engine.simulation import EPOCH, MemoryStore
from engine.values import dumps
from tests.engine.building import instances, plan, run
from tests.support.documents import merge, task

EACH = task("Each", "unwind", items="{{ $.DataSource.items }}")


def stored_bytes(result):
    store = result.reader.stored
    values = store.values(range(1, result.summary["values"] + 1))
    return sum(len(row.body) for row in (*store.pages(None, ANY_MASK), *values))


def test_a_large_value_is_stored_once_however_many_instances_hold_it():
    source = {"items": list(range(500)), "large": ["text " * 50] * 1000}
    each_with_all = task(
        "Pair", "set", value={"item": "{{ $.Each.returnData }}", "all": "{{ $.DataSource.large }}"}
    )
    result = run(EACH, each_with_all, merge("Everything"), input=source)
    assert stored_bytes(result) < 2 * len(dumps(source))
    (gathered,) = result.reader.results()["Everything"]
    assert gathered[499]["Pair"]["returnData"] == {"item": 499, "all": source["large"]}
    assert gathered[0]["DataSource"] == source


def test_a_small_value_that_holds_a_large_one_needs_no_row_of_its_own():
    source = {"items": list(range(200)), "large": "text " * 500}
    pair = task("Pair", "set", value=[{"all": "{{ $.DataSource.large }}"}, "{{ $.Each.returnData }}"])
    result = run(EACH, pair, input=source)
    assert result.summary["values"] == 1
    assert result.reader.results()["Pair"] == [[{"all": source["large"]}, n] for n in range(200)]


def test_data_that_looks_like_a_stand_in_stays_as_it_is():
    items = [
        "NaN",
        "Infinity",
        "1,2|",
        {"all": 1},
        "\ud800",
        10**40,
        "x" * 1011,
        "x" * 1012,
        [[]] * 300,
        1.0,
        True,
    ]
    result = run(EACH, task("Copy", "set", value="{{ $.Each.returnData }}"), input={"items": items}, seed=1)
    assert dumps(result.reader.results()["Copy"]) == dumps(items)


def test_a_long_chain_is_read_and_restored_without_recursion():
    steps = [task(f"S{n}", "set", value="{{ $.DataSource.items[0] }}") for n in range(3000)]
    result = run(EACH, *steps, task("Pause", "delay", seconds=1), input={"items": [7, 8]}, until=0)
    store = result.reader.stored
    conductor = Conductor.restore(result.reader.plan, store)
    conductor.advance(EPOCH + 1000)
    store.commit(conductor.flush())
    assert Reader(result.reader.plan, store).results() == {"Pause": [None, None]}
    assert len(instances(result, "Pause")[0]["playbookData"]) == 3004


def test_instances_are_paged_by_task_and_status():
    odd = task("Odd", "fail", when="{{ $.Each.returnData % 100 == 1 }}")
    reader = run(EACH, odd, input={"items": list(range(1000))}).reader
    first = reader.instances("Odd", "failed", limit=7)
    rest = reader.instances("Odd", "failed", after=first[-1].id)
    assert [one.number for one in first + rest] == list(range(2, 1000, 100))
    assert reader.describe(reader.first_failure())["item"] == "Each [1]"
    assert [reader.get(id) for id in (0, -5, 10**30, 3 * 5000)] == [None] * 4


def test_a_reader_copes_with_commits_made_after_it_began():
    playbook = plan(EACH, task("A"), task("B"))
    store = MemoryStore({"items": list(range(200))})
    conductor = Conductor.start(playbook, store.input(), EPOCH)
    conductor.advance(EPOCH, 200)
    store.commit(conductor.flush())
    reader = Reader(playbook, store)
    assert len(reader.instances("A", limit=1000)) < 200
    conductor.advance(EPOCH, 10_000)
    store.commit(conductor.flush())
    assert reader.detail(reader.instances("B", limit=1000)[-1])["playbookData"]["Each"]["index"] == 199


def test_the_list_that_is_most_of_the_input_is_not_stored_again():
    source = {"name": "first", "items": [f"item {n}" * 20 for n in range(500)]}
    result = run(EACH, task("Size", "set", value="{{ $.Each.returnData | length }}"), input=source, seed=1)
    assert stored_bytes(result) < len(dumps(source)) / 5
    assert instances(result, "Size")[499]["playbookData"]["Each"]["returnData"] == source["items"][499]
