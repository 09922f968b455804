"""Steps that rearrange a long inequality, and slips in them."""

import pytest

from tests.paper.papers import findings, lemma, write

SETTING = r"Let $\gamma > 0$, $L > 0$, $0 < p \le 1$, $\omega \ge 0$, $n \ge 1$ and $b = p/(2 - p)$."
STEP, ERROR = r"\mathbb{E}\|x^{t+1} - x^t\|^2", r"\mathbb{E}[\frac{1}{n}\sum_{i=1}^n \|h_i^t - g_i^t\|^2]"
FIRST = (
    r"\mathbb{E}[f(x^{t+1})] \le \mathbb{E}[f(x^t) - (\frac{1}{2\gamma} - \frac{L}{2})\|x^{t+1} - x^t\|^2]"
    r" + \frac{4\gamma\omega(2\omega + 1)}{n p^2}\mathbb{E}[2L^2\|x^{t+1} - x^t\|^2"
    r" + \frac{2b^2}{n}\sum_{j=1}^n \|g_j^t - h_j^t\|^2]"
)
SECOND = (
    r"\mathbb{E}[f(x^{t+1})] \le \mathbb{E}[f(x^t)]"
    rf" - (\frac{{1}}{{2\gamma}} - \frac{{L}}{{2}} - \frac{{8\gamma\omega(2\omega + 1)L^2}}{{n p^2}}){STEP}"
    rf" + \frac{{8 b^2\gamma\omega(2\omega + 1)}}{{n p^2}}{ERROR}"
)


def last(folder, setting, *displays):
    proof = " Hence ".join(rf"\[ {each} . \]" for each in displays)
    return findings(write(folder, lemma(setting, f"We have {proof}")))[f"L/proof-{len(displays)}"]


@pytest.mark.parametrize("second", [SECOND, SECOND.replace(r"\frac{8 b^2", r"\frac{8 p^2")])
def test_terms_are_gathered_and_their_coefficients_bounded(tmp_path, second):
    found = last(tmp_path, SETTING, FIRST, second)
    assert found.proof_lines == ("a comparison of coefficients",)
    assert all(each.endswith("is not random") for each in found.needs) and "L/proof-1" in found.premises


@pytest.mark.parametrize(
    ("old", "new", "edit"),
    [
        (r"\frac{8 b^2", r"\frac{4 b^2", "(a constant)"),
        (r"+ 1)L^2}{n p^2}", r"+ 1)L^2}{n p}", "p**2 in place of p (a power)"),
    ],
)
def test_a_slip_in_a_coefficient_is_mended_exactly(tmp_path, old, new, edit):
    found = last(tmp_path, SETTING, FIRST, SECOND.replace(old, new))
    assert found.verdict == "suspect" and found.edit.endswith(edit)


def test_a_coefficient_may_change_with_the_round(tmp_path):
    found = last(
        tmp_path,
        r"Let $L > 0$ and $0 < \eta_t \le 1/L$ for all $t$.",
        r"\sum_{t=1}^T (\eta_t - \frac{L \eta_t^2}{2}) \|g_t\|^2 \le f(x_1) - f(x_{T+1})",
        r"\sum_{s=1}^T \eta_s \|g_s\|^2 \le 2 f(x_1) - 2 f(x_{T+1})",
    )
    assert found.verdict == "proved"


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (r"f(x) \le \langle u, v \rangle", r"f(x) \le 2 \langle u, v \rangle"),
        (r"\eta f(x) \le \|u\|^2", r"\eta^2 f(x) \le \eta \|u\|^2"),
        (r"\eta f(x) \le \eta \|u\|^2", r"f(x) \le \|u\|^2"),
        (r"f(x) \le \sum_{t=1}^T \|g_t\|^2", r"f(x) \le \sum_{t=2}^T \|g_t\|^2"),
        (r"f(x) \le \sum_{t=1}^T \sum_{s=1}^t \|g_s\|^2", r"f(x) \le \sum_{t=1}^T \|g_t\|^2"),
        (r"f(x) \le \sum_{t=1}^T \eta_t \|g_t\|^2", r"f(x) \le \eta_T \sum_{t=1}^T \|g_t\|^2"),
        (r"f(x) \le \mathbb{E}\|g_t\|^2", r"f(x) \le \|g_t\|^2 + 0 \cdot \mathbb{E}\|g_t\|^2"),
        (r"f(x) \le \mathbb{E}[\eta_t \|g_t\|^2]", r"f(x) \le \eta_t \mathbb{E}\|g_t\|^2"),
    ],
)
def test_what_does_not_follow_is_not_proved(tmp_path, first, second):
    assert last(tmp_path, "", first, second).verdict != "proved"


def test_a_mean_over_some_of_the_noise_is_only_said_to_be_conditional(tmp_path):
    found = last(tmp_path, "", r"\mathbb{E}\|g_t\|^2 = \mathbb{E}[\mathbb{E}_{\mathcal{C}}[\|g_t\|^2]]")
    assert (found.verdict, found.needs) == ("conditional", ("E_{C_cal} is a conditional mean",))
