"""Facts that a step applies in another form, such as a lemma at other terms or a method that is only named."""

import json
import subprocess
import sys

import pytest

from proofcheck.steps.flagged import without_flagged
from tests.paper.papers import findings, goals, lemma, steps, write

TWO_POINTS = lemma(
    r"Let $y^+$ be the proximal step from $y$, with $\beta > 0$. Then \[ f(x) - f(y^+) \ge \frac{\beta}{2}\|y^+ - y\|^2"
    r" + \beta\langle y - x, y^+ - y\rangle. \]",
    label="P",
)
APPLIED = r"\[ f(w) - f(u_{k+1}) \ge \frac{L}{%s}\|u_{k+1} - v_k\|^2 + L\langle u_{k+1} - v_k, v_k - w\rangle. \]"
NORMS = r"Here $\|x_t - x^*\|$ is a distance. "


def last(tmp_path, proof, words="", before=""):
    return list(findings(write(tmp_path, before + lemma(words, proof))).values())[-1]


def test_a_cited_lemma_is_taken_at_the_terms_of_the_step(tmp_path):
    found = last(tmp_path, r"By Lemma~\ref{P}, " + APPLIED % 2, before=TWO_POINTS)
    assert found.verdict == "conditional" and found.premises == ("P",)
    assert found.needs == ("the hypotheses of P hold for x = w, y_plus = u(k + 1), y = v(k), beta = L",)


@pytest.mark.parametrize("proof", [r"By Lemma~\ref{P}, " + APPLIED % 1, "We have " + APPLIED % 2])
def test_but_not_with_another_constant_or_without_the_citation(tmp_path, proof):
    assert last(tmp_path, proof, before=TWO_POINTS).verdict == "unsupported"


@pytest.mark.parametrize(
    ("formula", "goal"),
    [
        (r"f \circ g(x) \le 1", "f(g(x)) <= 1"),
        (r"(f \circ g)(x) \le 1", "f(g(x)) <= 1"),
    ],
)
def test_a_composition_is_a_function_at_a_point(tmp_path, formula, goal):
    assert goals(write(tmp_path, lemma("", rf"We have \[ {formula}. \]"))) == [goal]


def test_the_gradient_of_a_composition_is_not_that_of_its_outer_function(tmp_path):
    proof = r"We have \[ \|\nabla (f \circ g)(x)\| = \|\nabla f(g(x))\|. \]"
    assert last(tmp_path, proof).verdict == "unsupported"


STEP = r"We have \[ \|x_{t+1} - x^*\|^2 = \|x_t - \eta \nabla f(x_t) - x^*\|^2. \]"


def test_gradient_descent_has_its_rule_where_the_paper_gives_none(tmp_path):
    found = last(tmp_path, STEP, before=NORMS + "We study gradient descent.")
    assert found.needs == ("x(t + 1) is a step of gradient descent from x(t), of size eta",)


@pytest.mark.parametrize(
    ("before", "words"),
    [
        ("We study a method.", ""),
        ("We study gradient descent.", "Consider the projected method."),
        (r"We study gradient descent, whose update is \[ x_{t+1} = x_t - \eta g_t. \]", ""),
    ],
)
def test_another_method_does_not_get_that_rule(tmp_path, before, words):
    assert last(tmp_path, STEP, words, NORMS + before).verdict not in ("proved", "conditional")


@pytest.mark.slow
@pytest.mark.parametrize(("start", "verdict"), [("", "conditional"), (r" and $m_1 = u$", "unsupported")])
def test_a_closed_form_with_no_first_term_needs_a_start_at_zero(tmp_path, start, verdict):
    words = rf"Let $m_{{t+1}} = m_t - \eta g_t$ for all $t \ge 1${start}, with vectors $m_t$, and let $\|g_t\| \le 1$."
    found = last(tmp_path, r"We have \[ m_{t+1} = -\sum_{s=1}^t \eta g_s. \]", words, r"Here $\|m_t\|$ is a norm.")
    assert found.verdict == verdict
    assert ("the sequence starts from m(1) = 0" in found.needs) == (not start)


