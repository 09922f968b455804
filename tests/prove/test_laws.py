"""Each law that is no axiom follows from the definitions, the axioms and the laws before it."""

from dataclasses import replace

import pytest

from proofcheck.core.definitions import Variable
from proofcheck.core.laws import LAWS, RANDOM_NAMES, a, g, hi, j, lo, n, x, y, z
from proofcheck.core.ops import exp, log, norm
from proofcheck.core.ops.internal import ArgMax, implies
from proofcheck.core.ops.logic import ALWAYS
from proofcheck.core.statement import Statement
from proofcheck.meter import SECOND, Meter
from proofcheck.prove.logic.rules import SLOT
from proofcheck.prove.prover import SOURCES
from proofcheck.prove.session import Effort, Session
from proofcheck.prove.tactics import Tactics

_A, _G, _SPAN = a[SLOT], g[SLOT], {"lo": lo, "hi": hi}
# The instances of earlier laws that a lemma's proof starts from, where the tactics do not find them.
STARTS = {
    "product-of-exponentials": [("product-as-exp", {"a": exp(_A)})],
    "product-below-exp": [("factorwise", {"a": _A, "b": exp(_A - 1)}), ("product-of-exponentials", {"a": _A - 1})],
    "maximum-below-the-sum": [("attained-maximum", {"a": _A}), ("one-term", {"a": _A, "n": ArgMax(a[j], (j, lo, hi))})],
    "square-of-a-weighted-sum": [
        ("weighted-cauchy-schwarz-for-vectors", {"a": _A, "b": _A * norm(_G) ** 2, "g": _A * _G})
    ],
    "discounted-sum": [("telescoping", {"a": x ** (n - SLOT), "b": x ** (n - SLOT) / (1 - x)})],
    "geometric-tail": [("telescoping", {"a": x ** (SLOT + n), "b": -(x ** (SLOT + n + 1)) / (1 - x)})],
    "counted-geometric-tail": [
        ("telescoping", {"a": SLOT * x ** (SLOT - 1), "b": -(x**SLOT) * (1 + SLOT * (1 - x)) / (1 - x) ** 2}),
    ],
    "falling-harmonic-sum": [
        ("telescoping", {"a": 1 / (SLOT + z), "b": log(SLOT + z), "lo": lo + 1}),
        ("rising-log", {"x": hi + z, "y": y}),
        ("rising-log", {"x": lo + z, "y": y}),
    ],
    "falling-harmonic-sum-from-below": [("telescoping", {"a": -1 / (SLOT + z), "b": -log(SLOT + z + 1)})],
}


def from_starts(session, name):
    """For a range that is empty, and for one that is not."""
    law, tactics, proofs = LAWS[name], Tactics(session), []
    session.effort = Effort(1, 100_000, SECOND)
    for case in (lo <= hi, lo > hi):
        inner = session.assuming(session.root, *map(session.theory, (*law.premises, case)))
        for start, values in STARTS[name]:
            own = {key: session.theory(each, {SLOT.name: SLOT}) for key, each in (_SPAN | values).items()}
            if fact := session.applied(inner, session.law(inner, start, **own), tactics.briefly):
                session.learn(fact)
        proofs.append(tactics.prove(inner, session.theory(law.conclusion), 1))
    return all(proofs)


def is_derived(name, monkeypatch):
    """The statement only declares the names, so that the law is not even assumed to be defined."""
    law, names = LAWS[name], list(LAWS)
    for later in [name, *(each for each in names[names.index(name) :] if not LAWS[each].is_axiom)]:
        monkeypatch.setitem(LAWS, later, replace(LAWS[later], conclusion=ALWAYS))
    variables = {each: Variable(each, type, is_random=each in RANDOM_NAMES) for each, type in law.types.items()}
    session = Session(Statement(variables, {}, (), ALWAYS), (), Meter(), SOURCES, vacuity=False)
    if name in STARTS:
        return from_starts(session, name)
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
