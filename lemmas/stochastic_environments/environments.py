"""Section 4.1: stochastic environments and their two measures."""

from _paper import paper
from _segments import (
    FOOTNOTE,
    T,
    as_printed,
    b,
    by_footnote,
    decay,
    i,
    long_last_segment,
    n,
    notation,
    root,
    segmentation,
    segments,
    t,
    w,
)

from proofcheck import E, Eq, Var, cite, norm, reals, sqrt, vectors

G, sigma, trace = reals("G sigma trace")
v, mu = vectors("v", random=True), vectors("mu")

definition_4_1 = paper.section("def-4.1", "Definition 4.1")
definition_4_1.claim(
    "variance",
    Eq(E(norm(v - E(v)) ** 2), E(norm(v) ** 2) - norm(E(v)) ** 2),
    note="The right side is the trace of the covariance E(v v') - E(v) E(v)'.",
)
definition_4_1.claim(
    "second-moment", Eq(E(norm(v) ** 2), Var(v) + norm(E(v)) ** 2), note="Var(v) is the trace of the covariance."
)

assumption = paper.section("assumption-4.2", "Assumption 4.2")
assumption.claim(
    "implies-standard",
    Eq(E(v - mu), 0) & (Var(v) <= sigma**2),
    assume=[Eq(E(v), mu), norm(mu) <= G, E(norm(v - mu) ** 2) <= sigma**2],
    note="Read as: v is an unbiased estimate of mu, with a bounded variance. That mu is the gradient is left implicit.",
)
assumption.claim(
    "second-moment",
    E(norm(v) ** 2) <= (sigma + G) ** 2,
    assume=[norm(E(v)) <= G, sigma >= 0, E(norm(v - E(v)) ** 2) <= sigma**2],
    note="sigma is taken not to be negative.",
)

definition_4_3 = paper.section("def-4.3", "Definition 4.3")
definition_4_3.claim(
    "exists", norm(mu) ** 2 / (norm(mu) ** 2 + trace) <= 1 / (1 - b) * (1 - b), assume=[0 < b, b < 1, trace > 0]
)

definition_4_4 = paper.section("def-4.4", "Definition 4.4", define=notation, assume=segmentation)
weights = definition_4_4.claim(
    "ours/weights", (w[i] > 0) & (decay[i] > 0) & (decay[i] <= b), assume=[1 <= i, i <= n], ours=True
)
positive = cite(weights, over=segments)
shares = definition_4_4.claim("ours/shares", Eq(by_footnote(lambda i, decay: 1 - decay), 1 - b**T), ours=True)
last_weight = definition_4_4.claim("ours/last-segment", Eq(w[n], 1) & Eq(decay[n], b * b ** (T - t[n - 1])), ours=True)

bounds = definition_4_4.section(assume=long_last_segment)
bounds.claim("lower[printed]", 1 - b**T <= as_printed(root))
bounds.claim(
    "lower[footnote]",
    1 - b**T <= by_footnote(root),
    hints=[positive, shares],
    note=FOOTNOTE,
)
upper = bounds.claim(
    "upper[footnote]",
    by_footnote(root) <= (1 - b**T) / sqrt(1 - b),
    hints=[positive, shares],
    note=FOOTNOTE,
)
printed_upper = bounds.claim(
    "upper[printed]",
    as_printed(root) <= (1 - b**T) / sqrt(1 - b),
    hints=[positive, upper, last_weight],
)
bounds.claim("c0-worst[printed]", as_printed(root) <= 1 / sqrt(1 - b), hints=[positive, printed_upper])
bounds.claim("c0-worst[footnote]", by_footnote(root) <= 1 / sqrt(1 - b), hints=[positive, upper], note=FOOTNOTE)
