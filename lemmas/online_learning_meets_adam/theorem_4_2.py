"""Theorem 4.2 and its proof in appendix A.1: the discounted regret of clip-free FTRL."""

import lemma_4_1
from _clip_free import (
    D,
    M,
    T,
    V,
    alpha,
    any_round,
    b,
    b2,
    double_tilde,
    eta,
    k,
    later_round,
    notation,
    parameters,
    ratio,
    s,
    t,
    v,
    v_bar,
    v_tilde,
    z,
)
from _paper import paper

from proofcheck import (
    Chain,
    Eq,
    ForAll,
    If,
    Max,
    MaxOver,
    Sum,
    cite,
    defined,
    folded,
    inner,
    is_argmin,
    norm,
    reals,
    sqrt,
    vectors,
)

u, x = vectors("u x")
G, H = defined("G H")
rounds, later = (t, 1, T), (t, 2, T)


def F(t, at):
    """1/(2*alpha[t]) is written so that it is 0 while V is."""
    return sqrt(V[t - 1]) / (2 * eta) * norm(at) ** 2 + inner(M[t - 1], at)


def component_a_1(loss):
    return F(t, z[t]) + inner(loss, z[t]) - F(t, z[t + 1]) - inner(loss, z[t + 1])


theorem = paper.section("theorem-4.2", "Theorem 4.2", define=notation, assume=[parameters, ratio])
compared = theorem.section(assume={"comparator": norm(u) <= D})
scaled_regret = Sum(inner(v_tilde[t], z[t] - u), rounds)
component_a = F(t, z[t]) - F(t + 1, z[t + 1]) + inner(v_tilde[t], z[t])
regulariser = norm(u) ** 2 / (2 * alpha[T + 1])
ends = [
    theorem.claim("ours/first", Eq(F(1, z[1]), 0), ours=True),
    theorem.claim("ours/losses", Eq(Sum(inner(v_tilde[t], u), rounds), inner(M[T], u)), ours=True),
    theorem.claim("ours/last", F(T + 1, z[T + 1]) <= regulariser + inner(M[T], u), ours=True),
]
compared.claim(
    "ftrl-decomposition",
    scaled_regret <= regulariser + Sum(component_a, rounds),
    hints=ends,
    note="Equation (2).",
)

# Round 1 is left out, since its step size is our convention.
a = theorem.section("component-A", assume=later_round)
excess = inner(v_tilde[t] - v_bar[t], z[t] - z[t + 1])
shrinking = sqrt(V[t - 1]) / (2 * eta) * norm(z[t + 1]) ** 2 - sqrt(V[t]) / (2 * eta) * norm(z[t + 1]) ** 2
a.steps(
    Chain(component_a)
    .eq(F(t, z[t]) + inner(v_tilde[t], z[t]) - F(t, z[t + 1]) + (F(t, z[t + 1]) - F(t + 1, z[t + 1])))
    .eq(component_a_1(v_tilde[t]) + shrinking)
    .le(component_a_1(v_tilde[t]), by="C.1", hints=lemma_4_1.moment_grows)
    .eq(
        component_a_1(v_bar[t]) + excess,
        id="step-4[bars]",
        note="With the bars that Component A.1 has further on.",
    )
)
a.claim(
    "step-4[damaged]",
    Eq(component_a_1(v_tilde[t]), component_a_1(v_tilde[t]) + excess),
    note="Our copy has tildes in Component A.1 here.",
)
a.claim(
    "repair",
    Eq(F(t, z[t + 1]) - F(t + 1, z[t + 1]), -(1 - b) * inner(v[t] - M[t - 1], z[t + 1]) + shrinking),
    repairs="step-2",
    note="F discounts its past losses anew in each round, so the difference is not the loss v_tilde[t].",
)

a_1 = theorem.section("component-A.1", assume=later_round)
best = -alpha[t] * (M[t - 1] + v_bar[t])
shifted = F(t, x) + inner(v_bar[t], x)
a_1.claim(
    "minimiser",
    is_argmin(best, shifted, x),
    hints=folded(V, M, v_bar),
    ours=True,
    note="The next step writes the minimum as this value.",
)
a_1.claim(
    "bound",
    Chain(component_a_1(v_bar[t]))
    .le(F(t, z[t]) + inner(v_bar[t], z[t]) - (F(t, best) + inner(v_bar[t], best)), id="step-1")
    .le(alpha[t] / 2 * norm(z[t] / alpha[t] + M[t - 1] + v_bar[t]) ** 2, id="step-2", by="strong convexity")
    .eq(alpha[t] / 2 * norm(v_bar[t]) ** 2, id="step-3"),
)
stability = If(V[t - 1] > 0, alpha[t] / 2 * norm(v_bar[t]) ** 2, 0)
a.claim("bound", component_a <= stability + excess, proof=["component-A/", "component-A.1/"])

