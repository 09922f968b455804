"""Each system against a plain loop, written from the paper's formula with NumPy alone."""

import runpy
from itertools import pairwise

import numpy as np
import pytest
from numpy.linalg import norm as length
from numpy.testing import assert_allclose
from scipy.optimize import minimize

import proofcheck as pc
from proofcheck import BadInput, Claim, E, defined, functions, grad, inner, integers, norm, reals, vectors
from proofcheck import optimizers as op
from proofcheck.claims.claim import parts_of
from proofcheck.meter import SECOND
from proofcheck.optimizers import Conversion, Descent, Segments, evaluate
from proofcheck.search.models.model_search import ModelSearch
from tests.helpers import ROOT

T, N, t = integers("T N t")
v, u, x0, a = vectors("v", length=T), *vectors("u x_0 a")
eta, b1, b2, D, eps = reals("eta beta_1 beta_2 D epsilon")
ends = integers("ends", length=N)
F, g = functions("F"), defined("g")

ETA, B1, B2, RADIUS, EPS = 0.7, 0.8, 0.9, 0.6, 0.01
PARAMETERS = {eta: ETA, b1: B1, b2: B2, D: RADIUS, eps: EPS}
RNG = np.random.default_rng(0)
LOSSES = RNG.normal(0.3, 1, (12, 3)) * np.array([0, 1, 3, 1, 0, 0, 1, 0.1, 0.1, 0.1, 1, 1])[:, None]
NOISE, SCALINGS = RNG.normal(size=(2, 12, 3)), RNG.exponential(size=(2, 12))
START, SLANT = RNG.normal(size=(2, 3))


def ages(past):
    return np.arange(len(past))[::-1]


# An FTRL learner minimises |z|**2/(2*alpha) + <cost, z> on a ball. Each of these gives cost, alpha and the radius.
def scale_free(past):
    return past.sum(0), ETA / np.sqrt((past**2).sum()), RADIUS


def discounted(past):
    return scale_free(past * B1 ** -np.arange(1.0, len(past) + 1)[:, None])


def unclipped(past):
    return (1 - B1) * B1 ** ages(past) @ past, ETA / np.sqrt((1 - B2) * B2 ** ages(past) @ (past**2).sum(1)), np.inf


def skipping(past):
    return unclipped(past[past.any(axis=1)])


def corrected(past):
    cost, alpha, radius = unclipped(past)
    return cost, alpha * np.sqrt(1 - B2 ** len(past)) / (1 - B1 ** len(past)), radius


def closed_form(problem):
    def step(past):
        if not past.any():
            return np.zeros(past.shape[1])
        cost, alpha, radius = problem(past)
        return -alpha * cost * min(1, radius / length(alpha * cost))

    return step


def textbook(method, past):
    """The last step of the usual recursion, with one second moment for the whole vector."""
    step = m = np.zeros(past.shape[1])
    second = largest = 0.0
    for count, loss in enumerate(past, 1):
        m = B1 * m + (1 if method == "momentum" else 1 - B1) * loss
        second = second + loss @ loss if method == "adagrad" else B2 * second + (1 - B2) * loss @ loss
        largest = max(largest, second)
        step = {
            "gradient_descent": loss,
            "momentum": m,
            "adagrad": loss / (np.sqrt(second) + EPS),
            "adam": m / (1 - B1**count) / (np.sqrt(second / (1 - B2**count)) + EPS),
            "amsgrad": m / (np.sqrt(largest) + EPS),
        }[method]
    return -ETA * step


MOMENTA = {"beta_1": b1, "beta_2": b2}
FTRL = {
    "scale-free": (op.scale_free_ftrl, {"D": D}, scale_free),
    "beta": (op.beta_ftrl, {"beta": b1, "D": D}, discounted),
    "clip-free": (op.clip_free_ftrl, MOMENTA, skipping),
    "clip-free-formula": (op.clip_free_ftrl, {**MOMENTA, "skip_zero_losses": False}, unclipped),
    "adam-ftrl": (op.adam_ftrl, MOMENTA, corrected),
}
OTHERS = {
    "gradient_descent": {},
    "momentum": {"beta": b1},
    "adagrad": {"epsilon": eps},
    "adam": {**MOMENTA, "epsilon": eps},
    "amsgrad": {**MOMENTA, "epsilon": eps},
}
LEARNERS = {name: (make, options, closed_form(problem)) for name, (make, options, problem) in FTRL.items()} | {
    name: (getattr(op, name), options, lambda past, name=name: textbook(name, past)) for name, options in OTHERS.items()
}


