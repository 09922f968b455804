"""No repair empties the claim that it mends."""

import pytest

from proofcheck import explain, read_claim
from proofcheck.diagnose.edits import outside, shifts
from proofcheck.diagnose.explanation import Threshold
from tests.helpers import statement

RATES, SCALES, COUNTS = (1e-4, 0.9999), (1e-4, 1e4), (1, 4096)


@pytest.mark.parametrize(
    ("low", "high", "tried", "first"),
    [
        (2, None, COUNTS, None),
        (17, None, COUNTS, None),
        (2, None, (-1024, 4096), None),
        (None, 2, COUNTS, "x >= 3"),
        (7, None, (1, 10), "x <= 6"),
        (None, 9, (1, 10), None),
        (0.414, None, RATES, "x <= 0.414"),
        (0.03, None, RATES, None),
        (None, 0.9, RATES, "x >= 0.9"),
        (None, 0.9995, RATES, None),
        (0.002, None, SCALES, None),
        (0.5, None, SCALES, "x <= 0.5"),
        (None, 5000.0, SCALES, "x >= 5000"),
    ],
)
def test_a_bound_is_offered_only_if_it_leaves_a_range_of_some_use(low, high, tried, first):
    threshold = Threshold("x", low, high, tried, is_integer=type(tried[0]) is int)
    assert next(map(str, outside(threshold)), None) == first


@pytest.mark.slow
@pytest.mark.parametrize(
    ("show", "assume", "declare"),
    [
        ("T**2 <= T", ["T >= 1"], {"T": "int"}),
        ("x**2 <= x", ["x >= 1"], {}),
        ("t**2 >= T*t", ["1 <= t <= T"], {"t": "int", "T": "int"}),
    ],
)
def test_no_name_is_pinned(show, assume, declare):
    found = explain(read_claim(show, assume=assume, declare=declare), jobs=1)["claim"].explanation
    assert [each.assume for each in found.repairs if each.assume is not None] == []


def test_no_index_is_moved_so_that_a_sum_is_always_empty():
    claim = statement("Sum(s, (s, t[i - 1], t[i] - 1)) <= 0", [], "n:int i:int t:int[n]")
    moved = [str(each) for each in shifts(claim)]
    assert "Sum(s, (s, t[i - 1], t[i])) <= 0" in moved and "Sum(s, (s, t[i], t[i] - 1)) <= 0" not in moved
