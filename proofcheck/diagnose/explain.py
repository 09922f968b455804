"""One statement, one explanation."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain

from ..certify.judge import judge
from ..core.points import Point
from ..search.explorer import NOISE
from .constant import best_constant, corrected
from .explanation import Explanation
from .hypotheses import needs
from .inquiry import Inquiry
from .ratios import moderated
from .region import Profiler
from .repairs import RepairFinder
from .sides import bound_of
from .thresholds import thresholds_of
from .trajectory import trajectory_of
from .trial import Trial
from .worst_case_model import WorstCaseModel

_MOST_SPOTS = 4
_MOST_SUSPECTS = 12
_WITH_DRAWS = "it has named laws, whose means are only simulated, so there is no region and no estimate of a constant"
_WITH_FORMS = "the estimates are over one simple family of laws and functions, and others may fare worse"


def explain(inquiry: Inquiry) -> Explanation:
    statement, witness = inquiry.statement, inquiry.finding.simplest
    profiler = Profiler(model := WorstCaseModel(inquiry))
    profiles, bound, trial = profiler.profiles, bound_of(statement), Trial(model, profiler.spots)
    constant = None if bound is None else best_constant(trial, bound, model, profiles)
    thresholds = tuple(thresholds_of(model, profiles))
    repairs = []
    if inquiry.is_false:
        if constant and judge(statement, constant.witness).counterexample:
            trial.add_suspect(constant.witness)
        failing = [each for each in (*profiler.spots, *model.spots) if each.score > NOISE]
        repairs = RepairFinder(trial, model.short_points(failing, _MOST_SUSPECTS)).repairs(constant, thresholds)
    if constant and bound is not None:
        constant = corrected(constant, trial, bound)
    sharpest = constant.witness if constant else None
    if constant and bound is not None and not inquiry.is_asked_for:
        constant = moderated(model, bound, constant)
    notes = (
        [_WITH_DRAWS]
        if statement.randomness.laws and not model.spots
        else [_WITH_FORMS]
        if model.spots and not statement.is_plain
        else []
    )
    hypotheses = () if inquiry.is_false else tuple(needs(inquiry, _tight_points(model, profiler)))
    region = profiler.region()
    trajectory = trajectory_of(statement, witness.point) if witness else None
    met = [sharpest, *trial.suspects, *(each.witness for each in hypotheses)]
    missed = None if inquiry.is_false else _missed(inquiry, met, model, profiler)
    return Explanation(constant, thresholds, hypotheses, tuple(repairs), tuple(notes), region, trajectory, missed)


def _tight_points(model: WorstCaseModel, profiler: Profiler) -> list[Point]:
    """Where the claim holds most narrowly, a hypothesis has least to give. The shortest come first."""
    spots = sorted((*model.spots, *profiler.spots), key=lambda each: -each.score)
    tightest = {each.size: each for each in reversed(spots)}
    return list(model.short_points((tightest[size] for size in sorted(tightest)[:_MOST_SPOTS]), _MOST_SPOTS))


def _missed(inquiry: Inquiry, met: Sequence[Point | None], model: WorstCaseModel, profiler: Profiler) -> Point | None:
    """A certified counterexample near the spots that fail in floating point, or among the points in `met`."""
    failing = [each for each in (*model.spots, *profiler.spots) if each.score > NOISE]
    failing.sort(key=lambda each: (each.size, -each.score))
    spots = [*failing[:_MOST_SPOTS], *sorted(failing[_MOST_SPOTS:], key=lambda each: -each.score)[:_MOST_SPOTS]]
    points = chain((point for spot in spots for point in model.exact_points(spot)), met)
    found = next((each for each in points if each is not None and judge(inquiry.statement, each).counterexample), None)
    return found and (model.plainer(inquiry.statement, found) if model.spots else found)
