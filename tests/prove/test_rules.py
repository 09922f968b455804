"""The rule core, held against the certifier."""

import ast
import random
from collections import Counter
from dataclasses import replace
from fractions import Fraction

import pytest

from proofcheck.certify.judge import Outcome, judge
from proofcheck.core.terms import ONE, ZERO, Apply, Name, Number, Over
from proofcheck.core.traverse import substitute
from proofcheck.engine.decide import search_for
from proofcheck.meter import SECOND, Meter
from proofcheck.prove.facts import atom_facts
from proofcheck.prove.logic import analysis, rules
from proofcheck.prove.logic.book import book
from proofcheck.prove.logic.proofs import cited
from proofcheck.prove.logic.solver import Method
from proofcheck.prove.logic.theory import IllFormed, Theory
from proofcheck.prove.prover import prove
from proofcheck.prove.request import Request
from proofcheck.prove.session import Session
from proofcheck.read.formula import Parser
from tests.formulas import Formulas, random_point
from tests.helpers import ROOT, statement

from .total import Total

DECLARED = "n:int m:int lo:int hi:int u:vector v:vector w:vector a:real[hi+1] b:real[hi+1] c:real[hi+1] g:vector[hi+1]"
DECLARED += " F:function X:random_real Y:random_real U:random_vector V:random_vector"
K, X = Name("#k"), Name("$x")


def session_for(claim):
    session = Session(claim, (), Meter(), atom_facts, vacuity=False)
    session.facts(session.root)
    return session


@pytest.mark.parametrize("name", book())
@pytest.mark.slow
def test_a_law_is_defined_and_unbroken(name):
    law = book()[name]

    def written(formula):
        return formula.replace("p[k]", "a[k] > 0").replace("p[k + 1]", "a[k + 1] > 0").replace("p[lo]", "a[lo] > 0")

    span = ["lo >= 2", "hi >= 0", "lo <= hi + 2"] if "lo" in law.conclusion.free else []
    show = book()["convex"].show if law.show == "convex(F)" else law.show
    search = search_for(statement(written(show), [*span, *map(written, law.assume)], DECLARED), seed=0)
    search.run(SECOND / 10)
    assert search.checks.example is not None
    assert (search.checks.witnesses, search.checks.undefined) == ([], None)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(8))
def test_a_normal_form_has_the_value_of_its_term(seed):
    """Also where the term is undefined, under the core's conventions, and for the meaning of each atom in it."""
    rng, compared = random.Random(seed), 0
    for _ in range(25):
        signs = rng.choice([[], ["y > 0"], ["y >= 0", "x > 1"], ["0 < y < 1", "T >= 1"], ["y != 0", "n >= 0"]])
        claim = Formulas(rng).statement()
        claim = replace(
            claim,
            hypotheses=tuple(
                Parser(each).term() for each in signs if Parser(each).term().free <= claim.variables.keys()
            ),
        )
        left = Theory(claim).goal.parts[0]
        session = session_for(replace(claim, goal=ZERO < ONE))
        context = session.root.assuming(anchors={Name("T"): rng.randint(-1, 1)})
        algebra, form = context.algebra, None
        with session.meter.allowing(SECOND):
            form = algebra.normal(left)
            meanings = [context.translator.meaning(atom) for atom in form.degrees]
            sign = context.translator.formula(left > ZERO)
        for _ in range(12 if form is not None and not session.meter.spent >= SECOND else 0):
            total = Total(session.theory, random_point(rng, claim, rng.randint(-1, 4), 2))
            if all(total.value(each) for each in context.parent.conditions) and total.is_tame(left):
                assert total.value(algebra.term(form)) == total.near(total.value(left)), f"{left} at {total.point}"
                assert all(total.meets(each, algebra, slack=True) for each in meanings), f"{left} at {total.point}"
                if abs(total.value(left)) > 1e-9:
                    assert total.meets(sign, algebra) == (total.value(left) > 0), f"{left} at {total.point}"
                compared += 1
    assert compared > 60


@pytest.mark.parametrize("seed", range(3))
def test_the_domain_conditions_hold_wherever_a_statement_is_defined(seed):
    rng, checked = random.Random(seed), Counter()
    for claim in (Formulas(rng).statement() for _ in range(60)):
        theory = Theory(claim)
        for point in (random_point(rng, claim, rng.randint(0, 4), 2) for _ in range(8)):
            total = Total(theory, point)
            if judge(claim, point).outcome in (Outcome.HOLDS, Outcome.BREAKS):
                for condition in (*theory.hypotheses, *theory.domain, *theory.goal_domain):
                    assert total.value(condition), f"{condition} at {point}"
                    checked[condition] += 1
    assert len(checked) > 50


