"""Which vertical bars open and which close. They look the same, so every pairing is tried."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from .nodes import CLOSERS, LINKS, OPENERS, OPERAND_ENDS, OPERAND_STARTS, Node, ambiguity, refusal

_BARS = ("BAR", "LEFT", "RIGHT")
_MOST_STEPS = 5_000
_MOST_PAIRINGS = 100
_SETTLE = r"write \lvert x \rvert and \lVert v \rVert"

Pairs = frozenset[tuple[int, int]]


def paired(tokens: Sequence[Node]) -> list[Node]:
    found: list[Node | None] = list(tokens)
    for scope in _scopes(tokens):
        if bars := [at for at in scope if tokens[at].kind in _BARS]:
            pairs = _chosen(tokens, bars)
            for left, right in sorted(pairs):
                if found[left] is None:
                    continue
                text = tokens[left].text
                if _is_doubled(tokens, (left, right), pairs):
                    text, found[left + 1], found[right - 1] = "norm", None, None
                found[left] = replace(tokens[left], kind="OPEN", text=text)
                found[right] = replace(tokens[right], kind="CLOSE", text=text)
    return [each for each in found if each]


def can_pair(tokens: Sequence[Node]) -> bool:
    scopes = ([at for at in scope if tokens[at].kind in _BARS] for scope in _scopes(tokens))
    return all(next(_pairings(tokens, bars), None) is not None for bars in scopes)


def _scopes(tokens: Sequence[Node]) -> Iterator[list[int]]:
    """The positions of the tokens that stand directly in one bracket, and between the same relations and commas."""
    scopes: list[list[int]] = [[]]
    for at, token in enumerate(tokens):
        if token.kind in OPENERS:
            scopes.append([])
        elif token.kind in CLOSERS and len(scopes) > 1:
            yield scopes.pop()
        elif token.kind in (*LINKS, "RELATION", "AND", "OR", "CELL", "ROW", "GIVEN"):
            yield scopes.pop()
            scopes.append([])
        else:
            scopes[-1].append(at)
    yield from scopes


def _is_doubled(tokens: Sequence[Node], pair: tuple[int, int], pairs: Pairs) -> bool:
    return (pair[0] + 1, pair[1] - 1) in pairs and tokens[pair[0]].text == tokens[pair[0] + 1].text == "Abs"


def _chosen(tokens: Sequence[Node], bars: Sequence[int]) -> Pairs:
    first, last = tokens[bars[0]], tokens[bars[-1]]
    pairings = list(islice(_pairings(tokens, bars), _MOST_PAIRINGS))
    if not pairings:
        raise refusal(
            "these bars do not pair up", rf"{_SETTLE}; a conditional mean is \mathbb{{E}}[X \mid Y]", first, last
        )
    # A norm holds a vector and gives a number, so the kinds will refuse norms that were wrongly paired.
    doubled = {each for each in pairings[0] if _is_doubled(tokens, each, pairings[0])}
    doubled |= {(left + 1, right - 1) for left, right in doubled}
    absolute = {each for each in pairings[0] - doubled if tokens[each[0]].text == "Abs"}
    if not all(absolute <= each for each in pairings):
        raise ambiguity(("absolute values side by side", "one inside another"), _SETTLE, first, last)
    return pairings[0]


def _pairings(tokens: Sequence[Node], bars: Sequence[int]) -> Iterator[Pairs]:
    """The one that closes each bar as early as it can comes first."""
    pending: list[tuple[int, tuple[int, ...], Pairs]] = [(0, (), frozenset())]
    for _ in range(_MOST_STEPS):
        if not pending:
            return
        done, opened, pairs = pending.pop()
        if done == len(bars):
            if not opened:
                yield pairs
            continue
        at, bar = bars[done], tokens[bars[done]]
        before, after = tokens[at - 1].kind if at else "", tokens[at + 1].kind if at + 1 < len(tokens) else ""
        follows_operand = before in OPERAND_ENDS or (before in _BARS and at - 1 not in opened)
        follows_operand |= (
            bar.text == "norm" and bool(opened) and tokens[at - 1].text == "indicator"
        )  # a vector of ones
        closes = bar.kind != "LEFT" and follows_operand and bool(opened) and tokens[opened[-1]].text == bar.text
        opens = bar.kind != "RIGHT" and (after in (*OPERAND_STARTS, *_BARS) or (after == "SIGN" and not closes))
        if opens and len(opened) < len(bars) - done:
            pending.append((done + 1, (*opened, at), pairs))
        if closes:
            pending.append((done + 1, opened[:-1], pairs | {(opened[-1], at)}))
    raise refusal("there are too many ways to pair these bars", _SETTLE, tokens[bars[0]], tokens[bars[-1]])
