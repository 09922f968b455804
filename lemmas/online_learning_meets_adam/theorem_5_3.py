"""Theorem 5.3 and its proof: Algorithm 1 with beta-FTRL comes near a stationary point."""

import ftrl_tuned
import lemma_5_2
import theorem_5_1
from _paper import paper

from proofcheck import (
    E,
    Eq,
    ForAll,
    O,
    Sum,
    defined,
    functions,
    grad,
    integers,
    is_big_O,
    lipschitz,
    norm,
    reals,
    sqrt,
    vectors,
)
from proofcheck.optimizers import Conversion, beta_ftrl

lam, kappa, G, sigma, Delta, D = reals("lambda kappa G sigma Delta D")
T, t, s = integers("T t s")
F = functions("F")
b, g, P, x_hat, x = defined("beta g P x_hat x")
rounds = (t, 1, T)

theorem = paper.section("theorem-5.3", "Theorem 5.3", define=Eq(b, 1 - 1 / T))
proof = theorem.section(assume={"horizon": T > 2})

averaged = proof.section(define=[Eq(P[t], (1 - b) * b ** (T - t) / (1 - b**T)), Eq(x_hat, Sum(P[t] * x[t], rounds))])
rho, z = reals("rho", length=T), vectors("z", length=T)
walk = Eq(x[t], Sum(rho[s] * z[s], (s, 1, t)))
scatter = Sum(P[t] * norm(x[t] - x_hat) ** 2, rounds)
steps = [D > 0, ForAll((rho[t] > 0) & (norm(z[t]) <= D), rounds)]
averaged.claim(
    "definition[at-most]",
    ForAll(P[t] >= 0, rounds) & Eq(Sum(P[t], rounds), 1) & Eq(Sum(P[t] * (x[t] - x_hat), rounds), 0),
    define=walk,
    note="The stationarity is an infimum over the laws with the mean x_hat. It is at most P's value if P is one "
    "of them, which is what is checked.",
)
averaged.claim(
    "definition[attained]",
    norm(Sum(P[t] * grad(F, x[t]), rounds)) + lam * scatter <= norm(grad(F, x_hat)),
    define=walk,
    assume=[lam > 0, steps],
    note="If P attained the infimum, it would do as well as the law that sits at x_hat.",
)
averaged.claim(
    "variance[per-path]",
    scatter <= 12 * D**2 / (1 - b) ** 2,
    define=walk,
    assume=steps,
    note="No mean over the scalings rho is shown.",
)

root = sqrt(1 - b**T)
gap, drift, last = (1 - b) * Delta / ((1 - b**T) * b * D), (1 - b) ** 1.5 * T / (root * b), sqrt(1 - b) / root
regret = root * 4 * D * (G + sigma) / sqrt(1 - b)
inequality_1 = (
    gap
    + 2 * drift * (G + sigma)
    + 2 * last * sigma
    + (1 - b) ** 2 * T / ((1 - b**T) * b * D) * regret
    + (1 - b) / ((1 - b**T) * D) * regret
)
substituted = gap + 6 * drift * (G + sigma) + 4 * last * (G + sigma)
sizes = proof.section(assume=[D > 0, G >= 0, sigma >= 0, Delta >= 0, lam > 0])
sizes.claim(
    "substitute[printed]",
    inequality_1 <= substituted + last * sigma,
    note="Inequality (1) has 2*sigma where this line has sigma. No E is shown on the left, and it is read in.",
)
sizes.claim(
    "substitute[from-the-proof]",
    inequality_1 - last * sigma <= substituted + last * sigma,
    note="The proof of Theorem 5.1 gives sigma the factor 1, so the line itself is right.",
)
gradient, variance = reals("gradient variance")
sizes.claim(
    "combine",
    gradient + lam * variance
    <= (12 * lam * D**2 / (1 - b) ** 2 + gap) + 6 * drift * (G + sigma) + 4 * last * (G + sigma) + last * sigma,
    assume=[gradient <= substituted + last * sigma, variance <= 12 * D**2 / (1 - b) ** 2],
)

proof.claim("root-0.794", root > 0.794, uses=lemma_5_2.first)
proof.claim("beta-half", b > 0.5)
fixed_error = 12 * lam * D**2 / (1 - b) ** 2 + gap
sizes.claim(
    "big-O[exact-order]",
    Eq(fixed_error, O(lam + Delta)),
    constants=[kappa],
    assume=[kappa > 0, Eq(D, kappa * (1 - b))],
    uses=lemma_5_2.first,
    note="With D = kappa*(1 - beta).",
)
sizes.claim(
    "big-O[upper-bound]",
    is_big_O(fixed_error, lam + Delta, lam, Delta, T, constant=1000),
    assume=D <= 1 - b,
    note="With any D <= 1 - beta. The term in Delta grows as 1/D, so no other constant would do.",
)
proof.claim("const-16", 6 * drift < 16 / sqrt(T), note="The coefficient of G + sigma.")
proof.claim("const-6", 4 * last < 6 / sqrt(T), note="The coefficient of G + sigma.")
proof.claim("const-2[printed]", last < 2 / sqrt(T), note="The coefficient of sigma.")
proof.claim(
    "const-2[restored]", 2 * last < 2 / sqrt(T), ours=True, note="With the factor 2 that inequality (1) gives it."
)
constants = 16 * (G + sigma) + 6 * (G + sigma) + 2 * sigma < 24 * (G + sigma)
theorem.claim("const-24[positive]", constants, assume=[G > 0, sigma >= 0], note="For G > 0.")
theorem.claim("const-24[non-negative]", constants, assume=[G >= 0, sigma >= 0], note="For a constant F too.")
proof.claim(
    "repair",
    6 * drift + 4 * last + 2 * last < 24 / sqrt(T),
    repairs="substitute[printed]",
    hints="root-0.794",
    note="The constant 24 has room for the lost factor 2.",
)

theorem.untested("statement[printed]", "it has O(lambda + Delta) with no constant, and leaves D and eta free")
radius = defined("D")
run = Conversion(beta_ftrl(g, eta=radius, beta=b, D=radius), F, x_0=vectors("x_0"), T=T, sigma=sigma, beta=b)
theorem.claim(
    "variance[as-cited]",
    E(ftrl_tuned.run_scatter) <= 12 * radius**2 / (1 - b) ** 2,
    define=[run.define, Eq(radius, kappa * (1 - b))],
    assume=[run.assume, lipschitz(F, G), kappa > 0],
    hints=[T >= 2, ftrl_tuned.small_variance],
    note="In expectation, for the theorem's run. It is a result of others, and the proof is ours.",
)
theorem.claim(
    "statement[in-expectation]",
    E(run.stationarity(T, lam)) <= 12 * kappa**2 * lam + 4 * run.Delta / kappa + 24 * (G + sigma) / sqrt(T),
    define=[run.define, Eq(radius, kappa * (1 - b))],
    assume=[run.assume, lipschitz(F, G), lam > 0, kappa > 0],
    proof="theorem-5.3/",
    uses=theorem_5_1.statement,
    hints=ftrl_tuned.hints,
    note="At the mean of the iterates and in expectation, as in the proof, with D = eta = kappa*(1 - beta) and our "
    "constants for O(lambda + Delta). The left side is the proof's upper bound on the stationarity, so a "
    "counterexample would not refute the theorem.",
)
