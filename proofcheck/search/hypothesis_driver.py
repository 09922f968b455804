"""Uses Hypothesis to choose sampling settings (regimes), steer them towards high scores and shrink one that fails."""

from __future__ import annotations

import contextlib
from collections.abc import Callable
from functools import cache

from hypothesis import HealthCheck, Phase, Verbosity, configuration, given, seed, settings, target
from hypothesis import strategies as st
from hypothesis.errors import Flaky

from ..storage import cache_folder
from .regimes import Choose

# Hypothesis mixes integers of 100 or more from the source of loaded modules into its draws. Smaller draws depend on
# the seed alone.
_SMALL = 100


class Broken(Exception):
    """The regime holds a certified counterexample."""


@cache
def _up_to(most: int) -> st.SearchStrategy[int]:
    if most < _SMALL:
        return st.integers(0, most)
    digits = st.tuples(_up_to(most // _SMALL), _up_to(_SMALL - 1))
    return digits.map(lambda each: (each[0] * _SMALL + each[1]) % (most + 1))


def run_hypothesis(explore: Callable[[Choose], float | None], examples: int, number: int) -> None:
    """`explore` gives a regime's score, or raises Broken."""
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
    @given(st.data())
    def holds(data: st.DataObject) -> None:
        if (score := explore(lambda most: data.draw(_up_to(most)) if most else 0)) is not None:
            target(score)

    # What a regime yields depends on the work that is left, so Hypothesis may find a failure flaky.
    with contextlib.suppress(Broken, Flaky):
        holds()
