"""For our proof of Theorem 5.3: what a low regret and short steps give in Algorithm 1, for any beta and D.

No claim here assumes independence, so each can be cited for a given run.
"""

import theorem_5_1
from _paper import paper

from proofcheck import E, Eq, ForAll, Sum, cite, defined, inner, integers, norm, reals, sqrt, vectors

b, D, G, sigma, Delta = reals("beta D G sigma Delta")
T, t, n, s = integers("T t n s")
x0 = vectors("x_0")
f, xi, z = vectors("f xi z", length=T, random=True)
rounds, ends, a_round = (t, 1, T), (n, 1, T), [1 <= n, n <= T]
discounted_sum, spread = theorem_5_1.discounted_sum, theorem_5_1.spread

ours = paper.section("theorem-5.3/ours", "Theorem 5.3")
any_beta = ours.section(assume=[0 < b, b < 1, T >= 1, D > 0])

noisy = any_beta.section(assume=[G >= 0, sigma >= 0])
loss = f[s] + xi[s]
squares = Sum((b**2) ** (n - s) * norm(loss) ** 2, (s, 1, n))
scale = sqrt((1 - b**T) / (1 - b))
sizes = [ForAll(norm(f[t]) <= G, rounds), ForAll(E(norm(xi[t]) ** 2) <= sigma**2, rounds)]
signs = any_beta.claim("signs", ForAll(squares >= 0, ends), ours=True)
second_moment = noisy.claim(
    "second-moment",
    E(norm(f[t] + xi[t]) ** 2) <= 2 * (G + sigma) ** 2,
    assume=[sizes, 1 <= t, t <= T],
    hints=[
        norm(f[t] + xi[t]) ** 2 <= 2 * G**2 + 2 * norm(xi[t]) ** 2,
        E(norm(f[t] + xi[t]) ** 2) <= 2 * G**2 + 2 * E(norm(xi[t]) ** 2),
    ],
    ours=True,
)
a = reals("a", length=T, random=True)
weighted = Sum((b**2) ** (n - s) * a[s], (s, 1, n))
root_of_sum = noisy.claim(
    "root",
    E(sqrt(weighted)) <= 1.6 * (G + sigma) * scale,
    assume=[a_round, ForAll(a[t] >= 0, rounds), ForAll(E(a[t]) <= 2 * (G + sigma) ** 2, rounds)],
    hints=[
        weighted >= 0,
        E(weighted) <= Sum((b**2) ** (n - s) * 2 * (G + sigma) ** 2, (s, 1, n)),
        Sum((b**2) ** (n - s) * 2 * (G + sigma) ** 2, (s, 1, n)) <= 2 * (G + sigma) ** 2 * (1 - b**T) / (1 - b),
        E(sqrt(weighted)) ** 2 <= E(weighted),
    ],
    ours=True,
)
signals, errors = discounted_sum(f[s], n), discounted_sum(xi[s], n)
regret = 4 * D * (G + sigma) * scale
played = Sum(b ** (n - t) * inner(f[t] + xi[t], z[t]), (t, 1, n))
gained = Sum(b ** (n - t) * E(inner(f[t] + xi[t], z[t])), (t, 1, n))
low_regret = played + D * norm(discounted_sum(loss, n)) <= 2.5 * D * sqrt(squares)
up_to_a_round = noisy.claim(
    "up-to-a-round",
    gained <= regret - D * E(norm(signals)) + D * spread,
    assume=[a_round, sizes, low_regret, E(norm(errors)) <= spread],
    hints=[
        [cite(second_moment, over=rounds), cite(root_of_sum, Eq(a[s], norm(loss) ** 2))],
        D * norm(signals) <= D * norm(discounted_sum(loss, n)) + D * norm(errors),
        played <= 2.5 * D * sqrt(squares) - D * norm(signals) + D * norm(errors),
        E(played) <= E(2.5 * D * sqrt(squares) - D * norm(signals) + D * norm(errors)),
        [D * E(norm(errors)) <= D * spread, 2.5 * D * E(sqrt(squares)) <= regret],
    ],
    ours=True,
)
gain, excess, size = reals("gain excess size", length=T)
gradient, mean_regret = reals("gradient mean_regret")
mean_gradient = E(norm((1 - b) / (1 - b**T) * discounted_sum(f[s], T)))
inequality_1 = theorem_5_1.bound(Delta, regret, regret, 1.5)
small_gradient = noisy.claim(
    "gradient",
    mean_gradient <= inequality_1,
    assume=[
        [sizes, ForAll(low_regret, ends), ForAll(E(norm(errors)) <= spread, ends)],
        [ForAll(Eq(gain[t], E(inner(f[t] + xi[t], z[t]))), rounds), -Delta <= Sum(gain[t], rounds)],
    ],
    hints=[
        Sum(gain[t], rounds) <= Sum(E(inner(f[t] + xi[t], z[t])), rounds),
        [ForAll(E(norm(signals)) >= 0, ends), cite(up_to_a_round, over=ends)],
        cite(
            theorem_5_1.in_numbers,
            *[Eq(gain[t], E(inner(f[t] + xi[t], z[t]))), Eq(excess[n], regret), Eq(size[n], E(norm(signals)))],
            *[Eq(gradient, mean_gradient), Eq(mean_regret, regret)],
        ),
    ],
    ours=True,
)

