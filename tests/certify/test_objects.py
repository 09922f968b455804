"""Functions, maps and sets as witnesses. What is not shown must count neither as true nor as false."""

import json
import random
from fractions import Fraction as Q

import pytest

from proofcheck.certify.judge import Outcome, judge
from proofcheck.core.family import SHAPES
from proofcheck.core.points import Function, Interpolant, Map, Region
from proofcheck.read.witness import read_witness
from proofcheck.report.typeset import assignments
from proofcheck.syntax.witnesses import described, to_json
from tests.helpers import statement, truth_at

NAMES = (
    "F:function f:function[2] h:convex_function phi:real_function A:map K:convex_set x:vector y:vector u:vector k:int"
)
DEFINED = [
    "M(z) = Sum(f[j](z), (j, 1, 2))/2",
    "C(z) = F(z) + h(z)",
    "D(z) = F(z) - h(z)",
    "R(z) = 2*h(z) + norm(z - x)**2",
    "S(z) = norm(z + 1)**2 - norm(z)**2",
    "N(z) = c*norm(y - z)",
    "L(z) = c*norm(z + u, 1)",
]


def vector(*numbers):
    return tuple(map(Q, numbers))


def function(bowl=0, slope=0, centre=0, **ridges):
    """On the line. Each ridge is a weight, a direction and an offset."""
    fields = {
        name: ((Q(weight), vector(direction), Q(offset)),) for name, (weight, direction, offset) in ridges.items()
    }
    return Function(Q(0), vector(slope), Q(bowl), vector(centre), **fields)


def through(least, most, *data):
    points, values, gradients = zip(*data, strict=True)
    most = most if most == "oo" else Q(most)
    return Interpolant(tuple(map(vector, points)), vector(*values), tuple(map(vector, gradients)), Q(least), most)


ABS, HUBER, WAVE = function(kink=(1, 1, 0)), function(huber=(1, 1, -2)), function(wave=(1, 1, 0))
SMOOTH = through(0, 1, (0, 0, 0), (2, Q(3, 2), 1))
TURN = Map(vector(0, 0), (vector(0, 1), vector(-1, 0)))
POINT = {
    "F": HUBER, "f": (function(2), function(-1, 1)), "h": ABS, "K": Region("box", vector(0), vector(1)),
    "phi": Function(Q(0), Q(0), Q(0), Q(0), jump=((Q(1), Q(1), Q(0)),)), "A": Map(vector(0), (vector(2),)),
    "x": vector(0), "y": vector(2), "u": vector(Q(1, 2)), "k": 0, "c": Q(0), "dimension": 1,
}  # fmt: skip
PLANE = {"A": TURN, "x": vector(3, 4), "y": vector(0, 0), "u": vector(0, 0)}
DISC = Region("ball", vector(0, 0), Q(1))


@pytest.mark.parametrize(
    ("condition", "changes", "truth"),
    [
        ("smooth(F, 1) and lipschitz(F, 1) and minimizes(F, y)", {}, True),
        ("smooth(F, 0.99)", {}, False),
        ("minimizes(F, x)", {}, False),
        ("minimizes(F, 2*u, K)", {}, True),
        ("minimizes(F, y, K)", {}, False),
        ("convex(F)", {"F": WAVE}, None),
        ("smooth(F, 1) and ForAll(F(y) >= 0, y)", {"F": WAVE}, True),
        ("smooth(F, 1)", {"F": function(1, huber=(-1, 1, 0), square=(-1, 1, 0))}, True),
        ("convex(M) and smooth(M, 1/2) and infimum(M) == -1/4", {}, True),
        ("strongly_convex(M, 0.51)", {}, False),
        ("minimizes(C, x) and minimizes(C, y)", {}, False),
        ("minimizes(C, x) and convex(C)", {}, True),
        ("convex(D)", {}, False),
        ("subgradient(h, x, u) and not subgradient(h, x, y)", {}, True),
        ("prox(h, y, 1/2) == 3*u and prox(h, u, 1) == x and prox(R, y, 1/2) == u", {}, True),
        ("prox(F, y, 1) == y", {"F": function(-1)}, None),
        ("h(x) == 0", {"h": function(kink=(-1, 1, 0))}, None),
        ("F(x) == 0", {"F": ABS}, None),
        ("trace(hessian(F, y)) == 1", {}, None),
        ("trace(hessian(F, y)) == 2", {"F": function(cube=(1, 1, 0))}, True),
        ("increasing(phi) and not decreasing(phi) and not lipschitz(phi, 1000) and not convex(phi)", {}, True),
        ("lipschitz(A, 1) and ForAll(inner(A(y), y) == 0, y)", PLANE, True),
        ("lipschitz(A, 0.999)", PLANE, False),
        ("lipschitz(S, 2) and dim(x) == 2", {**PLANE, "dimension": 2}, False),
        ("5*proj(K, x) == x and diameter(K) == 2 and not x in K", {**PLANE, "K": DISC}, True),
        ("ForAll(inner(x, y) <= 5, (y, K)) and not ForAll(inner(x, y) < 5, (y, K))", {**PLANE, "K": DISC}, True),
        ("x in K or not x in K", {"K": Region("box", vector(1), vector(0))}, None),
        ("diameter(K) >= 0", {"K": Region("half-space", vector(1), Q(0))}, None),
        ("ForAll(c**2/c == c, c)", {}, None),
        ("ForAll(c == 0 or c**2/c == c, c)", {}, True),
        ("ForAll(sqrt(c)**2 >= 0, c)", {}, None),
        ("ForAll((c > 0) if c > 1 else (c < 1/2), c)", {}, False),
        ("ForAll(k**2 >= k, k)", {}, None),
        ("ForAll(sin(c)**2 + cos(c)**2 <= 1, c)", {}, None),
        ("smooth(F, 1) and convex(F) and lipschitz(F, 1) and F(y) == 3/2", {"F": SMOOTH}, True),
        ("F(u) >= 0", {"F": SMOOTH}, None),
        ("smooth(F, 1/2)", {"F": SMOOTH}, None),
        ("F(x) == 0", {"F": through(0, 1, (0, 0, 0), (2, Q(8, 5), 1))}, None),
        ("h(u) == 1/2 and prox(h, 3*y/2, 1) == y", {"h": through(0, "oo", (0, 0, -1), (2, 2, 1))}, True),
    ],
)
def test_a_condition_is_true_or_false_only_where_that_is_shown(condition, changes, truth):
    assert truth_at(condition, NAMES, POINT | changes, DEFINED) is truth


