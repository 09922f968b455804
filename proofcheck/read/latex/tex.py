"""A formula as TeX itself sees it: commands, characters and groups."""

from __future__ import annotations

import re
import unicodedata

from ...syntax.greek import ACCENTS, SPELLINGS
from ..cursor import MAX_BRACKETS
from .nodes import Node, refusal
from .spellings import UNICODE

COMMAND = r"\\(?:[a-zA-Z]+|.)"

_SUPERSCRIPTS = "²³¹⁰ⁱ⁴-⁻⁽⁾ⁿᵀᵗᵏˢʲ"
_SUBSCRIPTS = "₀-₋₌-₎ₐₑₕ-ₜᵢⱼᵣ"
_PIECE = re.compile(
    rf"(?P<space>\s+|%[^\n]*\n)|(?P<sup>[{_SUPERSCRIPTS}]+)|(?P<sub>[{_SUBSCRIPTS}]+)|{COMMAND}|\.\.\.|<=|>=|:=|=:|.",
    re.DOTALL,
)
_COMBINING = {**{mark: name for name, mark in ACCENTS.items()}, "\u0305": "bar", "\u20d7": "vec"}


def grouped(formula: str, start: int, end: int) -> list[Node]:
    """Each node is a "tex" token or a "braces" tree."""
    open_groups: list[tuple[Node, list[Node]]] = []
    nodes: list[Node] = []
    for match in _PIECE.finditer(formula, start, end):
        text, node = match[0], Node("tex", match[0], *match.span())
        if text == "{":
            open_groups.append((node, nodes))
            nodes = []
            if len(open_groups) > MAX_BRACKETS:
                raise refusal(f"braces are nested more than {MAX_BRACKETS} deep", "name the parts with define", node)
        elif text == "}":
            if not open_groups:
                raise refusal("this brace closes nothing", "check that the braces match", node)
            inside, (opening, nodes) = tuple(nodes), open_groups.pop()
            nodes.append(Node("braces", "", opening.start, node.end, inside))
        elif match.lastgroup in ("sup", "sub"):
            script = tuple(_plain(each, match.start() + at)[0] for at, each in enumerate(text))
            nodes.append(Node("tex", "^" if match.lastgroup == "sup" else "_", *match.span()))
            nodes.append(Node("braces", "", *match.span(), script))
        elif text in _COMBINING and nodes:
            nodes[-1:] = [Node("tex", "\\" + _COMBINING[text], nodes[-1].start, node.end), nodes[-1]]
        elif not match.lastgroup:
            nodes += [node] if text.isascii() or len(text) > 1 else _plain(text, node.start)
    if open_groups:
        raise refusal("this brace is never closed", "check that the braces match", open_groups[-1][0])
    return nodes


def _plain(character: str, at: int) -> list[Node]:
    """The TeX for a character that a copy from a PDF gives."""
    name = unicodedata.name(character, "")
    is_styled = name.startswith(("MATHEMATICAL", "MODIFIER", "SUPERSCRIPT", "SUBSCRIPT")) or "SCRIPT " in name
    fonts = {"BOLD": r"\mathbf", "DOUBLE-STRUCK": r"\mathbb", "SCRIPT CAPITAL": r"\mathcal", "FRAKTUR": r"\mathfrak"}
    texts = [command for word, command in fonts.items() if word in name]
    if character in UNICODE:
        texts = UNICODE[character].split()
    elif character in SPELLINGS:
        texts = ["\\" + SPELLINGS[character]]
    elif "VULGAR FRACTION" in name and len(digits := unicodedata.normalize("NFKD", character)) == 3:
        texts = [r"\frac", digits[0], digits[2]]
    else:
        base, *marks = list(unicodedata.normalize("NFKD" if texts or is_styled else "NFD", character))
        if name.startswith("MATHEMATICAL"):  # one step only, since the next merges ϵ with ε and ϕ with φ
            base = next((chr(int(code, 16)) for code in unicodedata.decomposition(character).split()[1:]), base)
        if not _COMBINING.keys() >= set(marks):
            return [Node("tex", character, at, at + 1)]
        texts = [*("\\" + _COMBINING[each] for each in reversed(marks)), *texts]
        texts.append("\\" + SPELLINGS[base] if base in SPELLINGS else UNICODE.get(base, base))
    return [Node("tex", each, at, at + 1) for each in texts]
