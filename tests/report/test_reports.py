"""The files of a report: the Markdown, the LaTeX, the JSON, and users' text in all of them."""

import json
import re
import shutil
import subprocess
import sys
from fractions import Fraction
from urllib.parse import unquote

import jsonschema
import pytest
from markdown_it import MarkdownIt

from proofcheck import check, read_claim, reals
from proofcheck.core.points import Function
from proofcheck.report.typeset import assignments
from tests.helpers import ROOT, claim_file

SCHEMA = json.loads((ROOT / "docs" / "results.schema.json").read_text())
RESULTS_IN_A_PAPER = 215  # claims and steps, in the longest audit in lemmas/


@pytest.mark.slow
def test_no_name_leads_out_of_the_folder_and_the_markdowns_links_lead_to_files(out):
    assert [each.name for each in out.parent.iterdir()] == ["out"]
    assert sorted(each.name for each in out.iterdir()) == ["...html", "...json", "...md", "...tex", ".._files"]
    reached = set()
    for file in (out / "...md", out / ".._files" / "details.md"):
        for name, anchor in re.findall(r"(?<!\\)\]\(([^#)]*)#?([^)]*)\)", file.read_text(encoding="utf-8")):
            reached.add(target := file.parent / unquote(name) if name else file)
            assert not anchor or f'<a id="{anchor}">' in target.read_text(encoding="utf-8")
    assert reached - {out / "...md"} == set((out / ".._files").iterdir()) - {out / ".._files" / "details.tex"}
    assert any(each.suffix == ".svg" for each in reached)


@pytest.mark.slow
def test_an_id_stays_text_in_a_script(out):
    (script,) = (out / ".._files").glob("replay-x-*.py")
    run = subprocess.run([sys.executable, script], capture_output=True, text=True, encoding="utf-8")
    assert run.returncode == 0 and "</script>" in run.stdout and "\x1b" not in run.stdout


@pytest.mark.slow
def test_the_json_follows_its_schema_and_has_no_other_fields(report):
    results = json.loads(report["json"].read_text(encoding="utf-8"))
    jsonschema.validate(results, SCHEMA)
    assert results["claims"][0].keys() - SCHEMA["$defs"]["result"]["properties"].keys() == {"file", "steps"}


@pytest.mark.slow
def test_a_paragraph_shows_the_witness_in_the_formula(out):
    assert r"\le \sqrt{2}" in (out / "...tex").read_text(encoding="utf-8")


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdfLaTeX is not installed")
@pytest.mark.slow
@pytest.mark.parametrize("pattern", ["*.tex", "*/details.tex"])
def test_the_paragraphs_compile(report, pattern, tmp_path):
    shutil.copy(next(report["tex"].parent.glob(pattern)), tmp_path / "findings.tex")
    command = ["pdflatex", "-no-shell-escape", "-interaction=nonstopmode", "-halt-on-error", "findings.tex"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert run.returncode == 0, run.stdout[-800:]
    assert "runsystem" not in (tmp_path / "findings.log").read_text(errors="replace")
    assert pattern != "*.tex" or re.search(r"\([12] pages?,", run.stdout)


@pytest.mark.slow
def test_a_papers_text_stays_text_in_the_markdown(paper):
    for file in paper.rglob("*.md"):
        html = MarkdownIt().render(file.read_text(encoding="utf-8"))
        assert "&lt;img src=" in html and "<img" not in html and 'href="//' not in html


@pytest.mark.slow
def test_a_finding_has_all_that_checking_it_takes(tmp_path):
    claim = read_claim("m[T] <= 1", assume=["T >= 2"], declare={"T": "int"}, define=["m[0] = 0", "m[t] = m[t-1] + t"])
    check(claim, report=tmp_path, brief=True, jobs=1)
    text, tex = ((tmp_path / f"claims.{each}").read_text(encoding="utf-8") for each in ("md", "tex"))
    assert all(each in text for each in ("m[T] <= 1", "m[t] == m[t - 1] + t", "T >= 2", "m[2] = 3", "left `3`"))
    assert all(each in tex for each in ("m_{T} \\le 1", "m_{t} = m_{t - 1} + t", "T \\ge 2", "m_{2} = 3", "left $3$"))
    assert text.count("T = 2") == tex.count("T = 2") == 1


@pytest.mark.slow
def test_the_first_files_stay_short_and_name_every_error(tmp_path):
    claims = {f"claim-{k}": f"x + {k} <= x" for k in range(1, 61)}
    check(claim_file(tmp_path / "many.toml", **claims), report=tmp_path / "out", brief=True)
    for suffix in ("md", "tex"):
        first, second = ((tmp_path / "out" / f"{each}.{suffix}").read_text() for each in ("many", "many_files/details"))
        assert all(id in first for id in claims) and 0 < first.count("ails at") < 60 <= (first + second).count(
            "ails at"
        )


@pytest.mark.slow
def test_a_rerun_changes_nothing_and_a_repaired_claim_loses_its_script(tmp_path):
    def files():
        return {each.name: each.read_bytes() for each in (tmp_path / "out").rglob("*.*") if each.is_file()}

    claims = claim_file(tmp_path / "claims.toml", a="x*y <= 1")
    check(claims, report=tmp_path / "out", jobs=1)
    first = files()
    check(claims, report=tmp_path / "out", jobs=1)
    assert files() == first and "replay-a.py" in first
    audit = check(claim_file(claims, a="x**2 >= 0"), report=tmp_path / "out", brief=True, jobs=1)
    assert "replay-a.py" not in files() and audit["a"].explanation is None


@pytest.mark.slow
def test_the_report_on_a_whole_paper_would_be_under_five_megabytes(audit):
    """A whole audit takes minutes, so this scales up the size of a part."""
    claims = json.loads((audit / "online_learning_meets_adam.json").read_text(encoding="utf-8"))["claims"]
    results = sum(1 + len(each["steps"]) for each in claims)
    size = sum(each.stat().st_size for each in audit.rglob("*") if each.is_file())
    assert list(audit.rglob("*.svg")) and list(audit.rglob("replay-*.py"))
    assert size / results * RESULTS_IN_A_PAPER < 5e6


def test_a_notebook_shows_mathematics():
    claim = read_claim("beta_1**2 <= 1", assume=["beta_1 > 0"], id="<b>")
    audit = check(claim, jobs=1)
    assert (1 / reals("eta"))._repr_latex_() == r"$\displaystyle \frac{1}{\eta}$"
    assert r"\beta_{1}^{2} \le 1" in claim._repr_latex_() and r"\text{refuted}" in audit["<b>"]._repr_latex_()
    assert "<math" in audit._repr_html_() and "&lt;b&gt;" in audit["<b>"]._repr_html_()


def test_a_function_on_the_line_is_typeset():
    one = (Fraction(1),)
    function = Function(Fraction(0), one, Fraction(2), one, huber=((Fraction(3), one, Fraction(0)),))
    assert list(assignments({"F": function})) == [r"F(x) = x^{2} - x + 3 \mathit{huber}(x - 1) + 1"]
