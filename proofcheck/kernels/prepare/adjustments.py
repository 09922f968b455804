"""Moving a whole sequence or array, or a slice of one, onto a relation."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ...core.definitions import Variable
from ...core.linear import constant, folded, from_linear_form, linear_form
from ...core.ops.arrays import dim
from ...core.ops.matrices import eye, trace, transpose
from ...core.ops.piecewise import Max
from ...core.ops.spectra import eig_max, polar, sqrtm
from ...core.terms import ONE, ZERO, Apply, Item, Name, Number, Over, Term
from ...core.traverse import substitute, subterms
from ...core.types import Type
from .constraints import Constraint, Located, items_of, located, position
from .flat import UNDEFINED
from .inline import Inlined

INSET = Name("#inset", Type.REAL)  # the share of an interval by which a point keeps off its ends


@dataclass(frozen=True)
class Adjustment:
    """Such as the one onto Sum(p[i]) == 1. With `axes`, each slice with fixed positions on those has its own."""

    op: str  # "+", "*", or "=" for a matrix that takes the place of the raw one
    amount: Term
    unless: Term | None = None  # an inequality that needs no adjustment where it holds
    axes: tuple[int, ...] = ()
    active: Term | None = None  # the condition on those positions for it to apply


def _slice(inlined: Inlined, name: str, constraint: Constraint) -> tuple[tuple[int, ...], Located] | None:
    """The axes on which the relation sees one position at a time. There must be others."""
    variable, items = inlined.variables[name], items_of(name, constraint.relation)
    if not constraint.spans:
        return ((), Located({}, None)) if variable.spans or inlined.is_vector(name) else None
    bound = {each.index for each in constraint.spans}
    indices = {
        axis: index
        for axis, index in enumerate(items[0].parts[1:] if items else ())
        if index.free & bound and all(each.parts[1 + axis] == index for each in items)
    }
    at = located(variable, indices, constraint, frozenset(inlined.variables) - {name})
    return (tuple(indices), at) if at and 0 < len(indices) < len(variable.spans) else None


def adjustments(inlined: Inlined, name: str, constraints: Sequence[Constraint], bounded: bool) -> list[Adjustment]:
    """For each kind of slice, a shift onto a sum that is zero, then one scaling, which keeps it zero."""
    found: dict[tuple[bool, tuple[int, ...]], Adjustment] = {}
    for constraint in sorted(constraints, key=lambda each: each.relation.op != "=="):
        if constraint.relation.op == "!=" or (part := _slice(inlined, name, constraint)) is None:
            continue
        axes, at = part
        relation = substitute(constraint.relation, at.values)
        moving, fixed = sorted(relation.parts, key=lambda side: name not in inlined.inputs(side))
        degree = _degree(inlined, moving, name)
        if name in inlined.inputs(fixed) or degree is None or constant(degree) == 0:
            continue
        unless = None if relation.op == "==" else relation
        if constant(fixed) != 0 and not moving.type.is_array:
            found.setdefault((True, axes), Adjustment("*", (fixed / moving) ** (1 / degree), unless, axes, at.active))
        elif unless is None and not bounded and (slope := _slope(moving, name)) is not None and slope.type.is_number:
            found.setdefault((False, axes), Adjustment("+", (fixed - moving) / slope, None, axes, at.active))
    return [found[key] for key in sorted(found)]


class MatrixBound(NamedTuple):
    """On a matrix or on each term of a sequence: `limit << matrix` for the side 1, the reverse for -1, and
    orthonormal rows or columns for 0."""

    matrix: Term
    side: int
    limit: Term
    active: Term | None


def is_about_a_spectrum(relation: Term) -> bool:
    if relation.op == "==":
        return any(_is_gram(one) and other.op == "eye" for one, other in (relation.parts, relation.parts[::-1]))
    return relation.op in ("<", "<=") and (relation.parts[0].op == "eig_max" or relation.parts[1].op == "eig_min")


def _is_gram(term: Term) -> bool:
    return term.op == "@" and any(
        one.op == "transpose" and one.parts == (other,) for one, other in (term.parts, term.parts[::-1])
    )


def matrix_bounds(variable: Variable, constraint: Constraint, inlined: Inlined) -> Iterator[MatrixBound]:
    """From a relation that `is_about_a_spectrum`, before it is flattened."""
    relation, (small, large) = constraint.relation, constraint.relation.parts
    own = [
        e
        for e in subterms(relation)
        if isinstance(e, Name | Item) and e.name == variable.name and e.type == Type.MATRIX
    ]
    for matrix in own[-1:]:
        at = located(variable, dict(enumerate(matrix.parts[1:])), constraint, frozenset(inlined.variables))
        if at is None:
            continue
        placed = Item(matrix.parts[0], *map(position, range(len(variable.spans)))) if variable.spans else matrix
        if relation.op == "==":
            yield MatrixBound(placed, 0, ZERO, at.active)
            continue
        unit = eye(dim(matrix))
        semidefinite = large.parts[0] - small * unit if large.op == "eig_min" else large * unit - small.parts[0]
        form = linear_form(semidefinite)
        if (weight := form.pop(matrix, 0)) and not any(
            matrix in set(subterms(each)) for each in map(_without_sizes, form)
        ):
            limit = substitute(Number(-1 / weight) * from_linear_form(form), at.values)
            yield MatrixBound(placed, 1 if weight > 0 else -1, limit, at.active)


def _without_sizes(term: Term) -> Term:
    return ONE if term.op == "dim" else term.with_parts(*map(_without_sizes, term.parts))


def onto_bounds(bounds: Sequence[MatrixBound], stored: Callable[[Term], Term]) -> list[Adjustment]:
    """The raw matrix R gives the semidefinite R @ transpose(R), whose rank is low if R's is."""
    if not bounds:
        return []
    limits: Mapping[int, Term] = {each.side: each.limit for each in reversed(bounds)}
    raw = bounds[0].matrix
    gram = raw @ transpose(raw)
    gram += INSET * trace(gram) * eye(dim(raw))
    if 0 in limits:
        value = polar(raw)
    elif len(limits) == 2:
        root = sqrtm(limits[-1] - limits[1] + 0 * eye(dim(raw)))
        value = limits[1] + root @ gram @ root / Max(ONE, (1 + INSET) * eig_max(gram))
    else:
        value = limits[1] + gram if 1 in limits else limits[-1] - gram
    return [Adjustment("=", stored(value), None, tuple(range(len(raw.parts[1:]))), bounds[0].active)]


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
    if term.op == "if" and term.parts[2].type is Type.ZERO:
        is_fixed = term.parts[2] == UNDEFINED or name not in inlined.inputs(term.parts[0])
        return _degree(inlined, term.parts[1], name) if is_fixed else None
    degrees = [degree for part in term.parts if (degree := _degree(inlined, part, name)) is not None]
    if len(degrees) < len(term.parts):
        return None
    match term:
        case Over(op, _, index, low, high) if index not in degrees[0].free:
            return degrees[0] * (high - low + 1) if op == "Product" else degrees[0]
        case Apply("at" | "eigenvalues"):
            return degrees[0]
        case Apply("+" | "neg" | "Abs" | "norm" | "Min" | "Max" | "if", parts):
            own = [each for each, part in zip(degrees, parts, strict=True) if part.type not in (Type.ZERO, Type.BOOL)]
            return own[0] if all(constant(each - own[0]) == 0 for each in own) else None
        case Apply("*" | "inner"):
            return folded(degrees[0] + degrees[1])
        case Apply("/"):
            return folded(degrees[0] - degrees[1])
        case Apply("sqrt"):
            return folded(degrees[0] / 2)
        case Apply("**", (_, exponent)) if name not in inlined.inputs(exponent):
            return folded(degrees[0] * exponent)
    return None
