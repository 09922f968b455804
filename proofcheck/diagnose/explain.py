"""One statement, one explanation."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain

from ..certify.judge import judge
from ..core.points import Point
from ..engine.decide import search_for
from ..meter import MILLISECOND
from ..search.explorer import NOISE
from .constant import best_constant, corrected
from .explanation import Explanation
from .hypotheses import needs
from .inquiry import Inquiry
from .region import Profiler
from .repairs import RepairFinder
from .sides import bound_of
from .thresholds import thresholds_of
from .trajectory import trajectory_of
from .trial import Trial
from .worst_case_model import WorstCaseModel

_MOST_SPOTS = 4
_WITH_DRAWS = "it has named laws, whose means are only simulated, so there is no region and no estimate of a constant"
_WITH_FORMS = "the estimates are over one simple family of laws and functions, and others may fare worse"


def explain(inquiry: Inquiry) -> Explanation:
    statement, witness, trial = inquiry.statement, inquiry.finding.simplest, Trial(inquiry)
    profiler = Profiler(model := WorstCaseModel(inquiry))
    profiles, bound = profiler.profiles, bound_of(statement)
    constant = None if bound is None else best_constant(trial, bound, model, profiles)
    thresholds = tuple(thresholds_of(model, profiles))
    if constant and inquiry.is_false and judge(statement, constant.witness).counterexample:
        trial.suspects.append(constant.witness)
    repairs = RepairFinder(trial, _samples(inquiry)).repairs(constant, thresholds) if inquiry.is_false else []
    if constant and bound is not None:
        constant = corrected(constant, trial, bound)
    notes = (
        [_WITH_DRAWS]
        if statement.randomness.laws and not model.spots
        else [_WITH_FORMS]
        if model.spots and not statement.is_plain
        else []
    )
    hypotheses = () if inquiry.is_false else tuple(needs(inquiry))
    region = profiler.region()
    trajectory = trajectory_of(statement, witness.point, model, profiles) if witness else None
    met = [constant.witness if constant else None, *trial.suspects, *(each.witness for each in hypotheses)]
    missed = None if inquiry.is_false else _missed(inquiry, met, model, profiler)
    return Explanation(constant, thresholds, hypotheses, tuple(repairs), tuple(notes), region, trajectory, missed)


def _samples(inquiry: Inquiry) -> tuple[Point, ...]:
    search = search_for(inquiry.statement, inquiry.seed)
    if not inquiry.statement.is_plain:
        search.run(50 * MILLISECOND)
    return search.samples()


def _missed(inquiry: Inquiry, met: Sequence[Point | None], model: WorstCaseModel, profiler: Profiler) -> Point | None:
    """A certified counterexample near the spots that fail in floating point, or among the points in `met`."""
    failing = [each for each in (*model.spots, *profiler.spots) if each.score > NOISE]
    failing.sort(key=lambda each: (each.size, -each.score))
    spots = [*failing[:_MOST_SPOTS], *sorted(failing[_MOST_SPOTS:], key=lambda each: -each.score)[:_MOST_SPOTS]]
    points = chain((point for spot in spots for point in model.exact_points(spot)), met)
    found = next((each for each in points if each is not None and judge(inquiry.statement, each).counterexample), None)
    return found and (model.plainer(inquiry.statement, found) if model.spots else found)
