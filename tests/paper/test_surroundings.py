"""The text around a formula may say what it is about, and how far it holds."""

import pytest

from proofcheck.paper.claims import read_paper
from tests.paper.papers import findings, firm, lemma, steps, verdicts, write

FALLS = r"We have \[ x_{t+1} \le x_t - 1. \]"


def rule(sign):
    return rf"We iterate \[ x_{{t+1}} = x_t {sign} 1. \]"


@pytest.mark.parametrize(("sign", "cites"), [("+", set()), ("-", {"M"})])
def test_a_result_under_another_rule_is_no_restatement(tmp_path, sign, cites):
    text = rf"\section{{A}} {rule(sign)} {lemma(FALLS)} \section{{B}} {rule('-')} {lemma(FALLS, 'Clear.', 'M')}"
    assert read_paper(write(tmp_path, text)).cites["L"] == cites


@pytest.mark.slow
@pytest.mark.parametrize(
    ("first", "second", "is_sure"),
    [
        (rule("-"), rule("+"), False),
        (rule("-"), rule("-"), True),
        (rule("-"), "", True),
        ("Assume $x_t < 0$.", "", False),
        ("Assume $b < 0$.", "", True),
    ],
)
def test_a_cited_result_keeps_its_setting(tmp_path, first, second, is_sure):
    citing = lemma("", r"By Lemma~\ref{L}, \[ x_{t+1} < x_t. \]", "M")
    text = rf"\section{{A}} {first} {lemma(FALLS)} \section{{B}} {second} {citing}"
    assert ("x(t + 1) <= x(t) - 1" in firm(steps(write(tmp_path, text))["M/proof-1"])) == is_sure


@pytest.mark.slow
@pytest.mark.parametrize(("label", "verdict"), [("one", "conditional"), ("two", "proved")])
def test_a_cited_result_keeps_the_assumptions_that_it_names(tmp_path, label, verdict):
    text = r"\begin{assumption}\label{one} $b > 0$. \end{assumption}"
    text += r"\begin{assumption}\label{two} $a > 1$. \end{assumption}"
    text += lemma(r"Under Assumption~\ref{two}, \[ u \le a. \]")
    text += lemma(rf"Let Assumption~\ref{{{label}}} hold.", r"By Lemma~\ref{L}, \[ u \le a + 1. \]", "M")
    assert findings(write(tmp_path, text))["M/proof-1"].verdict == verdict


@pytest.mark.slow
@pytest.mark.parametrize(
    ("chance", "verdict"),
    [
        *((each, "untested") for each in ("$1/2$", "1/2", "one half", "$p$", "$1 - p$", "0.5")),
        *((each, "proved") for each in ("at least $1/2$", r"$\ge p$", r"$1 - \delta$", "one", "1", "$1$")),
    ],
)
def test_an_exact_chance_is_no_lower_bound(tmp_path, chance, verdict):
    assert verdicts(write(tmp_path, lemma("", rf"With probability {chance}, \[ a^2 \ge 0. \]"))) == [verdict]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("words", "is_sure"),
    [
        ("To illustrate, take", False),
        ("Prior work studies the iteration", False),
        ("One possibility is the update", False),
        ("For example, consider the iteration", False),
        ("Think of a toy model, say", False),
        ("Here is an example. Take", False),
        ("The method may be written as", True),
        ("We study the iteration", True),
    ],
)
def test_a_rule_that_is_only_shown_is_not_in_force(tmp_path, words, is_sure):
    text = rf"{words} \[ x_{{t+1}} = x_t - 1. \]" + lemma(FALLS)
    assert bool(firm(steps(write(tmp_path, text))["L"])) == is_sure


@pytest.mark.slow
@pytest.mark.parametrize(
    ("reason", "verdict"),
    [
        ("As the sequence is periodic,", "unsupported"),
        ("Since $a_t$ is eventually constant,", "unsupported"),
        ("By stationarity,", "unsupported"),
        ("Since the terms are nonnegative,", "suspect"),
    ],
)
def test_a_reason_that_was_not_read_holds_back_suspicion(tmp_path, reason, verdict):
    proof = rf"{reason} \[ \sum_{{t=1}}^T a_t = \sum_{{t=1}}^T a_{{t+1}}. \]"
    assert verdicts(write(tmp_path, lemma(r"Let $T \ge 1$.", proof))) == [verdict]
