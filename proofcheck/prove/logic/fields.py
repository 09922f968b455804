"""The one chain of σ-fields that a proof may use: a filtration, or generated fields of which each holds the last."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ...core.operations import Form, form_of
from ...core.terms import Term, is_internal
from ...core.traverse import subterms
from ...core.types import Type


def field_of(term: Term) -> Term | None:
    """What a conditional mean or a condition on the law is about."""
    is_about_one = bool(term.parts) and term.parts[-1].type is Type.FIELD and form_of(term) != Form.FIELD
    return term.parts[-1] if is_about_one else None


def fields_in(terms: Iterable[Term]) -> Iterator[Term]:
    return (field for each in subterms(*terms) if (field := field_of(each)) is not None)


def generators(field: Term) -> frozenset[Term]:
    return frozenset().union(*map(generators, field.parts)) if field.op == "generated" else frozenset([field])


class Fields:
    def __init__(self, needed: list[Term], given: list[Term]) -> None:
        """The fields of the goal, which come first, and those of the hypotheses."""
        self.filtration: Term | None = None
        self._nested: list[frozenset[Term]] = []
        times = [each for each in needed or given if each.op == "at_time"]
        if times and all(each in times for each in needed):
            self.filtration = times[0].parts[0]
            return
        for field in (*needed, *given):
            own, is_one_field = generators(field), not any(map(is_internal, field.free))
            if is_one_field and field.op != "history" and all(own <= e or e <= own for e in self._nested):
                self._nested.append(own)

    def __bool__(self) -> bool:
        return self.filtration is not None or bool(self._nested)

    def __contains__(self, field: Term) -> bool:
        if self.filtration is not None:
            return field.op == "at_time" and field.parts[0] == self.filtration
        return generators(field) in self._nested

    def order(self, coarse: Term | None, fine: Term) -> list[Term] | None:
        """Conditions under which the one lies in the other. None stands for the trivial field."""
        if coarse is None or coarse == fine:
            return []
        if coarse not in self or fine not in self:
            return None
        if self.filtration is not None:
            return [coarse.parts[1] <= fine.parts[1]]
        return [] if generators(coarse) <= generators(fine) else None
