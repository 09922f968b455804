"""Regret bounds of multiplicative updates, by the potential log(W) - log(w[j])."""

import pytest

from benchmarks.soundness import is_proved
from proofcheck.meter import SECOND
from proofcheck.prove.prover import prove
from proofcheck.prove.request import Request
from tests.helpers import statement


def regret(show, gains, rate="r"):
    define = ["u[1, i] = 1", f"u[t+1, i] = exp({rate}*c[t, i])*u[t, i]", "q[t, i] = u[t, i]/Sum(u[t, j], (j, 1, n))"]
    assume = ["1 <= m <= n", "T >= 1", "0 < r <= 1", f"ForAll(ForAll({gains}, (i, 1, n)), (t, 1, T))"]
    own = "Sum(c[t, m] - Sum(q[t, i]*c[t, i], (i, 1, n)), (t, 1, T))"
    return Request(statement(f"{own} <= {show}", assume, "n:int m:int T:int c:real[T,n]", define), work=3 * SECOND)


SQUARES = "Sum(Sum(q[t, i]*c[t, i]**2, (i, 1, n)), (t, 1, T))"


@pytest.mark.parametrize(
    ("show", "gains"),
    [
        ("log(n)/r + r*T/8", "0 <= c[t, i] <= 1"),
        pytest.param("log(n)/r + r*T*G**2/2", "Abs(c[t, i]) <= G", marks=pytest.mark.slow),
        pytest.param(f"log(n)/r + r*{SQUARES}", "c[t, i] <= 1", marks=pytest.mark.slow),
    ],
)
def test_a_true_bound_is_proved_with_no_hint(show, gains):
    assert prove(regret(show, gains)).proof


@pytest.mark.slow
@pytest.mark.parametrize(
    ("show", "gains", "rate"),
    [
        ("log(n)/r + r*T/8", "Abs(c[t, i]) <= 1", "r"),
        ("r*T/8", "0 <= c[t, i] <= 1", "r"),
        ("log(n)/r + r*T/8", "0 <= c[t, i] <= 1", "-r"),
        ("log(n)/r + r*T/8", "0 <= c[t, i]", "r"),
    ],
)
def test_a_false_bound_is_not_proved(show, gains, rate):
    assert not is_proved(regret(show, gains, rate), 2 * SECOND)
