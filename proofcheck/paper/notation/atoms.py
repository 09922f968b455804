"""A formula as rows of atoms: brackets are matched and scripts attached, and nothing has a meaning yet."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain

from ...errors import BadInput
from ...read.cursor import MAX_BRACKETS
from ...read.latex.nodes import NAMES, Node

SPACING = ("GAP", "CELL", "ROW", "LABEL")
OPERANDS = (*NAMES, "NUMBER", "FENCED", "GROUP", "FRACTION", "ROOT", "SET", "MARK", "UNKNOWN")
BRACKETS = ("(", "[", "{")
# What binds less tightly than a plus.
LOOSE = (
    "RELATION",
    "COMMA",
    "COLON",
    "BAR",
    "PROSE",
    "AND",
    "OR",
    "IF",
    "FORALL",
    "EXISTS",
    "IMPLIES",
    "NOT",
    "PERIOD",
)

_BARS = ("BAR", "LEFT", "RIGHT")


@dataclass(frozen=True)
class Atom:
    """Its kind is that of a token, or FENCED, or GROUP for what stands in braces under a script."""

    kind: str
    text: str
    start: int = field(default=0, compare=False)
    end: int = field(default=0, compare=False)
    rows: tuple[Row, ...] = ()
    sub: Row = ()
    sup: Row = ()

    @property
    def is_bare(self) -> bool:
        return not self.sub and not self.sup

    @property
    def bracket(self) -> str:
        return self.text if self.kind == "FENCED" else ""

    @property
    def inside(self) -> Row:
        return self.rows[0]

    @cached_property
    def spelling(self) -> str:
        scripts = (f"{sign}{{{spelled(part)}}}" for sign, part in (("_", self.sub), ("^", self.sup)) if part)
        head = self.text if self.kind != "BOLD" else f"bold {self.text}"
        return "".join([head, *(f"{{{spelled(part)}}}" for part in self.rows), *scripts]) or self.kind

    @cached_property
    def nested(self) -> list[Sequence[Atom]]:
        return [each for own in (*self.rows, self.sub, self.sup) if own for each in rows_in(own)]

    @cached_property
    def inner(self) -> list[Atom]:
        """All that are nested in it."""
        return [each for row in self.nested for each in row]

    @cached_property
    def letters(self) -> frozenset[str]:
        return frozenset(each.text for each in (self, *self.inner) if each.kind in NAMES)

    def __hash__(self) -> int:
        return hash(self.spelling)


Row = tuple[Atom, ...]


def walk(row: Sequence[Atom]) -> Iterator[Atom]:
    return chain(row, *[each.inner for each in row])


def rows_in(row: Sequence[Atom]) -> Iterator[Sequence[Atom]]:
    """The row, and all that are nested in it."""
    return chain((row,), *[each.nested for each in row])


def letters_in(row: Sequence[Atom]) -> set[str]:
    return {letter for each in row for letter in each.letters}


def spelled(row: Sequence[Atom]) -> str:
    """Rows that are printed differently are spelled differently."""
    return " ".join([each.spelling for each in row])


def split(row: Sequence[Atom], *kinds: str) -> list[Row]:
    parts: list[list[Atom]] = [[]]
    for atom in row:
        if atom.kind in kinds:
            parts.append([])
        else:
            parts[-1].append(atom)
    return list(map(tuple, parts))


def has_kind(row: Sequence[Atom], *kinds: str) -> bool:
    return any(each.kind in kinds for each in row)


def atoms_of(tokens: Sequence[Node]) -> Row:
    """A bracket that has no partner becomes an unknown sign."""
    opened: list[tuple[Node, list[Atom]]] = []
    row: list[Atom] = []

    def abandon() -> list[Atom]:
        opening, outer = opened.pop()
        return [*outer, Atom("UNKNOWN", f"unclosed {opening.text}", opening.start, opening.end), *row]

    for token in tokens:
        if token.kind in ("OPEN", "LBRACE"):
            opened.append((token, row))
            row = []
            if len(opened) > MAX_BRACKETS:
                raise BadInput(f"brackets are nested more than {MAX_BRACKETS} deep")
            continue
        while token.kind == "RBRACE" and opened[-1][0].kind != "LBRACE":
            row = abandon()
        if token.kind in ("CLOSE", "RBRACE") and opened and _match(opened[-1][0], token):
            opening, outer = opened.pop()
            text = opening.text if opening.text == token.text else opening.text + token.text
            inside = _finished(row if text == "cases" or "matrix" in text or text == "array" else _unspaced(row))
            row = [
                *outer,
                Atom("GROUP" if token.kind == "RBRACE" else "FENCED", text, opening.start, token.end, (inside,)),
            ]
        else:
            is_stray = token.kind == "CLOSE"
            row.append(Atom("UNKNOWN" if is_stray else token.kind, token.text, token.start, token.end))
    while opened:
        row = abandon()
    return _finished(row)


def _match(opening: Node, closing: Node) -> bool:
    if opening.kind == "LBRACE" or closing.kind == "RBRACE":
        return (opening.kind, closing.kind) == ("LBRACE", "RBRACE")
    return opening.text == closing.text or (opening.text in BRACKETS and closing.text in BRACKETS)


def _unspaced(row: Sequence[Atom]) -> list[Atom]:
    return [each for each in row if each.kind not in SPACING]


def _finished(row: Sequence[Atom]) -> Row:
    found: list[Atom] = []
    start = 0
    for end in [*(at for at, each in enumerate(row) if each.kind in ("RELATION", "IMPLIES", "PROSE")), len(row)]:
        part = row[start:end]
        found += _paired(_doubled(part)) or _paired(part) or _scripted(part)
        found += row[end : end + 1]
        start = end + 1
    return tuple(_named_gradient(each, found[at + 1 : at + 2]) for at, each in enumerate(found))


def _named_gradient(atom: Atom, following: Sequence[Atom]) -> Atom:
    """A nabla with a round below it and no function after it is a symbol, as g_t is."""
    is_applied = bool(following) and following[0].kind in NAMES
    is_symbol = atom.text == "grad" and not is_applied and [each.text for each in atom.sub[:1]] in (["t"], ["k"], ["s"])
    return replace(atom, kind="LETTER", text="nabla") if is_symbol else atom


def _doubled(row: Sequence[Atom]) -> list[Atom]:
    """With each || as the bar of a norm."""
    found: list[Atom] = []
    for atom in row:
        last = found[-1] if found else None
        is_bar = atom.kind in _BARS and atom.text == "Abs"
        if is_bar and last and (last.kind, last.text, last.end) == (atom.kind, "Abs", atom.start):
            found[-1] = replace(last, text="norm", end=atom.end)
            continue
        found.append(atom)
    return found


def _paired(row: Sequence[Atom]) -> list[Atom] | None:
    """A bar closes if it follows an operand and one like it is open. One may be left over, as in a conditional mean."""
    opened: list[tuple[Atom, list[Atom]]] = []
    found: list[Atom] = []
    for atom in row:
        last = next((each for each in reversed(found) if each.kind not in SPACING), None)
        follows_operand = last is not None and last.kind in (*OPERANDS, "PRIME", "BANG")
        if atom.kind not in _BARS:
            found.append(atom)
        elif (
            atom.kind != "LEFT"
            and opened
            and opened[-1][0].text == atom.text
            and follows_operand
            and (atom.kind == "RIGHT" or opened[-1][0].kind != "LEFT")
        ):
            bar, outer = opened.pop()
            found = [*outer, Atom("FENCED", atom.text, bar.start, atom.end, (tuple(_scripted(_unspaced(found))),))]
        else:
            opened.append((atom, found))
            found = []
    if len(opened) == 1 and opened[0][1] and not any(each.bracket == opened[0][0].text for each in found):
        bar, outer = opened.pop()
        found = [*outer, replace(bar, kind="BAR"), *found]
    return None if opened else _scripted(found)


def _scripted(row: Sequence[Atom]) -> list[Atom]:
    """With each script, prime and argument attached to what it belongs to."""
    found: list[Atom] = []
    at = 0
    while at < len(row):
        atom, groups = row[at], [each.inside for each in row[at + 1 : at + 3] if each.kind == "GROUP"]
        if atom.kind in ("FRACTION", "ROOT") and not atom.rows and len(groups) == 2:
            found.append(replace(atom, rows=tuple(groups), end=row[at + 2].end))
            at += 2
        elif atom.kind in ("SUB", "SUP") and groups and found and found[-1].kind not in ("SIGN", "TIMES", *SPACING):
            found[-1:] = _with_script(found[-1], atom.kind.lower(), groups[0], row[at + 1].end)
            at += 1
        elif atom.kind == "PRIME" and found and found[-1].kind in NAMES:
            found[-1] = replace(found[-1], text=f"{found[-1].text}_prime", end=atom.end)
        elif atom.bracket == "argument" and found:
            found[-1] = replace(found[-1], rows=(*found[-1].rows, atom.inside), end=atom.end)
        elif atom.kind == "GROUP":
            found += atom.inside
        else:
            found.append(atom)
        at += 1
    return found


def _with_script(base: Atom, place: str, script: Row, end: int) -> list[Atom]:
    if base.kind in NAMES and place == "sup" and script and all(each.text == "prime" for each in script):
        return [replace(base, text=base.text + "_prime" * len(script), end=end)]
    if getattr(base, place):
        base = Atom("GROUP", "", base.start, base.end, ((base,),))
    return [replace(base, sub=script, end=end) if place == "sub" else replace(base, sup=script, end=end)]


def written(row: Sequence[Atom]) -> str:
    """As it is spelled, but with its round brackets closed, for a reader."""
    text = ""
    for atom in row:
        is_round = atom.bracket == "(" and atom.is_bare
        own = f"({written(atom.inside)})" if is_round else atom.spelling
        text += own if is_round or atom.kind == "COMMA" or not text else f" {own}"
    return text


def ungrouped(atom: Atom) -> Atom:
    """{x_t}^2 is x_t^2."""
    if atom.kind == "GROUP" and len(atom.inside) == 1:
        inner = ungrouped(atom.inside[0])
        if not (inner.sub and atom.sub) and not (inner.sup and atom.sup):
            return replace(inner, sub=inner.sub or atom.sub, sup=inner.sup or atom.sup)
    return atom
