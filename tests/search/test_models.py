"""Random names and unknown functions: witnesses, the finite-sample test, and what cannot be tested."""

import json
import math
import random
from fractions import Fraction
from itertools import islice

import numpy as np
import pytest
from flint import ctx

from benchmarks.calibration import true_claims
from benchmarks.labelled import labelled
from proofcheck import BadInput, check, read_claim
from proofcheck.certify.judge import Outcome, judge
from proofcheck.certify.numbers import Undecided, enclose
from proofcheck.certify.space import OutcomeSpace
from proofcheck.certify.tail_bounds import Bounding
from proofcheck.claims.claim import parts_of
from proofcheck.core.points import Drawn, Function, Table
from proofcheck.engine.decide import decide, search_for
from proofcheck.engine.job import Job
from proofcheck.meter import SECOND
from proofcheck.read.witness import read_witness
from proofcheck.syntax.witnesses import to_json
from tests.helpers import statement

CLAIMS = {each.id: each for each in labelled("random")}
NAMES = "T:int X:random_real Y:random_real Z:random_real a:random_real[T] z:random_real[T] F:function u:vector v:vector"
QUARTERS = (Fraction(1, 4),) * 4


def table(*values):
    def exact(value):
        return tuple(map(Fraction, value)) if isinstance(value, tuple) else Fraction(value)

    return Table(QUARTERS, tuple(map(exact, values)))


SIGNS = {
    "T": 2,
    "X": table(1, 1, -1, -1),
    "Y": table(1, -1, 1, -1),
    "Z": table(1, -1, -1, 1),
    "a": table((1, 2), (1, -2), (-1, 1), (-1, -1)),
    "z": table((5, 1), (5, 1), (5, 3), (5, 3)),
}


@pytest.mark.parametrize(
    ("hypothesis", "is_met"),
    [
        ("independent(X, Y)", True),
        ("iid(X, Z)", True),
        ("independent(X, Y, Z)", False),
        ("independent(a)", False),
        ("independent(z)", True),
        ("iid(z)", False),
        ("martingale_difference(a)", True),
        ("martingale_difference(a, z)", True),
        ("martingale_difference(a, X)", False),
        ("martingale_difference(z)", False),
        ("predictable(z, a)", True),
        ("predictable(a, z)", False),
        ("X >= -1", True),
        ("X >= 0", False),
        ("E(a[2]**2) == 5/2 and Var(z[2]) == 1 and P(X > Y) == 1/4", True),
    ],
)
def test_a_table_is_a_witness_only_if_it_meets_the_hypothesis(hypothesis, is_met):
    assert (judge(statement("0 > 1", hypothesis, NAMES), SIGNS).outcome == Outcome.BREAKS) == is_met


@pytest.mark.parametrize("chances", [(1, 0), (Fraction(1, 2), Fraction(1, 3)), (2, -1)])
def test_probabilities_must_be_positive_and_add_up(chances):
    point = {"X": Table(tuple(map(Fraction, chances)), (Fraction(1), Fraction(-1)))}
    assert judge(statement("X > 0", [], NAMES), point).outcome != Outcome.BREAKS


@pytest.mark.parametrize(
    ("claim", "hypothesis"),
    [
        ("norm(grad(F, u) - grad(F, v)) <= c*norm(u - v)", "smooth(F, c)"),
        ("Abs(F(u) - F(v)) <= c*norm(u - v)", "lipschitz(F, c)"),
        ("F(v) >= F(u) + inner(grad(F, u), v - u) + c/2*norm(v - u)**2", "strongly_convex(F, c)"),
        ("Abs(F(u + v/1e9) - F(u) - inner(grad(F, u), v)/1e9) <= 1e-14", "c < 99"),
        ("F(u) >= infimum(F)", "c < 99"),
    ],
)
def test_a_certified_constant_is_a_true_one(claim, hypothesis):
    rng, claim, held = random.Random(0), statement(claim, hypothesis, NAMES), 0

    def number(share=1.0):
        return Fraction(rng.randint(-4, 9) * (rng.random() < share), 6)

    def vector(share=1.0):
        return (number(), number()) if rng.random() < share else (Fraction(0),) * 2

    for _ in range(150):
        ridges = (((number(), vector(), number(0.3)),) * (rng.random() < 0.4) for _ in range(4))
        function = Function(number(), vector(0.3), number(0.4), vector(), *ridges)
        outcome = judge(claim, {"F": function, "c": 2 * number(), "u": vector(), "v": vector()}).outcome
        assert outcome != Outcome.BREAKS, function
        held += outcome == Outcome.HOLDS
    assert held > 10


