"""What editors and pull requests get: lines with a file and a number, SARIF, and --watch."""

import json
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest

from .helpers import ROOT, claim_file, command

pytestmark = pytest.mark.slow

MAIN = "\\documentclass{article}\\newtheorem{lemma}{Lemma}\n\\begin{document}\n\\input{my proofs}\n\\end{document}\n"
PROOFS = "\\begin{lemma}\\label{a[b](c)}\n\\[ 1 + 1 = RIGHT \\]\n\\end{lemma}\n"
(TASK,) = json.loads(re.search(r"```json\n(.*?)```", (ROOT / "docs" / "writing.md").read_text(), re.S)[1])["tasks"]


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "paper").mkdir()
    (tmp_path / "paper" / "main.tex").write_text(MAIN)
    (tmp_path / "paper" / "my proofs.tex").write_text(PROOFS.replace("RIGHT", "3"))
    claim_file(tmp_path / "claims.toml", a="1 < 2", b="x < 1")
    (tmp_path / "module.py").write_text("from proofcheck import *\n\nc = Claim('c', show=reals('x') < 2)\n")
    return tmp_path


def places(folder):
    line = [k for k, each in enumerate((folder / "claims.toml").read_text().split("\n"), 1) if "[[claim]]" in each][1]
    return [("paper/my proofs.tex", 2), ("claims.toml", line), ("module.py", 3)]


def test_the_manuals_problem_matcher_finds_each_finding_once(folder):
    run = command("check", "paper/main.tex", "claims.toml", "module.py", cwd=folder)
    found = re.findall(TASK["problemMatcher"]["pattern"]["regexp"], run.stdout, re.M)
    assert [(each[0], int(each[1])) for each in found] == places(folder)


def test_sarif_gives_each_finding_its_file_and_line(folder):
    for options in ((), ("--accept",)):
        command("check", "paper/main.tex", "claims.toml", "module.py", "--sarif", "out.sarif", *options, cwd=folder)
        log = json.loads((folder / "out.sarif").read_text())
        (run,) = log["runs"]
        at = [each["locations"][0]["physicalLocation"] for each in run["results"]]
        found = [(each["artifactLocation"]["uri"], each["region"]["startLine"]) for each in at]
        assert found == [(file.replace(" ", "%20"), line) for file, line in places(folder)]
        assert {each["ruleId"] for each in run["results"]} <= {each["id"] for each in run["tool"]["driver"]["rules"]}
        assert all(("suppressions" in each) == bool(options) for each in run["results"])
        assert run["results"][0]["message"]["text"].startswith("a[b] (c) is refuted")
        if schema := os.environ.get("SARIF_SCHEMA"):  # the path of sarif-schema-2.1.0.json, from OASIS
            jsonschema.validate(log, json.loads(Path(schema).read_text("utf-8")))


def test_sarif_replaces_no_other_file(folder):
    run = command("check", "paper/main.tex", "--sarif", "paper/main.tex", cwd=folder)
    assert (run.returncode, (folder / "paper" / "main.tex").read_text()) == (2, MAIN)


def test_watch_checks_again_when_an_input_is_saved_and_outlives_a_bad_one(folder):
    def next_check():
        lines = []
        while not re.search(TASK["problemMatcher"]["background"]["endsPattern"], line := watcher.stdout.readline()):
            lines.append(line)
            assert line, lines
        return "".join(lines)

    program = [sys.executable, "-m", "proofcheck", "check", "paper/main.tex", "--watch", "--report", "paper/out"]
    with subprocess.Popen(program, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as watcher:
        try:
            assert "my proofs.tex:2: refuted" in next_check()
            (folder / "paper" / "my proofs.tex").write_text(r"\input{my proofs}")
            assert "loop" in next_check()
            (folder / "paper" / "my proofs.tex").write_text(PROOFS.replace("RIGHT", "2"))
            assert "my proofs.tex:2: proved" in next_check()
        finally:
            watcher.send_signal(signal.SIGINT)
    assert watcher.returncode == 130


def test_watch_does_not_accept(folder):
    assert command("check", "claims.toml", "--watch", "--accept", cwd=folder).returncode == 2
