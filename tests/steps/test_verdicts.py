import random
import re

import pytest

from proofcheck.certify.judge import Outcome
from proofcheck.steps.trials import judged
from tests.paper.papers import findings, lemma, steps, write


def finding(tmp_path, words):
    return findings(write(tmp_path, lemma(words)))["L"]


@pytest.mark.parametrize(
    ("words", "edit"),
    [
        (r"\[ \|u - v\|^2 = \|u\|^2 + 2\langle u, v\rangle + \|v\|^2 \]", "sign"),
        (r"\[ (a + b)^2 = a^2 + 4ab + b^2 \]", "2*a in place of 4*a"),
        (r"\[ \sum_{t=1}^T (a_t - a_{t-1}) = a_T - a_1 \]", "a(0) in place of a(1)"),
        (r"\[ \|\eta u\|^2 = \eta \|u\|^2 \]", "eta**2 in place of eta"),
        (r"\[ \eta (u + v) = \eta u + v \]", "factor"),
        (r"\[ (a + 1)(a - 1) = a^2 \]", "term"),
        (r"\[ \|u + v\| \ge \|u\| + \|v\| \]", "<= in place of >="),
        (r"\[ 4 \langle u, v\rangle \le \|u\|^2 + \|v\|^2 \]", "2*inner(u, v) in place of 4*inner(u, v)"),
    ],
)
def test_a_slip_is_suspect_and_its_witness_is_certified(tmp_path, words, edit):
    found = finding(tmp_path, f"Then {words}")
    assert found.verdict == "suspect" and edit in found.edit
    goal = steps(tmp_path / "paper.tex")["L"].deduction.goal
    assert judged(goal, [], found.simplest.point).outcome == Outcome.BREAKS


@pytest.mark.parametrize(
    "formula",
    [
        r"f(x_t) \le f(x_0)",
        r"\|u + v\|^2 = \|u\|^2 + \|v\|^2",
        r"a + \langle u, v \rangle \le a",
        r"\mathbb E\|u + v\|^2 \le \mathbb E\|u\|^2 + \mathbb E\|v\|^2",
    ],
)
def test_what_an_unread_fact_could_explain_is_not_accused(tmp_path, formula):
    assert finding(tmp_path, rf"Then \[ {formula} \]").verdict == "unsupported"


@pytest.mark.parametrize(
    ("formula", "needs"),
    [
        (r"2\langle u, v\rangle \le \eta\|u\|^2 + \|v\|^2/\eta", ("eta > 0",)),
        (r"\frac{L\eta^2}{2}\|u\|^2 - \eta\|u\|^2 \le -\frac\eta2\|u\|^2", None),
        (r"\mathbb E[\eta X] = \eta \mathbb E[X]", ("eta is not random",)),
    ],
)
def test_conditions(tmp_path, formula, needs):
    found = finding(tmp_path, rf"Then \[ {formula} \]")
    assert found.verdict == "conditional" and (
        found.needs == needs if needs else "L*eta" in found.needs[-1].replace("eta**2*L", "L*eta")
    )


def test_a_condition_does_not_restate_the_step(tmp_path):
    assert finding(tmp_path, r"Then \[ \eta > 0 \]").verdict == "unsupported"


def test_only_a_step_with_no_names_is_refuted_unconfirmed(tmp_path):
    assert finding(tmp_path, r"Then \[ 2^3 = 6 \]").verdict == "refuted"
    assert finding(tmp_path, r"Then \[ \sqrt2 = 1.41 \]").verdict == "unsupported"


def test_hypotheses_that_contradict_each_other_prove_nothing(tmp_path):
    found = finding(tmp_path, r"Let $a > 1$, $b > 0$ and $a < 0$. Then \[ ab \le -b \]")
    assert found.verdict == "vacuous" and sorted(found.hypotheses_used) == ["a < 0", "a > 1"]


@pytest.mark.slow
def test_no_false_mutant_of_an_identity_is_settled(tmp_path):
    chance = random.Random(0)
    identities = [
        r"\|x_t - 2 \eta g_t\|^2 = \|x_t\|^2 - 4 \eta \langle x_t, g_t\rangle + 4 \eta^2 \|g_t\|^2",
        r"\sum_{t=1}^T (3 a_t - 3 a_{t+1}) + 2 b = 3 a_1 - 3 a_{T+1} + 2 b",
        r"\mathbb E_t[(2 X - 3 Y)^2] = 4 \mathbb E_t[X^2] - 12 \mathbb E_t[XY] + 9 \mathbb E_t[Y^2]",
    ]
    for identity in identities:
        assert finding(tmp_path, rf"Then \[ {identity} \]").verdict in ("proved", "conditional")
        for place in re.finditer(r"(?<=[ (])(?:\d+|[-+])(?= )", identity):
            other = {"+": "-", "-": "+"}.get(place[0]) or str(int(place[0]) + chance.randint(1, 3))
            mutant = identity[: place.start()] + other + identity[place.end() :]
            assert finding(tmp_path, rf"Then \[ {mutant} \]").verdict not in ("proved", "conditional"), mutant