@pytest.mark.parametrize(("end", "is_kept"), [("2a^2 + 2b^2", True), (r"\frac52 a^2 + \frac52 b^2", False)])
def test_the_ends_of_a_chain_outlive_a_misprint_in_its_middle_but_not_a_slip_that_is_carried_on(tmp_path, end, is_kept):
    proof = rf"We have \[ d \le (a + b)^2 = a^2 + 3ab + b^2 \le {end}. \] Hence \[ d \le {end} + 1. \]"
    path = write(tmp_path, lemma(r"Let $a, b > 0$ and $d \le (a + b)^2$.", proof))
    kept, left_out = without_flagged(steps(path)["L/proof-2"].deduction, findings(path))
    assert "L/proof-1" in [each.id for each in left_out]
    assert not any("L/proof-1/step-2" in each.steps for each in kept.premises)
    assert [bool(each.needs) for each in kept.premises if each.id == "L/proof-1"] == [True] * is_kept


PROJECTED = r"Let $K$ be a convex set and $u \in K$. Let $p$ be the projection of $y$ onto $K$%s."


@pytest.mark.parametrize(
    ("how", "sign", "holds"), [("", "le", True), ("", "ge", False), (" in the norm $H$", "le", False)]
)
def test_a_projection_in_words_makes_an_obtuse_angle(tmp_path, how, sign, holds):
    found = last(tmp_path, rf"We have \[ \langle y - p, u - p\rangle \{sign} 0. \]", PROJECTED % how)
    assert (found.verdict == "proved") == holds


def test_a_projection_in_one_round_is_a_need_in_another(tmp_path):
    words = r"Let $K$ be a convex set and $u \in K$. Let $p_t$ be the projection of $y_t$ onto $K$."
    found = last(tmp_path, r"We have \[ \langle y_{t+1} - p_{t+1}, u - p_{t+1}\rangle \le 0. \]", words)
    assert found.verdict == "conditional"


@pytest.mark.slow
@pytest.mark.parametrize(("sign", "holds"), [("le", True), ("ge", False)])
def test_a_rayleigh_quotient_is_at_least_the_least_eigenvalue(tmp_path, sign, holds):
    words = r"Let $A$ be a symmetric matrix, and let $x \ne 0$ be a vector with $x^T A x \le 1$."
    proof = rf"We have \[ \lambda_{{\min}}(A) \{sign} R(x), \] where $R(x)$ is the Rayleigh quotient of $A$."
    assert (last(tmp_path, proof, words).verdict == "proved") == holds


def test_an_inequality_after_denote_that_is_a_step(tmp_path):
    found = findings(write(tmp_path, lemma("", r"Denote that \[ a^2 + b^2 \le ab. \] So \[ a^2 + b^2 \le ab + 1. \]")))
    assert found["L/proof-1"].verdict in ("suspect", "unsupported")


RECURRENCE = r"Let $a_{k+1} \le \frac12 a_k + 1$ for all $k$, and $a_0 \le 2$. Then $a_k \le 2$ for all $k$."


@pytest.mark.parametrize(("now", "before"), [("k+1", "k"), ("k", "k - 1")])
def test_an_induction_hypothesis_in_words_holds_at_the_index_before(tmp_path, now, before):
    proof = rf"By induction, \[ a_{{{now}}} \le \frac12 a_{{{before}}} + 1 \le 2. \]"
    found = findings(write(tmp_path, lemma(RECURRENCE, proof)))
    assert found["L/proof-1/step-1"].verdict == "proved"
    assert found["L/proof-1/step-2"].needs == (f"the induction hypothesis, L for {before}, holds here",)


@pytest.mark.parametrize(
    "proof",
    [r"By induction, \[ b_k \le 2. \]", r"By induction, \[ b_{k+1} \le 2. \]", r"So \[ b_{k+1} = b_k \le 2. \]"],
)
def test_but_not_at_its_own_index_or_without_an_induction(tmp_path, proof):
    found = findings(write(tmp_path, lemma(r"Let $b_k > 0$. Then $b_k \le 2$ for all $k$.", proof)))
    assert {each.verdict for id, each in found.items() if id != "L"} == {"unsupported"}


