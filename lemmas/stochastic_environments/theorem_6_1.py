"""Theorem 6.1 and its proof in appendix A.3: Algorithm 1 with Adam-FTRL reaches a stationary point."""

import theorem_4_6
import theorem_5_2
from _paper import paper
from _run import F, ends, g, x0

from proofcheck import (
    Chain,
    E,
    Eq,
    ForAll,
    O,
    Sum,
    Var,
    cite,
    defined,
    grad,
    independent,
    infimum,
    integers,
    lipschitz,
    norm,
    reals,
    sqrt,
    vectors,
)
from proofcheck.optimizers import Conversion, Segments, adam_ftrl, nsnr_at_most, tuning

epsilon, lam, b2, c0, c1, G, sigma, Delta = reals("epsilon lambda beta_2 c_0 c_1 G sigma Delta")
b, D, K, p = defined("beta_1 D K p")
T, t, s = integers("T t s")
rounds = (t, 1, T)
chosen = tuning(epsilon=epsilon, lambda_=lam, Delta=Delta, G=G, sigma=sigma, c_0=c0, c_1=c1)
notation = [Eq(b, chosen.beta), Eq(D, chosen.D), Eq(K, c0 * sqrt(1 + 2 * c1))]
constants = {"constants": [epsilon > 0, lam > 0, G > 0, sigma >= 0, Delta >= 0, c0 >= 1 - b, c1 >= 0]}
small = {"small epsilon": epsilon < G + sigma}

theorem = paper.section("thm-6.1", "Theorem 6.1", define=notation)
theorem.claim("beta-range[any-epsilon]", (0 < b) & (b < 1), assume=constants, note="Implicit.")
proof = theorem.section(assume=[constants, small])
proof.claim("beta-range[small-epsilon]", (0 < b) & (b < 1), note="Implicit.")
theorem.untested("stationary", "prose: it restates the bound, which holds in expectation, as a property of the output")

beta, x = reals("beta"), vectors("x", length=T)
theorem.claim(
    "step-1[iterates]",
    ForAll(p[s] >= 0, (s, 1, T))
    & Eq(Sum(p[t], rounds), 1)
    & Eq(Sum(p[t] * (x[t] - Sum(p[s] * x[s], (s, 1, T))), rounds), 0),
    define=Eq(p[s], beta ** (T - s) * (1 - beta) / (1 - beta**T)),
    assume=[0 < beta, beta < 1, T >= 1],
    note="The stationarity is an infimum over the laws whose mean is the average. The step holds if p is one of them.",
)

variance = proof.section("variance", assume=T >= 1)
z, scatter = vectors("z", length=T), reals("scatter")
steps, bounded = Sum(norm(z[t]) ** 2, rounds), {"Lemma 5.1": ForAll(norm(z[t]) ** 2 <= 4 * D**2, rounds)}
variance.claim("step-2[printed]", Eq(steps, 16 * D**2 * T), assume=bounded)
variance.claim("step-2[at-most]", steps <= 16 * D**2 * T, assume=bounded)
quoted = [0 <= scatter, scatter <= 4 * b / ((1 - b) ** 2 * T) * steps]
variance.claim(
    "step-3",
    lam * scatter <= 64 * lam * D**2 / (1 - b) ** 2,
    assume=[quoted, steps <= 16 * D**2 * T],
    note="scatter is the mean square distance of the iterates from their average.",
)
variance.claim("step-4[printed]", Eq(lam * scatter, epsilon), assume=[quoted, bounded])
variance.claim(
    "step-4[bound]", Eq(64 * lam * D**2 / (1 - b) ** 2, epsilon), note="It is the term's bound that is meant."
)