def learner_of(key, losses=v, **more):
    make, options, _ = LEARNERS[key]
    return make(losses, eta=eta, **options, **more)


def plays(learner, losses=LOSSES):
    return evaluate(learner.z[t], {v: losses, **PARAMETERS}, define=learner.define, over=(t, 1, T + 1))


@pytest.mark.parametrize("key", LEARNERS)
def test_a_learner_plays_what_a_plain_loop_does(key):
    assert_allclose(plays(learner_of(key)), [LEARNERS[key][2](LOSSES[:n]) for n in range(13)], atol=1e-12)


@pytest.mark.parametrize("key", FTRL)
def test_a_closed_form_is_the_argmin(key):
    played = plays(learner_of(key))
    for n in (2, 4, 6, 12):
        cost, alpha, radius = FTRL[key][2](LOSSES[:n])
        ball = [{"type": "ineq", "fun": lambda z, r=radius: r**2 - z @ z}] if radius < np.inf else []
        best = minimize(lambda z, c=alpha * cost: z @ z / 2 + c @ z, np.zeros(3), constraints=ball, tol=1e-12)
        assert_allclose(played[n], best.x, atol=1e-5)


def test_adam_ftrl_in_one_dimension_is_textbook_adam():
    m = second = 0.0
    steps = [0.0]
    for count, loss in enumerate(LOSSES[1:, 0], 1):
        m, second = B1 * m + (1 - B1) * loss, B2 * second + (1 - B2) * loss**2
        steps.append(-ETA * m / (1 - B1**count) / np.sqrt(second / (1 - B2**count)))
    assert_allclose(plays(learner_of("adam-ftrl"), LOSSES[1:, :1])[:, 0], steps)


def test_beta_ftrl_does_not_overflow_on_a_long_run():
    assert_allclose(plays(learner_of("beta"), np.ones((5000, 1)))[-1], [-RADIUS])


def test_two_learners_and_names_like_their_indices_do_not_clash():
    s, k, rate = reals("s k t")
    one, other = op.amsgrad(v, eta=rate, beta_1=s, beta_2=k, epsilon=eps), learner_of("amsgrad", name="w")
    values = {v: LOSSES, rate: ETA, s: B1, k: B2, **PARAMETERS}
    both = evaluate(one.z[T] + other.z[T], values, define=[one.define, other.define])
    assert_allclose(both, 2 * textbook("amsgrad", LOSSES[:-1]))


@pytest.mark.parametrize("beta", [None, B1])
def test_static_discounted_and_shifting_regret(beta):
    learner, segments, comparators = op.any_learner(v, T=T), Segments(ends, T=T), vectors("w", length=N)
    values = {v: LOSSES, learner.z: NOISE[0], u: START, ends: [3, 8, 12], comparators: NOISE[1, :3]}

    def expected(against, last):
        return sum((beta or 1) ** (last - 1 - s) * LOSSES[s] @ (NOISE[0, s] - against[s]) for s in range(last))

    each_round = evaluate(op.regret(learner, u, t, beta=beta), values, over=(t, 1, T))
    assert_allclose(each_round, [expected([START] * 12, n) for n in range(1, 13)])
    shifting = evaluate(op.shifting_regret(learner, comparators, segments, beta=beta), values, define=segments.define)
    assert_allclose(shifting, expected(np.repeat(NOISE[1, :3], [2, 5, 5], axis=0), 12))


def objective(x):
    return abs(norm(x) - 1) + pc.sin(inner(a, x))


def slope(x):
    return np.sign(length(x) - 1) * x / length(x) + np.cos(SLANT @ x) * SLANT


def walk(step, noise, scalings):
    x, path, losses = START, [], np.empty((0, 3))
    for xi, rho in zip(noise, scalings, strict=True):
        path.append(x := x + rho * step(losses))
        losses = np.vstack([losses, slope(x) + xi])
    return np.array(path)


def on_paths(term, run, **more):
    values = {F: objective, a: SLANT, x0: START, run.xi: NOISE, "rho_x": SCALINGS, **PARAMETERS}
    return evaluate(term, values, define=run.define, **more)


@pytest.mark.parametrize("key", LEARNERS)
def test_any_learner_runs_inside_the_conversion(key):
    run = Conversion(learner_of(key, g), F, x_0=x0, T=T, sigma=1, beta=b1)
    expected = [walk(LEARNERS[key][2], *each) for each in zip(NOISE, SCALINGS, strict=True)]
    assert_allclose(on_paths(run.x[t], run, over=(t, 1, T)), expected, rtol=1e-8)


