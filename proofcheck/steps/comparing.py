"""Proofs by comparing coefficients, for a step that rearranges and adds up earlier ones.

Its gap, less a weighted sum of the premises' gaps, must leave only sizes whose coefficients are not negative. Floats
guess the weights. That leaves small claims about parameters alone, and each of those goes to the prover.
"""

from __future__ import annotations

import heapq
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence, Set
from contextlib import suppress
from fractions import Fraction
from itertools import count
from operator import neg
from typing import NamedTuple

import numpy as np

from ..claims.premises import Deduction
from ..core.linear import from_linear_form, linear_form
from ..core.terms import ONE, ZERO, Apply, Number, Over, Term, addends
from ..core.traverse import conjuncts, subterms
from .adding import Floats
from .coefficients import Coefficients, Collected, Quantity, added, collected, is_a_coefficient, scaled
from .edits import Edit
from .expansion import Expansion, Unexpanded
from .known import may_be_fixed
from .means import has_means

_DRAWS = 4
_TOLERANCE, _HEAVIEST = 1e-9, 1e40
_MOST_PREMISES = 6  # in one sum
_MOST_SUMS = 40
_MOST_WRONG, _MOST_NEAR = 3, 3  # quantities that one slip may touch, and sums that it may have spoilt
_MANY_PARAMETERS = 5  # among which the search seldom tells which premises are needed
_SIGNS = {"<": 1, "<=": 1, "==": 1, ">": -1, ">=": -1}


class Comparison(NamedTuple):
    """The goal follows from the premises and the claims, if the names in `fixed` are not random."""

    premises: list[Term]
    claims: list[Term]
    fixed: frozenset[str]


class _Row(NamedTuple):
    """What one premise says is not negative, or is 0."""

    premise: Term
    gap: Collected
    is_equation: bool
    guards: list[Term]
    values: dict[Quantity, Floats]  # of the coefficients, at each draw


class _Remainder(NamedTuple):
    values: dict[Quantity, Floats]  # without those that cancel
    taken: tuple[tuple[_Row, Quantity, Floats], ...] = ()  # each row, the quantity that it cancels, and its weight

    def unwanted(self, is_equation: bool) -> list[Quantity]:
        return [each for each, own in self.values.items() if is_equation or not each.is_a_size or own.min() < 0]


