"""A list of conditions, and which of them each quantifier covers."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ...core.terms import Term
from .clauses import Clause, is_dots
from .nodes import ambiguity, has_kind, refusal
from .ranges import Span, integers_or_reals, is_discrete, may_count, refuse_index_in_limit, refuse_reals, spans_of
from .reading import Reading
from .relations import condition, joined
from .variables import FORMS, bound, is_over_a_set, is_over_vectors, subjects_of

_NO_RANGE = r"\exists runs over integers, as in \exists t \in [T]; for any other value, give it a name"


@dataclass(frozen=True)
class Quantifier:
    op: str
    clause: Clause
    indices: frozenset[str]
    is_before_colon: bool
    is_of_values: bool = False  # and not of a range of integers


def unlisted(reading: Reading, clauses: Sequence[Clause]) -> Iterator[Clause]:
    """The comma in `\\forall x, F(x) > 0` or `\\forall x, t \\in [T]` makes no list of subjects."""
    for clause in clauses:
        heads, subjects = clause.heads, subjects_of(clause)
        is_list = (subjects and not is_about_its_heads(clause)) or clause.tails or any(map(is_dots, heads))
        are_vectors = all(each.name in reading.vocabulary.vectors for each in heads)
        if clause.quantifier != "ForAll" or not heads or (is_list and not (are_vectors and spans_of(reading, clause))):
            yield clause
        else:
            yield from (Clause(clause.links, heads[-1], heads[:-1]), Clause(("COMMA",), clause.node, (), clause.tails))


def is_about_its_heads(clause: Clause) -> bool:
    """As in x, g \\in \\partial h(x)."""
    inside = {each.spelling for each in clause.node.walk() if each.kind == "factor"}
    return any(each.spelling in inside for each in clause.heads)


def has_colon(clauses: Sequence[Clause]) -> bool:
    return any("COLON" in each.links for each in clauses)


def statements_in(items: Sequence[Clause | Quantifier]) -> list[Clause]:
    return [each for each in items if isinstance(each, Clause)]


def conjunction(reading: Reading, clauses: Sequence[Clause]) -> Term:
    for clause in clauses:
        if "IF" in clause.links:
            raise refusal("a condition on a condition", r"write p \implies q, or two hypotheses", clause.whole)
    items = items_of(reading, list(unlisted(reading, clauses)))
    statements = statements_in(items)
    for quantifier in (each for each in items if isinstance(each, Quantifier) and each.is_of_values):
        _check_reach(reading, quantifier, items)
    for each in statements if len(statements) > 1 else ():
        if each.node.kind in ("implication", "disjunction"):
            raise ambiguity(("that the comma binds tighter", "that it binds less"), "add brackets", each.whole)
        if each.node.kind == "terms" and not has_kind(each.node.walk(), "RELATION", "OPERATOR"):
            hint = "there are no pairs or tuples, and a decimal takes a point"
            raise refusal("a value stands in a list of conditions", hint, each.whole)
    return joined("and", _conditions(reading, items))


def _check_reach(reading: Reading, quantifier: Quantifier, items: Sequence[Clause | Quantifier]) -> None:
    """A second clause that has its variable may be a condition on the variable, or part of what is stated."""
    about = [each for each in statements_in(items) if _mention([each], quantifier.indices)]
    is_such_that = re.search(r"such\W+that|\bs\W+t\.", reading.formula[quantifier.clause.whole.end :])
    is_after_its_statement = bool(about) and items.index(about[0]) < items.index(quantifier)
    if len(about) > 1 or is_such_that or (quantifier.is_before_colon and is_after_its_statement):
        readings = "a condition on the variable", "part of what holds for all its values"
        raise ambiguity(
            readings,
            r"write \forall x: p \implies q, or join two parts by \text{ and }",
            (about or [quantifier.clause])[-1].whole,
        )


def range_in(reading: Reading, clause: Clause, clauses: Sequence[Clause]) -> list[Span]:
    spent = set(reading.spent)
    reading.spent = set()  # its limits may be read again inside another quantifier
    spans, body = spans_of(reading, clause), [each.whole for each in clauses if each is not clause]
    reading.spent = spent
    unsure = [each for each in spans if not is_discrete(reading, each, body)]
    at = clauses.index(clause)
    follows_one = len(clauses) > 2 and at and clauses[at - 1].quantifier and "COLON" not in clause.links
    for span in unsure if clause.quantifier or follows_one else ():
        if may_count(reading, span) or len(unsure) < len(spans):
            raise integers_or_reals(span, clause.whole, "for the reals, make the range a hypothesis")
    return [] if unsure else spans


def items_of(reading: Reading, clauses: Sequence[Clause]) -> list[Clause | Quantifier]:
    items: list[Clause | Quantifier] = []
    for at, clause in enumerate(clauses):
        op, later = clause.quantifier, clauses[at + 1 :]
        may_be_range = op or statements_in(items) or (items and "COLON" not in clause.links)
        indices = frozenset(each.index for each in range_in(reading, clause, clauses)) if may_be_range else frozenset()
        if not indices and (op == "ForAll" or (not op and _goes_on_with_values(reading, clause, items, later))):
            names = frozenset(name for each in subjects_of(clause) for name in each.letters)
            if not names:
                raise refusal("this quantifier has no range, and names no variable", FORMS, clause.whole)
            items.append(Quantifier("ForAll", clause, names, has_colon(later[:1]), is_of_values=True))
            continue
        if op and not indices:
            raise refusal("this quantifier has no range of integers with both of its ends", _NO_RANGE, clause.whole)
        if indices and not op:
            op = _implied_quantifier(clause, indices, items, later)
        items.append(Quantifier(op, clause, indices, has_colon(later[:1])) if op else clause)
    return items


def _goes_on_with_values(
    reading: Reading, clause: Clause, earlier: Sequence[Clause | Quantifier], later: Sequence[Clause]
) -> bool:
    """Whether it is the second part of `\\forall x \\in K, y \\in K`."""
    subjects, before = subjects_of(clause), statements_in(earlier)
    names = frozenset(name for each in subjects for name in each.letters)
    if not earlier or not names or "COLON" in clause.links or not _mention(before or later, names):
        return False
    if isinstance(last := earlier[-1], Quantifier) and last.op == "ForAll" and not names & last.indices:
        is_listed = is_over_vectors(reading, clause) or (last.is_of_values and not before and has_colon(later))
        # After a range of integers, x \in \mathbb{R}^d may only recall what x is, unless there is a family to take it.
        is_clear = last.is_of_values or bool(reading.vocabulary.families) or is_over_a_set(reading, clause)
        if is_listed and is_clear and clause.links == ("COMMA",):
            return True
        if last.is_of_values or is_listed:
            readings = "a further variable", "a condition of its own"
            raise ambiguity(readings, r"write \forall again, or make it a hypothesis of its own", clause.whole)
    are_fixed_letters = all(each.name for each in subjects) and names.isdisjoint(reading.vocabulary.random)
    if before and are_fixed_letters and is_over_a_set(reading, clause):
        readings = "all points of this set", "one of them"
        raise ambiguity(readings, r"write \forall, or make it a hypothesis of its own", clause.whole)
    return False


def _implied_quantifier(
    clause: Clause, indices: frozenset[str], earlier: Sequence[Clause | Quantifier], later: Sequence[Clause]
) -> str:
    """The quantifier of a range that is written without one, or "" if the range is just a condition."""
    before = statements_in(earlier)
    if isinstance(last := earlier[-1], Quantifier):
        goes_on = "COLON" not in clause.links and indices.isdisjoint(last.indices)
        return last.op if goes_on and _mention(before or later, indices) else ""
    if clause.tails and _mention(before, indices):
        return "ForAll"
    if any(node.kind == "sub" and node.letters & indices for each in before for node in each.whole.walk()):
        readings = "all values in this range", "one of them"
        raise ambiguity(readings, r"write \forall, or make the range a hypothesis of its own", clause.whole)
    return ""


def _mention(clauses: Sequence[Clause], indices: frozenset[str]) -> bool:
    return any(each.whole.letters & indices for each in clauses)


def _conditions(reading: Reading, items: Sequence[Clause | Quantifier]) -> list[Term]:
    found: list[Term] = []
    waiting: list[Clause] = []
    pending = list(items)
    while pending:
        if isinstance(item := pending.pop(0), Clause):
            waiting.append(item)
            continue
        group, covered = [item], list[Clause | Quantifier]()
        is_last = not pending or (item.is_of_values and not statements_in(pending))
        if is_last or (not item.is_before_colon and _mention(waiting, item.indices)):
            group, parts = _trailing_group(item, pending, waiting), list(_conjuncts(waiting))
            indices = frozenset().union(*(each.indices for each in group))
            covered += [each for each in parts if _mention([each], indices)] or parts
            waiting = [each for each in parts if each not in covered]
        else:
            while pending and not (statements_in(covered) and _is_beyond(pending[0], item)):
                covered.append(pending.pop(0))
        if not covered:
            raise refusal("this quantifier has no statement", "", item.clause.whole)
        found += [*(condition(reading, each) for each in waiting), _quantified(reading, group, covered)]
        waiting = []
    return [*found, *(condition(reading, each) for each in waiting)]


def _trailing_group(
    first: Quantifier, pending: list[Clause | Quantifier], statements: Sequence[Clause]
) -> list[Quantifier]:
    """Takes the quantifiers that follow the statements off `pending`, and gives the outermost first."""
    group = [first]
    while pending and isinstance(more := pending[0], Quantifier):
        if more.is_before_colon or not _mention(statements, more.indices):
            break
        group.append(more)
        del pending[0]
    if any(each.op != first.op for each in group):
        raise ambiguity(("either order of the quantifiers", "the other"), "put them first", first.clause.whole)
    return group[::-1] if any(first.clause.whole.letters & each.indices for each in group[1:]) else group


def _is_beyond(item: Clause | Quantifier, quantifier: Quantifier) -> bool:
    return isinstance(item, Quantifier) or not _mention([item], quantifier.indices)


def _conjuncts(clauses: Sequence[Clause]) -> Iterator[Clause]:
    for clause in clauses:
        is_plain = clause.node.kind == "conjunction" and not clause.heads and not clause.tails
        yield from [replace(clause, node=each) for each in clause.node.parts[::2]] if is_plain else [clause]


def _quantified(reading: Reading, group: Sequence[Quantifier], body: Sequence[Clause | Quantifier]) -> Term:
    if not group:
        return joined("and", _conditions(reading, body))
    first = group[0].clause.whole
    for inner in (each for each in (*group[1:], *body) if isinstance(each, Quantifier) and each.is_of_values):
        if first.letters - group[0].indices & inner.indices:
            raise refusal("this range has a variable that is bound after it", "put that one first", first)
    if group[0].is_of_values:
        with reading.nested(first):
            variables, term = bound(reading, group[0].clause, lambda: _quantified(reading, group[1:], body))
        for variable in reversed(variables):
            term = reading.placed(variable.for_all(term), first)
        return term
    spans = spans_of(reading, group[0].clause)
    with reading.nested(first), reading.binding(each.index for each in spans):
        term = _quantified(reading, group[1:], body)
    for span in reversed(spans):
        refuse_index_in_limit(span, first)
        refuse_reals(reading, span, term, first)
        term = reading.placed(span.under(group[0].op, term), first)
    return term
