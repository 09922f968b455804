"""Lemma 4.1 and its proof in appendix A.1: the step size and the step of clip-free FTRL.

The proofs of C.1 and C.4 work backwards to the ratio hypothesis, so their arrows are checked without it.
"""

from _clip_free import (
    M,
    T,
    V,
    a,
    alpha,
    any_round,
    b,
    b2,
    double_tilde,
    eta,
    notation,
    parameters,
    ratio,
    s,
    t,
    tilde,
    v,
    v_tilde,
    z,
)
from _paper import paper

from proofcheck import Chain, Eq, ForAll, MaxOver, Suffices, Sum, cite, norm, sqrt, vectors
from proofcheck.optimizers import clip_free_ftrl

past = (s, 1, t - 1)
loss, largest = norm(v[t]) ** 2, MaxOver(norm(v[s]) ** 2, past)
squares = Sum(b2 ** (t - 1 - s) * norm(v[s]) ** 2, past)
STRICT = "Our copy of section 4.1 has < where the appendix has <=."

whole_run = paper.section("lemma-4.1", "Lemma 4.1", define=notation, assume=parameters)
lemma = whole_run.section(assume=any_round)
root = sqrt(Sum(double_tilde(s, t - 1), past))
lemma.claim("B.1", Eq(alpha[t], eta / root))
lemma.claim(
    "B.2[damaged]",
    Eq(z[t], -eta * Sum(tilde(s, t - 1, b2), past) / root),
    note="Our copy of section 4.1 has beta_2 in the numerator, in a garbled formula.",
)
lemma.claim("B.2[appendix]", Eq(z[t], -eta * Sum(tilde(s, t - 1), past) / root))
lemma.claim("B.3", Eq(V[t], b2 * V[t - 1] + (1 - b2) * loss))

c1 = lemma.section("C.1", assume=t >= 2)
skipping = clip_free_ftrl(v, eta=eta, beta_1=b, beta_2=b2, name="step")
c1.claim(
    "zero-loss[footnote]",
    Eq(skipping.alpha[t + 1], skipping.alpha[t]),
    define=skipping.define,
    assume=Eq(v[t], 0),
    note="With the rule of footnote [b], which skips a zero loss.",
)
c1.claim("zero-loss[formula]", Eq(alpha[t + 1], alpha[t]), assume=Eq(v[t], 0), note="By B.1 alone.")
falls, grows = alpha[t] >= alpha[t + 1], V[t - 1] <= V[t]
c1.steps(
    Suffices(falls)
    .iff(grows, id="step-1/growth")
    .iff((1 - b2) * squares <= loss, id="step-1")
    .follows_from(largest * (1 - b2) * Sum(b2 ** (t - 1 - s), past) <= loss, id="step-2")
    .follows_from(largest * (1 - b2 ** (t - 1)) <= loss, id="step-3")
    .follows_from(largest / a <= loss, id="step-7")
)
c1.claim("step-7/ratio", largest / a <= loss, assume=ratio)
edge = 1 - 1 / (a * (T - 1))
c1.steps(Chain(edge ** (t - 1)).ge(edge ** (T - 1), id="step-4").ge(1 - 1 / a, id="step-5"))
c1.claim("step-6", (0 < 1 - b2 ** (t - 1)) & (1 - b2 ** (t - 1) < 1 / a))

assumed = lemma.section(assume=ratio)
moment_grows = assumed.claim(
    "C.1/growth", grows, ours=True, note="C.1 in a form that also covers the rounds in which V is 0."
)
step_size_falls = assumed.claim("C.1", alpha[t + 1] <= alpha[t], proof="C.1/", hints=moment_grows)

c3 = lemma.section("C.3")
written_out = (1 - b) ** 2 * (b**2) ** (T - t) * loss <= (1 - b2) ** 2 * b2 ** (T - t) * loss
small = norm(v_tilde[t]) ** 2 <= (1 - b2) * double_tilde(t, T)
c3.steps(Suffices(small).follows_from(written_out).holds(note="The argument is lost in our copy."))
loss_is_small = assumed.claim("C.3[appendix]", small, proof="C.3/")
assumed.claim("C.3[damaged]", norm(v_tilde[t]) ** 2 < (1 - b2) * double_tilde(t, T), note=STRICT)