def test_a_descent_does_not_scale_its_steps():
    run = Descent(learner_of("momentum", g), F, x_0=x0, T=T, sigma=1)
    assert_allclose(on_paths(run.x[T], run)[1], walk(LEARNERS["momentum"][2], NOISE[1], np.ones(12))[-1])


def test_the_outputs_of_the_conversion():
    run = Conversion(learner_of("beta", g), F, x_0=x0, T=T, sigma=1, beta=b1)
    path = walk(LEARNERS["beta"][2], NOISE[0], SCALINGS[0])
    averages, bounds = [], []
    for n in range(1, 13):
        weights = B1 ** ages(path[:n]) / (B1 ** ages(path[:n])).sum()
        averages.append(weights @ path[:n])
        mean_slope = weights @ [slope(x) for x in path[:n]]
        bounds.append(length(mean_slope) + 2 * weights @ ((path[:n] - averages[-1]) ** 2).sum(1))
    law = np.array([(1 - B1**n) / 12 for n in range(1, 12)] + [(1 - B1**12) / (1 - B1) / 12])
    assert law.sum() == pytest.approx(1)
    assert_allclose(evaluate(run.chance(t), {T: 12, b1: B1}, over=(t, 1, T)), law)
    assert_allclose(on_paths(run.average[t], run, over=(t, 1, T))[0], averages)
    assert_allclose(on_paths(run.stationarity(t, 2), run, over=(t, 1, T))[0], bounds)
    assert_allclose(on_paths(run.output_mean(lambda n: run.stationarity(n, 2)), run)[0], law @ bounds)
    assert_allclose(on_paths(run.comparator(T, D), run)[0], -RADIUS * mean_slope / length(mean_slope))


@pytest.mark.parametrize("gap", [0.001, 50.0])
def test_the_tuning(gap):
    chosen = op.tuning(epsilon=eps, lambda_=2, Delta=gap, G=3, sigma=1, c_0=1.5, c_1=0.25)
    horizon = max(8 * gap * 2**0.5 * 16 * 0.5**-3.5, 4 * 1.5 * 1.5**0.5 * 16 * 0.5**-2)
    expected = [horizon, 1 - 0.25 / 16, 0.25 / 16 / 8 * 2**-0.5 * 0.5**0.5]
    assert_allclose([evaluate(each, {eps: 0.5}) for each in chosen], expected)


@pytest.mark.parametrize("is_whole", [True, False])
def test_the_shift_complexity_at_each_round(is_whole):
    def expected(now):
        starts = [each for each in (1, 3, 4, 9) if each < now + is_whole]
        earlier = pairwise(starts)
        total = sum(B1 ** (now - end + 1) * np.sqrt(1 - B1 ** (end - start)) for start, end in earlier)
        return total + np.sqrt(1 - B1 ** (now - starts[-1] + is_whole))

    segments, values = Segments(ends, T=T, counts_last_round=is_whole), {ends: [3, 4, 9, 12], T: 12, b1: B1}
    found = evaluate(segments.complexity(b1, t), values, define=segments.define, over=(t, 2, T))
    assert_allclose(found, [expected(now) for now in range(2, 13)])
    assert_allclose(evaluate(segments.complexity(b1), values, define=segments.define), expected(12))


def test_the_hypotheses_of_an_environment():
    segments, mu, c = Segments(ends, T=T), vectors("mu", length=T), reals("c")
    means = np.array([[1.0], [1.0], [2.0], [2.0]])

    def holds(conditions, *tried):
        truth = pc.Min(*(pc.If(each, 1, 0) for each in conditions))
        return [evaluate(truth, {mu: means, T: 4, b1: 0.5, **each}, define=segments.define) for each in tried]

    partitions = [{ends: each} for each in ([4], [3, 4], [2, 3, 4, 4], [1, 4], [3, 3, 4], [5, 4], [2, 3])]
    assert holds(segments.assume, *partitions) == [1, 1, 1, 0, 0, 0, 0]
    assert holds([segments.static(lambda s: mu[s])], *partitions[:3]) == [0, 1, 1]
    assert_allclose(evaluate(op.nsnr(mu[t], 1), {mu: means}, over=(t, 1, T)), [0.5, 0.5, 0.8, 0.8])
    assert holds([op.nsnr_at_most(c, b1, lambda s: mu[s], lambda s: 1, T=T)], {c: 1.59}, {c: 1.61}) == [0, 1]
    # One round each and then a long segment: c_t peaks at 1.237 in round 3, and c_T is 1.131.
    peaked = {ends: [2, 3, 4], T: 4, b1: 0.5, c: 1.235}
    assert holds([segments.complexity_at_most(c, b1)], peaked) == [1]
    assert holds([segments.complexity_at_most(c, b1, every_round=True)], peaked) == [0]


