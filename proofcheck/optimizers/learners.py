"""Online learners. Each plays z[t] from the losses before round t, so an optimizer's z[t] is its step.

The adaptive ones scale by the norm. With `by_coordinates`, AdaGrad, Adam and AMSGrad scale each coordinate by itself.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from ..claims.builders import vectors
from ..core.ops.arrays import Vector, dim
from ..core.ops.logic import Eq, If
from ..core.ops.norms import clip, norm
from ..core.ops.powers import sqrt
from ..core.ops.probability import predictable
from ..core.terms import Declared, Name, Operand, Term, as_term
from ..errors import BadInput
from .naming import Indexed, over, own_name, rule, sequence


@dataclass(frozen=True, kw_only=True)
class Learner:
    """`define` and `assume` go into a Claim. `assume` holds the ranges of the parameters.

    Unless the learner is arbitrary, z[t] is -alpha[t]*M[t-1], clipped where it has a radius. M[t] is a weighted sum of
    the losses up to t, and V[t] one of their squared norms. An adaptive learner plays 0 while V[t-1] is 0.
    In a learner by coordinates, V[t] and alpha[t] are vectors, and all this holds of each coordinate.
    """

    losses: Name
    z: Name
    define: tuple[Term, ...] = ()
    assume: tuple[Term, ...] = ()

    @property
    def M(self) -> Name:
        return self._part("M")

    @property
    def V(self) -> Name:
        return self._part("V")

    @property
    def alpha(self) -> Name:
        return self._part("alpha")

    def _part(self, stem: str) -> Name:
        name = Name(f"{stem}_{self.z.name}")
        if not any(name.name in each.parts[0].free for each in self.define):
            raise BadInput(f"this learner has no {stem}", "only an adaptive one has V, and an arbitrary one has only z")
        return name


class _Builder:
    """The names that a learner is written with. All end in its own name, so two learners can share a claim."""

    def __init__(self, losses: Name, name: str) -> None:
        self.v, self.z = sequence(losses, "the losses"), own_name(name)
        self.M, self.V, self.alpha = (Name(f"{stem}_{name}") for stem in ("M", "V", "alpha"))

    def square(self, t: Term) -> Term:
        return norm(self.v[t]) ** 2

    def second_moment(self, t: Term) -> Term:
        return self.V[t]

    def of_squares(self, body: Indexed) -> Term:
        """The definition of V."""
        return rule(self.V, body)

    def sums(self) -> list[Term]:
        return [
            rule(self.M, lambda t: over("Sum", lambda s: self.v[s], 1, t)),
            self.of_squares(lambda t: over("Sum", self.square, 1, t)),
        ]

    def averages(self, beta_1: Term, beta_2: Term) -> list[Term]:
        return [
            rule(self.M, lambda t: (1 - beta_1) * _discounted(beta_1, lambda s: self.v[s], t)),
            self.of_squares(lambda t: (1 - beta_2) * _discounted(beta_2, self.square, t)),
        ]

    def adaptive(
        self, moments: Sequence[Term], alpha: Indexed, assume: Sequence[Term], radius: Term | None = None
    ) -> Learner:
        def step(t: Term) -> Term:
            unclipped = self.alpha[t] * self.M[t - 1]
            return If(self.V[t - 1] > 0, -(unclipped if radius is None else clip(unclipped, radius)), 0)

        define = (*moments, rule(self.alpha, alpha), rule(self.z, step))
        return Learner(losses=self.v, z=self.z, define=define, assume=tuple(assume))

    def plain(self, direction: Indexed, eta: Term, assume: Sequence[Term]) -> Learner:
        step = rule(self.z, lambda t: -self.alpha[t] * self.M[t - 1])
        define = (rule(self.M, direction), rule(self.alpha, lambda t: eta), step)
        return Learner(losses=self.v, z=self.z, define=define, assume=(eta > 0, *assume))


class _ByCoordinates(_Builder):
    """Its formulas for V and alpha are about one coordinate."""

    def __init__(self, losses: Name, name: str) -> None:
        super().__init__(losses, name)
        self._place = Name(f"i_{name}")

    def square(self, t: Term) -> Term:
        return self.v[t][self._place] ** 2

    def second_moment(self, t: Term) -> Term:
        return self.V[t][self._place]

    def of_squares(self, body: Indexed) -> Term:
        return self._vector(self.V, body)

    def _vector(self, name: Name, body: Indexed) -> Term:
        return rule(name, lambda t: Vector(body(t), (self._place, 1, dim(self.v[1]))))

    def adaptive(
        self, moments: Sequence[Term], alpha: Indexed, assume: Sequence[Term], radius: Term | None = None
    ) -> Learner:
        rates = self._vector(self.alpha, lambda t: If(self.second_moment(t - 1) > 0, alpha(t), 0))
        step = rule(self.z, lambda t: -(self.alpha[t] * self.M[t - 1]))
        return Learner(losses=self.v, z=self.z, define=(*moments, rates, step), assume=tuple(assume))


def _discounted(beta: Term, term: Indexed, t: Term) -> Term:
    return over("Sum", lambda s: beta ** (t - s) * term(s), 1, t)


def _in_unit_interval(*betas: Term, with_zero: bool = False) -> list[Term]:
    return [each for beta in betas for each in (beta >= 0 if with_zero else beta > 0, beta < 1)]


def scale_free_ftrl(losses: Name, *, eta: Operand, D: Operand, name: str = "z") -> Learner:
    """FTRL on the ball of radius D, with the step size eta/sqrt(V[t-1]) and no discount."""
    own, eta, D = _Builder(losses, name), as_term(eta), as_term(D)
    return own.adaptive(own.sums(), lambda t: eta / sqrt(own.V[t - 1]), [eta > 0, D > 0], D)


def beta_ftrl(losses: Name, *, eta: Operand, beta: Operand, D: Operand, name: str = "z") -> Learner:
    """Scale-free FTRL on the losses v[s]/beta**s. M[t] and V[t] are scaled by beta**t and its square to stay finite."""
    own, eta, beta, D = _Builder(losses, name), as_term(eta), as_term(beta), as_term(D)
    moments = [
        rule(own.M, lambda t: _discounted(beta, lambda s: own.v[s], t)),
        rule(own.V, lambda t: _discounted(beta**2, own.square, t)),
    ]
    return own.adaptive(moments, lambda t: eta / sqrt(own.V[t - 1]), [eta > 0, *_in_unit_interval(beta), D > 0], D)


def clip_free_ftrl(
    losses: Name, *, eta: Operand, beta_1: Operand, beta_2: Operand, skip_zero_losses: bool = True, name: str = "z"
) -> Learner:
    """Adam without bias correction. A zero loss leaves M and V as they were, unless `skip_zero_losses` is off."""
    own, eta, beta_1, beta_2 = _Builder(losses, name), as_term(eta), as_term(beta_1), as_term(beta_2)

    def skipping(average: Name, beta: Term, term: Indexed) -> list[Term]:
        def update(t: Term) -> Term:
            return If(norm(own.v[t]) > 0, beta * average[t - 1] + (1 - beta) * term(t), average[t - 1])

        return [Eq(average[0], 0), rule(average, update)]

    moments = (
        [*skipping(own.M, beta_1, lambda t: own.v[t]), *skipping(own.V, beta_2, own.square)]
        if skip_zero_losses
        else own.averages(beta_1, beta_2)
    )
    return own.adaptive(moments, lambda t: eta / sqrt(own.V[t - 1]), [eta > 0, *_in_unit_interval(beta_1, beta_2)])


def adam_ftrl(losses: Name, *, eta: Operand, beta_1: Operand, beta_2: Operand, name: str = "z") -> Learner:
    """Adam with bias correction and no epsilon."""
    own, eta, beta_1, beta_2 = _Builder(losses, name), as_term(eta), as_term(beta_1), as_term(beta_2)

    def alpha(t: Term) -> Term:
        return eta * sqrt(1 - beta_2 ** (t - 1)) / (1 - beta_1 ** (t - 1)) / sqrt(own.V[t - 1])

    return own.adaptive(own.averages(beta_1, beta_2), alpha, [eta > 0, *_in_unit_interval(beta_1, beta_2)])


def any_learner(losses: Name, *, T: Operand, name: str = "z") -> Learner:
    """Any T vectors that do not see the coming loss. The claim is then about every learner."""
    v = sequence(losses, "the losses")
    is_random = not isinstance(v, Declared) or v.is_random
    z = vectors(own_name(name).name, length=T, random=is_random)
    return Learner(losses=v, z=z, assume=(predictable(z, v),) if is_random else ())


def gradient_descent(losses: Name, *, eta: Operand, name: str = "z") -> Learner:
    own = _Builder(losses, name)
    return own.plain(lambda t: If(t >= 1, own.v[t], 0), as_term(eta), [])


def momentum(losses: Name, *, eta: Operand, beta: Operand, name: str = "z") -> Learner:
    """The heavy ball: M[t] = beta*M[t-1] + v[t]."""
    own, beta = _Builder(losses, name), as_term(beta)
    ranges = _in_unit_interval(beta, with_zero=True)
    return own.plain(lambda t: _discounted(beta, lambda s: own.v[s], t), as_term(eta), ranges)


def adagrad(
    losses: Name, *, eta: Operand, epsilon: Operand = 0, name: str = "z", by_coordinates: bool = False
) -> Learner:
    own, eta, epsilon = (_ByCoordinates if by_coordinates else _Builder)(losses, name), as_term(eta), as_term(epsilon)
    moments = [rule(own.M, lambda t: If(t >= 1, own.v[t], 0)), own.sums()[1]]
    return own.adaptive(moments, lambda t: eta / (sqrt(own.second_moment(t - 1)) + epsilon), [eta > 0, epsilon >= 0])


def adam(
    losses: Name,
    *,
    eta: Operand,
    beta_1: Operand,
    beta_2: Operand,
    epsilon: Operand = 0,
    name: str = "z",
    by_coordinates: bool = False,
) -> Learner:
    """With bias correction. Epsilon is added to the root of the corrected second moment."""
    own = (_ByCoordinates if by_coordinates else _Builder)(losses, name)
    eta, beta_1, beta_2, epsilon = as_term(eta), as_term(beta_1), as_term(beta_2), as_term(epsilon)

    def alpha(t: Term) -> Term:
        return eta / (1 - beta_1 ** (t - 1)) / (sqrt(own.second_moment(t - 1) / (1 - beta_2 ** (t - 1))) + epsilon)

    ranges = [eta > 0, *_in_unit_interval(beta_1, beta_2, with_zero=True), epsilon >= 0]
    return own.adaptive(own.averages(beta_1, beta_2), alpha, ranges)


def amsgrad(
    losses: Name,
    *,
    eta: Operand,
    beta_1: Operand,
    beta_2: Operand,
    epsilon: Operand = 0,
    name: str = "z",
    by_coordinates: bool = False,
) -> Learner:
    """Without bias correction. V[t] is the largest of Adam's second moments so far."""
    own = (_ByCoordinates if by_coordinates else _Builder)(losses, name)
    eta, beta_1, beta_2, epsilon = as_term(eta), as_term(beta_1), as_term(beta_2), as_term(epsilon)

    def largest(t: Term) -> Term:
        return over("MaxOver", lambda k: (1 - beta_2) * _discounted(beta_2, own.square, k), 0, t, "k")

    moments = [own.averages(beta_1, beta_2)[0], own.of_squares(largest)]
    ranges = [eta > 0, *_in_unit_interval(beta_1, beta_2, with_zero=True), epsilon >= 0]
    return own.adaptive(moments, lambda t: eta / (sqrt(own.second_moment(t - 1)) + epsilon), ranges)
