"""The prover alone on false claims about orders of growth and calculus, each beside a true one."""

import pytest

from proofcheck import BadInput, read_claim
from proofcheck.claims.claim import parts_of
from proofcheck.meter import SECOND
from proofcheck.prove.prover import prove
from proofcheck.prove.request import Request


def is_proved(show, define=(), constants=()):
    declare = {"T": "int", "n": "int"}
    claim = read_claim(show, assume=["T >= 1", "n >= 1"], define=define, declare=declare, constants=constants)
    return prove(Request(parts_of(claim)[0].statement, work=SECOND / 2)).proof is not None


@pytest.mark.parametrize(
    ("true", "false"),
    [
        ("1/T <= 1 and 1 <= O(T)", "1/T <= 1/2 and 1 <= O(T)"),
        ("1 <= O(T - 1) and 1 <= O(T)", "2 - T <= O(0*n) and 1 <= O(T)"),
    ],
)
def test_a_part_of_a_conjunction_gets_no_threshold_from_another(true, false):
    assert is_proved(true)
    assert not is_proved(false)


@pytest.mark.parametrize("sign", ["<=", "=="])
def test_only_an_order_absorbs_the_constant_of_another(sign):
    assert is_proved(f"O(1/T) {sign} O(1/T) + O(1/T**2)")
    with pytest.raises(BadInput):
        is_proved(f"O(1/T) {sign} 1/T + O(1/T**2)")


@pytest.mark.parametrize("show", ["x/T == x*O(1/T)", "1/T == -2*O(1/T)", "1/T == O(1/T) - O(1/T)"])
def test_the_sign_of_a_factor_does_not_matter_in_an_equation(show):
    assert is_proved(show)


def test_a_supremum_has_only_the_ends_at_which_its_body_is_defined():
    step = "(0 if x > 0 else 1)"
    assert not is_proved(f"Sup({step}, (x, 0, 1)) <= 0")
    assert not is_proved(f"Sup({step} + 0*log(x), (x, 0, 1)) >= 1")
    assert not is_proved(f"Sup({step}, (x, 0, 1)) == Sup({step} + 1/x - 1/x, (x, 0, 1))")


def test_an_antiderivative_does_not_cross_a_pole():
    assert is_proved("Integral(1/x**2, (x, 1, T)) == 1 - 1/T")
    assert not is_proved("Integral(1/x**2, (x, -1, T)) == -1 - 1/T")
