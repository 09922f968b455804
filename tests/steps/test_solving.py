"""Points that Z3 proposes, each judged by the certifier."""

import pytest

from proofcheck.certify.judge import Outcome
from proofcheck.core.terms import Apply, Name, Over
from proofcheck.core.types import FunctionType, Type
from proofcheck.steps.irrationals import TRUTH
from proofcheck.steps.solving import PointSolver, Solution
from proofcheck.steps.trials import judged

a, b, c = (Name(each, Type.REAL) for each in "abc")
n, t = Name("n", Type.INT), Name("t", Type.INT)
u, v = Name("u", Type.VECTOR), Name("v", Type.VECTOR)
A = Name("A", Type.MATRIX)
f = Name("f", FunctionType((Type.VECTOR,), Type.REAL))
r = Name("r", FunctionType((Type.INT,), Type.REAL))


def equal(left, right):
    return Apply("==", left, right)


def solutions(conditions):
    return list(PointSolver(0, 1).solutions(conditions, set(), 4))


@pytest.mark.parametrize(
    "conditions",
    [
        [equal(1 / a + 1 / b, 7 / c), equal(a * b, 12), equal(a + b, 7), c > 0],
        [equal(a * a, b), b > 2, b < 3],  # the first model may have an irrational root
        [equal(Apply("norm", u - v) ** 2, 4 * Apply("norm", u) ** 2), f(u) > f(v) + 1],
        [equal(Over("Sum", "t", r(t) ** 2, n - 1, n), 25), r(n) > 3, r(n - 1) > 2],
        [equal(r(t + 1), 2 * r(t)), r(t + 1) > r(0) + 5, r(0) > 0],
        [Apply("inner", u, A @ u) < -1, Apply("norm", u) <= 1],
        [(a <= 0) | (1 / a > 3), equal(a * a, 0)],  # undefined only where it is not used
        [Apply("log", a) > b, b > 1, a > 9],
    ],
)
def test_a_point_meets_the_conditions(conditions):
    outcomes = [judged(TRUTH, conditions, each.point).outcome for each in solutions(conditions)]
    assert Outcome.HOLDS in outcomes


@pytest.mark.parametrize("conditions", [[a * b > 1, a + b < 2, a > 0], [equal(u, v), f(u) > f(v)]])
def test_conditions_with_no_point_are_known_as_such(conditions):
    assert solutions(conditions) == [Solution(None, is_certain=True)]


def test_a_few_lengths_of_a_sum_do_not_rule_out_others():
    assert solutions([Over("Sum", "t", t, t - t, n) > 1000 + t]) == []


def test_a_point_with_rounded_values_is_not_certain():
    assert [each.is_certain for each in solutions([Apply("exp", a) > b, a > 1, b < 0])] == [False]
