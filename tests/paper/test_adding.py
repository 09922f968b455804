"""Steps that add up earlier lines, start from a first value, or bound a sum by its terms."""

import pytest

from proofcheck.steps.adding import added_up
from tests.paper.papers import findings, lemma, steps, write

SETTLED = ("proved", "conditional")
MOMENTUM = r"Let $0 < \rho < 1$. We use the update \[ u_t = \rho u_{t-1} + d_t \] with $u_0 = 0$."
CLIENTS = (
    r"Let $\eta > 0$. We use the update \[ w_{t+1}^i = w_t^i - \eta d_t^i \] on vectors $w_t^i \in \mathbb{R}^p$. "
    r"Define $\bar w_t = \frac1N \sum_{i=1}^N w_t^i$."
)

# A body with a gap, what fills it rightly, and a slip.
MOVES = {
    "first value": (MOMENTUM + lemma(r"Then \[ u_t = \sum_{j=1}^t \rho^{@} d_j . \]"), "t-j", "t-j+1"),
    "counting back": (MOMENTUM + lemma(r"Then \[ u_t = \sum_{j=0}^{t-1} \rho^{@} d_{t-j} . \]"), "j", "j+1"),
    "summed contraction": (
        lemma(
            r"Let $0 < \rho < 1$, and $u_t \ge 0$ and $u_t \le \rho u_{t-1} + w_t$ for all $t$. Then "
            r"\[ @ \sum_{t=1}^T u_t \le \rho u_0 + \sum_{t=1}^T w_t . \]"
        ),
        r"(1 - \rho)",
        "",
    ),
    "average of rules": (
        CLIENTS + lemma(r"Then \[ \bar w_{t+1} = \bar w_t - @ \sum_{i=1}^N d_t^i . \]"),
        r"\frac{\eta}{N}",
        r"\eta",
    ),
    "difference of iterates": (
        lemma(r"Suppose that $w_{t+1} - w_t = -\eta d_t$. Then \[ \|w_{t+1} - w_t\|^2 = @ \|d_t\|^2 . \]"),
        r"\eta^2",
        r"\eta",
    ),
    "a factor of each term": (
        lemma(
            r"Let $\eta_t > 0$ and $\|w_t - u\| \le D$ for all $t$. Then "
            r"\[ \|w_1 - u\|^2 + \sum_{t=2}^T \eta_t \|w_t - u\|^2 \le D^2 + @ \sum_{t=2}^T \eta_t . \]"
        ),
        "D^2",
        "D",
    ),
    "a gap with a name": (
        lemma(
            r"Let $h(w_0) \le 1$. Then \[ h(w_T) - h(u) \le @ (h(w_0) - h(u)) . \]",
            r"Define $\delta_t = h(w_t) - h(u)$ for $w_t, u \in \mathbb{R}^p$. "
            r"We have \[ \delta_T \le \rho^T \delta_0 . \]",
        ),
        r"\rho^T",
        r"\rho^{T+1}",
    ),
    "mean of an average": (
        lemma(
            r"Let $N \ge 1$, and $\mathbb{E}\|d_i\|^2 \le G^2$ for all $i$. Then "
            r"\[ \mathbb{E}\Big\|\frac1N \sum_{i=1}^N d_i\Big\|^2 \le @ . \]"
        ),
        "G^2",
        "G^2/N",
    ),
}


def last(path):
    return str([*findings(path).values()][-1].verdict)


@pytest.mark.slow
@pytest.mark.parametrize("name", MOVES)
def test_a_move_is_settled_and_its_slip_is_not(tmp_path, name):
    body, right, wrong = MOVES[name]
    assert last(write(tmp_path, body.replace("@", right))) in SETTLED
    assert last(write(tmp_path, body.replace("@", wrong))) != "proved"


def test_a_first_value_in_the_text_is_only_a_need(tmp_path):
    step = [*steps(write(tmp_path, MOVES["first value"][0].replace("@", "t-j"))).values()][-1]
    (start,) = (each for each in step.deduction.premises if str(each.term) == "u(0) == 0")
    assert start.needs


def test_a_case_beside_a_rule_does_not_last(tmp_path):
    body = r"We use the update \[ u_t = \rho u_{t-1} + d_t \] if $\rho < 1$." + lemma(r"Then \[ \rho u_t \le u_t . \]")
    step = [*steps(write(tmp_path, body)).values()][-1]
    assert "rho < 1" not in [str(each.term) for each in step.deduction.premises]


@pytest.mark.parametrize(("bound", "is_found"), [(r"2 c", True), (r"c/2", False)])
def test_the_lines_that_a_step_adds_up_are_found(tmp_path, bound, is_found):
    body = lemma(
        r"Let $c > 0$ and $\|y\|^2 \le c$, and suppose that $\mathbb{E}[u - \|x - y\|^2] \le c$, "
        rf"$\|y - x\|^2 \le c$ and $u \le \|x\|^2$. Then \[ \mathbb{{E}}[u] \le {bound} . \]"
    )
    deduction = [*steps(write(tmp_path, body)).values()][-1].deduction
    found = added_up(deduction.goal, [each.term for each in deduction.premises], deduction, 0)
    assert (found is not None) == is_found
    assert not is_found or sorted(map(str, found)) == ["E(u - norm(x - y)**2) <= c", "c > 0", "norm(y - x)**2 <= c"]
