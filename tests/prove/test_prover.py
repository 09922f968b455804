from itertools import islice

import pytest
import z3

from benchmarks.labelled import labelled
from benchmarks.mutants import has_witness, mutants
from benchmarks.soundness import is_proved
from proofcheck import BadInput, Chain, Claim, Eq, check, cite, log, read_claim, reals
from proofcheck.certify.formulas import cell_tactic
from proofcheck.claims.hints import Citation
from proofcheck.engine import decide as engine
from proofcheck.engine.job import Job
from proofcheck.engine.worker import Worker
from proofcheck.meter import SECOND
from proofcheck.prove.logic.sealed import make
from proofcheck.prove.logic.sequents import Proof
from proofcheck.prove.prover import prove
from proofcheck.prove.request import Answer, Request
from tests.helpers import statement

PRACTICE, STANDARD = labelled("practice"), labelled("standard")
OPEN = ("jensen-log", "delayed-adagrad", "cosh-bound", "pinsker", "concave-power")
SEQUENCES = "T:int n:int a:real[T] u:vector v:vector w:vector"


@pytest.mark.slow
@pytest.mark.parametrize("claim", [each for each in STANDARD if each.id not in OPEN], ids=lambda each: each.id)
def test_a_standard_inequality_is_proved_without_hints(claim):
    assert engine.decide(Job(claim.statement)).verdict == "proved"


@pytest.mark.slow
@pytest.mark.parametrize(
    "id",
    [
        "ogd-from-zero",
        "ogd-on-the-line",
        "ogd-with-a-radius",
        "ogd-with-a-tuned-step",
        "projected-ogd",
        "average-regret",
        "subgradient-method",
        "update-rule-as-a-hypothesis",
        "gradient-norms-by-the-initial-gap",
        "contraction-to-a-stationary-point",
    ],
)
def test_a_gradient_method_is_proved_however_its_start_and_minimiser_are_stated(id):
    (claim,) = (each for each in labelled("descent") if each.id == id)
    assert engine.decide(Job(claim.statement)).verdict == "proved"


def regret_bound(bound, assume, define):
    declare = "T:int g:vector[T] u:vector w:vector" + ("" if define else " x:vector[T+1]")
    return statement(f"Sum(inner(g[t], x[t] - u), (t, 1, T)) <= {bound}", ["h > 0", *assume], declare, define)


@pytest.mark.slow
def test_a_potential_is_found_in_a_fraction_that_it_shares_with_the_horizon():
    assume = ["T >= 1", "norm(w - u) <= D", "ForAll(norm(g[s]) <= G, (s, 1, T))"]
    claim = regret_bound("(D**2 + h**2*G**2*T)/(2*h)", assume, ["x[1] = w", "x[t] = x[t-1] - h*g[t-1]"])
    assert engine.decide(Job(claim)).verdict == "proved"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("assume", "define"),
    [
        (["D > 0", "norm(u) <= 1.000001*D"], ["x[1] = 0", "x[t] = clip(x[t-1] - h*g[t-1], D)"]),
        (["norm(u) <= D"], ["x[1] = 0", "x[5] = 0", "x[t] = clip(x[t-1] - h*g[t-1], D)"]),
        (["x[1] == 0", "ForAll(x[s+1] == x[s] - h*g[s], (s, 2, T))"], []),
        (["x[1] == 0", "ForAll(x[s+1] == x[s] - h*g[s], (s, 1, T - 2))"], []),
    ],
)
def test_a_regret_bound_is_not_proved_where_one_round_does_not_telescope(assume, define):
    claim = regret_bound("norm(u)**2/(2*h) + h/2*Sum(norm(g[t])**2, (t, 1, T))", ["T >= 1", *assume], define)
    assert not is_proved(Request(claim), 2 * SECOND)


@pytest.mark.slow
def test_no_false_practice_claim_is_proved_without_the_search():
    assert not [
        each.id for each in PRACTICE if each.truth == "false" and is_proved(Request(each.statement), SECOND / 3)
    ]


