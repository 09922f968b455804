"""What is proved for every horizon is proved for a given one."""

import pytest

from proofcheck.engine.decide import decide
from proofcheck.engine.horizons import generalisations
from proofcheck.engine.job import Job
from proofcheck.errors import IllFormed
from proofcheck.prove.logic.instances import specialised
from proofcheck.prove.prover import prove
from proofcheck.prove.request import Request
from tests.helpers import statement

MOMENTUM = "m[{T}] <= 1", ["0 < b < 1", "ForAll(Abs(g[s]) <= 1, (s, 1, {T}))"], "g:real[{T}]"
MOMENTUM += (["m[0] = 0", "m[t] = b*m[t-1] + (1-b)*g[t]"],)
ADAGRAD = "Sum(a[t]/sqrt(Sum(a[s], (s, 1, t))), (t, 1, {T})) <= 2*sqrt(Sum(a[t], (t, 1, {T})))"
ADAGRAD = ADAGRAD, ["ForAll(a[s] > 0, (s, 1, {T}))"], "a:real[{T}]", []
DESCENT = "Sum(inner(g[t], x[t] - u), (t, 1, {T})) <= norm(w - u)**2/(2*h) + h*G**2*{T}/2"
DESCENT = DESCENT, ["h > 0", "ForAll(norm(g[s]) <= G, (s, 1, {T}))"], "g:vector[{T}] u:vector w:vector"
DESCENT += (["x[1] = w", "x[t] = x[t-1] - h*g[t-1]"],)


def at(claim, T, assume=(), declare="", define=()):
    show, *lists = claim
    assumed, defined = ([each.format(T=T) for each in lists[k]] for k in (0, 2))
    return statement(show.format(T=T), [*assumed, *assume], lists[1].format(T=T) + declare, [*defined, *define])


@pytest.mark.slow
@pytest.mark.parametrize(("claim", "T"), [(MOMENTUM, 10_000), (ADAGRAD, 3), (DESCENT, 100)])
def test_a_given_horizon_is_a_case_of_every_horizon(claim, T):
    assert decide(Job(at(claim, T))).verdict == "proved"


@pytest.mark.slow
@pytest.mark.parametrize("how", [{"assume": ["T == 50"], "declare": " T:int"}, {"define": ["T = 50"]}])
def test_a_horizon_may_be_given_by_name(how):
    assert decide(Job(at(MOMENTUM, "T", **how))).verdict == "proved"


def test_a_statement_about_every_horizon_has_no_generalisation():
    assert not list(generalisations(at(MOMENTUM, "T", ["T >= 1"], " T:int")))


@pytest.mark.parametrize(
    ("value", "show", "assume", "declare", "fits"),
    [
        (5, "a[5] <= 4*y", ["a[5] <= y", "y >= 0"], "a:real[5]", True),
        (5, "a[5] <= (5 - 1)*y", ["a[5] <= y", "y >= 0"], "a:real[6]", False),
        (5, "a[5] <= (5 - 1)*y", ["a[5] <= y"], "a:real[5]", False),
        (5, "a[5] <= (5 - 2)*y", ["a[5] <= y", "y >= 0"], "a:real[5]", False),
        (1, "a[1] <= (1 - 1)*y", ["a[1] <= y", "y >= 0"], "a:real[1]", False),
        (5, "a[T] <= (T - 1)*y", ["a[T] <= y", "y >= 0"], "T:int a:real[T]", False),
        (5, "a[T] <= (T - 1)*y", ["a[T] <= y", "y >= 0", "T == 1"], "T:int a:real[T]", False),
        (5, "a[T] <= (T - 1)*y", ["a[T] <= y", "y >= 0", "T == 5"], "T:int a:real[T]", True),
    ],
)
def test_only_an_instance_follows(value, show, assume, declare, fits):
    proof = prove(Request(statement("a[T] <= (T - 1)*y", ["T >= 2", "a[T] <= y", "y >= 0"], "T:int a:real[T]"))).proof
    special = statement(show, assume, declare)
    if fits:
        assert specialised(proof, "T", value, special).statement == special
    else:
        with pytest.raises(IllFormed):
            specialised(proof, "T", value, special)
