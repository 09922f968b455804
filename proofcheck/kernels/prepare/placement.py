"""How to sample inside the hypotheses: an order of the variables, each bounded in terms of those before it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial

from ...core.linear import constant, folded, linear_form, offset
from ...core.operations import binder_of
from ...core.ops.logic import MIRRORED, NEGATED, RELATIONS, And
from ...core.terms import ONE, ZERO, Apply, Item, Name, Number, Over, Term
from ...core.traverse import conjuncts, substitute, subterms
from ...core.types import Type
from .bounds import BRANCH, Bound, solve
from .inline import Inlined

POSITION = Name("#position", Type.INT)  # of the term of a sequence that is being placed
_MOST_PAIRED = 4


@dataclass(frozen=True)
class Adjustment:
    """Moves a whole sequence or vector onto a relation, such as Sum(p[i]) == 1."""

    op: str  # "+" or "*"
    amount: Term
    unless: Term | None  # an inequality that needs no adjustment where it holds


@dataclass
class Placement:
    name: str
    bounds: list[Bound] = field(default_factory=list)
    adjustments: list[Adjustment] = field(default_factory=list)


@dataclass(frozen=True)
class _Constraint:
    relation: Apply
    span: Over | None
    names: frozenset[str]


def plan(inlined: Inlined, sizes: frozenset[str]) -> list[Placement]:
    """Works backwards: the variable placed last is one that can answer for all that mentions it."""
    conditions = list(inlined.hypotheses)
    if isinstance(inlined.goal, Apply) and inlined.goal.op == "!=":
        conditions.append(Apply("==", *inlined.goal.parts))
    constraints: list[_Constraint] = []
    waiting = [name for name in inlined.variables if name not in sizes]
    solved: dict[tuple[str, _Constraint], list[Bound]] = {}
    adjusted: dict[tuple[str, _Constraint], bool] = {}

    def require(condition: Term) -> None:
        for relation, span in _relations(condition):
            each = _Constraint(relation, span, frozenset(inlined.inputs(relation if span is None else span)) - sizes)
            constraints.append(each)
            for name in each.names:
                solved[name, each] = _bounds(inlined, name, each)
                adjusted[name, each] = _is_adjustable(inlined, name, each)

    for condition in conditions:
        require(condition)

    def unfitness(name: str) -> tuple[int, int, int, int]:
        own = [each for each in constraints if name in each.names]
        coupled = [each for each in own if len(each.names) > 1]
        left = [each for each in coupled if not solved[name, each] and not adjusted[name, each]]
        equalities = [each for each in coupled if each.relation.op == "=="]
        if any(solved[name, each] for each in equalities):  # its value is then fixed, whatever bounds it has
            left += [each for each in coupled if each not in equalities and each not in left]
        lost = sum(each in left for each in equalities) + max(0, len(equalities) - 1)
        return lost, len(left), len(own) - len(coupled), -waiting.index(name)

    placements = []
    while waiting:
        name = min(waiting, key=unfitness)
        own = [each for each in constraints if name in each.names]
        bounds = [bound for each in own for bound in solved[name, each]]
        whole = [each.relation for each in own if not solved[name, each] and adjusted[name, each]]
        placements.append(Placement(name, bounds, _adjustments(inlined, name, whole, bool(bounds))))
        waiting.remove(name)
        constraints[:] = [each for each in constraints if name not in each.names]
        for condition in _room(bounds, sizes) if name not in inlined.lengths else ():
            require(condition)
    return placements[::-1]


def _room(bounds: list[Bound], sizes: frozenset[str]) -> Iterator[Term]:
    """What the earlier variables must meet to leave this one an interval. Sizes are taken to be positive."""
    lows, highs = [], []
    for bound in bounds[:_MOST_PAIRED]:
        if bound.side is not None and bound.centre is None and BRANCH.name not in bound.value.free:
            sign = constant(substitute(bound.side, dict.fromkeys(sizes, Number(10**6)))) or 0
            lows += [bound.value] if sign > 0 else []
            highs += [bound.value] if sign < 0 else []
    return (low <= high for low in lows for high in highs)


def _relations(condition: Term, span: Over | None = None) -> Iterator[tuple[Apply, Over | None]]:
    """The comparisons that a condition implies, each with the ForAll that it stands under."""
    for part in conjuncts(condition):
        match part:
            case Over("ForAll", body) if span is None:
                yield from _relations(body, part)
            case Apply("not", (Apply(op, sides),)) if op in RELATIONS:
                yield from _relations(Apply(NEGATED[op], *sides), span)
            case Apply(">" | ">=" as op, (left, right)):
                yield from _relations(Apply(MIRRORED[op], right, left), span)
            case Apply("<" | "<=" as op, (left, right)) if _is_extreme(left, "Max", span):
                yield from _relations(_of_each(left, partial(Apply, op), right), span)
            case Apply("<" | "<=" as op, (left, right)) if _is_extreme(right, "Min", span):
                yield from _relations(_of_each(right, partial(Apply, MIRRORED[op]), left), span)
            case Apply(op) if op in RELATIONS:
                yield part, None if span is None else Over("ForAll", span.index, part, span.low, span.high)


def _is_extreme(term: Term, op: str, span: Over | None) -> bool:
    return binder_of(term).joins == op and span is None if isinstance(term, Over) else term.op == op


def _of_each(extreme: Term, related: Callable[[Term, Term], Term], other: Term) -> Term:
    if isinstance(extreme, Over):
        return Over("ForAll", extreme.index, related(extreme.body, other), extreme.low, extreme.high)
    return And(*(related(each, other) for each in extreme.parts))


def _bounds(inlined: Inlined, name: str, constraint: _Constraint) -> list[Bound]:
    relation, span = constraint.relation, constraint.span
    unknown = inlined.names[name]
    if name not in inlined.lengths:
        hidden = any(name in inlined.inputs(Name(table)) for table in relation.free & inlined.tables.keys())
        return [] if span is not None or hidden else solve(relation, unknown)
    indices = [term.index for term in subterms(relation) if isinstance(term, Item) and term.name == name]
    if span is None:
        fixed = [index for index in indices if index.free <= inlined.variables.keys() - {name}]
        if not fixed or len(fixed) < len(indices):
            return []
        last = max(fixed, key=lambda index: (bool(index.free), linear_form(index).get(ONE, 0)))
        active = Apply("==", POSITION, last)
        return [replace(bound, active=active) for bound in solve(relation, unknown[last])]
    return _bounds_over(span, relation, unknown, indices, inlined.lengths[name])


def _bounds_over(span: Over, relation: Apply, sequence: Name, indices: list[Term], length: Term) -> list[Bound]:
    """On each term of the sequence, from a relation under a ForAll."""
    shifts = {shift: index for index in indices if (shift := offset(index, span.index)) is not None}
    if not shifts or sequence.name in span.low.free | span.high.free:
        return []
    shift = max(shifts)
    at = {span.index: POSITION - shift if shift else POSITION}
    covers_all = constant(span.low + shift) == 1 and constant(span.high + shift - length) == 0
    within = None if covers_all else (span.low <= at[span.index]) & (at[span.index] <= span.high)
    return [
        Bound(
            substitute(bound.value, at),
            None if bound.side is None else substitute(bound.side, at),
            bound.strict,
            None if bound.centre is None else substitute(bound.centre, at),
            within,
        )
        for bound in solve(relation, sequence[shifts[shift]])
    ]


def _is_adjustable(inlined: Inlined, name: str, constraint: _Constraint) -> bool:
    is_whole = name in inlined.lengths or inlined.is_vector(name)
    if not is_whole or constraint.span is not None or constraint.relation.op == "!=":
        return False
    return bool(_adjustments(inlined, name, [constraint.relation], bounded=False))


def _adjustments(inlined: Inlined, name: str, relations: list[Apply], bounded: bool) -> list[Adjustment]:
    """Shifts onto sums that are zero, then one scaling, which keeps them zero."""
    shifts, scalings = [], []
    for relation in sorted(relations, key=lambda each: each.op != "=="):
        moving, fixed = sorted(relation.parts, key=lambda side: name not in inlined.inputs(side))
        degree = _degree(inlined, moving, name)
        if name in inlined.inputs(fixed) or degree is None or constant(degree) == 0:
            continue
        unless = None if relation.op == "==" else relation
        if constant(fixed) != 0 and not moving.type.is_array:
            scalings.append(Adjustment("*", (fixed / moving) ** (1 / degree), unless))
        elif unless is None and not bounded and (slope := _slope(moving, name)) is not None and slope.type.is_number:
            shifts.append(Adjustment("+", (fixed - moving) / slope, None))
    return [*shifts[:1], *scalings[:1]]


def _slope(term: Term, name: str) -> Term | None:
    """Of a weighted sum of the sequence's terms: the sum of the weights."""
    match term:
        case Item(sequence) if sequence == name:
            return ONE
        case Over("Sum", body, _, low, high) if (inside := _slope(body, name)) is not None:
            return term.with_parts(inside, low, high)
        case Apply("*" | "/" as op, (left, right)) if name not in right.free:
            return None if (inside := _slope(left, name)) is None else Apply(op, inside, right)
        case Apply("*", (left, right)) if name not in left.free:
            return None if (inside := _slope(right, name)) is None else left * inside
    return None


def _degree(inlined: Inlined, term: Term, name: str) -> Term | None:
    """The k for which scaling the variable by c > 0 scales the term by c**k."""
    if name not in inlined.inputs(term):
        return ZERO
    if isinstance(term, Name | Item):
        return ONE if term.name == name else None
    degrees = [degree for part in term.parts if (degree := _degree(inlined, part, name)) is not None]
    if len(degrees) < len(term.parts):
        return None
    match term:
        case Over(op, _, index, low, high) if index not in degrees[0].free:
            return degrees[0] * (high - low + 1) if op == "Product" else degrees[0]
        case Apply("+" | "neg" | "Abs" | "norm" | "Min" | "Max"):
            return degrees[0] if all(constant(each - degrees[0]) == 0 for each in degrees) else None
        case Apply("*" | "inner"):
            return folded(degrees[0] + degrees[1])
        case Apply("/"):
            return folded(degrees[0] - degrees[1])
        case Apply("sqrt"):
            return folded(degrees[0] / 2)
        case Apply("**", (_, exponent)) if name not in inlined.inputs(exponent):
            return folded(degrees[0] * exponent)
    return None
