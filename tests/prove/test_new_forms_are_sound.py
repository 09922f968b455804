"""The prover alone on false claims about functions, conditional means and random indices, each beside a true one."""

import pytest

from proofcheck import BadInput, ForAll, integers, read_claim
from proofcheck.claims.claim import parts_of
from proofcheck.core.terms import Bind
from proofcheck.meter import SECOND
from proofcheck.prove.logic.theory import Theory
from proofcheck.prove.prover import prove
from proofcheck.prove.request import Request

DECLARE = {
    "T": "int", "n": "int", "m": "int", "a": "real[T]", "phi": "real function", "f": "function[T]",
    "x": "vector", "v": "vector", "b": "vector", "H": "filtration", "i": "random int", "U": "random vector",
    "B": "random vector(2)", "z": "random real[T]", "w": "random real[T]",
}  # fmt: skip


def answer(show, assume=(), define=(), hints=(), lemma=None, **declare):
    (step,) = parts_of(read_claim(show, assume=assume, define=define, hints=hints, declare=DECLARE | declare))
    return prove(Request(step.setting, step.hints, {"lemma": lemma} if lemma else {}, work=SECOND / 2))


def test_a_learner_is_not_independent_of_the_draws_that_it_has_seen():
    assume, show = ["T >= 2", "drawn(w, Rademacher())"], "P(z[2] > 0, given=w[1]) == P(z[2] > 0)"
    assert answer(show, assume).proof
    assert not answer(show, [*assume, "predictable(z, w)"]).proof


def test_a_coordinate_at_a_random_index_is_no_draw():
    assume = ["drawn(B, Bernoulli(1/2))"]
    assert answer("E(B[2]) == 1/2", assume).proof
    assert not answer("E(B[1 + floor(B[1])]) == 1/2", assume).proof


def test_a_sum_in_a_gradient_does_not_capture_a_name_of_a_called_function():
    define = ["G(y) = n*norm(y)**2", "F(y) = Sum(G(y), (n, 1, 2))"]
    assert answer("grad(F, x) == 4*n*x", define=define).proof
    assert not answer("grad(F, x) == 6*x", define=define).proof


def test_a_sum_over_a_size_that_may_be_zero_is_not_positive():
    with pytest.raises(BadInput, match="differentiable"):
        answer("grad(F, x) == 2*x", define=["F(y) = log(Sum(exp(norm(y)**2), (k, 1, dim(S))))"], S="subset(n)")


@pytest.mark.parametrize(
    ("hypothesis", "true", "false"),
    [
        ("ForAll(y < 0 or phi(y) <= 1/y, y)", "phi(1) <= 1", "phi(0) <= 0"),
        ("ForAll(phi(y) >= -9 and phi(y) <= sqrt(y), y)", "phi(1) <= 1", "phi(-1) <= 0"),
        ("ForAll(phi(y) <= y**p, y)", "phi(1) <= 1", "p >= 0 or phi(0) <= 0"),
        ("ForAll(ForAll(phi(y) + phi(s) <= 1/y, s), y)", "phi(1) <= 1/2", "phi(0) <= 0"),
    ],
)
def test_a_hypothesis_on_all_values_is_used_only_where_it_is_defined(hypothesis, true, false):
    assert answer(true, [hypothesis]).proof
    assert not answer(false, [hypothesis]).proof


def test_a_hypothesis_on_all_integers_needs_its_indices_in_range():
    (step,) = parts_of(read_claim("a[T] >= 0", declare=DECLARE))
    theory, k = Theory(step.setting), integers("k")
    every = theory(ForAll(theory.names["a"][k] >= 0, k))
    assert isinstance(every, Bind)
    assert theory.domain_of.about(every) == [every.variable >= 1, every.variable <= theory.names["T"]]


def test_a_property_of_a_formula_is_used_only_where_the_formula_is_defined():
    define, show = ["F(y) = inner(b, y) - sqrt(1 - norm(y)**2)"], "F(x) <= inner(b, v)"
    assert answer(show, ["minimizes(F, x)", "norm(v) <= 1"], define).proof
    assert not answer(show, ["minimizes(F, x)"], define).proof


def test_an_average_over_a_random_index_takes_no_random_point():
    assume, define = ["drawn(i, UniformInt(1, T))"], ["F(y) = E(f[i](y))"]
    assert answer("F(x) == Sum(f[k](x), (k, 1, T))/T", assume, define).proof
    with pytest.raises(BadInput, match="ambiguous"):
        answer("F(U) == E(F(U))", assume, define)


def test_a_lemma_on_what_a_field_knows_is_not_cited_for_a_longer_sequence():
    define, show = ["s[0] = 0", "s[k] = s[k-1] + z[k]"], "known(s[n], H[n])"
    lemma = answer(show, ["n >= 0", "ForAll(known(z[k], H[k]), (k, 1, T))"], define).proof
    assume, hints = ["n >= 0", "ForAll(known(z[k], H[k]), (k, 1, m))"], [{"cite": "lemma", "where": ["T = m"]}]
    assert lemma and not answer(show, assume, define, hints, lemma).proof


def test_a_folded_sequence_at_a_random_index_is_written_out():
    (step,) = parts_of(read_claim("V[i] >= 0", define=["V[k] = a[k]**2"], declare=DECLARE))
    assert not Theory(step.setting, folded=frozenset("V")).folded
