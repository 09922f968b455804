"""Small papers in which a rule of the reader could give what the author did not say."""

import pytest

from proofcheck.paper.claims import read_paper
from tests.paper.papers import findings, firm, goals, lemma, steps, write

CONVEX = r"f(y) \ge f(x) + \langle \nabla f(x), y - x \rangle"
AVERAGE = r"Let $f(x) := \frac1n \sum_{i=1}^n f_i(x)$."
TOTAL = r"\sum_{i=1}^d x_{t,i} = 1"


def paper(folder, words, formula, text=""):
    return write(folder, text + lemma(rf"{words} Then \[ {formula} \]"))


def verdict(folder, words, formula, text=""):
    return findings(paper(folder, words, formula, text))["L"].verdict


@pytest.mark.parametrize(("listed", "expected"), [(r"a_1, \dots, a_{n-1}", []), (r"a_1, \dots, a_n", ["n >= 1"])])
def test_the_list_of_an_induction_may_be_empty(tmp_path, listed, expected):
    assert firm(steps(paper(tmp_path, rf"Suppose that ${listed} \le 1$.", r"n^2 \ge 1"))["L"]) == expected


@pytest.mark.slow
@pytest.mark.parametrize(
    ("words", "within", "beyond"),
    [
        (r"Let $\{a_t\}_{t \ge 1}$ be a positive sequence and $a_0 = 0$.", "a_1 > 0", "a_0 + a_1 > a_1"),
        (r"Let $\{a_t\}_{t=1}^T$ be a sequence of positive numbers and $T > 1$.", "a_T > 0", "a_{T+1} > 0"),
        (r"Let $(a_t)_{t \ge 5}$ be a decreasing sequence.", r"a_6 \le a_5", r"a_5 \le a_4"),
        (r"Let $(a_t)_{t=1}^\infty$ be a decreasing sequence.", r"a_2 \le a_1", r"a_1 \le a_0"),
        (r"Let $\{a_t\}_{t=1}^T$ be non-increasing and $T \ge 2$.", r"a_T \le a_{T-1}", r"a_{T+1} \le a_T"),
        (r"Let $a_2, \dots, a_n$ be a sequence of positive numbers.", "a_2 > 0", "a_1 > 0"),
    ],
)
def test_a_sequence_has_its_property_within_its_limits(tmp_path, words, within, beyond):
    assert verdict(tmp_path, words, within) == "proved" != verdict(tmp_path, words, beyond)


@pytest.mark.parametrize(
    ("words", "formula"),
    [
        (r"Suppose that the inverse of $a_t$ is decreasing.", r"a_2 \le a_1"),
        (r"Suppose that the ratio of $b_t$ to $a_t$ is decreasing.", r"a_2 \le a_1"),
        (r"Suppose that a subsequence of $a_t$ is decreasing.", r"a_2 \le a_1"),
        (r"Consider an increasing or decreasing sequence $a_t$.", r"a_2 \le a_1"),
        (r"Suppose that $a_t$ is decreasing and then increasing.", r"a_2 \le a_1"),
        (r"Suppose that $a_t$ is decreasing with respect to $c$.", r"a_2 \le a_1"),
        (r"Suppose that $a_t$ is decreasing, $t \ge 5$.", r"a_2 \le a_1"),
        (r"Suppose that from time $T_0$ on, $a_t$ is decreasing.", r"a_2 \le a_1"),
        (r"Suppose that in expectation $a_t$ is decreasing.", r"a_2 \le a_1"),
        (r"Suppose that the sum of $a_1, \dots, a_n$ is positive.", "a_1 > 0"),
        (r"Suppose that the average of $f_1, \dots, f_n$ is convex.", CONVEX.replace("f(", "f_1(")),
        (r"Suppose that the domain of $f$ is convex.", CONVEX),
        (r"Suppose that the conjugate of $f$ is $\mu$-strongly convex.", CONVEX),
        (r"Let $f_1, \dots, f_{n-1}$ be convex. " + AVERAGE, CONVEX),
        (r"Let $\mathrm{sign}(a) := a / \sqrt{a^2 + 1}$.", r"\mathrm{sign}(a) a = |a|"),
    ],
)
def test_words_that_say_something_else(tmp_path, words, formula):
    premises = firm(steps(paper(tmp_path, words, formula))["L"])
    assert not any(part in each for each in premises for part in ("a(1)", "grad_f", "Abs"))


@pytest.mark.parametrize(
    ("words", "formula", "part"),
    [
        (r"Suppose that the sequence of step sizes $a_t$ is decreasing.", r"a_2 \le a_1", "a(2) <= a(1)"),
        (r"Suppose that each of $a_1, \dots, a_n$ is positive.", "a_1 > 0", "a(1) > 0"),
        (r"Let $f_1, \dots, f_n$ be convex. " + AVERAGE, CONVEX, "grad_f(x)"),
    ],
)
def test_words_that_say_it(tmp_path, words, formula, part):
    assert any(part in str(each.term) for each in steps(paper(tmp_path, words, formula))["L"].deduction.premises)


