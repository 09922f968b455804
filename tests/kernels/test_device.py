"""When the GPU is used, what it adds and what it costs, under the emulator."""

import sys
import threading
from dataclasses import replace
from unittest.mock import Mock

import numpy as np
import pytest

from benchmarks import gpu as benchmark
from benchmarks.labelled import labelled
from benchmarks.workloads import BY_COORDINATES, SCALAR, STEP_NORM
from proofcheck import BadInput
from proofcheck.core.points import Drawn
from proofcheck.core.randomness import integrand, is_expectation
from proofcheck.core.traverse import subterms
from proofcheck.engine import decide as engine
from proofcheck.engine.job import Job
from proofcheck.kernels import card as cards
from proofcheck.kernels import device as devices
from proofcheck.kernels.backends import cuda
from proofcheck.kernels.backends.llvm import host
from proofcheck.kernels.card import Card
from proofcheck.kernels.device import Device
from proofcheck.kernels.layout import Stage
from proofcheck.kernels.populations import GROUP, Ascent
from proofcheck.kernels.tabulate import Tabulator
from proofcheck.meter import MILLISECOND, SECOND, Meter
from proofcheck.search.ascent import Climb
from proofcheck.search.models.estimates import Estimate
from proofcheck.search.models.model_search import ModelSearch
from proofcheck.search.models.paths import Paths
from proofcheck.search.search import Search
from tests.emulation import FAST, emulated_card
from tests.helpers import statement

TRUE = statement("sin(x)*cos(y) <= 1.5")


@pytest.fixture
def card(tmp_path):
    return emulated_card(tmp_path)


@pytest.fixture
def installed(tmp_path, monkeypatch):
    """The card that a decision finds."""
    card = emulated_card(tmp_path, FAST)
    monkeypatch.setattr(engine, "this_card", lambda: card)
    monkeypatch.setattr(engine, "gpu", lambda: card.backend)
    monkeypatch.setattr(engine, "may_have_gpu", lambda: True)
    monkeypatch.setattr(engine, "DEFAULT_WORK", 100 * MILLISECOND)
    monkeypatch.setattr(engine, "_DEVICE_WORK", 50 * MILLISECOND)
    return card


@pytest.fixture(scope="module")
def batch():
    return SCALAR.batch(SCALAR.kernel(host()))


def counted(card, *kernels, insists=True):
    device = Device(lambda: card, is_counted=True, insists=insists)
    device.prepare(kernels)
    return device


def swept(device, batch, work=MILLISECOND):
    return device.sweep(batch, work, 2**30, Meter())


def decided(claim, device, **how):
    return replace(engine.decide(Job(claim, device=device, proves=False, **how)), seconds=0)


@pytest.mark.slow
def test_nine_in_ten_evaluations_of_a_long_search_are_on_the_device(tmp_path):
    counts = benchmark.long_search(STEP_NORM.statement, emulated_card(tmp_path, FAST), SECOND / 10, SECOND)
    assert min(benchmark.shares(counts)) >= 0.9


@pytest.mark.slow
def test_the_benchmark_runs(tmp_path, capsys):
    benchmark.sweeps(card := emulated_card(tmp_path, FAST), [SCALAR])
    benchmark.needles(card, labelled("needles")[:1], 60)
    assert "| beta-near-one |" in (table := capsys.readouterr().out) and "missed" not in table


@pytest.mark.slow
def test_one_compilation_serves_every_length_and_dimension(card):
    kernel = BY_COORDINATES.kernel(host())
    device = counted(card, kernel)
    for horizon, dimension in ((1, 1), (5, 3), (2, 7)):
        batch = replace(BY_COORDINATES, dimension=dimension).batch(kernel, horizon)
        start = batch.drawn(0)
        assert device.climb(Ascent(batch, Stage.EXPRESS, start, np.ones(len(start)), -1), SECOND, Meter()) is not None
    assert card.backend.arrays.compilations == 1


