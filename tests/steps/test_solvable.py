"""Premises that can be met whatever the step's own terms are."""

import pytest

from proofcheck.steps.solvable import solvable
from tests.paper.papers import findings, lemma, steps, write


def spare(tmp_path, words, formula=r"a + b \le 2 a b"):
    deduction = steps(write(tmp_path, lemma(words, rf"We have \[ {formula}. \]")))["L/proof-1"].deduction
    return {str(each.term): str(domain) for each, domain in solvable(deduction.goal, deduction.premises).items()}


def test_a_name_that_stands_nowhere_else_is_solved_for(tmp_path):
    assert spare(tmp_path, r"Let $c = a + b$.") == {"c == a + b": "1 == 1"}


def test_it_still_must_be_defined(tmp_path):
    assert spare(tmp_path, r"Let $c = \sqrt{a - b}$.") == {"c == sqrt(a - b)": "0*sqrt(a - b) == 0"}


@pytest.mark.parametrize(
    "words",
    [r"Let $c = a + b$ and $c \le 1$.", r"Let $c^2 = a - b$.", r"Let $c \le c \cdot a + b$.", r"Let $a \le 3 b$."],
)
def test_a_premise_that_limits_the_step_is_kept(tmp_path, words):
    assert not spare(tmp_path, words)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("words", "formula", "edit"),
    [
        ("", r"\mathbb E\|u - v\| \le \sqrt{\mathbb E\|u + v\|^2}", "a sign"),
        ("", r"\mathbb E\|u_k - v_k\| \le \sqrt{\mathbb E\|u_{k+1} - v_k\|^2}", "an index"),
        ("", r"(a^2 - 1)\|x_{k-j}\|^2 = (a - 1)(a + 1)\|x_k\|^2", "an index"),
        (r"Let $\mu = L \gamma^2 - \gamma + c$ and $c = \gamma$.", r"\mu + 1 = \gamma^2 + 1", "L*gamma**2"),
        (
            "Let $V_{k+1} \\le V_k - X_k + Y_k$ for all $k$.",
            r"V_n \le V_0 - \sum_{j=1}^n X_j + \sum_{j=1}^n Y_j",
            "an index",
        ),
    ],
)
def test_a_slip_is_mended_with_a_term_that_stands_nearby(tmp_path, words, formula, edit):
    step = findings(write(tmp_path, lemma(words, rf"We have \[ {formula}. \]")))["L/proof-1"]
    assert step.verdict == "suspect" and edit in step.edit


@pytest.mark.slow
@pytest.mark.parametrize(("power", "verdict"), [("n", "conditional"), ("n + 1", "suspect")])
def test_a_recurrence_is_unrolled_where_its_rate_is_positive(tmp_path, power, verdict):
    words = r"Let $\Delta_{k+1} \le (1 - \gamma\mu) \Delta_k$ for all $k$."
    paper = write(tmp_path, lemma(words, rf"So \[ \Delta_n \le (1 - \gamma\mu)^{{{power}}} \Delta_0. \]"))
    assert findings(paper)["L/proof-1"].verdict == verdict


@pytest.mark.slow
@pytest.mark.parametrize(("bound", "verdict"), [(r"2 \beta", "conditional"), (r"-2 \beta", "suspect")])
def test_a_step_is_judged_in_the_range_of_the_one_before(tmp_path, bound, verdict):
    proof = rf"We have \[ y - z = 2 \beta, \quad \beta \ge 7. \] So \[ y + u = z + u + {bound}. \]".replace("+ -", "-")
    assert findings(write(tmp_path, lemma("", proof)))["L/proof-2"].verdict == verdict


@pytest.mark.slow
def test_a_bracket_on_both_sides_needs_its_sign_and_is_no_slip(tmp_path):
    step = r"c - \gamma (1 - \frac{L\gamma}{2}) \|u\|^2 \le c - \gamma (1 - \frac{L\gamma}{2}) \delta \|v\|^2"
    found = findings(write(tmp_path, lemma(r"Let $\|u\|^2 \ge \delta \|v\|^2$.", rf"So \[ {step}. \]")))["L/proof-1"]
    assert found.verdict == "conditional" and any("L*gamma" in each for each in found.needs)
