"""The test behind `likely-false`, and the intervals that it rests on."""

import math
import random
from fractions import Fraction

import numpy as np
import pytest
from flint import arb, ctx

from proofcheck.certify.interval_batch import BatchReals, as_batch
from proofcheck.certify.judge import Outcome, judge
from proofcheck.certify.numbers import Undecided, Undefined, enclose
from proofcheck.certify.sampling import Sampled, error_shares
from proofcheck.certify.space import OutcomeSpace
from proofcheck.certify.tail_bounds import Bounding
from proofcheck.core.points import Drawn, Table
from proofcheck.core.types import Type
from tests.formulas import Formulas, random_point
from tests.helpers import statement

NAMES = "X:random_real Y:random_real r:random_real[12] u:random_vector"
COIN = Table((Fraction(1, 4), Fraction(3, 4)), (Fraction(3), Fraction(-1)))


def sampled(show, assume, samples=2**14, **point):
    claim = statement(show, assume, NAMES)
    drawn = {name: Drawn(law, 2) for name, law in claim.randomness.laws.items()}
    return Sampled(claim, {"Y": COIN, **drawn, **point}, samples, (0,), error_shares())


def test_lanes_enclose_the_exact_value():
    rng, compared = random.Random(0), 0

    def lanes(value):
        return tuple(map(lanes, value)) if isinstance(value, tuple) else as_batch(value)

    for claim in (Formulas(rng).statement() for _ in range(100)):
        with ctx.workprec(200), np.errstate(all="ignore"):
            space = OutcomeSpace(
                claim, random_point(rng, claim, rng.randint(1, 4), 2), Bounding(512, ties=False), 10**5
            )
            (exact,), side = space.outcomes, claim.goal.parts[0]
            varying = {
                name: lanes(exact.given[name]) for name, each in claim.variables.items() if each.type != Type.INT
            }
            path = space.outcome_at(varying, iter(()))
            path.reals = BatchReals(512, ties=False)
            try:
                value, found = enclose(exact.value(side)), as_batch(path.value(side))
                truth, guess = exact.value(claim.goal), as_batch(path.value(claim.goal))
            except (Undecided, Undefined):
                continue
            assert not value < arb(float(found.low)) and not value > arb(float(found.high)), side
            assert guess.low <= truth <= guess.high, claim.goal
            compared += found.high - found.low < 1e-9
    assert compared > 25


@pytest.mark.parametrize(
    ("mean", "law", "exact", "width"),
    [
        ("P(X > 2)", "drawn(X, Normal(1, 2))", math.erfc(0.5 / math.sqrt(2)) / 2, 0.1),
        ("E(Abs(X))", "drawn(X, Normal(0, 1))", math.sqrt(2 / math.pi), 0.2),
        ("E(X*Y**2)", "drawn(X, Exponential(2))", 1.5, 0.5),
        ("Var(X)", "drawn(X, Uniform(-1, 2))", 0.75, 0.5),
        ("P(Sum(r[s], (s, 1, 12)) == 0)", "drawn(r, Rademacher())", 924 / 4096, 0.1),
        ("E(MinOver(r[s], (s, 1, 12)))", "drawn(r, Bernoulli(0.9))", 0.9**12, 0.1),
        ("P(norm(clip(u, 2)) > 1)", "drawn(u, Normal(0, 1))", math.exp(-0.5), 0.1),
    ],
)
def test_a_bracket_holds_the_mean(mean, law, exact, width):
    space = sampled(f"{mean} >= 0", law)
    bracket = enclose(space.outcomes[0].value(space.statement.goal.parts[0]))
    assert exact in bracket and bracket.rad() < width / 2


@pytest.mark.parametrize(
    ("show", "assume", "point"),
    [
        # What floats get wrong
        ("P(X > m) >= 0.4", ["drawn(X, Normal(m, 1e-12))"], {"m": Fraction(5 * 10**10)}),
        ("P(tanh(60*X) < 1) >= 0.99", ["drawn(X, Normal(0, 1))"], {}),
        ("E((X + 1e20) - 1e20) >= 0.4", ["drawn(X, Uniform(0, 1))"], {}),
        # What samples miss
        ("E(exp(10*X - 50)) >= 1", ["drawn(X, Normal(0, 1))"], {}),
        ("E(X**-0.99) >= 99", ["drawn(X, Uniform(0, 1))"], {}),
        ("E(r[1]) >= 1e-12", ["drawn(r, Bernoulli(1e-12))"], {}),
        # A point that is not admissible, or at which a side is undefined
        ("P(Y > 0) >= P(X > 0)", ["drawn(X, Normal(0, 1))", "iid(X, Y)"], {}),
        ("P(r[1] > 0) <= 0.6", ["drawn(r, Normal(m, 1))", "martingale_difference(r)"], {"m": Fraction(6)}),
        ("P(X > 0) <= 0.1", ["drawn(X, Normal(0, 1))", "X < 9"], {}),
    ],
)
def test_a_true_claim_does_not_fail(show, assume, point):
    assert sampled(show, assume, 2**12, **point).outcome() != Outcome.BREAKS


def test_a_false_claim_fails_once_there_are_enough_samples():
    outcomes = [sampled("E(sin(X) + Y) >= 0.5", "drawn(X, Uniform(0, 1))", n).outcome() for n in (2**8, 2**14)]
    assert outcomes == [Outcome.TOO_CLOSE, Outcome.BREAKS]
    assert sampled("X <= 1", "drawn(X, Normal(0, 1))").outcome() == Outcome.BREAKS
    assert sampled("E(r[13]) + E(r[1]) > 9", "drawn(r, Normal(0, 1))").outcome() == Outcome.UNDEFINED


@pytest.mark.parametrize(
    ("show", "law"),
    [
        ("E(centred(1 if X > 0 else 0) if X > 1 else 0) >= 1/20", "Normal(0, 1)"),
        ("E(centred(1 if X >= 0 else 0) if X > 0 else 0) >= 1/8", "Normal(0, 1)"),
        ("E(mean(X*X*X) if X > 0 else 0) <= -1/100", "Uniform(-2, 1)"),
        ("E(X - E(X) if X > 1 else 0) >= 1/5", "Normal(0, 1)"),
    ],
)
def test_a_mean_in_a_branch_knows_nothing_of_its_test(show, law):
    claim = statement(show, [f"drawn(X, {law})"], NAMES, ["centred(y) = y - E(y)", "mean(y) = E(y)"])
    point = {"X": Drawn(claim.randomness.laws["X"], 1)}
    assert judge(claim, point).outcome in (Outcome.TOO_CLOSE, Outcome.HOLDS)
    assert Sampled(claim, point, 2**17, (0,), error_shares()).outcome() == Outcome.HOLDS
