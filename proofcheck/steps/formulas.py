"""A step as a formula in its parameters, with their definitions put in."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from ..claims.premises import Deduction, Premise
from ..core.terms import ZERO, Apply, Bind, Call, Name, Over, Term
from ..core.traverse import conjuncts, rewrite, subterms
from ..core.types import Type
from ..syntax.conventions import COUNTERS
from ..verdicts import Finding, Verdict
from .conditions import signs
from .means import has_means

_OVER_REALS = ("Integral", "Sup", "Inf")
_RANGED = (*_OVER_REALS, "Series")


class Formula:
    def __init__(self, deduction: Deduction, goal: Term) -> None:
        self._deduction, self.goal = deduction, goal
        self.definitions: list[Premise] = []  # those that were put in the goal
        self.premises = list(deduction.premises)
        self._put_in: dict[Premise, list[Premise]] = {}
        while definition := next(filter(self._defines, self.premises), None):
            self._put(definition)
        names = set(self.goal.free)
        plain = [each for each in self.premises if self.is_plain(each.term)]
        for _ in plain:
            names.update(*(each.term.free for each in plain if names & each.term.free))
        self.plain = [each for each in plain if names & each.term.free]
        self.firm = [each for each in self.plain if not each.needs]

    def _put(self, definition: Premise) -> None:
        (name, value), sources = definition.term.parts, [definition, *self._put_in.get(definition, ())]
        self.definitions += sources if name.free <= self.goal.free else []
        self.goal = rewrite(self.goal, {name: value}.get)
        self.premises.remove(definition)
        for at, old in enumerate(self.premises):
            if name.free <= old.term.free:
                self.premises[at] = new = replace(old, term=rewrite(old.term, {name: value}.get))
                self._put_in[new] = [*self._put_in.get(old, ()), *sources]

    def with_definitions(self, premises: Sequence[Premise]) -> list[Premise]:
        """And with those that were put in the goal."""
        own = (definition for each in premises for definition in self._put_in.get(each, ()))
        return list(dict.fromkeys((*self.definitions, *own, *premises)))

    def letter(self, name: str) -> str:
        return self._deduction.letters.get(name, name)

    def is_plain(self, term: Term) -> bool:
        has_more = any(isinstance(each, Call) or each.type.is_array for each in subterms(term))
        return not has_more and term.free.isdisjoint(self._deduction.opaque) and not has_means([term])

    def _defines(self, premise: Premise) -> bool:
        if premise.needs or premise.term.op != "==" or not self.is_plain(premise.term):
            return False
        (name, value), terms = premise.term.parts, [self.goal, *(each.term for each in self.premises)]
        bound = {each.index for each in subterms(*terms) if isinstance(each, Over)}
        return (
            isinstance(name, Name)
            and name.type is Type.REAL
            and name.name not in value.free
            and self.letter(name.name) not in COUNTERS
            and bound.isdisjoint(value.free)
            and not self._is_under_a_range(name.name)
        )

    def _is_under_a_range(self, name: str) -> bool:
        return any(each.op in _RANGED and name in each.parts[0].free for each in subterms(self.goal))

    @property
    def dependence(self) -> list[str]:
        """A letter only under integrals and suprema, or in a premise with their variable, may be a function of it."""
        outside = rewrite(self.goal, lambda each: Apply("+", *_finite_ends(each)) if each.op in _OVER_REALS else None)
        names = {e for e in self.goal.free - outside.free if self.letter(e) not in COUNTERS}
        equations = (each.term for each in self.premises if each.term.op == "==" and each.term.parts[1].free)
        names |= {e.parts[0].name for e in equations if isinstance(e.parts[0], Name)}
        for each in subterms(self.goal):
            if each.op in _RANGED and isinstance(body := each.parts[0], Bind):
                related = (e.term.free for e in self.premises if body.bound in e.term.free)
                names |= body.free & set[str]().union(*related).difference(*(end.free for end in each.parts[1:]))
        return [f"{each} does not depend on the variable" for each in sorted(names) if self._is_under_a_range(each)]

    @property
    def signs(self) -> list[Premise]:
        given, hidden = {each.term for each in self.firm}, self._deduction.opaque.keys()
        found = signs(self.goal, [each.term for each in self.plain], self._deduction.parameters)
        found = [each for each in found if each.free <= self.goal.free.union(*(e.term.free for e in self.plain))]
        return as_needs([each for each in found if each not in given and each.free.isdisjoint(hidden)])

    def is_used(self, premise: Premise, hypotheses: Sequence[str]) -> bool:
        return any(str(each) in hypotheses for each in conjuncts(premise.term))


def _finite_ends(term: Term) -> list[Term]:
    return [ZERO if each.type is Type.INFINITY else each for each in term.parts[1:]]


def as_needs(conditions: Sequence[Term]) -> list[Premise]:
    return [Premise("", each, (str(each),)) for each in conditions]


def premise_ids(premises: Sequence[Premise]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(id for each in premises for id in each.steps or (each.id,) if id))


def following(given: Sequence[Premise], lines: Sequence[str], more_needs: Sequence[str]) -> Finding:
    needs = tuple(dict.fromkeys((*more_needs, *(need for each in given for need in each.needs))))
    return Finding(
        Verdict.CONDITIONAL if needs else Verdict.PROVED,
        proof_lines=tuple(lines),
        hypotheses_used=tuple(str(each.term) for each in given if each.id),
        premises=premise_ids(given),
        needs=needs,
    )
