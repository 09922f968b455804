"""What a paper's source holds and the paper does not print, such as comments. A page must show none of it."""

from __future__ import annotations

import re
from collections import defaultdict

from ...paper.source.files import Located

_WORD = re.compile(r"\\[a-zA-Z@]+|\\.|([^\W\d_]{2,}|\d{3,})")
_BEFORE_A_COMMENT = re.compile(r"(?:\\.|[^\\%])*+\\?")


def uncommented(line: str) -> str:
    return found[0] if (found := _BEFORE_A_COMMENT.match(line)) else ""


class PrintedWords:
    def __init__(self, located: Located) -> None:
        self._words: dict[str, set[str]] = defaultdict(set)
        for each in _WORD.finditer(located.text):
            self._words[located.where(each.start())].add(each[0])

    def cover(self, line: str, where: str) -> bool:
        """Whether all the words of this line of the source are printed from it."""
        is_commented = bool(line[len(uncommented(line)) :].strip("% \t\r\n"))
        return not is_commented and self._words[where].issuperset(filter(None, _WORD.findall(line)))
