"""Samples of what an expectation is the mean of: draws from the named laws, sent through a kernel."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...certify.evaluate import Result, Scope
from ...certify.numbers import Undecided, Undefined, enclose
from ...certify.space import OutcomeSpace
from ...core.definitions import Variable, reachable
from ...core.ops.distributions import DISTRIBUTIONS, Continuous, Standard, TwoPoint
from ...core.randomness import is_expectation
from ...core.statement import Statement
from ...core.terms import Name, Over, Term
from ...core.traverse import subterms
from ...core.types import Type
from ...kernels.backends.base import Array
from ...kernels.backends.llvm import host
from ...kernels.device import Device
from ...kernels.kernel import TooLarge
from ...kernels.tabulate import Tabulator
from ...meter import MILLISECOND, Meter

_NUMBERS_AT_ONCE = 2**20
_WORK_PER_CALL = 250.0
_WORK_PER_NUMBER = 0.02
_WORK_PER_STEP = 4e-5
_WORK_PER_COMPILED_STEP = 45.0
_TAIL_SHARE = 50  # one in so many samples belongs to the tail

_STANDARD = {
    Standard.NORMAL: "standard_normal",
    Standard.UNIFORM: "random",
    Standard.EXPONENTIAL: "standard_exponential",
}


class Unsupported(Exception):
    """Its text says what cannot be simulated."""


@dataclass(frozen=True)
class Summary:
    """Of the samples of one coordinate."""

    count: int
    mean: float
    variance: float
    tail_index: float  # Hill's estimate of the order from which moments are infinite


@dataclass(frozen=True)
class Integrand:
    """The means inside it are parameters, which `inner` gives the meaning of."""

    term: Term
    inner: dict[str, Term]
    tabulator: Tabulator


class Paths:
    def __init__(self, statement: Statement, meter: Meter) -> None:
        self._statement, self._meter = statement, meter
        self._integrands: dict[object, Integrand] = {}
        definitions = statement.definitions
        own = {name for name, each in definitions.items() if any(map(is_expectation, subterms(*each.bodies)))}
        self._with_means = {name for name in definitions if own & reachable([name], definitions)}
        self.device: Device | None = None

    def integrand(self, body: Term, indices: frozenset[str], dimension: int) -> Integrand:
        if (key := (body, indices, dimension)) not in self._integrands:
            inner: dict[str, Term] = {}
            term = self._hoisted(self._statement.typed(body, indices), frozenset(), inner)
            types = dict.fromkeys(indices, Type.INT) | {name: each.type for name, each in inner.items()}
            shapes = {n: self._statement.shapes(e) for n, e in inner.items()} if self._statement.has_sizes else {}
            more = {name: Variable(name, type, shape=shapes.get(name, ())) for name, type in types.items()}
            variables, definitions = {**self._statement.variables, **more}, self._statement.definitions
            tabulator = Tabulator(term, variables, definitions, dimension, host())
            if any(each.type in (Type.SUBSET, Type.NORM) for each in tabulator.inputs.values()):
                raise Unsupported("a mean over drawn names cannot be simulated with a subset or an unknown norm in it")
            self._meter.spent += 10 * MILLISECOND + tabulator.kernel.size * _WORK_PER_COMPILED_STEP
            self._integrands[key] = Integrand(term, inner, tabulator)
        return self._integrands[key]

    def _hoisted(self, term: Term, bound: frozenset[str], inner: dict[str, Term]) -> Term:
        if not is_expectation(term) and getattr(term, "name", "") not in self._with_means:
            parts = (
                self._hoisted(part, bound | {term.index} if isinstance(term, Over) and not k else bound, inner)
                for k, part in enumerate(term.parts)
            )
            return term.with_parts(*parts)
        if bound & term.free or self._statement.randomness.is_random(term):
            raise Unsupported("a mean inside a recurrence or sum that is itself averaged cannot be simulated")
        name = next((name for name, each in inner.items() if each == term), f"@mean{len(inner)}")
        inner[name] = term
        return Name(name, term.type)

    def samples(
        self, space: OutcomeSpace, integrand: Integrand, scope: Scope, count: int, seed: tuple[int, ...]
    ) -> Iterator[Array]:
        """Batches of values, with the lanes last. One seed gives the same draws to every integrand."""
        tabulator, laws, outcome = integrand.tabulator, self._statement.randomness.laws, space.outcomes[0]
        known = {**outcome.given, **scope, **{n: outcome.value(each, scope) for n, each in integrand.inner.items()}}
        given: dict[str, Any] = {}
        for name in tabulator.inputs.keys() - laws.keys():
            numbers = _floats(known[name])
            is_zero_vector = tabulator.inputs[name].type == Type.VECTOR and not isinstance(known[name], tuple)
            given[name] = np.array(numbers * (tabulator.kernel.layout.dimension if is_zero_vector else 1))[:, None]
        at_once = max(16, _NUMBERS_AT_ONCE // max(1, space.tails.count))
        device = self.device if count >= 4096 and self.device and self.device.is_ready(tabulator.kernel) else None
        for batch, first in enumerate(range(0, count, at_once)):
            lanes, draws = min(at_once, count - first), {}
            for number, (name, law) in enumerate(laws.items()):
                state = np.random.SeedSequence([*seed, batch, number]).generate_state(1, np.uint64)[0]
                rng = (device.card.backend.arrays if device else np).random.default_rng(int(state))
                shape = (math.prod(each for each in space.shape(name) if each is not None), lanes)
                draws[name] = _draws(space, law, rng, shape)
            try:
                steps = tabulator.batch(given | draws, 1).steps_per_point
            except TooLarge:
                raise Undecided from None
            per_path = steps * _WORK_PER_STEP + (space.tails.count + 1) * _WORK_PER_NUMBER
            self._meter.spend(_WORK_PER_CALL + lanes * per_path / (20 if device else 1))
            yield tabulator.values(given | draws, 1, lanes, device).reshape(*tabulator.shape(given | draws, 1), lanes)


def _draws(space: OutcomeSpace, law: Term, rng: Any, shape: tuple[int, int]) -> Any:
    distribution = DISTRIBUTIONS[law.op]
    if isinstance(distribution, Continuous):
        location, scale = _floats(tuple(space.fixed(*distribution.location_and_scale(*law.parts))))
        return location + scale * getattr(rng, _STANDARD[distribution.standard])(shape)
    assert isinstance(distribution, TwoPoint)
    (chance,) = _floats(tuple(space.fixed(distribution.chance(*law.parts))))
    return (rng.random(shape) < chance) * (1.0 - distribution.other) + distribution.other


def _floats(value: Result) -> list[float]:
    return [x for each in value for x in _floats(each)] if isinstance(value, tuple) else [float(enclose(value))]


def summaries(batches: Iterator[Array]) -> tuple[list[Summary], tuple[int, ...]]:
    """One for each coordinate, and the shape that they make up."""
    rows = []
    tails: list[float] = []
    with np.errstate(all="ignore"):
        for batch in batches:
            values = batch.reshape(-1, batch.shape[-1])
            if np.isnan(values).any():
                raise Undefined("what is averaged has no value on some paths")
            tails = tails or [_tail_index(each) for each in values]
            rows.append([np.full(len(values), values.shape[1]), *(f(values, 1) for f in (np.mean, np.var))])
        counts, means, variances = np.array(rows).transpose(1, 0, 2)
        count = counts.sum(0)
        mean = (counts * means).sum(0) / count
        variance = (counts * (variances + (means - mean) ** 2)).sum(0) / (count - 1)
    columns = (each.tolist() for each in (count.astype(int), mean, variance))
    return [Summary(*each) for each in zip(*columns, tails, strict=True)], batch.shape[:-1]


def _tail_index(values: Array) -> float:
    sizes = abs(values[: 2**14])
    rest = len(sizes) - len(sizes) // _TAIL_SHARE - 1
    tail = np.partition(sizes, rest)[rest:]
    spread = float(np.log(tail[1:] / tail[0]).mean()) if tail[0] > 0 and len(tail) > 50 else 0.0
    return 1 / spread if spread > 0 else math.inf
