"""Running one exact point through a kernel or a replay script."""

import runpy
from types import SimpleNamespace

import mpmath
import numpy as np
import pytest

from proofcheck.core.points import scalars
from proofcheck.kernels.kernel import Batch
from proofcheck.kernels.layout import Stage
from proofcheck.kernels.regime import Regime
from proofcheck.report.replay.script import script


def results_at(kernel, point):
    prepared = kernel.layout.prepared
    regime = Regime({name: float(point[name]) for name in prepared.sizes}, kernel.layout.dimension)
    batch = Batch(kernel, regime, {name: len(point[name]) for name in prepared.sequences})
    column = np.array([float(x) for name in batch.spans for x in scalars(point[name])])
    return batch.results(column[:, None], Stage.EVALUATE)[:, 0]


def replay_status(statement, witness, folder):
    """The exit status of the witness's replay script."""
    step = SimpleNamespace(statement=statement)
    result = SimpleNamespace(id="c", _part=SimpleNamespace(step=step), _finding=SimpleNamespace(simplest=witness))
    (folder / "replay.py").write_text(script(result), encoding="utf-8")
    with pytest.raises(SystemExit) as stop, mpmath.workdps(15):
        runpy.run_path(str(folder / "replay.py"))
    return stop.value.code
