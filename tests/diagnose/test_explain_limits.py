"""An explanation says no more than was found, and hides nothing that was."""

from dataclasses import replace
from itertools import product

import pytest

from proofcheck import check, explain, read_claim
from proofcheck.audit.deciding import Deciding
from proofcheck.diagnose.trends import levels_off
from proofcheck.report.terminal import described
from tests.helpers import ROOT

HARDY = "Sum((Sum(a[s], (s, 1, t))/t)**2, (t, 1, T)) <= {}*Sum(a[t]**2, (t, 1, T))"


def hardy(constant):
    return read_claim(HARDY.format(constant), assume="T >= 1", declare={"T": "int", "a": "real[T]"})


@pytest.mark.slow
def test_a_counterexample_that_only_the_explanation_finds_becomes_the_verdict(monkeypatch):
    job = Deciding.job
    monkeypatch.setattr(Deciding, "job", lambda *given: replace(job(*given), effort=0.02))
    assert check(hardy(3.08))["claim"].verdict == "unrefuted"
    audit = explain(hardy(3.08))
    assert audit["claim"].verdict == "refuted" and audit.exit_status == 1 and audit["claim"].witness["T"] > 1000
    assert all(each.verdict == "proved" for each in audit["claim"].explanation.repairs)


@pytest.mark.slow
@pytest.mark.parametrize(
    "claim",
    [
        hardy(4),
        hardy(2),
        read_claim("log(x) <= 5*log(log(x)) + 5", assume="x >= 3"),
        read_claim("1 - 1/log(T) <= 1/2", assume="T >= 2", declare={"T": "int"}),
    ],
)
def test_a_ratio_that_still_rises_gives_only_the_certified_bound(claim):
    found = explain(claim)["claim"].explanation
    assert found.constant.estimate is None and found.constant.fails_with is not None
    assert "constant" not in [each.kind for each in found.repairs]


def test_only_rises_that_shrink_like_a_power_level_off():
    distances = [4.0**k for k in range(3, 7)]
    assert levels_off([(each, 1 - each**-0.5) for each in distances])
    assert not levels_off([(each, 1 - 1 / k) for k, each in enumerate(distances, 3)])


@pytest.mark.slow
def test_an_edge_is_rounded_to_the_safe_side():
    found = explain(read_claim("log(1 + x) >= x - x**2", assume="-1 < x < 0"))["claim"].explanation
    assert "x >= -0.68" in [str(each.assume) for each in found.repairs]


@pytest.mark.slow
@pytest.mark.parametrize("id", ["A/thm-6.1/total", "B/theorem-4.2/statement[printed]"])
def test_no_cell_seems_to_hold_where_the_claim_fails_throughout(id, tmp_path):
    region = check(ROOT / "lemmas", only=id, report=tmp_path)[id].explanation._region
    # It can fail at each value of these. The scales matter equally little, so rounding decides which one is drawn.
    assert set(region.axes) - {"c_1"} <= {"epsilon", "c_0", "T", "beta", "G", "sigma", "Delta", "lambda"}
    names = list(region.axes)[::-1]
    cells = [dict(zip(names, each, strict=True)) for each in product(*map(region.axes.get, names))]
    margins = [margin for cell, margin in zip(cells, region.margins, strict=True) if not cell.get("c_1")]
    assert max(each for each in margins if each is not None) < 0  # a larger c_1 makes room


@pytest.mark.slow
def test_coverage_counts_no_more_than_there_is():
    claim = read_claim("Abs(sin(n)) > 1/10**7", assume="1 <= n <= 50000", declare={"n": "int"})
    assert 1000 < check(claim, fresh=True)["claim"]._finding.coverage.points <= 50000


@pytest.mark.slow
def test_coverage_says_that_lengths_and_dimensions_were_skipped():
    show = "Sum(sin(k*z)/k, (k, 1, n)) > -norm(u)"
    result = check(read_claim(show, assume=["0 < z < 3", "n >= 1"], declare={"n": "int", "u": "vector"}))["claim"]
    sizes = result._finding.coverage.sizes["n"]
    assert f"n from 1 to {max(sizes):.0f} ({len(sizes)} values)" in described(result)
    assert "dimension 1/2/3" in described(result) and "up to" not in described(result)
