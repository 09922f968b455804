"""The rules of inference. Each matches the one shape that is valid, or raises IllFormed."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from ...core.laws import LAWS, RANDOM_NAMES
from ...core.ops.conditioning import known
from ...core.ops.internal import implies
from ...core.ops.probability import E
from ...core.terms import Apply, Bind, Item, Name, Over, Term, is_internal
from ...core.traverse import conjuncts, rewrite
from ...core.types import Type, expect
from ...errors import IllFormed
from .context import Context, Theorem, conclude
from .folding import are_alike
from .formulas import FALSE
from .solver import Method, Solver, with_meanings
from .theory import rounded

SLOT = Name("#slot", Type.INT)  # in the value given for a sequence, its index
SLOTS = (SLOT, *(Name(f"#slot{k}", Type.INT) for k in range(2, 9)))  # and its further indices
_GIVEN = Name("#given", Type.FIELD)


def by_arithmetic(
    context: Context, goal: Term, facts: Sequence[Theorem], solver: Solver, method: Method, steps: int
) -> Theorem | None:
    translator = context.translator
    formulas = [translator.formula(goal, False), *(translator.formula(context.check(each).statement) for each in facts)]
    if FALSE in formulas or solver.refutes(with_meanings(translator, formulas), method, steps):
        return conclude(context, goal, f"arithmetic:{method}", () if formulas[0] is FALSE else tuple(facts))
    return None


def filled(context: Context, term: Term, types: Mapping[str, Type], values: Mapping[str, Term]) -> Term:
    """The term with a value of the right type in place of each of these names and sequences."""
    theory = context.theory
    for name in types.keys() & (term.free | values.keys()):
        expect(theory.admit(values[name]), types[name].of_terms)
    incoming = frozenset().union(*(value.free for value in values.values()))

    def fill(part: Term) -> Term | None:
        match part:
            case Name(name):
                if name in types and any(each.name in values[name].free for each in SLOTS):
                    raise IllFormed(part)
                return values[name] if name in types else theory.names.get(name, part)
            case Item(name) | Apply("pick", (Name(name), *_)) if name in types:
                indices = {
                    slot.name: rounded(rewrite(each, fill)) for slot, each in zip(SLOTS, part.parts[1:], strict=False)
                }
                if len(indices) < len(part.parts[1:]) or any(
                    each.name in values[name].free for each in SLOTS[len(indices) :]
                ):
                    raise IllFormed(part)
                return theory.substitute(values[name], indices)
            case Bind(_, _, name) if name in incoming:
                raise IllFormed(part)
            case Over(op, body, index, low, high):
                new = context.unused("#j", body, *map(Name, incoming))
                parts = (theory.substitute(body, {index: new}), low, high)
                return Over(op, new.name, *(rewrite(each, fill) for each in parts))
        return None

    return rewrite(term, fill)


def refuse_random(context: Context, values: Iterable[Term]) -> None:
    for each in filter(context.theory.is_random, values):
        raise IllFormed(each)


def from_law(context: Context, name: str, values: Mapping[str, Term], given: Term | None = None) -> Theorem:
    """With a field, each of the law's means is a conditional one, and a real that the field knows is a constant."""
    law = LAWS[name]
    if any(isinstance(each, Bind) for each in values.values()):
        context.theory.require_space(*values.values())
    statement, types = implies(law.premises, law.conclusion), law.types
    if not RANDOM_NAMES.isdisjoint(law.conclusion.free):
        constants = {key: e for key, e in values.items() if key not in RANDOM_NAMES and context.theory.is_random(e)}
        refuse_random(context, (e for key, e in constants.items() if given is None or types.get(key) is not Type.REAL))
        statement = implies([known(Name(key, Type.REAL), _GIVEN) for key in constants], statement)
    if given is not None:
        statement = rewrite(statement, lambda each: E(*each.parts, given=_GIVEN) if each.op == "E" else None)
        types, values = {**types, _GIVEN.name: Type.FIELD}, {**values, _GIVEN.name: given}
    statement, domain = filled(context, statement, types, values), context.theory.domain_of
    if any(map(domain.is_partial, values.values())):  # its properties may be meant only where it is defined
        conclusion = statement.parts[-1] if law.premises else statement
        statement = implies(domain.enough(conclusion, conclusion.free), statement)
    return conclude(context, context.theory.resolved(statement) if context.theory.has_sizes else statement, name)


