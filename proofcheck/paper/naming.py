"""Relations that introduce a name and assert nothing, by the words around them."""

from __future__ import annotations

import re
from collections.abc import Sequence, Set
from itertools import takewhile

from .cues import RATE
from .notation.atoms import letters_in, spelled, walk
from .notation.chains import Chain, is_head
from .notation.usage import INDEX_LETTERS, Letter, letter
from .places import Place

_OF_A_FUNCTION = re.compile(
    r"is (?:(?:also|not|strictly|strongly) )?(?:convex|concave|affine|linear|smooth|continuous|differentiable"
    r"|monotone|(?:non-?)?(?:in|de)creasing)\b"
)
_GIVEN_BY = re.compile(r"\ban? (?:[\w-]+ ){0,2}(?:function|map),? given by$")


def describes_a_function(place: Place, chain: Chain) -> bool:
    """As in "g(x) = f(Ax) is convex" and "a map given by g(x) = ...". With a g that is not new, it is asserted."""
    left, used = chain.sides[0], letters_in(chain.sides[-1])
    if chain.ops != ["=="] or len(left) != 2 or not is_head(left) or left[0].text.endswith("_prime"):
        return False
    is_general = all(each.is_bare and each.letters <= used for each in left[1].inside)
    return is_general and bool(_OF_A_FUNCTION.match(place.after) or _GIVEN_BY.search(place.before))


def is_described(place: Place, chain: Chain) -> bool:
    """As in "v_k = x_k - x_{k-1} is the velocity"."""
    is_named = chain.ops == ["=="] and len(chain.sides[0]) == 1 and not chain.sides[0][0].is_bare
    return is_named and not chain.is_simple and bool(re.match(r"(?:is|denotes|represents) the ", place.after))


def explains_a_name(condition: Chain, chain: Chain) -> bool:
    """As "where R = ..." does inside a display, beside which no other case stands."""
    if condition.ops not in (["=="], [":="]) or condition.is_simple or len(name := condition.sides[0]) != 1:
        return False
    before = chain.formula.text[: name[0].start]
    is_the_only_one = len(re.findall(r"\bwhere\b", chain.formula.text)) == 1
    is_named = name[0].is_bare and name[0].text not in INDEX_LETTERS | letters_in(condition.sides[1])
    is_the_only_one &= not re.search(r"(?<![\\a-zA-Z])[a-zA-Z]+ +where", before)  # as in "in the case where"
    return is_named and is_the_only_one and bool(re.search(r"\bwhere\b(?:\\[a-z]+|\W)*$", before))


def is_a_caption(brace: Chain, chains: Sequence[Chain], seen: Set[Letter]) -> bool:
    """Whether a name under a brace only describes it, as "const" under two braces and f(y) for a known f do."""
    if not brace.signs or brace.signs[0].start != brace.signs[0].end or len(brace.sides) != 2:
        return False  # the author wrote the sign
    body, (name, *arguments) = brace.sides
    braces = (each for each in chains if each.is_brace_label and each.formula is brace.formula)
    if any(
        spelled(each.sides[-1]) == spelled(brace.sides[1]) and spelled(each.sides[0]) != spelled(body)
        for each in braces
    ):
        return True
    if name.text.islower() and letters_in((*name.sub, *name.sup)) & INDEX_LETTERS:
        return letter(name) in seen  # an iterate, which has its own rule
    if not arguments:
        return False
    before = (atom for each in takewhile(lambda e: e is not brace, chains) for row in each.rows for atom in walk(row))
    is_known = letter(name) in seen or letter(name) in map(letter, before)
    # R(T) is the value at the one horizon, on which the step size may depend.
    return is_known or any(map(str.isupper, letters_in(arguments)))


def is_a_range_of_a_rate(place: Place, chain: Chain) -> bool:
    """As in "with a step size eta > 0" and "where eta > 0 is the step size"."""
    is_named = re.search(rf"{RATE}$", place.before) or re.match(rf"(?:is|are) (?:[\w-]+ ){{0,3}}?{RATE}", place.after)
    return bool(is_named) and chain.is_simple and chain.ops in ([">"], ["in"]) and not place.formula.is_displayed
