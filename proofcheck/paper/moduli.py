"""Moduli of strong convexity that may be negative. The usual inequality then holds, but the function is not convex."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import pairwise

from .clauses import Prose
from .notation.atoms import Row, spelled
from .notation.chains import Chain

_REALS = r"R|R_bb|[(\[]+\{- .*"  # or an interval that starts below 0
_BELOW_ZERO = (
    re.compile(rf"(?P<name>.+) (?:<=? (?:0|- .*)|(?:>=?|:?==?) - .*|in (?:{_REALS}))"),
    re.compile(r"(?:0 >=?|- .* <=?) (?P<name>.+)"),
)
_IN_WORDS = re.compile(r"(?<!non-)\bnegative\b")


def allow_negative_moduli(proses: Collection[Prose]) -> None:
    """Where any passage lets mu be negative, "mu-strongly convex" gives neither convexity nor mu >= 0."""
    names = {name for each in proses for name in _maybe_negative(each)}
    for saying in (saying for each in proses for saying in each.sayings):
        for clause in list(saying.clauses):
            if (found := clause.property) and found.name == "strongly convex" and _is_among(found.constant, names):
                clause.property = replace(found, name="curved")
                saying.clauses[:] = [e for e in saying.clauses if e.sign_of != found]


def _is_among(modulus: Row, names: set[str]) -> bool:
    text = spelled(modulus)
    return text.lstrip("({ ").startswith("-") or text in names


def _maybe_negative(prose: Prose) -> Iterator[str]:
    for chain in prose.chains:
        said = (f"{spelled(a)} {op} {spelled(b)}" for op, (a, b) in _links(chain))
        yield from (found["name"] for each in said for pattern in _BELOW_ZERO if (found := pattern.fullmatch(each)))
    for sentence in (each.sentence for each in prose.sayings if _IN_WORDS.search(each.sentence.words)):
        yield from (spelled(row) for place in sentence.places for each in place.chains for row in each.rows)


def _links(chain: Chain) -> Iterator[tuple[str, tuple[Row, Row]]]:
    yield from zip(chain.ops, pairwise(chain.sides), strict=False)
    yield from ((chain.ops[0], (each, chain.sides[1])) for each in chain.subjects if chain.signs)
