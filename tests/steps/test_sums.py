"""Steps about sums that papers take without a word."""

import random
from fractions import Fraction
from itertools import product

import pytest

from proofcheck.core.terms import ONE, ZERO, Name, Number, Over
from proofcheck.core.types import Type
from proofcheck.steps.summands import summand
from tests.paper.papers import findings, lemma, write

VECTORS = r"Here $\|x_t - x^*\|$ and $\|x - y\|$ are small. "
SPREAD = r"Let $\frac1n \sum_{i=1}^n \|\nabla f_i(x) - \nabla f(x)\|^2 \le \zeta^2$ for all $x$."
MIXING = "Let $W$ be doubly stochastic."
RATE = r"Let $0 < \beta < 1$."


def last(tmp_path, words, *displays):
    proof = " Hence ".join(rf"\[ {each} \]" for each in displays)
    return [*findings(write(tmp_path, VECTORS + lemma(words or r"Let $n \ge 1$.", proof))).values()][-1]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("words", "formula", "need"),
    [
        ("", r"\sum_{t=k-1}^n v_t = v_{k-1} + \sum_{t=k}^n v_t", "k - 1 <= n"),
        ("", r"\sum_{t=t_0}^{t_1} (a_t - a_{t+1}) = a_{t_0} - a_{t_1+1}", "t_0 <= t_1"),
        ("", r"\max_{k \in [n]} \lambda_k \ge \lambda_j", "j <= n"),
        ("", r"\sum_{i=1}^n L_i \|x_i\|^2 \le L_{\max} \sum_{i=1}^n \|x_i\|^2", "L(i) <= L_max"),
        ("", r"\sum_{t=1}^T \eta_t a_t^2 \ge \eta_T \sum_{t=1}^T a_t^2", "the step size eta does not increase"),
        ("", r"\sum_{k=1}^N p_k (a_k + c) = \sum_{k=1}^N p_k a_k + c", "Sum(p(k), (k, 1, N)) == 1"),
        ("", r"\|x_t - x_0\|^2 \le t \sum_{k=0}^{t-1} \|x_{k+1} - x_k\|^2", "t > 0"),
        (MIXING, r"\sum_{i=1}^n \sum_{j=1}^n W_{ij} x_j = \sum_{j=1}^n x_j", "Sum(W(i, j), (i, 1, n)) == 1"),
        (
            MIXING,
            r"\|\sum_{j=1}^n W_{ij} x_j - y\|^2 \le \sum_{j=1}^n W_{ij} \|x_j - y\|^2",
            "Sum(W(i, j), (j, 1, n)) == 1",
        ),
        (SPREAD, r"\frac1n \sum_{i=1}^n \|\nabla f_i(x_t)\|^2 \le 2 \zeta^2 + 2 \|\nabla f(x_t)\|^2", "n > 0"),
        (
            r"Let the $\xi_i$ be independent.",
            r"\mathbb E \|\sum_{i=1}^n \xi_i\|^2 = \sum_{i=1}^n \mathbb E \|\xi_i\|^2",
            "the terms xi(i) have mean 0 and are uncorrelated",
        ),
        (
            "",
            r"\mathbb E \sum_{t=1}^T \sum_{i=1}^n \langle g_{i,t}, y_t \rangle \le \frac\eta2 \mathbb E \sum_{t=1}^T"
            r" \sum_{i=1}^n \|g_{i,t}\|^2 + \frac{1}{2\eta} \mathbb E \sum_{t=1}^T \sum_{i=1}^n \|y_t\|^2",
            "eta is not random",
        ),
        (
            r"Let $\ell_i \ge 0$ for all $i$.",
            r"\sum_{i=1}^N p_i e^{-\eta \ell_i} \le 1 - \eta \sum_{i=1}^N p_i \ell_i"
            r" + \frac{\eta^2}{2} \sum_{i=1}^N p_i \ell_i^2",
            "Sum(p(i), (i, 1, N)) == 1",
        ),
    ],
)
def test_what_a_step_takes_for_granted_is_its_need(tmp_path, words, formula, need):
    found = last(tmp_path, words, formula)
    assert found.verdict == "conditional" and need in found.needs


