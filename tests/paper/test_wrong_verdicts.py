"""Wording and notation that invite a wrong verdict."""

from pathlib import Path

import pytest

from tests.paper.papers import findings, goals, lemma, write

LINES = Path(__file__).with_name("wrong_verdicts.txt").read_text("utf-8").splitlines()
HARMLESS = Path(__file__).with_name("proved_verdicts.txt").read_text("utf-8").splitlines()


@pytest.mark.slow
@pytest.mark.parametrize(("id", "wrong", "body"), [each.split("    ") for each in LINES[1:]])
def test_the_verdict_is_not_given(tmp_path, id, wrong, body):
    found = findings(write(tmp_path, body))
    assert found and (id not in found or found[id].verdict != wrong)


@pytest.mark.slow
@pytest.mark.parametrize("body", HARMLESS[1:])
def test_harmless_wording_keeps_its_proof(tmp_path, body):
    assert findings(write(tmp_path, body))["L"].verdict == "proved"


@pytest.mark.parametrize(
    "display",
    [
        r"a \le 2a \quad \text{so that} \quad 3a \le a",
        r"a \le 2a \quad \text{and hence} \quad 3a \le a",
        r"a \le 2a \quad \text{which gives} \quad 3a \le a",
        r"a \le 2a, \qquad 3a \le a",
    ],
)
def test_a_second_relation_in_a_display_is_a_step(tmp_path, display):
    assert goals(write(tmp_path, lemma("", rf"We have \[ {display} . \]"))) == ["a <= 2*a", "3*a <= a"]


def test_the_main_clause_after_a_quantifier_is_no_hypothesis(tmp_path):
    assert goals(write(tmp_path, lemma(r"For all $t$, $a_t \le 1$."))) == ["a(t) <= 1"]


@pytest.mark.parametrize(
    ("body", "verdict"),
    [
        (lemma(r"In $\mathbb{F}_2$ we have $1 + 1 = 0$."), "unsupported"),
        ("All sums are modulo two." + lemma("We have $1 + 1 = 0$."), "unsupported"),
        (lemma("", r"We work in a field of characteristic two. We have \[ 1 + 1 = 0. \]"), "unsupported"),
        (lemma("", r"We have \[ 2^{10} = 1000 \text{ roughly}. \]"), "unsupported"),
        (lemma("", r"For our purposes \[ 2^{10} = 1000. \]"), "unsupported"),
        (lemma("", r"A direct computation gives \[ 2^{10} = 1000. \]"), "refuted"),
    ],
)
def test_numbers_are_refuted_only_among_plain_words(tmp_path, body, verdict):
    assert [each.verdict for each in findings(write(tmp_path, body)).values()] == [verdict]


@pytest.mark.parametrize(
    ("words", "verdict"),
    [
        ("; the case $a < 0$ is similar.", "proved"),
        (". The case $a < 0$ can be handled similarly.", "proved"),
        (" (the other case is symmetric).", "proved"),
        (", since otherwise there is nothing to prove.", "proved"),
        (r". Then \[ 2a \ge a. \] The case $a < 0$ is similar.", "conditional"),
        (". This is trivial. The case $a < 0$ is similar.", "conditional"),
    ],
)
def test_a_supposition_outlasts_a_case_that_is_set_aside_at_once(tmp_path, words, verdict):
    found = findings(write(tmp_path, lemma("", rf"Assume $a \ge 0${words} Then \[ |a| = a. \]")))
    assert list(found.values())[-1].verdict == verdict


@pytest.mark.parametrize(
    ("words", "formula", "verdict"),
    [
        ("", r"\mathrm{ramp}\,x + \mathrm{ramp}\,y = \mathrm{ramp}\,(x + y)", "unsupported"),
        ("", r"\mathrm{ramp} |2x| = 2 \mathrm{ramp} |x|", "unsupported"),
        ("", r"\operatorname{ramp} \frac{x}{2} = \frac12 \operatorname{ramp} \frac{x}{1}", "unsupported"),
        (r"Let $\mathrm{lr} > 0$.", r"\mathrm{lr}\, 2x = 2 \mathrm{lr}\, x", "proved"),
        ("", r"\ell x + \varphi z = x \ell + z \varphi", "proved"),
    ],
)
def test_a_word_is_a_factor_only_if_it_also_stands_alone(tmp_path, words, formula, verdict):
    assert findings(write(tmp_path, lemma(words, rf"We have \[ {formula}. \]")))["L/proof-1"].verdict == verdict


@pytest.mark.parametrize(
    ("rows", "verdicts"),
    [
        (r"|u - v| &= u - v, & u > v \\ |u - v| &= v - u, & u \le v", ["conditional"] * 2),
        (r"u^2 &\le 1 && |u| \le 1", ["conditional"]),
        (r"a &\le b, & u &> v", ["unsupported"] * 2),
    ],
)
def test_a_second_column_may_be_a_condition(tmp_path, rows, verdicts):
    found = findings(write(tmp_path, lemma("", rf"We have \begin{{align}} {rows} \end{{align}}")))
    assert [each.verdict for each in found.values()] == verdicts


def test_what_one_can_show_is_a_step(tmp_path):
    proof = r"By taking $\nu = 2\gamma$, one can show that $\gamma \le \nu$, and \[ 3\gamma \le \nu . \]"
    assert goals(write(tmp_path, lemma("", proof))) == ["gamma <= nu", "3*gamma <= nu"]


@pytest.mark.parametrize(("rule", "passes"), [(r"m_{t+1} = m_t + \nabla f(x_t)", True), (r"m = \|x_t\|", False)])
def test_a_mean_passes_a_count_unless_the_run_computes_it(tmp_path, rule, passes):
    size = r"[\sum_{i=1}^m \|g_i^t\|^2] \le 1"
    result = (
        rf"\begin{{lemma}}\label{{L}} Suppose that $\mathbb{{E}}_t{size}$. Then \[ \mathbb{{E}}{size}. \]\end{{lemma}}"
    )
    found = findings(write(tmp_path, rf"We iterate $x_{{t+1}} = x_t - g_t$ and ${rule}$. {result}"))["L"]
    assert (found.verdict in ("proved", "conditional")) == passes


def test_the_mean_of_a_mean_over_a_batch_is_the_total_one_as_a_need(tmp_path):
    found = findings(write(tmp_path, lemma("", r"We have \[ \mathbb{E}[\mathbb{E}_B[X]] = \mathbb{E}[X] . \]")))
    assert found["L/proof-1"].needs == ("E_{B} is a conditional mean",)


def test_a_choice_that_is_only_sought_is_not_assumed(tmp_path):
    proof = r"It remains to choose $c$ so that \[ c^2 \le a - 1 . \]"
    assert goals(write(tmp_path, lemma("", proof))) == ["c**2 <= a - 1"]
