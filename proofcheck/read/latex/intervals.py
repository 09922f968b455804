"""The reals that a variable runs over."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from ...core.linear import constant
from ...core.ops.calculus import minus_oo
from ...core.ops.vector_norms import oo
from ...core.terms import ZERO, Name, Term
from ...core.types import Type
from .clauses import Clause, clauses_of
from .names import as_name, named
from .nodes import Node, refusal
from .ranges import end_in
from .reading import Factor, Reading, lone_factor

_REALS = re.compile(r"R(?:[_^](?P<sign>\+\+?|>=?0))?")


@dataclass(frozen=True)
class Interval:
    name: str
    low: Term = minus_oo
    high: Term = oo
    is_open: tuple[bool, bool] = (False, False)
    form: str = "inequalities"  # or "brackets", or "reals" if it names that set, or "bound" if it gives one end

    @property
    def open_ends(self) -> list[Term]:
        ends = zip((self.low, self.high), self.is_open, strict=True)
        return [end for end, is_open in ends if is_open and end.type is not Type.INFINITY]

    @property
    def is_never_empty(self) -> bool:
        if Type.INFINITY in (self.low.type, self.high.type):
            return True
        return (constant(self.high - self.low) or 0) > 0


def real_variable(reading: Reading, node: Node) -> str:
    """The name that an integral, a supremum or a derivative takes for its own."""
    vocabulary, factor = reading.vocabulary, lone_factor(node)
    if factor and (factor := as_name(factor)) and factor.atom.kind != "BOLD":
        if factor.is_bare:
            name = vocabulary.spelling(factor.atom.text)
        else:
            term, left = named(reading, factor)
            is_labelled = factor.sub is not None and not factor.sub.letters
            name = term.name if isinstance(term, Name) and left.is_bare and is_labelled else ""
        is_free = name not in vocabulary.names or name in vocabulary.numbers - vocabulary.random
        if name and name != "pi" and (is_free or (name in reading.bound and name not in vocabulary.vectors)):
            return name
    hint = "use a letter of its own; there are no measures, and no variables that are vectors"
    raise refusal(f"`{reading.source(node)}` is not a real variable", hint, node)


def interval_in(reading: Reading, name: str, node: Node) -> Interval | None:
    """A set such as (0, 1] or the reals. That with a plus is taken as open, since writers differ on its 0."""
    if (atom := node.atom) is None:
        return None
    if atom.kind == "SET" and (match := _REALS.fullmatch(atom.text)):
        sign = match["sign"]
        return Interval(name, ZERO if sign else minus_oo, oo, (sign != ">=0", True), "reals")
    if atom.kind != "fenced" or [each.kind for each in atom.parts[1].parts] != ["terms", "COMMA", "terms"]:
        return None
    left, right = atom.parts[0].text, atom.parts[-1].text
    if not {left, right} <= {"(", "["}:
        return None
    low, high = (end_in(reading, each) for each in atom.phrases)
    return Interval(name, low, high, (left == "(", right == "("), "brackets")


def intervals_under(reading: Reading, operator: Factor) -> list[Interval]:
    """The outermost first. Empty unless all of the subscript has such a form."""
    if not operator.sub or operator.sup or not operator.sub.phrases:
        return []
    found: dict[str, Interval] = {}
    for clause in clauses_of(operator.sub.parts[1]):
        with reading.binding(found, is_delimited=True):
            intervals = _intervals_of(reading, clause)
        if not intervals:
            return []
        for each in intervals:
            if (earlier := found.get(each.name)) and (earlier.low, earlier.high) != (minus_oo, oo):
                return []
            found[each.name] = replace(each, form=earlier.form) if earlier else each
    return list(found.values())


def _intervals_of(reading: Reading, clause: Clause) -> list[Interval]:
    if clause.node.kind != "chain" or clause.tails or clause.quantifier:
        return []
    sides, signs = clause.node.parts[::2], [each.text for each in clause.node.parts[1::2]]
    names = [reading.vocabulary.spelling(each.name) if each.name else "" for each in (*clause.heads, sides[0])]
    if signs == ["in"]:
        interval = interval_in(reading, names[0], sides[1]) if all(names) else None
        return [replace(interval, name=each) for each in names] if interval else []
    if not (set(signs) <= {"<", "<="} or set(signs) <= {">", ">="}) or len(signs) > 2:
        return []
    is_strict = [len(each) == 1 for each in signs]
    if len(signs) == 1 and all(names):
        end, is_above = end_in(reading, sides[1]), signs[0][0] == ">"
    elif clause.heads or not sides[1].name:
        return []
    elif len(signs) == 1:
        names, end, is_above = [reading.vocabulary.spelling(sides[1].name)], end_in(reading, sides[0]), "<" in signs[0]
    else:
        step = 1 if "<" in signs[0] else -1
        (low, high), (left, right) = (end_in(reading, each) for each in sides[::2][::step]), is_strict[::step]
        return [Interval(reading.vocabulary.spelling(sides[1].name), low, high, (left, right))]
    low, high = (end, oo) if is_above else (minus_oo, end)
    return [Interval(each, low, high, (is_strict[0], is_strict[0]), "bound") for each in names]
