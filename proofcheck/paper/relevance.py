"""How much a premise bears on a step, by the terms that they share."""

from __future__ import annotations

from functools import lru_cache

from ..claims.premises import Premise
from ..core.linear import offset
from ..core.terms import Call, Name, Over, Term
from ..core.traverse import subterms
from ..core.types import Type
from ..syntax.conventions import is_parameter
from .facts import Kind, Offer, PaperStep
from .general import terms_in
from .meanings import Meanings
from .source.passages import Role

_COUNTS = ("E", "H", "S", "zeta", "varsigma", "omega")  # with no index: local steps, heterogeneity and compression


class Relevance:
    def __init__(self, meanings: Meanings, step: PaperStep) -> None:
        self._meanings, self._of = meanings, meanings.vocabulary.meanings
        self.named = _named_terms(step, meanings)
        self._known_objects: dict[Term, set[Term]] = {}

    def objects(self, term: Term) -> set[Term]:
        """Its names and calls that are no parameters, and no arguments of other calls."""
        if term not in self._known_objects:
            indices = self._meanings.vocabulary.indices
            self._known_objects[term] = {
                each
                for each in self._meanings.vocabulary.outermost(body_of(term))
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
            and term.name not in self.named
            and (is_parameter(meaning.letter) or is_count or is_coefficient)
            and (not signature or len(signature.parameters) <= meaning.places)
        )

    def worth(
        self, premise: Premise, terms: set[Term], names: frozenset[str], offer: Offer, is_latest: bool, round: int
    ) -> float:
        """0 if it does not bear on the terms. If it is high, its own terms are followed too."""
        term, is_step = premise.term, offer.fact.kind in (Kind.STEP, Kind.MENTION)
        objects, body = self.objects(term), body_of(term)
        share = len(objects & terms) / max(1, len(objects))
        is_link = len(offer.fact.links) < len(offer.fact.clause.chain.signs) and is_step
        if is_trivial(term) or (body.op == "==" and not is_step and self.is_idle(body, terms)):
            return 0
        if isinstance(term, Over) and any(
            isinstance(e, Call) and term.index in e.free and e in terms
            for e in self._meanings.vocabulary.outermost(body)
        ):
            return 0.4 + share + (0.5 - 0.3 * is_link) * is_latest if objects else 0.9  # it is about the terms of a sum
        if body.op == "==" and body.parts[0] in terms and (round < 2 or not premise.needs):
            is_far = body.parts[0].type.is_array or round
            if is_far and goes_back(body, terms) and self.objects(body.parts[1]).isdisjoint(terms):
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
        if is_latest and round == 1 and share >= 0.5 and not is_link and not self.named.isdisjoint(term.free):
            return 1 + share  # a proof may end in a name of its own for what the statement writes out
        if is_latest and not round and not share and not any(map(self.objects, terms)) and len(names & term.free) > 1:
            return 0.8  # a step about parameters alone
        if body.op == "==" and body.parts[1] in terms and (not is_step or offer.fact.clause.chain.is_brace_label):
            return 1 if round or self.named.isdisjoint(body.parts[0].free) else 1.8
        if share == 1:
            return 1.6 - 0.3 * bool(round)
        if share >= (0.7 if round or premise.needs else 0.4):
            return 0.95 * share
        return 0.45 if share and premise.is_stated and not premise.needs and not round else 0

    def is_idle(self, equation: Term, terms: set[Term]) -> bool:
        """The definition of f as the average of the f_i, for a step with no f_i; or a name for an arg min or a list."""
        left, right = equation.parts
        opaque = self._of[right.name].opaque if isinstance(right, Call) and right.type.is_array else ""
        if opaque.lstrip("\\").startswith("arg") or ", dots ," in opaque:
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
        vocabulary = self._meanings.vocabulary
        calls = (each for each in vocabulary.outermost(right) if isinstance(each, Call) and len(each.arguments) > 1)
        summed = [each for each in calls if left.parts[-1] in each.arguments] if is_average and not has_samples else []
        # The step may have those terms without their argument.
        return bool(summed) and not any(
            isinstance(each, Call) and vocabulary.are_spelled_alike(each, summed[0]) for each in terms
        )

    def has_stray_index(self, term: Term, goal: Term) -> bool:
        """As a fact about round t, or about term i, has for a step about the sum over it."""
        others = term.free - goal.free
        is_a_round = any(self._of[each].is_bare and self._of[each].letter in ("t", "k") for each in others)
        return is_a_round or not others.isdisjoint(_bound_in(goal))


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


def is_of_other_rounds(term: Term, goal: Term) -> bool:
    """As one with x(t + 2) is, for a goal that has only the rounds t and t + 1."""
    own = _shifts(goal)
    return any(name in own and not min(own[name]) <= by <= max(own[name]) for name, by in _shifted_names(term))


@lru_cache(maxsize=64)
def _bound_in(goal: Term) -> set[str]:
    return {each.index for each in subterms(goal) if isinstance(each, Over)}


def _shifted_names(term: Term) -> set[tuple[str, int]]:
    """Each index of a sequence that is a name plus a number."""
    indices = (e for each in terms_in(term) if isinstance(each, Call) for e in each.arguments if e.type.is_number)
    return {(name, by) for each in indices for name in each.free & term.free if (by := offset(each, name)) is not None}


@lru_cache(maxsize=64)
def _shifts(goal: Term) -> dict[str, list[int]]:
    found = _shifted_names(goal)
    return {name: [by for other, by in found if other == name] for name, _ in found}


def is_trivial(term: Term) -> bool:
    return (body := body_of(term)).op in ("<=", ">=") and body.parts[0] == body.parts[1]


def goes_back(rule: Term, terms: set[Term]) -> bool:
    """Whether it brings in an earlier term of its own sequence."""
    left = rule.parts[0]
    return rule.parts[1].parts[:1] != left.parts[:1] and any(
        isinstance(each, Call) and each.parts[:1] == left.parts[:1] and each not in terms for each in terms_in(rule)
    )


def body_of(term: Term) -> Term:
    while isinstance(term, Over) or term.op == "or":
        term = term.parts[0] if isinstance(term, Over) else term.parts[-1]
    return term
