"""The ranges of each parameter in which a false claim fails."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import groupby

from ..core.terms import Name, Term
from ..engine.decide import search_for
from ..meter import MILLISECOND
from ..search.explorer import NOISE
from ..search.values import simplest_between
from .explanation import Threshold
from .inquiry import restated
from .region import Profile
from .worst_case_model import WorstCaseModel

_CLIMB = 4 * MILLISECOND
_CONFIRMING = 100 * MILLISECOND
_MOST_RUNS = 3  # more are a sign of ascents that fell short
_MOST_NAMES = 3


def thresholds_of(model: WorstCaseModel, profiles: Sequence[Profile]) -> list[Threshold]:
    mixed = [each for each in profiles if each.is_mixed]
    found = [threshold for each in mixed[:_MOST_NAMES] for threshold in _ranges(model, each)]
    everywhere = [each for each in profiles if len(each.failing) == len(each.spots)]
    return found or [_threshold(each, None, None) for each in everywhere[:1]]


def _threshold(profile: Profile, low: float | None, high: float | None) -> Threshold:
    return Threshold(profile.axis.name, low, high, (min(profile.spots), max(profile.spots)), profile.axis.is_integer)


def _ranges(model: WorstCaseModel, profile: Profile) -> Iterator[Threshold]:
    values = list(profile.spots)
    runs = [(fails, list(run)) for fails, run in groupby(values, profile.failing.__contains__)]
    is_lone = not profile.axis.is_integer and any(len(run) == 1 for fails, run in runs if not fails)
    if is_lone or len(runs) > _MOST_RUNS or any(_fails_in(model, profile, run) for fails, run in runs if not fails):
        return
    for run in (run for fails, run in runs if fails):
        first, last = values.index(run[0]), values.index(run[-1])
        low = _edge(model, profile, run[0], values[first - 1]) if first else None
        high = _edge(model, profile, run[-1], values[last + 1]) if last + 1 < len(values) else None
        yield _threshold(profile, low, high)


def _fails_in(model: WorstCaseModel, profile: Profile, run: list[float]) -> bool:
    """Runs the full search on a range that seems to hold, since an ascent that falls short looks like a boundary."""
    name, limits = Name(profile.axis.name), list[Term]()
    if run[0] != min(profile.spots):
        limits.append(name >= Fraction(repr(run[0])))
    if run[-1] != max(profile.spots):
        limits.append(name <= Fraction(repr(run[-1])))
    search = search_for(restated(model.statement, None, *limits), model.inquiry.seed)
    search.run(_CONFIRMING * max(1.0, model.inquiry.effort))
    return search.is_settled or search.checks.example is None


def _edge(model: WorstCaseModel, profile: Profile, failing: float, holding: float) -> float:
    """Bisects for the last integer that fails, or for the shortest decimal within the error of the boundary."""
    name, is_integer = profile.axis.name, profile.axis.is_integer
    search, near = model.holding(name), [profile.spots[failing], profile.spots[holding]]
    for _ in range(12 if is_integer else 9):
        value = (failing + holding) // 2 if is_integer else (failing + holding) / 2
        if value in (failing, holding):
            break
        spot = search.at({name: value}, near, _CLIMB * max(1.0, model.inquiry.effort), afresh=False)
        if spot and spot.score > NOISE:
            failing, near[0] = value, spot
        else:
            holding = value
    low, high = sorted(map(Fraction, (failing, holding)))
    return failing if is_integer else float(_shortest_decimal(low - (high - low), high + (high - low)))


def _shortest_decimal(low: Fraction, high: Fraction) -> Fraction:
    scale = next(10**k for k in range(400) if (low * 10**k) // 1 != (high * 10**k) // 1 or low == high)
    return Fraction(simplest_between(low * scale, high * scale), scale)
