"""What the words beside a formula say of it: a sign, a type, or a property of a function."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..read.latex.nodes import NAMES
from .notation.atoms import Atom, Row, split
from .notation.chains import Chain
from .notation.shapes import Shape
from .notation.vocabulary import Declarations

_IS = r"(?:be|is|are|denotes?) (?:[\w-]+,? ){0,4}?"
_SIGN = r"(?<!non-)(?<!not )\b(?P<sign>positive|non-?negative)(?! (?:semi|def))(?: (?:real|constant|scalar|number|sequence|integer)s?)*"
_SIGN_AFTER = re.compile(rf"(?:be|is|are) (?:an? |any |two |strictly )?(?:sequences? of )?{_SIGN}")
_SIGN_BEFORE = re.compile(rf"{_SIGN}$")
_TYPES = r"(?<!non-)(?<!of )\b(?P<type>matri(?:x|ces)|vectors?|integers?|natural numbers?|functions?|constants?)\b(?! multiple|-| of)"
_TYPE_AFTER, _TYPE_BEFORE = re.compile(_IS + _TYPES), re.compile(rf"{_TYPES}$", re.IGNORECASE)
_CONVEX = re.compile(
    r"(?<!non)(?<!non-)(?<!not )(?<!ly )(?<!ly-)(?<!quasi-)(?<!a )\bconvex\b(?! (set|dom|comb|hull|body|sub))|\ba convex (\w+ )?(func|and)"
)
_PROPERTY = re.compile(r"-? ?(smooth|strongly[- ]convex|lipschitz)", re.IGNORECASE)
OTHER_NORM = re.compile(r"(?:any|arbitrary|general|some|dual|given|a) norm\b(?! of)", re.IGNORECASE)
COMPLEX = re.compile(r"\bcomplex\b|\bunitary\b|\bhermitian\b|\\mathbb\s*\{?C\b", re.IGNORECASE)


@dataclass(frozen=True)
class Property:
    """Of a function: convex, smooth, strongly convex, lipschitz, or stationary at the point in `constant`."""

    name: str
    function: Atom
    constant: Row = ()


def subjects_of(chain: Chain) -> list[Atom]:
    """The symbols that a formula such as x, y or 1 < k < n or f: X -> Y introduces."""
    rows = [*chain.subjects, *chain.sides[: 2 if chain.sides[0][:1] and chain.sides[0][0].kind == "NUMBER" else 1]]
    rows = [each[0].inside if len(each) == 1 and each[0].bracket in ("{", "(") else each for each in rows]
    lone = (part for row in rows for part in split(row, "COMMA"))
    return [each[0] for each in lone if each and each[0].kind in NAMES and (len(each) == 1 or each[1].bracket == "(")]


def signs(chain: Chain, before: str, after: str) -> Iterator[Chain]:
    if not chain.signs and (found := _SIGN_AFTER.match(after) or _SIGN_BEFORE.search(before)):
        for each in subjects_of(chain) if len(chain.sides[0]) == 1 else ():
            yield compared(chain, (each,), ">" if found["sign"] == "positive" else ">=")


def compared(source: Chain, row: Row, op: str) -> Chain:
    """With 0."""
    return Chain(source.formula, [row, (Atom("NUMBER", "0"),)], [Atom("RELATION", op, row[0].start, row[0].start)])


def declare(chain: Chain, before: str, after: str, declared: Declarations) -> None:
    if not (found := _TYPE_AFTER.match(after) or _TYPE_BEFORE.search(before)):
        return
    letters, type = {each.text for each in subjects_of(chain)}, found["type"].lower()
    if type.startswith(("matri", "vector")):
        declared.shapes |= dict.fromkeys(letters, Shape.MATRIX if type.startswith("m") else Shape.VECTOR)
    else:
        {"f": declared.functions, "c": declared.fixed}.get(type[0], declared.integers).update(letters)


def properties(chains: Sequence[Chain], function: Atom | None, before: str, after: str) -> Iterator[Property]:
    """`function` is the latest symbol that may be one."""
    if function is None or not chains:
        return
    clause, own = re.split(r"\.(?: |$)|\bthen\b", after)[0], chains[0].sides[0]
    is_subject = function in subjects_of(chains[0])
    if (
        not is_subject
        and not chains[0].signs
        and (found := _PROPERTY.match(after))
        and not re.search(r"\bnot$", before)
    ):
        name = found[1].lower().replace("-", " ")
        is_of_gradient = function.text.startswith("grad ") or "gradient" in f"{before[-25:]} {after[:35]}"
        if "hessian" not in f"{before[-25:]} {after[:35]}".lower():
            yield Property("smooth" if name == "lipschitz" and is_of_gradient else name, function, own)
    is_said = (is_subject and re.match(r"(?:be|is|are|and) ", clause)) or (after.startswith("-") and not is_subject)
    if (is_said and _CONVEX.search(clause)) or (is_subject and re.search(r"(?<![\w-])convex functions?$", before)):
        yield Property("convex", function)
