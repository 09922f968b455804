"""Proved pieces compose, and the common hints are found. Each true claim has a false twin for the prover alone."""

import pytest

from proofcheck import Eq, Paper, Sum, defined, integers, read_claim, reals, sqrt
from proofcheck.audit.citations import Citations
from proofcheck.audit.subjects import gather
from proofcheck.claims.claim import parts_of
from proofcheck.engine.decide import search_for
from proofcheck.meter import SECOND
from proofcheck.prove.foldings import foldings
from proofcheck.prove.prover import prove
from proofcheck.prove.request import Request
from tests.helpers import statement

DECLARE = {"T": "int", "a": "real[T+1]", "b": "real[T+1]", "y": "real[T+1]"}
SEQUENCES = "T:int a:real[T] b:real[T] g:vector[T] h:vector[T] F:function u:vector"
POSITIVE = ["T >= 1", "ForAll(a[j] >= 0 and b[j] >= 0, (j, 1, T))"]
RATE = ["T >= 1", "0 <= r <= 1", "c >= 0", "ForAll(Abs(a[j]) <= c, (j, 1, T))"]
WALK = ["x[0] = u", "x[t] = x[t-1] - g[t]"]
DECAY = ["d[0] = z", "d[t] = r*d[t-1] + a[t]"]


def answer(show, assume=(), define=(), lemma=None, work=3):
    hints = [{"cite": "lemma"}] if lemma else []
    (step,) = parts_of(read_claim(show, assume=assume, define=define, hints=hints, declare=DECLARE))
    points = search_for(step.setting, 0).samples()
    return prove(Request(step.setting, step.hints, {"lemma": lemma} if lemma else {}, (), points, work=work * SECOND))


@pytest.mark.parametrize(
    ("show", "true", "false", "assume"),
    [
        ("x > {}", 1, 2, ["x > 0", "log(x) > 0"]),
        ("x**{} >= 0", 100, 101, []),
        ("x**101 {} 0", "<=", ">=", ["x < 0"]),
        ("norm(grad(F, u)) == {}", 0, 1, ["F(u) == infimum(F)"]),
    ],
)
def test_a_small_fact(show, true, false, assume):
    for value in (true, false):
        found = prove(Request(statement(show.format(value), assume, SEQUENCES), work=SECOND / 2))
        assert bool(found.proof) == (value == true)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("show", "true", "false", "assume", "define"),
    [
        ("d[T] <= r**T*z + c*Sum(r**k, (k, 0, T - {}))", 1, 2, RATE, DECAY),
        ("norm(x[T] - u)**2 <= {}*T**2*c**2", 1, 0.99, ["T >= 1", "ForAll(norm(g[j]) <= c, (j, 1, T))"], WALK),
        ("d[T] <= r**T*z + {}*c/(1 - r)", 1, 0.99, [*RATE, "r < 1"], DECAY),
        ("d[T] <= r**T*z + {}*Sum(r**(T - k)*Abs(a[k]), (k, 1, T))", 1, 0.99, [*RATE, "r > 0"], DECAY),
        (
            "Sum(a[j]/(1 + V[j]), (j, 1, T)) <= log(1 + V[T]) - {}*T*log(r)",
            1,
            0,
            [*POSITIVE, "0 < r <= 1"],
            ["V[n] = Sum(r**(n - j)*a[j], (j, 1, n))"],
        ),
        (
            "log(Sum(a[j]*exp(-b[j]), (j, 1, T))) <= Sum(a[j]*({}*b[j]**2 - b[j]), (j, 1, T))",
            0.5,
            0,
            [*POSITIVE, "Sum(a[j], (j, 1, T)) == 1"],
            [],
        ),
        (
            "Sum(norm(g[j] + h[j] - Sum(h[k], (k, 1, T))/T)**2, (j, 1, T))"
            " <= {}*Sum(norm(g[j])**2 + norm(h[j])**2, (j, 1, T))",
            2,
            1.99,
            ["T >= 1"],
            [],
        ),
    ],
)
def test_a_bound_on_a_sum(show, true, false, assume, define):
    for value in (true, false):
        claim = statement(show.format(value), assume, SEQUENCES, define)
        points = search_for(claim, 0).samples() if value == true else ()
        found = prove(Request(claim, points=points, work=(4 if points else 2) * SECOND))
        assert bool(found.proof) == (value == true)


@pytest.mark.slow
def test_a_lemma_about_any_sequences_is_matched_to_the_goal():
    show = "Sum({a}/sqrt(Sum({b}, (s, 1, t))), (t, 1, T)) <= {c}*sqrt(Sum({a}, (t, 1, T)))"
    given = ["T >= 1", "ForAll(a[s] > 0, (s, 1, T))"]
    lemma = answer(show.format(a="a[t]", b="a[s]", c=2), given).proof
    for c in (2, 1):
        found = answer(show.format(a="(cosh(y[t]) + t)", b="(cosh(y[s]) + s)", c=c), "T >= 1", lemma=lemma, work=0.7)
        assert bool(found.proof) == (c == 2) and not found.warnings
        assert c != 2 or any(each.startswith("lemma") for each in found.lines)


@pytest.mark.slow
def test_a_lemma_about_a_last_term_is_matched_to_the_goal():
    given = ["T >= 1", "r >= 0", "ForAll(a[s + 1] <= r*a[s], (s, 1, T))"]
    lemma = answer("a[T + 1] <= r**T*a[1]", given).proof
    define = ["x[1] = z", "x[t] = sin(x[t-1])/2"]
    found = answer("Abs(x[T + 1]) <= (1/2)**T*Abs(x[1])", "T >= 1", define, lemma, work=0.7)
    assert any(each.startswith("lemma") for each in found.lines)


def test_only_defined_sequences_are_left_folded():
    define = ["V[k] = Sum(a[j]**2, (j, 1, k))", "s[k] = 1/sqrt(V[k])", "m[0] = 0", "m[t] = m[t-1] + 1"]
    assert foldings(Request(statement("s[T] <= m[T]", [], SEQUENCES, define))) == [{"V"}, {"V", "s"}]
    assert not foldings(Request(statement("a[T] <= m[T]", [], SEQUENCES, define)))


def test_a_claim_is_given_the_steps_that_lead_to_it():
    (T, t), V = integers("T t"), defined("V")
    a = reals("a", length=T)
    paper = Paper("P", "P", define=Eq(V[t], a[t] ** 2 + 1), assume=T >= 1)
    first, last = Sum(sqrt(V[t]), (t, 1, T)), 2 * Sum(V[t], (t, 1, T))
    middle = Sum(V[t], (t, 1, T))
    steps = [paper.claim("proof/one", first <= middle), paper.claim("proof/two", middle <= last)]
    aside = paper.claim("proof/aside", V[T] >= 1)
    claims = gather([*steps, aside, paper.claim("lemma", first <= last, proof="proof/")])
    links = Citations(claims.catalogue, claims.claims).grounds[claims.claims[-1]].links
    assert [each.step.id for each in links] == ["P/proof/one", "P/proof/two"]
