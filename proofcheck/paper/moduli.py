"""Moduli of strong convexity that may be negative. The usual inequality then holds, but the function is not convex."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import pairwise

from ..read.latex.nodes import NAMES
from .clauses import Prose, Saying
from .notation.atoms import Row, has_kind, letters_in, spelled, split, walk
from .notation.chains import Chain
from .source.passages import Passage, Role

_REALS = r"(?:R|R_bb)(?: .*|\^\{?\w.*)?|[(\[]+\{- .*"  # or an interval that starts below 0
_BELOW_ZERO = re.compile(rf"(?:<=? (?:0|- .*)|(?:>=?|:?==?) - .*|in (?:{_REALS}))")  # after a name
_NOT_ABOVE_ZERO = re.compile(r"0 >=?|- .* <=?")  # before one
_IN_WORDS = re.compile(r"(?<!non-)\bnegative\b|\bnon-?positive|\bnot (?:\w+ )?positive|\bsign\b")
_ANY_REAL = re.compile(r"(?:is|(?:can |may )?be|are) (?:an?|any|arbitrary| )*real\b")
_IS_ABOUT_IT = re.compile(r"(?:strong|weak)(?:ly)?[- ]convex|modulus|throughout", re.IGNORECASE)


def allow_negative_moduli(proses: Mapping[Passage, Prose]) -> None:
    """Where the paper lets mu be negative, "mu-strongly convex" gives neither convexity nor mu >= 0."""
    names: dict[int | None, set[str]] = defaultdict(set)  # for each section, and for the whole paper
    for passage, prose in proses.items():
        is_stated = passage.role in (Role.RESULT, Role.ASSUMPTION) and bool(_IS_ABOUT_IT.search(passage.words))
        for saying in prose.sayings:
            is_about_it = bool(_IS_ABOUT_IT.search(saying.sentence.words))
            is_for_all = passage.role == Role.ASSUMPTION or is_about_it
            names[None if is_for_all else passage.section[0]].update(_maybe_negative(saying, is_stated or is_about_it))
    for passage, prose in proses.items():
        for saying in prose.sayings:
            _weaken(saying, {"-"} | names[None] | names[passage.section[0]])


def _weaken(saying: Saying, names: set[str]) -> None:
    for clause in list(saying.clauses):
        found = clause.property
        if found and found.name == "strongly convex" and names & {each.text for each in walk(found.constant)}:
            clause.property = replace(found, name="curved")
            saying.clauses[:] = [each for each in saying.clauses if each.sign_of != found]


def _maybe_negative(saying: Saying, is_about_it: bool) -> Iterator[str]:
    for place in saying.sentence.places:
        for chain in (own for each in place.chains for own in (each, *each.conditions)):
            is_any = not chain.signs and _ANY_REAL.match(place.after)
            rows = chain.rows if is_any or _IN_WORDS.search(f"{place.before} {place.after}") else _unsigned(chain)
            yield from (name for each in rows for name in _names_signed_by(each))
            yield from _in_doubt(chain) if is_about_it else ()


def _names_signed_by(row: Row) -> list[str]:
    """The mu of mu, 2 mu, eta mu, mu / L, mu(x), mu + c and (mu, L)."""
    addends, is_a_difference = split(row, "SIGN"), any(each.text == "-" for each in row)
    if len(addends) > 1 and all(len(each) == 1 for each in addends) and not is_a_difference:
        return [name for each in addends for name in _names_signed_by(each)]
    if len(row) == 1 and row[0].bracket == "(":
        return [name for each in split(row[0].inside, "COMMA") for name in _names_signed_by(each)]
    if len(row) == 1 and row[0].kind == "FRACTION":
        return _names_signed_by(row[0].rows[0])
    row = row[1:] if has_kind(row[:1], "NUMBER") else row
    if row and all(each.kind in NAMES for each in row):
        return [each.text for each in row]
    is_plain = has_kind(row[1:2], "SLASH") or (len(row) == 2 and row[1].bracket == "(")
    return [row[0].text] if has_kind(row[:1], *NAMES) and is_plain else []


def _unsigned(chain: Chain) -> Iterator[Row]:
    """The sides that it lets be negative. Nobody takes the absolute value of a positive number."""
    for at, (op, (left, right)) in enumerate(zip(chain.ops, pairwise(chain.sides), strict=False)):
        if _BELOW_ZERO.fullmatch(f"{op} {spelled(right)}"):
            yield from (left, *(() if at else chain.subjects))
        if _NOT_ABOVE_ZERO.fullmatch(f"{spelled(left)} {op}"):
            yield right
        smaller = left if op in ("<", "<=") else right if op in (">", ">=") else ()
        if len(smaller) == 1 and smaller[0].bracket == "Abs":
            yield smaller[0].inside


def _in_doubt(chain: Chain) -> set[str]:
    """Nobody asks that a sum of positive numbers be positive. And a difference may have either sign."""
    if len(chain.sides) != 2:
        return set()
    left, right = chain.sides[:: -1 if chain.ops[0] in ("<", "<=") else 1]
    signs = [{each.text for each in side if each.kind == "SIGN"} for side in (left, right)]
    is_a_sum = signs[0] == {"+"} and spelled(right) == "0" and chain.ops[0] in ("<", "<=", ">", ">=")
    is_a_difference = len(left) == 1 and "-" in signs[1] and chain.ops[0] in ("==", ":=")
    return letters_in(left) if is_a_sum or is_a_difference else set()
