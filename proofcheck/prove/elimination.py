"""Simplifying a gap as a paper would: drop factors of known sign, square away roots, replace a term by a bound."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from ..core.terms import Call, Name, Over, Term
from ..core.traverse import subterms
from .averaging import mean_bounds
from .bounds import bounds, partners_in
from .goals import indexed, positive
from .limits import Limit, limits_on
from .logic.algebra import Algebra
from .logic.context import Context, Theorem
from .logic.polynomials import NIL, UNIT, Poly, factorised
from .session import Prover
from .summing import sum_bounds

_REACHES = (1, 2, 3, 5, 9)
_ATOMS_TRIED = 3
_MOST_TERMS = 400


def _split(algebra: Algebra, gap: Poly, strict: bool) -> tuple[Poly, Poly]:
    """A factor that is positive, or not negative, and the rest."""
    content, factors = factorised(gap)
    known, rest = UNIT, Poly.number(content)
    for factor, n in factors:
        sign = algebra.sign(factor, strict=strict) if len(factors) > 1 or n > 1 else 0
        taken = n if sign else 0 if strict else n - n % 2
        known, rest = (
            known * factor.scaled(sign or 1) ** taken,
            rest.scaled((sign or 1) ** taken) * factor ** (n - taken),
        )
    return known, rest


def without_known_factors(
    prover: Prover, context: Context, gap: Term, strict: bool
) -> Callable[[], Theorem | None] | None:
    """A tactic that proves what is left of the gap, if any factor's sign is known."""
    algebra, session = context.algebra, prover.session
    known, rest = _split(algebra, algebra.numerator(algebra.normal(gap)), strict)
    if known.constant is not None:
        return None
    law = session.law(context, "strict-product" if strict else "product", x=algebra.term(known), y=algebra.term(rest))
    return lambda: session.applied(
        context,
        law,
        lambda inner, each: (
            session.side_condition(inner, each) if each == law.statement.parts[0] else prover.briefly(inner, each)
        ),
    )


@dataclass(frozen=True)
class _Path:
    gone: frozenset[int]  # the atoms that have been replaced on the way here, and must not come back
    reach: int  # how many more may be

    def past(self, atom: int | None, steps: int = 1) -> _Path:
        return _Path(self.gone if atom is None else self.gone | {atom}, self.reach - steps)


