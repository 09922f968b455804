"""The best constant of a bound: certified on one side, estimated, and put to the prover if it has a closed form."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

from ..core.linear import constant
from ..core.points import Point
from ..core.statement import Statement
from ..core.terms import Apply, Number, Term
from ..meter import MILLISECOND, Meter
from ..search.gram.worst_cases import WorstCases, is_about_a_class
from ..verdicts import Verdict
from .explanation import Constant, Growth
from .ratios import DIGITS, Evidence, certified, rounded, simplified
from .region import Profile
from .sides import with_constant
from .trends import closed_form, levels_off, limit_of, power_of
from .trial import Trial
from .worst_case import SATURATED, SOON_CERTIFIED, Spot
from .worst_case_model import WorstCaseModel

_POLISHING = 60 * MILLISECOND
_CERTIFIED_NUMBERS = 1500  # at the usual effort
_BOUNDLESS = 1e6
_PRECISION = 2e-6
_LEVEL = 1e-5  # a smaller rise of the ratio is none
_SETTLED = 1e-3
_FEW_TERMS = 16
_SHORT = 24  # numbers
_QUICK = 500  # steps of the kernel
_TELLING = 1.5  # an excess

Tail = list[tuple[float, float]]  # pairs of a distance and a ratio, by growing distance


def excess(score: float) -> float:
    """The factor (1 + s)/(1 - s) by which the bound would have to be loosened at the score s."""
    return (1 + score) / (1 - score) if score < SATURATED else math.inf


def best_constant(trial: Trial, bound: Apply, model: WorstCaseModel, profiles: Sequence[Profile]) -> Constant | None:
    """Where the float search found no admissible point, it says only what the witnesses certify."""
    finding = trial.inquiry.finding
    evidence = _certified(model.statement, bound, (each.point for each in finding.witnesses))
    if is_about_a_class(model.statement):
        beside = finding.simplest.point if finding.simplest else None
        evidence += _certified(model.statement, bound, WorstCases(model.statement, Meter()).sharpest(beside))
    if not model.spots:
        return max(evidence, key=lambda each: each.excess).constant if evidence else None
    growths = _growths(profiles) if finding.proof is None else []
    spots = _moderate(model, profiles) if growths else _peaks(model, profiles)
    found = list(_evidence(model, bound, spots))
    if growths and found:
        evidence = [each for each in evidence if each.excess == math.inf]
    if (best := max(evidence + found, key=lambda each: each.excess, default=None)) is None:
        return None
    best = replace(best, constant=simplified(model, bound, best.constant))
    if growths:
        return replace(best.constant, growth=max(growths, key=lambda each: each.power))
    if (highest := max(best.excess, excess(spots[0].score))) > _BOUNDLESS:
        return best.constant
    return corrected(_with_limit(trial, bound, best, highest, _extrapolated(highest, spots[0], profiles)), trial, bound)


def _certified(statement: Statement, bound: Apply, points: Iterable[Point]) -> list[Evidence]:
    return [each for point in points if (each := certified(statement, bound, point))]


def _moderate(model: WorstCaseModel, profiles: Sequence[Profile]) -> list[Spot]:
    """Where the ratio has no bound, a moderate point is easier to read than the most extreme."""
    spots = (each for profile in profiles for each in profile.spots.values() if excess(each.score) < 300)
    most = SOON_CERTIFIED * (math.inf if model.inquiry.is_thorough else 1)
    ranked = sorted(spots, key=lambda each: (each.steps > most, -each.score))
    if model.inquiry.is_thorough:
        return ranked
    # A report prefers a witness that is short enough to be simplified and read.
    telling = [each for each in ranked if excess(each.score) > _TELLING]
    return sorted(telling, key=lambda each: (max(each.size, _SHORT), max(each.steps, _QUICK))) or ranked


def _with_limit(
    trial: Trial, bound: Apply, best: Evidence, highest: float, limit: tuple[float, float] | None
) -> Constant:
    """Adds the estimate from an extrapolated ratio and its error, unless a far point contradicts it."""
    if limit is None and not trial.inquiry.is_false and 1 - _SETTLED < best.excess <= 1:  # sharp, if it is true
        limit = 1.0, 1 - best.excess
    farther = (certified(trial.inquiry.statement, bound, point) for point in _farther(best.constant.witness))
    if limit is None or any(each and each.excess > limit[0] * (1 + _SETTLED) for each in farther):
        return best.constant
    estimated = _with_estimate(trial, bound, best, *limit)
    # A limit that lies well beyond all that was seen is given only if the claim is proved with it.
    return estimated if limit[0] <= highest * (1 + _SETTLED) or estimated.verdict == Verdict.PROVED else best.constant


def corrected(best: Constant, trial: Trial, bound: Apply) -> Constant:
    """Drops the estimate if a counterexample to another candidate constant certifies a larger ratio."""
    if best.estimate is None or best.verdict == Verdict.PROVED:
        return best
    points = (each for each in trial.suspects if each != best.witness)
    evidence = _certified(trial.inquiry.statement, bound, points)
    strongest = max(evidence, key=lambda each: each.excess, default=None)
    estimated = (best.estimate / best.printed) ** (1 if best.is_least else -1)
    return strongest.constant if strongest and strongest.excess > estimated * 1.0001 else best


def _peaks(model: WorstCaseModel, profiles: Sequence[Profile]) -> list[Spot]:
    """Refines the best spots by further ascents and by a search over the sizes. Returns all spots, best first."""
    effort, whole = model.inquiry.effort, model.whole
    spots = [*model.spots, *(each for profile in profiles for each in profile.spots.values())]
    if any(excess(each.score) > _BOUNDLESS for each in spots):  # no more digits would be shown
        return _best_first(spots)
    by_sizes: dict[tuple[float, ...], Spot] = {}
    for each in sorted(spots, key=lambda each: -each.score):
        by_sizes.setdefault(tuple(each[name] for name in whole.prepared.sizes), each)
    for each in list(by_sizes.values())[: 1 + 2 * math.ceil(effort)]:
        if freed := whole.at({}, [each], 10 * MILLISECOND):
            spots.append(whole.polished(freed, _POLISHING / 2))
    best = max(spots, key=lambda each: each.score)
    for name in sorted(whole.prepared.whole_sizes):  # the best size may lie between those that were tried
        step = max(1, round(best[name] / 4))
        for _ in range(4 + 3 * math.ceil(effort) if best[name] < 200 and best.score < SATURATED else 0):
            found = (whole.at({name: best[name] + each}, [best], MILLISECOND, afresh=False) for each in (step, -step))
            spots += (near := [whole.polished(each, _POLISHING / 4) for each in found if each])
            if better := [each for each in near if each.score > best.score + 1e-9]:
                best = max(better, key=lambda each: each.score)
            elif not (step := step // 2):
                break
    assert best.found is not None
    spots.append(best.found[0].polished(best, _POLISHING * effort))
    return _best_first(spots)


def _best_first(spots: Iterable[Spot]) -> list[Spot]:
    return sorted(spots, key=lambda each: (-round(each.score, 8), each.size))


def _evidence(model: WorstCaseModel, bound: Apply, spots: Sequence[Spot]) -> Iterator[Evidence]:
    """Certifies ever finer roundings of a spot until one keeps its ratio. The first spot that certifies is used."""
    most = _CERTIFIED_NUMBERS * max(1.0, model.inquiry.effort)
    for spot in [each for each in spots if each.size <= most][:4]:
        wanted, found = min(_BOUNDLESS, excess(spot.score)) * (1 - _PRECISION), False
        for point in model.exact_points(spot):
            if each := certified(model.statement, bound, point):
                found = True
                yield each
                if each.excess >= wanted:
                    return
        if found:
            return


def rounded_outwards(best: Constant, digits: int) -> Term:
    """A short number on the safe side of the estimate."""
    assert best.estimate is not None
    return Number(rounded(Fraction(best.estimate * (1.0001 if best.is_least else 0.9999)), digits, up=best.is_least))


def _tails(profile: Profile) -> Iterator[tuple[float | None, Tail]]:
    """For each end of the range, the ratios by growing distance: |value|, or 1/|value - end| for a finite end."""
    pairs = [(value, excess(spot.score)) for value, spot in profile.spots.items()]
    for end, sign in zip(profile.axis.ends, (-1, 1), strict=True):
        distances = [
            (sign * value if end is None else 1 / abs(value - end), ratio)
            for value, ratio in pairs[::sign]
            if value != end and 0 < ratio < 1e8
        ]
        yield end, [each for each in distances if each[0] > 0]


def _growths(profiles: Sequence[Profile]) -> list[Growth]:
    return [
        Growth(profile.axis.name, end, power)
        for profile in profiles
        for end, tail in _tails(profile)
        if (power := power_of(tail)) is not None and tail[-1][0] >= 64
    ]


def _extrapolated(highest: float, best: Spot, profiles: Sequence[Profile]) -> tuple[float, float] | None:
    """The best ratio, and how far off it may be. None if it still rises at the edge of what was tried."""
    limits = [(highest, highest * _PRECISION)]
    for is_integer, tail in _rising_tails(highest, best, profiles):
        if not levels_off(tail):
            return None
        limit = limit_of([r for value, r in tail if value >= 64 and math.log2(value) % 2 == 0]) if is_integer else None
        if limit and sum(limit) > highest:
            limits.append((max(highest, limit[0]), limit[1]))
    return max(limits)


def _rising_tails(highest: float, best: Spot, profiles: Sequence[Profile]) -> Iterator[tuple[bool, Tail]]:
    """Those that still rise at their end and may pass `highest`, each with whether its parameter is an integer."""
    last_spots = (profile.spots[max(profile.spots)] for profile in profiles)
    has_sequences = any(len(each) > _FEW_TERMS for spot in last_spots for each in spot.values.values())
    for profile in profiles:
        for sign, (_, whole) in zip((-1, 1), _tails(profile), strict=True):
            # The witness's own value may lie just beside another, and no rise shows over so short a step.
            tail = [*whole[:1], *(b for a, b in pairwise(whole) if b[0] > 1.1 * a[0])]
            # An ascent over many terms falls short, which looks like a peak.
            if profile.axis.is_integer and has_sequences and tail:
                peak = max(tail, key=lambda each: each[1])
                tail = tail[: tail.index(peak) + 1] if peak[0] >= _FEW_TERMS else tail
            is_beyond = all(sign * best[profile.axis.name] > sign * value for value in profile.spots)
            is_rising = len(tail) >= 3 and tail[-1][1] > tail[-2][1] * (1 + _LEVEL)
            if is_rising and (is_beyond or tail[-1][1] > 0.9 * highest):
                yield profile.axis.is_integer, tail


def _farther(point: Point) -> Iterator[Point]:
    """The point with one real made far larger or smaller, beyond the reach of floats."""
    for name, value in point.items():
        if isinstance(value, Fraction) and value:
            step = Fraction(min(max(abs(value.numerator), value.denominator, 10**6), 10**300))
            yield from ({**point, name: value * k} for k in (step, 1 / step))


def _with_estimate(trial: Trial, bound: Apply, best: Evidence, estimate: float, error: float) -> Constant:
    found, is_proved = best.constant, trial.inquiry.finding.proof is not None
    estimate = min(1.0, estimate) if is_proved else estimate

    def number(excess: float) -> float:
        return float(found.printed) * (excess if found.is_least else 1 / excess)

    # An ascent falls short more often than it overshoots.
    least = max(best.excess * (1 - 1e-12), estimate - error)
    form = closed_form(*sorted(map(number, (least, estimate + max(error, 50 * _PRECISION * estimate)))))
    found = replace(found, estimate=float(f"{number(estimate):.{DIGITS}g}"))
    if form is None:
        return found
    goal = with_constant(bound, form)
    if constant(form) == found.printed and not trial.inquiry.is_false:
        return replace(found, closed_form=form, verdict=trial.inquiry.finding.verdict)
    # Where the best constant is attained, the relation cannot be strict.
    verdict = trial.verdict(Apply(bound.op[0] + "=", *goal.parts))
    holds = verdict in (Verdict.PROVED, Verdict.UNREFUTED)
    return replace(found, closed_form=form, verdict=verdict) if holds else found
