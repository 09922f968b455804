"""Where a claim fails, its best constant, the hypotheses that it needs, and its repairs."""

import json
import math
from fractions import Fraction

import pytest

from proofcheck import check, explain, read_claim
from proofcheck.diagnose.trends import closed_form, limit_of, power_of
from tests.helpers import ROOT, command

POSITIVE_TERMS = {"declare": {"T": "int", "a": "real[T]"}, "assume": ["T >= 1", "ForAll(a[t] > 0, (t, 1, T))"]}


def explained(show, **more):
    return explain(read_claim(show, **more), jobs=1)["claim"].explanation


@pytest.mark.slow
def test_the_best_constant_of_the_step_bound_and_the_hypotheses_that_it_needs():
    found = explain(ROOT / "lemmas", only="A/lemma-5.1", jobs=1)["A/lemma-5.1"].explanation
    assert found.constant.printed == 4 and found.constant.estimate == pytest.approx(1.1169, abs=1e-4)
    assert 1.116 < found.constant.fails_with < 1.11691
    needed = [str(each.condition) for each in found.hypotheses if each.need == "needed"]
    assert needed == ["beta_1 <= beta_2", "beta_2 <= sqrt(beta_1)"]


@pytest.mark.slow
def test_a_constant_that_is_sharp_only_in_the_limit():
    show = "Sum(a[t]/sqrt(Sum(a[s], (s, 1, t))), (t, 1, T)) <= 2*sqrt(Sum(a[t], (t, 1, T)))"
    best = explained(show, **POSITIVE_TERMS).constant
    assert 1.96 < best.fails_with < 2 and str(best.closed_form) == "2"


@pytest.mark.slow
def test_no_constant_saves_the_first_warm_up_bound(tmp_path):
    run = command("explain", ROOT / "lemmas", "--only", "B/warmup-1/statement", "--json", "out.json", cwd=tmp_path)
    assert "fails for T >= 2 " in run.stdout and "grows like T\n" in run.stdout
    found = json.loads((tmp_path / "out.json").read_text())["claims"][0]["explanation"]
    assert (found["constant"]["estimate"], found["constant"]["growth"]) == (
        None,
        {"name": "T", "towards": None, "power": 1},
    )
    assert Fraction(found["constant"]["fails_with"]) > 100


@pytest.mark.parametrize(
    ("show", "assume", "value", "is_least", "form"),
    [
        ("x + y <= sqrt(x**2 + y**2)", [], math.sqrt(2), True, "sqrt(2)"),
        ("x + 1/x >= 5", ["x > 0"], 2, False, "2"),
        ("-x - 4/x <= -1", ["x > 0"], 4, False, "4"),
        ("x*exp(-x) <= 1/10", [], 1 / math.e, True, "1/exp(1)"),
    ],
)
@pytest.mark.slow
def test_the_certified_constant_is_on_the_safe_side(show, assume, value, is_least, form):
    best = explained(show, assume=assume).constant
    assert (best.is_least, str(best.closed_form)) == (is_least, form)
    assert 0 < (value - best.fails_with) * (1 if is_least else -1) < 1e-4


@pytest.mark.slow
def test_growth_towards_the_end_of_a_range_and_a_real_threshold():
    found = explained("1/sqrt(1 - b) <= 2", assume=["0 < b < 1"])
    assert (found.constant.growth.towards, found.constant.growth.power, found.constant.estimate) == (1, 0.5, None)
    assert [(each.name, each.low, each.high) for each in found.thresholds] == [("b", 0.75, None)]
    assert [(str(each.assume), each.verdict) for each in found.repairs] == [("b <= 0.75", "proved")]


@pytest.mark.slow
def test_sides_of_opposite_signs_leave_no_constant():
    best = explained("x**2 <= 3*x", assume=["x <= 1"]).constant
    assert best.fails_with is None and best.witness["x"] < 0


@pytest.mark.slow
def test_each_hypothesis_is_needed_unused_or_keeps_a_side_defined():
    found = explained("sqrt(x)*y <= sqrt(x)", assume=["x >= 0", "y <= 1", "z > 5"]).hypotheses
    assert [each.need for each in found] == ["keeps-defined", "needed", "unused"]
    assert found[0].witness["x"] < 0 and found[1].witness["y"] > 1


@pytest.mark.parametrize(
    ("show", "more", "kind", "repaired"),
    [
        ("2*x*y == x**2 + y**2", {}, "relation", "2*x*y <= x**2 + y**2"),
        ("2*x < 1 + x**2", {}, "relation", "2*x <= 1 + x**2"),
        ("(x + y)**2 <= 1.5*(x**2 + y**2)", {}, "constant", "(x + y)**2 <= 2*(x**2 + y**2)"),
        ("Sum(a[t], (t, 2, T)) + a[1] == Sum(a[t], (t, 1, T - 1))", POSITIVE_TERMS, "index", "(t, 1, T))"),
        ("x*y <= 2*x", {"assume": ["y <= 2"]}, "hypothesis", "x >= 0"),
    ],
)
@pytest.mark.slow
def test_a_repair_is_found_and_stands_as_a_claim(show, more, kind, repaired):
    (repair,) = (each for each in explained(show, **more).repairs if each.kind == kind)
    assume = [] if repair.assume is None else [str(repair.assume)]
    assert [str(repair.show), *assume][-1].endswith(repaired) and repair.verdict == "proved"
    again = read_claim(str(repair.show), declare=more.get("declare", {}), assume=[*more.get("assume", []), *assume])
    assert check(again, jobs=1)["claim"].verdict == "proved"


@pytest.mark.slow
def test_a_claim_about_means_is_explained_over_tables(tmp_path):
    run = command("try", "E(X)**2 <= 3*E(X**2)", "--declare", "X:random real", "--explain", cwd=tmp_path)
    assert "best constant: 1, not 3" in run.stdout and "one simple family" in run.stdout


def test_trends():
    sizes = [4, 16, 64, 256, 1024]
    assert [power_of([(n, f(n)) for n in sizes]) for f in (math.sqrt, math.log, lambda n: 2 - n**-0.5)] == [
        0.5,
        0,
        None,
    ]
    assert limit_of([2 - n**-0.5 for n in sizes])[0] == pytest.approx(2)
    assert [str(closed_form(x - 1e-6, x + 1e-6)) for x in (math.pi**2 / 6, 4 / 3, 1.1169)] == ["pi**2/6", "4/3", "None"]
