"""The rows of a system in a brace, whose second column may say where each row holds."""

from __future__ import annotations

from dataclasses import replace

from .atoms import Atom, Row, has_kind, spelled, split
from .chains import is_a_reason

_BREAKS = ("CELL", "GAP")
_SILENT = (*_BREAKS, "COMMA", "PERIOD", "LABEL")
_LINKS = ("IF", "FORALL", "EXISTS", "IMPLIES", "AND", "OR")


def with_conditions_marked(system: Row) -> Row:
    """With an "if" before each entry of the second column, if the rows are cases."""
    rows = [_columns(each) for each in split(system, "ROW")]
    if not _are_cases([(_plain(first), _plain(second)) for first, second in rows]):
        return system
    marked = (atom for first, second in rows for atom in (Atom("ROW", ""), *first, *_marked(second)))
    return tuple(marked)[1:]


def _plain(row: Row) -> Row:
    return tuple(each for each in row if each.kind not in _SILENT)


def _columns(line: Row) -> tuple[Row, Row]:
    """The first ends at a wide space after a whole relation."""
    for at in (at for at, each in enumerate(line) if each.kind in _BREAKS):
        first, second = _plain(line[:at]), _plain(line[at:])
        is_whole = has_kind(first, "RELATION") and not has_kind(first[-1:], "RELATION", "SIGN", "TIMES", *_LINKS)
        has_comma = has_kind(line[at - 1 : at], "COMMA")
        if is_whole and not has_kind(second[:1], "RELATION", "TIMES", *(() if has_comma else ("SIGN",))):
            return line[:at], line[at:]
    return line, ()


def _are_cases(rows: list[tuple[Row, Row]]) -> bool:
    """They are not if each entry sets a term of its own, as a rule and its first value do."""
    related = [(first, second) for first, second in rows if has_kind(second, "RELATION")]
    heads = [spelled(split(each, "RELATION")[0]) for row in rows for each in row if has_kind(each, "RELATION")]
    are_rules = all(_sets_a_term(first) and _sets_a_term(second) for first, second in related)
    return not are_rules or len(set(heads)) < len(heads)


def _sets_a_term(entry: Row) -> bool:
    return len(entry) > 2 and not entry[0].is_bare and entry[1].text in ("==", ":=", r"\gets", r"\leftarrow")


def _marked(entry: Row) -> Row:
    plain = _plain(entry)
    if not plain or plain[0].kind in _LINKS or (len(plain) == 1 and plain[0].bracket in ("(", "[")):
        return entry
    start = plain[0].start
    if has_kind(plain, "RELATION") and not has_kind(plain, "PROSE", "WORD"):
        return Atom("IF", "if", start, start), *entry
    words = " ".join(each.text.strip() for each in plain)
    labels = (each for each in entry if each.kind == "LABEL")
    return entry if is_a_reason(plain[0]) else (replace(plain[0], kind="PROSE", text=f"case “{words}”"), *labels)
