"""A citation as a theorem: a law, or a statement that has been proved, at the values given."""

from __future__ import annotations

from collections.abc import Mapping

from ..claims.hints import Citation
from ..core.definitions import Definition
from ..core.laws import LAWS
from ..core.terms import Name, Term
from ..core.types import SequenceType
from ..errors import IllFormed
from .logic import rules
from .logic.context import Context, Theorem
from .logic.proofs import cited
from .logic.sequents import Proof


def _indices(value: Definition) -> tuple[str, ...]:
    return (*value.parameters, *value.axis_names)


def instance_of(
    context: Context,
    citation: Citation,
    proofs: Mapping[str, Proof],
    index: Mapping[str, Term] = {},
    guessed: Mapping[str, Term] = {},
) -> Theorem | None:
    """A name that is given no value, and has no guessed one, stands for what has that name here."""
    theory = context.theory
    known = {name for name, each in theory.statement.names.items() if each.is_typed}  # so no defined function

    def value(name: str, is_sequence: bool) -> Term:
        given = citation.values.get(name)
        if given is not None and given.rule is not None and given.is_sequence == is_sequence:
            return theory(given.rule, {**index, **dict(zip(_indices(given), rules.SLOTS, strict=False))})
        if name in guessed:
            return guessed[name]
        if name in index and not is_sequence:
            return index[name]
        if name not in known or given is not None or is_sequence != theory.is_sequence(name):
            raise IllFormed(name)
        return theory.term_of(name, *rules.SLOTS)

    if citation.id in proofs:
        proof = proofs[citation.id]
        variables = proof.statement.variables.values()
        values = {
            each.name: value(each.name, each.length is not None)
            for each in variables
            if each.name in known or each.name in citation.values or each.name in {**index, **guessed}
        }
        # A size that is given no value is that of the arrays' values.
        for each in variables:
            if theory.has_sizes and each.name in values and values[each.name].type.rank:
                for size, own in zip(each.shape, theory.shape(values[each.name]), strict=False):
                    if isinstance(size, Name) and size.name not in citation.values:
                        values[size.name] = own
        return cited(context, proof, citation.id, values)
    if citation.id in LAWS:
        types = LAWS[citation.id].types
        values = {name: value(name, isinstance(type, SequenceType)) for name, type in types.items()}
        return rules.from_law(context, citation.id, values)
    return None
