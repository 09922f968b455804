"""Theorem 5.1 and its proof: the discounted mean gradient of Algorithm 1, for any learner.

The statement is about the whole run. The steps need only its gradients f[t], which are any random vectors there, and
its noise xi[t] = g[t] - f[t]. Their counterexamples have a fixed gradient, as for a learner that stays at x_0.
"""

from _paper import paper

from proofcheck import (
    Chain,
    E,
    Eq,
    Exponential,
    ForAll,
    Sum,
    cite,
    defined,
    drawn,
    functions,
    grad,
    infimum,
    inner,
    integers,
    lipschitz,
    martingale_difference,
    norm,
    reals,
    sqrt,
    vectors,
)
from proofcheck.optimizers import Conversion, any_learner, regret

b, D, G, sigma, Delta = reals("beta D G sigma Delta")
T, t, n, s = integers("T t n s")
F = functions("F")
x0, mu = vectors("x_0 mu")
f, z, xi = vectors("f z xi", length=T, random=True)
g, u, Regret, P, d, x = defined("g u Regret P d x")
rounds, ends, up_to_n = (t, 1, T), (n, 1, T), (t, 1, n)
rho, start, step = reals("rho", random=True), *vectors("start step", random=True)
one_step = {
    "show": Eq(E(F(start + rho * step) - F(start)), E(inner(grad(F, start + rho * step), step))),
    "assume": [drawn(rho, Exponential(1)), lipschitz(F, G)],
    "note": "For one round. It is a result of others.",
}

theorem = paper.section("theorem-5.1", "Theorem 5.1", assume={"discount": [0 < b, b < 1], "horizon": T >= 1})
weights = Eq(P[t], (1 - b) * b ** (T - t) / (1 - b**T))
theorem.claim("weights", Eq(Sum(P[t], rounds), 1), define=weights)

path = vectors("path", length=T + 1)
split = theorem.section("split", define=[Eq(x[t], path[t + 1]), Eq(d[t], F(x[t]) - F(x[t - 1]))])
progress_a, progress_b = Sum(Sum(b ** (n - t) * (1 - b) * d[t], up_to_n), ends), Sum(b ** (T - t + 1) * d[t], rounds)
split.steps(
    Chain(Sum(d[t], rounds)).eq(Sum((1 - b ** (T - t + 1)) * d[t], rounds) + progress_b).eq(progress_a + progress_b)
)
split.claim("step-3", (F(x[0]) - F(x[T]) <= F(x[0]) - infimum(F)) & Eq(-Sum(d[t], rounds), F(x[0]) - F(x[T])))
split.claim(
    "step-4",
    -(F(x[0]) - infimum(F)) <= progress_a + progress_b,
    hints=["step-1", "step-2", "step-3"],
    note="On every path, and so in the mean.",
)

oracle = theorem.section(
    define=[
        weights,
        Eq(g[t], f[t] + xi[t]),
        Eq(u[n], -D * Sum(b**-t * f[t], up_to_n) / norm(Sum(b**-t * f[t], up_to_n))),
        Eq(Regret[n], Sum(inner(b ** (n - t) * g[t], z[t] - u[n]), up_to_n)),
    ],
    assume={"radius": D > 0},
)
unbiased = {"unbiased": martingale_difference(xi, f, z)}
variance = {"variance": [sigma >= 0, ForAll(E(norm(xi[t]) ** 2) <= sigma**2, rounds)]}
noise_only = {"unbiased": martingale_difference(xi)}

