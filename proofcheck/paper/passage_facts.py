"""The facts of one passage in their order, each with what is in force where it stands."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from .algorithms import equations_in, hypotheses_in
from .branches import CASE_NAMES, DENYING, SUMMING_UP, chosen_freely, dismisses, goes_on, leaves_the_branch
from .clauses import Clause, Prose, Saying, Use
from .cues import WEAKENING, Cue
from .facts import Fact, Kind, Offer, PaperStep, heads_in
from .naming import describes_a_function, is_a_caption
from .notation.atoms import letters_in, spelled, walk
from .notation.chains import Chain, is_dots, is_head
from .notation.usage import Letter, letter
from .notation.vocabulary import EQUALITIES
from .rules import is_set_by, rules_in, sequence_of
from .scope import Scope
from .source.passages import Passage, Role

_ITERATES = re.compile(r"iterat|update|recur|algorithm|method|scheme|descent|given by|generat", re.IGNORECASE)
_PAIRS = ("1 / 2", "1 , 2", "pm")  # the subscripts of a name for two roots
_ASSUMED = (Use.HYPOTHESIS, Use.SUPPOSITION, Use.CONDITION)


class Ids:
    """An id comes from a label, or counts the unlabelled formulas of its own result or section."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._taken: set[str] = set()

    def new(self, stem: str, is_numbered: bool = True, pattern: str = "{}-{}") -> str:
        stem = re.sub(r"\[([^\[\]/]+)\](?=/|$)", r"(\1)", stem)  # in an id, these brackets would name a reading
        while True:
            self._counts[stem] += 1
            id = pattern.format(stem, self._counts[stem]) if is_numbered or self._counts[stem] > 1 else stem
            if id not in self._taken:
                self._taken.add(id)
                return id


