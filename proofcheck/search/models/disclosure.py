"""Which coins a σ-field knows, and which of them the hypotheses keep from a name."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import reduce
from typing import NamedTuple

from ...core.definitions import Variable, reachable
from ...core.inlining import STEP
from ...core.linear import constant, from_linear_form, linear_form, offset
from ...core.ops.logic import ALWAYS, MIRRORED, NEVER, RELATIONS, Eq
from ...core.statement import Statement
from ...core.terms import ONE, ZERO, Item, Name, Number, Term
from ...core.traverse import substitute, subterms
from ...core.types import Type
from .designs import Design
from .facts import Fact, Subject, facts_in

Coin = tuple[str, int]  # whose it is, and for which term of a sequence; 0 if for all

_START = Variable("@start", Type.INT)


class Rule(NamedTuple):
    """Where it applies, a name is known given the field, or else independent of it. Both are about STEP."""

    is_known: bool
    field: Term
    applies: Term


class Stopping(NamedTuple):
    """Whether the name is at most STEP is known given the field, which is about STEP."""

    field: Term
    first: Term
    last: Term


class Disclosure:
    """`built` are the facts that hold if each name sees only what `is_hidden` lets it."""

    def __init__(self, statement: Statement, design: Design) -> None:
        self._statement, self._design = statement, design
        self.filtrations = [name for name, each in statement.variables.items() if each.type is Type.FILTRATION]
        self.rules: dict[str, list[Rule]] = {}
        self.stoppings: dict[str, Stopping] = {}
        self.built: set[Fact] = set()
        for fact in facts_in(statement.hypotheses):
            if fact.condition.op in ("known", "independent_of"):
                self._note(fact)
        self.variables = {_START.name: _START} if design.is_late and self.filtrations else {}
        self._start = _START.term if self.variables else self._first_time()

    def _note(self, fact: Fact) -> None:
        (term, field), indices = fact.condition.parts, {index for index, _, _ in fact.spans}
        subject = Subject.of(term, fact.spans, self._statement)
        if subject and subject.variable.is_random and indices & field.free <= subject.values.keys():
            rule = Rule(fact.condition.op == "known", substitute(field, subject.values), subject.applies)
            self.rules.setdefault(subject.variable.name, []).append(rule)
            self.built.add(fact)
        elif fact.condition.op == "known" and term.op in RELATIONS and len(fact.spans) == 1:
            ((index, low, high),) = fact.spans
            for op, (name, time) in ((term.op, term.parts), (MIRRORED[term.op], term.parts[::-1])):
                variable = self._statement.variables.get(name.name) if isinstance(name, Name) else None
                if variable and variable.is_random and (shift := offset(time, index)) is not None:
                    shift -= op in ("<", ">=")
                    own = substitute(field, {index: STEP - shift})
                    self.stoppings[variable.name] = Stopping(own, low, high)

    def _first_time(self) -> Term:
        """The earliest that is named, if all are one term plus a number. Otherwise 0, which comes before round 1."""
        fields = (each for each in subterms(*self._statement.terms) if each.op == "at_time")
        forms = [linear_form(each.parts[1]) for each in fields]
        names = self._statement.variables.keys()
        if not forms or any(not atom.free <= names for form in forms for atom in form):
            return ZERO
        alike = [form for form in forms if form.keys() - {ONE} == forms[0].keys() - {ONE}]
        return from_linear_form(min(alike, key=lambda form: form.get(ONE, 0)))

    @property
    def generators(self) -> list[str]:
        """The free names whose values are given."""
        fields = (each for each in subterms(*self._statement.terms) if each.op == "generated")
        given = (name for each in fields for part in each.parts if part.type is not Type.FIELD for name in part.free)
        names = reachable(given, self._statement.definitions)
        return [name for name in self._statement.variables if name in names]

    def time_of(self, name: str, index: Term | None) -> Term:
        """At which the filtrations learn the coin of this name, or of this term of it."""
        for rule in sorted(self.rules.get(name, ()), key=lambda each: each.is_known):
            if rule.field.op == "at_time":
                time = substitute(rule.field.parts[1], {} if index is None else {STEP.name: index})
                return time - self._design.lead if rule.is_known else time + 1
        if name in self.filtrations or index is None:
            return self._start + (ONE if index is None else index) - self._design.lead
        return index - self._design.lead

    def lag(self, filtration: str) -> int:
        """Each further filtration is a step behind the one before it, or a step ahead."""
        return self.filtrations.index(filtration) * (-1 if self._design.has_spare else 1)

    def knows(self, field: Term, coin: Coin, time: Term | None) -> Term:
        """`time` is None for a coin that no filtration learns."""
        if field.op == "at_time":
            return NEVER if time is None else _at_most(time + self.lag(field.parts[0].name), field.parts[1])
        if field.op == "generated":
            return any_of([self.knows(each, coin, time) for each in field.parts])
        if isinstance(field, Item) and field.name == coin[0] and coin[1]:
            return _folded(Eq(field.index, Number(coin[1])))
        return ALWAYS if coin[0] in reachable(field.free, self._statement.definitions) else NEVER

    def is_hidden(self, rules: Sequence[Rule], index: Term, coin: Coin, time: Term | None) -> Term:
        def cases() -> Iterator[Term]:
            for is_known, field, applies in rules:
                knows = self.knows(substitute(field, {STEP.name: index}), coin, time)
                hides = _negated(knows) if is_known else knows
                yield _negated(any_of([_negated(hides), _negated(substitute(applies, {STEP.name: index}))]))

        return any_of(list(cases()))


def _at_most(x: Term, y: Term) -> Term:
    return _folded(x <= y)


def _folded(relation: Term) -> Term:
    if (gap := constant(relation.parts[0] - relation.parts[1])) is None:
        return relation
    return ALWAYS if (gap > 0) - (gap < 0) in RELATIONS[relation.op] else NEVER


def _negated(condition: Term) -> Term:
    if condition.op == "not":
        return condition.parts[0]
    return NEVER if condition == ALWAYS else ALWAYS if condition == NEVER else ~condition


def any_of(conditions: Sequence[Term]) -> Term:
    kept = [each for each in dict.fromkeys(conditions) if each != NEVER]
    return ALWAYS if ALWAYS in kept else reduce(Term.__or__, kept or [NEVER])
