"""Interruptions, full disks, other runs, and input past the limits."""

import errno
import json
import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

from proofcheck import BadInput, check, read_claim
from proofcheck.audit import records
from proofcheck.engine.worker import Worker
from proofcheck.storage import write_whole
from tests.helpers import claim_file, command

psutil = pytest.importorskip("psutil")

OPEN = "sin(x*y) + cos(x + y**2) <= 2 + Abs(sin(x) + sin(y**3) - x*y)**pi"


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.parametrize("sent", [signal.SIGINT, pytest.param(signal.SIGKILL, marks=pytest.mark.slow)])
def test_a_run_that_is_stopped(tmp_path, cache_folder, sent):
    file = claim_file(tmp_path / "claims.toml", quick="x < 1", long="Sum(sin(k*Abs(z))/k**2, (k, 1, 30)) <= 1.02")
    program = [sys.executable, "-m", "proofcheck", "check", file, "--budget=600", "--jobs=1", "--accept"]
    run = subprocess.Popen(
        program,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job ignores it
    )
    try:
        wait_for(lambda: list(cache_folder.glob("*/[!.]*")))
        workers = psutil.Process(run.pid).children(recursive=True)
        os.killpg(run.pid, sent)
        said = run.communicate(timeout=120)[1]
    finally:
        run.kill()
    assert "Traceback" not in said and run.returncode == (130 if sent == signal.SIGINT else -sent)
    wait_for(lambda: not any(map(is_alive, workers)))
    assert workers and list(tmp_path.iterdir()) == [file]
    assert check(file, only="quick")["quick"].seconds == 0


def test_a_killed_worker_gets_a_second_try():
    worker = Worker("time:sleep")
    threading.Timer(0.5, worker.start().kill).start()
    assert worker.call(1.5, seconds=60) is None
    worker.kill()


@pytest.fixture
def fill_disk(monkeypatch):
    def fill(after):
        write, count = Path.write_bytes, iter(range(after))

        def write_part(path, data):
            if next(count, None) is not None:
                return write(path, data)
            write(path, data[:5])
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

        monkeypatch.setattr(Path, "write_bytes", write_part)

    return fill


def test_a_full_disk_leaves_the_lock_file_and_keeps_the_verdicts(tmp_path, fill_disk):
    check(claim_file(tmp_path / "claims.toml", a="x < 1"), accept=True)
    file = claim_file(tmp_path / "claims.toml", a="x < 2")
    before = {each: each.read_bytes() for each in tmp_path.iterdir()}
    fill_disk(after=0)
    with pytest.raises(BadInput, match="No space left") as raised:
        check(file, accept=True)
    assert raised.value.audit["a"].verdict == "refuted"
    assert {each: each.read_bytes() for each in tmp_path.iterdir()} == before


def test_files_are_replaced_all_or_none(tmp_path, fill_disk):
    write_whole({tmp_path / "a": "old", tmp_path / "b": "old"})
    fill_disk(after=1)
    with pytest.raises(BadInput):
        write_whole({tmp_path / "a": "new", tmp_path / "b": "new"})
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old", "old"]


def test_a_link_or_pipe_is_written_through(tmp_path):
    (tmp_path / "link").symlink_to("real")
    os.mkfifo(tmp_path / "pipe")
    reader = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    write_whole({tmp_path / "link": "a", tmp_path / "pipe": "b"})
    assert ((tmp_path / "real").read_text(), os.read(reader, 9)) == ("a", b"b")
    os.close(reader)


def test_two_runs_that_accept_at_once_keep_both(tmp_path, monkeypatch):
    files = [claim_file(tmp_path / f"{id}.toml", **{id: "x < 1"}) for id in "ab"]
    check(files[0])
    write = records.write_locks
    monkeypatch.setattr(records, "write_locks", lambda entries: (time.sleep(0.5), write(entries)))
    runs = [threading.Thread(target=check, args=[each], kwargs={"accept": True}) for each in files]
    for action in (threading.Thread.start, threading.Thread.join):
        list(map(action, runs))
    assert [each["id"] for each in json.loads((tmp_path / "proofcheck.lock").read_text())["claims"]] == ["a", "b"]


@pytest.mark.parametrize(
    ("show", "message"),
    [
        ("9**9**9 > x", "beyond 10"),
        ("$x > 9^{-9^9}$", "beyond 10"),
        ("(-9)**9**9**9 > x", "beyond 10"),
        ("factorial(10**9) > x", "beyond 10"),
        ("exp(exp(100)) > x", "beyond 10"),
        ("1e999999999 > x", "digits"),
        ("Sum(x/k, (k, 1, 1e18)) < 2", "more than 10"),
        ("Product(k, (k, -10**18, 0)) < 2", "more than 10"),
        ("(" * 5000 + "x" + ")" * 5000 + "< 1", "nested"),
        ("(" * 10000 + "x" + ")" * 10000 + "< 1", "longer than"),
    ],
    ids=lambda each: each[:16],
)
def test_input_past_a_limit(show, message):
    with pytest.raises(BadInput, match=message):
        read_claim(show)


def test_large_numbers_of_real_use_are_taken():
    show = "0.999**1000000 + (1 - 1e-12)**1e12 + 0**(-1) + (-2)**(1/2) < factorial(1000) + Sum(k, (k, 1, 10**12))"
    assert read_claim(show).id == "claim"
    with pytest.raises(BadInput, match="more than 10"):
        read_claim("a[1] < 1", declare={"a": "real[10**18]"})


@pytest.mark.slow
def test_init_writes_a_starter_that_runs_and_replaces_nothing(tmp_path):
    assert "proofcheck check 'my paper/claims.toml'" in command("init", "my paper", cwd=tmp_path).stdout
    file = tmp_path / "my paper" / "claims.toml"
    assert {each.verdict for each in check(file)} == {"proved"}
    file.write_text(edited := file.read_text().replace("(2*c)", "(3*c)"))
    assert check(file, only="young")["young"].verdict == "refuted"
    assert command("init", "my paper", cwd=tmp_path).returncode == 2 and file.read_text() == edited
