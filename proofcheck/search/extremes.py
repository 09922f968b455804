"""Numbers that an author would not take seriously, and changes that draw several of them in together."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from ..core.points import Point, scalars, written
from .values import significant

Change = Callable[[Fraction], Fraction]

_USUAL_DECADES = 2  # either side of 1
_USUAL_DECADES_NEAR_ONE = 3  # 0.999 is a usual rate of decay
_USUAL_LENGTH = 8
_MOST_LEVELS = 4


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
    """The boldest come first. They keep ties and ratios, on which hypotheses tend to depend."""
    extremes = [each for each in map(_Extreme.of, numbers) if each.excess]
    kinds = sorted({each.kind for each in extremes})
    for group in [*([kinds] if len(kinds) > 1 else []), *([each] for each in kinds)]:
        decades = [abs(each.decades) for each in extremes if each.kind in group]
        for level in _levels(decades):
            least = min(each for each in decades if each >= level)
            whole = math.floor(least)
            shifts = dict.fromkeys(
                each for each in (whole, whole - 1, whole - 2, whole - 3, whole // 2, 2, 1) if 0 < each <= whole
            )
            yield from (
                partial(_shifted, group, least - 1, shift, digits) for shift in shifts for digits in (1, 3, None)
            )
    if extremes:
        yield from (partial(_rooted, power) for power in (1 / 8, 1 / 4, 1 / 2))
    yield from (partial(_rounded, digits) for digits in (1, 2, 3))


def _levels(decades: list[float]) -> list[float]:
    """The least of each cluster."""
    ordered = sorted(decades)
    return [each for before, each in zip([-math.inf, *ordered], ordered, strict=False) if each > before + 1][
        :_MOST_LEVELS
    ]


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
