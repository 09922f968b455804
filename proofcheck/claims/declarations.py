"""In Python a name carries its own declaration. A statement keeps them apart."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache

from ..core.definitions import Variable, count_of
from ..core.terms import MAX_DEPTH, Bind, Declared, Name, Over, Term, as_term, is_internal
from ..core.types import SequenceType
from ..errors import BadInput
from ..syntax.words import RESERVED
from .equations import gather
from .hints import Citation, Hint
from .magnitudes import refuse_huge, refuse_long


def sides_of(term: Term) -> tuple[Term, Term]:
    if term.op == "==":
        return term.parts[0], term.parts[1]
    raise BadInput("a definition must be an equation", "write Eq(m[t], ...)", term=term)


@lru_cache(maxsize=2**15)
def _stripped(term: Term, bound: frozenset[str]) -> tuple[Term, tuple[Declared, ...]]:
    """And the declarations that it carried."""
    name = term.name if isinstance(term, Name) else term.index if isinstance(term, Over) else None
    if (name := term.bound if isinstance(term, Bind) else name) is not None and is_internal(name):
        raise BadInput(f"{name!r} cannot be a name", "leave out #, $ and @, and any space at its ends")
    if isinstance(term, Name):
        if term.name in RESERVED:
            raise BadInput(f"{term.name} is a built-in name", "choose another name", term=term)
        return Name(term.name), (term,) if isinstance(term, Declared) and term.name not in bound else ()
    bound |= {term.bound} if isinstance(term, Bind) else set()
    scopes = [bound | {term.index}, bound, bound] if isinstance(term, Over) else [bound] * len(term.parts)
    parts = [_stripped(part, scope & part.free) for part, scope in zip(term.parts, scopes, strict=True)]
    bare = term.with_parts(*(each for each, _ in parts))
    refuse_huge(bare)
    return bare, tuple(dict.fromkeys(each for _, names in parts for each in names))


class Declarations:
    """Takes the declarations off the names that carry them."""

    def __init__(self) -> None:
        self.variables: dict[str, Variable] = {}
        self._met: set[Declared] = set()

    def strip(self, term: Term, bound: frozenset[str] = frozenset()) -> Term:
        if term.depth > MAX_DEPTH:
            raise BadInput(f"a formula is nested more than {MAX_DEPTH} deep", "give names to its parts with define")
        bare, declared = _stripped(term, bound & term.free)
        for name in declared:
            if name not in self._met:
                self._met.add(name)
                self._declare(name)
        return bare

    def hint(self, hint: Hint) -> Hint:
        return self.strip(hint) if isinstance(hint, Term) else self.cited(hint) if isinstance(hint, Citation) else hint

    def cited(self, citation: Citation) -> Citation:
        # The left sides are the cited statement's names, so they declare nothing here.
        sides = map(sides_of, map(as_term, citation.equations))
        bound = frozenset().union(*(each.free for each in citation.over[:1]))
        values = gather((Declarations().strip(left), self.strip(right, bound)) for left, right in sides)
        return replace(citation, values=values, over=tuple(self.strip(each, bound) for each in citation.over))

    def _declare(self, name: Declared) -> None:
        spans = name.type.spans if isinstance(name.type, SequenceType) else ()
        sizes = name.sizes
        variable = Variable(name.name, name.type.of_terms, spans, name.is_random, sizes.shape, sizes.is_symmetric)
        variable = variable.rewritten(self.strip)
        for count in map(count_of, variable.axes):
            refuse_long(count, count)
        if self.variables.setdefault(name.name, variable) != variable:
            raise BadInput(f"{name.name} is declared in two different ways", "use two names", term=name)