@pytest.mark.parametrize(
    ("members", "is_usual"),
    [
        (r"x \ge 0 : \sum_{i=1}^d x_i = 1", True),
        (r"x \ge 0 : \sum_{i=1}^d x_i \le 1", False),
        (r"x \ge 0 : \sum_{i=0}^d x_i = 1", False),
    ],
)
def test_a_simplex_is_what_the_paper_defines(tmp_path, members, is_usual):
    path = paper(tmp_path, r"Let $x_t \in \Delta_d$.", TOTAL, rf"Let $\Delta_d = \{{ {members} \}}$.")
    assert any(each.endswith("== 1") for each in firm(steps(path)["L"])) == is_usual


@pytest.mark.parametrize(("space", "is_total"), [(r"\mathbb{R}", True), (r"\mathbb{R}^d", False)])
def test_vectors_are_not_totally_ordered(tmp_path, space, is_total):
    found = verdict(tmp_path, rf"Let $x, y \in {space}$.", r"\mathbb{1}\{x \le y\} + \mathbb{1}\{x > y\} = 1")
    assert (found == "proved") == is_total


def test_a_sum_over_the_others_has_no_term_that_is_undefined(tmp_path):
    (goal,) = goals(paper(tmp_path, "", r"\sum_{i=1}^n \sum_{j \ne i} \frac{1}{a_i - a_j} = 0"))
    assert "(j, 1, i - 1)" in goal and "(j, i + 1, n)" in goal


@pytest.mark.parametrize(
    ("display", "expected"),
    [
        (r"a &\le b \\ &\quad \wedge c", ["a <= Min(b, c)"]),
        (r"a &\le b \quad \text{since} \quad u \le v \\ &\le c", ["u <= v", "a <= b", "b <= c"]),
        (r"a &\le b \quad \text{as } u \le v \\ &\le c", ["u <= v", "a <= b", "b <= c"]),
    ],
)
def test_what_goes_on_after_a_break(tmp_path, display, expected):
    assert goals(write(tmp_path, lemma("", rf"So \begin{{align}} {display} \end{{align}}"))) == expected


@pytest.mark.parametrize("display", [r"a &\le b \wedge c \\ &\quad + d", r"a &\le b + \\ & c \wedge d"])
def test_a_break_does_not_settle_how_far_a_minimum_reaches(tmp_path, display):
    assert "Min(" not in str(goals(write(tmp_path, lemma("", rf"So \begin{{align}} {display} \end{{align}}"))))


def test_the_total_of_weights_with_values_is_a_step(tmp_path):
    text = r"Let $u = \sum_{i=1}^n p_i u_i$ with $p_i = 2/n$, where $\sum_{i=1}^n p_i = 1$."
    assert goals(write(tmp_path, text)) == ["Sum(p(i), (i, 1, n)) == 1"]


@pytest.mark.parametrize(
    ("title", "cites"),
    [(r"Extension of Lemma~\ref{L}", {"L": set(), "B": {"L"}}), (r"Lemma~\ref{L}, restated", {"L": {"B"}, "B": set()})],
)
def test_a_title_that_cites_a_result_may_not_restate_it(tmp_path, title, cites):
    second = rf"\begin{{lemma}}[{title}]\label{{B}} Then \[ u \le a^2 + 1 \] \end{{lemma}}"
    text = lemma(r"Then \[ u \le a^2 \]") + second + r"\begin{proof} By Lemma~\ref{L}. \end{proof}"
    assert read_paper(write(tmp_path, text)).cites == cites


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("For SGD,", "For Adam,", []),
        (r"For Algorithm~\ref{alg:a},", r"For Algorithm~\ref{alg:b},", []),
        (r"For Algorithm~\ref{alg:a},", r"For Algorithm~\ref{alg:a}, we have", ["u <= a**2"]),
    ],
)
def test_the_same_formula_of_another_method_is_no_restatement(tmp_path, first, second, expected):
    text = lemma(rf"{first} \[ u \le a^2 \]") + lemma(rf"{second} \[ u \le a^2 \]", "Clear.", "B")
    assert firm(steps(write(tmp_path, text))["L"]) == expected


@pytest.mark.parametrize(
    ("reason", "formula"),
    [
        ("the vectors are parallel", r"\langle x, y \rangle^2 = \|x\|^2 \|y\|^2"),
        ("they are equal in length", r"\|x + y\|^2 + \|x - y\|^2 = 2 \|x\|^2 + 2 \|x\|^2"),
    ],
)
def test_an_equation_with_its_reason_in_words_is_not_accused(tmp_path, reason, formula):
    text = lemma(r"Let $x, y \in \mathbb{R}^d$.", rf"Since {reason}, \[ {formula} \]")
    assert findings(write(tmp_path, text))["L/proof-1"].verdict == "unsupported"


@pytest.mark.parametrize(("formula", "expected"), [("a_1 > 0", "1 <= 1"), ("a_0 > 0", "1 <= 0")])
def test_an_assumption_on_a_sequence_keeps_its_limits(tmp_path, formula, expected):
    text = r"\begin{assumption} The sequence $\{a_t\}_{t \ge 1}$ is positive. \end{assumption}"
    assert [expected in each for each in firm(steps(paper(tmp_path, "", formula, text))["L"])] == [True]
