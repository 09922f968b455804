"""Orders, limits and integrals in a paper's steps."""

import pytest

import proofcheck
from proofcheck.paper.draft import draft_of

from .papers import findings, lemma, steps, write

TUNED = r"Let $D, G > 0$ and $\eta = \frac{D}{G\sqrt{T}}$. Then "
HARMONIC = r"$$\frac{1}{\sqrt{T}}\sum_{t=1}^T \frac{1}{t} \le O\left(\frac{1}{\sqrt{T}}\right).$$"


def last(folder, words, before=""):
    return list(findings(write(folder, before + lemma(words))).values())[-1]


def test_a_rate_is_proved_and_says_what_its_constant_depends_on(tmp_path):
    found = last(tmp_path, TUNED + r"$$\frac{D^2}{\eta} + \eta G^2 T = O(\sqrt{T}).$$")
    assert found.verdict == "proved"
    assert "the hidden constant may depend on D, G" in found.proof_lines


@pytest.mark.slow
def test_a_lost_logarithm_is_suspect(tmp_path):
    found = last(tmp_path, "We have " + HARMONIC)
    assert (found.verdict, found.edit) == ("suspect", "O(log(T)/sqrt(T))")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("words", "verdict"),
    [
        (TUNED + r"$$\frac{D^2}{\eta} + \eta G^2 T \lesssim DG\sqrt{T}.$$", "proved"),
        (TUNED + r"$$\frac{D^2}{\eta T} = O(1/T).$$", "suspect"),
        (r"We have $$O(1/T) + O(1/\sqrt{T}) = O(1/\sqrt{T}).$$", "proved"),
        (r"We have $$\sum_{t=1}^T \frac{1}{t T} = \tilde O(1/T).$$", "proved"),
        (r"We have $$\sum_{t=1}^T t = \Omega(T^2).$$", "proved"),
        (r"Let $r_T \le 3/T$. Then $$r_T \le O(1/T).$$", "proved"),
        (r"Let $\eta > 0$. Then $$\frac{1}{\eta T} = O(1/T).$$", "conditional"),
        (r"Let $\eta > 0$. Then $$\frac{1}{\eta T} + \eta = O(1/\sqrt{T}).$$", "unsupported"),
        (r"Let $\epsilon > 0$. Then $$\epsilon + \epsilon^2 = O(\epsilon).$$", "conditional"),
        (r"Let $L > 0$. Then $$L = O(1).$$", "unrefuted"),
        (r"Let $r_T = O(1)$. Then $$r_T = O(1/T).$$", "unsupported"),
        (r"We have $$\lim_{n \to \infty} \frac{2n + 1}{n + 3} = 2.$$", "proved"),
        (r"We have $$\lim_{n \to \infty} \frac{2n + 1}{n + 3} = 1.$$", "unsupported"),
        (r"We have $\frac{\log n}{\sqrt{n}} \to 0$ as $n \to \infty$ and so $$\frac{p}{n} \to 0.$$", "conditional"),
        (r"We have $$\int_0^1 x^2 \, dx = \frac{1}{3}.$$", "proved"),
        (r"We have $$\int_0^1 x^2 \, dx = \frac{1}{2}.$$", "unsupported"),
        (r"Let $a > 0$. Then $$\int_0^\infty e^{-a x} \, \mathrm{d}x = \frac{1}{a}.$$", "conditional"),
        (r"We have $$\sum_{k=1}^\infty \frac{1}{k(k+1)} = 1.$$", "proved"),
        (r"We have $$\max_{x \in [0, 1]} (x - x^2) \le \frac{1}{4}.$$", "proved"),
        (r"We have $$\left(\int_0^1 x u \, dx\right)^2 = \frac{3}{4} \int_0^1 x^2 u^2 \, dx.$$", "conditional"),
        (r"Let $T = 100$. Then $$T^2 = O(T).$$", "unrefuted"),
        (r"We have $$1 - T^2 = O(T).$$", "unsupported"),
        (TUNED + r"$$\frac{DG}{\sqrt{T}} = O(1/T).$$", "suspect"),
        (r"Suppose $r_T \le \eta G^2 T$. " + TUNED + r"$$r_T \le O(\sqrt{T}).$$", "proved"),
        (r"We have $$O(1) - T^2 \le O(T).$$", "proved"),
        (r"For the gamma function we have $$\Gamma(1/2) = \sqrt{\pi}.$$", "proved"),
        (r"We have $$\arcsin(1/2) \le 1.$$", "proved"),
    ],
)
def test_verdicts(tmp_path, words, verdict):
    assert last(tmp_path, words).verdict == verdict