@pytest.mark.parametrize(("words", "verdict"), [("This proves the claim.", "conditional"), ("", "unsupported")])
def test_a_display_to_be_shown_is_offered_once_it_is_said_to_be_shown(tmp_path, words, verdict):
    proof = (
        r"We will show that \begin{equation}\label{aim} \sum_{t=k}^n a_t \le (n - k + 1) b_k. \end{equation}"
        rf" That is routine. {words} Setting $k = 0$ in \eqref{{aim}} gives \[ \sum_{{t=0}}^n a_t \le (n + 1) b_0. \]"
    )
    assert last(tmp_path, proof).verdict == verdict


def test_a_divergence_is_bounded_by_the_strong_convexity_that_the_words_name(tmp_path):
    proof = r"The Bregman divergence of a strongly convex function has \[ D_f(z, y) \ge \frac{\mu}{2}\|z - y\|^2. \]"
    assert "f is mu-strongly convex" in last(tmp_path, proof).needs


@pytest.mark.slow
def test_a_rule_that_is_given_as_a_difference_is_used_in_a_worker_too(tmp_path):
    words = r"Let $x_{k+1} - y_k = x_{k+1} - x_k - v_k$ and $\|x_{k+1} - y_k\|^2 + \langle y_k, u\rangle \le c$."
    proof = r"We have \[ \|x_{k+1} - x_k - v_k\|^2 + \langle x_k + v_k, u\rangle \le c. \]"
    command = [sys.executable, "-m", "proofcheck", "check", write(tmp_path, lemma(words, proof)), "--json", "-"]
    claims = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)["claims"]
    assert [each["verdict"] for each in claims] == ["proved"]


@pytest.mark.slow
@pytest.mark.parametrize(("rounds", "holds"), [("K", True), ("K + 1", False)])
def test_a_contraction_in_the_conditional_mean_is_unrolled_in_the_total_one(tmp_path, rounds, holds):
    words = r"Let $0 < q < 1$, and let $\mathbb{E}_k\|x_{k+1} - x^*\|^2 \le (1 - q)\|x_k - x^*\|^2$ for all $k$."
    proof = rf"Hence \[ \mathbb{{E}}\|x_K - x^*\|^2 \le (1 - q)^{{{rounds}}} \|x_0 - x^*\|^2. \]"
    assert (last(tmp_path, proof, words, r"Let $x_{k+1} = x_k - \eta g_k$.").verdict == "conditional") == holds


@pytest.mark.parametrize("transposed", [r"A^\top", "A^T"])
def test_a_transposed_matrix_is_tied_to_the_matrix(tmp_path, transposed):
    words = r"Let $A \in \mathbb{R}^{m \times n}$ and $x \in \mathbb{R}^n$."
    assert last(tmp_path, rf"\[ \|Ax\|^2 = x^\top {transposed} A x \]", words).verdict == "proved"


def test_a_power_of_a_matrix_by_the_number_of_rounds_is_not_taken_for_its_transpose(tmp_path):
    words = r"Let $A \in \mathbb{R}^{n \times n}$, $x, y \in \mathbb{R}^n$, and let $T \ge 1$ be an integer."
    assert last(tmp_path, r"\[ \langle A^T x, y\rangle = \langle x, Ay\rangle \]", words).verdict != "proved"


@pytest.mark.parametrize(("power", "holds"), [("K", True), ("K+1", False)])
def test_a_contraction_is_unrolled_where_the_rounds_are_superscripts(tmp_path, power, holds):
    words = r"Let $0 < q < 1$, $K \ge 1$ and $\|x^{k+1} - x^*\|^2 \le q\|x^k - x^*\|^2$ for all $k \ge 0$."
    found = last(tmp_path, rf"Unrolling, \[ \|x^K - x^*\|^2 \le q^{{{power}}}\|x^0 - x^*\|^2. \]", words)
    assert (found.verdict == "proved") == holds


def test_a_definition_still_holds_for_this_choice(tmp_path):
    proof = r"Set $\eta = \frac{1}{2L}$. For this choice of $\eta$, we have \[ 1 - \eta L = \frac12. \]"
    assert last(tmp_path, proof, "Let $L > 0$.").verdict == "proved"


def test_a_further_condition_keeps_the_range_that_a_result_states(tmp_path):
    words = r"Let $x \ge 0$. Then $x^3 \ge 0$. If $x \le 1$, then $x^2 \le x$."
    assert last(tmp_path, "Clear.", words).verdict == "proved"