class Elimination:
    def __init__(self, prover: Prover, context: Context, goal: Term, depth: int) -> None:
        self._prover, self._session, self._context, self._algebra = prover, prover.session, context, context.algebra
        self._depth = depth
        self._partners = partners_in(self._session, context, goal)
        self._failed: set[tuple[Poly, bool]] = set()
        self._is_cut_short = False

    def _goal(self, gap: Poly, strict: bool) -> Term:
        return positive(self._algebra.term(gap), strict)

    def _law(self, name: str, known: list[Theorem | None], **values: Poly) -> Theorem | None:
        """With premises that are side conditions, or that follow at once from what is known."""

        def prove(context: Context, premise: Term) -> Theorem | None:
            return self._session.linear(context, premise, known) or self._session.side_condition(context, premise)

        law = self._session.law(self._context, name, **{key: self._algebra.term(each) for key, each in values.items()})
        return None if None in known else self._session.applied(self._context, law, prove)

    def prove(self, gap: Poly, strict: bool) -> Theorem | None:
        """Short derivations first: one long wrong turn must not use up the work."""
        for reach in _REACHES:
            self._is_cut_short, self._failed = False, set()
            if (theorem := self._prove(gap, strict, _Path(frozenset(), reach), is_new=False)) or not self._is_cut_short:
                return theorem
        return None

    def _prove(self, gap: Poly, strict: bool, path: _Path, is_new: bool = True) -> Theorem | None:
        goal, session, context = self._goal(gap, strict), self._session, self._context
        if (gap, strict) in self._failed or len(gap.terms) > _MOST_TERMS or session.is_false(context, goal):
            return None
        self._failed.add((gap, strict))
        if (numerator := self._algebra.numerator(gap)) != gap:
            return session.linear(context, goal, [self._prove(numerator, strict, path, is_new)])
        known, rest = _split(self._algebra, gap, strict)
        if known.constant is None and not session.is_false(context, self._goal(rest, strict)):
            proved = self._law(
                "strict-product" if strict else "product", [self._prove(rest, strict, path)], x=known, y=rest
            )
            if proved or self._algebra.is_so(known, ">"):
                return session.linear(context, goal, [proved])
        if is_new and (
            theorem := session.once(
                ("closed", context, goal, session.effort), lambda: session.closed(context, goal), None
            )
        ):
            return theorem
        self._is_cut_short |= not path.reach
        for way in self._ways(gap, strict, path) if path.reach else ():
            if (step := way()) and (theorem := session.linear(context, goal, [step])):
                return theorem
        is_last_resort = is_new and self._depth > 1 and path.reach > 1
        return self._prover.by_tactics(context, goal, self._depth - 1) if is_last_resort else None

    def _ways(self, gap: Poly, strict: bool, path: _Path) -> Iterator[Callable[[], Theorem | None]]:
        algebra, session, context = self._algebra, self._session, self._context
        atoms = sorted(gap.degrees, key=lambda atom: _complexity(algebra.atoms[atom]), reverse=True)
        partners = [*(algebra.atoms[each] for each in atoms), *self._partners]

        def limits(atom: int) -> list[Limit]:
            extra = [
                *bounds(session, context, atom, gap, partners),
                *mean_bounds(self._prover, context, atom, partners),
                *sum_bounds(self._prover, context, atom, gap, partners),
            ]
            found = limits_on(session, context, atom, extra)
            return sorted(found, key=lambda each: len(each.poly.degrees.keys() - gap.degrees.keys()))

        for atom in atoms[: _ATOMS_TRIED + self._depth]:
            op = algebra.atoms[atom].op
            squared, is_linear = partial(self._squared, gap, strict, atom, path), gap.degrees[atom] == 1
            if is_linear and op == "sqrt":
                yield squared
            if algebra.sign(gap.coefficients(atom)[gap.degrees[atom]], strict=False):
                for limit in session.once(("limits", context, gap, atom, session.effort), partial(limits, atom), []):
                    if path.gone.isdisjoint(limit.poly.degrees):
                        yield partial(self._replaced, gap, strict, atom, limit, path)
            if is_linear and op in ("norm", "Abs"):
                yield squared

    def _squared(self, gap: Poly, strict: bool, atom: int, path: _Path) -> Theorem | None:
        algebra, by_power = self._algebra, gap.coefficients(atom)
        root, rest = by_power[1] * Poly.atom(atom), by_power.get(0, NIL)
        if not (sign := algebra.sign(by_power[1], strict=False)):
            return None
        smaller, larger = (-rest, root) if sign > 0 else (-root, rest)
        squares = algebra.product(larger, larger) - algebra.product(smaller, smaller)
        if atom in squares.degrees or self._session.is_false(self._context, self._goal(squares, strict)):
            return None
        is_large = self._session.side_condition(self._context, self._goal(larger, False)) or self._prove(
            larger, False, path.past(atom)
        )
        known = [is_large, is_large and self._prove(squares, strict, path.past(atom, steps=0))]
        return self._law("strict-squaring" if strict else "squaring", known, x=smaller, y=larger)

    def _replaced(self, gap: Poly, strict: bool, atom: int, limit: Limit, path: _Path) -> Theorem | None:
        """scale*gap = remainder + multiple*limit, where the remainder has a lower power of the atom."""
        algebra, degree = self._algebra, gap.degrees[atom]
        if limit.degree > degree or not (sign := algebra.sign(limit.slope, strict=True)):
            return None
        scale, multiple = limit.slope.scaled(sign), gap.coefficients(atom)[degree].scaled(sign)
        multiple *= Poly.atom(atom) ** (degree - limit.degree)
        if quotient := multiple.quotient(scale):
            scale, multiple = UNIT, quotient
        if not algebra.is_so(multiple, ">="):
            return None
        remainder = algebra.product(scale, gap) - algebra.product(multiple, limit.poly)
        gives_strictness = strict and limit.strict and algebra.is_so(multiple, ">")
        rest = self._prove(
            remainder, strict and not gives_strictness, path.past(None if atom in remainder.degrees else atom)
        )
        used = rest and self._law(
            "strict-product" if gives_strictness else "product", [limit.theorem], x=multiple, y=limit.poly
        )
        return self._law("strict-cancel" if strict else "cancel", [rest, used], x=scale, y=gap)


def _complexity(atom: Term) -> tuple[int, ...]:
    """An unknown function's values and sums go first, since what replaces them is simpler, and names last."""
    parts = list(subterms(atom))
    has_sum = any(isinstance(each, Over) for each in parts)
    is_product = atom.op == "inner" and atom.parts[0] != atom.parts[1]
    return (
        any(isinstance(each, Call) or each.op == "value" for each in parts),
        has_sum and not isinstance(atom, Over),
        has_sum,
        is_product,
        any(map(indexed, parts)),
        type(atom) is not Name,
        len(parts),
    )