lemma.claim("ours/recursion", Eq(M[t], b * M[t - 1] + (1 - b) * v[t]), ours=True)
p, q, mixed = vectors("p q mixed")
whole_run.claim(
    "ours/convexity",
    norm(mixed) ** 2 <= b * norm(p) ** 2 + (1 - b) * norm(q) ** 2,
    assume=Eq(mixed, b * p + (1 - b) * q),
    ours=True,
)
mixture = lemma.claim(
    "ours/mixture",
    norm(M[t]) ** 2 <= b * norm(M[t - 1]) ** 2 + (1 - b) * loss,
    ours=True,
)
one_round = assumed.claim(
    "ours/one-round",
    ~(norm(M[t - 1]) ** 2 <= V[t - 1]) | (norm(M[t]) ** 2 <= V[t]),
    hints=[mixture, "B.3", moment_grows],
    ours=True,
)
start = whole_run.claim("ours/start", norm(M[0]) ** 2 <= V[0], ours=True)
momentum_is_small = whole_run.claim(
    "ours/momentum",
    ForAll(norm(M[s]) ** 2 <= V[s], (s, 0, T)),
    assume=ratio,
    hints=[start, cite(one_round, Eq(t, s), over=(s, 1, T))],
    ours=True,
)

c2 = lemma.section("C.2", assume=t >= 2)
decayed, last = tilde(s, t - 1), eta * sqrt(t - 1) * sqrt(1 - b2)
c2_steps = c2.steps(
    Chain(norm(z[t]))
    .eq(eta * norm(M[t - 1]) / sqrt(V[t - 1]))
    .le(eta * Sum(norm(decayed), past) / sqrt(V[t - 1]), by="the triangle inequality")
    .le(eta * sqrt(t - 1) * sqrt(Sum(norm(decayed) ** 2, past)) / sqrt(V[t - 1]), by="Cauchy-Schwarz")
    .le(last * sqrt(V[t - 1]) / sqrt(V[t - 1]), by="C.3")
    .le(eta, by="the range of beta_2", id="step-5[up-to-T]")
)
c2.claim("step-5[one-round-more]", eta * sqrt(T) * sqrt(1 - b2) <= eta, note="At t = T + 1, which Theorem 4.2 needs.")
assumed.claim("C.2[appendix]", norm(z[t]) <= eta, proof=c2_steps)
assumed.claim("C.2[damaged]", norm(z[t]) < eta, hints=[f"C.2/step-{k}" for k in (1, 2, 3, 4)], note=STRICT)

c4 = lemma.section("C.4", assume=t >= 2)
room = norm(v_tilde[t]) ** 2 + V[t - 1] <= V[t]
in_full = (1 - b2) ** 2 * squares <= (1 - b2) * loss - (1 - b2) ** 2 * b2 ** (T - t) * loss
by_largest = (1 - b2) * (1 - b2 ** (t - 1)) * largest <= (1 - b2) * b2 * loss
c4.steps(
    Suffices(room)
    .follows_from((1 - b2) * double_tilde(t, T) + V[t - 1] <= (1 - b2) * loss + b2 * V[t - 1])
    .follows_from((1 - b2) * V[t - 1] <= (1 - b2) * loss - (1 - b2) * double_tilde(t, T))
    .follows_from(in_full)
    .follows_from(by_largest, id="step-4[one-way]")
)
c4.steps(Suffices(in_full).iff(by_largest, id="step-4[damaged]", note="Our copy shows a double arrow."))
for reading, factor, share, note in (
    ("damaged", 1, 1 / (a * t), "Our copy has a stray 1 on the arrow, and no factor."),
    ("restored", 1 / a, 1 / (a * t), "The stray 1 on the arrow is read as a factor 1/a."),
    ("without-t", 1 / a, 1 / a, "The stray 1 on the arrow is read as a factor 1/a, and the t in 1/(a*t) as stray."),
):
    c4.steps(
        Suffices(by_largest)
        .follows_from(factor * largest <= (1 - share) * loss, id=f"step-5[{reading}]", note=note)
        .follows_from(largest <= (a - 1) * loss, id=f"step-6[{reading}]", note=note)
    )
leaves_room = assumed.claim(
    "C.4",
    room,
    proof="C.4/",
    note="It is stated in the proof only.",
)
