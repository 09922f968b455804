"""The textbook bounds on sums of numbers."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from itertools import product

from ..core.linear import constant, folded, from_linear_form, linear_form, offset
from ..core.ops.powers import log
from ..core.terms import ONE, ZERO, Apply, Number, Over, Term, addends
from ..core.traverse import replaced, substitute, subterms
from .goals import gap_of, smaller_first
from .logic import rules
from .logic.context import Theorem
from .logic.folding import are_alike
from .printed_shapes import Bound, Shapes, overs
from .triggers import slotted

_GEOMETRIC = {Fraction(1): "geometric-tail", Fraction(-1): "discounted-sum"}  # by the weight of the index


class SumShapes(Shapes):
    def bounds(self) -> Iterator[Bound]:
        totals = overs(self._all, "Sum")
        for largest, total in product(overs(self._small, "MaxOver"), overs(self._large, "Sum")):
            if (largest.low, largest.high) == (total.low, total.high):
                law = self._law("maximum-below-the-sum", a=slotted(largest), lo=total.low, hi=total.high)
                yield Bound(
                    largest,
                    total.with_parts(substitute(largest.body, {largest.index: total.variable}), *total.parts[1:]),
                    "<=",
                    law,
                )
        yield from self._of_stated_totals()
        for total in overs(self._small, "Sum"):
            yield from self._over_roots(total)
        yield from self._of_bounded_terms(totals[0]) if len(totals) == 1 and totals[0] in self._small else ()
        for total in overs(self._small, "Sum") if len(totals) == 1 else ():
            yield from self._of_geometric_sum(total)
        powers = {each: _as_power(each.body, each.index) for each in totals if each.type.is_number}
        # Where other sums stand beside them, the terms are compared.
        for total, power in powers.items() if all(powers.values()) else ():
            is_alone = not overs(self._large if total in self._small else self._small, "Sum")
            if power and is_alone and total.index in total.body.free and (constant(power[2]) or -1) < 0:
                yield from self._by_integrals(total, *power)

    def _over_roots(self, total: Over) -> Iterator[Bound]:
        """AdaGrad's sum: each term is c a(t) over the root of z + a(low) + ... + a(t)."""
        for root in (each for each in subterms(total.body) if each.op == "sqrt"):
            parts = list(addends(root.parts[0]))
            for inner in (e for e in overs(parts, "Sum") if (e.low, e.high) == (total.low, total.variable)):
                z, term = (
                    folded(replaced(root.parts[0], inner, ZERO)),
                    substitute(inner.body, {inner.index: total.variable}),
                )
                c = folded(replaced(replaced(total.body, root, ONE), term, ONE))
                if total.index not in c.free | z.free and total.index not in inner.body.free - {inner.index}:
                    whole = substitute(root, {total.index: total.high})
                    law = self._law("sum-over-roots", a=slotted(inner), z=z, lo=total.low, hi=total.high)
                    yield Bound(total, c * (2 * whole - 2 * Apply("sqrt", z)), "<=", partial(self._times, c, law))

    def _times(self, c: Term, law: Callable[[], Theorem | None]) -> Theorem | None:
        fact = law()
        if not fact or not (sign := gap_of(fact.statement)):
            return None
        return self._applied_with(self._session.law(self._context, "product", x=c, y=sign[0]), fact)

    def _of_bounded_terms(self, total: Over) -> Iterator[Bound]:
        """With a bound for each squared norm, only a falling power of the index is left to add up."""
        for over in (each.statement for each in self._session.facts(self._context)):
            if not isinstance(over, Over) or (over.op, over.low, over.high) != ("ForAll", total.low, total.high):
                continue
            bound = substitute(over.body, {over.index: total.variable})
            small, large = smaller_first(bound) if gap_of(bound) else (ZERO, ZERO)
            body = replaced(total.body, *((small**2, large**2) if small.op == "norm" else (small, large)))
            if body != total.body and (power := _as_power(body, total.index)) and power[2] != ZERO:
                new = Over("Sum", total.index, body, total.low, total.high)
                law = self._law("termwise", a=slotted(total), b=slotted(new), lo=total.low, hi=total.high)
                yield Bound(total, new, "<=", law)

    def _of_stated_totals(self) -> Iterator[Bound]:
        """A total of weights that multiplies another sum."""
        pairs = (each.parts for each in self._small if each.op == "*" and len(overs([*each.parts], "Sum")) == 2)
        for (total, _), fact in product(pairs, self._session.facts(self._context)):
            if fact.statement.op in ("==", "<="):
                side, value = fact.statement.parts
                if not value.free and are_alike(self._context.theory, side, total):
                    yield Bound(
                        total, value, fact.statement.op, partial(rules.renamed, self._context, fact, fact.statement)
                    )

    def _of_geometric_sum(self, total: Over) -> Iterator[Bound]:
        """Normal forms add it up only if its rate is not 0."""
        if total.body.op == "*" and total.variable in total.body.parts:
            for power in (each for each in total.body.parts if each.op == "**"):
                x, shift = power.parts[0], offset(power.parts[1], total.index)
                if shift in (0, -1) and total.index not in x.free:
                    law = self._law("counted-geometric-tail", x=x, lo=total.low, hi=total.high)
                    yield Bound(total, (ONE if shift else x) / (1 - x) ** 2, "<=", law)
        if total.body.op != "**" or total.index in total.body.parts[0].free:
            return
        x, form = total.body.parts[0], linear_form(total.body.parts[1])
        name = _GEOMETRIC.get(form.pop(total.variable, Fraction()))
        n = from_linear_form(form)
        if name and n.type.is_whole and total.index not in n.free and not self._context.holds(x > ZERO):
            yield Bound(total, ONE / (1 - x), "<=", self._law(name, x=x, n=n, lo=total.low, hi=total.high))

    def _by_integrals(self, total: Over, c: Term, z: Term, power: Term) -> Iterator[Bound]:
        r, first = folded(-power), total.low + z
        name, values = (
            "falling-harmonic-sum" if r == ONE else "falling-power-sum",
            {"z": z, "r": r, "lo": total.low, "hi": total.high},
        )

        def integral(end: Term) -> Term:
            return log(end) - log(first) if r == ONE else (end ** (1 - r) - first ** (1 - r)) / (1 - r)

        if total not in self._small:
            law = self._law(f"{name}-from-below", **values)
            yield Bound(total, c * integral(total.high + z + 1), ">=", partial(self._times, c, law))
        for end in (total.high + z, total.high + z + 1) if total in self._small else ():
            if self._context.holds(end >= first):
                law = self._law(name, y=end, **values)
                yield Bound(total, c * (first**-r + integral(end)), "<=", partial(self._times, c, law))


