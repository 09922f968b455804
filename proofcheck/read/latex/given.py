"""The bar that parts a mean from what is given, and the one that parts the arguments of a divergence."""

from __future__ import annotations

from collections.abc import Container, Sequence
from dataclasses import replace

from .bars import can_pair
from .nodes import NAMES, OPERAND_ENDS, OPERAND_STARTS, Node, ambiguity, has_kind, level, refusal
from .spellings import DIVERGENCES

_BARS = ("BAR", "LEFT", "RIGHT")
_CONDITIONAL = ("E", "P", "Var", "subgaussian")


def with_parting_bars(tokens: Sequence[Node], formula: str, names: Container[str]) -> list[Node]:
    found = list(tokens)
    for opening in reversed([at for at, each in enumerate(tokens) if each.kind == "OPEN" and each.text in "([{"]):
        head, inside = _head_of(found, opening), list(level(found, opening + 1))
        if head.text in _CONDITIONAL and (head.kind == "OPERATOR" or (head.kind in NAMES and head.text not in names)):
            if (at := _given_bar(found, inside, formula)) is not None:
                found[at] = replace(found[at], kind="GIVEN", text="|")
        elif head.text in DIVERGENCES:
            match [at for at in inside if found[at].kind in _BARS and found[at].text == "norm"]:
                case [at]:
                    found[at] = replace(found[at], kind="COMMA", text=",")
    return found


def _head_of(tokens: Sequence[Node], opening: int) -> Node:
    """What stands before a bracket, apart from its scripts."""
    before = (tokens[at] for at in level(tokens, opening - 1, -1))
    for token in before:
        if token.kind != "RBRACE" or not has_kind([next(before, token)], "SUB", "SUP"):
            return token
    return tokens[opening]


def _given_bar(tokens: Sequence[Node], inside: Sequence[int], formula: str) -> int | None:
    """Bars that are even in number are all absolute values. Of the others, one must leave the rest in pairs."""
    if mids := [at for at in inside if tokens[at].text == r"\mid"]:
        if mids[1:]:
            hint = r"part what is given by commas, and write an absolute value as \lvert x \rvert"
            raise refusal(r"a mean takes one \mid", hint, tokens[mids[0]], tokens[mids[-1]])
        return mids[0]
    bars = [at for at in inside if tokens[at].kind in _BARS and tokens[at].text == "Abs"]
    if len(bars) % 2 == 0:
        return None
    end = next((at for at in range(inside[-1] + 1, len(tokens)) if _closes(tokens, inside[0], at)), len(tokens))
    fitting = [
        at
        for at in bars
        if not formula.startswith((r"\lvert", r"\rvert"), tokens[at].start)
        and _are_two_sides(tokens[inside[0] : at], tokens[at + 1 : end])
    ]
    if len(fitting) > 1 and not _is_a_field(tokens[fitting[-1] + 1 : end]):
        readings = "that what is given starts at the first of these bars", "at the last"
        raise ambiguity(readings, r"write \mid before what is given", tokens[fitting[0]], tokens[fitting[-1]])
    return fitting[-1] if fitting else None


def _closes(tokens: Sequence[Node], start: int, at: int) -> bool:
    return tokens[at].nesting < 0 and sum(each.nesting for each in tokens[start : at + 1]) < 0


def _are_two_sides(left: Sequence[Node], right: Sequence[Node]) -> bool:
    is_placeholder = [each.text for each in left] == ["."]
    is_ended = is_placeholder or has_kind(left[-1:], *OPERAND_ENDS, *_BARS)
    return is_ended and has_kind(right[:1], *OPERAND_STARTS, *_BARS) and can_pair(left) and can_pair(right)


def _is_a_field(tokens: Sequence[Node]) -> bool:
    """As \\mathcal{F}_t is, which nobody multiplies by an absolute value."""
    is_lettered = tokens[0].text.endswith("_cal") or tokens[0].text in ("F", "G", "H")
    return is_lettered and [tokens[at].kind for at in level(tokens, 1)] == ["SUB", "LBRACE"]
