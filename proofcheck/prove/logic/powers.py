"""The normal forms of roots, powers, exponentials and logarithms."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial

from flint import fmpq

from ...core.terms import Apply
from .algebra import HIGHEST_ROOT, Algebra
from .polynomials import NIL, UNIT, Poly, Rational, total

Factors = Sequence[tuple[Poly, int]]

_MOST_EXPANDED = 8
_MOST_PEELED = 6
_FACTORED_BITS = 60
_EXACT_BITS = 20_000


def _size(algebra: Algebra, x: Poly) -> Poly:
    sign = algebra.sign(x, strict=False)
    return x.scaled(sign) if sign else absolute(algebra, *algebra.factors(x))


def absolute(algebra: Algebra, content: Rational, factors: Factors) -> Poly:
    def size(x: Poly) -> Poly:
        sign = algebra.sign(x, strict=False)
        return x.scaled(sign) if sign else algebra.atom(Apply("Abs", algebra.term(x)))

    parts = (algebra.raised(size(x) if n % 2 else x, n) for x, n in factors)
    return algebra.product(*parts).scaled(abs(content))


def _by_sign(algebra: Algebra, x: Poly, strict: bool) -> tuple[list[tuple[Poly, int]], Poly]:
    """Powers of factors that are positive, or not negative, and the rest. Their product is x."""
    content, factors = algebra.factors(x)
    known, rest = [(Poly.number(abs(content)), 1)], Poly.number(1 if content > 0 else -1)
    for factor, n in factors:
        if sign := algebra.sign(factor, strict=strict):
            known.append((factor.scaled(sign), n))
            rest = rest.scaled(sign ** abs(n))
        elif n % 2 == 0 and (not strict or algebra.is_nonzero(factor)):
            known.append((algebra.atom(Apply("Abs", algebra.term(factor))), n))
        else:
            rest = algebra.product(rest, algebra.raised(factor, n))
    return known, rest


def _primes(value: Rational) -> list[tuple[Poly, int]]:
    if value.height_bits() > _FACTORED_BITS:
        return [(Poly.number(value), 1)]
    return [(Poly.number(p), int(n) * sign) for part, sign in ((value.p, 1), (value.q, -1)) for p, n in part.factor()]


def _root(algebra: Algebra, x: Poly, order: int) -> Poly:
    """A factor that is not negative can be taken out, whatever the sign of the rest."""

    def atom(radicand: Poly) -> Poly:
        if radicand == UNIT or (radicand.constant or 0) < 0:
            return UNIT if radicand == UNIT else NIL
        term = algebra.term(radicand)
        return algebra.atom(Apply("sqrt", term) if order == 2 else term ** Fraction(1, order))

    if not x:
        return NIL
    (content, *known), rest = _by_sign(algebra, x, strict=False)
    # 1/f is f**(order - 1)/f**order, which keeps roots out of denominators; both are 0 where f is.
    parts = [
        algebra.product(algebra.raised(factor, n // order), *[atom(factor)] * (n % order))
        for factor, n in (*_primes(content[0].offset), *known)
    ]
    return algebra.product(atom(rest), *parts)


def _is_small(power: Rational) -> bool:
    return bool(abs(power) <= _MOST_EXPANDED and power.q <= HIGHEST_ROOT)


def _rational_power(algebra: Algebra, base: Poly, power: Rational) -> Poly:
    return algebra.raised(base if power.q == 1 else _root(algebra, base, int(power.q)), int(power.p))


def _power(algebra: Algebra, base: Poly, exponent: Poly) -> Poly:
    value, power = base.constant, exponent.constant
    if value and power is not None and power.q == 1 and abs(power) * value.height_bits() <= _EXACT_BITS:
        return Poly.number(value ** int(power))
    if power is not None and _is_small(power):
        return _rational_power(algebra, base, power)
    if power is None and algebra.is_so(base, ">"):
        return _exp(algebra, algebra.product(exponent, _log(algebra, base)))
    if power is not None or not algebra.is_integer(exponent):
        return algebra.atom(algebra.term(base) ** algebra.term(exponent))
    # For an integer exponent, (x*y)**n is x**n*y**n and x**(2*n) is (x**n)**2, whatever the signs.
    content, factors = algebra.factors(base)
    times = math.gcd(*(int(each) for each in exponent.terms.values()))
    times = times if times <= _MOST_EXPANDED else 1
    return algebra.product(
        *(
            algebra.raised(_whole_power(algebra, factor, exponent.scaled(fmpq(1, times))), n * times)
            for factor, n in (
                [(Poly.number(content), 1), *factors] if len(factors) <= 1 and content == 1 else [(base, 1)]
            )
            if factor != UNIT
        )
    )


def _whole_power(algebra: Algebra, base: Poly, n: Poly) -> Poly:
    if algebra.is_so(base, ">"):
        return _power(algebra, base, n)
    if n.offset and abs(n.offset) <= _MOST_EXPANDED and algebra.is_nonzero(base):
        return algebra.product(
            algebra.raised(base, int(n.offset)), _whole_power(algebra, base, n - Poly.number(n.offset))
        )
    peeled = 0
    while peeled < _MOST_PEELED and algebra.is_so(n - Poly.number(peeled + 1), ">="):
        peeled += 1
    peeled %= _MOST_PEELED  # an exponent that is far from 0 has no natural place to stop
    rest = n - Poly.number(peeled)
    return algebra.product(algebra.raised(base, peeled), algebra.atom(algebra.term(base) ** algebra.term(rest)))


def _exp(algebra: Algebra, x: Poly) -> Poly:
    parts = []
    for monomial, weight in x.terms.items():
        outside = weight if _is_small(weight) else fmpq(1 if weight > 0 else -1)
        inside = Poly({monomial: weight / outside})
        logs = [atom for atom, n in monomial if n == 1 and algebra.atoms[atom].op == "log"]
        base = algebra.normal(algebra.atoms[logs[0]].parts[0]) if len(logs) == 1 else NIL
        if algebra.is_so(base, ">"):
            exponent = inside.coefficients(logs[0])[1]
            shift = -(algebra.beyond_anchor(exponent) or 0)
            shift = shift if abs(shift) <= _MOST_PEELED else 0
            anchored = algebra.atom(algebra.term(base) ** algebra.term(exponent + Poly.number(shift)))
            power = base if exponent == UNIT else algebra.product(anchored, algebra.raised(base, -shift))
        else:
            power = algebra.atom(Apply("exp", algebra.term(inside)))
        parts.append(_rational_power(algebra, power, outside))
    return algebra.product(*parts)


def _log(algebra: Algebra, x: Poly) -> Poly:
    if not algebra.is_so(x, ">"):
        return algebra.atom(Apply("log", algebra.term(x)))
    known, rest = _by_sign(algebra, x, strict=True)
    return total(_log_of_factor(algebra, factor).scaled(n) for factor, n in (*known, (rest, 1)) if factor != UNIT)


def _log_of_factor(algebra: Algebra, x: Poly) -> Poly:
    if (value := x.constant) is not None and value > 0:
        primes = _primes(value)
        if min(value.p, value.q) > 1:  # 0.999**t is best left as one atom
            times = math.gcd(*(n for _, n in primes)) * (1 if value > 1 else -1)
            primes = [(Poly.number(math.prod(p.offset ** (n // times) for p, n in primes)), times)]
        return total(algebra.atom(Apply("log", algebra.term(p))).scaled(n) for p, n in primes)
    match algebra.term(x):
        case Apply("exp", (power,)):
            return algebra.normal(power)
        case Apply("sqrt", (square,)):
            return _log(algebra, algebra.normal(square)).scaled(fmpq(1, 2))
        case Apply("**", (base, power)) if x.lone_atom is not None and algebra.is_so(algebra.normal(base), ">"):
            return algebra.product(algebra.normal(power), _log(algebra, algebra.normal(base)))
    return algebra.atom(Apply("log", algebra.term(x)))


RULES: dict[str, Callable[..., Poly]] = {
    "**": _power,
    "sqrt": partial(_root, order=2),
    "Abs": _size,
    "exp": _exp,
    "log": _log,
}
