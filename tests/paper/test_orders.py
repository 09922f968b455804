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
