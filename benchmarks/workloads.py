"""Five ordinary claims, and the same Monte Carlo search for each as a user would write it in NumPy and in Numba.

All draw from the same law: b1 uniform on (0, 1), b2 uniform on [b1, sqrt(b1)], n uniform on 1..1000, and standard
normal gradients. All compute the relative gap between the two sides and keep the largest.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from proofcheck.claims.claim import parts_of
from proofcheck.kernels.kernel import Batch, Kernel
from proofcheck.kernels.layout import Mode
from proofcheck.kernels.prepare.prepared import Prepared
from proofcheck.kernels.regime import UNIFORM, Regime
from proofcheck.read.written import read_claim

MOMENTA = ["0 < b1 < 1", "b1 <= b2 <= sqrt(b1)"]
ADAM = [
    "m[0] = 0",
    "m[t] = b1*m[t-1] + (1 - b1)*g[t]",
    "r[0] = 0",
    "r[t] = b2*r[t-1] + (1 - b2)*norm(g[t])**2",
    "z[t] = -sqrt(1 - b2**(t-1))/(1 - b1**(t-1))*m[t-1]/sqrt(r[t-1]) if r[t-1] > 0 else 0",
]


def gap(left, right):
    return (left - right) / (np.abs(left) + np.abs(right))


def scalar_sides(b1, b2, n):
    return (1 - b2**n) / (1 - b1**n) ** 2, 1 / (1 - b1**n)


def step_norm_sides(b1, b2, g):
    m, r = np.zeros(g.shape[1:]), np.zeros(len(b1))
    for latest in g:
        m = b1[:, None] * m + (1 - b1[:, None]) * latest
        r = b2 * r + (1 - b2) * (latest**2).sum(axis=1)
    return (1 - b2 ** len(g)) / (1 - b1 ** len(g)) ** 2 * (m**2).sum(axis=1) / r, 4 / (1 - b1)


def regret_sides(b1, b2, g):
    m, z = np.zeros(g.shape[1:]), np.zeros(g.shape[1:])
    r, regret = np.zeros(len(b1)), np.zeros(len(b1))
    for t, latest in enumerate(g, 1):
        regret = b1 * regret + (latest * z).sum(axis=1)
        m = b1[:, None] * m + (1 - b1[:, None]) * latest
        r = b2 * r + (1 - b2) * (latest**2).sum(axis=1)
        z = -(np.sqrt(1 - b2**t) / (1 - b1**t) / np.sqrt(r))[:, None] * m
    return regret + np.sqrt((m**2).sum(axis=1)) / (1 - b1), 3 * np.sqrt(r) / (1 - b1)


def by_coordinates_sides(b1, b2, g):
    b1, b2, m, r, total = b1[:, None], b2[:, None], np.zeros(g.shape[1:]), np.zeros(g.shape[1:]), 0.0
    for latest in g:
        m = b1 * m + (1 - b1) * latest
        r = b2 * r + (1 - b2) * latest**2
        total = total + (m**2 / np.sqrt(r)).sum(axis=1)
    return total, (len(g) * np.sqrt(r) / (1 - b2)).sum(axis=1)


def potential_sides(b1, b2, g):
    gram, total = b1[:, None, None] * np.eye(g.shape[2]), 0.0
    for latest in g:
        total = total + (latest * np.linalg.solve(gram, latest[:, :, None])[:, :, 0]).sum(axis=1)
        gram = gram + latest[:, :, None] * latest[:, None, :]
    return total, 2 * np.log(np.linalg.det(gram) / b2 ** g.shape[2])


def scalar_loop(rng, points, horizon, dimension):
    worst = -1.0
    for _ in range(points):
        b1 = rng.random()
        b2 = b1 + (np.sqrt(b1) - b1) * rng.random()
        n = 1 + np.floor(1000 * rng.random())
        left, right = (1 - b2**n) / (1 - b1**n) ** 2, 1 / (1 - b1**n)
        worst = max(worst, (left - right) / (abs(left) + abs(right)))
    return worst


def step_norm_loop(rng, points, horizon, dimension):
    worst, m = -1.0, np.zeros(dimension)
    for _ in range(points):
        b1 = rng.random()
        b2 = b1 + (np.sqrt(b1) - b1) * rng.random()
        m[:], r = 0.0, 0.0
        for _ in range(horizon):
            square = 0.0
            for k in range(dimension):
                g = rng.standard_normal()
                m[k] = b1 * m[k] + (1 - b1) * g
                square += g * g
            r = b2 * r + (1 - b2) * square
        left, right = (1 - b2**horizon) / (1 - b1**horizon) ** 2 * np.sum(m * m) / r, 4 / (1 - b1)
        worst = max(worst, (left - right) / (abs(left) + abs(right)))
    return worst


def regret_loop(rng, points, horizon, dimension):
    worst, m = -1.0, np.zeros(dimension)
    for _ in range(points):
        b1 = rng.random()
        b2 = b1 + (np.sqrt(b1) - b1) * rng.random()
        m[:], r, regret, step = 0.0, 0.0, 0.0, 0.0
        for t in range(1, horizon + 1):
            square, loss = 0.0, 0.0
            for k in range(dimension):
                g = rng.standard_normal()
                loss -= g * step * m[k]
                m[k] = b1 * m[k] + (1 - b1) * g
                square += g * g
            regret = b1 * regret + loss
            r = b2 * r + (1 - b2) * square
            step = np.sqrt(1 - b2**t) / (1 - b1**t) / np.sqrt(r)
        left, right = regret + np.sqrt(np.sum(m * m)) / (1 - b1), 3 * np.sqrt(r) / (1 - b1)
        worst = max(worst, (left - right) / (abs(left) + abs(right)))
    return worst


def by_coordinates_loop(rng, points, horizon, dimension):
    worst, m, r = -1.0, np.zeros(dimension), np.zeros(dimension)
    for _ in range(points):
        b1 = rng.random()
        b2 = b1 + (np.sqrt(b1) - b1) * rng.random()
        m[:], r[:], left = 0.0, 0.0, 0.0
        for _ in range(horizon):
            for k in range(dimension):
                g = rng.standard_normal()
                m[k] = b1 * m[k] + (1 - b1) * g
                r[k] = b2 * r[k] + (1 - b2) * g * g
                left += m[k] ** 2 / np.sqrt(r[k])
        right = horizon * np.sum(np.sqrt(r)) / (1 - b2)
        worst = max(worst, (left - right) / (abs(left) + abs(right)))
    return worst


def potential_loop(rng, points, horizon, dimension):
    """By Sherman and Morrison's update of the inverse, which the other two do not use."""
    worst, g, image = -1.0, np.zeros(dimension), np.zeros(dimension)
    for _ in range(points):
        b1 = rng.random()
        b2 = b1 + (np.sqrt(b1) - b1) * rng.random()
        inverse, left, growth = np.eye(dimension) / b1, 0.0, 1.0
        for _ in range(horizon):
            form = 0.0
            for i in range(dimension):
                g[i] = rng.standard_normal()
            for i in range(dimension):
                image[i] = 0.0
                for j in range(dimension):
                    image[i] += inverse[i, j] * g[j]
                form += g[i] * image[i]
            for i in range(dimension):
                for j in range(dimension):
                    inverse[i, j] -= image[i] * image[j] / (1 + form)
            left, growth = left + form, growth * (1 + form)
        right = 2 * np.log(growth * (b1 / b2) ** dimension)
        worst = max(worst, (left - right) / (abs(left) + abs(right)))
    return worst


