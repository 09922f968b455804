"""Positive parameters that only set a scale, such as L in a rate. A certificate is found where they are 1."""

from __future__ import annotations

from collections.abc import Sequence

from flint import fmpq, fmpq_mat

from ...errors import IllFormed
from ..logic.polynomials import Monomial, Poly, Rational, total


class Scaling:
    """For each such parameter, degrees for all atoms under which each of the polynomials is homogeneous."""

    def __init__(self, polys: Sequence[Poly], positive: Sequence[int]) -> None:
        atoms = sorted({atom for each in polys for atom in each.degrees})
        # Elimination leaves the last columns free, so those are the ones that can be given any degree.
        atoms = [*(each for each in atoms if each not in positive), *(each for each in positive if each in atoms)]
        rows = set()
        for poly in polys:
            first, *others = map(dict, poly.terms)
            rows |= {tuple(each.get(atom, 0) - first.get(atom, 0) for atom in atoms) for each in others}
        matrix, rank = fmpq_mat(sorted(rows) or [(0,) * len(atoms)]).rref()
        pivots = {next(k for k, each in enumerate(row) if each): row for row in matrix.tolist()[:rank]}
        self._degrees = {
            atom: {atom: fmpq(1), **{atoms[pivot]: -row[k] for pivot, row in pivots.items()}}
            for k, atom in enumerate(atoms)
            if atom in positive and k not in pivots
        }

    @property
    def atoms(self) -> list[int]:
        return list(self._degrees)

    def at_one(self, poly: Poly) -> Poly:
        return total(poly.grouped(self._degrees.__contains__).values())

    def degree(self, atom: int, poly: Poly) -> Rational:
        return max(self._degree(atom, each) for each in poly.terms)

    def _degree(self, atom: int, monomial: Monomial) -> Rational:
        return sum((self._degrees[atom].get(each, 0) * n for each, n in monomial), fmpq(0))

    def restored(self, poly: Poly) -> Poly:
        """The least homogeneous polynomial that is this one where the parameters are 1."""
        for atom in self._degrees:
            top = self.degree(atom, poly)
            powers = {each: Poly.atom(atom) ** whole(top - self._degree(atom, each)) for each in poly.terms}
            poly = total(Poly({each: weight}) * powers[each] for each, weight in poly.terms.items())
        return poly


def whole(exponent: Rational) -> int:
    if exponent.q != 1:
        raise IllFormed("a fractional power of a parameter")
    return int(exponent)
