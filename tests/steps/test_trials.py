"""The questions that are asked about a step."""

import math

import pytest

from proofcheck.claims.premises import Deduction
from proofcheck.core.terms import Name, Over
from proofcheck.core.types import Type
from proofcheck.steps.attempts import Attempts
from proofcheck.steps.trials import Trials

x, k, n = Name("x", Type.REAL), Name("k", Type.INT), Name("n", Type.INT)


@pytest.mark.parametrize("goal", [k / x > 0, Over("ForAll", "k", k / x > 0, 1, n), (1 / x > 0) | ~(x < 1)], ids=str)
def test_any_condition_has_an_example_just_where_it_is_defined(goal):
    trials = Trials(Deduction(goal), 0, 1, Attempts(1, math.inf))
    assert trials.example(goal, [n >= 1, x > 0])["x"] > 0
    assert trials.example(goal, [n >= 1, x >= 0, x <= 0]) is None
