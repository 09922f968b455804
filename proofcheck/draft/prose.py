"""The hypotheses that a paper states in words, or with a set that authors disagree on."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from .passages import PaperFormula
from .pieces import Piece

_SIGN = r"(?P<sign>positive|non-?negative)(?: (?:real|constant|scalar|number|sequence|integer)s?)*"
_SIGN_AFTER = re.compile(rf"(?:be|is|are) (?:an? |any |two )?(?:sequences? of )?{_SIGN}(?! (?:semi|def))")
_SIGN_BEFORE = re.compile(rf"{_SIGN}$")
NAME = r"(?:\\[a-zA-Z]+\{\w\}|\\[a-zA-Z]+|[a-zA-Z])(?:_\w|_\{\w+\})?"
_WHOLE = r"(?:integer|whole number|natural number)s?"
_WHOLE_AFTER = re.compile(rf"(?:be|is|are) (?:an? |any |two )?(?:[\w-]+ )?{_WHOLE}\b(?! multiple| power|-)")
_WHOLE_BEFORE = re.compile(rf"(?<!non-){_WHOLE}$", re.IGNORECASE)
_ORDER = r"\s*(?:[<>≤≥]|\\[lg]eq?(?:slant)?\b|\\[lg]eq?(?=\d))\s*"
_INTRODUCED = re.compile(rf"(?:-?\d+{_ORDER})?({NAME}(?:\s*,\s*{NAME})*)(?:$|{_ORDER}|\s*\\in\b)")  # k in 1 < k < n
# A counterexample in the smaller of the two sets that authors mean by these is one in both.
_SMALLER_SETS = {
    r"\\mathbb\s*(?:\{N\}|N)(?:[_^](?:\+|\*|\{[+*]\}))?(?![_^])": r"\\mathbb{Z}_{>0}",
    r"(\\mathbb\s*(?:\{[RZ]\}|[RZ]))[_^](?:\+|\{\+\})(?!\^)": r"\1_{>0}",
}


def plain(words: str) -> str:
    """Without markup. An item starts with • and a list ends with ¶."""
    words = re.sub(r"\\end\{(?:enumerate|itemize)\}", " ¶ ", re.sub(r"\\item\b", " • ", words))
    words = re.sub(r"\\(?:begin|end)\{[^{}]*\}", " ", words)
    return " ".join(
        re.sub(r"\\(?:label|\w*ref|cite\w*)\{[^{}]*\}|\\[a-zA-Z]+|[{}*]", "", words).replace("~", " ").split()
    )


def as_hypothesis(piece: Piece) -> Piece:
    text, condition, *sides = map(_with_smaller_sets, (piece.text, piece.condition, *piece.sides))
    return replace(piece, text=text, condition=condition, sides=tuple(sides))


def as_assertion(piece: Piece) -> Piece:
    """Only the condition after it is a hypothesis."""
    condition = _with_smaller_sets(piece.condition)
    return replace(piece, text=piece.text.replace(piece.condition, condition), condition=condition)


def _with_smaller_sets(text: str) -> str:
    for pattern, smaller in _SMALLER_SETS.items():
        text = re.sub(pattern, smaller, text)
    return text


def hypotheses_in_words(formula: PaperFormula, function: str, before: str, after: str) -> Iterator[Piece]:
    """Hypotheses such as `a, b positive` and `f is L-smooth`."""
    text, texts = formula.text.strip(), []
    if sequence := re.fullmatch(rf"(?:\\\{{|\()({NAME})(?:\\\}}|\))(?:[_^].*)?", text):
        text = sequence[1]
    is_names = re.fullmatch(rf"{NAME}(?:\s*,\s*(?:{NAME}|\\[lc]?dots))*", text)
    if is_names and (sign := _SIGN_AFTER.match(after) or _SIGN_BEFORE.search(before)):
        texts.append(f"{text} {'>' if sign['sign'] == 'positive' else '>='} 0")
    if (_WHOLE_AFTER.match(after) or _WHOLE_BEFORE.search(before)) and (whole := _INTRODUCED.match(text)):
        texts.append(rf"{whole[1]} \in \mathbb{{Z}}")
    stem, clause = function.removeprefix(r"\nabla").strip(), re.split(r"\.(?: |$)|\bthen\b", after)[0]
    if stem and (kind := re.match(r"- ?(smooth|strongly[- ]convex|lipschitz)", after, re.IGNORECASE)):
        is_of_gradient = stem != function or "gradient" in f"{before[-25:]} {after[:35]}"
        name = re.sub("[- ]", r"\\_", kind[1].lower())
        name = "smooth" if name == "lipschitz" and is_of_gradient else name
        texts += [rf"\operatorname{{{name}}}({stem}, {text})", f"{text} > 0"]
    is_subject = text.startswith(function) or after.startswith("-")
    if stem and is_subject and re.search(r"(?<!non)(?<!non-)(?<!not )(?<!ly )(?<!ly-)\bconvex\b(?! (set|dom))", clause):
        texts.append(rf"\operatorname{{convex}}({stem})")
    yield from (Piece(each, formula.where, is_simple=True) for each in texts)
