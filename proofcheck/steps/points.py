"""Small points at which some conditions hold. Z3 proposes them, and the certifier judges them."""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence, Set
from contextlib import suppress
from fractions import Fraction
from itertools import count

import z3

from ..claims.premises import names_in
from ..core.points import Lookup, Point, Value
from ..core.terms import Call, Name, Over, Term
from ..core.traverse import subterms
from ..core.types import Type
from .grounding import Cell, Ground, Grounding, Ungroundable, text

_STEPS = 60_000  # Z3's own count, for one question
_MOST_RELEASES = 14
_SIZE_DRAWS = 60
# Squares, so that roots are often rational.
_PARAMETERS = tuple(map(Fraction, ("1/4", "1/4", "1/9", "4/9", "9/16", "1/16", "4", "9/4", "9")))
_OTHERS = tuple(map(Fraction, (1, 2, 3, 4, 5, 7, -1, -2, -3, -5, "1/2")))


class PointFinder:
    def __init__(self, parameters: Set[str], seed: int) -> None:
        self._parameters, self._random, self._z3 = parameters, random.Random(seed), z3.Context()
        self._pins = count()

    def drawn(self, conditions: Sequence[Term], dimension: int) -> Point | None:
        """A random point, which need not meet the conditions."""
        names = names_in(conditions)
        sizes = self._sizes(conditions, names)
        grounding = Grounding(dimension, lambda cell, term: sizes.get(cell[0]) or self._draw(cell, term, dimension))
        with suppress(Ungroundable):
            for each in conditions:
                grounding.value(each)
            return self._point(names, grounding, grounding.cells)
        return None

    def found(self, conditions: Sequence[Term], dimension: int, is_generic: bool = True) -> Point | None:
        """A generic point has random values wherever the conditions allow them."""
        names = names_in(conditions)
        sizes = self._sizes(conditions, names)
        chosen: dict[Cell, Ground] = {(name, ()): value for name, value in sizes.items()}
        with suppress(Ungroundable, z3.Z3Exception):
            for _ in range(3):  # what stands in a logarithm, say, is fixed first
                grounding = Grounding(dimension, lambda cell, term: self._given(cell, term, chosen, sizes))
                script = grounding.script([grounding.value(each) for each in conditions])
                if (values := self._solved(grounding, script, is_generic)) is None:
                    return None
                if not grounding.inexact:
                    return self._point(names, grounding, values)
                chosen |= {each: values[each] for each in grounding.inexact}
        return None

    def _given(self, cell: Cell, term: Term, chosen: dict[Cell, Ground], sizes: dict[str, Fraction]) -> Ground | None:
        return chosen.get(cell, sizes.get(cell[0]))

    def _sizes(self, conditions: Sequence[Term], names: Sequence[Name]) -> dict[str, Fraction]:
        """Values for the integers, and for whatever else stands in a limit."""
        limits = [limit for each in subterms(*conditions) if isinstance(each, Over) for limit in (each.low, each.high)]
        counted = frozenset[str]().union(*(each.free for each in limits))
        own = [each.name for each in names if each.type is Type.INT or each.name in counted]
        decisive = [each for each in conditions if each.free and each.free <= set(own)]
        sizes: dict[str, Fraction] = {}
        for attempt in range(_SIZE_DRAWS):
            values = [
                (2, 3, 3, 4) if name in counted else (1, 2, 2, 3, 4) if attempt < 10 else range(7) for name in own
            ]
            sizes = {
                name: Fraction(self._random.choice(each if attempt < 20 else range(8)))
                for name, each in zip(own, values, strict=True)
            }
            with suppress(Ungroundable):
                if all(Grounding(1, lambda cell, _, sizes=sizes: sizes[cell[0]]).value(each) for each in decisive):  # type: ignore[misc]
                    break
        return sizes

    def _draw(self, cell: Cell, term: Term, dimension: int) -> Ground:
        if term.type.is_array:
            return tuple(self._random.choice(_OTHERS) for _ in range(dimension))
        return self._random.choice(_PARAMETERS if cell[0] in self._parameters else _OTHERS)

    def _solved(self, grounding: Grounding, script: str, is_generic: bool) -> dict[Cell, Ground] | None:
        """Each unknown is held at a random value, and those that a contradiction needs are let go."""
        unknown = {cell: value for cell, value in grounding.cells.items() if isinstance(_first(value), str)}
        arguments = dict.fromkeys(
            each for cell in grounding.cells for value in cell[1] for each in _scalars(value) if isinstance(each, str)
        )
        aliases = {each: f"a{k}" for k, each in enumerate(arguments)}
        script += "".join(f"(declare-const {name} Real)(assert (= {name} {each}))" for each, name in aliases.items())
        free = self._model(script)
        if free is None and self._is_refuted:
            return None
        model = self._pinned(grounding, unknown, script) if is_generic or free is None else None
        if (model := model or free) is None:
            return None

        def value(ground: Ground) -> Ground:
            if isinstance(ground, tuple):
                return tuple(map(value, ground))
            if isinstance(ground, Fraction):
                return ground
            number = model.eval(z3.Real(aliases.get(ground, ground), self._z3), model_completion=True)
            return (
                number.as_fraction()
                if z3.is_rational_value(number)
                else number.approx(6).as_fraction().limit_denominator(1000)
            )

        self._arguments = {cell: value(cell[1]) for cell in grounding.cells}
        return {cell: value(each) for cell, each in grounding.cells.items()}

    def _model(self, script: str) -> z3.ModelRef | None:
        solver = z3.SimpleSolver(self._z3)
        solver.set("rlimit", _STEPS, "timeout", 1000)
        solver.from_string(script)
        answer = solver.check()
        self._is_refuted = answer == z3.unsat
        return solver.model() if answer == z3.sat else None

    def _pinned(self, grounding: Grounding, unknown: dict[Cell, Ground], script: str) -> z3.ModelRef | None:
        pins: dict[str, tuple[str, Fraction, int]] = {}
        for cell, value in unknown.items():
            term = grounding.terms[cell]
            rank = 0 if cell[0] in self._parameters else 1 if term.type.is_array else 2
            rank += isinstance(term, Call) and any(each.type.is_array for each in term.arguments)
            for name, number in zip(
                _scalars(value), _scalars(self._draw(cell, term, grounding.dimension)), strict=True
            ):
                pins[f"p{name}"] = name, number, rank
        solver = z3.SimpleSolver(self._z3)
        solver.set("rlimit", _STEPS, "timeout", 1000)
        solver.from_string(
            script
            + "".join(
                f"(declare-const {k} Bool)(assert (= {k} (= {name} {text(x)})))" for k, (name, x, _) in pins.items()
            )
        )
        held = {each: z3.Bool(each, self._z3) for each in pins}
        for release in range(_MOST_RELEASES):
            answer = solver.check(*held.values())
            if answer != z3.unsat:
                return solver.model() if answer == z3.sat else None
            core = [each.decl().name() for each in solver.unsat_core()]
            if not core:
                return None
            core.sort(key=lambda each: (-pins[each][2], self._random.random()))
            for each in core[: 1 + release * len(core) // _MOST_RELEASES]:
                del held[each]
            if release > 3:  # many need letting go
                for each in [e for e in held if pins[e][2] and self._random.random() < 0.3]:
                    del held[each]
        return None

    def _point(self, names: Sequence[Name], grounding: Grounding, values: dict[Cell, Ground]) -> Point:
        point: dict[str, Value] = {}
        for name in names:
            signature = name.type.signature
            other = self._draw(
                (name.name, ()), Name("", signature.result if signature else name.type), grounding.dimension
            )
            if signature is None:
                value = values.get((name.name, ()), other)
                point[name.name] = int(value) if name.type is Type.INT else value
                continue
            entries: dict[tuple[Ground, ...], Ground] = {}
            for cell in (each for each in values if each[0] == name.name):
                arguments = cell[1] if values is grounding.cells else self._arguments[cell]
                shaped = (
                    x if isinstance(x, tuple) or not type.is_array else (x,) * grounding.dimension
                    for x, type in zip(arguments, signature.parameters, strict=True)
                )
                entries.setdefault(tuple(shaped), values[cell])
            point[name.name] = Lookup(tuple(entries.items()), other)
        return point


def _scalars(value: Ground) -> Iterator[Ground]:
    yield from value if isinstance(value, tuple) else (value,)


def _first(value: Ground) -> Ground:
    return next(_scalars(value))
