"""The CUDA back end on a machine with no GPU."""

import ctypes
import shutil
import subprocess
import weakref
from types import SimpleNamespace

import numpy as np
import pytest

from proofcheck.kernels.backends.cuda import Cuda
from proofcheck.kernels.card import Card
from proofcheck.kernels.populations import GROUP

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

FAST = ("-O2", "-march=native", "-fno-math-errno")  # slower to compile


class EmulatedCupy:
    """With g++ and NumPy in CuPy's place. `held` is the bytes that CuPy's pool would hold."""

    random, asnumpy, zeros = np.random, staticmethod(np.asarray), staticmethod(np.zeros)

    def __init__(self, folder, options):
        self._folder, self._options = folder, options
        self.held = self.most_held = self._in_use = self.compilations = 0
        card = SimpleNamespace(id=0, pci_bus_id="0000:00:00.0", mem_info=(80 * 2**30,) * 2)
        runtime = SimpleNamespace(getDeviceProperties=lambda _: {"name": b"emulator"})
        self.cuda = SimpleNamespace(Device=lambda: card, runtime=runtime)

    def RawKernel(self, text, name):
        library = self._folder / f"{len(list(self._folder.iterdir()))}.so"
        command = ["g++", *self._options, "-shared", "-fPIC", "-xc++", "-", "-o", library]

        def kernel(grid, block, given):
            settings, memory, lanes = given
            assert settings.flags.c_contiguous and memory.flags.c_contiguous  # CuPy passes only the address
            kernel.launch(*grid, *block, settings.ctypes.data, memory.ctypes.data, lanes)

        def compile():
            self.compilations += 1
            subprocess.run(command, input=SHIM + text, text=True, check=True)
            kernel.launch = ctypes.CDLL(library).launch
            kernel.launch.argtypes = [ctypes.c_int, ctypes.c_int, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_int64]

        kernel.compile = compile
        return kernel

    def asarray(self, array, blocking=False):
        return np.asarray(array)

    def empty(self, shape):
        array = np.full(shape, 1e99)
        self._count(array.nbytes)
        weakref.finalize(array, self._count, -array.nbytes)
        return array

    def _count(self, change):
        self._in_use += change
        self.held = max(self.held, self._in_use)
        self.most_held = max(self.most_held, self.held)

    def get_default_memory_pool(self):
        return SimpleNamespace(free_all_blocks=lambda: setattr(self, "held", self._in_use))


def emulated_cuda(folder, options=()):
    if shutil.which("g++") is None:
        pytest.skip("g++ is not installed")
    return Cuda(EmulatedCupy(folder, options))


def emulated_card(folder, options=()):
    """It has 1/64 of a real card's lanes. A step on all of them counts as 30 ns, which is 1.4 times a core's speed."""
    card = Card(emulated_cuda(folder, options), most_lanes=GROUP)
    card.work_per_step = 0.03
    return card
