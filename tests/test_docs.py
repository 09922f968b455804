import re
import runpy
import subprocess
import sys

import pytest

from proofcheck import check

from .helpers import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


TUTORIAL = ROOT / "docs" / "tutorial.md"


def blocks(language):
    texts = (each.read_text("utf-8") for each in PAGES if each != TUTORIAL)
    return [each for text in texts for each in re.findall(f"```{language}\n(.*?)```", text, re.S)]


@pytest.mark.slow
def test_the_tutorial(tmp_path):
    file = tmp_path / "momentum.toml"
    for language, text in re.findall(r"```(\w+)\n(.*?)```", TUTORIAL.read_text("utf-8"), re.S):
        if language == "toml":
            file.write_text(text)
        elif language == "diff":
            file.write_text(file.read_text().replace(*(each[1:] for each in text.splitlines())))
        for typed, *shown in (each.splitlines() for each in text.split("$ ")[1:]):
            run = subprocess.run([sys.executable, "-m", *typed.split()], cwd=tmp_path, capture_output=True, text=True)
            assert run.returncode in (0, 1) and not run.stderr
            assert all(each in run.stdout for each in shown), run.stdout


@pytest.mark.parametrize("text", [each for each in blocks("toml") if "[[claim]]" in each], ids=lambda _: "")
@pytest.mark.slow
def test_the_claim_files_in_the_manual_are_proved(text, tmp_path):
    (tmp_path / "claims.toml").write_text(text)
    assert {each.verdict for each in check(tmp_path)} == {"proved"}


@pytest.mark.parametrize("text", blocks("python"), ids=lambda _: "")
@pytest.mark.slow
def test_the_programs_in_the_manual_pass_their_own_assertions(text, tmp_path):
    assert "assert " in text
    (tmp_path / "example.py").write_text(text)
    runpy.run_path(str(tmp_path / "example.py"), run_name="__main__")


def test_links_lead_to_files():
    prose = {page: re.sub(r"```.*?```|`[^`]*`", "", page.read_text("utf-8"), flags=re.DOTALL) for page in PAGES}
    links = [(page, link) for page, text in prose.items() for link in re.findall(r"\]\(([\w./]+)[#)]", text)]
    assert links and not [link for page, link in links if not (page.parent / link).exists()]
