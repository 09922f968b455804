"""A formula cut into chains of relations, with the conditions that stand beside them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

from ...errors import BadInput
from ...read.latex.nodes import NAMES
from ...read.latex.spellings import CONDITION
from ...read.tokens import check_length
from ...syntax.conventions import is_parameter
from ..source.macros import OPAQUE
from ..source.passages import PaperFormula
from .atoms import OPERANDS, Atom, Row, atoms_of, has_kind, spelled, split, walk
from .chains import Chain, doubt_about_macros, is_a_reason, is_dots, is_head
from .operators import extreme_of
from .reach import unbound_letters
from .respellings import respelled
from .systems import with_conditions_marked
from .tags import Tags
from .tokens import PaperLexer, has_a_system_brace
from .usage import BINDERS, bound_by

_SEPARATORS = ("GAP", "COMMA", "AND", "OR", "IF", "FORALL", "EXISTS", "IMPLIES", "COLON", "PERIOD", "PROSE", "ROW")
_MARK = re.compile(r"[(\[]\{[ *]*(?:[a-z]|[ivx ]+|\d+|dagger|\\\w*ref)?[ *]*\}")
_LOOKS_LIKE_A_RELATION = re.compile(r"[=<>≤≥]|\\(?:[lg]eq?|in)(?![a-zA-Z])")
_QUALIFIER = re.compile(r"prob|w\.\s*h?\.?\s*p|whp|up to|large|small|eventual|asympt|\bmod\b", re.I)
_SPACE = re.compile(r"\\[ ;:]|~")
_LACKS_A_SIDE = "a relation lacks a side"
_NOTHING = (Atom("UNKNOWN", "nothing"),)
_TENDS = re.compile(
    r"\\(?:to|infty|\w*arrow)(?![a-zA-Z])|\b(?:tends?|goes|grows|approaches|increases|decreases)\b|[→∞]"
)


def chains_in(
    formula: PaperFormula, previous: Chain | None = None, tags: Tags | None = None, is_assumed: bool = False
) -> list[Chain]:
    """A formula that starts with a relation goes on from the last side of `previous`."""
    tags = tags or Tags()
    try:
        row, labelled = _atoms_in(formula.text)
    except BadInput as error:
        is_asserted = _LOOKS_LIKE_A_RELATION.search(formula.text)
        return [Chain(formula, problem=error.problem)] if is_asserted else []
    row, labelled = tags.named(row), [(tags.named(body), label) for body, label in labelled]
    if row and row[0].bracket == "cases" and not has_kind(row, "RELATION"):
        row = with_conditions_marked(row[0].inside)
    elif has_a_system_brace(formula.text):
        row = with_conditions_marked(row)
    constants, row = _constants_in(row) if is_assumed else ((), row)
    chains = [*chains_of(constants, formula), *chains_of(_objective_in(row) or row, formula, previous)]
    binders = (each for each in walk(row) if each.text in BINDERS) if labelled else ()
    indices = set("ijkt").union(*map(bound_by, binders))
    named = ((body, tags.take(label, formula, indices & unbound_letters(body))) for body, label in labelled)
    return [*(each for body, label in named for each in _brace_label(body, label, formula)), *chains]


@lru_cache(maxsize=4096)  # most inline formulas come many times
def _atoms_in(text: str) -> tuple[Row, list[tuple[Row, Row]]]:
    """Its row, and for each underbrace what stands over it and under it."""
    check_length(text)
    lexer = PaperLexer(text)
    row = _with_a_colon(respelled(atoms_of(lexer.all_tokens()), text), text)
    return row, [(respelled(atoms_of(body), text), respelled(atoms_of(label), text)) for body, label in lexer.labelled]


def _with_a_colon(row: Row, source: str) -> Row:
    r"""In \forall x \; f(x) > 0 the space ends the quantifier, and is no product. In doubt it is an unknown sign."""
    first = next((at for at, each in enumerate(row) if each.kind not in ("GAP", "CELL")), 0)
    for at in range(first + 2, len(row)) if has_kind(row[first : first + 1], "FORALL") else ():
        before, atom = row[at - 1], row[at]
        if atom.kind in ("COLON", "GAP", "ROW", "IMPLIES", "PROSE"):
            break
        if _is_a_pause(before, atom, source) and has_kind(row[at:], "RELATION"):
            body = split(row[at:], "COMMA", "GAP", "ROW", "PROSE")[0]
            # In "t > 2 \; L, a_t > 1" and "t > 2 \; L \; a_t > 1" the first space may be a product after all.
            is_bounded = any(each.kind == "RELATION" and each.text != "in" for each in row[:at])
            has_another = any(_is_a_pause(*each, source) for each in pairwise(split(body, "RELATION")[0]))
            is_end = has_kind(body, "RELATION") and not has_kind(row[at:], "COLON") and not (is_bounded and has_another)
            kind, text = ("COLON", ":") if is_end else ("UNKNOWN", "space")
            return (*row[:at], Atom(kind, text, atom.start, atom.start), *row[at:])
    return row


def _is_a_pause(before: Atom, atom: Atom, source: str) -> bool:
    is_between = before.kind in OPERANDS and atom.kind in (*OPERANDS, "OPERATOR")
    return is_between and bool(_SPACE.search(source, before.end, atom.start))


def said_to_exist(formula: PaperFormula) -> Row:
    r"""What stands between the \exists with which it starts and the colon."""
    try:
        row = _atoms_in(formula.text)[0]
    except BadInput:
        return ()
    return row[: len(row) - len(_constants_in(row)[1])]


def _constants_in(row: Row) -> tuple[Row, Row]:
    r"""An assumption that starts with \exists c > 0: names a constant. Gives its range, and the rest."""
    head, *rest = split(row, "COLON")
    head = tuple(each for each in head if each.kind not in ("GAP", "CELL"))
    are_constants = all(is_parameter(each.text) or each.text == "Delta" for each in head if each.kind in NAMES)
    is_plain = has_kind(head[:1], "EXISTS") and not has_kind(head[1:], "EXISTS", "FORALL", "PROSE", "FENCED", "ROW")
    if not (rest and is_plain and are_constants):
        return (), row
    colon = next(at for at, each in enumerate(row) if each.kind == "COLON")
    return head[1:] if has_kind(head, "RELATION") else (), row[colon + 1 :]


def _objective_in(row: Row) -> Row:
    """The definition in min_x f(x) = ..., whose right side has the x."""
    row = tuple(
        each for each in row if each.kind not in ("GAP", "CELL") or has_kind(row[: row.index(each)], "RELATION")
    )
    if not (extreme := extreme_of(row)) or extreme.is_attained or len(extreme.variables) != 1:
        return ()
    body = extreme.body
    is_fenced = body[0].bracket in ("{", "[", "(") and body[0].is_bare and has_kind(body[0].inside, "RELATION")
    body = (*body[0].inside, *body[1:]) if is_fenced else body
    if len(body) < 4 or body[0].kind not in NAMES or body[1].bracket != "(" or body[1].inside != extreme.variables:
        return ()
    value = split(body[3:], "RELATION", "COMMA", "GAP", "PROSE")[0]
    is_defined = body[2].text in ("==", ":=") and extreme.variables[0] in walk(value) and not extreme_of(value)
    return (*body[:2], replace(body[2], text=":="), *body[3:]) if is_defined else ()


def chains_of(row: Row, formula: PaperFormula, previous: Chain | None = None) -> list[Chain]:
    cutter = _Cutter(formula, previous)
    for line in split(row, "ROW"):
        cutter.take_line(line)
    return cutter.finished()


def _brace_label(body: Row, label: Row, formula: PaperFormula) -> Iterator[Chain]:
    """A name under a brace is defined by it, and a relation there is asserted of it."""
    if is_head(label) or (len(label) == 1 and label[0].kind in NAMES):
        label = (Atom("RELATION", "=:", label[0].start, label[0].start), *label)
    if label and label[0].kind == "RELATION" and not has_kind(body, "RELATION"):
        body = tuple(each for each in body if each.kind not in ("ROW", "CELL", "GAP"))
        for chain in chains_of((*body, *label), formula)[:1]:
            yield replace(chain, is_brace_label=True)


class _Cutter:
    def __init__(self, formula: PaperFormula, previous: Chain | None) -> None:
        self._formula, self._previous = formula, previous
        self._chains: list[Chain] = []
        self._asides: list[Chain] = []  # that explain another, whose label is not theirs
        self._listed: list[Row] = []  # as x is in "x, y > 0"
        self._cue = ""  # FORALL or IF, while a line's conditions are being read
        self._arrow = ""
        self._leading: list[Chain] = []  # conditions that came before their chain
        self._range: Chain | None = None  # a condition that no word marks, the latest in this line

    def finished(self) -> list[Chain]:
        for chain in self._chains:
            if not all(chain.sides) and chain.signs:
                chain.sides = [each or _NOTHING for each in chain.sides]
                chain.problem = chain.problem or _LACKS_A_SIDE
            chain.doubt = chain.doubt or doubt_about_macros(chain)
        return self._chains or self._leading

    @property
    def _last(self) -> Chain | None:
        return self._chains[-1] if self._chains else None

    def take_line(self, line: Row) -> None:
        self._cue, self._range, count, is_first = "", None, len(self._chains), True
        is_remark, is_alone = False, len(line) == 1 and not self._formula.is_displayed
        is_a_set = is_alone and (line[0].bracket == "[" or line[0].text.endswith("_cal"))
        reasons = None  # where those of this line start among the chains
        for separators, atoms in _segments(_with_gaps(line)):
            words = (*separators, *(atoms if _is_mark(atoms) else ()))
            if reasons is None and not is_first and any(map(is_a_reason, words)):
                reasons = len(self._chains)
            is_remark = self._take_separators(separators, is_first) or is_remark
            is_remark &= not has_kind(atoms, "RELATION")
            if atoms and not is_remark and (not _is_mark(atoms) or self._is_due or is_a_set):
                self._take(atoms, {each.kind for each in separators}, is_first)
                is_first = False
        self._end_list()
        labels = [
            each for each in line if each.kind == "LABEL" and self._formula.text.startswith(r"\label", each.start)
        ]
        if reasons and not self._chains[reasons - 1].arrow:  # the next line goes on with what they explain
            self._asides += self._chains[reasons:]
            self._chains.append(self._chains.pop(reasons - 1))
        for chain in self._chains[max(0, min(count, len(self._chains) - 1)) :]:
            chain.labels += [each.text.strip() for each in labels if chain not in self._asides]

    @property
    def _is_due(self) -> bool:
        """Whether the last side still lacks an operand."""
        last = self._last
        return last is not None and (not last.sides[-1] or last.sides[-1][-1].kind in ("SIGN", "TIMES", "SLASH"))

    def _take_separators(self, separators: Sequence[Atom], is_first: bool) -> bool:
        """Tells whether the rest of the line is a remark."""
        for each in separators:
            if each.kind in ("FORALL", "IF"):
                self._end_list()
                self._cue = each.kind
            elif each.kind == "IMPLIES":
                self._arrow, self._cue = each.text, ""
                if self._last and self._last.conditions[-1:] == [self._range]:  # it is the arrow's left side
                    self._chains.append(self._last.conditions.pop())
            elif each.kind == "COLON" and not self._chains:
                self._end_list()
                self._cue = ""
            elif each.kind in ("EXISTS", "OR") or (
                each.kind == "PROSE" and _limits(each.text, self._formula.text[each.start :])
            ):
                problem = f"it holds only as “{self._formula.text[each.start : each.end].strip()}” says"
                self._leading.append(Chain(self._formula, problem=problem))
                if self._last:
                    self._last.problem = problem
            elif each.kind == "PROSE" and not is_first:
                words = each.text.strip(" ([,")
                if not CONDITION.match(words) or re.match(r"as\b(?! long)", words):
                    return not re.fullmatch(r"\w{1,3}\s*", words)
                self._cue = "IF"
                if self._last:
                    self._last.conditions.append(Chain(self._formula, problem="it is said in words", words=words))
        return False

    def _take(self, atoms: Row, separators: set[str], is_first: bool) -> None:
        plain, last = tuple(each for each in atoms if each.kind != "CELL"), self._last
        if (
            not is_first
            and len(plain) == 1
            and plain[0].bracket == "("
            and has_kind(plain[0].inside, "RELATION", "FORALL")
        ):
            if last:
                last.conditions += chains_of(plain[0].inside, self._formula)
        elif self._goes_on(atoms, plain, separators, is_first):
            self._extend(plain)
        elif not has_kind(plain, "RELATION") and (self._cue or "COMMA" in separators or not is_first):
            self._listed.append(plain)
        else:
            self._start(plain, separators, is_first, self._is_a_column(atoms))

    def _is_a_column(self, atoms: Row) -> bool:
        """Whether they fill a cell of their own. A second formula is aligned at its sign."""
        start = next(each for each in atoms if each.kind != "CELL")
        is_in_a_cell = self._formula.text[: start.start].rstrip().endswith("&")
        return is_in_a_cell and not has_kind(atoms[atoms.index(start) :], "CELL")

    def _goes_on(self, atoms: Row, plain: Row, separators: set[str], is_first: bool) -> bool:
        last = self._last
        if plain[0].kind == "RELATION":
            self._cue = "" if "PROSE" in separators else self._cue
            if last is None and self._previous and self._previous.signs:
                _drop_repeated(self._previous, plain[0])
                self._chains.append(Chain(self._formula, [_unplaced(self._previous.sides[-1])]))
            return bool(self._chains) and not self._cue
        if last is None or self._cue or self._arrow or not separators <= {"GAP"}:
            return False
        if self._is_due or not last.signs:
            return True
        if not has_kind(plain, "RELATION"):
            if plain[0].kind not in ("SIGN", "TIMES", "SLASH"):
                last.doubt = "what follows the break is a factor of what precedes it"
            return True
        before = split(atoms, "RELATION")[0]
        is_aligned = before[-1].kind == "CELL" and before[0].kind != "CELL"
        return plain[0].kind in ("SIGN", "TIMES") and is_first and not is_aligned

    def _extend(self, atoms: Row) -> None:
        chain, self._arrow = self._chains[-1], ""
        side = chain.sides[-1]
        if side and side[-1].kind == atoms[0].kind in ("SIGN", "TIMES") and side[-1].text == atoms[0].text:
            atoms = atoms[1:]  # repeated on both sides of a line break
            chain.doubt = (
                "the sign on both sides of the line break is one sign" if side[-1].text == "-" else chain.doubt
            )
        if not side and chain.signs and atoms[:1] == (chain.signs[-1],):
            atoms = atoms[1:]
        _append(chain, atoms)

    def _start(self, atoms: Row, separators: set[str], is_first: bool, is_a_column: bool) -> None:
        chain, last = Chain(self._formula, starts_row=is_first), self._last
        _append(chain, atoms)
        if last and not last.signs and "COMMA" in separators and not self._cue:
            self._listed.insert(0, self._chains.pop().sides[0])
            last, chain.starts_row = self._last, True
        if "COMMA" in separators and not any(map(is_dots, self._listed[-2:-1] if last else ())):
            chain.subjects, self._listed = self._listed, []
        self._end_list()
        is_aside = last and last.signs and not is_first and not self._arrow and "AND" not in separators
        is_range = is_aside and chain.is_simple and not (last and last.is_simple) and ":=" not in chain.ops
        if self._cue == "IF" and last and set(last.ops) <= {"==", ":="} and chain.ops == [":="] and not last.arrow:
            self._chains.insert(-1, chain)  # a definition after "where" is no condition on the equation before it
            self._asides.append(chain)
            return
        is_marked = self._cue or (is_range and _is_a_range(chain))
        is_a_case = is_aside and is_a_column and not is_marked and _may_be_a_case(chain)
        if last and is_a_case:
            last.doubt = f"{chain.printed()} is a condition on the formula beside it"
        if is_marked or is_a_case:
            chain.is_general, self._range = self._cue == "FORALL", None if self._cue else chain
            (last.conditions if last else self._leading).append(chain)
            return
        chain.arrow, self._arrow = self._arrow, ""
        chain.problem = next((each.problem for each in self._leading if each.problem), "")
        chain.conditions = [each for each in self._leading if not each.problem]
        self._chains.append(chain)

    def _end_list(self) -> None:
        """What was listed with no relation after it belongs to the relation before it."""
        listed, self._listed = self._listed, []
        conditions = self._last.conditions if self._last else self._leading
        owner = conditions[-1] if conditions else self._last
        if not listed:
            return
        if owner and owner.signs and (any(map(is_dots, listed)) or listed[0][0].kind == "NUMBER"):
            owner.tails += listed
        elif self._cue:
            conditions.append(
                Chain(self._formula, [listed[-1]], subjects=listed[:-1], is_general=self._cue == "FORALL")
            )
        elif owner and not owner.signs:
            owner.subjects, owner.sides = [*owner.rows, *listed[:-1]], [listed[-1]]


def _drop_repeated(chain: Chain, sign: Atom) -> None:
    """A display may end with the sign that starts the next one."""
    if chain.problem == _LACKS_A_SIDE and _NOTHING not in chain.sides[:-1] and chain.signs[-1] == sign:
        chain.sides, chain.signs, chain.problem = chain.sides[:-1], chain.signs[:-1], ""


def _with_gaps(line: Row) -> Row:
    """A reason in brackets is no factor, however close it stands."""
    found: list[Atom] = []
    for atom in line:
        words = atom.inside if atom.bracket in ("(", "[") and atom.is_bare else ()
        if words and is_a_reason(words[0]) and found and found[-1].kind in OPERANDS:
            said = replace(words[0], kind="PROSE")
            found += [Atom("GAP", "", atom.start, atom.start), replace(atom, rows=((said, *words[1:]),))]
        else:
            found.append(atom)
    return tuple(found)


def _is_a_range(chain: Chain) -> bool:
    """Such as x > 0, x in X or t = 1, but not a <= b."""
    has_number = any(len(each) == 1 and each[0].kind == "NUMBER" for each in chain.sides)
    return chain.is_about_an_index or "in" in chain.ops or ("==" not in chain.ops and has_number)


def _may_be_a_case(chain: Chain) -> bool:
    """Such as u > v or |u| <= 1."""
    has_number = any(len(each) == 1 and each[0].kind == "NUMBER" for each in chain.sides)
    return bool(chain.ops) and set(chain.ops) <= {"<", "<=", ">", ">=", "!="} and (chain.is_simple or has_number)


def _append(chain: Chain, atoms: Row) -> None:
    for atom in atoms:
        if atom.kind == "RELATION":
            chain.signs.append(atom)
            chain.sides.append(())
        else:
            chain.sides[-1] += (atom,)


def _segments(line: Row) -> Iterator[tuple[list[Atom], Row]]:
    """Each stretch of atoms, with the separators before it. Words that stand where an operand is due are one."""
    separators: list[Atom] = []
    atoms: list[Atom] = []
    last, hidden = "", -1  # a macro that could not be expanded is a relation where a row starts with it
    for at, atom in enumerate(line):
        following = next((each.kind for each in line[at + 1 :] if each.kind not in ("CELL", "GAP")), "")
        is_due = last in ("SIGN", "TIMES", "RELATION")
        if atom.text == OPAQUE and not last and line[0].kind == "CELL" and line[at + 1 :]:
            atom, hidden = Atom("RELATION", line[at + 1].text, atom.start, line[at + 1].end), at + 1
        elif at == hidden:
            continue
        elif (atom.kind, atom.text) == ("MARK", "otherwise") and last and not is_due:
            atom = replace(atom, kind="PROSE", text="case “otherwise”")
        elif atom.kind == "PROSE" and (is_due or (not last and following == "RELATION")):
            atom = replace(atom, kind="WORD", text="_".join(re.findall(r"\w+", atom.text)) or "text")
        elif atom.kind in ("AND", "OR") and atom.end - atom.start < len(r"\text{or}") and last in OPERANDS:
            atom = replace(atom, kind="UNKNOWN", text=atom.kind)  # a minimum, a maximum or a connective
        elif atom.kind == "CELL" and last in OPERANDS and following in (*OPERANDS, "OPERATOR"):
            atom = replace(atom, kind="GAP") if has_kind(atoms, "RELATION") else atom
        if atom.kind == "LABEL" or (atom.kind == "GAP" and (is_due or following in ("TIMES", "RELATION"))):
            continue
        if atom.kind in _SEPARATORS:
            if any(each.kind != "CELL" for each in atoms):
                yield separators, tuple(atoms)
                separators, atoms = [], []
            separators.append(atom)
        else:
            atoms.append(atom)
        last = last if atom.kind in ("CELL", "GAP") else atom.kind
    yield separators, tuple(atoms) if any(each.kind != "CELL" for each in atoms) else ()


def _is_mark(atoms: Row) -> bool:
    """Such as (a) or (by Jensen), in the margin."""
    plain = [each for each in atoms if each.kind != "CELL"]
    if len(plain) != 1 or not plain[0].is_bare:
        return False
    is_words = plain[0].bracket in ("(", "[") and has_kind(plain[0].inside, "PROSE")
    return is_words or plain[0].kind == "WORD" or bool(_MARK.fullmatch(spelled(plain)))


def _limits(words: str, rest: str) -> bool:
    """`rest` is the source from the words on. "As" gives a reason, unless something tends to a limit."""
    is_limit = re.search(r"\bas\b(?! long)", words, re.I) and _TENDS.search(rest)
    return bool(is_limit or _QUALIFIER.search(words)) and not re.match(
        r"\W*(?:by|since|because|using|from)\b", words, re.I
    )


def _unplaced(row: Row) -> Row:
    """The side of another formula, whose offsets mean nothing in this one."""
    return tuple(replace(each, start=0, end=0) for each in row)
