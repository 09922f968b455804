"""Facts that words, lists and other results give, each beside a near miss."""

import pytest

from proofcheck.paper.claims import read_paper
from tests.paper.papers import findings, firm, goals, lemma, steps, write

SETTLED = ("proved", "conditional")
CONVEX = r"f_j(y) \ge f_j(x) + \langle \nabla f_j(x), y - x \rangle"


def finding(folder, words, formula, text=""):
    return findings(write(folder, text + lemma(rf"{words} Then \[ {formula} \]")))["L"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("words", "true", "false"),
    [
        (r"Let $a_1, \dots, a_n \ge 0$.", r"\sum_{i=1}^n a_i \ge 0", r"\sum_{i=0}^n a_i \ge 0"),
        (r"Let $a_1, a_2, \dots, a_n$ be nonnegative.", r"\sum_{i=1}^n a_i \ge 0", r"a_{n+1} \ge 0"),
        (r"Let $(a_n)$ be a positive sequence.", r"a_{k+1} + a_k > 0", r"a_{k+1} > a_k"),
        (r"Suppose that $a_t$ is non-increasing.", r"a_{t+2} \le a_t", r"a_t \le a_{t+1}"),
        (r"Let $\{a_t\}$ be a nondecreasing sequence of positive reals.", r"a_{t+1}^2 \ge a_t^2", r"a_{t+1} > a_t"),
        (r"Let $(a_t)_{t \ge 1}$ be a positive sequence.", r"a_1 + a_2 > 0", r"a_0 > 0"),
        (r"Let $(a_t)_{t=1}^3$ be non-increasing.", r"a_3 \le a_2", r"a_1 \le a_0"),
        (r"Let $(a_t)_{t=1}^3$ be non-increasing.", r"a_2 \le a_1", r"a_4 \le a_3"),
        (r"Consider a decreasing sequence $a_k$.", r"a_k \le a_{k-1}", r"a_k \ge a_{k-1}"),
        (r"Define $a_t = c^2$, $b_t = 2 a_t$ and $c_t = b_t + 1$.", r"c_t = 2 c^2 + 1", r"c_t = b_t"),
    ],
)
def test_what_the_words_give(tmp_path, words, true, false):
    assert finding(tmp_path, words, true).verdict == "proved" != finding(tmp_path, words, false).verdict


@pytest.mark.parametrize(
    "words",
    [
        r"Suppose that $a_t$ is eventually decreasing.",
        r"Suppose that $a_t$ is not decreasing.",
        r"Suppose that $a_t$ is decreasing in expectation.",
        r"Suppose that $a_t$ is decreasing in $c$.",
        r"Suppose that $a_t$ is decreasing for $t \ge 5$.",
        r"Suppose that for $t \le 5$, $a_t$ is decreasing.",
        r"Suppose that $a_t$ is increasing or decreasing.",
        r"Suppose that $a_t(x)$ is decreasing.",
        r"Suppose that $(a_t)_{t \in S}$ is decreasing.",
        r"Suppose that $a_{2t}$ is decreasing.",
    ],
)
def test_words_that_make_no_sequence_monotone(tmp_path, words):
    step = steps(write(tmp_path, lemma(words + r" Then \[ a_{t+1} \le a_t + c^2 \]")))["L"]
    assert not any("a(t + 1)" in each for each in firm(step))


@pytest.mark.slow
def test_a_list_of_functions_has_its_property_within_its_range(tmp_path):
    words = r"Let $f_1, \dots, f_n$ be convex."
    assert finding(tmp_path, words + r" Let $1 \le j \le n$.", CONVEX).verdict == "proved"
    assert "j <= n" in finding(tmp_path, words, CONVEX).needs
    assert finding(tmp_path, words + r" Let $j > n$.", CONVEX).verdict not in (*SETTLED, "vacuous")
    assert finding(tmp_path, words, CONVEX.replace("_j", "_0")).verdict not in SETTLED


@pytest.mark.slow
def test_an_unexplained_least_value_is_a_need(tmp_path):
    words, bound = "Let $f$ be $L$-smooth.", r"\|\nabla f(x)\|^2 \le 2 L (f(x) - f^*)"
    assert finding(tmp_path, words, bound).verdict == "conditional"
    assert finding(tmp_path, words, bound.replace("2 L", "L")).verdict not in SETTLED
    assert finding(tmp_path, words, bound.replace("f^*", "g^*")).verdict not in SETTLED


@pytest.mark.slow
def test_the_sign_of_zero_is_left_open(tmp_path):
    assert finding(tmp_path, "", r"\langle \mathrm{sign}(g), g \rangle = \|g\|_1").verdict == "proved"
    assert finding(tmp_path, "", r"\mathrm{sign}(a) a + a \ge 0").verdict == "proved"
    assert finding(tmp_path, "", r"\mathrm{sign}(a)^2 = 1").verdict not in SETTLED


