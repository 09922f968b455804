"""Terms without means, for a law that has one outcome or two equally likely ones."""

from __future__ import annotations

from collections.abc import Sequence, Set

from ..core.terms import ONE, ZERO, Apply, Call, Declared, Name, Number, Term
from ..core.traverse import rewrite, subterms
from ..core.types import Type


def has_means(terms: Sequence[Term]) -> bool:
    return any(each.op == "E" for each in subterms(*terms))


def with_one_outcome(term: Term) -> Term:
    """Such a law fits every reading of what is random."""
    return rewrite(term, lambda part: with_one_outcome(part.parts[0]) if part.op == "E" else None)


def with_two_outcomes(term: Term, random: Set[str]) -> list[Term]:
    """The condition at each outcome. A random name is two names."""

    def at(whole: Term, outcome: int) -> Term:
        def change(part: Term) -> Term | None:
            if part.op == "E":
                return Apply("+", at(part.parts[0], 1), at(part.parts[0], 2)) / Number(2)
            is_random = isinstance(part, Name) and part.name in random and part.type not in (Type.INT, Type.NORM)
            labels = [part.sizes] if isinstance(part, Declared) else []
            return type(part)(f"{part}_at_{outcome}", part.type, *labels) if is_random else None

        return rewrite(whole, change)

    return list(dict.fromkeys(at(term, each) for each in (1, 2)))


def with_varying(condition: Term, varying: Sequence[Term]) -> Term:
    """For two equally likely outcomes, at which only these terms differ."""
    if not varying:
        return with_one_outcome(condition)

    def at(whole: Term, outcome: int) -> Term:
        def change(part: Term) -> Term | None:
            if part.op == "E":
                one, other = at(part.parts[0], 1), at(part.parts[0], 2)
                return one if one == other else Apply("+", one, other) / Number(2)
            if isinstance(part, Call) and part in varying:
                return _at_outcome(part, outcome)
            return None

        return rewrite(whole, change)

    # A goal fails if it does at one outcome.
    if condition.op == "not":
        return ~with_varying(condition.parts[0], varying)
    one, other = at(condition, 1), at(condition, 2)
    return one if one == other else one & other


def ties_of(varying: Sequence[Term], conditions: Sequence[Term]) -> list[Term]:
    """That the two outcomes of these conditions are alike."""
    used = set(subterms(*conditions)) if varying else set()
    pairs = ([_at_outcome(each, outcome) for outcome in (1, 2)] for each in varying if isinstance(each, Call))
    return [Apply("==", *each) for each in pairs if used.issuperset(each)]


def _at_outcome(term: Call, outcome: int) -> Term:
    return Call(Name(f"{term.name}_at_{outcome}", term.parts[0].type), *term.arguments)


def known_terms(goal: Term) -> list[Term]:
    """The calls and names that stand outside the means of the goal."""

    def outside(term: Term) -> list[Term]:
        parts = [] if term.op == "E" else term.arguments if isinstance(term, Call) else term.parts
        own = [term] if isinstance(term, Call | Name) and not term.type.is_whole and term.type is not Type.NORM else []
        return [*(each for part in parts for each in outside(part)), *own]

    return [each for each in dict.fromkeys(outside(goal)) if each.free <= goal.free]


def events_in(term: Term) -> set[Term]:
    """Its indicators."""
    return {each for each in subterms(term) if each.op == "if" and each.parts[1:] == (ONE, ZERO)}