part_c = Sum(excess, rounds)
compared.claim(
    "summed-bound",
    scaled_regret <= regulariser + Sum(stability, rounds) + part_c,
    proof=["ftrl-decomposition", "component-A/bound"],
)
compared.claim("part-A[damaged]", Eq(regulariser, D**2 / (2 * eta) * sqrt(V[T])), note="A <= may be lost in our copy.")
compared.claim("part-A[at-most]", regulariser <= D**2 / (2 * eta) * sqrt(V[T]))

part_b = theorem.section("part-B")
clipped, before = norm(v_bar[t]) ** 2, V[t - 1]
clipping = theorem.claim(
    "ours/clipping",
    (clipped <= before) & (clipped <= norm(v_tilde[t]) ** 2),
    assume=any_round,
    ours=True,
)
part_b.claim(
    "bound",
    Chain(eta / 2 * Sum(clipped / sqrt(before), later))
    .le(
        eta / 2 * Sum(sqrt(2) * clipped / sqrt(clipped + before), later),
        id="step-1",
        by="clipping",
        hints=cite(clipping, over=later),
    )
    .le(eta / 2 * Sum(2 * sqrt(2) * clipped / (sqrt(clipped + before) + sqrt(before)), later), id="step-2")
    .eq(eta / 2 * Sum(2 * sqrt(2) * (sqrt(clipped + before) - sqrt(before)), later), id="step-3")
    .le(
        sqrt(2) * eta * Sum(sqrt(V[t]) - sqrt(before), later),
        id="step-4",
        by="C.4",
        uses=cite(lemma_4_1.leaves_room, over=later),
        hints=cite(clipping, over=later),
    )
    .le(sqrt(2) * eta * sqrt(V[T]), id="step-5"),
    hints=folded(V, M, z, v_tilde, v_bar),
    note="The term for t = 1 is 0/0, and is left out.",
)

c = theorem.section("part-C", define=Eq(G[k], If(k >= 1, MaxOver(sqrt(double_tilde(s, k)), (s, 1, k)), 0)))
c.claim("step-1", part_c <= Sum(norm(v_tilde[t] - v_bar[t]) * norm(z[t] - z[t + 1]), rounds))
c.untested("lost-steps", "the rest of the chain is lost in our copy, and only its reasons are left")
own = double_tilde(t, t)
c.claim(
    "fact-1[bar]",
    (norm(v_bar[t]) ** 2 <= (1 - b2) * own) & ((1 - b2) * own <= own),
    assume=any_round,
    uses=lemma_4_1.loss_is_small,
    hints=clipping,
)
c.claim(
    "fact-1[tilde]",
    (norm(v_tilde[t]) ** 2 <= (1 - b2) * own) & ((1 - b2) * own <= own),
    assume=any_round,
    uses=lemma_4_1.loss_is_small,
)
c.claim("fact-2", G[t - 1] <= sqrt(V[t - 1]), assume=any_round)
c.claim("fact-3", G[t] >= sqrt(own), assume=any_round)
GUESS = "Our guess at the lost steps."
c.claim("telescope[squares]", Sum(Max(sqrt(own) - sqrt(V[t - 1]), 0), rounds) <= G[T], ours=True, note=GUESS)
peak_rule = Eq(H[k], If(k >= 1, MaxOver(sqrt(double_tilde(s, T)), (s, 1, k)), 0))
peak = c.section(define=peak_rule, assume=any_round)
earlier = peak.claim(
    "ours/earlier",
    Chain(double_tilde(s, T)).le(double_tilde(s, t - 1)).le(V[t - 1]),
    assume=[1 <= s, s <= t - 1],
    ours=True,
)
one_term = cite(earlier, over=(s, 1, t - 1))
sizes = [
    peak.claim("ours/peak-rises", H[t - 1] <= H[t], ours=True),
    peak.claim("ours/below-peak", norm(v_tilde[t]) <= H[t], hints=lemma_4_1.loss_is_small, ours=True),
    peak.claim("ours/earlier-peak", H[t - 1] <= sqrt(V[t - 1]), hints=[folded(V), one_term], ours=True),
]
rise = peak.claim("ours/rise", norm(v_tilde[t] - v_bar[t]) <= H[t] - H[t - 1], hints=sizes, ours=True)
by_peaks = c.claim(
    "ours/peaks",
    Chain(Sum(norm(v_tilde[t] - v_bar[t]), rounds))
    .le(Sum(H[t] - H[t - 1], rounds), hints=[folded(V, H, v_tilde, v_bar), cite(rise, over=rounds)])
    .eq(H[T] - H[0], hints=folded(H))
    .eq(G[T]),
    define=peak_rule,
    ours=True,
    note="H[t] is the largest term of G[T] up to round t.",
)
c.claim("telescope[clipped]", Sum(norm(v_tilde[t] - v_bar[t]), rounds) <= G[T], hints=by_peaks, ours=True, note=GUESS)
every_step = theorem.claim(
    "ours/increments",
    norm(z[t]) <= eta,
    assume=[1 <= t, t <= T + 1],
    hints=lemma_4_1.momentum_is_small,
    ours=True,
    note="C.2 holds for one round more than the lemma says.",
)
c.claim(
    "last-increment",
    norm(z[T + 1]) <= eta,
    hints=cite(every_step, Eq(t, T + 1)),
    note="The last term of Part C holds z[T + 1], and C.2 is cited for it. The proof of C.2 covers only t <= T.",
)
clipped_off = theorem.claim(
    "ours/clipped-off",
    norm(v_tilde[t] - v_bar[t]) <= sqrt(V[t]) - sqrt(V[t - 1]),
    assume=any_round,
    ours=True,
)
one_round = theorem.claim(
    "ours/excess",
    excess <= 2 * eta * (sqrt(V[t]) - sqrt(V[t - 1])),
    assume=any_round,
    hints=[clipped_off, every_step, cite(every_step, Eq(t, t + 1))],
    ours=True,
)
c.claim(
    "bound",
    part_c <= 2 * eta * sqrt(V[T]),
    proof="part-C/",
    hints=cite(one_round, over=rounds),
    note="Inferred from the total.",
)

