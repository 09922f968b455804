"""An explanation's sentences say no more than was found."""

from fractions import Fraction
from types import SimpleNamespace

from proofcheck.core.terms import Number
from proofcheck.diagnose.explanation import Constant, Explanation, Threshold
from proofcheck.report.sentences import plain, sentences
from proofcheck.verdicts import Verdict
from tests.helpers import statement

POINT = {"x": Fraction(1)}


def first_sentence(show, **explained):
    part = SimpleNamespace(step=SimpleNamespace(statement=statement(show)))
    result = SimpleNamespace(explanation=Explanation(**explained), _part=part, witness=POINT)
    return "".join(map(plain, next(sentences(result))[1]))


def test_a_strict_bound_is_proved_with_its_best_constant_only_as_a_weak_one():
    best = Constant(Fraction(3), True, Fraction("1.99"), POINT, 2.0, Number(2), Verdict.PROVED)
    assert "with it, and with <= for <, the claim is proved" in first_sentence("4*x < 3*(1 + x**2)", constant=best)


def test_a_very_loose_bound_is_not_said_to_have_no_constant():
    best = Constant(Fraction(10**6), True, Fraction(9, 10), POINT, None)
    assert first_sentence("x <= 1000000", constant=best) == "no estimate"


def test_the_range_of_failures_holds_a_witness_at_its_edge():
    threshold = Threshold("x", 1.0, None, (0.0, 10.0), is_integer=False)
    assert first_sentence("x < 1", thresholds=(threshold,)).startswith("fails for about x >= 1 ")
