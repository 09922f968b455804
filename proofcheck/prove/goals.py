"""Looking at the form of a goal."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache

from ..core.linear import linear_form, offset
from ..core.terms import ZERO, Apply, Bind, Call, Item, Name, Number, Over, Term
from ..core.traverse import substitute, subterms


def smaller_first(relation: Term) -> tuple[Term, ...]:
    return relation.parts if "<" in relation.op else relation.parts[::-1]


def gap_of(goal: Term) -> tuple[Term, bool] | None:
    """The gap, and whether the inequality is strict."""
    if not isinstance(goal, Apply) or goal.op not in ("<", "<=", ">", ">="):
        return None
    smaller, larger = smaller_first(goal)
    return larger if smaller == ZERO else larger - smaller, "=" not in goal.op


def positive(gap: Term, strict: bool) -> Term:
    return gap > ZERO if strict else gap >= ZERO


def inside(term: Term) -> Iterator[Term]:
    """Its subterms, but for the bodies of binders."""
    yield term
    for part in term.parts[1:] if isinstance(term, Over) else () if isinstance(term, Bind) else term.parts:
        yield from inside(part)


def indexed(term: Term) -> list[tuple[tuple[str, int], Term]]:
    """The indices of a term or a coordinate, or the integer arguments of an unknown function, with names and places."""
    if term.op in ("at", "membership"):
        array = term.parts[0]
        name = array.name if isinstance(array, Name | Item) else array.op
        return [((name, -1), each) for each in term.parts[1:]]
    is_item = isinstance(term, Item) or term.op == "pick"
    places = enumerate(term.parts) if is_item or isinstance(term, Call) else ()
    return [((term.parts[0].name, at), each) for at, each in places if at and (is_item or each.type.is_whole)]


def has_index(names: Iterable[str]) -> bool:
    """Whether one of them is an index of the prover's own."""
    return any(name.startswith("#") for name in names)


def anchors_in(term: Term) -> Mapping[Term, int]:
    """For each name, its lowest offset in an index or a limit, or failing that in an exponent."""
    parts = list(subterms(term))
    indices = [index for each in parts for _, index in indexed(each)]
    indices += [limit for each in parts if isinstance(each, Over) for limit in (each.low - 1, each.high)]
    return _lowest(each.parts[1] for each in parts if each.op in ("**", "mpow")) | _lowest(indices)


def _lowest(indices: Iterable[Term]) -> dict[Term, int]:
    names = ((index, each) for index in indices for each in linear_form(index) if isinstance(each, Name))
    shifts = [(name, k) for index, name in names if (k := offset(index, name.name)) is not None]
    return dict(sorted(shifts, key=lambda each: -each[1]))


@lru_cache(maxsize=4096)
def has_sequences(statement: Term) -> bool:
    return any(isinstance(each, Over) or indexed(each) for each in subterms(statement))


def is_mean(term: Term) -> bool:
    return term.op in ("E", "E_given")


def field_given(mean: Term) -> Term | None:
    return mean.parts[1] if mean.op == "E_given" else None


def as_sum(term: Term, k: Name) -> list[tuple[Term, Over]]:
    """Bodies in k, each with the sum that it comes from, of the parts of the term that are linear in a sum."""
    found = []
    for part, weight in linear_form(term).items():
        match part:
            case Over("Sum" | "Prefix", body, index):
                pieces = [(substitute(body, {index: k}), part)]
            case Apply("*" | "/" | "inner" as op, (left, right)):
                pieces = [(Apply(op, body, right), over) for body, over in as_sum(left, k)]
                if not pieces and op != "/":
                    pieces = [(Apply(op, left, body), over) for body, over in as_sum(right, k)]
            case _:
                pieces = []
        found += [(Number(weight) * body, over) for body, over in pieces]
    return found