@dataclass(frozen=True)
class Workload:
    name: str
    claim: dict
    sides: Callable | None
    loop: Callable | None
    horizon: int = 0
    dimension: int = 1

    @cached_property
    def statement(self):
        return parts_of(read_claim(**self.claim))[0].statement

    def kernel(self, backend):
        return Kernel(Prepared(self.statement), 1 if self.statement.has_sizes else self.dimension, backend)

    def batch(self, kernel, horizon=None):
        horizon = horizon or self.horizon
        scalars = kernel.layout.prepared.scalars
        sizes = {"T": horizon} if horizon else {}
        sizes |= {"d": self.dimension} if self.statement.has_sizes else {}
        regime = Regime(
            sizes, kernel.layout.dimension, dict.fromkeys(scalars, UNIFORM), {}, dict.fromkeys(scalars, Mode.EVEN)
        )
        return Batch(kernel, regime, {"g": horizon})

    def with_numpy(self, rng, points):
        b1 = rng.random(points)
        b2 = b1 + (np.sqrt(b1) - b1) * rng.random(points)
        if self.horizon:
            return gap(*self.sides(b1, b2, rng.standard_normal((self.horizon, points, self.dimension)))).max()
        return gap(*self.sides(b1, b2, rng.integers(1, 1001, points))).max()


def _about_adam(show):
    return {"show": show, "declare": {"T": "int", "g": "vector[T]"}, "assume": [*MOMENTA, "T >= 1"], "define": ADAM}


SCALAR = Workload(
    "scalar bound",
    {
        "show": "(1 - b2**n)/(1 - b1**n)**2 <= 1/(1 - b1**n)",
        "declare": {"n": "int"},
        "assume": [*MOMENTA, "1 <= n <= 1000"],
    },
    scalar_sides,
    scalar_loop,
)
STEP_NORM = Workload(
    "step norm, T=64, d=4", _about_adam("norm(z[T+1])**2 <= 4/(1 - b1)"), step_norm_sides, step_norm_loop, 64, 4
)
REGRET = Workload(
    "regret, T=256, d=4",
    # Against the best comparator in the unit ball.
    _about_adam("Sum(b1**(T-t)*inner(g[t], z[t]), (t, 1, T)) + norm(m[T])/(1 - b1) <= 3*sqrt(r[T])/(1 - b1)"),
    regret_sides,
    regret_loop,
    256,
    4,
)
NESTED = Workload(
    "discounted sum inside a sum, d=4",
    _about_adam("Sum(b2**(T-t)*norm(Sum(b1**(t-s)*g[s], (s, 1, t)))**2, (t, 1, T)) <= r[T]/(1 - b2)**3"),
    None,
    None,
    dimension=4,
)
_SIZED = {"declare": {"T": "int", "d": "int", "g": "vector(d)[T]"}, "assume": [*MOMENTA, "T >= 1"]}
BY_COORDINATES = Workload(
    "Adam by coordinates, T=64, d=16",
    {
        **_SIZED,
        "define": [*ADAM[:3], "r[t] = b2*r[t-1] + (1 - b2)*g[t]**2"],
        "show": "Sum(Sum(m[t][i]**2/sqrt(r[t][i]), (i, 1, d)), (t, 1, T)) <= T*norm(sqrt(r[T]), 1)/(1 - b2)",
    },
    by_coordinates_sides,
    by_coordinates_loop,
    64,
    16,
)
POTENTIAL = Workload(
    "elliptical potential, T=64, d=4",
    {
        **_SIZED,
        "define": ["V[0] = b1*eye(d)", "V[t] = V[t-1] + outer(g[t], g[t])"],
        "show": "Sum(norm(g[t], inv(V[t-1]))**2, (t, 1, T)) <= 2*log(det(V[T])/b2**d)",
    },
    potential_sides,
    potential_loop,
    64,
    4,
)
WORKLOADS = (SCALAR, STEP_NORM, REGRET, BY_COORDINATES, POTENTIAL)
