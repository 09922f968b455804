"""Slips between one line and the next, beside true steps that lack a premise."""

import pytest

from tests.paper.papers import findings, lemma, write

pytestmark = pytest.mark.slow

DESCENT = r"\[ f(x_{t+1}) \le f(x_t) - \eta \|g_t\|^2 + \frac{L \eta^2}{2} \|g_t\|^2 + L \eta^2 \sigma^2 \]"
NOISE = (
    r"\[ \mathbb E[F_{t+1}] \le \mathbb E[F_t] - \eta \mathbb E\|u_t\|^2 + L \eta^2 \mathbb E\|e_t\|^2 \] "
    r"and \[ \mathbb E\|e_t\|^2 \le 3 \sigma^2 \]"
)
DRIFT = r"\[ \|y_t - x_t\|^2 \le 4 \eta^2 K^2 G^2 \] and \[ \|e_t\|^2 \le L^2 \|y_t - x_t\|^2 \]"
MEAN = r"\mathbb E[F_{t+1}] \le \mathbb E[F_t] - \eta \mathbb E\|u_t\|^2 + "


def last(tmp_path, earlier, formula, words=""):
    proof = rf"We have {earlier} and so \[ {formula} \]" if earlier else rf"We have \[ {formula} \]"
    found = findings(write(tmp_path, lemma(words, proof)))
    return [each for id, each in found.items() if id.startswith("L/")][-1]


@pytest.mark.parametrize(
    ("earlier", "formula", "edit"),
    [
        ("", r"\|u + v\|^2 = \|u\|^2 + 2\langle u, v\rangle + \|u\|^2", "v in place of u (a letter)"),
        ("", r"(\alpha + \beta)^2 = \alpha^2 + 2\alpha\beta + \alpha^2", "beta in place of alpha (a letter)"),
        ("", r"\|u + v\|^2 = 2\|u\|^2 + 2\|v\|^2", "<= in place of =="),
        ("", r"\|\eta u\|^2 + \|\eta v\|^2 = \eta \|u\|^2 + \eta \|v\|^2", "eta**2 in place of eta"),
        ("", r"\sum_{k=0}^{K-1} (a_k - a_{k+1}) = a_0 - a_{k+1}", "a(0) - a(K) in place of"),
        ("", r"\sum_{j=1}^n (a_i + b_i) = \sum_{j=1}^n a_j + \sum_{j=1}^n b_j", "Sum(a(j) + b(j), (j, 1, n)) in"),
        ("", r"\min\{2\alpha - \alpha, \beta\} = \max\{\alpha, \beta\}", "Min(alpha, beta) in place of"),
        (
            r"\[ \|w_{k+1} - w^*\|^2 \le \|w_k - w^*\|^2 - c_k^2 - \|g_k\|^2 \]",
            r"\|w_{k+1} - w_k\|^2 \le \|w_k - w^*\|^2 - \|g_k\|^2",
            "w_star in place of w(k)",
        ),
        (DESCENT, r"f(x_{t+1}) - f(x_t) \le -\eta (1 - \frac{L \eta}{2}) \|g_t\|^2", "(a term)"),
        (DRIFT, r"\|e_t\|^2 + \|w\|^2 = 4 L^2 \eta^2 K^2 G^2 + \|w\|^2", "<= in place of =="),
        (DRIFT, r"\|e_t\|^2 \le 4 \eta^2 K^2 G^2", "L**2"),
        (DRIFT, r"5 \|e_t\|^2 \le 4 L^2 \eta^2 K^2 G^2", "(a constant)"),
        (NOISE, MEAN + r"L \eta^2 \sigma^2", "3*"),
        (NOISE, MEAN + r"3 \eta^2 \sigma^2", "L*"),
        (
            r"\[ a_t \le \|g_t - m_t\|^2 + b_t \] and \[ b_t \le c_t \]",
            r"a_t \le \|g_t - m_{t-1}\|^2 + c_t",
            "m(t) in place of m(t - 1)",
        ),
    ],
)
def test_a_slip_is_suspect(tmp_path, earlier, formula, edit):
    step = last(tmp_path, earlier, formula)
    assert step.verdict == "suspect" and edit in step.edit


