"""Numbers that an author would not take seriously, and changes that draw several of them in together."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import partial
from itertools import pairwise, product
from typing import NamedTuple

from ..core.points import Point, scalars, written
from .values import significant

Change = Callable[[Fraction], Fraction]

HARDLY_ODD = 0.5

_USUAL_DECADES = 2  # either side of 1
_USUAL_DECADES_NEAR_ONE = 3  # 0.999 is a usual rate of decay
_USUAL_LENGTH = 8
_MOST_CLUSTERS = 4


class _Extreme(NamedTuple):
    """A number as `end + offset`. The end is 0 or 1, and the offset's size is 10 to the power `decades`."""

    end: int
    offset: Fraction
    decades: float

    @staticmethod
    def of(x: Fraction) -> _Extreme:
        end = int(0 < abs(x - 1) < Fraction(1, 10))
        offset = x - end
        return _Extreme(end, offset, math.log10(abs(offset.numerator) or 1) - math.log10(offset.denominator))

    @property
    def kind(self) -> str:
        return "near one" if self.end else "large" if self.decades > 0 else "small"

    @property
    def excess(self) -> float:
        return max(0.0, abs(self.decades) - (_USUAL_DECADES_NEAR_ONE if self.end else _USUAL_DECADES) - 1e-9)


def oddness(point: Point) -> float:
    """How far its reals lie outside the usual range, and how much too long they are. 0 for an ordinary point."""
    numbers = {x for value in point.values() for x in scalars(value) if type(x) is Fraction}
    return sum(_Extreme.of(x).excess + max(0, len(written(x)) - _USUAL_LENGTH) / 2 for x in sorted(numbers))


def drawings_in(numbers: Iterable[Fraction]) -> Iterator[Change]:
    """They keep ties and ratios, on which hypotheses tend to depend."""
    extremes = [each for each in map(_Extreme.of, numbers) if each.excess]
    yield partial(_rounded, 3)  # which makes near ties into ties
    kinds = sorted({each.kind for each in extremes})
    for group in [*([kinds] if len(kinds) > 1 else []), *([each] for each in kinds)]:
        decades = [abs(each.decades) for each in extremes if each.kind in group]
        for least, gap in _clusters(decades):
            whole = math.floor(least)
            options = {
                whole,
                whole - 1,
                whole - 2,
                whole - 3,
                math.floor(gap) - 1,
                math.floor(gap) - 2,
                whole // 2,
                2,
                1,
            }
            for shift, digits in product(sorted(options, reverse=True), (1, None)):
                if 0 < shift <= gap:
                    yield partial(_shifted, group, least - 1, shift, digits)
    if extremes:
        yield from (partial(_rooted, power) for power in (1 / 8, 1 / 4, 1 / 2))
    yield from (partial(_rounded, digits) for digits in (1, 2, 4, 5))


def _clusters(decades: list[float]) -> list[tuple[float, float]]:
    """The least of each, and the gap below it. The widest gaps come first."""
    gaps = [(each, each - before) for before, each in pairwise([0.0, *sorted(decades)]) if each > before + 1]
    return sorted(gaps, key=lambda each: -each[1])[:_MOST_CLUSTERS]


def _shifted(kinds: list[str], beyond: float, shift: int, digits: int | None, x: Fraction) -> Fraction:
    own = _Extreme.of(x)
    if own.kind not in kinds or abs(own.decades) < beyond:
        return x
    offset = own.offset * Fraction(10) ** (-shift if own.kind == "large" else shift)
    return own.end + (offset if digits is None else significant(offset, digits))


def _rooted(power: float, x: Fraction) -> Fraction:
    own = _Extreme.of(x)
    if not own.excess:
        return x
    whole, part = divmod(own.decades * power, 1)
    size = significant(Fraction(10**part), 1) * Fraction(10) ** int(whole)
    return own.end + (size if own.offset > 0 else -size)


def _rounded(digits: int, x: Fraction) -> Fraction:
    """Near 1, the digits that count are those of the distance."""
    own = _Extreme.of(x)
    return x if len(written(x)) <= digits + 2 else own.end + significant(own.offset, digits)
