"""What the prover knows of means and unknown functions, held against laws that are built here."""

import random
from fractions import Fraction
from itertools import product
from math import prod

import mpmath
import pytest
from flint import ctx, fmpq

from benchmarks.labelled import labelled
from benchmarks.soundness import is_proved
from proofcheck.certify.evaluate import Evaluator
from proofcheck.certify.judge import Outcome, judge
from proofcheck.certify.numbers import enclose
from proofcheck.claims.hints import Citation
from proofcheck.core.points import Drawn, Table
from proofcheck.core.terms import ZERO, Apply, Name
from proofcheck.errors import IllFormed
from proofcheck.meter import SECOND
from proofcheck.prove.logic import rules
from proofcheck.prove.prover import prove
from proofcheck.prove.request import Request
from proofcheck.prove.samples import samples_at
from tests.helpers import statement

from .test_rules import session_for

CLAIMS = {each.id: each for each in labelled("random")}
NAMES = (
    "T:int t:int N:random_int X:random_real Y:random_real Z:random_real F:function u:vector "
    "a:random_real[T] b:random_real[T] z:random_real[T] r:random_real[T] v:random_vector[T]"
)
T = 3


def law(rng, structure):
    """On T biased coins for the sequences, and one for X."""
    faces, p, steps = list(product((0, 1), repeat=T + 1)), Fraction(1, 3), {}

    def number(*key):
        return steps.setdefault(key, Fraction(rng.randint(1, 9), 2))

    def term(name, t, face):
        if structure == "martingale_difference":
            return number(name, face[:t]) * (face[t] - p)
        return number(name, face[t], t * (structure == "independent"))

    def table(value):
        return Table(tuple(prod(p if each else 1 - p for each in face) for face in faces), tuple(map(value, faces)))

    return {
        "T": T,
        "t": 2,
        "u": (Fraction(1), Fraction(-2)),
        "X": table(lambda face: number("X", face[T])),
        "v": table(lambda face: tuple((term("v", t, face), term("w", t, face)) for t in range(T))),
        "z": table(
            lambda face: tuple(number("z", *(term(c, s, face) for s in range(t) for c in "vw")) for t in range(T))
        ),
    }


VECTORS = ["u", "v[t]", "v[t+1]", "v[1]", "m[t]", "m[t-1]", "Sum(v[s], (s, 1, t))", "Sum(s*v[s+1], (s, 1, T-1))"]
VECTORS += ["Sum(z[s]*v[s], (s, 1, T))", "E(v[t])", "Sum(v[T+1-s], (s, 1, t-1))"]
SCALARS = ["1", "1", "X", "z[t]", "z[t+1]", "r[t]", "r[t]*r[1]", "Sum(r[s], (s, 1, T))", "Abs(X - z[t])", "norm(v[t])"]


@pytest.mark.parametrize("structure", ["martingale_difference", "independent", "iid"])
@pytest.mark.slow
def test_the_normal_form_of_a_mean_has_its_value(structure, monkeypatch):
    item = Evaluator._item

    def zero_outside(self, name, index):
        return fmpq(0) if name in self.given and not 1 <= index <= T else item(self, name, index)

    monkeypatch.setattr(Evaluator, "_item", zero_outside)
    rng, simplified = random.Random(structure), 0
    assume = [f"{structure}(v)", "independent(X, v)", "predictable(z, v)", "drawn(r, Rademacher())", "2 <= t < T"]
    assume += ["E(norm(v[1])**4) >= 0", "T >= 1"]
    for _ in range(16):
        x, y, one, other = *rng.choices(SCALARS, k=2), *rng.choices(VECTORS, k=2)
        define = ["m[0] = u", "m[k] = m[k-1]/2 + z[k]*v[k]"]
        claim = statement(f"E({x}*{y}*inner({one}, {other})) + X <= z[1]*r[1]", assume, NAMES, define)
        point = {**law(rng, structure), "r": Drawn(claim.randomness.laws["r"], 2)}
        session = session_for(claim)
        mean = session.theory.goal.parts[0].parts[0]
        form = session.root.algebra.term(session.root.algebra.normal(mean))
        with ctx.workprec(96):
            sample = samples_at(claim, point)[0]
            assert abs(enclose(sample.value(form - mean, sample.bound))) < 1e-15, f"{mean} is not {form}"
        simplified += form == ZERO or form.depth > mean.depth
    assert judge(claim, point).outcome in (Outcome.HOLDS, Outcome.BREAKS) and simplified > 5


