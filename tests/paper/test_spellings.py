"""Notation of adaptive and federated methods, each with a false step that must stay unproved."""

import re

import pytest

from tests.paper.papers import findings, goals, lemma, steps, write

ADAPTIVE = r"""
\begin{algorithm}\begin{algorithmic}
\State Input: $x_1 \in \mathbb{R}^d$, $c > 0$
\State $g_t = \nabla f(x_t)$
\State $v_t = v_{t-1} + g_t^2$
\State $x_{t+1} = x_t - \eta \frac{g_t}{\sqrt{v_t} + c}$
\end{algorithmic}\end{algorithm}
\begin{assumption} $\|g_t\|_\infty \le G$ for all $t$. \end{assumption}
The trace is $\sum_{i=1}^d v_{t,i}$, and $V_t = \mathrm{diag}(v_t)$.
"""


def verdict(folder, formula, text=""):
    return findings(write(folder, text + lemma("", rf"We have \[ {formula} \]")))["L/proof-1"].verdict


@pytest.mark.slow
@pytest.mark.parametrize(
    ("true", "false"),
    [
        (r"\sum_{i \in S} a_i = \sum_{j \in S} a_j", r"\sum_{i \in S_t} a_i = \sum_{j \in S_{t+1}} a_j"),
        (r"\sum_{i \in S} (a_i + 1) = |S| + \sum_{i \in S} a_i", r"\sum_{i \in S} 1 + |B| = 2 |S|"),
        (r"\sum_{i \in S} a_i^2 \ge 0", r"\sum_{i \in S} \sum_{j \in S} a_i a_j = |S| \sum_{i \in S} a_i^2"),
        (r"\sum_{0 < t < 3} a_t = a_1 + a_2", r"\sum_{t = 0, 2, \dots, 4} 1 = 5"),
        (r"(a \pm b)^2 = a^2 \pm 2ab + b^2", r"(a \pm b)^2 = a^2 \mp 2ab + b^2"),
        (r"a \pm b \le a^2 + 1 \pm b", r"a \pm b^2 \le a \pm 2 b^2"),
    ],
)
def test_sums_and_signs(tmp_path, true, false):
    assert verdict(tmp_path, true) == "proved" != verdict(tmp_path, false)


def test_a_term_that_is_added_and_subtracted_is_a_need(tmp_path):
    assert verdict(tmp_path, r"\|u - w\|^2 = \|u \pm v - w\|^2") == "conditional"
    assert verdict(tmp_path, r"a = a \pm b") == "untested"


def test_limits_from_the_rest_of_the_paper_are_a_need(tmp_path):
    text = r"Let $A = \sum_{i=1}^n a_i$ and $B = \sum_{k=1}^K b_k$."
    (step,) = steps(write(tmp_path, text + lemma(r"Then \[ \sum_{i,k} a_i b_k \le n K \]"))).values()
    assert str(step.deduction.goal) == "Sum(Sum(a(i)*b(k), (k, 1, K)), (i, 1, n)) <= n*K"
    assert len(step.deduction.doubts) == 2


@pytest.mark.slow
@pytest.mark.parametrize(
    ("true", "false"),
    [
        (r"v_{t,i} - v_{t-1,i} = g_{t,i}^2", r"v_{t,i} - v_{t-1,i} = g_{t,j}^2"),
        (r"v_t \ge v_{t-1}", r"v_t \ge v_{t-1} + g_{t-1}^2"),
        (
            r"\sum_{i=1}^d (x_{t,i} - x_i^*)^2 = \|x_t - x^*\|^2",
            r"\sum_{i=1}^d (x_{t,i} - x_i^*)^2 = \|x_t - x_1\|^2",
        ),
        (r"g_{t,i}^2 \le G^2", r"\sum_{i=1}^d g_{t,i}^2 \le G^2"),
        (r"\sum_{i=1}^d (\partial_i f(x_t))^2 = \|g_t\|^2", r"(\partial_i f(x_t))^2 = \|g_t\|^2"),
        (r"\|g_{1:T,i}\|^2 = \sum_{t=1}^T g_{t,i}^2", r"\|g_{1:T,i}\|^2 = (\sum_{t=1}^T g_{t,i})^2"),
        (r"\|V_t g_t\|^2 = \sum_{i=1}^d v_{t,i}^2 g_{t,i}^2", r"\|V_t g_t\| = \|v_t\| \|g_t\|"),
        (
            r"\langle u, \frac{1}{\sqrt{v_t} + c} g_t \rangle = \langle u, \frac{g_t}{\sqrt{v_t} + c} \rangle",
            # It would hold if v_t were a number.
            r"\langle u, \frac{g_t}{\sqrt{v_t} + c} \rangle \langle u, g_t \rangle \ge 0",
        ),
    ],
)
def test_operations_by_coordinates(tmp_path, true, false):
    assert verdict(tmp_path, true, ADAPTIVE) in ("proved", "conditional")
    assert verdict(tmp_path, false, ADAPTIVE) not in ("proved", "conditional")


