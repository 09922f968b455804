"""The scripts that replay refutations agree with the certifier, and need nothing but mpmath."""

import json
import random
import subprocess
import sys
from dataclasses import replace

import pytest

from proofcheck import check, read_claim
from proofcheck.certify.judge import Counterexample, Outcome, judge
from proofcheck.report.replay.script import script
from tests.agreement import replay_status
from tests.formulas import Formulas, random_point
from tests.helpers import ROOT

ALONE = """
import runpy, sys
sys.modules.update(dict.fromkeys(["proofcheck", "sympy", "numpy", "flint"]))
runpy.run_path(sys.argv[1])
"""


@pytest.mark.slow
def test_each_refutation_in_the_lemmas_has_a_script_that_confirms_it(tmp_path):
    entries = (each for lock in (ROOT / "lemmas").glob("*/*.lock") for each in json.loads(lock.read_bytes())["claims"])
    ids = {each["id"] for each in entries if each["verdict"] == "refuted"}
    audit = check(ROOT / "lemmas", only=sorted(ids), budget=1)
    for id in ids:
        (tmp_path / "replay.py").write_text(script(audit[id]), encoding="utf-8")
        run = subprocess.run(
            [sys.executable, "-I", "-c", ALONE, tmp_path / "replay.py"], capture_output=True, text=True
        )
        assert run.returncode == 0 and "The hypotheses hold: True\n" in run.stdout, id
        assert run.stdout.endswith("The claim holds: False\n"), id
    assert len(ids) > 50


@pytest.mark.slow
def test_a_script_agrees_with_the_certifier_on_random_formulas(tmp_path):
    rng, seen = random.Random(0), []
    for _ in range(250):
        statement = Formulas(rng).statement()
        point = random_point(rng, statement, rng.randrange(1, 4), 2)
        found = judge(statement, point)
        if found.outcome in (Outcome.BREAKS, Outcome.HOLDS):
            witness = found.counterexample or Counterexample(point, "", "", found.gap)
            seen.append(replay_status(statement, witness, tmp_path))
            assert seen[-1] == (found.outcome == Outcome.HOLDS), f"{statement.goal} at {point}"
    assert seen.count(0) > 20 < seen.count(1)


X, XY = {"X": "random real"}, {"X": "random real", "Y": "random real"}
TERMS = {"T": "int", "v": "random real[T]", "z": "random real[T]"}


@pytest.mark.parametrize(
    ("show", "more"),
    [
        ("sqrt(x)**2 < x", {}),
        ("binomial(n, n) != 0", {"declare": {"n": "int"}, "assume": ["n == -1"]}),
        ("sign*print + ϵ <= ε + lambda + mp", {}),
        ("m[T] <= 3000", {"declare": {"T": "int"}, "define": ["m[0] = t", "m[t] = m[t-1] + 1"], "assume": ["t == 1"]}),
        ("exp(x) <= 1 + x + x**2/2", {"assume": ["x == 1e-80"]}),
        ("X <= E(X)", {"declare": X}),
        ("f(X) <= 1", {"declare": X, "define": ["f(y) = Var(y)"]}),
        ("E(X*Y) >= E(X**2)", {"declare": XY, "assume": ["iid(X, Y)"]}),
        ("E(X + Y) <= 1", {"declare": XY, "assume": ["drawn(X, Bernoulli(p))", "independent(X, Y)", "Y <= 1"]}),
        ("E(atan(X)) >= 2", {"declare": X, "assume": ["drawn(X, Normal(m, 1))"]}),
        (
            "E(Sum(z[t]*v[t], (t, 1, T))**2) <= E(z[1]**2*v[1]**2)",
            {"declare": TERMS, "assume": ["martingale_difference(v)", "predictable(z, v)"]},
        ),
        (
            "F(x) - infimum(F) <= norm(grad(F, x))",
            {"declare": {"F": "function", "x": "vector"}, "assume": ["smooth(F, 1)"]},
        ),
    ],
)
@pytest.mark.slow
def test_a_script_confirms_each_kind_of_witness_and_not_its_opposite(show, more, tmp_path):
    result = check(read_claim(show, **more), jobs=1)["claim"]
    statement, witness = result._part.step.statement, result._finding.simplest
    assert result.verdict == "refuted" and replay_status(statement, witness, tmp_path) == 0
    assert replay_status(replace(statement, hypotheses=(*statement.hypotheses, statement.goal)), witness, tmp_path) == 1


def test_a_script_notices_a_table_that_is_not_independent(tmp_path):
    result = check(read_claim("E(X*Y) == E(X)*E(Y)", declare=XY), jobs=1)["claim"]
    stricter = read_claim("E(X*Y) == E(X)*E(Y)", declare=XY, assume=["independent(X, Y)"])._parts[0].statement
    assert replay_status(stricter, result._finding.simplest, tmp_path) == 1


@pytest.mark.parametrize(
    ("show", "assume"),
    [
        ("sqrt(exp(-x))*exp(x/2) <= 1/2", ["x >= 1000"]),
        ("exp(-x) <= exp(-2*x)", ["x >= 100000"]),
        ("x <= 5", ["x >= 1000", "exp(-x) > 0"]),
        ("floor(-exp(-x)) >= 0", ["x >= 1000"]),
        ("log(1 + exp(-x)) <= 0 and x > 0", ["x >= 1000"]),
        ("n <= 1", ["n >= 2000", "1 + (1/2)**n > 1"]),
        ("cosh(x)**2 - sinh(x)**2 <= 1/2", ["x >= 1000"]),
        ("m[n] <= 10", ["n >= 40000"]),
    ],
)
@pytest.mark.slow
def test_tiny_values_large_cancellations_and_long_recurrences(tmp_path, show, assume):
    claim = read_claim(show, assume=assume, declare={"n": "int"}, define=["m[0] = 0", "m[t] = m[t-1] + 1/t"])
    result = check(claim)["claim"]
    assert result.verdict == "refuted"
    (tmp_path / "replay.py").write_text(script(result), encoding="utf-8")
    assert subprocess.run([sys.executable, "-c", ALONE, tmp_path / "replay.py"], capture_output=True).returncode == 0


@pytest.mark.parametrize(
    ("show", "assume"),
    [
        ("norm(u) <= norm(v)", ["inner(u, v) == 0", "inner(u, w) == 1/3", "inner(v, w) == 1/7", "norm(w) == 1"]),
        ("x - y > 0", ["x == sqrt(2)/3", "y == 2/(3*sqrt(2))"]),
    ],
)
@pytest.mark.slow
def test_an_exact_tie_is_not_taken_for_a_gap(tmp_path, show, assume):
    result = check(read_claim(show, assume=assume, declare=dict.fromkeys("uvw", "vector")))["claim"]
    assert replay_status(result._part.step.statement, result._finding.simplest, tmp_path) == 0
