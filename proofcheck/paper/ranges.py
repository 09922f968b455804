"""The bounds that a result sets on its own parameters. It is meant for all of that range, whatever was said before."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ..core.linear import constant
from ..core.terms import ZERO, Call, Name, Term
from ..syntax.conventions import CONSTANTS, is_parameter, letter_of
from .facts import Fact, Kind
from .general import terms_in
from .meanings import Meanings
from .outline import Unit
from .source.passages import Role

_ADDS = re.compile(r"\b(?:in addition|additional\w*|also|further\w*|moreover|as well)\b", re.IGNORECASE)


@dataclass(frozen=True)
class _Bound:
    name: str
    is_upper: bool
    is_strict: bool
    value: Term

    def may_widen(self, other: _Bound) -> bool:
        if (self.name, self.is_upper) != (other.name, other.is_upper):
            return False
        # Nobody lifts a bound by saying again that a step size is positive, nor its sign by bounding it from below.
        if not self.is_upper and ((self.value == ZERO and self.is_strict) or (other.value == ZERO and self.value.free)):
            return False
        gap = constant(self.value - other.value if self.is_upper else other.value - self.value)
        return gap is None or gap > 0 or (gap == 0 and other.is_strict and not self.is_strict)


class OwnRanges:
    def __init__(self, unit: Unit, meanings: Meanings, step: Fact) -> None:
        self._meanings, self._of = meanings, meanings.vocabulary.meanings
        self._cited = {label for each in unit.head.prose.sayings for label in each.sentence.cites}
        own = [
            each
            for each in (*step.under, *step.perhaps_under)
            if unit.is_result and each.passage is unit.head.passage and each.kind == Kind.HYPOTHESIS
            if not _ADDS.search(each.saying.sentence.words) and not _comes_with_a_property(each)
        ]
        links = [*map(meanings.link, own), *([meanings.guards(step)] if step.passage.role == Role.RESULT else [])]
        self._bounds = [e for link in links for term in link.terms if term.op != "==" for e in self._bounds_in(term)]

    def replaces(self, fact: Fact, relation: Term) -> bool:
        """Whether this relation from outside the result may be narrower than what the result says."""
        is_outer = fact.passage.role not in (Role.RESULT, Role.PROOF) and fact.kind != Kind.STEP
        if not self._bounds or not is_outer or self._cited & {fact.passage.label, *fact.clause.chain.labels}:
            return False
        outer = self._bounds_in(relation)
        # A step size of 1/L is one case of a range up to 2/L. Beside one of 1/T, that range is a condition on T.
        return any(
            own.may_widen(each) and (relation.op != "==" or own.value.free == each.value.free)
            for each in outer
            for own in self._bounds
        )

    def _bounds_in(self, relation: Term) -> Iterator[_Bound]:
        if relation.op not in ("<", "<=", ">", ">=", "=="):
            return
        if not all(each.type.is_number and is_parameter(self._of[each.name].letter) for each in self._terms(relation)):
            return
        # It is about a letter that stands alone, or else about the first Greek one, as eta L <= 2 is.
        sides = list(enumerate(relation.parts))
        alone = [(at, each) for at, each in sides if isinstance(each, Name | Call)]
        factors = [(at, e) for at, side in sides if side.op == "*" for e in side.parts if isinstance(e, Name | Call)]
        factors.sort(key=lambda each: letter_of(self._of[each[1].name].letter) not in CONSTANTS)
        rates = self._meanings.randomness.constants.rates
        for rank, (at, subject) in enumerate(alone or factors):
            is_rate = self._of[subject.name].letter in rates
            side, other = relation.parts[at], relation.parts[1 - at]
            rest = [each for each in side.parts if each != subject] if not alone and other != ZERO else []
            for each in rest:
                other = other / each
            if relation.op == "==":
                yield from (_Bound(subject.name, each, False, other) for each in (True, False) if is_rate)
            elif is_rate or not rank:
                yield _Bound(subject.name, ("<" in relation.op) != bool(at), "=" not in relation.op, other)

    def _terms(self, relation: Term) -> Iterator[Name | Call]:
        indices = self._meanings.vocabulary.indices
        named = (each for each in terms_in(relation) if isinstance(each, Name | Call))
        return (each for each in named if self._of[each.name].letter not in indices)


def _comes_with_a_property(sign: Fact) -> bool:
    """As L >= 0 does with "L-smooth"."""
    formula = sign.clause.chain.formula
    return any(each.property and each.chain.formula is formula for each in sign.saying.clauses)
