"""Every operation's record, through every reader, printer and back end. The cases come from the signatures."""

import random
from dataclasses import replace
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from flint import arb, ctx

from proofcheck import BadInput, Eq, check, defined, read_claim, read_formula, reals
from proofcheck.certify.evaluate import Evaluator
from proofcheck.certify.interval_batch import BatchReals, as_batch
from proofcheck.certify.judge import Counterexample, Outcome, judge
from proofcheck.certify.numbers import Reals, Undecided, Undefined, enclose
from proofcheck.certify.tail_bounds import Bounding, hull, tail_bound
from proofcheck.core.derivatives import derivative
from proofcheck.core.operations import OPERATIONS, Binder, Form, Visibility, size_bound, unfold
from proofcheck.core.ops.calculus import RANGED, ranged
from proofcheck.core.ops.distributions import DISTRIBUTIONS
from proofcheck.core.ops.logic import If
from proofcheck.core.ops.norms import inner
from proofcheck.core.ops.orders import ORDERS
from proofcheck.core.terms import Apply, Name, Over
from proofcheck.core.traverse import substitute, untyped
from proofcheck.core.types import Type
from proofcheck.kernels.backends.llvm import host
from proofcheck.kernels.backends.reference import Reference
from proofcheck.kernels.kernel import Kernel
from proofcheck.kernels.layout import UNDEFINED_SCORE, Row
from proofcheck.kernels.prepare.prepared import Prepared
from proofcheck.meter import Meter
from proofcheck.prove.prover import SOURCES
from proofcheck.prove.session import Session
from proofcheck.read.declarations import read_declarations
from proofcheck.syntax.latex import latex
from tests.agreement import replay_status, results_at
from tests.helpers import declarations, statement
from tests.prove.total import Total

DECLARE = (
    "n:int a:real[3] u:vector v:vector F:function X:random_real r:random_real[2] q:random_real[2] "
    "h:convex_function phi:real_function K:convex_set H:filtration"
)
DECLARED = declarations(DECLARE)
x, y, z, n, s, u, v, a, F, X, h, phi, K, H = map(Name, (*"xyznsuvaFXh", "phi", "K", "H"))
NUMBERS = tuple(map(Fraction, ("-7/2", "-1", "-1/4", "0", "1/2", "1", "2", "3")))
# What a formula can spell: the named operations, and those that the grammar has a sign or a word for.
SIGNS = ("+", "neg", "*", "/", "**", "<", "<=", "==", "!=", ">=", ">", "and", "or", "not", "if", "value", "in_set")
SPELLED = [each for each in OPERATIONS.values() if each.visibility != Visibility.HIDDEN or each.name in SIGNS]
SPELLED += [each for each in OPERATIONS.values() if each.word and each not in SPELLED]
# Those on arrays have their own tests.
SPELLED = [each for each in SPELLED if (not each.sizes and each.form != Form.ARRAY) or each.form == Form.FUNCTIONAL]
# An order has no value, and the others of calculus have their own tests.
CALCULUS = [each for each in SPELLED if each.form == Form.CALCULUS and each.name != "Gamma"]
ABOUT_A_LAW = [
    each
    for each in SPELLED
    if each.form in (Form.MEAN, Form.MACRO, Form.FUNCTIONAL, Form.LAW, Form.STRUCTURE, Form.OPAQUE)
]
POINTWISE = [each for each in SPELLED if each not in ABOUT_A_LAW + CALCULUS]

pointwise = pytest.mark.parametrize("operation", POINTWISE, ids=repr)


def example(operation):
    if isinstance(operation, Binder):
        return Over(operation.name, "s", a[s] < x if operation.gives is Type.BOOL else a[s] * x, 1, n)
    if operation.name in DISTRIBUTIONS:
        return Apply("drawn", X, operation(*(x, y)[: len(operation.takes)]))
    if operation.form == Form.STRUCTURE:
        return example(OPERATIONS["Uniform"]) if operation.name == "drawn" else operation(Name("r"), Name("q"))
    if operation.name in RANGED:
        return ranged(operation.name, z * Name("w") ** 2, (Name("w"), x, y))
    if operation.name in ORDERS:
        return operation(x * y)
    if operation.name == "value":
        return h(u)
    numbers = [X, y] if operation in ABOUT_A_LAW and operation.form != Form.FUNCTIONAL else [x, y, z]
    objects = {Type.FUNCTION: F, Type.OBJECTIVE: h, Type.REAL_FUNCTION: phi, Type.CONVEX_SET: K, Type.FIELD: H[n]}
    objects |= {Type.UNKNOWN: F} if operation.form == Form.FUNCTIONAL else {}
    choices = {type: iter([each]) for type, each in objects.items()}
    choices |= {Type.VECTOR: iter([u, v]), Type.BOOL: iter([numbers[0] < y, 1 / x > 0])}
    numbers = iter([u, v] if operation is inner else numbers)
    return operation(*(next(choices.get(each, numbers)) for each in operation.takes * (2 if operation.repeats else 1)))


