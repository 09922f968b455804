"""Lemma 4.5 and its proof in appendix A.1: the discounted progress of Algorithm 1, for any learner.

The lemma looks only at the rounds up to t, so it is stated at t = T. The statement is about the whole run. A step has
only what it needs: mu[i] for the fixed gradient of segment i, xi[s] for the noise, and a[s] for any term of a sum.
"""

import environments
from _paper import paper
from _run import SETTING, F, G, c0, ends, fixed_gradients, fixed_noise, g, x0
from _segments import (
    FOOTNOTE,
    T,
    as_printed,
    b,
    by_footnote,
    decay,
    i,
    lengths,
    long_last_segment,
    n,
    notation,
    own_rounds,
    root,
    rounds,
    s,
    segmentation,
    segments,
    t,
    w,
)

from proofcheck import (
    Chain,
    E,
    Eq,
    Exponential,
    ForAll,
    Max,
    MaxOver,
    Min,
    MinOver,
    Sum,
    cite,
    defined,
    drawn,
    folded,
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
from proofcheck.optimizers import Conversion, Segments, any_learner, regret

D, sigma = reals("D sigma")
j, r, length = integers("j r length")
a, variance, c = reals("a variance c", length=T)
mu, R = vectors("mu", length=n), reals("R", length=n)
u, deviation = defined("u deviation")

lemma = paper.section("lemma-4.5", "Lemma 4.5")
rho, start, stride = reals("rho", random=True), *vectors("start stride", random=True)
lemma.claim(
    "step-1",
    Eq(E(F(start + rho * stride) - F(start)), E(inner(grad(F, start + rho * stride), stride))),
    assume=[drawn(rho, Exponential(1)), lipschitz(F, G)],
    note="For one round. It is a result of others.",
)
f, loss, step, comparator = vectors("f g z u")
lemma.claim(
    "step-2",
    Eq(inner(f, step), inner(f, comparator) + inner(f - loss, step - comparator) + inner(loss, step - comparator)),
)
xi, z = vectors("xi z", length=T, random=True)
lemma.claim("step-3", Eq(E(inner(xi[s], z[s])), 0), assume=[martingale_difference(xi, z), 1 <= s, s <= T])

split = lemma.section(define=[notation, Eq(u[i], -D * mu[i] / norm(mu[i]))], assume=segmentation)
whole = Sum(b ** (T - s) * a[s], rounds)
factored = Sum(w[i] * Sum(b ** (t[i] - 1 - s) * a[s], own_rounds), segments)

part_1 = split.section("part-1")
part_1.claim("step-1", Eq(whole, Sum(Sum(b ** (T - s) * a[s], own_rounds), segments)))
descent = Sum(Sum(b ** (T - s) * inner(mu[i], u[i]), own_rounds), segments)
by_segment = Sum(w[i] * Sum(b ** (t[i] - 1 - s) * inner(mu[i], u[i]), own_rounds), segments)
at_ends = Sum(w[i] * Sum(b ** (t[i] - 1 - s) * inner(mu[Min(i + 1, n)], u[Min(i + 1, n)]), own_rounds), segments)
least_norm = MinOver(norm(mu[j]), (j, 1, n))
least = -(1 - b**T) * D / (1 - b) * least_norm
part_1.claim("step-2[label]", Eq(descent, by_segment), assume=D > 0, note="The index t_i names segment i.")
part_1.claim(
    "step-2[time]", Eq(descent, at_ends), assume=D > 0, note="The index t_i is a round, the first of segment i + 1."
)
for reading, (summed, more, note) in lengths.items():
    part = part_1.section(f"[{reading}]", assume=more)
    part.claim("telescope", Eq(summed(lambda i, decay: 1 - decay), 1 - b**T), note=note)
    part.steps(
        Chain(by_segment, assume=D > 0)
        .eq(-D / (1 - b) * summed(lambda i, decay: (1 - decay) * norm(mu[i])), id="step-3", note=note)
        .le(least, id="step-4", note=note, hints=[environments.positive, "telescope"])
    )
split.claim(
    "part-1",
    descent <= least,
    assume=D > 0,
    proof="part-1/",
)

one = lemma.section(assume={"discount": [0 < b, b < 1], "horizon": T >= 1})
ONE = "For one segment, whose rounds are numbered from 1 to T."
LIMIT = "The first upper limit is damaged in our copy, and is read as the segment's end."
unbiased = {"unbiased": martingale_difference(xi)}
u_i, U, V = vectors("u U V", random=True)
noise = Sum(b ** (T - s) * xi[s], rounds)
squares = Sum(b ** (2 * T - 2 * s) * norm(xi[s]) ** 2, rounds)
mean_squares = Sum(b ** (2 * T - 2 * s) * E(norm(xi[s]) ** 2), rounds)
one.steps(
    Chain(E(Sum(b ** (T - s) * inner(xi[s], -u_i), rounds)), assume=[unbiased, norm(u_i) <= D])
    .le(
        sqrt(E(norm(noise) ** 2) * E(norm(u_i) ** 2)),
        id="part-2/step-2",
        by="Cauchy-Schwarz",
        hints=cite("cauchy-schwarz-for-mean-products", Eq(U, noise), Eq(V, u_i)),
        note=f"{ONE} {LIMIT}",
    )
    .le(D * sqrt(mean_squares), id="part-2/step-3", note=f"{ONE} {LIMIT}")
)


def pairs(term):
    return Sum(Sum(b ** (T - r) * b ** (T - j) * term, (r, 1, j - 1)), (j, 1, T))


cross = pairs(inner(xi[r], xi[j]))
moments = one.section("variance", assume=unbiased)
moments.claim(
    "step-1[damaged]",
    Eq(E(norm(Sum(b ** (T - length) * xi[s], rounds)) ** 2), E(squares + cross)),
    assume=length >= T,
    note="Our copy has the horizon in the exponent on the left, where the index belongs. It may be a misprint.",
)
moments.claim("step-1[per-path]", Eq(norm(noise) ** 2, squares + cross), note="Without the mean.")
moments.steps(
    Chain(E(norm(noise) ** 2))
    .eq(E(squares + cross), id="step-1[restored]", note="The cross terms lack a factor 2, but their mean is 0.")
    .eq(mean_squares + pairs(inner(E(xi[r]), E(xi[j]))), id="step-2")
    .eq(mean_squares, id="step-3")
)


def weighted(term):
    return Sum(b ** (2 * t[i] - 2 - 2 * s) * term, own_rounds)


part_2, part_3 = split.section("part-2"), split.section("part-3")
part_2.claim("step-1", Eq(whole, factored))
part_3.claim("step-1", Eq(whole, factored))
noisy = part_2.section(define=Eq(deviation[i], sqrt(weighted(variance[s]))), assume=[D > 0, sigma > 0])
bounded_variance = ForAll(ForAll((0 < variance[s]) & (variance[s] <= sigma**2), own_rounds), segments)
in_a_segment = noisy.claim(
    "ours/segment",
    deviation[i] <= sigma * sqrt((1 - decay[i] ** 2) / (1 - b**2)),
    assume=[1 <= i, i <= n, ForAll((0 < variance[s]) & (variance[s] <= sigma**2), own_rounds)],
    hints=[
        weighted(variance[s]) <= weighted(sigma**2),
        Eq(weighted(sigma**2), sigma**2 * (1 - decay[i] ** 2) / (1 - b**2)),
    ],
    ours=True,
)
for reading, (summed, more, note) in lengths.items():
    spread = summed(lambda i, decay: sqrt((1 - decay**2) / (1 - b**2)))
    noisy.section(f"[{reading}]", assume=more).steps(
        Chain(D * Sum(w[i] * deviation[i], segments), assume=bounded_variance)
        .le(
            sigma * D * spread,
            id="step-4",
            hints=[environments.positive, folded(deviation), cite(in_a_segment, over=segments)],
            note=note,
        )
        .le(summed(root) * sigma * D / sqrt(1 - b), id="step-5", hints=environments.positive, note=note)
    )

regrets = Sum(w[i] * Sum(b ** (t[i] - 1 - s) * a[s], own_rounds), (i, 1, n - 1))
part_3.claim(
    "step-2[printed]",
    Eq(factored, regrets + Sum(b ** (T - 1 - s) * a[s], (s, t[n - 1], T - 1))),
    assume=long_last_segment,
    note="With t_n = T, the last regret stops at round T - 1.",
)
part_3.claim("step-2[footnote]", Eq(factored, regrets + Sum(b ** (T - s) * a[s], (s, t[n - 1], T))), note=FOOTNOTE)
S = MaxOver(R[j] / root(j, decay[j]), (j, 1, n))
S_printed = Max(MaxOver(R[j] / root(j, decay[j]), (j, 1, n - 1)), R[n] / root(n, b ** (T - t[n - 1])))
part_3.claim(
    "step-3[printed]",
    as_printed(lambda i, _: R[i]) <= as_printed(root) * S_printed,
    assume=long_last_segment,
    hints=environments.positive,
    note="R[i] is the expected regret in segment i.",
)
part_3.claim(
    "step-3[footnote]",
    by_footnote(lambda i, _: R[i]) <= by_footnote(root) * S,
    hints=environments.positive,
    note=f"R[i] is the expected regret in segment i. {FOOTNOTE}",
)

# c_0 bounds c_T at the horizon, and the lemma needs it to bound c_t at an earlier round.
horizon = Segments(ends, T=T)
earlier = lemma.section(define=horizon.define, assume=[0 < b, b < 1, horizon.assume, 1 <= r, r <= T])
AT_HORIZON = "With c_T <= c_0 at the horizon alone, as in Definition 4.4."
EVERY_ROUND = "With c_t <= c_0 in every round."
earlier.claim(
    "part-2/step-6[printed]",
    horizon.complexity(b, r) * sigma * D / sqrt(1 - b) <= c0 * sigma * D / sqrt(1 - b),
    assume=[horizon.complexity_at_most(c0, b), D > 0, sigma > 0],
    note=f"{AT_HORIZON} {FOOTNOTE}",
)
lemma.claim(
    "part-2/step-6[every-round]",
    c[r] * sigma * D / sqrt(1 - b) <= c0 * sigma * D / sqrt(1 - b),
    assume=[0 < b, b < 1, D > 0, sigma > 0, 1 <= r, r <= T, ForAll(c[s] <= c0, rounds)],
    note=EVERY_ROUND,
)
split.claim(
    "part-2",
    Sum(Sum(b ** (T - s) * E(inner(xi[s], -u[i])), own_rounds), segments) <= c0 * sigma * D / sqrt(1 - b),
    assume=[unbiased, D > 0, sigma >= 0, c0 >= 0],
    proof=["part-2/", "variance/"],
    note="u[i] is not random, since a segment's gradient is fixed. Every reading makes c_0 at least 0.",
)

LOST = "This link is lost in our copy, and the lines around it imply it."
bounded = [by_footnote(root) <= c0, c0 <= 1 / sqrt(1 - b)]
for reading, sign, note in (
    ("any-sign", (), "The regrets are any numbers. The paper states no sign, and a learner may leave the ball."),
    ("non-negative", S >= 0, "Some regret is at least 0, as it is for a learner that stays in the ball."),
):
    note = f"At t = T. {FOOTNOTE} {note}"
    part_3.claim(f"step-4[{reading}]", by_footnote(root) * S <= c0 * S, assume=[bounded, sign], note=f"{LOST} {note}")
    split.claim(
        f"part-3[{reading}]",
        by_footnote(lambda i, _: R[i]) <= c0 * S,
        assume=[bounded, sign],
        proof="part-3/",
        note=f"From the end of step 2. {note}",
    )
part_3.claim(
    "repair",
    by_footnote(lambda i, _: R[i]) <= c0 * Max(S, 0),
    assume=bounded,
    hints=[environments.positive, "step-3[footnote]"],
    repairs=["step-4[any-sign]", "lemma-4.5/part-3[any-sign]"],
    note="With the positive part of the supremum.",
)

first, second, third, least_gradient, supremum = reals("part_1 part_2 part_3 least_gradient supremum")
bounds = -(1 - b**T) * D / (1 - b) * least_gradient, c0 * sigma * D / sqrt(1 - b), c0 * supremum
one.claim(
    "combine",
    first + second + third <= bounds[0] + bounds[1] + bounds[2],
    assume=[first <= bounds[0], second <= bounds[1], third <= bounds[2]],
    note="Each mean is a number here.",
)

learner = any_learner(g, T=T)
run = Conversion(learner, F, x_0=x0, T=T, sigma=sigma, beta=b)
progress = E(Sum(b ** (T - s) * (F(run.x[s]) - F(run.x[s - 1])), rounds))
assumption_2_1 = {"Assumption 2.1": [lipschitz(F, G), infimum(F) <= F(x0)]}
last, iters, Regret = defined("last iters Regret")
LACKS = (
    "A proof would need a regret of at least 0, for step 4 of part 3. That holds only because F is bounded below and "
    "has one slope on the whole ray of a step, and the prover has no rule about all values of a draw."
)
statements = {}
for reading, cut, assumed, note in (
    ("printed", Segments(ends, T=T, counts_last_round=False), assumption_2_1, "The last segment stops at round T - 1."),
    ("footnote", horizon, assumption_2_1, f"{FOOTNOTE} {LACKS}"),
    ("unbounded-F", horizon, (), f"{FOOTNOTE} Without Assumption 2.1, which the lemma does not cite."),
):
    mean = grad(F, run.x[cut.first(j)])
    named = [
        Eq(last[j], cut.last(j)),
        Eq(iters[j], last[j] - cut.first(j) + 1),
        Eq(Regret[j], regret(learner, -D * mean / norm(mean), last[j], beta=b, first=cut.first(j))),
    ]
    statements[reading] = lemma.claim(
        f"[{reading}]",
        progress
        <= -(1 - b**T) * D / (1 - b) * MinOver(norm(E(grad(F, run.x[s]))), rounds)
        + c0 * sigma * D / sqrt(1 - b)
        + c0 * MaxOver(E(Regret[j]) / sqrt(1 - b ** iters[j]), (j, 1, cut.count())),
        define=[run.define, cut.define, named],
        assume=[
            [run.assume, cut.assume, assumed, D > 0, fixed_noise(run, cut), fixed_gradients(run, cut)],
            [cut.complexity_at_most(c0, b, every_round=True), c0 <= 1 / sqrt(1 - b)],
        ],
        proof="lemma-4.5/",
        note=f"{note} {EVERY_ROUND} {SETTING} Segment j has iters[j] rounds.",
    )
