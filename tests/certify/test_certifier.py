from fractions import Fraction

import pytest

from proofcheck import sqrt
from proofcheck.certify.judge import Outcome, judge
from tests.helpers import statement

HOLDS, BREAKS, UNDEFINED = Outcome.HOLDS, Outcome.BREAKS, Outcome.UNDEFINED


@pytest.mark.parametrize(
    ("show", "outcome"),
    [
        ("log(1 + 1e-10) > 0", HOLDS),
        ("log(1 + 1e-13) <= 1e-14", BREAKS),
        ("Max(log(1 + 1e-10), 1e-11) > 5e-11", HOLDS),
        ("exp(2**-40) <= 1 + 2**-40", BREAKS),
        ("0.1 + 0.2 <= 0.3", HOLDS),
        ("1.00000000000000000001 == 1", BREAKS),
        ("1e-400 > 0", HOLDS),
        ("2**-70 == 2**-71", BREAKS),
        ("sqrt(2)**2 != 2", BREAKS),
        ("sqrt(2) + sqrt(3) == sqrt(5 + 2*sqrt(6))", HOLDS),
        ("sqrt(2) + sqrt(3) == sqrt(5 + 2*sqrt(6)) + 1e-200", BREAKS),
        ("sin(1)**2 + cos(1)**2 < 1", Outcome.TOO_CLOSE),
        ("floor(sin(1)**2 + cos(1)**2 - 1e-200) == 0", HOLDS),
        ("tanh(10**6) < 1", Outcome.TOO_CLOSE),
        ("Sum(k, (k, 5, 2)) == 0", HOLDS),
        ("Product(k, (k, 5, 2)) == 1", HOLDS),
        ("MaxOver(k, (k, 5, 2)) <= 0", UNDEFINED),
        ("Sum(0**(3 - k), (k, 1, 3)) == 1", HOLDS),
        ("Sum(1/(k*(k + 1)), (k, -3, 200)) < 1", UNDEFINED),
        ("Sum(k, (k, 1, 1/2)) == 0", UNDEFINED),
        ("0/0 == 1", UNDEFINED),
        ("0*log(0) == 0", UNDEFINED),
        ("1/(1 + 1/0) == 0", UNDEFINED),
        ("Abs(sqrt(-4)) == 2", UNDEFINED),
        ("sqrt(-1)**0 == 1", UNDEFINED),
        ("(-8)**(1/3) == -2", UNDEFINED),
        ("0**-1 > 0", UNDEFINED),
        ("0**0 == 1", HOLDS),
        ("factorial(1/2) > 0", UNDEFINED),
        ("binomial(1/2, 2) == -1/8", HOLDS),
        ("binomial(3, 1/2) > 0", UNDEFINED),
        ("1 > 2 and 1/0 > 0", BREAKS),
        ("1/0 > 0 or 1 < 2", UNDEFINED),
        ("(1 if 1 < 2 else 1/0) == 1", HOLDS),
        ("ForAll(1/(2 - k) < 0, (k, 1, 2))", BREAKS),
        ("(1/2)**Max(9**12, 0) > 0", HOLDS),
        ("9**Max(9**9, 0) < 10", BREAKS),
        ("Sum(1, (k, 1, Max(10**18, 0))) < 0", Outcome.UNDECIDED),
    ],
)
def test_closed_formulas(show, outcome):
    assert judge(statement(show), {}).outcome == outcome


@pytest.mark.parametrize(
    "point",
    [
        {"T": 2, "g": ((Fraction(1),),)},
        {"T": Fraction(1), "g": ((Fraction(1),),)},
        {"T": 2, "g": ((Fraction(1),), (Fraction(1), Fraction(1)))},
        {"T": 1, "g": ((),)},
        {"T": 1, "g": ((1.0,),)},
        {"T": True, "g": ((Fraction(1),),)},
        {"T": 1},
    ],
)
def test_an_ill_formed_point_breaks_nothing(point):
    assert judge(statement("norm(g[1]) < 0", declare="T:int g:vector[T]"), point).outcome == Outcome.INADMISSIBLE


def test_an_index_does_not_wrap_around():
    assert judge(statement("a[0] < 0", declare="a:real[1]"), {"a": (Fraction(1),)}).outcome == UNDEFINED


def test_a_closed_form_can_tie():
    root = sqrt(Fraction(3, 2))
    assert judge(statement("x*y < 3/2", "x**2 + y**2 == 3"), {"x": root, "y": root}).outcome == BREAKS


@pytest.mark.parametrize("base", ["1/2", "-1/2", "0", "3"])
def test_a_long_discounted_sum_inside_a_sum_equals_its_recurrence(base):
    show = "Sum(Sum(t*b**(t - s)/s, (s, 1, t)), (t, 1, 70)) == Sum(t*m[t], (t, 1, 70))"
    claim = statement(show, define=["m[0] = 0", "m[t] = b*m[t-1] + 1/t"])
    assert judge(claim, {"b": Fraction(base)}).outcome == HOLDS


def test_a_discounted_sum_inside_a_sum_takes_linear_work():
    claim = statement("Sum(Sum(0.9**(t - s)/s, (s, 1, t)), (t, 1, T)) > 0", declare="T:int")
    assert judge(claim, {"T": 5000}).steps < 11 * judge(claim, {"T": 500}).steps


def test_a_name_that_cancels_in_a_discount_must_still_have_a_value():
    claim = statement("Sum(Sum(2**(t - s + c - c), (s, 1, 50)), (t, 1, 1)) < 0", define=["c = 1/x"])
    assert judge(claim, {"x": Fraction(0)}).outcome == UNDEFINED
