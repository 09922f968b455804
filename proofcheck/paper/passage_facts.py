"""The facts of one passage in their order, each with what is in force where it stands."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from .facts import Fact, Kind, Offer, PaperStep, is_head
from .notation.atoms import letters_in, spelled, walk
from .notation.chains import Chain
from .notation.usage import INDEX_LETTERS, letter
from .notation.vocabulary import EQUALITIES
from .sentences import Clause, Prose, Sentence, Use
from .source.passages import Passage, Role

_ITERATES = re.compile(
    r"iterat|update|recursi|recurrence|algorithm|method|scheme|descent|given by|generat", re.IGNORECASE
)
_ASSIGNS = (r"\gets", r"\leftarrow")
_CONDITIONAL = re.compile(
    r"\\(?:If|IF|Else|ELSE|ElsIf|ELSIF|uIf|eIf|lIf|uElse\w*)\b|\b(?:[Ii]f|[Ee]lse|[Oo]therwise|[Oo]ption|[Ww]ith prob)"
)
_SUMS = re.compile(r"\b(?:sum\w*|telescop\w+|adding|averaging)\b", re.IGNORECASE)
_MOST_EARLIER = 80


class Ids:
    """An id comes from a label, or counts the unlabelled formulas of its own result or section."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._taken: set[str] = set()

    def new(self, stem: str, is_numbered: bool = True, pattern: str = "{}-{}") -> str:
        while True:
            self._counts[stem] += 1
            id = pattern.format(stem, self._counts[stem]) if is_numbered or self._counts[stem] > 1 else stem
            if id not in self._taken:
                self._taken.add(id)
                return id


