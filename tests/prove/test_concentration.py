"""Tail bounds, generating functions and the union bound."""

import pytest

from benchmarks.labelled import labelled
from benchmarks.soundness import is_proved
from proofcheck.core.ops.conditioning import at_time
from proofcheck.core.terms import ONE, ZERO, Name
from proofcheck.core.types import Type
from proofcheck.errors import IllFormed
from proofcheck.meter import SECOND, Meter
from proofcheck.prove.logic import rules
from proofcheck.prove.logic.martingales import Past, ville
from proofcheck.prove.logic.quantifiers import at_value
from proofcheck.prove.prover import SOURCES, prove
from proofcheck.prove.request import Request
from proofcheck.prove.session import Session
from tests.helpers import as_cases, statement

CLAIMS = labelled("concentration")
QUICK = ("hoeffding-lemma", "azuma-with-confidence", "freedman", "two-stated-events", "smallest-subgaussian")
QUICK += ("azuma-too-strong", "adapted-weights")
K = Name("#k", Type.INT)


def claims(truth):
    own = (each for each in CLAIMS if each.truth == truth)
    return as_cases(own, QUICK)


@pytest.mark.parametrize("claim", claims("true"))
def test_a_true_claim_is_proved_with_no_hint(claim):
    assert prove(Request(claim.statement, work=3 * SECOND)).proof


@pytest.mark.parametrize("claim", claims("false"))
def test_a_false_claim_is_not_proved(claim):
    assert not is_proved(Request(claim.statement), SECOND)


def session_for(show, *assume):
    declare = "H:filtration T:int X:random_real[T] Z:random_real[T]"
    session = Session(statement(show, ["T >= 1", *assume], declare), (), Meter(), SOURCES, vacuity=False)
    session.facts(session.root)
    return session, session.theory.names


def is_accepted(session, past, term, rate=ONE, chance=ONE):
    """With every premise of Hoeffding's lemma that is a side condition."""
    inner = session.root.ranging(K, ONE, session.theory.names["T"])
    values = {"X": term, "x": ZERO, "s": ZERO, "z": ONE, "r": rate}
    try:
        return ville(inner, K, past, "hoeffding-lemma", values, chance, session.side_condition) is not None
    except IllFormed:
        return False


BOUNDED = "ForAll(Abs(X[t]) <= 1 and E(X[t]) == 0 and Abs(Z[t]) <= 1, (t, 1, T))"


@pytest.mark.parametrize("structure", ["martingale_difference(X)", "independent(X)"])
def test_the_rule_takes_only_new_terms_and_a_fixed_rate(structure):
    session, names = session_for("E(X[1]) <= 1", BOUNDED, structure)
    x, z, past = names["X"], names["Z"], Past(new=(names["X"][K],))
    assert is_accepted(session, past, x[K])
    assert not is_accepted(session, past, z[K] * x[K])
    assert not is_accepted(session, Past(new=(x[ONE],)), x[ONE])
    assert not is_accepted(session, Past(), x[K])
    assert not is_accepted(session, past, x[K], rate=K)
    assert not is_accepted(session, past, x[K], rate=abs(z[ONE]))
    assert not is_accepted(session, past, x[K], chance=abs(z[ONE]))


@pytest.mark.parametrize(
    ("show", "structure"), [("E(X[1]) <= 1", "T >= 1"), ("E(X[1], given=H[0]) <= 1", "independent(X)")]
)
def test_the_rule_needs_a_structure_that_the_finite_law_keeps(show, structure):
    session, names = session_for(show, BOUNDED, structure)
    assert not is_accepted(session, Past(new=(names["X"][K],)), names["X"][K])


def test_a_random_constant_must_be_known():
    session, names = session_for("E(X[1], given=H[0]) <= 1", "subgaussian(X[1], 1, given=H[0])", "Z[1] > 0")
    root, z, field = session.root, names["Z"][ONE], at_time(names["H"], ZERO)
    every = next(each for each in root.assumptions if each.statement.op == "Every")
    assert session.applied(root, at_value(root, every, z)) is None
    assert "known" in str(rules.from_law(root, "markov", {"X": z**2, "r": z}, field).statement.parts[0])
    for misuse in (
        lambda: at_value(root, every, Name("$c", Type.REAL)),
        lambda: at_value(root, every, session.theory.goal.parts[0]),
        lambda: rules.from_law(root, "markov", {"X": z**2, "r": z}),
    ):
        with pytest.raises(IllFormed):
            misuse()
