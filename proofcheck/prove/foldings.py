"""Which defined sequences a proof may do better to take as they are."""

from __future__ import annotations

from ..claims.hints import Folded
from ..core.definitions import Definition
from ..core.inlining import recurrences_in
from ..core.terms import Over
from ..core.traverse import subterms
from .request import Request


def foldings(request: Request) -> list[frozenset[str]]:
    """All but the abbreviations, all, and the innermost. There are none if the hints choose."""
    statement = request.statement
    if request.vacuity or any(isinstance(each, Folded) for each in request.hints):
        return []
    used = statement.used - recurrences_in(statement.definitions)
    places = (each for term in subterms(*statement.terms) if isinstance(term, Over) for each in term.parts[1:])
    used -= frozenset().union(*(each.free for each in places))
    sequences = {
        name: each
        for name, each in statement.definitions.items()
        if name in used and each.is_sequence and not each.axes and not statement.randomness.is_random(each.term)
    }
    innermost = frozenset(name for name, each in sequences.items() if each.free.isdisjoint(sequences))
    large = innermost.union(name for name, each in sequences.items() if not _is_abbreviation(each))
    return [each for each in dict.fromkeys([large, frozenset(sequences), innermost]) if each]


def _is_abbreviation(definition: Definition) -> bool:
    return not any(isinstance(each, Over) or each.op in ("if", "clip", "proj") for each in subterms(*definition.bodies))
