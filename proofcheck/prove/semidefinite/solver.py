"""Asking Clarabel. It and SciPy are imported late, since they load slowly and most claims need neither."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


class Optimum(NamedTuple):
    variables: Array
    multipliers: Array


def minimised(
    objective: Array, matrix: Array, offsets: Array, equations: int, sizes: Sequence[int], tolerance: float
) -> Optimum | None:
    """Over the x for which offsets + matrix @ x is some zeros, and then semidefinite matrices of these sizes.

    Each matrix is its upper triangle by columns, with the entries off the diagonal times sqrt(2).
    """
    import clarabel
    from scipy import sparse

    cones = [clarabel.ZeroConeT(equations)]
    cones += [clarabel.PSDTriangleConeT(each) if each > 1 else clarabel.NonnegativeConeT(1) for each in sizes]
    settings = clarabel.DefaultSettings()
    settings.verbose, settings.max_threads, settings.max_iter = False, 1, 60
    settings.chordal_decomposition_enable = False
    settings.tol_feas = settings.tol_gap_abs = settings.tol_gap_rel = tolerance
    nothing = sparse.csc_matrix((len(objective),) * 2)
    try:
        found = clarabel.DefaultSolver(nothing, objective, sparse.csc_matrix(-matrix), offsets, cones, settings).solve()
    except BaseException as error:  # a panic in its Rust code is no Exception
        if type(error).__name__ != "PanicException":
            raise
        return None
    x, z = np.array(found.x), np.array(found.z)
    return None if "Infeasible" in str(found.status) or not np.isfinite([*x, *z]).all() else Optimum(x, z)


def independent_columns(matrix: Array) -> list[int]:
    """The largest come first."""
    from scipy.linalg import qr

    if not matrix.size:
        return []
    triangle, order = qr(matrix, mode="r", pivoting=True)
    sizes = np.abs(np.diag(triangle))
    return [int(each) for each in order[: int(np.sum(sizes > 1e-11 * sizes[0]))]]
