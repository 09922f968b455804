"""The language's arithmetic in floats, with NaN for "undefined" and, if asked, a running bound on rounding error."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce

from ..core.arithmetic import RealFunction
from . import elementary
from .program import Builder, DType, Value

_ROUNDING = 2.0**-52
_UNDERFLOW = 1e-290
_LONGEST_PRODUCT = 1024
_STIRLING = (1 / 12, -1 / 360, 1 / 1260, -1 / 1680, 1 / 1188)
_STIRLING_SHIFT = 12


@dataclass(frozen=True, slots=True)
class Float:
    value: Value
    error: Value  # the literal 0 unless errors are tracked


class Floating:
    def __init__(self, builder: Builder, careful: bool, own_maths: bool) -> None:
        self._builder = builder
        self.careful = careful
        self._own_maths = own_maths
        self._none = builder.constant(0.0)

    def exact(self, value: Value | float) -> Float:
        return Float(self._builder.constant(value), self._none)

    def derived(self, value: Value, error: Callable[[], Value]) -> Float:
        return Float(value, error() if self.careful else self._none)

    def _rounded(self, value: Value, inherited: Callable[[], Value]) -> Float:
        return self.derived(value, lambda: elementary.fma(abs(value), _ROUNDING, inherited()))

    def number(self, number: Fraction) -> Float:
        nearest = float(number) if abs(number) < 2**1023 else math.inf if number > 0 else -math.inf
        error = 0 if nearest == number else abs(nearest) * _ROUNDING + _UNDERFLOW
        return self.derived(self._builder.constant(nearest), lambda: self._builder.constant(error))

    def pi(self) -> Float:
        return self.number(Fraction(math.pi) + Fraction(1, 2**53))

    def library(self, name: str, x: Value) -> Value:
        if self._own_maths and name in ("exp", "log"):
            return elementary.exp(x) if name == "exp" else elementary.log(x)
        return x.apply(name)

    def add(self, x: Float, y: Float) -> Float:
        return self._rounded(x.value + y.value, lambda: x.error + y.error)

    def neg(self, x: Float) -> Float:
        return Float(-x.value, x.error)

    def absolute(self, x: Float) -> Float:
        return Float(abs(x.value), x.error)

    def mul(self, x: Float, y: Float) -> Float:
        def inherited() -> Value:
            return _times(x.error, abs(y.value) + y.error) + _times(y.error, abs(x.value)) + _UNDERFLOW

        return self._rounded(x.value * y.value, inherited)

    def div(self, x: Float, y: Float) -> Float:
        quotient = x.value / y.value.equals(0).select(math.nan, y.value)
        return self._rounded(
            quotient,
            lambda: (x.error + _times(y.error, abs(quotient))) / (abs(y.value) - y.error).at_least(0.0) + _UNDERFLOW,
        )

    def sqrt(self, x: Float) -> Float:
        root = x.value.apply("sqrt")
        return self._rounded(root, lambda: x.error / (root + x.error.apply("sqrt") + _UNDERFLOW) * 2)

    def log(self, x: Float) -> Float:
        value = self.library("log", (x.value > 0).select(x.value, math.nan))
        return self._rounded(value, lambda: x.error / (x.value - x.error).at_least(0.0) + abs(value) * _ROUNDING)

    def exp(self, x: Float) -> Float:
        value = self.library("exp", x.value)
        return self._smooth(x, value, lambda: value)

    def function(self, function: RealFunction, x: Float) -> Float:
        value = function.kernel(self.library, x.value)
        return self._smooth(x, value, lambda: abs(value) + 2)

    def _smooth(self, x: Float, value: Value, slope: Callable[[], Value]) -> Float:
        """`slope` gives a bound on the size of the derivative."""
        return self._rounded(
            value, lambda: _times(x.error, slope() * (x.error + 1)) + abs(value) * _ROUNDING + _UNDERFLOW
        )

    def floor(self, x: Float) -> Float:
        return self.derived(
            x.value.apply("floor"), lambda: (x.value + x.error).apply("floor") - (x.value - x.error).apply("floor")
        )

    def maximum(self, x: Float, y: Float) -> Float:
        return self.derived(y.value.is_nan().select(y.value, x.value.at_least(y.value)), lambda: x.error + y.error)

    def minimum(self, x: Float, y: Float) -> Float:
        return self.derived(y.value.is_nan().select(y.value, x.value.at_most(y.value)), lambda: x.error + y.error)

    def select(self, condition: Value, yes: Float, no: Float) -> Float:
        return Float(condition.select(yes.value, no.value), condition.select(yes.error, no.error))

    def only_if(self, condition: Value, x: Float) -> Float:
        return Float(condition.select(x.value, math.nan), x.error)

    def literal_power(self, x: Float, exponent: Fraction) -> Float:
        if exponent.denominator > 2 or abs(exponent) > _LONGEST_PRODUCT:
            return self.power(x, self.number(exponent))
        if exponent.denominator == 2:
            return self.literal_power(self.sqrt(x), exponent * 2)
        if exponent <= 0:
            one = self.only_if(~x.value.is_nan(), self.exact(1))
            return self.div(self.exact(1), self.literal_power(x, -exponent)) if exponent else one
        if exponent == 1:
            return x
        half = self.literal_power(x, Fraction(exponent // 2))
        return self.mul(self.mul(half, half), x) if exponent % 2 else self.mul(half, half)

    def power(self, x: Float, y: Float) -> Float:
        base, exponent = x.value, y.value
        logarithm = self.library("log", abs(base))
        size = self.library("exp", exponent.equals(0).select(base * 0, exponent * logarithm))
        half = exponent * 0.5
        sign = is_whole(half).select(1.0, is_whole(exponent).select(-1.0, math.nan))
        value = (base < 0).select(size * sign, (base.equals(0) & (exponent < 0)).select(math.nan, size))

        def inherited() -> Value:
            spread = abs(exponent) * self._relative(x) + abs(logarithm) * (y.error + abs(exponent) * 2 * _ROUNDING)
            return base.equals(0).select(x.error, size * spread * (spread + 1)) + _UNDERFLOW

        return self._rounded(value, inherited)

    def whole_power(self, x: Float, n: Value) -> Float:
        """By squaring, which is exact for small integers and cheaper than exp and log."""
        builder = self._builder
        size = (n < 0).select(0 - n, n)
        bit_length = (builder.widest(size).to(DType.F64).bits_as(DType.I64) >> 52) - 1022
        one = x.value.is_nan().select(x.value, 1.0)
        with builder.loop(0, bit_length - 1) as loop:
            product = builder.carry(loop, one)
            square = builder.carry(loop, x.value)
            is_set = size << (63 - loop.index) < 0
            product.next = is_set.select(product.current * square.current, product.current)
            square.next = square.current * square.current
        value = builder.override(
            product.final,
            builder.widest(n >> 63) > 0,
            lambda: size.equals(n).select(product.final, 1 / x.value.equals(0).select(math.nan, product.final)),
        )

        def inherited() -> Value:
            spread = size.to(DType.F64) * (self._relative(x) + _ROUNDING)
            return x.value.equals(0).select(x.error, abs(value) * spread * (spread + 1)) + _UNDERFLOW

        return self._rounded(value, inherited)

    def _relative(self, x: Float) -> Value:
        return x.error / abs(x.value)

    def factorial(self, x: Float) -> Float:
        n = (is_whole(x.value) & (x.value >= 0)).select(x.value, math.nan)
        z = n + (_STIRLING_SHIFT + 1)
        correction = elementary.polynomial(1 / (z * z), _STIRLING) / z + math.log(2 * math.pi) / 2
        shifted = reduce(Value.__mul__, (n + k for k in range(1, _STIRLING_SHIFT + 1)))
        log_value = (z - 0.5) * self.library("log", z) - z + correction - self.library("log", shifted)
        value = self.library("exp", log_value).apply("round")
        return self.derived(value, lambda: (n < 14).select(0.0, value * 1e-12))


def is_whole(x: Value) -> Value:
    return x.apply("floor").equals(x)


def _times(error: Value, factor: Value) -> Value:
    return error if error.literal == 0 else error * factor
