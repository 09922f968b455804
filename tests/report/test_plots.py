"""The pictures are well-formed, and stay inside their frame whatever the numbers are."""

import math
import re
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest

from proofcheck.diagnose.explanation import Explanation, Region, Trajectory
from proofcheck.report.overwriting import is_replaceable
from proofcheck.report.plots import plots_of
from proofcheck.report.svg import HEIGHT, WIDTH, round_numbers


def drawn(**parts):
    (plot,) = plots_of(SimpleNamespace(explanation=Explanation(**parts), fault=True))
    for x, y in re.findall(r"M(-?[\d.e+]+) (-?[\d.e+]+)", plot.svg):
        assert 0 <= float(x) <= WIDTH and 0 <= float(y) <= HEIGHT
    assert not re.search("nan|inf", plot.svg)
    return plot.svg, list(ElementTree.fromstring(plot.svg).itertext())


def test_a_line_names_only_what_it_shows(tmp_path):
    svg, words = drawn(_region=Region({"beta_1": (0.1, 0.5, 0.9)}, (-0.2, -1.0, -0.5), {"beta_1": 2.0}))
    assert {"β₁", "fails", "witness", "0.5"} <= set(words) and "no failure found" not in words
    (tmp_path / "region.svg").write_text(svg, encoding="utf-8")
    assert is_replaceable(tmp_path / "region.svg", ".svg")


@pytest.mark.parametrize(
    ("margins", "has_boundary"), [((0.3, -1.0, None, 0.0), True), ((0.3, None, None, -1.0), False)]
)
def test_a_boundary_runs_only_between_cells_that_have_margins(margins, has_boundary):
    svg, words = drawn(_region=Region({"T": (1.0, 2.0), "x": (0.0, 1.0)}, margins, {"T": 2.0, "x": 0.5}))
    assert ("boundary" in words) == has_boundary and "<pattern" in svg


@pytest.mark.parametrize("terms", [(0.0, 0.0), (1e-320, 0.0), (1e308, -1e308), (math.inf, 1.0), (1.0,) * 5000])
def test_a_course_takes_any_terms_and_escapes_their_name(terms):
    sides = ((1, terms[0], 0.0), (2, 0.0, terms[1]))
    _, words = drawn(_trajectory=Trajectory("T", {"T": len(terms)}, sides, {"<a&b>": terms}))
    assert {"<a&b>", "left side", "T"} <= set(words)


def test_ticks_are_round():
    assert round_numbers((-0.3, 4.3), 5) == [0, 1, 2, 3, 4]
    assert round_numbers((1, 2.5), 7, least_step=1) == [1, 2]