@pytest.mark.parametrize(
    ("law", "density", "ends"),
    [
        ("Normal(1/2, 3/2)", lambda x: mpmath.npdf(x, 0.5, 1.5), [-40, 0, 40]),
        ("Normal(0, 2)", lambda x: mpmath.npdf(x, 0, 2), [-40, 0, 40]),
        ("Uniform(-1, 2)", lambda x: mpmath.mpf(1) / 3, [-1, 0, 2]),
        ("Exponential(3)", lambda x: 3 * mpmath.exp(-3 * x), [0, 1, 60]),
    ],
)
def test_the_moments_of_the_named_laws_match_quadrature(law, density, ends):
    known = 0
    for text in ("X", "X**2", "(X - 1)**5", "Abs(X)", "exp(X/2)", "exp(-2*X)", "X*exp(X)"):
        session = session_for(statement(f"E({text}) <= 0", f"drawn(X, {law})", NAMES))
        form = session.root.algebra.term(session.root.algebra.normal(session.theory.goal.parts[0]))
        if not form.free:
            function = eval(f"lambda X: {text}", {"Abs": abs, "exp": mpmath.exp})
            exact = mpmath.quad(lambda x, function=function: function(x) * density(x), ends)
            assert float(enclose(samples_at(statement("0 < 1"), {})[0].value(form))) == pytest.approx(exact, abs=1e-9)
            known += 1
    assert known >= 3


@pytest.mark.parametrize(
    "id",
    [
        "independent-variances-add", "covariance", "jensen-log", "chernoff", "bounded-variance", "symmetrisation",
        "sample-mean", "independent-sum", "momentum-of-noise", "learner-sees-no-noise", "normal-generating-function",
        "exponential-scaling", "gradient-and-gap", "midpoint", "step-does-not-expand",
    ],
)  # fmt: skip
def test_a_standard_fact_is_proved(id):
    assert prove(Request(CLAIMS[id].statement, work=3 * SECOND)).proof


def test_no_false_claim_is_proved_without_the_search():
    assert not [
        id for id, each in CLAIMS.items() if each.truth == "false" and is_proved(Request(each.statement), SECOND / 10)
    ]


