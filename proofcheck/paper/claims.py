"""A paper's steps as claims."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from ..claims.claim import NOTHING, Origin, Step
from ..claims.hints import Citation
from ..claims.premises import Deduction, Location, Premise, statement_of
from ..core.terms import Apply, Call, Name, Over, Term
from ..errors import BadInput, IllTyped
from .clauses import Clause, Use
from .deductions import Assembly
from .exact import exact_deduction
from .facts import Fact, Kind, Offer, PaperStep
from .general import occurrences
from .meanings import Meanings
from .notation.atoms import letters_in
from .notation.chains import Chain
from .notation.rounds import means_in
from .notation.vocabulary import Vocabulary, symmetric_in
from .outline import Outline, Unit
from .side_file import SideFile, side_file_of
from .source.documents import read_document


@dataclass(frozen=True)
class PaperClaims:
    title: str
    steps: list[tuple[Step, Origin]]
    results: dict[str, str]  # the title of each, by its id
    missing: list[str]  # files
    side_file: Path


def read_paper(path: Path) -> PaperClaims:
    outline, side = Outline(read_document(path)), side_file_of(path)
    facts = {fact.id: fact for unit in outline.units for part in unit.parts for fact in part.facts}
    chains = [each for unit in outline.units for each in unit.chains]
    ids = [*facts, *(each.id for each in outline.units)]
    side.refuse_stale(
        "label or id", (key for key in side.at if key and not any(f"/{key}/" in f"/{id}/" for id in ids)), ids
    )
    side.refuse_stale("fact", (id for each in side.at.values() for id in each.uses), facts)
    side.refuse_stale(
        "symbol", side.letters, {name for each in chains for row in each.rows for name in letters_in(row)}
    )
    paper = Vocabulary(chains, outline.conventions | side.declared)
    steps = [
        each
        for unit in outline.units
        if unit.steps
        for each in _UnitClaims(unit, outline, paper, side, facts).steps(outline.title)
    ]
    results = {each.id: each.title for each in outline.units if each.is_result}
    return PaperClaims(outline.title, steps, results, outline.missing, side.path)


class _UnitClaims:
    def __init__(self, unit: Unit, outline: Outline, paper: Vocabulary, side: SideFile, facts: dict[str, Fact]) -> None:
        self._unit, self._outline, self._side, self._facts = unit, outline, side, facts
        added = [chain for each in side.about(unit.id) for chain in each.assume]
        assumed = (each.clause.chain for part in unit.parts for each in part.facts if each.kind == Kind.HYPOTHESIS)
        symmetric = unit.declared.symmetric.union(*map(symmetric_in, (*assumed, *added)))
        declared = outline.conventions | unit.declared_before(outline.units)
        declared = replace(declared | unit.declared | side.declared, symmetric=symmetric)
        # That eta or x_0 is not random says nothing of eta_t and x_t.
        declared.fixed = declared.fixed | (declared.constants - outline.randomness.constants.sequences)
        if any(any(means_in(row)) for each in unit.chains for row in each.rows):
            picked = outline.randomness.picked.within([each.passage for each in unit.parts])
            declared.random = declared.random | (picked - declared.fixed)
        self._meanings = Meanings(Vocabulary([*unit.chains, *added], declared, paper), outline.randomness)
        self._assembly = Assembly(unit, self._meanings)

    def steps(self, title: str) -> Iterator[tuple[Step, Origin]]:
        unit, proof = self._unit, list[Citation]()
        for each in unit.steps:
            fact = each.fact
            file, _, line = fact.where.rpartition(":")
            is_stated = unit.is_result and fact.passage is unit.head.passage
            step = replace(
                self._guarded(each),
                location=Location(file, int(line)),
                printed=fact.printed,
                parts=tuple(proof) if is_stated else (),
            )
            proof += [] if is_stated or not unit.is_result else [Citation(step.id)]
            source = ", ".join(filter(None, (unit.title, fact.where)))
            is_confirmed = any(added.is_confirmed for added in self._side.about(fact.id))
            yield (
                step,
                Origin(
                    source,
                    title,
                    is_confirmed=is_confirmed,
                    unit=unit.id,
                    result=unit.id if unit.is_result else "",
                    is_stated=is_stated,
                ),
            )

    def _guarded(self, step: PaperStep) -> Step:
        """A failure in one step costs no other."""
        try:
            return self._step(step)
        except (IllTyped, RecursionError) as error:
            return Step(step.fact.id, NOTHING, NOTHING, untested=f"it could not be read: {error}")

    def _step(self, step: PaperStep) -> Step:
        fact, link = step.fact, self._meanings.link(step.fact)
        if fact.problem:
            return Step(fact.id, NOTHING, NOTHING, untested=fact.problem)
        additions = self._side.about(fact.id)
        given = [Offer(each) for added in additions for each in self._added(added.assume, fact)]
        given += [
            Offer(self._facts[id], is_cited=True, is_granted=True)
            for added in additions
            for id in added.uses
            if self._may_use(step, id)
        ]
        step = PaperStep(fact, [*given, *step.offers])
        assembled = partial(self._assembly.deduction, step)
        deduction = exact_deduction(step, self._meanings.vocabulary, assembled, link, self._outline)
        if not deduction and (link.problem or not link.terms):
            return Step(fact.id, NOTHING, NOTHING, untested=link.problem or "it only declares a name")
        deduction = deduction or assembled(link)
        hints = [
            term
            for added in additions
            for each in self._added(added.hints, fact)
            for term in self._meanings.link(each).terms
        ]
        is_confirmed = any(each.is_confirmed for each in additions)
        deduction = replace(
            deduction,
            premises=(*self._signs(deduction), *deduction.premises),
            hints=tuple(hints),
            is_confirmed=is_confirmed,
        )
        statement = statement_of(deduction.goal, [])
        return Step(fact.id, statement, statement, deduction=deduction)

    def _may_use(self, step: PaperStep, id: str) -> bool:
        """Only what could not lead in a circle."""
        return self._facts[id].kind != Kind.STEP or any(each.fact.id == id for each in step.offers)

    def _added(self, chains: Sequence[Chain], step: Fact) -> Iterator[Fact]:
        for chain in chains:
            clause = Clause(chain, Use.HYPOTHESIS)
            for condition in chain.conditions:
                clause.limit([condition], condition.is_general)
            for at in range(len(chain.signs)):
                fact = Fact(self._side.path.name, Kind.HYPOTHESIS, clause, range(at, at + 1), step.passage, step.saying)
                if problem := self._meanings.link(fact).problem:
                    error = BadInput(f"{chain.printed()} cannot be read: {problem}")
                    error.file = str(self._side.path)
                    raise error
                yield fact

    def _signs(self, deduction: Deduction) -> list[Premise]:
        meanings, found = self._meanings.vocabulary.meanings, dict[Term, None]()
        for each in (
            own for term in (*deduction.goals, *(e.term for e in deduction.premises)) for own in occurrences(term)
        ):
            term = each.term
            if (
                isinstance(term, Name | Call)
                and term.type.is_number
                and (op := self._side.signs.get(meanings[term.name].letter))
            ):
                sign: Term = Apply(op, term, 0)
                for over in reversed(each.scope):
                    sign = Over("ForAll", over.index, sign, over.low, over.high) if over.index in sign.free else sign
                found[sign] = None
        return [Premise(self._side.path.name, each) for each in found]
