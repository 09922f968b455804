"""Integrals, series, extremes over reals, derivatives and orders of growth in LaTeX."""

import random
import re
from contextlib import suppress

import pytest

from proofcheck import BadInput, Eq, check, read_claim, read_formula
from proofcheck.core.terms import Call, Name
from proofcheck.read.declarations import read_declarations
from proofcheck.syntax.latex import latex
from proofcheck.syntax.mathml import mathml
from tests.helpers import declarations
from tests.read.test_latex import mangled, rows

ROWS = [(declare.strip("-"), *re.split("  +", rest)) for declare, rest in rows("calculus.txt")]
READ = [each for each in ROWS if each[2][0] != "!"]


def read(formula, declare=""):
    defined = Eq(Call(Name("f"), Name("z")), Name("z") ** 2)
    return read_formula(formula, *read_declarations(declarations(declare), {}).values(), defined)


@pytest.mark.parametrize(("declare", "typed", "meant"), ROWS)
def test_a_formula_is_read_as_meant_or_refused(declare, typed, meant):
    if meant.startswith("!"):
        with pytest.raises(BadInput, match=re.escape(meant[1:])):
            read(f"${typed}$", declare)
    else:
        assert str(read(f"${typed}$", declare)) == meant


@pytest.mark.parametrize(("declare", "typed", "meant"), READ)
def test_what_is_printed_is_read_back(declare, typed, meant):
    term = read(f"${typed}$", declare)
    assert str(read(f"${latex(term)}$", declare)) == meant, latex(term)
    assert "\\" not in re.sub("<annotation.*</annotation>", "", mathml(term))


@pytest.mark.parametrize(
    ("plain", "printed"),
    [
        ("Integral(x + 1, (x, 0, oo))*x", r"\left( \int_{0}^{\infty} (x + 1) \,\mathrm{d}x \right) x"),
        ("Sum(1/k**2, (k, 1, oo))", r"\sum_{k=1}^{\infty} \frac{1}{k^{2}}"),
        ("Inf(x*c, (x, 0, oo))", r"\inf_{x \in [0, \infty)} (x c)"),
        ("Sup(t, (t, 1, T))", r"\sup_{t \in \mathbb{R},\, t \in [1, T]} t"),
        ("deriv(f, x)", "f'(x)"),
    ],
)
def test_the_printer_writes_the_usual_notation(plain, printed):
    assert latex(read(plain)) == printed
    assert read(f"${printed}$") == read(plain)


@pytest.mark.parametrize("show", [r"$\int_0^1 y \, dx \le 1$", r"$\frac{d}{dx}(x y) \le 1$"])
def test_a_name_that_is_defined_by_the_variable_is_refused(show):
    with pytest.raises(BadInput, match="changes with x"):
        read_claim(show, define="y = x**2")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("show", "verdict"),
    [
        (r"\max_{0 \le m \le 1} m(1-m) \le 0", "refuted"),
        (r"\int_0^1 x \, dx = \frac12", "proved"),
        (r"\frac{d}{dx} f(x) = 3x^2", "proved"),
        (r"f'(x) = 2x^2", "refuted"),
        (r"T + 1 \lesssim T \lesssim T^2", "proved"),
        (r"T \le T^2 \lesssim T", "refuted"),
        (r"2T + 1 = \Theta(T)", "proved"),
        (r"T \gtrsim T^2", "refuted"),
    ],
)
def test_verdicts(show, verdict):
    claim = read_claim(f"${show}$", declare={"T": "int"}, define="f(z) = z**3", assume=["T >= 1"] * ("T" in show))
    verdicts = {each.verdict for each in check(claim)}
    assert verdict in verdicts and verdicts <= {verdict, "proved"}


@pytest.mark.slow
def test_mangled_latex_gives_a_term_or_bad_input():
    rng, formulas = random.Random(0), [typed for _, typed, _ in ROWS]
    for _ in range(3000):
        with suppress(BadInput):
            latex(read(f"${mangled(rng, formulas)}$", "T:int a:real[T] u:vector phi:real_function"))
