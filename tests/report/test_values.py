"""The values of defined terms at a witness."""

from fractions import Fraction
from types import SimpleNamespace

from proofcheck.certify.judge import judge
from proofcheck.core.points import Table
from proofcheck.report.values import defined_values
from proofcheck.verdicts import Finding, Verdict
from tests.helpers import statement

HALF = Fraction(1, 2)
MOMENTUM = ["m[0] = 0", "m[t] = b*m[t - 1] + g[t]", "alpha = sqrt(m[T])"]


def values(claim, **point):
    finding = Finding(Verdict.REFUTED, judge(claim, point).counterexample)
    assert finding.simplest
    result = SimpleNamespace(_part=SimpleNamespace(step=SimpleNamespace(statement=claim)), _finding=finding)
    return [f"{term}: {text}" for term, text in defined_values(result)]


def momentum(horizon):
    claim = statement("alpha <= 1", [], "T:int g:real[T]", MOMENTUM)
    return values(claim, T=horizon, b=HALF, g=(Fraction(1),) * horizon)


def test_each_value_follows_those_that_it_depends_on():
    assert momentum(2) == ["m[0]: 0", "m[1]: 1", "m[2]: 3/2", "alpha: ≈ 1.22474"]


def test_a_long_horizon_keeps_its_last_terms():
    found = momentum(40)
    assert len(found) == 12 and found[-2:] == ["m[40]: ≈ 2.00000", "alpha: ≈ 1.41421"]


def test_an_evaluation_that_is_cut_short_gives_nothing():
    assert momentum(8000) == []


def test_a_vector_is_a_list():
    claim = statement("norm(w) <= 1", [], "u:vector", ["w = 2*u"])
    assert values(claim, u=(HALF, Fraction(3))) == ["w: [1, 6]"]


def test_a_random_term_is_left_out_and_its_mean_is_not():
    claim = statement("Y <= mu", [], "X:random_real", ["Y = 2*X", "mu = E(Y)"])
    assert values(claim, X=Table((HALF, HALF), (Fraction(0), Fraction(3)))) == ["mu: 3"]
