"""A certificate for one gap: few facts, no parameter that only sets a scale, and the lowest degree that will do."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce
from itertools import islice

from ...meter import Meter
from ..logic.polynomials import UNIT, Poly, total
from .identities import Certificate, Known, Multiple, Piece, Setting
from .roots import rationalised
from .rounding import Solution, solved
from .scaling import Scaling, whole
from .selection import Trial, parameter_values

_TRIALS = 3
_MORE_DEGREES = 4


def certificates(setting: Setting, gap: Poly, meter: Meter) -> Iterator[Certificate]:
    if rational := rationalised(setting, gap):
        yield from (
            rational.restored(each, gap) for each in certificates(rational.setting, rational.rational(gap), meter)
        )
    if not setting.facts and not setting.vectors:
        yield from _by_degree(setting, gap, meter)
        return
    chosen: list[Known] | None = []
    for values in islice(parameter_values(setting, meter), _TRIALS):
        if chosen is None or (chosen := Trial(setting, gap, values, meter).needed(chosen)) is None:
            return
    for facts in dict.fromkeys([tuple(chosen or ()), setting.facts]):
        yield from _by_degree(replace(setting, facts=facts), gap, meter)


class Scaled:
    """A setting with the parameters left out that only set a scale, or that nothing depends on."""

    def __init__(self, original: Setting, wanted: Sequence[Poly]) -> None:
        polys = [*wanted, *(each.poly for each in original.facts)]
        used = {atom for each in polys for atom in each.degrees}
        for _ in range(2):
            used |= {atom for e in original.limits if not used.isdisjoint(e.poly.degrees) for atom in e.poly.degrees}
        limits = [each for each in original.limits if used.issuperset(each.poly.degrees)]
        self.positive = {atom: e for e in limits if e.op == ">" and (atom := e.poly.lone_atom) is not None}
        self.scaling = Scaling([*polys, *(each.poly for each in limits)], list(self.positive))
        self.setting = Setting(
            original.parameters & used - set(self.scaling.atoms),
            original.vectors & used,
            tuple(_strongest([e for each in limits if (e := self._at_one(each)).poly.degrees])),
            tuple(map(self._at_one, original.facts)),
        )

    def _at_one(self, known: Known) -> Known:
        return Known(self.scaling.at_one(known.poly), known.op, known)


def _strongest(limits: list[Known]) -> Iterator[Known]:
    """Not n >= 0 beside n >= 1."""
    for each in limits:
        gaps = ((each.poly - other.poly).constant for other in limits if "==" not in (each.op, other.op))
        if all(gap is None or gap <= 0 for gap in gaps):
            yield each


def _by_degree(original: Setting, whole_gap: Poly, meter: Meter) -> Iterator[Certificate]:
    scaled = Scaled(original, [whole_gap])
    setting, gap = scaled.setting, scaled.scaling.at_one(whole_gap)
    least = max(map(setting.degree, [gap, *(each.poly for each in setting.facts)]))
    for degree in range(least, least + 1 + _MORE_DEGREES * bool(setting.parameters)):
        blocks, free = setting.not_negative(degree, [gap])
        equations = [each.known.poly * each.weight for each in free]
        if found := solved([*blocks, *setting.multiples_of(gap, degree)], equations, meter):
            yield _restored(scaled, whole_gap, _pieces(found, free, gap))


def _pieces(solution: Solution, free: list[Multiple], gap: Poly) -> Certificate:
    found = Certificate([], [])
    for block, number, root in solution.squares:
        # A block's factor is a product of facts, scaled to unit size.
        product = reduce(Poly.__mul__, (each.poly for each in block.label), -gap if block.is_goal else UNIT)
        lead = min(product.terms)
        weight = UNIT.scaled(number * block.factor.terms[lead] / product.terms[lead])
        (found.multiplier if block.is_goal else found.pieces).append(Piece(weight, block.label, root))
    for known in dict.fromkeys(each.known for each in free):
        pairs = zip(free, solution.free, strict=True)
        if weight := total(each.weight.scaled(number) for each, number in pairs if each.known == known):
            found.pieces.append(Piece(weight, (known,)))
    return found


def _restored(scaled: Scaled, gap: Poly, certificate: Certificate) -> Certificate:
    """Each piece gets the power of each parameter that brings it up to the degree of the others."""
    scaling, count = scaled.scaling, len(certificate.multiplier)
    pieces = [
        Piece(scaling.restored(weight), tuple(each.source for each in facts), scaling.restored(root))
        for weight, facts, root in (*certificate.multiplier, *certificate.pieces)
    ]
    for atom in scaling.atoms:
        factors = ([*each.factors, *[gap] * (k < count)] for k, each in enumerate(pieces))
        degrees = [sum(scaling.degree(atom, each) for each in own) for own in factors]
        pieces = [
            each._replace(facts=(*each.facts, *[scaled.positive[atom]] * whole(max(degrees) - degree)))
            for each, degree in zip(pieces, degrees, strict=True)
        ]
    return Certificate(pieces[:count], pieces[count:])
