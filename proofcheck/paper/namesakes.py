"""What a symbol may stand for by custom. Each such premise is a need."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import product

from ..claims.premises import Premise, names_in
from ..core.terms import ONE, Apply, Call, Name, Over, Term
from ..core.traverse import subterms
from ..core.types import Type
from .cues import RATE
from .general import Occurrence, occurrences
from .notation.vocabulary import Meaning, Vocabulary

_CONSTANT_RATE = re.compile(rf"(?<!non-)(?<!not )\b(?:constant|fixed) {RATE}", re.IGNORECASE)
_UNIT_VECTORS = re.compile(r"\b(?:basis|coordinate|unit vector)", re.IGNORECASE)
_RATES = ("alpha", "eta", "gamma", "h")
_PROBABILITIES, _WEIGHTS = ("p", "q", "pi"), ("w", "omega", "lambda", "alpha")
_AVERAGES = re.compile(r"\b(?:jensen|convex combination|probabilit|weighted average)", re.IGNORECASE)
_ENTRY = re.compile(r"[(\[]\{[^{} ]+(?:[_^]\{.*\})?\}_\{[ijkl ,]+\}")  # as it is spelled
_RISING = re.compile(r"(?<!non-)(?<!non)increasing|non-?decreasing", re.IGNORECASE)
_EXTREME = re.compile(r"_(max|min)$")
_MOST = 6


def by_custom(terms: Sequence[Term], vocabulary: Vocabulary, words: str) -> list[Premise]:
    """`terms` are the goal and its premises, and `words` those of its result and proof."""
    found = dict.fromkeys(each for term in terms for each in occurrences(term))
    of_goal = list(occurrences(terms[0]))
    said = [*_without_arguments(of_goal, list(found), vocabulary)]
    said += _constant_rates(list(found), vocabulary, _scheduled(terms[1:])) if _CONSTANT_RATE.search(words) else []
    said += _unit_vectors(of_goal, vocabulary) if _UNIT_VECTORS.search(words) else []
    said += _weights(terms, of_goal, vocabulary, words)
    said += _extremes(of_goal, vocabulary, () if _RISING.search(words) else _RATES)
    guessed = [Premise(need, term, (need,), is_guessed=True) for term, need in dict(said).items()][:_MOST]
    return [*guessed, *_curvatures(terms, vocabulary)]


def _curvatures(terms: Sequence[Term], vocabulary: Vocabulary) -> Iterator[Premise]:
    """No function is more strongly convex than it is smooth, and kappa is the ratio of the two."""
    of = vocabulary.meanings
    bare = {of[e.name].letter: e for e in names_in(terms) if e.type is Type.REAL and of[e.name].is_bare}
    if "mu" in bare and "L" in bare and bare["mu"].name in terms[0].free:
        order = bare["mu"] <= bare["L"]
        if all(each.free != order.free for each in terms):  # or the paper has its own, or the step is about it
            yield Premise("", order, (str(order),))
    if {"kappa", "mu", "L"} <= bare.keys() and bare["kappa"].name in terms[0].free:
        ratio = Apply("==", bare["kappa"], bare["L"] / bare["mu"])
        has_its_own = any(e.free == ratio.free or (e.op == "==" and bare["kappa"] in e.parts) for e in terms[1:])
        if not has_its_own and bare["kappa"] not in terms[0].parts:
            yield Premise("", ratio, (str(ratio),), is_guessed=True)


def _without_arguments(
    own: Sequence[Occurrence], found: Sequence[Occurrence], vocabulary: Vocabulary
) -> Iterator[tuple[Term, str]]:
    """G_a of the goal beside G_a(x), where that is the only point at which the step takes it."""
    for short in own:
        name = short.term
        if not isinstance(name, Name | Call) or not _has_only_indices(name, vocabulary):
            continue
        indices, bound = name.parts[1:], {each.index for each in short.scope}
        # Of a plain letter, such as x beside x(t), the two often mean different things.
        others = own if vocabulary.meanings[name.name].is_bare else found
        calls = {
            call
            for call, scope in others
            if isinstance(call, Call) and call.type == name.type and vocabulary.are_spelled_alike(name, call)
            if not _has_only_indices(call, vocabulary) and call.arguments[: len(indices)] == indices
            if all(each.index in bound or each.index not in call.free for each in scope)
        }
        is_plain_number = name.type.is_number and vocabulary.meanings[name.name].is_bare
        if len(calls) == 1 and not is_plain_number and name.name not in (call := calls.pop()).free:
            yield _in_scope(Apply("==", name, call), short), f"{name} stands for {call}"


def _has_only_indices(term: Name | Call, vocabulary: Vocabulary) -> bool:
    meaning = vocabulary.meanings[term.name]
    return len(term.parts[1:]) == meaning.places and not meaning.opaque


def _scheduled(premises: Sequence[Term]) -> set[str]:
    """The sequences that are given a value that changes with the round, as in eta_t = eta / sqrt(t)."""
    equations = (e.parts for e in subterms(*premises) if e.op == "==")
    return {
        left.name
        for left, right in equations
        if isinstance(left, Call) and left.name not in right.free and not left.free.isdisjoint(right.free)
    }


def _constant_rates(
    found: Sequence[Occurrence], vocabulary: Vocabulary, scheduled: set[str]
) -> Iterator[tuple[Term, str]]:
    of = vocabulary.meanings
    names = (each.term for each in found if isinstance(each.term, Name) and each.term.type.is_number)
    rates = {of[each.name].letter: each for each in names if of[each.name].is_bare and of[each.name].letter in _RATES}
    for call, each in _with_one_index(found, vocabulary):
        if call.type.is_number and call.name not in scheduled and (letter := of[call.name].letter) in rates:
            yield _in_scope(Apply("==", call, rates[letter]), each), f"the step size {letter} is constant"


def _unit_vectors(found: Sequence[Occurrence], vocabulary: Vocabulary) -> Iterator[tuple[Term, str]]:
    for call, each in _with_one_index(found, vocabulary):
        is_named = vocabulary.meanings[call.name].letter == "e" and call.arguments[0].free <= set("ij")
        if is_named and call.type == Type.VECTOR:
            yield _in_scope(Apply("==", Apply("norm", call), ONE), each), "each e_i is a unit vector"


def _extremes(found: Sequence[Occurrence], vocabulary: Vocabulary, rates: Sequence[str]) -> Iterator[tuple[Term, str]]:
    """L_max bounds each L_i. And the first and last step sizes bound those of a sum, if they do not increase."""
    of = vocabulary.meanings
    for (call, each), (other, scope) in product(_with_one_index(found, vocabulary), found):
        is_namesake = isinstance(other, Name | Call) and of[other.name].letter == of[call.name].letter
        if not is_namesake or call.type is not Type.REAL or other.type is not Type.REAL:
            continue
        if isinstance(other, Name) and (end := _EXTREME.search(other.name)):
            bound = Apply("<=" if end[1] == "max" else ">=", call, other)
            yield _in_scope(bound, each), str(bound)
        is_a_rate = of[call.name].letter in rates and isinstance(other, Call) and other.name == call.name and not scope
        for over in (e for e in each.scope if is_a_rate and call.arguments == (e.variable,)):
            if other.parts[1] in (over.low, over.high):
                bound = Apply("<=" if other.parts[1] == over.low else ">=", call, other)
                yield _in_scope(bound, each), f"the step size {of[call.name].letter} does not increase"


def _weights(
    terms: Sequence[Term], of_goal: Sequence[Occurrence], vocabulary: Vocabulary, words: str
) -> Iterator[tuple[Term, str]]:
    """A factor p_i or W_ij of a sum's terms adds up to 1, unless a formula gives its total."""
    letters = (*_PROBABILITIES, *(_WEIGHTS if _AVERAGES.search(words) else ()))
    totals = (e.body for e in subterms(*terms[1:]) if isinstance(e, Over) and e.op == "Sum")
    known = {each.name for each in totals if isinstance(each, Call)}
    # A mixing weight may stand only in the rule that the step applies.
    mixed = (each for term in terms[1:] for each in occurrences(term) if vocabulary.declared.mixing)
    for found in (*of_goal, *mixed):
        if not isinstance(call := found.term, Call) or call.type is not Type.REAL or call.name in known:
            continue
        own = vocabulary.meanings[call.name]
        is_mixing = _is_a_mixing_weight(own, vocabulary)
        if len(call.arguments) != own.places or not (is_mixing or (own.letter in letters and found in of_goal)):
            continue
        for at, over in enumerate(found.scope):
            others = {each.index for each in found.scope[at + 1 :]} & (over.low.free | over.high.free)
            is_of_nodes = vocabulary.meanings[over.index].letter in ("ijkl" if over.low == ONE else "ij")
            if over.op == "Sum" and over.variable in call.arguments and is_of_nodes and not others:
                total = Apply("==", over.with_parts(call, over.low, over.high), ONE)
                if total != terms[0]:
                    rest = tuple(each for each in found.scope if each is not over)
                    averaged = [*_mixed(call, over, found.scope)] or [_in_scope(total, Occurrence(call, rest))]
                    yield averaged[0], str(total)