@pytest.mark.parametrize(
    ("hypothesis", "claim"),
    [
        ("convex(phi)", "phi(a) + phi(b) >= 2*phi((a + b)/2)"),
        ("concave(phi)", "phi(a) + phi(b) <= 2*phi((a + b)/2)"),
        ("increasing(phi)", "(phi(a) - phi(b))*(a - b) >= 0"),
        ("decreasing(phi)", "(phi(a) - phi(b))*(a - b) <= 0"),
        ("lipschitz(phi, 1)", "Abs(phi(a) - phi(b)) <= Abs(a - b)"),
        ("a > 0", "h(u) >= h(prox(h, x, a)) + inner(x - prox(h, x, a), u - prox(h, x, a))/a"),
        ("a > 0", "R(u) >= R(prox(R, y, a)) + inner(y - prox(R, y, a), u - prox(R, y, a))/a"),
        ("a > 0", "N(u) >= N(prox(N, x, a)) + inner(x - prox(N, x, a), u - prox(N, x, a))/a"),
        ("a > 0", "L(y) >= L(prox(L, x, a)) + inner(x - prox(L, x, a), y - prox(L, x, a))/a"),
        ("smooth(M, 1)", "norm(grad(M, x) - grad(M, y)) <= norm(x - y)"),
        ("convex(D)", "D(x) + D(y) >= 2*D((x + y)/2)"),
        ("u in K", "inner(x - proj(K, x), u - proj(K, x)) <= 0 and proj(K, x) in K"),
        ("a > 0", "norm(grad(F, x + u/1e9) - grad(F, x) - hessian(F, x) @ u/1e9) <= 1e-15"),
    ],
)
@pytest.mark.slow
def test_what_is_certified_of_a_random_member_has_its_consequences(hypothesis, claim):
    rng, claim, held = random.Random(0), statement(claim, hypothesis, NAMES, DEFINED), 0

    def number():
        return Q(rng.randint(-4, 7), 4)

    def plane():
        return number(), number()

    def member(point):
        shapes = rng.sample(sorted(SHAPES), rng.randint(0, 2))
        ridges = {each: ((number(), point(), number()),) for each in shapes}
        return Function(number(), point(), number() * rng.randint(0, 1), point(), **ridges)

    for _ in range(250):
        kind = rng.choice(["ball", "box", "half-space"])
        point = {name: plane() for name in "xyu"} | {"a": number(), "b": number(), "c": number(), "dimension": 2}
        point |= {"F": member(plane), "h": member(plane), "f": (member(plane), member(plane)), "phi": member(number)}
        point["K"] = Region(kind, plane(), plane() if kind == "box" else number())
        outcome = judge(claim, point).outcome
        assert outcome != Outcome.BREAKS, point
        held += outcome == Outcome.HOLDS
    assert held >= 3


@pytest.mark.parametrize(
    ("name", "value", "shown"),
    [
        ("h", ABS, "h(x) = |x|"),
        ("h", function(kink=(Q(1, 2), -2, 2)), "h(x) = |x - 1|"),
        ("h", through(0, "oo", (0, 0, -1), (2, 2, 1), (3, 3, 1)), "h(x) = |x|"),
        ("F", HUBER, "F(x) = huber(x - 2)"),
        ("F", function(1, 1, 1), "F(x) = x**2/2 + 1/2"),
        ("F", SMOOTH, "F has curvature from 0 to 1 and F(0) = 0 with gradient 0, F(2) = 3/2 with gradient 1"),
        ("f", POINT["f"], "f(x) = [x**2, x - x**2/2]"),
        ("A", TURN, "A(x) = [[0, 1], [-1, 0]] @ x"),
        ("K", POINT["K"], "K = [0, 1]"),
        ("K", Region("half-space", vector(-2), Q(1)), "K = {x: x >= -1/2}"),
        ("K", DISC, "K = the ball of radius 1 around [0, 0]"),
    ],
)
def test_a_witness_is_shown_simply_and_survives_being_stored(name, value, shown):
    uses = {"K": "diameter(K) > 0", "f": "convex(f[1])"}.get(name, f"lipschitz({name}, 1)")
    stored = json.loads(json.dumps(to_json({name: value})))
    assert described({name: value}) == shown and all(assignments({name: value}))
    assert read_witness(stored, statement("0 > 1", uses, NAMES)) == {name: value}
