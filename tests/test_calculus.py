"""Integrals, series, suprema and orders of growth, from the formula to the verdict and its replay."""

import pytest

from benchmarks.labelled import labelled
from benchmarks.soundness import is_proved
from proofcheck import BadInput, check, read_claim
from proofcheck.claims.claim import parts_of
from proofcheck.engine.decide import decide, search_for
from proofcheck.engine.job import Job
from proofcheck.meter import SECOND
from proofcheck.prove.prover import prove
from proofcheck.prove.request import Request
from proofcheck.verdicts import Verdict
from tests.agreement import replay_status
from tests.helpers import as_cases

CLAIMS = [*labelled("integrals"), *labelled("orders"), *labelled("estimates")]
OPEN = ("slow-iterated-logarithm", "slow-contraction")
QUICK = ("gaussian-integral", "tail-of-squares", "best-step-size", "two-regimes", "three-frequencies", "root-sum")
QUICK += ("singular-end-halved", "geometric-series-from-one", "largest-variance-too-small", "one-regime-dropped")
QUICK += ("slow-late-peak",)


def claims(is_wanted):
    own = filter(is_wanted, CLAIMS)
    return as_cases(own, QUICK)


@pytest.mark.parametrize("claim", claims(lambda each: each.truth == "true" and each.id not in OPEN))
def test_a_true_claim_is_proved_with_no_hint(claim):
    assert prove(Request(claim.statement, work=3 * SECOND)).proof


@pytest.mark.parametrize("claim", claims(lambda each: each.truth == "false"))
def test_a_false_claim_is_refuted_and_replayed_and_not_proved(claim, tmp_path):
    search = search_for(claim.statement, seed=0)
    search.run(SECOND)
    assert replay_status(claim.statement, search.shrunk(0.1)[0], tmp_path) == 0
    assert not is_proved(Request(claim.statement), SECOND / 4)


@pytest.mark.parametrize("claim", claims(lambda each: each.id.startswith("slow-")))
def test_a_ratio_that_settles_slowly_is_not_refuted(claim):
    search = search_for(claim.statement, seed=0)
    search.run(SECOND)
    assert search.checks.example is not None and not search.checks.witnesses


def statement_of(show, assume=("T >= 1",), **more):
    return parts_of(read_claim(show, assume=assume, declare={"T": "int"}, **more))[0].statement


def test_a_refuted_rate_says_what_was_lost_and_gives_a_proved_one():
    finding = decide(Job(statement_of("Sum(1/t, (t, 1, T))/sqrt(T) <= O(1/sqrt(T))")))
    assert (finding.verdict, finding.edit) == (Verdict.REFUTED, "O(log(T)/sqrt(T))")
    assert finding.reason.endswith("the left side is larger by a factor of order log(T)")


@pytest.mark.parametrize(("constants", "verdict"), [(["L"], Verdict.PROVED), ([], Verdict.REFUTED)])
def test_the_hidden_constant_depends_only_on_what_is_listed(constants, verdict):
    statement = statement_of("L/T <= O(1/T)", ["T >= 1", "L > 0"], constants=constants)
    assert decide(Job(statement)).verdict == verdict


@pytest.mark.parametrize(
    ("show", "more", "problem"),
    [
        ("L/T <= O(1/T)", {}, "may depend on L, or it may not"),
        ("L/T <= O(1/T)", {"constants": ["M"]}, "constants has M"),
        ("1/T >= O(1/T)", {}, "says next to nothing"),
        ("1/T <= exp(O(1/T))", {}, "can only be added"),
        ("x <= 1", {"assume": ["x <= O(1/T)"]}, "only stand in what is to be shown"),
        ("Integral(x, (x, oo, 0)) <= T", {}, "must run upward"),
    ],
)
def test_a_formula_with_no_clear_meaning_is_refused(show, more, problem):
    with pytest.raises(BadInput, match=problem):
        statement_of(show, **more)


def test_a_conjunction_of_orders_is_refuted_by_the_part_that_fails(tmp_path):
    statement = statement_of("T <= O(T**2) and T**2 <= O(T)")
    finding = decide(Job(statement))
    assert finding.verdict == Verdict.REFUTED and finding.reason.endswith("larger by a factor of order T")
    assert replay_status(statement, finding.simplest, tmp_path) == 0


def test_an_equation_with_omega_is_about_the_size():
    assert prove(Request(statement_of("-T == Omega(T)"))).proof


def test_an_undeclared_horizon_in_an_order_is_refused():
    with pytest.raises(BadInput, match="an integer that grows"):
        read_claim("1 + log(T) <= O(log(T))", assume=["T > 1"])


@pytest.mark.parametrize("binder", ["Sum", "Integral", "MaxOver"])
def test_a_definition_that_has_the_bound_name_is_refused(binder):
    with pytest.raises(BadInput, match="g changes with x"):
        read_claim(f"{binder}(g, (x, 0, 1)) <= 1", define=["g = x**2"])


@pytest.mark.slow
def test_an_integral_that_sympy_cannot_finish_costs_little():
    answer = prove(Request(statement_of("Integral(1/(1 + x**2.002), (x, 0, oo)) == pi/2"), work=SECOND))
    assert not answer.proof


@pytest.mark.slow
@pytest.mark.parametrize(
    "show",
    [
        "Integral(exp(-a*x), (x, 0, oo)) <= 1",
        "Sum(1/(1 + a)**k, (k, 0, oo)) <= 2",
        "Inf(a/x + x, (x, 0, oo)) <= 1",
        r"$\frac{d}{da}(a^3) \le 1$",
    ],
)
def test_a_refuted_claim_gets_a_report(show, tmp_path):
    (result,) = check(read_claim(show, assume=["a > 0"]), report=tmp_path / "report")
    assert result.verdict == "refuted" and list((tmp_path / "report").glob("*.html"))
