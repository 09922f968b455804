"""A gap that closes as the horizon grows, followed to where it is expected to change sign."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..core.definitions import reachable
from ..kernels.layout import INADMISSIBLE_SCORE
from ..kernels.regime import fixed
from ..meter import MILLISECOND, SECOND
from .explorer import NOISE, Explorer
from .floats import Candidate
from .regimes import EVEN, MODERATE, Plan, plain_plan, smooth_family
from .sizes import LONGEST, Chosen

_FIRST_LENGTHS = (16, 64, 256)
_FACTOR = 4
_TRYING = 6 * MILLISECOND  # for one family at one of the first lengths
_ALL_TRYING = 120 * MILLISECOND
_FOLLOWING = 2 * SECOND
_MOST_STEPS = 5_000_000  # of the kernel at one point, beyond which the certifier takes too long
_BATCHES = 120  # of a climb


def follow_rising_score(explorer: Explorer, seed: int, effort: float) -> None:
    """Sequences are smooth functions of a few numbers, which are climbed again at each length."""
    trails: list[list[Candidate]] = []
    with explorer.meter.allowing(_ALL_TRYING * effort, overdraft=True):
        for plan in _plans(explorer, seed):
            trails.append(trail := list[Candidate]())
            for length in _FIRST_LENGTHS:
                if (found := _best_at(explorer, plan, length, trail)) is not None:
                    trail.append(found)
    rising = [each for each in trails if len(each) == len(_FIRST_LENGTHS) and _is_promising(each)]
    with explorer.meter.allowing(_FOLLOWING * effort, overdraft=True):
        trail = max(rising, key=lambda each: each[-1].score, default=[])
        while trail and _is_promising(trail) and not (trail[-1].score > NOISE and explorer.follow_up(trail[-1])):
            length = min(LONGEST, _FACTOR * (last := _length(explorer, trail[-1])))
            found = _best_at(explorer, trail[-1].plan, length, trail)
            if found is None or _length(explorer, found) <= last:
                return
            trail.append(found)


def _plans(explorer: Explorer, seed: int) -> Iterator[Plan]:
    prepared = explorer.prepared
    if horizons(explorer) and (sizes := sizes_at(explorer, _FIRST_LENGTHS[0])):
        # With a free scale, a climb may end in the tie at 0.
        for style, scale in ((MODERATE, fixed(1)), (EVEN, EVEN.draw)):
            plan = plain_plan(prepared, sizes, style, 1, seed)
            shapes = dict.fromkeys(prepared.sequences, smooth_family(scale, has_rate=style == EVEN))
            yield replace(plan, regime=replace(plan.regime, shapes=shapes))


def horizons(explorer: Explorer) -> list[str]:
    """Not the sizes of arrays. The certifier counts a norm as one step, so its limit would not bound its time."""
    statement = explorer.prepared.statement
    named = (name for each in statement.variables.values() for size in each.shape for name in size.free)
    of_arrays = reachable(named, statement.definitions) | explorer.prepared.matrix_sizes
    return [each for each in explorer.sizes.whole if each not in of_arrays]


def sizes_at(explorer: Explorer, length: int) -> Chosen | None:
    """Each horizon at its `length`th value, and the other sizes at their least."""
    return explorer.sizes.placed(dict.fromkeys(explorer.sizes.names, 0) | dict.fromkeys(horizons(explorer), length - 1))


def _length(explorer: Explorer, candidate: Candidate) -> int:
    return max(abs(int(candidate.plan.sizes[each])) for each in horizons(explorer))


def _best_at(explorer: Explorer, plan: Plan, length: int, trail: Sequence[Candidate]) -> Candidate | None:
    floats = explorer.floats
    if (sizes := sizes_at(explorer, length)) is None:
        return None
    if trail:
        start = floats.moved(trail[-1], sizes)
    else:
        start = None if (batch := floats.batch(plan)) is None else floats.best_drawn(plan, batch, _TRYING / 4)
    if start is None or start.score <= INADMISSIBLE_SCORE or start.batch.steps_per_point > _MOST_STEPS:
        return None
    work = max(_TRYING, floats.work_of(start.batch, _BATCHES))
    climbed = floats.genes_climbed(replace(start, score=-math.inf), work, enough=1e-3)
    return climbed if climbed.score > -math.inf else start  # a claim about sizes alone has nothing to climb


def _is_promising(trail: Sequence[Candidate]) -> bool:
    """Whether the score passes 0 by the longest horizon, if its rises go on shrinking as the last one did."""
    first, second, last = (each.score for each in trail[-3:])
    if last > NOISE:
        return True
    if not first < second < last:
        return False
    ratio = min(1.0, (last - second) / (second - first))
    longest = max(1.0, *(abs(float(each)) for each in trail[-1].plan.sizes.values()))
    further = math.ceil(math.log(LONGEST / min(longest, LONGEST), _FACTOR))
    return last + (last - second) * sum(ratio**k for k in range(1, further + 1)) > NOISE
