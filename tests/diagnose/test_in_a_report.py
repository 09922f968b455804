"""The short cuts that a report's explanations take."""

from fractions import Fraction

import pytest

from proofcheck.certify.judge import judge
from proofcheck.diagnose import hypotheses, trial
from proofcheck.diagnose.explain import explain
from proofcheck.diagnose.inquiry import Inquiry
from proofcheck.diagnose.repairs import RepairFinder
from proofcheck.diagnose.worst_case_model import WorstCaseModel
from proofcheck.engine.decide import decide
from proofcheck.engine.job import Job
from proofcheck.prove.request import Request
from proofcheck.search.extremes import oddness
from proofcheck.verdicts import Finding, Verdict
from tests.helpers import statement


def inquiry(show, **more):
    claim = statement(show, **more)
    return Inquiry(claim, decide(Job(claim)), Request(claim), seed=0, effort=1.0)


def test_moving_one_name_shows_what_a_hypothesis_is_for(monkeypatch):
    asked = inquiry("sqrt(x)*y <= sqrt(x)", assume=["x >= 0", "y <= 1", "z > 5"])
    monkeypatch.setattr(hypotheses, "search_for", lambda *_: pytest.fail("no search is needed"))
    found = hypotheses.needs(asked, [{"x": Fraction(3), "y": Fraction(9, 10), "z": Fraction(6)}])
    assert [each.need for each in found] == ["keeps-defined", "needed", "unused"]
    assert found[0].witness["x"] < 0 and found[1].witness["y"] > 1


def test_a_false_candidate_falls_at_the_worst_points_of_the_claim(monkeypatch):
    asked = inquiry("(x + y)**2 <= x**2 + y**2")
    monkeypatch.setattr(trial, "decide", lambda _: pytest.fail("no run is needed"))
    trials = trial.Trial(WorstCaseModel(asked), [])
    trials.suspects.clear()
    assert trials.verdict(statement("(x + y)**2 <= 1.99*(x**2 + y**2)").goal) == "refuted"


def test_the_first_repair_that_stands_is_the_only_one():
    (repair,) = explain(inquiry("(x + y)**2 <= 1.5*(x**2 + y**2)")).repairs
    assert (str(repair.show), repair.verdict) == ("(x + y)**2 <= 2*(x**2 + y**2)", "proved")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("show", "assume", "least"),
    [("sqrt(1 + b) <= 1", ["0 < b < 1"], Fraction("1.38")), ("x/y <= 2", ["0 < y < 1", "x > 1"], 20)],
)
def test_the_last_digits_of_a_constant_give_way_to_an_ordinary_witness(show, assume, least):
    best = explain(inquiry(show, assume=assume)).constant
    weaker = statement(f"{show.partition('<=')[0]} <= {best.fails_with}", assume)
    assert best.fails_with >= least and oddness(best.witness) <= 1 and judge(weaker, best.witness).counterexample


def test_a_proof_by_cases_uses_each_part_of_a_conjunction():
    claim = statement("n**2 <= 30", ["n >= 1 and n <= 5"], "n:int")
    finding = Finding(Verdict.PROVED, proof=object(), hypotheses_used=tuple(map(str, claim.hypotheses)))
    found = hypotheses.needs(Inquiry(claim, finding, Request(claim), seed=0, effort=0.0), [])
    assert [each.need for each in found] == ["unknown", "unknown"]


@pytest.mark.slow
def test_an_edge_is_tried_even_if_other_conditions_use_up_the_runs(monkeypatch):
    monkeypatch.setattr(RepairFinder, "_constants", lambda *_: iter(()))
    conditions = RepairFinder._conditions
    monkeypatch.setattr(RepairFinder, "_conditions", lambda *given: list(conditions(*given))[:0])
    (repair,) = explain(inquiry("1/sqrt(1 - b) <= 2", assume=["0 < b < 1"])).repairs
    assert str(repair.assume) == "b <= 0.75"