class Comparer:
    def __init__(self, deduction: Deduction, hypotheses: Sequence[Term], seed: int) -> None:
        self._deduction, self._seed = deduction, seed
        self.about_parameters = [each for each in hypotheses if is_a_coefficient(each, deduction.parameters)]
        self._others = [each for each in hypotheses if each not in self.about_parameters]
        self._may_be_fixed: Set[str] = may_be_fixed(deduction)
        self._draws: list[Expansion] = []
        self._rows: dict[Term, list[_Row]] = {}
        self._known_sums: dict[Term, Collected] = {}
        self._known_values: dict[tuple[Term, object], Floats] = {}

    def comparison(self, goal: Term, allowed: Set[Term]) -> Comparison | None:
        """A guess, with as few of the allowed premises as will do."""
        if not _is_comparable(goal):
            return None
        gap, is_equation = self._collected(_gap(goal)), goal.op == "=="
        if gap.coefficients.keys() <= {Quantity(ONE)} and len(goal.free) < _MANY_PARAMETERS:
            return None
        found = (each for each in self._remainders(gap, is_equation, allowed) if not each.unwanted(is_equation))
        return next((_comparison(gap, each, is_equation) for each in found), None)

    def exact_edits(self, goal: Term, edits: Iterable[Edit]) -> Iterator[Edit]:
        """Those that give the goal the very coefficients of a sum of premises, where it nearly has them."""
        if not _is_comparable(goal):
            return
        is_equation = goal.op == "=="
        remainders = self._remainders(self._collected(_gap(goal)), is_equation, set(self._others))
        # An inequality between equal sides only undoes the bound that the step is there for.
        near = [e for e in remainders if (e.taken or is_equation) and 0 < len(e.unwanted(is_equation)) <= _MOST_WRONG]
        near = sorted(near, key=lambda each: (len(each.values), len(each.taken)))[:_MOST_NEAR]
        printed, left = _addends(goal), {quantity for each in near for quantity in each.values}
        for edit in (each for each in edits if near and each.goal.op == goal.op):
            mended = _addends(edit.goal)
            old, new = (list(each.elements()) for each in (printed - mended, mended - printed))
            if all(not left.isdisjoint(self._collected(each).coefficients) for each in old):
                with suppress(Unexpanded):
                    change = [self._values(self._collected(each).coefficients) for each in (*new, *map(neg, old))]
                    if any(_cancels(each, change, is_equation) for each in near):
                        yield edit

    def _collected(self, term: Term) -> Collected:
        if term not in self._known_sums:
            self._known_sums[term] = collected(term, self._deduction, self._may_be_fixed)
        return self._known_sums[term]

    def _remainders(self, gap: Collected, is_equation: bool, allowed: Set[Term]) -> Iterator[_Remainder]:
        self._draws = self._draws or [self._draw(each) for each in range(_DRAWS)]
        rows = [row for each in self._others if each in allowed for row in self._rows_of(each)]
        with suppress(Unexpanded):
            start = _Remainder(self._values(gap.coefficients))
            yield from _search(start, [each for each in rows if each.is_equation or not is_equation], is_equation)

    def _draw(self, number: int) -> Expansion:
        expansion = Expansion(self._deduction.parameters, frozenset(), (), self._seed + number)
        expansion.meet_most(self.about_parameters)
        return expansion

    def _values(self, coefficients: Coefficients) -> dict[Quantity, Floats]:
        found = {}
        for quantity, coefficient in coefficients.items():
            # One term of each sum stands for all.
            indices = {each.counter: 2 for each in quantity.ranges}
            if (key := (coefficient, len(indices))) not in self._known_values:
                self._known_values[key] = np.array([each.number(coefficient, indices) for each in self._draws])
            found[quantity] = self._known_values[key]
        return {quantity: each for quantity, each in found.items() if each.any()}

    def _rows_of(self, premise: Term) -> list[_Row]:
        if premise not in self._rows:
            self._rows[premise] = []
            for gap, is_equation, guards in self._gaps(premise):
                is_averaged = has_means([self._deduction.goal])
                for own in (gap, *([Apply("E", gap)] if is_averaged else ())):
                    with suppress(Unexpanded):
                        self._take(premise, self._collected(own), is_equation, guards)
        return self._rows[premise]

    def _take(self, premise: Term, gap: Collected, is_equation: bool, guards: list[Term]) -> None:
        if all(gap.coefficients != each.gap.coefficients for each in self._rows[premise]):
            self._rows[premise].append(_Row(premise, gap, is_equation, guards, self._values(gap.coefficients)))

    def _gaps(self, condition: Term) -> Iterator[tuple[Term, bool, list[Term]]]:
        """What it says is not negative or is 0, under conditions on parameters. One for all rounds is summed."""
        if condition.op == "and":
            yield from (own for each in conjuncts(condition) for own in self._gaps(each))
        elif isinstance(condition, Over) and condition.op == "ForAll":
            for gap, is_equation, guards in self._gaps(condition.body):
                own = [condition.with_parts(each, *condition.parts[1:]) for each in guards]
                yield Over("Sum", condition.index, gap, *condition.parts[1:]), is_equation, own
        elif condition.op == "or":
            *others, last = condition.parts
            if all(is_a_coefficient(each, self._deduction.parameters) for each in others):
                own = [each.parts[0] if each.op == "not" else ~each for each in others]
                yield from ((gap, is_equation, [*own, *guards]) for gap, is_equation, guards in self._gaps(last))
        elif condition.op in _SIGNS and all(each.type.is_number for each in condition.parts):
            yield _gap(condition), condition.op == "==", []


def _gap(relation: Term) -> Term:
    small, large = relation.parts[:: _SIGNS[relation.op]]
    return large - small


def _is_comparable(goal: Term) -> bool:
    return goal.op in ("<=", ">=", "==") and all(each.type.is_number for each in goal.parts)


def _addends(relation: Term) -> Counter[Term]:
    """Of its gap."""
    small, large = relation.parts[:: _SIGNS[relation.op]]
    return Counter([*addends(large), *map(neg, addends(small))])


