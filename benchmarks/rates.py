"""An exact proof of a tight rate, beside PEPit's estimate of it in floats. Each is a whole process.

python -m benchmarks.rates
"""

import os
import statistics
import subprocess
import sys
import tempfile

from .labelled import labelled
from .timing import seconds

_CONVEX = "unconstrained_convex_minimization"
# For each claim, PEPit's example, its arguments, and the claim's constant where L = 1 or as the claim has it.
_PEERS = {
    "descent-five-steps": (_CONVEX, "gradient_descent(L=1, gamma=1, n=5", 1 / 22),
    "descent-half-steps": (_CONVEX, "gradient_descent(L=1, gamma=0.5, n=4", 1 / 10),
    "descent-long-step": (_CONVEX, "gradient_descent(L=1, gamma=1.5, n=1", 1 / 8),
    "descent-any-step-twice": (_CONVEX, "gradient_descent(L=1, gamma=0.5, n=2", 1 / 6),
    "momentum-four-steps": (_CONVEX, "accelerated_gradient_convex_simplified(mu=0, L=1, n=4", 1 / 21),
    "proximal-point": (_CONVEX, "proximal_point(gamma=1, n=3", 1 / 12),
    "least-gradient": ("nonconvex_optimization", "gradient_descent(L=1, gamma=1, n=4", 1 / 3),
    "best-step-contracts": ("tutorials", "gradient_descent_contraction(L=9, mu=1, gamma=0.2, n=1", 16 / 25),
}
_ROUNDS = 3


def _run(*arguments, folder):
    environment = {**os.environ, "PROOFCHECK_CACHE": folder}
    return subprocess.run(
        [sys.executable, *arguments], env=environment, capture_output=True, text=True, check=True
    ).stdout


def _ours(written, folder):
    options = [part for key in ("assume", "define") for each in written[key] for part in (f"--{key}", each)]
    options += [part for name, type in written["declare"].items() for part in ("--declare", f"{name}:{type}")]
    assert _run("-m", "proofcheck", "try", written["show"], *options, "--fresh", folder=folder).startswith("proved")


def _theirs(package, call, constant, folder):
    program = f"from PEPit.examples.{package} import *; print(wc_{call}, verbose=-1)[0])"
    assert abs(float(_run("-c", program, folder=folder).split()[-1]) / constant - 1) < 1e-2


def main():
    ratios = []
    with tempfile.TemporaryDirectory() as folder:
        for claim in (each for each in labelled("rates") if each.id in _PEERS):
            runs = (lambda c=claim: _ours(c.written, folder), lambda c=claim: _theirs(*_PEERS[c.id], folder))
            ours, theirs = map(min, zip(*([seconds(each) for each in runs] for _ in range(_ROUNDS)), strict=True))
            ratios.append(ours / theirs)
            print(f"{claim.id:26} {ours:5.2f} s, PEPit {theirs:5.2f} s, ratio {ratios[-1]:.2f}", flush=True)
    print(f"The median ratio is {statistics.median(ratios):.2f}.")


if __name__ == "__main__":
    main()
