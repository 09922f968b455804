"""Several tokens that stand for one: 1,000, 5\\%, the 1 of an indicator, a Σ for a sum and the signs of <u, v>."""

from __future__ import annotations

import re
from collections.abc import Container, Sequence
from dataclasses import replace
from itertools import takewhile

from .nodes import CLOSERS, LINKS, OPENERS, OPERAND_STARTS, Node, ambiguity, has_kind, level

_COMMAS, _THIN_SPACE = (",", "{,}", r",\!"), re.compile(r"\s*\\,\s*|[\u2009\u202f]")
_BIG = {"Sigma": ("Σ", "Sum"), "Pi": ("Π", "Product")}
_NEGATED = {"==": "!=", "in": "notin"}
_BEFORE_AN_OPERAND = ("RELATION", "SIGN", "TIMES", "SLASH", "OPEN", "LBRACE", "LEFT")
_ENDS_OF_A_PHRASE = (*LINKS, "GAP", "ROW", "AND", "OR", "IMPLIES")


def spelled_out(tokens: Sequence[Node], formula: str, names: Container[str]) -> list[Node]:
    found = _joined(_with_thousands(tokens, formula))
    for at, token in enumerate(found):
        if op := _operator_at(found, at, formula, names):
            found[at] = replace(token, kind="OPERATOR", text=op)
        elif (token.kind, token.text) == ("OPEN", "inner"):
            _part_at_bar(found, at)
        elif (token.kind, token.text) == ("RELATION", "<"):
            _make_angle_brackets(found, at)
    return found


def _with_thousands(tokens: Sequence[Node], formula: str) -> list[Node]:
    found: list[Node] = []
    around: list[str] = []  # the brackets that are open
    at = 0
    while at < len(tokens):
        token, end = tokens[at], at + 1
        if token.kind in OPENERS:
            around.append("SUB" if has_kind(found[-1:], "SUB") else token.kind)
        elif token.kind in CLOSERS:
            del around[-1:]
        while token.kind == "NUMBER" and (following := _next_group(tokens, end, formula)):
            end = following + 1
        if end > at + 1 and "SUB" not in around and _is_one_number(tokens, at, end, around):
            digits = "".join(each.text for each in tokens[at:end] if each.kind == "NUMBER")
            found.append(replace(token, text=digits, end=tokens[end - 1].end))
        else:
            found += tokens[at:end]
        at = end
    return found


def _next_group(tokens: Sequence[Node], at: int, formula: str) -> int:
    """The position of the digits that follow a comma or a thin space at `at`, or 0."""
    following = at + has_kind(tokens[at : at + 1], "COMMA")
    if not has_kind(tokens[following : following + 1], "NUMBER"):
        return 0
    gap = formula[tokens[at - 1].end : tokens[following].start]
    return following if gap in _COMMAS or _THIN_SPACE.fullmatch(gap) else 0


def _is_one_number(tokens: Sequence[Node], start: int, end: int, around: Sequence[str]) -> bool:
    """Unless a group starts with 0, a comma may part two arguments, two conditions, or the values in n = 100,200."""
    groups = [each.text for each in tokens[start:end] if each.kind == "NUMBER"]
    if not re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+(\.\d+)?", ",".join(groups)):
        return False
    if len(groups) == end - start or all(each.startswith("0") for each in groups[1:]):
        return True
    if around[-1:] not in ([], ["LBRACE"]) or has_kind([*tokens[:start][-1:], *tokens[end : end + 1]], "COMMA"):
        return False
    sides = [(tokens[at] for at in level(tokens, *way)) for way in ((start - 1, -1), (end, 1))]
    before, after = (
        {
            each.text
            for each in takewhile(lambda each: each.kind not in _ENDS_OF_A_PHRASE, side)
            if each.kind == "RELATION"
        }
        for side in sides
    )
    is_listed = not before.isdisjoint(("==", "!=")) and not any(each.startswith("0") for each in groups)
    return not (before and after) and not is_listed