class PassageFacts:
    def __init__(
        self, passage: Passage, prose: Prose, id: str, ids: Ids, seen: set[object], given: Sequence[Offer] = ()
    ) -> None:
        """`seen` has the symbols that are not new, and gains those of this passage."""
        self.passage, self.prose, self.id, self._ids, self._seen = passage, prose, id, ids, seen
        self.facts: list[Fact] = []
        self.steps: list[PaperStep] = []
        self.labelled: dict[str, list[Fact]] = {}
        self.in_force: list[Offer] = list(given)
        self._lasting = len(given)  # how many of those outlast a case
        self._has_cases = False
        self._earlier: list[Fact] = []
        self._is_conditional = False
        _conclude(passage, prose)
        if passage.role == Role.RESULT:  # what a statement assumes anywhere, it assumes throughout
            for sentence in prose.sentences:
                self._take(sentence, [each for each in sentence.clauses if each.use == Use.HYPOTHESIS], [])
        pending: list[Offer] = []
        for sentence in prose.sentences:
            pending = self._read(sentence, pending)

    def _read(self, sentence: Sentence, pending: list[Offer]) -> list[Offer]:
        """Takes the conditions that came before, and gives those that go on."""
        is_result = self.passage.role == Role.RESULT
        if sentence.starts_case and not is_result:
            kept = (
                self.in_force[: self._lasting]
                if self._has_cases
                else [
                    e for e in self.in_force if e.fact.kind != Kind.SUPPOSITION or e in self.in_force[: self._lasting]
                ]
            )
            self.in_force = [*kept, *(e for e in self.in_force if e not in kept and e.fact.kind == Kind.DEFINITION)]
            self._lasting, self._has_cases, pending = len(kept), True, []
        if sentence.is_item and is_result:
            if not self.steps:
                self.in_force += pending
            pending = []
        clauses = [each for each in sentence.clauses if not (is_result and each.use == Use.HYPOTHESIS)]
        if _SUMS.search(sentence.words):  # as in "summing from t = 1 to t = T"
            clauses = [
                each for each in clauses if each.chain.formula.is_displayed or not _is_about_an_index(each.chain)
            ]
        if any(each.use == Use.CONDITION for each in clauses) and (self.steps or not is_result):
            pending = [each for each in pending if is_result and each.fact.letters.isdisjoint(_letters(clauses))]
            pending = [_weakened(each) for each in pending]
        if any(each.use == Use.SUPPOSITION for each in clauses):
            self.in_force = [
                _weakened(e) if e.fact.kind == Kind.SUPPOSITION and e.fact.passage is self.passage else e
                for e in self.in_force
            ]
        local = self._take(sentence, clauses, pending)
        return (
            local
            if is_result
            else [
                _weakened(each)
                for each in local
                if not _is_about_an_index(each.fact.clause.chain) or each.fact.clause.chain.ops != ["=="]
            ]
        )

    def _take(self, sentence: Sentence, clauses: Sequence[Clause], pending: Sequence[Offer]) -> list[Offer]:
        local = list(pending)
        previous: list[Fact] = []
        for clause in sorted(
            clauses, key=lambda each: (each.use in (Use.STEP, Use.AIM, Use.MENTION), not each.is_reason)
        ):
            chain = clause.chain
            if chain.arrow and previous and previous[0].problem:
                row = [
                    Offer(Fact(each.id, Kind.SUPPOSITION, each.clause, each.links, self.passage, sentence))
                    for each in previous
                ]
                previous = self._add(clause, sentence, [*local, *row], is_local=True)
                self._converses(row, previous, local)
            else:
                rows, previous = previous, self._add(clause, sentence, local)
                if chain.arrow == "<=>":
                    self._converses([Offer(each) for each in rows], previous, local)
            if clause.use == Use.CONDITION:
                local += map(Offer, previous)
            self._seen |= {letter(atom) for row in chain.rows for atom in walk(row)}
        return local

    def _converses(self, rows: Sequence[Offer], facts: Sequence[Fact], local: Sequence[Offer]) -> None:
        if facts and facts[0].clause.chain.arrow == "<=>":
            supposed = [
                Offer(Fact(each.id, Kind.SUPPOSITION, each.clause, each.links, self.passage, each.sentence))
                for each in facts
            ]
            for row in (each.fact for each in rows):
                converse = Fact(
                    self._ids.new(f"{row.id}/converse", False),
                    Kind.STEP,
                    row.clause,
                    row.links,
                    self.passage,
                    row.sentence,
                )
                self.steps.append(PaperStep(converse, [*supposed, *local, *self.in_force[::-1]]))

    def _add(self, clause: Clause, sentence: Sentence, local: Sequence[Offer], is_local: bool = False) -> list[Fact]:
        chain = clause.chain
        kinds = [self._kind(clause, sentence, at) for at in range(max(1, len(chain.signs) * (not clause.property)))]
        id, found = self._id(chain, kinds), []
        for at, kind in enumerate(kinds):
            own = id if len(kinds) == 1 else f"{id}/step-{at + 1}"
            fact = Fact(own, kind, clause, range(at, at + 1), self.passage, sentence, problem=self._problem(clause))
            offers = [*local[::-1], *self.in_force[::-1]]
            binding = [e for e in offers if e.fact.kind != Kind.DEFINITION or e.fact.passage.role == Role.PROOF]
            fact.under = frozenset(each.fact for each in binding if not each.need)
            fact.perhaps_under = frozenset(each.fact for each in binding if each.need)
            fact.is_new = bool(fact.defined) and letter(fact.defined[0]) not in self._seen
            if kind == Kind.STEP:
                self.steps.append(PaperStep(fact, [*offers, *self._usable(offers, sentence)]))
            elif clause.use != Use.CONDITION:
                self._assume(fact)
            found.append(fact)
            self._earlier += [fact] if kind in (Kind.STEP, Kind.MENTION) and not fact.problem else []
        if len(found) > 1 and all(each.kind in (Kind.STEP, Kind.DEFINITION) for each in found) and not found[0].problem:
            steps = tuple(each for each in found if each.kind == Kind.STEP)
            ends = replace(found[-1], id=id, kind=Kind.STEP, links=range(len(found)), steps=steps)
            self._earlier.append(ends)
            self.facts.append(ends)
        self.facts += found
        for label in chain.labels:
            self.labelled[label] = [each for each in self.facts[-len(found) - 1 :] if each.clause is clause]
        return found

    def _usable(self, offers: Sequence[Offer], sentence: Sentence) -> Iterator[Offer]:
        """The earlier steps that were made under nothing more than holds here."""
        firm, known = {each.fact for each in offers if not each.need}, {each.fact for each in offers}
        for fact in reversed(self._earlier[-_MOST_EARLIER:]):
            beyond = [each for each in fact.under - firm if not _is_harmless(each, fact)]
            if fact.kind == Kind.MENTION or beyond or not fact.perhaps_under <= known:
                is_stale = fact.kind == Kind.MENTION and _is_a_value(fact) and fact.sentence is not sentence
                if not is_stale and all(each in known or each.clause.use == Use.CONDITION for each in beyond):
                    yield Offer(fact, f"{fact.printed} holds here")
            elif (
                self.passage.role != Role.RESULT or fact.clause.chain.formula is self._earlier[-1].clause.chain.formula
            ):
                yield Offer(fact)

    def _assume(self, fact: Fact) -> None:
        if fact.kind == Kind.MENTION or fact.problem:
            return
        if fact.defined and self.passage.role != Role.RESULT and fact.clause.chain.ops[fact.links.start] in EQUALITIES:
            others = [
                e
                for e in self.in_force
                if e.fact.defined and e.fact.head == fact.head and e.fact.sentence is not fact.sentence
            ]
            replaced = [each for each in others if each.fact.passage is self.passage]
            self._lasting -= sum(each in replaced for each in self.in_force[: self._lasting])
            self.in_force = [each for each in self.in_force if each not in replaced]
        self.in_force.append(Offer(fact, f"{fact.printed} holds here" if fact.clause.qualifier else ""))

    def _kind(self, clause: Clause, sentence: Sentence, at: int) -> Kind:
        chain, role = clause.chain, self.passage.role
        assumed = Kind.SUPPOSITION if role == Role.PROOF else Kind.HYPOTHESIS
        if clause.property or not chain.signs:
            return (
                Kind.MENTION
                if clause.use == Use.MENTION
                else Kind.STEP
                if chain.problem and clause.use == Use.STEP
                else assumed
            )
        if role == Role.ALGORITHM:
            return self._kind_in_algorithm(chain, at)
        if self._defines(clause, sentence, at):
            return Kind.DEFINITION
        if clause.use in (Use.STEP, Use.AIM):
            return Kind.STEP
        is_derived = at > 0 and chain.ops[0] in EQUALITIES and (role != Role.RESULT and role != Role.ASSUMPTION)
        if is_derived and chain.formula.is_displayed:
            return Kind.STEP
        return Kind.MENTION if clause.use == Use.MENTION else assumed

    def _defines(self, clause: Clause, sentence: Sentence, at: int) -> bool:
        chain = clause.chain
        op, sides = chain.ops[at], chain.sides[at : at + 2]
        if op in (":=", "=:"):
            return any(map(is_head, sides))
        if (
            op != "=="
            or at
            or not is_head(sides[0])
            or chain.tails
            or clause.use in (Use.CONDITION, Use.AIM, Use.SUPPOSITION)
        ):
            return False
        head = sides[0][0]
        is_new = letter(head) not in self._seen and head.text not in letters_in(sides[1])
        if clause.use == Use.HYPOTHESIS:
            return (
                is_new or self.passage.role != Role.PROOF or not head.is_bare or len(sides[0]) > 1 or clause.is_reason
            )
        is_rule = (
            bool(re.search(r"\+ 1", spelled((*head.sub, *head.sup))) or head.text in letters_in(sides[1]))
            and not head.is_bare
        )
        if self.passage.role == Role.TEXT and is_rule and _ITERATES.search(sentence.words) and len(chain.signs) == 1:
            return True
        return is_new and self.passage.role != Role.RESULT and (chain.formula.is_displayed or clause.use == Use.STEP)

    def _kind_in_algorithm(self, chain: Chain, at: int) -> Kind:
        """A line that overwrites a name, or is conditional, is no equation."""
        self._is_conditional = (
            self._is_conditional and "EndIf" not in chain.formula.before.replace("ENDIF", "EndIf")
        ) or bool(_CONDITIONAL.search(chain.formula.before))
        left = chain.sides[0]
        is_equation = at == 0 and chain.ops[0] in (*EQUALITIES, *_ASSIGNS) and is_head(left) and not left[0].is_bare
        is_overwritten = is_equation and left[0] in walk(chain.sides[1])
        if not is_equation or is_overwritten or self._is_conditional or chain.tails:
            return Kind.MENTION
        chain.signs[0] = type(chain.signs[0])("RELATION", "==", chain.signs[0].start, chain.signs[0].end)
        return Kind.DEFINITION

    def _problem(self, clause: Clause) -> str:
        if self.passage.role == Role.DEFINITION:
            return "it stands in a definition"
        if clause.use == Use.AIM:
            return "the words present it as something to be shown or required"
        return (
            f"it holds only as the words say: “{clause.qualifier} …”"
            if clause.qualifier and clause.use == Use.STEP
            else ""
        )

    def _id(self, chain: Chain, kinds: Sequence[Kind]) -> str:
        role, label = self.passage.role, next(iter(chain.labels), "")
        if role == Role.RESULT and Kind.STEP in kinds and not chain.is_brace_label:
            return self._ids.new(self.id, is_numbered=False, pattern="{}/part-{}")
        if label:
            return self._ids.new(label if role == Role.TEXT else f"{self.id}/{label}", False, "{}/part-{}")
        word = "proof" if role == Role.PROOF else "display"
        word = word if chain.formula.is_displayed else "inline"
        word = word if Kind.STEP in kinds else "definition" if kinds[0] == Kind.DEFINITION else "hypothesis"
        return self._ids.new(f"{self.id}/{word}")


