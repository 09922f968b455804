"""Words and notation under which a step that is usually right is not."""

import pytest

from tests.paper.papers import findings, lemma, write

pytestmark = pytest.mark.slow

RATE = r"Let $\eta_t > 0$ be the step size."
PULLED_OUT = r"\mathbb{E}[\eta_t \|g_t\|^2] = \eta_t \mathbb{E}[\|g_t\|^2]"
SUMMED = r"\mathbb{E}[\sum_{t=1}^T \|g_t\|^2] = \sum_{t=1}^T \mathbb{E}[\|g_t\|^2]"
UNIFORM = r"Draw $i_t$ uniformly from $[n]$."
TERMS = r"Let $x \in \mathbb{R}^d$ and let each $f_i$ be convex."
AVERAGED = r"\mathbb{E}_{i_t}[f_{i_t}(x)] = \frac{1}{n}\sum_{i=1}^n f_i(x)"
SET = r"Let $K$ be a convex set, $u \in K$ and $y \in \mathbb{R}^d$."
PROJECTED = r"\|\Pi_K(y) - u\|^2 \le \|y - u\|^2"
POINTS = r"Let $x, y \in \mathbb{R}^d$."
PROX = r"\|\operatorname{prox}_{h}(x) - \operatorname{prox}_{h}(y)\|^2 \le \|x - y\|^2"
LEAST = r"Let $y \in \mathbb{R}^d$ and $z = \arg\min_{x} f(x)"
CONVEX = r"We assume that $f$ is convex."
TANGENT = r"f(y) \ge f(x) + \langle \nabla f(x), y - x \rangle"


def verdict(folder, text, hypotheses, step):
    return findings(write(folder, text + lemma(rf"{hypotheses} Then \[ {step} . \]")))["L"].verdict


@pytest.mark.parametrize(
    ("text", "hypotheses", "step"),
    [
        ("", RATE, PULLED_OUT),
        ("", r"Let $T \ge 1$ be the number of iterations.", SUMMED),
        (UNIFORM, TERMS, AVERAGED),
        (r"Draw $i_t$ uniformly from $[n]$, independently of the past.", TERMS, AVERAGED),
        ("", SET, PROJECTED),
        (r"Here $\Pi_K$ is the projection in the Euclidean norm.", SET, PROJECTED),
        ("", rf"Let $h$ be convex. {POINTS}", PROX),
        ("", rf"{LEAST}$.", r"f(z) \le f(y)"),
        (CONVEX, POINTS, TANGENT),
    ],
)
def test_the_usual_case_is_proved(tmp_path, text, hypotheses, step):
    assert verdict(tmp_path, text, hypotheses, step) == "proved"


@pytest.mark.parametrize(
    ("text", "hypotheses"),
    [
        ("", r"Let $\eta_t > 0$ be the step size of AdaGrad."),
        (r"The step size $\eta_t$ is the largest power of two that decreases the sampled loss.", RATE),
        ("", r"Let the step size $\eta_t$ satisfy $\eta_t \|g_t\| = 1$."),
        (r"We set $\eta_t = 1$ if $\|g_t\| \le 1$, and $\eta_t = 2$ otherwise.", RATE),
        (
            r"\begin{algorithm}\begin{algorithmic} \IF{$\|g_t\| > 1$} \STATE $\eta_t = \eta_{t-1}/2$ \ENDIF"
            r"\end{algorithmic}\end{algorithm}",
            RATE,
        ),
        (r"We set $1/\eta_t = \|g_t\|$.", RATE),
        (r"We repeat $\beta \gets \beta + \|g_t\|^2$, $\eta_t \gets 1/\beta$ and $\eta_t \gets \eta_t/2$.", RATE),
        ("", r"Let the step size $\eta_t$ satisfy $\eta_t \le 1/\|g_t\|$."),
        (r"\begin{definition} $\eta_t = 1/\mathbb{E}_t[\|g_t\|^2]$ \end{definition}", RATE),
    ],
)
def test_a_step_size_from_the_run_may_be_random(tmp_path, text, hypotheses):
    assert verdict(tmp_path, text, hypotheses, PULLED_OUT) == "conditional"


