"""Update rules from anywhere in the paper. Where none is surely in force, the one that fits a step best is a need."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..read.latex.nodes import NAMES
from ..steps.places import placed_need
from .facts import Fact, Kind, Offer
from .notation.atoms import Row, spelled, walk
from .notation.usage import INDEX_LETTERS
from .source.passages import Role
from .units import Unit


class OtherRules:
    def __init__(self, units: Sequence[Unit]) -> None:
        self._rules: dict[str, list[Fact]] = defaultdict(list)  # by the letter that they update
        for unit in (each for each in units if each.head.passage.role in (Role.TEXT, Role.ALGORITHM)):
            for fact in filter(_is_an_update, unit.head.facts):
                # As a mention it rests on no step, so it can close no cycle.
                self._rules[fact.head[0]].append(replace(fact, kind=Kind.MENTION, steps=()))

    def fitting(self, unit: Unit, step: Fact, offers: Sequence[Offer]) -> Iterator[Offer]:
        """For each sequence in a step of a proof. A rule has only letters that the result or its proof has."""
        own = set[str]().union(*map(_symbols, step.clause.chain.sides))

        def fit(rule: Fact) -> int:
            symbols = _symbols(rule.clause.chain.sides[1])
            return len(symbols & own) - 2 * len(symbols - own)

        stated = [each for each in unit.head.facts if each.kind == Kind.MENTION and _is_an_update(each)]
        for letter in sorted(step.letters) if step.passage.role == Role.PROOF else ():
            offered = [each for each in offers if each.fact.kind != Kind.STEP and _is_an_update(each.fact)]
            offered = [each for each in offered if each.fact.head[0] == letter]
            rules = [*self._rules.get(letter, ()), *(each for each in stated if each.head[0] == letter)]
            rules = [each for each in rules if each.letters - INDEX_LETTERS <= unit.letters]
            if rules and all(each.need for each in offered):
                best = max(reversed(rules), key=fit)
                if fit(best) > max((fit(each.fact) for each in offered), default=0):
                    yield Offer(best, placed_need(best.printed, best.where), is_guessed=True)


def _symbols(row: Row) -> set[str]:
    """Its letters and operators, whatever their rounds are."""
    atoms = (each for each in walk(row) if each.kind in (*NAMES, "OPERATOR") and each.text not in INDEX_LETTERS)
    return {each.text + (spelled(each.sup) if each.kind == "OPERATOR" else "") for each in atoms}


def _is_an_update(fact: Fact) -> bool:
    """Such as x_{t+1} = ..."""
    chain = fact.clause.chain
    if fact.problem or len(fact.defined) != 1 or fact.links != range(1) or chain.ops[0] not in ("==", ":="):
        return False
    left = chain.sides[0]
    return fact.defined == left and fact.head[1] == "#" and "+ 1" in spelled((*left[0].sub, *left[0].sup))
