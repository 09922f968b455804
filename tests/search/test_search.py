from fractions import Fraction

import pytest

from benchmarks.labelled import labelled
from proofcheck.certify.judge import Outcome, judge
from proofcheck.engine.decide import decide
from proofcheck.engine.job import Job
from proofcheck.meter import SECOND
from proofcheck.search.search import Search
from proofcheck.syntax.witnesses import to_json
from tests.helpers import statement

PRACTICE = labelled("practice")


def is_found(claim, work):
    search = Search(claim.statement, seed=0)
    search.run(work)
    assert all(judge(claim.statement, each.point).outcome == Outcome.BREAKS for each in search.checks.witnesses[:1])
    return bool(search.checks.witnesses)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("claims", "share"), [(PRACTICE, 0.9), (labelled("needles"), 0.85)], ids=["practice", "needles"]
)
def test_the_detection_rate_at_the_default_effort(claims, share):
    false = [each for each in claims if each.truth == "false"]
    missed = [each.id for each in false if not is_found(each, SECOND)]
    assert len(missed) <= (1 - share) * len(false), missed


@pytest.mark.slow
def test_no_true_claim_is_refuted():
    assert not [each.id for each in PRACTICE if each.truth != "false" and is_found(each, SECOND / 10)]


@pytest.mark.parametrize(
    ("claim", "simplest"),
    [
        (statement("log(1 + x) <= x - x**2/2", "x > 0"), {"x": "1"}),
        (statement("a*b*c < 1/27", ["a > 0", "b > 0", "c > 0", "a + b + c == 1"]), dict.fromkeys("abc", "1/3")),
        (statement("Sum(1/t, (t, 1, T)) <= 5", declare="T:int"), {"T": 83}),
        (statement("Sum(1, (t, 1, T)) == T", declare="T:int"), {"T": -1}),
        (statement("x*exp(-x) <= 0.367879441171442321595"), {"x": "1"}),
        (statement("x**2 != 2", "x > 0"), {"x": "sqrt(2)"}),
        (statement("1 > 2"), {}),
    ],
)
def test_the_simplest_witness(claim, simplest):
    assert to_json(decide(Job(claim)).simplest.point) == simplest


def test_the_smallest_dimension_and_a_visible_gap():
    finding = decide(Job(statement("inner(u, v)**2 >= norm(u)**2*norm(v)**2", declare="u:vector v:vector")))
    assert len(finding.simplest.point["u"]) == 2
    assert 0.005 <= finding.simplest.violation <= finding.worst.violation


def test_a_point_on_a_sphere_is_rational():
    claim = statement("(inner(u, v) - 0.3)**2 > 0.001", ["norm(u) == 1", "norm(v) == 1"], "u:vector v:vector")
    assert all(isinstance(x, Fraction) for vector in decide(Job(claim)).simplest.point.values() for x in vector)


def test_one_seed_gives_one_search():
    claim = statement("Sum(a[t], (t, 1, T))**2 <= T*Sum(a[t]**2, (t, 1, T))", "T >= 1", "T:int a:real[T]")

    def coverage(seed):
        search = Search(claim, seed)
        search.run(SECOND / 2)
        return search.floats.tally.coverage()

    assert coverage(1) == coverage(1) != coverage(2)


@pytest.mark.slow
def test_an_open_verdict_says_what_was_covered():
    finding = decide(
        Job(statement("sin(x*y)*cos(x) + cos(x*y)*sin(x) <= sin(x*y + x) + x*sin(y)**2/y", ["x > 0", "y >= 0"]))
    )
    assert finding.verdict == "unrefuted"
    assert finding.coverage.points > 100_000 and finding.coverage.closest_gap < 0.01
    assert finding.coverage.ranges["x"][0] < 1e-12 and finding.coverage.ranges["x"][1] > 1e12
    assert "y = 0" in finding.warnings[0] and "division by zero" in finding.warnings[0]


def test_a_claim_that_is_defined_nowhere_is_untested():
    finding = decide(Job(statement("Sum(a[t]**2, (t, 1, T + 1)) >= 0", "T >= 1", "T:int a:real[T]")))
    assert finding.verdict == "untested" and "undefined" in finding.reason
