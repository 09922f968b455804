"""Moduli of strong convexity that may be negative. The usual inequality then holds, but the function is not convex."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import pairwise

from .clauses import Prose, Saying
from .notation.atoms import Row, spelled
from .notation.chains import Chain
from .source.passages import Passage, Role

_REALS = r"R|R_bb|[(\[]+\{- .*"  # or an interval that starts below 0
_BELOW_ZERO = (
    re.compile(rf"(?P<name>.+) (?:<=? (?:0|- .*)|(?:>=?|:?==?) - .*|in (?:{_REALS}))"),
    re.compile(r"(?:0 >=?|- .* <=?) (?P<name>.+)"),
)
_IN_WORDS = re.compile(r"(?<!non-)\bnegative\b")
_IS_ABOUT_IT = re.compile(r"(?:strong|weak)(?:ly)?[- ]convex|modulus|throughout", re.IGNORECASE)


def allow_negative_moduli(proses: Mapping[Passage, Prose]) -> None:
    """Where the paper lets mu be negative, "mu-strongly convex" gives neither convexity nor mu >= 0."""
    names: dict[int | None, set[str]] = defaultdict(set)  # for each section, and for the whole paper
    for passage, prose in proses.items():
        for saying in prose.sayings:
            is_for_all = passage.role == Role.ASSUMPTION or _IS_ABOUT_IT.search(saying.sentence.words)
            names[None if is_for_all else passage.section[0]].update(_maybe_negative(saying))
    for passage, prose in proses.items():
        for saying in prose.sayings:
            _weaken(saying, names[None] | names[passage.section[0]])


def _weaken(saying: Saying, names: set[str]) -> None:
    for clause in list(saying.clauses):
        if (found := clause.property) and found.name == "strongly convex":
            modulus = spelled(found.constant)
            if modulus.lstrip("({ ").startswith("-") or modulus in names:
                clause.property = replace(found, name="curved")
                saying.clauses[:] = [each for each in saying.clauses if each.sign_of != found]


def _maybe_negative(saying: Saying) -> Iterator[str]:
    for place in saying.sentence.places:
        for chain in (own for each in place.chains for own in (each, *each.conditions)):
            said = (f"{spelled(a)} {op} {spelled(b)}" for op, (a, b) in _links(chain))
            yield from (found["name"] for each in said for form in _BELOW_ZERO if (found := form.fullmatch(each)))
            if _IN_WORDS.search(f"{place.before} {place.after}"):
                yield from map(spelled, chain.rows)


def _links(chain: Chain) -> Iterator[tuple[str, tuple[Row, Row]]]:
    yield from zip(chain.ops, pairwise(chain.sides), strict=False)
    yield from ((chain.ops[0], (each, chain.sides[1])) for each in chain.subjects if chain.signs)