def claim_about(operation):
    """Its left side is a number made of the example."""
    term = statement("x < y + z + n + a[1] + inner(u, v)", declare=DECLARE).typed(example(operation))
    number = If(term, 1, 2) if term.type is Type.BOOL else inner(term, v) if term.type.is_array else term
    return term, statement(str(number < Fraction(1, 7) + 0 * x), declare=DECLARE)


def points(claim, count=24):
    rng = random.Random(0)
    pairs = rng.sample(list(product(NUMBERS, NUMBERS)), count - len(NUMBERS)) + [(each, each) for each in NUMBERS]
    for first, second in pairs:
        point = {name: tuple(rng.choices(NUMBERS, k=3 if name == "a" else 2)) for name in "auv"}
        point |= {"x": first, "y": second, "z": rng.choice(NUMBERS), "n": rng.randint(0, 3)}
        yield {name: point[name] for name in claim.variables}


def value(claim, point, term=None):
    """None where it is undefined."""
    with ctx.workprec(200):
        try:
            found = Evaluator(claim, point, Reals(3000, ties=True), 10**5).value(
                claim.goal.parts[0] if term is None else term
            )
        except Undefined:
            return None
        return found if isinstance(found, bool | tuple) else float(enclose(found))


@pytest.mark.parametrize("operation", SPELLED, ids=repr)
def test_both_printers_write_what_the_readers_read(operation):
    names = read_declarations(DECLARED, {})
    term = substitute(example(operation), names)
    for each in (term, untyped(term)):
        assert read_formula(str(each), *names.values()) == term
        assert read_formula(f"${latex(each)}$", *names.values()) == term


@pointwise
def test_the_certifier_and_the_replay_script_agree(operation, tmp_path):
    claim, judged = claim_about(operation)[1], 0
    for point in points(claim, 12):
        if (found := judge(claim, point)).outcome in (Outcome.HOLDS, Outcome.BREAKS):
            # The script must also find the value that the certifier found.
            near = abs(claim.goal.parts[0] - Fraction(value(claim, point))) < Fraction(1, 10**9)
            status = replay_status(replace(claim, hypotheses=(near,)), Counterexample(point, "", "", 1.0), tmp_path)
            assert status == (found.outcome == Outcome.HOLDS), point
            judged += 1
    assert judged >= 3


@pointwise
@pytest.mark.parametrize("backend", ["llvm", "numpy", pytest.param("cuda", marks=pytest.mark.slow)])
def test_a_kernel_agrees_with_the_certifier(operation, backend, request):
    claim = claim_about(operation)[1]
    backend = request.getfixturevalue("emulated") if backend == "cuda" else host() if backend == "llvm" else Reference()
    kernel = Kernel(Prepared(claim), 2, backend)
    for point in points(claim):
        results, exact = results_at(kernel, point), value(claim, point)
        assert (results[Row.SCORE] == UNDEFINED_SCORE) == (exact is None), point
        assert exact is None or results[Row.LEFT] == pytest.approx(exact, rel=1e-12, abs=1e-14), point


@pointwise
@pytest.mark.parametrize("arithmetic", [BatchReals, Bounding])
def test_intervals_enclose_the_value(operation, arithmetic):
    claim, enclosed = claim_about(operation)[1], 0
    for point in points(claim):
        with ctx.workprec(200), np.errstate(all="ignore"):
            evaluator = Evaluator(claim, point, arithmetic(512, ties=False), 10**5)
            exact = evaluator.given["x"]
            evaluator.given["x"] = as_batch(exact) if arithmetic is BatchReals else hull(exact, exact + 1)
            try:
                found = (as_batch if arithmetic is BatchReals else tail_bound)(evaluator.value(claim.goal.parts[0]))
            except (Undecided, Undefined):
                continue
        if (exact := value(claim, point)) is not None:
            assert not arb(float(found.low)) > exact + 1e-15 * abs(exact) and float(found.high) >= exact - 1e-15 * abs(
                exact
            ), point
            enclosed += 1
    assert enclosed >= 3 or operation.name in ("factorial", "Gamma", "tan")  # these have no value on an interval


@pointwise
def test_the_normal_form_and_the_domain_agree_with_the_certifier(operation):
    claim = claim_about(operation)[1]
    session = Session(claim, (), Meter(), SOURCES, vacuity=False)
    algebra, theory = session.root.algebra, session.theory
    form = algebra.term(algebra.normal(theory.goal.parts[0]))
    for point in points(claim):
        if (exact := value(claim, point)) is not None:
            assert float(Total(theory, point).value(form)) == pytest.approx(exact, abs=1e-14), point
            assert all(value(claim, point, each) for each in theory.goal_domain), point


