"""Which premises a step adds up, after rearranging, summing over rounds or taking means. A guess, for the prover."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from ..claims.premises import Deduction
from ..core.terms import Call, Over, Term
from ..core.traverse import subterms
from .expansion import Expansion, Polynomial, Unexpanded, scaled, total

_DRAWS = 2
_TOLERANCE = 1e-8
_MOST_COLUMNS, _MOST_PIVOTS = 500, 120

Floats = NDArray[np.float64]


def added_up(goal: Term, hypotheses: Sequence[Term], deduction: Deduction, seed: int) -> list[Term] | None:
    """A few hypotheses from which the goal follows linearly at some values of the parameters, and those on these."""
    found: list[Term] = []
    for draw in range(_DRAWS):
        expansion = Expansion(deduction.parameters, deduction.fixed, deduction.known, seed + draw)
        numeric = [each for each in hypotheses if expansion.is_numeric(each)]
        # Those of the first draw, and then the plainest, are dropped last.
        others = sorted((e for e in hypotheses if e not in numeric), key=lambda e: (e not in found, _is_quantified(e)))
        if expansion.is_numeric(goal) or not expansion.meet(numeric):
            return None
        if (own := _Sum(expansion, goal).fewest(others)) is None:
            return None
        found += [each for each in own if each not in found]
    names = goal.free.union(*(each.free for each in found))
    for _ in range(2):
        names = names.union(*(each.free for each in numeric if each.op == "==" and each.parts[0].free <= names))
    present = set(subterms(goal, *found))
    numeric = [each for each in numeric if each.free & names and (_is_quantified(each) or _calls(each) <= present)]
    return [each for each in dict.fromkeys(hypotheses) if each in found or each in numeric]


def _calls(term: Term) -> set[Term]:
    return {each for each in subterms(term) if isinstance(each, Call)}


def _is_quantified(term: Term) -> bool:
    return isinstance(term, Over)


def is_of_vectors(term: Term) -> bool:
    while isinstance(term, Over) or term.op == "or":
        term = term.parts[0] if isinstance(term, Over) else term.parts[-1]
    return term.op == "==" and any(each.type.is_array for each in term.parts)


class _Sum:
    def __init__(self, expansion: Expansion, goal: Term) -> None:
        self._expansion, self._goal = expansion, goal
        self._has_means = any(each.op == "E" for each in subterms(goal))
        self._expanded: dict[tuple[Term, ...], tuple[list[Polynomial], dict[Term, list[Polynomial]]]] = {}

    def fewest(self, hypotheses: Sequence[Term]) -> list[Term] | None:
        plain = [each for each in hypotheses if not is_of_vectors(each)]
        if (kept := self._used(plain)) is None and len(plain) < len(hypotheses):
            kept = self._used(hypotheses)
        if kept is None:
            return None
        for each in kept[::-1]:
            if each in kept and (fewer := self._used([e for e in kept if e != each])) is not None:
                kept = fewer
        return kept

    def _used(self, hypotheses: Sequence[Term]) -> list[Term] | None:
        equations = tuple(filter(is_of_vectors, hypotheses))
        others = [each for each in hypotheses if each not in equations]
        try:
            if equations not in self._expanded:
                self._expanded[equations] = self._expand(equations, others)
        except Unexpanded:
            return None
        gaps, facts = self._expanded[equations]
        owners = [(each, fact) for each in (self._goal, *others) for fact in facts.get(each, ())][:_MOST_COLUMNS]
        columns, used = [fact for _, fact in owners], set[int]()
        for gap in gaps:
            if (own := weighted(gap, columns)) is None:
                return None
            used.update(own)
        if weighted({(): -1.0}, [columns[each] for each in used]) is not None:
            return None  # they contradict each other at these values
        sources = {owners[each][0] for each in used}
        return [each for each in hypotheses if each in equations or each in sources]

    def _expand(
        self, equations: Sequence[Term], others: Sequence[Term]
    ) -> tuple[list[Polynomial], dict[Term, list[Polynomial]]]:
        """The goal's gaps, and what each hypothesis says is not negative. The goal's entry has what always is."""
        expansion, facts = self._expansion, dict[Term, list[Polynomial]]()
        expansion.restart()
        for each in equations:
            with suppress(Unexpanded):
                for relation, indices in expansion.relations(each, {}):
                    expansion.solve(relation, indices)
        if not list(expansion.relations(self._goal, {})):
            raise Unexpanded
        gaps = gaps_of(expansion, self._goal, with_squares=False)
        for each in others:
            with suppress(Unexpanded):
                facts[each] = self._with_means(gaps_of(expansion, each, with_squares=True))
        sizes = {tuple(each.items()): each for each in expansion.sizes if each}
        return gaps, {**facts, self._goal: [{(): 1.0}, *self._with_means(list(sizes.values()))]}

    def _with_means(self, facts: list[Polynomial]) -> list[Polynomial]:
        means = map(self._expansion.mean, facts) if self._has_means else ()
        return [*facts, *(each for each in means if each and each not in facts)]


def gaps_of(expansion: Expansion, condition: Term, with_squares: bool) -> list[Polynomial]:
    """What the condition says is not negative."""
    found = []
    for relation, indices in expansion.relations(condition, {}):
        small, large = relation.parts if "<" in relation.op else relation.parts[::-1]
        is_squared = with_squares and small.op == "norm" and relation.op != "=="
        for one, other in [(small, large), *([(small**2, _squared(large))] if is_squared else [])]:
            gap = total(expansion.of(other, indices), scaled(expansion.of(one, indices), -1))
            found += [gap, scaled(gap, -1)] if relation.op == "==" else [gap]
    return list(filter(None, found))


def _squared(term: Term) -> Term:
    return term.with_parts(*map(_squared, term.parts)) if term.op == "*" else term**2


def weighted(gap: Polynomial, facts: Sequence[Polynomial]) -> dict[int, float] | None:
    """The places of facts that add up to the gap, with their positive weights."""
    rows = {monomial: at for at, monomial in enumerate(dict.fromkeys(each for fact in facts for each in fact))}
    if not gap.keys() <= rows.keys():
        return None
    matrix = np.zeros((len(rows), len(facts) + 1))
    for column, fact in enumerate((*facts, gap)):
        matrix[[rows[each] for each in fact], column] = list(fact.values())
    with np.errstate(all="ignore"):
        matrix /= np.abs(matrix).max(axis=1, keepdims=True)
        matrix /= (sizes := np.linalg.norm(matrix, axis=0))
    if not np.isfinite(matrix).all():
        return None
    found = _support(matrix[:, :-1], matrix[:, -1])
    return None if found is None else {at: float(weight * sizes[-1] / sizes[at]) for at, weight in found.items()}


def _support(matrix: Floats, wanted: Floats) -> dict[int, float] | None:
    """A solution with no negative entry, by Lawson and Hanson's least squares."""
    chosen: list[int] = []
    weights: Floats = np.zeros(0)
    for _ in range(_MOST_PIVOTS):
        rest = wanted - matrix[:, chosen] @ weights
        if (size := np.linalg.norm(rest)) < _TOLERANCE:
            return {each: weight for each, weight in zip(chosen, weights, strict=True) if weight > _TOLERANCE}
        slopes = rest @ matrix
        if slopes[best := int(np.argmax(slopes))] < 1e-7 * size or best in chosen:
            return None
        chosen, weights = [*chosen, best], np.append(weights, 0.0)
        while chosen and (own := np.linalg.lstsq(matrix[:, chosen], wanted, rcond=None)[0]).min() <= 0:
            falling = own <= 0
            weights += (weights[falling] / (weights[falling] - own[falling] + 1e-300)).min() * (own - weights)
            kept = weights > 1e-13
            chosen, weights = [each for each, is_kept in zip(chosen, kept, strict=True) if is_kept], weights[kept]
        weights = own.astype(np.float64) if chosen else weights
    return None
