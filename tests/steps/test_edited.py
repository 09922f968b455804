"""A suspect step carries its mended goal."""

import pickle

import pytest

from tests.paper.papers import findings, goals, lemma, write


def test_it_is_the_goal_of_the_mended_paper(tmp_path):
    found = findings(write(tmp_path, lemma(r"Then \[ (a + b)^2 = a^2 + 4ab + b^2 \]")))["L"]
    (mended,) = goals(write(tmp_path, lemma(r"Then \[ (a + b)^2 = a^2 + 2ab + b^2 \]")))
    assert str(found.edited) == mended
    assert pickle.loads(pickle.dumps(found)).edited == found.edited


def test_a_proved_step_has_none(tmp_path):
    assert findings(write(tmp_path, lemma(r"Then \[ a + b = b + a \]")))["L"].edited is None


@pytest.mark.slow
def test_an_order_has_one(tmp_path):
    found = findings(write(tmp_path, lemma(r"Let $T \ge 1$. Then \[ 3/\sqrt{T} + 1/T = O(1/T) \]")))["L"]
    assert found.verdict == "suspect" and str(found.edited).endswith(found.edit)