@pytest.mark.parametrize(("loop", "is_firm"), [(r"\For{$t = 1$ to $T$}", True), (r"\State Pick $t$", False)])
def test_a_rule_in_a_loop_holds_in_each_round(tmp_path, loop, is_firm):
    text = rf"\begin{{algorithm}} \State Set $a_0 = 0$ {loop} \State $a_t = a_{{t-1}} + 1$ \end{{algorithm}}"
    step = steps(write(tmp_path, text + lemma(r"Then \[ a_{t+1} \ge a_t \]")))["L"]
    assert ("a(t + 1) == a(t) + 1" in firm(step)) == is_firm


BOUND = r"\sum_{k=1}^n \frac{a_k}{1 + \sum_{j=1}^k a_j^2} \le c \sum_{k=1}^n a_k^3"
USED = r"\sum_{t=1}^T \frac{\|g_{t,k}\|}{1 + \sum_{s=1}^t \|g_{s,k}\|^2} \le c \sum_{t=1}^T \|g_{t,k}\|^3"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("words", "used", "is_settled"),
    [
        (r"Let $(a_k)$ be a positive sequence.", USED, True),
        (r"For any positive numbers $a_1, \dots, a_n$,", USED, True),
        (r"Let $(a_k)$ be a positive sequence.", USED.replace(r"\le c", r"\le b"), False),
        (r"Let $(a_k)$ be a positive sequence.", USED.replace("g_{s,k}", "g_{t,k}"), False),
        (r"Let $(a_k)$ be the sequence that the algorithm generates.", USED, False),
    ],
)
def test_a_lemma_about_any_sequence(tmp_path, words, used, is_settled):
    text = lemma(rf"{words} We have \[ {BOUND} \]", label="A") + lemma("", rf"By Lemma~\ref{{A}}, \[ {used} \]")
    found = findings(write(tmp_path, text))["L/proof-1"]
    assert (found.verdict == "conditional") == is_settled and found.verdict != "proved"


@pytest.mark.slow
@pytest.mark.parametrize(("words", "verdict"), [("Let $a > 1$.", "proved"), ("Let $a > 0$.", "unsupported")])
def test_a_result_rests_on_its_restatement(tmp_path, words, verdict):
    first = lemma(words + r" Then \[ u \le a^2 \]")
    again = lemma(r"Let $a > 1$. Then \[ u \le a^2 \]", r"We have \[ u \le a \]", label="again")
    path = write(tmp_path, first + again)
    assert (findings(path)["L"].verdict == "proved") == (verdict == "proved")
    assert read_paper(path).cites == {"L": {"again"}, "again": set()}


def test_a_proof_after_a_restating_command_is_of_that_result(tmp_path):
    first = r"\begin{restatable}{lemma}{first}\label{A} Let $a > 0$. Then $a^3 > 0$. \end{restatable}"
    text = first + lemma(r"Let $a < 0$. Then $a^3 < 0$.") + r"\first* \begin{proof} So \[ a^5 > 0 \] \end{proof}"
    assert firm(steps(write(tmp_path, text))["A/proof-1"]) == ["a > 0"]


@pytest.mark.parametrize(("end", "count"), [(r" and $c_t = 2$.", 0), (".", 1)])
def test_a_formula_after_a_comma_is_a_step_unless_it_is_listed(tmp_path, end, count):
    text = lemma("Let $b_t > c_t$.", r"Define $a_t = 1$, $b_t = a_t + 1$" + end)
    assert len(goals(write(tmp_path, text))) == count


@pytest.mark.slow
@pytest.mark.parametrize(
    ("true", "false"),
    [
        (r"\sum_{i=1}^K p_{t,i} (1 - \ell_{t,i}) = 1 - \langle p_t, \ell_t \rangle", r"\sum_{i=1}^K \ell_{t,i} = 1"),
        (r"\sum_{i=1}^K p_{t,i} \ell_{t,i}^2 \le \sum_{i=1}^K p_{t,i}", r"\sum_{i=0}^K p_{t,i} = 1 + p_{t,0}"),
    ],
)
def test_the_simplex_and_a_box(tmp_path, true, false):
    words = r"Let $p_t \in \Delta_K$ and $\ell_t \in [0,1]^K$."
    assert finding(tmp_path, words, true).verdict in SETTLED
    assert finding(tmp_path, words, false).verdict not in SETTLED


@pytest.mark.parametrize(("total", "count"), [("1", 0), ("2 n", 1)])
def test_weights_that_sum_to_one_are_assumed_to(tmp_path, total, count):
    text = rf"Let $u := \sum_{{i=1}}^n p_i u_i$, where $\sum_{{i=1}}^n p_i = {total}$."
    assert len(goals(write(tmp_path, text))) == count


def test_what_is_to_be_shown_of_a_sequence_is_no_premise(tmp_path):
    proof = r"We show that $a_t$ is decreasing. We have \[ a_{t+1} \le a_t + c^2 \]"
    assert not steps(write(tmp_path, lemma("", proof)))["L/proof-1"].deduction.premises
