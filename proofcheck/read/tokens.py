"""Formula text as tokens. Python's own tokeniser would round numbers and merge distinct Greek letters."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass

from ..errors import BadInput, Place
from .synonyms import MODULES

MAX_FORMULA_LENGTH = 20_000

_SAME_AS = {"^": "**", "≤": "<=", "⩽": "<=", "≥": ">=", "⩾": ">=", "≠": "!=", "−": "-", "×": "*", "·": "*", "⋅": "*"}
_SAME_AS |= {"⪯": "<<", "≼": "<<", "⪰": ">>", "≽": ">>"}
_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹ⁿⁱᵀᵗ"
_TOKEN = re.compile(
    r"(?P<space>\s+)"
    r"|(?P<number>(?:[0-9]+(?:_[0-9]+)*\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)"
    r"|(?P<power>⁻?(?:[⁰¹²³⁴-⁹]+|ⁿ))"
    rf"|(?P<name>(?:(?:{'|'.join(MODULES)})\.(?:linalg\.(?=norm))?)?"
    rf"[^\W\d{_SUPERSCRIPTS}](?:[^\W{_SUPERSCRIPTS}]|[\u0300-\u036f])*)"
    rf"|(?P<sign>\*\*|//|<<|>>|[<>=!]=|[-+*/%<>=!|‖@()\[\],{re.escape(''.join(_SAME_AS))}])"
)
_THOUSANDS = re.compile(r"(?<!,)[1-9][0-9]{0,2}(?:,[0-9]{3})+(?:\.[0-9]+)?(?![\w,.])")
_HINTS = {
    "&": "write `and`",
    "√": "write sqrt(x)",
    **dict.fromkeys("{}", "group with round brackets"),
    **dict.fromkeys("$\\", "put a whole formula in LaTeX between dollar signs, and in a shell in single quotes"),
    **dict.fromkeys(_SUPERSCRIPTS, "write a power as x**2 or x^2"),
    **dict.fromkeys("–—", "write a minus sign as -"),
}


@dataclass(frozen=True)
class Token:
    kind: str  # number, name, sign, power or end
    text: str
    start: int
    end: int


def is_latex(formula: str) -> bool:
    return formula.lstrip().startswith(("$", r"\[", r"\("))


def check_length(formula: str) -> None:
    if len(formula) > MAX_FORMULA_LENGTH:
        raise BadInput(f"a formula is longer than {MAX_FORMULA_LENGTH:,} characters", "name its parts with define")


def tokenise(formula: str) -> list[Token]:
    check_length(formula)
    tokens = []
    position = depth = 0
    while position < len(formula):
        if not depth and (grouped := _THOUSANDS.match(formula, position)) and _is_one_number(grouped[0], formula):
            tokens.append(Token("number", grouped[0].replace(",", ""), *grouped.span()))
            position = grouped.end()
            continue
        match = _TOKEN.match(formula, position)
        if match is None or (match.lastgroup == "name" and not _starts_a_name(formula[position])):
            character = formula[position]
            hint = _HINTS.get(character, "formulas use Python syntax with SymPy's names")
            raise BadInput(f"unexpected character {character!r}", hint, place=Place(formula, position, position + 1))
        if match.lastgroup != "space":
            text = _SAME_AS.get(match[0], unicodedata.normalize("NFC", match[0]))
            if match.lastgroup == "power":
                text = unicodedata.normalize("NFKC", text)
            depth += (text in ("(", "[")) - (text in (")", "]"))
            tokens.append(Token(str(match.lastgroup), text, *match.span()))
        position = match.end()
    return [*tokens, Token("end", "", position, position)]


def _is_one_number(digits: str, formula: str) -> bool:
    """The comma of x < 1,200 < y may part two conditions, and that of n = 100,200 two values."""
    relations = re.findall(r"[<>=!]=|[<>=≤≥⩽⩾≠]", formula)
    return ",0" in digits or (len(relations) == 1 and relations[0] not in ("=", "==", "!=", "≠"))


def _starts_a_name(character: str) -> bool:
    return character.isalpha() or character == "_"
