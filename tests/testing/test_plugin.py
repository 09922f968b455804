import subprocess
import sys
from xml.etree import ElementTree

import pytest

from proofcheck import check, read_claim
from proofcheck.testing import assert_not_refuted, assert_proved
from tests.helpers import claim_file

MODULE = """from proofcheck import Claim, cite, reals
x = reals("x")
claim = Claim("module", show=x**2 + 1 > 0, hints=[cite("kept")])
"""


def run_pytest(folder, *arguments):
    """Each test's outcome and message, and the output."""
    program = [sys.executable, "-m", "pytest", "--junit-xml=out.xml", *arguments]
    run = subprocess.run(program, cwd=folder, capture_output=True, text=True)
    cases = ElementTree.parse(folder / "out.xml").iter("testcase")
    ends = {each.get("name"): [end for end in each if end.tag != "properties"] for each in cases}
    return {
        name: (end[0].get("type") or end[0].tag, end[0].text) if end else ("passed", "") for name, end in ends.items()
    }, run


@pytest.fixture
def project(tmp_path):
    (folder := tmp_path / "my lemmas").mkdir()
    (folder / "module.py").write_text(MODULE)
    (folder / "test_ordinary.py").write_text("def test_ordinary():\n    assert True\n")
    claim_file(folder / "old.toml", deleted="2 > 1")
    claim_file(folder / "claims.toml", kept="x**2 >= 0", known="x < 1", edited="Abs(x) >= 0", gone="1 > 0")
    check(folder, accept=True)
    claim_file(folder / "claims.toml", kept="x**2 >= 0", known="x < 1", edited="Abs(x) > 0", new="x - 1 < x < 2")
    (folder / "old.toml").unlink()
    return tmp_path


@pytest.mark.parametrize("options", [[], pytest.param(["-n", "2"], marks=pytest.mark.slow)])
def test_claims_and_steps_are_tests(project, options):
    outcomes, run = run_pytest(project, "--proofcheck", "my lemmas", "-v", *options)
    assert {name: kind for name, (kind, _) in outcomes.items()} == {
        **dict.fromkeys(("kept", "module", "new/step-1", "test_ordinary"), "passed"),
        **dict.fromkeys(("edited", "gone", "deleted", "new", "new/step-2"), "failure"),
        "known": "pytest.xfail",
    }
    assert "fails at: x = 0" in outcomes["edited"][1] and "lost proof" in outcomes["edited"][1]
    assert run.returncode == 1 and "PASSED (proved)" in run.stdout


@pytest.mark.slow
def test_selection_and_bad_input(project):
    assert list(run_pytest(project, "--proofcheck", "my lemmas", "-k", "step-1")[0]) == ["new/step-1"]
    assert list(run_pytest(project, "--proofcheck", "my lemmas/claims.toml::known")[0]) == ["known"]
    claim_file(project / "my lemmas" / "typo.toml", a="lg(x) < 1")
    outcomes, run = run_pytest(project, "--proofcheck", "my lemmas")
    assert outcomes["a"][0] != "passed" and "known" in outcomes
    assert run.returncode == 1 and "unknown function lg" in run.stdout and "Traceback" not in run.stdout


def test_a_run_that_does_not_ask_is_unchanged(tmp_path):
    claim_file(tmp_path / "claims.toml", a="x < 1")
    (tmp_path / "test_it.py").write_text("import sys\ndef test_it():\n    assert 'sympy' not in sys.modules\n")
    outcomes, run = run_pytest(tmp_path)
    assert outcomes == {"test_it": ("passed", "")} and run.returncode == 0


@pytest.mark.slow
def test_the_assertions():
    assert assert_proved(read_claim("x**2 >= 0"))["claim"].verdict == "proved"
    with pytest.raises(AssertionError, match=r"refuted +claim/step-2(.|\n)*fails at: x = 0"):
        assert_not_refuted(read_claim("x**2 + 1 >= x**2 > 0"))


@pytest.mark.slow
def test_a_quick_run_finds_what_is_false_and_loses_no_proof(project):
    outcomes, run = run_pytest(project, "--proofcheck", "--proofcheck-quick", "my lemmas", "-v")
    assert [outcomes[id][0] for id in ("kept", "known", "edited")] == ["passed", "pytest.xfail", "failure"]
    assert "PASSED (unrefuted)" in run.stdout and "PASSED (proved)" not in run.stdout


@pytest.mark.slow
def test_what_pytest_ignores_is_not_run_and_costs_no_claim(tmp_path):
    ran = f"open({str(tmp_path / 'ran')!r}, 'w')\nraise RuntimeError\n"
    for name in ("build/broken.py", "lemmas/skipped/a.py", "lemmas/deep/listed.py", "lemmas/broken.toml"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(ran)
    (tmp_path / "lemmas/deep/conftest.py").write_text(
        "import pytest\ncollect_ignore = ['listed.py']\n@pytest.fixture\ndef one():\n    return 1\n"
    )
    (tmp_path / "lemmas/deep/test_it.py").write_text("def test_it(one):\n    assert one == 1\n")
    claim_file(tmp_path / "lemmas/claims.toml", false="x < 1")
    outcomes, _ = run_pytest(tmp_path, "--proofcheck", "--ignore", "lemmas/broken.toml", "--ignore-glob", "*/skipped")
    assert {name: kind for name, (kind, _) in outcomes.items()} == {"false": "failure", "test_it": "passed"}
    assert not (tmp_path / "ran").exists()


@pytest.mark.slow
def test_an_undefined_side_is_shown_with_a_pass(tmp_path):
    claim_file(tmp_path / "claims.toml", a="log(x) <= x - 1")
    outcomes, run = run_pytest(tmp_path, "--proofcheck", "claims.toml")
    assert outcomes["a"][0] == "passed" and "claims.toml::a: a side is undefined at x =" in run.stdout
