"""Sections 1 to 3, and equation (1): the assumptions, and Algorithms 1 and 2."""

from _paper import paper

from proofcheck import (
    Chain,
    E,
    Eq,
    Sum,
    cite,
    clip,
    defined,
    dim,
    functions,
    grad,
    inner,
    integers,
    is_argmin,
    norm,
    reals,
    smooth,
    sqrt,
    vectors,
)

b, b2, eta, D, G, sigma = reals("beta_1 beta_2 eta D G sigma")
t, s, k, i = integers("t s k i")
x_, y, z, gradient = vectors("x y z gradient")
g = vectors("g", random=True)
v, x = vectors("v x", length=t)
x_tilde, m, V = defined("x_tilde m V")
discount = {"discount": [0 < b, b < 1]}
past = (s, 1, t - 1)

introduction = paper.section("sec-1", "Section 1")
introduction.untested("standard-parameters[informal]", "prose: it names no values")
introduction.claim(
    "standard-parameters[defaults]",
    (b <= b2) & (b2 <= sqrt(b)),
    assume=[Eq(b, 0.9), Eq(b2, 0.999)],
    note="Read as: Adam's default betas meet the hypothesis of Lemma 5.1.",
)

assumption = paper.section("assumption-2.1", "Assumption 2.1")
assumption.claim(
    "well-behaved[damaged]",
    Eq(inner(gradient, x_) - inner(gradient, y), inner(gradient, y - x_)),
    note="Our copy has lost the minus signs of this line, so we cannot tell a misprint from damage. This has "
    "F(x) - F(y) on the left, for an F that is linear from x to y.",
)
assumption.untested("well-behaved[swapped]", "with F(y) - F(x) on the left it is an assumption about an integral")
assumption.claim(
    "second-moment",
    E(norm(g) ** 2) <= G**2 + sigma**2,
    assume=[norm(E(g)) < G, E(norm(g - E(g)) ** 2) <= sigma**2],
    note="The gradient is E(g).",
)
definition = paper.section("def-2.2", "Definition 2.2")
F, L, lam, rho = functions("F"), *reals("L lambda rho")
near = vectors("near", random=True)
by_smoothness = definition.claim(
    "ours/smoothness",
    Chain(norm(grad(F, x_)) - norm(E(grad(F, near))))
    .le(E(norm(grad(F, near) - grad(F, x_))))
    .le(L * E(norm(near - x_)))
    .le(L**2 / (4 * lam) + lam * E(norm(near - x_) ** 2)),
    assume=[smooth(F, L), L > 0, lam > 0],
    ours=True,
)
definition.claim(
    "conversion",
    norm(grad(F, x_)) <= rho + L**2 / (4 * lam),
    assume=[
        smooth(F, L),
        L > 0,
        lam > 0,
        Eq(E(near), x_),
        norm(E(grad(F, near))) + lam * E(norm(near - x_) ** 2) <= rho,
    ],
    hints=by_smoothness,
    note="Read as: for a smooth F, a point at which some law gives the value rho has a small gradient. The paper "
    "gives no bound, so this one is ours.",
)

conversion = paper.section("alg-1", "Algorithm 1", assume=[discount, t >= 1])
conversion.claim("weights", Eq((b - b**t) / (1 - b**t) + (1 - b) / (1 - b**t), 1), note="Implicit.")
conversion.claim(
    "mean",
    Eq(x_tilde[t], Sum(b ** (t - s) * (1 - b) / (1 - b**t) * x[s], (s, 1, t))),
    define=[
        Eq(x_tilde[0], y),
        Eq(x_tilde[k], (b - b**k) / (1 - b**k) * x_tilde[k - 1] + (1 - b) / (1 - b**k) * x[k]),
    ],
    note="Implicit.",
)
section_3_1 = paper.section("sec-3.1", "Section 3.1")
section_3_1.untested("cited-lemma", "a result of others")

algorithm = paper.section("alg-2", "Algorithm 2", assume=[eta > 0, t >= 2])
LOST = "The line is lost in our copy. It is restored from note [a]."
for name, loss, more, note in (("scale-free", v[s], [], LOST), ("beta-ftrl", b**-s * v[s], discount, "")):
    root = sqrt(Sum(norm(loss) ** 2, past))
    objective = norm(z) ** 2 / (2 * (eta / root)) + Sum(inner(loss, z), past)
    step = -clip(eta * Sum(loss, past) / root, D)
    algorithm.claim(
        f"{name}-argmin", is_argmin(step, objective, z, where=norm(z) <= D), assume=[D > 0, more], note=note
    )

momenta = {"momenta": [0 < b, b < 1, 0 < b2, b2 < 1]}
correction = sqrt(1 - b2 ** (t - 1)) / (1 - b ** (t - 1))


momentum = (1 - b) * Sum(b ** (t - 1 - s) * v[s], past)
update = -eta * correction * momentum / sqrt((1 - b2) * Sum(b2 ** (t - 1 - s) * norm(v[s]) ** 2, past))
alpha = eta * correction / sqrt((1 - b2) * Sum(b2 ** (t - 1 - s) * norm(v[s]) ** 2, past))
objective = norm(z) ** 2 / (2 * alpha) + (1 - b) * Sum(inner(b ** (t - 1 - s) * v[s], z), past)
size, slope = reals("size"), vectors("slope")
quadratic = algorithm.claim(
    "ours/quadratic",
    is_argmin(-size * slope, norm(z) ** 2 / (2 * size) + inner(slope, z), z),
    assume=size > 0,
    ours=True,
)
at_adam = cite(quadratic, Eq(size, alpha), Eq(slope, (1 - b) * Sum(b ** (t - 1 - s) * v[s], past)))
algorithm.claim(
    "adam-argmin[printed]", is_argmin(update, objective, z), assume=momenta, hints=at_adam, note="No domain is shown."
)
algorithm.claim(
    "adam-argmin[ball]",
    is_argmin(update, objective, z, where=norm(z) <= D),
    assume=[momenta, D > 0],
    note="Over the bounded domain of the algorithm's input.",
)

limitations = paper.section("sec-3.3", "Section 3.3", assume=[discount, t >= 2])
limitations.claim(
    "beta-squared",
    Eq(
        Sum(b**-s * v[s], past) / sqrt(Sum(norm(b**-s * v[s]) ** 2, past)),
        Sum(b ** (t - 1 - s) * v[s], past) / sqrt(Sum((b**2) ** (t - 1 - s) * norm(v[s]) ** 2, past)),
    ),
)


def adam(loss, square):
    return [
        [Eq(m[0], 0), Eq(m[k], b * m[k - 1] + (1 - b) * loss)],
        [Eq(V[0], 0), Eq(V[k], b2 * V[k - 1] + (1 - b2) * square)],
    ]


adams_step = -eta * (m[t - 1] / (1 - b ** (t - 1))) / sqrt(V[t - 1] / (1 - b2 ** (t - 1)))
equation = paper.section("eq-1", "Equation (1)", assume=[momenta, eta > 0, t >= 2])
equation.claim(
    "is-adam[vector-form]",
    Eq(update, adams_step),
    define=adam(v[k], norm(v[k]) ** 2),
    note="With the second moment of the norm, as the abstract and section 7 say.",
)
equation.claim(
    "is-adam[per-coordinate]",
    Eq(update[i], adams_step),
    define=adam(v[k][i], v[k][i] ** 2),
    assume=[1 <= i, i <= dim(v[1])],
    note="Coordinate i of Adam as it is run.",
)
