"""Our proof of Theorem 5.3 in expectation: beta-FTRL with beta = 1 - 1/T and eta = D = kappa*(1 - beta)."""

import beta_ftrl_regret
import lemma_5_2
import theorem_5_1
from ftrl_conversion import (
    coefficient,
    f,
    gain,
    ours,
    per_path,
    rho,
    scatter,
    signs,
    small_gradient,
    step,
    substituted,
    xi,
    z,
)

from proofcheck import (
    E,
    Eq,
    ForAll,
    Sum,
    cite,
    defined,
    functions,
    grad,
    infimum,
    inner,
    integers,
    lipschitz,
    norm,
    reals,
    sqrt,
    vectors,
)
from proofcheck.optimizers import Conversion, beta_ftrl

G, sigma, Delta, lam, kappa = reals("G sigma Delta lambda kappa")
T, t, n, s = integers("T t n s")
F, x0 = functions("F"), vectors("x_0")
b, D, g = defined("beta D g")
rounds, ends, a_round = (t, 1, T), (n, 1, T), [1 <= n, n <= T]
root, spread = sqrt(1 - b**T), sigma * sqrt((1 - b**T) / (1 - b))
gap, drift, last = (1 - b) * Delta / ((1 - b**T) * b * D), (1 - b) ** 1.5 * T / (root * b), sqrt(1 - b) / root


def inequality_1(Delta):
    regret = 4 * D * (G + sigma) * sqrt((1 - b**T) / (1 - b))
    return theorem_5_1.bound(Delta, regret, regret, 1.5, b, D)


tuned = ours.section(define=[Eq(b, 1 - 1 / T), Eq(D, kappa * (1 - b))])
long = tuned.section(assume=T >= 2)
rate = long.claim(
    "rate",
    coefficient(b) <= 24 / sqrt(T),
    hints=[lemma_5_2.first, root >= 0.794, drift <= 2.6 / sqrt(T), last <= 1.3 / sqrt(T)],
    ours=True,
)
fixed_error = long.claim(
    "gap", gap <= 4 * Delta / kappa, assume=[Delta >= 0, kappa > 0], hints=[lemma_5_2.first, b**T <= 0.5], ours=True
)
total, gradient, variance = reals("total gradient variance")
added_up = long.claim(
    "added-up",
    total <= 12 * kappa**2 * lam + 4 * Delta / kappa + 24 * (G + sigma) / sqrt(T),
    assume=[
        [lam > 0, kappa > 0, Delta >= 0, G >= 0, sigma >= 0],
        [Eq(total, gradient + lam * variance), gradient <= inequality_1(Delta), variance <= 2 * kappa**2],
    ],
    hints=[substituted, rate, fixed_error, coefficient(b) * (G + sigma) <= 24 / sqrt(T) * (G + sigma)],
    ours=True,
)

learner = beta_ftrl(g, eta=D, beta=b, D=D)
run = Conversion(learner, F, x_0=x0, T=T, sigma=sigma, beta=b)
running = long.section(define=run.define, assume=[run.assume, lipschitz(F, G), kappa > 0])
as_run = [Eq(f[t], grad(F, run.x[t])), Eq(xi[t], run.xi[t]), Eq(z[t], learner.z[t]), Eq(Delta, run.Delta)]
rise, slope = E(F(run.x[t]) - F(run.x[t - 1])), E(inner(g[t], learner.z[t]))
one_round = running.section(assume=[1 <= t, t <= T])
exact = one_round.claim("by-parts", Eq(rise, E(inner(grad(F, run.x[t]), learner.z[t]))), ours=True)
unbiased = one_round.claim("unbiased", Eq(E(inner(run.xi[t], learner.z[t])), 0), ours=True)
by_parts = one_round.claim("round", Eq(rise, slope), hints=[exact, unbiased], ours=True)
every_round = running.claim("rounds", ForAll(Eq(rise, slope), rounds), hints=cite(by_parts, over=rounds), ours=True)
progress = running.claim("progress", -run.Delta <= Sum(rise, rounds), hints=infimum(F) <= E(F(run.x[T])), ours=True)
run_noise = theorem_5_1.discounted_sum(run.xi[s], n, b)
quiet = running.claim(
    "noise",
    E(norm(run_noise)) <= spread,
    assume=a_round,
    hints=[
        Eq(E(norm(run_noise) ** 2), Sum(b ** (2 * n - 2 * s) * E(norm(run.xi[s]) ** 2), (s, 1, n))),
        cite(theorem_5_1.from_variances, Eq(xi[t], run.xi[t])),
    ],
    ours=True,
)
run_gradient = E(norm(run.discounted_mean(lambda s: grad(F, run.x[s]), T)))
near_stationary = running.claim(
    "run-gradient",
    run_gradient <= inequality_1(run.Delta),
    # The facts about the learner's steps come last, since their normal forms would slow down the other hints.
    hints=[
        [G >= 0, ForAll(norm(grad(F, run.x[t])) <= G, rounds), cite(signs, *as_run[:2])],
        [cite(quiet, over=ends), progress, every_round],
        cite(beta_ftrl_regret.regret_bound, Eq(beta_ftrl_regret.v[t], g[t])),
        cite(small_gradient, *as_run, Eq(gain[t], rise)),
    ],
    ours=True,
)
in_ball = one_round.claim("in-ball", norm(learner.z[t]) <= D, ours=True)
run_scatter, squared_scalings = scatter(run.x, run.average[T], b), T * D**2 * Sum(run.rho[t] ** 2, rounds)
small_variance = running.claim(
    "run-variance",
    E(run_scatter) <= 2 * kappa**2,
    hints=[
        [cite(in_ball, over=rounds), cite(per_path, Eq(rho[t], run.rho[t]), Eq(step[t], learner.z[t]))],
        [E(run_scatter) <= E(squared_scalings), Eq(E(squared_scalings), 2 * kappa**2)],
    ],
    ours=True,
)
hints = [
    [T >= 2, G >= 0, run.Delta >= 0, lemma_5_2.first, b**T <= 0.5, near_stationary, small_variance],
    cite(
        added_up,
        *[Eq(total, E(run.stationarity(T, lam))), Eq(gradient, run_gradient), Eq(variance, E(run_scatter))],
        Eq(Delta, run.Delta),
    ),
]