def test_a_sum_of_squared_norms_stays_a_number(tmp_path):
    text = r"Let $v_t = v_{t-1} + g_t^2$ and $b_t = b_{t-1} + \|g_t\|^2$."
    formula = r"\langle u, \frac{g_t}{\sqrt{b_t}} \rangle \sqrt{b_t} = \langle u, g_t \rangle"
    assert verdict(tmp_path, formula, text) in ("proved", "conditional")


def test_a_call_at_the_next_iterate_is_surely_one(tmp_path):
    (step,) = steps(write(tmp_path, lemma(r"Then \[ f(x^{k+1}) - f^* \le \|x^k\|^2 \]"))).values()
    assert step.deduction.may_accuse


@pytest.mark.parametrize(("letters", "is_proved"), [("x, y", True), ("y", False)])
def test_a_quantifier_in_a_formula_of_its_own(tmp_path, letters, is_proved):
    text = rf"\begin{{assumption}} $\|h(x) - h(y)\| \le L \|x - y\|$, $\forall {letters}$. \end{{assumption}}"
    assert (verdict(tmp_path, r"\|h(2u) - h(u)\| \le L \|u\|", text) == "proved") == is_proved


@pytest.mark.parametrize(
    ("formula", "is_sure"),
    [
        (r"\sum_{t=1}^T f_t(x_t) - f_t(u) \le 1", True),
        (r"\sum_{t=1}^T f_t(x_t) - f_t(u) + c \le 1", False),
        (r"a_t + \sum_{t=1}^T f_t(x_t) - f_t(u) \le 1", False),
        (r"\sum_{i=1}^n f_i(x) - f_i(u) \le 1", False),
    ],
)
def test_a_regret_needs_no_brackets(tmp_path, formula, is_sure):
    (step,) = steps(write(tmp_path, lemma(rf"Then \[ {formula} \]"))).values()
    assert (not step.deduction.doubts) == is_sure


def test_a_name_for_two_roots_is_no_step_and_no_premise(tmp_path):
    proof = r"We know $r_1$. The roots are \[ r_{1,2} = a \pm b. \] Hence \[ b \le 0. \]"
    assert [each.verdict for each in findings(write(tmp_path, lemma("", proof))).values()] == ["unsupported"]


@pytest.mark.parametrize(
    "display",
    [
        r"a &\le b \addtocounter{equation}{1}\tag{\theequation} \\ &\le c \stepcounter{equation}",
        r"a \le^{(i)} b \le_{\eqref{x}} c \mkern-3mu \footnotemark",
        r"a &\le b (\text{by } (3)) \\ &\le c \ (\ref{x})",
        r"a &\le b \quad \triangleright \text{Jensen} \\ &\le c \quad // \text{ Young}",
        r"\resizebox{3cm}{!}{$a \le b \le c$}",
        r"a \le \colorbox{red}{$b$} \le c",
    ],
)
def test_tags_and_remarks_are_no_factors(tmp_path, display):
    assert goals(write(tmp_path, lemma("", rf"So \begin{{align}} {display} \end{{align}}"))) == ["a <= b", "b <= c"]


@pytest.mark.parametrize(
    ("proof", "expected"),
    [
        (r"\[ a \le b \text{ since } u \le 1 \\ \le c \]", ["u <= 1", "a <= b", "b <= c"]),
        (r"\[ a \le b \text{ so that } u \le 1 \\ \le c \]", ["a <= b", "u <= 1", "1 <= c"]),
        (r"\[ a \le b = \] \[ = c \]", ["a <= b", "b == c"]),
        (r"\[ a \le b = \] \[ \le c \]", [None, None, "nothing"]),
        (r"\[ a \le b \xlongequal{(1)} c \]", ["a <= b", "b == c"]),
        (r"\[ a \le b \xlongequal{d} c \]", ["a <= b", None]),
    ],
)
def test_where_a_chain_goes_on(tmp_path, proof, expected):
    found = goals(write(tmp_path, lemma("", f"We have {proof}")))
    assert [each and re.sub("nothing.*", "nothing", each) for each in found] == expected


@pytest.mark.slow
@pytest.mark.parametrize(
    ("true", "false"),
    [
        (r"2a \wedge b \le 2a \vee b", r"a \wedge b + c \le a"),
        (r"(a \vee 1)^2 \ge 1", r"(a \wedge 1)^2 \ge 1"),
        (r"\log_2 (4 e^a) = 2 + a / \ln 2", r"\log_2 (e^a) = a"),
        (
            r"\mathbb{1}_{\{a > 0\}} + \mathbb{1}[a \le 0] = 1",
            r"\mathbb{1}_{\{a > 0\}} + \mathbb{1}[a < 0] = 1",
        ),
        (r"\mathbb{1}\{i \in S\}^2 \le 1", r"\mathbb{1}\{i \in S\} = \mathbb{1}\{j \in S\}"),
        (r"\sum_{s \le t} a_s^2 \ge \sum_{s < t} a_s^2", r"\sum_{s \le t} a_s = \sum_{s < t} a_s"),
        (r"\sum_{t=1}^T a_t \le T \max_t a_t", r"\sum_{t=1}^T a_t \le T \min_t a_t"),
        (r"\prod_{j=1}^2 (1 - a_j) b = (1 - a_1)(1 - a_2) b", r"\prod_{j=1}^2 b (1 - a_j) = (1 - a_1)(1 - a_2) b"),
        (r"2^{(n + 1)} = 2 \cdot 2^n", r"x^{(t - j)} x^{(j)} = x^{(t)}"),
        (
            r"\|u\|^2 - \min_x f(x) \ge \|u\|^2 - f(u) + 0 \|x\|",
            r"\|u\|^2 - \min_{x \in K} f(x) \ge \|u\|^2 - f(u) + \|x\|",
        ),
    ],
)
def test_extremes_logarithms_and_indicators(tmp_path, true, false):
    assert verdict(tmp_path, true) in ("proved", "conditional")
    assert verdict(tmp_path, false) not in ("proved", "conditional")


