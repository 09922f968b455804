"""Several tokens that say something of a function or a law: \\arg\\min, \\perp, and `is convex and L-smooth`."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from .nodes import LINKS, NAMES, Node, ambiguity, has_kind, level
from .words import words

_SIGNS = {
    **dict.fromkeys((r"\perp", r"\bot", "⊥", "⟂"), ("RELATION", "perp")),
    **dict.fromkeys((r"\indep", r"\independent", r"\Perp", "⫫"), ("RELATION", "independent")),
    **dict.fromkeys((r"\partial", "∂"), ("OPERATOR", "partial")),
    **{"\\" + each: ("WORD", each) for each in ("proj", "Proj", "prox", "Prox", "diam", "dist", "Unif")},
}
_EXTREME = re.compile(r"\\?[aA]rg[\s\\,]*(min|max)\s*")
_ADJECTIVES = {
    "convex": "convex", "concave": "concave", "strongly convex": "strongly_convex", "smooth": "smooth",
    "lipschitz smooth": "smooth", "lipschitz continuous": "lipschitz", "lipschitz": "lipschitz",
    "nondecreasing": "increasing", "non decreasing": "increasing", "nonincreasing": "decreasing",
    "non increasing": "decreasing", "measurable": "known", "subgaussian": "subgaussian", "sub gaussian": "subgaussian",
}  # fmt: skip
_WITH_AN_OBJECT = {"independent of": "independent", "measurable with respect to": "known", "measurable w r t": "known"}
_WORDS = {word for each in (*_ADJECTIVES, *_WITH_AN_OBJECT) for word in each.split()} | {"is", "are"}


def with_predicates(tokens: Sequence[Node], names: Container[str]) -> list[Node]:
    found, pending = list[Node](), _with_signs(tokens, names)
    while pending:
        if _words_in(pending[0], names)[:1] in (["is"], ["are"]) and (said := _predicate(pending, names)):
            found += said[0]
            pending = said[1]
        else:
            found.append(pending.pop(0))
    return found


def _with_signs(tokens: Sequence[Node], names: Container[str]) -> list[Node]:
    found: list[Node] = []
    for token in tokens:
        is_word = token.kind in ("UNKNOWN", "PROSE", "WORD") or (token.kind in NAMES and _is_a_side(found))
        before = found[-1].text.strip("\\ ") if found else ""
        if token.kind == "UNKNOWN" and token.text in _SIGNS:
            token = Node(*_SIGNS[token.text], token.start, token.end)
        elif is_word and token.text not in names and (extreme := _EXTREME.fullmatch(token.text)):
            token = replace(token, kind="OPERATOR", text=f"arg{extreme[1]}")
        elif token.kind == "OPERATOR" and token.text in ("Min", "Max") and _ends_in_arg(found, names):
            token = Node("OPERATOR", f"arg{token.text.lower()}", found.pop().start, token.end)
        if (token.kind, token.text) == ("RELATION", "perp") and before == "perp":
            token = Node("RELATION", "independent", found.pop().start, token.end)
        found.append(token)
    return found


def _is_a_side(before: Sequence[Node]) -> bool:
    """Whether what follows is equated to something, or has a member. Elsewhere \\mathrm{argmin} may be a name."""
    return has_kind(before[-1:], "RELATION") and before[-1].text in ("in", "notin", "==", ":=")


def _ends_in_arg(tokens: Sequence[Node], names: Container[str]) -> bool:
    is_arg = bool(tokens) and tokens[-1].text.strip("\\ ") == "arg" and "arg" not in names
    return is_arg and (tokens[-1].kind != "LETTER" or _is_a_side(tokens[:-1]))


def _words_in(token: Node, names: Container[str]) -> list[str]:
    is_word = token.kind in ("WORD", "OPERATOR") and token.text not in names
    found = re.findall(r"[^\W_]+|[^\s\w.~\\-]", re.sub(r"\\[ ,;!]", " ", token.text.lower()))
    return found if token.kind == "PROSE" or (is_word and _WORDS.issuperset(found)) else []


def _predicate(tokens: Sequence[Node], names: Container[str]) -> tuple[list[Node], list[Node]] | None:
    """The relation `is` with a call for each adjective, and the tokens after them."""
    verb, *rest = (
        each
        for token in tokens
        for each in [Node("SAID", word, token.start, token.end, (token,)) for word in _words_in(token, names)]
        or [token]
    )
    if phrase := _phrase_at(rest, _WITH_AN_OBJECT):
        relation, rest = Node("RELATION", _WITH_AN_OBJECT[phrase], verb.start, verb.end), rest[len(phrase.split()) :]
        return [relation], list(_unsaid(rest, names))
    calls: list[Node] = []
    while adjective := _adjective(_after_joints(rest) if calls else rest):
        calls, rest = [*calls, *adjective[0]], list(adjective[1])
    return ([Node("RELATION", "is", verb.start, verb.end), *calls], list(_unsaid(rest, names))) if calls else None


def _phrase_at(tokens: Sequence[Node], phrases: Container[str]) -> str:
    """The longest that they start with."""
    said = [each.text if each.kind == "SAID" else "?" for each in tokens[:4]]
    return next((phrase for end in range(4, 0, -1) if (phrase := " ".join(said[:end])) in phrases), "")


def _after_joints(tokens: Sequence[Node]) -> Sequence[Node]:
    """Empty unless they start with a comma or an `and`."""
    joints = (each.kind in ("AND", "COMMA") or (each.kind == "SAID" and each.text in ("and", ",")) for each in tokens)
    count = next((at for at, is_joint in enumerate(joints) if not is_joint), 0)
    return tokens[count:] if count else []


def _adjective(tokens: Sequence[Node]) -> tuple[list[Node], Sequence[Node]] | None:
    """L-smooth as smooth(L), and the tokens after it."""
    ends = ("SAID", "RELATION", "AND", "OR", "IMPLIES", "GAP", "ROW", *LINKS)
    at = next((at for at in level(tokens, 0) if tokens[at].kind in ends), len(tokens))
    if tokens[at:] and tokens[at].kind == "SAID" and tokens[at].text in ("increasing", "decreasing"):
        other = "nondecreasing" if tokens[at].text == "increasing" else "nonincreasing"
        raise ambiguity((f"strictly {tokens[at].text}", other), f"write {other}, or state it for all x < y", tokens[at])
    if not (phrase := _phrase_at(tokens[at:], _ADJECTIVES)):
        return None
    call = [Node("OPERATOR", _ADJECTIVES[phrase], tokens[at].start, tokens[at].end)]
    if constant := tokens[: at - (at > 0 and tokens[at - 1].text == "-")]:
        call += [replace(constant[0], kind="OPEN", text="("), *constant, replace(constant[-1], kind="CLOSE", text="(")]
    return call, tokens[at + len(phrase.split()) :]


def _unsaid(rest: Sequence[Node], names: Container[str]) -> Iterator[Node]:
    """The tokens as they were. Of the text in which the predicate ends, only the words that are left."""
    for origin, group in groupby(rest, lambda each: each.parts[0] if each.kind == "SAID" else each):
        if len(said := [each.text for each in group]) < len(_words_in(origin, names)):
            yield from words(origin, " ".join(said) + " ", names)
        else:
            yield origin
