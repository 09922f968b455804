"""Populations climb, and alike on every back end."""

import numpy as np
import pytest

from proofcheck.kernels.backends.llvm import host
from proofcheck.kernels.backends.reference import Reference
from proofcheck.kernels.kernel import Batch, Kernel
from proofcheck.kernels.layout import Row, Stage
from proofcheck.kernels.populations import GROUP, Ascent, climbing_program, nominees
from proofcheck.kernels.prepare.prepared import Prepared
from proofcheck.search.regimes import MODERATE, plain_plan
from tests.helpers import statement

VALLEY = "1 + 100*(y - x**2)**2 + (1 - x)**2 + 100*(z - y**2)**2 >= 1.000001"


def climbed(claim, backend, generations, scale, enough=1.0, sizes={}):  # noqa: B006
    """The nominees and their scores, from a start at which every number is 2."""
    prepared = Prepared(claim)
    batch = Batch(Kernel(prepared, 1, host()), plain_plan(prepared, sizes, MODERATE).regime, {"a": sizes.get("T")})
    ascent = Ascent(batch, Stage.PLACE, np.full(len(scale), 2.0), np.array(scale, float), enough)
    run = backend.compile(climbing_program(batch.layout, backend.own_maths))
    points, _ = nominees(ascent, generations, 0, run, np.full((ascent.rows, GROUP), np.nan), np)
    return points, batch.results(points, Stage.PLACE)[Row.SCORE]


def test_they_follow_a_curved_valley():
    assert climbed(statement(VALLEY), host(), 128, [1, 1, 1])[1][0] > 0


def test_a_number_with_no_scale_stays():
    points, _ = climbed(statement("1 + (x - y)**2 >= 0.5"), host(), 64, [0, 1])
    assert (points[0] == 2).all() and points[1] == pytest.approx(2, abs=1e-4)


@pytest.mark.slow
def test_they_stop_at_enough():
    points, scores = climbed(statement("x <= 1000"), host(), 1000, [1], enough=0.01)
    assert scores.min() >= 0.01 and points.max() < 1e15


@pytest.mark.slow
def test_a_tie_draws_no_population():
    claim = statement("Sum(a[t], (t, 1, T))**2 <= 2*T*Sum(a[t]**2, (t, 1, T))", "T >= 1", "T:int a:real[T]")
    assert climbed(claim, host(), 64, [1] * 3, sizes={"T": 3})[1] == pytest.approx(-1 / 3, abs=1e-3)


@pytest.mark.slow
@pytest.mark.parametrize("show", [VALLEY, "Sum(sin(k*x), (k, 1, floor(3*sin(y)**2))) <= 3 + z**2"])
def test_every_back_end_nominates_the_same_points(emulated, show):
    """The second has a loop that differs from lane to lane."""
    backends = (host(), emulated, *[Reference()] * (show == VALLEY))
    first, *others = (climbed(statement(show), each, 5, [1, 1, 1])[1] for each in backends)
    assert all(each == pytest.approx(first, rel=1e-3) for each in others)
