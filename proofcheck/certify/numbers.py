"""Real arithmetic that is exact while it can be, and otherwise encloses the true value in an Arb ball.

Arb's comparisons give False for "unknown" too, so only a True is ever acted on.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from typing import Any, NoReturn, TypeAlias

from flint import arb, fmpq, fmpz

from ..core.arithmetic import RealFunction, coordinates, paired
from ..core.ops.logic import RELATIONS
from .separation import Algebraic

_LARGEST_INTEGER_BITS = 4096
_LARGEST_ROOT = 1000

ZERO, ONE, HALF = fmpq(0), fmpq(1), fmpq(1, 2)


class Undefined(Exception):
    """The term has no real value at this point."""


class Undecided(Exception):
    """This precision, or this amount of work, cannot tell."""


@dataclass(slots=True)
class Ball:
    """A real number that is known to exist and to lie in `enclosure`."""

    enclosure: arb
    identity: int | None = None  # equal for two numbers that were computed alike
    algebraic: Algebraic | None = None


Real: TypeAlias = fmpq | Ball


class Maybe:
    """A condition that has a truth value, which is not known."""

    def __bool__(self) -> NoReturn:
        raise Undecided


MAYBE = Maybe()


class Uncertain:
    """A number that depends on draws from named laws, or on a name that a ForAll binds."""


def is_uncertain(*values: Any) -> bool:
    """A loop, since a generator would double the cost of each operation."""
    for each in values:  # noqa: SIM110
        if isinstance(each, Uncertain) or (isinstance(each, tuple) and is_uncertain(*each)):
            return True
    return False


def if_uncertain(rule: Callable[..., Any]) -> Callable[..., Any]:
    """For a subclass of Reals: operands that are all certain still get the rule of Reals."""
    certain = getattr(Reals, rule.__name__)
    return lambda self, *operands: (rule if is_uncertain(*operands) else certain)(self, *operands)


class Reals:
    """Works at flint's current precision. `ties` keeps the records that can show two balls to be equal."""

    def __init__(self, exact_bits: int, ties: bool) -> None:
        self._exact_bits = exact_bits
        self._ties = ties
        self._identities: dict[Hashable, int] = {}

    def _ball(self, enclosure: arb, op: Hashable, *operands: Real, algebraic: Algebraic | None = None) -> Ball:
        if not enclosure.is_finite():
            raise Undecided
        if not self._ties:
            return Ball(enclosure)
        recipe = (op, *map(_identity, operands))
        return Ball(enclosure, self._identities.setdefault(recipe, len(self._identities)), algebraic)

    def _algebraic(self, x: Real) -> Algebraic | None:
        if isinstance(x, Ball):
            return x.algebraic
        return Algebraic(x.p.bit_length(), x.q.bit_length()) if self._ties else None

    def _capped(self, x: fmpq) -> Real:
        return x if x.height_bits() <= self._exact_bits else self._ball(arb(x), "rounded", x)

    def number(self, value: Fraction) -> Real:
        return fmpq(value.numerator, value.denominator)

    def named(self, enclosure: arb, label: Hashable) -> Real:
        """Two numbers with one label are equal."""
        return self._ball(enclosure, label)

    def pi(self) -> Real:
        return self._ball(arb.pi(), "pi")

    def add(self, x: Real, y: Real) -> Real:
        if not isinstance(x, Ball) and not isinstance(y, Ball):
            return self._capped(x + y)
        if _is(x, ZERO) or _is(y, ZERO):
            return y if _is(x, ZERO) else x
        a, b = self._algebraic(x), self._algebraic(y)
        return self._ball(enclose(x) + enclose(y), "+", x, y, algebraic=a and b and a.plus(b))

    def neg(self, x: Real) -> Real:
        return self._ball(-x.enclosure, "neg", x, algebraic=x.algebraic) if isinstance(x, Ball) else -x

    def sub(self, x: Real, y: Real) -> Real:
        if isinstance(x, Ball) and isinstance(y, Ball) and x.identity is not None and x.identity == y.identity:
            return ZERO
        return self.add(x, self.neg(y))

    def mul(self, x: Real, y: Real) -> Real:
        if not isinstance(x, Ball) and not isinstance(y, Ball):
            return self._capped(x * y)
        if _is(x, ZERO) or _is(y, ZERO):
            return ZERO
        if _is(x, ONE) or _is(y, ONE):
            return y if _is(x, ONE) else x
        a, b = self._algebraic(x), self._algebraic(y)
        return self._ball(enclose(x) * enclose(y), "*", x, y, algebraic=a and b and a.times(b))

    def reciprocal(self, x: Real) -> Real:
        if self.sign(x) == 0:
            raise Undefined("a division by zero")
        if isinstance(x, Ball):
            return self._ball(1 / x.enclosure, "1/", x, algebraic=x.algebraic and x.algebraic.reciprocal())
        return 1 / x

    def div(self, x: Real, y: Real) -> Real:
        return self.mul(x, self.reciprocal(y))

    def sign(self, x: Real) -> int:
        if not isinstance(x, Ball):
            return int(x > 0) - int(x < 0)
        if x.enclosure > 0:
            return 1
        if x.enclosure < 0:
            return -1
        if x.algebraic and x.algebraic.must_be_zero(x.enclosure):
            return 0
        raise Undecided

    def compare(self, x: Real, y: Real) -> int:
        if not isinstance(x, Ball) and not isinstance(y, Ball):
            return int(x > y) - int(x < y)
        return self.sign(self.sub(x, y))

    def related(self, op: str, left: Any, right: Any) -> Any:
        """True, False or a Maybe. Arrays are only equal or not."""
        if not isinstance(left, tuple) and not isinstance(right, tuple):
            try:
                return self.compare(left, right) in RELATIONS[op]
            except Undecided:
                return MAYBE
        assert op in ("==", "!=")
        truths = [self.related("==", each, ZERO) for each in coordinates(paired(self.sub, left, right))]
        if any(each is False for each in truths):
            return op == "!="
        return MAYBE if MAYBE in truths else op == "=="

    def negated(self, truth: Any) -> Any:
        return truth if isinstance(truth, Maybe) else not truth

    def both(self, one: Any, other: Any) -> Any:
        """Of two conditions whose truth is not known."""
        return other if one is MAYBE else one

    def either_holds(self, test: Any, yes: Any, no: Any) -> Any:
        """The condition `yes if test else no`, where the test is not known."""
        return reduce(self.both, (each for each in (test, yes, no) if isinstance(each, Maybe)))

    def where(self, truth: Any) -> AbstractContextManager[None]:
        """What is computed inside it is needed only where this condition holds, which is not known."""
        return nullcontext()

    def either(self, test: Any, yes: Any, no: Any) -> Any:
        """The number `yes if test else no`, where the test is not known. Across a jump, more precision must tell."""
        if not enclose(yes).overlaps(enclose(no)):
            raise Undecided
        return yes if not isinstance(yes, Ball) and _is(no, yes) else Ball(enclose(yes).union(enclose(no)))

    def maximum(self, x: Real, y: Real) -> Real:
        try:
            return x if self.compare(x, y) >= 0 else y
        except Undecided:
            return self._ball(enclose(x).union(enclose(y)), "max", x, y)

    def minimum(self, x: Real, y: Real) -> Real:
        try:
            return x if self.compare(x, y) <= 0 else y
        except Undecided:
            return self._ball(enclose(x).union(enclose(y)), "min", x, y)

    def absolute(self, x: Real) -> Real:
        return self.maximum(x, self.neg(x))

    def floor(self, x: Real) -> fmpq:
        if not isinstance(x, Ball):
            return fmpq(x.floor())
        if not abs(x.enclosure) < arb(2) ** _LARGEST_INTEGER_BITS:
            raise Undecided
        guess = (x.enclosure.mid() + 0.5).floor().unique_fmpz()
        if guess is None or not abs(x.enclosure - guess) < 1:
            raise Undecided
        return fmpq(guess if self.compare(x, fmpq(guess)) >= 0 else guess - 1)

    def integer(self, x: Real) -> int | None:
        """The value if it is an integer, and None if it certainly is not."""
        if not isinstance(x, Ball):
            return int(x.p) if x.q == 1 else None
        below = self.floor(x)
        return int(below.p) if self.compare(x, below) == 0 else None

    def power(self, x: Real, y: Real) -> Real:
        if not isinstance(y, Ball) and y.q == 1:
            return self._whole_power(x, int(y.p))
        sign = self.sign(x)
        if sign > 0:
            if not isinstance(y, Ball) and y.q <= _LARGEST_ROOT:
                return self._whole_power(self._root(x, int(y.q)), int(y.p))
            return self.exp(self.mul(y, self.log(x)))
        if sign == 0 and self.sign(y) > 0:
            return ZERO
        if (n := self.integer(y)) is not None:
            return self._whole_power(x, n)
        raise Undefined("a fractional power of a negative number" if sign else "a division by zero")

    def _whole_power(self, x: Real, n: int) -> Real:
        if n < 0:
            return self._whole_power(self.reciprocal(x), -n)
        if not isinstance(x, Ball):
            if x.q == 1 and abs(x.p) <= 1:
                return ONE if n == 0 else x if n % 2 else abs(x)
            if x.height_bits() * n <= self._exact_bits:
                return x**n
        if n.bit_length() > _LARGEST_INTEGER_BITS:
            raise Undecided
        # Arb's own power is nan for a ball around zero.
        result: Real = ONE
        for bit in f"{n:b}":
            result = self.mul(result, result)
            if bit == "1":
                result = self.mul(result, x)
        return result

    def _root(self, x: Real, k: int) -> Real:
        """Of a positive number."""
        if not isinstance(x, Ball):
            top, bottom = x.p.root(k), x.q.root(k)
            if top**k == x.p and bottom**k == x.q:
                return fmpq(top, bottom)
        root = self._ball(enclose(x).root(k), ("root", k), x)
        if (radicand := self._algebraic(x)) and root.identity is not None:
            root.algebraic = radicand.root(k, root.identity)
        return root

    def sqrt(self, x: Real) -> Real:
        return self.power(x, HALF)

    def exp(self, x: Real) -> Real:
        return ONE if _is(x, ZERO) else self._ball(enclose(x).exp(), "exp", x)

    def log(self, x: Real) -> Real:
        if self.sign(x) <= 0:
            raise Undefined("the logarithm of a number that is not positive")
        return ZERO if _is(x, ONE) else self._ball(enclose(x).log(), "log", x)

    def function(self, function: RealFunction, x: Real) -> Real:
        return fmpq(function.at_zero) if _is(x, ZERO) else self._ball(function.ball(enclose(x)), function, x)

    def factorial(self, x: Real) -> Real:
        n = self.integer(x)
        if n is None or n < 0:
            raise Undefined("the factorial of something other than a natural number")
        if n * n.bit_length() <= self._exact_bits:
            return fmpq(math.factorial(n))
        return self._ball(arb(fmpz(n + 1)).gamma(), "factorial", fmpq(n))


def enclose(x: Real) -> arb:
    return x.enclosure if isinstance(x, Ball) else arb(x)


def _identity(x: Real) -> Hashable:
    """A ball that came from elsewhere is like no other."""
    if isinstance(x, Ball):
        return object() if x.identity is None else x.identity
    return x.p, x.q


def _is(x: Real, value: fmpq) -> bool:
    return not isinstance(x, Ball) and bool(x == value)
