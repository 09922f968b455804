"""A term as a sum of quantities, such as squares and their means, each with a coefficient made of parameters."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Set
from functools import reduce
from operator import mul
from typing import NamedTuple

from ..claims.premises import Deduction
from ..core.linear import constant, from_linear_form, linear_form
from ..core.terms import ONE, Apply, Bind, Call, Name, Number, Over, Term
from ..core.traverse import operands, substitute, subterms, unused_name


class Range(NamedTuple):
    counter: str
    low: Term
    high: Term


class Quantity(NamedTuple):
    """The term, summed over the ranges. Its coefficient stands inside those sums."""

    term: Term
    ranges: tuple[Range, ...] = ()  # the innermost first

    @property
    def is_a_size(self) -> bool:
        """So it is not negative."""
        term = self.term.parts[0] if self.term.op == "E" else self.term
        return term == ONE or term.op in ("norm", "Abs") or (term.op == "**" and term.parts[1] == Number(2))


Coefficients = dict[Quantity, Term]


class Collected(NamedTuple):
    coefficients: Coefficients
    fixed: frozenset[str]  # the parameters that were taken out of a mean, though they are not known to be constant
    partial: frozenset[Term]  # what is in a coefficient, and need not be defined where its sum is empty


def collected(term: Term, deduction: Deduction, may_be_fixed: Set[str]) -> Collected:
    collector = _Collector(deduction, may_be_fixed, frozenset[str]().union(term.free, deduction.letters))
    return Collected(collector.of(term, False, frozenset()), frozenset(collector.fixed), frozenset(collector.partial))


def added(parts: Iterable[Coefficients]) -> Coefficients:
    found: Coefficients = {}
    for quantity, coefficient in (each for part in parts for each in part.items()):
        found[quantity] = found[quantity] + coefficient if quantity in found else coefficient
    return found


def scaled(coefficients: Coefficients, factor: Term) -> Coefficients:
    return {quantity: factor if each == ONE else factor * each for quantity, each in coefficients.items()}


def is_a_coefficient(term: Term, parameters: Set[str]) -> bool:
    return all(
        not (each.type.is_array or each.op == "E" or isinstance(each, Bind))
        and (not isinstance(each, Name) or each.type.is_whole or each.name in parameters)
        for each in subterms(term)
    )


class _Collector:
    def __init__(self, deduction: Deduction, may_be_fixed: Set[str], taken: frozenset[str]) -> None:
        self._deduction, self._taken = deduction, taken
        self._constant_parameters = deduction.parameters & (deduction.fixed | may_be_fixed)
        self.fixed: set[str] = set()
        self.partial: set[Term] = set()

    def of(self, term: Term, is_averaged: bool, bound: frozenset[str]) -> Coefficients:
        def within(part: Term) -> Coefficients:
            return self.of(part, is_averaged, bound)

        if self._is_a_coefficient(term, is_averaged, bound):
            return {Quantity(ONE): self._taken_out(term, is_averaged, bound)}
        if term.op == "+":
            return added(map(within, term.parts))
        if term.op == "neg":
            return {quantity: -each for quantity, each in within(term.parts[0]).items()}
        if term.op == "E":
            return self.of(term.parts[0], True, bound)
        if term.op == "/" and self._is_a_coefficient(term.parts[1], is_averaged, bound):
            return scaled(within(term.parts[0]), self._taken_out(ONE / term.parts[1], is_averaged, bound))
        factors = list(_factors(term))
        if numbers := [each for each in factors if self._is_a_coefficient(each, is_averaged, bound)]:
            rest = reduce(mul, (each for each in factors if each not in numbers))
            return scaled(within(rest), self._taken_out(reduce(mul, numbers), is_averaged, bound))
        is_a_sum = isinstance(term, Over) and term.op == "Sum"
        if is_a_sum and all(self._is_a_coefficient(each, is_averaged, bound) for each in term.parts[1:]):
            assert isinstance(term, Over)
            self._taken_out(term.low + term.high, is_averaged, bound)
            inner = self.of(term.body, is_averaged, bound | {term.index})
            return added(self._summed(term, *each) for each in inner.items())
        own = _in_order(term)
        return {Quantity(Apply("E", own) if is_averaged and not self._is_constant(term, bound) else own): ONE}

    def _summed(self, over: Over, quantity: Quantity, coefficient: Term) -> Coefficients:
        limits = (each for _, low, high in quantity.ranges for each in (low, high))
        is_apart = not any(over.index in each.free for each in (quantity.term, *limits))
        if is_apart and coefficient.free.isdisjoint(each.counter for each in quantity.ranges):
            return {quantity: over.with_parts(coefficient, over.low, over.high)}
        counter = unused_name(f"summed_{len(quantity.ranges) + 1}", self._taken)

        def renamed(term: Term) -> Term:
            return substitute(term, {over.index: Name(counter, over.variable.type)})

        ranges = (Range(each, renamed(low), renamed(high)) for each, low, high in quantity.ranges)
        own = Quantity(renamed(quantity.term), (*ranges, Range(counter, over.low, over.high)))
        return {own: renamed(coefficient)}

    def _is_a_coefficient(self, term: Term, is_averaged: bool, bound: frozenset[str]) -> bool:
        parameters = self._deduction.parameters
        if not is_averaged:
            return is_a_coefficient(term, parameters)
        return is_a_coefficient(term, parameters) and self._random_names(term, bound) <= self._constant_parameters

    def _taken_out(self, coefficient: Term, is_averaged: bool, bound: frozenset[str]) -> Term:
        self.fixed |= self._random_names(coefficient, bound) if is_averaged else set()
        self.partial.update(filter(_is_partial, subterms(coefficient)) if bound else ())
        return coefficient

    def _is_constant(self, term: Term, bound: frozenset[str]) -> bool:
        return not self._random_names(term, bound)

    def _random_names(self, term: Term, bound: frozenset[str]) -> set[str]:
        """Those by which it may differ between outcomes."""
        if term.op == "E" or (term in self._deduction.known and bound.isdisjoint(term.free)):
            return set()
        if isinstance(term, Name):
            is_fixed = term.type.is_whole or (term.name in self._deduction.fixed and term.name not in bound)
            return set() if is_fixed else {term.name}
        bound |= {term.index} if isinstance(term, Over) else {term.bound} if isinstance(term, Bind) else set()
        return {name for each in term.parts for name in self._random_names(each, bound)}


def _factors(term: Term) -> Iterator[Term]:
    is_of_numbers = term.op == "*" and all(each.type.is_number for each in term.parts)
    yield from (own for each in term.parts for own in _factors(each)) if is_of_numbers else (term,)


def _is_partial(term: Term) -> bool:
    if isinstance(term, Over) and term.op == "Sum":
        return not term.has_whole_limits
    if term.op in ("/", "**"):
        value = constant(term.parts[1])
        return not value or (term.op == "**" and (value < 0 or value.denominator > 1))
    return bool(operands(term)) and not isinstance(term, Call) and term.op not in ("+", "neg", "*")


def _in_order(term: Term) -> Term:
    """The same for |u - v| and |v - u|, and for <u, v> and <v, u>."""
    if term.op == "**":
        return term.with_parts(_in_order(term.parts[0]), term.parts[1])
    if term.op == "inner":
        return term.with_parts(*sorted(term.parts, key=str))
    if term.op != "norm" or len(term.parts) > 1:
        return term
    form = sorted(linear_form(term.parts[0]).items(), key=lambda each: str(each[0]))
    if not form or not all(each.type == term.parts[0].type for each, _ in form):
        return term
    return term.with_parts(from_linear_form({each: weight if form[0][1] > 0 else -weight for each, weight in form}))
