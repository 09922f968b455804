"""The questions that are asked about a step."""

import math

import pytest

from proofcheck.claims.premises import Deduction
from proofcheck.core.terms import Name, Over
from proofcheck.core.types import Type
from proofcheck.steps.attempts import Attempts
from proofcheck.steps.trials import Trials
from tests.paper.papers import findings, lemma, write

x, k, n = Name("x", Type.REAL), Name("k", Type.INT), Name("n", Type.INT)


@pytest.mark.parametrize("goal", [k / x > 0, Over("ForAll", "k", k / x > 0, 1, n), (1 / x > 0) | ~(x < 1)], ids=str)
def test_any_condition_has_an_example_just_where_it_is_defined(goal):
    trials = Trials(Deduction(goal), 0, 1, Attempts(1, math.inf))
    assert trials.example(goal, [n >= 1, x > 0])["x"] > 0
    assert trials.example(goal, [n >= 1, x >= 0, x <= 0]) is None


def test_a_point_meets_definitions_that_rest_on_each_other(tmp_path):
    setting = (
        r"Let $0 < p \le 1$, $b = p/(2 - p)$, $\gamma > 0$, $\nu = \gamma/b$, $\rho = 8 b \gamma/p^2 + 2\nu$ and "
        r"$L^2 = \frac{1}{n}\sum_{i=1}^n L_i^2$, where $\gamma + \nu (1 - b)^2 \le \nu$. "
    )
    found = findings(write(tmp_path, lemma(setting + r"Then \[ \rho L^2 + \gamma \le \nu L^2 p . \]")))["L"]
    assert found.simplest and len(found.premises) == 8
