"""Taking one symmetric matrix to be diagonal, without loss of generality.

Turn each vector and matrix of that size to the matrix's eigenbasis, and each unknown function and norm with them. A
term that has no coordinates then keeps its value if it is a number, and is turned if it is an array. So the
assumptions still hold, and the goal holds there just if it holds here.
"""

from __future__ import annotations

from ...core.ops.internal import diagonal_of, implies
from ...core.ops.logic import Eq
from ...core.ops.matrices import diag
from ...core.symmetry import is_symmetric
from ...core.terms import Term
from ...core.traverse import subterms
from ...core.types import Type
from ...errors import IllFormed
from .context import Context, Theorem, conclude

# Any other operation on arrays may depend on the basis.
_WITHOUT_BASIS = frozenset(
    "+ neg * / if == != given Sum Prefix E inner norm size clip grad any_norm dual @ transpose outer eye trace "  # noqa: SIM905
    "frobenius det inv symmetric stacked eig_max eig_min mpow sqrtm expm logm weighted_norm opnorm nuclear "
    "least_singular_value polar".split()
)


def has_no_basis(context: Context, *terms: Term) -> bool:
    """Whether the terms, the assumptions and the recurrences mean the same in every orthonormal basis."""
    theory = context.theory
    bodies = (body for each in theory.recurrences.values() for body in each.bodies)
    conditions = (condition for each in context.lineage() for condition in each.conditions)
    about_arrays = (
        each
        for each in subterms(*terms, *bodies, *conditions)
        if each.op and any(part.type.is_array for part in (each, *each.parts))
    )
    return not theory.statement.randomness.laws and all(each.op in _WITHOUT_BASIS for each in about_arrays)


def is_diagonal(matrix: Term) -> Term:
    return Eq(matrix, diag(diagonal_of(matrix)))


def in_an_eigenbasis(context: Context, matrix: Term, goal: Term, theorem: Theorem) -> Theorem:
    """From a proof that the goal holds if the matrix is diagonal."""
    theory = context.theory
    is_usable = matrix.type == Type.MATRIX and is_symmetric(matrix, theory.symmetric) and theory.is_fixed(matrix)
    if not (is_usable and has_no_basis(context, matrix, goal)):
        raise IllFormed(matrix)
    checked = context.check(theorem, implies([is_diagonal(matrix)], goal))
    return conclude(context, goal, f"in an eigenbasis of {matrix}", (checked,))
