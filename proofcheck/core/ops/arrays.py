"""Coordinates and sizes, arrays that are given by their coordinates, and subsets."""

from __future__ import annotations

from collections.abc import Callable

from ...errors import IllTyped
from ..laws import A, B, axiom, j, k, n, u, v
from ..operations import Binder, Form, Latex, Requirement, Visibility, macro, special, unfold
from ..terms import ONE, RESOLVERS, ZERO, Apply, Item, Name, Operand, Over, Term, as_term
from ..traverse import unused_name
from ..types import SequenceType, Type, expect
from .binders import ForAll, Sum
from .internal import is_integer
from .logic import Eq, If
from .norms import norm
from .piecewise import Abs

__all__ = ["Contains", "Matrix", "Vector", "card", "dim", "ones"]

_HIDDEN = Visibility.HIDDEN


def _entry_type(array: Term, *indices: Term) -> Type:
    if array.type.is_array and len(indices) != array.type.rank:
        raise IllTyped(
            f"a {array.type} takes {('one index', 'two indices')[array.type.rank - 1]}", "write x[i] or A[i, j]"
        )
    if array.type not in (Type.UNKNOWN, Type.ZERO) and not array.type.is_array:
        raise IllTyped("only a sequence, a vector or a matrix can be indexed", "several indices go in one bracket")
    for each in indices:
        expect(each, Type.REAL)
    return Type.REAL


def _indexed(head: Term, *indices: Term) -> Term | None:
    """Indices that a sequence does not take are coordinates of its term."""
    if head.type is Type.FILTRATION:
        return Apply("at_time", head, *indices)
    if head.type.is_array or head.type is Type.ZERO or not isinstance(head, Name):
        return at(head, *indices)
    if (
        isinstance(kind := head.type, SequenceType)
        and kind.indices < len(indices)
        and kind.item not in (Type.INT, Type.REAL)
    ):
        return at(Item(head, *indices[: kind.indices]), *indices[kind.indices :])
    return None


RESOLVERS["[]"] = _indexed
at = special(
    Form.ARRAY,
    "at",
    (Type.UNKNOWN,),
    _entry_type,
    repeats=True,
    visibility=_HIDDEN,
    sizes="n,->|mn,,->",
    mpmath="entry({all})",
)


def _size_type(array: Term) -> Type:
    if array.type is not Type.UNKNOWN and not array.type.rank:
        raise IllTyped("only a vector or a matrix has a dimension", 'declare the name as "vector"', term=array)
    return Type.INT


# Of a matrix, `dim` counts the rows.
dim = special(Form.ARRAY, "dim", (Type.UNKNOWN,), _size_type, latex=Latex(r"\dim"), spellings="dim", sizes="n->|mn->")
columns = special(Form.ARRAY, "columns", (Type.MATRIX,), Type.INT, visibility=_HIDDEN, sizes="mn->")


def _from_one(result: Type) -> Callable[..., Type]:
    def gives(body: Term, low: Term, high: Term) -> Type:
        if low != ONE:
            raise IllTyped("coordinates are counted from 1", "write Vector(..., (i, 1, d))", term=low)
        return result

    return gives


Vector = Binder(
    name="Vector", form=Form.ARRAY, visibility=Visibility.WHEN_CALLED, takes=(Type.REAL,) * 3,
    gives=_from_one(Type.VECTOR), joins="", empty=None, mpmath="matrix([{0} for {index} in span({1}, {2})])",
)  # fmt: skip
# A matrix from its rows. The body is always a Vector.
Rows = Binder(
    name="Matrix", form=Form.ARRAY, visibility=Visibility.WHEN_CALLED, takes=(Type.VECTOR, Type.REAL, Type.REAL),
    gives=_from_one(Type.MATRIX), joins="", empty=None, mpmath="matrix([list({0}) for {index} in span({1}, {2})])",
)  # fmt: skip


def Matrix(entry: Operand, row: tuple[Operand, ...], column: tuple[Operand, ...]) -> Term:
    """The matrix with these entries, as in Matrix(u[i]*v[j], (i, 1, m), (j, 1, n))."""
    return Rows(Vector(entry, column), row)


def over(op: str, size: Term, body: Callable[[Name], Operand], *beside: Term) -> Term:
    """From 1 to the size, with an index that is free in none of the terms that the body is made of."""
    index = Name(unused_name("#i", size.free.union(*(each.free for each in beside))), Type.INT)
    return Over(op, index.name, as_term(body(index)), ONE, size)


def matrix_of(rows: Term, width: Term, entry: Callable[[Name, Name], Operand], *beside: Term) -> Term:
    return over("Matrix", rows, lambda i: over("Vector", width, lambda j: entry(i, j), i, *beside), width, *beside)


ones = macro(
    "ones", (Type.REAL,), Type.VECTOR, latex=Latex(r"\mathbf{1}_{#1}", binds="atom"), sizes="->0",
    definition=lambda size: over("Vector", size, lambda _: ONE),
)  # fmt: skip


def _member_type(member: Term, subset: Term) -> Type:
    expect(member, Type.REAL if subset.type is Type.SUBSET else Type.VALUE)
    return Type.BOOL


# Positive for a member. Outside the range of the subset it may be anything.
membership = special(Form.ARRAY, "membership", (Type.SUBSET, Type.REAL), Type.INT, visibility=_HIDDEN, sizes="n,->")
member = macro(
    "in", (Type.UNKNOWN, Type.SUBSET), _member_type, visibility=_HIDDEN, latex=Latex(r"#1 \in #2", binds="relation"),
    resolve=lambda *parts: Apply("in_set", *parts) if parts[-1].type is Type.CONVEX_SET else None,
    definition=lambda i, subset: Apply("and", i >= ONE, i <= dim(subset), membership(subset, i) > ZERO),
    mpmath="(nint({0}) in {1})", sizes=",n->",
    domain=lambda i, _: [] if i.type.is_whole else [Requirement(is_integer(i), "an index that is not an integer")],
)  # fmt: skip
card = macro(
    "card", (Type.SUBSET,), Type.INT, latex=Latex("", ("|", "|"), "atom"), spellings="card", sizes="n->",
    definition=lambda subset: over(Sum.name, dim(subset), lambda i: If(unfold(member(i, subset)), ONE, ZERO), subset),
    mpmath="mpf(len({0}))",
)  # fmt: skip
# The body of a binder over a subset: among(i in S, body).
among = special(Form.OPAQUE, "among", (Type.BOOL, Type.UNKNOWN), lambda _, body: body.type, visibility=_HIDDEN)


_I, _J = (k, ONE, dim(u)), (j, ONE, columns(A))
_SAME_COORDINATES = ForAll(Eq(at(u, k), at(v, k)), _I)
_SAME_ENTRIES = ForAll(ForAll(Eq(at(A, k, j), at(B, k, j)), _J), (k, ONE, dim(A)))
axiom("coordinates-of-equal-vectors", [Eq(u, v)], _SAME_COORDINATES)
axiom("entries-of-equal-matrices", [Eq(A, B)], _SAME_ENTRIES)
axiom("equal-by-coordinates", [_SAME_COORDINATES], Eq(u, v))
axiom("equal-by-entries", [_SAME_ENTRIES], Eq(A, B))
axiom("coordinate-and-norm", [n >= 1, n <= dim(u)], Abs(at(u, n)) <= norm(u))


def Contains(subset: Term, index: Operand) -> Term:
    """`index in subset`, or `x in K` for a convex set, which Python's own `in` cannot build."""
    return member(index, subset)
