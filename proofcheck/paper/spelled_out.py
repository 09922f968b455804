"""Properties of a function that a paper gives by their formulas. Their usual consequences then hold too."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import islice

from .descriptions import Property
from .facts import Fact, Kind, Offer
from .notation.atoms import Atom, Row, letters_in, spelled, walk
from .notation.operators import is_space

_NAME, _POINT = r"(?:bold )?\w+(?:_\{\w+\})?", r"(?:bold )?\w+(?:_\{[12]\})?"
_DISTANCE = r"norm\{(?:(?P=x) - (?P=y)|(?P=y) - (?P=x))\}"
_SLOPES = (
    rf"norm\{{grad (?P<f>{_NAME}) \(\{{(?P<x>{_POINT})(?P<rest>(?: , (?P<sample>\w+))?)\}}"
    rf" - grad (?P=f) \(\{{(?P<y>{_POINT})(?P=rest)\}}\}}"
)
_VALUES = rf"(?P<f>{_NAME}) \(\{{(?P<y>{_POINT})\}} %s (?P=f) \(\{{(?P<x>{_POINT})\}}"
_TANGENT = r" \+ (?:inner\{grad (?P=f) \(\{(?P=x)\} , (?P=y) - (?P=x)\}"
_TANGENT += r"|grad (?P=f) \(\{(?P=x)\}\^\{(?:transpose|T)\} \(\{(?P=y) - (?P=x)\})"
_BOWL = rf" \+ /\{{(?P<c>{_NAME})\}}\{{2\}} {_DISTANCE}\^\{{2\}}"
_FORMULAS = (  # as they are spelled
    ("smooth", rf"{_SLOPES} <= (?P<c>{_NAME}) {_DISTANCE}"),
    ("smooth", rf"{_SLOPES}\^\{{2\}} <= (?P<c>{_NAME})\^\{{2\}} {_DISTANCE}\^\{{2\}}"),
    ("smooth", _VALUES % "<=" + _TANGENT + _BOWL),
    ("strongly convex", _VALUES % ">=" + _TANGENT + _BOWL),
    ("convex", _VALUES % ">=" + _TANGENT),
)


def spelled_out(offers: Sequence[Offer]) -> Iterator[Offer]:
    """Each is a need, since the formula may be meant only for some points."""
    said = {(own.name, own.function) for each in offers if (own := each.fact.clause.property) and not each.need}
    for offer in (each for each in offers if each.fact.kind == Kind.HYPOTHESIS and not each.fact.clause.property):
        if (
            (fact := _as_a_property(offer.fact))
            and (own := fact.clause.property)
            and (own.name, own.function) not in said
        ):
            dropped = (each for each in offer.fact.clause.guards if each not in fact.clause.guards)
            need = str(own) if all(is_space(each.sides[-1]) for each in dropped) else f"{own} on the whole space"
            yield Offer(fact, " and ".join(filter(None, (offer.need, need))), is_guessed=offer.is_guessed)


@lru_cache(maxsize=4096)
def _as_a_property(fact: Fact) -> Fact | None:
    chain = fact.clause.chain
    if chain.ops not in (["<="], [">="]):
        return None
    text = re.sub(r"(?<=\})_\{2\}", "", f" {chain.ops[0]} ".join(map(spelled, chain.sides)))  # of the Euclidean norm
    for name, pattern in _FORMULAS:
        if (found := re.fullmatch(pattern, text)) and found["x"] != found["y"]:
            atoms = [each for side in chain.sides for each in walk(side)]
            parts = {key: _atom(atoms, each) for key, each in found.groupdict().items() if each and key != "rest"}
            if not all(parts.values()):
                return None
            own = Property(name, parts["f"][0], parts.get("c", ()), sample=parts.get("sample", ()))
            points = letters_in((*parts["x"], *parts["y"]))
            guards = [each for each in fact.clause.guards if points.isdisjoint(letters_in(each.sides[0]))]
            general = (fact.clause.general - points) | letters_in(own.sample)
            return replace(fact, clause=replace(fact.clause, property=own, guards=guards, general=general))
    return None


def _atom(atoms: Sequence[Atom], spelling: str) -> Row:
    """The one that is spelled so, perhaps without its square."""
    plain = (own for each in atoms for own in (each, replace(each, sup=())) if own.spelling == spelling)
    return tuple(islice(plain, 1))
