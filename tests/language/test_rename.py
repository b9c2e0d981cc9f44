import json
from copy import deepcopy

import pytest

from engine.rename import rename_task
from engine.validation import compile_plan
from playbooks.catalog import catalog
from playbooks.examples import load_examples
from tests.support.documents import draw, merging, unnamed


def renamed(spec, new="New name"):
    document = draw(
        "Start > Old > Whole > Values > User", Whole=merging(), Values=merging(gather="$.Start"), User=spec
    )
    return rename_task(document, "Old", new, catalog())["tasks"][-1]["config"]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("{{ $.Old.x+$['Old'].y }}", "{{ $['New name'].x+$['New name'].y }}"),
        ('{% if $["Old"] %}', '{% if $["New name"] %}'),
        ("{{ $.A[?(@.Old == $.Old.x)] }}", "{{ $.A[?(@.Old == $['New name'].x)] }}"),
        ("{{ $['Old','A'] }}", "{{ $['New name','A'] }}"),
        ("{{ $.Whole.rawData[*].Old.Old }}", "{{ $.Whole.rawData[*]['New name'].Old }}"),
        ("unfinished {{ $.Old.x | ", "unfinished {{ $['New name'].x | "),
        ("Old $.Old {{ '$.Old' ~ $.Older ~ $.DataSource.Old ~ $.Values.rawData[0].Old }}", None),
        ("{# $.Old #}{% raw %}{{ $.Old }}{% endraw %}", None),
    ],
)
def test_in_templates(before, after):
    assert renamed(unnamed("set", value={"Old": [before]})) == {"value": {"Old": [after or before]}}


def test_a_plain_name_keeps_its_dot_and_quotes_are_escaped():
    assert renamed(unnamed("set", value="{{ $.Old }}"), "Né") == {"value": "{{ $.Né }}"}
    assert renamed(unnamed("set", value="{{ $.Old }}"), "it's") == {"value": "{{ $['it\\'s'] }}"}


def test_in_names_and_bare_paths():
    condition = renamed(merging("Old", "$.Old.returnData"))["condition"]
    assert (condition["taskName"], condition["dataJsonPath"]) == ("New name", "$['New name'].returnData")
    assert renamed(unnamed("split", lanes=["Old"])) == {"lanes": ["Old"]}


def test_in_code():
    code = """x = data["Old"]["Old"], data.get('Old'), "Old" in data, f"é{data['Old']}"\n"""
    rest = """y = "Old", mydata["Old"], x.data["Old"]  # data["Old"]\nunfinished("""
    expected = code.replace("Old", "New name").replace(']["New name"]', ']["Old"]')
    assert renamed(unnamed("code", code=code + rest)) == {"code": expected + rest}


def test_in_the_rest_of_an_unfinished_document():
    document = {
        "tasks": [{"name": "Old"}, {"inside": "Old", "type": [], "config": {"x": "{{ $.Old }}"}}, None],
        "links": [{"from": "Old", "port": "Old"}, 5],
        "pins": {"Old": {"returnData": "Old"}},
        "tests": [{"outcomes": [{"task": "Old"}], "results": {"Old": [[{"DataSource": 1, "Old": {}}]]}}],
    }
    before = deepcopy(document)
    expected = json.dumps(document).replace("Old", "New")
    expected = expected.replace('"port": "New"', '"port": "Old"').replace('Data": "New"', 'Data": "Old"')
    assert json.dumps(rename_task(document, "Old", "New", catalog())) == expected
    assert document == before


@pytest.mark.parametrize(("old", "new"), [("No", "B"), ("A", "Start"), ("A", " "), ("A", "DataSource")])
def test_a_bad_name_is_refused(old, new):
    with pytest.raises(ValueError, match=r"name|called"):
        rename_task(draw("Start > A"), old, new, catalog())


@pytest.mark.parametrize("example", load_examples(), ids=lambda example: example["id"])
def test_an_example_uses_no_old_name_once_all_are_changed(example):
    document = example["document"]
    for spec in example["document"]["tasks"]:
        document = rename_task(document, spec["name"], f"\\'\"]}}}} {spec['name']}", catalog())
    plan = compile_plan(document, catalog())
    assert {name for one in plan.tasks for _, name in one.settings.references} <= {
        "DataSource",
        *plan.by_name,
    }
