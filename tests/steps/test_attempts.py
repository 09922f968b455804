"""A step's attempts at proofs, and the time that they may take."""

import math
import time

from proofcheck.core.terms import Name
from proofcheck.core.types import Type
from proofcheck.steps.attempts import Attempts, Question
from proofcheck.steps.decide import decide_step
from proofcheck.steps.job import StepJob
from tests.paper.papers import lemma, steps, write


def test_an_attempt_that_ran_out_of_time_does_not_answer_for_a_later_step():
    x = Name("late", Type.REAL)
    question = Question(x**2 + 1 >= 2 * x, (), frozenset(), (), vacuity=False)
    assert Attempts(1, time.monotonic()).answer(question, None).out_of_time
    assert Attempts(1, math.inf).answer(question, None).proof


def test_a_step_stops_proving_before_its_worker_is_killed(tmp_path, monkeypatch):
    step = steps(write(tmp_path, lemma(r"Then \[ 14 a b \le 49 a^2 + b^2 \]")))["L"]
    job = StepJob(step.statement, deduction=step.deduction)
    with monkeypatch.context() as patch:
        patch.setattr(StepJob, "patience", 0)
        found = decide_step(job)
    assert found.verdict == "unrefuted" and found.out_of_time
    assert decide_step(job).verdict == "proved"
