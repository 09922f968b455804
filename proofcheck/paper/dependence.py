"""Whether the formula of a function shows all the ways in which it depends on its variable."""

from __future__ import annotations

import re
from collections.abc import Sequence

from ..claims.premises import names_in
from ..core.terms import Call, Term
from ..core.traverse import subterms
from .cues import Cue
from .facts import Fact, Kind, Offer
from .meanings import Meanings
from .notation.atoms import letters_in

_DEPENDS = re.compile(
    r"(?<!not )\bdepend(?:s|ing|ent)?\b|… +(?:is|are|be) (?:a |the )?(?:\w+ )?(?:functions? of|solution|projection)"
    r"|\b(?:solves|implicit)",
    re.IGNORECASE,
)
_CURVED = re.compile(r"riemannian|manifold", re.IGNORECASE)
_ELSEWHERE = re.compile(r"\bdepends on|\bis a function of", re.IGNORECASE)  # in its passage


def is_explicit(definition: Fact, offers: Sequence[Offer], meanings: Meanings) -> bool:
    """It is not in g(p) = p q, where q = 1 - p. The chain rule would then take q for a constant."""
    facts = [each.fact for each in offers if each.fact is not definition]
    primed = f"{definition.defined[0].text}_prime"
    if any(each.kind == Kind.DEFINITION and each.defined[0].text == primed for each in facts):
        return False
    if _CURVED.search(definition.passage.words):
        return False
    of, terms = meanings.vocabulary.meanings, meanings.link(definition).terms
    own, others = _names(definition, meanings)
    variables = [each for each in names_in(terms) if each.name in own]
    if others and (_DEPENDS.search(definition.saying.sentence.words) or _ELSEWHERE.search(definition.passage.words)):
        return False
    moving = {name.removesuffix("_dot") for name, _ in meanings.vocabulary.usage.alone if name.endswith("_dot")}
    if any(each.type.is_number for each in variables) and any(of[each].letter in moving for each in others):
        return False
    return not is_tied(definition, offers, meanings)


def is_tied(definition: Fact, offers: Sequence[Offer], meanings: Meanings) -> bool:
    """Whether an equation in force ties another name of its formula to its variable."""
    facts, of = [each.fact for each in offers if each.fact is not definition], meanings.vocabulary.meanings
    own, others = _names(definition, meanings)
    ties = [(each, e) for each in facts if _may_tie(each, definition) for e in meanings.link(each).terms]
    tied = set(own)
    for _ in ties:
        count = len(tied)
        for fact, equation in (each for each in ties if each[1].op == "==" and each[1].free & tied):
            head = {e for e in equation.free if fact.defined and of[e].letter == fact.defined[0].text}
            tied |= (head if head and not head & tied else equation.free) - _applied_to(tied, equation)
        if len(tied) == count:
            break
    return not tied.isdisjoint(others)


def _names(definition: Fact, meanings: Meanings) -> tuple[set[str], set[str]]:
    """Its variables, and the other names on which they may bear."""
    of, terms = meanings.vocabulary.meanings, meanings.link(definition).terms
    letters, names = letters_in(definition.defined[1].inside), names_in(terms)
    own = {e.name for e in names if of[e.name].letter in letters and of[e.name].is_bare and not e.type.signature}
    return own, {each.name for each in names if not each.type.is_whole} - own - _applied_to(own, terms[0])


def _may_tie(fact: Fact, definition: Fact) -> bool:
    """Another function has a variable of its own, and a step such as g'(p) = 0 is about one value."""
    is_said = fact.kind != Kind.STEP or fact.saying is definition.saying or fact.clause.cue == Cue.WHERE
    is_a_function = fact.kind == Kind.DEFINITION and len(fact.defined) == 2
    return is_said and not is_a_function and not fact.clause.property


def _applied_to(names: set[str], term: Term) -> set[str]:
    """The functions that take them as arguments, and so hide nothing."""
    return {e.name for e in subterms(term) if isinstance(e, Call) and any(names & a.free for a in e.arguments)}
