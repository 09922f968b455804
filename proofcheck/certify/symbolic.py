"""Arithmetic on the names that a ForAll binds. A number is a polynomial, and a condition is a Formula.

What is not a polynomial becomes a new unknown, with a fact that its true value meets. Each fact can be met whatever
the earlier unknowns are, so none rules out a value of a bound name.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import reduce
from typing import Any

from flint import arb, fmpq

from ..core.arithmetic import RealFunction, coordinates, paired
from .formulas import FALSE, MOST_UNKNOWNS, RING, TRUE, Formula
from .numbers import ONE, ZERO, Ball, Maybe, Reals, Uncertain, Undecided
from .tail_bounds import Bounding

_HIGHEST_DEGREE = 6
_MOST_TERMS = 400
_CERTAIN = frozenset((fmpq, Ball, str))
_GRID = 2**80  # on which the ends of a ball are taken


@dataclass
class Unknowns:
    """Those of one outermost ForAll. A later one has a lower number, so it leads in the order of monomials."""

    count: int = 0
    facts: list[tuple[int, Formula]] = field(default_factory=list)
    needs: list[Formula] = field(default_factory=list)  # for all that is evaluated to be defined
    guard: Formula = TRUE  # where the present part is evaluated
    squares: dict[int, Any] = field(default_factory=dict)  # of the unknowns that are roots
    made: dict[Hashable, int] = field(default_factory=dict)

    def new(self) -> int:
        self.count += 1
        if self.count > MOST_UNKNOWNS:
            raise Undecided
        return MOST_UNKNOWNS - self.count


@dataclass(frozen=True, eq=False)
class Symbol(Uncertain):
    polynomial: Any
    owner: Unknowns


def has_symbols(*values: Any) -> bool:
    return any(has_symbols(*each) if isinstance(each, tuple) else isinstance(each, Symbol | Formula) for each in values)


def _if_symbolic(rule: Callable[..., Any]) -> Callable[..., Any]:
    certain, bounded = getattr(Reals, rule.__name__), getattr(Bounding, rule.__name__)

    def chosen(self: Symbolic, *operands: Any) -> Any:
        if _CERTAIN.issuperset(map(type, operands)):
            return certain(self, *operands)
        return (rule if has_symbols(*operands) else bounded)(self, *operands)

    return chosen


def as_formula(truth: Any) -> Formula:
    return truth if isinstance(truth, Formula) else TRUE if truth else FALSE


class Symbolic(Bounding):
    unknowns = Unknowns()

    def symbol(self, number: int) -> Symbol:
        return Symbol(RING.gen(number), self.unknowns)

    def _polynomial(self, x: Any) -> Any:
        if isinstance(x, fmpq):
            return RING.constant(x)
        if isinstance(x, Ball):
            low, high = _on_grid(x.enclosure.lower()) - fmpq(1, _GRID), _on_grid(x.enclosure.upper()) + fmpq(2, _GRID)
            key = object() if x.identity is None else x.identity
            return self._made(key, lambda y: Formula(">=", y - low) & Formula(">=", high - y)).polynomial
        if not isinstance(x, Symbol) or x.owner is not self.unknowns:
            raise Undecided
        return x.polynomial

    def _number(self, polynomial: Any) -> Any:
        if polynomial.total_degree() > _HIGHEST_DEGREE or len(polynomial) > _MOST_TERMS:
            raise Undecided
        return Symbol(polynomial, self.unknowns) if polynomial.total_degree() > 0 else sum(polynomial.coeffs(), ZERO)

    def _made(self, key: Hashable, fact: Callable[[Any], Formula], square: Any = None) -> Symbol:
        own = self.unknowns
        if key not in own.made:
            own.made[key] = number = own.new()
            own.facts.append((number, fact(RING.gen(number))))
            own.squares |= {} if square is None else {number: square}
        return self.symbol(own.made[key])

    def _need(self, condition: Formula) -> None:
        self.unknowns.needs.append(~self.unknowns.guard | condition)

    @contextmanager
    def where(self, truth: Any) -> Iterator[None]:
        own, before = self.unknowns, self.unknowns.guard
        own.guard = before & truth if isinstance(truth, Formula) else before
        try:
            yield
        finally:
            own.guard = before

    @_if_symbolic
    def add(self, x: Any, y: Any) -> Any:
        return self._number(self._polynomial(x) + self._polynomial(y))

    @_if_symbolic
    def neg(self, x: Any) -> Any:
        return self._number(-self._polynomial(x))

    @_if_symbolic
    def mul(self, x: Any, y: Any) -> Any:
        product = self._polynomial(x) * self._polynomial(y)
        for root, square in reversed(self.unknowns.squares.items()):
            if product.degrees()[root] > 1:
                product %= RING.gen(root) ** 2 - square
        return self._number(product)

    @_if_symbolic
    def reciprocal(self, x: Any) -> Any:
        p = self._polynomial(x)
        self._need(Formula("!=", p))
        return self._made(("1/", str(p)), lambda y: Formula("==", p) | Formula("==", y * p - 1))

    @_if_symbolic
    def absolute(self, x: Any) -> Any:
        p = self._polynomial(x)
        p = -p if p.leading_coefficient() < 0 else p
        return self._made(
            ("abs", str(p)), lambda y: Formula(">=", y) & (Formula("==", y - p) | Formula("==", y + p)), p * p
        )

    @_if_symbolic
    def maximum(self, x: Any, y: Any) -> Any:
        return self.either(self.related(">=", x, y), x, y)

    @_if_symbolic
    def minimum(self, x: Any, y: Any) -> Any:
        return self.either(self.related("<=", x, y), x, y)

    @_if_symbolic
    def power(self, x: Any, y: Any) -> Any:
        if not isinstance(y, fmpq) or y.q > 2 or abs(y) > _HIGHEST_DEGREE:
            raise Undecided
        if y.q == 2:
            p = self._polynomial(x)
            self._need(Formula(">=", p))
            x = self._made(
                ("root", str(p)), lambda r: Formula(">=", r) & (Formula(">", -p) | Formula("==", r * r - p)), p
            )
        return reduce(self.mul, [x if y > 0 else self.reciprocal(x)] * abs(int(y.p)) if y else [], ONE)

    @_if_symbolic
    def exp(self, x: Any) -> Any:
        p = self._polynomial(x)
        return self._made(("exp", str(p)), lambda y: Formula(">", y) & Formula(">=", y - 1 - p))

    @_if_symbolic
    def log(self, x: Any) -> Any:
        p = self._polynomial(x)
        self._need(Formula(">", p))
        return self._made(
            ("log", str(p)), lambda y: Formula(">=", p - 1 - y) & (Formula(">", 1 - p) | Formula(">=", y))
        )

    @_if_symbolic
    def function(self, function: RealFunction, x: Any) -> Any:
        def fact(y: Any) -> Formula:
            return Formula(">=", 1 - y) & Formula(">=", 1 + y) if function.shape == "wave" else TRUE

        return self._made((function, str(self._polynomial(x))), fact)

    @_if_symbolic
    def sign(self, x: Any) -> Any:
        raise Undecided

    @_if_symbolic
    def floor(self, x: Any) -> Any:
        raise Undecided

    @_if_symbolic
    def related(self, op: str, left: Any, right: Any) -> Any:
        gap = paired(self.sub, *((right, left) if "<" in op else (left, right)))
        if not has_symbols(gap):
            return self.related(op.replace("<", ">"), gap, ZERO)
        parts = (Formula(op.replace("<", ">"), self._squared(self._polynomial(each))) for each in coordinates(gap))
        return Formula("or" if op == "!=" else "and", parts=tuple(parts))

    def _squared(self, gap: Any) -> Any:
        """One with the same sign. That of a - b is that of a**2 - b**2, if a and b are products of roots."""
        is_of_roots = all(k in self.unknowns.squares for k, degree in enumerate(gap.degrees()) if degree > 0)
        if not is_of_roots or len(gap) != 2 or gap.coeffs()[0] * gap.coeffs()[1] > 0:
            return gap
        return self._polynomial(self.mul(self._number(gap), self._number(_unsigned(gap))))

    @_if_symbolic
    def negated(self, truth: Any) -> Any:
        return ~truth

    @_if_symbolic
    def both(self, one: Any, other: Any) -> Any:
        return as_formula(one) & as_formula(other)

    @_if_symbolic
    def either_holds(self, test: Any, yes: Any, no: Any) -> Any:
        return (as_formula(test) & as_formula(yes)) | (~as_formula(test) & as_formula(no))

    @_if_symbolic
    def either(self, test: Any, yes: Any, no: Any) -> Any:
        if not isinstance(test, Maybe):
            return yes if test else no
        test, one, other = as_formula(test), self._polynomial(yes), self._polynomial(no)
        if one == other:
            return yes
        return self._made(object(), lambda y: (test & Formula("==", y - one)) | (~test & Formula("==", y - other)))


def _unsigned(polynomial: Any) -> Any:
    return RING.from_dict({powers: abs(weight) for powers, weight in polynomial.terms()})


def _on_grid(x: arb) -> fmpq:
    """Rounded down."""
    mantissa, exponent = x.man_exp()
    if abs(exponent) > 10**5:
        raise Undecided
    return fmpq((mantissa * fmpq(2) ** int(exponent) * _GRID).floor(), _GRID)
