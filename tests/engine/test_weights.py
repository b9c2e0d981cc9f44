"""Values that share parts are never written out whole by surprise."""

import json

from hypothesis import given, settings
from hypothesis import strategies as st

from engine import weights
from engine.values import dumps
from tests.engine.building import instances, run
from tests.support.documents import each, merge, task

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
)
VAST = [[["x" * 1000] * 1000] * 1000] * 1000


@settings(derandomize=True, max_examples=150, deadline=None)
@given(VALUES, st.integers(0, 60))
def test_the_parts_make_the_same_text(value, most):
    before, (weights._PART_BYTES, weights._AT_ONCE) = (weights._PART_BYTES, weights._AT_ONCE), (most + 6, 2)
    try:
        assert "".join(weights.dumps_in_parts(value)) == dumps(value)
    finally:
        weights._PART_BYTES, weights._AT_ONCE = before


@settings(derandomize=True, max_examples=150, deadline=None)
@given(VALUES)
def test_what_fits_is_given_and_what_does_not_is_refused(value):
    text = dumps(value)
    assert json.loads(weights.dumps_within(value, len(text) + 1)) == value
    assert weights.dumps_within(value, len(text) - 1) is None


def test_a_terabyte_is_refused_and_can_be_streamed():
    assert weights.dumps_within(VAST, 8 << 20) is None
    parts = weights.dumps_in_parts(VAST)
    assert max(len(next(parts)) for _ in range(20)) < 8 << 20


def test_a_call_is_refused_settings_that_would_be_vast():
    source = {"items": list(range(2000)), "text": "x" * 1_000_000}
    result = run(each(), merge("All"), task("Send", "call", value="{{ $.All.rawData }}"), input=source)
    assert "larger than the limit" in instances(result, "Send")[0]["error"]["message"]