@pytest.mark.slow
def test_a_paper_may_hide_logarithms_in_words(tmp_path):
    before = r"Our notation $O(\cdot)$ hides logarithmic factors."
    assert last(tmp_path, "We have " + HARMONIC, before).verdict == "unsupported"


@pytest.mark.slow
def test_a_draft_keeps_orders_opaque_and_reloads(tmp_path):
    words = r"We have $$1/T \lesssim 1/\sqrt{T}$$ and $\frac{1}{n} \to 0$ as $n \to \infty$. Also " + HARMONIC
    text = draft_of(write(tmp_path, lemma(words))).text
    (tmp_path / "draft.toml").write_text(text, encoding="utf-8")
    assert text.count("[[claim]]") == len(list(proofcheck.check(tmp_path / "draft.toml"))) == 3


def test_an_error_term_that_is_carried_along_stays_opaque(tmp_path):
    words = r"Let $c, h > 0$. Then $$c + O(h) > 0$$ and $$0 \le c + O(h)$$ and $$c - O(h) \le c + O(h).$$"
    assert [each.deduction.exact for each in steps(write(tmp_path, lemma(words))).values()] == [None] * 3


RATE = r" Then $$G/T = O(1/T).$$"
FASTER = r" Then $$G/\sqrt{T} = O(1/T).$$"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("words", "verdict"),
    [
        (r"Let $T \ge 1$. Then $$O(T) - T \le O(1).$$", "unrefuted"),
        (r"We have $$O(T) - T^2 \le O(\sqrt{T}).$$", "unsupported"),
        (r"We have $$1/T + O(1/T^2) \le O(1/T).$$", "proved"),
        # A constant of the problem may change with the horizon.
        (r"Let $G > 0$ and $G^2 = \sum_{t=1}^T g_t^2$." + RATE, "conditional"),
        (r"Let $G > 0$ and $\sum_{t=1}^T |g_t| \le G$." + RATE, "conditional"),
        (r"Let $G > 0$ and $\max_{t \le T} |g_t| \le G$." + RATE, "proved"),
        (r"Let $G, L > 0$ and $G/L = \Theta(T)$." + RATE, "conditional"),
        (r"Let $G > 0$ depend on $T$." + RATE, "conditional"),
        (r"Let $G > 0$ not depend on $T$." + RATE, "proved"),
        (r"Let $G > 0$ depend on $T$ but not on $d$." + RATE, "conditional"),
        (r"Let $G^2 = T + y^2$." + RATE, "conditional"),
        (r"We have $$G \lesssim 1/\sqrt{T}.$$" + FASTER, "unsupported"),
        (r"We have $$G = O(1/\sqrt{T}).$$" + FASTER, "unsupported"),
        (r"Let $0 < G \le M$. Let $M = O(1/T)$." + FASTER, "unsupported"),
        (r"Let $0 < G \le a_T$. Let $a_T \le 1/T$." + FASTER, "unsupported"),
        (r"Let $L > 0$. As $L, T \to \infty$, we have $$L/T \to 0.$$", "conditional"),
        (r"Let $L > 0$. As $T \to \infty$, we have $$L/T \to 0.$$", "proved"),
        (r"Here $\lesssim$ hides absolute constants. Let $G > 0$. Then $$G^2 T \lesssim T.$$", "conditional"),
        (r"Here $\lesssim$ hides absolute constants. Let $G > 0$. Then $$2 G T \lesssim G T.$$", "proved"),
        # The premises may keep the horizon from growing.
        (r"Let $x \le M$. Let $M \le 10$. Then $$\lim_{x \to \infty} x = 0.$$", "unsupported"),
        (r"For $T = O(1)$, we have $$T^2 = O(T).$$", "unsupported"),
        (r"For fixed $n$, we have $$n^2 = O(n).$$", "unsupported"),
        (r"Let $K = 1$. Then $$T = O(T \log K).$$", "conditional"),
        (r"Let $0 < \eta \le 1/\sqrt{T}$. Then $$\eta^2 = O(1/T).$$", "proved"),
        (r"Let $x^2 = u$. Then $$\int_0^1 u x \, dx = u/2.$$", "conditional"),
        (r"We have $$\int_0^1 (x - 1) dx \le 2 \int_0^1 (x - 1) dx.$$", "unsupported"),
        (r"We have $$\max_{x \in (0, 1)} x = 1.$$", "proved"),
    ],
)
def test_what_the_paper_says_beside_the_formula(tmp_path, words, verdict):
    assert last(tmp_path, words).verdict == verdict