@pytest.mark.parametrize("law", ["Normal(1, 2)", "Exponential(2)", "Uniform(-1, 3)"])
def test_a_proved_range_and_tail_bound_hold_for_the_samples(law):
    rng, numbers, bounded = random.Random(law), np.random.default_rng(0), 0
    draws = {"N": numbers.normal(1, 2, 10**5), "E": numbers.exponential(0.5, 10**5), "U": numbers.uniform(-1, 3, 10**5)}
    functions = {"Abs": abs, "Max": np.maximum, "Min": np.minimum, "atan": np.arctan}
    functions |= {name: getattr(np, name) for name in ("exp", "log", "sqrt", "sin", "tanh", "floor")}
    forms = ["{} + {}", "{} - {}", "{}*{}", "{}/(1 + {}**2)", "{}**3", "exp({}/4)", "log(1 + Abs({}))", "sqrt(Abs({}))"]
    forms += ["Max({}, {})", "Min({}, {})", "sin({})", "tanh({})", "atan({})", "floor({})"]

    def formula(depth):
        return f"({rng.choice(forms).format(formula(depth - 1), formula(depth - 1))})" if depth else rng.choice("XX2")

    for text in (f"{formula(2)} + X/9" for _ in range(60)):
        claim = statement(f"E({text}) <= 0", f"drawn(X, {law})", NAMES)
        values = eval(text, {**functions, "X": draws[law[0]]})
        with ctx.workprec(128):
            space = OutcomeSpace(claim, {"X": Drawn(claim.randomness.laws["X"], 1)}, Bounding(512, ties=False), 10**5)
            try:
                bound = space.weighted(claim.goal.parts[0].parts[0], {})
                mean = enclose(space.tails.mean(bound))
            except Undecided:
                continue
            size, beyond = map(float, space.tails.cut(bound, 3))
        assert bound.low <= values.min() and values.max() <= bound.high and values.mean() in mean, text
        assert np.mean(abs(values) * (abs(values) > size)) <= beyond, text
        bounded += 1
    assert bounded > 40


@pytest.mark.parametrize(
    "id",
    [
        "variances-add", "clipping-is-unbiased", "symmetrisation-without-one-law", "centred-sum",
        "learner-sees-the-noise", "step-size-sees-the-noise", "random-signs-in-size", "gradient-step-too-good",
        "cocoercive-without-convexity",
    ],
)  # fmt: skip
def test_a_witness_is_found_and_survives_being_stored(id):
    claim = CLAIMS[id].statement
    search = search_for(claim, 0)
    search.run(SECOND)
    stored = json.dumps(to_json(search.shrunk()[0].point))
    assert judge(claim, read_witness(json.loads(stored), claim)).outcome == Outcome.BREAKS


def test_likely_false_states_its_test_and_is_recorded(tmp_path):
    written = (
        'id = "a"\ndeclare = { X = "random real" }\nassume = ["drawn(X, Uniform(0, 1))"]\nshow = "E(sin(X)) >= 0.5"'
    )
    (tmp_path / "a.toml").write_text(f"[[claim]]\n{written}\n")
    (result,) = check(tmp_path, accept=True).to_json()["claims"]
    assert (result["verdict"], result["witness"]["X"]["drawn"]) == ("likely-false", "Uniform(0, 1)")
    sign, *numbers = result["sides"]["left"].replace("±", "").split()
    assert sign in "≈≤" and 1 - math.cos(1) <= sum(map(float, numbers)) < 0.5
    assert result["test"]["error_probability"] <= 1e-9
    assert check(tmp_path).exit_status == 0


