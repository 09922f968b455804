"""Values for the names of a proved statement at which it speaks of a goal. They are only a guess."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import product

from ..core.linear import linear_form, offset, shifted
from ..core.terms import Item, Name, Number, Over, Term
from ..core.traverse import conjuncts, substitute
from ..core.types import SequenceType, Type
from .goals import gap_of, inside, smaller_first
from .logic.rules import SLOT
from .logic.sequents import Sequent

_LEAST_SCORE = 2


class Match:
    """Parts that differ in form are passed over, since normal forms may yet make them equal."""

    def __init__(self, types: Mapping[str, Type], values: Mapping[str, Term] = {}) -> None:
        self._types, self.values = types, dict(values)
        self.score, self.is_exact = 0, True
        self._items: list[tuple[Item, Term, Mapping[str, Term]]] = []

    def add(self, pattern: Term, term: Term, indices: Mapping[str, Term] = {}) -> Match:
        bound = frozenset().union(*(each.free for each in indices.values()))
        if isinstance(pattern, Name | Item) and pattern.name in self._types:
            if not term.type.fits(self._types[pattern.name].of_terms):
                self.is_exact = False
            elif isinstance(pattern, Item):
                self._items.append((pattern, term, indices))
            elif bound.isdisjoint(term.free):
                self.values.setdefault(pattern.name, term)
        elif isinstance(pattern, Over) and isinstance(term, Over) and pattern.op == term.op:
            self.score += 2
            self.add(pattern.low, term.low, indices).add(pattern.high, term.high, indices)
            self.add(pattern.body, term.body, {**indices, pattern.index: term.variable})
        elif pattern.parts and _head(pattern) == _head(term):
            self.score += 1
            for own, other in zip(_operands(pattern), _operands(term), strict=True):
                self.add(own, other, indices)
        elif len(pattern.free) == 1 and term.type.is_whole and (shift := offset(pattern, min(pattern.free))):
            self.add(Name(min(pattern.free)), shifted(term, -shift), indices)
        elif pattern.free & self._types.keys():
            self.is_exact = False
        return self

    def with_sequences(self) -> Match:
        """A term under a binder shows the rule best. Elsewhere the index must be a name, give or take a number."""
        for item, term, indices in sorted(self._items, key=lambda each: each[0].index.free.isdisjoint(each[2])):
            kind, known = self._types[item.name], {**self.values, **indices}
            index = substitute(item.index, {name: known[name] for name in item.index.free & known.keys()})
            names = [each.name for each in linear_form(index) if isinstance(each, Name)]
            if isinstance(kind, SequenceType) and kind.indices == 1 and len(names) == 1:
                others = frozenset().union(*(each.free for each in indices.values())) - {names[0]}
                if (shift := offset(index, names[0])) is not None and others.isdisjoint(term.free):
                    self.values.setdefault(
                        item.name, substitute(term, {names[0]: SLOT - Number(shift) if shift else SLOT})
                    )
        return self


def best_match(sequent: Sequent, goal: Term, facts: Sequence[Term]) -> Match | None:
    """With the whole goal, or else of one side with a part of it. The premises give what is still open."""
    conclusion, types = sequent.conclusion, sequent.types
    best = Match(types).add(conclusion, goal)
    if not best.is_exact:
        sides = conclusion.parts if conclusion.op == "==" or gap_of(conclusion) else ()
        pairs = ((side, part) for side, part in product(sides, inside(goal)) if side.op == part.op)
        best = max([best, *(Match(types).add(*pair) for pair in pairs)], key=lambda each: each.score)
        best.is_exact = False
    best.with_sequences()
    for premise in (part for each in sequent.premises for part in conjuncts(each)):
        if premise.free & (types.keys() - best.values.keys()) and premise.depth > 2:
            matches = (Match(types, best.values).add(premise, each).with_sequences() for each in facts)
            own = max((each for each in matches if each.is_exact), key=lambda each: each.score, default=best)
            best.values = own.values
    return best if best.score >= _LEAST_SCORE else None


def _operands(term: Term) -> tuple[Term, ...]:
    return smaller_first(term) if gap_of(term) else term.parts


def _head(term: Term) -> tuple[object, ...]:
    return type(term), "<=" if gap_of(term) else term.op, len(term.parts)
