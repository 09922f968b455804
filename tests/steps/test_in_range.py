import pytest

from tests.paper.papers import findings, lemma, write

RATE = r"\[ \left(1 - \frac{\mu}{L}\right)^k \|x - y\|^2 \le \exp\left(-%s\frac{k\mu}{L}\right) \|x - y\|^2 \]"


def finding(tmp_path, words):
    return findings(write(tmp_path, lemma(words)))["L"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("words", "need"),
    [
        ("Then " + RATE % "", "mu/L <= 1"),
        (r"Then \[ (1 - \eta\mu)^k (f(x_0) - c) \le \exp(-k\eta\mu) (f(x_0) - c) \]", "f(x_0) - c >= 0"),
        (r"Then \[ (1 - \gamma)^k \ge 1 - k\gamma \]", "k >= 1"),
        (r"Then \[ \prod_{i=1}^n (1 - \eta a_i) \le \exp\left(-\sum_{i=1}^n \eta a_i\right) \]", "eta*a(i) <= 1"),
        (r"Let $D > 0$. Then \[ \frac{D}{\sqrt{t}} \le D \]", "t >= 1"),
    ],
)
def test_the_range_of_a_rate_or_a_round_is_a_need(tmp_path, words, need):
    found = finding(tmp_path, words)
    assert found.verdict == "conditional" and any(need in each for each in found.needs)


@pytest.mark.slow
def test_a_range_that_follows_is_no_need(tmp_path):
    assert finding(tmp_path, r"Let $0 < \mu \le L$ and $k \ge 1$. Then " + RATE % "").verdict == "proved"


@pytest.mark.slow
@pytest.mark.parametrize(
    "words",
    [
        "Then " + RATE % "2",
        r"Let $\mu \ge L > 0$. Then " + RATE % "",
        r"Let $D > 0$ and $0 < t \le 1$. Then \[ \frac{D}{\sqrt{t}} \le D \]",
    ],
)
def test_no_range_is_offered_that_leaves_no_room_or_does_not_help(tmp_path, words):
    assert finding(tmp_path, words).verdict not in ("proved", "conditional")
