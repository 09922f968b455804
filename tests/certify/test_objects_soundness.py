"""Claims about functions, sets and fields that were once given a wrong verdict."""

from fractions import Fraction as Q

import pytest

from proofcheck.certify.judge import Outcome, judge
from proofcheck.core.points import Function
from proofcheck.errors import BadInput
from tests.helpers import statement

VECTORS = "w:vector x:vector"


@pytest.mark.parametrize(
    ("show", "rule"),
    [
        ("lipschitz(F, norm(w, oo)) and F(x) >= 0", "norm(w*z)"),
        ("convex(F) or F(x) >= 0", "inner(x, w*z*z)"),
        ("lipschitz(F, 1) and F(t) >= 0", "norm(w + z)"),
        ("lipschitz(F, 2*norm(w, oo)) and G(x) >= 0", "2*G(z)"),
    ],
)
def test_a_property_is_not_of_a_function_that_takes_another_argument_than_its_calls(show, rule):
    with pytest.raises(BadInput, match="of a real or of a vector"):
        statement(show, declare=VECTORS, define=[f"F(z) = {rule}", "G(z) = norm(w*z)"])


@pytest.mark.parametrize(
    ("show", "rule"),
    [
        ("lipschitz(F, norm(w, oo)) and F(x) >= 0", "norm(diag(w) @ z)"),
        ("convex(F) and F(t) >= F(0)", "norm(x + z*w)"),
        ("convex(F) and F(t) >= F(0)", "norm(w + z*ones(dim(w)))"),
        ("lipschitz(F, 1) and norm(F(x)) <= norm(x)", "Max(z, 0)"),
    ],
)
def test_calls_that_agree_with_the_property_are_accepted(show, rule):
    statement(show, declare=VECTORS, define=[f"F(z) = {rule}"])


def test_a_parameter_that_is_declared_as_a_vector_is_not_taken_as_a_real():
    with pytest.raises(BadInput, match="of a real or of a vector"):
        statement("lipschitz(F, norm(w, oo))", ["norm(x) <= 1"], declare=VECTORS, define=["F(x) = norm(w*x)"])
    statement("convex(F)", ["norm(x) <= 1"], declare=VECTORS, define=["F(x) = x**2"])


def test_a_pole_of_the_closed_form_does_not_make_a_prox_undefined():
    zero = (Q(0),)
    parabola = Function(Q(0), zero, Q(-1), zero, square=((Q(2), (Q(1),), Q(0)),))
    found = judge(statement("prox(F, x, 1) == x", declare="F:function x:vector"), {"F": parabola, "x": zero})
    assert found.outcome in (Outcome.HOLDS, Outcome.UNDECIDED)