def test_a_range_with_one_end_starts_where_the_others_do(tmp_path):
    (step,) = steps(write(tmp_path, lemma(r"Then \[ \min_{t < T} a_t \le \sum_{t=0}^T a_t \]"))).values()
    assert str(step.deduction.goal).startswith("MinOver(a(t), (t, 0, T - 1))") and step.deduction.doubts


@pytest.mark.parametrize(("words", "is_a_factor"), [(r"Let $\Delta = a - b$.", True), ("", False)])
def test_a_delta_with_a_definition_is_no_increment(tmp_path, words, is_a_factor):
    assert goals(write(tmp_path, lemma(words + r" Then \[ \Delta L \le 1 \]"))) == [
        "Delta*L <= 1" if is_a_factor else "Delta_L <= 1"
    ]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("true", "false"),
    [
        (r"\sum_{j \ne i} a_j + a_i = \sum_{j=1}^n a_j", r"\sum_{j \ne i} a_j = \sum_{j=1}^n a_j"),
        (
            r"(\sum_{i=1}^n a_i)^2 = \sum_{i=1}^n a_i^2 + \sum_{i \ne j} a_i a_j",
            r"(\sum_{i=1}^n a_i)^2 = \sum_{i=1}^n a_i^2 + \sum_{i < j} a_i a_j",
        ),
        (r"\mathrm{Var}(X) \le \mathbb{E}[X^2]", r"\mathrm{Var}(X) = \mathbb{E}[X^2]"),
        (r"\mathbb{P}(|X| > 2) \le \mathbb{E}[X^2] / 4", r"\mathbb{P}(|X| > 2 \mid Y) \le \mathbb{E}[X^2] / 4"),
    ],
)
def test_sums_over_others_and_moments(tmp_path, true, false):
    assert verdict(tmp_path, true) in ("proved", "conditional")
    assert verdict(tmp_path, false) not in ("proved", "conditional")


@pytest.mark.parametrize("formula", [r"\mathbb{P}(X > 1) \le 1/2", r"\sum_{t=1}^T \mathbb{1}\{a_t > 0\} \le T/2"])
def test_a_bound_on_an_event_is_not_accused(tmp_path, formula):
    assert not steps(write(tmp_path, lemma(rf"Then \[ {formula} \]")))["L"].deduction.may_accuse


@pytest.mark.slow
@pytest.mark.parametrize(("bound", "is_settled"), [(r"\tau", True), (r"\tau / 2", False)])
def test_a_definition_in_the_display_of_a_rule(tmp_path, bound, is_settled):
    text = r"""The method is \[ x_{t+1} = x_t - \mathrm{clip}(g_t, \tau), \quad
        \text{where } \mathrm{clip}(g, \tau) := \frac{\tau}{\max\{\tau, \|g\|\}} g. \]"""
    assert (verdict(tmp_path, rf"\|x_{{t+1}} - x_t\| \le {bound}", text) in ("proved", "conditional")) == is_settled


def test_a_label_is_not_that_of_a_reason(tmp_path):
    proof = r"We have \begin{align} a &\le b \\ &\le c && \text{since } u \le 1 \label{q} \end{align}"
    assert list(steps(write(tmp_path, lemma("", proof)))) == ["L/proof-1", "L/q/step-1", "L/q/step-2"]


@pytest.mark.parametrize(
    ("words", "formula", "goal"),
    [
        ("", r"\min_{t \in \overline{0, T}} a_t \le 1", "MinOver(a(t), (t, 0, T)) <= 1"),
        ("", r"\beta (a_t)^2 \le (1 - \beta) b", "beta*a(t)**2 <= (1 - beta)*b"),
        ("", r"\beta (a_t)^2 \le b", "beta(a(t))**2 <= b"),
        (
            r"Let $x \in \mathbb{R}^d$.",
            r"\|x\|^2 = \sum_{i=1}^d x(i)^2",
            "norm(x)**2 == Sum(x[i]**2, (i, 1, dimension))",
        ),
    ],
)
def test_a_bar_lists_integers_and_brackets_may_hold_a_base_or_a_place(tmp_path, words, formula, goal):
    assert goals(write(tmp_path, lemma(words, rf"We have \[ {formula} . \]"))) == [goal]