class PassageFacts:
    def __init__(
        self, passage: Passage, prose: Prose, id: str, ids: Ids, seen: set[Letter], given: Sequence[Offer] = ()
    ) -> None:
        """`seen` has the symbols that are not new, and gains those of this passage."""
        self.passage, self.prose, self.id, self._ids, self._seen = passage, prose, id, ids, seen
        self.facts: list[Fact] = []
        self.steps: list[PaperStep] = []
        self.labelled: dict[str, list[Fact]] = {}
        self.scope = Scope(given)
        self._is_result, self._is_concluded = passage.role == Role.RESULT, False
        self._equations = equations_in(prose) if passage.role == Role.ALGORITHM else set()
        self._rules = rules_in(prose, seen) if passage.role == Role.TEXT else set()
        self._hypotheses = hypotheses_in(prose) if passage.role == Role.ALGORITHM else set()
        self._chosen = {name for each in prose.sayings for name in each.chosen}
        self._cases: list[int] = []  # how many steps came before each case or supposition
        self._stated = _letters_of(passage.proves) if passage.proves else set()
        if self._is_result:
            _conclude(prose)
        # A sentence such as "Here c = ..." explains the statement before it.
        late = [e for e in prose.sayings if self._is_result and {each.cue for each in e.clauses} == {Cue.WHERE}]
        said = (each for each in prose.sayings if each.sentence.words.strip().lower() not in CASE_NAMES)
        asides = [] if self._is_result else [each for before, each in pairwise(said) if dismisses(each, before)]
        for each in (*late, *(e for e in prose.sayings if e not in late and e not in asides)):
            self._enter(each)
            self._take(each)
            if not self._is_result:
                self.scope.doubt_conditions()

    def _enter(self, saying: Saying) -> None:
        scope, sentence = self.scope, saying.sentence
        uses = {each.use for each in saying.clauses}
        if not self._is_result:
            if sentence.case:
                is_named = any(e.has_relation and e.before.lower().endswith("the case") for e in sentence.places[:1])
                scope.start_case(sentence.case, is_named)
            if any(each.use == Use.CONDITION and each.cue != Cue.ALL for each in saying.clauses):
                scope.conditions = [each for each in scope.conditions if not each.need]
            is_leaving = leaves_the_branch(sentence)
            if Use.SUPPOSITION in uses or is_leaving:
                scope.doubt_suppositions()
            may_sum_up = len(self._cases) > 1 and len(self.steps) > self._cases[-1] and SUMMING_UP.match(sentence.words)
            if is_leaving or may_sum_up or not goes_on(sentence):
                scope.doubt_cases(self._stated)
            self._cases += [len(self.steps)] if sentence.case or Use.SUPPOSITION in uses else []
            for chain in chosen_freely(sentence):
                scope.doubt_about(chain)
        elif (
            sentence.is_item
            and sentence.case
            and Cue.SUPPOSE not in {each.mood for each in sentence.places[:1] if not each.cues}
        ):
            scope.lasting += [] if self._is_concluded else scope.conditions
            scope.conditions, self._is_concluded = [], True
        elif self.steps and not uses.isdisjoint(_ASSUMED):
            scope.doubt_conditions()
            if sentence.case:
                scope.doubt_suppositions([Kind.HYPOTHESIS])

    def _take(self, saying: Saying) -> None:
        """What explains a step comes before it, and a new "if" ends the one before."""
        rows, count, part = list[Fact](), len(self.steps), 0
        denying = {each.formula for each in saying.sentence.places if DENYING.search(each.before)}
        for clause in sorted(saying.clauses, key=lambda each: _rank(each, saying)):
            if clause.part > part and len(self.steps) > count:
                part = clause.part
                self.scope.doubt_conditions()
                self.scope.doubt_cases(self._stated)
            if clause.chain.formula in denying:
                denying.remove(clause.chain.formula)
                self.scope.doubt_cases(self._stated)
            if clause.use == Use.CONDITION and clause.cue == Cue.IF and len(self.steps) > count:
                self.scope.conditions, count = [], len(self.steps)
            is_aimed = clause.chain.arrow not in ("", "<=") and rows and rows[0].problem
            facts = self._add(clause, saying, _supposed(rows) if is_aimed else [])
            if clause.chain.arrow in ("<=>", "<=") and clause.use not in _ASSUMED:
                self._add_converses(rows, facts)
            rows = facts
            if not (clause.property and clause.chain.signs):  # the equation has its own turn
                self._seen |= {letter(atom) for row in clause.chain.rows for atom in walk(row)}
            self._seen |= {sequence_of(head)} if (head := is_set_by(clause.chain)) else set()

    def _add_converses(self, rows: Sequence[Fact], facts: Sequence[Fact]) -> None:
        for row in rows:
            converse = replace(row, id=self._ids.new(f"{row.id}/converse", False), kind=Kind.STEP, problem="")
            self.steps.append(PaperStep(converse, [*_supposed(facts), *self.scope.offers]))

    def _add(self, clause: Clause, saying: Saying, supposed: Sequence[Offer]) -> list[Fact]:
        chain, scope = clause.chain, self.scope
        kinds = [self._kind(clause, saying, at) for at in range(1 if clause.property else max(1, len(chain.signs)))]
        id, found = self._id(chain, kinds), list[Fact]()
        for at, kind in enumerate(kinds):
            offers = [*supposed, *scope.offers_to(clause)]
            fact = Fact(
                id if len(kinds) == 1 else f"{id}/step-{at + 1}", kind, clause, range(at, at + 1), self.passage, saying
            )
            self._place(fact, offers)
            if kind == Kind.STEP:
                earlier = [
                    e
                    for e in scope.usable(fact, offers)
                    if not self._is_result or e.fact.clause.chain.formula is chain.formula or e.need
                ]
                # The link before the dots says the same as this one.
                earlier = [e for e in earlier if not (at and is_dots(chain.sides[at]) and e.fact is found[-1])]
                self.steps.append(PaperStep(fact, [*offers, *earlier]))
                self._is_concluded = True
            elif kind != Kind.MENTION and not fact.problem:
                is_later = self._is_result and self._is_concluded and not (kind == Kind.DEFINITION and fact.is_new)
                scope.assume(fact, is_local=clause.use == Use.CONDITION or is_later)
            found.append(fact)
            scope.earlier += [fact] if kind in (Kind.STEP, Kind.MENTION) and not fact.problem else []
            is_by_chance = (
                kind == Kind.STEP and WEAKENING.match(clause.qualifier) and self.passage.role != Role.DEFINITION
            )
            if (
                fact.is_weakened or is_by_chance
            ):  # later steps may stand on the event, or be about the value that exists
                scope.earlier.append(replace(fact, kind=Kind.MENTION, problem=""))
        whole = list(found)
        if len(found) > 1 and set(kinds) <= {Kind.STEP, Kind.DEFINITION} and not found[0].problem:
            steps = tuple(each for each in found if each.kind == Kind.STEP)
            whole.append(replace(found[-1], id=id, kind=Kind.STEP, links=range(len(found)), steps=steps))
            scope.earlier.append(whole[-1])
        self.facts += whole
        self.labelled |= dict.fromkeys(chain.labels, whole)
        return found

    def _place(self, fact: Fact, offers: Sequence[Offer]) -> None:
        binding = [each for each in offers if each.fact.kind != Kind.DEFINITION or each.fact.passage.role == Role.PROOF]
        fact.under = frozenset(each.fact for each in binding if not each.need)
        fact.perhaps_under = frozenset(each.fact for each in binding if each.need)
        fact.is_new = bool(fact.defined) and letter(fact.defined[0]) not in self._seen
        fact.chosen = frozenset(fact.saying.chosen if self.passage.role == Role.TEXT else self._chosen)
        if self.passage.role == Role.DEFINITION:
            fact.problem = "it stands in a definition"
        elif fact.clause.use == Use.AIM:
            fact.problem = "the words present it as something to be shown or required"
        elif fact.clause.qualifier and fact.kind == Kind.STEP:
            fact.problem = f"it holds only as the words say: “{fact.clause.qualifier}”"

    def _kind(self, clause: Clause, saying: Saying, at: int) -> Kind:
        chain, role = clause.chain, self.passage.role
        if role == Role.ALGORITHM:
            if chain in self._equations and not at and not clause.property:
                return Kind.DEFINITION
            return Kind.HYPOTHESIS if chain in self._hypotheses else Kind.MENTION
        if chain.is_brace_label and is_a_caption(chain, self.prose.chains, self._seen):
            return Kind.MENTION
        is_formula = bool(chain.signs) and not clause.property
        if is_formula and self._defines(clause, saying, at):
            return Kind.DEFINITION
        if clause.use not in _ASSUMED:
            return Kind.MENTION if clause.use == Use.MENTION else Kind.STEP
        # In "let a = b <= c" and "where a = 0", what is no definition is derived.
        is_derived = clause.cue == Cue.WHERE or (at and chain.ops[0] in EQUALITIES and chain.formula.is_displayed)
        is_derived = is_derived and not (role == Role.TEXT and _is_a_normalisation(chain, self.prose.chains))
        if is_formula and is_derived and role not in (Role.RESULT, Role.ASSUMPTION):
            return Kind.STEP
        return Kind.SUPPOSITION if role == Role.PROOF else Kind.HYPOTHESIS

    def _defines(self, clause: Clause, saying: Saying, at: int) -> bool:
        chain, role = clause.chain, self.passage.role
        op, sides = chain.ops[at], chain.sides[at : at + 2]
        if op in (":=", "=:"):
            return bool(heads_in(sides, op))
        if chain in self._rules:
            return True
        is_supposed = clause.use in (Use.CONDITION, Use.AIM, Use.SUPPOSITION) or clause.cue == Cue.SUPPOSE
        if op != "==" or at or not is_head(sides[0]) or chain.tails or is_supposed:
            return False
        head, used = sides[0][0], letters_in(sides[1])
        is_new = letter(head) not in self._seen and head.text not in used
        is_derivative = head.text.endswith("_prime") and (head.text.replace("_prime", ""), bool(head.sub)) in self._seen
        if is_derivative and len(sides[0]) == 2 and clause.use == Use.STEP:
            return False
        if is_new and any(describes_a_function(e, chain) for e in saying.sentence.places if e.formula is chain.formula):
            return True
        if spelled(head.sub) in _PAIRS and role != Role.RESULT and any(each.text == "pm" for each in walk(sides[1])):
            return True
        if clause.use == Use.HYPOTHESIS:
            is_value = head.is_bare and len(sides[0]) == 1
            return is_new or (bool(used) if clause.cue == Cue.WHERE else role != Role.PROOF or not is_value)
        is_rule = not head.is_bare and ("+ 1" in spelled((*head.sub, *head.sup)) or head.text in used)
        if role == Role.TEXT and is_rule and _ITERATES.search(saying.sentence.words) and len(chain.signs) == 1:
            return True
        return is_new and role != Role.RESULT and (chain.formula.is_displayed or clause.use == Use.STEP)

    def _id(self, chain: Chain, kinds: Sequence[Kind]) -> str:
        role, label = self.passage.role, next(iter(chain.labels), "")
        if role == Role.RESULT and Kind.STEP in kinds and not chain.is_brace_label:
            return self._ids.new(self.id, is_numbered=False, pattern="{}/part-{}")
        if label:
            return self._ids.new(label if role == Role.TEXT else f"{self.id}/{label}", False, "{}/part-{}")
        word = "inline" if not chain.formula.is_displayed else "proof" if role == Role.PROOF else "display"
        word = word if Kind.STEP in kinds else "definition" if kinds[0] == Kind.DEFINITION else "hypothesis"
        return self._ids.new(f"{self.id}/{'brace' if chain.is_brace_label else word}")


