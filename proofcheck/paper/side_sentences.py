"""Hypotheses in the side file that have words, such as '$f$ is convex' and '$a_t \\le 1$ for all $t$'."""

from __future__ import annotations

import re

from ..errors import BadInput
from .clauses import prose_of
from .facts import Fact, Kind
from .passage_facts import Ids, PassageFacts
from .source.files import Located, TexToken
from .source.passages import Passage, Role, formulas_in

# Another word might limit the hypothesis, and would be passed over.
_KNOWN = """
    a all an and any below bounded by convex each every for function is lipschitz minimises minimizes nondecreasing
    nonincreasing nonnegative on over positive set smooth strongly
"""
_WORDS = frozenset(_KNOWN.split())
_EXAMPLES = r"write it as in '$\eta \le 1/L$', '$a_t \le 1$ for all $t$' or '$f$ is $L$-smooth'"


def has_words(text: str) -> bool:
    """Whether it has a formula between dollar signs, and more."""
    text = text.strip()
    first = next(formulas_in(text, 0, len(text)), None)
    return first is not None and first[0][0] == "$" and (first[0].start(), first[3]) != (0, len(text))


def facts_in(text: str, file: str) -> list[Fact]:
    """It is read as an Assumption environment would be."""
    passage = Passage(Role.ASSUMPTION, f"{file}:1")
    passage.read(Located([TexToken(text, passage.where)]), 0, len(text))
    if unknown := [each for each in re.findall(r"[^\s,.-]+", passage.words.lower()) if each not in _WORDS]:
        raise BadInput(f"the word '{unknown[0]}' is not understood in: {text}", _EXAMPLES)
    if re.search(r"\bfor\s+an?\b", passage.words, re.IGNORECASE):
        raise BadInput(f"'for a' may mean one value or all in: {text}", _EXAMPLES)
    facts = PassageFacts(passage, prose_of(passage), file, Ids(), set()).facts
    facts = [each for each in facts if len(each.links) == 1]
    clauses = [each.clause for each in facts]
    chains = [own for each in clauses for own in (each.chain, *each.guards)]
    if not facts or any(each.qualifier for each in clauses) or any(each.problem for each in chains):
        raise BadInput(f"this is no hypothesis that can be read: {text}", _EXAMPLES)
    for fact in facts:
        fact.id, fact.kind = file, Kind.DEFINITION if fact.kind == Kind.DEFINITION else Kind.HYPOTHESIS
    return facts
