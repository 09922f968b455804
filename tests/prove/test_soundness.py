"""The prover alone on false claims whose hints, citations or random shifts could lead it astray."""

import ast
from dataclasses import replace

import pytest
import sympy

from benchmarks.hinting import written_requests
from benchmarks.soundness import is_proved, trial
from proofcheck import BadInput, Claim, Sum, check, reals
from proofcheck.claims.hints import Citation
from proofcheck.core.definitions import Variable
from proofcheck.core.inlining import STEP
from proofcheck.core.statement import Statement
from proofcheck.core.terms import Name, Number
from proofcheck.core.types import Type
from proofcheck.errors import IllFormed
from proofcheck.meter import SECOND, Meter
from proofcheck.prove.logic.proofs import cited
from proofcheck.prove.logic.theory import Theory
from proofcheck.prove.prover import SOURCES, prove
from proofcheck.prove.request import Request
from proofcheck.prove.session import Session
from proofcheck.read.formula import Parser
from tests.helpers import ROOT, statement

SHIFTED = "T:int N:random_int Y:random_real"


@pytest.fixture(scope="module")
def requests():
    return written_requests()


@pytest.mark.parametrize(
    ("show", "assume"),
    [
        ("Sum(Var(1/(k + N)), (k, 1, T)) == 0", ["T >= 1", "N >= 0"]),
        ("Sum(Var(log(N - k)), (k, 1, T)) == 0", ["T >= 1", "N > T"]),
        ("Sum(E(Y/sqrt(k + N)), (k, 1, T)) <= E(Y)*Sum(E(1/sqrt(k + N)), (k, 1, T))", ["T >= 1", "N >= 0"]),
        ("Sum(E(Y*(-2)**(k + N)), (k, 1, T)) == E(Y)*Sum(E((-2)**(k + N)), (k, 1, T))", ["T >= 1"]),
        ("T < 0", ["T >= 1", "N >= 0", "Sum(Var(1/(k + N)), (k, 1, T)) > 0"]),
    ],
)
def test_an_index_is_not_shifted_by_a_random_integer(show, assume):
    assert not is_proved(Request(statement(show, assume, SHIFTED)))


@pytest.mark.parametrize("formula", ["E(k*Y)", "1 + Var(k)", "Sum(P(Y > k + s), (s, 1, T))"])
def test_a_mean_does_not_capture_a_random_value(formula):
    theory, term = Theory(statement("E(Y*N) < T", declare=SHIFTED)), Parser(formula).term()
    assert "k" not in theory.substitute(term, {"k": Name("T")}).free
    with pytest.raises(IllFormed):
        theory.substitute(term, {"k": Name("N") + 1})


@pytest.mark.parametrize(("length", "define"), [("floor(E(c))", []), ("n", ["n = floor(E(c))"])])
def test_no_length_holds_a_mean(length, define):
    with pytest.raises(BadInput, match="cannot depend on a mean"):
        statement("a[1] > c", declare=f"c:real a:real[{length}]", define=define)


def test_the_core_has_one_substitution():
    importers = {
        path.name
        for path in (ROOT / "proofcheck/prove/logic").glob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.alias) and node.name == "substitute"
    }
    assert importers == {"theory.py", "instances.py"}  # the latter compares statements, before there is a theory


@pytest.mark.parametrize(
    "id",
    [
        "cited-at-an-infinite-mean",
        "cited-between-integers",
        "cited-between-integers-folded",
        "cited-between-integers-in-a-law",
        "cited-where-undefined",
    ],
)
def test_a_lemma_gives_no_more_than_was_proved(requests, id):
    request = requests[id]
    assert {each.id for each in request.hints if hasattr(each, "id")} - {"rising-exp"} <= request.proofs.keys()
    assert not is_proved(replace(request, statement=replace(request.statement, goal=Name("z") < 0)))


def test_a_lemma_that_was_proved_unfolded_serves_a_claim_that_folds(requests):
    request = requests["cited-folded-over-a-range"]
    assert prove(replace(request, work=SECOND)).proof
    assert not prove(replace(request, hints=request.hints[:1], work=SECOND / 4)).proof


def test_a_sequent_keeps_its_premises_and_nothing_folded(requests):
    sequent = requests["cited-where-undefined"].proofs["only-where-defined"].sequent
    assert "V" not in sequent.conclusion.free
    assert list(map(str, sequent.premises)) == ["implies(x > 5, 1 - 1 != 0)"]


@pytest.mark.slow
def test_no_false_mutant_is_proved_with_its_hints(requests):
    trials = [trial((each, 6)) for each in requests.values()]
    assert sum(counts["helped"] for counts, _ in trials) > 50
    assert [each for _, proved in trials for each in proved] == []


@pytest.mark.parametrize("name", ["#steps", "#", "$0", "@t", "X@@1", "x ", ""])
def test_a_name_like_one_of_our_own_is_refused(name):
    x = reals("x")
    for show in (x * sympy.Symbol(name) > 0, Sum(x, (sympy.Symbol(name), 1, 2)) > 0):
        with pytest.raises(BadInput, match="cannot be a name"):
            Claim("c", show=show)
    with pytest.raises(IllFormed):
        Theory(Statement({name: Variable(name, Type.REAL)}, {}, (), Name(name) > 0))


@pytest.mark.parametrize("name", ["x'", r"\hat v", "x_{1}"])
def test_any_other_symbol_is_a_real(name):
    x = reals("x") * 0 + sympy.Symbol(name)
    assert check(Claim("c", show=x * x >= x), jobs=1)["c"].verdict == "refuted"


def test_a_recurrence_cannot_keep_a_type_that_its_start_has_lost():
    claim = statement("x[m] <= 0 or x[m] >= 1", ["m >= 0"], "c:int m:int", ["x[0] = c", "x[t] = x[t-1]"])
    assert is_proved(Request(claim))
    assert not is_proved(Request(replace(claim, variables={**claim.variables, "c": Variable("c", Type.REAL)})))


def test_a_cited_value_is_not_captured_by_the_index_of_a_recurrence():
    lemma = prove(Request(statement("x[n] == n*c", ["n >= 0"], "n:int", ["x[0] = 0", "x[t] = x[t-1] + c"]))).proof
    claim = statement("x[2] > 0", define=["x[0] = 0", "x[t] = x[t-1] + t"])
    with pytest.raises(IllFormed):
        cited(Session(claim, (), Meter(), SOURCES, vacuity=False).root, lemma, "", {"n": Number(2), "c": STEP})


def test_a_cited_name_does_not_stand_for_a_defined_function():
    claim = statement("x(1) >= 1 - y**2", define=["x(w) = w"])
    assert prove(Request(claim, (Citation("square"),), work=SECOND)).proof
