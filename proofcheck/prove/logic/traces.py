"""The normal forms of inner products of words, and of traces.

Of the ways to write one, the first in a fixed order is taken, and cut in the middle. So a square looks like a square,
and the trace of a product is an inner product of stacked matrices, to which the laws of vectors apply.
"""

from __future__ import annotations

from collections.abc import Sequence

from ...core.ops.arrays import at
from ...core.ops.matrices import stacked, trace
from ...core.ops.norms import inner
from ...core.symmetry import factors_of
from ...core.terms import Apply, Over, Term
from ...core.types import Type
from .algebra import Algebra
from .entries import linear, ranged
from .polynomials import Poly
from .products import joined, product, transposed, word


def inner_product(algebra: Algebra, x: Poly, y: Poly) -> Poly:
    return linear(algebra, x, lambda u: linear(algebra, y, lambda v: _of_atoms(algebra, u, v)))


def _numbers(algebra: Algebra, letters: Sequence[Term]) -> list[int]:
    return [min(algebra.atom(each).degrees) for each in letters]


def _atom(algebra: Algebra, u: Term, v: Term) -> Poly:
    return algebra.atom(inner(*sorted((u, v), key=lambda each: _numbers(algebra, [each]))))


def _letters(algebra: Algebra, poly: Poly, count: int) -> list[Term] | None:
    """If it is one word of this length."""
    letters = [] if poly.lone_atom is None else factors_of(algebra.atoms[poly.lone_atom])
    return letters if len(letters) == count else None


def _is_mirror(algebra: Algebra, letters: Sequence[Term], mirror: Sequence[Term]) -> bool:
    """Letter for letter. Equations among the hypotheses can give another word of the same length."""
    pairs = zip(reversed(letters), mirror, strict=True)
    return all(transposed(algebra, algebra.atom(one)) == algebra.atom(other) for one, other in pairs)


def _of_atoms(algebra: Algebra, u: Term, v: Term) -> Poly:
    if u.op == v.op == "stacked":
        u, v = u.parts[0], v.parts[0]
    if u.type == Type.MATRIX:
        return of_matrix(algebra, product(algebra, transposed(algebra, algebra.atom(u)), algebra.atom(v)))
    *left, x = factors_of(u)
    if left:
        moved = product(algebra, transposed(algebra, algebra.atom(joined(left))), algebra.atom(v))
        return linear(algebra, moved, lambda each: _with_word(algebra, x, each))
    return _with_word(algebra, x, v)


def _with_word(algebra: Algebra, x: Term, v: Term) -> Poly:
    """For an x that is no product."""
    *letters, y = factors_of(v)
    if algebra.context.by_coordinates or ("Vector" in (x.op, y.op) and not letters):
        return ranged(algebra, "Sum", algebra.theory.shape(x)[0], lambda i: at(x, i) * at(v, i), x, v)
    if not letters:
        return _atom(algebra, x, y)
    turned = product(algebra, transposed(algebra, algebra.atom(joined(letters))), algebra.atom(x))
    if (mirror := _letters(algebra, turned, len(letters) + 1)) is None or mirror[-1] != x:
        return linear(algebra, turned, lambda each: _with_word(algebra, y, each))
    if not _is_mirror(algebra, letters, mirror[:-1]):
        return _atom(algebra, x, v)
    own, other = sorted(([*letters, y], mirror), key=lambda each: _numbers(algebra, each))
    half = len(letters) // 2
    return _atom(algebra, joined(other[len(letters) - half :]), joined(own[half:]))


def of_matrix(algebra: Algebra, matrix: Poly) -> Poly:
    """Its trace."""
    return linear(algebra, matrix, lambda atom: _of_word(algebra, atom))


def _of_word(algebra: Algebra, atom: Term) -> Poly:
    size, letters = algebra.theory.shape(atom)[0], factors_of(atom)
    match atom:
        case Apply("eye"):
            return algebra.normal(size)
        case Apply("outer", (u, v)):
            return algebra.normal(inner(u, v))
        case Apply("E" | "E_given", (matrix, *rest)) | Over("Prefix", parts=(matrix, *rest)):
            return algebra.normal(atom.with_parts(trace(matrix), *rest))
    if algebra.context.by_coordinates or atom.op in ("diag", "Matrix"):
        return ranged(algebra, "Sum", size, lambda i: at(atom, i, i), atom)
    turned = transposed(algebra, algebra.atom(atom))
    if (mirror := _letters(algebra, turned, len(letters))) is None:
        return of_matrix(algebra, turned)
    if not _is_mirror(algebra, letters, mirror):
        return algebra.atom(trace(atom))
    cuts = []
    for own, other in ((letters, mirror), (mirror, letters)):
        for k in range(len(own)):
            rotated, reflected = [*own[k:], *own[:k]], [*other[len(own) - k :], *other[: len(own) - k]]
            if (reduced := word(algebra, rotated)) != algebra.atom(joined(rotated)):
                return of_matrix(algebra, reduced)
            cuts.append((rotated != reflected, _numbers(algebra, rotated), rotated, reflected))
    *_, own, other = min(cuts, key=lambda each: each[:2])
    if not (half := len(own) // 2):
        return algebra.atom(trace(own[0]))
    return _atom(algebra, stacked(joined(other[len(own) - half :])), stacked(joined(own[half:])))