@pytest.mark.slow
@pytest.mark.parametrize("part", range(2))
def test_no_false_mutant_is_proved_without_the_search(part):
    false = [
        each for claim in STANDARD[part::4] for each in islice(mutants(claim.statement, 1), 4) if has_witness(each)
    ]
    assert len(false) > 25
    assert not [each.goal for each in false if is_proved(Request(each), SECOND / 5)]


@pytest.mark.parametrize(
    ("show", "assume", "define"),
    [
        # Constants that SymPy or mpmath's intervals compare wrongly
        ("log(1 + 1e-13) <= 1e-14", [], []),
        ("exp(2**-40) <= 1 + 2**-40", [], []),
        ("floor(sin(1)**2 + cos(1)**2 - 1e-200) == 1", [], []),
        ("Max(log(1 + 1e-10), 1e-11) == 1e-11", [], []),
        ("x + 1e-20 <= x", [], []),
        # Reversed limits, poles and captured indices
        ("Sum(1, (k, 1, T)) == T", [], []),
        ("Sum(k, (k, n, T)) == (T*(T + 1) - n*(n - 1))/2", [], []),
        ("Sum(x**(T - k), (k, 1, T)) == x**T*Sum((1/x if x != 0 else 0)**k, (k, 1, T))", ["T >= 1", "x >= 0"], []),
        ("Sum(x**k, (k, 0, T))*(1 - x) != 0", ["T >= 0", "x > 0"], []),
        ("Sum(f(k), (k, 1, T)) == Sum(k*k, (k, 1, T))", ["T >= 1", "k >= 0"], ["f(j) = j*k"]),
        ("Sum(f(k), (k, 1, T)) == T*Sum(k*k, (k, 1, T))", ["T >= 1"], ["f(j) = Sum(j*k, (k, 1, T))"]),
        # Z3's integers, powers and side facts
        ("n/2 == 0", ["n == 1"], []),
        ("n**-1 == 0", ["n == 2"], []),
        ("x <= 0.3333333333333333", ["x <= 1/3"], []),
        ("x*x >= x", [], []),
        ("(sqrt(x) if x >= 0 else x) >= 0", [], []),
        ("x >= 0", ["x < 0 or sqrt(x) >= 0"], []),
        ("x**n <= x", ["0 < x < 1", "n >= 0"], []),
        ("x**n <= 1", ["x > 0", "n >= 1"], []),
        ("x**n >= 0", [], []),
        ("x**n > 0", ["x >= 0", "n >= 0"], []),
        ("sqrt(x**2) == x", [], []),
        ("(x**2)**y == x**(2*y)", [], []),
        ("sqrt(x*y) == sqrt(Abs(x))*sqrt(Abs(y)) + Min(x, 0)", [], []),
        # Definedness
        ("x > 0", ["Exists(k == 1 or log(x) > 0, (k, 1, 2))"], []),
        ("x + Sum(1/x, (k, 1, n)) != 0", [], []),
        ("x != 0", ["ForAll(1/x > 0, (k, 1, n))"], []),
        ("x + (log(x) if y > 0 else 0)**2 > 0", [], []),
        ("T >= 1", ["ForAll(a[k] > 0, (k, 1, T))"], []),
        # Induction, recurrences without a solution, and dimensions
        ("Sum(a[k]**2, (k, 1, T)) >= 1", ["Sum(a[k], (k, 1, T)) == 1", "ForAll(a[k] >= 0, (k, 1, T))"], []),
        ("r[T] >= 1", ["T >= 0"], ["r[0] = 0", "r[t] = r[t] + 1 if t > 5 else 1"]),
        ("r[T] >= 1", ["T >= 0"], ["r[0] = 1", "r[9] = 0", "r[t] = r[t-1]"]),
        ("r[n] == T", ["0 <= n <= T"], ["r[0] = 0", "r[t] = r[t-1] + 1"]),
        ("x > 0", ["n >= 2", "y > 0 or m[n] > 0"], ["m[0] = 0", "m[t] = 1 + Sum(m[t-2*k], (k, 1/2, 1/2))"]),
        ("n >= 2", ["n >= 1", "n == 1 or (1 if m[n] > 0 else 0) >= 0"], ["h[t] = t", "m[0] = 0", "m[t] = h[t/2]"]),
        ("inner(u, v)**2 == norm(u)**2*norm(v)**2", [], []),
        ("norm(u)*norm(v)*norm(w) == 0", ["inner(u, v) == 0", "inner(v, w) == 0", "inner(u, w) == 0"], []),
        ("1/x >= 1", ["-1 <= x <= 1"], []),
        ("tan(x) >= x", ["x >= 0"], []),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
@pytest.mark.slow
def test_a_trap_is_not_proved(show, assume, define):
    claim = statement(show, assume, SEQUENCES, define)
    assert engine.decide(Job(claim)).verdict == "refuted"
    assert not is_proved(Request(claim), SECOND / 2)


@pytest.mark.parametrize(
    ("show", "assume", "verdict"),
    [
        ("x/x == 1", [], "proved"),
        ("sqrt(x)**2 >= 0", [], "proved"),
        ("log(1 + 1e-10) > 0", [], "proved"),
        ("exp(x) > 1 + x", ["x != 0"], "proved"),
        ("Sum(k, (k, 3, 1)) == 0", [], "proved"),
        ("(1 - y**n)/(1 - x**n)**2 <= 1/(1 - x**n)", ["0 < x <= y < 1", "n >= 1"], "proved"),
        ("x < 0", ["x > y", "y > x"], "vacuous"),
        ("x < 0", ["log(x) > 0", "x < 0"], "vacuous"),
        ("Sum(a[k]**2, (k, 1, T + 1)) >= 0", ["T >= 1"], "untested"),
        ("log(-x**2) < 0", [], "untested"),
    ],
)
def test_verdicts(show, assume, verdict):
    assert engine.decide(Job(statement(show, assume, SEQUENCES))).verdict == verdict


def test_a_chain_does_not_prove_its_ends_where_its_middle_is_undefined():
    audit = check(read_claim("0 <= sqrt(x)**2 <= x"))
    assert [each.verdict for each in audit] == ["refuted", "proved", "proved"]


def test_a_proof_names_its_rules_and_only_the_hypotheses_that_it_needs():
    answer = prove(Request(statement("log(x) <= x*y - 1", ["x > 0", "y >= 1", "z > 3"])))
    assert (
        answer.lines[0].startswith("log-tangent") and "y >= 1" in answer.hypotheses and "z > 3" not in answer.hypotheses
    )


HARD = {"show": "Sum(1/sqrt(t), (t, 1, T)) >= 2*sqrt(T) - 3/2", "assume": "T >= 1", "declare": {"T": "int"}}


@pytest.mark.slow
def test_an_invariant_is_proved_and_then_used():
    invariant = "ForAll(Sum(1/sqrt(t), (t, 1, k)) >= 2*sqrt(k) - 3/2 + 1/(2*sqrt(k)), (k, 1, T))"
    assert check(read_claim(**HARD, hints=[invariant]), budget=600)["claim"].verdict == "proved"


def test_a_citation_is_used_only_where_its_hypotheses_hold():
    x, y, a, b = reals("x y a b")
    tangent = cite("log-tangent", Eq(y, 2 * a)), cite("log-tangent", Eq(x, 2), Eq(y, 1))
    lemma = Claim("inversion", assume=[a > 0, x > 0, x >= 2 * a * log(a)], show=x >= a * log(x), hints=tangent)
    use = {"show": Chain(b * log(y + 1)).le(y + 1), "hints": cite(lemma, Eq(a, b), Eq(x, y + 1))}
    right = Claim("right", assume=[b > 0, y >= 0, y >= 2 * b * log(b)], **use)
    audit = check(right, Claim("wrong", assume=[b > 0, y >= 0], **use))
    assert [each.verdict for each in audit] == ["proved", "refuted"]
    assert "inversion" in audit.to_json()["claims"][0]["proof"]["lines"][0]


def test_a_false_hint_or_a_lemma_about_another_recurrence_proves_nothing():
    def recurrence(step):
        return statement("r[T] >= 0", "T >= 0", "T:int", ["r[0] = 0", f"r[t] = r[t-1] + {step}"])

    falling = recurrence("-1")
    request = Request(
        falling, (falling.goal, Citation("rising")), {"rising": prove(Request(recurrence("1"))).proof}, work=SECOND
    )
    answer = prove(request)
    assert request.proofs["rising"] and answer.proof is None and len(answer.warnings) == 2


def test_a_lemma_about_a_sequence_with_no_rule_does_not_fit_one_with_a_rule():
    proofs = {"start": prove(Request(statement("r[0] >= 0", define=["r[0] = 0"]))).proof}
    falling = statement("r[1] >= 0", define=["r[0] = 0", "r[t] = r[t-1] - 1"])
    assert proofs["start"] and prove(Request(falling, (Citation("start"),), proofs, work=SECOND / 5)).proof is None


@pytest.mark.parametrize("value", ["f", "Max()", "Product(v, (k, 1, 2))", "(y > 0)*2"])
def test_a_cited_value_must_make_sense(value):
    hint = {"cite": "log-tangent", "where": [f"x = {value}"]}
    with pytest.raises(BadInput):
        read_claim("y <= y", declare={"v": "vector"}, define=["f(z) = z"], hints=[hint])


@pytest.mark.parametrize(("hints", "message"), [("bernouli", "nearest is 'bernoulli'"), ("b", "circular citation")])
def test_bad_citations(hints, message):
    x = reals("x")
    with pytest.raises(BadInput, match=message):
        check(Claim("a", show=x <= x, hints=hints), Claim("b", show=x >= x, hints="a"))


def test_a_proof_of_something_false_is_an_error(monkeypatch):
    claim = statement("x < y", "x > 0")
    monkeypatch.setattr(engine, "_OPENING_WORK", 0)
    monkeypatch.setattr(
        engine,
        "_asked",
        lambda request: Answer(
            None if request.vacuity else make(Proof, statement=claim, is_vacuous=False, sequent=None)
        ),
    )
    assert engine.decide(Job(claim)).verdict == "error"


def test_the_solver_leaves_out_the_step_of_z3_that_corrupts_memory():
    option = "split_factors"  # which only the step `factor` has
    assert option in str(z3.Tactic("qfnra-nlsat").param_descrs())
    assert option not in str(cell_tactic(z3.Context()).param_descrs())


@pytest.mark.slow
def test_a_solver_that_hangs_costs_only_its_step(monkeypatch):
    monkeypatch.setattr(engine, "_PROVER", Worker("tests.prove.test_prover:hang"))
    monkeypatch.setattr(engine, "_LONGEST_PROOF_SECONDS", 0.1)
    finding = engine.decide(Job(statement("x**2 >= 0")))
    assert finding.verdict == "unrefuted" and finding.out_of_time


def hang(request):
    while True:
        pass


def test_a_hypothesis_with_a_root_is_used_before_the_sides_are_squared():
    claim = statement(
        "Sum(b**(T - t)*a[t], (t, 1, T)) <= D*sqrt(1 - c)/(1 - b)*sqrt(Sum(c**(T - t)*a[t]**2, (t, 1, T)))",
        [
            "T >= 2 and D >= 0 and 0 < c < b < sqrt(c) < 1",
            "Sum((1 - b)*b**(T - t)*a[t], (t, 1, T)) <= D*sqrt((1 - c)*Sum(c**(T - t)*a[t]**2, (t, 1, T)))",
        ],
        SEQUENCES,
    )
    assert prove(Request(claim, work=0.3 * SECOND)).proof


@pytest.mark.parametrize("equation", ["0 == u + b*(v - w)", "u + b*(v - w) == 0"])
def test_an_equation_of_vectors_may_have_its_zero_on_either_side(equation):
    assert prove(Request(statement("u + b*v == b*w", [equation], SEQUENCES), work=SECOND)).proof
