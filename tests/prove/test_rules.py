"""The rules of inference, held against the certifier."""

import random
import re
from collections import Counter
from dataclasses import FrozenInstanceError, replace
from fractions import Fraction

import pytest

from proofcheck.certify.judge import Outcome, judge
from proofcheck.claims.premises import names_in
from proofcheck.core.definitions import Variable
from proofcheck.core.derivatives import derivative
from proofcheck.core.laws import LAWS
from proofcheck.core.operations import unfold
from proofcheck.core.ops.calculus import ranged
from proofcheck.core.ops.logic import ALWAYS, Eq, If
from proofcheck.core.shapes import names_sizes
from proofcheck.core.statement import Statement
from proofcheck.core.terms import ONE, ZERO, Apply, Item, Name, Number, Over
from proofcheck.core.traverse import rewrite, substitute, untyped
from proofcheck.core.types import Integers, Type
from proofcheck.engine.decide import search_for
from proofcheck.errors import IllFormed
from proofcheck.meter import SECOND, Meter
from proofcheck.prove.logic import analysis, rules
from proofcheck.prove.logic.context import Theorem
from proofcheck.prove.logic.proofs import cited
from proofcheck.prove.logic.sequents import Proof
from proofcheck.prove.logic.solver import Method
from proofcheck.prove.logic.theory import Theory
from proofcheck.prove.prover import SOURCES, prove
from proofcheck.prove.request import Request
from proofcheck.prove.session import Session
from proofcheck.prove.triggers import slotted
from proofcheck.read.formula import Parser
from tests.formulas import Formulas, random_point
from tests.helpers import statement

from .total import Total

DECLARED = "n:int m:int lo:int hi:int u:vector v:vector w:vector a:real[hi+1] b:real[hi+1] c:real[hi+1] g:vector[hi+1]"
DECLARED += " F:function X:random_real Y:random_real U:random_vector V:random_vector"
DECLARED += " f:convex_function phi:real_function M:map K:convex_set"
DECLARED += " q:random_real[hi+1]"
ONLY_IN_PROOFS = ("bounded_below", "bounded", "differentiable", "converges")
K, X = Name("#k", Type.INT), Name("$x", Type.REAL)


def session_for(claim):
    session = Session(claim, (), Meter(), SOURCES, vacuity=False)
    session.facts(session.root)
    return session


OF_ARRAYS = [
    name
    for name, law in LAWS.items()
    if any(map(names_sizes, (*law.premises, law.conclusion))) or "h" in law.conclusion.free
]


# The search has no value for the direction at which an eigenvalue is attained, or for the point in Taylor's theorem.
@pytest.mark.parametrize("name", [each for each in OF_ARRAYS if each not in ("attained-eigenvalue", "taylor")])
@pytest.mark.slow
def test_a_law_of_arrays_is_unbroken(name):
    """For any square matrices, wherever it is defined, and then for symmetric ones."""
    terms = (*LAWS[name].premises, LAWS[name].conclusion)
    spans = (Integers(Number(-2), Number(9)),) * 2
    names = {
        each.name: Variable(each.name, each.type.of_terms, spans if each.name == "h" else ())
        for each in names_in(terms)
    }
    for is_symmetric in (False, True):
        variables = {n: replace(e, is_symmetric=is_symmetric and e.type == Type.MATRIX) for n, e in names.items()}
        # The search draws symmetric matrices by their declaration, and never by chance.
        *premises, goal = (untyped(each) for each in terms)
        if not is_symmetric and any(each.op == "symmetric" for each in premises):
            continue
        premises = [each for each in premises if each.op != "symmetric"]
        search = search_for(Statement(variables, {}, tuple(premises), goal), seed=0)
        search.run(SECOND / 5)
        assert search.checks.witnesses == []
    assert search.checks.example is not None


