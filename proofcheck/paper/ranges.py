"""The bounds that a result sets on its own parameters. It is meant for all of that range, whatever was said before."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ..core.linear import constant, folded, from_linear_form, linear_form
from ..core.terms import ZERO, Call, Name, Term
from ..core.traverse import subterms
from ..syntax.conventions import CONSTANTS, is_parameter, letter_of
from .facts import Fact, Kind
from .meanings import Meanings
from .source.passages import Role
from .units import Unit

_ROUNDS = frozenset("ijkst")
_ADDS = re.compile(r"\b(?:in addition|additional\w*|also|further\w*|moreover|as well)\b", re.IGNORECASE)


@dataclass(frozen=True)
class _Bound:
    name: str
    is_upper: bool
    is_strict: bool
    value: Term
    others: frozenset[str]  # the names in the value, but for the one that is bounded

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
            own.may_widen(each) and (relation.op != "==" or own.others == each.others)
            for each in outer
            for own in self._bounds
        )

    def _bounds_in(self, relation: Term) -> Iterator[_Bound]:
        """It is about a letter that stands alone, or else about the first Greek one, as eta L <= 2 is."""
        if relation.op not in ("<", "<=", ">", ">=", "==") or not all(e.type.is_number for e in relation.parts):
            return
        named = [e for e in subterms(relation) if isinstance(e, Name | Call) and not e.type.signature]
        if not all(e.type.is_number and (isinstance(e, Name) or is_parameter(self._letter(e))) for e in named):
            return
        named = [each for each in named if self._letter(each) not in _ROUNDS]
        alone = [each for side in relation.parts for each in named if each == side]
        named.sort(key=lambda each: letter_of(self._letter(each)) not in CONSTANTS)
        low, high = relation.parts[::-1] if ">" in relation.op else relation.parts
        for rank, subject in enumerate(alone or named):
            is_rate = self._letter(subject) in self._meanings.randomness.constants.rates
            form = linear_form(low - high)
            own = [each for each in form if subject.name in each.free]
            is_range = len(own) == 1 or (own and all(subject in subterms(each) for each in own))  # a_t <= a_s is none
            if not is_range or not (is_rate or (relation.op != "==" and not rank)):
                continue
            sides = {(form[e] > 0) != any(_inverts(each, subject.name) for each in subterms(e)) for e in own}
            weight = form.pop(own[0])
            solved = folded(from_linear_form({each: -times / weight for each, times in form.items()}) if form else ZERO)
            value = solved if own[0] == subject else solved / own[0]  # which only has to differ from other bounds
            name = f"{subject.name} {[str(each) for each in subject.parts[1:] if not each.free]}"
            for each in (True, False) if relation.op == "==" else sorted(sides):
                yield _Bound(name, each, "=" not in relation.op, value, value.free - {subject.name})

    def _letter(self, term: Name | Call) -> str:
        return self._of[term.name].letter


def _inverts(term: Term, name: str) -> bool:
    if term.op == "**":
        return name in term.parts[0].free and (constant(term.parts[1]) or 0) < 0
    return term.op == "/" and name in term.parts[1].free


def _comes_with_a_property(sign: Fact) -> bool:
    """As L >= 0 does with "L-smooth"."""
    formula = sign.clause.chain.formula
    return any(each.property and each.chain.formula is formula for each in sign.saying.clauses)
