"""The GPU path: CUDA C compiled by CuPy, run on memory that stays on the device."""

from __future__ import annotations

import ctypes
import sys
from functools import cache
from importlib.util import find_spec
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
        self.arrays, card = cupy, cupy.cuda.Device()
        self.name: str = cupy.cuda.runtime.getDeviceProperties(card.id)["name"].decode()
        self.bus: str = card.pci_bus_id
        self.total_bytes: int = card.mem_info[1]

    def compile(self, program: Program) -> Run:
        """CuPy keeps the machine code on disk, by a hash of the source. NVRTC lets other threads run meanwhile."""
        kernel = self.arrays.RawKernel(source(program), "entry")
        kernel.compile()

        def run(settings: Array, memory: Array) -> None:
            lanes = memory.shape[1]
            settings = self.arrays.asarray(settings, blocking=True)  # the caller may change them before the run starts
            kernel((-(-lanes // BLOCK),), (BLOCK,), (settings, memory, np.int64(lanes)))

        return run

    def release(self) -> None:
        """CuPy would keep freed memory from other processes."""
        self.arrays.get_default_memory_pool().free_all_blocks()


@cache
def may_have_gpu() -> bool:
    """Whether CuPy and NVIDIA's driver are installed. It starts neither, which takes a second or so."""
    if find_spec("cupy") is None:
        return False
    try:
        ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return False
    return True


@cache
def gpu() -> Cuda:
    """Raises BadInput unless a kernel really compiles and runs."""
    install = "in proofcheck's folder, run pip install '.[cuda12]' or '.[cuda13]', as nvidia-smi's CUDA version says"
    try:
        import cupy
    except ImportError:
        raise BadInput("the device cuda needs CuPy, which is not installed", install) from None
    try:
        # CuPy compiles each operation on its first use. These are the ones that rank a search's points.
        memory = cupy.zeros((2, BLOCK))
        row, best = memory[0], (-memory[0]).argsort()
        for result in (memory[:, best], row[best], row.min(), row.max(), row.sum()):
            result.tolist()
        return Cuda(cupy)
    except Exception as error:
        hint = f"it takes an NVIDIA GPU, its driver and CuPy: {install}; or use --device cpu"
        raise BadInput(f"no CUDA device works here: {str(error).splitlines()[0]}", hint) from None
