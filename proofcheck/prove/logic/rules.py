"""The rules of inference. Each matches the one shape that is valid, or raises IllFormed."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from ...core.signatures import Kind
from ...core.terms import Apply, Item, Name, Over, Term
from ...core.traverse import conjuncts
from .book import RANDOM, book
from .context import Context, Theorem
from .formulas import FALSE
from .recursion import STEP
from .solver import Method, Solver, with_meanings
from .theory import WHOLE, IllFormed

SLOT = Name("#slot")  # in the value given for a sequence, its index
_FITS = {Kind.INT: WHOLE, Kind.REAL: (*WHOLE, Kind.REAL), Kind.VECTOR: (Kind.ZERO, Kind.VECTOR)}


def implies(premises: Sequence[Term], conclusion: Term) -> Term:
    return Apply("implies", *premises, conclusion) if premises else conclusion


def by_arithmetic(
    context: Context, goal: Term, facts: Sequence[Theorem], solver: Solver, method: Method, steps: int
) -> Theorem | None:
    translator = context.translator
    formulas = [translator.formula(goal, False), *(translator.formula(context.check(each).statement) for each in facts)]
    if FALSE in formulas or solver.refutes(with_meanings(translator, formulas), method, steps):
        return Theorem(context, goal, f"arithmetic:{method}", () if formulas[0] is FALSE else tuple(facts))
    return None


def filled(context: Context, term: Term, kinds: Mapping[str, Kind], values: Mapping[str, Term]) -> Term:
    """The term with a value of the right kind in place of each of these names and sequences."""
    theory = context.theory
    for name in kinds.keys() & (term.free | values.keys()):
        if theory.kind(values[name]) not in _FITS.get(kinds[name], (kinds[name],)):
            raise IllFormed(values[name])
    incoming = frozenset().union(*(value.free for value in values.values()))

    def fill(part: Term) -> Term:
        match part:
            case Name(name) if name in kinds:
                if SLOT.name in values[name].free:
                    raise IllFormed(part)
                return values[name]
            case Item(name, index) if name in kinds:
                if not theory.is_fixed(at := fill(index)):
                    raise IllFormed(at)
                whole = at if theory.kind(at) in WHOLE else Apply("floor", at)
                return theory.substitute(values[name], {SLOT.name: whole})
            case Over(op, body, index, low, high):
                new = context.unused("#j", body, *map(Name, incoming))
                return Over(op, new.name, fill(theory.substitute(body, {index: new})), fill(low), fill(high))
        return part.with_parts(*map(fill, part.parts))

    theory.kind(instance := fill(term))  # refuses an index or limit that has come to depend on the law
    return instance


def refuse_random(context: Context, values: Iterable[Term]) -> None:
    for each in filter(context.theory.is_random, values):
        raise IllFormed(each)


def from_law(context: Context, name: str, values: Mapping[str, Term]) -> Theorem:
    law = book()[name]
    if not RANDOM.isdisjoint(law.conclusion.free):
        refuse_random(context, (value for key, value in values.items() if key not in RANDOM))
    return Theorem(context, filled(context, implies(law.premises, law.conclusion), law.kinds, values), name)


def detached(context: Context, theorem: Theorem, premises: Sequence[Theorem]) -> Theorem:
    statement = context.check(theorem).statement
    if not (isinstance(statement, Apply) and statement.op == "implies" and len(statement.parts) == len(premises) + 1):
        raise IllFormed(statement)
    checked = map(context.check, premises, statement.parts)
    return Theorem(context, statement.parts[-1], "", (theorem, *checked))


def parts(theorem: Theorem) -> list[Theorem]:
    found = list(conjuncts(theorem.statement))
    return [theorem] if len(found) == 1 else [Theorem(theorem.context, each, "", (theorem,)) for each in found]


def discharged(theorem: Theorem, context: Context) -> Theorem:
    """What holds in the context, as an implication in its parent."""
    if context.parent is None:
        raise IllFormed(theorem.statement)
    return Theorem(context.parent, implies(context.conditions, context.check(theorem).statement), "", (theorem,))


def _for_all(context: Context, term: Term) -> Over:
    is_one = isinstance(term, Over) and term.op == "ForAll"
    if not is_one or any(context.theory.kind(limit) not in WHOLE for limit in term.parts[1:]):
        raise IllFormed(term)
    assert isinstance(term, Over)
    context.theory.kind(term)  # refuses limits that depend on the law
    return term


def at_index(context: Context, universal: Over, index: Term) -> Term:
    body = context.theory.substitute(universal.body, {universal.index: index})
    return implies([universal.low <= index, index <= universal.high], body)


def instance(theorem: Theorem, index: Term) -> Theorem:
    context = theorem.context
    if context.theory.kind(index) not in WHOLE or not context.theory.is_fixed(index):
        raise IllFormed(index)
    return Theorem(context, at_index(context, _for_all(context, theorem.statement), index), "", (theorem,))


def generalised(context: Context, goal: Term, index: Name, theorem: Theorem) -> Theorem:
    """From the goal at an index about which nothing is assumed."""
    if not index.name.startswith("#") or index.name in context.names | goal.free:
        raise IllFormed(index)
    return Theorem(context, goal, "", (context.check(theorem, at_index(context, _for_all(context, goal), index)),))


def unfolded(context: Context, item: Item) -> Theorem:
    theory = context.theory
    sequence = theory.recurrences[item.name]
    theory.kind(item)  # refuses a random index
    if item.name not in theory.unfoldable or sequence.rule is None or theory.kind(item.index) not in WHOLE:
        raise IllFormed(item)
    equation = Apply("==", item, theory.substitute(sequence.rule, {STEP.name: item.index}))
    return Theorem(context, implies([item.index > max(sequence.bases)], equation), "the recurrence")


def by_definition(context: Context, item: Item) -> Theorem:
    context.theory.kind(item)  # refuses a random index
    if (value := context.theory.written_out(item)) is None:
        raise IllFormed(item)
    return Theorem(context, Apply("==", item, value), "")


def attained(context: Context, maximum: Over) -> Theorem:
    if maximum.op != "MaxOver" or any(context.theory.kind(limit) not in WHOLE for limit in maximum.parts[1:]):
        raise IllFormed(maximum)
    index = Over("ArgMax", maximum.index, *maximum.parts)
    context.theory.kind(index)  # refuses a random one
    there = Apply("==", maximum, context.theory.substitute(maximum.body, {maximum.index: index}))
    conclusion = Apply("and", maximum.low <= index, index <= maximum.high, there)
    return Theorem(context, implies([maximum.low <= maximum.high], conclusion), "a maximum is attained")


def surely(theorem: Theorem) -> Theorem:
    if not theorem.context.is_sure:
        raise IllFormed(theorem.statement)
    return Theorem(theorem.context, Apply("surely", theorem.statement), "", (theorem,))


def averaged(theorem: Theorem) -> Theorem:
    """What holds at every outcome holds for the means."""
    relation = theorem.statement
    if (
        not theorem.context.is_sure
        or not isinstance(relation, Apply)
        or relation.op not in ("<", "<=", "==", ">=", ">")
    ):
        raise IllFormed(relation)
    means = relation.with_parts(*(Apply("E", side) for side in relation.parts))
    return Theorem(theorem.context, means, "taking means", (theorem,))
