"""Finding what an id names, and how claims rest on one another."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from ..claims.claim import Claim
from ..claims.hints import Citation
from ..claims.obligations import obligation
from ..claims.readings import assertion_of, joined, split
from ..core.laws import LAWS
from ..errors import BadInput, nearest
from .parts import Part, as_part, flattened


class Catalogue:
    """Looks up claims and steps by id. `claims` has an added step for the hypotheses of each applied result."""

    def __init__(self, claims: list[Part]) -> None:
        self._by_id: dict[str, list[Part]] = defaultdict(list)
        self._by_assertion: dict[str, list[Part]] = defaultdict(list)
        self.earlier: dict[Part, list[Part]] = {}  # for a step, those before it in its claim
        self._met: set[Claim] = set()
        self._outside: list[Part] = []
        self._unread = [each for each in claims if each.origin.bad_input]
        for claim in claims:
            self.add(claim)
        for claim in claims:
            self._add_cited(claim)
        completed = [self._with_obligations(each) for each in (*claims, *self._outside)]
        self._by_id.clear()
        self._by_assertion.clear()
        for claim in completed:
            self.add(claim)
        self.claims = completed[: len(claims)]

    def add(self, claim: Part) -> None:
        steps = [each for each in claim.steps if not each.is_obligation and not each.step.deduction]
        self.earlier |= {each: steps[:k] for k, each in enumerate(steps)}
        for part in flattened([claim]):
            self._by_id[part.step.id].append(part)
            self._by_assertion[assertion_of(part.step.id)].append(part)

    def has(self, id: str) -> bool:
        return id in self._by_id

    def _add_cited(self, claim: Part) -> None:
        """A Claim that is cited as an object may come from a module that the run does not include."""
        for step in (part.step for part in flattened([claim])):
            for each in (*step.hints, *step.uses, *step.parts, *claim.origin.repairs):
                if isinstance(each, Citation) and isinstance(each.claim, Claim):
                    self._add_outside(each.claim)

    def _add_outside(self, claim: Claim) -> None:
        if claim not in self._met:
            self._met.add(claim)
            for neighbour in claim._neighbours or [claim]:
                if not self._same(neighbour):
                    self._outside.append(part := as_part(neighbour, None, ""))
                    self.add(part)
                    self._add_cited(part)

    def _same(self, claim: Claim) -> list[Part]:
        meaning = claim._parts[0].statement.meaning
        return [each for each in self._by_id.get(claim.id, ()) if each.step.statement.meaning == meaning]

    def _with_obligations(self, claim: Part) -> Part:
        added = []
        for part in flattened([claim]):
            for number, citation in enumerate(part.step.uses, 1):
                if (cited := self.one(citation, part)) is not None and not cited.step.untested:
                    try:
                        id, citation = f"{part.step.id}/uses-{number}", replace(citation, id=cited.step.id)
                        step = obligation(id, part.step, citation, cited.step.statement)
                    except BadInput as error:
                        raise located(part, error) from None
                    added += [replace(claim, step=step, steps=(), is_step=True, is_obligation=True)] if step else []
        return replace(claim, steps=(*claim.steps, *added)) if added else claim

    def _spellings(self, citation: Citation, citer: Part) -> Iterator[str]:
        yield from (joined(scope, citation.id) for scope in citer.origin.scopes)
        yield citation.id

    def one(self, citation: Citation, citer: Part) -> Part | None:
        """The part that a citation names, preferring the citer's own file. None stands for a law of the prover."""
        if isinstance(citation.claim, Claim):
            return _nearby(self._same(citation.claim), citer)[0]
        for id in self._spellings(citation, citer):
            if parts := self._by_id.get(id) or [each for each in self._unread if each.stands_for(id)]:
                return _nearby(parts, citer)[0]
        if citation.id in LAWS:
            return None
        raise self._unknown(citation, citer)

    def several(self, citation: Citation, citer: Part) -> list[Part]:
        """An id names all of its readings, and one that ends in / names all of the paper's claims under it."""
        if citation.claim is not None:
            return [each for each in [self.one(citation, citer)] if each]
        for id in self._spellings(citation, citer):
            if id.endswith("/"):
                below = (each for own, parts in self._by_id.items() if own.startswith(id) for each in parts)
                found = [each for each in below if not each.origin.is_ours and not each.is_obligation]
                found = [each for each in found if assertion_of(each.step.id) != assertion_of(citer.step.id)]
            else:
                found = self._by_id.get(id) or self._by_assertion.get(id, [])
                found = found or [each for each in self._unread if each.stands_for(id)]
            if found:
                return _nearby(found, citer)
        raise self._unknown(citation, citer)

    def readings(self, part: Part) -> list[Part | None]:
        """Every reading of the part's assertion. None stands for a reading of its claim that has no such step."""
        before, reading, after = split(part.step.id)
        if not reading:
            return [part]
        ids = [each.step.id + after for each in _nearby(self._by_assertion.get(before, []), part)]
        return [next(iter(_nearby(self._by_id.get(id, []), part)), None) for id in ids] or [part]

    def obligations(self, part: Part) -> list[Part]:
        ids = (f"{part.step.id}/uses-{number}" for number, _ in enumerate(part.step.uses, 1))
        return [each for id in ids for each in self._by_id.get(id, ()) if each.origin is part.origin]

    def _unknown(self, citation: Citation, citer: Part) -> BadInput:
        spellings = list(self._spellings(citation, citer))
        readings = [each.step.id for id in spellings for each in self._by_assertion.get(id, ())]
        closest = nearest(spellings[0], [*self._by_id, *LAWS])
        hint = f"the nearest is '{closest}'; a claim in another file must be among those checked"
        hint = f"name one of its readings, as in '{readings[0]}'" if readings else hint
        return located(citer, BadInput(f"no claim, step or law is called '{citation.id}'", hint))


def _nearby(parts: list[Part], citer: Part) -> list[Part]:
    """For each id, the part in the citer's file, or else in its folder, or else the first."""
    best: dict[str, Part] = {}
    for each in sorted(parts, key=lambda each: (each.file != citer.file, each.folder != citer.folder)):
        best.setdefault(each.step.id, each)
    return [each for each in parts if best[each.step.id] is each]


def located(part: Part, error: BadInput) -> BadInput:
    error.file, error.claim = str(part.file or ""), part.step.id
    return error
