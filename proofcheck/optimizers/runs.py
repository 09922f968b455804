"""A learner as an optimizer: its losses are the answers of a stochastic gradient oracle along its own path."""

from __future__ import annotations

from typing import NamedTuple

from ..claims.builders import reals, vectors
from ..core.ops.distributions import Exponential
from ..core.ops.logic import Eq, If
from ..core.ops.norms import norm
from ..core.ops.piecewise import Max
from ..core.ops.powers import sqrt
from ..core.ops.probability import E, drawn, martingale_difference, predictable
from ..core.ops.unknowns import grad, infimum
from ..core.terms import ONE, Declared, Name, Operand, Term, as_term
from ..core.types import Type
from ..errors import BadInput
from .learners import Learner
from .naming import Indexed, over, own_name, rule


class Descent:
    """x[t] = x[t-1] + z[t] for T rounds, and the learner's losses are g[t] = grad(F, x[t]) + xi[t].

    The noise xi[t] has mean zero given the past, and a mean square of at most sigma**2. `define` and `assume` include
    the learner's, and say nothing of F. `Delta` is F(x_0) - infimum(F).
    """

    _scaling: Name | None = None  # a random factor on each step

    def __init__(self, learner: Learner, F: Name, *, x_0: Operand, T: Operand, sigma: Operand, name: str = "x") -> None:
        if not isinstance(learner, Learner):
            raise BadInput("expected a learner", 'make one first, as in gradient_descent(defined("g"), eta=eta)')
        if isinstance(learner.losses, Declared):
            raise BadInput("the oracle defines the learner's losses", f'make them with defined("{learner.losses}")')
        if not isinstance(F, Declared) or F.type != Type.FUNCTION:
            raise BadInput("the objective must be an unknown function", 'make it with functions("F")')
        self.x, self.g, self._F, self._T = own_name(name), learner.losses, F, as_term(T)
        self.xi: Name = vectors(f"xi_{name}", length=T, random=True)
        self.Delta: Term = F(x_0) - infimum(F)
        x, z, xi, rho = self.x, learner.z, self.xi, self._scaling
        scalings = [] if rho is None else [rho]
        self.define: tuple[Term, ...] = (
            *learner.define,
            Eq(x[0], x_0),
            rule(x, lambda t: x[t - 1] + (z[t] if rho is None else rho[t] * z[t])),
            rule(self.g, lambda t: grad(F, x[t]) + xi[t]),
        )
        # The past losses are made of the past noise and scalings. A draw is independent of what does not see it.
        blind = {predictable(z, self.g): predictable(z, xi, *scalings)}
        self.assume: tuple[Term, ...] = (
            *(blind.get(each, each) for each in learner.assume),
            self._T >= 1,
            as_term(sigma) >= 0,
            martingale_difference(xi, *scalings),
            over("ForAll", lambda s: E(norm(xi[s]) ** 2) <= as_term(sigma) ** 2, 1, T),
        )


class Conversion(Descent):
    """The discounted-to-nonconvex conversion: a descent whose step z[t] is scaled by a draw rho[t] from Exp(1).

    Its output is `average[tau]`, for a round tau with the law `chance`, or else the last iterate `x[T]`.
    """

    def __init__(
        self, learner: Learner, F: Name, *, x_0: Operand, T: Operand, sigma: Operand, beta: Operand, name: str = "x"
    ) -> None:
        self.rho: Name = reals(f"rho_{own_name(name)}", length=T, random=True)
        self._scaling = self.rho
        super().__init__(learner, F, x_0=x_0, T=T, sigma=sigma, name=name)
        self._beta = b = as_term(beta)
        self.average = average = Name(f"{name}_bar")
        self.define += (
            Eq(average[0], x_0),
            rule(average, lambda t: (b - b**t) / (1 - b**t) * average[t - 1] + (1 - b) / (1 - b**t) * self.x[t]),
        )
        self.assume += (b > 0, b < 1, drawn(self.rho, Exponential(1)))

    def discounted_mean(self, value: Indexed, t: Operand) -> Term:
        """Of value(s) over the rounds s up to t, with weights like beta**(t - s). That of x[s] is average[t]."""
        b = self._beta
        return (ONE - b) / (1 - b**t) * over("Sum", lambda s: b ** (t - s) * value(s), 1, t)

    def chance(self, t: Operand) -> Term:
        """The probability that tau is t, for t from 1 to T."""
        b, T = self._beta, self._T
        return If(as_term(t) < T, (1 - b**t) / T, (1 - b**T) / ((1 - b) * T))

    def output_mean(self, value: Indexed) -> Term:
        """The mean of value(tau), over tau alone."""
        return over("Sum", lambda t: self.chance(t) * value(t), 1, self._T, "tau")

    def comparator(self, t: Operand, D: Operand) -> Term:
        """The vector of length D that is best against the discounted gradients up to t. Undefined if their sum is 0."""
        total = over("Sum", lambda s: self._beta ** (t - s) * grad(self._F, self.x[s]), 1, t)
        return -as_term(D) * total / norm(total)

    def stationarity(self, t: Operand, lambda_: Operand) -> Term:
        """A rho for which average[t] is (lambda, rho)-stationary. The least such rho may be smaller."""
        gradient = self.discounted_mean(lambda s: grad(self._F, self.x[s]), t)
        return norm(gradient) + lambda_ * self.discounted_mean(lambda s: norm(self.x[s] - self.average[t]) ** 2, t)


class Tuning(NamedTuple):
    T: Term
    beta: Term
    D: Term


def tuning(
    *, epsilon: Operand, lambda_: Operand, Delta: Operand, G: Operand, sigma: Operand, c_0: Operand, c_1: Operand
) -> Tuning:
    """T, beta and D of Theorem 6.1 of "The Role of Stochastic Environments in Enabling Adam". T is not rounded."""
    eps, scale = as_term(epsilon), (as_term(G) + sigma) ** 2
    for_gap = 8 * as_term(Delta) * sqrt(lambda_) * scale / (eps**3 * sqrt(eps))
    for_shifts = 4 * as_term(c_0) * sqrt(1 + 2 * as_term(c_1)) * scale / eps**2
    beta = ONE - eps**2 / scale
    return Tuning(Max(for_gap, for_shifts), beta, (ONE - beta) * sqrt(eps) / (8 * sqrt(lambda_)))