def _joined(tokens: Sequence[Node]) -> list[Node]:
    """A number with its percent sign, and a relation with the stroke that a copy from a PDF puts beside it."""
    found: list[Node] = []
    for at, token in enumerate(tokens):
        pair = {each.kind: each.text for each in (*found[-1:], token)}
        if pair.get("UNKNOWN") == "\u0338" and pair.get("RELATION") in _NEGATED:
            found[-1] = Node("RELATION", _NEGATED[pair["RELATION"]], found[-1].start, token.end)
        elif token.text == r"\%" and "NUMBER" in pair and "e" not in pair["NUMBER"]:
            _check_percent(found, token, tokens[at + 1 : at + 2])
            found[-1] = replace(found[-1], text=f"{found[-1].text}e-2", end=token.end)
        else:
            found.append(token)
    return found


def _check_percent(before: Sequence[Node], sign: Node, after: Sequence[Node]) -> None:
    if has_kind(after, *OPERAND_STARTS):
        raise ambiguity(("a percentage", "a remainder"), r"write \cdot for a product", before[-1], sign)
    base = before[-3:-2]
    if has_kind(before[-2:-1], "SIGN") and base and base[0].kind not in _BEFORE_AN_OPERAND and base[0].text != "1":
        raise ambiguity(("hundredths", "a share of what stands before it"), "write a decimal", before[-1], sign)


def _operator_at(tokens: Sequence[Node], at: int, formula: str, names: Container[str]) -> str:
    """No number or name has a relation in its subscript, or is multiplied by one."""
    token, following = tokens[at], tokens[at + 1 : at + 2]
    if token.kind == "LETTER" and token.text in _BIG and has_kind(following, "SUB"):
        letter, op = _BIG[token.text]
        return op if token.text not in names and letter not in names and _holds_a_relation(tokens, at + 2) else ""
    if (token.kind, token.text) != ("NUMBER", "1") or not following:
        return ""
    if following[0].kind == "SUB":
        return "indicator" if _holds_a_relation(tokens, at + 2) else ""
    # In x < 1 (x > 0), the bracket is a remark.
    gap = formula[token.end : following[0].start]
    is_its_own = following[0].kind == "OPEN" and (following[0].text, gap) in (("{", ""), ("{", " "), ("[", ""))
    return "indicator" if is_its_own and _holds_a_relation(tokens, at + 1) else ""


def _holds_a_relation(tokens: Sequence[Node], opening: int) -> bool:
    inside = [tokens[at] for at in level(tokens, opening + 1)]
    if len(inside) == 1 and inside[0].kind == "OPEN":
        inside = [tokens[at] for at in level(tokens, opening + 2)]
    return has_kind(inside, "RELATION")


def _part_at_bar(tokens: list[Node], opening: int) -> None:
    """As in <u | v>."""
    inside = level(tokens, opening + 1)
    match [at for at in inside if tokens[at].kind in ("BAR", "COMMA") or tokens[at].text == r"\mid"]:
        case [at] if tokens[at].text in ("Abs", r"\mid"):
            tokens[at] = replace(tokens[at], kind="COMMA", text=",")


def _make_angle_brackets(tokens: list[Node], opening: int) -> None:
    """A < with nothing on its left is no relation, unless it is half of << or =<."""
    before = tokens[max(0, opening - 2) : opening]
    before = before[:-1] if has_kind(before[-1:], "BAR") else before[-1:]
    if before and before[0].kind not in _BEFORE_AN_OPERAND:
        return
    if before and before[0].text == "<" and before[0].end == tokens[opening].start:
        return
    marks = (at for at in level(tokens, opening + 1) if tokens[at].kind in ("RELATION", *_ENDS_OF_A_PHRASE))
    comma, closing = next(marks, opening), next(marks, opening)
    is_closed = tokens[closing].text == ">" and not has_kind(tokens[closing + 1 : closing + 2], *OPERAND_STARTS)
    if tokens[comma].kind == "COMMA" and is_closed:
        tokens[opening] = replace(tokens[opening], kind="OPEN", text="inner")
        tokens[closing] = replace(tokens[closing], kind="CLOSE", text="inner")