@pytest.mark.parametrize(
    ("earlier", "formula"),
    [
        # The two points are the same.
        ("", r"\langle u, x - z\rangle + \|x\|^2 = \langle u, y\rangle - \langle u, z\rangle + \|y\|^2"),
        # The gradient u vanishes, or the first step size is 1.
        ("", r"a + \langle u, x - z\rangle + \|x\|^2 = \|x\|^2 + a"),
        ("", r"(1 - \eta)(f(x) - f(z)) + \|x - z\|^2 = \|z - x\|^2"),
        # One constant is below the other.
        ("", r"\mu \|u\|^2 + L \|v\|^2 \le L \|u\|^2 + L \|v\|^2"),
        # The estimate is unbiased.
        (
            "",
            r"\mathbb E[\langle u, v\rangle + \|v - u\|^2] = \mathbb E[\langle u, u\rangle + \|u - v\|^2]",
        ),
        # The vectors are parallel, or the numbers have one sign.
        ("", r"\|u + v\| = \|u\| + \|v\|"),
        ("", r"|a + b| = |a| + |b|"),
        # The last term is 0.
        ("", r"\|u\|^2 + \|u - v\|^2 = \|u\|^2"),
        # The step size is small.
        (DESCENT, r"f(x_{t+1}) \le f(x_t) + L \eta^2 \sigma^2"),
        (DESCENT, r"f(x_{t+1}) \le f(x_t) - \frac\eta2 \|g_t\|^2 + L \eta^2 \sigma^2"),
        # The run starts at rest, and the gradient vanishes at the optimum.
        (r"\[ a_t \le 2 b_t + \|x_1 - x_0\|^2 \]", r"a_t - b_t \le b_t"),
        (r"\[ a_t \le 2 b_t + \|\nabla f(z)\|^2 \]", r"a_t - b_t \le b_t"),
        # The function is convex.
        (
            r"\[ f(x) + \langle u, y - x\rangle \le f(y) + L \|y - x\|^2 \]",
            r"0 \le f(y) - f(x) - \langle u, y - x\rangle",
        ),
        # One of the factors vanishes.
        (r"\[ \|u + v\|^2 \le \|v\|^2 + \eta^2 \]", r"\eta (u + v) = 0"),
        # A bound on the left side was not read.
        (r"\[ \|u_t\|^2 \le 3 \|w_t\|^2 \] and \[ \|y_t\|^2 \le a_t \]", r"\|y_t\|^2 + \|w_t\|^2 \le 4 \|w_t\|^2"),
        # The noise is averaged over a batch.
        (NOISE, MEAN + r"\frac{3 L \eta^2 \sigma^2}{B}"),
    ],
)
def test_what_an_unread_fact_explains_is_not(tmp_path, earlier, formula):
    assert last(tmp_path, earlier, formula).verdict != "suspect"


ADAM = r"\[ v_t = \beta v_{t-1} + (1 - \beta) g_t^2 \] and \[ x_{t+1} = x_t - \eta g_t / (\sqrt{v_t} + \epsilon) \]"


def test_a_witness_meets_a_rule_with_a_root(tmp_path):
    step = last(tmp_path, ADAM, r"(x_{t+1} - x_t)^2 = \eta g_t^2 / (\sqrt{v_t} + \epsilon)^2")
    assert step.verdict == "suspect" and "eta" in step.edit


def test_a_witness_meets_a_proved_tie_between_irrationals(tmp_path):
    earlier = r"\[ \log(2) (a^2 + 1) \le \log(2) a^2 + \log(2) \]"
    step = last(tmp_path, earlier, r"(a + b)^2 = a^2 - 2ab + b^2")
    assert step.verdict == "suspect" and "L/proof-1" in step.premises


