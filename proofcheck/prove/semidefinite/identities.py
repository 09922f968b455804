"""The terms from which a certificate may be made: facts and squares, times what is known of the parameters.

A vector stands here as a number would, so that an inner product is a product. No term has more than two vectors.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from itertools import combinations, combinations_with_replacement
from math import comb
from typing import Any, NamedTuple

from flint import fmpq, fmpq_mat

from ...errors import IllFormed
from ..logic.polynomials import UNIT, Poly, Rational, total
from .program import Block

_MOST_FACTORS = 3
_MOST_MONOMIALS = 130


class Known(NamedTuple):
    poly: Poly
    op: str  # its comparison with 0
    source: Any = None


class Multiple(NamedTuple):
    """Of an equation."""

    known: Known
    weight: Poly


class Piece(NamedTuple):
    """weight * the facts * root**2"""

    weight: Poly
    facts: tuple[Known, ...]
    root: Poly = UNIT

    @property
    def factors(self) -> list[Poly]:
        return [self.weight, *(each.poly for each in self.facts), self.root, self.root]


class Certificate(NamedTuple):
    """The gap times the sum of the multiplier's pieces is the sum of the others."""

    multiplier: list[Piece]
    pieces: list[Piece]


@dataclass(frozen=True)
class Setting:
    """`limits` are about the parameters alone. The facts are linear in all other atoms, which are the unknowns."""

    parameters: frozenset[int]
    vectors: frozenset[int]
    limits: tuple[Known, ...]
    facts: tuple[Known, ...]

    def degree(self, poly: Poly) -> int:
        return max((sum(n for atom, n in each if atom in self.parameters) for each in poly.terms), default=0)

    def at(self, values: Mapping[int, Rational]) -> Setting:
        facts = (each._replace(poly=evaluated(each.poly, values)) for each in self.facts)
        return replace(self, parameters=frozenset(), limits=(), facts=tuple(facts))

    def about(self, polys: Sequence[Poly]) -> Setting:
        """With the facts that bring in no further value, and the parameters and limits that these leave."""
        own = {atom for each in polys for atom in each.degrees}
        facts = tuple(
            each for each in self.facts if (own | self.parameters | self.vectors).issuperset(each.poly.degrees)
        )
        own |= {atom for each in facts for atom in each.poly.degrees}
        limits = tuple(each for each in self.limits if own.issuperset(each.poly.degrees))
        return Setting(self.parameters & own, self.vectors & own, limits, facts)

    def monomials(self, degree: int) -> list[Poly]:
        """In the parameters. The constant comes last."""
        if comb(len(self.parameters) + max(degree, 0), max(degree, 0)) > _MOST_MONOMIALS:
            raise IllFormed("too many monomials")
        atoms = list(map(Poly.atom, sorted(self.parameters)))
        groups = (each for n in range(degree, -1, -1) for each in combinations_with_replacement(atoms, n))
        return [reduce(Poly.__mul__, each, UNIT) for each in groups]

    @cached_property
    def _products(self) -> list[tuple[Poly, tuple[Known, ...]]]:
        signs = [each for each in self.limits if each.op != "=="]
        groups = (each for n in range(_MOST_FACTORS + 1) for each in combinations(signs, n))
        return [(reduce(Poly.__mul__, (each.poly for each in group), UNIT), group) for group in groups]

    def _blocks(self, poly: Poly, label: tuple[Known, ...], degree: int, spanning: Sequence[Poly]) -> Iterator[Block]:
        for product, group in self._products if poly and spanning else ():
            if (room := degree - self.degree(product) - self.degree(poly)) >= 0:
                basis = tuple(each * vector for each in self.monomials(room // 2) for vector in spanning)
                yield Block(unit_sized(product * poly), basis, (*label, *group))

    def multiples_of(self, gap: Poly, degree: int) -> list[Block]:
        return [replace(each, is_goal=True) for each in self._blocks(-gap, (), degree, [UNIT])]

    def not_negative(self, degree: int, wanted: Sequence[Poly]) -> tuple[list[Block], list[Multiple]]:
        """The terms up to this degree in the parameters, from which what is wanted may be made."""
        polys, blocks, free = [*wanted, *(each.poly for each in self.facts)], list[Block](), list[Multiple]()
        for each in self.facts:
            if each.op == "==":
                free += [Multiple(each, weight) for weight in self.monomials(degree - self.degree(each.poly))]
            else:
                blocks += self._blocks(each.poly, (each,), degree, [UNIT])
        blocks += [*self._blocks(UNIT, (), degree, self._span(polys)), *self._blocks(UNIT, (), degree, [UNIT])]
        for each in (each for each in self.limits if each.op == "=="):
            weights = self.monomials(degree - self.degree(each.poly))
            free += [Multiple(each, weight * unknown) for unknown in self._unknowns(polys) for weight in weights]
        return blocks, free

    def _unknowns(self, polys: Sequence[Poly]) -> list[Poly]:
        own = {key for each in polys for key in each.grouped(lambda atom: atom not in self.parameters)}
        pairs = combinations_with_replacement(map(Poly.atom, sorted(self.vectors)), 2)
        return list(dict.fromkeys([UNIT, *map(Poly.of, sorted(own)), *(u * v for u, v in pairs)]))

    def _span(self, polys: Sequence[Poly]) -> list[Poly]:
        """The fewest combinations of the vectors in which the polynomials can be written, such as x - y for x and y."""
        vectors, rows = sorted(self.vectors), set()
        for form in (e for each in polys for e in each.grouped(lambda atom: atom not in self.vectors).values()):
            for slope in (_slope(form, each) for each in form.degrees):
                rows.add(tuple(slope.terms.get(((each, 1),), fmpq(0)) for each in vectors))
        matrix, rank = fmpq_mat(sorted(rows)).rref() if rows else (fmpq_mat(0, 0), 0)
        return [Poly({((e, 1),): w for e, w in zip(vectors, row, strict=True)}) for row in matrix.tolist()[:rank]]


def _slope(poly: Poly, atom: int) -> Poly:
    return total(each.scaled(n) * Poly.atom(atom) ** (n - 1) for n, each in poly.coefficients(atom).items() if n)


def unit_sized(poly: Poly) -> Poly:
    return poly.scaled(1 / max(map(abs, poly.terms.values())))


def evaluated(poly: Poly, values: Mapping[int, Rational]) -> Poly:
    parts = poly.grouped(values.__contains__).items()
    return total(
        rest.scaled(reduce(lambda x, pair: x * values[pair[0]] ** pair[1], own, fmpq(1))) for own, rest in parts
    )
