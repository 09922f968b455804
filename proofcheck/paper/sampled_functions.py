"""A function at a sample, such as f(x; xi_t) or f_{i_t}(x), is by custom an unbiased estimate of f(x)."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..read.latex.nodes import NAMES
from .descriptions import Property
from .facts import Fact, Kind, Offer, latest_sides
from .hints import offer_of
from .notation.atoms import Atom, Row, rows_in, split
from .notation.rounds import means_in, time_of
from .randomness import PaperRandomness

_SAMPLES = ("i", "j", "xi", "zeta", "z", "omega", "B_cal")
_MOST = 3


def as_estimates(step: Fact, offers: Sequence[Offer], randomness: PaperRandomness) -> list[Offer]:
    """For a step with a mean, and with the function itself."""
    sides = step.clause.chain.sides_of(step.links)
    is_said = any((own := each.fact.clause.property) and own.name == "unbiased" for each in offers)
    if is_said or randomness.may_be_biased or not any(True for side in sides for _ in means_in(side)):
        return []
    defining = (e.fact for e in offers if e.fact.kind == Kind.DEFINITION and e.fact.head[0] in step.letters)
    rows = [*sides, *(side for each in defining for side in each.clause.chain.sides), *latest_sides(offers)]
    plain = {(call[:-1], len(split(call[-1].inside, "COMMA"))) for side in sides for call in _calls(side)}
    found = dict.fromkeys(
        Property("unbiased", call[-2], estimate=call, mean=own)
        for row in rows
        for call in _calls(row)
        for own in _without_the_sample(call)
        if (own[:-1], 1) in plain
    )
    return [offer_of(step, each, is_guessed=not randomness.says_unbiased) for each in found][:_MOST]


def _calls(side: Row) -> Iterator[Row]:
    """Each with the gradient sign before it, if it has one."""
    for row in rows_in(side):
        for at in range(1, len(row)):
            if row[at - 1].kind in NAMES and row[at].bracket == "(" and row[at].is_bare:
                is_gradient = at > 1 and row[at - 2].text == "grad"
                yield from (
                    [] if is_gradient and not row[at - 2].is_bare else [tuple(row[at - 1 - is_gradient : at + 1])]
                )


def _without_the_sample(call: Row) -> Iterator[Row]:
    *gradient, function, bracket = call
    point, *rest = split(bracket.inside, "COMMA")
    if point and len(rest) == 1 and _is_a_sample(rest[0]):
        names = (function, replace(function, text=function.text.swapcase()))
        yield from ((*gradient, each, replace(bracket, rows=(point,))) for each in names)
    elif point and not rest and _is_a_sample(function.sub):
        names = (function, replace(function, text=function.text.upper()))
        yield from ((*gradient, replace(each, sub=()), bracket) for each in names)


def _is_a_sample(row: Sequence[Atom]) -> bool:
    """A plain i is any one of the clients or terms."""
    return len(row) == 1 and row[0].text in _SAMPLES and (bool(time_of(row[0])) or row[0].text in ("xi", "zeta"))