TUNED = r"Let $D > 0$ and $G > 0$. Let $\eta = \sqrt{2} D / G$."


def test_a_slip_is_found_where_the_step_size_is_irrational(tmp_path):
    step = last(tmp_path, "", r"\frac{D^2}{\eta} + \frac{\eta G}{2} = \sqrt{2} D G", TUNED)
    assert step.verdict == "suspect" and "eta" not in step.simplest.point


def test_a_true_step_with_such_a_step_size_is_not_accused(tmp_path):
    # The distance is at most D.
    assert last(tmp_path, "", r"\frac{\|u\|^2}{\eta} + \frac{\eta G^2}{2} \le \sqrt{2} D G", TUNED).verdict != "suspect"


def test_a_lost_square_is_found_though_the_other_side_has_it(tmp_path):
    formula = r"L^2 \|u + v\|^2 \le 2 L \|u\|^2 + 2 L \|v\|^2"
    assert "L**2 in place of L" in last(tmp_path, "", formula, "Let $L > 0$.").edit


def test_no_term_is_missed_from_a_theorem_that_was_moved_to_other_points(tmp_path):
    # The step holds by an update rule that is not given.
    bounds = r"\[ \frac{1}{2L} \|\nabla f(x)\|^2 \le f(x) - f(x^*) \le \frac L2 \|x - x^*\|^2 \]"
    theorem = rf"Here $\|x - y\|$ is small. \begin{{theorem}}\label{{c}} We have {bounds} \end{{theorem}}"
    proof = r"By Theorem \ref{c}, \[ f(w_{n+1}) - f(w_n) \le -\frac{1}{2L} \|\nabla f(w_n)\|^2 \]"
    assert findings(write(tmp_path, theorem + lemma("Let $L > 0$.", proof)))["L/proof-1"].verdict == "unsupported"


def test_a_slip_in_plain_numbers_is_found_beside_premises_that_need_two_outcomes(tmp_path):
    earlier = (
        r"\[ \mathbb E[s_i] = 0 \] and \[ \mathbb E[s_i^2] = C^2 \] and \[ C > 0 \] and "
        r"\[ C \rho \le \mathbb E[s_i^2] \sqrt n \]"
    )
    step = last(tmp_path, earlier, r"\frac{\rho}{n} \sqrt n C + \rho^2 = \frac{\rho C}{n} + \rho^2")
    assert step.verdict == "suspect" and "sqrt(n)" in step.edit


@pytest.mark.parametrize(
    "formula",
    [
        r"1/2L \cdot x + L x = 3 L x / 2",
        r"1/2L + y = y + \frac12 L",
        r"\log 2x + y = y + x \log 2",
        r"-\frac1n\sum_{i=1}^n (a_i-m)^2 = -\frac1n\sum_{i=1}^n a_i^2 - 2a_i m + m^2",
        r"\sum_{t=1}^T 2\eta_t a_t + \eta_t b = 2\sum_{t=1}^T \eta_t a_t + \eta_t b",
        r"\sigma_{\max}(-A-B) = \sigma_{\max}(A+B)",
        r"K(x-y) + K(y-x) = 2K(x-y)",
    ],
)
def test_an_equation_that_holds_in_its_second_reading_is_not_accused(tmp_path, formula):
    assert last(tmp_path, "", formula).verdict == "unsupported"


@pytest.mark.parametrize(
    ("formula", "verdict"),
    [
        (r"\sum_{k=1}^n a_k - b = \sum_{k=1}^n (a_k - b)", "unsupported"),
        (r"\sum_{k=1}^n a_k + b = \sum_{k=1}^n (a_k) + n b", "unsupported"),
        (r"\sum_{k=1}^n (a_k + b) = \sum_{k=1}^n a_k + b", "suspect"),
    ],
)
def test_a_sum_that_a_step_starts_from_may_cover_the_next_term(tmp_path, formula, verdict):
    assert last(tmp_path, "", formula).verdict == verdict
