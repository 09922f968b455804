"""The comparisons that the hypotheses imply, and the bounds that one puts on a variable or on its elements."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from ...core.coordinates import by_entries
from ...core.definitions import Variable
from ...core.linear import constant, linear_form, offset
from ...core.operations import binder_of
from ...core.ops.logic import MIRRORED, NEGATED, RELATIONS, And
from ...core.terms import ONE, Apply, Item, Name, Over, Term
from ...core.traverse import conjuncts, substitute, subterms
from ...core.types import Type
from .bounds import Bound, solve
from .inline import Inlined

Spans = tuple[Over, ...]


def position(axis: int) -> Name:
    """An index of the element that is being placed."""
    return Name(f"#position{axis}", Type.INT)


@dataclass(frozen=True)
class Constraint:
    """A relation under these ForAlls, of which the outermost comes first."""

    relation: Apply
    spans: Spans
    names: frozenset[str]


def relations(condition: Term, spans: Spans = ()) -> Iterator[tuple[Apply, Spans]]:
    """With the smaller side first."""
    for part in conjuncts(condition):
        match part:
            case Over("ForAll", body, index) if all(index != each.index for each in spans):
                yield from relations(body, (*spans, part))
            case Apply("not", (Apply(op, sides),)) if op in RELATIONS:
                yield from relations(Apply(NEGATED[op], *sides), spans)
            case Apply(">" | ">=" as op, (left, right)):
                yield from relations(Apply(MIRRORED[op], right, left), spans)
            case Apply("<" | "<=" as op, (left, right)) if _is_extreme(left, "Max", right):
                yield from relations(_of_each(left, partial(Apply, op), right), spans)
            case Apply("<" | "<=" as op, (left, right)) if _is_extreme(right, "Min", left):
                yield from relations(_of_each(right, partial(Apply, MIRRORED[op]), left), spans)
            case Apply(op) if op in RELATIONS:
                yield part, spans


def flat_relations(relation: Apply, spans: Spans, flatten: Callable[[Term], Term]) -> Iterator[tuple[Apply, Spans]]:
    """Of a relation that may be about arrays."""
    is_of_arrays = relation.op == "==" and any(each.type.is_array for each in relation.parts)
    own = tuple(Over("ForAll", each.index, ONE > ONE, flatten(each.low), flatten(each.high)) for each in spans)
    return relations(flatten(by_entries(relation) if is_of_arrays else relation), own)


def _is_extreme(term: Term, op: str, other: Term) -> bool:
    if isinstance(term, Over):
        is_spectral = term.body.op in ("at", "sqrt") and any(each.op == "eigenvalues" for each in subterms(term))
        return binder_of(term).joins == op and term.index not in other.free and not is_spectral
    return term.op == op


def _of_each(extreme: Term, related: Callable[[Term, Term], Term], other: Term) -> Term:
    if isinstance(extreme, Over):
        return Over("ForAll", extreme.index, related(extreme.body, other), extreme.low, extreme.high)
    return And(*(related(each, other) for each in extreme.parts))


@dataclass(frozen=True)
class Located:
    """How the ForAlls' indices follow from the position of an element, and where a constraint applies to it."""

    values: Mapping[str, Term]
    active: Term | None


def located(
    variable: Variable, indices: Mapping[int, Term], constraint: Constraint, known: frozenset[str]
) -> Located | None:
    """For the elements with these indices on some axes. Only the `known` names may stand in one beside a ForAll's."""
    values: dict[str, Term] = {}
    needs, open = [], {each.index: each for each in constraint.spans}
    for axis, index in indices.items():
        name = next((each for each in index.free if each in open and each not in values), None)
        if name is not None and (shift := offset(index, name)) is not None:
            values[name], span, (low, high) = (
                position(axis) - shift if shift else position(axis),
                open[name],
                variable.axes[axis],
            )
            if constant(span.low + shift - low) != 0 or constant(span.high + shift - high) != 0:
                needs += [span.low <= span.variable, span.variable <= span.high]
        else:
            needs.append(Apply("==", position(axis), index))
    positions = {position(axis).name for axis in indices}
    if (
        any(not each.free <= known | positions | values.keys() for each in needs)
        or constraint.relation.free & open.keys() - values.keys()
    ):
        return None
    return Located(values, substitute(And(*needs), values) if needs else None)


def items_of(name: str, relation: Term) -> list[Item]:
    return [each for each in subterms(relation) if isinstance(each, Item) and each.name == name]


def bounds_on(inlined: Inlined, name: str, constraint: Constraint) -> list[Bound]:
    relation, variable = constraint.relation, inlined.variables[name]
    if not variable.spans:
        hidden = any(name in inlined.inputs(Name(table)) for table in relation.free & inlined.tables.keys())
        return [] if constraint.spans or hidden else solve(relation, inlined.names[name])
    items, known = items_of(name, relation), frozenset(inlined.variables) - {name}
    usable = {
        item: at for item in items if (at := located(variable, dict(enumerate(item.parts[1:])), constraint, known))
    }
    if not usable or (not constraint.spans and len(usable) < len(items)):
        return []
    last = max(usable, key=lambda item: _lateness(item.parts[1:]))
    at = usable[last]

    def placed(term: Term | None) -> Term | None:
        return None if term is None else substitute(term, at.values)

    return [
        replace(
            each,
            value=substitute(each.value, at.values),
            side=placed(each.side),
            centre=placed(each.centre),
            active=at.active,
        )
        for each in solve(relation, last)
    ]


def _lateness(indices: Sequence[Term]) -> list[tuple[bool, object]]:
    return [(bool(each.free), linear_form(each).get(ONE, 0)) for each in indices]
