import os
import signal
import subprocess
import sys
import threading
import time

import pytest

from proofcheck import BadInput, check, read_claim
from proofcheck.audit import pool
from proofcheck.engine.worker import DIED, TimedOut, Worker, WorkerFailed
from proofcheck.steps.decide import decide_step
from proofcheck.steps.job import StepJob
from proofcheck.steps.solving import PointSolver
from tests.paper.papers import lemma, steps, write

OPEN = "sin(x*y) + cos(x + y**2) <= 2 + Sum(sin(k*x)/k, (k, 1, 5))**2*exp(-y**2) + Sum(sin(k*z)/k, (k, 1, n))"
NEEDLES = [read_claim(f"(x - {k}.25)**2 + (y*x - 1)**2 > 1e-9", id=f"needle-{k}") for k in range(4)]


def open_claim(id):
    return read_claim(OPEN, assume=["0 < z < 3", "n >= 1"], declare={"n": "int"}, id=id)


def test_a_worker_that_hangs_is_killed_and_replaced():
    worker = Worker("time:sleep")
    with pytest.raises(TimedOut):
        worker.call(1000, seconds=0.2)
    assert worker.call(0, seconds=60) is None
    worker.kill()


@pytest.mark.parametrize(("function", "message"), [("os:_exit", "died"), ("math:sqrt", "ValueError")])
def test_a_worker_that_fails_says_so(function, message):
    with pytest.raises(WorkerFailed, match=message):
        Worker(function).call(-1, seconds=60)


def test_a_step_whose_worker_dies_is_decided_without_the_point_solver(monkeypatch, tmp_path):
    def call(self, job, *rest):
        if job.may_solve:
            raise WorkerFailed(DIED)
        return decide_step(job)

    monkeypatch.setattr(pool.Worker, "call", call)
    monkeypatch.setattr(PointSolver, "_check", None)
    step = steps(write(tmp_path, lemma("Let $a > 0$ and $b = a^2$.", r"\[ (a + 1)^2 = b + 3a + 1 \]")))["L/proof-1"]
    job = StepJob(step.statement, deduction=step.deduction, device="cpu")
    assert pool.run_job(job, threading.Event()).verdict == "suspect"


def test_an_error_in_one_claim_leaves_the_others(monkeypatch):
    call = Worker.call
    monkeypatch.setattr(
        pool.Worker, "call", lambda self, job, *rest: call(self, job if job.statement.variables else 0, *rest)
    )
    audit = check(read_claim("1 < 2"), NEEDLES[0], jobs=1)
    assert ([each.verdict for each in audit], audit.exit_status) == (["error", "refuted"], 3)


@pytest.mark.slow
def test_the_results_do_not_depend_on_the_number_of_jobs():
    def results(jobs):
        return [{**each, "seconds": 0} for each in check(*NEEDLES, open_claim("open"), jobs=jobs).to_json()["claims"]]

    assert results(1) == results(3)


@pytest.fixture
def cluster(tmp_path):
    """A scheduler and two workers on loopback, started as a user would."""
    distributed = pytest.importorskip("distributed")
    file = tmp_path / "scheduler.json"
    dask = [sys.executable, "-m", "dask"]
    shared = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0", "--scheduler-file", file]
    worker = [*dask, "worker", *shared, "--nthreads", "1", "--no-nanny"]
    processes = [
        subprocess.Popen(each, cwd=tmp_path) for each in ([*dask, "scheduler", *shared, "--port", "0"], worker, worker)
    ]
    try:
        with distributed.Client(scheduler_file=file, timeout=120, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
            yield client, processes
    finally:
        for process in processes:
            process.kill()
            process.wait()


@pytest.mark.slow
def test_a_cluster_survives_the_loss_of_a_worker(cluster):
    client, (_, victim, _) = cluster
    address = client.scheduler.address
    # Under a budget both workers take a seed, and the first witness calls the other off.
    assert check(NEEDLES[0], cluster=address, budget=600)["needle-0"].verdict == "refuted"

    def kill_in_mid_run():
        while not all(client.processing().values()):
            time.sleep(0.02)
        os.kill(victim.pid, signal.SIGKILL)

    threading.Thread(target=kill_in_mid_run, daemon=True).start()
    audit = check(open_claim("first"), open_claim("second"), *NEEDLES, cluster=address)
    assert victim.wait(1) == -signal.SIGKILL
    assert [each.verdict for each in audit] == ["unrefuted"] * 2 + ["refuted"] * 4


@pytest.mark.slow
@pytest.mark.parametrize("lost", [slice(1, 3), slice(0, 1)], ids=["workers", "scheduler"])
def test_a_run_ends_and_says_so_when_the_cluster_is_lost(cluster, lost):
    client, processes = cluster

    def kill_in_mid_run():
        while not any(client.processing().values()):
            time.sleep(0.02)
        for process in processes[lost]:
            process.kill()

    threading.Thread(target=kill_in_mid_run, daemon=True).start()
    audit = check(open_claim("first"), cluster=client.scheduler.address, budget=600)
    assert audit.exit_status == 3 and "has lost all its workers" in audit["first"].reason


def test_an_address_that_is_none():
    pytest.importorskip("distributed")
    with pytest.raises(BadInput, match="no Dask scheduler"):
        check(NEEDLES[0], cluster="nonsense://")
