"""What `martingale_difference` and `predictable` mean, in conditional means and σ-fields."""

from __future__ import annotations

from .ops.conditioning import E_given, generated, history, known
from .ops.logic import Eq
from .statement import Statement
from .terms import ONE, ZERO, Item, Name, Over, Term
from .types import SequenceType, Type

DEFINED_STRUCTURES = ("martingale_difference", "predictable")


def meaning_of(structure: Term, statement: Statement) -> Term:
    """What is not a sequence is known from the start."""
    (first, *others), t = structure.parts, Name("#round", Type.INT)
    length = statement.variables[first.name].length
    assert length is not None

    def seen(last: Term) -> list[Term]:
        return [history(each, last) if isinstance(each.type, SequenceType) else each for each in others]

    if structure.op == "predictable":
        # The history of no terms is the trivial field, for when there are no others.
        each_round = known(Item(first, t), generated(history(first, ZERO), *seen(t - 1)))
    else:
        each_round = Eq(E_given(Item(first, t), generated(history(first, t - 1), *seen(t))), ZERO)
    return Over("ForAll", t.name, each_round, ONE, length)