def detached(context: Context, theorem: Theorem, premises: Sequence[Theorem]) -> Theorem:
    statement = context.check(theorem).statement
    if not (statement.op == "implies" and len(statement.parts) == len(premises) + 1):
        raise IllFormed(statement)
    checked = map(context.check, premises, statement.parts)
    return conclude(context, statement.parts[-1], "", (theorem, *checked))


def renamed(context: Context, theorem: Theorem, statement: Term) -> Theorem:
    """The same statement, with other names for its bound indices."""
    if not are_alike(context.theory, context.check(theorem).statement, statement):
        raise IllFormed(statement)
    return conclude(context, statement, "", (theorem,))


def parts(theorem: Theorem) -> list[Theorem]:
    found = list(conjuncts(theorem.statement))
    return [theorem] if len(found) == 1 else [conclude(theorem.context, each, "", (theorem,)) for each in found]


def discharged(theorem: Theorem, context: Context) -> Theorem:
    """What holds in the context, as an implication in its parent."""
    if context.parent is None:
        raise IllFormed(theorem.statement)
    return conclude(context.parent, implies(context.conditions, context.check(theorem).statement), "", (theorem,))


def _for_all(term: Term) -> Over:
    if not isinstance(term, Over) or term.op != "ForAll" or not term.has_whole_limits:
        raise IllFormed(term)
    return term


def at_index(context: Context, universal: Over, index: Term) -> Term:
    body = context.theory.substitute(universal.body, {universal.index: index})
    return implies([universal.low <= index, index <= universal.high], body)


def instance(theorem: Theorem, index: Term) -> Theorem:
    context = theorem.context
    if not index.type.is_whole:
        raise IllFormed(index)
    return conclude(context, at_index(context, _for_all(theorem.statement), index), "", (theorem,))


def generalised(context: Context, goal: Term, index: Name, theorem: Theorem) -> Theorem:
    """From the goal at an index about which nothing is assumed."""
    if not is_internal(index.name) or index.type is not Type.INT or index.name in context.names | goal.free:
        raise IllFormed(index)
    return conclude(context, goal, "", (context.check(theorem, at_index(context, _for_all(goal), index)),))


def at_no_index(context: Context, exists: Term, theorem: Theorem) -> Theorem:
    if not isinstance(exists, Over) or exists.op != "Exists":
        raise IllFormed(exists)
    universal = _for_all(Over("ForAll", exists.index, ~exists.body, exists.low, exists.high))
    return conclude(context, ~exists, "", (context.check(theorem, universal),))


def unfolded(context: Context, item: Item) -> Theorem:
    theory = context.theory
    sequence = theory.recurrences[item.name]
    if item.name not in theory.unfoldable or sequence.rule is None or not item.index.type.is_whole:
        raise IllFormed(item)
    equation = Apply("==", item, theory.rule_at(item.name, item.index, item.places))
    return conclude(context, implies([item.index > max(sequence.bases)], equation), "the recurrence")


def by_definition(context: Context, item: Item) -> Theorem:
    if (value := context.theory.written_out(item)) is None:
        raise IllFormed(item)
    return conclude(context, Apply("==", item, value), "")


def surely_true(theorem: Theorem) -> Theorem:
    if not theorem.context.is_sure:
        raise IllFormed(theorem.statement)
    return conclude(theorem.context, Apply("surely", theorem.statement), "", (theorem,))


def averaged(theorem: Theorem, given: Term | None = None) -> Theorem:
    """What holds at every outcome holds for the means."""
    relation = theorem.statement
    if not theorem.context.is_sure or relation.op not in ("<", "<=", "==", ">=", ">"):
        raise IllFormed(relation)
    means = relation.with_parts(*(E(side, given=given) for side in relation.parts))
    return conclude(theorem.context, means, "taking means", (theorem,))
