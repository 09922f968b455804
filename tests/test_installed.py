"""The package as a user gets it: in a new environment, away from the checkout."""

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


@pytest.mark.parametrize("pins", [[], lowest_versions()], ids=["newest", "lowest"])
def test_the_wheel(tmp_path, pins):
    def run(*program):
        done = subprocess.run(program, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    source, programs = tmp_path / "source", tmp_path / "venv" / "bin"
    shutil.copytree(ROOT / "proofcheck", source / "proofcheck")
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "./source")
    shutil.rmtree(source)
    run(sys.executable, "-m", "venv", "venv")
    run(programs / "pip", "install", "--no-compile", *tmp_path.glob("*.whl"), "pytest", *pins)

    assert "--report" in run(programs / "proofcheck", "check", "--help")
    assert "explain" in run(programs / "proofcheck", "-h")
    run(programs / "proofcheck", "init", "my claims")
    assert "5 proved" in run(programs / "proofcheck", "check", "my claims", "--report", "out", "--accept")
    assert "<math" in (tmp_path / "out" / "my claims.html").read_text("utf-8")
    assert "5 passed" in run(programs / "pytest", "--proofcheck", "my claims")
    assert "Claims: 2" in run(programs / "proofcheck", "draft", ROOT / "examples" / "decay.tex", "-o", "decay.toml")
