"""Functions, sets and conditional means as researchers type them."""

import random
import re

import pytest

from proofcheck import BadInput, read_formula
from proofcheck.read.declarations import read_declarations
from proofcheck.syntax.latex import latex
from tests.formulas import WithObjects
from tests.helpers import declarations, statement
from tests.read.test_latex import rows

DECLARE = (
    "T:int n:int t:int H:filtration X:random_real Y:random_real Z:random_real W:random_real[T] g:random_vector[T] "
    "z:random_vector[T] i:random_int[T] xi:random_int x:vector y:vector F:function f:function[n] h:convex_function "
    "phi:real_function A:map K:convex_set"
)
DEFINE = [r"$G(u) = \frac1n \sum_j f_j(u)$"]


def first_hypothesis(typed):
    first, *others = typed.split(" ;; ")
    return statement("0 <= 1", [f"${first}$", *others], DECLARE, DEFINE).hypotheses[0]


@pytest.mark.parametrize(("typed", "meant"), rows("objects.txt"))
def test_a_hypothesis_is_read_as_meant_or_refused(typed, meant):
    if meant.startswith("!"):
        with pytest.raises(BadInput, match=re.escape(meant[1:])):
            first_hypothesis(typed)
    else:
        assert str(first_hypothesis(typed)) == meant


def random_terms(seed, count):
    formulas = WithObjects(random.Random(seed))
    names = read_declarations(declarations(formulas.DECLARE), {}).values()
    for _ in range(count):
        for text in (formulas.real(3), formulas.condition(3, [])):
            yield read_formula(text, *names), names


@pytest.mark.parametrize(("seed", "count"), [(0, 25), pytest.param(1, 600, marks=pytest.mark.slow)])
def test_random_formulas_are_read_back_from_their_latex_unchanged(seed, count):
    for term, names in random_terms(seed, count):
        assert read_formula(f"${latex(term)}$", *names) == term, latex(term)
