"""The moves of a convergence proof: summing, unrolling, taking means, and adding up earlier lines."""

import random
from fractions import Fraction
from itertools import product

import pytest

from proofcheck.certify.judge import Outcome
from proofcheck.core.points import Lookup
from proofcheck.core.terms import Apply, Call, Name, Over
from proofcheck.core.types import FunctionType, Type
from proofcheck.paper.recurrences import Forms, consequences
from proofcheck.steps.trials import judged
from tests.paper.papers import findings, firm, goals, lemma, steps, verdicts, write

SETTLED = ("proved", "conditional")
RULE = r"We use the method with the update \[ w_{t+1} = w_t - \eta d_t . \]"
UNBIASED = r"\begin{assumption} $\mathbb{E}_t[d_t] = \nabla h(w_t)$. \end{assumption}"

# A body with a gap, what fills it rightly, and a slip.
MOVES = {
    "summing": (
        lemma(r"Let $p_{t+1} \le p_t - u_t + c$ for all $t$. Then \[ \sum_{t=1}^T u_t \le p_1 - p_{T+1} + @ . \]"),
        "cT",
        "c",
    ),
    "unrolling": (
        lemma(r"Let $0 < \rho < 1$ and $u_{k+1} \le \rho u_k$ for all $k$. Then \[ u_k \le \rho^{@} u_0 . \]"),
        "k",
        "k+1",
    ),
    "iterates": (
        RULE + lemma(r"Then \[ \|w_T - w_0\|^2 = @ \Big\|\sum_{t=0}^{T-1} d_t\Big\|^2 . \]"),
        r"\eta^2",
        r"\eta",
    ),
    "conditional mean": (
        UNBIASED
        + lemma(
            r"Suppose that $h(w_{t+1}) \le h(w_t) - \eta \langle \nabla h(w_t), d_t \rangle$. Then "
            r"\[ \mathbb{E}_t[h(w_{t+1})] \le h(w_t) - @ \|\nabla h(w_t)\|^2 . \]"
        ),
        r"\eta",
        r"2\eta",
    ),
    "total mean": (
        lemma(r"Suppose that $\mathbb{E}_t[u_{t+1}] \le \rho u_t + c$. Then \[ \mathbb{E}[u_{t+1}] \le @ + c . \]"),
        r"\rho \mathbb{E}[u_t]",
        r"\rho \mathbb{E}[u_t] - 2c",
    ),
    "adding up": (
        lemma(
            r"Suppose that $\sum_{i=1}^n \|u_i\|^2 \le v + \sum_{i=1}^n z_i$ and $\sum_{i=1}^n z_i \le 2v$. Then "
            r"\[ \sum_{i=1}^n \|u_i\|^2 \le @ v . \]"
        ),
        "3",
        "2",
    ),
    "jensen": (
        lemma(
            r"Then \[ \Big\|\frac1n \sum_{i=1}^n (\nabla h_i(u) - \nabla h_i(v_i))\Big\|^2"
            r" \le \frac{1}{@} \sum_{i=1}^n \|\nabla h_i(u) - \nabla h_i(v_i)\|^2 . \]"
        ),
        "n",
        "n^2",
    ),
    "a sum of functions": (
        lemma(r"Let $F := g + h$, and $g(u) \le g(v)$ and $h(u) \le h(v)$. Then \[ F(u) \le @ F(v) . \]"),
        "",
        "-1 +",
    ),
    "listed notation": (
        r"\section{Setting} Curvature: $h_i = \|u_i\|^2$. \section{Other} Nothing. \section{Proofs}"
        + lemma(r"Then \[ @ h_i \le \|u_i\|^2 + 1 . \]"),
        "",
        "2",
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("move", MOVES)
def test_a_move_is_settled(tmp_path, move):
    body, right, _ = MOVES[move]
    assert verdicts(write(tmp_path, body.replace("@", right)))[-1] in SETTLED


@pytest.mark.slow
@pytest.mark.parametrize("move", MOVES)
def test_its_slip_is_not(tmp_path, move):
    body, _, slip = MOVES[move]
    found = list(findings(write(tmp_path, body.replace("@", slip))).values())[-1]
    assert found.verdict in ("suspect", "unsupported")


def test_what_follows_from_a_recurrence_holds_at_random_points():
    chance, t, rate, last = random.Random(0), Name("t", Type.INT), Name("a", Type.REAL), Name("T", Type.INT)
    u, b = (Name(each, FunctionType((Type.REAL,), Type.REAL)) for each in "ub")
    checked = 0
    for _ in range(60):
        op, a = chance.choice(["<=", "==", ">="]), Fraction(chance.randint(-3, 3), 2)
        added, values = [Fraction(chance.randint(-3, 3)) for _ in range(5)], [Fraction(chance.randint(-3, 3))]
        for each in added:
            values.append(a * values[-1] + each + {"<=": -1, "==": 0, ">=": 1}[op] * chance.randint(0, 3))
        tables = (Lookup(tuple(((Fraction(k),), e) for k, e in enumerate(own)), Fraction(0)) for own in (values, added))
        point = dict(zip("ub", tables, strict=True)) | {"a": a, "T": chance.randint(-2, 4)}
        relations = (
            Apply(op, Call(u, t + 1), rate * Call(u, t) + Call(b, t)),
            Apply(op, Call(u, t + 1) - rate * Call(u, t), Call(b, t)),
        )
        for relation in relations:
            rounds = Over("ForAll", "t", relation, 0 * last, last)
            nested = Over("ForAll", "s", rounds.with_parts(relation, 0 * last, Name("s", Type.INT)), 0 * last, last)
            for term, forms in product((rounds, nested), (Forms(), Forms(frozenset("u"), counts_back=True))):
                for each in consequences(term, {"u"}, forms):
                    assert judged(each, (), point).outcome == Outcome.HOLDS
                    checked += 1
    assert checked == 540


@pytest.mark.parametrize("sign", [r"\mathrel{\mathop:}=", r"\buildrel \text{def} \over =", r"\mathop{=}\limits^{def}"])
def test_spellings_of_a_definition(tmp_path, sign):
    path = write(tmp_path, lemma("", rf"We have \[ u {sign} v + 1 . \] So \[ u > v . \]"))
    assert goals(path) == ["u > v"] and verdicts(path) == ["proved"]


def test_a_relation_under_a_macro_that_cannot_be_expanded(tmp_path):
    preamble = r"\makeatletter\newcommand{\lstackrel}[2]{\my@stack{#2}{#1}}\makeatother"
    path = write(tmp_path, lemma(r"Then \[ u \lstackrel{(a)}{\le} u + 1 . \]"), preamble)
    assert goals(path) == ["u <= u + 1"]


@pytest.mark.parametrize(("words", "count"), [("is smooth with constant", 1), ("is not smooth with constant", 0)])
def test_a_property_whose_constant_comes_last(tmp_path, words, count):
    body = lemma(rf"Suppose that $h$ {words} $L$. Then \[ h(v) \le h(u) + \langle \nabla h(u), v - u \rangle . \]")
    premises = firm(steps(write(tmp_path, body))["L"])
    assert sum(each.startswith("h(v) - h(u) - inner(grad_h(u), v - u) <= L/2*") for each in premises) == count


def test_a_cited_step_of_a_case_that_has_ended_is_a_need(tmp_path):
    proof = r"""Case 1: suppose that $L > \mu$. Then \begin{equation}\label{a} \|x\| \le \|y\| . \end{equation}
        Case 2: suppose that $L = \mu$. Done. Case 3: by \eqref{a}, so \[ 2 \|x\| \le 2 \|y\| . \]"""
    found = list(findings(write(tmp_path, lemma("", proof))).values())[-1]
    assert (found.verdict, found.premises) == ("conditional", ("L/a",))


@pytest.mark.slow
def test_a_lost_inverse_is_an_edit(tmp_path):
    words = r"Let $A \in \mathbb{R}^{d \times d}$, and let $x, y \in \mathbb{R}^d$. Suppose that $y = A^{-1} x$."
    found = findings(write(tmp_path, lemma(words, r"We have \[ \|y\| \le \|A\|_{op} \|x\| . \]")))["L/proof-1"]
    assert found.verdict == "suspect" and found.edit.startswith("inv(A) in place of A")


def test_a_step_of_an_ended_case_is_no_need_of_its_own_copy(tmp_path):
    proof = r"""Case 1: suppose that $L > \mu$. Then \begin{equation}\label{a} \|x\| \le \|y\| . \end{equation}
        Case 2: suppose that $L = \mu$. Done. Case 3: by \eqref{a}, \[ \|x\| \le \|y\| . \]"""
    assert list(findings(write(tmp_path, lemma("", proof))).values())[-1].verdict == "unsupported"


def test_each_link_of_a_cited_statement_is_a_premise(tmp_path):
    cited = lemma(r"For any $w$, we have \[ \|\nabla f(w)\|^2 \le f(w) \le \|w\|^2 . \]", label="A")
    found = findings(write(tmp_path, cited + lemma("", r"By Lemma \ref{A}, \[ 2 f(x_0) \le 2 \|x_0\|^2 . \]")))
    assert found["L/proof-1"].premises == ("A/step-2",)
