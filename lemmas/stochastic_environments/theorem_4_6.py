"""Theorem 4.6: the gradient at Algorithm 1's output, for any learner. The paper omits its proof.

The last segment is as long as footnote 1 makes it. With the printed length, the term for t = 1 would divide by zero.
"""

import lemma_4_5
from _paper import paper
from _run import SETTING, D, F, T, b, c0, ends, fixed_gradients, fixed_noise, g, sigma, worst_regret, x0

from proofcheck import E, Eq, MinOver, Sum, defined, grad, integers, norm, sqrt, vectors
from proofcheck.optimizers import Conversion, Segments, any_learner

r, s, iters = integers("r s iters")
S = defined("S")
f = vectors("f", length=T)

theorem = paper.section("thm-4.6", "Theorem 4.6")
weights = theorem.section(assume={"discount": [0 < b, b < 1], "horizon": T >= 1})
weights.claim("tau-sum", Eq(Sum((1 - b**r) / T, (r, 1, T - 1)) + 1 / (1 - b) * (1 - b**T) / T, 1))
p = b ** (T - s) * (1 - b) / (1 - b**T)
weights.claim(
    "from-lemma",
    norm(Sum(p * f[s], (s, 1, T))) <= MinOver(norm(f[s]), (s, 1, T)),
    ours=True,
    note="Our guess at the omitted proof, which has to pass from Lemma 4.5's least gradient to the mean gradient.",
)
weights.claim(
    "from-lemma/repair",
    norm(Sum(p * f[s], (s, 1, T))) <= Sum(p * norm(f[s]), (s, 1, T)),
    repairs="thm-4.6/from-lemma",
    note="Part 1 of Lemma 4.5 gives this weighted mean before it takes the least term.",
)

learner = any_learner(g, T=T)
run = Conversion(learner, F, x_0=x0, T=T, sigma=sigma, beta=b)
segments = Segments(ends, T=T)
theorem.untested("proof", "the paper omits the proof")
statements = {}
for reading, gradient, note in (
    ("printed", lambda t: grad(F, run.average[t]), "X_t is the average of the iterates."),
    (
        "iterates",
        lambda t: run.discounted_mean(lambda s: grad(F, run.x[s]), t),
        "X_t is an iterate drawn with the weights of the average, as the proof of Theorem 6.1 needs.",
    ),
):
    statements[reading] = theorem.claim(
        f"[{reading}]",
        E(run.output_mean(lambda t, gradient=gradient: norm(gradient(t))))
        <= c0 / (D * T) * (b * S[T] + (1 - b) * Sum(S[r], (r, 1, T)))
        + run.Delta / (D * T)
        + c0 * sigma / (T * sqrt(1 - b))
        + c0 * sigma * sqrt(1 - b),
        define=[run.define, segments.define, Eq(S[r], worst_regret(learner, run, segments, r))],
        assume=[
            [run.assume, segments.assume, lemma_4_5.assumption_2_1, D > 0],
            [fixed_noise(run, segments), fixed_gradients(run, segments)],
            [segments.complexity_at_most(c0, b, every_round=True), c0 <= 1 / sqrt(1 - b)],
        ],
        proof=["tau-sum", "proof"],
        uses=lemma_4_5.statements["footnote"],
        note=f"{note} The left side is averaged over the run, and c_0 bounds c_t in every round. S[r] is the supremum "
        f"of Lemma 4.5 at round r. {SETTING} That admits only runs on which F never falls. A proof would "
        "need Lemma 4.5.",
    )

remark = paper.section("remark-4.7", "Remark 4.7")
remark.claim(
    "",
    1 / sqrt(1 - b**iters) > 1,
    assume=[0 < b, b < 1, iters >= 1],
    note="Read as: the additional coefficient is above 1, and so asks for a tighter bound on the regret.",
)
