"""The integers that an index runs over."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ...core.linear import constant
from ...core.ops.calculus import minus_oo, ranged
from ...core.ops.vector_norms import oo
from ...core.terms import ONE, ZERO, Apply, Name, Number, Over, Term
from ...core.types import Type
from ...errors import BadInput
from ...syntax.conventions import COUNTERS, TIMES, is_counted_by, letter_of
from .clauses import Clause, clauses_of, is_dots
from .nodes import Node, ambiguity, has_kind, refusal
from .reading import Factor, Reading, factor_of, lone_factor

FORMS = r"write \sum_{t=1}^T, or a range such as t \in [T] or 1 \le t \le T"
_CUT_LIMIT = re.compile(r"[a-zA-Z][-+]\d+[ \\]|\d[A-Zmn](?![_^])")  # as in \sum_{t=0}^T-1 or \sum_{t=1}^2T


@dataclass(frozen=True)
class Span:
    index: str
    low: Term
    high: Term
    may_be_real: bool = False  # it was given by inequalities or an interval
    is_interval: bool = False
    subset: Term | None = None

    @property
    def is_infinite(self) -> bool:
        return Type.INFINITY in (self.low.type, self.high.type)

    def under(self, op: str, body: Term) -> Term:
        if self.is_infinite:
            return ranged("Series", body, (Name(self.index), self.low, self.high))
        inside = body if self.subset is None else Apply("among", Apply("in", Name(self.index), self.subset), body)
        return Over(op, self.index, inside, self.low, self.high)


def end_in(reading: Reading, node: Node) -> Term:
    """Of a range that may be infinite."""
    if re.fullmatch(r"[-+]?infinity", node.spelling) and has_kind(node.walk(), "MARK"):
        return minus_oo if node.spelling[0] == "-" else oo
    return reading.read(node)


def integers_in(reading: Reading, node: Node) -> tuple[Term, Term] | None:
    """The ends of [T] or of {1, ..., T}."""
    if not (atom := node.fenced_by("[", "{")):
        return None
    brackets, phrases = atom.parts[0].text + atom.parts[-1].text, atom.phrases
    if brackets == "[[" and len(phrases) == 1 and len(atom.parts[1].parts) == 1:
        return ONE, reading.read(phrases[0])
    if brackets == "[[" and [each.kind for each in atom.parts[1].parts] == ["terms", "COLON", "terms"]:
        return reading.read(phrases[0]), reading.read(phrases[1])
    return _dotted(reading, phrases) if brackets in ("{{", "[[") else None


def subset_in(reading: Reading, node: Node) -> Term | None:
    stems = {each.partition("_")[0] for each in reading.vocabulary.subsets}
    if (
        stems.isdisjoint(each.partition("_")[0] for each in node.letters)
        or not (factor := lone_factor(node))
        or factor.bracket
    ):
        return None
    return term if reading.vocabulary.type_of(term := reading.read(node)) is Type.SUBSET else None


def _dotted(reading: Reading, nodes: Sequence[Node]) -> tuple[Term, Term] | None:
    if len(nodes) < 3 or not is_dots(nodes[-2]):
        return None
    first, *next_ones = map(reading.read, nodes[:-2])
    if any(constant(each - first) != step for step, each in enumerate(next_ones, 1)):
        raise refusal("a range goes up in steps of 1", FORMS, nodes[0], nodes[-1])
    high = reading.read(nodes[-1])
    if first.free and not high.free:
        raise refusal("this range seems to run downward", FORMS, nodes[0], nodes[-1])
    return first, high


def spans_of(reading: Reading, clause: Clause) -> list[Span]:
    """The ranges that the clause states, the outermost first."""
    if clause.node.kind != "chain":
        return []
    sides, signs = clause.node.parts[::2], [each.text for each in clause.node.parts[1::2]]
    names = [each.name for each in (*clause.heads, sides[0])]
    if all(names) and signs == ["=="] and (ends := _dotted(reading, [sides[1], *clause.tails])):
        return [Span(each, *ends) for each in names]
    if clause.tails:
        return []
    if all(names) and signs == ["in"]:
        if (subset := subset_in(reading, sides[1])) is not None:
            return [Span(each, ONE, Apply("dim", subset), subset=subset) for each in names]
        if ends := integers_in(reading, sides[1]):
            return [Span(each, *ends) for each in names]
        if (atom := sides[1].fenced_by("[")) and atom.parts[-1].text == "[" and len(atom.phrases) == 2:
            low, high = map(reading.read, atom.phrases)
            return [Span(each, low, high, may_be_real=True, is_interval=True) for each in names]
    return [] if clause.heads else _spans_between(reading, sides, signs)


def _spans_between(reading: Reading, sides: Sequence[Node], signs: list[str]) -> list[Span]:
    """The ranges in a chain such as 1 <= s < t <= T."""
    names = [each.name for each in sides[1:-1]]
    has_mark = any((atom := each.atom) and atom.kind == "MARK" for each in sides)
    if has_mark or not names or not all(names) or not set(signs) <= {"<", "<="}:
        return []
    lows, high = [reading.read(sides[0]), *map(Name, names)], reading.read(sides[-1])
    spans = []
    for at, name in enumerate(names):
        low = shifted(lows[at], 1 if signs[at] == "<" else 0)
        spans.append(Span(name, low, shifted(high, -signs[at + 1 :].count("<")), may_be_real=True))
    return spans


def shifted(term: Term, by: int) -> Term:
    if isinstance(term, Number) and term.value + by >= 0:
        return Number(term.value + by)
    return term + by if by > 0 else term - -by if by else term


def is_discrete(reading: Reading, span: Span, body: Sequence[Node]) -> bool:
    """Whether 0 <= x <= 1 seems to mean the integers in it. `refuse_reals` makes sure, once the body is read."""
    if not span.may_be_real or span.index in reading.vocabulary.integers:
        return True
    return any(
        span.index in script.letters for each in body for node in each.walk() for script in _counts(reading, node)
    )


def _counts(reading: Reading, node: Node) -> Sequence[Node]:
    """Its parts that may have to be integers."""
    if node.kind == "fraction":
        return node.parts[2:] if node.parts[0].text == "binomial" else ()
    if node.kind != "factor":
        return ()
    factor = factor_of(node)
    takes_an_index_above = factor.atom.text in ("Sum", "Product", *reading.vocabulary.sequences)
    parts = factor.sub, factor.sup if takes_an_index_above else None, factor.atom if factor.is_factorial else None
    return [each for each in parts if each]


def may_count(reading: Reading, span: Span) -> bool:
    """Whether its letters suggest integers, as those of 1 <= k <= n do."""
    letter, limits = letter_of(span.index), span.low.free | span.high.free
    if span.is_interval and not limits:
        return letter in COUNTERS - {"l", "m"}
    is_counted = not limits.isdisjoint({*reading.vocabulary.integers, *reading.bound})
    return letter in COUNTERS or (letter in TIMES and span.low == ONE) or (is_counted and letter in TIMES)


def refuse_reals(reading: Reading, span: Span, body: Term, place: Node) -> None:
    """A range must be known to be of integers: by its form, by a declaration, or by how its index is used."""
    if span.may_be_real and span.index not in reading.vocabulary.integers and not is_counted_by(body, span.index):
        raise integers_or_reals(span, place, "for the reals, give each variable an interval of its own")


def integers_or_reals(span: Span, place: Node, for_reals: str) -> BadInput:
    hint = rf"write {span.index} \in \{{1, \dots, T\}} for the integers; {for_reals}"
    return ambiguity(("the integers in this range", "all the reals in it"), hint, place)


def refuse_index_in_limit(span: Span, place: Node) -> None:
    if span.index in span.low.free | span.high.free:
        raise refusal(f"{span.index} is both the index and in a limit", "use another index", place)


def refuse_cut_limit(reading: Reading, operator: Factor, cut: re.Pattern[str] = _CUT_LIMIT) -> None:
    if operator.sup and cut.match(reading.formula, operator.sup.start):
        readings = "a longer limit", "a limit of one symbol, as TeX prints it"
        raise ambiguity(readings, "put it in braces", operator.node)


def spans_under(reading: Reading, operator: Factor) -> list[Span]:
    sub, sup = operator.sub, operator.sup
    refuse_cut_limit(reading, operator)
    no_range = refusal("this has no range of integers with both of its ends", FORMS, operator.node)
    if not sub or not sub.phrases:
        raise no_range
    spans: list[Span] = []
    for clause in clauses_of(sub.parts[1]):
        if sup:
            found = _spans_up_to(reading, clause, sup, operator.node)
        else:
            with reading.binding(each.index for each in spans):
                found = spans_of(reading, clause)
        if not found:
            raise no_range
        spans += found
    for span in spans:
        refuse_index_in_limit(span, operator.node)
    return spans


def _spans_up_to(reading: Reading, clause: Clause, limit: Node, place: Node) -> list[Span]:
    """The ranges that start as in t = 1 and end at `limit`."""
    node, names = clause.node, [each.name for each in (*clause.heads, *clause.node.parts[:1])]
    if node.kind != "chain" or len(node.parts) != 3 or node.parts[1].text != "==" or not all(names):
        return []
    low, high = end_in(reading, node.parts[2]), end_in(reading, limit)
    if isinstance(low, Name) and high in (ZERO, ONE):
        raise refusal("this range seems to run downward", FORMS, place)
    return [] if clause.tails else [Span(each, low, high) for each in names]
