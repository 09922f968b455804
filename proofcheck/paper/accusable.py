"""Whether a step that fails can be a slip at all, by where it stands and how it is put."""

from __future__ import annotations

import re

from ..read.latex.nodes import NAMES
from ..syntax.conventions import is_parameter
from .clauses import Use
from .facts import Fact, PaperStep
from .notation.atoms import Row, spelled, walk
from .notation.chains import is_dots
from .notation.usage import INDEX_LETTERS, bound_by
from .notation.vocabulary import ORDERS
from .source.passages import Role

# A chain that is shown to be absurd ends in a relation that is false on purpose.
_ABSURD = re.compile(r"contradict|absurd|impossible", re.IGNORECASE)
_MUST = re.compile(r"\bmust\b")  # which may deny what was supposed
_WISHED = re.compile(r"\bчтобы\b")  # "in order that"
_OPTIMAL = re.compile(r"(?:min|max)imi[sz](?:er|es)|optim(?:al|um)|attain|achiev|solution|saddle|best", re.IGNORECASE)
_INDUCTION = re.compile(r"induct|for some|(?:true|holds|valid) for", re.IGNORECASE)
_EXTREMES = ("Min", "Max", "inf", "sup")
# A bound that only the words give.
_SMALL = re.compile(
    r"\b(?:sufficiently (?:small|large)|(?:small|large) (?:enough|step|learning))"
    r"|\b(?:is|are) (?:below|less than|smaller than|at most) one\b|\bdeterministic case",
    re.IGNORECASE,
)


def may_be_accused(step: PaperStep) -> bool:
    fact, words = step.fact, step.fact.saying.sentence.words
    if fact.clause.use == Use.AIM or _ABSURD.search(words) or _WISHED.search(words):
        return False
    if _MUST.search(words) and any(each.fact.clause.use == Use.SUPPOSITION for each in step.offers):
        return False
    if _SMALL.search(words) and any(is_parameter(each) or each in INDEX_LETTERS for each in fact.letters):
        return False
    if is_dots(fact.clause.chain.sides[fact.links.start]):
        return False  # the link before the dots says the same
    if _is_the_induction_hypothesis(fact) or _rests_on_an_unread_modulus(fact) or _is_another_item(step):
        return False
    return not (_may_be_optimal(fact) or _is_a_remark(fact) or _gives_a_value(fact) or _is_the_other_case(step))


def _is_the_induction_hypothesis(step: Fact) -> bool:
    """Whether it starts as its result does, in a sentence that supposes this for some index."""
    chain, stated = step.clause.chain, step.passage.proves.formulas if step.passage.proves else []
    start = chain.formula.text[chain.span(0).start : chain.signs[0].end] if chain.signs else ""
    is_repeated = len(chain.signs) == 1 and any(_unspaced(each.text).startswith(_unspaced(start)) for each in stated)
    return is_repeated and bool(_INDUCTION.search(step.saying.sentence.words))


def _rests_on_an_unread_modulus(step: Fact) -> bool:
    """As one does "by the 1/lambda-strong convexity of M". A single letter is read."""
    moduli = (each for each in step.saying.sentence.places if re.match(r"\W*strong convexity", each.after))
    return any(len(list(walk(row))) > 1 for each in moduli for chain in each.chains for row in chain.rows)


def _unspaced(latex: str) -> str:
    return re.sub(r"\s|&|(?<=\\[lg]e)q", "", latex)


def _may_be_optimal(step: Fact) -> bool:
    """Whether the variable of an extreme also stands alone, in a result that speaks of a point which attains one."""
    extremes = (e for side in step.clause.chain.sides_of(step.links) for e in walk(side) if e.text in _EXTREMES)
    variables = set[str]().union(*map(bound_by, extremes)) - INDEX_LETTERS
    passages = filter(None, (step.passage, step.passage.proves))
    return bool(variables & step.free_letters) and any(_OPTIMAL.search(each.words) for each in passages)


def _is_a_remark(step: Fact) -> bool:
    chain, role = step.clause.chain, step.passage.role
    if chain.is_simple and not chain.formula.is_displayed and role != Role.RESULT:
        return True
    # Outside a proof, "L = ... <= ..." may give an old letter a new meaning.
    is_lettered = len(chain.sides[0]) == 1 and chain.sides[0][0].is_bare and chain.sides[0][0].kind in NAMES
    is_renamed = is_lettered and chain.ops[0] == "==" and not step.links.start
    # A lone equation there may also set out a method, or a condition on it.
    is_lone = chain.ops == ["=="] and not chain.arrow
    is_set_out = is_lone and (_sets_the_next(chain.sides[0]) or spelled(chain.sides[1]) == "0")
    return role == Role.TEXT and (is_renamed or is_set_out)


def _gives_a_value(step: Fact) -> bool:
    """Remarks and examples use a letter anew for each case that they mention."""
    chain, left = step.clause.chain, step.clause.chain.sides[step.links.start]
    left = left[1].inside if len(left) == 2 and left[0].text == "E" and left[1].bracket else left
    is_passing = chain.is_simple or not chain.formula.is_displayed
    return step.passage.role == Role.ASIDE and is_passing and len(left) == 1 and left[0].kind in NAMES


def _is_the_other_case(step: PaperStep) -> bool:
    """Whether its own passage has ordered the same two sides in another chain. Nobody reverses that by a slip."""

    def sides(fact: Fact) -> set[Row]:
        chain = fact.clause.chain
        is_order = len(fact.links) == 1 and not fact.clause.property and bool(chain.signs)
        is_order = is_order and chain.ops[fact.links.start] in ORDERS
        return set(chain.sides[fact.links.start : fact.links.stop + 1]) if is_order else set()

    own, passages = sides(step.fact), (step.fact.passage, step.fact.passage.proves)
    others = (each.fact for each in step.offers if each.fact.clause.chain is not step.fact.clause.chain)
    return bool(own) and any(each.passage in passages and sides(each) == own for each in others)


def _is_another_item(step: PaperStep) -> bool:
    """Whether an earlier item of its list has the same left side. The items are then alternatives."""
    fact, left = step.fact, step.fact.clause.chain.sides[0]
    items = (e.fact for e in step.offers if e.fact.passage is fact.passage and e.fact.saying.sentence.is_item)
    others = (each for each in items if each.saying is not fact.saying)
    return fact.saying.sentence.is_item and any(each.clause.chain.sides[0] == left for each in others)


def _sets_the_next(side: Row) -> bool:
    """As x_{t+1} does."""
    return len(side) == 1 and side[0].kind in NAMES and "+ 1" in spelled((*side[0].sub, *side[0].sup))