@pytest.mark.slow
@pytest.mark.parametrize(
    ("words", "formula"),
    [
        (RATE, r"\sum_{t=1}^T t \beta^{t-1} \le \frac{1}{(1-\beta)^2}"),
        (
            RATE + r" Let $a_s \ge 0$ for all $s$.",
            r"\sum_{t=1}^T \sum_{s=1}^t \beta^{t-s} a_s \le \frac{1}{1-\beta} \sum_{s=1}^T a_s",
        ),
        (
            r"Let $x_{k+1} = x_k - \eta g_k$ for all $k$.",
            r"\sum_{k=0}^{K-1} \|x_k - x_0\|^2 \le \eta^2 \sum_{k=0}^{K-1} k \sum_{s=0}^{k-1} \|g_s\|^2",
        ),
        (r"Let $f = \frac1n \sum_{i=1}^n f_i$.", r"\nabla f(x) = \frac1n \sum_{i=1}^n \nabla f_i(x)"),
        (r"Let $\|x - u\| \le D$ and $\|x - v\| \le D$.", r"\|x - u\|^2 - \|x - v\|^2 \le 2D \|u - v\|"),
        (r"Let $0 \le \eta \le 1/2$ and $|r| \le 1$.", r"\log(1 + \eta r) \ge \eta r - \eta^2 r^2"),
        (r"Let $\frac12 I \preceq D_t \preceq \Gamma I$.", r"\|x\|_{D_t^{-1}}^2 \ge \frac1\Gamma \|x\|^2"),
        (r"Let $t_{k+1} = \frac{1 + \sqrt{1 + 4 t_k^2}}{2}$.", r"t_{k+1}^2 - t_{k+1} = t_k^2"),
        (r"Let $A_k = \sum_{i=1}^k a_i$.", r"A_{k+1} - A_k = a_{k+1}"),
        ("", r"\sum_{t=1}^T \frac{\|g_t\|^2}{\sqrt{\sum_{s=1}^t \|g_s\|^2}} \le 2 \sqrt{\sum_{t=1}^T \|g_t\|^2}"),
        (
            r"Let $\eta_t = \frac{D}{G \sqrt t}$ and $\|g_t\| \le G$ for all $t$.",
            r"\frac{D^2}{2 \eta_T} + \sum_{t=1}^T \frac{\eta_t}{2} \|g_t\|^2 \le \frac32 D G \sqrt T",
        ),
        (r"Let $w_t = (1 - \mu \eta)^{-t}$.", r"\sum_{t=1}^T w_t ((1 - \mu \eta) r_{t-1} - r_t) = w_0 r_0 - w_T r_T"),
        (r"Let $\|W - J\| \le \rho$.", r"\|X (W - J)\|_F^2 \le \rho^2 \|X\|_F^2"),
    ],
)  # fmt: skip
def test_a_standard_bound_is_settled(tmp_path, words, formula):
    assert last(tmp_path, words, formula).verdict in ("proved", "conditional")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rule", "unrolled"),
    [
        (
            r"a_{t+1} \le (1-\gamma_t) a_t + b_t",
            r"a_{T+1} \le a_1 \prod_{t=1}^T (1-\gamma_t) + \sum_{t=1}^T b_t \prod_{s=t+1}^T (1-\gamma_s)",
        ),
        (r"a_{k+1} \le (1 + c) a_k + b", r"a_K \le (1 + c)^K a_0 + \frac{(1 + c)^K - 1}{c} b"),
        (r"V_{t+1} \le V_t - \eta G_t", r"\frac1T \sum_{t=0}^{T-1} G_t \le \frac{V_0}{\eta T}"),
        (r"W_{t+1} \le W_t e^{-\eta a_t}", r"W_{T+1} \le W_1 \exp(-\eta \sum_{t=1}^T a_t)"),
        (r"r_k \le (1 + \frac1n) r_{k-1} + c", r"r_k \le \sum_{j=0}^{k-1} (1 + \frac1n)^j c"),
    ],
)
def test_a_recurrence_is_unrolled(tmp_path, rule, unrolled):
    assert last(tmp_path, r"Let $n \ge 1$ and $r_0 = 0$.", rule, unrolled).verdict in ("proved", "conditional")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("displays", "edit"),
    [
        ([r"\sum_{t=1}^T (\|x_t\|^2 - \|x_{t+1}\|^2) = \|x_1\|^2 + \|x_{T+1}\|^2"], "a sign"),
        ([r"\|x_t - x_{t-\tau}\|^2 \le \tau \sum_{k=t-\tau}^{t-1} \|x_{k+1} - x_k\|"], "a power"),
        ([r"\mathbb E[\|g\|] \ge \sqrt{\mathbb E[\|g\|^2]}"], "<= in place of >="),
        (
            [
                r"\Phi_{t+1} \le \Phi_t - \eta G_t + \eta^2 C",
                r"\frac1T \sum_{t=0}^{T-1} G_t \le \frac{\Phi_0}{T} + \eta C",
            ],
            "a factor",
        ),
    ],
)
def test_a_slip_in_a_routine_step_is_found(tmp_path, displays, edit):
    found = last(tmp_path, "", *displays)
    assert found.verdict == "suspect" and edit in found.edit


