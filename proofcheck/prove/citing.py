"""A citation as a theorem: a law of the book, or a statement that has been proved, at the values given."""

from __future__ import annotations

from collections.abc import Mapping

from ..claims.hints import Citation
from ..core.terms import Name, Term
from .logic import rules
from .logic.book import SEQUENCES, book
from .logic.context import Context, Theorem
from .logic.proofs import cited
from .logic.sequents import Proof
from .logic.theory import IllFormed


def instance_of(
    context: Context, citation: Citation, proofs: Mapping[str, Proof], index: Mapping[str, Term] = {}
) -> Theorem | None:
    """A name that is given no value stands for what has that name here."""
    theory = context.theory
    known = {*theory.statement.variables, *theory.statement.definitions}

    def value(name: str, is_sequence: bool) -> Term:
        if (
            (given := citation.values.get(name)) is not None
            and given.rule is not None
            and given.is_sequence == is_sequence
        ):
            return theory.inline(given.rule, {**index, **dict.fromkeys(given.parameters, rules.SLOT)})
        if name in index and not is_sequence:
            return index[name]
        if (
            name not in known
            or name in citation.values
            or is_sequence
            != (name in theory.lengths or getattr(theory.statement.definitions.get(name), "is_sequence", False))
        ):
            raise IllFormed(name)
        return theory.inline(Name(name)[rules.SLOT] if is_sequence else Name(name), {rules.SLOT.name: rules.SLOT})

    if citation.id in proofs:
        proof = proofs[citation.id]
        variables = proof.statement.variables.values()
        values = {
            each.name: value(each.name, each.length is not None)
            for each in variables
            if each.name in known or each.name in citation.values or each.name in index
        }
        return cited(context, proof, citation.id, values)
    if citation.id in book():
        law = book()[citation.id]
        names = law.conclusion.free.union(*(each.free for each in law.premises))
        return rules.from_law(context, citation.id, {name: value(name, name in SEQUENCES) for name in names})
    return None