a = oracle.section("part-A")
a.claim("step-1", **one_step)
by_gradients = (1 - b) * E(Sum(Sum(b ** (n - t) * inner(f[t], z[t]), up_to_n), ends))
by_losses = (1 - b) * E(Sum(Sum(b ** (n - t) * inner(g[t], z[t]), up_to_n), ends))
a.claim("step-2", Eq(by_gradients, by_losses), assume=unbiased)
w = vectors("w", length=T, random=True)
ANY = "For any comparators w, and so for u."
regrets = Sum(Sum(inner(b ** (n - t) * g[t], z[t] - w[n]), up_to_n), ends)
losses = Sum(b ** (n - t) * g[t], up_to_n)
a.steps(
    Chain(by_losses)
    .eq(
        (1 - b) * E(Sum(Sum(b ** (n - t) * (inner(g[t], z[t] - w[n]) + inner(g[t], w[n])), up_to_n), ends)),
        id="step-3",
        note=ANY,
    )
    .le(
        (1 - b) * E(regrets) + (1 - b) * E(Sum(sqrt(norm(losses) ** 2 * norm(w[n]) ** 2), ends)),
        id="step-4",
        hints=Sum(inner(losses, w[n]), ends) <= Sum(sqrt(norm(losses) ** 2 * norm(w[n]) ** 2), ends),
        note=f"The outer sums end at n in our copy, which is read as T. {ANY}",
    )
)
roots = Sum(sqrt((1 - b ** (2 * t)) / (1 - b)), rounds)
coherent = Sum(norm(Sum(b ** (n - t) * mu, up_to_n)) * D, ends)
FIXED = "With no noise, for a learner that stays where the gradient is mu."
a.claim("step-5[printed]", Eq(coherent, D * G * roots), assume=[0 < norm(mu), norm(mu) <= G], note=FIXED)
a.claim("step-5[at-most]", coherent <= D * G * roots, assume=[0 < norm(mu), norm(mu) <= G], note=FIXED)
squared = Sum(sqrt((1 - b ** (2 * t)) / (1 - b**2)), rounds)
SQUARED = "With <=, and 1 - beta**2 under the root, in case our copy has lost an exponent."
a.claim("step-5[squared]", coherent <= D * G * squared, assume=[0 < norm(mu), norm(mu) <= G], note=f"{FIXED} {SQUARED}")
a.claim("step-6[squared]", (1 - b) * squared <= sqrt((1 - b) * (1 - b**T)) * T, note=SQUARED)
a.claim("step-6[printed]", Eq((1 - b) * roots, sqrt((1 - b) * (1 - b**T)) * T))
a.claim("step-6[at-most]", (1 - b) * roots <= sqrt((1 - b) * (1 - b**T)) * T)
a.claim("step-6/repair", (1 - b) * roots <= sqrt(2 * (1 - b) * (1 - b**T)) * T, repairs="step-6[at-most]")
a.claim("step-7", Eq(E(Sum(Regret[t], rounds)), T * E(Sum(Regret[t] / T, rounds))))

noise = Sum(b ** (T - t) * xi[t], rounds)
squares = Sum(b ** (2 * T - 2 * t) * norm(xi[t]) ** 2, rounds)
spread = sigma * sqrt((1 - b**T) / (1 - b))
b2 = oracle.section("B.2")
any_noise, direction = vectors("any_noise direction", random=True)
by_radius = theorem.claim(
    "ours/radius",
    E(inner(any_noise, -D * direction / norm(direction))) <= D * E(norm(any_noise)),
    assume=D > 0,
    ours=True,
)
b2.claim(
    "step-1",
    E(Sum(b ** (T - t + 1) * inner(-xi[t], -u[T]), rounds)) <= b * E(sqrt(norm(noise) ** 2 * norm(u[T]) ** 2)),
)
b2.claim("step-2[printed]", E(norm(noise)) <= E(sqrt(squares)), assume=noise_only)
b2.claim("step-2[mean-inside]", E(norm(noise)) <= sqrt(E(squares)), assume=noise_only, note="With E under the root.")
b2.claim("step-3", E(sqrt(squares)) <= spread, assume=variance)
small_noise = b2.claim("noise", E(norm(noise)) <= spread, assume=[noise_only, variance], repairs="step-2[printed]")
b2.claim(
    "bound",
    E(Sum(b ** (T - t + 1) * inner(-xi[t], -u[T]), rounds)) <= b * D * spread,
    assume=[noise_only, variance],
    proof="B.2/",
    hints=[cite(by_radius, Eq(any_noise, noise), Eq(direction, Sum(b**-t * f[t], rounds))), small_noise],
)