@pointwise
def test_a_definition_a_bound_and_a_derivative_agree_with_the_value(operation):
    term, claim = claim_about(operation)
    step, left = Fraction(1, 10**7), claim.goal.parts[0]
    has_slope = (operation.derivative or operation.definition) and not (
        operation.is_atomic or isinstance(operation, Binder)
    )
    for point in points(claim):
        if (exact := value(claim, point)) is None:
            continue
        if operation.definition and term.type.is_number:
            assert value(claim, point, unfold(term)) == pytest.approx(exact), point
        if (bound := size_bound(term)) is not None:
            assert value(claim, point, Apply("size", term) <= bound), point
        # Away from the kinks, which lie at these points themselves.
        here, there = ({**point, "x": point["x"] + k * step + Fraction(1, 9)} for k in (-1, 1))
        if has_slope and None not in (ends := (value(claim, here), value(claim, there))):
            slope = value(claim, {**point, "x": point["x"] + Fraction(1, 9)}, derivative(left, Name("x", Type.REAL))[0])
            assert slope == pytest.approx((ends[1] - ends[0]) / (2 * step), rel=1e-5, abs=1e-6), point


@pytest.mark.slow
@pytest.mark.parametrize("operation", ABOUT_A_LAW, ids=repr)
def test_a_claim_about_a_law_or_a_function_is_proved_or_refuted_and_replayed(operation, tmp_path):
    term = statement("F(u) + h(v) + phi(n) + diameter(K) < E(X + r[1] + q[1], given=H[n])", declare=DECLARE).typed(
        example(operation)
    )
    size = {Type.VECTOR: f"norm({term})", Type.MATRIX: f"trace({term})", Type.BOOL: "E(X + r[1]) + F(u)"}
    number = size.get(term.type, str(term))
    given = {"declare": DECLARED, "assume": [str(term)] if term.type is Type.BOOL else []}
    true, false = check(
        read_claim(f"2*({number}) - ({number}) <= {number}", id="a", **given),
        read_claim(f"{number} <= -9", id="b", **given),
        jobs=1,
    )
    assert (true.verdict, false.verdict) == ("proved", "refuted")
    assert replay_status(false._part.step.statement, false._finding.simplest, tmp_path) == 0


@pytest.mark.slow
@pytest.mark.parametrize(
    ("show", "verdict"),
    [
        ("erf(x)**2 < 1", "proved"),
        ("x*sign(x) == Abs(x)", "proved"),
        (r"$|\operatorname{erf}(x)| \le |x|$", "refuted"),
        (r"$\operatorname{sgn}(x + y) \le \operatorname{sign}(x) + \operatorname{sign}(y)$", "refuted"),
    ],
)
def test_erf_and_sign_get_verdicts(show, verdict):
    assert check(read_claim(show), jobs=1)["claim"].verdict == verdict


@pytest.mark.parametrize("define", ["sign(t) = 2", r"$\operatorname{sign}(t) = 2$", r"$\mathrm{sign}(t) := 2$"])
@pytest.mark.parametrize("show", ["sign(x) == 2 + 0*erf", r"$\operatorname{sign}(x) = 2$"])
def test_a_claim_may_give_a_new_word_its_own_meaning(show, define):
    assert judge(statement(show, define=[define]), {"x": Fraction(1), "erf": Fraction(1)}).outcome == Outcome.HOLDS


@pytest.mark.parametrize(
    ("show", "declare", "reading"),
    [
        (r"$x_{\mathrm{sgn}} \le x_{\mathrm{sign}}$", "", "x_sgn <= x_sign"),
        (r"$sgn(x+1) \le 1$", "s:real g:real n:real", "s*g*n*(x + 1) <= 1"),
        (r"$\mathrm{erf}\, x \le \mathrm{sign}$", "", "erf*x <= sign"),
        (r"$\sgn\left(x\right) \le \text{erf}(x)^2$", "", "sign(x) <= erf(x)**2"),
    ],
)
def test_a_new_word_is_built_in_only_where_it_is_called(show, declare, reading):
    assert str(statement(show, declare=declare).goal) == reading


@pytest.mark.parametrize(
    ("show", "more"),
    [
        (r"$\erf(x) \le 1$", {"define": ["erf(u) = 5*u"]}),
        (r"$\operatorname{sgn}(x) \le 1$", {"define": ["sign(u) = 5*u"]}),
        ("sign(x) <= 1", {"declare": "sign:real"}),
        ("sign(x) <= 1", {"define": ["sign[t] = t"]}),
    ],
)
def test_a_word_that_the_claim_uses_is_never_taken_for_the_built_in_one(show, more):
    with pytest.raises(BadInput):
        statement(show, **more)


def test_read_formula_respects_a_definition():
    erf, y = defined("erf"), reals("y")
    assert read_formula("erf(y)", y, Eq(erf(y), 5 * y)) == erf(y)
