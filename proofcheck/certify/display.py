"""Values as short text. No verdict depends on it."""

from __future__ import annotations

from fractions import Fraction

from flint import arb

from ..core.points import written
from .evaluate import Result
from .numbers import Ball, enclose

_EXACT_BITS = 24
_DIGITS = 6
_MOST_DIGITS = 60
_ERROR = 1e-12


def is_wide(value: Result) -> bool:
    """Whether it is only bounded, as a mean over a continuous law may be."""
    if isinstance(value, tuple):
        return any(map(is_wide, value))
    ball = enclose(value)
    return bool(ball.rad() > _ERROR * max(1, abs(ball.mid())))


def shown(value: Result, gap: arb | None = None) -> str:
    """Exact if that is short, and otherwise with enough digits to show this relative gap."""
    if isinstance(value, tuple):
        return f"[{', '.join(shown(each, gap) for each in value)}]"
    if not isinstance(value, Ball) and value.height_bits() <= _EXACT_BITS:
        return written(Fraction(int(value.p), int(value.q)))
    ball = enclose(value)
    if is_wide(value):
        return f"≈ {float(ball.mid()):.{_DIGITS}g} ± {float(ball.rad()):.3g}"
    if 0 in ball:
        return "≈ 0"
    hidden = min(_MOST_DIGITS, -float(gap.log() / arb(10).log())) if gap is not None and gap > 0 else 0
    return "≈ " + str(ball.mid().str(max(_DIGITS, int(hidden) + 3), radius=False))
