"""The points at which a fact is stated, though the authors may mean it for any, and use it at others."""

from __future__ import annotations

from ..claims.premises import names_in
from ..core.types import Type
from .facts import Fact, Kind, Offer
from .meanings import Meanings
from .notation.atoms import letters_in
from .notation.operators import is_space
from .source.passages import Role

_SAMPLES = frozenset(("xi", "zeta"))


def loose_letters(offer: Offer, step: Fact, meanings: Meanings, is_recent: bool) -> frozenset[str]:
    """The w of g(w) = ..., the sample in a bound on a mean, and the points of an earlier step.

    Of a step that is not cited, only those that this one lacks. Within a chain a point stays the same.
    """
    fact, of = offer.fact, meanings.vocabulary.meanings
    if fact.kind in (Kind.DEFINITION, Kind.SUPPOSITION) or fact.clause.property or fact is step:
        return frozenset()
    chain, found = fact.clause.chain, set[str]()
    if len(fact.defined) == 2 and chain.ops[fact.links.start] == "==" and fact.defined == chain.sides[fact.links.start]:
        found |= letters_in(fact.defined[1].inside) & letters_in(chain.sides[fact.links.start + 1])
    if fact.kind == Kind.HYPOTHESIS and any(of[e].is_mean for term in meanings.link(fact).terms for e in term.free):
        found |= fact.letters & _SAMPLES
    is_borrowed = (fact.kind == Kind.STEP and offer.is_cited) or fact.passage.role == Role.DEFINITION
    if (is_borrowed or (fact.kind == Kind.STEP and is_recent)) and chain is not step.clause.chain:
        own = (of[each.name] for each in names_in(meanings.link(fact).terms) if each.type == Type.VECTOR)
        points = {each.letter for each in own if each.is_bare and not each.opaque}
        found |= points if is_borrowed else points - step.letters
    named = (each for each in fact.under if each.defined and not is_space(each.clause.chain.sides[-1]))
    settled = (each.defined[0] for each in named if not each.defined[1:])
    given = {each.text for each in settled if each.is_bare} | meanings.randomness.constants.inputs
    # What a result assumes of one point, it does not assume of all.
    assumed = (e for e in fact.under if e.kind == Kind.HYPOTHESIS and e.passage.role == Role.RESULT)
    terms = (t for e in assumed if found and not e.clause.general for t in meanings.link(e).terms)
    names = names_in(list(terms)) if fact.kind == Kind.STEP else ()
    given |= {of[e.name].letter for e in names if e.type == Type.VECTOR and of[e.name].is_bare}
    return frozenset(found - given - meanings.vocabulary.indices)
