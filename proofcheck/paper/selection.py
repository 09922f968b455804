"""The instances of the facts in force that bear on a step, the nearest first."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, lru_cache, partial
from itertools import product

from ..claims.premises import Premise
from ..core.linear import constant, linear_form
from ..core.ops.logic import RELATIONS
from ..core.terms import ZERO, Call, Name, Over, Term
from ..core.traverse import subterms
from ..core.types import Type
from ..steps.places import placed_need
from ..syntax.conventions import is_parameter
from .dependence import is_explicit, is_tied
from .facts import Fact, Kind, Offer, PaperStep
from .general import General, Occurrence, Targets, occurrences, terms_in
from .hints import hinted
from .in_force import InForce
from .knowledge import Knowledge
from .loose import loose_letters
from .meanings import Meanings, at_random_points
from .notation.usage import INDEX_LETTERS
from .notation.vocabulary import Meaning
from .ranges import OwnRanges
from .recurrences import Forms, consequences, rounds_between, rounds_counted_back
from .sampling import Sampling
from .sequences import arbitrary_in, instances_at
from .source.passages import Role
from .units import Unit

_ROUNDS = 3
_MOST_FOLLOWED = 5
_MOST_PREMISES = 12
_MOST_CLOSE = 8
_MOST_COMPLETING = 5
_MOST_ABOUT_PARAMETERS = 10
_COUNTS = ("E", "H", "S", "zeta", "varsigma", "omega")  # with no index: local steps, heterogeneity and compression
_RUNNING, _SIZES = frozenset("ijkt"), frozenset("dmnKMNT")  # the letters of indices, and of their last values
_LATEST = 6  # of the earlier steps, which may have little in common with this one


class Selection:
    def __init__(
        self, unit: Unit, meanings: Meanings, force: InForce, sampling: Sampling, knowledge: Knowledge, step: Fact
    ) -> None:
        self._unit, self._meanings, self._of = unit, meanings, meanings.vocabulary.meanings
        self._force, self._sampling, self._knowledge = force, sampling, knowledge
        self._ranges = OwnRanges(unit, meanings, step)
        self._words = " ".join(part.passage.words for part in unit.parts)
        self._is_by_contradiction = "contradict" in self._words
        self._known_objects: dict[Term, set[Term]] = {}
        self._forms, self._named, self._latest = Forms(), set[str](), set[Fact]()

    def _doubts_about(self, fact: Fact, term: Term, step: Fact, goal: Term) -> Iterator[str]:
        """What may keep a fact that is in force from applying to this step."""
        letters = {self._of[each].letter for each in term.free if self._of[each].is_bare} & fact.own_letters
        is_outer = fact.kind != Kind.STEP and fact.saying is not step.saying and not fact.clause.general
        if is_outer and (rebound := letters & step.clause.general - INDEX_LETTERS):
            yield f"{min(rebound)} is the one of {fact.id} here"
        if self._ranges.replaces(fact, _body(term)):
            yield placed_need(fact.printed, fact.where)
        is_case = fact.kind == Kind.SUPPOSITION and self._objects(term) and not self._has_means(term)
        if is_case and self._has_means(goal):
            yield f"{fact.printed} holds at every outcome here"

    def _has_means(self, term: Term) -> bool:
        return any(self._of[each].is_mean for each in term.free)

    def _random_indices(self, instance: Term, general: General) -> list[str]:
        """Those that were put into its means. A fact that names one itself is about that one."""
        moving = {each.name for each in general.variables if each.type.is_number}
        if not any(moving & each.free for each in self._means_in(general.term)):
            return []
        calls = (e for mean in self._means_in(instance) for e in terms_in(mean) if isinstance(e, Call))
        indices = (
            index
            for each in calls
            for index in (
                each.parts[1:-1] if self._of[each.name].is_mean else each.arguments[: self._of[each.name].places]
            )
        )
        found = self._knowledge.random_indices(*indices) & instance.free
        drawn = self._meanings.randomness.draws
        return sorted(
            e for e in found - (general.term.free - moving) if self._of[e].is_bare or self._of[e].letter not in drawn
        )

    def _means_in(self, term: Term) -> Iterator[Call]:
        return (each for each in terms_in(term) if isinstance(each, Call) and self._of[each.name].is_mean)

    def premises(self, goal: Term, step: PaperStep) -> list[Premise]:
        """Those that share terms with the goal, then with what these bring in, and last those about parameters."""
        index = self._meanings.vocabulary.term("a round", "round", Meaning(""), (), Type.INT)
        assert isinstance(index, Name)
        own, self._forms = list(occurrences(goal)), Forms.of(goal)
        targets = dict.fromkeys([*own, *rounds_between(own, index), *rounds_counted_back(own, index)])
        self._named = _named_terms(step, self._meanings)
        self._is_explicit = cache(partial(is_explicit, offers=step.offers, meanings=self._meanings))
        self._is_tied = cache(partial(is_tied, offers=step.offers, meanings=self._meanings))
        found: dict[Term, tuple[float, Premise]] = {}
        self._latest = latest = {each.fact for each in [e for e in step.offers if e.fact.kind == Kind.STEP][:_LATEST]}
        latest |= {each.fact for each in step.offers if each.fact.saying is step.fact.saying}
        offers, followed = (
            [*step.offers, *hinted(step, self._words, self._meanings.vocabulary.declared.divergences)],
            set[Fact](),
        )
        # A label on a chain means what it says of its ends.
        links = {link for each in offers if each.is_cited for link in each.fact.steps}
        offers = [replace(each, is_cited=False) if each.fact in links else each for each in offers]
        offers = [*([Offer(step.fact)] if self._meanings.link(step.fact).laws else []), *offers]
        for round in range(_ROUNDS):
            wanted, names = Targets(targets), goal.free.union(*(each.free for each in found))
            letters = {self._of[each].letter for each in names}.union(*(self._of[each].hidden for each in names))
            letters |= {each.replace("_prime", "") for each in letters}
            new: dict[Term, Fact] = {}
            for rank, offer in enumerate(offers):
                if letters.isdisjoint(offer.fact.letters) or (offer.fact in followed and offer.fact.kind == Kind.STEP):
                    continue
                for count, premise, basis in self._premises(offer, step.fact, wanted):
                    if doubts := tuple(self._doubts_about(offer.fact, premise.term, step.fact, goal)):
                        premise = replace(premise, needs=(*premise.needs, *doubts))
                    is_unstated = offer.fact.kind == Kind.MENTION or (
                        offer.need == offer.fact.id and not offer.is_cited
                    )
                    if is_unstated and _gap(premise.term) == _gap(goal):
                        continue  # to grant it would be to grant the step
                    forms = [premise] if basis == premise.term else [premise, replace(premise, term=basis)]
                    worth = max(self._worth(e, wanted.terms, names, offer, offer.fact in latest, round) for e in forms)
                    worth *= 0.4 if self._has_stray_index(basis, goal.free) else 1
                    is_better = premise.term in found and len(premise.needs) < len(found[premise.term][1].needs)
                    score = worth + offer.is_cited - round / 2 - rank / 300 - count / 5 - 0.3 * bool(premise.needs)
                    if worth and premise.term in found and premise == found[premise.term][1]:
                        found[premise.term] = max(score, found[premise.term][0]), premise  # others brought in its terms
                    elif worth and (premise.term not in found or is_better):
                        found[premise.term] = score, premise
                        new |= (
                            {premise.term: offer.fact}
                            if worth >= (1 if premise.needs else 0.45) and offer.fact not in followed
                            else {}
                        )
            best = sorted(new, key=lambda each: -found[each][0])[:_MOST_FOLLOWED]
            targets |= dict.fromkeys(each for term in best for each in occurrences(term))
            followed |= set(new.values())
        ranked = [*self._of_any_sequence(goal, offers)]
        ranked += [premise for _, premise in sorted(found.values(), key=lambda each: -each[0])]
        close = self._close(goal, step.fact, offers)
        ranked = [*close, *(each for each in ranked if all(each.term != e.term for e in close))]
        large = [each for each in ranked if self._objects(each.term)][: _MOST_PREMISES + len(close) // 2]
        completing = self._completing([goal, *(each.term for each in large)], step.fact, offers)
        completing = [each for each in completing if all(each.term != e.term for e in large)]
        ranked = [*(each for each in ranked if all(each.term != e.term for e in completing)), *completing]
        large += completing
        names = goal.free.union(*(each.term.free for each in large))
        names = names.union(
            *(
                e.term.free
                for e in ranked
                if e.term.op == "==" and not self._objects(e.term) and e.term.parts[0].free <= names
            )
        )
        small = [each for each in ranked if not self._objects(each.term) and not names.isdisjoint(each.term.free)]
        small = [each for each in small if not each.needs or each.term.free <= names or each.steps]
        small.sort(key=lambda each: (bool(each.needs), not each.term.free <= names))
        chosen = [each for each in ranked if each in large or each in small[:_MOST_ABOUT_PARAMETERS]]
        return [*chosen, *self._ranges_of_indices(goal, chosen)]

    def _ranges_of_indices(self, goal: Term, premises: Sequence[Premise]) -> Iterator[Premise]:
        """A step about client i is meant for those that there are, which are those of which the premises speak."""
        relations = (each for each in (goal, *(e.term for e in premises)) if each.op in RELATIONS)
        bounds = [each for each in relations if not any(isinstance(e, Call) for e in terms_in(each))]
        limited = {name for each in bounds if not self._is_a_usual_end(each, goal) for name in each.free}
        known = list(map(_gap, bounds))
        for premise in (each for each in premises if each.term.op == "or" and self._objects(each.term)):
            for guard in (each.parts[0] for each in premise.term.parts[:-1] if each.op == "not"):
                is_free = all(self._of[each].letter not in _RUNNING for each in guard.free & limited)
                if is_free and self._is_a_usual_end(guard, goal) and _gap(guard) not in known:
                    known.append(_gap(guard))
                    yield Premise(premise.id, guard, (str(guard),))

    def _is_a_usual_end(self, guard: Term, goal: Term) -> bool:
        """As 1 <= i and i <= n are, for an index of the goal."""
        if guard.op not in ("<=", ">="):
            return False
        low, high = guard.parts if guard.op == "<=" else guard.parts[::-1]
        index, end = (high, None) if constant(low) in (0, 1) else (low, high)
        is_index = isinstance(index, Name) and index.name in goal.free and self._of[index.name].letter in _RUNNING
        return is_index and (end is None or (isinstance(end, Name) and self._of[end.name].letter in _SIZES))

    def _of_any_sequence(self, goal: Term, offers: Sequence[Offer]) -> Iterator[Premise]:
        """The hypotheses of the cited result are a need, since they are about other terms now."""
        for fact in (e.fact for e in offers if e.is_cited and e.fact.kind == Kind.STEP):
            letters = arbitrary_in(fact) if fact.passage is not self._unit.head.passage else set()
            link, steps = self._meanings.link(fact), tuple(each.id for each in fact.steps or [fact])
            for term in link.terms if letters and not fact.clause.qualifier else ():
                calls = [each for each in terms_in(term) if isinstance(each, Call)]
                names = {each: self._of[each.name] for each in terms_in(term) if isinstance(each, Name)}
                # What else has an index, such as a partial sum with a name, may depend on the sequence.
                is_plain = all(self._of[e.name].letter in letters and len(e.arguments) == 1 for e in calls)
                if is_plain and all(each.is_bare and not each.opaque for each in names.values()):
                    kept = {name for name, each in names.items() if each.letter not in letters}
                    for instance, values in instances_at(term, {each.name for each in calls}, kept, goal):
                        needs = (*link.doubts, f"the hypotheses of {fact.id} hold for {values}")
                        yield Premise(fact.id, instance, needs, steps)

    def _close(self, goal: Term, step: Fact, offers: Sequence[Offer]) -> list[Premise]:
        """Those with no need that are only about what differs between the two sides, and about what defines that."""
        changed = _changed(goal)
        targets = dict.fromkeys(each for part in changed for each in occurrences(part))
        firm = [each for each in offers if not each.need and each.fact.kind != Kind.MENTION]
        found: dict[Term, Premise] = {}

        def premises(some: Iterable[Offer]) -> Iterator[Premise]:
            wanted, names = Targets(targets), frozenset[str]().union(*(each.term.free for each in targets))
            letters = {self._of[each].letter for each in names}.union(*(self._of[each].hidden for each in names))
            for offer in (each for each in some if not letters.isdisjoint(each.fact.letters)):
                own = (each for _, each, _ in self._premises(offer, step, wanted) if not each.needs)
                own = (each for each in own if not self._has_stray_index(each.term, goal.free))
                yield from (each for each in own if not any(self._doubts_about(offer.fact, each.term, step, goal)))

        targets |= dict.fromkeys(self._averages(firm, list(targets)))
        for _ in range(2):
            terms = {each.term for each in targets}
            for each in list(premises(e for e in firm if e.fact.kind == Kind.DEFINITION)):
                body = _body(each.term)
                if body.op != "==" or self._is_idle(body, terms):
                    continue
                is_named = (
                    len(own := self._objects(body.parts[1])) == 1
                    and own <= terms
                    and body.parts[1].op in ("", "E", "*")
                )
                if (body.parts[0] in terms or is_named) and not _goes_back(body, terms):
                    found[each.term] = each
                    targets |= dict.fromkeys(occurrences(each.term))
        terms = {each.term for each in targets}
        inside = (
            each
            for each in premises(firm)
            if (own := self._objects(each.term)) and own <= terms and not _is_trivial(each.term)
        )
        others = sorted(
            (e for e in inside if e.term not in found), key=lambda e: -len(self._objects(e.term) & terms_in(goal))
        )
        equations = [each for each in others if _body(each.term).op == "==" and _body(each.term).parts[0].type.is_array]
        first = list({each.term: each for each in (*found.values(), *equations)}.values())[:_MOST_CLOSE]
        return list({each.term: each for each in (*first, *others)}.values())[: _MOST_CLOSE + len(first) // 2]

    def _completing(self, terms: Sequence[Term], step: Fact, offers: Sequence[Offer]) -> list[Premise]:
        """The first values of sequences and the meanings of named terms, without which the others are of no use."""
        wanted = Targets(each for term in terms for each in occurrences(term))
        letters = {self._of[each.term.name].letter for each in wanted.all if isinstance(each.term, Name | Call)}
        found: dict[Term, Premise] = {}
        for offer in (each for each in offers if each.fact.kind != Kind.STEP and letters & each.fact.letters):
            is_start = offer.fact.is_a_start
            if is_start or (offer.fact.kind == Kind.DEFINITION and self._named):
                for _, premise, _ in self._premises(offer, step, wanted):
                    body = _body(premise.term)
                    named = (e for e in body.parts if isinstance(e, Name | Call) and e.name in self._named)
                    sides = set(body.parts[:1] if is_start else named)
                    if body.op == "==" and sides & wanted.terms and _gap(body) != _gap(terms[0]):
                        doubts = self._doubts_about(offer.fact, premise.term, step, terms[0])
                        found.setdefault(premise.term, replace(premise, needs=(*premise.needs, *doubts)))
        return list(found.values())[:_MOST_COMPLETING]

    def _averages(self, offers: Sequence[Offer], targets: Sequence[Occurrence]) -> Iterator[Occurrence]:
        """For f_i(y), the f(y) of which it is a term."""
        definitions = (
            each.fact for each in offers if each.fact.kind == Kind.DEFINITION and len(each.fact.defined) == 2
        )
        generals = self._meanings.generals
        laws = (e.term for each in definitions for e in (*generals(each), *generals(each, are_derived=True)))
        equations = [each for each in laws if each.op == "=="]
        for equation, target in product(equations, targets):
            (whole, value), call = equation.parts, target.term
            if (
                isinstance(call, Call)
                and len(call.arguments) == 2
                and len(whole.parts) == 2
                and call.name in value.free
            ):
                points = [each for each in call.arguments if each.type == whole.parts[1].type == Type.VECTOR][:1]
                yield from (
                    Occurrence(whole.with_parts(whole.parts[0], e), ())
                    for e in points
                    if not any(o.index in e.free for o in target.scope)
                )

    def _is_idle(self, equation: Term, terms: set[Term]) -> bool:
        """The definition of f as the average of the f_i, for a step that has no f_i; or a name for an arg min."""
        left, right = equation.parts
        if (
            isinstance(right, Call)
            and right.type.is_array
            and self._of[right.name].opaque.lstrip("\\").startswith("arg")
        ):
            return right not in terms
        is_average = any(each.type.is_array for each in left.parts) and any(
            isinstance(e, Over) or (isinstance(e, Call) and self._of[e.name].is_mean) for e in subterms(right)
        )
        has_samples = any(
            isinstance(e, Call)
            and self._of[e.name].letter
            and len(e.arguments) > 1
            and any(a.type.is_array for a in e.arguments)
            for e in terms
        )
        return (
            is_average
            and not has_samples
            and any(
                isinstance(e, Call) and len(e.arguments) > 1 and left.parts[-1] in e.arguments
                for e in self._meanings.vocabulary.outermost(right)
            )
        )

    def _is_before_the_start(self, term: Term, fact: Fact) -> bool:
        """Whether it has an x_0 where the method starts from x_1, or is a rule that would define the start."""
        starts, first = self._meanings.randomness.constants.starts, _body(term).parts[0]
        is_defined = fact.kind == Kind.DEFINITION and isinstance(first, Call) and len(first.parts) == 2
        if is_defined and starts.get(self._of[first.parts[0].name].letter, -1) == constant(first.parts[1]):
            return True
        calls = (each for each in terms_in(term) if isinstance(each, Call) and each.arguments == (ZERO,))
        return any(starts.get(self._of[each.name].letter) == 1 for each in calls)

    def _has_stray_index(self, term: Term, names: frozenset[str]) -> bool:
        """As a fact about round t has for a step about the sum over t."""
        return any(self._of[each].is_bare and self._of[each].letter in ("t", "k") for each in term.free - names)

    def _objects(self, term: Term) -> set[Term]:
        """Its names and calls that are no parameters, and no arguments of other calls."""
        if term not in self._known_objects:
            indices = self._meanings.vocabulary.indices
            self._known_objects[term] = {
                each
                for each in self._meanings.vocabulary.outermost(_body(term))
                if each.type.is_array or not (self.is_parameter(each) or self._of[each.name].letter in indices)
            }
        return self._known_objects[term]

    def is_parameter(self, term: Name | Call) -> bool:
        """L and L_t are, but not a function L(w)."""
        name = term.parts[0] if isinstance(term, Call) else term
        meaning, signature = self._of[term.name], name.type.signature
        is_matrix = (signature.result if signature else name.type) == Type.MATRIX
        is_count = term.type.is_number and not signature and meaning.letter in _COUNTS
        is_coefficient = not (signature.result if signature else name.type).is_array and (
            meaning.letter in self._meanings.vocabulary.coefficients
        )
        return (
            not is_matrix
            and term.name not in self._named
            and (is_parameter(meaning.letter) or is_count or is_coefficient)
            and (not signature or len(signature.parameters) <= meaning.places)
        )

    def _worth(
        self, premise: Premise, terms: set[Term], names: frozenset[str], offer: Offer, is_latest: bool, round: int
    ) -> float:
        """0 if it does not bear on the terms. If it is high, its own terms are followed too."""
        term, is_step = premise.term, offer.fact.kind in (Kind.STEP, Kind.MENTION)
        objects, body = self._objects(term), _body(term)
        share = len(objects & terms) / max(1, len(objects))
        is_link = len(offer.fact.links) < len(offer.fact.clause.chain.signs) and is_step
        if _is_trivial(term) or (body.op == "==" and not is_step and self._is_idle(body, terms)):
            return 0
        if isinstance(term, Over) and any(
            isinstance(e, Call) and term.index in e.free and e in terms
            for e in self._meanings.vocabulary.outermost(body)
        ):
            return 0.4 + share + (0.5 - 0.3 * is_link) * is_latest if objects else 0.9  # it is about the terms of a sum
        if body.op == "==" and body.parts[0] in terms and (round < 2 or not premise.needs):
            if (
                body.parts[0].type.is_array
                and _goes_back(body, terms)
                and self._objects(body.parts[1]).isdisjoint(terms)
            ):
                return 0 if round else 0.44  # too little to be followed
            return 1.3 + share / 2
        if not objects:
            return 0 if names.isdisjoint(term.free) else 0.9 if term.free <= names else 0.5
        if (
            (is_latest or offer.is_cited)
            and share >= (0.6 if any("for every" in e for e in premise.needs) else 0.1)
            and not round
        ):
            return 0.8 + share - 0.3 * (is_link and share < 1)
        if is_latest and round == 1 and share >= 0.5 and not is_link and not self._named.isdisjoint(term.free):
            return 1 + share  # a proof may end in a name of its own for what the statement writes out
        if is_latest and not round and not share and not any(map(self._objects, terms)) and len(names & term.free) > 1:
            return 0.8  # a step about parameters alone
        if body.op == "==" and body.parts[1] in terms and (not is_step or offer.fact.clause.chain.is_brace_label):
            return 1 if round or self._named.isdisjoint(body.parts[0].free) else 1.8
        if share == 1:
            return 1.6 - 0.3 * bool(round)
        if share >= (0.7 if round or premise.needs else 0.4):
            return 0.95 * share
        return 0.45 if share and premise.is_stated and not premise.needs and not round else 0

    def _premises(self, offer: Offer, step: Fact, targets: Targets) -> Iterator[tuple[int, Premise, Term]]:
        """Each with the rank and the term of the instance that it comes from."""
        fact = offer.fact
        steps = tuple(each.id for each in fact.steps or [fact] if each.kind == Kind.STEP)
        first = self._unit.head.steps[0].fact.under if self._unit.is_result and self._unit.head.steps else ()
        is_stated = fact.kind == Kind.HYPOTHESIS and fact in first
        is_doomed = self._is_by_contradiction and fact.kind == Kind.SUPPOSITION
        is_borrowed = (
            offer.is_cited and fact.kind == Kind.STEP and all(e.passage is not fact.passage for e in self._unit.parts)
        )
        id, generals = fact.id, self._meanings.generals(fact, is_borrowed)
        if (
            fact.kind == Kind.DEFINITION
            and len(fact.defined) == 2
            and any(e.variables for e in generals)
            and self._is_tied(fact)
        ):
            generals = [e.with_a_need_elsewhere(f"{fact.id} holds at other points") for e in generals]
        if not is_borrowed and (loose := loose_letters(offer, step, self._meanings, fact in self._latest)):
            generals = [*generals, *self._meanings.generals(fact, False, loose)]
        if (derived := self._meanings.generals(fact, are_derived=True)) and self._is_explicit(fact):
            generals = [*generals, *derived]
        if fact is step:
            id, steps, generals = f"{fact.id}/optimality", (), self._meanings.own_laws(fact)
        for general in generals:
            need, provided = self._force.what_lacks(offer, general)
            for count, term, needs in general.instances(targets, self._force.sets):
                if self._is_before_the_start(term, fact) and not self._is_before_the_start(general.term, fact):
                    continue
                needs += tuple(f"{each} is not random" for each in self._random_indices(term, general))
                term = self._sampling.read(term)
                if self._sampling.is_at_known_points(term, general.term):
                    needs = tuple(each for each in needs if each != at_random_points(fact))
                needs = self._force.open(general.needs if offer.is_granted else (need, *needs))
                for each in (*consequences(term, targets.ends, self._forms), term):
                    yield (
                        count,
                        Premise(
                            id,
                            each,
                            needs,
                            steps,
                            is_stated,
                            is_doomed,
                            offer.is_guessed or self._force.may_be_an_equation(general),
                            provided,
                        ),
                        term,
                    )


def _named_terms(step: PaperStep, meanings: Meanings) -> set[str]:
    """Such as the T_1 under a brace and a gap delta_t, which are no parameters though their letters are."""
    found = set[str]()
    for fact in (each.fact for each in step.offers if each.fact.kind == Kind.DEFINITION and each.fact.defined):
        letter = fact.defined[0].text
        is_local = fact.passage.role == Role.PROOF and not fact.defined[0].is_bare
        if not is_parameter(letter) or letter == "L" or not (letter[0].isupper() or letter == "delta"):
            continue
        for equation in meanings.link(fact).terms if is_local or fact.head[1] == "#" else ():
            for name, value in (equation.parts, equation.parts[::-1]) if equation.op == "==" else ():
                if isinstance(name, Name | Call) and any(each.type.is_array for each in subterms(value)):
                    found.add(name.name)
    return found


def _changed(goal: Term) -> list[Term]:
    """The addends that its sides do not share."""
    is_numeric = goal.op in RELATIONS and all(each.type.is_number for each in goal.parts)
    return list(linear_form(goal.parts[0] - goal.parts[1])) if is_numeric else [goal]


def _is_trivial(term: Term) -> bool:
    return (body := _body(term)).op in ("<=", ">=") and body.parts[0] == body.parts[1]


def _goes_back(rule: Term, terms: set[Term]) -> bool:
    """Whether it brings in an earlier term of its own sequence."""
    left = rule.parts[0]
    return rule.parts[1].parts[:1] != left.parts[:1] and any(
        isinstance(each, Call) and each.parts[:1] == left.parts[:1] and each not in terms for each in terms_in(rule)
    )


@lru_cache(maxsize=4096)
def _gap(relation: Term) -> object:
    if relation.op not in RELATIONS:
        return relation
    return linear_form(
        relation.parts[0] - relation.parts[1] if ">" in relation.op else relation.parts[1] - relation.parts[0]
    )


def _body(term: Term) -> Term:
    while isinstance(term, Over) or term.op == "or":
        term = term.parts[0] if isinstance(term, Over) else term.parts[-1]
    return term
