"""Constants that an assumption or a result only says to exist. Two that share a letter need not be one."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..read.latex.nodes import NAMES
from ..steps.places import placed_need
from .clauses import Saying
from .cues import EXISTENCE, Cue
from .descriptions import subjects_of
from .facts import Fact, Kind, Offer
from .notation.atoms import Atom, spelled, split, walk
from .notation.cutting import said_to_exist
from .places import Place
from .source.passages import Role
from .units import Unit
from .wordings import is_said_by

_IS_A_CONSTANT = re.compile(r"(?:is|denotes|are) (?!the\b)(?:[\w-]+ ){0,4}constants?\b|(?:only )?depends? (?:only )?on")
_A_CONSTANT = re.compile(r"\b(?:for|with) (?!the\b|all\b|any\b|every\b)(?:[\w-]+ ){0,4}constants?$", re.IGNORECASE)
_Constant = tuple[str, str]


class Existing:
    def __init__(self, units: Sequence[Unit]) -> None:
        self._origins: dict[Fact, dict[_Constant, int]] = {}  # the number of the formula that gives each
        count = 0
        for head in (each.head for each in units if each.head.passage.role in (Role.ASSUMPTION, Role.RESULT)):
            latest = dict[_Constant, int]()
            for saying in head.prose.sayings:
                places = list(_introduced_by(saying))
                # A constant may be used before its sentence says that it exists.
                for at, (_, constants) in reversed(list(enumerate(places, count))):
                    latest |= dict.fromkeys(constants, at)
                facts = [each for each in head.facts if each.saying is saying]
                facts = [each for each in facts if each.kind == Kind.STEP or head.passage.role != Role.RESULT]
                self._record(facts, latest)
                given = set[_Constant]()
                for at, (place, constants) in enumerate(places, count):
                    # Between an earlier C and "for some C", a formula may be about either.
                    later = (each for each in places[at - count + 1 :] if "for some" in each[0].before.lower())
                    unsure = given & {each for _, own in later for each in own}
                    given.update(constants)
                    latest |= dict.fromkeys((*constants, *unsure), at)
                    self._record([each for each in facts if each.clause.chain.formula is place.formula], latest)
                count += len(places)
            # A later sentence may explain a constant, as "Here C depends only on L" does.
            for fact in (each for each in head.facts if each.kind == Kind.STEP):
                earlier = self._origins.get(fact, {})
                self._record([fact], latest | earlier)

    def _record(self, facts: Sequence[Fact], latest: dict[_Constant, int]) -> None:
        for fact in facts:
            self._origins[fact] = {each: latest[each] for each in _constants_of(fact) & latest.keys()}

    def told_apart(self, offers: Sequence[Offer]) -> list[Offer]:
        """A letter is the first constant that is in force. What is said of a later one becomes a need."""
        firm = [each.fact for each in offers if (not each.need or each.lacking) and self._origins.get(each.fact)]
        origins = sorted((each for fact in firm for each in self._origins[fact].items()), reverse=True)
        first = dict(origins)
        later = {fact for fact in firm if any(first[each] != at for each, at in self._origins[fact].items())}
        said = [each for each in firm if each not in later]
        return [
            replace(each, need=placed_need(each.fact.printed, each.fact.where), lacking=())
            if each.fact in later and not is_said_by(each.fact, said)
            else each
            for each in offers
        ]


def _introduced_by(saying: Saying) -> Iterator[tuple[Place, list[_Constant]]]:
    is_listed = False
    for place in saying.sentence.places:
        is_next = is_listed and place.before.strip(" ,") in ("", "and")
        is_listed = is_next or bool(EXISTENCE.search(place.before) or _is_any_constant(place))
        names = [each for chain in place.chains for each in subjects_of(chain)] if is_listed else []
        for part in split(said_to_exist(place.formula), "COMMA"):
            names += [each for each in part if each.kind in NAMES][:1]
        yield place, [_constant(each) for each in names]


def _is_any_constant(place: Place) -> bool:
    """As in "where C > 0 is a constant", "for a universal constant C" and "there is C"."""
    return place.cue not in (Cue.LET, Cue.SUPPOSE, Cue.ALL) and bool(
        _IS_A_CONSTANT.match(place.after) or _A_CONSTANT.search(place.before) or place.cues[-1:] == [Cue.SOME]
    )


def _constants_of(fact: Fact) -> set[_Constant]:
    found = fact.clause.property
    rows = [found.constant] if found else fact.clause.chain.rows
    return {_constant(each) for row in rows for each in walk(row) if each.kind in NAMES}


def _constant(atom: Atom) -> _Constant:
    return atom.text, spelled(atom.sub)