def _as_power(term: Term, index: str) -> tuple[Term, Term, Term] | None:
    """c, z and r, for a term that is c*(index + z)**r."""
    if index not in term.free:
        return term, ZERO, ZERO
    form = linear_form(term)
    moving = [each for each in form if index in each.free]
    if not term.parts:
        return ONE, ZERO, ONE
    if term.op in ("+", "neg") and len(moving) == 1 and (weight := form.pop(moving[0])) > 0:
        if (own := _as_power(moving[0], index)) is None or own[1:] != (ZERO, ONE):
            return None
        slope = folded(Number(weight) * own[0])
        return slope, folded(from_linear_form(form) if slope == ONE else from_linear_form(form) / slope), ONE
    parts = [_as_power(each, index) for each in term.parts] if term.op in ("*", "/", "**", "sqrt") else [None]
    match term.op, *parts:
        case "*" | "/", (c, z, r), (other, shift, power) if z == shift or ZERO in (r, power):
            exponent = folded(r + power if term.op == "*" else r - power)
            return folded(Apply(term.op, c, other)), shift if r == ZERO else z, exponent
        case "**", (c, z, r), _ if index not in term.parts[1].free:
            return c if c == ONE else c ** term.parts[1], z, folded(r * term.parts[1])
        case "sqrt", (c, z, r):
            return c if c == ONE else Apply("sqrt", c), z, folded(r / 2)
    return None
