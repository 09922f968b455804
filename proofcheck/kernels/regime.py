"""A regime: the sizes of a batch and the law by which its points are drawn."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from .layout import Mode, Pattern, Sampling


class Draw(NamedTuple):
    """The law of one number; `Law` explains the fields."""

    law: Sampling = Sampling.FIXED
    centre: float = 0.0
    spread: float = 1.0
    common: float = 0.0
    snap: float = 0.0


def fixed(value: float) -> Draw:
    return Draw(Sampling.FIXED, value)


NORMAL = Draw(Sampling.NORMAL)
UNIFORM = Draw(Sampling.UNIFORM)


class Shape(NamedTuple):
    """A family of sequences: a pattern, and a law for each gene."""

    pattern: Pattern = Pattern.WHITE
    scale: Draw = fixed(1)
    rate: Draw = Draw()
    power: Draw = Draw()
    end_power: Draw = Draw()
    cut: Draw = Draw()
    noise: Draw = Draw()
    usual: Draw = Draw()
    switched: Draw = Draw()
    roughness: float = 0.0
    grid: bool = False


@dataclass(frozen=True)
class Regime:
    sizes: Mapping[str, float] = field(default_factory=dict)
    dimension: int = 1
    draws: Mapping[str, Draw] = field(default_factory=dict)  # standard normal if not given
    shapes: Mapping[str, Shape] = field(default_factory=dict)  # white noise if not given
    modes: Mapping[str, Mode] = field(default_factory=dict)
    softness: float = 0.0  # added to the scale of a gap, which takes the score from relative towards absolute
    seed: int = 0
