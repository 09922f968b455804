"""The normal form of a product of matrices: a linear combination of words, in which no two neighbours reduce.

A word's letters are matrices that are not products, and the last may be a vector. Transposes stand on letters.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial, reduce

from ...core.ops.arrays import at
from ...core.ops.logic import Ne
from ...core.ops.matrices import det, diag, eye, outer, transpose
from ...core.ops.norms import inner
from ...core.ops.spectra import eig_min, mpow
from ...core.symmetry import factors_of
from ...core.terms import ONE, ZERO, Apply, Call, Item, Name, Over, Term
from ...core.types import Type
from .algebra import Algebra
from .entries import linear, ranged
from .polynomials import NIL, Poly


def product(algebra: Algebra, *factors: Poly) -> Poly:
    """Only the last may be a vector."""

    def times(x: Poly, y: Poly) -> Poly:
        return linear(
            algebra, x, lambda a: linear(algebra, y, lambda b: word(algebra, [*factors_of(a), *factors_of(b)]))
        )

    return reduce(times, factors)


def matrix_product(algebra: Algebra, term: Term) -> Poly:
    x, y = map(algebra.normal, term.parts)
    return product(algebra, x, y) if term.parts[0].type == Type.MATRIX else product(algebra, transposed(algebra, y), x)


def joined(letters: Sequence[Term]) -> Term:
    return reduce(Term.__matmul__, letters)


def word(algebra: Algebra, letters: Sequence[Term]) -> Poly:
    algebra.context.spend(len(letters))
    for count in range(2, len(letters) + 1):
        for start in range(len(letters) - count + 1):
            if (value := _reduced(algebra, letters[start : start + count])) is not None:
                before, after = (
                    [algebra.atom(joined(e))] if e else [] for e in (letters[:start], letters[start + count :])
                )
                return product(algebra, *before, value, *after)
    return algebra.atom(joined(letters))


def _reduced(algebra: Algebra, letters: Sequence[Term]) -> Poly | None:
    if (value := algebra.context.rewrites.get(joined(letters))) is not None:
        return algebra.normal(value)
    if len(letters) == 2 and (simpler := _of_pair(algebra, *letters)) is not None:
        return simpler
    if letters[0].op == "inv" and (found := _cancelled(algebra, letters[0], letters[1:], is_first=True)) is not None:
        return found
    return _cancelled(algebra, letters[-1], letters[:-1], is_first=False) if letters[-1].op == "inv" else None


def _of_pair(algebra: Algebra, a: Term, b: Term) -> Poly | None:
    normal, is_vector = algebra.normal, b.type == Type.VECTOR
    if "eye" in (a.op, b.op):
        return algebra.atom(b if a.op == "eye" else a)
    if a.op == "outer":
        u, v = a.parts
        return normal(inner(v, b) * u if is_vector else outer(u, transpose(b) @ v))
    if b.op == "outer":
        return normal(outer(a @ b.parts[0], b.parts[1]))
    if a.op == "diag" and (is_vector or b.op == "diag"):
        other, size = b if is_vector else b.parts[0], algebra.theory.shape(a)[0]
        scaled = ranged(algebra, "Vector", size, lambda i: at(a.parts[0], i) * at(other, i), a, b)
        return scaled if is_vector else diagonal(algebra, scaled)
    return _of_powers(algebra, a, b) if "mpow" in (a.op, b.op) else None


def _of_powers(algebra: Algebra, a: Term, b: Term) -> Poly | None:
    (base, p), (other, q) = (
        e.parts if e.op == "mpow" else (e.parts[0], -ONE) if e.op == "inv" else (e, ONE) for e in (a, b)
    )
    holds = algebra.context.holds
    if base != other:
        return None
    are_natural = all(each.type.is_whole and holds(each >= ZERO) for each in (p, q))
    if are_natural and ONE in (p, q):  # powers are taken apart that way, for induction
        return None
    if not are_natural and not (
        is_symmetric(algebra, algebra.normal(base))
        and (holds(eig_min(base) > ZERO) or (holds(eig_min(base) >= ZERO) and holds(p > ZERO) and holds(q > ZERO)))
    ):
        return None
    return algebra.normal(mpow(base, p + q))


def _cancelled(algebra: Algebra, inverse: Term, letters: Sequence[Term], is_first: bool) -> Poly | None:
    """For M = c*W + R with the longest word W, inv(M) @ W is (eye - inv(M) @ R)/c. So is W @ inv(M), with R first."""
    matrix = algebra.normal(inverse.parts[0])
    weights = {algebra.atoms[atom]: weight for ((atom, _),), weight in matrix.grouped(algebra.is_vector).items()}
    words = [each for each in weights if each.op not in ("eye", "outer")]
    if not words or joined(letters) != (
        leading := max(words, key=lambda e: (len(factors_of(e)), algebra.atom(e).lone_atom))
    ):
        return None
    if not (algebra.is_nonzero(weights[leading]) and algebra.context.holds(Ne(det(inverse.parts[0]), ZERO))):
        return None
    pair = [algebra.atom(inverse), matrix - weights[leading] * algebra.atom(leading)]
    unit = algebra.normal(eye(algebra.theory.shape(inverse)[0]))
    return algebra.product(unit - product(algebra, *pair[:: 1 if is_first else -1]), algebra.inverse(weights[leading]))


def outer_product(algebra: Algebra, u: Poly, v: Poly) -> Poly:
    return linear(algebra, u, lambda a: linear(algebra, v, lambda b: algebra.atom(outer(a, b))))


def diagonal(algebra: Algebra, v: Poly) -> Poly:
    return linear(algebra, v, lambda atom: algebra.atom(diag(atom)))


def transposed(algebra: Algebra, matrix: Poly) -> Poly:
    def of_word(atom: Term) -> Poly:
        return product(algebra, *map(partial(_of_letter, algebra), reversed(factors_of(atom))))

    return linear(algebra, matrix, of_word) if matrix else NIL


def _of_letter(algebra: Algebra, letter: Term) -> Poly:
    match letter:
        case Name(name) | Item(name) | Call(name) if name in algebra.theory.symmetric:
            return algebra.atom(letter)
        case Apply("eye" | "diag" | "expm" | "logm" | "hessian"):
            return algebra.atom(letter)
        case Apply("mpow", (base, _)) if is_symmetric(algebra, algebra.normal(base)):
            return algebra.atom(letter)
        case Apply("transpose", (matrix,)):
            return algebra.normal(matrix)
        case Apply("outer", (u, v)):
            return algebra.atom(outer(v, u))
        case Apply("inv" | "E" | "E_given", (matrix, *rest)) | Over("Prefix", parts=(matrix, *rest)):
            return algebra.normal(letter.with_parts(transpose(matrix), *rest))
    return algebra.rewritten(transpose(letter))


def is_symmetric(algebra: Algebra, matrix: Poly) -> bool:
    return transposed(algebra, matrix) == matrix


def linear_parts(atom: Term, is_fixed: Callable[[Term], bool]) -> Iterator[tuple[Term, Callable[[Term], Term]]]:
    """A part in which the atom is linear while the rest is fixed, and the atom with another term in its place."""
    letters = factors_of(atom)
    if len(letters) > 1 and is_fixed(letters[0]):
        yield joined(letters[1:]), lambda part: letters[0] @ part
    elif len(letters) > 1 and is_fixed(letters[-1]):
        yield joined(letters[:-1]), lambda part: part @ letters[-1]
    elif atom.op in ("stacked", "diag") or (atom.op == "outer" and is_fixed(atom.parts[1])):
        yield atom.parts[0], lambda part: atom.with_parts(part, *atom.parts[1:])
    elif atom.op == "outer" and is_fixed(atom.parts[0]):
        yield atom.parts[1], partial(outer, atom.parts[0])
