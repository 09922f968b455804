"""Guesses at the change to a step's LaTeX that makes it the mended step. Each has to be tried."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from ...core.terms import Term
from ...paper.printed import PrintedStep
from ...syntax.latex import SIGNS, latex

_TOKEN = re.compile(
    r"\\(?:label|tag)\*?\s*\{[^{}]*\}|\\(?:left|right)(?![a-zA-Z])\s*(?:\\[a-zA-Z]+|\\?.)|\\[a-zA-Z]+|\\.|\d+(?:\.\d+)?|\S"
)
_SIZE = re.compile(r"\\(?:left|right)(?![a-zA-Z])\s*")
_LAYOUT = re.compile(
    r"[&_^{}~]|\\[\\,;:! ]|\\(?:label|tag|q?quad|[bB]igg?[lr]?$|math[a-z]+$"
    r"|bm|boldsymbol|nonumber|notag|limits|cdot$|operatorname)"
)
_SAME = {
    r"\leq": r"\le", r"\geq": r"\ge", r"\lVert": r"\|", r"\rVert": r"\|", r"\Vert": r"\|", r"\lvert": "|",
    r"\rvert": "|", r"\tfrac": r"\frac", r"\dfrac": r"\frac", r"\varepsilon": r"\epsilon", "[": "(", "]": ")",
}  # fmt: skip


class Change(NamedTuple):
    """The offsets are in the formula's text."""

    start: int
    end: int
    text: str


class _Token(NamedTuple):
    text: str
    start: int
    end: int

    @property
    def key(self) -> str:
        """What it has in common with other spellings. It is empty for one that says nothing by itself."""
        plain = _SIZE.sub("", self.text)
        return "" if _LAYOUT.match(plain) else _SAME.get(plain, plain)


def rewordings(step: PrintedStep, old: Term, new: Term) -> Iterator[list[Change]]:
    """The least change first, and at last a whole side as we would write it."""
    text, sign = step.formula.text, step.sign
    if not sign or old.op not in SIGNS or new.op not in SIGNS:
        return
    if old.op != new.op:
        if found := re.search(r"\\[lg]e(?:q(?:slant)?)?(?![a-zA-Z])|[<>=]", text[sign.start : sign.stop]):
            written = SIGNS[new.op] + "q" * (found[0].endswith("q") and new.op in ("<=", ">="))
            yield [Change(sign.start + found.start(), sign.start + found.end(), written)]
        return
    spans = range(step.whole.start, sign.start), range(sign.stop, step.whole.stop)
    for span, before, after in zip(spans, old.parts, new.parts, strict=True):
        if before != after and (printed := _tokens(text, span)):
            ours, mended = (_SIZE.sub("", latex(each)) for each in (before, after))
            for is_tight in (True, False):
                yield list(_carried_over(text, printed, ours, mended, is_tight))
            said = [each for each in printed if each.key or each.text in "{}"]
            yield from [[Change(said[0].start, said[-1].end, mended)]] if said else []


def _tokens(text: str, span: range) -> list[_Token]:
    return [_Token(each[0], *each.span()) for each in _TOKEN.finditer(text, span.start, span.stop)]


def _carried_over(text: str, printed: Sequence[_Token], ours: str, mended: str, is_tight: bool) -> Iterator[Change]:
    """What turns our spelling of a side into that of the mended one, at the same places in the author's spelling."""
    old, new = (_tokens(each, range(len(each))) for each in (ours, mended))
    twins = _twins(old, printed)
    for kind, first, last, new_first, new_last in _differences(old, new):
        added = mended[new[new_first].start : new[new_last - 1].end] if new_last > new_first else ""
        own = [twins[each] for each in range(first, last) if each in twins]
        if kind != "insert" and own:
            start, end = printed[min(own)].start, printed[max(own)].end
            yield Change(start, end, f"{{{added}}}" if _is_bare_argument(text, start) and len(added) > 1 else added)
            continue
        before = max((at for each, at in twins.items() if each < first), default=-1)
        after = min((at for each, at in twins.items() if each >= last), default=len(printed))
        closes = sum(each.text == "}" for each in old[max((e for e in twins if e < first), default=0) : first])
        if before >= 0 and not closes and _is_bare_argument(text, printed[before].start):  # as in x_t, for x_{t+1}
            yield Change(printed[before].start, printed[before].end, f"{{{printed[before].text} {added}}}")
            continue
        gap = printed[before + 1 : after]
        follows = added.startswith(("^", "}", ")", "+ 1", "- 1")) == is_tight
        kept = (
            [each for each in gap if each.text == "}"][:closes]
            if follows
            else [e for e in gap if e.text not in ("{", "_", "^")]
        )
        at = kept[-1].end if kept else printed[before].end if before >= 0 else printed[0].start
        if not follows and text[at : at + 1] == " " and added[:1] not in "+-":
            yield Change(at + 1, at + 1, added if added.endswith(("{", "(")) else f"{added} ")
        else:
            yield Change(at, at, f" {added}" if added[:1] in "+-" else added)


def _differences(old: Sequence[_Token], new: Sequence[_Token]) -> Iterator[tuple[str, int, int, int, int]]:
    """Between the common start and the common end, since a formula repeats itself too much to be matched as a whole."""
    a, b = [each.text for each in old], [each.text for each in new]
    start = next((k for k, (x, y) in enumerate(zip(a, b, strict=False)) if x != y), min(len(a), len(b)))
    end = next(
        (k for k, (x, y) in enumerate(zip(a[start:][::-1], b[start:][::-1], strict=False)) if x != y),
        min(len(a), len(b)) - start,
    )
    matcher = SequenceMatcher(None, a[start : len(a) - end], b[start : len(b) - end], autojunk=False)
    for kind, *ends in matcher.get_opcodes():
        if kind != "equal":
            yield kind, ends[0] + start, ends[1] + start, ends[2] + start, ends[3] + start


def _twins(ours: Sequence[_Token], printed: Sequence[_Token]) -> dict[int, int]:
    """For our tokens, the same ones in the printed side."""
    a, b = ([k for k, each in enumerate(own) if each.key] for own in (ours, printed))
    matcher = SequenceMatcher(None, [ours[k].key for k in a], [printed[k].key for k in b], autojunk=False)
    twins = {a[i + k]: b[j + k] for i, j, size in matcher.get_matching_blocks() for k in range(size)}
    # The ^ and the braces of a power go with it.
    for at, twin in list(twins.items()):
        if [each.text for each in ours[max(0, at - 2) : at + 2]] == ["^", "{", ours[at].text, "}"] and twin:
            is_braced = printed[twin - 1].text == "{" and twin + 1 < len(printed) and printed[twin + 1].text == "}"
            if printed[twin - 1 - is_braced].text == "^":
                twins |= {at - 2: twin - 1 - is_braced, at + 1: twin + is_braced}
    return twins


def _is_bare_argument(text: str, at: int) -> bool:
    return bool(re.search(r"(?:[_^]|\\[td]?frac(?:\s*(?:\w|\\[a-zA-Z]+))?)\s*$", text[max(0, at - 30) : at]))
