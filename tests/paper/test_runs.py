"""Whole runs on a paper: the lock file, the cache, the side file, reports and drafts."""

import json
import re
import shutil
import subprocess
import sys

import pytest

from proofcheck import BadInput, check
from tests.helpers import ROOT, command
from tests.paper.papers import findings, lemma, steps, write

YOUNG = lemma(r"Then \[ 2\langle u, v\rangle \le \eta\|u\|^2 + \|v\|^2/\eta \]")


@pytest.fixture
def descent(tmp_path):
    return shutil.copy(ROOT / "proofcheck" / "starter.tex", tmp_path / "descent.tex")


@pytest.mark.slow
def test_the_readme_shows_what_the_command_prints(descent):
    shown = re.search(r"\$ proofcheck check descent.tex\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.S)
    run = command("check", "descent.tex", "--json", "out.json", "--report", "report", cwd=descent.parent)
    assert run.returncode == 1 and all(each in run.stdout for each in shown[1].splitlines() if each.strip() != "...")
    claims = {each["id"]: each for each in json.loads((descent.parent / "out.json").read_text())["claims"]}
    slip = claims["descent/proof-1/step-2"]
    assert (slip["verdict"], slip["location"], slip["confirmed"]) == (
        "suspect",
        {"file": "descent.tex", "line": 18},
        False,
    )
    assert "descent/proof-1/step-2" not in claims["descent"]["premises"]
    assert "`L*eta/2` in place of `L*eta`" in (descent.parent / "report" / "descent.md").read_text("utf-8")
    assert "suspect" in (descent.parent / "report" / "descent.html").read_text("utf-8")


@pytest.mark.slow
def test_an_edit_changes_its_own_verdict_and_nothing_else_is_decided_again(descent):
    other = lemma(r"Then \[ (a+b)^2 \ge 4ab \]", label="other")
    descent.write_text(descent.read_text().replace(r"\end{document}", other + r"\end{document}"))
    assert check(descent, accept=True).exit_status == 0
    descent.write_text(
        descent.read_text().replace(r"L \eta)", r"L \eta/2)").replace("Gradient", "A new paragraph.\n\nGradient")
    )
    audit = check(descent)
    assert [each.verdict for each in audit] == ["proved"] * 4 and audit["descent"].proof_status == "complete"
    assert {each.id for each in audit if each.seconds} == {"descent/proof-1/step-2", "descent"}


@pytest.mark.slow
def test_a_weaker_verdict_fails_only_against_the_lock_file(tmp_path):
    path = write(tmp_path, YOUNG + lemma(r"Then $a \approx b$.", label="M"))
    assert check(path, accept=True).exit_status == 0
    write(tmp_path, lemma(r"Then \[ f(u) \le f(v) \]"))
    assert check(path).exit_status == 1
    (tmp_path / "proofcheck.lock").unlink()
    assert check(path).exit_status == 0
    assert check(write(tmp_path, "No formulas.")).exit_status == 1


@pytest.mark.slow
def test_the_answer_to_a_question_settles_its_step(tmp_path):
    write(tmp_path, YOUNG)
    asked = command("check", "paper.tex", cwd=tmp_path).stdout.partition("Is eta positive?")[2].splitlines()[1:3]
    (tmp_path / "paper.proofcheck.toml").write_text("\n".join(asked))
    assert findings(tmp_path / "paper.tex")["L"].verdict == "proved"


@pytest.mark.parametrize(
    ("body", "side", "verdict"),
    [
        (YOUNG, "assume = ['$\\eta > 0$']", "proved"),
        (lemma(r"Then $x^2 \le x$."), "[at.L]\nassume = '$0 \\le x \\le 1$'", "proved"),
        (lemma(r"Let $x > 0$. Then $x^2 + y \le x$."), "[at.L]\nconfirmed = true", "refuted"),
        (lemma(r"Let $x > 0$. Then $\int h \le x$."), "[at.L]\nconfirmed = true", "unsupported"),
        (lemma(r"Let $f$ be convex. Then $f(2u) + f(0) \ge 2f(u)$."), "[at.L]\nconfirmed = true", "unsupported"),
        (lemma(r"Then $\mathbb E[\eta X] = \eta \mathbb E[X]$."), "[symbols]\n'\\eta' = 'fixed'", "proved"),
        (lemma(r"Then $h(u + v) = h u + h v$."), "[symbols]\nh = 'factor'", "proved"),
    ],
)
def test_the_side_file(tmp_path, body, side, verdict):
    assert findings(write(tmp_path, body, paper_proofcheck_toml=side))["L"].verdict == verdict


@pytest.mark.parametrize(
    ("side", "message"),
    [
        ("[at.gone]\nconfirmed = true", "no label or id 'gone'"),
        ("[symbols]\nzeta = 'positive'", "no symbol 'zeta'"),
        ("[symbols]\neta = 'large'", "unknown word"),
        ("assume = ['eta']", "no relation"),
        ("[at.L]\nuses = ['nothing']", "no fact 'nothing'"),
        ("assume = [", "cannot be read"),
    ],
)
def test_a_side_file_that_does_not_match_is_bad_input(tmp_path, side, message):
    with pytest.raises(BadInput, match=message):
        steps(write(tmp_path, YOUNG, paper_proofcheck_toml=side))


@pytest.mark.slow
def test_a_draft_has_the_verdicts_of_its_paper(descent):
    assert command("draft", "descent.tex", cwd=descent.parent).returncode == 0
    draft = descent.with_suffix(".toml")
    assert draft.read_text().count("eta <= 1/L") == 1
    assert (
        [each.verdict for each in check(draft)][:2]
        == [each.verdict for each in check(descent)][:2]
        == ["proved", "suspect"]
    )
    draft.write_text(draft.read_text() + "# edited\n")
    assert "has been edited" in command("draft", "descent.tex", cwd=descent.parent).stderr


@pytest.mark.slow
def test_a_refuted_step_can_be_reported(tmp_path):
    side = "[at.L]\nconfirmed = true"
    path = write(
        tmp_path,
        lemma(r"Let $a_t > 0$ hold. Then \[ 2^3 = 6 \]") + lemma(r"Then $b_{t+1} \le b_t$.", label="M"),
        paper_proofcheck_toml=side.replace("L", "M"),
    )
    assert [each.verdict for each in check(path, report=tmp_path / "out")] == ["refuted", "refuted"]
    assert "Lemma L is false" in (tmp_path / "out" / "paper.tex").read_text("utf-8")


@pytest.mark.slow
def test_the_walk_from_a_draft_to_a_refutation(tmp_path):
    shutil.copy(ROOT / "examples" / "decay.tex", tmp_path)
    command("draft", "decay.tex", cwd=tmp_path)
    draft = tmp_path / "decay.toml"
    assert check(draft)["decay/step-2"].verdict != "refuted"
    draft.write_text(draft.read_text().replace("confirmed = false\nassume = [\n", 'assume = [\n    "0 < beta < 1",\n'))
    assert {each.id: each.verdict for each in check(draft)} == {"decay/step-1": "proved", "decay/step-2": "refuted"}


@pytest.mark.slow
def test_an_unconfirmed_claim_is_never_refuted(tmp_path):
    shows = {
        "suspect": "(a + b)**2 == a**2 + 4*a*b + b**2",
        "conditional": "eta*x**2 >= 0",
        "unsupported": "x <= y",
        "refuted": "1 > 2",
    }
    (tmp_path / "c.toml").write_text(
        "".join(f'[[claim]]\nid = "{id}"\nconfirmed = false\nshow = "{show}"\n' for id, show in shows.items())
    )
    assert [each.verdict for each in check(tmp_path / "c.toml")] == list(shows)


@pytest.mark.slow
def test_pytest_takes_a_paper(descent):
    run = subprocess.run(
        [sys.executable, "-m", "pytest", "--proofcheck", "descent.tex"],
        cwd=descent.parent,
        capture_output=True,
        text=True,
        check=False,
    )
    assert "1 failed, 2 passed" in run.stdout
