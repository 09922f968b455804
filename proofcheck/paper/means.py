"""A paper's means as terms. The language has one mean, so a step keeps one kind and the others are opaque."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Set

from ..core.statement import spelled
from ..core.terms import Apply, Call, Name, Over, Term
from ..core.traverse import operands, subterms
from ..core.types import Type
from .general import occurrences
from .notation.vocabulary import Meaning, Vocabulary

_ROUNDS = frozenset("knrst")
_TOTAL = (Name("E"),)


class Means:
    def __init__(self, vocabulary: Vocabulary, terms: Iterable[Term]) -> None:
        """The first term that has means decides. A conditional mean obeys the laws too, if what is fixed is known."""
        self._vocabulary, self._of = vocabulary, vocabulary.meanings
        self._kept = next(filter(None, map(self._commonest, terms)), ())

    def _is_mean(self, term: Term) -> bool:
        return isinstance(term, Call) and self._of[term.name].is_mean

    def _commonest(self, term: Term) -> tuple[Term, ...]:
        means = [each for each in occurrences(term) if self._is_mean(each.term)]
        free = (e.term for e in means if not any(o.index in p.free for o in e.scope for p in e.term.parts[1:-1]))
        return next((kind for kind, _ in Counter(map(self._kind, free)).most_common(1)), ())

    def _kind(self, mean: Term) -> tuple[Term, ...]:
        assert isinstance(mean, Call)
        return Name(self._of[mean.name].form), *mean.parts[1:-1]

    def read(self, term: Term, bound: frozenset[str] = frozenset()) -> Term:
        if isinstance(term, Call) and self._is_mean(term):
            if self._kind(term) == self._kept and not any(bound & each.free for each in self._kept):
                return Apply("E", self.read(term.parts[-1], bound))
            return self._opaque(term, term.parts[-1])
        bound = bound | {term.index} if isinstance(term, Over) else bound
        return term.with_parts(*(self.read(each, bound) for each in term.parts))

    def in_total(self, term: Term, fixed: Set[str]) -> Term | None:
        """The total mean of a relation that is linear in conditional means, by the tower rule."""
        if isinstance(term, Over) and term.op == "ForAll":
            body = self.in_total(term.body, fixed | {term.index})
            return None if body is None else term.with_parts(body, term.low, term.high)
        if term.op == "or" and all(each.free <= fixed for each in term.parts[:-1]):
            last = self.in_total(term.parts[-1], fixed)
            return None if last is None else term.with_parts(*term.parts[:-1], last)
        kinds = {self._kind(each) for each in subterms(term) if self._is_mean(each)}
        if self._kept != _TOTAL or kinds <= {_TOTAL} or term.op not in ("<=", ">=", "=="):
            return None
        if not all(map(self._is_given_the_past, kinds - {_TOTAL})):
            return None
        sides = [self._averaged(each, fixed) for each in term.parts]
        return None if any(self._is_mean(each) for each in subterms(*sides)) else Apply(term.op, *sides)

    def _is_given_the_past(self, kind: tuple[Term, ...]) -> bool:
        """As a mean with a round in its script may be. One given an event, or over an index, is not."""
        form, *indices = kind
        letters = {self._of[name].letter for each in indices for name in each.free}
        return (
            bool(letters) and letters <= _ROUNDS and not re.search(r"[=<>]|\bin\b|sim", str(getattr(form, "name", "")))
        )

    def _averaged(self, term: Term, fixed: Set[str]) -> Term:
        """A mean that does not stand linearly is left as it is."""
        if term.free <= fixed:
            return term
        if self._is_mean(term):
            return self._averaged(term.parts[-1], fixed)
        is_scaled = term.op in ("*", "/") and any(each.free <= fixed for each in term.parts[term.op == "/" :])
        if term.op in ("+", "neg") or is_scaled:
            return term.with_parts(*(self._averaged(each, fixed) for each in term.parts))
        if isinstance(term, Over) and term.op == "Sum" and term.low.free | term.high.free <= fixed:
            return term.with_parts(self._averaged(term.body, fixed | {term.index}), term.low, term.high)
        return Apply("E", term)

    def _opaque(self, mean: Call, body: Term) -> Term:
        """It passes through sums and numbers, and is otherwise an unknown function of the indices in it."""
        if not body.free:
            return body
        if body.op in ("+", "neg") or (body.op in ("*", "/") and not body.parts[body.op == "/"].free):
            return Apply(body.op, *(self._opaque(mean, each) for each in body.parts))
        indices: list[Term] = []
        form = self._with_holes(body, indices, frozenset())
        meaning = Meaning("", f"{self._of[mean.name].opaque} of {body}")
        type = body.type if body.type.is_array else Type.REAL
        return self._vocabulary.term((mean.name, form), "mean", meaning, [*mean.parts[1:-1], *indices], type)

    def _with_holes(self, term: Term, indices: list[Term], bound: frozenset[str]) -> str:
        letters = self._vocabulary.indices
        is_index = all(
            (not self._of[each].letter and not self._of[each].opaque) or self._of[each].letter in letters
            for each in term.free
        )
        has_calls = any(isinstance(each, Call | Over) for each in subterms(term))
        if term.free and term.type.is_number and is_index and not has_calls and bound.isdisjoint(term.free):
            indices.append(term)
            return "#"
        if not term.parts:
            return spelled(term)
        bound = bound | {term.index} if isinstance(term, Over) else bound
        head = term.name if isinstance(term, Call) else f"{term.op} {getattr(term, 'index', '')}"
        return f"({head} {' '.join(self._with_holes(each, indices, bound) for each in operands(term))})"
