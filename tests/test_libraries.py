"""What is assumed of libraries and devices."""

import os
import re
import shutil
import subprocess
import sys

import pytest

from proofcheck import check, read_claim
from proofcheck.engine.worker import Worker
from proofcheck.kernels.backends import cuda

from .helpers import ROOT, claim_file

FAULTY_CUPY = """import os
from numpy import zeros
from tests.emulation import EmulatedCupy
cuda = EmulatedCupy(None, ()).cuda
def RawKernel(*_):
    open({marker!r}, "w").close()
    {fault}
"""
DRAWS = """import sys
from proofcheck.search.hypothesis_driver import run_hypothesis, run_on_lists
from proofcheck.meter import Meter
from proofcheck.search.pieces import CHOICES
exec(sys.argv[1])
run_hypothesis(lambda choose: print(choose(7), choose(5000)), 300, 0, Meter())
run_on_lists(lambda pieces: print(pieces) or sum(map(sum, pieces)), CHOICES, 4, 60, 0, Meter())
"""


def python(*arguments, **options):
    return subprocess.run([sys.executable, *arguments], capture_output=True, text=True, check=True, **options).stdout


@pytest.mark.slow
@pytest.mark.parametrize("fault", ["raise RuntimeError('cudaErrorIllegalAddress')", "os._exit(139)"])
@pytest.mark.skipif(sys.platform != "linux" or not shutil.which("g++"), reason="it builds an empty driver")
def test_the_cpu_goes_on_when_the_gpu_fails(tmp_path, monkeypatch, fault):
    subprocess.run(["g++", "-shared", "-xc++", "-", "-o", tmp_path / "libcuda.so.1"], input=b"", check=True)
    monkeypatch.setenv("LD_LIBRARY_PATH", str(tmp_path), prepend=os.pathsep)
    (tmp_path / "cupy.py").write_text(FAULTY_CUPY.format(marker=str(tmp_path / "used"), fault=fault))
    monkeypatch.setenv("PYTHONPATH", f"{tmp_path}{os.pathsep}{ROOT}", prepend=os.pathsep)
    monkeypatch.setattr(cuda, "may_have_gpu", lambda: True)  # this process looked for libraries when it started
    claim = read_claim("Sum(sin(k*z)/k, (k, 1, n)) > 0", assume=["0 < z < 3", "n >= 1"], declare={"n": "int"})
    assert check(claim, jobs=1)["claim"].verdict == "unrefuted" and (tmp_path / "used").exists()


@pytest.mark.slow
def test_the_gpu_tests_need_no_other_test_library():
    arguments = re.search(r"bin/pytest (.*)", (ROOT / "Makefile").read_text().partition("\ngpu:")[2])[1].split()
    absent = ["jsonschema", "playwright", "psutil", "scipy", "distributed"]
    program = f"import sys, pytest; sys.modules.update(dict.fromkeys({absent})); sys.exit(pytest.main(sys.argv[1:]))"
    assert "test_the_device_option_on_a_gpu" in python("-c", program, "--collect-only", *arguments, cwd=ROOT)


def test_a_worker_reads_no_pipe_while_it_imports(tmp_path, monkeypatch):
    (tmp_path / "probe.py").write_text(
        "import os, stat, threading\nTHREADS = threading.active_count()\n"
        "def state(_):\n    return THREADS, stat.S_ISFIFO(os.fstat(0).st_mode)\n"
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    worker = Worker("probe:state")
    assert worker.call(None, seconds=60) == (1, False)
    worker.kill()


@pytest.mark.slow
def test_draws_do_not_depend_on_what_else_is_imported(tmp_path_factory):
    folder = tmp_path_factory.mktemp("own")
    (folder / "constants.py").write_text(f"NUMBERS = {list(range(2, 900))}\n")
    assert python("-c", DRAWS, "import constants", cwd=folder) == python("-c", DRAWS, "", cwd=folder) != ""
    assert not (folder / ".hypothesis").exists()


def test_nothing_private_of_hypothesis_is_used():
    assert not [
        each for each in (ROOT / "proofcheck").rglob("*.py") if "hypothesis.internal" in each.read_text("utf-8")
    ]


def test_accepting_takes_a_lock_that_every_system_has(tmp_path, monkeypatch):
    import filelock

    held = []
    monkeypatch.setattr(filelock, "FileLock", lambda path, real=filelock.FileLock: held.append(path) or real(path))
    check(claim_file(tmp_path / "a.toml", a="1 < 2"), accept=True)
    assert len(held) == 1 and {each.name for each in tmp_path.iterdir()} == {"a.toml", "proofcheck.lock"}
