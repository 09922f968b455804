"""Random points, drawn inside the kernel. These procedures are the same for every claim; settings steer them.

Each number is a hash of the seed, the point's number and a counter, so any point can be drawn again, on any device.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import cache

import numpy as np

from .elementary import exp, fma, log, polynomial
from .layout import Gene, LawField, Pattern, Sampling, Setting, ShapeField
from .program import Builder, DType, Procedure, Value

_GOLDEN = 0x9E3779B9
_ONE_BITS, _ROOT_HALF_BITS = 0x3F800000, 0x3F3504F3
_FAINTEST = -300.0  # the logarithm of the smallest envelope: squares of it must not underflow


def mix(x: Value) -> Value:
    x = (x ^ (x >> 16)) * 0x7FEB352D
    x = (x ^ (x >> 15)) * 0x846CA68B
    return x ^ (x >> 16)


def random_bits(key: Value, counter: Value) -> Value:
    return mix(key + counter.to(DType.I32) * _GOLDEN)


def unit(bits: Value) -> Value:
    """Uniform on (0, 1), in single precision, from the top 23 bits."""
    return fma((bits >> 9).to(DType.F32), 2.0**-23, 2.0**-24)


def _fit(function: Callable[[np.ndarray], np.ndarray], low: float, high: float, degree: int) -> list[float]:
    series = np.polynomial.Chebyshev.interpolate(function, degree, (low, high))
    return [float(each) for each in series.convert(kind=np.polynomial.Polynomial).coef]


def normals(key: Value, counter: Value) -> tuple[Value, Value]:
    """Box and Muller's pair, in single precision, which doubles the lanes per instruction."""
    for_radius, for_angle = random_bits(key, counter * 2), random_bits(key, counter * 2 + 1)
    bits = unit(for_radius).bits_as(DType.I32) + (_ONE_BITS - _ROOT_HALF_BITS)
    excess = ((bits & 0x7FFFFF) + _ROOT_HALF_BITS).bits_as(DType.F32) - 1
    series = polynomial(excess, _fit(lambda x: -2 * np.log1p(x) / x, 0.5**0.5 - 1, 2**0.5 - 1, 6))
    twos = fma((bits >> 23).to(DType.F32), -2 * math.log(2), 254 * math.log(2))
    radius = abs(fma(excess, series, twos)).apply("sqrt")
    angle = fma((for_angle >> 8).to(DType.F32), math.pi * 2.0**-24, -math.pi / 2)
    reach = (math.pi / 2) ** 2
    sine = angle * polynomial(angle * angle, _fit(lambda x: np.sin(x**0.5) / x**0.5, 0, reach, 3))
    cosine = polynomial(angle * angle, _fit(lambda x: np.cos(x**0.5), 0, reach, 3))
    either_way = (cosine.bits_as(DType.I32) ^ (for_angle << 31)).bits_as(DType.F32)
    return (radius * sine).to(DType.F64), (radius * either_way).to(DType.F64)


def _draw() -> Procedure:
    """Takes the number of lane 0's point."""
    b = Builder()
    point = b.lane() + b.argument.to(DType.I32)
    key = mix(mix(point) ^ b.whole_setting(Setting.SEED).to(DType.I32))
    drawn_row, laws_at = b.whole_setting(Setting.DRAWN_ROW), b.whole_setting(Setting.LAWS_AT)
    with b.loop(0, b.whole_setting(Setting.DRAWN) - 1) as numbers:
        counter, row = numbers.index * 2 + 1, drawn_row + numbers.index
        at = laws_at + numbers.index * len(LawField)
        law, centre, spread = (b.setting(at + field) for field in (LawField.LAW, LawField.CENTRE, LawField.SPREAD))
        with b.when(law.equals(Sampling.FIXED)):
            b.store(row, centre)
        with b.when(law.equals(Sampling.UNIFORM)):
            b.store(row, fma(fma(unit(random_bits(key, counter * 2)), 2.0, -1.0).to(DType.F64), spread, centre))
        with b.when(law > Sampling.UNIFORM):
            common, snap = b.setting(at + LawField.COMMON), b.setting(at + LawField.SNAP)
            with b.when(law.equals(Sampling.NORMAL)):
                b.store(row, fma(normals(key, counter)[0], spread, centre))
            with b.when(law.equals(Sampling.LOG)):
                shared = normals(key, b.constant(0, DType.I64))[0]
                size = exp(fma(normals(key, counter)[0], spread, fma(shared, common, centre)))
                choices = random_bits(key, counter * 2 + 2)
                size = (unit(choices).to(DType.F64) < snap).select((size * 2).apply("round") * 0.5, size)
                b.store(row, (choices & 1).equals(1).select(-size, size))
            with b.when(law.equals(Sampling.DIGIT)):
                upper = (point.to(DType.F64) / common).apply("floor")
                b.store(row, fma(upper - (upper / spread).apply("floor") * spread, snap, centre))
    return b.finish("draw", shared=True)


