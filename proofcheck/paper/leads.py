"""What an open step may lack, as far as its symbols show. Nothing is proved or searched for that."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from .bearing import Symbol, bears_on, latex_of, symbols_in, symbols_of
from .clauses import Use
from .facts import Fact, Kind, PaperStep
from .grants import Grants
from .lost_proofs import likely_proofs
from .notation.atoms import letters_in, walk
from .notation.usage import INDEX_LETTERS
from .outline import Outline
from .side_file import SideFile
from .source.documents import Document
from .source.passages import Role
from .units import Unit

_LOCAL = (Role.RESULT, Role.PROOF)
_OBJECTIVES = ("f", "F", "ell", "Phi")
_PROPERTIES = {"L": "smooth", "beta": "smooth", "mu": "strongly convex"}  # by the letter of their constant
_USUAL = ("d", "e", "pi", "I")
_DENIED = re.compile(r"\b(?:not|no|never|would|might)\b", re.IGNORECASE)
_WHY = {
    Role.DEFINITION: "it stands in a definition",
    Role.ALGORITHM: "it stands in an algorithm",
    Role.ASIDE: "it stands in a remark",
    Role.ASSUMPTION: "that assumption was not taken as in force",
    Role.RESULT: "it stands in a result that is not cited there",
    Role.PROOF: "it stands in another proof",
    Role.TEXT: "it stands in the text elsewhere",
}


@dataclass(frozen=True)
class Unused:
    """A fact of the paper that the step was not offered."""

    id: str
    where: str
    printed: str
    why: str


@dataclass(frozen=True)
class Unstated:
    """A property that a function may have. All is LaTeX."""

    key: str
    function: str
    name: str
    constant: str = ""


@dataclass(frozen=True)
class Unknown:
    """A symbol of which no hypothesis or definition speaks."""

    key: str
    printed: str
    indices: tuple[str, ...]
    is_parameter: bool


@dataclass(frozen=True)
class Unjoined:
    """A result with no proof, and what may be its proof."""

    result: str
    proof: str


Lead = Unused | Unstated | Unknown | Unjoined


class Leads:
    def __init__(self, document: Document, outline: Outline, side: SideFile, grants: Grants) -> None:
        self._document, self._outline, self._side, self._grants = document, outline, side, grants
        self.skipped = frozenset(side.skip)
        self._unknown: dict[Symbol, Unknown] = {}  # each is printed in one way
        self._spellings: dict[Symbol, str] = {}

    def of(self, id: str) -> set[Lead]:
        unit, step = self._steps[id]
        # Until a statement and its proof are joined, each lacks all that the other says.
        if unit in self._unjoined:
            return {self._unjoined[unit]}
        return {*self._unused(unit, step), *self._unstated(unit, step), *self._unknowns(unit, step)}

    @cached_property
    def _unjoined(self) -> dict[Unit, Unjoined]:
        outline, found = self._outline, dict[Unit, Unjoined]()
        unproved = [each for each in outline.units if each.is_result and not each.proofs and not outline.cited_by(each)]
        for unit, name, parts in likely_proofs(self._document, outline.units, unproved):
            if f"{(label := unit.head.passage.label)} proof" not in self.skipped and found.keys().isdisjoint(parts):
                found |= dict.fromkeys([unit, *parts], Unjoined(label, name))
        return found

    def is_local(self, lead: Lead) -> bool:
        """Whether it is asked for one result at a time. Said of the whole paper, it would assume too much."""
        match lead:
            case Unused():
                return self._grants.facts[lead.id].passage.role in _LOCAL
            case Unjoined():
                return False
            case Unstated():
                return any(_may_say(each, lead) for each in self._stated)
            case Unknown():
                return any(str(own) == lead.key for each in self._stated for own in _alone_in(each))

    def place_of(self, id: str) -> str:
        """The widest key of the side file that covers the step and no other result."""
        unit = self._steps[id][0]
        return unit.id if f"{id}/".startswith(f"{unit.id}/") else id

    @cached_property
    def _steps(self) -> dict[str, tuple[Unit, PaperStep]]:
        return {step.fact.id: (unit, step) for unit in self._outline.units for step in unit.steps}

    @cached_property
    def _stated(self) -> list[Fact]:
        """What the results assert."""
        heads = (each.head for each in self._outline.units if each.is_result)
        return [fact for each in heads for fact in each.facts if fact.kind in (Kind.STEP, Kind.MENTION)]

    @cached_property
    def _candidates(self) -> dict[Symbol, list[Fact]]:
        """By their symbols. A copy of a result's statement is none, unless it is that statement."""
        found, seen = defaultdict[Symbol, list[Fact]](list), set[str]()
        stated = {symbols_of(each).all for each in self._stated}
        for fact in filter(_may_be_asked, self._grants.units):
            own = symbols_of(fact)
            if fact.printed in seen or (fact.passage.role != Role.RESULT and own.all in stated):
                continue
            seen.add(fact.printed)
            for each in {own.head} if own.head and not own.objects else own.objects:
                found[each].append(fact)
        return found

    def _unused(self, unit: Unit, step: PaperStep) -> Iterator[Unused]:
        own = symbols_of(step.fact)
        offered = {each.fact.printed for each in step.offers}
        defined = {symbols_of(e.fact).head for e in step.offers if e.fact.kind == Kind.DEFINITION} | {own.head}
        # What is being checked is not to be assumed, however it is arranged.
        checked = {symbols_of(each).all for each in (*_checked(unit, step), *(e.fact for e in unit.steps))}
        for fact in {fact for each in own.changed for fact in self._candidates.get(each, ())}:
            theirs = symbols_of(fact)
            if fact.printed in offered or theirs.all in checked or self._grants.units[fact] is unit:
                continue
            is_defined_twice = theirs.head is not None and theirs.head in defined
            if not is_defined_twice and bears_on(fact, step.fact) and self._grants.may_use(unit, step, fact):
                why = _WHY[fact.passage.role]
                why = f"it stands under the words “{fact.clause.qualifier}”" if fact.clause.qualifier else why
                yield Unused(fact.id, fact.where, fact.printed, why)

    def _unstated(self, unit: Unit, step: PaperStep) -> Iterator[Unstated]:
        own = symbols_of(step.fact)
        said = {
            (e.name, one)
            for each in step.offers
            if (e := each.fact.clause.property)
            for one in symbols_in([e.function])
        }
        said |= {("strongly convex", each) for name, each in said if name == "curved"}
        said |= {("convex", each) for name, each in said if name == "strongly convex"}
        changed = [each for each in own.each if each in own.changed]
        for function in {
            each for each in changed if each.has_gradient or (each.is_called and each.letter in _OBJECTIVES)
        }:
            gradients = {each.has_gradient for each in changed if each == function}
            found = {_PROPERTIES.get(e.letter, ""): e for e in changed[::-1] if "#" not in e.scripts}
            found |= [("minimal", each) for each in changed if _is_a_minimiser(each) and not function.scripts]
            constants = {name: self._latex(each, step) for name, each in found.items() if name}
            constants |= {"convex": ""} if len(gradients) == 2 and not constants.keys() - {"minimal"} else {}
            for name, constant in constants.items():
                lead = Unstated(str(function), self._latex(function, step), name, constant)
                is_idle = (name, function) in said or (name == "smooth" and True not in gradients)
                if not is_idle and not any(_may_say(each, lead) for each in _checked(unit, step)):
                    yield lead

    def _unknowns(self, unit: Unit, step: PaperStep) -> Iterator[Unknown]:
        own = symbols_of(step.fact)
        facts = (e.fact for e in step.offers if e.is_granted or e.fact.kind not in (Kind.STEP, Kind.MENTION))
        known = {each for fact in facts for each in symbols_of(fact).all}
        rows = (row for added in self._side.about(step.fact.id) for chain in added.assume for row in chain.rows)
        known |= {each for row in rows for each in symbols_in(row)}
        # All that could be said of a symbol that stands alone on a side is the step itself.
        known |= {symbol for each in _checked(unit, step) for symbol in _alone_in(each)}
        has_functions = any(each.is_called and not each.is_parameter for each in own.each)
        for each in (e for e in own.each if e in own.changed and e not in known and not e.is_a_point):
            is_of_a_function = has_functions and (each.letter in _PROPERTIES or _is_a_minimiser(each))
            if (
                each.has_gradient
                or (each.is_called and not each.is_parameter)
                or is_of_a_function
                or str(each) in _USUAL
            ):
                continue
            if each not in self._unknown:
                scripts = (*each.atom.sub, *(each.atom.sup if each.has_top else ()))
                indices = tuple(sorted(letters_in(scripts) & INDEX_LETTERS))
                self._unknown[each] = Unknown(str(each), latex_of(each, step.fact), indices, each.is_parameter)
            yield self._unknown[each]

    def _latex(self, symbol: Symbol, step: PaperStep) -> str:
        return self._spellings.setdefault(symbol, latex_of(symbol, step.fact))


