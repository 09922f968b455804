"""Which lines of an algorithm are equations, and which are hypotheses."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from .clauses import Prose
from .descriptions import subjects_of
from .notation.atoms import Atom, Row, walk
from .notation.chains import Chain, is_head
from .notation.vocabulary import EQUALITIES
from .places import Place

_ASSIGNS = (*EQUALITIES, r"\gets", r"\leftarrow")
_OPENS = re.compile(r"\\(?:If|IF|uIf|eIf|lIf|While|WHILE)\b")
_CLOSES = re.compile(r"\\(?:EndIf|ENDIF|EndWhile|ENDWHILE)\b")
_NEW_LINE = re.compile(
    r"\\(?:State|STATE|item|For|FOR|EndFor|ENDFOR|Ensure|ENSURE|Repeat|REPEAT|Until|UNTIL|While|WHILE|KwOut)\w*"
    r"|\\\\|\\;"
)
_INPUT = re.compile(r"require|input|kwin|parameter|initial|given", re.IGNORECASE)
_CONDITIONAL = re.compile(r"\b(?:if|else|otherwise|option|when|unless|or)\b|with prob|\bw\.p", re.IGNORECASE)


def equations_in(prose: Prose) -> set[Chain]:
    """Not a line that is conditional, and none whose left side is assigned again or overwritten."""
    assigned, found = Counter[Row](), list[Chain]()
    for place, is_conditional, _ in _lines(prose):
        for chain in filter(_assigns, place.chains):
            left = chain.sides[0]
            assigned[left] += 1
            is_overwritten = left[0].is_bare or left[0] in walk(chain.sides[1])
            if not (is_conditional or is_overwritten or chain.tails):
                chain.signs[0] = replace(chain.signs[0], text="==")
                found.append(chain)
    return {each for each in found if assigned[each.sides[0]] == 1}


def hypotheses_in(prose: Prose) -> set[Chain]:
    """What it asks of its input, and lines such as g_t in df(x_t), about symbols that no line assigns."""
    lines = list(_lines(prose))
    assigned = {each.sides[0][0] for place, _, _ in lines for each in place.chains if _assigns(each)}
    return {
        chain
        for place, is_conditional, is_input in lines
        for chain in place.chains
        if not is_conditional and chain.sides[0] and chain.sides[0][0] not in assigned and not chain.is_about_an_index
        if is_input or (set(chain.ops) <= {"in"} and not chain.sides[0][0].is_bare)
    }


def inputs_in(prose: Prose) -> Iterator[Atom]:
    lines = list(_lines(prose))
    assigned = {each.sides[0][0] for place, _, _ in lines for each in place.chains if _assigns(each)}
    chains = (chain for place, _, is_input in lines if is_input for chain in place.chains if "~" not in chain.ops)
    return (each for chain in chains for each in subjects_of(chain) if each not in assigned)


def _assigns(chain: Chain) -> bool:
    return bool(chain.ops) and chain.ops[0] in _ASSIGNS and is_head(chain.sides[0])


def _lines(prose: Prose) -> Iterator[tuple[Place, bool, bool]]:
    """Each formula, with whether its line is conditional, and whether it lists the input."""
    places = [place for each in prose.sayings for place in each.sentence.places]
    afters = [*(each.formula.before for each in places[1:]), places[-1].after] if places else []
    depth, is_input = 0, False
    for place, after in zip(places, afters, strict=True):
        before = place.formula.before
        depth = max(0, depth + len(_OPENS.findall(before)) - len(_CLOSES.findall(before)))
        *ended, start = _NEW_LINE.split(before)
        is_input = bool(_INPUT.search(start)) or (is_input and not ended)
        yield place, bool(depth or _CONDITIONAL.search(f"{start} {_NEW_LINE.split(after)[0]}")), is_input
