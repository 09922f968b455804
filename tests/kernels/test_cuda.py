"""The CUDA source is compiled by NVRTC and run by a C++ compiler everywhere, and run on a GPU where there is one."""

import random
from unittest.mock import patch

import numpy as np
import pytest

from benchmarks.workloads import WORKLOADS
from proofcheck import BadInput, check, read_claim
from proofcheck.core.randomness import integrand, is_expectation
from proofcheck.core.traverse import subterms
from proofcheck.kernels.backends.cuda import gpu
from proofcheck.kernels.backends.cuda_text import source
from proofcheck.kernels.backends.llvm import host
from proofcheck.kernels.backends.reference import Reference
from proofcheck.kernels.card import Card
from proofcheck.kernels.device import Device
from proofcheck.kernels.kernel import Batch, Kernel
from proofcheck.kernels.layout import Layout, Row
from proofcheck.kernels.populations import GROUP, climbing_program
from proofcheck.kernels.prepare.prepared import Prepared
from proofcheck.meter import SECOND, Meter
from proofcheck.search.ascent import Climb
from proofcheck.search.models.designs import designs
from proofcheck.search.models.finite_model import FiniteModel
from proofcheck.search.models.outcome_tree import OutcomeTree
from proofcheck.search.models.paths import Paths
from proofcheck.search.regimes import MODERATE, plain_plan
from proofcheck.search.search import Search
from tests.agreement import results_at
from tests.formulas import Formulas, random_point
from tests.helpers import command, lemma_parts, statement


def why_no_gpu():
    try:
        gpu()
    except BadInput as error:
        return error.problem
    return None


@pytest.fixture(params=["emulated", pytest.param("real", marks=pytest.mark.gpu)])
def device(request):
    if request.param == "real" and (reason := why_no_gpu()):
        pytest.skip(reason)
    card = Card(gpu() if request.param == "real" else request.getfixturevalue("emulated"), most_lanes=GROUP)
    card.work_per_step = 0.03
    device = Device(lambda: card, is_counted=True, insists=True)
    yield device
    assert not device.failure


def swept(device, batch):
    device.prepare([batch.kernel])
    return device.sweep(batch, SECOND, GROUP, Meter())


def model_of(claim):
    """Of a kernel that the search runs: the claim's, a finite model's, or that of the goal's first mean."""
    if claim.is_plain:
        return Prepared(claim)
    design = min(designs(claim), key=lambda each: OutcomeTree(claim, each).count)
    model = FiniteModel(claim, design).statement
    if not claim.randomness.laws:
        return Prepared(model)
    mean = next(filter(is_expectation, subterms(model.goal)), None)
    if mean is None:
        pytest.skip("the goal has no mean of a drawn name, so no paths are simulated for it")
    indices = frozenset(mean.free - model.variables.keys() - model.definitions.keys())
    return Paths(model, Meter()).integrand(integrand(mean), indices, 1).tabulator.kernel.layout.prepared


@pytest.mark.slow
@pytest.mark.parametrize("part", lemma_parts(), ids=lambda each: each.id)
def test_nvrtc_compiles_every_lemma(part):
    compiler = pytest.importorskip("cupy.cuda.compiler")
    is_small = part.statement.is_plain  # NVRTC is slow on the others
    layout = Layout(model_of(part.statement), 1 + is_small, careful=is_small and len(part.id) % 2 == 0)
    program = compiler._NVRTCProgram(source(climbing_program(layout, own_maths=False)), method="cubin")
    cubin, _ = program.compile(("-arch=sm_90",))
    assert cubin.startswith(b"\x7fELF")


@pytest.mark.slow
def test_the_cuda_source_agrees_with_the_reference(emulated):
    rng = random.Random(0)
    for number in range(12):
        claim = Formulas(rng).statement()
        cuda, reference = (Kernel(Prepared(claim), 2, each, careful=number % 2) for each in (emulated, Reference()))
        for point in (random_point(rng, claim, length, 2) for length in range(5)):
            rows = [Row.SCORE, Row.ADMISSIBLE, Row.LEFT, Row.RIGHT]
            expected = pytest.approx(results_at(reference, point)[rows], abs=1e-9, nan_ok=True)
            assert results_at(cuda, point)[rows] == expected, f"{claim.goal} at {point}"


@pytest.mark.parametrize("workload", WORKLOADS, ids=lambda each: each.name)
def test_the_device_picks_the_point_that_the_cpu_does(device, workload):
    batch = workload.batch(workload.kernel(host()), workload.horizon and 6)
    there, here = swept(device, batch), batch.sweep(GROUP)
    assert there.tested == here.tested == GROUP
    assert there.scores[0] == pytest.approx(here.scores[0], rel=1e-3, abs=1e-9)


def test_a_devices_best_point_can_be_drawn_again_on_the_cpu(device):
    prepared = Prepared(statement("a[n] <= x", "1 <= n <= T", "T:int n:int a:real[T]"))
    batch = Batch(Kernel(prepared, 1, host()), plain_plan(prepared, {"T": 3, "n": 2}, MODERATE).regime, {"a": 3})
    sweep = swept(device, batch)
    redrawn = batch.results(np.stack([batch.drawn(each) for each in sweep.numbers], axis=1), 1)
    assert redrawn[Row.SCORE] == pytest.approx(sweep.scores, rel=1e-3)


@pytest.mark.slow
def test_a_search_on_the_device_gives_a_certified_witness(device):
    search = Search(statement("(x - 3)**2 + (y + 2)**2 >= 1e-9"), seed=0)
    search.run(SECOND / 1000)
    assert not search.checks.witnesses
    device.prepare(search.kernels)
    search.use(device)
    with patch.object(Climb, "follow_gradient"), patch.object(Climb, "evolve"):  # which leaves the device to climb
        search.run(SECOND)
    assert search.checks.witnesses


@pytest.mark.gpu
def test_the_device_option_on_a_gpu():
    if reason := why_no_gpu():
        pytest.skip(reason)
    audit = check(read_claim("Abs(sin(n)) >= 1e-6", assume="n >= 1", declare={"n": "int"}), device="cuda", budget=20)
    assert audit["claim"].verdict == "refuted"


def test_asking_for_a_gpu_that_is_not_there(tmp_path, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    run = command("try", "x < 1", "--device", "cuda", cwd=tmp_path)
    assert run.returncode == 2
    assert "cuda12" in run.stderr and "Traceback" not in run.stderr
