"""The premises of a step: those instances of the facts in force that bear on it most."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import product

from ..claims.premises import Premise, names_in
from ..core.linear import constant, linear_form
from ..core.ops.logic import RELATIONS
from ..core.terms import Call, Name, Over, Term
from ..core.traverse import rewrite, substitute, subterms
from ..core.types import Type
from .at_the_optimum import gradients_at_the_optimum
from .bridging import bridging
from .facts import Fact, Kind, Offer, PaperStep
from .general import ANY_ROUND, Occurrence, Targets, occurrences, terms_in
from .hints import hinted
from .instances import Instances
from .meanings import Meanings
from .notation.vocabulary import Meaning
from .recurrences import rounds_between, rounds_counted_back, rounds_of_powers, rounds_summed
from .relevance import body_of, goes_back, is_of_other_rounds, is_trivial
from .sequences import arbitrary_in, instances_at
from .source.passages import Role
from .units import Unit

_ROUNDS = 3
_MOST_FOLLOWED = 5
_MOST_PREMISES = 12
_MOST_CLOSE = 8
_MOST_CROWDED_OUT = 3
_MOST_ALIKE = 2
_MOST_COMPLETING = 5
_MOST_ABOUT_PARAMETERS = 10
_FOR_EACH_PARAMETER = 3  # of a goal that has many
_RUNNING, _SIZES = frozenset("ijkt"), frozenset("dmnKMNT")  # the letters of indices, and of their last values


class Selection:
    def __init__(self, unit: Unit, meanings: Meanings, instances: Instances) -> None:
        self._unit, self._meanings, self._of = unit, meanings, meanings.vocabulary.meanings
        self._instances, self._relevance = instances, instances.relevance
        self._words = " ".join(part.passage.words for part in unit.parts)
        self.restates_the_goal = False  # something that the words appeal to, and that was left out for that

    def premises(self, goal: Term, step: PaperStep) -> list[Premise]:
        """Those that share terms with the goal, then with what these bring in, and last those about parameters."""
        index = self._meanings.vocabulary.term("a round", ANY_ROUND, Meaning(""), (), Type.INT)
        assert isinstance(index, Name)
        own = list(occurrences(goal))
        targets = dict.fromkeys([*own, *rounds_between(own, index), *rounds_counted_back(own, index)])
        targets |= dict.fromkeys([*rounds_of_powers(goal, index), *gradients_at_the_optimum(own)])
        targets |= dict.fromkeys(rounds_summed(goal, index))
        found: dict[Term, tuple[float, Premise]] = {}
        latest = self._instances.latest
        offers, followed = (
            [*step.offers, *hinted(step, self._words, self._meanings.vocabulary.declared.divergences)],
            set[Fact](),
        )
        links = {
            link for each in offers if each.is_cited and _is_cited_for_its_ends(each.fact) for link in each.fact.steps
        }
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
                for count, premise, basis in self._instances.of(offer, wanted):
                    if doubts := tuple(self._instances.doubts_about(offer.fact, premise.term)):
                        premise = replace(premise, needs=(*premise.needs, *doubts))
                    if _is_unstated(offer, step.fact) and _gap(premise.term) == _gap(goal):
                        self.restates_the_goal = True
                        continue  # to grant it would be to grant the step
                    forms = [premise] if basis == premise.term else [premise, replace(premise, term=basis)]
                    worth = max(
                        self._relevance.worth(e, wanted.terms, names, offer, offer.fact in latest, round) for e in forms
                    )
                    worth *= 0.4 if self._relevance.has_stray_index(basis, goal) else 1
                    worth *= 0.4 if self._is_moved_away(offer, basis, goal) else 1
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
        ranked += _distinct(premise for _, premise in sorted(found.values(), key=lambda each: -each[0]))
        ranked = _with_repeats_last(ranked, goal, offers)
        close = self._close(goal, offers)
        bridges = bridging(goal, offers, self._meanings, self._instances)
        close += [each for each in bridges if all(each.term != e.term for e in close)]
        ranked = [*close, *(each for each in ranked if all(each.term != e.term for e in close))]
        large, count = [e for e in ranked if self._relevance.objects(e.term)], _MOST_PREMISES + len(close) // 2
        # What the proof has shown is not crowded out by what may not even hold.
        shown = [e for e in large[count:] if not e.needs and e.id.startswith(f"{self._unit.id}/")]
        shown = shown[: min(_MOST_CROWDED_OUT, sum(bool(e.needs) for e in large[:count]))]
        # Nor is a fact about just the goal's terms crowded out by what the words cite for other steps.
        subjects = self._relevance.objects(goal), self._unfolded_objects(goal, close)
        alike = [each for each in large[count:] if self._relevance.objects(each.term) in subjects]
        large = list(dict.fromkeys([*large[:count], *shown, *alike[:_MOST_ALIKE]]))
        completing = self._completing([goal, *(each.term for each in large)], offers)
        completing = [each for each in completing if all(each.term != e.term for e in large)]
        ranked = [*(each for each in ranked if all(each.term != e.term for e in completing)), *completing]
        large += completing
        names = goal.free.union(*(each.term.free for each in large))
        names = names.union(
            *(
                e.term.free
                for e in ranked
                if e.term.op == "==" and not self._relevance.objects(e.term) and e.term.parts[0].free <= names
            )
        )
        small = [
            each for each in ranked if not self._relevance.objects(each.term) and not names.isdisjoint(each.term.free)
        ]
        small = [each for each in small if not each.needs or each.term.free <= names or each.steps]
        small.sort(key=lambda each: (bool(each.needs), not each.term.free <= names))
        most = max(_MOST_ABOUT_PARAMETERS, _FOR_EACH_PARAMETER * len(self._parameters_in(goal)))
        names = goal.free.union(*(each.term.free for each in small[:most] if each.term.op == "=="))
        signs = [e for e in small[most:] if not e.needs and len(e.term.free & names) == 1 and e.term.depth <= 2]
        chosen = [each for each in ranked if each in large or each in small[:most] or each in signs]
        return [*chosen, *self._ranges_of_indices(goal, chosen)]

    def _unfolded_objects(self, goal: Term, premises: Sequence[Premise]) -> set[Term]:
        """Those of the goal, once its names are written out."""
        objects = self._relevance.objects
        values = {each.term.parts[0]: each.term.parts[1] for each in premises[::-1] if each.term.op == "=="}
        return {own for each in objects(goal) for own in objects(values.get(each, each))}

    def _is_moved_away(self, offer: Offer, instance: Term, goal: Term) -> bool:
        """An earlier step, taken at rounds that the goal does not have, and not for the value of one of its terms."""
        body = body_of(instance)
        if offer.fact.kind != Kind.STEP or offer.is_cited or body in self._meanings.link(offer.fact).terms:
            return False
        return not (body.op == "==" and body.parts[0] in terms_in(goal)) and is_of_other_rounds(instance, goal)

    def _parameters_in(self, term: Term) -> list[Name]:
        return [each for each in names_in([term]) if each.type is Type.REAL and self._relevance.is_parameter(each)]

    def _ranges_of_indices(self, goal: Term, premises: Sequence[Premise]) -> Iterator[Premise]:
        """A step about client i is meant for those that there are, which are those of which the premises speak."""
        relations = (each for each in (goal, *(e.term for e in premises)) if each.op in RELATIONS)
        bounds = [each for each in relations if not any(isinstance(e, Call) for e in terms_in(each))]
        limited = {name for each in bounds if not self._is_a_usual_end(each, goal) for name in each.free}
        known = list(map(_gap, bounds))
        for premise in (each for each in premises if self._relevance.objects(each.term)):
            for guard in _guards_of(premise.term):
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

    def _close(self, goal: Term, offers: Sequence[Offer]) -> list[Premise]:
        """Those with no need that are only about what differs between the two sides, and about what defines that."""
        changed = _changed(goal)
        targets = dict.fromkeys(each for part in changed for each in occurrences(part))
        firm = [each for each in offers if not each.need and each.fact.kind != Kind.MENTION]
        found: dict[Term, Premise] = {}

        def premises(some: Iterable[Offer]) -> Iterator[Premise]:
            wanted, names = Targets(targets), frozenset[str]().union(*(each.term.free for each in targets))
            letters = {self._of[each].letter for each in names}.union(*(self._of[each].hidden for each in names))
            for offer in (each for each in some if not letters.isdisjoint(each.fact.letters)):
                own = (each for _, each, _ in self._instances.of(offer, wanted) if not each.needs)
                own = (each for each in own if not self._relevance.has_stray_index(each.term, goal))
                yield from (each for each in own if not any(self._instances.doubts_about(offer.fact, each.term)))

        targets |= dict.fromkeys(self._averages(firm, list(targets)))
        for _ in range(2):
            terms = {each.term for each in targets}
            for each in list(premises(e for e in firm if e.fact.kind == Kind.DEFINITION)):
                body = body_of(each.term)
                if body.op != "==" or self._relevance.is_idle(body, terms):
                    continue
                is_named = (
                    len(own := self._relevance.objects(body.parts[1])) == 1
                    and own <= terms
                    and body.parts[1].op in ("", "E", "*")
                )
                if (body.parts[0] in terms or is_named) and not goes_back(body, terms):
                    found[each.term] = each
                    targets |= dict.fromkeys(occurrences(each.term))
        terms = {each.term for each in targets}
        inside = (
            each
            for each in premises(firm)
            if (own := self._relevance.objects(each.term)) and own <= terms and not is_trivial(each.term)
        )
        others = sorted(
            (e for e in inside if e.term not in found),
            key=lambda e: -len(self._relevance.objects(e.term) & terms_in(goal)),
        )
        equations = [
            each for each in others if body_of(each.term).op == "==" and body_of(each.term).parts[0].type.is_array
        ]
        first = list({each.term: each for each in (*found.values(), *equations)}.values())[:_MOST_CLOSE]
        return list({each.term: each for each in (*first, *others)}.values())[: _MOST_CLOSE + len(first) // 2]

    def _completing(self, terms: Sequence[Term], offers: Sequence[Offer]) -> list[Premise]:
        """The first values of sequences and the meanings of named terms, without which the others are of no use."""
        wanted = Targets(each for term in terms for each in occurrences(term))
        letters = {self._of[each.term.name].letter for each in wanted.all if isinstance(each.term, Name | Call)}
        found: dict[Term, Premise] = {}
        for offer in (each for each in offers if each.fact.kind != Kind.STEP and letters & each.fact.letters):
            is_start = offer.fact.is_a_start
            if is_start or (offer.fact.kind == Kind.DEFINITION and self._relevance.named):
                for _, premise, _ in self._instances.of(offer, wanted):
                    body = body_of(premise.term)
                    named = (e for e in body.parts if isinstance(e, Name | Call) and e.name in self._relevance.named)
                    sides = set(body.parts[:1] if is_start else named)
                    if body.op == "==" and sides & wanted.terms and _gap(body) != _gap(terms[0]):
                        doubts = self._instances.doubts_about(offer.fact, premise.term)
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


def _with_repeats_last(ranked: Sequence[Premise], goal: Term, offers: Sequence[Offer]) -> list[Premise]:
    """For a sum over t: one round of a fact that is there for each t, and the links of a cited chain."""
    summed = {each.index for each in subterms(goal) if isinstance(each, Over)} - goal.free
    quantified = {e.id for e in ranked if isinstance(e.term, Over) and e.term.index in summed}
    cited = {each.fact.id for each in offers if each.is_cited} & quantified
    links = {id for each in ranked if each.id in cited and len(each.steps) > 1 for id in each.steps}

    def is_a_repeat(each: Premise) -> bool:
        is_of_one_round = each.id in quantified and not summed.isdisjoint(each.term.free)
        return each.id in links or is_of_one_round or _rebinds(each.term, goal.free)

    return sorted(ranked, key=is_a_repeat)


def _rebinds(term: Term, indices: frozenset[str]) -> bool:
    """As "for each i" does, before a fact with a sum over i, for a step that is about one i."""
    if not isinstance(term, Over):
        return False
    is_bound_again = any(isinstance(e, Over) and e.index == term.index for e in subterms(term.body))
    return (term.index in indices and is_bound_again) or _rebinds(term.body, indices)


def _guards_of(term: Term) -> list[Term]:
    """But for those about an index that it binds."""
    if isinstance(term, Over) and term.op == "ForAll":
        return [each for each in _guards_of(term.body) if term.index not in each.free]
    return [each.parts[0] for each in term.parts[:-1] if each.op == "not"] if term.op == "or" else []


def _distinct(premises: Iterable[Premise]) -> list[Premise]:
    """Without those that differ from an earlier one only in the name of an index."""
    found: dict[tuple[Term, tuple[str, ...]], Premise] = {}
    for each in premises:
        found.setdefault((_with_plain_indices(each.term), each.needs), each)
    return list(found.values())


def _with_plain_indices(term: Term, depth: int = 0) -> Term:
    def renamed(part: Term) -> Term | None:
        if not isinstance(part, Over):
            return None
        index = Name(f"#{depth}", Type.INT)
        body = _with_plain_indices(substitute(part.body, {part.index: index}), depth + 1)
        return Over(part.op, index.name, body, part.low, part.high)

    return rewrite(term, renamed)


def _is_unstated(offer: Offer, step: Fact) -> bool:
    """It is only mentioned, appealed to, or shown in another case."""
    fact = offer.fact
    is_of_a_case = fact.kind == Kind.STEP and fact.passage is step.passage and offer.is_cited and bool(offer.need)
    return fact.kind == Kind.MENTION or is_of_a_case or (offer.need == fact.id and not offer.is_cited)


def _is_cited_for_its_ends(chain: Fact) -> bool:
    """As a derivation with one label is. Each link of a statement is a conclusion."""
    return len(chain.clause.chain.labels) < 2 and chain.passage.role != Role.RESULT


def _changed(goal: Term) -> list[Term]:
    """The addends that its sides do not share."""
    is_numeric = goal.op in RELATIONS and all(each.type.is_number for each in goal.parts)
    return list(linear_form(goal.parts[0] - goal.parts[1])) if is_numeric else [goal]


@lru_cache(maxsize=4096)
def _gap(relation: Term) -> object:
    if relation.op not in RELATIONS:
        return relation
    return linear_form(
        relation.parts[0] - relation.parts[1] if ">" in relation.op else relation.parts[1] - relation.parts[0]
    )