def test_a_link_that_points_against_its_chain_is_accused_even_by_a_fact_from_the_text(tmp_path):
    text = r"Here $h_i \le H$ for all $i$, as one finds. " + lemma(
        "Let $n > 1$.", r"\[ \frac1n \sum_{i=1}^n h_i \ge H %s \]"
    )
    alone, chained = ([*findings(write(tmp_path, text % end)).values()] for end in ("", r"< H + 1"))
    assert "suspect" not in [each.verdict for each in alone] and "suspect" in [each.verdict for each in chained]


def test_a_lost_square_beside_a_bounded_sum_is_found(tmp_path):
    found = last(tmp_path, SPREAD, r"\frac1n \sum_{i=1}^n \|\nabla f_i(x_t)\|^2 \le 2 \zeta^2 + 2 \|\nabla f(x_t)\|")
    assert found.verdict == "suspect" and "a power" in found.edit


def value(term, at):
    if isinstance(term, Over):
        indices = range(int(value(term.low, at)), int(value(term.high, at)) + 1)
        return sum(value(term.body, at | {term.index: each}) for each in indices)
    if not term.parts:
        return term.value if isinstance(term, Number) else Fraction(at[term.name])
    first, *others = (value(each, at) for each in term.parts)
    return {"+": lambda: first + sum(others), "neg": lambda: -first, "*": lambda: first * others[0]}[term.op]()


def test_an_exchanged_double_sum_keeps_its_value():
    s, t, j, n = (Name(each, Type.INT) for each in "stjn")
    rng, exchanged = random.Random(0), 0
    for start, low, end, last_round, high in product(
        (ZERO, ONE, Number(2)), (ZERO, ONE), (t - 1, t, t + 1, n), (n - 1, n), (n - 1, n, n + 1)
    ):
        body = (s + rng.randint(1, 5)) * (t * s + rng.randint(1, 5))
        whole = Over("Sum", "t", (t + 3) * Over("Sum", "s", body, low, end), start, last_round)
        if (own := summand(whole, j, low, high, exchanges=True)) is not None:
            exchanged += "t" in {each.index for each in (own, *own.parts) if isinstance(each, Over)}
            assert all(
                value(Over("Sum", "j", own, low, high), {"n": k}) == value(whole, {"n": k}) for k in range(-1, 5)
            )
    assert exchanged > 20
