"""The textbook bounds that the printed shape of a goal calls for. Each is proved only when it is wanted."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import permutations, product

from ..core.linear import constant, folded
from ..core.ops.powers import exp
from ..core.terms import ONE, Apply, Over, Term
from ..core.traverse import replaced, substitute, subterms
from .goals import gap_of, inside
from .logic import rules
from .logic.context import Context, Theorem
from .printed_shapes import TWO, Bound, Shapes, overs
from .session import Prover
from .standard_norms import NormShapes
from .standard_sums import SumShapes
from .triggers import slotted


def standard_bounds(prover: Prover, context: Context, goal: Term, is_begun: bool) -> Iterator[Bound]:
    """Hypotheses on sizes are too common to start from, but they often finish what another bound has begun."""
    powers, norms = _PowerShapes(prover, context, goal), NormShapes(prover, context, goal)
    yield from powers.of_powers()
    yield from powers.of_products()
    yield from norms.of_squares()
    if gap_of(goal) is not None:
        yield from powers.by_parabolas()
        yield from SumShapes(prover, context, goal).bounds()
        yield from norms.bounds()
    yield from norms.stated_sizes() if is_begun else ()


class _PowerShapes(Shapes):
    def of_powers(self) -> Iterator[Bound]:
        has_exp = any(each.op == "exp" for each in self._large)
        for power in (each for each in self._small if each.op == "**" and each.parts[1].free):
            x, r = power.parts
            if has_exp:
                yield Bound(power, exp(r * (x - 1)), "<=", self._law("power-below-exp", x=x, r=r))
            for other in (each for each in self._large if each.op == "**" and each not in self._small):
                if other.parts[1] == r:
                    yield Bound(power, other, "<=", self._law("larger-base", x=x, y=other.parts[0], r=r))

    def by_parabolas(self) -> Iterator[Bound]:
        """For an exponential or a logarithm that the other side replaces by a polynomial, with a square of its own."""

        def is_replaced(old: Term, side: list[Term]) -> bool:
            parts = list(subterms(*side))
            squared = (each.parts[0] for each in parts if each.op == "**" and each.parts[1] == TWO)
            is_polynomial = all(each.op not in ("exp", "log") for each in parts)
            return is_polynomial and any(each.free and each.free <= old.free for each in squared)

        for old in (each for each in self._small if each.op == "exp" and is_replaced(each, self._large)):
            x = old.parts[0]
            yield Bound(old, ONE + x + x**2 / 2, "<=", self._law("exp-of-a-loss", x=x))
            yield Bound(old, ONE + x + x**2, "<=", self._law("exp-below-a-parabola", x=x))
        for old in (each for each in self._large if each.op == "log" and is_replaced(each, self._small)):
            x = folded(old.parts[0] - 1)
            yield Bound(old, x - x**2, ">=", self._law("log-above-a-parabola", x=x))

    def of_products(self) -> Iterator[Bound]:
        products = overs(self._all, "Product")
        for each in products:
            body, span = slotted(each), {"lo": each.low, "hi": each.high}
            if body.op == "exp" and any(other.op == "exp" for other in self._all):
                total = exp(Over("Sum", each.index, each.body.parts[0], each.low, each.high))
                yield Bound(each, total, "==", self._law("product-of-exponentials", a=body.parts[0], **span))
            elif each in self._small and any(other.op == "exp" for other in self._large):
                total = exp(Over("Sum", each.index, each.body - 1, each.low, each.high))
                yield Bound(each, total, "<=", self._law("product-below-exp", a=body, **span))
        for one, other in permutations(products, 2):
            body, span = slotted(one), {"lo": one.low, "hi": one.high}
            match constant(other.low - one.low), constant(one.high - other.high):
                case 0, 0 if one in self._small and other in self._large:
                    yield Bound(one, other, "<=", self._law("factorwise", a=body, b=slotted(other), **span))
                case 1, 0:
                    first = substitute(body, {rules.SLOT.name: one.low})
                    shorter = one.with_parts(one.body, other.low, one.high)
                    yield Bound(one, first * shorter, "==", self._law("first-factor", a=body, **span))
                case 0, 1:
                    yield Bound(one, _without_last(one), "==", self._law("last-factor", a=body, **span))
        yield from self._of_sums_of_products()

    def _of_sums_of_products(self) -> Iterator[Bound]:
        """One more round of an unrolled recurrence gives each of its products one more factor."""
        for longer, shorter in permutations(overs(self._all, "Sum"), 2):
            pairs = product(*(overs(list(inside(each.body)), "Product") for each in (longer, shorter)))
            for one in dict.fromkeys(one for one, other in pairs if constant(one.high - other.high) == 1):
                if constant(longer.high - shorter.high) not in (0, 1):
                    continue
                before = longer.with_parts(longer.body, longer.low, shorter.high)
                peeled = before.with_parts(replaced(longer.body, one, _without_last(one)), longer.low, shorter.high)
                last = substitute(longer.body, {longer.index: longer.high})
                new = peeled if constant(longer.high - shorter.high) == 0 else peeled + last
                assert isinstance(before, Over) and isinstance(peeled, Over)
                yield Bound(longer, new, "==", partial(self._peeled, before, peeled, one))

    def _peeled(self, before: Over, after: Over, factors: Over) -> Theorem | None:
        session, context = self._session, self._context
        k = context.unused("#k", before, after)
        inner = context.ranging(k, before.low, before.high)
        own = substitute(factors, {before.index: k})
        assert isinstance(own, Over)
        last = session.applied(inner, session.law(inner, "last-factor", a=slotted(own), lo=own.low, hi=own.high))

        def each_term(context: Context, every: Term) -> Theorem | None:
            assert isinstance(every, Over)
            body = substitute(every.body, {every.index: k})
            proved = last and session.closed(inner, body, [last])
            return proved and rules.generalised(context, every, k, rules.discharged(proved, inner))

        laws = (
            session.law(context, "termwise", a=slotted(a), b=slotted(b), lo=before.low, hi=before.high)
            for a, b in permutations((before, after))
        )
        facts = [session.applied(context, each, each_term) for each in laws]
        return session.linear(context, Apply("==", before, after), facts)


def _without_last(factors: Over) -> Term:
    shorter = factors.with_parts(factors.body, factors.low, factors.high - 1)
    return shorter * substitute(factors.body, {factors.index: factors.high})
