"""The shape of a sequence, as a list of pieces. Its terms follow from a few *levels*, which the shape leaves free."""

from __future__ import annotations

from collections.abc import Sequence
from enum import IntEnum
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from ..kernels.backends.base import Array

Piece = tuple[int, ...]  # its kind, and then its choices


class Kind(IntEnum):
    """A jump is where two pieces meet."""

    SPIKE = 0  # one term
    RUN = 1
    WAVE = 2  # two levels take turns, for equally long
    PULSES = 3  # one term at one level, and the rest of the period at another
    RAMP = 4


def _ladder(first: int, last: int, ratio: float) -> tuple[int, ...]:
    rungs = [first]
    while rungs[-1] < last:
        rungs.append(max(rungs[-1] + 1, round(rungs[-1] * ratio)))
    return tuple(rungs)


_SHARES = [1.4**k for k in range(10)]
_PERIODS: dict[int, Sequence[int]] = {
    Kind.WAVE: [2 * each for each in _ladder(1, 16, 1.5)],
    Kind.PULSES: _ladder(2, 24, 1.3),
}
MOST_PIECES = 4
# The largest value of each choice. The share comes last, where Hypothesis starts to steer.
CHOICES: tuple[tuple[int, ...], ...] = (
    (),
    (len(_SHARES) - 1,),
    (len(_PERIODS[Kind.WAVE]) - 1, len(_SHARES) - 1),
    (len(_PERIODS[Kind.PULSES]) - 1, len(_SHARES) - 1),
    (len(_SHARES) - 1,),
)


class Stretch(NamedTuple):
    """A piece, once the length of the sequence is known."""

    kind: Kind
    length: int
    period: int = 0


Outline = tuple[Stretch, ...]


def outline_of(pieces: Sequence[Piece], length: int) -> Outline:
    """A spike takes one term, and the other pieces share the rest. Periods do not depend on the length."""
    shares = [0 if each[0] == Kind.SPIKE else _SHARES[each[-1]] for each in pieces]
    if not any(shares):
        return outline_of([*pieces, (Kind.RUN, 0)], length)
    unit = max(0, length - shares.count(0)) / sum(shares)
    ends = map(round, accumulate((each * unit if each else 1 for each in shares), initial=0.01))
    stretches = (
        Stretch(Kind(kind), end - start, _PERIODS[kind][choices[0]] if kind in _PERIODS else 0)
        for (kind, *choices), (start, end) in zip(pieces, pairwise(ends), strict=True)
    )
    return tuple(each for each in stretches if each.length)[:length]  # there may be more spikes than terms


def length_of(outline: Outline) -> int:
    return sum(each.length for each in outline)


def weights(outline: Outline) -> Array:
    """A row for each term, and a column for each level."""
    blocks = [_weights(each) for each in outline]
    whole, row, column = np.zeros((length_of(outline), sum(each.shape[1] for each in blocks))), 0, 0
    for block in blocks:
        whole[row : (row := row + block.shape[0]), column : (column := column + block.shape[1])] = block
    return whole


def _weights(stretch: Stretch) -> Array:
    kind, length, period = stretch
    t = np.arange(length)
    if kind in _PERIODS:
        second = (t % period >= (period // 2 if kind == Kind.WAVE else 1)) * 1.0
    elif kind == Kind.RAMP:
        second = t / max(1, length - 1)
    else:
        return np.ones((length, 1))
    return np.column_stack([1 - second, second])
