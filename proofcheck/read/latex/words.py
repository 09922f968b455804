"""Letters that stand together: a product, a name, a function or a word of prose."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Container, Iterator, Sequence, Set
from itertools import pairwise

from .nodes import NAMES, Node
from .spellings import BEFORE_A_BRACKET, OF_ONE_MATRIX, OPERATORS, PHRASES, WORDS

_HIDDEN_FUNCTION = re.compile("log|exp|max|min|sin|cos|sqrt")
_LONGEST_PHRASE = 2
_NUMERALS = ("II", "III", "IV", "ii", "iii")  # that label the terms of a sum


def letters(first: Node, queue: deque[Node], names: Container[str]) -> list[Node]:
    run = [first]
    while queue and queue[0].start == run[-1].end and queue[0].text.isascii() and queue[0].text.isalpha():
        run.append(queue.popleft())
    word, span = "".join(each.text for each in run), (first.start, run[-1].end)
    if len(word) > 1 and word in names:
        if all(each in names for each in word):
            return [Node("UNKNOWN", f"{word}, which may be one name or a product,", *span)]
        return [Node("WORD", word, *span)]
    if word in OPERATORS:
        return [Node("OPERATOR", OPERATORS[word], *span)]
    if _may_be_a_word(word) and not all(each in names for each in word):
        return [Node("WORD", word, *span)]
    return [Node("LETTER", each.text, each.start, each.end) for each in run]


def _may_be_a_word(word: str) -> bool:
    is_alphabetical = all(one < other for one, other in pairwise(word))  # as in abcd
    is_wordlike = re.fullmatch("[A-Za-z]+[a-z]{3}", word) and re.search("[aeiouy]", word) and not is_alphabetical
    is_syllable = re.fullmatch("[b-df-hj-np-tv][aeiou][b-df-hj-np-t]", word)  # as tol and reg are
    return bool(word in WORDS or word in _NUMERALS or is_wordlike or is_syllable or _HIDDEN_FUNCTION.search(word))


def upright(group: Node, is_operator: bool, names: Container[str]) -> Node | None:
    """The one word in \\mathrm or its kin, if that is all that it holds."""
    word = "".join("_" if each.text == r"\_" else each.text or "?" for each in group.parts)
    if not re.fullmatch(r"[A-Za-z]\w*", word, re.ASCII) or any(each.text == "_" for each in group.parts):
        return None
    kind, text = "WORD" if is_operator or word == "d" else "LETTER", word
    if word not in names:
        if word in OPERATORS or word in ("E", "P"):
            kind, text = "OPERATOR", OPERATORS.get(word, word)
        elif word in PHRASES:
            kind, _, text = PHRASES[word].partition(" ")
    return (
        Node("MARK", "transpose", group.start, group.end) if word == "T" else Node(kind, text, group.start, group.end)
    )


def words(group: Node, text: str, names: Container[str]) -> Iterator[Node]:
    """What \\text holds."""
    text, span = re.sub(r"\\[ ,;!]|~|\\q?quad", " ", text), (group.start, group.end)
    bare = "_".join(text.split())
    if bare in names or (bare in OPERATORS and bare not in PHRASES):
        yield Node("WORD", bare, *span) if bare in names else Node("OPERATOR", OPERATORS[bare], *span)
        return
    pending, found = re.findall(r"[^\s.]+", text.lower().replace(",", " , ")), []
    while pending:
        phrases = (" ".join(pending[:length]) for length in range(_LONGEST_PHRASE, 0, -1))
        if (phrase := next((each for each in phrases if each in PHRASES or each == ","), None)) is None:
            is_word = text.isascii() and text.isalnum()
            yield Node("MARK", "transpose", *span) if text == "T" else Node("WORD" if is_word else "PROSE", text, *span)
            return
        kind, _, meaning = PHRASES.get(phrase, "COMMA ,").partition(" ")
        found += [Node(kind, meaning, *span)] if kind else []
        del pending[: len(phrase.split())]
    yield from found


def blackboard(node: Node, letter: str, scripts: str) -> Node:
    operators = {"E": "E", "P": "P", "V": "Var", "1": "indicator", "I": "indicator"}
    if letter in operators:
        return Node("OPERATOR", operators[letter], node.start, node.end)
    if letter in ("R", "N", "Z"):
        return Node("SET", letter + scripts, node.start, node.end)
    return Node("UNKNOWN", rf"\mathbb{{{letter}}}", node.start, node.end)


def with_calls(tokens: Sequence[Node], names: Set[str]) -> list[Node]:
    """A word such as sgn is a built-in function before a bracket, unless the claim uses any spelling of it."""
    taken = {op for word, op in BEFORE_A_BRACKET.items() if word in names}
    found = list(tokens)
    for at, (word, following) in enumerate(pairwise(tokens)):
        op = BEFORE_A_BRACKET.get(word.text.removeprefix("\\"))
        is_called = following.kind == "OPEN" or (op in OF_ONE_MATRIX and following.kind in (*NAMES, "OPERATOR"))
        is_called |= word.text in (r"\arcsin", r"\arccos")
        if op and op not in taken and word.kind in ("WORD", "LETTER", "UNKNOWN") and is_called:
            found[at] = Node("OPERATOR", op, word.start, word.end)
    return found
