"""Standard bounds are found within a step's brief allowance, and their near misses are never proved."""

import pytest

from proofcheck.claims.premises import statement_of
from proofcheck.core.ops import E, Eq, ForAll, MaxOver, Product, Sum, exp, log, norm, opnorm, sqrt
from proofcheck.core.terms import Call, Name, as_term
from proofcheck.core.types import FunctionType, Type
from proofcheck.meter import SECOND
from proofcheck.prove.prover import prove
from proofcheck.prove.request import Request


def function(name, type):
    return lambda index: Call(Name(name, FunctionType((Type.REAL,), type)), as_term(index))


c, p, s, L = (Name(each, Type.REAL) for each in "cpsL")
i, k, n = (Name(each, Type.INT) for each in "ikn")
u, w, y, z = (Name(each, Type.VECTOR) for each in "uwyz")
a, b, x, M = function("a", Type.REAL), function("b", Type.REAL), function("x", Type.VECTOR), Name("M", Type.MATRIX)
ALL, ROUNDS = (i, 1, n), (k, 0, n - 1)
POSITIVE = ForAll(a(i) > 0, ALL)

# The goal, the hypotheses, and one more without which it is false.
CASES = {
    "rate": ((1 - s / L) ** n * norm(u) ** 2 <= exp(-n * s / L) * norm(u) ** 2, [n > 0, L > 0], s / L <= 1),
    "rate-and-gap": ((1 - s) ** p * (a(0) - c) <= exp(-s * p) * (a(0) - c), [p > 0, s <= 1], a(0) >= c),
    "larger-base": ((s / (s + 1)) ** p <= (c / (c + 1)) ** p, [s >= 0, p > 0, c >= 0], c >= s),
    "harmonic": (Sum(c / i, (i, 1, n - 1)) <= c * (1 + log(n)), [n > 0], c > 0),
    "shifted-harmonic": (Sum(1 / (i + s), ALL) >= log(n + s + 1) - log(1 + s), [n > 0, s > 0], None),
    "roots": (Sum(c / sqrt(i + 1), (i, 0, n - 1)) <= 2 * c * sqrt(n), [n > 0], c > 0),
    "scaled-roots": (Sum(1 / (2 * sqrt(c * i)), ALL) <= sqrt(n) / sqrt(c), [n > 0, c > 0], None),
    "discounts": (Sum((1 - s) ** (n - i), ALL) <= 1 / s, [n > 0, s > 0], s <= 1),
    "geometric": (Sum((1 - s) ** (i - 1), ALL) <= 1 / s, [n > 0, s <= 1], s > 0),
    "powers": (Sum(1 / i**p, ALL) <= n ** (1 - p) / (1 - p), [n > 0, p > 0], p < 1),
    "convergent-powers": (Sum(i**-p, ALL) <= p / (p - 1), [n > 0], p > 1),
    "product-and-exp": (Product(1 + L**2 * a(i), ALL) <= exp(Sum(L**2 * a(i), ALL)), [], POSITIVE),
    "factorwise": (Product(1 - a(i), ALL) <= Product(exp(-a(i)), ALL), [], ForAll(a(i) <= 1, ALL)),
    "first-factor": (Eq(Product(a(i), ALL), a(1) * Product(a(i), (i, 2, n))), [], n > 0),
    "last-factor": (Eq(Product(a(i), ALL), a(n) * Product(a(i), (i, 1, n - 1))), [], n > 0),
    "one-more-round": (
        Eq(
            a(n) * Sum(b(k) * Product(a(i), (i, k + 1, n - 1)), ROUNDS) + b(n),
            Sum(b(k) * Product(a(i), (i, k + 1, n)), (k, 0, n)),
        ),
        [],
        n > 0,
    ),
    "maximum": (MaxOver(a(i), ALL) <= Sum(a(i), ALL), [], POSITIVE),
    "jensen": (
        norm(Sum(a(i) * (x(i) - z), ALL)) ** 2 <= Sum(a(i) * norm(x(i) - z) ** 2, ALL),
        [n > 0, POSITIVE],
        Eq(Sum(a(i), ALL), 1),
    ),
    "image": (norm(y - z) <= opnorm(M) * norm(u - w), [], Eq(y - z, M @ (u - w))),
    "young": (
        norm(y + 1 / n * (u - w)) ** 2 <= (1 + 1 / s) * norm(y) ** 2 + (1 + s) * L**2 / n**2 * norm(z) ** 2,
        [n > 0, s > 0],
        norm(u - w) <= L * norm(z),
    ),
    "unrolling": (
        a(n) <= (1 - s) ** n * a(0) + c / s,
        [n > 0, s > 0, c > 0, ForAll(a(k + 1) <= (1 - s) * a(k) + c, ROUNDS)],
        s <= 1,
    ),
    "unrolling-means": (
        E(norm(x(n)) ** 2) <= (1 - s) ** n * E(norm(x(0)) ** 2),
        [n > 0, ForAll(E(norm(x(k + 1)) ** 2) <= E((1 - s) * norm(x(k)) ** 2), ROUNDS), s <= 1],
        None,
    ),
    "scaled-equation": (Eq(a(n) / 2 * norm(y - z) ** 2, norm(u - w) ** 2 / (2 * a(n))), [], Eq(a(n) * (z - y), u - w)),
    "exponentials": (Eq(Product(exp(-a(i)), ALL), exp(-Sum(a(i), ALL))), [], None),
}
NEAR_MISSES = {
    "faster-rate": ((1 - s) ** n <= exp(-2 * n * s), [n > 0, s > 0, s <= 1]),
    "harmonic": (Sum(1 / i, ALL) <= log(n + 1), [n > 0]),
    "roots": (Sum(1 / sqrt(i), ALL) <= 2 * sqrt(n) - 2, [n > 0]),
    "roots-from-below": (Sum(1 / sqrt(i), ALL) >= 2 * sqrt(n), [n > 0]),
    "squares": (Sum(1 / i**2, ALL) <= as_term(3) / 2, [n > 0]),
    "exponentials": (Eq(Product(exp(-a(i)), ALL), exp(Sum(a(i), ALL))), []),
    "wrong-factor": (Eq(Product(a(i), ALL), a(0) * Product(a(i), (i, 2, n))), [n > 0]),
    "unrolling": (a(n) <= (1 - s) ** n * a(0) + c, [n > 0, s > 0, s < 1, c > 0, CASES["unrolling"][1][-1]]),
}


def is_proved(goal, hypotheses, work=0.1 * SECOND):
    statement = statement_of(goal, hypotheses, {"x"} if "E(" in str(goal) else set())
    return prove(Request(statement, work=work)).proof is not None


@pytest.mark.parametrize("name", CASES)
def test_a_standard_step_is_proved_briefly_and_not_without_its_condition(name):
    goal, hypotheses, condition = CASES[name]
    assert is_proved(goal, hypotheses if condition is None else [*hypotheses, condition])
    assert condition is None or not is_proved(goal, hypotheses)


@pytest.mark.parametrize("name", NEAR_MISSES)
def test_a_near_miss_is_not_proved(name):
    assert not is_proved(*NEAR_MISSES[name], work=0.2 * SECOND)
