"""A relation that is stated under a condition is never taken without it."""

import pytest

from tests.paper.papers import goals, lemma, verdicts, write

pytestmark = pytest.mark.slow

CASES = r"\[ \begin{{cases}} {} \end{{cases}} \]"
ARRAY = r"\[ \left\{{ \begin{{array}}{{ll}} {} \end{{array}} \right. \]"


@pytest.mark.parametrize("system", [CASES, ARRAY])
@pytest.mark.parametrize(
    ("condition", "verdict"),
    [
        ("u > v", "unsupported"),
        ("u + v = w", "unsupported"),
        ("-1 < u < v", "unsupported"),
        (r"t \text{ even}", "conditional"),
        (r"\text{$f$ convex}", "conditional"),
        (r"\text{otherwise}", "conditional"),
        (r"\text{by convexity}", "proved"),
    ],
)
def test_the_second_column_of_a_system(tmp_path, system, condition, verdict):
    rows = system.format(rf"a \le c, & u < 0 \\ a \le b, & {condition}")
    assert verdicts(write(tmp_path, lemma(rf"Assume {rows} Then $a \le b$."))) == [verdict]


def test_a_condition_in_a_system_is_no_step(tmp_path):
    rows = CASES.format(r"|u - v| = u - v, & u > v \\ |u - v| = v - u, & \text{otherwise}")
    assert verdicts(write(tmp_path, lemma("", f"We have {rows}"))) == ["proved", "unsupported"]


@pytest.mark.parametrize(
    ("rows", "verdict"),
    [
        (r"x_{t+1} = x_t - 1, & x_0 = 0 \\ y_{t+1} = y_t, & y_0 = 1", "proved"),
        (r"x_{t+1} = x_t - 1 & \text{descent step} \\ y_{t+1} = y_t & \text{dual step}", "proved"),
        (r"x_{t+1} = x_t - 1, & b_t = 0 \\ x_{t+1} = x_t, & b_t = 1", "unsupported"),
    ],
)
def test_a_system_of_rules(tmp_path, rows, verdict):
    text = f"We iterate {CASES.format(rows)}" + lemma("We have $x_{t+1} < x_t$.")
    assert verdicts(write(tmp_path, text))[-1] == verdict


@pytest.mark.parametrize(
    ("hypothesis", "verdict"),
    [
        (r"$a > 1 \implies b > 1$", "conditional"),
        (r"$a > 1 \implies b > 1$ and $a > 2$", "proved"),
        (r"$a > 1 \iff b > 1$", "conditional"),
        (r"$b > 1 \Leftarrow a > 1$", "conditional"),
        (r"$x \in S \implies b > 1$", "conditional"),
        (r"$P(x) \implies b > 1$", "conditional"),
        (r"$b > 1, a > 1 \implies c > 1$", "conditional"),
        (r"$a > 1 \implies c > 1, b > 1$", "conditional"),
        (r"\begin{align} & a > 1 \\ \implies & b > 1 \end{align}", "conditional"),
    ],
)
def test_an_implication_that_is_assumed(tmp_path, hypothesis, verdict):
    assert verdicts(write(tmp_path, lemma(f"Assume {hypothesis}. Then $b > 0$."))) == [verdict]


@pytest.mark.parametrize(
    ("words", "proof", "expected"),
    [
        ("", r"We have $a > 1 \implies a^3 > 1$, so \[ a^3 > 0. \]", ["proved", "conditional"]),
        ("", r"Since $a > 1 \implies a^3 > 1$, we get \[ a > 0. \]", ["proved", "conditional"]),
        ("Let $a > 2$.", r"We have $a > 1 \implies b > 1$, so \[ b > 0. \]", ["unsupported", "proved"]),
        ("", r"\[ a > 0 \implies |a| = a, \quad a < 0 \implies |a| = -2a \]", ["proved", "suspect"]),
        ("", r"\[ a > 2 \Leftarrow a > 1 \]", ["untested", "untested", "unsupported"]),
        ("", r"\[ a > 1 \Leftarrow a > 2 \]", ["untested", "untested", "proved"]),
    ],
)
def test_an_implication_in_a_proof(tmp_path, words, proof, expected):
    assert verdicts(write(tmp_path, lemma(words, proof))) == expected


