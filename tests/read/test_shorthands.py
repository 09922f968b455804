"""What people type for short is read if it has one meaning."""

import re

import pytest

from proofcheck import BadInput, check, read_claim
from tests.helpers import statement
from tests.read.tables import DECLARED, SHORTHANDS


@pytest.mark.parametrize(("names", "typed", "meant"), SHORTHANDS)
def test_a_shorthand_is_read_as_meant_or_refused(names, typed, meant):
    if meant.startswith("!"):
        with pytest.raises(BadInput, match=re.escape(meant[1:])):
            statement(typed, declare=DECLARED[names])
    else:
        assert str(statement(typed, declare=DECLARED[names]).goal) == meant


@pytest.mark.parametrize(
    ("show", "declare", "define", "meant"),
    [
        ("abs(x) > ln(x, 2)", "", ["abs(z) = z", "ln(u, v) = u"], "abs(x) > ln(x, 2)"),
        ("max + sum > 2ln", "", [], "max + sum > 2*ln"),
        ("E[T] > 0", "T:int E:real[T]", [], "E[T] > 0"),
        ("$V[X] > 0$", "X:random_int V:real[9]", [], "V[X] > 0"),
        (r"$p \wedge x > 0$", "", ["p = x < 1"], "p and x > 0"),
        (r"$p \wedge x > 0$", "", ["p = x + 1"], "Min(p, x) > 0"),
        ("$h(1) > 0$", "x:vector", ["$h(x) = |x|$"], "h(1) > 0"),
        ("$h(1) > 0$", "", [r"$h(x) = x \wedge 1$"], "h(1) > 0"),
    ],
)
def test_a_claims_own_names_come_first(show, declare, define, meant):
    assert str(statement(show, [], declare, define).goal) == meant


@pytest.mark.parametrize(
    ("show", "declare", "message"),
    [
        ("$x < 1e-3$", "e:real", "a power of ten"),
        ("abs(x) > 0", "abs:real", "not a function"),
        ("norm(x) > 0", "x:real", "expected a vector"),
        (r"$\sum_t a_t b_t > 0$", "T:int n:int a:real[T] b:real[n]", "one up to n"),
        (r"$\sum_t x_t > 0$", "T:int a:real[T] x:real[T+1]", "one up to T"),
    ],
)
def test_a_declaration_can_stop_a_shorthand(show, declare, message):
    with pytest.raises(BadInput, match=message):
        statement(show, declare=declare)


def test_an_implied_vector_has_any_dimension():
    typed = r"$\langle x, y\rangle^2 = \|x\|^2 \|y\|^2$"
    assert statement(typed).meaning == statement(typed, declare="x:vector y:vector").meaning
    assert check(read_claim(typed))["claim"].verdict == "refuted"


@pytest.mark.parametrize(
    ("show", "part"),
    [
        ("x <= Abs(x, x) <= x**2 + 1", "Abs(x, x)"),
        ("x <= 1 + 2*log2(x, x)", "log2(x, x)"),
        ("x <= 1 + (x < 2)", "x < 2"),
        (r"$x \le 1 + \sin(x, x)$", r"\sin(x, x)"),
    ],
)
def test_an_error_points_at_the_offending_part(show, part):
    with pytest.raises(BadInput) as caught:
        statement(show)
    assert show[caught.value.place.start : caught.value.place.end] == part


def test_a_range_in_brackets_covers_the_hypothesis_before_it():
    read = statement("a[1] <= 1", [r"$a_t \le 1 \quad (t = 1, \dots, T)$"], "T:int a:real[T]")
    assert list(map(str, read.hypotheses)) == ["ForAll(a[t] <= 1, (t, 1, T))"]
