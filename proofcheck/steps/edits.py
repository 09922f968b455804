"""The small changes that undo a slip of the pen."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from itertools import pairwise, product
from operator import neg

from ..core.linear import shifted
from ..core.operations import Form, form_of
from ..core.terms import ONE, Apply, Call, Item, Name, Number, Over, Term
from ..core.traverse import rewrite, subterms
from ..core.types import Type
from ..errors import IllTyped
from .irrationals import may_be_a_root

_REVERSED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "<<": ">>", ">>": "<<"}
_OTHER_EXTREME = {"Max": "Min", "Min": "Max"}
_NORMS = ("p_norm", "max_norm")
_MOST_VECTORS = 4
_CURVED = ("+", "sqrt", "Sum", "norm", "exp", "log")  # a factor in these is not one of the whole addend


class Slip(StrEnum):
    RELATION = "relation"
    SIGN = "a sign"
    CONSTANT = "a constant"
    POWER = "a power"
    INDEX = "an index"
    BRACKETS = "brackets"
    FACTOR = "a factor"
    TERM = "a term"
    LETTER = "a letter"


@dataclass(frozen=True)
class Edit:
    slip: Slip
    old: Term
    new: Term
    goal: Term  # with the change made

    def __str__(self) -> str:
        if self.slip == Slip.RELATION:
            return f"{self.new.op} in place of {self.old.op}"
        return f"{self.new} in place of {self.old} ({self.slip})"


def restores_a_gradient(old: Term, new: Term) -> bool:
    """Whether f(x) stood where a vector belongs, and grad f(x) takes its place."""
    if not (isinstance(old, Call) and isinstance(new, Call) and (old.type, old.arguments) == (new.type, new.arguments)):
        return False
    return old.type.is_array and new.name.partition("_v")[0] == f"grad_{old.name.partition('_v')[0]}"


def edits_of(goal: Term, factors: Sequence[Term]) -> list[Edit]:
    """`factors` are those that may have been lost. The right side comes first, since in a chain it is the new one."""
    found: dict[Term, Edit] = {}
    if goal.op in _REVERSED:
        flipped = Apply(_REVERSED[goal.op], *goal.parts)
        found[flipped] = Edit(Slip.RELATION, goal, flipped, flipped)
    changes = [(at, *each) for at, side in enumerate(goal.parts) for each in _of_side(side, factors)]
    order = list(Slip)
    changes.sort(key=lambda e: (_unlikeliness(e[1], e[2]), -e[0], order.index(e[1]), e[2].depth, e[3].depth))
    for at, slip, old, new, side in changes:
        with suppress(IllTyped):
            edited = goal.with_parts(*goal.parts[:at], side, *goal.parts[at + 1 :])
            found.setdefault(edited, Edit(slip, old, new, edited))
    return list(found.values())


def _unlikeliness(slip: Slip, old: Term) -> int:
    """Where several edits mend a step, the one that reads best is shown."""
    is_scaled = slip in (Slip.CONSTANT, Slip.FACTOR) and (old.type.is_array or old.op == "+")
    return (slip in (Slip.FACTOR, Slip.TERM)) + is_scaled


def _of_side(side: Term, factors: Sequence[Term]) -> list[tuple[Slip, Term, Term, Term]]:
    """A wrong index or power may have been copied along the line."""
    single = [*_within(side, True, factors), *_with_lost_terms(side), *_with_shifted_sums(side)]
    counts = Counter((slip, old, new) for slip, old, new, _ in single if _may_be_repeated(slip, old, new))
    repeated = [change for change, count in counts.items() if count > 1]
    return [*single, *((slip, old, new, rewrite(side, {old: new}.get)) for slip, old, new in repeated)]


def _may_be_repeated(slip: Slip, old: Term, new: Term) -> bool:
    if slip == Slip.POWER:
        return new.op != "sqrt" and not old.type.is_whole
    return slip == Slip.INDEX and isinstance(old, Call | Item)


def _with_shifted_sums(side: Term) -> Iterator[tuple[Slip, Term, Term, Term]]:
    """Several sums with the same limits are off by one together."""
    sums = [each for each in subterms(side) if isinstance(each, Over) and each.op == "Sum"]
    if len(sums) > 1 and all(each.parts[1:] == sums[0].parts[1:] for each in sums):
        for step in (1, -1):
            moved = {
                each: each.with_parts(each.body, shifted(each.low, step), shifted(each.high, step)) for each in sums
            }
            new = rewrite(side, dict[Term, Term](moved.items()).get)
            yield Slip.INDEX, side, new, new


def _with_lost_terms(side: Term) -> Iterator[tuple[Slip, Term, Term, Term]]:
    """A vector gets back one that is still in a sum on its side. An author who knew it to be 0 would drop it there."""
    sums = (each for each in subterms(side) if each.op == "+" and each.type.is_array)
    sizes = (part.parts[0] if part.op == "neg" else part for each in sums for part in each.parts)
    vectors = list(dict.fromkeys(each for each in sizes if isinstance(each, Name | Call)))[:_MOST_VECTORS]
    for old in (each for each in subterms(side) if each.op in ("norm", "inner")):
        for (at, part), vector in product(enumerate(old.parts), vectors):
            for lost in (-vector, vector) if part.type.is_array and vector not in subterms(part) else ():
                with suppress(IllTyped):
                    new = old.with_parts(*old.parts[:at], part + lost, *old.parts[at + 1 :])
                    yield Slip.TERM, old, new, rewrite(side, {old: new}.get)


def _within(term: Term, is_addend: bool, factors: Sequence[Term]) -> Iterator[tuple[Slip, Term, Term, Term]]:
    """Each change, as what is replaced, by what, and the whole term afterwards."""
    with suppress(IllTyped):
        yield from ((slip, term, new, new) for slip, new in _changes(term, is_addend, factors))
    for at, part in enumerate(term.parts):
        is_index = isinstance(term, Call | Item | Over) and at > 0 and part.type.is_number
        if (form_of(term) == Form.ARRAY and isinstance(term, Over)) or term.op == "eye" or (at and term.op in _NORMS):
            continue
        if is_index or (term.op == "**" and at == 1 and part.free):
            for step in (1, -1):
                new = term.with_parts(*term.parts[:at], shifted(part, step), *term.parts[at + 1 :])
                yield Slip.INDEX, term, new, new
        if isinstance(term, Over) and at == 1 and term.op == "Sum":
            for step in (1, -1):
                new = term.with_parts(term.body, shifted(term.low, step), shifted(term.high, step))
                yield Slip.INDEX, term, new, new
        if (not is_index or isinstance(part, Call)) and (at or not isinstance(term, Call | Item)):
            is_summed = term.op in _CURVED or (term.op == "/" and at == 1 and not isinstance(part, Number))
            is_summed |= not at and may_be_a_root(term)
            own = _within(part, is_summed, factors)
            for slip, old, new, changed in (each for each in own if not is_index or each[0] == Slip.INDEX):
                with suppress(IllTyped):
                    whole = term.with_parts(*term.parts[:at], changed, *term.parts[at + 1 :])
                    yield (slip, term, whole, whole) if isinstance(old, Number) else (slip, old, new, whole)


def _changes(term: Term, is_addend: bool, factors: Sequence[Term]) -> Iterator[tuple[Slip, Term]]:
    if isinstance(term, Number) and term.value:
        others = (term.value * 2, term.value / 2, term.value + 1, term.value - 1, Fraction(1), Fraction(2), Fraction(4))
        yield from (
            (Slip.CONSTANT, Number(each))
            for each in others
            if each > 0 and each != term.value and each.denominator == term.value.denominator
        )
    if is_addend and term.free:
        size, sign = (term.parts[0], neg) if term.op == "neg" else (term, lambda each: each)
        yield Slip.SIGN, size if term.op == "neg" else -term
        yield from ((Slip.CONSTANT, sign(each)) for each in (Number(2) * size, size / 2))
        yield from ((Slip.FACTOR, sign(each)) for factor in factors for each in (factor * size, size / factor))
    elif (is_addend and isinstance(term, Number)) or (term.op == "neg" and not term.free):
        yield Slip.SIGN, term.parts[0] if term.op == "neg" else -term
    if term.type.is_number and term.free and term.op not in ("neg", "sqrt", "**"):
        yield from ((Slip.POWER, each) for each in (term**2, Apply("sqrt", term)))
    if term.op == "sqrt" or (term.op == "**" and isinstance(term.parts[1], Number)):
        yield Slip.POWER, term.parts[0]
    if term.op == "inv" or (isinstance(term, Name | Call) and term.type == Type.MATRIX):
        yield Slip.POWER, term.parts[0] if term.op == "inv" else Apply("inv", term)
    if term.op in _OTHER_EXTREME:
        yield Slip.LETTER, Apply(_OTHER_EXTREME[term.op], *term.parts)
    if term.op == "+":
        for at in range(len(term.parts)):
            rest = [*term.parts[:at], *term.parts[at + 1 :]]
            yield Slip.TERM, rest[0] if len(rest) == 1 else Apply("+", *rest)
        yield from ((Slip.BRACKETS, each) for each in _with_brackets(term))
    if is_addend and term.free and term.type.is_number:
        yield from ((Slip.TERM, each) for each in (term + ONE, term - ONE))
    if term.op == "*" and isinstance(term.parts[0], Number):
        yield Slip.CONSTANT, term.parts[1]
    if isinstance(term, Name) and term.type.is_whole:
        yield from ((Slip.INDEX, shifted(term, step)) for step in (1, -1))
    if term.op in ("*", "/"):
        kept = term.parts if term.op == "*" else term.parts[:1]
        yield from ((Slip.FACTOR, each) for each in kept if each.free and each.type.is_array == term.type.is_array)
    if term.op in ("*", "/") and term.parts[1].free and term.parts[1].type.is_number:
        yield Slip.FACTOR, Apply("/" if term.op == "*" else "*", *term.parts)


def _with_brackets(total: Term) -> Iterator[Term]:
    """(a - b)*c for a - b*c."""
    for at, (first, second) in enumerate(pairwise(total.parts)):
        size = second.parts[0] if second.op == "neg" else second
        if size.op == "*" and size.parts[0].free and size.parts[0].type.rank == first.type.rank:
            inner = Apply("+", first, -size.parts[0] if second.op == "neg" else size.parts[0])
            parts = [*total.parts[:at], inner * size.parts[1], *total.parts[at + 2 :]]
            yield parts[0] if len(parts) == 1 else Apply("+", *parts)