@pytest.mark.parametrize(
    "words",
    [
        r"As $T \to 0$, we have $$T^2 = O(T).$$",
        r"As $T \downarrow 0$, we have $$T = O(T^2).$$",
        r"For sufficiently small $T > 0$, we have $$T = O(T^2).$$",
        r"We have $x \to \infty$ at first, but as $x \to 0$, we have $$\frac{x + 1}{x + 2} \to 1.$$",
        r"We have $$\max_{0 \le x \le n} (n x - x^2) = n^2/4.$$",
        r"Let $x$ be an integer. Then $$\max_{0 \le x \le 3} (3x - x^2) = 9/4.$$",
        r"We have $$\inf_{y \ge x} (x + y) = 2x.$$",
        r"Let $c \ge 0$. Then $$\sup_{x \in (0, 1]} c^x \ge 1.$$",
        r"We have $$\int_0^T W \, dW = T^2/2.$$",
    ],
)
def test_what_may_mean_something_else_stays_opaque(tmp_path, words):
    *_, step = steps(write(tmp_path, lemma(words))).values()
    assert step.deduction is None or step.deduction.exact is None


SUMMED = r"$G^2 := \sum_{t=1}^T g_t^2$."
SQUARE = r" Then $$T^2 = O(T).$$"
METHOD = (
    r"Let $f: D \to \mathbb{R}$ and $x_{t+1} = x_t - \eta g_t$ for $t = 1, \dots, T$."
    r"\begin{assumption} $\|g_t\| \le G$ for all $t \in [T]$, and $\|x_t\| \le D$. \end{assumption}"
)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("before", "words", "verdict"),
    [
        ("Throughout, " + SUMMED, RATE, "conditional"),
        (r"\section{A} Let " + SUMMED + r"\section{B}", "Let $G > 0$." + RATE, "conditional"),
        (r"\begin{definition} Let " + SUMMED + r"\end{definition}", RATE, "conditional"),
        (r"Throughout, $V := \sum_{t=1}^T g_t^2$ and $G^2 := V$.", RATE, "conditional"),
        (r"\begin{assumption} $\sum_{t=1}^T |g_t| \le G$. \end{assumption}", RATE, "conditional"),
        ("The bound $G$ may depend on $T$.", RATE, "conditional"),
        ("The bound depends on $G$ and $T$.", RATE, "proved"),
        ("", r"Suppose $T + y^2 \le 100$." + SQUARE, "unsupported"),
        ("", r"Suppose $T + \|y\|^2 \le 100$." + SQUARE, "unsupported"),
        ("", r"Let $\eta = 1/T$ and $\eta \ge 0.01$." + SQUARE, "unsupported"),
        ("", r"Let $y = 100 - T$. Suppose $y > 0$." + SQUARE, "unsupported"),
        (r"Throughout, we assume $\eta \ge 0.01$.", r"Let $\eta = 1/T$." + SQUARE, "unsupported"),
        ("", r"Let $\eta = 1/T$. Suppose $\eta > 0$, $T \in \mathbb{N}$ and $T \ge y^2$." + SQUARE, "suspect"),
        (METHOD, TUNED + r"$$\frac{D^2}{\eta T} = O(1/T).$$", "suspect"),
        (METHOD, TUNED + r"$$\frac{D^2}{\eta T} = O(1/\sqrt{T}).$$", "proved"),
    ],
)
def test_what_is_said_of_the_horizon_and_is_no_premise(tmp_path, before, words, verdict):
    assert last(tmp_path, words, before).verdict == verdict
