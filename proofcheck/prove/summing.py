"""Bounds on sums: term by term, by closed forms and integrals, by the triangle inequality and by Cauchy-Schwarz."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations, product

from ..core.linear import constant, linear_form
from ..core.terms import ONE, ZERO, Apply, Name, Number, Over, Term
from ..core.traverse import replaced, substitute, subterms
from .bounds import bounds
from .goals import as_sum, gap_of, has_index, indexed, inside
from .limits import limits_on
from .logarithms import without_log_of_sum
from .logic import rules
from .logic.context import Context, Theorem
from .logic.polynomials import UNIT, Poly
from .session import Prover
from .suggest import antidifference, power_of
from .triggers import slotted

Span = tuple[Term, Term]


def spans(prover: Prover, context: Context, total: Over) -> list[Span]:
    """The ranges over which a prefix sum's terms may have come into the statement."""
    theory, found = prover.session.theory, []
    for each in subterms(theory.goal, *theory.hypotheses):
        if isinstance(each, Over) and each.op == "Sum" and constant(each.low) is not None:
            shift = constant(each.high - total.high)
            found += [(each.low, each.high)] if shift is not None and abs(shift) <= 2 else []
    return list(dict.fromkeys([*found, (ONE, total.high)]))[:2]


def sum_bounds(prover: Prover, context: Context, atom: int, gap: Poly, partners: list[Term]) -> Iterator[Theorem]:
    term = context.atoms.terms[atom]
    totals = [each for each in inside(term) if isinstance(each, Over) and each.op == "Prefix"]
    op = term.op
    if op == "log" and term.parts[0] in totals:
        yield from _of_logarithm(prover, context, totals[0], partners)
    if op not in ("Prefix", "norm", "Abs", "inner") or (op == "inner" and term.parts[0] != term.parts[1]):
        return
    for total in dict.fromkeys(totals):
        for span in spans(prover, context, total):
            summand = _Summand(prover, context, total, span, partners)
            if op != "Prefix":
                yield from filter(None, summand.triangle())
            if op != "Prefix" or gap.degrees.get(atom, 0) > 1:
                yield from filter(None, summand.cauchy_schwarz())
            if op == "Prefix":
                yield from filter(None, summand.compared())
    if op == "Prefix":
        yield from _as_printed(prover, context, atom, partners)


def triangles(prover: Prover, context: Context, size: Term) -> Iterator[Theorem]:
    """For the norm of a combination of sums with one end, taken as one sum."""
    k = context.unused("#k", size)
    pieces = as_sum(size.parts[0], k)
    if len({total.high for _, total in pieces}) == 1:
        total = Over("Prefix", k.name, Apply("+", *(body for body, _ in pieces)), ONE, pieces[0][1].high)
        yield from filter(None, _Summand(prover, context, total, (ONE, total.high), []).triangle())


def _of_logarithm(prover: Prover, context: Context, total: Over, partners: list[Term]) -> Iterator[Theorem]:
    """The logarithms of the bounds on a sum."""
    session = prover.session
    for span in spans(prover, context, total)[:1]:
        for bound in filter(None, _Summand(prover, context, total, span, partners).compared()):
            if bound.statement.op == "<=":
                law = session.law(context, "rising-log", x=bound.statement.parts[0], y=bound.statement.parts[1])
                if is_positive := session.side_condition(context, law.statement.parts[0]):
                    yield rules.detached(context, law, [is_positive, bound])


def _as_printed(prover: Prover, context: Context, atom: int, partners: list[Term]) -> Iterator[Theorem]:
    """A shift of the index can hide the form in which the sum was printed."""
    for printed in dict.fromkeys(each for each in inside(prover.session.theory.goal) if isinstance(each, Over)):
        is_whole = printed.has_whole_limits
        if printed.op == "Sum" and is_whole and atom in context.algebra.normal(printed).degrees:
            summand = _Summand(prover, context, printed, (printed.low, printed.high), partners)
            yield from filter(None, summand.without_sequences())


