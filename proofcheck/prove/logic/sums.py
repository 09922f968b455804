"""The normal form of sums: each is a difference of prefix sums of single monomials, up to one anchor index.

Linearity, shifting, splitting and telescoping then hold by the form alone.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator

from flint import fmpq, fmpq_poly

from ...core.operations import Form, binder_of, form_of
from ...core.terms import ONE, ZERO, Apply, Call, Item, Name, Number, Over, Term
from ...core.traverse import subterms
from .algebra import Algebra
from .polynomials import NIL, UNIT, Monomial, Poly, total
from .products import linear_parts

_MOST_WRITTEN_OUT = 12
_SHIFTS = 2


def over(algebra: Algebra, term: Over) -> Poly:
    low, high = algebra.index(term.low), algebra.index(term.high)
    k, count = algebra.context.unused("#k", term), high - low + UNIT
    body = algebra.theory.substitute(term.body, {term.index: k})
    if term.op == "Prefix":
        return _between(algebra, k, algebra.normal(body), NIL, high, _SHIFTS)
    if count.constant is not None and count.constant <= _MOST_WRITTEN_OUT and form_of(term) == Form.BINDER:
        terms = [_at(algebra, body, k, low + Poly.number(j)) for j in range(int(count.constant))]
        if term.op in ("Sum", "Product"):
            return total(terms) if term.op == "Sum" else algebra.product(*terms)
        if terms:
            return algebra.normal(Apply(binder_of(term).joins, *map(algebra.term, terms)))
    if term.op == "Sum" and 0 < (algebra.beyond_anchor(high) or 0) <= _MOST_WRITTEN_OUT and algebra.is_so(count, ">"):
        shorter = term.with_parts(term.body, algebra.term(low), algebra.term(high - UNIT))
        return algebra.normal(shorter) + _at(algebra, body, k, high)
    inside = algebra.context.ranging(k, algebra.term(low), algebra.term(high)).algebra.normal(body)
    if term.op != "Sum":
        name, inside = _renamed(algebra, k, inside, term)
        return algebra.atom(Over(term.op, name.name, algebra.term(inside), algebra.term(low), algebra.term(high)))
    signed = _between(algebra, k, inside, low - UNIT, high, _SHIFTS)
    return algebra.product(algebra.indicator(algebra.term(count) >= ZERO), signed)


def _at(algebra: Algebra, body: Term, k: Name, index: Poly) -> Poly:
    return algebra.normal(algebra.theory.substitute(body, {k.name: algebra.term(index)}))


def _renamed(algebra: Algebra, k: Name, body: Poly, *beside: Term) -> tuple[Name, Poly]:
    """With an index whose name depends only on the body, so that equal bodies look alike."""
    term = algebra.term(body)
    name = algebra.context.unused("#i", term, *beside, start=_height(term))
    return name, algebra.normal(algebra.theory.substitute(term, {k.name: name}))


def _height(term: Term) -> int:
    """How deeply binders are nested in it."""
    return int(isinstance(term, Over)) + max(map(_height, term.parts), default=0)


def _between(algebra: Algebra, k: Name, body: Poly, start: Poly, end: Poly, shifts: int) -> Poly:
    """P(end) - P(start), for the body's prefix sum P. Nothing is assumed about k."""
    parts = []
    for monomial, outside in body.grouped(lambda atom: k.name in algebra.atoms[atom].free).items():
        parts.append(algebra.product(outside, _of_monomial(algebra, k, monomial, start, end, shifts)))
    return total(parts)


def _of_monomial(algebra: Algebra, k: Name, monomial: Monomial, start: Poly, end: Poly, shifts: int) -> Poly:
    body, term = Poly.of(monomial), algebra.term(Poly.of(monomial))
    if all(algebra.atoms[atom] == k for atom, _ in monomial):
        order = 1 + sum(n for _, n in monomial)
        weights = list(enumerate(fmpq_poly.bernoulli_poly(order).coeffs()))
        ends = (algebra.raised(end + UNIT, n) - algebra.raised(start + UNIT, n) for n, _ in weights)
        return total(each.scaled(weight / order) for each, (_, weight) in zip(ends, weights, strict=True))
    if (ratio := _ratio(algebra, k, body)) is not None:
        ends_apart = _at(algebra, term, k, end) - _at(algebra, term, k, start)
        return algebra.product(ends_apart, ratio, algebra.inverse(ratio - UNIT))
    if (
        outside := _with_fixed_matrix(algebra, k, monomial, lambda each: _between(algebra, k, each, start, end, shifts))
    ) is not None:
        return outside
    if len(products := list(_with_fixed_vector(algebra, k, monomial))) == 1:
        atom, moving, fixed = products[0]
        vectors = algebra.product(body.coefficients(atom)[1], algebra.normal(moving))
        return algebra.inner(_between(algebra, k, vectors, start, end, shifts), algebra.normal(fixed))
    if shifts and (shift := _shift(algebra, k, term)):
        sign, rest = shift
        moved = _at(algebra, term, k, (algebra.normal(k) - rest).scaled(sign))
        limits = (start + rest, end + rest) if sign > 0 else (rest - end - UNIT, rest - start - UNIT)
        return _between(algebra, k, moved, *limits, shifts - 1)
    name, renamed = _renamed(algebra, k, body, algebra.term(start), algebra.term(end))
    return total(
        algebra.product(outside, _prefix(algebra, name, own, end) - _prefix(algebra, name, own, start))
        for own, outside in renamed.grouped(lambda atom: name.name in algebra.atoms[atom].free).items()
    )