def _express() -> Procedure:
    b = Builder()
    with b.loop(0, b.whole_setting(Setting.SEQUENCES) - 1) as sequences:
        at = b.whole_setting(Setting.SHAPES_AT) + sequences.index * len(ShapeField)
        first, length, width, genes, pattern = (b.whole_setting(at + field) for field in list(ShapeField)[:5])
        seed = b.whole_setting(Setting.SEED).to(DType.I32)
        key = mix((abs(b.load(genes + Gene.KEY)) * 2.0**30).to(DType.I32) ^ seed)
        with b.when(pattern.equals(Pattern.WHITE)):
            scale = b.load(genes + Gene.SCALE)
            # An odd count spills into the next row, which has not been filled yet.
            with b.loop(0, ((length * width + 1) >> 1) - 1) as pairs:
                for k, normal in enumerate(normals(key, pairs.index)):
                    b.store(first + pairs.index * 2 + k, normal * scale)
        with b.when(pattern > Pattern.WHITE):
            _shaped(b, at, key)
    return b.finish("express", shared=True)


def _shaped(b: Builder, at: Value, key: Value) -> None:
    """scale * exp(rate*t) * t**power * (T + 1 - t)**end_power * (one of two directions, plus noise)."""
    first, length, width, genes, pattern = (b.whole_setting(at + field) for field in list(ShapeField)[:5])
    roughness, grid = b.setting(at + ShapeField.ROUGHNESS), b.setting(at + ShapeField.GRID)
    _, scale, rate, power, end_power, cut, noise = (b.load(genes + gene) for gene in Gene)
    last = length.to(DType.F64)
    peak = (rate > 0).select(last, 1.0)
    share = abs(cut) / (abs(cut) + 1)
    switch, period = (share * last).apply("floor") + 1, abs(cut).apply("floor") + 2
    with b.loop(1, length) as terms:
        t = terms.index.to(DType.F64)
        wobble, chance = normals(key, 0 - terms.index)[0], unit(random_bits(key ^ _GOLDEN, terms.index)).to(DType.F64)
        exponent = fma(rate, t - peak, fma(power, log(t), fma(end_power, log(last + 1 - t), wobble * roughness)))
        envelope = scale * exp(exponent.at_least(_FAINTEST))
        cycles = (t - 1) / period
        switched = (
            (pattern.equals(Pattern.SWITCH) & (t >= switch))
            | (pattern.equals(Pattern.SPIKE) & ~t.equals(switch))
            | (pattern.equals(Pattern.PERIODIC) & (cycles > cycles.apply("floor")))
            | (pattern.equals(Pattern.SCATTERED) & (chance > share))
        )
        with b.loop(0, width - 1) as coordinates:
            k = coordinates.index
            place = (terms.index - 1) * width + k
            usual = genes + len(Gene) + (k & b.whole_setting(at + ShapeField.MASK))
            direction = switched.select(b.load(usual + b.whole_setting(at + ShapeField.DIRECTION)), b.load(usual))
            value = envelope * fma(normals(key, place)[0], noise, direction)
            b.store(first + place, (grid > 0).select(value.apply("round"), value))


@cache
def sampler() -> tuple[Procedure, Procedure]:
    return _draw(), _express()
