"""Other spellings of what the language has, put into the usual ones before a formula is cut into chains."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from ...read.latex.nodes import NAMES
from .atoms import OPERANDS, SPACING, Atom, Row, has_kind, letters_in, spelled, split, walk

_MAY_HAVE_ONE = re.compile(
    r"<[^<>]*,[^<>]*>|\\(?:Pi|Sigma)(?![a-z])|(?:tilde|hat|bar|line)\W*nabla|\\in\b.*O|\\(?:wedge|vee)"
    r"|\\m(?:ax|in).*\\pm"
    r"|\\(?:sum|prod|max|min)[^=<>]{0,20}(?:\\in\W*\[|(?:=|\\in).{1,20}(?:dots|\.\.\.)|(?:=|\\in)\W*overline)",
    re.S,
)
_BIG_LETTERS = {"Pi": "Product", "Sigma": "Sum"}
_ORDERS = ("O", "O_cal", "O_tilde", "O_cal_tilde")
_FUNCTIONS = ("f", "phi", "psi", "ell")
_COMMA = Atom("COMMA", ",")
_ESTIMATE = re.compile(r"\\(?:wide)?(tilde|hat|bar|overline)")


def respelled(row: Row, source: str) -> Row:
    row = _respelled(_with_extremes(row, source)) if _MAY_HAVE_ONE.search(source) else row
    row = _with_compositions(row) if r"\circ" in source else row
    return _with_a_point(_without_placeholders(row))


def _with_compositions(row: Row) -> Row:
    r"""f \circ g(x), (f \circ g)(x) and f \circ A x are f at a point. Another letter may be a vector."""
    row = tuple(replace(each, rows=tuple(map(_with_compositions, each.rows))) if each.rows else each for each in row)
    for at, atom in enumerate(row):
        is_fenced = atom.bracket == "(" and atom.is_bare and len(atom.inside) == 3
        own, end = ((*atom.inside, *row[at + 1 : at + 2]), at + 2) if is_fenced else (row[at : at + 4], at + 4)
        if len(own) < 4 or own[0].spelling not in _FUNCTIONS or own[1].text != r"\circ" or own[2].kind not in NAMES:
            continue
        is_applied = own[3].bracket == "(" and own[3].is_bare
        is_applied |= not is_fenced and own[3].kind in NAMES and own[2].text[0].isupper()
        before = [each for each in row[:at] if each.kind not in SPACING][-1:]
        # A letter before it may be an operator, as D is.
        is_first = not before or has_kind(before, "SIGN", "RELATION", "COMMA", "NUMBER", "IMPLIES")
        if is_applied and is_first and not has_kind(row[end : end + 1], *OPERANDS):
            point = Atom("FENCED", "(", own[1].start, own[3].end, (own[2:],))
            return (*row[:at], own[0], point, *_with_compositions(row[end:]))
    return row


def _without_placeholders(row: Row) -> Row:
    """F(.) := E f(.; xi) defines F(x)."""
    start = next((at for at, each in enumerate(row) if each.kind not in (*SPACING, "LABEL")), 0)
    head = [each for each in row[start : start + 5] if each.kind not in SPACING][:3]
    is_defined = len(head) == 3 and head[0].kind in NAMES and head[0].text[0] != "E" and head[2].text in ("==", ":=")
    if not is_defined or head[1].spelling != "({.}" or "x" in letters_in(row):
        return row

    def filled(atom: Atom) -> Atom:
        rows = [tuple(map(filled, each)) for each in atom.rows]
        if atom.bracket and spelled(split(rows[0], "COMMA")[0]) == ".":
            rows[0] = (replace(rows[0][0], kind="LETTER", text="x"), *rows[0][1:])
        return replace(atom, rows=tuple(rows))

    found = tuple(map(filled, row))
    is_whole = not any((each.kind, each.text) == ("TIMES", ".") for each in walk(found))
    return found if is_whole and "x" in letters_in(found[found.index(head[2]) :]) else row


def _with_a_point(row: Row) -> Row:
    """f = 1/n sum f_i says the same of f(x) and the f_i(x)."""
    end = len(row) - has_kind(row[-1:], "COMMA", "PERIOD")
    if end < 4 or row[0].spelling not in ("f", "F") or row[1].text not in ("==", ":="):
        return row
    *between, last = row[2:end]
    is_a_term = last.kind == "LETTER" and last.text in ("f", "F") and bool(last.sub) and not last.sup
    is_an_average = len(between) == 2 and between[0].spelling.startswith("/{1}") and between[1].text == "Sum"
    if not (is_a_term and is_an_average):
        return row
    points = (Atom("FENCED", "(", rows=((Atom("LETTER", "x"),),), start=e.end, end=e.end) for e in (row[0], last))
    return (row[0], next(points), *row[1:end], next(points), *row[end:])


def _with_extremes(row: Row, source: str, is_nested: bool = False) -> Row:
    r"""a \wedge b is a minimum, but for where it may join two relations."""
    row = tuple(replace(e, rows=tuple(_with_extremes(r, source, True) for r in e.rows)) if e.rows else e for e in row)
    row = _unbroken(row, source)
    ends = [at for at, each in enumerate(row) if each.kind in ("RELATION", "COMMA", "PERIOD", "LABEL", "GAP", "ROW")]
    found: list[Atom] = []
    for before, after in pairwise([-1, *ends, len(row)]):
        beside = (*row[max(0, before) : before + 1], *row[after : after + 1])
        relations = sum(each.kind == "RELATION" for each in beside)
        side = row[before + 1 : after]
        # Across a break, a sum or a product may go on.
        earlier, later = ([e for e in part if e.kind not in SPACING] for part in (row[: before + 1], row[after:]))
        is_unclear = relations > (not is_nested) or has_kind((*earlier[-1:], *later[:1]), "SIGN", "TIMES", "SLASH")
        found += [*(side if is_unclear else _as_extreme(side, source)), *row[after : after + 1]]
    return tuple(found)


def _unbroken(row: Row, source: str) -> Row:
    r"""Without the break before a \wedge or \vee that no other relation follows in its line."""
    found: list[Atom] = []
    for at, atom in enumerate(row):
        is_extreme = atom.kind in ("AND", "OR") and source[atom.start : atom.end] in (r"\wedge", r"\vee")
        if is_extreme and not has_kind(split(row[at:], "ROW")[0], "RELATION"):
            while found and found[-1].kind in ("GAP", "CELL", "ROW"):
                found.pop()
        found.append(atom)
    return tuple(found)


def _as_extreme(side: Row, source: str) -> Row:
    """It binds less tightly than a product. Beside a plus or an operator its reach is unclear."""
    signs = {source[each.start : each.end] for each in side if each.kind in ("AND", "OR")}
    first, *others = operands = split([each for each in side if each.kind != "CELL"], "AND", "OR")
    is_plain = all(own and all(each.kind in (*OPERANDS, "SLASH") for each in own) for own in operands)
    if signs not in ({r"\wedge"}, {r"\vee"}) or not is_plain:
        return side
    listed = (*first, *(atom for each in others for atom in (_COMMA, *each)))
    start, end = side[0].start, side[-1].end
    name = "Min" if signs == {r"\wedge"} else "Max"
    return Atom("OPERATOR", name, start, start), Atom("FENCED", "(", start, end, (listed,))


def _respelled(row: Row) -> Row:
    inner = (replace(each, rows=tuple(map(_respelled, each.rows))) if each.rows else each for each in row)
    return tuple(_single(_with_inner_products(tuple(inner))))


def _single(row: Row) -> Iterator[Atom]:
    at = 0
    while at < len(row):
        atom, following = row[at], [each for each in row[at + 1 : at + 5] if each.kind not in SPACING]
        if atom.kind == "LETTER" and atom.text in _BIG_LETTERS and atom.sup and has_kind(atom.sub, "RELATION"):
            atom = replace(atom, kind="OPERATOR", text=_BIG_LETTERS[atom.text])
        elif atom.spelling in ("Max", "Min") and (both := _with_both_signs(row[at + 1 : at + 3])):
            yield atom
            atom, at = both, at + 1
        elif atom.kind == "OPERATOR" and atom.text in ("Sum", "Product", "Max", "Min") and not atom.sup:
            atom = _with_limits(atom)
        elif atom.text == "in" and following[1:] and following[0].text in _ORDERS and following[1].bracket == "(":
            atom = replace(atom, text="==") if at and not _is_a_point(row[:at]) else atom
        elif (accent := _ESTIMATE.fullmatch(atom.text)) and _is_over_a_nabla(atom):
            # An estimate of a gradient is a function of its own.
            name = f"nabla_{accent[1].replace('overline', 'bar')}"
            if atom.is_bare and has_kind(row[at + 1 : at + 2], *NAMES) and row[at + 2 :] and row[at + 2].bracket == "(":
                at += 1
                atom = replace(row[at], kind="LETTER", text=f"{name}_{row[at].text}", start=atom.start)
            elif not has_kind(row[at + 1 : at + 2], *NAMES):
                atom = replace(atom, kind="LETTER", text=name, rows=())
        elif accent and _is_over_a_gradient(atom) and atom.is_bare and [e.bracket for e in following[:1]] == ["("]:
            name = f"nabla_{accent[1].replace('overline', 'bar')}_{atom.inside[1].text}"
            atom = replace(atom.inside[1], kind="LETTER", text=name, start=atom.start, end=atom.end)
        yield atom
        at += 1


def _with_both_signs(following: Row) -> Atom | None:
    """The two values in max |a +- b|, as a list."""
    if not following or following[0].bracket not in ("Abs", "norm") or has_kind(following[1:], *OPERANDS, "OPERATOR"):
        return None
    size = following[0]
    if [each.text for each in walk((size,)) if each.text in ("pm", "mp")] != ["pm"] or size.sup:
        return None
    rows = (tuple(replace(e, text=sign) if e.text == "pm" else e for e in size.inside) for sign in "+-")
    one, other = (replace(size, rows=(each,)) for each in rows)
    return Atom("FENCED", "(", size.start, size.end, ((one, _COMMA, other),)) if one != other else None


def _with_limits(operator: Atom) -> Atom:
    """From 1 to n, for i = 1, ..., n; and for a sum over [n]."""
    sub = operator.sub
    if len(sub) < 3 or sub[0].kind != "LETTER" or not sub[0].is_bare or sub[1].text not in ("==", "in"):
        return operator
    if len(sub) == 3 and sub[2].text == r"\overline" and len(ends := split(sub[2].inside, "COMMA")) == 2:
        sub = (*sub[:2], *ends[0], _COMMA, Atom("MARK", "dots"), _COMMA, *ends[1])  # the Russian way to list integers
    is_fenced = sub[1].text == "in" and len(sub) == 3 and sub[2].bracket in ("{", "[") and sub[2].is_bare
    first, *rest = split(sub[2].inside if is_fenced else sub[2:], "COMMA")
    if is_fenced and sub[2].bracket == "[" and operator.text in ("Sum", "Product") and not rest:
        first, rest = (Atom("NUMBER", "1"),), [(Atom("MARK", "dots"),), first]
    texts = [spelled(each) for each in (first, *rest)]
    is_by_one = len(rest) == 2 or (len(rest) == 3 and texts[:2] in (["0", "1"], ["1", "2"]))
    if not (is_by_one and all(texts) and texts[-2] == "dots") or has_kind((*first, *rest[-1]), "RELATION", "COLON"):
        return operator
    if not _counts_up(first, rest[-1]):
        return operator
    return replace(operator, sub=(sub[0], replace(sub[1], text="=="), *first), sup=rest[-1])


def _counts_up(first: Row, last: Row) -> bool:
    """Unlike t_1, ..., t_k; T, ..., 1; 1, 2, ..., 2^k; h, ..., nh and 0.1, ..., 1."""
    start, end = spelled(first), spelled(last)
    if len(last) == 1 and last[0].kind == "NUMBER":
        return start.isdigit() and end.isdigit() and (len(start), start) <= (len(end), end)
    is_listed = len(first) == len(last) == 1 and first[0].text == last[0].text
    is_multiple = len(first) == 1 and first[0].kind in NAMES and first[0] in last and not has_kind(last, "SIGN")
    is_falling = last[:-2] == first and last[-2].text == "-"
    return not (is_listed or is_multiple or is_falling or "." in start)


def _is_a_point(before: Row) -> bool:
    """As Q is in Q in O(n), the orthogonal group."""
    side = [each for each in split(before, "RELATION", "COMMA", "ROW")[-1] if each.kind not in SPACING]
    return len(side) == 1 and side[0].kind in NAMES and not has_kind(before, "RELATION")


def _is_over_a_nabla(accent: Atom) -> bool:
    return len(accent.rows) == 1 and [(each.text, each.is_bare) for each in accent.inside] == [("grad", True)]


def _is_over_a_gradient(accent: Atom) -> bool:
    inside = accent.inside if len(accent.rows) == 1 else ()
    return len(inside) == 2 and spelled(inside[:1]) == "grad" and inside[1].kind in NAMES


def _with_inner_products(row: Row) -> Row:
    """<a, b> is one if a relation could not stand at one of its ends."""
    signs = [at for at, each in enumerate(row) if each.kind == "RELATION"]
    for start, end in pairwise(signs):
        if (row[start].text, row[end].text) != ("<", ">"):
            continue
        sides = split(row[start + 1 : end], "COMMA")
        before = [each for each in row[:start] if each.kind not in ("GAP", "CELL")][-1:]
        after = [each for each in row[end + 1 :] if each.kind not in ("GAP", "CELL")][:1]
        is_opening = has_kind(before, "SIGN", "TIMES", "RELATION", "OPERATOR") or not start
        is_closing = not has_kind(after, *OPERANDS, "OPERATOR") and [each.text for each in after] != ["-"]
        is_plain = len(sides) == 2 and all(sides) and not has_kind(row[start:end], *SPACING, "PROSE", "AND")
        if is_plain and (is_opening or is_closing):
            product = Atom("FENCED", "inner", row[start].start, row[end].end, (row[start + 1 : end],))
            product = replace(product, sub=row[end].sub, sup=row[end].sup)
            return _with_inner_products((*row[:start], product, *row[end + 1 :]))
    return row
