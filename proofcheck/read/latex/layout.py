"""Rows, wide spaces, punctuation and remarks in the margin, which may part two statements or mean nothing."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import takewhile

from .lexer import plain_text
from .nodes import CLOSERS, LINKS, OPENERS, OPERAND_ENDS, OPERAND_STARTS, Node, ambiguity, depths, has_kind
from .spellings import CONDITION

_SPACING = ("GAP", "CELL", "ROW", "PERIOD")
_REASON = re.compile(r"(by|since|because|due|using|from|via|see|cf)\b", re.IGNORECASE)
_IF = r"(for|if|when\w*|where|with|as long as|provided|assuming|given)"
_ENDS_IN_IF = re.compile(rf"\b{_IF}( all| any| every| that)?\s*$")
_MARK = re.compile(r"[a-z]|[ivx]+|[\d.]+|\*+|\\dagger")
_ENDS, _STARTS = (*OPERAND_ENDS, "BAR", "RIGHT"), (*OPERAND_STARTS, "BAR", "LEFT", "NOT")


def laid_out(tokens: Sequence[Node]) -> list[Node]:
    kept: list[Node] = []
    spacing: list[Node] = []
    opened: list[str] = []
    for at, token in enumerate(tokens):
        in_cases = opened[-1:] == ["CASES"]
        if token.kind in _SPACING and not (in_cases and token.kind in ("CELL", "ROW")):
            spacing.append(token)
            continue
        starts_row = has_kind(spacing, "ROW")
        if starts_row and token.kind == "RELATION" and not opened:
            _refuse_condition_before(kept, token)
        if token.kind == "END":
            _strip(kept, "COMMA", "ROW")
        elif token.kind in ("CELL", "ROW", "AND", "OR", "IMPLIES"):
            _strip(kept, "COMMA")
        elif token.kind in ("FORALL", "EXISTS") and has_kind(kept[-1:], "AND"):
            kept[-1] = replace(kept[-1], kind="COMMA")
        elif spacing:
            _take_spacing(kept, spacing, tokens[at:], is_outermost=not opened)
        _take_token(kept, token, starts_row)
        opened = [*opened, token.kind] if token.kind in OPENERS else opened[:-1] if token.kind in CLOSERS else opened
        spacing = []
    _strip(kept, "COMMA", "BREAK", "COLON")
    return kept


def _strip(kept: list[Node], *kinds: str) -> None:
    while kept and kept[-1].kind in kinds:
        kept.pop()


def _take_spacing(kept: list[Node], spacing: Sequence[Node], after: Sequence[Node], is_outermost: bool) -> None:
    """Spacing between two statements becomes a BREAK. Elsewhere it is dropped, but a stray period is refused."""
    follows_comma = has_kind(kept[-1:], "COMMA")
    if follows_comma and after[0].kind == "RELATION":
        kept.pop()
    elif kept and is_outermost and _separates(kept, spacing, after):
        kept.append(Node("BREAK", "", spacing[0].start, spacing[-1].end))
    elif follows_comma and is_outermost:
        kept[-1] = replace(kept[-1], kind="BREAK", end=spacing[-1].end)
    elif spacing[-1].kind == "PERIOD" and after[0].kind not in (*CLOSERS, *LINKS):
        kept.append(replace(spacing[-1], kind="UNKNOWN"))


def _take_token(kept: list[Node], token: Node, starts_row: bool) -> None:
    """Some authors repeat the sign that ends one row at the start of the next."""
    if starts_row and kept and token.text == kept[-1].text == "-":
        raise ambiguity(("one minus sign", "two"), "write it once, or add brackets", kept[-1], token)
    if token.kind == "PROSE":
        kept.append(replace(token, kind="UNKNOWN", text=f"the text “{token.text.strip()}”"))
    elif not (starts_row and kept and token.kind == kept[-1].kind == "TIMES"):
        kept.append(token)


def _refuse_condition_before(kept: Sequence[Node], relation: Node) -> None:
    """A row that starts with a relation goes on with the chain, not with a condition in the margin."""
    has_relation = False
    for token in kept:
        if has_relation and token.kind in ("IF", "FORALL") and not has_kind(kept, "CASES"):
            readings = "a condition on one step", "one on the whole chain"
            raise ambiguity(readings, "put it after the last row, or among the hypotheses", token, relation)
        has_relation = token.kind != "BREAK" and (has_relation or token.kind == "RELATION")


def _separates(before: Sequence[Node], spacing: Sequence[Node], after: Sequence[Node]) -> bool:
    """Whether the spacing stands between two statements."""
    kinds = [each.kind for each in spacing]
    if before[-1].kind not in _ENDS or kinds == ["PERIOD"]:
        return False
    if after[0].kind in _STARTS:
        return kinds != ["CELL"] or (after[0].kind == "OPEN" and has_kind(before, "RELATION"))
    if after[0].kind != "SIGN" or kinds == ["CELL"] or (kinds[0] == "ROW" and "CELL" in kinds):
        return False
    outermost = (each.kind for each, depth in zip(after, depths(after), strict=True) if depth <= 0)
    row = list(takewhile(lambda kind: kind not in ("ROW", "GAP", *LINKS), outermost))
    if "RELATION" not in row or not has_kind(before, "RELATION"):
        return False
    if "CELL" in row[: row.index("RELATION")]:
        return True
    readings = "that the formula goes on", "that a new one starts with a sign"
    raise ambiguity(readings, "remove the break, or write two formulas", spacing[0], after[0])


def _without_spacing(tokens: Iterable[Node]) -> list[Node]:
    return [each for each in tokens if each.kind not in (*_SPACING, "COMMA")]


def without_remarks(tokens: Sequence[Node], formula: str) -> list[Node]:
    """A label, or a reason at the end of a row, goes to the row's relation."""
    kept: list[Node] = []
    at = depth = relation = 0
    while at < len(tokens):
        token, end, remark = tokens[at], at + 1, ""
        if token.kind == "LABEL":
            remark = plain_text(token.text)
            if formula.startswith(r"\tag", token.start) and _tag_may_limit(remark):
                raise ambiguity(("a label", "a condition"), "put a condition in assume", token)
        elif not depth and kept and (_starts_a_reason(kept[-1], tokens, at) or _is_margin(kept, tokens, at)):
            end = _end_of_remark(tokens, at)
            remark = plain_text(formula[token.start : max(each.end for each in tokens[at:end])]).rstrip(".,")
        else:
            depth += token.nesting
            relation = len(kept) if token.kind == "RELATION" and not depth else relation
            kept.append(token)
        if remark and relation:
            kept[relation] = replace(kept[relation], reason=f"{kept[relation].reason}; {remark}".removeprefix("; "))
        at = end
    return kept


