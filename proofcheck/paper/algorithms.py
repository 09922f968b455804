"""Which lines of an algorithm are equations."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import replace

from .clauses import Prose
from .facts import is_head
from .notation.atoms import Row, walk
from .notation.chains import Chain
from .notation.vocabulary import EQUALITIES

_ASSIGNS = (*EQUALITIES, r"\gets", r"\leftarrow")
_OPENS = re.compile(r"\\(?:If|IF|uIf|eIf|lIf|While|WHILE)\b")
_CLOSES = re.compile(r"\\(?:EndIf|ENDIF|EndWhile|ENDWHILE)\b")
_NEW_LINE = re.compile(r"\\(?:State|STATE|item|For|FOR|EndFor|ENDFOR)\w*|\\\\|\\;")
_CONDITIONAL = re.compile(r"\b(?:if|else|otherwise|option|when|unless|or)\b|with prob|\bw\.p", re.IGNORECASE)


def equations_in(prose: Prose) -> set[Chain]:
    """Not a line that is conditional, and none whose left side is assigned again or overwritten."""
    places = [place for each in prose.sayings for place in each.sentence.places]
    afters = [*(each.formula.before for each in places[1:]), places[-1].after] if places else []
    assigned: Counter[Row] = Counter()
    found, depth = list[Chain](), 0
    for place, after in zip(places, afters, strict=True):
        before = place.formula.before
        depth = max(0, depth + len(_OPENS.findall(before)) - len(_CLOSES.findall(before)))
        line = f"{_NEW_LINE.split(before)[-1]} {_NEW_LINE.split(after)[0]}"
        for chain in (
            each for each in place.chains if each.ops[:1] and each.ops[0] in _ASSIGNS and is_head(each.sides[0])
        ):
            left = chain.sides[0]
            assigned[left] += 1
            is_overwritten = left[0].is_bare or left[0] in walk(chain.sides[1])
            if not (depth or is_overwritten or chain.tails or _CONDITIONAL.search(line)):
                chain.signs[0] = replace(chain.signs[0], text="==")
                found.append(chain)
    return {each for each in found if assigned[each.sides[0]] == 1}
