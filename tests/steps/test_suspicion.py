"""Each way to accuse a step, beside true steps that look like it."""

import pytest

from proofcheck.steps.candidates import likely_edits
from tests.paper.papers import findings, lemma, steps, write


def found(tmp_path, proof, words=""):
    return [each for id, each in findings(write(tmp_path, lemma(words, proof))).items() if id.startswith("L/")]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("words", "formula", "edit"),
    [
        ("", r"\frac{a}{1 + (1 - a)} + b = 1 + b", "a sign"),
        ("", r"(1 - \beta)(a + b) = (1 - \beta) a + b", "a factor"),
        ("", r"\frac{a + b}{5} = \frac{a}{5} + b", "a factor"),
        ("", r"\frac{1}{2\eta}(a + b) = \frac{a}{2\eta} + b", "a factor"),
        ("", r"\|u + v\|^2 = \|u\|^2 + 2\eta \langle u, v\rangle + \eta^2 \|v\|^2", "a factor"),
        (r"Let $\|u\| \le L \|v\|$.", r"\|u\| + \|w\| \le \|v\| + \|w\|", "L*norm(v)"),
        ("", r"y (a - b) + z = z + a - b y", "brackets"),
        ("", r"\sum_{t=1}^T a_t = \sum_{t=1}^{T} a_{t+1} + b - b", "an index"),
        ("", r"a_t (a_t + 1) = a_{t-1}^2 + a_{t-1}", "an index"),
        ("", r"2\langle x - y, x - z\rangle - \|x - y\|^2 = \|x - z\|^2 - \|y\|^2", "a term"),
        (
            "",
            r"\langle u, x - z\rangle + \langle v, y - z\rangle = \langle u, x\rangle + \langle u + v, y - z\rangle",
            "a term",
        ),
        ("", r"18 a b + 18 b a + a = a + a b", "36*"),
        ("Let $a, b > 0$.", r"\sqrt{a} \sqrt{b} + c = a b + c", "a power"),
    ],
)
def test_a_slip_is_suspect(tmp_path, words, formula, edit):
    (step,) = found(tmp_path, rf"We have \[ {formula} \]", words)
    assert step.verdict == "suspect" and edit in step.edit


@pytest.mark.slow
@pytest.mark.parametrize(
    ("words", "formula"),
    [
        # The gradient vanishes at z, or the run starts at the origin.
        ("", r"\|\nabla f(x) - \nabla f(z)\|^2 + \|x - z\|^2 = \|\nabla f(x)\|^2 + \|x - z\|^2"),
        ("", r"\|z - x_0\|^2 + \|z - x_1\|^2 = \|z\|^2 + \|z - x_1\|^2"),
        # The bracket is not negative.
        ("Let $m \\le 0$ and $a \\le 2b$.", r"m \le a - b"),
        # The step sizes decrease.
        ("", r"\eta_{t+1} a + \eta_{t+1} b \le \eta_t a + \eta_t b"),
        # The noise terms are uncorrelated.
        ("", r"\mathbb E\|\sum_{i=1}^n u_i\|^2 \le \sum_{i=1}^n \mathbb E\|u_i\|^2"),
        # The horizon is long enough.
        (r"Let $T \ge 1$, $R > 0$ and $T R \le 100$.", r"T \ge 4 R"),
        # The values decrease, and then stay as they are.
        ("Let $x_{t+1} = x_t$.", r"f(x_{t-1}) - f(x_{t+1}) \ge 0"),
        # There are three terms.
        ("", r"n a + b = 3 a + b"),
        # The first value is the larger.
        (r"Let $n \ge 1$ and $f(x) + f(y) \le 100$.", r"\frac1n (f(x) - f(y)) \ge 0"),
        # The factor is at most 1.
        ("", r"(1 - \beta)\|u\|^2 + \beta\|v\|^2 \le \|u\|^2 + \beta\|v\|^2"),
    ],
)
def test_what_an_unread_fact_explains_is_not(tmp_path, words, formula):
    assert all(each.verdict != "suspect" for each in found(tmp_path, rf"We have \[ {formula} \]", words))


@pytest.mark.slow
@pytest.mark.parametrize(
    "formula",
    [
        r"\|u + v\|^2 \le \|u\| + \|u\|^2/\beta + \beta\|v\|^2 + \|v\|^2",
        r"(\mathbb E\|u\|)^2 \le \mathbb E\|u\|",
    ],
)
def test_a_mended_inequality_is_sharp_though_the_search_meets_no_equation(tmp_path, formula):
    (step,) = found(tmp_path, rf"We have \[ {formula} \]", r"Let $\beta > 0$.")
    assert step.verdict == "suspect" and "a power" in step.edit


IRRATIONAL = r"We have \[ a = \log(b^2 + 2) + \sqrt{a^2 + 1}/3 \] and so \[ %s \]"


def test_the_witness_of_a_suspect_meets_the_earlier_steps(tmp_path):
    step = found(tmp_path, IRRATIONAL % "(a + b)^2 = a^2 - 2ab + b^2")[-1]
    assert step.verdict != "suspect" or "L/proof-1" in step.premises


@pytest.mark.slow
@pytest.mark.parametrize(
    "proof",
    [
        r"We have \[ e^a b = 0 \] and so \[ (e^a + b)^2 = (e^a - b)^2 \]",
        r"We have \[ e^{a} + b = 2 \] and \[ e^a - b = 2 \] and so \[ (e^a + b)^2 = (e^a - b)^2 \]",
        IRRATIONAL % "(a + b)^2 = a^2 + b^2",
    ],
)
def test_a_step_that_earlier_steps_may_explain_is_not_accused(tmp_path, proof):
    assert found(tmp_path, proof)[-1].verdict != "suspect"


SLIP = r"We have \[ (a + b)^2 = a^2 - 2ab + b^2"


def test_a_second_slip_is_found_after_a_flagged_step(tmp_path):
    steps = found(tmp_path, SLIP + r"\] and \[ (a + b)(a + c) = a^2 + ab + ac - bc \]")
    assert [each.verdict for each in steps] == ["suspect", "suspect"]


@pytest.mark.parametrize("rest", [r" = b^2 + a(a + 2b) \]", r"\] and so \[ (a + b)^2 - b^2 = a^2 - 2ab \]"])
def test_one_slip_is_one_finding(tmp_path, rest):
    assert [each.verdict == "suspect" for each in found(tmp_path, SLIP + rest)][:2] == [True, False]


def test_a_step_in_the_range_of_a_premise_is_not_accused(tmp_path):
    words = r"Let $a_n = 2 b$ if $n \ge 5$, and let $a_n \le 4 b$."
    assert found(tmp_path, r"In the end \[ a_n + b \le 3 b \]", words)[-1].verdict != "suspect"


def test_a_sign_in_an_inequality_is_found_after_a_flagged_step(tmp_path):
    steps = found(tmp_path, SLIP + r"\] and \[ a + x \le a - b + y \]", r"Let $x \le b + y$.")
    assert [each.verdict for each in steps] == ["suspect", "suspect"]


def test_no_whole_product_is_squared_to_mend_an_inequality(tmp_path):
    paper = write(tmp_path, lemma("", r"We have \[ \|x - y\|^2 \le (1 - \frac{\mu}{2L})(\|x\|^2 + \|y\|^2). \]"))
    edits = [str(each.new) for each in likely_edits(steps(paper)["L/proof-1"].deduction, [])]
    assert "L**2" in edits and "(2*L)**2" not in edits
