"""An average over all indices, or a mean over a generic sample, as the mean over the draw of a step's own round."""

from __future__ import annotations

from collections.abc import Iterator

from ..core.linear import shifted, with_tidy_indices
from ..core.terms import ONE, Apply, Call, Name, Over, Term
from ..core.traverse import rewrite, substitute, subterms
from ..core.types import Type
from .general import terms_in
from .knowledge import Knowledge, MeanKind
from .meanings import Meanings
from .noise import Draw
from .notation.atoms import Atom
from .notation.elaboration import NUMBER, VECTOR, Elaboration
from .notation.rounds import time_in
from .notation.usage import INDEX_LETTERS


class Sampling:
    def __init__(self, meanings: Meanings, knowledge: Knowledge, kind: MeanKind | None) -> None:
        """`kind` is the mean that is taken just before the draws."""
        self._knowledge, self._kind, self._of = knowledge, kind, meanings.vocabulary.meanings
        self._reader, self._all = Elaboration(meanings.vocabulary, None), meanings.randomness.draws
        fresh = knowledge.given(kind.form).fresh if kind and kind.indices else {}
        self._draws = [
            (each, fresh[letter])
            for letter, each in self._all.items()
            if letter in fresh and _has_one_index(each.symbol)
        ]

    def _drawn(self, draw: Draw, at: int, type: Type) -> Term:
        assert self._kind is not None
        own = self._reader.symbol(draw.symbol, VECTOR if type.is_array else NUMBER)
        return with_tidy_indices(own.with_parts(*own.parts[:1], shifted(self._kind.indices[0], at)))

    def read(self, term: Term) -> Term:
        return self._without_met_guards(rewrite(term, self._as_mean) if self._draws else term)

    def _as_mean(self, term: Term) -> Term | None:
        assert self._kind is not None
        if isinstance(term, Over) and term.index in self._kind.indices[0].free:
            return term
        return next(
            (
                found
                for each in self._draws
                for found in (*self._of_average(term, *each), *self._of_sample(term, *each))
            ),
            None,
        )

    def _of_average(self, term: Term, draw: Draw, at: int) -> Iterator[Term]:
        if term.op not in ("*", "/") or not draw.size:
            return
        size, total = self._reader.number(draw.size), term.parts[term.op == "*"]
        if not (isinstance(total, Over) and total.op == "Sum" and (total.low, total.high) == (ONE, size)):
            return
        factor = _times(term.parts[0], size) if term.op == "*" else _times(ONE / term.parts[1], size)
        if self._is_in_a_mean(total.index, total.body):
            return
        if factor is not None and self._kind and self._knowledge.is_known(total, self._kind):
            mean = self._mean(substitute(total.body, {total.index: self._drawn(draw, at, Type.REAL)}))
            yield mean if factor == ONE else factor * mean

    def _of_sample(self, term: Term, draw: Draw, at: int) -> Iterator[Term]:
        letter = draw.symbol.text
        # Under a plain mean, an i may be any one index.
        forms = (f"E_{{{letter}}}", f"E_{{{letter} ~ {draw.law}}}", *(() if letter in INDEX_LETTERS else ("E",)))
        if not (isinstance(term, Call) and self._of[term.name].is_mean and self._of[term.name].form in forms):
            return
        body = term.parts[-1]
        names = (e for e in subterms(body) if isinstance(e, Name) and e.name in body.free and self._of[e.name].is_bare)
        for sample in (each for each in names if self._of[each.name].letter == letter and self._kind):
            if self._is_in_a_mean(sample.name, body):
                continue
            label = Name(f"{letter} ", Type.INT if sample.type.is_number else sample.type)
            if self._kind and self._knowledge.is_known(substitute(body, {sample.name: label}), self._kind):
                yield self._mean(substitute(body, {sample.name: self._drawn(draw, at, sample.type)}))

    def _is_in_a_mean(self, name: str, body: Term) -> bool:
        """Which would be over the draw too, if that were put there."""
        return any(isinstance(e, Call) and self._of[e.name].is_mean and name in e.free for e in subterms(body))

    def _mean(self, body: Term) -> Term:
        assert self._kind is not None
        return self._reader.mean(self._kind.form, self._kind.indices, body)

    def is_at_known_points(self, instance: Term, general: Term) -> bool:
        """Whether what was put into the means of a general fact is known under them."""
        means = [each for each in terms_in(instance) if isinstance(each, Call) and self._of[each.name].is_mean]
        if not self._kind or any(self._knowledge.kind_of(each) != self._kind for each in means):
            return False
        new = (e for mean in means for e in terms_in(mean.parts[-1]) - terms_in(general) if e.type.is_array)
        points = (e for e in new if not any(self._of[name].letter in self._all for name in e.free))
        return all(self._knowledge.is_known(each, self._kind) for each in points)

    def _without_met_guards(self, term: Term) -> Term:
        """A uniform index lies in its range."""
        guards = [each for each in term.parts[:-1] if not (each.op == "not" and self._is_in_range(each.parts[0]))]
        return term if term.op != "or" else Apply("or", *guards, term.parts[-1]) if guards else term.parts[-1]

    def _is_in_range(self, condition: Term) -> bool:
        index = condition.parts[0] if condition.parts else condition
        draw = self._all.get(self._of[index.name].letter) if isinstance(index, Call) and len(index.parts) == 2 else None
        return bool(draw and draw.size and condition in (index >= ONE, index <= self._reader.number(draw.size)))


def _has_one_index(symbol: Atom) -> bool:
    return time_in((*symbol.sub, *symbol.sup)) is not None


def _times(factor: Term, size: Term) -> Term | None:
    """Their product, if the size cancels."""
    if factor.op == "/":
        above, below = factor.parts
        if below == size:
            return above
        if below.op == "*" and size in below.parts:
            return above / below.parts[below.parts[0] == size]
    for at, part in enumerate(factor.parts if factor.op == "*" else ()):
        if (own := _times(part, size)) is not None:
            return Apply("*", *factor.parts[:at], own, *factor.parts[at + 1 :])
    return None
