"""A confirmed step that fails is refuted, or says why it is not."""

import pytest

from proofcheck import check
from tests.paper.papers import lemma, write

REASONS = {
    r"Let $x > 0$. Then $x^2 + y \le x$.": "",
    r"Let $f$ be convex. Then $f(2u) + f(0) \le 2f(u)$.": "f is an unknown function",
    r"Let $x > 0$. Then $\foo{x} \le x$.": "was not understood",
    r"Then $\mathbb{E}[X^2] \le \mathbb{E}[X]^2$.": "it has an expectation",
    r"Let $a_t > 0$ for all $t$. Then $a_t \le a_{t+1}$.": "a_t > 0 was not checked in full",
}


@pytest.mark.slow
def test_the_reason_is_given(tmp_path):
    text = "".join(lemma(words, label=f"L{at}") for at, words in enumerate(REASONS))
    side = "".join(f"[at.L{at}]\nconfirmed = true\n" for at in range(len(REASONS)))
    *results, plain = check(write(tmp_path, text + lemma(r"Then $h(u) \le 1$."), paper_proofcheck_toml=side))
    for result, reason in zip(results, REASONS.values(), strict=True):
        assert reason in result.reason and (result.verdict == "refuted") == (not result.reason) == (not reason)
    assert (plain.verdict, plain.reason) == ("unsupported", "")
