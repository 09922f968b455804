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
