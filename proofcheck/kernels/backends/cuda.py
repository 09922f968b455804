"""The GPU path: CUDA C compiled by CuPy, run on memory that stays on the device."""

from __future__ import annotations

from functools import cache
from typing import Any

import numpy as np

from ...errors import BadInput
from ..program import Program
from .base import Array, Run
from .cuda_text import source

BLOCK = 128


class Cuda:
    own_maths = False

    def __init__(self, cupy: Any) -> None:
        self.arrays = cupy

    def compile(self, program: Program) -> Run:
        kernel = self.arrays.RawKernel(source(program), "entry")

        def run(settings: Array, memory: Array) -> None:
            lanes = memory.shape[1]
            kernel((-(-lanes // BLOCK),), (BLOCK,), (self.arrays.asarray(settings), memory, np.int64(lanes)))

        return run


@cache
def gpu() -> Cuda:
    """Raises BadInput unless a kernel really compiles and runs."""
    install = "in proofcheck's folder, run pip install '.[cuda12]' or '.[cuda13]', as nvidia-smi's CUDA version says"
    try:
        import cupy
    except ImportError:
        raise BadInput("the device cuda needs CuPy, which is not installed", install) from None
    try:
        (cupy.arange(2.0) + 1).argsort().get()
    except Exception as error:
        hint = f"it takes an NVIDIA GPU, its driver and CuPy: {install}; or use --device cpu"
        raise BadInput(f"no CUDA device works here: {str(error).splitlines()[0]}", hint) from None
    return Cuda(cupy)
