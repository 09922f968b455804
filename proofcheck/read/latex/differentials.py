"""Which dx closes which integral. What stands between the two is put in a bracket of its own."""

from __future__ import annotations

import re
from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from .nodes import LINKS, OPERAND_STARTS, Node, ambiguity, has_kind, level, refusal

INTEGRAND = "integrand"  # the bracket, which holds the integrand and the variable
INTEGRAL = r"write \int_a^b f(x) \, \mathrm{d}x"
_ENDS = (*LINKS, "RELATION", "AND", "OR", "IMPLIES", "CELL", "ROW", "GIVEN")


@dataclass(frozen=True)
class _Differential:
    start: int
    end: int
    closes: int  # where the integral ends, which is later for the dx in a numerator


def with_integral_signs(tokens: Sequence[Node], names: Container[str]) -> list[Node]:
    """Beside an integral, an upright d is the WORD d however it is typed, and dxdy is no word."""
    if not any(map(_is_a_sign, tokens)):
        return list(tokens)
    found: list[Node] = []
    for token in tokens:
        text, is_text = token.text.strip(), token.kind in ("WORD", "LETTER", "PROSE")
        if _is_a_sign(token):
            found.append(replace(token, kind="OPERATOR", text="Integral"))
        elif (token.kind, text) in (("PROSE", "d"), ("UNKNOWN", r"\dd")):
            found.append(replace(token, kind="WORD", text="d"))
        elif is_text and re.fullmatch("(d[a-z])+", text) and text not in names:
            found += [replace(token, kind="LETTER" if at % 2 else "WORD", text=each) for at, each in enumerate(text)]
        else:
            found.append(token)
    return found


def _is_a_sign(token: Node) -> bool:
    return (token.kind, token.text) == ("UNKNOWN", r"\int")


def _is_an_integral(token: Node) -> bool:
    return (token.kind, token.text) == ("OPERATOR", "Integral")


def with_integrands(tokens: Sequence[Node]) -> list[Node]:
    found = list(tokens)
    for at in range(len(found) - 1, -1, -1):
        if _is_an_integral(found[at]):
            found = _bracketed(found, at)
    return found


def _after_group(tokens: Sequence[Node], opening: int) -> int:
    depth = 0
    for at in range(opening, len(tokens)):
        if (depth := depth + tokens[at].nesting) <= 0:
            return at + 1
    return len(tokens)


def _bracketed(tokens: list[Node], sign: int) -> list[Node]:
    """The integrals after this one are bracketed already."""
    start = sign + 1
    while has_kind(tokens[start : start + 1], "SUB", "SUP"):
        start = _after_group(tokens, start + 1)
    if has_kind(tokens[start : start + 1], "LBRACE"):
        end = _after_group(tokens, start)
        if _variable_end(tokens, end - 3) == end - 1:  # as in \int_0^1 {x dx}
            tokens = [*tokens[:start], *tokens[start + 1 : end - 1], *tokens[end:]]
    own = _own_differential(tokens, sign, start)
    last, variable = tokens[own.closes - 1], tokens[own.start + 1 : own.end]
    before = tokens[start : own.start - (tokens[own.start - 1].kind == "TIMES")]
    if own.closes == own.end and not before and has_kind(tokens[own.end : own.end + 1], *OPERAND_STARTS, "SLASH"):
        raise refusal("the differential stands before its integrand", INTEGRAL, tokens[sign], last)
    if not before or before[-1].kind == "LBRACE":
        before = [*before, replace(tokens[own.start], kind="NUMBER", text="1")]
    opening, comma = (Node(*each, before[0].start, last.end) for each in (("OPEN", INTEGRAND), ("COMMA", ",")))
    inside = [*before, *tokens[own.end : own.closes], comma, *variable]
    return [*tokens[:start], opening, *inside, replace(opening, kind="CLOSE"), *tokens[own.closes :]]


def _own_differential(tokens: Sequence[Node], sign: int, start: int) -> _Differential:
    """An italic d may be a number, so there must be just one for each integral."""

    def phrase(first: int, step: int) -> list[int]:
        return list(takewhile(lambda at: tokens[at].kind not in _ENDS, level(tokens, first, step)))

    found = [each for at in phrase(start, 1) if (each := _differential_at(tokens, at))]
    found = [each for each in found if tokens[each.start].kind == "WORD"] or found
    if not found:
        hint = f"{INTEGRAL}; there are no integrals against a measure"
        raise refusal("this integral has no differential such as dx", hint, tokens[sign])
    if len(found) > sum(_is_an_integral(tokens[at]) for at in phrase(sign, -1)):
        readings = "that this d starts a differential", "that it is a factor"
        hint = r"write \mathrm{d}x, once for each \int"
        raise ambiguity(readings, hint, tokens[found[0].start], tokens[found[0].end - 1])
    if [(each.kind, each.text) for each in tokens[found[0].end : found[0].end + 1]] == [("OPEN", "(")]:
        hint = r"there are no integrals against a measure; write a density, or \cdot before a factor"
        raise ambiguity(("a measure", "a product"), hint, tokens[found[0].start], tokens[found[0].end])
    return found[0]


def _differential_at(tokens: Sequence[Node], at: int) -> _Differential | None:
    if end := _variable_end(tokens, at):
        return _Differential(at, end, end)
    if (tokens[at].kind, tokens[at].text) != ("FRACTION", "/"):
        return None
    below = _after_group(tokens, at + 1)
    if _variable_end(tokens, below + 1):  # a derivative
        return None
    first = next((each for each in level(tokens, at + 2) if _variable_end(tokens, each) == below - 1), 0)
    return _Differential(first, below - 1, _after_group(tokens, below)) if first else None


def _variable_end(tokens: Sequence[Node], at: int) -> int:
    """The position after the x of a dx that starts here, or 0."""
    if not 0 <= at < len(tokens) - 1 or tokens[at].kind not in ("LETTER", "WORD") or tokens[at].text != "d":
        return 0
    if tokens[at + 1].kind not in ("LETTER", "BOLD") or tokens[at + 1].text == "d":
        return 0
    end = at + 2
    while has_kind(tokens[end : end + 1], "SUB", "PRIME"):
        end = _after_group(tokens, end + (tokens[end].kind == "SUB"))
    return 0 if has_kind(tokens[end : end + 1], "SUP", "BANG") else end
