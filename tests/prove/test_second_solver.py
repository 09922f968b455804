"""Z3's answers `unsat`, on which proofs rest, put to cvc5."""

from collections import Counter

import pytest

from benchmarks.labelled import labelled
from proofcheck.engine.worker import TimedOut, Worker
from proofcheck.meter import SECOND
from proofcheck.prove.logic.solver import Solver
from proofcheck.prove.prover import prove
from proofcheck.prove.request import Request


def answer_of_cvc5(question):
    import cvc5

    solver = cvc5.Solver(cvc5.TermManager())
    solver.setOption("tlimit-per", "500")
    parser = cvc5.InputParser(solver)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, f"(set-logic QF_NRA){question}", "")
    while not (command := parser.nextCommand()).isNull():
        assert not command.invoke(solver, parser.getSymbolManager())
    result = solver.checkSat()
    return "unsat" if result.isUnsat() else "sat" if result.isSat() else "unknown"


@pytest.mark.slow
@pytest.mark.parametrize("file", ["practice", "standard", "convex", "integrals"])
def test_a_second_solver_denies_no_contradiction(file, monkeypatch):
    refuted, refutes = {}, Solver.refutes

    def recording(self, formulas, method, steps):
        if is_refuted := refutes(self, formulas, method, steps):
            refuted[self.question(formulas, method)] = None
        return is_refuted

    monkeypatch.setattr(Solver, "refutes", recording)
    for claim in (each for each in labelled(file) if each.truth == "true"):
        prove(Request(claim.statement, work=SECOND / 2))
    worker, answers = Worker("tests.prove.test_second_solver:answer_of_cvc5"), Counter()
    try:
        for question in refuted:
            try:
                answer = worker.call(question, seconds=5 if answers else 60)
            except TimedOut:  # it can exceed its own limit
                answer = "unknown"
            assert answer != "sat", question
            answers[answer] += 1
    finally:
        worker.kill()
    print(answers)
    assert answers["unsat"] > 0.95 * len(refuted) > 20