def test_a_true_equality_is_not_called_false_even_where_the_samples_mislead():
    for seed, claim in enumerate(islice(true_claims(1), 8)):
        search = search_for(parts_of(claim)[0].statement, seed)
        search.run(SECOND / 40)
        assert not search.is_settled, claim


@pytest.mark.parametrize(
    ("show", "assume", "define"),
    [
        ("P(Y > 0) <= P(X > 0) + 0.1", ["iid(X, Y)"], []),
        ("P(Y + X > 0) <= P(Z + X > 0) + 0.1", ["iid(Y, Z)", "iid(Z, W)"], []),
        ("Sum(f(s), (s, 1, 2)) >= 0", ["s <= -5"], ["f(x) = -s*E(cos(X))*x"]),
    ],
)
def test_a_world_that_does_not_fit_the_claim_cannot_fail_it(show, assume, define):
    search = search_for(statement(show, ["drawn(X, Normal(0, 1))", *assume], f"{NAMES} W:random_real", define), 0)
    search.run(SECOND / 12)
    assert not search.is_settled


def test_without_a_proved_bound_there_is_only_an_estimate():
    search = search_for(statement("E(X**(-1/4)) <= 1", "drawn(X, Uniform(0, 1))", NAMES), 0)
    search.run(SECOND / 10)
    finding = search.open_finding()
    assert finding.verdict == "unrefuted" and "left ≈ 1.3" in finding.estimate and "no proved bound" in finding.estimate


def test_an_estimate_that_rounding_makes_look_false_is_not_shown():
    claim = statement("E((Abs(c + X) - c)/X**(1/4)) >= 1/2", ["drawn(X, Uniform(0, 1))", "c > 10**20"], NAMES)
    search = search_for(claim, 0)
    search.run(SECOND / 10)
    finding = search.open_finding()
    assert finding.verdict == "untested" and "rounding" in finding.reason and not finding.estimate


@pytest.mark.parametrize(
    ("show", "assume", "reason"),
    [
        ("E(1/X**2) >= 0", ["drawn(X, Normal(0, 1))"], "infinite"),
        ("E(X) <= c", ["drawn(X, Normal(0, 1))", "E(sin(X + c)) == 1/3"], "exactly"),
    ],
)
@pytest.mark.slow
def test_what_cannot_be_tested_says_why(show, assume, reason):
    finding = decide(Job(statement(show, assume, NAMES)))
    assert finding.verdict == "untested" and reason in finding.reason


def test_hypotheses_that_leave_only_trivial_points_are_reported():
    search = search_for(statement("E(sin(X)) <= F(u)**2", ["E(X**2) <= 0", "lipschitz(F, 0)"], NAMES), 0)
    search.run(SECOND / 4)
    assert "F is constant and X is not random" in search.warnings[0]


@pytest.mark.parametrize(
    ("show", "assume", "message"),
    [
        ("E(X) > 0", ["independent(X, y)"], "declared random"),
        ("E(X) > 0", ["martingale_difference(X)"], "not a sequence"),
        ("E(X) > 0", ["drawn(X, Normal(Y, 1))"], "cannot depend on a random name"),
        ("E(X) > 0", ["drawn(X, Normal(1))"], "wrong number"),
        ("E(X) > 0", ["y > 0 or independent(X, Y)"], "only be a hypothesis"),
        ("P(X) > 0", [], "expected a condition"),
        ("F(y) > 0", [], "expected a vector"),
        ("grad(G, u) == 0", [], "unknown function"),
    ],
)
def test_bad_input(show, assume, message):
    with pytest.raises(BadInput, match=message):
        statement(show, assume, NAMES)


def test_a_name_of_the_users_own_comes_before_a_built_in_one():
    claim = read_claim("E(2) + P == 4 + P", define=["E(x) = x**2"])
    assert judge(parts_of(claim)[0].statement, {"P": Fraction(1)}).outcome == Outcome.HOLDS
