"""Integration by parts under an exponential law: what it proves, and the near misses that it must not."""

import mpmath
import pytest

from benchmarks.soundness import is_proved
from proofcheck.core.terms import ONE, Name
from proofcheck.core.types import Type
from proofcheck.errors import IllFormed
from proofcheck.meter import SECOND
from proofcheck.prove.logic.by_parts import along_a_ray
from proofcheck.prove.prover import prove
from proofcheck.prove.request import Request
from tests.helpers import statement

from .test_rules import session_for

NAMES = (
    "T:int t:int F:function K:function H:filtration u:vector p:random_vector d:random_vector "
    "R:random_real S:random_real r:random_real[T] z:random_vector[T] xi:random_vector[T]"
)
ONE_DRAW = ["drawn(R, Exponential(1))", "lipschitz(F, G)"]
DRAWS = ["drawn(r, Exponential(1))", "lipschitz(F, G)", "1 <= t", "t <= T"]
WALK = ["x[0] = u", "x[k] = x[k-1] + r[k]*z[k]"]
ROUND = "E(F(x[t]) - F(x[t-1])) == E(inner(grad(F, x[t]), z[t]))"


def equation(start="p", stride="d", draw="R", factor="1", function="F"):
    end = f"{start} + {draw}*({stride})"
    return f"{factor}*E({function}({end}) - {function}({start})) == E(inner(grad({function}, {end}), {stride}))"


def request(show, assume, define=()):
    return Request(statement(show, assume, NAMES, define), work=2 * SECOND)


@pytest.mark.parametrize(
    ("show", "assume", "define"),
    [
        (equation(), ONE_DRAW, []),
        (equation(factor="c"), ["drawn(R, Exponential(c))", "lipschitz(F, G)"], []),
        (equation(stride="S*u"), [*ONE_DRAW, "drawn(S, Normal(0, 1))"], []),
        (ROUND, DRAWS, WALK),
        (ROUND, [*DRAWS, "predictable(z, xi, r)", "martingale_difference(xi, r)"], WALK),
    ],
)
def test_it_is_proved(show, assume, define):
    assert prove(request(show, assume, define)).proof


@pytest.mark.parametrize(
    ("show", "assume", "define"),
    [
        # Another law, or another factor
        (equation(), ["drawn(R, Exponential(2))", "lipschitz(F, G)"], []),
        (equation(factor="1/2"), ["drawn(R, Exponential(2))", "lipschitz(F, G)"], []),
        (equation(), ["drawn(R, Uniform(0, 2))", "lipschitz(F, G)"], []),
        (equation(), ["E(R) == 1", "R >= 0", "lipschitz(F, G)"], []),
        (equation(draw="R**2"), ONE_DRAW, []),
        # The slope at the start, and the equation without its means
        ("E(F(p + R*d) - F(p)) == E(inner(grad(F, p), d))", ONE_DRAW, []),
        ("F(p + R*d) - F(p) == inner(grad(F, p + R*d), d)", ONE_DRAW, []),
        # A start or a stride that sees the draw
        (equation(start="R*u"), ONE_DRAW, []),
        (equation(start="exp(-R)*u"), ONE_DRAW, []),
        (equation(stride="exp(-R)*u"), ONE_DRAW, []),
        (equation(stride="z[t+1]", draw="r[t]"), [*DRAWS, "t < T", "predictable(z, r)"], []),
        (equation(stride="z[t]"), [*ONE_DRAW, "1 <= t", "t <= T", "predictable(z, R)"], []),
        (equation(start="x[t]", stride="u", draw="r[t]"), DRAWS, WALK),
        (equation(stride="exp(-r[1])*u", draw="r[t]"), DRAWS, []),
    ],
)
def test_a_false_near_miss_is_not_proved(show, assume, define):
    assert not is_proved(request(show, assume, define), SECOND / 10)


def test_the_bound_must_be_on_the_same_function():
    assert not is_proved(request(equation(function="K"), ONE_DRAW), SECOND / 10)


def applied(stride, draw, assume, define=(), times=ONE):
    session = session_for(statement(f"E(norm({stride})) <= E({draw}) + F(u)", assume, NAMES, define))
    size, total = session.theory.goal.parts
    mean = total.parts[0]
    names = session.theory.names
    return along_a_ray(session.root, names["F"], ONE, names["u"], times * size.parts[0].parts[0], mean.parts[0])


def test_the_rule_takes_the_earlier_draws():
    assert applied("r[t-1]*u", "r[t]", [*DRAWS, "t >= 2"]).rule == "integration by parts"


@pytest.mark.parametrize(
    ("stride", "draw", "assume", "define"),
    [
        ("r[t+1]*u", "r[t]", [*DRAWS, "t < T"], []),
        ("S*u", "R", [*ONE_DRAW, "drawn(S, Exponential(1))"], []),
        ("E(d)", "R", ONE_DRAW, []),
        ("y[t]", "R", [*ONE_DRAW, "t >= 0"], ["y[0] = u", "y[k] = y[k-1] + E(d)"]),
        ("u", "R", [*ONE_DRAW, "E(S, given=H[t]) == 0"], []),
        ("u", "r[t] if t > 0 else 0", DRAWS, []),
    ],
)
def test_the_rule_refuses_what_the_finite_law_may_not_keep(stride, draw, assume, define):
    with pytest.raises(IllFormed):
        applied(stride, draw, assume, define)


@pytest.mark.parametrize("type", [Type.REAL, Type.INT])
def test_the_rule_refuses_a_variable_of_the_proof(type):
    with pytest.raises(IllFormed):
        applied("u", "r[t]", DRAWS, times=Name("#any", type))


def test_the_rule_refuses_a_draw_that_may_be_out_of_range():
    session = session_for(statement("E(F(u)) <= t", DRAWS[:2], NAMES))
    names = session.theory.names
    with pytest.raises(IllFormed):
        along_a_ray(session.root, names["F"], ONE, names["u"], names["u"], names["r"][names["t"]])


def test_the_factor_matches_quadrature():
    def mean(function):
        return mpmath.quad(lambda r: function(r) * 3 * mpmath.exp(-3 * r), [0, 1, 4, 20])

    rise, slope = mean(lambda r: mpmath.atan(1 - 2 * r) - mpmath.atan(1)), mean(lambda r: -2 / (1 + (1 - 2 * r) ** 2))
    assert float(3 * rise) == pytest.approx(float(slope))
