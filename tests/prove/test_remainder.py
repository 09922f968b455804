import pytest

from proofcheck.meter import SECOND
from proofcheck.prove.prover import prove
from proofcheck.prove.request import Request
from tests.helpers import statement


@pytest.mark.parametrize(
    ("goal", "left"),
    [
        ("x*sin(y) <= x*y*z", "sin(y) <= y*z"),
        ("y*sin(y) <= y*z", ""),
        ("(y + z)**2 <= V[T]", ""),
        ("V[T]/x + (y + z)**2 <= (z + y)**2 + Sum(a[t + 1], (t, 0, T - 1))/x", "V[T] <= Sum(a[t + 1], (t, 0, T - 1))"),
        ("3*y + z <= y + 1", "2*y + z <= 1"),
        ("exp(y) + 1 < 1 + exp(z)", "y < z"),
        ("x >= 0 and y <= z", "y <= z"),
    ],
)
def test_an_open_goal_shows_what_its_sides_do_not_share(goal, left):
    claim = statement(goal, ["x > 0", "T >= 1"], "T:int a:real[T]", ["V[k] = a[k]**2 + k"])
    assert prove(Request(claim, work=SECOND / 5)).left == left