@pytest.mark.parametrize(
    "formula",
    [
        lambda x: pc.Sum(pc.log(1 + pc.exp(-inner(v[t], x))) / t, (t, 1, T)) + norm(x) ** 3,
        lambda x: pc.Max(inner(a, x), 0, -norm(x)) * pc.Min(pc.tanh(norm(x)), 2) + 2 ** pc.cos(inner(x, x)),
        lambda x: inner(a, pc.clip(x * pc.atan(norm(x)), 0.1) + x / pc.sqrt(1 + norm(x))),
        lambda x: pc.tan(norm(x)) + pc.sinh(norm(x)) / pc.cosh(inner(a, x)) + pc.floor(norm(x)),
        lambda x: 3,
    ],
)
def test_a_gradient_agrees_with_finite_differences(formula):
    x = vectors("x", random=True)
    values = {F: formula, v: LOSSES, a: SLANT}
    up, down = (evaluate(F(x) + 0 * norm(x), {**values, x: START + step * np.eye(3)}) for step in (1e-6, -1e-6))
    assert_allclose(evaluate(grad(F, x), {**values, x: START}), (up - down) / 2e-6, atol=1e-6)


def test_what_is_undefined_is_nan():
    found = evaluate(1 / norm(v[t]), {"v": [[0.0], [2.0]]}, over=(t, 0, 3))
    assert_allclose(found, [np.nan, np.nan, 0.5, np.nan])


@pytest.mark.parametrize(
    ("term", "values", "message"),
    [
        (eta * v[1], {v: LOSSES}, "no value is given for eta"),
        (learner_of("beta").z[1], {}, "not a sequence"),
        (v[1], {v: LOSSES[0]}, r"shape \(T, d\)"),
        (v[1], {v: NOISE}, r"shape \(T, d\)"),
        (v[1], {v: LOSSES, T: 5}, "12 terms"),
        (v[1], {v: [[1], [2, 3]]}, "regular array"),
        (v[1] + u, {v: LOSSES, u: [1, 2]}, "dimension"),
        (v[1], {v[1]: [1]}, "not a name"),
        (eta, {eta: np.nan}, "not finite"),
        (eta, {eta: 1j}, "not a real number"),
        (T, {T: 1.5}, "integer"),
        (eta > 0, {eta: 1}, "condition"),
        (F(u), {u: START}, "no formula is given for F"),
        (F(u), {u: START, F: np.linalg.norm}, "formula"),
        (E(reals("X", random=True)), {"X": [1, 2]}, "average over paths"),
    ],
)
def test_bad_data_is_refused(term, values, message):
    with pytest.raises(BadInput, match=message):
        evaluate(term, values)


def test_a_conversion_refuses_losses_that_are_already_free():
    with pytest.raises(BadInput, match="defined"):
        Conversion(learner_of("beta"), F, x_0=x0, T=T, sigma=1, beta=b1)


@pytest.mark.slow
def test_an_arbitrary_learner_cannot_see_the_coming_noise():
    learner = op.any_learner(g, T=T)
    run = Descent(learner, F, x_0=x0, T=T, sigma=1)

    def search(noise):
        claim = Claim("c", define=run.define, assume=run.assume, show=E(inner(learner.z[2], noise)) <= 0)
        search = ModelSearch(parts_of(claim)[0].statement, seed=0)
        search.run(SECOND / 10)
        return search.checks

    assert search(run.xi[1]).witnesses
    coming = search(run.xi[2])
    assert coming.example is not None and not coming.witnesses


@pytest.mark.slow
def test_the_example_draws_its_picture(tmp_path):
    curves = runpy.run_path(str(ROOT / "examples" / "conversion.py"))["main"](40, tmp_path / "picture.png")
    assert (tmp_path / "picture.png").read_bytes().startswith(b"\x89PNG")
    assert len(curves) == 4 and all(np.isfinite(each).all() for own in curves.values() for each in own)
