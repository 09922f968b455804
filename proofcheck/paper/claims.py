"""A paper's steps as claims."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from ..claims.claim import NOTHING, Origin, Step
from ..claims.hints import Citation
from ..claims.premises import Deduction, Location, Premise, statement_of
from ..core.terms import Apply, Call, Name, Over, Term
from ..errors import BadInput, IllTyped
from .clauses import Clause, Use
from .cues import EXISTENCE
from .deductions import Assembly
from .exact import exact_deduction
from .facts import Fact, Kind, Offer, PaperStep
from .general import occurrences
from .grants import Grants
from .leads import Leads
from .lost_proofs import join_proofs
from .meanings import Meanings
from .notation.chains import Chain
from .notation.vocabulary import Vocabulary
from .outline import Outline
from .printed import PrintedPaper, printed_paper
from .readings import Readings, Store
from .side_file import SideFile, side_file_of
from .source.documents import read_document
from .units import Unit
from .whole import WholePaper


@dataclass(frozen=True)
class PaperClaims:
    title: str
    steps: list[tuple[Step, Origin]]
    results: dict[str, str]  # the title of each, by its id
    cites: dict[str, set[str]]  # for each result, the results that its proof cites
    missing: list[str]  # files
    side_file: Path
    printed: PrintedPaper
    leads: Leads


def read_paper(
    path: Path, store: Store | None = None, on_read: Callable[[Step, Origin], None] = lambda *_: None
) -> PaperClaims:
    """`on_read` is given each step at once, since a long paper takes a while."""
    join_proofs(document := read_document(path), side := side_file_of(path))
    paper = WholePaper(outline := Outline(document), side)
    readings, steps = store and Readings(paper, store), []
    grants = Grants(outline, paper.side, paper.facts)
    for unit in outline.units_with_offers():
        grants.add_to(unit)
        read = partial(_read, unit, paper)
        for each in _claims(unit, readings.steps(unit, read) if readings else read(), outline.title, paper.side):
            steps.append(each)
            on_read(*each)
    results = {each.id: each.title for each in outline.units if each.is_result}
    cites = {each.id: {cited.id for cited in outline.cited_by(each)} for each in outline.units if each.is_result}
    printed, leads = printed_paper(document, outline), Leads(document, outline, paper.side, grants)
    return PaperClaims(outline.title, steps, results, cites, outline.missing, paper.side.path, printed, leads)


def _claims(unit: Unit, steps: Iterable[Step], title: str, side: SideFile) -> Iterator[tuple[Step, Origin]]:
    """The steps with their places in the paper."""
    proof = list[Citation]()
    for fact, step in zip((each.fact for each in unit.steps), steps, strict=True):
        file, _, line = fact.where.rpartition(":")
        is_stated = unit.is_result and fact.passage is unit.head.passage
        parts = tuple(proof) if is_stated else ()
        proof += [] if is_stated or not unit.is_result else [Citation(step.id)]
        origin = Origin(
            ", ".join(filter(None, (unit.title, fact.where))),
            title,
            is_confirmed=any(added.is_confirmed for added in side.about(fact.id)),
            unit=unit.id,
            result=unit.id if unit.is_result else "",
            is_stated=is_stated,
        )
        yield replace(step, location=Location(file, int(line)), printed=fact.printed, parts=parts), origin


def _read(unit: Unit, paper: WholePaper) -> Iterator[Step]:
    return map(_UnitReader(unit, paper).guarded, unit.steps)


class _UnitReader:
    def __init__(self, unit: Unit, paper: WholePaper) -> None:
        self._orders, self._side = paper.orders, paper.side
        added = [chain for each in paper.side.about(unit.id) for chain in each.assume]
        vocabulary = Vocabulary([*unit.chains, *added], paper.declared_for(unit), paper.letters)
        self._meanings = Meanings(vocabulary, paper.randomness)
        self._assembly = Assembly(unit, self._meanings)

    def guarded(self, step: PaperStep) -> Step:
        """A failure in one step costs no other."""
        try:
            return self._step(step)
        except (IllTyped, RecursionError) as error:
            return Step(step.fact.id, NOTHING, NOTHING, untested=f"it could not be read: {error}")

    def _step(self, step: PaperStep) -> Step:
        fact, link = step.fact, self._meanings.link(step.fact)
        if fact.problem and (not fact.is_weakened or link.problem or not link.terms):
            return Step(fact.id, NOTHING, NOTHING, untested=fact.problem)
        additions = self._side.about(fact.id)
        given = [Offer(each) for added in additions for each in self._added(added.assume, fact)]
        step = PaperStep(fact, [*given, *step.offers])
        assembled = partial(self._assembly.deduction, step)
        deduction = exact_deduction(step, self._meanings.vocabulary, assembled, link, self._orders)
        if not deduction and (link.problem or not link.terms):
            return Step(fact.id, NOTHING, NOTHING, untested=link.problem or "it only declares a name")
        deduction = deduction or assembled(link)
        hints = [
            term
            for own in additions
            for each in self._added(own.hints, fact)
            for term in self._meanings.link(each).terms
        ]
        is_confirmed = any(each.is_confirmed for each in additions)
        added = {self._side.path.name, *(each.fact.id for each in step.offers if each.is_granted)}
        deduction = replace(
            deduction,
            premises=(*self._signs(deduction), *_for_what_exists(fact, deduction.premises)),
            hints=tuple(hints),
            added=frozenset(each.id for each in deduction.premises if each.id in added),
            is_confirmed=is_confirmed,
            may_accuse=deduction.may_accuse and not fact.problem,
            caveat=fact.problem,
        )
        statement = statement_of(deduction.goal, [])
        return Step(fact.id, statement, statement, deduction=deduction)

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


def _for_what_exists(step: Fact, premises: Sequence[Premise]) -> Sequence[Premise]:
    """In "for some c < a" the condition is asserted too, and what is known of another c says nothing of this one."""
    has_conditions = any(each.use not in (Use.STEP, Use.MENTION) for each in step.saying.clauses)
    if not (step.is_weakened and has_conditions and EXISTENCE.search(step.saying.sentence.words)):
        return premises
    return [replace(each, needs=(*each.needs, "there are values as the sentence says")) for each in premises]
