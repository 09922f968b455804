"""A paper's means as terms. The language has one mean, so a step keeps one kind and the others are opaque."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence, Set
from functools import reduce
from operator import and_
from typing import TypeGuard

from ..claims.premises import IS_CONDITIONAL, IS_TOTAL
from ..core.linear import constant
from ..core.statement import spelled
from ..core.terms import ZERO, Apply, Call, Over, Term
from ..core.traverse import operands, subterms
from ..core.types import Type
from .general import occurrences
from .knowledge import TOTAL, Knowledge, MeanKind
from .notation.rounds import ROUND_LETTERS
from .notation.vocabulary import Meaning, Vocabulary

_MOST_KNOWN_VECTORS = 5
# A batch, a compressor, a coin or a sample. A plain Q is more often a law.
_OF_NOISE = re.compile(r"E_\{(?:[BCSp](?:_cal)?|Q_cal|xi|zeta)(?:_\{\w+\})?\}")
_OF_A_SAMPLE = re.compile(r"E_\{(?:bold )?(?:xi|zeta)_\{[^{}:]+\}(?: ~ .*)?\}")
# Over the samples of all the rounds so far: Xi_t, xi_{[t]}, xi_{1:t} or xi_1, ..., xi_t. Any law is that of the data.
_OF_A_HISTORY = re.compile(
    r"E_\{(?:bold )?(?:Xi_\{|(?:xi|zeta|omega|[iz])_\{(?:\[|[01] :|[01]\} , (?:\w+_\{[12]\} , )?dots))"
    r"(?:(?!Abs)[^~=<>])*?(?: ~ D(?:_cal)?(?:_\{[^{}]*(?:#|\b[ktKT]\b)[^{}]*\})?)?\}"
)
_AS_TOTAL = f"a mean over the samples so far {IS_TOTAL}"


class Means:
    def __init__(self, vocabulary: Vocabulary, knowledge: Knowledge, terms: Iterable[Term]) -> None:
        """The first term that has means decides. A conditional mean obeys the laws too, if what is fixed is known."""
        self._vocabulary, self._of, self._knowledge = vocabulary, vocabulary.meanings, knowledge
        self.kept = next(filter(None, map(self._commonest, terms)), None)
        self._doubts: set[str] = set()

    def _is_mean(self, term: Term) -> TypeGuard[Call]:
        return isinstance(term, Call) and self._of[term.name].is_mean

    def _commonest(self, term: Term) -> MeanKind | None:
        means = [(each.term, each.scope) for each in occurrences(term)]
        free = (
            self._knowledge.kind_of(mean)
            for mean, scope in means
            if self._is_mean(mean) and not any(o.index in p.free for o in scope for p in mean.parts[1:-1])
        )
        return next((kind for kind, _ in Counter(free).most_common(1)), None)

    def with_doubts(self, term: Term) -> tuple[Term, list[str]]:
        self._doubts = set()
        return self.read(term), sorted(self._doubts)

    def read(self, term: Term, bound: frozenset[str] = frozenset()) -> Term:
        if self._is_mean(term):
            kind = self._knowledge.kind_of(term)
            is_kept = kind == self.kept and not any(bound & each.free for each in kind.indices)
            is_alike = not is_kept and all(map(self._may_be_total, (kind, self.kept or TOTAL)))
            if (is_kept or is_alike) and not self._knowledge.has_a_random_end(term):
                self._doubts |= {_AS_TOTAL} if is_alike else set()
                return Apply("E", self.read(self._towered(term.parts[-1], kind), bound))
            return self._opaque(term, term.parts[-1])
        bound = bound | {term.index} if isinstance(term, Over) else bound
        return term.with_parts(*(self.read(each, bound) for each in term.parts))

    def _may_be_total(self, kind: MeanKind) -> bool:
        is_of_a_history = _OF_A_HISTORY.fullmatch(kind.form) and not self._knowledge.random_indices(*kind.indices)
        return kind == TOTAL or bool(is_of_a_history)

    def _towered(self, body: Term, outer: MeanKind) -> Term:
        """Without the means that stand linearly in it and are given more than the outer one is."""
        if self._is_mean(body):
            inner = self._knowledge.kind_of(body)
            is_later = (
                inner.form == outer.form and len(inner.indices) == 1 and self._knowledge.given(inner.form).is_cumulative
            )
            is_later = is_later and (constant(inner.indices[0] - outer.indices[0]) or 0) > 0
            is_finer = (outer == TOTAL or is_later) and self._knowledge.is_conditional(inner)
            if not is_finer and outer == TOTAL and self._may_be_conditional(inner):
                is_finer = True
                self._doubts.add(_doubt_about(self._of[body.name].opaque))
            return self._towered(body.parts[-1], outer) if is_finer else body
        is_scaled = body.op in ("*", "/") and any(
            self._knowledge.is_known(e, outer) for e in body.parts[body.op == "/" :]
        )
        if body.op in ("+", "neg") or is_scaled:
            return body.with_parts(*(self._towered(each, outer) for each in body.parts))
        if (
            isinstance(body, Over)
            and body.op == "Sum"
            and all(self._knowledge.is_known(e, outer) for e in body.parts[1:])
        ):
            return body.with_parts(self._towered(body.body, outer), body.low, body.high)
        return body

    @property
    def doubts_in_total(self) -> list[str]:
        return [] if self.kept == TOTAL else [_AS_TOTAL]

    def in_total(self, term: Term, fixed: Set[str]) -> Term | None:
        """The total mean of a relation that is linear in conditional means, by the tower rule."""
        if isinstance(term, Over) and term.op == "ForAll":
            body = self.in_total(term.body, fixed | {term.index})
            return None if body is None else term.with_parts(body, term.low, term.high)
        if term.op == "or" and all(each.free <= fixed for each in term.parts[:-1]):
            last = self.in_total(term.parts[-1], fixed)
            return None if last is None else term.with_parts(*term.parts[:-1], last)
        kinds = self.conditional_in(term)
        if not (self.kept and self._may_be_total(self.kept)) or not kinds or term.op not in ("<=", ">=", "=="):
            return None
        if any(map(self._may_be_total, kinds)):
            return None
        if not all(map(self._may_be_conditional, kinds)) or self._knowledge.has_a_random_end(term):
            return None
        sides = [self._averaged(each, fixed) for each in term.parts]
        return None if any(self._is_mean(each) for each in subterms(*sides)) else Apply(term.op, *sides)

    def conditional_in(self, term: Term) -> set[MeanKind]:
        return {self._knowledge.kind_of(each) for each in subterms(term) if self._is_mean(each)} - {TOTAL}

    def _may_be_conditional(self, kind: MeanKind) -> bool:
        """As one is with a round or a source of noise in its script. One given an event, or over an index, is not."""
        letters = {self._of[name].letter or "t" for each in kind.indices for name in each.free}
        if _OF_A_SAMPLE.fullmatch(kind.form) and not self._knowledge.random_indices(*kind.indices):
            return True
        is_of_noise = bool(_OF_NOISE.fullmatch(kind.form)) and not self._knowledge.random_indices(*kind.indices)
        is_likely = bool(letters or is_of_noise) and letters <= ROUND_LETTERS and kind != TOTAL
        is_likely &= not re.search(r"[=<>~]|\bin\b", kind.form)
        return is_likely or self._knowledge.is_conditional(kind)

    def uncorrelated(self, relation: Term, terms: Sequence[Term]) -> Iterator[Term]:
        """In the total mean, a vector and its conditional mean have the same product with any that is known."""
        if relation.op == "or":
            yield from (
                relation.with_parts(*relation.parts[:-1], e) for e in self.uncorrelated(relation.parts[-1], terms)
            )
        for mean, value in (relation.parts, relation.parts[::-1]) if relation.op == "==" and self.kept == TOTAL else ():
            if (
                self._is_mean(mean)
                and mean.type == Type.VECTOR
                and not self.conditional_in(value)
                and value.type.is_array | (value == ZERO)
            ):
                kind, noise = self._knowledge.kind_of(mean), mean.parts[-1] - value
                vectors = (
                    e.term for each in terms for e in occurrences(each) if e.term.type == Type.VECTOR and not e.scope
                )
                known = [
                    e for e in dict.fromkeys(vectors) if self._knowledge.is_known(e, kind) and not self._is_mean(e)
                ]
                if known and self._knowledge.is_conditional(kind) and not self.conditional_in(noise):
                    products = (
                        Apply("==", Apply("E", Apply("inner", e, noise)), ZERO) for e in known[:_MOST_KNOWN_VECTORS]
                    )
                    yield reduce(and_, products)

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


def _doubt_about(sign: str) -> str:
    """If it may be a mean under another law, the formula has another reading."""
    return f"{sign} {IS_CONDITIONAL}" + ", and none under another law" * bool(re.match(r"E_\{p(?!_cal)", sign))
