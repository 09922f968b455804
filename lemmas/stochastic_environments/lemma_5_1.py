"""Lemma 5.1 and its proof in appendix A.2: Adam-FTRL's step is bounded."""

from _paper import paper

from proofcheck import Chain, Eq, If, Sum, cite, defined, integers, norm, reals, sqrt, vectors

b1, b2, eta, D = reals("beta_1 beta_2 eta D")
t, s = integers("t s")
v = vectors("v", length=t - 1)
z = defined("z")

past = (s, 1, t - 1)
momentum = (1 - b1) * Sum(b1 ** (t - 1 - s) * v[s], past)
squares = Sum(b2 ** (t - 1 - s) * norm(v[s]) ** 2, past)
update = -eta * sqrt(1 - b2 ** (t - 1)) / (1 - b1 ** (t - 1)) * momentum / sqrt((1 - b2) * squares)
setting = {
    "define": Eq(z, If(squares > 0, update, 0)),
    "assume": {"momenta": [0 < b1, b1 < 1, 0 < b2, b2 < 1], "coupling": [b1 <= b2, b2 <= sqrt(b1)], "round": t >= 1},
}

correction = (1 - b2 ** (t - 1)) / (1 - b1 ** (t - 1)) ** 2
weights = Sum(b1 ** (2 * t - 2 - 2 * s) / b2 ** (t - 1 - s), past)
ratio = b1**2 / b2
geometric = Sum(ratio ** (t - 1 - s), past)
started = t >= 2  # z is 0 before that

x, y = reals("x y")
combining = [
    cite("product", Eq(x, eta**2 * correction), Eq(y, 4 - (1 - b1) ** 2 / (1 - b2) * geometric)),
    cite("product", Eq(x, eta**2), Eq(y, 1 / (1 - b1 ** (t - 1)) - correction)),
]

lemma = paper.section("lemma-5.1", "Lemma 5.1", **setting)
step_bound = lemma.claim(
    "",
    norm(z) ** 2 <= 4 * eta**2 / (1 - b1),
    proof=[
        Chain(norm(z) ** 2, assume=started)
        .eq(eta**2 * correction * norm(momentum) ** 2 / ((1 - b2) * squares), by="the update rule")
        .le(eta**2 * correction * (1 - b1) ** 2 * squares * weights / ((1 - b2) * squares), by="Cauchy-Schwarz")
        .le(eta**2 * correction * (1 - b1) ** 2 / (1 - b2) * geometric),
        Chain((1 - b1) ** 2 / (1 - b2) * geometric, assume=started)
        .eq((1 - b1) ** 2 / (1 - b2) * (1 - ratio ** (t - 1)) / (1 - ratio))
        .le((1 - b1) ** 2 / (1 - b2) ** 2)
        .le((1 - sqrt(b1)) ** 2 * (1 + sqrt(b2)) ** 2 / (1 - sqrt(b1)) ** 2)
        .le(4),
        Chain(correction, assume=started).le(1 / (1 - b1 ** (t - 1))),
        Chain(norm(z) ** 2, assume=started)
        .le(4 * eta**2 / (1 - b1 ** (t - 1)), hints=combining)
        .le(4 * eta**2 / (1 - b1)),
    ],
    note="z is the step at time t, by equation (1).",
)

tuned = {"radius": D > 0, "learning rate": Eq(eta, sqrt(1 - b1) * D)}
consequence = paper.section("sec-5.2", "Section 5.2", **setting)
consequence.claim("increment", norm(z) ** 2 <= 4 * D**2, assume=tuned, uses=step_bound)
remark = paper.section("remark-5.3", "Remark 5.3", **setting)
remark.claim("[within-D]", norm(z) <= D, assume=tuned, note="Read as: the step is no longer than a clipped one.")
remark.claim("[order-D]", norm(z) <= 2 * D, assume=tuned, uses=step_bound, note="Read as: the step is O(D).")
