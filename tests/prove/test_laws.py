"""Each law that is no axiom follows from the definitions, the axioms and the laws before it."""

from dataclasses import replace

import pytest

from proofcheck.core.definitions import Variable
from proofcheck.core.laws import LAWS, RANDOM_NAMES
from proofcheck.core.ops.internal import implies
from proofcheck.core.ops.logic import ALWAYS
from proofcheck.core.statement import Statement
from proofcheck.meter import SECOND, Meter
from proofcheck.prove.prover import SOURCES
from proofcheck.prove.session import Effort, Session
from proofcheck.prove.tactics import Tactics


def is_derived(name, monkeypatch):
    """The statement only declares the names, so that the law is not even assumed to be defined."""
    law, names = LAWS[name], list(LAWS)
    for later in [name, *(each for each in names[names.index(name) :] if not LAWS[each].is_axiom)]:
        monkeypatch.setitem(LAWS, later, replace(LAWS[later], conclusion=ALWAYS))
    variables = {each: Variable(each, type, is_random=each in RANDOM_NAMES) for each, type in law.types.items()}
    session = Session(Statement(variables, {}, (), ALWAYS), (), Meter(), SOURCES, vacuity=False)
    goal = session.theory(implies(law.premises, law.conclusion))
    for depth in (1, 2):
        session.effort = Effort(depth, 100_000, SECOND)
        with session.meter.allowing(2 * SECOND):
            if theorem := Tactics(session).prove(session.root, goal, depth):
                return session.root.check(theorem, goal)
    return False


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name, law in LAWS.items() if not law.is_axiom])
def test_a_lemma_is_proved(name, monkeypatch):
    assert is_derived(name, monkeypatch)


def test_an_axiom_does_not_prove_itself(monkeypatch):
    assert not is_derived("gram", monkeypatch)
