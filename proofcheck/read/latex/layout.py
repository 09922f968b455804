"""Rows, wide spaces, punctuation and remarks in the margin, which may part two statements or mean nothing."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, takewhile

from .lexer import plain_text
from .nodes import CLOSERS, LINKS, OPENERS, OPERAND_ENDS, OPERAND_STARTS, Node, ambiguity
from .spellings import CONDITION

_SPACING = ("GAP", "CELL", "ROW", "PERIOD")
_REASON = re.compile(r"(by|since|because|due|using|from|via|see|cf)\b", re.IGNORECASE)
_IF = r"(for|if|when\w*|where|with|as long as|provided|assuming|given)"
_ENDS_IN_IF = re.compile(rf"\b{_IF}( all| any| every| that)?\s*$")
_MARK = re.compile(r"[a-z]|[ivx]+|[\d.]+|\*+|\\dagger")
_ENDS, _STARTS = (*OPERAND_ENDS, "BAR", "RIGHT"), (*OPERAND_STARTS, "BAR", "LEFT", "NOT")


def laid_out(tokens: Sequence[Node], formula: str) -> list[Node]:
    kept: list[Node] = []
    spacing: list[Node] = []
    opened: list[str] = []
    tokens = _without_remarks(tokens, formula)
    for at, token in enumerate(tokens):
        in_cases = opened[-1:] == ["CASES"]
        if token.kind in _SPACING and not (in_cases and token.kind in ("CELL", "ROW")):
            spacing.append(token)
            continue
        if token.kind == "RELATION" and not opened and any(each.kind == "ROW" for each in spacing):
            _refuse_condition_before(kept, token)
        if token.kind in ("CELL", "ROW", "END", "AND", "OR", "IMPLIES"):
            while kept and kept[-1].kind in ("COMMA", "ROW" if token.kind == "END" else ""):
                kept.pop()
        elif token.kind in ("FORALL", "EXISTS") and kept and kept[-1].kind == "AND":
            kept[-1] = replace(kept[-1], kind="COMMA")
        elif token.kind == "RELATION" and spacing and kept and kept[-1].kind == "COMMA":
            kept.pop()
        elif spacing and kept and _parts(kept, spacing, tokens[at:], is_outermost=not opened):
            kept.append(Node("BREAK", "", spacing[0].start, spacing[-1].end))
        elif spacing and kept and kept[-1].kind == "COMMA" and not opened:
            kept[-1] = replace(kept[-1], kind="BREAK", end=spacing[-1].end)
        elif spacing and spacing[-1].kind == "PERIOD" and token.kind not in (*CLOSERS, *LINKS):
            kept.append(replace(spacing[-1], kind="UNKNOWN"))
        if kept and any(each.kind == "ROW" for each in spacing) and token.text == kept[-1].text == "-":
            raise ambiguity(("one minus sign", "two"), "write it once, or add brackets", kept[-1], token)
        is_repeated = kept and any(each.kind == "ROW" for each in spacing) and token.kind == kept[-1].kind == "TIMES"
        if not is_repeated:
            kept.append(
                replace(token, kind="UNKNOWN", text=f"the text “{token.text.strip()}”")
                if token.kind == "PROSE"
                else token
            )
        opened = [*opened, token.kind] if token.kind in OPENERS else opened[:-1] if token.kind in CLOSERS else opened
        spacing = []
    while kept and kept[-1].kind in ("COMMA", "BREAK", "COLON"):
        kept.pop()
    return kept


def _refuse_condition_before(kept: Sequence[Node], relation: Node) -> None:
    """A row that starts with a relation goes on with the chain, not with a condition in the margin."""
    has_relation = False
    for token in kept:
        if has_relation and token.kind in ("IF", "FORALL") and not any(e.kind == "CASES" for e in kept):
            readings = "a condition on one step", "one on the whole chain"
            raise ambiguity(readings, "put it after the last row, or among the hypotheses", token, relation)
        has_relation = token.kind != "BREAK" and (has_relation or token.kind == "RELATION")


def _parts(before: Sequence[Node], spacing: Sequence[Node], after: Sequence[Node], is_outermost: bool) -> bool:
    """Whether the spacing stands between two statements."""
    kinds = [each.kind for each in spacing]
    if not is_outermost or before[-1].kind not in _ENDS or kinds == ["PERIOD"]:
        return False
    if after[0].kind in _STARTS:
        return kinds != ["CELL"] or (after[0].kind == "OPEN" and any(each.kind == "RELATION" for each in before))
    if after[0].kind != "SIGN" or kinds == ["CELL"] or (kinds[0] == "ROW" and "CELL" in kinds):
        return False
    row = list(_outermost_in_row(after))
    if "RELATION" not in row or all(each.kind != "RELATION" for each in before):
        return False
    if "CELL" in row[: row.index("RELATION")]:
        return True
    readings = "that the formula goes on", "that a new one starts with a sign"
    raise ambiguity(readings, "remove the break, or write two formulas", spacing[0], after[0])


def _outermost_in_row(tokens: Sequence[Node]) -> Iterator[str]:
    depth = 0
    for token in tokens:
        depth += (token.kind in OPENERS) - (token.kind in CLOSERS)
        if depth <= 0:
            if token.kind in ("ROW", "GAP", *LINKS):
                return
            yield token.kind


def _without_remarks(tokens: Sequence[Node], formula: str) -> list[Node]:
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
            depth += (token.kind in OPENERS) - (token.kind in CLOSERS)
            relation = len(kept) if token.kind == "RELATION" and not depth else relation
            kept.append(token)
        if remark and relation:
            kept[relation] = replace(kept[relation], reason=f"{kept[relation].reason}; {remark}".removeprefix("; "))
        at = end
    return kept


def _end_of_row(tokens: Sequence[Node], at: int) -> int:
    return next((k for k in range(at, len(tokens)) if tokens[k].kind in ("ROW", "LABEL")), len(tokens))


def _end_of_remark(tokens: Sequence[Node], at: int) -> int:
    """One that starts with a bracket ends with it."""
    end, depth = _end_of_row(tokens, at), 0
    for k in range(at, end if tokens[at].text.lstrip().startswith(("(", "[")) else at):
        text = tokens[k].text if tokens[k].kind in ("PROSE", "OPEN", "CLOSE") else ""
        depth += sum(map(text.count, "([")) * (tokens[k].kind != "CLOSE") - sum(map(text.count, ")]"))
        depth -= tokens[k].kind == "CLOSE" and text in ("(", "[")  # which is named for its opening
        if depth <= 0:
            rest = [each for each in tokens[k + 1 : end] if each.kind not in (*_SPACING, "COMMA")]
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
    row = list(takewhile(lambda each: each.kind != "ROW", reversed(before)))
    last = next((each for each in row if each.kind not in (*_SPACING, "COMMA")), None)
    if last is None or last.kind not in _ENDS:
        return False
    end = _end_of_row(tokens, at)
    rest = [each for each in tokens[at:end] if each.kind not in (*_SPACING, "COMMA")]
    if rest[0].kind != "OPEN":
        is_set_off = rest[0].text.startswith("\\") or before[-1].kind == "CELL"
        is_words = all(each.kind in ("PROSE", "WORD", "AND") for each in rest)
        return is_set_off and is_words and not CONDITION.match(rest[0].text.strip())
    depths = list(accumulate((each.kind in OPENERS) - (each.kind in CLOSERS) for each in rest))
    if rest[0].text != "(" or depths[-1] or 0 in depths[:-1]:
        return False
    following = next((each.kind for each in tokens[end:] if each.kind not in (*_SPACING, "LABEL")), "")
    is_reason = following == "RELATION" and any(each.kind == "RELATION" for each in rest)
    return is_reason or bool(_MARK.fullmatch("".join(each.text for each in rest[1:-1])))


def _starts_a_reason(before: Node, tokens: Sequence[Node], at: int) -> bool:
    is_bracketed = tokens[at].kind == "OPEN" and tokens[at].text in "(["
    first = tokens[min(at + is_bracketed, len(tokens) - 1)]
    if first.kind != "PROSE" and not (is_bracketed and first.kind == "WORD" and before.kind in ("GAP", "CELL")):
        return False
    is_bracketed, text = is_bracketed or first.text.lstrip().startswith(("(", "[")), first.text.lstrip(" ([")
    if CONDITION.match(text) or (before.kind not in ("GAP", "CELL", "COMMA") and before.kind not in _ENDS):
        return False
    # A remark with a relation in it may be a condition, unless its first word says that it is a reason.
    remark = tokens[at : _end_of_remark(tokens, at)]
    has_relation = any(each.kind == "RELATION" for each in remark)
    if any(
        e.kind in ("IF", "FORALL") or (e.kind == "PROSE" and _ENDS_IN_IF.search(e.text)) for e in remark if has_relation
    ):
        return False
    if has_relation and not is_bracketed and _is_set_off_from_its_words(remark):
        return False
    return bool(_REASON.match(text)) or (is_bracketed and not has_relation)


def _is_set_off_from_its_words(remark: Sequence[Node]) -> bool:
    """Of its relation. In `since x > 0` that is the reason, and in `by induction, n > 3` it may be a condition."""
    first = next(at for at, each in enumerate(remark) if each.kind == "RELATION")
    is_parted = any(each.kind in ("GAP", "COMMA") or each.text.rstrip().endswith(",") for each in remark[:first])
    return is_parted or remark[first - 1].kind == "PROSE"