@pytest.mark.parametrize("name", [each for each in LAWS if each not in (*OF_ARRAYS, "gamma-integral")])
@pytest.mark.slow
def test_a_law_is_defined_and_unbroken(name):
    law, a = LAWS[name], Name("a")

    def plain(term):
        """The conditions p[k] become a[k] > 0, and what only the prover can say is left to the search."""
        if isinstance(term, Item) and term.name == "p":
            return a[term.index] > 0
        if isinstance(term, Item) and term.name == "q":
            return Name("q")[term.index] > 0
        if isinstance(term, Name) and term.type is Type.BOOL:
            return Name({"G": "X", "Q": "Y"}[term.name]) > 0
        if term.op == "implies":
            return rewrite(unfold(term), plain)
        if term.op == "ArgMax":
            is_largest = Eq(a[Name("i")], Over("MaxOver", term.index, *term.parts))
            return Over("MinOver", "i", If(is_largest, Name("i"), term.high), term.low, term.high)
        if term.op == "<=" and term.parts[0].op == "distance" and term.parts[1] == ZERO:
            return Apply("in_set", *term.parts[0].parts[::-1])
        if term.op == "distance":
            return unfold(term)
        if term.op == "Integral" and isinstance(function := term.parts[0], Name):
            return ranged(term.op, function(Name("s")), (Name("s"), *term.parts[1:]))
        return rewrite(term.parts[0], plain) if term.op == "surely" else ALWAYS if term.op in ONLY_IN_PROOFS else None

    def written(term):
        return re.sub(r"#(\w+)@real", r"\1_", str(rewrite(term, plain)))

    span = ["lo >= 2", "hi >= 0", "lo <= hi + 2"] if "lo" in law.conclusion.free else []
    is_convex = law.conclusion.op == "convex" and law.conclusion.parts[0].type is Type.FUNCTION
    show, declared, define = LAWS["convex"].conclusion if is_convex else law.conclusion, DECLARED, []
    premises = [*span, *map(written, law.premises)]
    if name.startswith("sum-and-integral"):  # the certifier integrates only what is defined
        declared, premises = "lo:int hi:int", ["2 <= lo <= hi <= 9", "r > 0"]
        define = ["phi(s) = s**r" if name.endswith("increasing") else "phi(s) = s**(-r)"]
    if name == "wider-maximum":  # the sequence reaches to the end of the wider range
        declared = "lo:int hi:int n:int a:real[n+1]"
    search = search_for(statement(written(show), premises, declared, define), seed=0)
    search.run(SECOND / 10)
    search.run(2 * SECOND, wants_example=True)
    assert search.checks.example is not None and search.checks.witnesses == []
    assert search.checks.undefined is None or any(each.op == "bounded" for each in law.premises)


@pytest.mark.parametrize("point", [("1", "1", "1"), ("3/2", "1/3", "2"), ("1/2", "2", "3")])
def test_the_gamma_integral_has_its_value_to_four_digits(point):
    values = {name: Number(Fraction(each)) for name, each in zip("xyz", point, strict=True)}
    integral, value = substitute(LAWS["gamma-integral"].conclusion.parts[1], values).parts
    near = statement(str(abs(integral / value - 1) < Fraction(1, 10**4)).replace("#s@real", "s"))
    assert judge(near, {}).outcome == Outcome.HOLDS


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(8))
def test_a_normal_form_has_the_value_of_its_term(seed):
    """Also where the term is undefined, under the rules' conventions, and for the meaning of each atom in it."""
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
        context = session.root.assuming(anchors={Name("T", Type.INT): rng.randint(-1, 1)})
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
    claim = statement("x < y")
    rng, theory, compared = random.Random(0), Theory(claim), 0
    forms = ["{}*{}", "{}/{}", "{} - {}", "({})**3", "({})**({})", "({})**-2", "sqrt({})", "log({})"]
    forms += [f"{each}({{}})" for each in ("exp", "sin", "cos", "tan", "atan", "sinh", "cosh", "tanh")]

    def formula(depth):
        return (
            rng.choice(forms).format(f"({formula(depth - 1)})", f"({formula(depth - 1)})")
            if depth
            else rng.choice("xxy")
        )

    for term in (Parser(formula(2)).term() for _ in range(400)):
        slope, smooth = derivative(claim.typed(term), Name("x", Type.REAL))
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
        term = theory(term)
        proved = analysis.positive_on(context, term, {theory.names["x"]: (low, low + 1)}, 200)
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
    item, maximum = session.theory.goal.parts
    theorems = (
        rules.unfolded(session.root, item),
        session.law(session.root, "attained-maximum", a=slotted(maximum), lo=maximum.low, hi=maximum.high),
    )
    for point in (random_point(rng, claim, rng.randint(-1, 5), 1) for _ in range(100)):
        assert all(Total(session.theory, point).value(each.statement) for each in theorems)


