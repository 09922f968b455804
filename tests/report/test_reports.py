"""The files of a report: the page in a browser, the LaTeX, the JSON, and users' text in all of them."""

import json
import re
import shutil
import subprocess
import sys
from fractions import Fraction
from urllib.parse import unquote

import jsonschema
import pytest
from playwright.sync_api import sync_playwright

from proofcheck import check, read_claim, reals
from proofcheck.core.points import Function
from proofcheck.report.typeset import assignments
from tests.helpers import ROOT, claim_file

HOSTILE = '../../x"\'\'\'"""</script><img src=//localhost:1/a onerror=alert(1)>\\input{/x}$%&#^~{{7*7}}\n\x1b中'
CLAIMS = f"""
[[claim]]
id = {json.dumps(HOSTILE)}
source = {json.dumps(HOSTILE)}
note = {json.dumps(HOSTILE)}
show = "x <= 2*x*lambda"
assume = {{ {json.dumps(HOSTILE)} = "0 < lambda < 1" }}

[[claim]]
id = "mpmath"
declare = {{ T = "int", g = "vector[T]" }}
assume = ["T >= 1", "ForAll(norm(g[t]) <= 1, (t, 1, T))"]
show = "norm(Sum(g[t], (t, 1, T))) <= Sum(norm(g[t]), (t, 1, T)) <= sqrt(T)"

[[claim]]
id = "prose"
untested = {json.dumps(HOSTILE)}
"""
SCHEMA = json.loads((ROOT / "docs" / "results.schema.json").read_text())
RESULTS_IN_A_PAPER = 215  # claims and steps, in the longest audit in lemmas/


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    (folder / "...toml").write_text(f"paper = {json.dumps(HOSTILE)}\n{CLAIMS}", encoding="utf-8")
    check(folder / "...toml", report=folder / "deep" / "out", jobs=1)
    return folder / "deep" / "out"


@pytest.fixture(scope="module")
def paper(tmp_path_factory):
    """The report on part of a real paper, with proofs, readings, repairs and plots."""
    folder = tmp_path_factory.mktemp("paper")
    check(ROOT / "lemmas" / "online_learning_meets_adam", only=["B/lemma-5.2", "B/warmup-1"], report=folder)
    return folder


@pytest.fixture(params=["out", "paper"])
def report(request):
    """The file of each format, by its suffix."""
    folder = request.getfixturevalue(request.param)
    return {each.name.rpartition(".")[2]: each for each in folder.iterdir() if each.is_file()}


@pytest.mark.slow
def test_no_name_leads_out_of_the_folder_and_the_markdowns_links_lead_to_files(out):
    assert [each.name for each in out.parent.iterdir()] == ["out"]
    assert sorted(each.name for each in out.iterdir()) == ["...html", "...json", "...md", "...tex", ".._files"]
    links = re.findall(r"\]\(([^#)][^)]*)\)", (out / "...md").read_text(encoding="utf-8"))
    assert {unquote(each) for each in links} == {f".._files/{each.name}" for each in (out / ".._files").iterdir()}
    assert {".._files/region-mpmath.svg", ".._files/course-mpmath.svg"} <= set(links)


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
def test_the_paragraphs_compile(report, tmp_path):
    shutil.copy(report["tex"], tmp_path / "findings.tex")
    command = ["pdflatex", "-no-shell-escape", "-interaction=nonstopmode", "-halt-on-error", "findings.tex"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert run.returncode == 0, run.stdout[-800:]


@pytest.fixture
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.mark.parametrize("width", [360, 1200])
@pytest.mark.slow
def test_the_page_filters_and_links_with_no_error_and_no_request(out, paper, browser, width):
    for path in [out / "...html", paper / "online_learning_meets_adam.html"]:
        page, trouble = browser.new_page(viewport={"width": width, "height": 800}, offline=True), []
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda each, seen=trouble: seen.append(each))
        page.on("request", lambda each, seen=trouble: each.url.startswith("data:") or seen.append(each.url))
        page.goto(path.as_uri())
        proved = page.locator(".row[data-verdict=proved]").first
        assert proved.is_visible() and page.locator("math").first.bounding_box()["height"] > 10

        page.uncheck("#_filter input[value=proved]")
        assert page.locator(".row.proved:visible").count() == 0 < page.locator(".row.refuted:visible").count()
        page.evaluate("id => { location.hash = id }", proved.get_attribute("id"))
        proved.wait_for(state="visible")

        assert page.evaluate("[...document.images].every(each => each.naturalWidth > 0)")
        assert page.evaluate("[...document.links].every(a => !a.hash || document.getElementById(a.hash.slice(1)))")
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert path.parent != out or "</script><img src=" in page.inner_text("h1")
        assert trouble == [path.as_uri()]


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
def test_the_report_on_a_whole_paper_would_be_under_five_megabytes(paper):
    """A whole audit takes minutes, so this scales up the size of a part."""
    claims = json.loads((paper / "online_learning_meets_adam.json").read_text(encoding="utf-8"))["claims"]
    results = sum(1 + len(each["steps"]) for each in claims)
    size = sum(each.stat().st_size for each in paper.rglob("*") if each.is_file())
    assert list(paper.rglob("*.svg")) and list(paper.rglob("replay-*.py"))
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
