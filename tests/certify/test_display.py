"""The sides of a relation that fails, as text."""

from fractions import Fraction

import pytest
from flint import arb, ctx, fmpq

from proofcheck.certify.display import shown_sides
from proofcheck.certify.judge import judge
from proofcheck.certify.numbers import Ball
from proofcheck.core.points import Drawn
from proofcheck.report.evidence import sides
from proofcheck.report.typeset import side
from tests.helpers import statement


def between(low, high):
    return Ball(arb(low).union(arb(high)))


@pytest.mark.parametrize(
    ("left", "right", "texts"),
    [
        (between(-114.36, 0), fmpq(-147), ("≥ -115", "-147")),
        (between(-114.36, 0), fmpq(-11437, 100), ("≥ -114.3601", "-11437/100")),
        (between(-1, 0.995), between(2.05, 9), ("≤ 1", "≥ 2")),
        (between(0.4566, 0.4628), fmpq(1, 2), ("≈ 0.4597 ± 0.0032", "1/2")),
        (between(1.05e-20, 5e-20), fmpq(0), ("≥ 1e-20", "0")),
        (between(-1e-50, 1e-50), fmpq(1), ("≈ 0", "1")),
        ((between(1.05, 5), between(-1.55, 1.55)), fmpq(0), ("[≥ 1, ≈ -1.6 … 1.6]", "0")),
    ],
)
def test_a_side_that_is_roughly_known_is_a_bound_that_shows_the_failure(left, right, texts):
    with ctx.workprec(192):
        assert shown_sides(left, right) == texts


def test_a_bounded_mean_in_words_and_in_latex():
    claim = statement("E(sin(X)) >= 2", "drawn(X, Normal(0, 1))", "X:random_real")
    found = judge(claim, {"X": Drawn(claim.randomness.laws["X"], 1)}).counterexample
    assert (sides(found), side(found.left)) == ("left ≤ 1.01, right = 2", r"\le 1.01")


def test_a_tower_of_powers_is_shown():
    assert judge(statement("exp(exp(x)) <= 1"), {"x": Fraction(120)}).counterexample.left.startswith("≈ ")