def test_rules_refuse_any_other_shape():
    session = session_for(statement("a[T] > 0", "ForAll(a[s] > x, (s, 1, T))", "T:int a:real[T]"))
    root, (x, a, T) = session.root, map(session.theory.names.get, "xaT")
    universal = root.assumptions[0]
    inner = root.assuming(K > 0, x > 0)
    root.assuming(X > 0)
    rises = analysis.rising_premises(X, X, ZERO, ONE, strict=False)
    for misuse in (
        lambda: rules.by_arithmetic(root, x > 0, [inner.assumptions[1]], session.solver, Method.LINEAR, 1000),
        lambda: rules.instance(universal, x),
        lambda: rules.detached(root, rules.instance(universal, ZERO), []),
        lambda: rules.detached(inner, rules.instance(universal, ZERO), inner.assumptions),
        lambda: rules.generalised(inner, universal.statement, K, rules.instance(universal, K)),
        lambda: rules.generalised(root, universal.statement, T, rules.instance(universal, T)),
        lambda: rules.generalised(root, Over("ForAll", "#j", a[K] > x, ONE, K), K, rules.instance(universal, K)),
        lambda: rules.discharged(inner.assumptions[0], root.assuming(x > 1)),
        lambda: rules.from_law(root, "integer-gap", {"n": x}),
        lambda: rules.from_law(root, "vector-square", {"u": x}),
        lambda: analysis.rising(root, X, X, (ZERO, ONE), False, [universal, universal]),
        lambda: analysis.rising(root.assuming(*rises), X, X, (ZERO, ONE), False, []),
        lambda: analysis.rising_premises(abs(X), X, ZERO, ONE, strict=False),
        lambda: analysis.rising(root, K, K, (ZERO, ONE), False, [universal, universal]),
        lambda: rules.from_law(root, "integer-gap", {"n": Name("x", Type.INT)}),
        lambda: rules.from_law(root, "square", {"x": Name("y")}),
        lambda: rules.instance(universal, Name("$x", Type.INT)),
        lambda: root.assuming(x + 1),
        lambda: session.attempt.finished(universal),
        lambda: session.attempt.exhausted({}, [], 100),
        lambda: cited(root, prove(Request(statement("n*n >= n", declare="n:int"))).proof, "", {"n": x}),
    ):
        with pytest.raises(IllFormed):
            misuse()


def test_a_theorem_or_proof_cannot_be_forged():
    theorem, proof = (
        session_for(statement("x > 0", "x > 1")).root.assumptions[0],
        prove(Request(statement("x*x >= 0"))).proof,
    )
    for forge in (
        lambda: replace(theorem, statement=ZERO > ONE),
        lambda: replace(proof, statement=statement("x > 0")),
        lambda: Theorem(theorem.context, ZERO > ONE, "", ()),
        lambda: Proof(statement("x > 0"), False, None),
    ):
        with pytest.raises(TypeError, match="only a rule"):
            forge()
    with pytest.raises(FrozenInstanceError):
        theorem.statement = ZERO > ONE


@pytest.mark.parametrize(
    ("other", "is_alike"),
    [
        ("ForAll(Sum(a[j], (j, 1, k)) >= x, (k, 1, n))", True),
        ("ForAll(Sum(a[k], (j, 1, k)) >= x, (k, 1, n))", False),
        ("ForAll(Sum(a[j], (j, 1, k)) >= x, (k, 0, n))", False),
        ("Exists(Sum(a[j], (j, 1, k)) >= x, (k, 1, n))", False),
        ("ForAll(Sum(a[j], (j, 1, n)) >= x, (k, 1, n))", False),
        ("ForAll(Sum(a[j], (j, 1, k)) > x, (k, 1, n))", False),
    ],
)
def test_only_bound_indices_are_renamed(other, is_alike):
    claim = statement(other, ["ForAll(Sum(a[s], (s, 1, t)) >= x, (t, 1, n))"], "n:int a:real[n]")
    session = Session(claim, (), Meter(), SOURCES, vacuity=False)
    (fact,) = (each for each in session.root.assumptions if each.statement == session.theory(claim.hypotheses[0]))
    if is_alike:
        assert rules.renamed(session.root, fact, session.attempt.goal).statement == session.attempt.goal
    else:
        with pytest.raises(IllFormed):
            rules.renamed(session.root, fact, session.attempt.goal)
