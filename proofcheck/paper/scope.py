"""What is assumed at one place in a passage, and which earlier steps may be used there."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence, Set
from dataclasses import replace

from .clauses import Clause, Use
from .cues import Cue
from .descriptions import subjects_of
from .facts import Fact, Kind, Offer
from .notation.atoms import Atom, spelled
from .notation.chains import Chain
from .notation.usage import INDEX_LETTERS
from .notation.vocabulary import EQUALITIES

_MOST_EARLIER = 80
_IN_ADDITION = re.compile(r"addition|further|moreover|\balso\b|as well|in particular|specifically", re.IGNORECASE)
_NEGATED = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}


class Scope:
    def __init__(self, given: Sequence[Offer]) -> None:
        self.lasting = list(given)
        self.conditions: list[Offer] = []  # of this sentence, and as needs those of the ones before it
        self.earlier: list[Fact] = []
        self._given = {each.fact for each in given}
        self._before_cases: set[Fact] | None = None
        self._case_start: int | None = None  # in `earlier`
        self._of_ended_cases: set[Fact] = set()  # whose conditions may not have been read
        self._of_other_cases: set[Fact] = set()  # whose conditions surely do not hold any more
        self._is_named = False  # the present case, by a formula

    @property
    def offers(self) -> list[Offer]:
        """The nearest first."""
        return [*self.conditions[::-1], *self.lasting[::-1]]

    def offers_to(self, clause: Clause) -> list[Offer]:
        """The left side of an implication is sure only on its right side."""
        own = {each.fact for each in self.conditions if each.fact.clause.chain not in clause.antecedents}
        kept = (each for each in self.offers if not (each.need and _is_the_base_case(each.fact, clause.chain)))
        return [_doubted(e) if e.fact.clause.is_antecedent and e.fact in own else e for e in kept]

    def assume(self, fact: Fact, is_local: bool) -> None:
        offer = Offer(fact, f"{fact.printed} holds here" if fact.clause.qualifier else "")
        self.lasting = [_doubted(e) if self._is_chosen_anew(e.fact, fact) else e for e in self.lasting]
        if is_local:
            self.conditions.append(offer)
            return
        if fact.defined and fact.clause.chain.ops[fact.links.start] in EQUALITIES:
            self.lasting = [each for each in self.lasting if not self._is_replaced(each.fact, fact)]
        self.lasting.append(offer)

    def _is_chosen_anew(self, old: Fact, new: Fact) -> bool:
        """As x is in "Let x > 1. Then ... Now let x > 0", once a step has used the first range."""
        cues = (Cue.LET, Cue.SUPPOSE, Cue.IF) if old.kind == Kind.SUPPOSITION else (Cue.LET, Cue.SUPPOSE, Cue.ALL)
        if old in self._given or new.clause.cue not in cues or new.kind == Kind.DEFINITION:
            return False
        is_alike = bool(own := _ranged(old)) and not own.isdisjoint(_ranged(new)) and old.printed != new.printed
        is_used = is_alike and any(old in each.under for each in self.earlier if each.kind == Kind.STEP)
        return is_used and not _IN_ADDITION.search(new.saying.sentence.words)

    def _is_replaced(self, old: Fact, new: Fact) -> bool:
        is_equation = bool(old.defined) and old.clause.chain.ops[old.links.start] in EQUALITIES
        return is_equation and old.head == new.head and old.saying is not new.saying and old not in self._given

    def start_case(self, words: str, is_named: bool) -> None:
        """After "otherwise", the one condition of the case before is false. Two cases that formulas name are apart."""
        if self._case_start is not None:
            self._of_ended_cases.update(self.earlier[self._case_start :])
            self._of_other_cases.update(self.earlier[self._case_start :] if is_named and self._is_named else ())
        self._is_named = is_named
        self._case_start = len(self.earlier) if re.search(r"case|otherwise", words, re.IGNORECASE) else None
        closed = [each.fact for each in self.conditions if each.fact.clause.cue == Cue.IF]
        if self._before_cases is None:
            self._before_cases = self._given | {e.fact for e in self.lasting if e.fact.kind != Kind.SUPPOSITION}
        kept = self._before_cases
        self.lasting = [each for each in self.lasting if each.fact in kept or each.fact.kind == Kind.DEFINITION]
        self.conditions = []
        if re.search(r"otherwise$", words, re.IGNORECASE) and len(closed) == 1 and (negated := _negated(closed[0])):
            self.conditions.append(Offer(negated))

    def is_of_a_case(self, fact: Fact) -> bool:
        return fact in self._of_ended_cases or (
            self._case_start is not None and fact in self.earlier[self._case_start :]
        )

    def doubt_conditions(self) -> None:
        """A condition may go on after its sentence, but a value for an index does not."""
        kept = (e for e in self.conditions if not (e.fact.clause.chain.is_about_an_index and e.fact.is_a_value))
        self.conditions = list(map(_doubted, kept))

    def doubt_suppositions(self, kinds: Sequence[Kind] = (Kind.SUPPOSITION,)) -> None:
        self.lasting = [_doubted(e) if e.fact.kind in kinds and e.fact not in self._given else e for e in self.lasting]

    def doubt_cases(self, letters: Set[str]) -> None:
        """What is supposed, or chosen for these letters of the statement, may end without a word to say so."""
        stated = {each.printed for each in self._given}

        def is_a_case(fact: Fact) -> bool:
            chain = fact.clause.chain
            is_narrowed = not letters.isdisjoint(e.text for e in _ranged(fact)) and "in" not in chain.ops
            is_narrowed = is_narrowed and fact.printed not in stated and fact.clause.sign_of is None
            return fact.kind == Kind.SUPPOSITION and (fact.clause.use == Use.SUPPOSITION or is_narrowed)

        self.lasting = [replace(_doubted(e), is_guessed=True) if is_a_case(e.fact) else e for e in self.lasting]

    def doubt_about(self, chosen: Chain) -> None:
        """After "let y be any point" or "for all y > 0", an earlier y is another."""
        atoms, printed = set(subjects_of(chosen)), chosen.printed(None) if chosen.signs else ""

        def is_about_one(fact: Fact) -> bool:
            own = {fact.clause.property.function} if fact.clause.property else {*_ranged(fact), *fact.defined[:1]}
            return fact not in self._given and not atoms.isdisjoint(own) and fact.clause.chain.printed(None) != printed

        self.lasting = [replace(_doubted(e), is_guessed=True) if is_about_one(e.fact) else e for e in self.lasting]

    def usable(self, step: Fact, offers: Sequence[Offer]) -> Iterator[Offer]:
        """The earlier steps that were made under nothing more than holds here, or may hold."""
        firm, known = {each.fact for each in offers if not each.need}, {each.fact for each in offers}
        guessed = {each.fact for each in offers if each.is_guessed}
        for fact in reversed(self.earlier[-_MOST_EARLIER:]):
            beyond = [each for each in fact.under - firm if not is_harmless(each, fact)]
            ended = [each for each in (*beyond, *doubted_for(fact)) if each not in known]
            is_stale = fact.kind == Kind.MENTION and fact.is_a_value and fact.saying is not step.saying
            is_stale |= fact.kind == Kind.MENTION and _is_the_base_case(fact, step.clause.chain)
            if is_stale or fact in self._of_other_cases or not all(map(_is_a_range, ended)):
                continue
            is_unsure = fact.kind == Kind.MENTION or beyond or ended or fact in self._of_ended_cases
            is_guessed = not guessed.isdisjoint(beyond)
            yield Offer(fact, f"{fact.printed} holds here" if is_unsure else "", is_guessed=is_guessed)


def _ranged(fact: Fact) -> set[Atom]:
    """The symbols to which it gives a range or a value."""
    chain = fact.clause.chain
    return set(subjects_of(chain)) if chain.signs and chain.is_simple and not fact.clause.property else set()


def _is_the_base_case(condition: Fact, step: Chain) -> bool:
    """As k = 1 is, for a formula about round k + 1."""
    chain = condition.clause.chain
    if not (condition.is_a_value and chain.sets_an_index_to_a_number):
        return False
    return bool(re.search(rf"[_^]\{{\(?{spelled(chain.sides[0])} *\+ *1\b", step.formula.text))


def _doubted(offer: Offer) -> Offer:
    return Offer(offer.fact, offer.need or f"{offer.fact.printed} still holds here", is_guessed=offer.is_guessed)


def _negated(fact: Fact) -> Fact | None:
    chain = fact.clause.chain
    if len(chain.signs) != 1 or chain.ops[0] not in _NEGATED or chain.subjects or fact.clause.general:
        return None
    negated = replace(chain, signs=[replace(chain.signs[0], text=_NEGATED[chain.ops[0]])], words="is false")
    return replace(fact, id=f"{fact.id}/otherwise", clause=replace(fact.clause, chain=negated, cue=Cue.NONE))


def _is_a_range(condition: Fact) -> bool:
    """Such as "for t >= 1" or "for x in X", which starts no case."""
    return condition.clause.use == Use.CONDITION and condition.clause.cue in (Cue.ALL, Cue.FOR)


def doubted_for(step: Fact) -> set[Fact]:
    """What it may stand under. The range of an index says nothing of a sum over that index."""
    ranges = (each for each in step.perhaps_under if _is_a_range(each) and not each.clause.property)
    idle = (
        e
        for e in ranges
        if (own := {a.text for a in subjects_of(e.clause.chain)}) and own <= INDEX_LETTERS - step.free_letters
    )
    return set(step.perhaps_under).difference(idle)


def is_harmless(supposed: Fact, step: Fact) -> bool:
    """A definition of a name that the step does not mention, or a condition that it carries itself."""
    letters = step.letters | {each.replace("_prime", "") for each in step.letters}
    is_unused = supposed.kind == Kind.DEFINITION and supposed.defined[0].text not in letters
    return is_unused or supposed.clause.chain in step.clause.guards