direct = compared.claim(
    "repair",
    Chain(scaled_regret)
    .le((eta + D) * Sum(norm(v_tilde[t]), rounds), hints=cite(every_step, over=rounds))
    .le((eta + D) * sqrt(T) * sqrt(Sum(norm(v_tilde[t]) ** 2, rounds)))
    .le((eta + D) * sqrt(T) * sqrt(1 - b2) * sqrt(V[T]))
    .le(sqrt(2) * (eta + D) * sqrt(V[T])),
    repairs=["component-A/bound", "summed-bound"],
    note="A direct bound from C.2 and C.3, which needs no FTRL argument.",
)
constant = D**2 / (2 * eta) + sqrt(2) * eta + 2 * eta
compared.claim(
    "total",
    scaled_regret <= constant * sqrt(V[T]),
    proof=["summed-bound", "part-A", "part-B/bound", "part-C/bound"],
    hints=direct,
)
tuned = {"choice of eta": Eq(eta, 0.38 * D)}
paper_only = paper.section("theorem-4.2", "Theorem 4.2")
paper_only.claim("constant-3", constant <= 3 * D, assume=[D > 0, tuned])

regret = Sum(inner(b ** (T - t) * v[t], z[t] - u), rounds)
bound = 3 * D * sqrt(1 - b2) / (1 - b) * sqrt(Sum(b2 ** (T - t) * norm(v[t]) ** 2, rounds))
compared.claim("rescale", regret <= bound, assume=scaled_regret <= 3 * D * sqrt(V[T]))
compared.claim(
    "statement[printed]", regret <= bound, assume=D > 0, note="The statement leaves eta free. Only its proof sets it."
)
statement = compared.claim(
    "statement[tuned]",
    regret <= bound,
    assume=tuned,
    proof=["total", "constant-3", "rescale"],
    note="With the eta of the proof.",
)

L = reals("G")
corollary = paper.section("sec-4.1/regret-corollary", "Section 4.1", define=notation, assume=[parameters, ratio])
noiseless = corollary.section(assume=[tuned, norm(u) <= D, ForAll(norm(v[t]) <= L, rounds)])
noiseless.claim(
    "[beta_2]",
    regret <= 3 * D * L * sqrt(1 - b2**T) / (1 - b),
    uses=statement,
    note="The subscript under the root is garbled in our copy. With no noise, and the eta of Theorem 4.2's proof.",
)
by_sizes = noiseless.claim(
    "ours/direct",
    Chain(regret)
    .le(Sum(b ** (T - t) * (eta + D) * L, rounds), hints=cite(every_step, over=rounds))
    .le(3 * D * L * (1 - b**T) / (1 - b)),
    ours=True,
)
noiseless.claim(
    "[beta]",
    regret <= 3 * D * L * sqrt(1 - b**T) / (1 - b),
    hints=by_sizes,
    note="The same, with beta under the root.",
)
corollary.untested("[in-expectation]", "with noise, the ratio hypothesis would have to hold on every path")
