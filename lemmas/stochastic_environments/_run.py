"""What sections 4 and 6 share: Algorithm 1 on a function F, in a shifting stochastic environment."""

from proofcheck import (
    E,
    Eq,
    ForAll,
    MaxOver,
    Var,
    defined,
    functions,
    grad,
    independent,
    integers,
    norm,
    reals,
    sqrt,
    vectors,
)
from proofcheck.optimizers import regret

b, D, G, sigma, c0 = reals("beta_1 D G sigma c_0")
T, N, s, j = integers("T N s j")
ends = integers("t", length=N)
F = functions("F")
x0 = vectors("x_0")
g = defined("g")

SETTING = (
    "By Definition 4.1 the gradients are means, so they are not random, and in a segment the mean and the variance are "
    "fixed. The oracle adds noise xi_x that does not depend on the scalings rho_x, and first_t[i] is t_(i-1)."
)


def fixed_gradients(run, segments):
    """Definition 4.1 with mu_s = grad F(x_s), as the proof of Lemma 4.5 uses it. A mean is not random."""
    return [
        ForAll(Eq(Var(grad(F, run.x[s])), 0), (s, 1, T)),
        segments.static(lambda s: E(grad(F, run.x[s]))),
    ]


def fixed_noise(run, segments):
    """Definition 4.1 on the noise. A positive variance is a positive definite covariance at d = 1."""
    return [
        independent(run.xi),
        ForAll(Var(run.xi[s]) > 0, (s, 1, T)),
        segments.static(lambda s: Var(run.xi[s])),
    ]


def worst_regret(learner, run, segments, t):
    """The supremum over the segments up to round t, each against the comparator that the proof of Lemma 4.5 picks."""
    first, last = segments.first(j), segments.last(j, t)
    mean = grad(F, run.x[first])
    own = regret(learner, -D * mean / norm(mean), last, beta=b, first=first)
    return MaxOver(E(own) / sqrt(1 - b ** segments.length(j, t)), (j, 1, segments.count(t)))
