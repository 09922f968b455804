"""Small changes to a claim, of the kinds that slips are made of."""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import permutations

from ..core.linear import from_linear_form, linear_form
from ..core.operations import Form, form_of
from ..core.ops.spectra import pd
from ..core.statement import Statement
from ..core.terms import ONE, ZERO, Apply, Item, Name, Number, Over, Term
from ..core.traverse import rewrite, subterms, unused_name
from ..core.types import Type
from .explanation import Threshold
from .sides import has_scalar_sides

Change = tuple[Term, Term]

_WEAKER = {"==": ("<=", ">="), "<": ("<=",), ">": (">=",)}
_FAR = 1000  # a range that was tried this far has no end
_FAIR_SHARE = 0.2
_FEWEST_INTEGERS = 3
_NARROWEST = 0.1  # of a part of a range that has no end
_USUAL_RATE = 0.99  # rates of decay lie in a narrow range below 1


def relations(statement: Statement) -> Iterator[Term]:
    """An equation as a bound, or a strict bound as one that is not."""
    if (relation := statement.relation) is not None and has_scalar_sides(statement):
        yield from (Apply(op, *relation.parts) for op in _WEAKER.get(relation.op, ()))


def shifts(statement: Statement) -> Iterator[Term]:
    """An index, a limit or an exponent moved by one: wherever its term stands, and then on one side alone."""
    goal = statement.goal
    counters = {name for name, each in statement.variables.items() if each.type == Type.INT}
    counters |= {each.index for each in subterms(goal) if isinstance(each, Over)}
    for term in subterms(goal):
        is_power = term.op == "**" and not counters.isdisjoint(term.parts[1].free)
        positions = (
            ()
            if form_of(term) == Form.ARRAY or "among" in (e.op for e in term.parts)
            else (1, 2)
            if isinstance(term, Over)
            else (1,)
            if is_power or isinstance(term, Item)
            else ()
        )
        for position, step in ((each, step) for each in positions for step in (1, -1)):
            parts = list(term.parts)
            parts[position] = _plus(parts[position], step)
            change = term, term.with_parts(*parts)
            goals = [_swapped(goal, change)]
            if statement.relation is not None:
                left, right = goal.parts
                goals += [
                    goal.with_parts(_swapped(left, change), right),
                    goal.with_parts(left, _swapped(right, change)),
                ]
            changed = (each for each in dict.fromkeys(goals) if each != goal and len(set(each.parts)) > 1)
            yield from (each for each in changed if _empty_ranges(each) <= _empty_ranges(goal))


def _empty_ranges(goal: Term) -> int:
    """How many of its sums and the like never have a term."""
    spans = (linear_form(each.high - each.low) for each in subterms(goal) if isinstance(each, Over))
    return sum(form.keys() == {ONE} and form[ONE] < 0 for form in spans)


def _plus(index: Term, step: int) -> Term:
    form = linear_form(index)
    shift = form.pop(ONE, Fraction(0)) + step
    rest = from_linear_form(form)
    return Number(shift) if not form else rest if not shift else rest + shift if shift > 0 else rest - -shift


def _swapped(term: Term, change: Change) -> Term:
    return rewrite(term, dict([change]).get)


def outside(threshold: Threshold) -> Iterator[Term]:
    """Conditions that keep a name out of the range in which the claim fails, and leave it a range of some use."""
    name, step = Name(threshold.name), int(threshold.is_integer)
    if threshold.high is not None and _is_roomy(threshold, threshold.high + step, threshold.tried[1]):
        edge = Fraction(repr(threshold.high)) + step
        yield from [name >= edge] if step else [name >= edge, name > edge, *(name >= e for e in _past(edge, 1))]
    if threshold.low is not None and _is_roomy(threshold, threshold.tried[0], threshold.low - step):
        edge = Fraction(repr(threshold.low)) - step
        yield from [name <= edge] if step else [name <= edge, name < edge, *(name <= e for e in _past(edge, -1))]


def _is_roomy(threshold: Threshold, low: float, high: float) -> bool:
    """Whether this part of the range that was tried is more than a sliver. A bound for T <= 16 is of no use."""
    first, last = threshold.tried
    if high == last >= _FAR:
        return True
    if threshold.is_integer:
        start = max(first, 0) if last > 0 else first  # lengths below 0 are no room
        return high - max(low, start) >= max(_FEWEST_INTEGERS - 1, _FAIR_SHARE * (last - start))
    if last - first >= _FAR:
        return low == first <= -_FAR or high - low >= _NARROWEST
    return high - low >= _FAIR_SHARE * (last - first) or low <= _USUAL_RATE < high <= 1


def _past(edge: Fraction, direction: int) -> Iterator[Fraction]:
    """Short decimals just beyond it, since the edge was found in floats and may lie on the failing side."""
    for digits in (2, 1) if edge else ():
        unit = Fraction(10) ** (math.floor(math.log10(abs(edge))) + 1 - digits)
        yield direction * (direction * edge // unit + 1) * unit


def simple_conditions(statement: Statement) -> Iterator[Term]:
    """Signs, comparisons with 1, definiteness, and comparisons between two names."""
    numbers = {name: each for name, each in statement.variables.items() if each.type in (Type.INT, Type.REAL)}
    index = unused_name("s", frozenset({*statement.variables, *statement.definitions}))
    for op, limit in ((">=", ZERO), (">", ZERO), ("<=", ONE), ("<", ONE), (">=", ONE), (">", ONE)):
        for name, each in numbers.items():
            if each.type == Type.INT and "<" in op:  # that leaves a count one value
                continue
            if not each.spans:
                yield Apply(op, Name(name), limit)
            elif len(each.spans) == 1:
                yield Over("ForAll", index, Apply(op, Name(name)[Name(index)], limit), *each.spans[0])
    for name, each in statement.variables.items():
        if each.is_symmetric and not each.spans:
            yield from (Name(name) >> ZERO, pd(Name(name)))
        elif each.type == Type.VECTOR and each.shape and not each.spans:
            yield Name(name) >= ZERO
    for one, other in permutations((each for each in numbers.values() if each.length is None), 2):
        if one.type == other.type:
            yield Name(one.name) <= Name(other.name)


def interior(condition: Term) -> Term:
    """The condition without its boundary. Beside x >= 1, the further x <= 1 has nothing else."""
    if isinstance(condition, Over):
        return condition.with_parts(interior(condition.body), *condition.parts[1:])
    is_closed = condition.op in ("<=", ">=") and not any(each.type.is_array for each in condition.parts)
    return Apply(condition.op[0], *condition.parts) if is_closed else condition
