"""Polynomials with rational coefficients in numbered atoms."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property, lru_cache, reduce
from typing import Any, TypeAlias

from flint import fmpq, fmpq_mpoly_ctx

from ...errors import IllFormed

Rational: TypeAlias = fmpq
Monomial = tuple[tuple[int, int], ...]  # atoms, rising, with their powers

_MOST_PRODUCTS = 40_000


class Poly:
    def __init__(self, terms: Mapping[Monomial, Rational]) -> None:
        self.terms = {monomial: weight for monomial, weight in terms.items() if weight}

    @staticmethod
    def number(value: Any) -> Poly:
        return Poly({(): fmpq(int(value.numerator), int(value.denominator))})

    @staticmethod
    def of(monomial: Monomial) -> Poly:
        return Poly({monomial: fmpq(1)})

    @staticmethod
    def atom(number: int) -> Poly:
        return Poly.of(((number, 1),))

    @cached_property
    def _key(self) -> frozenset[tuple[Monomial, Rational]]:
        return frozenset(self.terms.items())

    def __hash__(self) -> int:
        return hash(self._key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Poly) and self.terms == other.terms

    def __bool__(self) -> bool:
        return bool(self.terms)

    def __add__(self, other: Poly) -> Poly:
        return total((self, other))

    def __neg__(self) -> Poly:
        return self.scaled(-1)

    def __sub__(self, other: Poly) -> Poly:
        return self + -other

    def __mul__(self, other: Poly) -> Poly:
        if len(self.terms) * len(other.terms) > _MOST_PRODUCTS:
            raise IllFormed("too large a polynomial")
        terms: dict[Monomial, Rational] = {}
        for one, x in self.terms.items():
            for another, y in other.terms.items():
                monomial = _times(one, another)
                terms[monomial] = terms.get(monomial, 0) + x * y
        return Poly(terms)

    def __pow__(self, n: int) -> Poly:
        return reduce(Poly.__mul__, [self] * n, UNIT)

    def scaled(self, factor: Rational | int) -> Poly:
        return Poly({monomial: weight * factor for monomial, weight in self.terms.items()})

    @cached_property
    def degrees(self) -> dict[int, int]:
        """Each atom's highest power."""
        return dict(sorted(pair for monomial in self.terms for pair in monomial))

    @property
    def offset(self) -> Rational:
        return self.terms.get((), fmpq(0))

    @property
    def constant(self) -> Rational | None:
        return None if self.degrees else self.offset

    @property
    def lone_atom(self) -> int | None:
        return next((each for each in self.degrees if len(self.terms) == 1 and self == Poly.atom(each)), None)

    def grouped(self, is_inside: Callable[[int], bool]) -> dict[Monomial, Poly]:
        """As a polynomial in some atoms, whose coefficients are polynomials in the others."""
        inside = set(filter(is_inside, self.degrees))
        groups: dict[Monomial, dict[Monomial, Rational]] = {}
        for monomial, weight in self.terms.items():
            own = tuple(pair for pair in monomial if pair[0] in inside)
            groups.setdefault(own, {})[tuple(pair for pair in monomial if pair[0] not in inside)] = weight
        return {own: Poly(terms) for own, terms in groups.items()}

    def coefficients(self, atom: int) -> dict[int, Poly]:
        return {own[0][1] if own else 0: rest for own, rest in self.grouped(atom.__eq__).items()}

    def quotient(self, divisor: Poly) -> Poly | None:
        """If the division leaves nothing."""
        if not divisor.degrees or any(self.degrees.get(atom, 0) < n for atom, n in divisor.degrees.items()):
            return None
        atoms = list(self.degrees)
        quotient, remainder = divmod(_to_flint(self, atoms), _to_flint(divisor, atoms))
        return None if remainder else _from_flint(quotient, atoms)


UNIT, NIL = Poly.number(1), Poly({})


def total(polys: Iterable[Poly]) -> Poly:
    terms: dict[Monomial, Rational] = {}
    for poly in polys:
        for monomial, weight in poly.terms.items():
            terms[monomial] = terms.get(monomial, 0) + weight
    return Poly(terms)


@lru_cache(maxsize=4096)
def factorised(poly: Poly) -> tuple[Rational, tuple[tuple[Poly, int], ...]]:
    if not (atoms := list(poly.degrees)):
        return poly.offset, ()
    content, factors = _to_flint(poly, atoms).factor()
    found = ((_from_flint(factor, atoms), int(power)) for factor, power in factors)
    return content, tuple(sorted(found, key=lambda each: sorted(each[0].terms.items())))


def _times(one: Monomial, other: Monomial) -> Monomial:
    if not one or not other:
        return one or other
    powers = dict(one)
    for atom, power in other:
        powers[atom] = powers.get(atom, 0) + power
    return tuple(sorted(powers.items()))


def _to_flint(poly: Poly, atoms: list[int]) -> Any:
    rows = ((dict(monomial), weight) for monomial, weight in poly.terms.items())
    terms = {tuple(powers.get(atom, 0) for atom in atoms): weight for powers, weight in rows}
    return fmpq_mpoly_ctx.get(("x", len(atoms)), "lex").from_dict(terms)


def _from_flint(poly: Any, atoms: list[int]) -> Poly:
    terms = poly.to_dict().items()
    return Poly(
        {tuple((atom, int(n)) for atom, n in zip(atoms, row, strict=True) if n): weight for row, weight in terms}
    )