def _ratio(algebra: Algebra, k: Name, body: Poly) -> Poly | None:
    """The r other than 1 for which body(k + 1) is r*body(k) at every integer."""
    term = algebra.term(body)
    if any(isinstance(each, Item | Over) and k.name in each.free for each in subterms(term)):
        return None
    ratio = _at(algebra, term, k, UNIT)
    is_geometric = _at(algebra, term, k, algebra.normal(k) + UNIT) == algebra.product(body, ratio)
    return ratio if is_geometric and algebra.is_nonzero(ratio - UNIT) else None


def _with_fixed_vector(algebra: Algebra, k: Name, monomial: Monomial) -> Iterator[tuple[int, Term, Term]]:
    """A sum can move inside an inner product with a vector that does not depend on its index."""
    if not any(algebra.is_vector(atom) for atom, _ in monomial):
        for atom, n in monomial:
            if n == 1 and (term := algebra.atoms[atom]).op == "inner":
                for moving, fixed in (term.parts, term.parts[::-1]):
                    if k.name not in fixed.free:
                        yield atom, moving, fixed


def _with_fixed_matrix(algebra: Algebra, k: Name, monomial: Monomial, summed: Callable[[Poly], Poly]) -> Poly | None:
    """A sum can move inside a product, past an end that does not depend on its index."""
    for atom in (each for each, _ in monomial if algebra.is_vector(each)):
        term, weight = algebra.atoms[atom], Poly.of(monomial).coefficients(atom)[1]
        for moving, rebuilt in linear_parts(term, lambda each: k.name not in each.free):
            total = summed(algebra.product(weight, algebra.normal(moving)))
            return algebra.normal(rebuilt(algebra.term(total))) if total else NIL
    return None


def _shift(algebra: Algebra, k: Name, term: Term) -> tuple[int, Poly] | None:
    """The sign and rest of an index sign*k + rest that had better be the index itself. The rest joins the limits."""
    choices = []
    for each in _outside_binders(term):
        if isinstance(each, Item | Call) or (each.op in ("/", "sqrt", "log", "**", "at")):
            for argument in each.parts:
                if k.name in argument.free and argument.depth <= 4 and all(map(_is_arithmetic, subterms(argument))):
                    by_power = algebra.normal(argument).coefficients(next(iter(algebra.normal(k).degrees)))
                    rest, slope = by_power.get(0, NIL), by_power.get(1, NIL).constant
                    is_limit = algebra.is_integer(rest) and algebra.theory.is_fixed(algebra.term(rest))
                    if max(by_power, default=0) == 1 and slope in (fmpq(1), fmpq(-1)) and is_limit:
                        rank = getattr(each, "name", "~"), slope < 0, rest.constant is None, -rest.offset
                        choices.append((rank, int(slope), rest))
    _, sign, rest = min(choices, key=lambda each: each[0], default=(None, 1, NIL))
    return None if (sign, rest) == (1, NIL) or k.name in algebra.term(rest).free else (sign, rest)


def _is_arithmetic(term: Term) -> bool:
    return isinstance(term, Name | Number) or term.op in ("+", "neg", "*")


def _outside_binders(term: Term) -> Iterator[Term]:
    yield term
    for part in term.parts[1:] if isinstance(term, Over) else term.parts:
        yield from _outside_binders(part)


def _prefix(algebra: Algebra, name: Name, monomial: Monomial, end: Poly) -> Poly:
    beyond = algebra.beyond_anchor(end)
    beyond = int(end.offset) if beyond is None else beyond
    beyond = beyond if abs(beyond) <= _MOST_WRITTEN_OUT else 0
    anchor, body = end - Poly.number(beyond), algebra.term(Poly.of(monomial))
    atom = algebra.rewritten(Over("Prefix", name.name, body, ONE, algebra.term(anchor))) if anchor else NIL
    steps = range(1, beyond + 1) if beyond > 0 else range(beyond + 1, 1)
    return atom + total(_at(algebra, body, name, anchor + Poly.number(j)) for j in steps).scaled(
        1 if beyond > 0 else -1
    )
