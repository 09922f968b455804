"""The update of gradient descent, where a paper names the method and gives a step no rule that has a gradient."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from ..claims.premises import Premise, names_in
from ..core.linear import shifted
from ..core.terms import Apply, Call, Name, Term
from ..core.traverse import subterms
from ..core.types import Type
from ..syntax.conventions import letter_of
from .cues import RATE
from .notation.atoms import spelled
from .notation.vocabulary import Vocabulary
from .relevance import body_of
from .units import Unit

_OTHER_METHOD = re.compile(
    r"stochastic|\bsgd|project|proxim|accelerat|momentum|nesterov|heavy.ball|mirror|newton|coordinate|ascent|conjugate"
    r"|normali[sz]ed|clipp|adaptive|noisy|inexact|frank|conditional gradient|precondition",
    re.IGNORECASE,
)
_DIRECTIONS = ("d", "p", "Delta")
_RATES = ("eta", "gamma", "tau", "h", "alpha")


def step_sizes_of(unit: Unit, vocabulary: Vocabulary) -> list[str]:
    """The letters that may be its step size. There are none if the result may be about another method."""
    words = " ".join([unit.head.passage.section_id, *(each.passage.words for each in unit.parts)])
    if not vocabulary.declared.has_gradient_descent or _OTHER_METHOD.search(words):
        return []
    return _named_step_sizes(unit) or [each for each in _RATES if each != "alpha" or "strong" not in words]


def by_gradient_descent(
    goal: Term, premises: Sequence[Premise], vocabulary: Vocabulary, letters: Sequence[str]
) -> Iterator[Premise]:
    """`letters` are those that may be the step size."""
    if not letters:
        return
    of, parts = vocabulary.meanings, [each for each in subterms(goal) if each.free <= goal.free]
    rates = [e for e in names_in([goal]) if e.type is Type.REAL and of[e.name].is_bare and of[e.name].letter in letters]
    for slope in (e for e in parts if isinstance(e, Call) and e.name.startswith("grad_") and len(e.arguments) == 1):
        point = slope.arguments[0]
        if len(rates) != 1 or not isinstance(point, Call) or [e.type.is_number for e in point.arguments] != [True]:
            continue
        following = point.with_parts(point.parts[0], shifted(point.arguments[0], 1))
        if following in parts and not any(_sets(each, following) for each in premises):
            rule = Apply("==", following, point - rates[0] * slope)
            need = f"{following} is a step of gradient descent from {point}, of size {rates[0]}"
            yield Premise(need, rule, (need,), is_guessed=True)


def _named_step_sizes(unit: Unit) -> list[str]:
    """The formulas that the words call so."""
    places = (place for part in unit.parts for each in part.prose.sayings for place in each.sentence.places)
    named = (each for each in places if each.chains and re.search(rf"{RATE}(?: of)?$", each.before))
    return [spelled(each.chains[0].sides[0 if len(each.chains[0].signs) < 2 else 1]) for each in named]


def _sets(premise: Premise, point: Term) -> bool:
    """The general rule of a descent method, with a direction d_k that nothing defines, leaves the point open."""
    rule = body_of(premise.term)
    if rule.op != "==" or not rule.parts[0].type.is_array:
        return False
    vectors = {each.name for each in subterms(rule) if isinstance(each, Name | Call) and each.type.is_array}
    directions = {each for each in vectors if letter_of(each) in _DIRECTIONS}
    is_general = len(vectors) == 2 and len(directions) == 1 and rule.parts[0] == point
    return not is_general and (point in subterms(rule) or not directions.isdisjoint(rule.parts[0].free))
