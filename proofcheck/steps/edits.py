"""The small changes that undo a slip of the pen."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction

from ..core.linear import shifted
from ..core.terms import ONE, Apply, Call, Item, Name, Number, Over, Term
from ..errors import IllTyped

_REVERSED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_MOST_FACTORS = 8


class Slip(StrEnum):
    SIGN = "sign"
    CONSTANT = "constant"
    POWER = "power"
    INDEX = "index"
    RELATION = "relation"
    FACTOR = "factor"
    TERM = "term"


@dataclass(frozen=True)
class Edit:
    slip: Slip
    old: Term
    new: Term
    goal: Term  # with the change made

    def __str__(self) -> str:
        if self.slip == Slip.RELATION:
            return f"{self.new.op} for {self.old.op}"
        return (
            f"{self.new} for {self.old} (a {self.slip})"
            if self.slip != Slip.INDEX
            else f"{self.new} for {self.old} (an index)"
        )


def edits_of(goal: Term, factors: Sequence[Term]) -> list[Edit]:
    """The likeliest kinds first, and within a kind the smallest. `factors` are those that may have been lost."""
    found = (
        [Edit(Slip.RELATION, goal, new := Apply(_REVERSED[goal.op], *goal.parts), new)] if goal.op in _REVERSED else []
    )
    for at, side in reversed(list(enumerate(goal.parts))):
        for slip, old, new, whole in _within(side, True, factors[:_MOST_FACTORS]):
            with suppress(IllTyped):
                found.append(Edit(slip, old, new, goal.with_parts(*goal.parts[:at], whole, *goal.parts[at + 1 :])))
    ordered = sorted(found, key=lambda each: (list(Slip).index(each.slip), each.old.depth))
    return list({each.goal: each for each in reversed(ordered)}.values())[::-1]


def _within(term: Term, is_addend: bool, factors: Sequence[Term]) -> Iterator[tuple[Slip, Term, Term, Term]]:
    """Each change, as what is replaced, by what, and the whole term afterwards."""
    with suppress(IllTyped):
        yield from ((slip, term, new, new) for slip, new in _changes(term, is_addend, factors))
    for at, part in enumerate(term.parts):
        is_index = isinstance(term, Call | Item | Over) and at > 0 and part.type.is_number
        if is_index or (term.op == "**" and at == 1 and part.free):
            for step in (1, -1):
                new = term.with_parts(*term.parts[:at], shifted(part, step), *term.parts[at + 1 :])
                yield Slip.INDEX, term, new, new
        if not is_index and (at or not isinstance(term, Call | Item)):
            is_summed = term.op in ("+", "sqrt", "Sum") or (term.op == "/" and at == 1 and not isinstance(part, Number))
            for slip, old, new, changed in _within(part, is_summed, factors):
                with suppress(IllTyped):
                    yield slip, old, new, term.with_parts(*term.parts[:at], changed, *term.parts[at + 1 :])


def _changes(term: Term, is_addend: bool, factors: Sequence[Term]) -> Iterator[tuple[Slip, Term]]:
    if isinstance(term, Number) and term.value:
        others = (term.value * 2, term.value / 2, term.value + 1, term.value - 1, Fraction(1), Fraction(2), Fraction(4))
        yield from (
            (Slip.CONSTANT, Number(each))
            for each in others
            if each > 0 and each != term.value and each.denominator == term.value.denominator
        )
    if is_addend and term.free and term.op != "+":
        yield Slip.SIGN, term.parts[0] if term.op == "neg" else -term
        yield from ((Slip.CONSTANT, each) for each in (2 * term, term / 2))
        yield from ((Slip.FACTOR, each) for factor in factors for each in (factor * term, term / factor))
    elif (is_addend and isinstance(term, Number)) or (term.op == "neg" and not term.free):
        yield Slip.SIGN, term.parts[0] if term.op == "neg" else -term
    if term.type.is_number and term.free and (isinstance(term, Name | Call | Item) or term.op in ("norm", "Abs", "+")):
        yield from ((Slip.POWER, each) for each in (term**2, Apply("sqrt", term)))
    if term.op == "sqrt" or (term.op == "**" and isinstance(term.parts[1], Number)):
        yield Slip.POWER, term.parts[0]
    if term.op == "+":
        for at in range(len(term.parts)):
            rest = [*term.parts[:at], *term.parts[at + 1 :]]
            yield Slip.TERM, rest[0] if len(rest) == 1 else Apply("+", *rest)
        yield from ((Slip.TERM, each) for each in (term + ONE, term - ONE) if term.type.is_number)
    if term.op == "*" and isinstance(term.parts[0], Number):
        yield Slip.CONSTANT, term.parts[1]
    if isinstance(term, Name) and term.type.is_whole:
        yield from ((Slip.INDEX, shifted(term, step)) for step in (1, -1))
    if term.op in ("*", "/"):
        kept = term.parts if term.op == "*" else term.parts[:1]
        yield from ((Slip.FACTOR, each) for each in kept if each.free and each.type.is_array == term.type.is_array)
