"""Running one exact point through a kernel."""

import numpy as np

from proofcheck.core.points import scalars
from proofcheck.kernels.kernel import Batch
from proofcheck.kernels.layout import Stage
from proofcheck.kernels.regime import Regime


def results_at(kernel, point):
    prepared = kernel.layout.prepared
    regime = Regime({name: float(point[name]) for name in prepared.sizes}, kernel.layout.dimension)
    batch = Batch(kernel, regime, {name: len(point[name]) for name in prepared.sequences})
    column = np.array([float(x) for name in batch.spans for x in scalars(point[name])])
    return batch.results(column[:, None], Stage.EVALUATE)[:, 0]
