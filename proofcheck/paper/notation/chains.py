"""A chain of relations, with the conditions that stand beside it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import product

from ...read.latex.nodes import NAMES
from ..source.macros import OPAQUE
from ..source.passages import PaperFormula
from .atoms import Atom, Row, has_kind, spelled, split
from .usage import INDEX_LETTERS

_REASON = re.compile(r"\W*(?:by|since|because|using|due|from|(?:which )?follows|as(?! long))\b|\\\w*(?:ref|cite)", re.I)


@dataclass(eq=False)
class Chain:
    """Sides with a sign between each two. One that says x, y > 0 has x among its `subjects`."""

    formula: PaperFormula
    sides: list[Row] = field(default_factory=lambda: [()])
    signs: list[Atom] = field(default_factory=list)
    subjects: list[Row] = field(default_factory=list)
    tails: list[Row] = field(default_factory=list)  # the "..., T" of t = 1, ..., T
    conditions: list[Chain] = field(default_factory=list)
    is_general: bool = False  # it follows "for all"
    arrow: str = ""  # that joins it to the chain before
    starts_row: bool = True
    labels: list[str] = field(default_factory=list)
    problem: str = ""  # why it cannot be checked
    doubt: str = ""  # how its layout was read, if there is another way
    is_brace_label: bool = False
    words: str = ""  # that say more of it

    @property
    def rows(self) -> list[Row]:
        return [*self.subjects, *self.sides, *self.tails]

    @property
    def ops(self) -> list[str]:
        return [each.text for each in self.signs]

    @property
    def is_simple(self) -> bool:
        """It only says where some names lie."""
        is_membership = "in" in self.ops or bool(self.tails)
        return is_membership or all(
            len(each) <= 1 + has_kind(each[:1], "SIGN") and _are_plain(each) for each in self.sides
        )

    @property
    def is_about_an_index(self) -> bool:
        return self.ops[:1] in (["=="], ["in"]) and spelled(self.sides[0]) in INDEX_LETTERS

    @property
    def sets_an_index_to_a_number(self) -> bool:
        return self.ops == ["=="] and self.is_about_an_index and spelled(self.sides[1]).isdigit()

    def sides_of(self, links: range) -> list[Row]:
        """With those beyond dots, which a link to the dots is about."""
        first, last = links.start, min(links.stop, len(self.sides) - 1)
        first -= first > 0 and is_dots(self.sides[first])
        return self.sides[first : last + 1 + is_dots(self.sides[last])]

    def span(self, link: int | None = None) -> range:
        """The offsets of one link in the formula's text, or of the whole. Empty if none of it is printed there."""
        rows = [*self.rows, self.signs] if link is None else [*self.sides[link : link + 2], self.signs[link : link + 1]]
        own = [each for row in rows for each in row if each.end > each.start]
        return range(min((e.start for e in own), default=0), max((e.end for e in own), default=0))

    def printed(self, link: int | None = None) -> str:
        """The LaTeX of one link, or of the whole."""
        text = self.formula.text[own.start : own.stop] if (own := self.span(link)) else self.formula.text
        if self.is_brace_label and len(self.signs) == 1:  # without the end of the brace, which stands between the sides
            body, label = (self.formula.text[e[0].start : e[-1].end] if e else "" for e in self.sides)
            text = f"{body} {self.formula.text[self.signs[0].start : self.signs[0].end] or '='} {label}"
        text = re.sub(rf"\\(?:label|tag\*?)\s*\{{[^{{}}]*\}}|\\\\|\\no(?:number|tag)\b|(?<!\\)&|\{OPAQUE}", " ", text)
        return " ".join(f"{text if own or not self.words else ''} {self.words}".split())


def _are_plain(row: Row) -> bool:
    return all(each.kind in (*NAMES, "NUMBER", "SIGN", "MARK") for each in row)


def doubt_about_macros(chain: Chain) -> str:
    """Two unknown macros may be the brackets of an event, and a link between them is then not asserted."""
    macros = [[each for each in side if each.kind == "UNKNOWN" and each.text[1:].isalpha()] for side in chain.sides]
    for at, own in enumerate(macros):
        later = (each for side in macros[at + 3 :] for each in side if not each.rows)
        for opening, closing in product(own, later):
            if opening.text != closing.text and opening.text[0] == closing.text[0] == "\\":
                return f"{opening.text} and {closing.text} are no brackets"
    return ""


def is_a_reason(atom: Atom) -> bool:
    return atom.kind in ("PROSE", "WORD") and bool(_REASON.match(atom.text))


def is_dots(row: Sequence[Atom]) -> bool:
    return len(row) == 1 and (row[0].kind, row[0].text) == ("MARK", "dots")


def is_head(row: Row) -> bool:
    """A symbol, or a call whose arguments are symbols."""
    if not row or row[0].kind not in NAMES or len(row) > 2 or spelled(row[0].sup) in ("2", "- 1"):
        return False
    arguments = split(row[1].inside, "COMMA") if row[1:] and row[1].bracket == "(" and row[1].is_bare else [()]
    return len(row) == 1 or all(len(each) == 1 and each[0].kind in NAMES for each in arguments)