def _is_a_minimiser(symbol: Symbol) -> bool:
    return symbol.scripts == "*" and symbol.letter in ("u", "w", "x", "theta")


def _checked(unit: Unit, step: PaperStep) -> list[Fact]:
    """The step and the statement that it serves, which no answer may assume."""
    facts = unit.head.facts if unit.is_result else []
    return [step.fact, *(each for each in facts if each.kind in (Kind.STEP, Kind.MENTION))]


def _may_say(fact: Fact, lead: Unstated) -> bool:
    """Whether it may be that property itself, in words or as a formula about two points."""
    own = symbols_of(fact)
    if found := fact.clause.property:
        return found.name == lead.name and str(own.each[0]) == lead.key
    others = {str(each) for each in own.objects if each.scripts != "*" or lead.name != "minimal"}
    if lead.name == "minimal":
        return others == {lead.key} and not any(each.is_parameter for each in own.all)
    names = {_PROPERTIES.get(each.letter) for each in own.all} - {None} or {"convex"}
    return others == {lead.key} and lead.name in names and sum(each.is_a_point for each in own.all) > 1


def _may_be_asked(fact: Fact) -> bool:
    clause, role = fact.clause, fact.passage.role
    if clause.use in (Use.AIM, Use.CONDITION, Use.SUPPOSITION) or clause.chain.problem or len(fact.links) != 1:
        return False
    if not clause.property and (clause.chain.is_simple or not clause.chain.signs or len(symbols_of(fact).each) < 2):
        return False
    if any(each.text == "dots" for row in clause.chain.rows for each in walk(row)):
        return False
    if not clause.property and clause.chain.ops[fact.links.start] not in ("==", ":=", "=:", "<", "<=", ">", ">="):
        return False
    is_of_any_point = clause.property and any(each.is_a_point for each in symbols_of(fact).all)
    if is_of_any_point or _DENIED.search(clause.qualifier):
        return False
    if role == Role.PROOF:
        return fact.kind == Kind.DEFINITION
    if role == Role.RESULT:  # what it says of parameters alone is its own setting
        return fact.kind == Kind.STEP and bool(symbols_of(fact).objects)
    if fact.kind != Kind.STEP:
        return True
    # Most steps in the text are part of an argument, and are not meant to last.
    return not fact.links.start and bool(clause.chain.labels or symbols_of(fact).head or role == Role.DEFINITION)


def _alone_in(fact: Fact) -> Iterator[Symbol]:
    for side in fact.clause.chain.sides[fact.links.start : fact.links.stop + 1]:
        if len(own := list(symbols_in(side))) == 1 and len(side) == 1:
            yield own[0]
