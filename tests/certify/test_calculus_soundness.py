"""Families that must not refute an order of growth, each beside one that does."""

from fractions import Fraction

import pytest

from proofcheck import BadInput, Chain, Claim, Eq, O, integers, read_claim, reals
from proofcheck.certify.judge import Outcome, judge
from proofcheck.claims.claim import parts_of
from proofcheck.core.terms import Name

n = Name("n")


def stated(show, define=(), constants=(), whole="T m"):
    declare = dict.fromkeys(whole.split(), "int")
    return parts_of(read_claim(show, define=define, declare=declare, constants=constants))[0].statement


def breaks(statement, **family):
    return judge(statement, family).outcome == Outcome.BREAKS


def test_the_sign_of_a_factor_does_not_matter_in_an_equation():
    assert breaks(stated("x == x*O(1/T)"), T=n, x=Fraction(-1))
    assert not breaks(stated("x/T == x*O(1/T)"), T=n, x=Fraction(-1))
    assert not breaks(stated("1/T == -2*O(1/T)"), T=n)


def test_a_tilde_hides_the_logarithm_of_its_bracket():
    assert breaks(stated("T**2 <= Otilde(T)"), T=n)
    assert breaks(stated("3**T <= Otilde(2**T)"), T=n)
    assert not breaks(stated("T*2**T <= Otilde(2**T)"), T=n)


def test_a_tilde_hides_the_logarithm_of_a_gap():
    assert not breaks(stated("log(1/(1 - b)) <= Otilde(1)"), b=1 - 2**-n)


def test_an_undeclared_limit_must_grow():
    assert breaks(stated("Sum(1/t, (t, 1, T)) <= O(1/T)", whole=""), T=n)
    assert not breaks(stated("Sum(1/t, (t, 1, T)) <= O(log(T))", whole=""), T=Fraction(1))


def test_an_integer_in_the_rule_of_a_constant_must_grow():
    assert breaks(stated("c*T <= O(log(T))", ["c = T/m"], ["c"]), T=n, m=n)
    assert not breaks(stated("c <= O(log(T))", ["c = T/m"], ["c"]), T=1, m=1)


def test_a_defined_sequence_has_no_term_between_two_integers():
    assert breaks(stated("eta[s] <= O(1)", ["eta[t] = t"]), s=n)
    assert not breaks(stated("eta[s] <= O(1)", ["eta[t] = 1/t"]), s=1 / n)


@pytest.mark.parametrize(("show", "rule"), [("g(T) <= O(1/T)", "g(y) = c/y"), ("g[T] <= O(1/T)", "g[t] = c/t")])
def test_a_defined_function_or_sequence_is_no_constant(show, rule):
    with pytest.raises(BadInput, match="cannot depend on the defined"):
        stated(show, [rule], ["g"])


def test_a_defined_constant_binds_a_step_that_does_not_mention_it():
    T, (L, mu), kappa = integers("T"), reals("L mu"), Name("kappa")
    proof = Chain(L / (mu * T)).le(O(1 / T))
    claim = Claim("c", show=kappa / T <= O(1 / T), define=[Eq(kappa, L / mu)], proof=proof, constants=["kappa"])
    assert not breaks(parts_of(claim)[1].statement, T=n, L=n, mu=Fraction(1))


def test_a_geometric_sum_with_ratio_one_is_defined():
    statement = stated("Sum(Sum(m**j, (j, 1, k))/k**3, (k, 1, oo)) <= 1")
    assert judge(statement, {"m": 1}).outcome != Outcome.UNDEFINED
    statement = stated("Sum(Sum(m**j, (j, k, 2*k))/k**3, (k, 1, oo)) <= 1")
    assert judge(statement, {"m": 1}).outcome != Outcome.UNDEFINED
