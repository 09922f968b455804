"""The package as a user gets it: in a new environment, away from the checkout."""

import re
import shutil
import subprocess
import sys
import tomllib

import pytest

from .helpers import ROOT

pytestmark = pytest.mark.slow


def lowest_versions():
    needs = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    return [each.partition(",")[0].replace(">=", "==") for each in needs]


@pytest.mark.parametrize(("way", "pins"), [("git", []), ("wheel", lowest_versions())], ids=["newest", "lowest"])
def test_an_installation(tmp_path, way, pins):
    def run(*program, status=0):
        done = subprocess.run(program, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout

    source, programs = tmp_path / "source", tmp_path / "venv" / "bin"
    shutil.copytree(ROOT / "proofcheck", source / "proofcheck")
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    if way == "wheel":
        run(sys.executable, "-m", "pip", "wheel", "--no-deps", "./source")
    else:
        for words in (["init"], ["add", "."], ["-c", "user.name=test", "-c", "user.email=", "commit", "-m", "all"]):
            run("git", "-C", source, *words)
    run(sys.executable, "-m", "venv", "venv")
    package = next(tmp_path.glob("*.whl"), f"git+{source.as_uri()}")
    run(programs / "pip", "install", "--no-compile", package, "pytest", *pins)
    shutil.rmtree(source)

    # The README's first commands need no file of the checkout.
    session = re.search(r"```console\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.S)[1]
    for typed, *shown in (each.splitlines() for each in session.split("$ ")[1:]):
        name, *arguments = typed.split()
        printed = run(programs / name, *arguments, status=int("check" in arguments))
        assert all(each in printed for each in shown if each != "...")
    assert "--report" in run(programs / "proofcheck", "check", "--help")
    assert "explain" in run(programs / "proofcheck", "-h")
    run(programs / "proofcheck", "init", "my claims")
    assert "5 proved" in run(programs / "proofcheck", "check", "my claims", "--report", "out", "--accept")
    assert "<math" in (tmp_path / "out" / "my claims.html").read_text("utf-8")
    assert "5 passed" in run(programs / "pytest", "--proofcheck", "my claims")
    assert "Claims: 2" in run(programs / "proofcheck", "draft", ROOT / "examples" / "decay.tex", "-o", "decay.toml")
