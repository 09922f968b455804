"""Our proof of a bound on the discounted regret of beta-FTRL with eta = D. Theorem 5.3 quotes one from others.

Each round's loss is at most the fall of a potential: minus the least regularised loss, less 2*D*sqrt(V).
"""

from _paper import paper

from proofcheck import Eq, ForAll, If, Sum, cite, clip, folded, inner, integers, norm, reals, sqrt, vectors
from proofcheck.optimizers import beta_ftrl

b, D, c, V, S, S_next, size, distance = reals("beta D c V S S_next size distance")
T, t, n, s = integers("T t n s")
M, M_next, z, z_next, w, g = vectors("M M_next play play_next w g")
v = vectors("v", length=T)
loss, P = reals("loss", length=T), reals("P", length=T + 1)

proof = paper.section("sec-3.2/ours", "Section 3.2", assume=[0 < b, b < 1, D > 0])


def gain(M, S, z):
    return -inner(M, z) - S * norm(z) ** 2 / (2 * D)


def is_best(M, S, z, w):
    return inner(D * M + S * z, w - z) >= 0


play = If(V > 0, -clip(D / sqrt(V) * M, D), 0)
one_play = proof.section(assume=V >= 0)
in_ball = one_play.claim("in-ball", norm(play) <= D, ours=True)
best = one_play.claim("best", is_best(M, sqrt(V), play, w), assume=[norm(M) <= c * sqrt(V), norm(w) <= D], ours=True)
large_gain = one_play.claim(
    "gain", D * norm(M) <= gain(M, sqrt(V), play) + D * sqrt(V) / 2, assume=norm(M) <= c * sqrt(V), ours=True
)
stable = proof.claim(
    "stable",
    size * distance - S * distance**2 / (2 * D) <= 2 * D * (S_next - S),
    assume=[size >= 0, 0 <= distance, distance <= 2 * D, S >= 0, S_next >= 0, Eq(S_next**2, S**2 + size**2)],
    ours=True,
)
step = proof.claim(
    "step",
    inner(g, z) + (gain(M_next, S_next, z_next) - 2 * D * S_next) <= b * (gain(M, S, z) - 2 * D * S),
    assume=[
        [S >= 0, S_next >= 0, Eq(M_next, b * M + g), Eq(S_next**2, (b * S) ** 2 + norm(g) ** 2)],
        [norm(z) <= D, norm(z_next) <= D, is_best(M, S, z, z_next)],
    ],
    hints=[
        cite(stable, Eq(size, norm(g)), Eq(distance, norm(z - z_next)), Eq(S, b * S)),
        inner(g, z - z_next) <= norm(g) * norm(z - z_next),
        b * S * norm(z_next) ** 2 / (2 * D) <= S_next * norm(z_next) ** 2 / (2 * D),
        b / D * inner(D * M + S * z, z_next - z) >= 0,
    ],
    ours=True,
)
a_round = [1 <= n, n <= T]
unrolled = proof.claim(
    "unrolled",
    Sum(b ** (n - t) * loss[t], (t, 1, n)) + P[n + 1] <= 0,
    assume=[a_round, P[1] <= 0, ForAll(loss[t] + P[t + 1] <= b * P[t], (t, 1, T))],
    ours=True,
)

learner = beta_ftrl(v, eta=D, beta=b, D=D)
ftrl = proof.section(define=learner.define)
as_atoms = folded(learner.M, learner.V, learner.z)


def after(t):
    return [Eq(M, learner.M[t]), Eq(V, learner.V[t]), Eq(c, t)]


def potential(t):
    return gain(learner.M[t], sqrt(learner.V[t]), learner.z[t + 1]) - 2 * D * sqrt(learner.V[t])


bounded = ftrl.claim("bounded", norm(learner.M[t]) <= t * sqrt(learner.V[t]), assume=[0 <= t, t <= T], ours=True)
one_round = ftrl.claim(
    "round",
    inner(v[t], learner.z[t]) + potential(t) <= b * potential(t - 1),
    assume=[1 <= t, t <= T],
    hints=[
        [cite(bounded, Eq(t, t - 1)), cite(in_ball, *after(t - 1)[:2]), cite(in_ball, *after(t)[:2])],
        cite(best, *after(t - 1), Eq(w, learner.z[t + 1])),
        cite(
            step,
            *[Eq(g, v[t]), Eq(M, learner.M[t - 1]), Eq(S, sqrt(learner.V[t - 1])), Eq(z, learner.z[t])],
            *[Eq(M_next, learner.M[t]), Eq(S_next, sqrt(learner.V[t])), Eq(z_next, learner.z[t + 1])],
        ),
    ],
    ours=True,
)
start = ftrl.claim("start", potential(0) <= 0, assume=T >= 1, ours=True)
above = ftrl.claim(
    "above",
    D * norm(learner.M[n]) <= potential(n) + 2.5 * D * sqrt(learner.V[n]),
    assume=a_round,
    hints=[cite(bounded, Eq(t, n)), cite(large_gain, *after(n))],
    ours=True,
)
played = Sum(b ** (n - t) * inner(v[t], learner.z[t]), (t, 1, n))
low_regret = played + D * norm(learner.M[n]) <= 2.5 * D * sqrt(learner.V[n])
up_to_a_round = ftrl.claim(
    "regret",
    low_regret,
    assume=a_round,
    hints=[
        [as_atoms, start, above, cite(one_round, over=(t, 1, T))],
        cite(unrolled, Eq(loss[t], inner(v[t], learner.z[t])), Eq(P[t], potential(t - 1))),
    ],
    ours=True,
    note="The left side is the regret against the best comparator in the ball.",
)
# A claim that cites this form need not show again that each root is defined.
regret_bound = ftrl.claim(
    "regrets",
    ForAll(low_regret, (n, 1, T)),
    assume=T >= 1,
    hints=[as_atoms, cite(up_to_a_round, over=(n, 1, T))],
    ours=True,
)