def _end_of_row(tokens: Sequence[Node], at: int) -> int:
    return next((k for k in range(at, len(tokens)) if tokens[k].kind in ("ROW", "LABEL")), len(tokens))


def _end_of_remark(tokens: Sequence[Node], at: int) -> int:
    """A remark that starts with a bracket ends with it. Any other ends with the row."""
    end, depth = _end_of_row(tokens, at), 0
    if not tokens[at].text.lstrip().startswith(("(", "[")):
        return end
    for k, token in enumerate(tokens[at:end], at):
        if token.kind == "PROSE":
            depth += sum(map(token.text.count, "([")) - sum(map(token.text.count, ")]"))
        elif token.text in ("(", "["):  # a closing token has the text of its opening
            depth += token.nesting
        if depth <= 0:
            rest = _without_spacing(tokens[k + 1 : end])
            return end if all(each.kind == "PROSE" and not _is_a_condition(each.text) for each in rest) else k + 1
    return end


def _is_a_condition(remark: str) -> bool:
    return bool(CONDITION.match(remark.lstrip(" ([")))


def _tag_may_limit(tag: str) -> bool:
    has_relation = re.search(r"[<>=≤≥∈]|\\(le|ge|ne)q?\b|\\in\b", tag)
    is_reason = _REASON.match(tag.lstrip(" ([")) and not re.search(rf"\b{_IF}\b", tag)
    return _is_a_condition(tag) or bool(has_relation and not is_reason)


def _is_margin(before: Sequence[Node], tokens: Sequence[Node], at: int) -> bool:
    """Whether the rest of the row is a mark such as (a), a citation or words, set off from a finished side."""
    if before[-1].kind not in ("GAP", "CELL") or tokens[at].kind not in ("OPEN", "PROSE", "WORD"):
        return False
    earlier = _without_spacing(takewhile(lambda each: each.kind != "ROW", reversed(before)))
    if not has_kind(earlier[:1], *_ENDS):
        return False
    end = _end_of_row(tokens, at)
    rest = _without_spacing(tokens[at:end])
    if rest[0].kind != "OPEN":
        is_set_off = rest[0].text.startswith("\\") or before[-1].kind == "CELL"
        is_words = all(each.kind in ("PROSE", "WORD", "AND") for each in rest)
        return is_set_off and is_words and not CONDITION.match(rest[0].text.strip())
    *inner, last = depths(rest)
    if rest[0].text != "(" or last or 0 in inner:
        return False
    following = next((each.kind for each in tokens[end:] if each.kind not in (*_SPACING, "LABEL")), "")
    is_reason = following == "RELATION" and has_kind(rest, "RELATION")
    return is_reason or bool(_MARK.fullmatch("".join(each.text for each in rest[1:-1])))


def _starts_a_reason(before: Node, tokens: Sequence[Node], at: int) -> bool:
    is_bracketed = tokens[at].kind == "OPEN" and tokens[at].text in "(["
    first = tokens[at + 1] if is_bracketed and at + 1 < len(tokens) else tokens[at]
    if first.kind != "PROSE" and not (is_bracketed and first.kind == "WORD" and before.kind in ("GAP", "CELL")):
        return False
    is_bracketed, text = is_bracketed or first.text.lstrip().startswith(("(", "[")), first.text.lstrip(" ([")
    if CONDITION.match(text) or before.kind not in ("GAP", "CELL", "COMMA", *_ENDS):
        return False
    remark = tokens[at : _end_of_remark(tokens, at)]
    if not has_kind(remark, "RELATION"):
        return is_bracketed or bool(_REASON.match(text))
    # A remark with a relation in it may be a condition, unless its first word says that it is a reason.
    if not _REASON.match(text) or any(map(_introduces_a_condition, remark)):
        return False
    return is_bracketed or not _is_set_off_from_its_words(remark)


def _introduces_a_condition(token: Node) -> bool:
    return token.kind in ("IF", "FORALL") or (token.kind == "PROSE" and bool(_ENDS_IN_IF.search(token.text)))


def _is_set_off_from_its_words(remark: Sequence[Node]) -> bool:
    """In `since x > 0` the relation is the reason, but in `by induction, n > 3` it may be a condition."""
    first = next(at for at, each in enumerate(remark) if each.kind == "RELATION")
    is_parted = any(each.kind in ("GAP", "COMMA") or each.text.rstrip().endswith(",") for each in remark[:first])
    return is_parted or remark[first - 1].kind == "PROSE"