early_noise, early_gradients = Sum(b ** (n - t) * xi[t], up_to_n), Sum(b**-t * f[t], up_to_n)
early = a.section(assume=[unbiased, variance, 1 <= n, n <= T])
early_spread = sigma * sqrt((1 - b**n) / (1 - b))
small_early_noise = early.claim("ours/noise", E(norm(early_noise)) <= early_spread, ours=True)
early_share = early.claim(
    "repair",
    E(Sum(b ** (n - t) * inner(g[t], u[n]), up_to_n)) <= D * spread,
    repairs="step-5",
    hints=[cite(by_radius, Eq(any_noise, early_noise), Eq(direction, early_gradients)), small_early_noise],
    note="The gradients' own share is negative, so Cauchy-Schwarz is needed only for the noise.",
)
share = reals("share", length=T)
a.claim(
    "repair/summed",
    (1 - b) * Sum(share[n], ends) <= sqrt((1 - b) * (1 - b**T)) * D * sigma * T,
    assume=[sigma >= 0, ForAll(share[n] <= D * spread, ends)],
    repairs="step-5",
    note="share[n] is the left side of our repair. With steps 2 and 3, this gives Part A's bound, even without G.",
)
random_share = reals("random_share", length=T, random=True)
all_spread = sqrt((1 - b) * (1 - b**T)) * D * sigma * T
added_up = a.claim(
    "ours/added-up",
    (1 - b) * E(Sum(random_share[n], ends)) <= all_spread,
    assume=[sigma >= 0, ForAll(E(random_share[n]) <= D * spread, ends)],
    ours=True,
)
own_share = Sum(b ** (n - t) * inner(g[t], u[n]), up_to_n)
all_shares = a.claim(
    "ours/shares",
    (1 - b) * E(Sum(own_share, ends)) <= all_spread,
    assume=[unbiased, variance],
    hints=[cite(early_share, over=ends), cite(added_up, Eq(random_share[n], own_share))],
    ours=True,
)
split_off = a.claim(
    "ours/split",
    Eq(by_losses, (1 - b) * E(regrets) + (1 - b) * E(Sum(Sum(b ** (n - t) * inner(g[t], w[n]), up_to_n), ends))),
    ours=True,
    note=ANY,
)
before, after, of_shares, regret_sum = *reals("before after of_shares"), reals("regret_sum", random=True)
joined = a.claim(
    "ours/joined",
    before <= (1 - b) * T * E(regret_sum / T) + sqrt((1 - b) * (1 - b**T)) * D * (G + sigma) * T,
    assume=[G >= 0, Eq(before, after), Eq(after, (1 - b) * E(regret_sum) + of_shares), of_shares <= all_spread],
    ours=True,
)
parts = [Eq(before, by_gradients), Eq(after, by_losses), Eq(of_shares, (1 - b) * E(Sum(own_share, ends)))]
a.claim(
    "bound",
    by_gradients <= (1 - b) * T * E(Sum(Regret[t], rounds) / T) + sqrt((1 - b) * (1 - b**T)) * D * (G + sigma) * T,
    assume=[unbiased, variance, {"Lipschitz": ForAll(norm(f[t]) <= G, rounds)}],
    proof="part-A/",
    hints=[
        [norm(f[T]) <= G, G >= 0, "step-2", cite(split_off, Eq(w[n], u[n])), all_shares],
        cite(joined, *parts, Eq(regret_sum, Sum(Regret[t], rounds))),
    ],
    note="The left side is Part A after step 1.",
)

part_b = oracle.section("part-B")
part_b.claim("step-1", **one_step)
part_b.claim(
    "step-2",
    Eq(inner(f[t], z[t]), inner(f[t], u[T]) + inner(f[t] - g[t], z[t] - u[T]) + inner(g[t], z[t] - u[T])),
    assume=[1 <= t, t <= T],
)
part_b.claim("step-3", Eq(E(inner(f[t] - g[t], z[t])), 0), assume=[unbiased, 1 <= t, t <= T])

discounted, mean = Sum(b ** (T - t) * f[t], rounds), Sum(P[t] * f[t], rounds)
b1 = oracle.section("B.1")
b1.claim(
    "bound",
    Chain(E(Sum(b ** (T - t + 1) * inner(f[t], u[T]), rounds)))
    .eq(b * E(inner(discounted, -D * discounted / norm(discounted))), id="step-1")
    .eq(b * (1 - b**T) / (1 - b) * E(inner(mean, -D * mean / norm(mean))), id="step-2")
    .eq(-b * D * (1 - b**T) / (1 - b) * E(norm(mean)), id="step-3"),
)
oracle.claim("B.3", Eq(E(Sum(b ** (T - t + 1) * inner(g[t], z[t] - u[T]), rounds)), b * E(Regret[T])))


def bound(Delta, mean_regret, last_regret, power, b=b, D=D):
    return (
        (1 - b) * Delta / ((1 - b**T) * b * D)
        + 2 * (1 - b) ** power * (G + sigma) * T / (sqrt(1 - b**T) * b)
        + 2 * sqrt(1 - b) / sqrt(1 - b**T) * sigma
        + (1 - b) ** 2 * T / ((1 - b**T) * b * D) * mean_regret
        + (1 - b) / ((1 - b**T) * D) * last_regret
    )


