"""Lemma 5.2: what beta = 1 - 1/T gives. Also what section 5.2 says before it."""

from _paper import paper

from proofcheck import Abs, Chain, Eq, O, cite, defined, exp, integers, reals, tends_to

T, t = integers("T t")
a, b = reals("a b")
beta = defined("beta")
setting = {"define": Eq(beta, 1 - 1 / T), "assume": {"horizon": T >= 2}}

section = paper.section("sec-5.2", "Section 5.2", **setting)
section.claim("decay", Eq((1 - beta) / (1 - beta**T), O(1 / T)), hints=beta**T <= 0.5)
section.claim(
    "last-most-likely",
    (1 - beta) * beta ** (T - T) / (1 - beta**T) > (1 - beta) * beta ** (T - t) / (1 - beta**T),
    assume=[1 <= t, t < T],
)
section.untested("last-iterate", "prose: the theorems are about a weighted mean of the iterates, as section 5.2 says")

lemma = paper.section("lemma-5.2", "Lemma 5.2", **setting)
proof = paper.section("lemma-5.2/proof", "Lemma 5.2, proof", assume=t >= 1)
RATE = "The limit is given a rate, which is ours."
x, y = reals("x y")
compound = (1 + a / t) ** t
near = proof.section(assume=t > Abs(a))
below = near.claim("ours/below", compound <= exp(a), ours=True)
base = (1 + a / t) * exp(-a / t)
above = near.claim(
    "ours/above",
    Chain(compound).eq(exp(a) * base**t).ge(exp(a) * (1 + t * (base - 1))).ge(exp(a) * (1 - a**2 / t)),
    ours=True,
)
near.claim("limit", tends_to(compound, exp(a), t, constant=a**2 * exp(a)), hints=[below, above], note=RATE)
proof.claim("monotone[any-a]", compound <= (1 + a / (t + 1)) ** (t + 1))
rises = (1 - 1 / t) ** t <= (1 - 1 / (t + 1)) ** (t + 1)
tangents = [
    cite("log-tangent", Eq(x, 1 - 1 / t), Eq(y, 1 - 1 / (t + 1))),
    cite("log-tangent", Eq(x, 1), Eq(y, 1 - 1 / (t + 1))),
]
later = proof.claim("ours/later", rises, assume=t >= 2, hints=tangents, ours=True)
proof.claim("monotone[as-used]", rises, hints=later, note="At a = -1.")
proof.claim(
    "step-3",
    tends_to(1 - (1 - 1 / t) ** t, 1 - exp(-1), t, constant=1),
    assume=t >= 2,
    hints=cite("limit", Eq(a, -1)),
    note=RATE,
)

first = lemma.claim(
    "first",
    1 - beta**T > 0.632,
    proof=[
        Chain(1 - beta**T)
        .eq(1 - (1 - 1 / T) ** T, id="proof/step-1")
        .ge(1 - exp(-1), id="proof/step-2", by="the sequence rises to its limit", note="The limit is as in step 3.")
        .gt(0.632, id="proof/step-4"),
        "proof/limit",
        "proof/monotone",
        "proof/step-3",
    ],
)
lemma.claim("second[printed]", beta > 0.5, note="The same line keeps the bar of T >= 2. Theorem 5.3 needs only T > 2.")
lemma.claim("second[non-strict]", beta >= 0.5)
