"""Terms written by their coordinates. Each keeps its value wherever it is defined."""

from __future__ import annotations

from .operations import binder_of, is_elementwise, unfold
from .ops.arrays import at, columns, dim, over
from .ops.logic import If
from .terms import ONE, ZERO, Apply, Name, Over, Term
from .traverse import substitute, unused_name
from .types import Type


def explicit(term: Term) -> Term:
    """Its outermost operation without the shorthands for each coordinate, a subset and the order of matrices."""
    if is_elementwise(term):
        size = dim(next(each for each in term.parts if each.type.is_array))
        return over("ForAll" if term.type is Type.BOOL else "Vector", size, lambda i: _of_entries(term, i), term)
    if isinstance(term, Over) and term.body.op == "among":
        return term.with_parts(_among(term), term.low, term.high)
    return unfold(term) if term.op in ("<<", ">>", "pd", "in") else term


def _among(binder: Over) -> Term:
    (is_member, body), empty = binder.body.parts, binder_of(binder).empty
    # The prover takes instances of a ForAll that stands right inside another.
    inner = explicit(body) if binder.op == body.op == "ForAll" else None
    inner = inner if inner is not None and all(map(_is_always_whole, inner.parts[1:])) else None
    if (
        isinstance(inner, Over)
        and inner.index not in is_member.free
        and binder.index not in inner.low.free | inner.high.free
    ):
        return inner.with_parts(~is_member | inner.body, inner.low, inner.high)
    if binder.type is Type.BOOL:
        return ~is_member | body if binder.op == "ForAll" else is_member & body
    if empty is None:
        # The mean over the subset changes no extreme, and is undefined if the subset is empty.
        total, count = (
            Over("Sum", binder.index, If(is_member, each, ZERO), binder.low, binder.high) for each in (body, ONE)
        )
        empty = total / count
    return If(is_member, body, empty)


def _is_always_whole(limit: Term) -> bool:
    """Any other limit may be undefined, which matters only if the subset has a member."""
    if limit.op in ("+", "neg", "*"):
        return all(map(_is_always_whole, limit.parts))
    return limit.op in ("dim", "columns") or (not limit.parts and limit.type.is_whole)


def by_entries(equation: Term) -> Term:
    """An equation between arrays as one for each entry."""
    array = next(each for each in equation.parts if each.type.is_array)

    def row(i: Term) -> Term:
        if array.type == Type.VECTOR:
            return _of_entries(equation, i)
        return over("ForAll", columns(array), lambda j: _of_entries(equation, i, j), equation, i)

    return over("ForAll", dim(array), row, equation)


def _of_entries(term: Term, *indices: Term) -> Term:
    return term.with_parts(*(entry(each, *indices) if each.type.is_array else each for each in term.parts))


def entry(array: Term, *indices: Term) -> Term:
    """At indices that are in range. They are taken through linear combinations, and into a Vector or a Matrix."""
    match array:
        case Over("Vector" | "Matrix", body, index):
            inside = substitute(body, {index: indices[0]})
            return entry(inside, *indices[1:]) if indices[1:] else inside
        case Apply("+" | "neg" | "*" | "/" | "if"):
            return _of_entries(array, *indices)
        case Over("Sum", body, index, low, high) if body.op != "among":
            taken = frozenset().union(*(each.free for each in indices))
            if index in taken:
                new = Name(unused_name(index, taken | body.free), Type.INT)
                body, index = substitute(body, {index: new}), new.name
            return Over("Sum", index, entry(body, *indices), low, high)
    return ZERO if array.type is Type.ZERO else at(array, *indices)
