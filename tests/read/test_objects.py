"""Functions, sets and conditional means as researchers type them."""

import random
import re
import shutil
import subprocess
from contextlib import suppress

import pytest

from proofcheck import BadInput, read_formula
from proofcheck.core.operations import unfold
from proofcheck.read.declarations import read_declarations
from proofcheck.syntax.latex import latex
from proofcheck.syntax.mathml import mathml
from tests.formulas import WithObjects
from tests.helpers import declarations, statement
from tests.read.test_latex import mangled, rows

DECLARE = (
    "T:int n:int t:int H:filtration X:random_real Y:random_real Z:random_real W:random_real[T] g:random_vector[T] "
    "z:random_vector[T] i:random_int[T] xi:random_int x:vector y:vector F:function f:function[n] h:convex_function "
    "phi:real_function A:map K:convex_set"
)
DEFINE = [r"$G(u) = \frac1n \sum_j f_j(u)$"]


def first_hypothesis(typed):
    first, *others = typed.split(" ;; ")
    return statement("0 <= 1", [f"${first}$", *others], DECLARE, DEFINE).hypotheses[0]


@pytest.mark.parametrize(("typed", "meant"), rows("objects.txt"))
def test_a_hypothesis_is_read_as_meant_or_refused(typed, meant):
    if meant.startswith("!"):
        with pytest.raises(BadInput, match=re.escape(meant[1:])):
            first_hypothesis(typed)
    else:
        assert str(first_hypothesis(typed)) == meant


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (r"$F(u) \ge F(x) \quad \forall u \in K$", "not (u in K) or F(u) >= F(x)"),
        (r"$\|y\| \le 1 \quad \forall x, y \in \partial h(x)$", "subgradient(h, x, y) |- norm(y) <= 1"),
        (r"$\forall y, F(y) \ge 0 \text{ if } F \text{ is convex}$", "convex(F) |- F(y) >= 0"),
    ],
)
def test_a_goal_may_have_a_quantifier(typed, meant):
    found = statement(typed, [], DECLARE)
    assert " |- ".join(map(str, (*found.hypotheses, found.goal))) == meant


@pytest.mark.parametrize(
    ("define", "field"),
    [
        (r"$\mathbb{E}_t[\cdot] := \mathbb{E}[\cdot \mid \mathcal{F}_{t-1}]$", "H[T - 1]"),
        (r"$\mathbb{E}_k = \mathbb{E}[\,\cdot\,| \mathcal{F}_k]$", "H[T]"),
        (r"$E_t[V] = E[V | z_t, i_t]$", "(z[T], i[T])"),
    ],
)
def test_a_definition_says_what_a_mean_at_a_time_is_given(define, field):
    found = statement(r"$\mathbb{E}_T[W_T] \le X$", ["known(W[T], H[T])"], DECLARE, [define])
    assert str(found.goal) == f"E(W[T], given={field}) <= X"


def test_a_space_after_a_range_may_bind_its_name_or_not():
    with pytest.raises(BadInput, match="a further variable"):
        statement("0 < 1", [r"$\|x\| \le a_t \ \forall t \in [T], x \in \mathbb{R}^d$"], "T:int a:real[T] x:vector")


def test_the_argument_of_a_defined_function_is_a_vector_where_its_use_shows_it():
    declare, define = "d:int A:symmetric(d) b:vector(d) x:vector(d)", [r"$F(y) = \|Ay\|^2 - b \cdot y$"]
    plain = statement("grad(F, x) == b", [], declare, ["F(y) = norm(A @ y)**2 - inner(b, y)"])
    assert statement(r"$\nabla F(x) = b$", [], declare, define).meaning == plain.meaning


@pytest.mark.parametrize(
    ("show", "assume", "define", "message"),
    [
        (r"$x = \arg\min_y F(y)$", [], [], "one of the minimisers, or the only one"),
        (r"$\nabla F(x) = 0 \ \forall x$", ["minimizes(F, x)"], [], "all values, or the one that is assumed"),
        ("norm(x) <= 1", ["ForAll(norm(m) <= 1, y)"], ["m = grad(F, y)"], "that m changes with y"),
        ("W[1] >= 0", ["ForAll(W[t] >= 0, t)"], [], "does not exist for every t"),
        ("phi(1/2) >= 0", ["ForAll(phi(a) >= 0, (a, 0, 1))"], [], "all the reals in it"),
        ("E(eta*X, given=H[t]) == 0", ["known(eta, H[t])"], [], "or a random one"),
        ("E(X, given=J[t]) == 0", [], [], 'declare J as "filtration"'),
        ("E(X | H[t]) == 0", [], [], "given=H[t]"),
        ("E_t(X) == 0", [], [], "given=H[t]"),
        ("Cov(X, Y, given=H[t]) == 0", [], [], "nothing can be given here"),
        ("f_1(x) == 0", [], [], "write f[1](x)"),
        ("F[1](x) == 0", [], [], 'declare F as "function[T]"'),
        ("F(x) >= 0", ["ForAll(F(y) >= 0, (y, C))"], [], 'a declared "convex set"'),
        ("i[1] >= 1", ["drawn(i[1], UniformInt(1, n))"], [], "a whole sequence"),
    ],
)
def test_a_slip_is_refused_with_its_place(show, assume, define, message):
    with pytest.raises(BadInput, match=re.escape(message)) as caught:
        statement(show, assume, DECLARE, define)
    assert caught.value.place.formula in (show, *assume)


@pytest.mark.slow
def test_mangled_latex_gives_a_claim_or_bad_input():
    rng, read = random.Random(0), 0
    formulas = [typed.partition(" ;; ")[0] for typed, _ in rows("objects.txt")]
    for _ in range(2000):
        typed = f"${mangled(rng, formulas)}$"
        for place in ({"show": typed}, {"show": "1 > 0", "assume": [typed]}):
            with suppress(BadInput):
                read += statement(declare=DECLARE, **place) is not None
    assert read > 100


def random_terms(seed, count):
    formulas = WithObjects(random.Random(seed))
    names = read_declarations(declarations(formulas.DECLARE), {}).values()
    for _ in range(count):
        for text in (formulas.real(3), formulas.condition(3, [])):
            yield read_formula(text, *names), names


@pytest.mark.parametrize(("seed", "count"), [(0, 25), pytest.param(1, 600, marks=pytest.mark.slow)])
def test_random_formulas_are_read_back_from_their_latex_unchanged(seed, count):
    for term, names in random_terms(seed, count):
        assert read_formula(f"${latex(term)}$", *names) == term, latex(term)


def printed_terms():
    """With those that only the prover makes."""
    found = statement("smooth(G, 1) and known(X, H[t])", ["convex(G)", "x in K"], DECLARE, DEFINE)
    convex, member = found.hypotheses
    hidden = [convex.with_parts(found.function("G")), unfold(convex), unfold(member), found.goal]
    return [*hidden, *(term for term, _ in random_terms(2, 60))]


@pytest.mark.slow
def test_the_mathml_of_random_formulas_has_no_command_left():
    assert not [latex(each) for each in printed_terms() if "\\" in mathml(each)]


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdfLaTeX is not installed")
def test_the_latex_of_random_formulas_compiles(tmp_path):
    body = "\n\n".join(f"${latex(each)}$" for each in printed_terms())
    start = r"\documentclass{article}\usepackage{amsmath,amssymb}\begin{document}"
    (tmp_path / "all.tex").write_text(start + body + r"\end{document}", encoding="utf-8")
    command = ["pdflatex", "-no-shell-escape", "-interaction=nonstopmode", "-halt-on-error", "all.tex"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert run.returncode == 0, run.stdout[-800:]
