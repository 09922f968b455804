"""exp and log as polynomials. LLVM would turn its own vector versions into one library call per lane."""

from __future__ import annotations

import math
from collections.abc import Sequence

from .program import DType, Value

_LN2_HIGH = float.fromhex("0x1.62e42fee00000p-1")  # short, so its product with an exponent is exact
_LN2_LOW = float.fromhex("0x1.a39ef35793c76p-33")
_SHIFTER = 1.5 * 2.0**52  # adding it leaves the nearest integer in the low bits
_SHIFTER_BITS = 0x4338000000000000
_ONE_BITS, _ROOT_HALF_BITS, _TWO_52_BITS = 0x3FF0000000000000, 0x3FE6A09E667F3BCD, 0x4330000000000000


def fma(a: Value, b: Value | float, c: Value | float) -> Value:
    return a.builder.op("fma", a, b, c)


def polynomial(x: Value, coefficients: Sequence[float]) -> Value:
    """Lowest power first. The even and odd halves of a long one run side by side."""
    if len(coefficients) > 7:
        return fma(polynomial(x * x, coefficients[1::2]), x, polynomial(x * x, coefficients[::2]))
    result = x.builder.constant(coefficients[-1], x.type)
    for coefficient in reversed(coefficients[:-1]):
        result = fma(x, result, coefficient)
    return result


def exp(x: Value) -> Value:
    x = x.at_least(-746.0).at_most(710.0)
    twos = (x * (1 / math.log(2))).apply("round")
    rest = fma(twos, -_LN2_LOW, fma(twos, -_LN2_HIGH, x))
    series = fma(polynomial(rest, [1 / math.factorial(k) for k in range(1, 14)]), rest, 1.0)
    # In two halves, so that overflow and underflow happen in the product.
    half = (twos * 0.5).apply("floor")
    return series * _two_to(half) * _two_to(twos - half)


def small_integer(x: Value) -> Value:
    """Of a whole number below 2**51. Without AVX-512, a plain conversion would go lane by lane."""
    return (x + _SHIFTER).bits_as(DType.I64) - _SHIFTER_BITS


def _two_to(k: Value) -> Value:
    return ((k + (_SHIFTER + 1023)).bits_as(DType.I64) << 52).bits_as(DType.F64)


def log(x: Value) -> Value:
    """As in C, -inf at 0 and NaN below, but not for subnormal numbers."""
    bits = x.bits_as(DType.I64) + (_ONE_BITS - _ROOT_HALF_BITS)
    twos = ((bits >> 52) | _TWO_52_BITS).bits_as(DType.F64) - (2.0**52 + 1023)
    mantissa = ((bits & (2**52 - 1)) + _ROOT_HALF_BITS).bits_as(DType.F64)
    ratio = (mantissa - 1) / (mantissa + 1)
    series = ratio * polynomial(ratio * ratio, [2 / k for k in range(1, 21, 2)])
    result = fma(twos, _LN2_HIGH, fma(twos, _LN2_LOW, series))
    return (x > 0).select((x < math.inf).select(result, x), x.equals(0).select(-math.inf, math.nan))
