"""The rules by which a σ-field knows a term. Each gives an implication."""

from __future__ import annotations

from collections.abc import Iterator

from ...core.ops.conditioning import at_time, known
from ...core.ops.internal import implies
from ...core.terms import ZERO, Apply, Call, Item, Name, Over, Term
from ...core.types import SequenceType, Type
from ...errors import IllFormed
from .context import Context, Theorem, conclude
from .dependence import Read
from .fields import generators


def known_by_parts(context: Context, term: Term, field: Term) -> Theorem:
    """A function of known terms is known."""
    return conclude(context, implies(list(_needs(context.sure, term, field)), known(term, field)))


def known_later(context: Context, theorem: Theorem, term: Term, field: Term) -> Theorem:
    """From a proof that a coarser field knows a term with the same normal form."""
    fact, algebra = context.check(theorem).statement, context.sure.algebra
    if fact.op != "known":
        raise IllFormed(fact)
    own, are_values = fact.parts[0], all(each.type.fits(Type.VALUE) for each in (fact.parts[0], term))
    if own != term and not (are_values and algebra.normal(own) == algebra.normal(term)):
        raise IllFormed(term)
    return conclude(context, implies(_order(context, fact.parts[1], field), known(term, field)), "", (theorem,))


def known_by_equation(context: Context, theorem: Theorem, side: int, field: Term) -> Theorem:
    """One side of an equation that holds at every outcome is known if the other is."""
    equation = context.sure.check(theorem).statement
    if equation.op != "==":
        raise IllFormed(equation)
    one, other = (known(equation.parts[k], field) for k in (side, 1 - side))
    return conclude(context, implies([other], one), "", (theorem,))


def _order(context: Context, coarse: Term, fine: Term) -> list[Term]:
    if (conditions := context.theory.fields.order(coarse, fine)) is None:
        raise IllFormed(coarse)
    return conditions


def _needs(context: Context, term: Term, field: Term) -> Iterator[Term]:
    theory = context.theory
    if not theory.is_random(term) or term in generators(field):
        return
    match term:
        case Apply("E_given", (_, own)):
            yield from _order(context, own, field)
        case Over(op, body, index, low, high) if term.has_whole_limits:
            k = context.unused("#k", term, field)
            yield from [high >= ZERO] if op == "Prefix" else []
            yield Over("ForAll", k.name, known(theory.substitute(body, {index: k}), field), low, high)
        case Item(name) if name in theory.recurrences or name in theory.structures.predicted:
            for read in context.dependence.reads(term, context.holds):
                yield from _of_read(context, read, field)
        case Apply("pick", (sequence, *indices)):
            for read in context.dependence.reads(sequence, context.holds):
                yield from _of_read(context, read, field)
            yield from (known(each, field) for each in indices)
        case Apply("surely"):
            return
        case Apply() | Call() if not any(each.type is Type.FIELD for each in term.parts):
            for part in term.parts:
                is_value = part.type is Type.BOOL or part.type.fits(Type.VALUE)
                if theory.is_random(part):
                    yield from [known(part, field)] if is_value else _needs(context, part, field)
        case _:
            raise IllFormed(term)


def _of_read(context: Context, read: Read, field: Term) -> Iterator[Term]:
    """Outside its range a random sequence is 0, and so known."""
    theory = context.theory
    if read.name not in theory.statement.variables:
        raise IllFormed(read.name)
    name = theory.names[read.name]
    if name.type is Type.FILTRATION and read.high is not None:
        yield from _order(context, at_time(name, read.high), field)
    elif isinstance(name.type, SequenceType):
        spans, indices = theory.spans[read.name], list[Name]()
        for _ in spans:
            indices.append(context.unused("#k", field, ZERO if read.high is None else read.high, *indices))
        goal = known(Item(name, *indices), field)
        goal = goal if read.high is None else implies([indices[0] <= read.high], goal)
        for index, span in reversed(list(zip(indices, spans, strict=True))):
            goal = Over("ForAll", index.name, goal, *map(theory.whole, span))
        yield goal
    elif name.type.fits(Type.VALUE):
        yield known(name, field)
    else:
        raise IllFormed(name)
