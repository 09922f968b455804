"""The bound on the iterates' variance that the proof of Theorem 6.1 quotes from others, with our proof of it.

Weighted by the law of the output, the variances add up to the growth of `spread`. `lag` is its potential.
"""

from _paper import paper
from _run import F, g, x0

from proofcheck import Chain, E, Eq, ForAll, Sum, cite, integers, norm, reals, vectors
from proofcheck.optimizers import Conversion, any_learner

beta, sigma = reals("beta sigma")
T, t, s = integers("T t s")
x = vectors("x", length=T)
rounds = (t, 1, T)

any_steps = any_learner(g, T=T, name="step")
walk = Conversion(any_steps, F, x_0=x0, T=T, sigma=sigma, beta=beta, name="w")
untuned = paper.section("thm-6.1/variance", "Theorem 6.1")
walking = untuned.section(define=walk.define, assume=walk.assume)
w, w_bar, move = walk.x, walk.average, any_steps.z
a_round = [1 <= t, t <= T]


def spread(t):
    return Sum(beta ** (t - s) * norm(w[s] - w_bar[t]) ** 2, (s, 1, t))


def lag(t):
    return norm(w[t] - w_bar[t]) ** 2 / (1 - beta)


def is_average(t):
    return Eq(Sum(beta ** (t - s) * w[s], (s, 1, t)), (1 - beta**t) / (1 - beta) * w_bar[t])


average = walking.claim("ours/average", is_average(t), assume=[0 <= t, t <= T], ours=True)
kept = (beta - beta**t) / (1 - beta**t)
old, new = vectors("old new")
one_more = untuned.claim(
    "ours/one-more",
    Eq(
        Sum(beta ** (t - s) * norm(x[s] - new) ** 2, (s, 1, t))
        - beta * Sum(beta ** (t - 1 - s) * norm(x[s] - old) ** 2, (s, 1, t - 1)),
        kept * norm(x[t] - old) ** 2,
    ),
    assume=[
        [0 < beta, beta < 1, a_round],
        Eq(Sum(beta ** (t - 1 - s) * x[s], (s, 1, t - 1)), (1 - beta ** (t - 1)) / (1 - beta) * old),
        Eq(new, kept * old + (1 - beta) / (1 - beta**t) * x[t]),
    ],
    ours=True,
)
growth = walking.claim(
    "ours/growth",
    Eq(spread(t) - beta * spread(t - 1), kept * norm(w[t] - w_bar[t - 1]) ** 2),
    assume=a_round,
    hints=[cite(average, Eq(t, t - 1)), cite(one_more, Eq(x[s], w[s]), Eq(old, w_bar[t - 1]), Eq(new, w_bar[t]))],
    ours=True,
)
q, (behind, ahead) = reals("q"), vectors("behind ahead")
young = untuned.claim(
    "ours/young",
    q * norm(behind + ahead) ** 2 + norm(q * (behind + ahead)) ** 2 / (1 - beta)
    <= norm(behind) ** 2 / (1 - beta) + beta / (1 - beta) ** 2 * norm(ahead) ** 2,
    assume=[0 <= q, q <= beta, 0 < beta, beta < 1],
    hints=[
        q + q**2 / (1 - beta) <= beta / (1 - beta),
        beta * norm(behind + ahead) ** 2 <= norm(behind) ** 2 + beta / (1 - beta) * norm(ahead) ** 2,
    ],
    ours=True,
)
cost = beta / (1 - beta) ** 2 * norm(walk.rho[t] * move[t]) ** 2
one_round = walking.claim(
    "ours/round",
    spread(t) - beta * spread(t - 1) + lag(t) <= lag(t - 1) + cost,
    assume=a_round,
    hints=[
        growth,
        cite(young, Eq(q, kept), Eq(behind, w[t - 1] - w_bar[t - 1]), Eq(ahead, walk.rho[t] * move[t])),
    ],
    ours=True,
)
Q, lags, costs = reals("Q lags costs", length=T + 1)
drawn_round = Sum(walk.chance(t) * ((1 - beta) / (1 - beta**t) * Q[t + 1]), rounds)
weighted = untuned.claim(
    "ours/weights",
    Chain(drawn_round)
    .eq(Sum(walk.chance(t) * ((1 - beta) / (1 - beta**t) * Q[t + 1]), (t, 1, T - 1)) + Q[T + 1] / T)
    .eq(((1 - beta) * Sum(Q[t + 1], (t, 1, T - 1)) + Q[T + 1]) / T),
    assume=[0 < beta, beta < 1, T >= 1],
    ours=True,
)
telescope = untuned.claim(
    "ours/telescope",
    drawn_round <= Sum(costs[t], rounds) / T,
    assume=[
        [0 < beta, beta < 1, T >= 1, Eq(Q[1], 0), Eq(lags[1], 0), lags[T + 1] >= 0],
        ForAll(Q[t + 1] - beta * Q[t] + lags[t + 1] <= lags[t] + costs[t], rounds),
    ],
    hints=[
        Sum(Q[t + 1] - beta * Q[t] + lags[t + 1], rounds) <= Sum(lags[t] + costs[t], rounds),
        weighted,
    ],
    ours=True,
)
scattered = walk.output_mean(lambda t: walk.discounted_mean(lambda s: norm(w[s] - w_bar[t]) ** 2, t))
per_path = walking.claim(
    "ours/per-path",
    scattered <= Sum(cost, rounds) / T,
    hints=[
        cite(one_round, over=rounds),
        cite(telescope, Eq(Q[t], spread(t - 1)), Eq(lags[t], lag(t - 1)), Eq(costs[t], cost)),
    ],
    ours=True,
)
walking.claim(
    "step-1",
    E(scattered) <= 4 * beta / ((1 - beta) ** 2 * T) * E(Sum(norm(move[t]) ** 2, rounds)),
    hints=[per_path, E(scattered) <= E(Sum(cost, rounds) / T)],
    note="For any learner and any beta. It is a result of others, and the proof is ours.",
)
