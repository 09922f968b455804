"""A finite model has its outcomes along an axis."""

import random
from fractions import Fraction

import pytest

from proofcheck.certify.judge import Outcome, judge
from proofcheck.diagnose.sides import sides_at
from proofcheck.kernels.backends.llvm import host
from proofcheck.kernels.kernel import Kernel
from proofcheck.kernels.layout import Row
from proofcheck.kernels.prepare.prepared import Prepared
from proofcheck.meter import SECOND
from proofcheck.search.models.designs import Design
from proofcheck.search.models.finite_model import FiniteModel
from proofcheck.search.models.model_search import ModelSearch
from tests.agreement import results_at
from tests.helpers import statement

CLAIM = statement(
    "Sum(Var(x[t]) + E(exp(d*Sum(b**(t - s)*x[s], (s, 1, t)))), (t, 1, T)) <= P(x[T] > Y) + E(sin(x[T])/(1 + w[T]**2))",
    ["martingale_difference(r)"],
    "T:int r:random_real[T] Y:random_real",
    [
        "x[0] = Y",
        "x[t] = tanh(x[t-1] - E(x[t-1])) + r[t]*w[t-1]",
        "w[0] = 1",
        "w[t] = w[t-1]*cos(x[t])",
        "d = Y - E(Y)",
    ],
)


def model(faces, rounds):
    return FiniteModel(CLAIM, Design(faces, rounds, True))


@pytest.mark.parametrize(("faces", "rounds"), [(1, 0), (2, 1), (2, 2), (3, 1)])
@pytest.mark.parametrize("careful", [False, True])
def test_the_kernel_the_model_and_the_table_give_the_same_sides(faces, rounds, careful):
    finite, rng = model(faces, rounds), random.Random(0)

    def number():
        return Fraction(rng.randint(1, 6), 16)

    variables = finite.statement.variables.values()
    point = {e.name: number() if e.length is None else (number(), -number(), number()) for e in variables} | {"T": 3}
    lifted = finite.lifted(point)
    assert judge(CLAIM, lifted).outcome in (Outcome.HOLDS, Outcome.BREAKS)
    in_floats = results_at(Kernel(Prepared(finite.statement), 1, host(), careful), point)[[Row.LEFT, Row.RIGHT]]
    assert sides_at(finite.statement, point) == pytest.approx(sides_at(CLAIM, lifted))
    assert tuple(in_floats) == pytest.approx(sides_at(CLAIM, lifted))


def test_more_outcomes_bring_no_copies_of_a_recurrence():
    few, many = (Prepared(model(2, rounds).statement) for rounds in (1, 3))
    assert many.tables.keys() == few.tables.keys()
    assert many.tables["x"].rule.depth == few.tables["x"].rule.depth and str(many.tables["x"].axes[0].span.high) == "15"


def test_a_random_condition_can_be_defined():
    search = ModelSearch(statement("P(A) <= 1/2", declare="X:random_real", define=["A = (X > 1/2)"]), seed=0)
    search.run(SECOND)
    assert search.checks.witnesses
