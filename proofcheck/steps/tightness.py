"""Whether a mended step is just what its premises add up to. A guess in floats, at a few values of the parameters."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property

from ..claims.premises import Deduction
from ..core.terms import Term
from .adding import gaps_of, is_of_vectors, weighted
from .expansion import Expansion, Polynomial, Unexpanded, scaled, total
from .means import has_means
from .signs import is_a_sign

_DRAWS = 2
_NUDGE = 0.02  # of the way between the mended step and the printed one
_MOST_FACTS = 300


class Tightness:
    def __init__(self, deduction: Deduction, hypotheses: Sequence[Term], seed: int) -> None:
        self._draws = [_Draw(deduction, hypotheses, seed + each) for each in range(_DRAWS)]

    @property
    def is_possible(self) -> bool:
        """Not where the step is only about parameters, or is too large to write out."""
        return self._draws[0].columns is not None

    def is_tight(self, mended: Term) -> bool:
        """It is a sum of the premises, and would be none if it were moved a little on the line to the printed step."""
        with suppress(Unexpanded):
            return all(each.is_tight(mended) for each in self._draws)
        return False

    def has_no_slack(self, mended: Term) -> bool:
        """It is a sum of the premises with nothing left over."""
        with suppress(Unexpanded):
            return all(each.has_no_slack(mended) for each in self._draws)
        return False

    def factors(self, doubled: Term) -> list[float] | None:
        """At each draw, the factor that leaves no slack, for the term that this goal has twice."""
        with suppress(Unexpanded):
            return [each.factor(doubled) for each in self._draws]
        return None

    def values(self, parameter: Term) -> list[float] | None:
        with suppress(Unexpanded):
            return [each.value(parameter) for each in self._draws]
        return None


class _Draw:
    def __init__(self, deduction: Deduction, hypotheses: Sequence[Term], seed: int) -> None:
        self._goal, self._hypotheses = deduction.goal, hypotheses
        self._expansion = Expansion(deduction.parameters, deduction.fixed, deduction.known, seed)

    @cached_property
    def columns(self) -> tuple[list[Polynomial], list[Polynomial]] | None:
        """What the premises say is not negative, and the signs and squares that are slack."""
        expansion = self._expansion
        numeric = [each for each in self._hypotheses if expansion.is_numeric(each)]
        if expansion.is_numeric(self._goal) or not expansion.meet(numeric):
            return None
        expansion.restart()
        facts, slack = list[Polynomial](), list[Polynomial]()
        for each in filter(is_of_vectors, self._hypotheses):
            with suppress(Unexpanded):
                for relation, indices in expansion.relations(each, {}):
                    expansion.solve(relation, indices)
        for each in (e for e in self._hypotheses if e not in numeric and not is_of_vectors(e)):
            with suppress(Unexpanded):
                is_slack = is_a_sign(each) and not any(part.op in ("norm", "Abs") for part in each.parts)
                (slack if is_slack else facts).extend(gaps_of(expansion, each, with_squares=True))
        expansion.renew()
        with suppress(Unexpanded):
            gaps_of(expansion, self._goal, with_squares=False)
            return self._distinct(facts)[:_MOST_FACTS], self._distinct([{(): 1.0}, *slack, *expansion.sizes])
        return None

    def _distinct(self, facts: Sequence[Polynomial]) -> list[Polynomial]:
        pairs = zip(facts, map(self._expansion.mean, facts) if has_means([self._goal]) else facts, strict=True)
        return list({tuple(each.items()): each for pair in pairs for each in pair if each}.values())

    @property
    def _facts(self) -> list[Polynomial]:
        if self.columns is None:
            raise Unexpanded
        return self.columns[0]

    def _expanded(self, term: Term) -> Polynomial:
        if self.columns is None:
            raise Unexpanded
        self._expansion.renew()
        return self._expansion.of(term, {})

    def _gap(self, relation: Term) -> Polynomial:
        small, large = relation.parts if "<" in relation.op else relation.parts[::-1]
        return total(self._expanded(large), scaled(self._expanded(small), -1))

    @cached_property
    def _printed(self) -> Polynomial:
        return self._gap(self._goal)

    def value(self, parameter: Term) -> float:
        if (own := self._expanded(parameter)).keys() != {()}:
            raise Unexpanded
        return own[()]

    def _is_a_sum(self, gap: Polynomial, with_slack: bool) -> bool:
        slack = self.columns[1] if self.columns and with_slack else []
        return not gap or weighted(gap, [*self._facts, *slack]) is not None

    def has_no_slack(self, mended: Term) -> bool:
        gap = self._gap(mended)
        return self._is_a_sum(gap, False) and (mended.op != "==" or self._is_a_sum(scaled(gap, -1), False))

    def is_tight(self, mended: Term) -> bool:
        gap = self._gap(mended)
        # An inequality between equal sides only undoes the bound that the step is there for.
        is_equation = mended.op == "=="
        if not self._is_a_sum(gap, True) or self._is_a_sum(scaled(gap, -1), True) != is_equation:
            return False
        if not is_equation and self.columns and weighted(gap, self.columns[1]) is not None:
            return False  # it needs no premise
        way = total(self._printed, scaled(gap, -1))
        is_reversed = mended.parts == self._goal.parts
        return (
            is_equation
            or is_reversed
            or not all(self._is_a_sum(total(gap, scaled(way, e)), True) for e in (_NUDGE, -_NUDGE))
        )

    def factor(self, doubled: Term) -> float:
        term = total(self._gap(doubled), scaled(self._printed, -1))
        without = total(self._printed, scaled(term, -1))
        facts = [e for e in self._facts if self._goal.op != "==" or scaled(e, -1) in self._facts]
        weights = weighted(without, [scaled(term, -1), *facts]) if term and without else None
        if not weights or 0 not in weights:
            raise Unexpanded
        return weights[0]
