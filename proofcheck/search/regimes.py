"""The regimes that Hypothesis draws. Every choice is an integer whose 0 is the plainest, so shrinking simplifies."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from ..kernels.layout import Mode, Pattern, Sampling
from ..kernels.prepare.prepared import Prepared
from ..kernels.regime import NORMAL, Draw, Regime, Shape, fixed
from .sizes import LONGEST, Chosen, Sizes

Choose = Callable[[int], int]  # gives an integer from 0 to its argument

_EXACT_LEVELS = 8
_LEVELS_PER_DOUBLING = 3
_LAST_LEVEL = _EXACT_LEVELS + math.ceil(_LEVELS_PER_DOUBLING * math.log2(LONGEST / _EXACT_LEVELS))
_TOP_LEVELS = (3, 5, 7, 12, 16, 22, 32, _LAST_LEVEL)  # most regimes are short, where a climb is cheap
_TOP_FOR_MATRICES = 10
_DIMENSION_CHOICES = 24
_SOFTNESS = (0.0, 0.0, 0.0, 1.0, 1e-3, 1e3)


def _log(centre: float, spread: float, common: float = 0.0, snap: float = 0.0) -> Draw:
    return Draw(Sampling.LOG, centre, spread, common, snap)


@dataclass(frozen=True)
class Style:
    """How a number, or the scale of a sequence, is drawn and then moved inside its bounds."""

    draw: Draw
    mode: Mode = Mode.NEAR


MODERATE = Style(_log(0, 1.2, snap=0.4))
EVEN = Style(Draw(Sampling.UNIFORM, 0, 1.15), Mode.EVEN)  # a little past the ends, which puts some points on them
ON_THE_BOUNDS = Style(_log(-1.4, 1.5, snap=1))
WIDE = Style(_log(0, 3))
STYLES = (
    MODERATE,
    EVEN,
    WIDE,
    Style(Draw(Sampling.NORMAL, 0, 2), Mode.CLAMPED),
    ON_THE_BOUNDS,
    Style(_log(0, 12)),
    Style(_log(0, 1, common=8)),
    Style(_log(-5, 2)),
    Style(_log(5, 2)),
    Style(_log(-15, 6)),
    Style(_log(15, 6)),
    Style(_log(0, 2, snap=0.3), Mode.FREE),
)
_USUAL_STYLES = (*STYLES[:3], *STYLES)


def families(length: int, scale: Draw) -> tuple[Shape, ...]:
    half = math.log(length + 1) / 2
    rate, cut, faint = _log(-half, half / 2 + 0.7), _log(0, half + 0.5), _log(-4, 2)
    steady = Shape(Pattern.STEADY, scale, usual=NORMAL)
    return (
        Shape(Pattern.WHITE, scale),
        steady,
        steady._replace(rate=rate),
        steady._replace(power=NORMAL),
        steady._replace(rate=rate, power=NORMAL, end_power=Draw(Sampling.NORMAL, 0, 0.5)),
        steady._replace(pattern=Pattern.SWITCH, cut=cut, switched=_log(0, 2)),
        steady._replace(pattern=Pattern.SWITCH, cut=cut, switched=NORMAL, rate=rate),
        steady._replace(pattern=Pattern.PERIODIC, switched=NORMAL),
        steady._replace(pattern=Pattern.PERIODIC, cut=_log(half / 2, half / 2), switched=NORMAL, rate=rate),
        steady._replace(pattern=Pattern.SPIKE, cut=cut, switched=faint),
        steady._replace(pattern=Pattern.SCATTERED, cut=cut),
        steady._replace(noise=_log(-1, 1), power=NORMAL),
        steady._replace(noise=_log(-1, 2), roughness=2.5),
        steady._replace(scale=fixed(1), noise=_log(0, 0.5), grid=True),
    )


def smooth_family(scale: Draw, has_rate: bool) -> Shape:
    """Powers of t and of T + 1 - t, which is how most sharp inequalities between sums are approached."""
    powers = Shape(Pattern.STEADY, scale, usual=NORMAL, power=NORMAL, end_power=Draw(Sampling.NORMAL, 0, 0.5))
    return powers._replace(rate=_log(-3, 1.5)) if has_rate else powers


_FAMILIES = len(families(1, NORMAL))


@dataclass(frozen=True)
class Plan:
    """A regime, and how to climb in it."""

    sizes: Chosen
    regime: Regime
    by_ratios: bool = False  # steps multiply the numbers instead of adding to them


def offset_at(level: int) -> int:
    if level <= _EXACT_LEVELS:
        return level
    return min(LONGEST, round(_EXACT_LEVELS * 2 ** ((level - _EXACT_LEVELS) / _LEVELS_PER_DOUBLING)))


def plain_plan(prepared: Prepared, sizes: Chosen, style: Style, dimension: int = 1, seed: int = 0) -> Plan:
    shape = Shape(Pattern.STEADY, style.draw, noise=_log(-0.5, 1), usual=NORMAL, grid=style.draw.snap == 1)
    regime = Regime(
        {name: float(value) for name, value in sizes.items()},
        dimension,
        dict.fromkeys(prepared.singles, style.draw),
        dict.fromkeys(prepared.sequences, shape),
        dict.fromkeys([*prepared.singles, *prepared.sequences], style.mode),
        seed=seed,
    )
    return Plan(sizes, regime)


def draw_plan(choose: Choose, prepared: Prepared, sizes: Sizes, dimensions: Sequence[int], seed: int) -> Plan | None:
    """None if the sizes that were drawn are not admissible. They come last, where Hypothesis starts to steer."""
    usual = _USUAL_STYLES[choose(len(_USUAL_STYLES) - 1)]
    # Most names keep the usual style: with many names, independent choices would hardly ever be mild together.
    names = [*prepared.singles, *prepared.sequences]
    styles = {name: STYLES[k] if (k := choose(2 * len(STYLES)) - len(STYLES) - 1) >= 0 else usual for name in names}
    family = {name: choose(_FAMILIES - 1) for name in prepared.sequences}
    softness, by_ratios = _SOFTNESS[choose(len(_SOFTNESS) - 1)], choose(2) == 2
    dimension = dimensions[choose(_DIMENSION_CHOICES - 1) % len(dimensions)] if prepared.statement.has_vectors else 1
    offsets = {}
    for name in sizes.names:
        from_above, top_level = choose(5) == 5, _TOP_LEVELS[choose(len(_TOP_LEVELS) - 1)]
        top_level = min(top_level // 2 + 1, _TOP_FOR_MATRICES) if name in prepared.matrix_sizes else top_level
        offset = offset_at(choose(top_level))
        offsets[name] = -1 - offset if from_above else offset

    chosen = sizes.placed(offsets)
    if chosen is None or (lengths := sizes.lengths(chosen)) is None:
        return None
    regime = Regime(
        {name: float(value) for name, value in chosen.items()},
        dimension,
        {name: styles[name].draw for name in prepared.singles},
        {name: families(lengths[name], styles[name].draw)[family[name]] for name in prepared.sequences},
        {name: style.mode for name, style in styles.items()},
        softness,
        seed,
    )
    return Plan(chosen, regime, by_ratios)


def free_integers(prepared: Prepared) -> list[str]:
    """Those that vary within a batch, and that no equation fixes."""
    pinned = {each.name for each in prepared.placements if any(bound.side is None for bound in each.bounds)}
    return [name for name in prepared.scalars if prepared.is_integer(name) and name not in pinned]


def counting_plan(prepared: Prepared, sizes: Chosen, points: int, seed: int) -> tuple[Plan, int]:
    """A plan whose points count through all small values of the integers, and how many points that takes."""
    names = free_integers(prepared)
    radix = max(2, int(points ** (1 / len(names))))
    bounded = {each.name for each in prepared.placements if each.bounds}
    plan = plain_plan(prepared, sizes, MODERATE, seed=seed)
    digits = {
        name: Draw(Sampling.DIGIT, 0 if name in bounded else -(radix // 2), radix, float(radix) ** place, 1)
        for place, name in enumerate(names)
    }
    regime = replace(plan.regime, draws={**plan.regime.draws, **digits})
    return Plan(sizes, regime), min(points, radix ** len(names))