def _letters_of(result: Passage) -> set[str]:
    return set(re.findall(r"(?<=\\)[a-zA-Z]+|(?<![\\a-zA-Z])[a-zA-Z]", " ".join(each.text for each in result.formulas)))


def _rank(clause: Clause, saying: Saying) -> int:
    """Conditions that come before all steps keep their place before the reasons."""
    before = saying.clauses[: saying.clauses.index(clause)]
    if clause.use in _ASSUMED and all(each.use in _ASSUMED for each in before):
        return 0
    is_with = clause.use == Use.CONDITION and all(each.use in _ASSUMED for each in saying.clauses[len(before) :])
    own = [each.cues for each in saying.sentence.places if each.formula is clause.chain.formula]
    is_set = clause.cue == Cue.LET and clause.chain.ops == ["=="] and any(e[:1] == [Cue.WHERE] for e in own)
    return 1 if clause.cue in (Cue.WHERE, Cue.SINCE) or is_with or is_set else 2


def _is_a_normalisation(chain: Chain, others: Sequence[Chain]) -> bool:
    """Weights that sum to 1 are assumed to, unless they are given values."""
    left = chain.sides[0]
    if chain.ops != ["=="] or len(left) != 2 or left[0].text != "Sum" or spelled(chain.sides[1]) != "1":
        return False
    heads = (each.sides[0] for each in others if each.ops[:1] in (["=="], [":="]))
    return not any(len(each) == 1 and each[0].text == left[1].text for each in heads)


def _supposed(facts: Sequence[Fact]) -> list[Offer]:
    return [Offer(replace(each, kind=Kind.SUPPOSITION, problem="")) for each in facts]


def _conclude(prose: Prose) -> None:
    """A result asserts something, so where no word says what, it is the last display."""
    clauses = [each for saying in prose.sayings for each in saying.clauses]
    displayed = [each for each in clauses if each.chain.formula.is_displayed and each.chain.signs and not each.property]
    if displayed and not any(each.use == Use.STEP for each in clauses) and ":=" not in displayed[-1].chain.ops:
        displayed[-1].use, displayed[-1].cue = Use.STEP, Cue.THEN
