"""How a term behaves in one name, for every value of that name from a start on."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import reduce

from flint import arb, fmpq

from ..core.operations import OPERATIONS, Form, form_of, unfold
from ..core.ops.elementary import REAL_FUNCTIONS
from ..core.ops.logic import RELATIONS
from ..core.terms import ONE as FIRST
from ..core.terms import Apply, Name, Number, Over, Term
from ..core.types import Type
from .expansions import Coefficient, Expansion
from .numbers import HALF, ONE, Ball, Real, Undecided, Undefined
from .scales import LEAST_START, N, Scale, up_to

_X = Name("#x", Type.REAL)
_HEADS = (LEAST_START, 256, 2048)  # how many terms of a sum are added up one by one


@dataclass(frozen=True)
class Asymptotics:
    """It raises Undefined only if the term has no value anywhere from the start on."""

    name: str
    start: int
    value: Callable[[Term, dict[str, Real]], object]  # of a term that is free of the name, with further names
    _known: dict[Term, Expansion] = field(default_factory=dict, init=False, compare=False)

    @property
    def steps(self) -> int:
        """So far. An operation multiplies each term of one expansion by each of another."""
        return sum(len(each.terms) ** 2 for each in self._known.values())

    def number(self, value: Coefficient, scale: Scale = Scale()) -> Expansion:  # noqa: B008
        return Expansion((), self.start).number(value, scale)

    def _fixed(self, term: Term, **scope: Real) -> Coefficient:
        value = self.value(term, scope)
        if not isinstance(value, fmpq | Ball):
            raise Undecided
        return value.enclosure if isinstance(value, Ball) else value

    def holds(self, condition: Term) -> bool:
        """Throughout, or nowhere."""
        if self.name not in condition.free:
            return bool(self.value(condition, {}))
        match condition:
            case Apply("and" | "or" as op, parts):
                return (all if op == "and" else any)(map(self.holds, parts))
            case Apply("not", (part,)):
                return not self.holds(part)
            case Apply(op, (left, right)) if op in RELATIONS:
                sides = self(left), self(right)
                return (0 if left == right else (sides[0] - sides[1]).sign()) in RELATIONS[op]
            case Over("ForAll", body, index, low, high) if index not in body.free and condition.has_whole_limits:
                return self.holds(high < low) or self.holds(body)
        raise Undecided

    def __call__(self, term: Term) -> Expansion:
        if term not in self._known:
            self._known[term] = self._expanded(term)
        return self._known[term]

    def _expanded(self, term: Term) -> Expansion:
        if self.name not in term.free:
            return self.number(self._fixed(term))
        match term:
            case Name():
                return self.number(ONE, N)
            case Apply("+" | "*" as op, parts):
                return reduce(Expansion.__add__ if op == "+" else Expansion.__mul__, map(self, parts))
            case Apply("neg", (x,)):
                return self(x).times(-ONE)
            case Apply("/", (x, y)):
                return self(x) * self(y).power(-ONE)
            case Apply("sqrt", (x,)):
                return self(x).power(HALF)
            case Apply("**", (base, exponent)):
                return self._power(base, exponent)
            case Apply("exp" | "log" as op, (x,)):
                return self(x).exp() if op == "exp" else self(x).log()
            case Apply("if", (test, yes, no)):
                return self(yes if self.holds(test) else no)
            case Apply("Abs", (x,)):
                return _larger(self(x), self(-x))
            case Apply("Max", parts):
                return reduce(_larger, map(self, parts))
            case Apply("Min", parts):
                return self(-Apply("Max", *(-each for each in parts)))
            case Apply("floor", (x,)):
                return self(x) if x.type.is_whole else self(x) - self.number(up_to(arb(1)))
            case Apply("Gamma" | "factorial" as op, (x,)) if op == "Gamma" or x.type.is_whole:
                return self._gamma(self(x if op == "Gamma" else x + 1))
            case Over(op, body, index) if term.has_whole_limits and op in ("Sum", "MaxOver", "MinOver"):
                if op == "Sum":
                    return self._sum(term)
                if index not in body.free and self.holds(term.low <= term.high):
                    return self(body)
            case Apply(op, (x,)) if op in REAL_FUNCTIONS:
                return self._function(term, self(x))
            case Apply(op, parts) if form_of(term) in (Form.DERIVED, Form.MACRO) and term.type is not Type.BOOL:
                for each in parts:
                    self(each)
                if all(self.holds(each.condition) for each in OPERATIONS[op].domain(*parts)):
                    return self(unfold(term))
        raise Undecided

    def _power(self, base: Term, exponent: Term) -> Expansion:
        x, y = self(base), self(exponent)
        if y.exact is not None:
            return x.power(y.exact)
        if (c := x.exact) is None or c == 0:
            if x.sign() <= 0:
                raise Undecided
            return (y * x.log()).exp()
        if c < 0 and not exponent.type.is_whole:
            raise Undecided
        size = max(abs(c), 1 / abs(c))
        own = y.times(ONE if abs(c) > 1 else -ONE).exp((int(size.p), int(size.q))) if size != 1 else self.number(ONE)
        return own if c > 0 else own.times(arb(0, 1))

    def _gamma(self, x: Expansion) -> Expansion:
        """By Stirling's formula, whose remainder lies between 0 and 1/(12*x)."""
        if x.sign() <= 0:
            raise Undecided
        remainder = x.power(-ONE).times(up_to(arb(1) / 12)) + self.number((2 * arb.pi()).log() / 2)
        return ((x - self.number(HALF)) * x.log() - x + remainder).exp()

    def _function(self, term: Term, x: Expansion) -> Expansion:
        """By the mean value theorem around the argument's constant part, if it is bounded."""
        operation = OPERATIONS[term.op]
        if x.leading()[0].direction > 0:
            if operation.bound:
                return self.number(arb(0, 1) * self._fixed(operation.bound(_X)))
            return self(unfold(term))
        assert operation.derivative
        centre = x.of(each for each in x.terms if each[0].direction == 0)
        small = x.of(each for each in x.terms if each[0].direction < 0)
        level = self._fixed(operation(_X), **{_X.name: Ball(centre.range()) if centre.exact is None else centre.exact})
        between = Ball(centre.range() + up_to(small.range()))
        return self.number(level) + small.times(
            self._fixed(operation.derivative(FIRST, _X)[0].value, **{_X.name: between})
        )

    def _sum(self, total: Over) -> Expansion:
        body, k, low, high = total.body, total.index, total.low, total.high
        if self.holds(high < low):
            return self.number(fmpq(0))
        if k not in body.free:
            return self(body) * self(high - low + 1)
        if self.name in body.free - {k} or self.name in low.free:
            return reduce(Expansion.__add__, self._pieces(total))
        for head in _HEADS:
            try:
                return self._partial_sum(total, head)
            except (Undecided, Undefined):
                continue
        raise Undecided

    def _pieces(self, total: Over) -> Iterator[Expansion]:
        """Of a sum whose terms, or whose first index, depend on the name."""
        k, low, high = total.variable, total.low, total.high

        def of(body: Term) -> Term:
            return total.with_parts(body, low, high)

        match total.body:
            case Apply("+", parts):
                yield from (self(of(each)) for each in parts)
            case Apply("neg", (x,)):
                yield self(-of(x))
            case Apply("*" | "/" as op, (x, y)) if k.name not in y.free:
                yield self(Apply(op, of(x), y))
            case Apply("*" | "/" as op, (x, y)) if k.name not in x.free and (op == "*" or x != FIRST):
                yield self(x * of(y if op == "*" else FIRST / y))
            case Apply("/", (x, Apply("*", (y, z)))) if k.name not in y.free:
                yield self(of(x / z) / y)
            case Apply("**", (base, p)) if base == k and k.name not in p.free and low == FIRST and self.holds(p >= 0):
                yield self(high ** (p + 1) / (p + 1)) + self(high**p).times(up_to(arb(1)))
            case Apply("**", (base, p)) if p == k and k.name not in base.free and self.holds((base > 0) & (low >= 0)):
                if self.holds(Apply("==", base, FIRST)):
                    raise Undecided  # the formula has no value there, though the sum has
                yield self((base**low - base ** (high + 1)) / (1 - base))
            case body if self.name not in body.free - {k.name} and self.holds(low >= 1):
                yield self(total.with_parts(body, FIRST, high) - total.with_parts(body, FIRST, low - 1))
            case _:
                raise Undecided

    def _partial_sum(self, total: Over, head: int) -> Expansion:
        """A monotone term's sum exceeds its integral by at most its values at the two ends."""
        if not self.holds((total.low <= head) & (total.high > head)):
            raise Undecided
        last, found = (
            self(total.high),
            self.number(self._fixed(total.with_parts(total.body, total.low, Number(head - 1)))),
        )
        for scale, coefficient in replace(self, name=total.index, start=head)(total.body).terms:
            first, (ball, _) = scale.at(head), scale.slope(head)
            if scale.factors and not (ball > 0 or ball < 0):
                raise Undecided
            if (tail := scale.tail(head)) is not None:
                own = self.number(up_to(tail + first))
            else:
                ends = (self.number(first) + _at(scale, last)).times(up_to(arb(1)))
                own = _integral(scale, head, last) + ends
            found += own.times(coefficient)
        return found


def _at(scale: Scale, x: Expansion) -> Expansion:
    if scale.powers is None or scale.powers[2]:
        raise Undecided
    return x.power(scale.powers[0]) * x.log().power(scale.powers[1])


def _integral(scale: Scale, first: int, last: Expansion) -> Expansion:
    """Of one whose integral diverges. The derivative of n*scale is (1 + slope)*scale."""
    p, q, *_ = scale.powers or (None, None)
    if p is None or q is None:
        raise Undecided
    if p == -1:
        rise = last.log().log() if q == -1 else last.log().power(q + 1).times(1 / (q + 1))
        start = arb(first).log()
        return rise - last.number(start.log() if q == -1 else start ** (q + 1) / (q + 1))
    rate = 1 + p if q == 0 else 1 + p + q * up_to(1 / arb(first).log())
    if not rate > 0:
        raise Undecided
    return (_at(scale, last) * last - last.number(scale.at(first) * first)).times(1 / rate)


def _larger(x: Expansion, y: Expansion) -> Expansion:
    try:
        return x if (x - y).sign() >= 0 else y
    except Undecided:
        return x + (y - x).times(up_to(arb(1)))