def test_derivatives_match_difference_quotients():
    rng, theory, compared = random.Random(0), Theory(statement("x < y")), 0
    forms = ["{}*{}", "{}/{}", "{} - {}", "({})**3", "({})**({})", "({})**-2", "sqrt({})", "log({})"]
    forms += [f"{each}({{}})" for each in ("exp", "sin", "cos", "tan", "atan", "sinh", "cosh", "tanh")]

    def formula(depth):
        return (
            rng.choice(forms).format(f"({formula(depth - 1)})", f"({formula(depth - 1)})")
            if depth
            else rng.choice("xxy")
        )

    for term in (Parser(formula(2)).term() for _ in range(400)):
        slope, smooth = analysis.derivative(term, Name("x"))
        x, step = Fraction(rng.randint(-9, 9), 7), Fraction(1, 10**25)
        here, there = (Total(theory, {"x": each, "y": Fraction(3, 5)}) for each in (x, x + step))
        if all(map(here.value, smooth)):
            assert (there.value(term) - here.value(term)) * 10**25 == here.near(here.value(slope), 1e-15), term
            compared += 1
    assert compared > 200


def test_ball_rules_hold_at_points_of_their_box():
    rng, context, theory = random.Random(0), session_for(statement("x < 1")).root, Theory(statement("x < 1"))
    outcomes = Counter()
    for _ in range(150):
        low, level = Fraction(rng.randint(-20, 20), 10), Fraction(rng.randint(-10, 20), 10)
        term = (
            Parser(
                rng.choice(["exp(x) - x", "sin(3*x) + x**2", "log(x) + 1/x", "sqrt(x) - floor(x)", "Abs(x)/x"])
            ).term()
            - level
        )
        proved = analysis.positive_on(context, term, {Name("x"): (low, low + 1)}, 200)
        values = [Total(theory, {"x": low + Fraction(k, 20)}).value(term) for k in range(21)]
        assert not proved or min(values) > 0
        outcomes[bool(proved)] += 1
        if bounds := analysis.enclosed(context, substitute(term, {"x": Number(low)}), 12):
            assert Total(theory, {}).value(bounds.statement)
    assert min(outcomes.values()) > 30


def test_unfolding_and_the_attained_maximum_hold_at_random_points():
    rng = random.Random(0)
    claim = statement(
        "r[T] <= MaxOver(a[s], (s, 1, n))",
        declare="T:int n:int a:real[T]",
        define=["r[0] = x", "r[2] = 1", "r[t] = r[t-1]*y + a[t]"],
    )
    session = session_for(claim)
    theorems = (
        rules.unfolded(session.root, session.theory.goal.parts[0]),
        rules.attained(session.root, session.theory.goal.parts[1]),
    )
    for point in (random_point(rng, claim, rng.randint(-1, 5), 1) for _ in range(100)):
        assert all(Total(session.theory, point).value(each.statement) for each in theorems)


def test_rules_refuse_any_other_shape():
    session = session_for(statement("a[T] > 0", "ForAll(a[s] > x, (s, 1, T))", "T:int a:real[T]"))
    root, x, a = session.root, Name("x"), Name("a")
    universal = root.assumptions[0]
    inner = root.assuming(K > 0, x > 0)
    rises = analysis.rising_premises(X, X, ZERO, ONE, strict=False)
    for misuse in (
        lambda: rules.by_arithmetic(root, x > 0, [inner.assumptions[1]], session.solver, Method.LINEAR, 1000),
        lambda: rules.instance(universal, x),
        lambda: rules.detached(root, rules.instance(universal, ZERO), []),
        lambda: rules.detached(inner, rules.instance(universal, ZERO), inner.assumptions),
        lambda: rules.generalised(inner, universal.statement, K, rules.instance(universal, K)),
        lambda: rules.generalised(root, universal.statement, Name("T"), rules.instance(universal, Name("T"))),
        lambda: rules.generalised(root, Over("ForAll", "#j", a[K] > x, ONE, K), K, rules.instance(universal, K)),
        lambda: rules.discharged(inner.assumptions[0], root.assuming(x > 1)),
        lambda: rules.from_law(root, "integer-gap", {"n": x}),
        lambda: rules.from_law(root, "vector-square", {"u": x}),
        lambda: analysis.rising(root, X, X, (ZERO, ONE), False, [universal, universal]),
        lambda: analysis.rising(root.assuming(*rises), X, X, (ZERO, ONE), False, []),
        lambda: analysis.derivative(Apply("Abs", X), X),
        lambda: session.attempt.finished(universal),
        lambda: session.attempt.exhausted({}, [], 100),
        lambda: cited(root, prove(Request(statement("n*n >= n", declare="n:int"))).proof, "", {"n": x}),
    ):
        with pytest.raises(IllFormed):
            misuse()


def test_only_the_core_makes_theorems_and_proofs():
    makers = {
        path.parent.name
        for path in (ROOT / "proofcheck").rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("Theorem", "Proof", "Context")
    }
    assert makers == {"logic"}
