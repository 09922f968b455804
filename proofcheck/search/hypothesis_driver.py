"""Uses Hypothesis to choose regimes and shapes, steer them towards high scores and shrink a regime that fails."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Sequence
from functools import cache
from typing import TypeVar

from hypothesis import HealthCheck, Phase, Verbosity, configuration, given, seed, settings, target
from hypothesis import strategies as st
from hypothesis.errors import Flaky

from ..meter import Meter
from ..storage import cache_folder
from .pieces import Piece
from .regimes import Choose

# Hypothesis mixes integers of 100 or more from the source of loaded modules into its draws. Smaller draws depend on
# the seed alone.
_SMALL = 100
# Hypothesis's own work.
_WORK_PER_CHOICE = 60.0
_WORK_PER_PIECE = 350.0
_WORK_PER_EXAMPLE = 500.0

T = TypeVar("T")


class Broken(Exception):
    """The regime holds a certified counterexample."""


@cache
def _up_to(most: int) -> st.SearchStrategy[int]:
    if most < _SMALL:
        return st.integers(0, most)
    digits = st.tuples(_up_to(most // _SMALL), _up_to(_SMALL - 1))
    return digits.map(lambda each: (each[0] * _SMALL + each[1]) % (most + 1))


def run_hypothesis(explore: Callable[[Choose], float | None], examples: int, number: int, meter: Meter) -> None:
    """`explore` gives a regime's score, or raises Broken."""

    def holds(data: st.DataObject) -> float | None:
        def choose(most: int) -> int:
            meter.spent += _WORK_PER_CHOICE
            return data.draw(_up_to(most)) if most else 0

        return explore(choose)

    _run(st.data(), holds, examples, number, meter)


def run_on_lists(
    explore: Callable[[Sequence[Piece]], float],
    kinds: Sequence[Sequence[int]],
    longest: int,
    examples: int,
    number: int,
    meter: Meter,
) -> None:
    """Each kind of piece is given by the largest values of its choices.

    Hypothesis must see the list as a list, to copy whole pieces, and to add or drop one as it climbs.
    """

    def holds(pieces: list[Piece]) -> float:
        meter.spent += _WORK_PER_PIECE * len(pieces)
        return explore(pieces)

    piece = st.one_of([st.tuples(st.just(kind), *map(_up_to, each)) for kind, each in enumerate(kinds)])
    _run(st.lists(piece, min_size=1, max_size=longest), holds, examples, number, meter)


def _run(
    strategy: st.SearchStrategy[T], score_of: Callable[[T], float | None], examples: int, number: int, meter: Meter
) -> None:
    configuration.set_hypothesis_home_dir(cache_folder() / "hypothesis")  # or it would write into the user's folder

    @seed(number)
    @settings(
        settings.get_profile("default"),
        max_examples=examples,
        phases=(Phase.generate, Phase.target, Phase.shrink),
        database=None,
        deadline=None,
        derandomize=False,
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
    )
    @given(strategy)
    def holds(drawn: T) -> None:
        meter.spend(_WORK_PER_EXAMPLE)
        if (score := score_of(drawn)) is not None:
            target(score)

    # What a regime yields depends on the work that is left, so Hypothesis may find a failure flaky.
    with contextlib.suppress(Broken, Flaky):
        holds()