@pytest.mark.parametrize(
    ("show", "assume"),
    [
        # What holds at one outcome says nothing of the mean
        ("X <= 0 or E(X) > 0", []),
        ("(E(Abs(X)) - E(X) if X > 0 else 0) == 0", []),
        ("(E(X) if X == 1 else 1) == 1", []),
        ("E(X*Y) == y*E(Y) or X != y", []),
        # A random index or limit
        ("E(a[N]) == 0", ["martingale_difference(a)"]),
        ("E(Sum(a[s], (s, 1, N))) == 0", ["martingale_difference(a)"]),
        ("E(MaxOver(a[s], (s, 1, T))) <= 0", ["ForAll(E(a[s]) == 0, (s, 1, T))"]),
        ("E(a[N]) == 0", ["ForAll(E(a[s]) == 0, (s, 1, T))"]),
        # Less independence than it seems
        ("E(X*Y*Z) == E(X)*E(Y)*E(Z)", ["independent(X, Y)", "independent(Y, Z)", "independent(X, Z)"]),
        ("E(X*Y*Z) == E(X)*E(Y*Z)", ["independent(X, Y)", "independent(X, Z)"]),
        ("E(a[1]*a[t]) == E(a[1])*E(a[t])", ["iid(a)"]),
        ("E(a[1]*b[1]) == E(a[1])*E(b[1])", ["iid(a)", "iid(b)"]),
        ("E(a[1]*a[2]) == E(a[1])*E(a[2])", ["independent(a, b)"]),
        ("E(a[1]) == E(a[2])", ["independent(a)"]),
        ("E(a[2]*b[1]) == 0", ["martingale_difference(a)", "martingale_difference(b)"]),
        ("E(a[1]*b[2]) == 0", ["martingale_difference(a, b)"]),
        ("E(a[1]*z[2]) == 0", ["martingale_difference(a)", "predictable(z, a)"]),
        ("E(a[2]*z[2]) == 0", ["martingale_difference(a)", "predictable(z, b)"]),
        ("E(r[1]*z[2]) == 0", ["drawn(r, Rademacher())", "predictable(z, r)"]),
        ("E(a[2]*Sum(a[T + 1 - s], (s, 1, 1))) == 0", ["martingale_difference(a)"]),
        ("E(inner(v[1], u)) == 0", ["drawn(v, Normal(1, 1))"]),
        # Laws that have no finite form, and functions with no infimum
        ("0 > 1", ["iid(X, Y)", "P(X == Y) == 0"]),
        ("0 > 1", ["drawn(X, Normal(0, 1))", "X != 0"]),
        ("grad(F, u) == 0 or infimum(F) > F(u)", ["smooth(F, 0)"]),
        ("F(u) >= F(0)", ["strongly_convex(F, y)", "grad(F, 0) == 0"]),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_trap_is_not_proved(show, assume):
    assert not is_proved(Request(statement(show, assume, NAMES)), SECOND / 10)


@pytest.mark.parametrize(
    ("show", "assume"),
    [
        ("E(m[T]*i[T]) == E(m[T])/2", ["drawn(i, Bernoulli(1/2))"]),
        ("E(m[T]*i[T]) == 0", ["martingale_difference(i)"]),
        ("E(z[T]*i[1]) == E(z[T])*E(i[1])", ["independent(i)", "predictable(z, w)"]),
    ],
)
def test_a_random_index_in_a_definition_is_a_dependence(show, assume):
    define = ["m[0] = 0", "m[k] = m[k-1] + c[i[k] + 2]", "w[k] = c[i[1] + 2]"]
    assert not is_proved(
        Request(statement(show, [*assume, "T >= 2"], f"{NAMES} i:random_int[T] c:real[3]", define)), SECOND / 10
    )


def test_terms_of_one_law_share_only_the_moments_that_exist():
    def form(assume):
        session = session_for(statement("0 < 1 or E(a[2]**2) > 0", ["iid(a)", "T >= 2", *assume], NAMES))
        return str(
            session.root.algebra.term(session.root.algebra.normal(session.theory(Apply("E", Name("a")[2] ** 2))))
        )

    assert [form([each]) for each in ("E(a[T]) > 0", "Var(a[T]) > 0")] == ["E(a[2]**2)", "E(a[1]**2)"]


def test_nothing_about_one_outcome_can_be_averaged():
    root = session_for(statement("X > 0", [], NAMES)).root
    X = root.theory.names["X"]
    inner = root.assuming(X > 0).assuming(X > 1)
    for misuse in (
        lambda: rules.averaged(inner.assumptions[0]),
        lambda: rules.surely_true(inner.assumptions[0]),
        lambda: rules.from_law(root, "markov", {"X": X, "r": X}),
    ):
        with pytest.raises(IllFormed):
            misuse()


@pytest.mark.parametrize(
    ("lemma", "given", "show", "assume", "fits"),
    [
        ("E(X)**3 <= E(X**3)", ["X >= 0"], "E(X)**3 <= E(X**3)", ["X > 1"], True),
        ("E(X) >= 0", ["X >= 0"], "X < 0 or E(X) >= 0", [], False),
        ("E(X*Y) == E(X)*E(Y)", ["independent(X, Y)"], "E(X*Y) == E(X)*E(Y)", [], False),
        ("E(x*Y) == x*E(Y)", [], "E(x*Y) == x*E(Y)", ["x == x"], False),
    ],
)
def test_a_lemma_about_means_is_cited_only_where_it_fits(lemma, given, show, assume, fits):
    proofs = {"lemma": prove(Request(statement(lemma, given, NAMES), work=SECOND)).proof}
    claim = statement(show, assume, NAMES + " x:random_real")
    answer = prove(Request(claim, (Citation("lemma"),), proofs, work=SECOND / 5))
    assert proofs["lemma"] and bool(answer.proof) == fits


@pytest.mark.parametrize(
    ("show", "law"),
    [("E(X**9) == 362880/c**9", "Exponential(c)"), ("10*E(X**9) == Sum(c**k*d**(9 - k), (k, 0, 9))", "Uniform(c, d)")],
)
def test_a_high_moment_has_its_closed_form(show, law):
    assert prove(Request(statement(show, [f"drawn(X, {law})"], "X:random_real"), work=SECOND)).proof
