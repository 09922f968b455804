"""Theorem 5.2 and its proof in appendix A.2.1: the expected discounted regret of Adam-FTRL.

The statement leaves open whether the environment is static, and what beta_2 is. The proof takes a static one, and
beta_2 as in Lemma 5.1. Its steps need no more of the learner z than that lemma's bound.
"""

import lemma_5_1
from _paper import paper

from proofcheck import (
    Chain,
    E,
    Eq,
    ForAll,
    Sum,
    Var,
    cite,
    defined,
    iid,
    independent,
    inner,
    integers,
    norm,
    reals,
    sqrt,
    vectors,
)
from proofcheck.optimizers import adam_ftrl, nsnr_at_most, regret

b, b2, eta, D, G, sigma, c1, trace = reals("beta_1 beta_2 eta D G sigma c_1 trace")
t, s, i, j = integers("t s i j")
u, mu = vectors("u mu")
v, z = vectors("v z", length=t, random=True)
M = defined("M")
rounds = (s, 1, t)
A = (1 - b**t) / (1 - b)

theorem = paper.section("thm-5.2", "Theorem 5.2")
proof = theorem.section(assume={"discount": [0 < b, b < 1], "horizon": t >= 1})
static = proof.section(
    define=Eq(M, sqrt(trace + norm(mu) ** 2)),
    assume={"noise": trace > 0, "NSNR": [c1 >= 0, norm(mu) ** 2 / (norm(mu) ** 2 + trace) <= c1 * (1 - b)]},
)
part_1, part_2 = E(Sum(inner(b ** (t - s) * v[s], z[s]), rounds)), E(Sum(inner(b ** (t - s) * v[s], -u), rounds))
proof.claim("split", Eq(E(Sum(inner(b ** (t - s) * v[s], z[s] - u), rounds)), part_1 + part_2))

proof.claim("part-1/step-1", part_1 <= Sum(b ** (t - s) * sqrt(E(norm(v[s]) ** 2) * E(norm(z[s]) ** 2)), rounds))
square = reals("square", length=t)
first_bound = 2 * eta * (1 - b**t) / (1 - b) ** 1.5 * M
static.steps(
    Chain(
        Sum(b ** (t - s) * sqrt(M**2 * square[s]), rounds),
        assume=[eta > 0, {"Lemma 5.1": ForAll((0 <= square[s]) & (square[s] <= 4 * eta**2 / (1 - b)), rounds)}],
    )
    .le(2 * eta / sqrt(1 - b) * M * A, id="part-1/step-2", by="Lemma 5.1", note="square[s] is the mean square of z[s].")
    .le(first_bound, id="part-1/step-3")
)


def second_moment(own, pair):
    pairs = Sum(Sum(b ** (t - i) * b ** (t - j) * pair, (i, 1, j - 1)), (j, 1, t))
    return Sum(b ** (2 * t - 2 * s) * own, rounds) + 2 * pairs


proof.steps(
    Chain(part_2, assume={"comparator": norm(u) <= D, "independence": independent(v)})
    .le(D * E(norm(Sum(b ** (t - s) * v[s], rounds))), id="part-2/step-1")
    .le(D * sqrt(second_moment(E(norm(v[s]) ** 2), inner(E(v[i]), E(v[j])))), id="part-2/step-2")
)
second_bound = sqrt(1 + 2 * c1) * D * sqrt(A) * M
static.steps(
    Chain(D * sqrt(second_moment(M**2, norm(mu) ** 2)), assume=D > 0)
    .le(D * M * sqrt((1 - b ** (2 * t)) / (1 - b**2) + 2 * c1 * (1 - b**t) ** 2 / (1 - b)), id="part-2/step-3")
    .le(second_bound, id="part-2/step-4")
)

one, two = reals("part_1 part_2")
tuned = {"radius": D > 0, "learning rate": Eq(eta, sqrt(1 - b) * D)}
static.claim(
    "sum/step-1[in-expectation]",
    one + two <= first_bound + second_bound,
    assume=[one <= first_bound, two <= second_bound],
    note="Each mean is a number here.",
)
static.claim("sum/step-2", first_bound + second_bound <= 3 * second_bound, assume=tuned)
proof.claim("eta", sqrt(1 - b) * D >= (1 - b) / sqrt(1 - b**t) * D, assume=D > 0)
theorem.claim("constant", 2 + sqrt(1 + 2 * c1) <= 3 * sqrt(1 + 2 * c1), assume=c1 >= 0)
mean_step = vectors("mean_step", length=t)
static.claim(
    "repair",
    Chain(Sum(inner(b ** (t - s) * mu, mean_step[s] - u), rounds))
    .le(3 * D * norm(mu) * A)
    .le(3 * D * M * sqrt(c1 * (1 - b)) * A)
    .le(3 * second_bound),
    assume=[norm(u) <= D, {"Lemma 5.1": ForAll(norm(mean_step[s]) <= 2 * D, rounds)}],
    repairs="sum/step-2",
    note="z[s] is independent of v[s], so the expected regret has only their means. The NSNR bounds mu.",
)

