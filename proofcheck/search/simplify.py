"""Making the numbers of an exact point ones that a person can work with by hand."""

from __future__ import annotations

import math
from collections.abc import Callable, Container, Iterator
from fractions import Fraction
from functools import partial
from itertools import permutations, product

from ..core.points import Point, Scalar, Value, scalars
from ..core.terms import Term
from ..meter import Meter
from .extremes import drawings_in, oddness
from .repair import Repairer
from .values import PLAIN, Path, at, awkwardness, changed, is_rational, mapped, paths, significant, simplest_near

_TOLERANCES = tuple(Fraction(1, 10) ** k * share for k in range(16) for share in (Fraction(1, 2), Fraction(1, 6)))
_FACTORS = tuple(map(Fraction, ("1e-6", "1e-3", "1/10", "1/2", "2", "10", "1000")))
_FEW = 4
_LONG = 24  # numbers


def total_awkwardness(point: Point) -> float:
    return sum(awkwardness(x) for value in point.values() for x in scalars(value))


class Simplifier:
    """Holds the best point so far, since the work may run out at any judgement."""

    def __init__(
        self, point: Point, fixed: Container[str], accepts: Callable[[Point], bool], repairer: Repairer
    ) -> None:
        self.point, self._fixed, self._accepts, self._repairer = point, fixed, accepts, repairer
        self._cost = total_awkwardness(point)

    def run_within(self, meter: Meter, work: float) -> Point:
        """The simplest point that this much work reaches."""
        with meter.allowing(work):
            self.run()
        return self.point

    def run(self) -> None:
        before = None
        while before is not self.point:
            before = self.point
            names = [name for name in self.point if name not in self._fixed]
            self._draw_in(names)
            for group in [names, *([name] for name in names if isinstance(self.point[name], tuple))]:
                for change in self._changes_to_all(group):
                    self._offer({**self.point, **{name: mapped(self.point[name], change) for name in group}})
            for name in names:
                self._absorb(name, [each for each in names if isinstance(self.point[each], tuple)])
            every = paths(self.point, self._fixed)
            if self._repairer.is_needed and len(every) <= _FEW:
                self._change_pairs([path for path in every if type(at(self.point, path)) is Fraction])
            for path in every:
                for simpler in _simpler(at(self.point, path), few=len(every) > _LONG):
                    if self._offer(self._repairer.repaired(changed(self.point, path, simpler), keep=[path])):
                        break

    def _draw_in(self, names: list[str]) -> None:
        """This comes first, since the work often runs out before each number has had its turn."""
        while oddness(own := {name: self.point[name] for name in names}):
            numbers = dict.fromkeys(x for x in scalars(tuple(own.values())) if type(x) is Fraction)
            tried = [own]
            for change in drawings_in(numbers):
                new = {x: change(x) for x in numbers}
                if (moved := {name: mapped(each, new.__getitem__) for name, each in own.items()}) not in tried:
                    tried.append(moved)
                    if self._offer(self._repairer.repaired({**self.point, **moved})):
                        break
            else:
                return

    def _absorb(self, name: str, others: list[str]) -> None:
        """Set a scalar to 1, and scale the sequences and vectors to make up for it."""
        for power, digits in product((1, -1, 2, -2), (2, 3, 5)):
            if others and isinstance(unit := self.point[name], Fraction) and unit not in (0, 1):
                scale = partial(_scaled, factor=unit**power, digits=digits)
                self._offer({**self.point, name: Fraction(1), **{n: mapped(self.point[n], scale) for n in others}})

    def _change_pairs(self, every: list[Path]) -> None:
        """Under an equality, one plain number alone tends to make another one worse."""
        for (one, other), plain in product(permutations(every, 2), PLAIN):
            if self._cost > _FEW * len(every):
                point = changed(changed(self.point, one, Fraction(1)), other, plain)
                self._offer(self._repairer.repaired(point, keep=[one, other]))

    def _offer(self, point: Point) -> bool:
        cost = total_awkwardness(point)
        is_simpler = (not is_rational(point), cost + 1e-9) < (not is_rational(self.point), self._cost)
        if is_simpler and self._accepts(point):
            self.point, self._cost = point, cost
            return True
        return False

    def _changes_to_all(self, names: list[str]) -> Iterator[Callable[[Fraction], Scalar]]:
        """Many claims do not mind a common factor, and many hold only while two numbers stay equal."""
        values: Value = tuple(self.point[name] for name in names)
        numbers: list[Fraction] = list(dict.fromkeys(x for x in scalars(values) if type(x) is Fraction and x))
        if not numbers:
            return
        by_size = sorted(numbers, key=Fraction.__abs__)
        for unit in (by_size[-1], by_size[0], -by_size[-1]):
            yield from (partial(_scaled, factor=1 / unit, digits=digits) for digits in (1, 2, 3, 5))
        yield from (partial(significant, digits=digits) for digits in (1, 2, 3, 5, 8))
        yield abs
        yield partial(_scaled, factor=Fraction(math.lcm(*(each.denominator for each in numbers))), digits=9)
        for number in numbers[:6] if len(numbers) < sum(1 for _ in scalars(values)) else ():
            for plain in PLAIN[:5]:
                yield lambda x, number=number, plain=plain: plain if abs(x) == abs(number) else x  # type: ignore[misc]


def _scaled(x: Fraction, factor: Fraction, digits: int) -> Fraction:
    return significant(x * factor, digits)


def _simpler(x: Scalar, few: bool) -> list[Scalar]:
    if isinstance(x, Term):
        return list(PLAIN)
    exact = Fraction(x)
    near = [simplest_near(exact, tolerance * abs(exact)) for tolerance in (_TOLERANCES[:6] if few else _TOLERANCES)]
    near += [significant(exact, digits) for digits in range(1, 4 if few else 18)]
    if not few:
        near += [significant(exact * factor, 1) for factor in _FACTORS]
        near += [1 - significant(1 - exact, 1) * factor for factor in (1, 10, 1000)]
    near += PLAIN[:2] if few else PLAIN
    options: set[Scalar] = {*map(int, near), x // 2, x - 1, x + 1} if type(x) is int else set(near)
    return sorted((each for each in options if awkwardness(each) < awkwardness(x)), key=lambda y: (awkwardness(y), y))
