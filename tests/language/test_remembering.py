"""An expression is worked out again exactly when it could give another answer."""

import pytest

from engine.expressions import ExpressionError, PlainData, compile_template
from engine.expressions.remembering import remembering

HOSTS = [{"name": "a"}, {"name": "b"}]


def instances_see(*items):
    shared = {"DataSource": {"hosts": HOSTS}, "Fetch": {"returnData": HOSTS}}
    return [PlainData(shared | {"Each": {"returnData": item}}, 1000 * n) for n, item in enumerate(items)]


@pytest.mark.parametrize(
    ("expression", "times"),
    [
        ("$.DataSource.hosts[*].name", 1),
        ("$.Fetch.returnData[*].name", 1),
        ("$.Absent.returnData | default(7)", 1),
        ("$.Each.returnData", 3),
        ("$.Fetch.returnData if $.Each.returnData == 2 else 0", 3),
        ("$.Each", 4),
        ("$..returnData", 4),
        ("$.DataSource.hosts[?(@.name != $.Each.returnData)]", 4),
        ("now()", 4),
    ],
)
def test_the_answers_are_those_of_working_it_out_each_time(expression, times):
    render, calls = compile_template(f"{{{{ {expression} }}}}").render, []
    recall = remembering(lambda data: calls.append(data) or render(data))
    seen = instances_see(1, 1, True, 2)
    assert repr([recall(data) for data in seen]) == repr([render(data) for data in seen])
    assert len(calls) == times


def test_an_error_is_raised_each_time_and_spoils_no_later_answer():
    recall = remembering(compile_template("{{ 6 / $.Each.returnData }}").render)
    good, bad = instances_see(2, 0)
    for _ in range(2):
        assert recall(good) == 3
        with pytest.raises(ExpressionError, match="divides by zero"):
            recall(bad)