def _search(start: _Remainder, rows: Sequence[_Row], is_equation: bool) -> Iterator[_Remainder]:
    """Best first. Each premise that is taken cancels a quantity that may not remain."""
    order = count()
    queue, seen = [(0, 0, next(order), start)], set[frozenset[tuple[int, Quantity]]]()
    for _ in range(_MOST_SUMS):
        if not queue:
            return
        yield (remainder := heapq.heappop(queue)[-1])
        left = remainder.unwanted(is_equation)
        fresh = [row for row in rows if all(row is not each for each, _, _ in remainder.taken)]
        stuck = [each for each in left if all(each not in row.values for row in fresh)]
        if len(remainder.taken) < _MOST_PREMISES and len(stuck) <= _MOST_WRONG:
            for each in filter(None, (_less(remainder, row, pivot) for row in fresh for pivot in left)):
                if (key := frozenset((id(row), pivot) for row, pivot, _ in each.taken)) not in seen:
                    seen.add(key)
                    wrong = len(each.unwanted(is_equation))
                    heapq.heappush(queue, (wrong + len(each.taken), wrong, next(order), each))


def _cancels(remainder: _Remainder, change: Sequence[dict[Quantity, Floats]], is_equation: bool) -> bool:
    """Whether the change leaves nothing of the quantities that it is about, and those are all that were wrong."""
    net: dict[Quantity, Floats] = {}
    for each in change:
        net = _sum(net, each)
    rest = _sum(remainder.values, net)
    return bool(net) and net.keys().isdisjoint(rest) and not _Remainder(rest).unwanted(is_equation)


def _sum(one: dict[Quantity, Floats], other: dict[Quantity, Floats]) -> dict[Quantity, Floats]:
    found = dict(one)
    for quantity, each in other.items():
        rest = found.pop(quantity, 0.0) + each
        rest[np.abs(rest) <= _TOLERANCE * np.abs(each)] = 0
        found |= {quantity: rest} if rest.any() else {}
    return found


def _less(remainder: _Remainder, row: _Row, pivot: Quantity) -> _Remainder | None:
    own = row.values.get(pivot)
    if own is None or not (own.min() > 0 or own.max() < 0):
        return None
    weight = remainder.values[pivot] / own
    if np.abs(weight).max() > _HEAVIEST or (not row.is_equation and weight.min() < 0):
        return None
    values = _sum(remainder.values, {quantity: -weight * each for quantity, each in row.values.items()})
    return _Remainder(values, (*remainder.taken, (row, pivot, weight)))


def _comparison(gap: Collected, found: _Remainder, is_equation: bool) -> Comparison | None:
    """The same sum in terms. Whatever the floats said, these claims give the goal."""
    rest, claims = gap.coefficients, list[Term]()
    rows = [row for row, _, _ in found.taken]
    partial = gap.partial.union(*(each.gap.partial for each in rows))
    for row, pivot, values in found.taken:
        above, below = _tidied(rest.get(pivot, ZERO)), _tidied(row.gap.coefficients[pivot])
        number = Fraction(values[0]).limit_denominator(1000)
        weight: Term = Number(number)
        if not np.allclose(values, float(number), rtol=_TOLERANCE, atol=0):
            weight = above / below
            if not weight.free.isdisjoint(each.counter for each in pivot.ranges):
                return None
            if not partial.isdisjoint(subterms(weight)):  # it is defined if the sums have a term
                claims += [each.high >= each.low for each in pivot.ranges]
            claims.append(below > ZERO if row.values[pivot][0] > 0 else below < ZERO)
        claims += [*row.guards, *([] if row.is_equation else [weight >= ZERO])]
        rest = added([rest, scaled(row.gap.coefficients, -weight)])
    for quantity, coefficient in rest.items():
        if (own := _tidied(coefficient)) != ZERO:
            may_remain = quantity.is_a_size and not is_equation and quantity in found.values
            claims.append(_in_ranges(own >= ZERO if may_remain else Apply("==", own, ZERO), quantity))
    fixed = gap.fixed.union(*(each.gap.fixed for each in rows))
    return Comparison(list(dict.fromkeys(each.premise for each in rows)), list(dict.fromkeys(claims)), fixed)


def _tidied(coefficient: Term) -> Term:
    return from_linear_form(linear_form(coefficient))


def _in_ranges(claim: Term, quantity: Quantity) -> Term:
    """In all of them, since it need not be defined where an inner sum is empty."""
    if claim.free.isdisjoint(each.counter for each in quantity.ranges):
        return claim
    for counter, low, high in quantity.ranges:
        claim = Over("ForAll", counter, claim, low, high)
    return claim
