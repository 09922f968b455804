"""Shifting stochastic environments, as in "The Role of Stochastic Environments in Enabling Adam"."""

from __future__ import annotations

from ..claims.builders import length_of
from ..core.ops.logic import Eq, If
from ..core.ops.norms import norm
from ..core.ops.powers import sqrt
from ..core.terms import Declared, Name, Operand, Term, as_term
from ..core.types import Type
from ..errors import BadInput
from .naming import Indexed, over, rule


class Segments:
    """Rounds 1 to T in N segments. With t_0 = 1, segment i runs from t_(i-1) to t_i - 1, and the last one to t_N = T.

    `ends` is the sequence t_1, ..., t_N. Where a method takes a round t, it looks at the rounds up to t alone.
    With `counts_last_round` off, the last segment stops one round short, as it does in the paper's formulas.
    """

    def __init__(self, ends: Name, *, T: Operand, counts_last_round: bool = True) -> None:
        if not isinstance(ends, Declared) or ends.type.of_terms != Type.INT or (N := length_of(ends)) is None:
            raise BadInput("the ends of the segments must be a sequence of integers", 'write integers("t", length=N)')
        self.T, self._ends, self._N, self._is_whole = as_term(T), ends, N, counts_last_round
        self._first = Name(f"first_{ends.name}")
        self.define: tuple[Term, ...] = (rule(self._first, lambda i: If(Eq(i, 1), 1, ends[i - 1]), "i"),)
        self.assume: tuple[Term, ...] = (
            self._N >= 1,
            self._closing(None) >= self._N,
            over("ForAll", lambda i: self.first(i) < ends[i], 1, self._N - 1, "i"),
            # Each later segment needs a round. To say that of all ends, not just the last, lets the search place them.
            over("ForAll", lambda i: ends[i] <= self._closing(None) - (self._N - 1 - i), 1, self._N - 1, "i"),
            Eq(ends[self._N], T),
        )

    def _closing(self, t: Operand | None) -> Term:
        final = self.T if t is None else as_term(t)
        return final if self._is_whole else final - 1

    def count(self, t: Operand | None = None) -> Term:
        """How many segments have begun."""
        if t is None:
            return self._N
        return over("Sum", lambda i: If(self.first(i) <= self._closing(t), 1, 0), 1, self._N, "i")

    def first(self, i: Operand) -> Term:
        return self._first[i]

    def last(self, i: Operand, t: Operand | None = None) -> Term:
        return If(as_term(i) < self.count(t), self._ends[i] - 1, self._closing(t))

    def length(self, i: Operand, t: Operand | None = None) -> Term:
        return self.last(i, t) - self.first(i) + 1

    def static(self, value: Indexed) -> Term:
        """The hypothesis that value(s) changes only where a segment begins."""

        def is_kept(s: Term) -> Term:
            return over("Exists", lambda i: Eq(self.first(i), s), 2, self._N, "i") | Eq(value(s), value(s - 1))

        return over("ForAll", is_kept, 2, self.T)

    def complexity(self, beta: Operand, t: Operand | None = None) -> Term:
        """The shift complexity c_T, or c_t."""
        b, now, n = as_term(beta), self.T if t is None else as_term(t), self.count(t)

        def earlier(i: Term) -> Term:
            return b ** (now - self._ends[i] + 1) * sqrt(1 - b ** (self._ends[i] - self.first(i)))

        return over("Sum", earlier, 1, n - 1, "i") + sqrt(1 - b ** (self._closing(t) - self.first(n) + 1))

    def complexity_at_most(self, c_0: Operand, beta: Operand, *, every_round: bool = False) -> Term:
        """The hypothesis that gives c_0 its meaning: c_T <= c_0, or c_t <= c_0 for every round t."""
        if not every_round:
            return self.complexity(beta) <= c_0
        return over("ForAll", lambda t: self.complexity(beta, t) <= c_0, 1 if self._is_whole else 2, self.T, "r")


def nsnr(mean: Operand, variance: Operand) -> Term:
    """The normalised signal-to-noise ratio of a random vector. Its variance is the trace of its covariance."""
    return norm(mean) ** 2 / (norm(mean) ** 2 + variance)


def nsnr_at_most(c_1: Operand, beta: Operand, mean: Indexed, variance: Indexed, *, T: Operand) -> Term:
    """The hypothesis that gives c_1 its meaning: the ratio is at most c_1*(1 - beta) in each of T rounds.

    It is multiplied out, so a loss that is surely 0 meets it.
    """

    def holds(s: Term) -> Term:
        signal = norm(mean(s)) ** 2
        return signal <= c_1 * (1 - as_term(beta)) * (signal + variance(s))

    return over("ForAll", holds, 1, T)