@pytest.mark.parametrize(
    ("text", "hypotheses", "step"),
    [
        ("", r"Let $\eta \ge 0$ be the largest norm of the stochastic gradients.", PULLED_OUT.replace("eta_t", "eta")),
        ("", r"Let $T \ge 1$ be the first round in which the gradient is small.", SUMMED),
        ("", r"Let $T \ge 1$ be a stopping time.", SUMMED),
        (
            "",
            r"Let $x_0 \in \mathbb{R}^d$ be a warm start. Suppose $\mathbb{E}[f(x_T)] \le f(x_0)$.",
            r"\mathbb{E}[\langle x_0, g_t \rangle] = \langle x_0, \mathbb{E}[g_t] \rangle",
        ),
        (
            "",
            r"Let $x^*$ be the best point in hindsight.",
            r"\mathbb{E}[\langle x^*, g_t \rangle] = \langle x^*, \mathbb{E}[g_t] \rangle",
        ),
        (r"Draw $i_t$ at random from $[n]$ with probabilities $p_i$.", TERMS, AVERAGED),
        (r"Draw $i_t$ randomly from $[n]$ according to $p$.", TERMS, AVERAGED),
        (r"Draw $i_t$ uniformly from $[n]$, skipping those already used.", TERMS, AVERAGED),
        (rf"{UNIFORM} We sample $i_t$ with probability $p_i$.", TERMS, AVERAGED),
        (rf"{UNIFORM} We set $i_t = \arg\max_i f_i(x_t)$.", TERMS, AVERAGED),
        (r"Here $\Pi_K$ is the projection with respect to the KL divergence.", SET, PROJECTED),
        (r"Here $\Pi_K$ is the projection in $\|\cdot\|_A$.", SET, PROJECTED),
        (r"Let $\Pi_K(y) \in \arg\min_{x \in K} \|x - y\|_1$.", SET, PROJECTED),
        (r"We write $\operatorname{prox}_{h}$ for the Bregman proximal map.", rf"Let $h$ be convex. {POINTS}", PROX),
        (
            "",
            r"Let $K$ be a convex set with diameter $D$. Let $x_1 \in K$, $u \in K$, $x_{t+1/2} = x_t - g_t$"
            r" and $x_{t+1} = \Pi_K(x_{t+1/2})$.",
            r"\|x_{t+1/2} - u\|^2 \le D^2",
        ),
        ("", r"Let $K$ be a convex set with diameter $D$ in each coordinate, and $x, y \in K$.", r"\|x-y\|^2 \le D^2"),
        ("", rf"{LEAST}$ subject to $\|x\| \le 1$.", r"f(z) \le f(y)"),
        ("", rf"{LEAST} \text{{ s.t. }} \|x\| \le 1$.", r"f(z) \le f(y)"),
        ("", r"Let $y \in \mathbb{R}^d$ and let $x^*$ be a minimizer of $f$ near $x_0$.", r"f(x^*) \le f(y)"),
        (rf"{CONVEX} Our last result also covers functions that lack convexity.", POINTS, TANGENT),
        (CONVEX, rf"Suppose that $f$ is only weakly convex. {POINTS}", TANGENT),
    ],
)
def test_an_unusual_case_is_neither_proved_nor_blamed(tmp_path, text, hypotheses, step):
    assert verdict(tmp_path, text, hypotheses, step) in ("conditional", "unsupported", "unrefuted")


@pytest.mark.parametrize(
    ("words", "own", "expected"),
    [
        ("", "", "proved"),
        (" be small enough", "", "conditional"),
        (", and suppose that the noise is symmetric", "", "conditional"),
        (", and suppose that the noise is symmetric", ", and suppose that the noise is symmetric", "proved"),
    ],
)
def test_a_cited_hypothesis_in_words_is_met_only_by_the_same_words(tmp_path, words, own, expected):
    cited = lemma(rf"Let $0 < \eta \le 1${words}. Then \[ a_t \le \eta . \]", label="A")
    citing = lemma(rf"Let $0 < \eta \le 1/2${own}.", r"By Lemma~\ref{A}, \[ a_t \le \eta . \]")
    assert findings(write(tmp_path, cited + citing))["L/proof-1"].verdict == expected