A, B1, B2, B3, gradient, mean_regret, last_regret = reals("A B_1 B_2 B_3 gradient mean_regret last_regret")
bound_a = (1 - b) * T * mean_regret + sqrt((1 - b) * (1 - b**T)) * D * (G + sigma) * T
bound_b1, bound_b2, bound_b3 = -b * D * (1 - b**T) / (1 - b) * gradient, b * D * spread, b * last_regret
combined = -Delta <= bound_a + bound_b1 + bound_b2 + bound_b3
adding = theorem.section(assume=[D > 0, G >= 0, sigma >= 0])
adding.claim(
    "combine",
    combined,
    assume=[-Delta <= A + B1 + B2 + B3, A <= bound_a, Eq(B1, bound_b1), B2 <= bound_b2, Eq(B3, bound_b3)],
    note="Each mean is a number here.",
)
for reading, power, note in (("printed", 0.5, ""), ("as-stated", 1.5, "With the statement's power 3/2 for 1/2.")):
    adding.claim(
        f"rearrange[{reading}]", gradient <= bound(Delta, mean_regret, last_regret, power), assume=combined, note=note
    )

# Our proof of the statement, which avoids the false steps 5 and 6 of Part A.
gain, excess, size = reals("gain excess size", length=T)
gained = Sum(b ** (n - t) * gain[t], up_to_n)
regrouped = theorem.claim(
    "ours/regrouped",
    Eq(Sum(gain[t], rounds), (1 - b) * Sum(gained, ends) + b * Sum(b ** (T - t) * gain[t], rounds)),
    ours=True,
)
last_size = reals("last_size")
total, early_total, last_total, all_excess = reals("total early_total last_total all_excess")
solved = adding.claim(
    "ours/solved",
    gradient <= bound(Delta, mean_regret, last_regret, 1.5),
    assume=[
        [Eq(gradient, (1 - b) / (1 - b**T) * last_size), Eq(mean_regret, all_excess / T)],
        -Delta <= (1 - b) * early_total + b * last_total,
        early_total <= all_excess + T * D * spread,
        last_total <= last_regret - D * last_size + D * spread,
    ],
    hints=[
        (1 - b) * early_total <= (1 - b) * (all_excess + T * D * spread),
        b * last_total <= b * (last_regret - D * last_size + D * spread),
        (1 - b) * T * D * spread <= sqrt((1 - b) * (1 - b**T)) * D * (G + sigma) * T,
        "rearrange[as-stated]",
    ],
    ours=True,
)
in_numbers = adding.claim(
    "ours/in-numbers",
    gradient <= bound(Delta, mean_regret, excess[T], 1.5),
    assume=[
        [Eq(gradient, (1 - b) / (1 - b**T) * size[T]), Eq(mean_regret, Sum(excess[n], ends) / T)],
        -Delta <= Sum(gain[t], rounds),
        ForAll(size[n] >= 0, ends),
        ForAll(gained <= excess[n] - D * size[n] + D * spread, ends),
    ],
    hints=[
        regrouped,
        ForAll(gained <= excess[n] + D * spread, ends),
        Sum(gained, ends) <= Sum(excess[n] + D * spread, ends),
        Sum(b ** (T - t) * gain[t], rounds) <= excess[T] - D * size[T] + D * spread,
        cite(
            solved,
            *[Eq(early_total, Sum(gained, ends)), Eq(last_total, Sum(b ** (T - t) * gain[t], rounds))],
            *[Eq(all_excess, Sum(excess[n], ends)), Eq(last_regret, excess[T]), Eq(last_size, size[T])],
        ),
    ],
    ours=True,
)
signal, error = vectors("signal error")
against = theorem.claim(
    "ours/comparator",
    inner(signal + error, -D * signal / norm(signal)) <= D * norm(error) - D * norm(signal),
    assume=D > 0,
    ours=True,
)


def discounted_sum(term, n, b=b):
    return Sum(b ** (n - s) * term, (s, 1, n))


