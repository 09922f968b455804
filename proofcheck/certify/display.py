"""Values as short text. No verdict depends on it."""

from __future__ import annotations

import math
from decimal import Decimal
from fractions import Fraction

from flint import arb

from ..core.arithmetic import coordinates, paired
from ..core.points import written
from .evaluate import Result
from .numbers import Ball, enclose

_EXACT_BITS = 24
_DIGITS = 6
_MOST_DIGITS = 60
_MOST_PLACES = 10**5
_UNSEEN = 1e-12  # an error, beside the numbers that are shown
_TOLERABLE = 0.05  # an error, beside its own number


def is_wide(value: Result) -> bool:
    """Whether it is only bounded, as a mean over a continuous law may be."""
    return any(_is_wide(enclose(each), arb(1)) for each in coordinates(value))


def _is_wide(ball: arb, beside: arb) -> bool:
    return bool(ball.rad() > _UNSEEN * abs(beside if 0 in ball else ball).upper())


def shown(value: Result, gap: arb | None = None) -> str:
    """Of a value that is not wide: exact if that is short, and otherwise with enough digits to show a relative gap."""
    if isinstance(value, tuple):
        return f"[{', '.join(shown(each, gap) for each in value)}]"
    if not isinstance(value, Ball) and value.height_bits() <= _EXACT_BITS:
        return written(Fraction(int(value.p), int(value.q)))
    if 0 in (ball := enclose(value)):
        return "≈ 0"
    hidden = min(_MOST_DIGITS, -_log10(gap)) if gap is not None and gap > 0 else 0
    return "≈ " + str(ball.mid().str(max(_DIGITS, int(hidden) + 3), radius=False))


def shown_sides(left: Result, right: Result, gap: arb | None = None) -> tuple[str, str]:
    """Of a relation that fails. A side that is only roughly known is given by its bound towards the other."""
    return _side(left, right, gap), _side(right, left, gap)


def _side(value: Result, other: Result, gap: arb | None) -> str:
    if isinstance(value, tuple):
        others = paired(lambda _, each: each, value, other)
        return f"[{', '.join(_side(*pair, gap) for pair in zip(value, others, strict=True))}]"
    if isinstance(other, tuple):  # beside a vector, a number is the zero vector
        return shown(value, gap)
    ball, facing = enclose(value), enclose(other)
    room = max(ball.lower() - facing.upper(), facing.lower() - ball.upper()).lower()
    if not _is_wide(ball, facing if room > 0 else arb(1)):
        is_beside_wide = room > 0 and _is_wide(facing, ball)
        return shown(value, room / (abs(ball.mid()) + abs(facing.mid()) + room) if is_beside_wide else gap)
    if not abs(_log10(ball.rad())) < _MOST_PLACES:  # only its order of magnitude can matter
        return f"≈ {ball.mid().str(3, radius=False)}"
    if ball.rad() < _TOLERABLE * abs(ball.mid()) and not 0 < room < ball.rad():
        place = math.floor(_log10(ball.rad())) - 1
        middle = _rounded(ball.mid() + arb(10) ** place / 2, place, up=False)
        return f"≈ {middle} ± {_rounded(ball.rad() + arb(10) ** place / 2, place, up=True)}"
    place = math.floor(_log10(min(room, ball.rad()) if room > 0 else ball.rad())) - 1
    low, high = _rounded(ball, place, up=False), _rounded(ball, place, up=True)
    return f"≥ {low}" if ball > facing else f"≤ {high}" if ball < facing else f"≈ {low} … {high}"


def _log10(x: arb) -> float:
    return float(x.log() / arb(10).log())


def _rounded(ball: arb, place: int, *, up: bool) -> str:
    """A multiple of 10^place that lies beyond all of the ball, or at its end."""
    units = ball * arb(10) ** -place
    whole = (units.upper().ceil() if up else units.lower().floor()).mid()
    mantissa, exponent = map(int, whole.man_exp())
    digits = str(mantissa << exponent)
    kept = digits.rstrip("0")
    number = Decimal(f"{kept}e{place + len(digits) - len(kept)}" if kept else 0)
    return f"{number:f}" if -5 < number.adjusted() < 7 else f"{number:e}"