learner = adam_ftrl(v, eta=sqrt(1 - b) * D, beta_1=b, beta_2=b2, name="step")
stated = theorem.section(
    define=learner.define,
    assume=[
        [learner.assume, t >= 1, D > 0, sigma >= 0],
        {"comparator": norm(u) <= D, "noise": ForAll(Var(v[s]) > 0, rounds)},
        {"Assumption 4.2": [ForAll(norm(E(v[s])) <= G, rounds), ForAll(Var(v[s]) <= sigma**2, rounds)]},
        {"NSNR": [c1 >= 0, nsnr_at_most(c1, b, lambda s: E(v[s]), lambda s: Var(v[s]), T=t)]},
    ],
)
as_proved = {"static": iid(v), "coupling": [b <= b2, b2 <= sqrt(b)]}
on_a_path, last = regret(learner, u, t, beta=b), sqrt(Var(v[t]) + norm(E(v[t])) ** 2)
bound = 3 * sqrt(1 + 2 * c1) * D * sqrt(A) * last
stated.claim(
    "sum/step-1[printed]",
    on_a_path <= 2 * D * A * last + sqrt(1 + 2 * c1) * D * sqrt(A) * last,
    assume=as_proved,
    note="No E is shown on the left.",
)
stated.claim("[printed]", Eq(E(on_a_path), bound), assume=as_proved, note="The proof argues for <=.")
stated.claim(
    "[shifting]",
    E(on_a_path) <= bound,
    assume=[independent(v), as_proved["coupling"]],
    note="With <=, in any environment that meets Assumption 4.2. The section is about a static one.",
)
stated.claim(
    "[any-beta_2]",
    E(on_a_path) <= bound,
    assume=iid(v),
    note="With <=, and no hypothesis on beta_2, as is printed. The proof cites Lemma 5.1, which asks for "
    "beta_1 <= beta_2, so this shows only that the statement must repeat that condition. After a zero loss the step "
    "grows like 1/sqrt(beta_2), and a skewed law gives it the wrong sign. The search does not find this witness, which "
    "the lock file keeps.",
)
play, most = vectors("play", random=True), reals("most")
against_a_mean = theorem.claim(
    "ours/against-a-mean",
    E(inner(mu, play - u)) <= 3 * D * norm(mu),
    assume=[norm(play) <= 2 * D, norm(u) <= D],
    ours=True,
)
added_up = proof.claim(
    "ours/added-up",
    E(Sum(b ** (t - s) * inner(v[s], z[s] - u), rounds)) <= most * A,
    assume=[E(inner(v[1], z[1] - u)) <= most, ForAll(E(inner(v[s], z[s] - u)) <= most, (s, 2, t))],
    ours=True,
)
one_round = stated.section(assume=[as_proved, 1 <= s, s <= t])
short = one_round.claim(
    "ours/step",
    norm(learner.z[s]) <= 2 * D,
    hints=cite(lemma_5_1.step_bound, Eq(t, s), Eq(eta, sqrt(1 - b) * D)),
    ours=True,
)
signal = norm(E(v[t]))
excess = one_round.claim(
    "ours/round",
    Chain(E(inner(v[s], learner.z[s] - u)))
    .eq(E(inner(E(v[t]), learner.z[s] - u)))
    .le(3 * D * signal, hints=[short, cite(against_a_mean, Eq(mu, E(v[t])), Eq(play, learner.z[s]))]),
    ours=True,
)
by_rounds = cite(added_up, Eq(z[s], learner.z[s]), Eq(most, 3 * D * signal))
by_means = stated.claim(
    "ours/means",
    Chain(E(on_a_path))
    .le(3 * D * signal * A, hints=[cite(excess, Eq(s, 1)), cite(excess, over=(s, 2, t)), by_rounds])
    .le(3 * D * last * sqrt(c1 * (1 - b)) * A)
    .le(bound),
    assume=as_proved,
    ours=True,
)
statement = stated.claim(
    "[at-most]",
    E(on_a_path) <= bound,
    assume=as_proved,
    proof="thm-5.2/",
    hints=by_means,
    uses=cite(lemma_5_1.step_bound, Eq(t, s), Eq(eta, sqrt(1 - b) * D), over=rounds),
    note="As the proof has it. A positive variance stands for a positive definite covariance, which it is at d = 1.",
)