def _is_a_mixing_weight(own: Meaning, vocabulary: Vocabulary) -> bool:
    """The entries of W may be written w_ij or [W]_ij."""
    matrices = {own.letter.capitalize()} if own.letter else own.hidden if _ENTRY.fullmatch(own.opaque) else set()
    return own.places > 1 and not vocabulary.declared.mixing.isdisjoint(matrices)


def _mixed(weight: Call, outer: Over, scope: Sequence[Over]) -> Iterator[Term]:
    """If the W_ij add up to 1 over i, then the sum of W_ij x_j over i and j is that of the x_j."""
    inner = scope[-1]
    if scope[-2:] != (outer, inner) or (inner.op, inner.body.op) != ("Sum", "*") or inner.body.parts[0] != weight:
        return
    plain = inner.with_parts(inner.body.parts[1], inner.low, inner.high)
    if outer.index not in plain.free:
        double = outer.with_parts(inner, outer.low, outer.high)
        yield _in_scope(Apply("==", double, plain), Occurrence(weight, tuple(scope[:-2])))


def _with_one_index(found: Sequence[Occurrence], vocabulary: Vocabulary) -> Iterator[tuple[Call, Occurrence]]:
    for each in found:
        if isinstance(call := each.term, Call):
            own = vocabulary.meanings[call.name]
            if len(call.arguments) == own.places == 1 and own.hidden == {own.letter}:
                yield call, each


def _in_scope(term: Term, occurrence: Occurrence) -> Term:
    for over in reversed(occurrence.scope):
        term = Over("ForAll", over.index, term, over.low, over.high) if over.index in term.free else term
    return term
