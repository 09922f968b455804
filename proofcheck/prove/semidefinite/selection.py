"""Which facts a certificate needs, found with numbers for the parameters. That also shows at once if it has none."""

from __future__ import annotations

import random
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

import numpy as np
from flint import fmpq

from ...meter import Meter
from ..logic.polynomials import NIL, Poly, Rational
from .identities import Known, Setting, evaluated
from .program import Program

_VALUES = ("0.11", "0.23", "0.37", "0.53", "0.71", "0.89", "1.3", "1.9", "2.6", "3.4", "5.3", "-0.6", "-1.7")
_DRAWS = 300
_ENOUGH = -5e-8  # a margin that may be rounding


def parameter_values(setting: Setting, meter: Meter) -> Iterator[dict[int, Rational]]:
    """Within the limits. An equation is solved for its last atom, as a root comes after what it is the root of."""
    rng = random.Random(0)
    equations = sorted((each.poly for each in setting.limits if each.op == "=="), key=lambda each: max(each.degrees))
    for _ in range(_DRAWS if setting.parameters else 1):
        meter.spend(30 * len(setting.limits))
        values = {atom: _rational(rng.choice(_VALUES)) for atom in sorted(setting.parameters)}
        for equation in equations:
            del values[atom := max(equation.degrees)]
            by_power = evaluated(equation, values).coefficients(atom)
            roots = np.roots([float(by_power.get(n, NIL).offset) for n in range(equation.degrees[atom], -1, -1)])
            values[atom] = _rational(max((each.real for each in roots.tolist() if not each.imag), default=1))
        if all(each.op == "==" or evaluated(each.poly, values).offset > 0 for each in setting.limits):
            yield values


def _rational(value: float | str) -> Rational:
    return fmpq(*Fraction(value).as_integer_ratio())


class Trial:
    """At one value of the parameters."""

    def __init__(self, setting: Setting, gap: Poly, values: dict[int, Rational], meter: Meter) -> None:
        self._setting, self._gap, self._meter = setting.at(values), evaluated(gap, values), meter
        self._own = {
            fact: own._replace(source=fact) for fact, own in zip(setting.facts, self._setting.facts, strict=True)
        }

    def program(self, facts: list[Known]) -> Program:
        setting = replace(self._setting, facts=tuple(self._own[each] for each in facts))
        blocks, free = setting.not_negative(0, [self._gap])
        equations = [each.known.poly * each.weight for each in free]
        return Program([*blocks, *setting.multiples_of(self._gap, 0)], equations, self._meter)

    def is_enough(self, facts: list[Known]) -> bool:
        return not self._gap or ((centre := self.program(facts).centre()) is not None and centre.margin > _ENOUGH)

    def needed(self, chosen: list[Known]) -> list[Known] | None:
        """Those chosen, with few more."""
        facts = list(self._own)
        if chosen and self.is_enough(chosen):
            return chosen
        if not self.is_enough(facts):
            return None
        kept, program = [each for each in facts if each in chosen or each.op == "=="], self.program(facts)
        sources = [each.label[0].source if each.label else None for each in program.blocks]
        traces = program.cheapest([1e-3 if each is None or each in kept else 1 for each in sources])
        if traces is None:
            return facts
        ranked = sorted(zip(traces, sources, strict=True), key=lambda pair: -pair[0])
        others = [each for _, each in ranked if each is not None and each not in kept]
        likely = sum(trace > 1e-5 for trace, each in ranked if each in others)
        if not self.is_enough([*kept, *others[:likely]]):
            likely = bisect_left(range(len(others)), True, likely, key=lambda n: self.is_enough([*kept, *others[:n]]))
        return [*kept, *others[:likely]]
