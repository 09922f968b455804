"""True steps that rest on a fact that is not read, and that some forced edit would make provable."""

import pytest

from proofcheck import read_claim
from proofcheck.claims.claim import parts_of
from proofcheck.steps.edits import Edit, Slip, edits_of
from proofcheck.steps.weakening import only_weakens

from .papers import findings, goals, lemma, steps, write


def kept_edits(formula, **declare):
    goal = parts_of(read_claim(formula, declare=declare))[0].statement.goal
    return {str(each) for each in edits_of(goal, []) if not only_weakens(goal, each)}, set(map(str, edits_of(goal, [])))


@pytest.mark.parametrize(
    ("formula", "declare", "forced", "fair"),
    [
        ("(1 - q)*x <= y", {}, "-1 - q in place of 1 - q (a sign)", "q in place of -q (a sign)"),
        ("y <= (1 + m/r)*x", {}, "x in place of (1 + m/r)*x (a factor)", ">= in place of <="),
        ("y <= (1 - q)**t*x", {}, "x in place of (1 - q)**t*x (a factor)", ">= in place of <="),
        ("q*Max(a, b) <= q*b", {}, ">= in place of <=", "b**2 in place of b (a power)"),
        (
            "inner(u - v, u - v) <= 1",
            {"u": "vector", "v": "vector"},
            "v in place of -v (a sign)",
            ">= in place of <=",
        ),
    ],
)
def test_an_edit_that_only_weakens_is_not_tried(formula, declare, forced, fair):
    kept, every = kept_edits(formula, **declare)
    assert forced in every - kept and fair in kept


@pytest.mark.slow
@pytest.mark.parametrize(
    "body",
    [
        lemma("It converges.", r"We use the fact that $(1 - \eta_k)^2 \le 1 - \eta_k$."),
        lemma("It converges.", r"Apply the lemma with $c_1 = 4/3$; $c_2 = 4/3$."),
        lemma("It converges.", r"Then \[ c_{k+1} \le \max(c_k, M) \]"),
        lemma(
            r"Let $f$ be convex, $L > 0$ and $x_{t+1} = x_t + \gamma v_t$.",
            r"Then \[ f(x_{t+1}) \le f(x_t) + \gamma \langle \nabla f(x_t), v_t \rangle + L \gamma^2 \rho^2. \]",
        ),
        lemma("It descends.", r"Suppose that $a_{k-1} b \le 0$. The other term has a sign too, so \[ a_k b \le 0. \]"),
        lemma("It converges.", r"The desired inequality now takes the form \[ 2 a b \ge a^2 + b^2. \]"),
        lemma(r"For any sequence $a_k$ of numbers in $[0,1]$, \[ \sum_{k=1}^n a_k^2 \le \sum_{k=1}^n a_k. \]"),
        r"Recall that \[ y_{t+1} = y_t + \alpha g_t. \] We present \[ y_{t+1} = y_t + \alpha \rho_t g_t. \]",
    ],
)
def test_no_step_is_accused(tmp_path, body):
    found = findings(write(tmp_path, body))
    assert found and "suspect" not in [each.verdict for each in found.values()]


@pytest.mark.parametrize("layout", ["{array}{l}", "{aligned}"])
def test_a_brace_before_all_the_rows_makes_a_system(tmp_path, layout):
    rows = rf"\left\{{\begin{layout} a + b \le c, \\ a - b \le d. \end{layout.removesuffix('{l}')}\right."
    assert goals(write(tmp_path, lemma("It holds.", rf"Then \[ {rows} \]"))) == ["a + b <= c", "a - b <= d"]


@pytest.mark.parametrize(
    ("formula", "misread"),
    [
        (r"a + 1 \le b \hskip 1cm c \le d + 1", "a + 1 <= b*c"),
        (r"\begin{aligned} a + 1 &\le b \\ \noalign{\text{and if $u > 0$, then}} &\le c \end{aligned}", "b <= c"),
        (r"a + 1 \le_{(K)} b", "a + 1 <= b"),
        (r"a + 1 \le^{(st)} b", "a + 1 <= b"),
    ],
)
def test_layout_that_says_something_is_not_dropped(tmp_path, formula, misread):
    read = steps(write(tmp_path, lemma("It holds.", rf"Then \[ {formula} \]"))).values()
    assert read and misread not in [str(e.deduction.goal) for e in read if e.deduction and not e.deduction.doubts]


def test_a_term_is_not_divided_by_itself():
    goal = parts_of(read_claim("1 - q == 0"))[0].statement.goal
    q = goal.parts[0].parts[1].parts[0]
    assert only_weakens(goal, Edit(Slip.FACTOR, -q, -(q / q), goal.with_parts(1 - q / q, goal.parts[1])))