@pytest.mark.slow
def test_the_cpu_goes_on_while_the_device_compiles(card, monkeypatch):
    may_compile, compile = threading.Event(), card.backend.compile
    monkeypatch.setattr(card.backend, "compile", lambda program: may_compile.wait() and compile(program))
    alone, search, device = Search(TRUE, 0), Search(TRUE, 0), Device(lambda: card, is_counted=False, insists=True)
    search.use(device)
    try:
        for each in (alone, search):
            each.run(SECOND / 10)
    finally:
        may_compile.set()
    assert search.coverage() == alone.coverage() and not card.backend.arrays.most_held
    assert counted(card, *search.kernels).is_useful  # compiled after the first device's
    search.run(SECOND / 50)
    assert card.backend.arrays.most_held


@pytest.mark.slow
def test_only_the_worker_whose_turn_it_is_holds_memory(card, batch):
    waiting, hurried = counted(card, batch.kernel), Device(lambda: card, is_counted=False, insists=True)
    hurried.prepare([batch.kernel])
    assert counted(card, batch.kernel).is_useful and hurried.is_useful
    found = []
    worker = threading.Thread(target=lambda: found.append(swept(waiting, batch)))
    with Card(card.backend).turn(waits=True):
        worker.start()
        assert swept(hurried, batch) is None
        worker.join(0.2)
        assert not found and not card.backend.arrays.most_held
    worker.join()
    assert found[0].tested and swept(hurried, batch).tested
    assert card.backend.arrays.most_held and not card.backend.arrays.held


@pytest.mark.parametrize("gigabytes", [4, 80])
def test_a_turn_gets_a_bounded_share_of_the_memory(emulated, gigabytes):
    emulated.total_bytes = gigabytes * 2**30
    for rows in (1, 5000, 60_000, 10**6):
        lanes = Card(emulated).lanes_for(rows)
        assert lanes * rows * 8 <= min(2, gigabytes / 8) * 2**30 and lanes % GROUP == 0 and bool(lanes) == (rows < 1e6)


@pytest.mark.slow
def test_what_is_too_long_or_too_large_is_left_to_the_cpu(card, batch):
    device, start = counted(card, batch.kernel), batch.drawn(0)
    assert swept(device, batch, work=0.1) is None
    assert device.climb(Ascent(batch, Stage.EXPRESS, start, np.ones(len(start)), 1), 1, Meter()) is None
    card.backend.total_bytes = 2**16
    assert swept(device, batch) is None and not device.failure


@pytest.mark.slow
def test_a_long_sweep_is_split_into_short_runs(card, batch, monkeypatch):
    device = counted(card, batch.kernel)
    whole = device.sweep(batch, SECOND, 5 * GROUP, Meter())
    monkeypatch.setattr(devices, "_LONGEST_RUN", 2.5 * batch.steps_per_point * card.work_per_step)
    split = device.sweep(batch, SECOND, 5 * GROUP, Meter())
    assert (split.tested, split.scores[0]) == (whole.tested, whole.scores[0]) and whole.tested == 5 * GROUP
    assert all(split.ranges[name][0] <= low for name, (low, _) in whole.ranges.items())


def test_a_counted_search_waits_for_few_kernels(batch):
    card, kernels = Mock(), [Mock(size=size, layout=batch.layout) for size in (5000, 2000, 2000)]
    card.work_per_step, card.most_lanes = 1e-9, 1
    assert list(map(counted(card, *kernels, insists=False).is_ready, kernels)) == [False, True, False]
    assert list(map(counted(card, *kernels).is_ready, kernels)) == [True, False, False]


@pytest.mark.slow
def test_a_cards_speed_is_measured_once(emulated, cache_folder):
    speeds = [Card(emulated, GROUP).work_per_step for _ in range(2)]
    assert speeds[0] == speeds[1] > 0 and emulated.arrays.compilations == 1
    next(cache_folder.rglob("*.speed")).write_text("nan")
    assert Card(emulated, GROUP).work_per_step > 0 and emulated.arrays.compilations == 2


@pytest.mark.slow
def test_a_card_needs_no_cache_folder(emulated, monkeypatch, cache_folder):
    (cache_folder / "file").touch()
    monkeypatch.setattr(cards, "cache_folder", lambda: cache_folder / "file")
    assert Card(emulated, GROUP).work_per_step > 0


