"""Whether a law with finitely many values has E(exp(c*X)) <= exp(c**2*s**2/2) for every real c."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce

from flint import arb, fmpq

from .numbers import HALF, Real, Reals, Undecided, enclose

_MOST_PIECES = 600
_STEPS_PER_VALUE = 4


def is_subgaussian(reals: Reals, law: Sequence[tuple[Real, Real]], s: Real, spend: Callable[[int], None]) -> bool:
    """The law is pairs of a positive weight and a value. The weights need not add up to 1."""

    def mean(of: Callable[[Real], Real]) -> Real:
        total = reduce(reals.add, (reals.mul(weight, of(x)) for weight, x in law))
        return reals.div(total, reduce(reals.add, (weight for weight, _ in law)))

    if reals.sign(mean(lambda x: x)):
        return False
    values = [x for _, x in law]
    width = reals.sub(reduce(reals.maximum, values), reduce(reals.minimum, values))
    if reals.related("<=", reals.mul(HALF, width), reals.absolute(s)) is True:  # Hoeffding's lemma
        return True
    variance, proxy = mean(lambda x: reals.mul(x, x)), reals.mul(s, s)
    if reals.compare(variance, proxy) > 0:
        return False
    size = reduce(arb.max, (abs(enclose(x)) for x in values)).upper()
    # Up to `near`, the mean is at most 1 + variance*c**2*exp(c*size)/2. From `far` on, exp(c*size) is small enough.
    near, far = ((enclose(proxy) / enclose(variance)).log() / size).lower(), (2 * size / enclose(proxy)).upper()
    if not (near > 0 and far.is_finite()):
        raise Undecided

    def room(c: arb) -> arb:
        spend(_STEPS_PER_VALUE * len(law))
        total = sum((enclose(weight) * (c * enclose(x)).exp() for weight, x in law), arb(0))
        return c * c * enclose(proxy) / 2 - (total / sum((enclose(weight) for weight, _ in law), arb(0))).log()

    return all(_has_room(lambda c, sign=sign: room(sign * c), near, far, enclose(proxy)) for sign in (1, -1))  # type: ignore[misc]


def _has_room(room: Callable[[arb], arb], near: arb, far: arb, proxy: arb) -> bool:
    """The room is a parabola less a convex function, so it sags below a chord by proxy*length**2/8 at most."""
    pending = [] if near >= far else [(near, room(near), far, room(far))]
    for _ in range(_MOST_PIECES):
        if not pending:
            return True
        low, at_low, high, at_high = pending.pop()
        if at_low < 0 or at_high < 0:
            return False
        sag = proxy * (high - low) * (high - low) * fmpq(1, 8)
        if not (at_low >= sag and at_high >= sag):
            at_middle = room(middle := ((low + high) / 2).mid())
            pending += [(low, at_low, middle, at_middle), (middle, at_middle, high, at_high)]
    raise Undecided
