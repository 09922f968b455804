"""A setting with a square root of a number in it, as one with rational numbers alone.

Some atoms are measured in units of the root: for r <= sqrt(3)*a with r**2 == q, r/sqrt(3) stands in for r.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from flint import nmod_mat

from ..logic.polynomials import UNIT, Monomial, Poly, Rational, total
from .identities import Certificate, Known, Piece, Setting


class Rationalised:
    def __init__(self, original: Setting, root: int, square: Rational, sign: Known, odd: frozenset[int]) -> None:
        self._root, self._square, self._sign, self._odd = root, square, sign, odd
        limits = (each for each in original.limits if set(each.poly.degrees) != {root})
        self.setting = replace(
            original,
            parameters=original.parameters - {root},
            limits=tuple(map(self._known, limits)),
            facts=tuple(map(self._known, original.facts)),
        )

    def _known(self, known: Known) -> Known:
        return Known(self.rational(known.poly), known.op, known)

    def _degree(self, monomial: Monomial) -> int:
        return sum(n for atom, n in monomial if atom in self._odd)

    def _is_odd(self, poly: Poly) -> bool:
        return any(self._degree(each) % 2 for each in poly.terms)

    def rational(self, poly: Poly) -> Poly:
        """In the new units, and divided by the root if it is odd."""
        return total(
            Poly({tuple(e for e in each if e[0] != self._root): weight * self._square ** (self._degree(each) // 2)})
            for each, weight in poly.terms.items()
        )

    def _in_old_units(self, poly: Poly) -> Poly:
        root = Poly.atom(self._root)
        return total(
            Poly({each: weight / self._square ** ((self._degree(each) + 1) // 2)}) * root ** (self._degree(each) % 2)
            for each, weight in poly.terms.items()
        )

    def restored(self, certificate: Certificate, gap: Poly) -> Certificate:
        def piece(own: Piece, others: Sequence[Poly]) -> Piece:
            facts = [each.source for each in own.facts]
            count = sum(map(self._is_odd, [*others, *(each.poly for each in facts)]))  # of divisions by the root
            weight = self._in_old_units(own.weight) * UNIT.scaled(1 / self._square ** ((count + 1) // 2))
            return Piece(weight, (*facts, *[self._sign] * (count % 2)), self._in_old_units(own.root))

        return Certificate(
            [piece(e, [gap]) for e in certificate.multiplier], [piece(e, []) for e in certificate.pieces]
        )


def rationalised(setting: Setting, gap: Poly) -> Rationalised | None:
    """None unless there is one such root, and units in which the terms of each polynomial are all odd or all even."""
    signs = {each.poly.lone_atom: each for each in setting.limits if each.op == ">"}
    roots = {
        atom: square
        for each in setting.limits
        for atom in each.poly.degrees
        if each.op == "==" and atom in signs and (square := (Poly.atom(atom) ** 2 - each.poly).constant)
    }
    if len(roots) != 1:
        return None
    ((root, square),) = roots.items()
    polys = [gap, *(e.poly for e in (*setting.facts, *setting.limits) if set(e.poly.degrees) != {root})]
    odd = _odd_atoms(polys, root)
    return None if odd is None else Rationalised(setting, root, square, signs[root], odd)


def _odd_atoms(polys: Sequence[Poly], root: int) -> frozenset[int] | None:
    """A solution, modulo 2, in which the root is odd."""
    atoms = [*sorted({atom for each in polys for atom in each.degrees} - {root}), root]
    rows = {(0,) * len(atoms)}
    for poly in filter(None, polys):
        first, *others = map(dict, poly.terms)
        rows |= {tuple((each.get(atom, 0) - first.get(atom, 0)) % 2 for atom in atoms) for each in others}
    matrix, rank = nmod_mat(sorted(rows), 2).rref()
    pivots = {atoms[next(k for k, e in enumerate(row) if int(e))]: int(row[-1]) for row in matrix.tolist()[:rank]}
    return None if root in pivots else frozenset({root, *(atom for atom, is_odd in pivots.items() if is_odd)})