noise = c0 * sigma / (T * sqrt(1 - b)) + c0 * sigma * sqrt(1 - b)
regrets = 3 * K * (G + sigma) / (T * sqrt(1 - b)) + 3 * K * (G + sigma) * sqrt(1 - b)
S = reals("S", length=T)
proof.claim(
    "gradient/step-1",
    c0 / (D * T) * (b * S[T] + (1 - b) * Sum(S[t], rounds)) + Delta / (D * T) + noise
    <= Delta / (D * T) + noise + regrets,
    assume=[T >= 1, {"Theorem 5.2": ForAll(S[t] <= 3 * sqrt(1 + 2 * c1) * D * (G + sigma) / sqrt(1 - b), rounds)}],
    note="S[t] is the supremum of the normalised regrets at round t.",
)
gap = 8 * Delta * sqrt(lam) * (G + sigma) ** 2 / (epsilon**2 * sqrt(epsilon) * T)
with_D = 8 * Delta * sqrt(lam) / ((1 - b) * sqrt(epsilon) * T) + noise + regrets
with_beta = gap + c0 * (G + sigma) * sigma / (epsilon * T) + c0 * epsilon + 3 * K * (G + sigma) ** 2 / (epsilon * T)
with_beta += 3 * K * epsilon
long_enough = {"horizon": T >= chosen.T}
gradient = proof.section("gradient", assume=T >= 1)
gradient.claim(
    "",
    Chain(Delta / (D * T) + noise + regrets, assume=long_enough)
    .eq(with_D, id="step-2")
    .le(with_beta, id="step-3[at-most]")
    .le(gap + 4 * K * (G + sigma) ** 2 / (epsilon * T) + 4 * K * epsilon, id="step-4")
    .le((2 + 4 * K) * epsilon, id="step-5"),
    note="T is at least the stated value.",
)
gradient.claim("step-3[printed]", Eq(with_D, with_beta))

total = proof.section("total", assume=[T >= 1, long_enough, c0 >= 1, Delta > 0])
both = Delta / (D * T) + noise + regrets + epsilon
total.claim(
    "",
    both <= (2 + 4 * K) * epsilon,
    note="Implicit: the bounds on the gradient and on the variance add up to the statement's. That they do not "
    "breaks the proof's constant, and does not refute the theorem.",
)
total.claim("repair", both <= (3 + 4 * K) * epsilon, hints="thm-6.1/gradient", repairs="thm-6.1/total")

discussion = paper.section("sec-6.2", "Section 6.2", define=notation, assume=[constants, small])
rate = Delta * sqrt(lam) * (G + sigma) ** 2 / (epsilon**3 * sqrt(epsilon))
discussion.claim(
    "rate",
    Eq(chosen.T, O(rate)),
    constants=[c0, c1],
    assume=K * epsilon * sqrt(epsilon) <= 2 * Delta * sqrt(lam),
    note="How small epsilon has to be is ours.",
)
discussion.untested("optimal", "a result of others")
discussion.claim("worst-c1", Eq((2 + 4 * c0 * sqrt(1 + 2 / (1 - b))) * epsilon, O(G + sigma)), constants=[c0])
discussion.claim("worst-c0", Eq((2 + 4 / sqrt(1 - b) * sqrt(1 + 2 * c1)) * epsilon, O(G + sigma)), constants=[c1])
limits = paper.section("sec-7", "Section 7")
limits.untested("coordinate-wise", "prose: it is left to future work")

theorem.untested("[printed]", "the stationarity is an infimum over all laws, which the language does not have")
learner = adam_ftrl(g, eta=sqrt(1 - b) * D, beta_1=b, beta_2=b2)
run = Conversion(learner, F, x_0=x0, T=T, sigma=sigma, beta=b)
u, v = theorem_5_2.u, theorem_5_2.v
segments = Segments(ends, T=T)
horizon = tuning(epsilon=epsilon, lambda_=lam, Delta=F(x0) - infimum(F), G=G, sigma=sigma, c_0=c0, c_1=c1).T
theorem.claim(
    "[overall-means]",
    E(run.output_mean(lambda t: run.stationarity(t, lam))) <= (2 + 4 * K) * epsilon,
    define=[run.define, segments.define],
    assume=[
        [epsilon > 0, lam > 0, c1 >= 0, lipschitz(F, G), run.assume, segments.assume],
        [b <= b2, b2 <= sqrt(b), T - 1 < horizon, horizon <= T, independent(run.xi)],
        segments.complexity_at_most(c0, b, every_round=True),
        nsnr_at_most(c1, b, lambda s: E(g[s]), lambda s: Var(g[s]), T=T),
        segments.static(lambda s: E(grad(F, run.x[s]))),
    ],
    proof="thm-6.1/",
    uses=[theorem_4_6.statements["iterates"], cite(theorem_5_2.statement, Eq(t, T), Eq(v[s], g[s]), Eq(u, 0))],
    note="mu_s is the mean of g_s over the whole run. The left side is the proof's upper bound on the stationarity, so "
    "a counterexample would not refute the theorem. T is rounded up, eta and beta_2 are those of section 5, the last "
    "segment is that of footnote 1, and c_0 bounds c_t in every round. The noise need not have a fixed covariance. "
    "A proof would need Theorem 4.6.",
)
