"""The normal forms of coordinates. Outside its range, an array's coordinates are 0."""

from __future__ import annotations

from collections.abc import Callable

from ...core.operations import unfold
from ...core.ops.arrays import at
from ...core.statement import spelled
from ...core.terms import ONE, Apply, Call, Item, Name, Over, Term
from ...core.types import Type
from .algebra import Algebra
from .polynomials import Poly, total

_BY_DEFINITION = ("eye", "diag", "outer", "transpose")


def linear(algebra: Algebra, array: Poly, of_atom: Callable[[Term], Poly]) -> Poly:
    """The value of a linear map, from its values at the atoms."""
    groups = array.grouped(algebra.is_vector).items()
    return total(algebra.product(weight, of_atom(algebra.atoms[atom])) for ((atom, _),), weight in groups)


def ranged(algebra: Algebra, op: str, size: Term, body: Callable[[Name], Term], *beside: Term) -> Poly:
    """A binder over the coordinates. The body is made of the index and the terms beside it."""
    index = algebra.context.unused("#k", size, *beside)
    return algebra.normal(Over(op, index.name, body(index), ONE, size))


def entry(algebra: Algebra, term: Term) -> Poly:
    array, *given = term.parts
    indices = [algebra.term(algebra.index(each)) for each in given]
    return linear(algebra, algebra.normal(array), lambda atom: _of_atom(algebra, atom, indices))


def _of_atom(algebra: Algebra, atom: Term, indices: list[Term]) -> Poly:
    theory = algebra.theory
    if isinstance(atom, Name | Item | Call) and atom.name in theory.symmetric:
        indices = sorted(indices, key=spelled)
    if all(map(theory.is_fixed, indices)) and (simpler := _inside(algebra, atom, indices)) is not None:
        return algebra.normal(simpler)
    return algebra.rewritten(at(atom, *indices))


def _inside(algebra: Algebra, atom: Term, indices: list[Term]) -> Term | None:
    theory, context = algebra.theory, algebra.context
    match atom:
        case Apply("E" | "E_given", (array, *field)):
            return atom.with_parts(at(array, *indices), *field)
        case Over("Prefix", body, index, low, high):
            new = context.unused("#k", atom, *indices)
            return Over("Prefix", new.name, at(theory.substitute(body, {index: new}), *indices), low, high)
        case Over("Vector" | "Matrix", body, index, _, size):
            if not (context.holds(indices[0] >= ONE) and context.holds(indices[0] <= size)):
                return None
            inside = theory.substitute(body, {index: indices[0]})
            return at(inside, *indices[1:]) if indices[1:] else inside
        case Apply(op) if op in _BY_DEFINITION or (op == "@" and context.by_coordinates):
            return _inside(algebra, theory.resolved(unfold(atom)), indices)
    return None


def by_entries(algebra: Algebra, term: Over) -> Poly:
    """A Vector or a Matrix is one atom."""
    size, k = algebra.theory.size(term.high), algebra.context.unused("#k", term)
    inside = algebra.context.ranging(k, ONE, size).algebra
    row = algebra.theory.substitute(term.body, {term.index: k})
    if not (body := inside.normal(row)):
        return body
    name = algebra.context.unused("#i", algebra.term(body), size)
    if term.type == Type.MATRIX:  # its rows must stay in the form of a Vector
        return algebra.atom(Over(term.op, name.name, algebra.theory.substitute(row, {k.name: name}), ONE, size))
    return algebra.atom(
        Over(term.op, name.name, algebra.theory.substitute(algebra.term(body), {k.name: name}), ONE, size)
    )
