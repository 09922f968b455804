"""Witnesses in numbers that an author respects."""

from fractions import Fraction

import pytest

from proofcheck.certify.judge import judge
from proofcheck.engine.decide import decide
from proofcheck.engine.job import Job
from proofcheck.search.extremes import oddness
from proofcheck.search.values import awkwardness
from tests.helpers import statement


def replayed(claim, point):
    return decide(Job(claim, suspects=(point,), suspects_only=True)).simplest.point


def exact(**texts):
    return {name: Fraction(each) for name, each in texts.items()}


@pytest.mark.parametrize(
    ("show", "assume", "stored"),
    [
        ("b >= 0.4", ["0 < b < 1"], exact(b="4e-19")),
        ("-u <= 3*eta", ["Abs(u) <= D", "u < 0", "eta >= 1", "D <= -u"], exact(u="-6.77e15", D="6.77e15", eta="1")),
        ("1/(1 - b) <= 20", ["c < b", "b < sqrt(c)", "c < 1"], exact(b="0.9999999999999949", c="0.99999999999999")),
        ("eta*G >= D", ["eta == 0.38*D", "G > 0"], exact(eta="51.5410814716756626", D="135.63442492546227", G="5e-7")),
    ],
)
def test_a_stored_witness_is_drawn_into_the_usual_range_and_then_stays(show, assume, stored):
    point = replayed(claim := statement(show, assume), stored)
    assert oddness(point) == 0 and judge(claim, point).counterexample
    assert replayed(claim, point) == point


def test_a_number_stays_as_small_as_the_failure_needs():
    point = replayed(statement("1/D <= 5000", ["D > 0"]), exact(D="8e-17"))
    assert Fraction(1, 20_000) <= point["D"] < Fraction(1, 5000)


def test_an_ordinary_witness_is_left_alone():
    stored = exact(x="7/10", y="999/1000")
    assert replayed(statement("x >= y"), stored) == stored


def test_a_short_spelling_does_not_make_an_extreme_number_plain():
    assert awkwardness(Fraction("8e-5")) < awkwardness(Fraction("8e-7"))
