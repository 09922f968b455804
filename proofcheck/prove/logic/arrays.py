"""The normal form of each operation on arrays, in a statement whose arrays have named sizes."""

from __future__ import annotations

from collections.abc import Callable

from ...core.operations import unfold
from ...core.ops.matrices import eye, stacked
from ...core.ops.norms import inner, norm
from ...core.ops.powers import sqrt
from ...core.ops.spectra import eig_max
from ...core.terms import Over, Term
from . import entries, products, spectra, traces
from .algebra import Algebra
from .polynomials import Poly

Rule = Callable[[Algebra, Term], Poly]


def _of_operands(rule: Callable[..., Poly]) -> Rule:
    return lambda algebra, term: rule(algebra, *map(algebra.normal, term.parts))


def _defined(algebra: Algebra, term: Term) -> Poly:
    return algebra.normal(algebra.theory.resolved(unfold(term)))


def _stacked(algebra: Algebra, matrix: Poly) -> Poly:
    return entries.linear(algebra, matrix, lambda atom: algebra.atom(stacked(atom)))


def _norm(algebra: Algebra, term: Term) -> Poly:
    (v,) = term.parts
    return algebra.normal(sqrt(inner(v, v))) if algebra.context.by_coordinates else spectra.homogeneous(algebra, term)


def _by_entries(algebra: Algebra, term: Term) -> Poly:
    assert isinstance(term, Over)
    return entries.by_entries(algebra, term)


RULES: dict[str, Rule] = {
    **dict.fromkeys(("ones", "p_norm", "max_norm", "card"), _defined),
    **dict.fromkeys(("dim", "columns"), lambda algebra, term: algebra.normal(algebra.theory.resolved(term))),
    **dict.fromkeys(("Vector", "Matrix"), _by_entries),
    **dict.fromkeys(("any_norm", "dual", "opnorm", "nuclear", "least_singular_value"), spectra.homogeneous),
    **dict.fromkeys(("expm", "logm"), spectra.function),
    "at": entries.entry,
    "@": products.matrix_product,
    "transpose": _of_operands(products.transposed),
    "outer": _of_operands(products.outer_product),
    "diag": _of_operands(products.diagonal),
    "eye": lambda algebra, term: algebra.atom(eye(algebra.theory.size(term.parts[0]))),
    **dict.fromkeys(("diagonal_of", "least_direction"), lambda algebra, term: algebra.atom(term)),
    "stacked": _of_operands(_stacked),
    "inner": _of_operands(traces.inner_product),
    "trace": _of_operands(traces.of_matrix),
    "norm": _norm,
    "frobenius": lambda algebra, term: algebra.normal(norm(stacked(*term.parts))),
    "size": lambda algebra, term: algebra.normal(
        sqrt(inner(*term.parts * 2)) if term.parts[0].type.is_array else abs(*term.parts)
    ),
    "eig_max": spectra.largest,
    "eig_min": lambda algebra, term: -algebra.normal(eig_max(-term.parts[0])),
    "det": spectra.determinant,
    "inv": spectra.inverse,
    "mpow": spectra.power,
    "polar": spectra.polar_factor,
}
