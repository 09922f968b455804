"""The CUDA back end on a machine with no GPU."""

import ctypes
import shutil
import subprocess
from types import SimpleNamespace

import numpy as np
import pytest

from proofcheck.kernels.backends.cuda import Cuda

SHIM = """
#include <math.h>
#include <string.h>
#define __device__
#define __global__
static struct { int x; } blockIdx, threadIdx, blockDim, gridDim;
template <class To, class From> To bits(From x) { To y; memcpy(&y, &x, sizeof y); return y; }
#define __longlong_as_double bits<double, long long>
#define __double_as_longlong bits<long long, double>
#define __uint_as_float bits<float, unsigned>
#define __float_as_uint bits<unsigned, float>
extern "C" void entry(const double*, double*, long long);
extern "C" void launch(int grid, int block, const double* settings, double* memory, long long lanes) {
  gridDim.x = grid, blockDim.x = block;
  for (blockIdx.x = 0; blockIdx.x < grid; blockIdx.x++)
    for (threadIdx.x = 0; threadIdx.x < block; threadIdx.x++) entry(settings, memory, lanes);
}
"""


def emulated_cuda(folder):
    """With g++ and NumPy in CuPy's place."""
    if shutil.which("g++") is None:
        pytest.skip("g++ is not installed")

    def raw_kernel(text, name):
        library = folder / f"{len(list(folder.iterdir()))}.so"
        subprocess.run(
            ["g++", "-shared", "-fPIC", "-xc++", "-", "-o", library], input=SHIM + text, text=True, check=True
        )
        launch = ctypes.CDLL(library).launch
        launch.argtypes = [ctypes.c_int, ctypes.c_int, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_int64]
        return lambda grid, block, given: launch(*grid, *block, given[0].ctypes.data, given[1].ctypes.data, given[2])

    arrays = {"asarray": np.asarray, "asnumpy": np.asarray, "empty": lambda shape: np.full(shape, 1e99)}
    return Cuda(SimpleNamespace(RawKernel=raw_kernel, random=np.random, **arrays))
