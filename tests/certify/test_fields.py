"""Conditional means, and conditions on a law, at tables of outcomes."""

import json
import math
import random
from fractions import Fraction as Q

import pytest

from proofcheck.core.points import Branch, Drawn, Rounds, Table
from proofcheck.read.witness import read_witness
from proofcheck.syntax.witnesses import described, to_json
from tests.helpers import statement, truth_at

NAMES = "H:filtration X:random_real Y:random_real i:random_int a:random_real[2] N:random_real W:random_real[2]"
HALVES, QUARTERS = (Q(1, 2),) * 2, (Q(1, 4),) * 4
PATHS = ((0, 0), (0, 1), (1, 0), (1, 1))


def tree(sees=()):
    return Table(QUARTERS, tuple(Branch(((1, first), (5, second)), sees) for first, second in PATHS))


POINT = {
    "H": tree(),
    "X": Table(QUARTERS, (Q(1), Q(1), Q(-1), Q(-1))),
    "Y": Table(QUARTERS, (Q(0), Q(0), Q(2), Q(-2))),
    "i": Table(QUARTERS, (1, 2, 1, 2)),
    "a": Table(QUARTERS, ((Q(1), Q(1)), (Q(1), Q(-1)), (Q(-1), Q(1)), (Q(-1), Q(-1)))),
}


@pytest.mark.parametrize(
    ("condition", "truth"),
    [
        ("known(X, H[1]) and known(Y, H[5]) and known(Y > 9, H[-7])", True),
        ("known(X, H[0]) or known(Y, H[4])", False),
        ("E(Y, given=H[1]) == 0 and Var(Y, given=X) == 2 - 2*X and P(i == 1, given=H[9]) == 2 - i", True),
        ("E(X, given=Y) == X and E(Y, given=(X, i)) == Y and E(a[i], given=H[1]) == (X - 1)/2", True),
        ("independent(i, H[4]) and not independent(Y, H[1])", True),
        ("E(1/Y, given=H[1]) >= 0", None),
        ("subgaussian(X, 1) and subgaussian(Y, 1.42) and subgaussian(Y, 1 - X, given=H[1])", True),
        ("subgaussian(X, 0.999) or subgaussian(i, 9) or subgaussian(Y, 1.9, given=H[1])", False),
        ("ForAll(E((Y - c)**2, given=H[1]) >= Var(Y, given=H[1]), c)", True),
    ],
)
def test_a_condition_at_a_tree_of_outcomes(condition, truth):
    assert truth_at(condition, NAMES, POINT) is truth


@pytest.mark.parametrize(
    ("law", "uses", "is_met"),
    [
        ("drawn(i, UniformInt(1, 2))", "known(i, H[5]) and X**2 == 1", True),
        ("drawn(i, UniformInt(1, 3))", "i > 0", False),
        ("drawn(i, UniformInt(1, 2))", "Y < 9", False),
        ("drawn(a, Rademacher())", "a[1] < 9", True),
        ("drawn(a, Bernoulli(1/2))", "a[1] < 9", False),
        ("drawn(X, Normal(0, 1))", "X < 9", False),
    ],
)
def test_a_draw_in_the_table_needs_its_law_and_its_independence(law, uses, is_met):
    assert (truth_at(uses, NAMES, POINT, given=[law]) is True) == is_met


@pytest.mark.parametrize(
    ("condition", "truth"),
    [
        ("known(W[1], H[1]) and independent(W[2], H[1]) and subgaussian(W[2], 1, given=H[1])", True),
        ("E(W[2], given=H[1]) == 0 and E(X, given=(H[1], N)) == X and E(N, given=W[1]) == 0", True),
        ("known(W[2], H[1])", None),
        ("known(N > 0, H[5])", None),
        ("independent(W[1] > 0, H[5])", None),
        ("independent(W[1], H[1])", None),
        ("E(N, given=N + X) == 0", None),
        ("E(X, given=N + X) == 0", None),
        ("independent(X, H[0]) and E(X, given=N*X) <= 2", True),
    ],
)
def test_draws_that_are_not_listed_are_known_only_as_far_as_can_be_shown(condition, truth):
    laws = ["drawn(N, Normal(0, 1))", "drawn(W, Normal(0, 1))"]
    normal = Drawn(statement("N > 0", laws, NAMES).randomness.laws["N"], 1)
    assert truth_at(condition, NAMES, POINT | {"H": tree((("W", 0),)), "N": normal, "W": normal}, given=laws) is truth


def test_a_subgaussian_constant_is_certified_down_to_the_least_one():
    rng = random.Random(0)
    for _ in range(12):
        p = Q(rng.randint(1, 400), 1000)
        least = math.sqrt((1 - 2 * p) / (2 * math.log(1 / p - 1)))  # Kearns and Saul
        law = Table((p, 1 - p), (1 - p, -p))
        found = [truth_at("subgaussian(X, s)", NAMES, {"X": law, "s": Q(least * k)}) for k in (0.999, 1.001)]
        assert found == [False, True], p


def test_rounds_stand_for_their_table():
    point = {"H": Rounds(HALVES, (), 2), "a": Rounds(HALVES, (Q(1), Q(-1)), 2)}
    condition = "known(a[1], H[1]) and independent(a[2], H[1]) and P(a[1] + a[2] == 0) == 1/2"
    assert truth_at(condition, NAMES, point) is True
    assert truth_at(condition, NAMES, point | {"H": Rounds(HALVES, (), 1)}) is None
    assert "with probability 1/2: a[t] = -1, anew in each round t" in described(point)
    for each in (point, {"H": tree(), "a": POINT["a"]}):
        assert read_witness(json.loads(json.dumps(to_json(each))), statement(condition, [], NAMES)) == each