@pytest.mark.slow
def test_auto_uses_a_card_only_if_it_is_fast(installed):
    on_cpu = decided(TRUE, "cpu")
    assert decided(TRUE, "auto") == on_cpu and not installed.backend.arrays.most_held
    assert decided(TRUE, "cuda").coverage.points > on_cpu.coverage.points
    installed.work_per_step = 0.01
    first, second = decided(TRUE, "auto"), decided(TRUE, "auto")
    assert first == second and first.verdict == "unrefuted" and first.coverage.points > on_cpu.coverage.points


@pytest.mark.slow
def test_the_device_adds_counterexamples_and_changes_none(installed, monkeypatch):
    assert decided(claim := statement("x*y <= 5"), "cuda") == decided(claim, "cpu")
    assert not installed.backend.arrays.compilations
    for method in ("follow_gradient", "evolve"):  # which leaves only the device to climb
        monkeypatch.setattr(Climb, method, Mock())
    needle = statement("1 + (x - 3.1)**2 + (y + 2.3)**2 + (z - x*y)**2 >= 1.000001")
    assert [decided(needle, each).verdict for each in ("cpu", "cuda")] == ["unrefuted", "refuted"]


@pytest.mark.slow
@pytest.mark.parametrize("budget", [None, 2])
@pytest.mark.parametrize("fault", [RuntimeError("cudaErrorIllegalAddress"), BadInput("no CUDA device works here")])
def test_the_verdict_outlasts_a_fault(installed, monkeypatch, budget, fault):
    monkeypatch.setattr(installed.backend, "compile", lambda _: Mock(side_effect=fault))
    finding = decided(TRUE, "cuda", budget=budget)
    assert finding.verdict == "unrefuted"
    assert finding.is_by_mishap == isinstance(fault, RuntimeError) == ("cudaErrorIllegal" in "".join(finding.warnings))


def test_a_machine_with_no_driver_does_not_start_cupy(monkeypatch):
    monkeypatch.setattr(cuda.ctypes, "CDLL", Mock(side_effect=OSError))
    monkeypatch.delitem(sys.modules, "cupy", raising=False)
    assert not cuda.may_have_gpu.__wrapped__() and "cupy" not in sys.modules


@pytest.mark.slow
def test_models_are_searched_on_the_device(card):
    search = ModelSearch(statement("E(X)**2 <= E(X**2) + 1", declare="X:random_real"), 0)
    search.run(SECOND / 20)
    search.use(device := counted(card, search.kernels[-1]))
    search.run(SECOND / 100)
    assert card.backend.arrays.most_held and not device.failure and not search.is_settled


@pytest.mark.slow
def test_paths_are_drawn_on_the_device(card):
    claim = statement("E(sin(X)) >= 0.01", "drawn(X, Normal(0, 1))", "X:random_real")
    paths, point = Paths(claim, Meter()), {"X": Drawn(claim.randomness.laws["X"], 1)}
    term = next(filter(is_expectation, subterms(claim.goal)))
    body = paths.integrand(integrand(term), frozenset(), 1)
    space = Estimate(claim, point, paths, 1, 5000, (0,))
    (here,) = paths.samples(space, body, {}, 5000, (0,))
    paths.device = counted(card, body.tabulator.kernel)
    (there,) = paths.samples(space, body, {}, 5000, (0,))
    assert there == pytest.approx(here) and card.backend.arrays.most_held


@pytest.mark.slow
def test_samples_are_evaluated_on_the_device_or_else_on_the_cpu(card):
    claim = statement("x >= 0")
    tabulator = Tabulator(claim.names["x"] * 2, claim.variables, {}, 1, host())
    given = {"x": np.arange(2500.0)[None]}
    for device in (counted(card), counted(card, tabulator.kernel)):
        assert not card.backend.arrays.most_held
        assert (tabulator.values(given, 1, 2500, device)[0] == 2 * given["x"]).all()
    assert card.backend.arrays.most_held and not card.backend.arrays.held
