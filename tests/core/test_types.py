"""A term has its type from the moment it is built, and stays a SymPy expression."""

import pickle

import pytest
import sympy

from proofcheck import BadInput, Sum, defined, exp, functions, grad, inner, integers, matrices, norm, reals, vectors
from proofcheck.core.definitions import Variable
from proofcheck.core.operations import OPERATIONS, primitive
from proofcheck.core.statement import Statement
from proofcheck.core.terms import Name
from proofcheck.core.types import FunctionType, SetType, Type
from proofcheck.meter import SECOND
from proofcheck.prove.prover import prove
from proofcheck.prove.request import Request
from tests.helpers import statement

x, (n, t), u, F = reals("x"), integers("n t"), vectors("u"), functions("F")
g = vectors("g", length=n)
A = matrices("A", size=n + 1, symmetric=True)


@pytest.mark.parametrize(
    ("term", "type"),
    [
        (n * n - 2, Type.INT),
        (n / 2, Type.REAL),
        (n**-1, Type.REAL),
        (0 * x, Type.ZERO),
        (Sum(x * g[t], (t, 1, n)) + 0, Type.VECTOR),
        (F(grad(F, u)), Type.REAL),
        (2 * A @ A, Type.MATRIX),
        (exp(u) * u + x, Type.VECTOR),
        (defined("m")[t] * x, Type.UNKNOWN),
        (norm(defined("m")[t]) > 0, Type.BOOL),
    ],
    ids=str,
)
def test_a_term_has_a_type_and_survives_sympy_and_pickling(term, type):
    assert isinstance(term, sympy.Expr) and term.type == type
    for copy in (term.func(*term.args), pickle.loads(pickle.dumps(term)), term.xreplace({sympy.Symbol("q"): 1})):
        assert copy == term and copy.type == type


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: A + x, "a matrix is added to a number"),
        (lambda: u + A, "a vector is added to a matrix"),
        (lambda: A * A, "the matrix product"),
        (lambda: exp(A), "expected a number"),
        (lambda: inner(u, x), "expected a vector"),
        (lambda: norm(g), "g is a sequence"),
        (lambda: x[1], "x is not a sequence"),
        (lambda: F(u, u), "wrong number of arguments"),
        (lambda: (x > 0) & x, "expected a condition"),
    ],
)
def test_an_ill_typed_term_cannot_be_built(build, message):
    with pytest.raises(BadInput, match=message):
        build()


def test_a_recurrence_gets_the_least_type_that_fits():
    define = [
        "k[0] = 0",
        "k[t] = k[t-1] + 1",
        "h[0] = 1",
        "h[t] = h[t-1]/2",
        "m[0] = 0",
        "m[t] = twice(m[t-1]) + u",
        "twice(z) = 2*z",
    ]
    names = statement("k[T] + twice(h[T]) <= norm(m[T])", declare="T:int u:vector", define=define).names
    assert [names[each].type.item for each in "khm"] == [Type.INT, Type.REAL, Type.VECTOR]


def test_the_prover_knows_only_congruence_of_an_uninterpreted_function_or_a_set():
    types = {
        "h": FunctionType((Type.REAL, Type.VECTOR), Type.REAL),
        "K": SetType(Type.VECTOR),
        "x": Type.REAL,
        "u": Type.VECTOR,
    }
    h, K, x, u = map(Name, types)

    def is_proved(goal, *hypotheses):
        claim = Statement({name: Variable(name, type) for name, type in types.items()}, {}, hypotheses, goal)
        return prove(Request(claim, work=SECOND / 5)).proof is not None

    assert is_proved(h(x + x, u) * h(2 * x, u) >= 0) and not is_proved(h(x, u) * h(2 * x, u) >= 0)
    assert is_proved(x > 0, K(u), ~K(u) | (x > 1)) and not is_proved(x > 0, K(2 * u), ~K(u) | (x > 1))


def test_an_operation_that_lacks_a_rule_cannot_be_defined():
    with pytest.raises(TypeError, match="lacks a rule"):
        primitive("acosh", (Type.REAL,), Type.REAL, mpmath="mp.acosh({0})")
    assert "acosh" not in OPERATIONS
