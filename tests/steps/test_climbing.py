"""The search for points that random values seldom hit."""

from proofcheck.certify.judge import Outcome
from proofcheck.core.terms import Name, Number
from proofcheck.core.types import Type
from proofcheck.steps.climbing import climbed
from proofcheck.steps.trials import judged

a, b, c, d = (Name(each, Type.REAL) for each in "abcd")
STEEP = [Number(10) * small**2 <= large**2 for small, large in ((a, b), (b, c), (c, d))]


def test_it_meets_a_chain_of_bounds_on_squares():
    point = climbed([*STEEP, ~(a**2 <= 0)], frozenset(), seed=0, effort=2)
    assert point is not None and judged(a**2 <= 0, STEEP, point).outcome == Outcome.BREAKS


def test_it_finds_nothing_where_the_goal_follows():
    assert climbed([*STEEP, ~(a**2 <= d**2)], frozenset(), seed=0, effort=0.5) is None
