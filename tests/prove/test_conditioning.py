"""What the prover makes of conditional means, random indices, families of functions and sets."""

import pytest

from benchmarks.labelled import labelled
from benchmarks.soundness import is_proved
from proofcheck import BadInput, read_claim
from proofcheck.claims.claim import parts_of
from proofcheck.meter import SECOND
from proofcheck.prove.prover import prove
from proofcheck.prove.request import Request
from tests.helpers import as_cases

CLAIMS = [*labelled("convex"), *labelled("filtrations")]
QUICK = ("total-variance", "control-variate", "recurrence-is-known", "mirror-step", "proximal-inequality")
QUICK += ("factor-known-too-late", "drawn-and-a-filtration")


def claims(truth):
    own = (each for each in CLAIMS if each.truth == truth)
    return as_cases(own, QUICK)


@pytest.mark.parametrize("claim", claims("true"))
def test_a_true_claim_is_proved_with_no_hint(claim):
    assert prove(Request(claim.statement, work=3 * SECOND)).proof


@pytest.mark.parametrize("claim", claims("false"))
def test_a_false_claim_is_not_proved(claim):
    assert not is_proved(Request(claim.statement), SECOND / 4)


DECLARE = {"H": "filtration", "X": "random real", "N": "random int", "h": "convex function", "f": "function"}
DECLARE |= {"K": "convex set", "x": "vector", "y": "vector", "v": "random vector"}


@pytest.mark.parametrize(
    ("show", "define", "problem"),
    [
        ("E(X, given=H[N]) >= 0", [], "time of a filtration cannot be random"),
        ("E(X, given=Z) >= 0", [], "Z is not random"),
        ("E(X, given=X > 0) >= 0", [], "ambiguous"),
        ("E(X, given=H) >= 0", [], "H is a filtration"),
        ("norm(grad(h, x)) >= 0", [], "h may not be differentiable"),
        ("norm(grad(F, x)) >= 0", ["F(w) = f(w) + h(w)"], "F may not be differentiable"),
        ("norm(grad(F, x)) >= 0", ["F(w) = norm(w)"], "F may not be differentiable"),
        ("convex(F)", ["F(w) = f(w - v)"], "has a random name"),
        ("ForAll(norm(v) >= 0, v)", [], "cannot bind v"),
        ("1 in K", [], "expected a vector"),
    ],
)
def test_a_formula_with_no_clear_meaning_is_refused(show, define, problem):
    with pytest.raises(BadInput, match=problem):
        read_claim(show, declare=DECLARE, define=define)


def test_a_goal_for_every_point_gets_a_free_name_that_is_not_taken():
    statement = parts_of(read_claim("ForAll(f(y) >= f(x), y)", assume=["y in K"], declare=DECLARE))[0].statement
    assert (str(statement.goal), str(statement.variables["y_"].type)) == ("f(y_) >= f(x)", "vector")


def test_an_equation_that_ties_a_draw_to_an_independent_name_is_refused():
    declare = {"X": "random real", "Y": "random real"}
    with pytest.raises(BadInput, match="Y is independent of the draw X"):
        read_claim("Var(Y) <= 0", declare=declare, assume=["drawn(X, Normal(0, 1))", "Y == 2*X"])