class _Summand:
    def __init__(self, prover: Prover, context: Context, total: Over, span: Span, partners: list[Term]) -> None:
        self._prover, self._session, self._context, self._total = prover, prover.session, context, total
        self._span, self._partners = span, partners
        self._k = context.unused("#k", total, *span, *partners)
        self._inner = context.ranging(self._k, *span)
        self._body = substitute(total.body, {total.index: self._k})
        self._is_vector = total.type.is_array

    def _slotted(self, term: Term) -> Term:
        return substitute(term, {self._k.name: rules.SLOT})

    def _law(self, name: str, low: Term | None = None, **bodies: Term) -> Theorem | None:
        values = {key: self._slotted(body) for key, body in bodies.items()}
        law = self._session.law(
            self._context, name, lo=self._span[0] if low is None else low, hi=self._span[1], **values
        )
        if (key := ("sum", self._context, law.statement, self._session.effort.steps)) not in self._session.memo:
            self._session.memo[key] = self._session.applied(self._context, law, self._prover.briefly)
        return self._session.memo[key]  # type: ignore[return-value]

    def triangle(self) -> Iterator[Theorem | None]:
        yield (
            self._law("triangle-for-sums", g=self._body)
            if self._is_vector
            else self._law("triangle-for-numbers", a=self._body)
        )

    def _other_bodies(self) -> list[Term]:
        alike = (
            each
            for partner in self._partners
            for each in inside(partner)
            if each.op == "Prefix" and each != self._total and not each.type.is_array
        )
        return [substitute(each.body, {each.index: self._k}) for each in dict.fromkeys(alike) if isinstance(each, Over)]

    def cauchy_schwarz(self) -> Iterator[Theorem | None]:
        algebra = self._inner.algebra
        value = algebra.normal(self._body)
        square = algebra.inner(value, value) if self._is_vector else algebra.product(value, value)
        own_weight = self._weight(value)
        for weight in dict.fromkeys([*self._other_bodies(), own_weight, ONE]):
            rest = square
            for factor, n in algebra.factors(algebra.normal(weight))[1]:
                quotient = rest.quotient(factor**n) if n > 0 else None
                rest = quotient or algebra.product(rest, algebra.raised(factor, -n))
            if self._is_vector:
                yield self._law("weighted-cauchy-schwarz-for-vectors", a=weight, b=algebra.term(rest), g=self._body)
            else:
                yield self._law("weighted-cauchy-schwarz", a=weight, b=algebra.term(rest), c=self._body)
        if not self._is_vector:
            yield self._law("sum-of-squares", a=self._body)

    def _weight(self, value: Poly) -> Term:
        """The factors of the body that are powers with the index in their exponent."""
        algebra = self._inner.algebra
        groups = value.grouped(lambda atom: any(_is_discount(each) for each in subterms(algebra.atoms[atom])))
        return algebra.term(Poly.of(next(iter(groups))) if len(groups) == 1 else UNIT)

    def compared(self) -> Iterator[Theorem | None]:
        algebra = self._inner.algebra
        for other in dict.fromkeys(
            algebra.term(algebra.normal(each)) for each in [*self._replaced(), *self._other_bodies()]
        ):
            for low, high in ((self._body, other), (other, self._body)):
                if not self._session.is_false(self._inner, low <= high):
                    yield self._law("termwise", a=low, b=high)
        for index in dict.fromkeys(index for p in self._partners for each in inside(p) for _, index in indexed(each)):
            law = self._session.law(
                self._context, "one-term", a=self._slotted(self._body), n=index, lo=self._span[0], hi=self._span[1]
            )
            yield self._session.applied(self._context, law, self._prover.briefly)
        yield from self.without_sequences()

    def _replaced(self) -> Iterator[Term]:
        """The body, with one part replaced by a limit on it."""
        body = self._inner.algebra.normal(self._body)
        yield from self._with_term_replaced(body)
        if len(body.terms) == 1:
            yield from self._with_factor_replaced(body)
            yield from self._with_index_replaced(body)

    def _with_term_replaced(self, body: Poly) -> Iterator[Term]:
        inner, algebra = self._inner, self._inner.algebra
        for item in dict.fromkeys(each for each in inside(self._body) if indexed(each) and each != self._body):
            if (
                (atom := algebra.normal(item).lone_atom) is not None
                and atom not in body.degrees
                and not algebra.is_vector(atom)
            ):
                for limit in limits_on(self._session, inner, atom, []):
                    if limit.degree == 1 and (slope := limit.slope.constant):
                        yield replaced(self._body, item, algebra.term(Poly.atom(atom) - limit.poly.scaled(1 / slope)))

    def _with_factor_replaced(self, body: Poly) -> Iterator[Term]:
        inner, algebra = self._inner, self._inner.algebra
        partners = [*self._partners, *(each for other in self._other_bodies() for each in inside(other))]
        for atom, degree in body.degrees.items():
            factor, rest = algebra.atoms[atom], algebra.term(body.coefficients(atom)[degree])
            if self._k.name not in factor.free:
                continue
            values = []
            for limit in limits_on(
                self._session, inner, atom, bounds(self._session, inner, atom, Poly.atom(atom), partners)
            ):
                if limit.poly.coefficients(atom).keys() <= {0, limit.degree} and algebra.is_nonzero(limit.slope):
                    value = algebra.term(limit.slope * Poly.atom(atom) ** limit.degree - limit.poly) / algebra.term(
                        limit.slope
                    )
                    if limit.degree == 1 and algebra.normal(value):
                        values.append(value)
                    if degree >= limit.degree and algebra.normal(value):
                        yield rest * value ** (degree // limit.degree) * factor ** (degree % limit.degree)
                        if degree > limit.degree:
                            yield rest * value * factor ** (degree - limit.degree)
            for low, high in product(values, repeat=2) if degree == 2 and len(values) <= 3 else ():
                yield rest * ((low + high) * factor - low * high)  # the chord of the square

    def _with_index_replaced(self, body: Poly) -> Iterator[Term]:
        """By an end of its range, in the factors that have no sequence or discount."""
        algebra = self._inner.algebra
        for keeps in (
            lambda term: any(isinstance(each, Over) or indexed(each) for each in inside(term)),
            lambda term: any(_is_discount(each) or isinstance(each, Over) or indexed(each) for each in subterms(term)),
        ):
            for kept, moving in body.grouped(lambda atom, keeps=keeps: keeps(algebra.atoms[atom])).items():  # type: ignore[misc]
                if moving.constant is None:
                    for end in self._span:
                        yield algebra.term(Poly.of(kept)) * substitute(algebra.term(moving), {self._k.name: end})

    def without_sequences(self) -> Iterator[Theorem | None]:
        k, body = self._k, self._body
        if any(isinstance(each, Over) or indexed(each) for each in subterms(body)):
            return
        if body.op == "**" and body.parts[1] == k:
            yield self._law("geometric-sum", x=body.parts[0], low=ZERO)
        elif _is_discount(body) or any(map(_is_discount, subterms(body))):
            ratio = self._context.algebra.term(self._context.algebra.normal(substitute(body, {k.name: ONE})))
            yield self._law("geometric-sum", x=ratio)
        if (power := power_of(body, k)) is not None:
            integral = Apply("log", k) if power == -1 else k ** Number(power + 1) / Number(power + 1)
            later = substitute(integral, {k.name: k + 1})
            upper, lower = (integral, later) if power < 0 else (later, integral)
            yield self._law("telescoping", a=body, b=upper, low=Number(2 if power < 0 else 1))
            yield self._law("telescoping", a=-body, b=-lower, low=ONE)
        elif (closed := self._antidifference()) is not None:
            yield from (self._law("telescoping", a=body, b=closed), self._law("telescoping", a=-body, b=-closed))

    def _antidifference(self) -> Term | None:
        if (key := ("antidifference", self._body)) not in self._session.memo:
            self._session.memo[key] = antidifference(self._body, self._k, self._session.meter)
        return self._session.memo[key]  # type: ignore[return-value]


def _is_discount(term: Term) -> bool:
    return term.op == "**" and has_index(term.parts[1].free)


def telescoped(prover: Prover, context: Context, goal: Term) -> Theorem | None:
    """For a sum that is printed as one of differences, where normal forms may not show it."""
    session, facts = prover.session, []
    for total in dict.fromkeys(each for each in inside(goal) if isinstance(each, Over) and each.op == "Sum"):
        if total.type.is_array or not total.has_whole_limits:
            continue
        k = context.unused("#k", total)
        body, inner = substitute(total.body, {total.index: k}), context.ranging(k, total.low, total.high)
        for part, weight in form.items() if len(form := linear_form(body)) == 2 else ():
            later = Number(weight) * part
            if not inner.algebra.normal(body - later + substitute(later, {k.name: k - 1})):
                for a, b in ((body, later), (-body, -later)):
                    values = {name: substitute(each, {k.name: rules.SLOT}) for name, each in (("a", a), ("b", b))}
                    law = session.law(context, "telescoping", lo=total.low, hi=total.high, **values)
                    facts.append(session.applied(context, law, prover.briefly))
    return session.closed(context, goal, list(filter(None, facts))) if any(facts) else None


def compares_sums(goal: Term) -> bool:
    """Whether the sides are written as sums over one range, which a proof on paper would compare term by term."""
    if gap_of(goal) is None or not all(any(e.op == "Sum" for e in inside(side)) for side in goal.parts):
        return False
    left, right = ({(total.low, total.high) for _, total in as_sum(side, rules.SLOT)} for side in goal.parts)
    return len(left) == 1 and left == right


def termwise(prover: Prover, context: Context, gap: Term, strict: bool, depth: int) -> Theorem | None:
    """Make one sum of the gap's sums, and compare its terms with 0, or with their share of what is left."""
    session, algebra = prover.session, context.algebra
    k = context.unused("#k", gap)
    for form in dict.fromkeys([gap, algebra.term(algebra.numerator(algebra.normal(gap)))]):
        if not (pieces := as_sum(form, k)):
            continue
        first = pieces[0][1]
        body = Apply("+", *(each for each, over in pieces if constant(over.high - first.high) is not None))
        for low, high in [(first.low, first.high)] if first.op == "Sum" else spans(prover, context, first):
            if any(not each.type.is_whole for each in (low, high)):
                continue
            rest = algebra.term(algebra.normal(form - Over("Sum", k.name, body, low, high)))
            for share, left in _shares(prover, context, rest, k, (low, high)):
                for name in ("termwise", "strictly-termwise") if strict else ("termwise",):
                    remains = left > ZERO if strict and name == "termwise" else left >= ZERO
                    if session.is_false(context, remains):
                        continue
                    law = session.law(
                        context, name, a=0, b=slotted(Over("Sum", k.name, body + share, low, high)), lo=low, hi=high
                    )
                    summed = session.applied(context, law, lambda inner, goal: prover.prove(inner, goal, depth - 1))
                    goal = gap > ZERO if strict else gap >= ZERO
                    if summed and (
                        theorem := session.linear(context, goal, [summed, prover.prove(context, remains, depth - 1)])
                    ):
                        return theorem
    return None


def _shares(prover: Prover, context: Context, rest: Term, k: Name, span: Span) -> Iterator[tuple[Term, Term]]:
    """Each term's share of the rest, and what is then left: one by weights of known total, none, or an equal one."""
    algebra = context.algebra
    for fact in prover.session.facts(context) if rest != ZERO else ():
        sides = fact.statement.parts if fact.statement.op in ("==", "<=", ">=") else ()
        for total, value in permutations(sides, 2):
            is_alike = isinstance(total, Over) and total.op == "Sum" and (total.low, total.high) == span
            if is_alike and total.type.is_number and not as_sum(value, k) and algebra.is_nonzero(algebra.normal(value)):
                scale = algebra.term(algebra.normal(rest / value))
                yield scale * substitute(slotted(total), {rules.SLOT.name: k}), scale * (value - total)
    yield ZERO, rest
    if rest != ZERO:
        yield rest / (span[1] - span[0] + 1), ZERO


def by_log_of_sum(prover: Prover, context: Context, goal: Term, depth: int) -> Theorem | None:
    sign = gap_of(goal)
    if (
        not sign
        or not any(each.op == "log" for each in inside(goal))
        or not (found := without_log_of_sum(prover.session, context, sign[0]))
    ):
        return None
    if prover.session.is_false(context, found[0] >= ZERO):
        return None
    proved = termwise(prover, context, found[0], sign[1], depth + 1)
    return proved and prover.session.closed(context, goal, [proved, found[1]])
