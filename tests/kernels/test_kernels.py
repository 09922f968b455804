import random
from collections import Counter

import numpy as np
import pytest
from flint import ctx

from benchmarks.workloads import NESTED, REGRET, SCALAR, STEP_NORM
from proofcheck.certify.evaluate import Evaluator
from proofcheck.certify.judge import Outcome, judge
from proofcheck.certify.numbers import Reals, enclose
from proofcheck.kernels.backends.llvm import Llvm, host
from proofcheck.kernels.backends.reference import Reference
from proofcheck.kernels.kernel import Batch, Kernel
from proofcheck.kernels.layout import UNDEFINED_SCORE, Row, Stage
from proofcheck.kernels.prepare.prepared import Prepared
from proofcheck.search.regimes import MODERATE, plain_plan
from tests.agreement import results_at
from tests.formulas import Formulas, random_point
from tests.helpers import statement


def exact_sides(claim, point):
    with ctx.workprec(200):
        evaluator = Evaluator(claim, point, Reals(3000, ties=True), 10**6)
        return [float(enclose(evaluator.value(side))) for side in claim.goal.parts]


@pytest.mark.parametrize("seed", range(6))
def test_the_tuned_kernel_numpy_and_the_certifier_agree(seed):
    rng, outcomes = random.Random(seed), Counter()
    for _ in range(20):
        claim, dimension = Formulas(rng).statement(), rng.randint(1, 3)
        kernels = [Kernel(Prepared(claim), dimension, each, careful=seed % 2) for each in (host(), Reference())]
        for _ in range(6):
            point = random_point(rng, claim, rng.randint(0, 4), dimension)
            found = judge(claim, point)
            outcomes[found.outcome] += 1
            for results in (results_at(kernel, point) for kernel in kernels):
                context = f"{claim.goal} given {claim.hypotheses} at {point}"
                if found.outcome != Outcome.UNDECIDED:
                    assert results[Row.ADMISSIBLE] == (found.outcome != Outcome.INADMISSIBLE), context
                if found.outcome == Outcome.UNDEFINED:
                    assert results[Row.SCORE] == UNDEFINED_SCORE, context
                if found.outcome in (Outcome.HOLDS, Outcome.BREAKS):
                    assert results[[Row.LEFT, Row.RIGHT]] == pytest.approx(exact_sides(claim, point), 1e-9, 1e-9), (
                        context
                    )
                    if found.gap > 1e-6 and not seed % 2:
                        assert (results[Row.SCORE] > 0) == (found.outcome == Outcome.BREAKS), context
    assert min(outcomes[each] for each in (Outcome.HOLDS, Outcome.BREAKS, Outcome.UNDEFINED)) >= 5


@pytest.mark.parametrize("workload", [SCALAR, STEP_NORM, REGRET], ids=lambda each: each.name)
def test_the_benchmarks_peer_computes_what_the_kernel_does(workload):
    batch = workload.batch(workload.kernel(host()))
    point = batch.advance(batch.drawn(5), Stage.EXPRESS, Stage.EVALUATE)
    b1, b2, last = (
        point[slice(batch.spans[n][0], sum(batch.spans[n]))] for n in ("b1", "b2", "g" if workload.horizon else "n")
    )
    sides = workload.sides(b1, b2, last.reshape(-1, 1, workload.dimension) if workload.horizon else last)
    assert batch.results(point[:, None], Stage.EVALUATE)[[Row.LEFT, Row.RIGHT]] == pytest.approx(np.array(sides))


@pytest.mark.parametrize("backend", [Reference(), Llvm("generic", "")], ids=["numpy", "plain processor"])
def test_every_back_end_draws_the_same_points(backend):
    tuned, other = (STEP_NORM.batch(STEP_NORM.kernel(each), 5).sweep(64) for each in (host(), backend))
    assert other.numbers == tuned.numbers
    assert other.scores == pytest.approx(tuned.scores, rel=1e-4)


def test_drawn_terms_are_standard_normal_and_uncorrelated():
    batch = STEP_NORM.batch(STEP_NORM.kernel(host()), 50_000)
    terms = batch.advance(batch.drawn(0), Stage.EXPRESS, Stage.PLACE)[2:]
    moments = terms.mean(), terms.var(), (terms**4).mean() / 3, (terms[1:] * terms[:-1]).mean()
    assert moments == pytest.approx((0, 1, 1, 0), abs=0.03)


@pytest.mark.parametrize("workload", [REGRET, NESTED], ids=lambda each: each.name)
def test_steps_grow_in_proportion_to_the_horizon(workload):
    kernel = workload.kernel(host())
    assert workload.batch(kernel, 10_000).steps_per_point <= 10 * workload.batch(kernel, 1_000).steps_per_point


@pytest.mark.parametrize(
    "assume",
    [
        ["0 < b < 1", "b <= c <= sqrt(b)", "1 - 1/(x*T) < b", "x > 1"],
        ["ForAll(a[s] >= 0, (s, 1, T))", "Sum(a[s], (s, 1, T)) == 1"],
        ["ForAll(a[s+1] < a[s], (s, 1, T-1))"],
        ["ForAll(norm(g[s]) <= G, (s, 1, T))", "G > 0"],
        ["ForAll(norm(g[s]) == 1, (s, 1, T))"],
        ["Sum(a[s], (s, 1, T)) == 0", "Sum(a[s]**2, (s, 1, T)) == 1"],
        ["Abs(x*y - 1) <= 1e-9"],
    ],
)
def test_points_are_drawn_inside_the_hypotheses(assume):
    prepared = Prepared(statement("a[T] <= 1", assume, "T:int a:real[T] g:vector[T]"))
    regime = plain_plan(prepared, {"T": 20}, MODERATE, 3).regime
    assert Batch(Kernel(prepared, 3, host()), regime, {"a": 20, "g": 20}).sweep(1600).tested > 400
