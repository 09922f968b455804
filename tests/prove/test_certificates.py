"""Semidefinite certificates: what they prove, what their rule refuses, and the worst cases on their other side."""

from itertools import islice

import pytest

from benchmarks.labelled import labelled
from benchmarks.soundness import is_proved
from proofcheck import explain, read_claim
from proofcheck.certify.judge import judge
from proofcheck.errors import IllFormed
from proofcheck.meter import SECOND, Meter
from proofcheck.prove.logic.certificates import Summand, by_certificate
from proofcheck.prove.logic.polynomials import UNIT
from proofcheck.prove.prover import SOURCES, prove
from proofcheck.prove.request import Request
from proofcheck.prove.session import Session
from proofcheck.search.gram.worst_cases import WorstCases
from tests.agreement import replay_status
from tests.helpers import as_cases, declarations, statement

CLAIMS = labelled("rates")
OPEN = ("momentum-every-horizon",)
QUICK = ("descent-five-steps", "values-contract", "descent-every-horizon", "motzkin", "proximal-gradient")
QUICK += ("descent-long-step-too-strong",)

DECLARE, STEPS = "F:function x0:vector xs:vector", ["x[0] = x0", "x[k] = x[k-1] - grad(F, x[k-1])/L"]
CONVEX = ["L > 0", "smooth(F, L)", "convex(F)", "grad(F, xs) == 0"]


def claims(truth):
    own = (each for each in CLAIMS if each.truth == truth and each.id not in OPEN)
    return as_cases(own, QUICK)


@pytest.mark.parametrize("claim", claims("true"))
def test_a_true_bound_is_proved_with_no_hint(claim):
    assert prove(Request(claim.statement, work=3 * SECOND)).proof


@pytest.mark.parametrize("claim", claims("false"))
def test_a_bound_that_is_too_strong_by_one_part_in_a_million_is_not_proved(claim):
    assert not is_proved(Request(claim.statement), SECOND)


@pytest.mark.parametrize(("top", "holds"), [("sqrt(2)", True), ("999999/1000000*sqrt(2)", False)])
def test_a_tight_bound_may_have_a_square_root_of_a_number(top, holds):
    show = f"u*sqrt(x**2 + x*y + y**2) + v*sqrt(x**2 - x*y + y**2) <= {top}*(u**2 + v**2 + x**2 + y**2)/2"
    assert bool(prove(Request(statement(show), work=SECOND)).proof) == holds


def test_a_proof_shows_the_inequalities_with_their_weights_and_then_the_squares():
    lines = prove(Request(statement("F(x[1]) - F(xs) <= L/6*norm(x0 - xs)**2", CONVEX, DECLARE, STEPS))).lines
    assert [each.split(":")[0].strip() for each in lines[1:4]] == ["1/(4*L) times cocoercive"] * 3
    assert lines[-1].strip() == "1/(8*L)*norm(grad(F, x0) - grad(F, x[1]))**2"


def test_the_rule_takes_only_an_exact_identity_of_terms_that_are_not_negative():
    session = Session(
        statement("x*x + y >= 0", ["y >= 0", "z >= 0", "norm(u) >= 0"], "u:vector"), (), Meter(), SOURCES, vacuity=False
    )
    root, (x, y, u) = session.root, map(session.theory.names.get, "xyu")
    has_y, has_z = root.assumptions[:2]
    one, square = [Summand(UNIT, ())], Summand(UNIT, (), (root.algebra.normal(x),))
    assert by_certificate(root, x * x + y >= 0, one, [square, Summand(UNIT, (has_y,))]).statement == (x * x + y >= 0)
    for goal, multiplier, summands in (
        (x * x - y >= 0, one, [square, Summand(UNIT, (has_y,))]),
        (x * x - y >= 0, one, [square, Summand(-UNIT, (has_y,))]),
        (x * y >= 0, one, [Summand(root.algebra.normal(x), (has_y,))]),
        (x * x + y > 0, one, [square, Summand(UNIT, (has_y,))]),
        (x >= 0, [], []),
        (y >= 0, [Summand(UNIT, (has_z,))], [Summand(UNIT, (has_y, has_z))]),
        (x >= 0, one, [Summand(UNIT, (root.assuming(x >= 0).assumptions[0],))]),
        (y >= 0, one, [Summand(UNIT, (has_y,), (root.algebra.normal(u) + UNIT,))]),
    ):
        with pytest.raises(IllFormed):
            by_certificate(root, goal, multiplier, summands)


@pytest.mark.parametrize(
    ("show", "assume", "declare", "define"),
    [
        ("MinOver(norm(grad(F, x[k]))**2, (k, 0, 3)) <= 0.43*L*(F(x0) - F(x[3]))", CONVEX[:2], "", STEPS),
        (
            "F(y) - F(xs) <= 0.63*(F(x0) - F(xs))",
            ["smooth(F, 9)", "strongly_convex(F, 1)", CONVEX[3], "inner(grad(F, y), grad(F, x0)) == 0"],
            "",
            ["y = x0 - s*grad(F, x0)"],
        ),
        (
            "h(x[2]) - h(xs) <= norm(x0 - xs)**2/(8.1*a)",
            ["a > 0", "minimizes(h, xs)"],
            " h:convex_function",
            ["x[0] = x0", "x[k] = prox(h, x[k-1], a)"],
        ),
    ],
)
@pytest.mark.slow
def test_a_worst_case_is_a_certified_witness_that_replays(show, assume, declare, define, tmp_path):
    claim = statement(show, assume, DECLARE + declare, define)
    points = filter(None, islice(WorstCases(claim, Meter()).breaking(), 60))
    witness = next(filter(None, (judge(claim, each).counterexample for each in points)))
    assert replay_status(claim, witness, tmp_path) == 0


@pytest.mark.slow
def test_the_best_constant_comes_from_the_worst_case():
    show = "MinOver(norm(grad(F, x[k]))**2, (k, 0, 3)) <= 0.4*L*(F(x0) - F(x[3]))"
    (result,) = explain(read_claim(show, assume=CONVEX[:2], declare=declarations(DECLARE), define=STEPS))
    constant = result.explanation.constant
    assert (result.verdict, str(constant.closed_form), constant.verdict) == ("refuted", "4/9", "proved")