def _letters(clauses: Sequence[Clause]) -> set[str]:
    return {
        name for each in clauses if each.use == Use.CONDITION for row in each.chain.rows for name in letters_in(row)
    }


def _is_about_an_index(chain: Chain) -> bool:
    return chain.ops[:1] in (["=="], ["in"]) and spelled(chain.sides[0]) in INDEX_LETTERS


def _is_a_value(fact: Fact) -> bool:
    """Such as "with x = y", which says nothing of what follows its sentence."""
    chain = fact.clause.chain
    return chain.ops == ["=="] and not chain.tails and len(chain.sides[0]) == 1 and not chain.sides[0][0].sub


def _weakened(offer: Offer) -> Offer:
    return Offer(offer.fact, offer.need or f"{offer.fact.printed} still holds here")


def _is_harmless(supposed: Fact, step: Fact) -> bool:
    """A definition of a name that the step does not mention, or a condition that it carries itself."""
    is_unused = supposed.kind == Kind.DEFINITION and supposed.defined[0].text not in step.letters
    return is_unused or supposed.clause.chain in step.clause.guards


def _conclude(passage: Passage, prose: Prose) -> None:
    """A result asserts something, so where no word says what, it is the last display."""
    clauses = [each for sentence in prose.sentences for each in sentence.clauses]
    if passage.role == Role.RESULT and not any(each.use == Use.STEP for each in clauses):
        displayed = [each for each in clauses if each.chain.formula.is_displayed and not each.property]
        if displayed and ":=" not in displayed[-1].chain.ops:
            displayed[-1].use = Use.STEP
