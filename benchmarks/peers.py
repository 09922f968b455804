"""How each peer looks for a counterexample, set up as a competent user would. Each says whether it reports one."""

import time
from contextlib import suppress
from itertools import count, product

import numpy as np
import z3
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st
from scipy.optimize import differential_evolution

from proofcheck.core.types import Type
from proofcheck.engine.decide import decide
from proofcheck.engine.job import Job
from proofcheck.kernels.prepare.prepared import Prepared
from proofcheck.verdicts import Verdict

from .unrolled import FAILURES, Floats, Unrolled, Z3Terms

TOLERANCE = 1e-9  # without one, floats "refute" almost every tight claim
LENGTHS = (1, 2, 3, 5, 8, 16, 40)


class Finished(BaseException):
    pass


def filled(statement, numbers, sizes, dimension, draw):
    unrolled = Unrolled(statement, numbers)
    unrolled.point.update(sizes)

    def one(kind):
        return np.array([draw(Type.REAL) for _ in range(dimension)]) if kind == Type.VECTOR else draw(kind)

    for each in sorted(statement.variables.values(), key=lambda each: each.length is not None):
        if each.length is not None:
            unrolled.point[each.name] = [one(each.type) for _ in range(unrolled.value(each.length))]
        elif each.name not in sizes:
            unrolled.point[each.name] = one(each.type)
    return unrolled


def margin(statement, unrolled):
    """Negative at a counterexample, and above 1 outside the hypotheses."""
    try:
        misses = [(-unrolled.value(each), "==" in str(each)) for each in statement.hypotheses]
        shortfall = sum(miss for miss, is_equality in misses if miss > (TOLERANCE if is_equality else 0))
        value = 2 + shortfall if shortfall else unrolled.value(statement.goal)
    except FAILURES:
        return 100.0
    is_strict = statement.goal.op in ("<", ">", "!=")
    return 100.0 if np.isnan(value) else value + (0 if is_strict else TOLERANCE)


def shapes(statement):
    names = Prepared(statement).sizes
    for length, dimension in product(LENGTHS if names else [0], (1, 3) if statement.has_vectors else [1]):
        yield dict.fromkeys(names, length), dimension


def with_hypothesis(statement, deadline):
    sizes = Prepared(statement).sizes
    reals = st.floats(0, 1) | st.floats(-10, 10) | st.floats(allow_nan=False, allow_infinity=False)

    @seed(0)
    @settings(
        max_examples=10**9,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
        phases=[Phase.generate],
    )
    @given(st.data())
    def holds(data):
        chosen, dimension = {name: data.draw(st.integers(0, 40)) for name in sizes}, data.draw(st.integers(1, 4))
        unrolled = filled(
            statement,
            Floats(),
            chosen,
            dimension,
            lambda kind: data.draw(st.integers(-(10**9), 10**9) if kind == Type.INT else reals),
        )
        if (is_broken := margin(statement, unrolled) < 0) or time.monotonic() > deadline:
            raise Finished(is_broken)

    try:
        holds()
    except Finished as finished:
        return bool(finished.args[0])
    return False


def with_scipy(statement, deadline):
    def objective(x, sizes, dimension):
        numbers = iter(np.sinh(x).tolist())
        unrolled = filled(
            statement,
            Floats(),
            sizes,
            dimension,
            lambda kind: round(next(numbers)) if kind == Type.INT else next(numbers),
        )
        if (value := margin(statement, unrolled)) < 0 or time.monotonic() > deadline:
            raise Finished(value < 0)
        return value

    try:
        for restart in count():
            for sizes, dimension in shapes(statement):
                drawn = []
                filled(statement, Floats(), sizes, dimension, lambda kind, drawn=drawn: drawn.append(kind) or 0)
                bounds = [(-4 * (1 + restart % 4), 4 * (1 + restart % 4))] * max(1, len(drawn))
                differential_evolution(
                    objective,
                    bounds,
                    (sizes, dimension),
                    maxiter=60 + 100 * restart,
                    popsize=8,
                    rng=restart,
                    polish=False,
                )
    except Finished as finished:
        return bool(finished.args[0])


def with_z3(statement, deadline):
    for sizes, dimension in shapes(statement):
        with suppress(z3.Z3Exception, *FAILURES):
            terms = Z3Terms()
            unrolled = filled(
                statement,
                terms,
                sizes,
                dimension,
                lambda kind: z3.ToReal(z3.FreshInt()) if kind == Type.INT else z3.FreshReal(),
            )
            solver = z3.Solver()
            solver.add(*map(unrolled.value, statement.hypotheses), z3.Not(unrolled.value(statement.goal)))
            solver.add(*terms.facts)
            solver.set(timeout=max(1, int(1000 * (deadline - time.monotonic()) / (2 if sizes else 1))))
            if solver.check() == z3.sat:
                return True
    return False


def with_proofcheck(statement, deadline):
    return decide(Job(statement, budget=deadline - time.monotonic())).verdict == Verdict.REFUTED


PEERS = {
    "proofcheck": with_proofcheck,
    "Hypothesis": with_hypothesis,
    "SciPy's differential evolution": with_scipy,
    "Z3": with_z3,
}


def attempt(request):
    peer, statement, seconds = request
    with np.errstate(all="ignore"):
        return PEERS[peer](statement, time.monotonic() + seconds)
