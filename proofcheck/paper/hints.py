"""Facts that a step's own words point to, as in "by convexity". Each is only a condition."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise, zip_longest

from ..read.latex.nodes import NAMES
from .clauses import Clause, Use
from .descriptions import Property
from .facts import Fact, Kind, Offer, PaperStep, latest_sides
from .notation.atoms import Atom, rows_in, spelled, split, walk, written
from .notation.usage import form_of

_OBJECTIVES = ("f", "F", "L", "L_cal", "ell", "Phi")
_LEAST = ("*", "inf", "Min", "min", "opt")
_POINTS = ("x", "w", "theta")
_BECAUSE = r"\b(?:by|because|since|using|from|due to)\b[^.,;:]{0,30}?"
_PROPERTIES = {
    "convex": (r"convex|jensen|(?<!не)выпукл", ()),
    "strongly convex": (r"strong(?:ly)?[- ]convex|сильн\w+[- ]выпукл", ("mu", "alpha", "m", "lambda")),
    "smooth": (r"smooth|descent lemma|lipschitz\W+(?:\w+ ){0,3}gradient|(?<!не)гладк", ("L", "beta")),
}


def hinted(step: PaperStep, all_words: str, divergences: Mapping[str, Atom]) -> Iterator[Offer]:
    """`all_words` are those of its whole result and proof."""
    fact, chain = step.fact, step.fact.clause.chain
    words = f"{fact.saying.sentence.words} {chain.formula.text}"
    rows = [row for side in chain.sides for row in rows_in(side)]
    functions = _differentiated(rows)
    calls = [(a, b) for row in rows for a, b in pairwise(row) if a.kind in NAMES and b.bracket == "("]
    has_both = sum(a.text in functions for a, _ in calls) > sum(a.text == "grad" for row in rows for a in row) > 0
    functions = functions or {a.text: a for a, _ in calls if a.text in _OBJECTIVES}
    measured = (_function_of(a, divergences) for a, _ in calls if "regman" in all_words or divergences)
    functions = {each.text: each for each in measured if each} | functions
    atoms = [each for side in chain.sides for each in walk(side) if each.kind == "LETTER"]
    stated = {
        (e.name, e.function.text, spelled(e.constant)) for each in step.offers if (e := each.fact.clause.property)
    }
    is_negated = "concave" in all_words or any(
        e.formula.text.lstrip().startswith("-") for e in fact.saying.sentence.places
    )
    for name, (pattern, letters) in _PROPERTIES.items():
        letter = next((each for each in letters if any(atom.text == each for atom in atoms)), "")
        constants = {spelled([own := replace(each, sup=())]): own for each in atoms if each.text == letter}
        is_near = bool(re.search(pattern, words, re.IGNORECASE))
        # A step with the function's value, its gradient and the constant may use what its proof names elsewhere.
        is_named = is_near or (has_both and bool(letters) and bool(re.search(pattern, all_words, re.IGNORECASE)))
        for function in functions.values() if is_named and not is_negated else ():
            if (name, function.text, "".join(constants)) not in stated and (not letters or len(constants) == 1):
                is_guessed = not is_near or (name == "convex" and not re.search("convex|выпукл", words.lower()))
                is_reason = bool(re.search(_BECAUSE + f"(?:{pattern})", words, re.IGNORECASE)) and not is_guessed
                offer = offer_of(fact, Property(name, function, tuple(constants.values())), is_guessed)
                yield replace(offer, is_cited=is_reason)
    for head, bracket in calls if "regman" in all_words or divergences else ():
        if (psi := _function_of(head, divergences)) and len(split(bracket.inside, "COMMA")) == 2:
            offer = offer_of(fact, Property("bregman", psi, (head,)), is_guessed=head.text not in divergences)
            yield offer if offer.is_guessed else replace(offer, need="")
    starred = list(filter(_is_starred, atoms))
    earlier = [row for side in latest_sides(step.offers) for row in rows_in(side)]
    curved = {function for name, function, _ in stated if name in ("smooth", "strongly convex")}
    sloped = {a.text: a for a, b in calls if a.text in curved and _is_a_best_point(b)}
    sloped |= _differentiated(earlier) | functions
    best = [each for each in starred if each.text not in (*_OBJECTIVES, *sloped)]
    for function in (each for each in sloped.values() if best and not each.sub):
        yield offer_of(fact, Property("stationary", function, (best[0],)))
    for function, bracket in () if "maxim" in all_words else calls:
        if function.text in _OBJECTIVES and not function.sub and bracket.inside in [(each,) for each in starred]:
            yield offer_of(fact, Property("minimal", replace(function, sup=()), bracket.inside), is_guessed=True)
    if "maxim" not in all_words:
        objectives = {a: None for a, _ in calls if a.text in _OBJECTIVES}
        yield from _of_least_values(step, objectives)
        yield from _of_best_points(step, objectives, _uncalled([*rows, *earlier]))


def _function_of(divergence: Atom, divergences: Mapping[str, Atom]) -> Atom | None:
    """The h of D_h."""
    is_named = divergence.text in ("D", "B") and len(divergence.sub) == 1 and divergence.sub[0].kind in NAMES
    return divergences.get(divergence.text, divergence.sub[0] if is_named else None)


def _differentiated(rows: Iterable[Sequence[Atom]]) -> dict[str, Atom]:
    return {b.text: b for row in rows for a, b in pairwise(row) if a.text == "grad" and b.kind in NAMES}


def _uncalled(rows: Iterable[Sequence[Atom]]) -> list[Atom]:
    return [a for row in rows for a, b in zip_longest(row, row[1:]) if not (b and b.bracket == "(")]


def _is_starred(atom: Atom) -> bool:
    return "*" in (spelled(atom.sup), spelled(atom.sub))


def _of_best_points(step: PaperStep, functions: Iterable[Atom], values: Sequence[Atom]) -> Iterator[Offer]:
    """That f^* is f(x^*), where the values of the step and of the latest ones before it have both."""
    points = {each for each in values if each.text in _POINTS and _is_least_of(each, Atom(each.kind, each.text))}
    for function in functions if len(points) == 1 else ():
        if least := next((each for each in values if _is_least_of(each, function)), None):
            yield offer_of(step.fact, Property("attained", function, (least,), mean=tuple(points)))


def _of_least_values(step: PaperStep, functions: Iterable[Atom]) -> Iterator[Offer]:
    """That an unexplained f^* is a lower bound, and what that gives for the gradient of a smooth f."""
    named = (e.fact for e in step.offers if e.fact.kind == Kind.DEFINITION and e.fact.head[0] in step.fact.letters)
    rows = [row for each in (step.fact, *named) for side in each.clause.chain.sides for row in rows_in(side)]
    values = _uncalled(rows)
    slopes = {
        b
        for side in step.fact.clause.chain.sides
        for row in rows_in(side)
        for a, b in pairwise(row)
        if a.text == "grad"
    }
    stated = [own for each in step.offers if (own := each.fact.clause.property) and each.need in ("", str(own))]
    for function in functions:
        named_ones = [(each,) for each in values if _is_least_of(each, function)]
        at_best = [(a, b) for row in rows for a, b in pairwise(row) if a == function and _is_a_best_point(b)]
        if not (least := next(iter((*named_ones, *at_best)), ())):
            continue
        bound = Property("bounded below", function, least)
        yield from [] if bound in stated or not named_ones else [offer_of(step.fact, bound, is_guessed=True)]
        for each in (e for e in stated if e.name == "smooth" and not (e.domain or e.sample) and function in slopes):
            is_alike = form_of(each.function) == form_of(function) and not any(a.sub for a in each.constant)
            if each.function == function or is_alike:
                offer = offer_of(step.fact, Property("self-bounded", function, each.constant, estimate=least))
                yield replace(offer, need=f"{replace(each, function=function)}, and {bound}")
        for each in (
            e for e in stated if e.name == "strongly convex" and e.function == function and function in slopes
        ):
            if not (each.domain or each.sample):
                offer = offer_of(step.fact, replace(each, name="dominated by its gradient", estimate=least))
                yield replace(offer, need=f"{each}, and its infimum is {written(least)}")


def _is_a_best_point(bracket: Atom) -> bool:
    """As in f(x^*)."""
    inside = bracket.inside if bracket.bracket == "(" and bracket.is_bare else ()
    return len(inside) == 1 and _is_starred(inside[0])


def _is_least_of(value: Atom, function: Atom) -> bool:
    is_above = spelled(value.sup) in _LEAST and replace(value, sup=()) == function
    return is_above or (spelled(value.sub) in _LEAST and replace(value, sub=()) == function)


def offer_of(step: Fact, found: Property, is_guessed: bool = False) -> Offer:
    """With the property itself as its need."""
    clause = Clause(step.clause.chain, Use.HYPOTHESIS, property=found)
    fact = Fact(str(found), Kind.HYPOTHESIS, clause, range(1), step.passage, step.saying)
    return Offer(fact, fact.printed, is_guessed=is_guessed)
