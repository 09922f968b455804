"""Hypotheses on conditional means, met by construction: a free name is shifted by what the mean lacks."""

from __future__ import annotations

from collections.abc import Iterator

from ...core.definitions import reachable
from ...core.inlining import Inliner, recurrences_in
from ...core.linear import linear_form
from ...core.ops.conditioning import known
from ...core.ops.logic import Eq
from ...core.ops.probability import E
from ...core.randomness import depends_on_law
from ...core.statement import Statement
from ...core.terms import ZERO, Apply, Item, Name, Number, Term
from ...core.traverse import operands, replaced, subterms
from ...core.types import Type
from .facts import Fact, Subject, facts_in, solved


def zero_mean(subgaussian: Term) -> Term:
    return Eq(E(subgaussian.parts[0], given=subgaussian.parts[2] if subgaussian.parts[2:] else None), ZERO)


def centred(statement: Statement) -> Statement:
    implied = [
        Fact(zero_mean(each.condition), each.spans)
        for each in facts_in(statement.hypotheses)
        if each.condition.op in ("subgaussian", "subgaussian_given")
    ]
    if implied:
        hypotheses = dict.fromkeys(each.term for each in (*facts_in(statement.hypotheses), *implied))
        statement = Statement(statement.variables, statement.definitions, tuple(hypotheses), statement.goal)
    while True:
        facts = list(facts_in(statement.hypotheses))
        wanted = (each for each in facts if each in implied or any(e.op == "E_given" for e in each.condition.parts))
        moved = (new for each in wanted for new in _solutions(statement, each, facts))
        if (new := next(moved, None)) is None:
            return statement
        statement = new


def _solutions(statement: Statement, fact: Fact, facts: list[Fact]) -> Iterator[Statement]:
    if fact.condition.op != "==":
        return
    mean, target = sorted(fact.condition.parts, key=lambda each: each.op not in ("E", "E_given"))
    solved_names = {name for name in statement.definitions if f"{name}@raw" in statement.variables}
    inline = Inliner(statement, recurrences_in(statement.definitions) | solved_names)
    indices = {index: Name(index, Type.INT) for index, _, _ in fact.spans}
    body, target, field = inline(mean.parts[0], indices), inline(target, indices), mean.parts[1:]
    settled = {each.condition.parts for each in facts if each.condition.op == "known"}
    for atom, weight in linear_form(body).items():
        subject = Subject.of(atom, fact.spans, statement)
        if subject is None or not _is_free(subject, statement) or not subject.can_be_solved(fact.spans):
            continue
        if (atom, *field) in settled or atom in set(subterms(target)):
            continue
        raw = subject.raw_for(atom)
        excess = mean.with_parts(replaced(body, atom, raw) - target, *field)
        others = [each for each in facts if each != fact]
        others += [Fact(each, fact.spans) for each in _implied(statement, atom, body, target, *field)] if field else []
        if new := solved(statement, subject, raw - excess / Number(weight), others):
            yield new


def _is_free(subject: Subject, statement: Statement) -> bool:
    variable = subject.variable
    is_new = not variable.name.endswith("@raw") and variable.name not in statement.randomness.laws
    return is_new and variable.is_random and variable.type is not Type.INT


def _implied(statement: Statement, atom: Term, body: Term, target: Term, field: Term) -> Iterator[Term]:
    """That the mean's value is known, and what makes it so."""
    if statement.randomness.is_random(target):
        yield known(target, field)
        yield from (known(each, field) for each in _random_atoms(target, statement) if each != target)
    if field.op == "at_time" and atom.name in reachable(target.free | (body.free - atom.free), statement.definitions):
        yield known(atom, Apply("at_time", field.parts[0], field.parts[1] + 1))


def _random_atoms(term: Term, statement: Statement) -> Iterator[Term]:
    if isinstance(term, Name | Item) and term.name in statement.variables and statement.variables[term.name].is_random:
        yield term
    elif isinstance(term, Apply | Item) and not depends_on_law(term) and term.type is not Type.ZERO:
        yield from (each for part in operands(term) for each in _random_atoms(part, statement))
