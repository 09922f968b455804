"""Properties of a function that a paper gives by formulas or by a class, so that their usual consequences hold."""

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
_CLASS = re.compile(
    r"(?P<class>[CFS])(?:_cal|_scr)?_\{(?:(?P<mu>mu|m|0)(?: , |(?=\})))?(?P<L>L(?:_\{\w+\})?)?\}"
    r"(?P<orders>\^\{[12] , 1\})?(?:\^\{1\})?(?: \(\{R\^[a-zA-Z]\})?"
)


def spelled_out(offers: Sequence[Offer]) -> Iterator[Offer]:
    """Each is a need, since the formula may be meant only for some points."""
    said = {(own.name, own.function) for each in offers if (own := each.fact.clause.property) and not each.need}
    for offer in (each for each in offers if each.fact.kind == Kind.HYPOTHESIS and not each.fact.clause.property):
        for fact in filter(None, (_as_a_property(offer.fact), *_of_a_class(offer.fact))):
            if not (own := fact.clause.property) or (own.name, own.function) in said:
                continue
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


@lru_cache(maxsize=4096)
def _of_a_class(fact: Fact) -> list[Fact]:
    """Nesterov's: C_L^{1,1} is smooth, F_L^{1,1} is convex too, and S_{mu,L}^{1,1} and F_{mu,L} are strongly convex."""
    chain = fact.clause.chain
    if (
        chain.ops != ["in"]
        or not (found := _CLASS.fullmatch(spelled(chain.sides[1])))
        or not (found["mu"] or found["L"])
    ):
        return []
    if (found["class"] == "C" and (found["mu"] or not found["orders"])) or (found["class"], found["mu"]) == ("S", None):
        return []
    atoms = list(walk(chain.sides[1]))
    constants = {"smooth": found["L"], "strongly convex": found["mu"] if found["mu"] != "0" else None}
    names = {name: _atom(atoms, each) for name, each in constants.items() if each}
    names |= {"convex": ()} if found["class"] != "C" and "strongly convex" not in names else {}
    functions = (each[0] for each in chain.rows[:-1] if len(each) == 1)
    properties = (Property(name, each, constant) for each in functions for name, constant in names.items())
    return [replace(fact, clause=replace(fact.clause, property=each)) for each in properties]


def _atom(atoms: Sequence[Atom], spelling: str) -> Row:
    """The one that is spelled so, perhaps without its square."""
    plain = (own for each in atoms for own in (each, replace(each, sup=())) if own.spelling == spelling)
    return tuple(islice(plain, 1))
