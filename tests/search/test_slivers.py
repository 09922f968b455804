"""A claim that is defined almost nowhere is untested, and an undefined side is shown with every verdict."""

import pytest

from proofcheck import check, read_claim
from proofcheck.claims.claim import parts_of
from proofcheck.engine.decide import decide
from proofcheck.engine.job import Job
from tests.helpers import claim_file

DECLARE = {
    "T": "int",
    "n": "int",
    "a": "real[T]",
    "u": "vector",
    "v": "vector",
    "X": "random real",
    "Z": "random real[T]",
}


def result(show, *assume):
    """With a short search and no prover, since neither decides what a sliver is."""
    (step,) = parts_of(read_claim(show, assume=assume, declare=DECLARE))
    return decide(Job(step.statement, effort=0.2, proves=False))


@pytest.mark.parametrize(
    ("show", "assume", "reason"),
    [
        (
            "sqrt(2*T*log(delta)) <= 1/T",
            ["0 < delta <= 1", "T >= 1"],
            "a side is defined only at single values of delta",
        ),
        ("sqrt(2*T*log(delta)) <= 1", ["0 < delta <= 1", "T >= 0"], "at single values of"),
        ("sqrt(log(1/T)) <= 1", ["T >= 1"], "at single values of T"),
        ("sqrt(-(x - y)**2) <= 1", [], "at single values of x"),
        ("sqrt(-(x - y)**2*z**2) <= 1 + p**2", [], "at single values of"),
        ("sqrt(-(x + y - z - p)**2) <= 1", [], "at single values of"),
        ("sqrt(-norm(u)) <= 1", [], "at single values of u"),
        ("sqrt(log(delta)) <= c", ["0 < delta <= 1", "c == 1 - delta"], "at single values of"),
        ("sqrt(-x*y) <= 0", ["x >= 0", "y >= 0"], "at single values of"),
        ("sqrt(E(X)**2 - E(X**2)) <= 0", [], "at single values of X"),
        ("sqrt(inner(u, v) - norm(u)*norm(v)) <= 0", [], "at single values of"),
        ("x >= 0", ["0 < delta <= 1", "x >= sqrt(log(delta))"], "a hypothesis is defined only at single values"),
        ("E(X**2) >= sqrt(log(delta))", ["0 < delta <= 1"], "at single values of delta"),
        ("Sum(a[t] - a[t+2], (t, 1, T-1)) <= 0", ["T >= 1"], "a side is defined only for small T"),
        ("a[T]**2 >= -sqrt(10 - T)", ["T >= 1"], "only for small T"),
        ("a[T] <= a[1]", ["T >= 1", "ForAll(a[t] <= a[t-2], (t, 2, T))"], "a hypothesis is defined only for small T"),
        ("Sum(E(Z[t+1]**2), (t, 2, T)) >= 0", ["T >= 1"], "only for small T"),
        ("Sum(E(Z[t+1]**2), (t, 2, T)) >= 0", ["T >= 1", "drawn(Z, Normal(0, 1))"], "only for small T"),
    ],
)
@pytest.mark.slow
def test_a_sliver_is_untested(show, assume, reason):
    assert (found := result(show, *assume)).verdict == "untested" and reason in found.reason


@pytest.mark.parametrize(
    ("show", "assume"),
    [
        ("log(x) <= x - 1", []),
        ("sqrt(x - y) + sqrt(y - x + z) >= 0", []),
        ("sqrt(beta - 1) >= 0", ["beta == 1"]),
        ("sqrt(1 - 1000000*x) <= 1", ["x >= 0"]),
        ("factorial(n - k) >= 1", ["n >= 0", "k >= 0"]),
        ("Sum(log(a[t]), (t, 1, T)) <= Sum(a[t] - 1, (t, 1, T))", ["T >= 1"]),
        ("Sum(a[t]**2, (t, 1, T/2)) >= 0", ["T >= 1"]),
        ("Sum(a[t]**2, (t, 1, n)) >= 0", ["T >= 1", "n >= 1"]),
        ("Sum(a[t]**2, (t, 1, T)) >= log(1 - eta*T)", ["T >= 1", "eta > 0"]),
        ("Sum(a[t+1]**2, (t, 2, T)) >= 0", ["T == 1"]),
        ("Sum(log(a[t] - a[t-1]), (t, 2, T)) <= Sum(a[t] - a[t-1], (t, 2, T))", ["T >= 1"]),
        ("Sum(a[t]**2, (t, 1, T/n)) >= 0", ["T >= 1", "n >= 1"]),
        ("Sum(a[t], (t, 1, T)) <= T", ["T >= 2", "Sum(a[t]**2, (t, 1, T)) == 1"]),
        ("Sum(1, (k, 1, N)) >= 1", ["N >= 1"]),
        ("sqrt(Var(X) - c) >= 0", ["c >= 0"]),
    ],
)
@pytest.mark.slow
def test_more_than_a_sliver_keeps_its_verdict(show, assume):
    assert result(show, *assume).verdict == "unrefuted"


@pytest.mark.parametrize(("show", "budget"), [("sqrt(-x**2) == 0", 0.01), ("sqrt(E(X)**2 - E(X**2)) >= 0", 1)])
@pytest.mark.slow
def test_a_short_budget_misses_no_sliver(show, budget):
    assert check(read_claim(show, declare=DECLARE), budget=budget, fresh=True)["claim"].verdict == "untested"


def test_a_proof_on_a_sliver_is_no_verdict():
    claim = read_claim("sqrt(2*T*log(delta)) <= 1/T", assume=["0 < delta <= 1", "T >= 1"], declare=DECLARE)
    audit = check(claim, jobs=1)
    assert audit.exit_status == 1 and audit["claim"].verdict == "untested"


def test_a_sliver_can_be_refuted():
    assert result("sqrt(log(delta)) >= 1", "0 < delta <= 1").verdict == "refuted"


def test_an_undefined_side_is_shown_after_a_replay(tmp_path, monkeypatch):
    path = claim_file(tmp_path / "claims.toml", a="log(x) <= x - 2")
    first = check(path, accept=True)["a"]
    monkeypatch.setenv("PROOFCHECK_CACHE", str(tmp_path / "_another"))
    assert check(path)["a"].warnings == first.warnings and "a side is undefined at x =" in first.warnings[0]
