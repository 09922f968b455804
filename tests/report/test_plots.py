"""A plot is drawn only if it shows something, and then it shows the stated witness, whole and legibly."""

import re
from fractions import Fraction
from types import SimpleNamespace

import pytest
from matplotlib.text import Text

from proofcheck.certify.judge import Counterexample
from proofcheck.diagnose.explanation import Explanation, Region
from proofcheck.diagnose.trajectory import trajectory_of
from proofcheck.report import plots
from proofcheck.report.overwriting import is_replaceable
from proofcheck.verdicts import Finding, Verdict
from tests.helpers import statement

WITNESS = {"T": 2, "b": Fraction(1, 2)}
HORIZONS = {"T": (1.0, 2.0, 4.0)}
LONG = "a_name_that_goes_on_and_on_and_on_and_on_and_on_and_on"
SUMS = statement(f"Sum({LONG}[t] + g[t], (t, 1, T)) <= sqrt(T)", ["T >= 3"], f"T:int g:real[T] {LONG}:real[T]")


def drawn(witness, **explained):
    finding = Finding(Verdict.REFUTED, Counterexample(witness, "", "", 1.0))
    return plots.plots_of(SimpleNamespace(explanation=Explanation(**explained), _finding=finding))


def rising(horizon):
    terms = tuple(map(Fraction, range(horizon)))
    return {"T": horizon, "g": terms, LONG: terms}


@pytest.mark.parametrize(
    "region",
    [
        Region(HORIZONS, (-1.0, -1.0, -1.0), {"T": 2.0}),
        Region(HORIZONS, (-0.3, -0.31, -0.32), {"T": 2.0}),
        Region(HORIZONS, (0.5, -0.3, -0.9), {"T": 4.0}),
        Region(HORIZONS, (0.5, 0.3, -0.9), {"T": 2.0}),
    ],
    ids=["constant", "nearly constant", "another witness", "witness where no failure is drawn"],
)
def test_no_region_is_drawn(region):
    assert drawn(WITNESS, _region=region) == []


def test_a_course_is_the_stated_witness_at_admissible_times():
    assert trajectory_of(SUMS, rising(3)) is None
    course = trajectory_of(SUMS, rising(6))
    assert [each[:2] for each in course.sides] == [(3, 6), (4, 12), (5, 20), (6, 30)]
    assert drawn(rising(5), _trajectory=course) == []


@pytest.mark.slow
def test_all_text_is_legible_and_inside_the_picture(monkeypatch, tmp_path):
    figures, svg = [], plots._svg
    monkeypatch.setattr(plots, "_svg", lambda figure: figures.append(figure) or svg(figure))
    plane = Region({**HORIZONS, "b": (0.5, 0.99999)}, (0.5, -0.2, None, 0.1, -0.7, -1.0), {"T": 2.0, "b": 0.5})
    found = [
        *drawn(WITNESS, _region=Region(HORIZONS, (0.5, -0.3, -0.9), {"T": 2.0})),
        *drawn(WITNESS, _region=plane),
        *drawn(rising(6), _trajectory=trajectory_of(SUMS, rising(6))),
    ]
    assert "The witness has T = 2 and b = 1/2." in found[1].caption and "white cell" in found[1].caption
    for plot, figure in zip(found, figures, strict=True):
        assert set(re.findall(r"([\d.]+)px", plot.svg)) == {"10"}
        (tmp_path / "plot.svg").write_text(plot.svg, encoding="utf-8")
        assert is_replaceable(tmp_path / "plot.svg", ".svg")
        figure.draw_without_rendering()
        box = figure.get_tightbbox()
        assert box.x0 >= 0 and box.y0 >= 0 and box.x1 <= 4.6 and box.y1 <= 3
    labels = [each.get_text() for each in figures[1].legends[0].findobj(Text)]
    assert {"fails", "no failure found", "no result", "witness"} <= set(labels)
