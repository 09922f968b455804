"""Claims that fail only at long horizons."""

from fractions import Fraction

import pytest

from benchmarks.labelled import labelled
from proofcheck.certify.judge import Outcome, judge
from proofcheck.meter import SECOND
from proofcheck.search.search import Search
from tests.helpers import as_cases, statement

SEQUENCE = "T:int a:real[T]"


@pytest.mark.parametrize("claim", as_cases([each for each in labelled("long") if each.id != "carlson"], ["hardy-3"]))
def test_a_closing_gap_is_followed_to_a_counterexample(claim):
    search = Search(claim.statement, seed=0)
    search.go_long(1)
    assert search.checks.witnesses[0].point["T"] > 100


def test_a_gap_that_closes_too_slowly_costs_little():
    search = Search(
        statement("Sum((Sum(a[s], (s, 1, t))/t)**2, (t, 1, T)) <= 4*Sum(a[t]**2, (t, 1, T))", [], SEQUENCE), 0
    )
    search.go_long(1)
    assert not search.is_settled and 0 < search.meter.spent < SECOND / 5


def test_a_range_that_grows_downwards_is_followed():
    search = Search(statement("Sum(1/(1 - k), (k, m, 0)) <= 7", ["m <= -1"], "m:int"), 0)
    search.go_long(1)
    assert search.checks.witnesses[0].point["m"] < -600


def test_the_size_of_an_array_is_no_horizon():
    search = Search(statement("Sum(norm(v)/k, (k, 1, d)) <= 7*norm(v) + 1", [], "d:int v:vector(d)"), 0)
    search.go_long(1)
    assert not search.kernels


@pytest.mark.parametrize(("extra", "outcome"), [(0, Outcome.HOLDS), (1, Outcome.BREAKS)])
def test_sums_to_a_fixed_end_are_certified_in_linear_time(extra, outcome):
    tails = f"Sum(Sum(a[s], (s, t, T)), (t, 1, T)) == Sum(s*a[s], (s, 1, T)) + {extra}"
    point = {"T": 2000, "a": tuple(Fraction(k * k % 7) for k in range(2000))}
    assert judge(statement(tails, [], SEQUENCE), point, steps=60_000).outcome == outcome