def test_all_before_an_arrow_is_supposed(tmp_path):
    assert goals(write(tmp_path, lemma("", r"We have $a > 0, b > 0 \implies ab > 0$."))) == ["a*b > 0"]


@pytest.mark.parametrize(
    "hypothesis",
    [
        "$b > 1$ implies $a > 1$",
        "if $b > 1$, then $a > 1$",
        "$b > 1$ if and only if $a > 1$",
        "$b > 1$ only if $a > 1$",
        *(f"$b > 1$ {each}" for each in ("holds in expectation", "eventually", "fails", "in the convex case")),
    ],
)
def test_a_hypothesis_that_its_words_limit(tmp_path, hypothesis):
    assert verdicts(write(tmp_path, lemma(f"Assume that {hypothesis}. Then $b > 0$."))) == ["conditional"]


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("Then $a^2 > 1$ only if $a > 1$.", ["unsupported"]),
        ("Then $a > 1$ only if $a^2 > 1$.", ["proved"]),
        (r"Then $a^2 \ge 0$ if and only if $a > 1$.", ["untested", "unsupported", "proved"]),
        (
            r"The following are equivalent: \begin{itemize} \item $2a > 0$; \item $1 > 2a$. \end{itemize}",
            ["untested"] * 2,
        ),
        (r"It is wrong that \[ 1 + 1 = 3. \]", ["untested"]),
        (r"In expectation, \[ a_t \le 1. \]", ["untested"]),
        (r"In expectation, \[ \mathbb{E}[X^2] \ge 0. \]", ["proved"]),
    ],
)
def test_a_statement_that_its_words_limit(tmp_path, words, expected):
    assert verdicts(write(tmp_path, lemma(words))) == expected


@pytest.mark.parametrize(
    "aside", [" (for instance $a = 1$)", ", e.g., $a = 1$", " (in practice, $a = 1$)", ". The case $a = 1$ is usual"]
)
def test_an_example_of_a_value_is_not_assumed(tmp_path, aside):
    text = rf"\begin{{assumption}} We have $a \ge 0${aside}. \end{{assumption}}" + lemma(r"Then $a \le 2$.")
    assert verdicts(write(tmp_path, text)) == ["unsupported"]


def test_a_cited_result_keeps_its_case(tmp_path):
    text = lemma(r"In the convex case, \[ a \le 1. \]") + lemma(r"Then $a \le 2$.", r"By Lemma~\ref{L}.", "M")
    assert verdicts(write(tmp_path, text))[-1] == "conditional"


@pytest.mark.parametrize("words", ["In general,", "We drop this assumption. Then", "Now let $a$ be arbitrary. Then"])
def test_a_supposition_that_is_given_up(tmp_path, words):
    proof = rf"Assume $a \ge 0$. Then \[ |a| = a. \] {words} \[ a^3 \ge 0. \]"
    assert verdicts(write(tmp_path, lemma("", proof))) == ["proved", "conditional"]


def test_a_condition_in_place_of_a_hypothesis(tmp_path):
    words = "Suppose $a > 0$. Then $a^3 > 0$. If instead $a < 0$, then {}."
    assert verdicts(write(tmp_path, lemma(words.format("$a^5 < 0$")))) == ["proved", "proved"]
    assert verdicts(write(tmp_path, lemma(words.format("$a^5 > 0$"))))[1] != "proved"


def test_almost_all_is_not_all(tmp_path):
    text = lemma(r"Let $a_t \ge 0$ for almost all $t$. Then $a_t^3 \ge 0$.")
    assert verdicts(write(tmp_path, text)) == ["conditional"]