signals, errors = discounted_sum(f[s], n), discounted_sum(xi[s], n)
variances = Sum(b ** (2 * n - 2 * s) * E(norm(xi[s]) ** 2), (s, 1, n))
from_variances = theorem.claim(
    "ours/variances",
    E(norm(errors)) <= spread,
    assume=[1 <= n, n <= T, variance, Eq(E(norm(errors) ** 2), variances)],
    hints=[
        variances <= Sum(b ** (2 * n - 2 * s) * sigma**2, (s, 1, n)),
        Sum(b ** (2 * n - 2 * s) * sigma**2, (s, 1, n)) <= sigma**2 * (1 - b**T) / (1 - b),
        cite("mean-square", Eq(reals("X"), norm(errors))),
    ],
    ours=True,
)
any_run = adding.section(
    define=[
        Eq(g[t], f[t] + xi[t]),
        Eq(u[n], -D * signals / norm(signals)),
        Eq(Regret[n], discounted_sum(inner(g[s], z[s] - u[n]), n)),
    ]
)
on_a_path = any_run.claim(
    "ours/on-a-path",
    discounted_sum(inner(g[s], z[s]), n) <= Regret[n] - D * norm(signals) + D * norm(errors),
    assume=[1 <= n, n <= T],
    hints=cite(against, Eq(signal, signals), Eq(error, errors)),
    ours=True,
)
up_to_a_round = any_run.claim(
    "ours/up-to-a-round",
    Sum(b ** (n - t) * E(inner(g[t], z[t])), up_to_n) <= E(Regret[n]) - D * E(norm(signals)) + D * spread,
    assume=[1 <= n, n <= T, E(norm(errors)) <= spread],
    hints=[
        on_a_path,
        E(discounted_sum(inner(g[s], z[s]), n)) <= E(Regret[n] - D * norm(signals) + D * norm(errors)),
        D * E(norm(errors)) <= D * spread,
    ],
    ours=True,
)
mean_gradient, all_regrets = E(norm((1 - b) / (1 - b**T) * discounted_sum(f[s], T))), E(Sum(Regret[t], rounds) / T)
exchanged = theorem.claim(
    "ours/exchanged", Eq(E(Sum(random_share[t], rounds) / T), Sum(E(random_share[n]), ends) / T), ours=True
)
for_any_run = any_run.claim(
    "ours/any-run",
    mean_gradient <= bound(Delta, all_regrets, E(Regret[T]), 1.5),
    assume=[-Delta <= Sum(E(inner(g[t], z[t])), rounds), ForAll(E(norm(errors)) <= spread, ends)],
    hints=[
        ForAll(E(norm(signals)) >= 0, ends),
        cite(up_to_a_round, over=ends),
        cite(exchanged, Eq(random_share[n], Regret[n])),
        cite(
            in_numbers,
            *[Eq(gain[t], E(inner(g[t], z[t]))), Eq(excess[n], E(Regret[n])), Eq(size[n], E(norm(signals)))],
            *[Eq(gradient, mean_gradient), Eq(mean_regret, all_regrets)],
        ),
    ],
    ours=True,
    note="For any gradients f, noise xi and steps z with the two properties that the proof needs of a run.",
)

learner = any_learner(g, T=T)
run = Conversion(learner, F, x_0=x0, T=T, sigma=sigma, beta=b)
whole = paper.section("theorem-5.1", "Theorem 5.1, inequality (1)")
running = whole.section(define=run.define, assume=[run.assume, lipschitz(F, G)])
rise, slope = E(F(run.x[t]) - F(run.x[t - 1])), E(inner(g[t], learner.z[t]))
by_parts = running.claim("ours/round", Eq(rise, slope), assume=[1 <= t, t <= T], ours=True)
progress = running.claim(
    "ours/progress",
    -run.Delta <= Sum(slope, rounds),
    hints=[cite(by_parts, over=rounds), Sum(rise, rounds) <= Sum(slope, rounds), infimum(F) <= E(F(run.x[T]))],
    ours=True,
)
run_noise = discounted_sum(run.xi[s], n)
quiet = running.claim(
    "ours/noise",
    E(norm(run_noise)) <= spread,
    assume=[1 <= n, n <= T],
    hints=[
        Eq(E(norm(run_noise) ** 2), Sum(b ** (2 * n - 2 * s) * E(norm(run.xi[s]) ** 2), (s, 1, n))),
        cite(from_variances, Eq(xi[t], run.xi[t])),
    ],
    ours=True,
)
statement = whole.claim(
    "statement",
    E(norm(run.discounted_mean(lambda s: grad(F, run.x[s]), T)))
    <= bound(run.Delta, E(Sum(Regret[t], rounds) / T), E(Regret[T]), 1.5),
    define=[run.define, Eq(u[t], run.comparator(t, D)), Eq(Regret[t], regret(learner, u[t], t, beta=b))],
    assume=[run.assume, lipschitz(F, G), D > 0],
    proof="theorem-5.1/",
    hints=[
        [G >= 0, progress, cite(quiet, over=ends)],
        cite(for_any_run, Eq(f[t], grad(F, run.x[t])), Eq(xi[t], run.xi[t]), Eq(Delta, run.Delta)),
    ],
    note="The oracle adds noise xi_x that does not depend on the scalings rho_x.",
)
