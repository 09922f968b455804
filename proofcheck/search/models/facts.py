"""Hypotheses taken apart, and names that are defined so that a hypothesis holds by construction."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from ...core.combinations import Spans, over_spans
from ...core.definitions import Definition, Variable, reachable
from ...core.family import every_one
from ...core.inlining import STEP
from ...core.linear import constant, offset, shifted
from ...core.operations import Form, form_of
from ...core.ops.logic import ALWAYS, Eq, If
from ...core.statement import Statement
from ...core.terms import Item, Name, Over, Term
from ...core.traverse import conjuncts, substitute, subterms, untyped
from ...kernels.prepare.flat import UNDEFINED


class Fact(NamedTuple):
    """A condition under some ForAlls."""

    condition: Term
    spans: Spans = ()

    @property
    def term(self) -> Term:
        return over_spans("ForAll", self.condition, self.spans)


def facts_in(conditions: Iterable[Term], spans: Spans = ()) -> Iterator[Fact]:
    for part in (part for each in conditions for part in conjuncts(each)):
        if isinstance(part, Over) and part.op == "ForAll" and part.body.op != "among":
            yield from facts_in([part.body], (*spans, (part.index, part.low, part.high)))
        elif part != ALWAYS:
            yield Fact(part, spans)


@dataclass(frozen=True)
class Subject:
    """A free name or one of its terms, as a fact speaks of it. STEP stands for the term's first index."""

    variable: Variable
    values: dict[str, Term]  # of the fact's indices
    applies: Term

    @staticmethod
    def of(term: Term, spans: Spans, statement: Statement) -> Subject | None:
        indices = {index for index, _, _ in spans}
        if not isinstance(term, Name | Item) or term.name not in statement.variables.keys() - indices:
            return None
        variable = statement.variables[term.name]
        if isinstance(term, Name):
            return Subject(variable, {}, ALWAYS)
        for index, low, high in spans:
            if (shift := offset(term.parts[1], index)) is not None and indices.isdisjoint(low.free | high.free):
                first, last, own = shifted(low, shift), shifted(high, shift), variable.spans[0]
                ends = ((first, own.low, first <= STEP), (last, own.high, last >= STEP))
                applies = every_one(*(test for end, limit, test in ends if constant(end - limit) != 0))
                return Subject(variable, {index: shifted(STEP, -shift)}, applies)
        is_fixed = indices.isdisjoint(term.parts[1].free) and not statement.randomness.is_random(term.parts[1])
        return Subject(variable, {}, Eq(STEP, term.parts[1])) if is_fixed else None

    def can_be_solved(self, spans: Spans) -> bool:
        return len(self.variable.spans) <= 1 and len(self.values) == len(spans)

    @property
    def raw(self) -> Variable:
        """What is left to choose, once the name is defined."""
        return replace(self.variable, name=f"{self.variable.name}@raw")

    def raw_for(self, term: Term) -> Term:
        return Item(self.raw.term, *term.parts[1:]) if isinstance(term, Item) else self.raw.term


def solved(statement: Statement, subject: Subject, value: Term, facts: Iterable[Fact]) -> Statement | None:
    """With these hypotheses, and with the subject defined as the value, which is about its raw self and the indices
    of a fact. None if that would be circular."""
    variable, raw, rule = subject.variable, subject.raw, substitute(value, subject.values)
    name, definitions = variable.name, statement.definitions
    is_recursive = name in reachable(rule.free, definitions)
    own = (each for each in subterms(rule) if isinstance(each, Item) and each.name == name)
    if any((offset(each.index, STEP.name) or 0) >= 0 for each in own) or (is_recursive and not variable.spans):
        return None
    definition = Definition(name, (), rule)
    if variable.spans:
        rule = rule if subject.applies == ALWAYS else If(subject.applies, rule, Item(raw.term, STEP))
        # With a base case it becomes a table, whose terms are computed once.
        first = constant(variable.spans[0].low)
        definition = Definition(name, (STEP.name,), rule, True, {} if first is None else {int(first) - 1: UNDEFINED})

    def of_raw(fact: Fact) -> Term:
        """What is said of its structure is left to the raw name."""
        is_direct = (
            fact.condition.op in ("known", "independent_of") and getattr(fact.condition.parts[0], "name", "") == name
        )
        if form_of(fact.condition) == Form.STRUCTURE:
            return substitute(fact.condition, {name: raw.term})
        first, *others = fact.condition.parts
        return (
            Fact(fact.condition.with_parts(subject.raw_for(first), *others), fact.spans).term
            if is_direct
            else fact.term
        )

    variables = dict(each if each[0] != name else (raw.name, raw) for each in statement.variables.items())
    bare = {n: each.rewritten(untyped) for n, each in {**definitions, name: definition}.items()}
    hypotheses = (untyped(of_raw(each) if each.condition.parts else each.term) for each in facts)
    return Statement(variables, bare, tuple(hypotheses), untyped(statement.goal))