x, x_bar = defined("x x_bar")
rho, step = reals("rho", length=T), vectors("step", length=T)
walk = any_beta.section(
    define=[
        [Eq(x[0], x0), Eq(x[t], x[t - 1] + rho[t] * step[t]), Eq(x_bar[0], x0)],
        Eq(x_bar[t], (b - b**t) / (1 - b**t) * x_bar[t - 1] + (1 - b) / (1 - b**t) * x[t]),
    ]
)
short_steps = ForAll(norm(step[t]) <= D, rounds)
average = walk.claim("average", Eq(discounted_sum(x[s], T), (1 - b**T) / (1 - b) * x_bar[T]), ours=True)
part = any_beta.claim(
    "part",
    Sum(abs(rho[t]), (t, 1, n)) <= Sum(abs(rho[t]), rounds),
    assume=a_round,
    hints=Sum(abs(rho[t]), (t, n + 1, T)) >= 0,
    ours=True,
)
near = walk.claim(
    "distance",
    norm(x[n] - x0) ** 2 <= T * D**2 * Sum(rho[t] ** 2, rounds),
    assume=[a_round, short_steps],
    hints=[
        norm(x[n] - x0) <= D * Sum(abs(rho[t]), (t, 1, n)),
        part,
        Sum(abs(rho[t]), rounds) ** 2 <= T * Sum(rho[t] ** 2, rounds),
    ],
    ours=True,
)
y, centre, reach = vectors("y", length=T), vectors("centre"), reals("reach")


def scatter(y, centre, b=b):
    return (1 - b) / (1 - b**T) * discounted_sum(norm(y[s] - centre) ** 2, T, b)


centred = any_beta.claim(
    "centred",
    scatter(y, centre) <= reach,
    assume=[Eq(discounted_sum(y[s], T), (1 - b**T) / (1 - b) * centre), ForAll(norm(y[n] - x0) ** 2 <= reach, ends)],
    hints=[
        discounted_sum(norm(y[s] - x0) ** 2, T) <= discounted_sum(reach, T),
        Eq(scatter(y, centre), scatter(y, x0) - norm(centre - x0) ** 2),
    ],
    ours=True,
)
per_path = walk.claim(
    "per-path",
    scatter(x, x_bar[T]) <= T * D**2 * Sum(rho[t] ** 2, rounds),
    assume=short_steps,
    hints=[
        [average, cite(near, over=ends)],
        cite(centred, Eq(y[s], x[s]), Eq(centre, x_bar[T]), Eq(reach, T * D**2 * Sum(rho[t] ** 2, rounds))),
    ],
    ours=True,
)


def coefficient(b):
    """Of G + sigma, once the regret is put into inequality (1)."""
    return 6 * (1 - b) ** 1.5 * T / (sqrt(1 - b**T) * b) + 6 * sqrt(1 - b) / sqrt(1 - b**T)


substituted = noisy.claim(
    "substituted", inequality_1 <= (1 - b) * Delta / ((1 - b**T) * b * D) + coefficient(b) * (G + sigma), ours=True
)
