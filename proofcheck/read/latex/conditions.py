"""A list of conditions, and which of them each quantifier covers."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ...core.terms import Term
from ...core.traverse import conjuncts
from ...errors import BadInput
from .clauses import Clause, is_dots, is_subject
from .doubts import Evidence
from .nodes import ambiguity, has_kind, refusal
from .ranges import Span, integers_or_reals, is_discrete, may_count, refuse_index_in_limit, refuse_reals, spans_of
from .reading import Reading
from .relations import condition, joined
from .variables import FORMS, bound, is_over_a_set, is_over_vectors, subjects_of

_NO_RANGE = r"\exists runs over integers, as in \exists t \in [T]; for any other value, give it a name"


@dataclass(frozen=True)
class _Quantifier:
    op: str
    clause: Clause
    indices: frozenset[str]
    is_before_colon: bool
    is_of_values: bool = False  # and not of a range of integers


def without_provisos(reading: Reading, clauses: Sequence[Clause]) -> tuple[list[Clause], list[Term]]:
    """What is shown, and the hypotheses that it states in passing, as in `... for all x > 0`."""
    if any(each.quantifier == "Exists" for each in clauses):
        return list(clauses), []
    shown, provisos, in_proviso = list[Clause](), [], False
    clauses = [
        part
        for at, each in enumerate(clauses)
        for part in (_unlisted(reading, [each]) if not at or _is_about_its_heads(each) else [each])
    ]
    for at, clause in enumerate(clauses):
        is_range = bool(_range_in(reading, clause, clauses)) or is_over_a_set(reading, clause)
        if in_proviso and shown:
            _check_next_proviso(reading, clause, clauses[at - 1], shown, is_range)
        goes_on = in_proviso and not clause.quantifier and "COLON" not in clause.links
        if goes_on and not shown:
            goes_on = _has_colon(clauses[at + 1 :])
        in_proviso = "IF" in clause.links or goes_on or (bool(clause.quantifier) and not is_range)
        if not in_proviso:
            shown.append(clause)
        elif clause.quantifier and clause.node.kind == "implication":
            raise ambiguity(("that the quantifier ends at the arrow", "that it goes on"), "add brackets", clause.whole)
        elif not is_subject(clause.node):
            provisos.append(condition(reading, clause))
        if in_proviso and clause.quantifier and (is_subject(clause.node) or is_over_vectors(reading, clause)):
            _doubt_assumed_points(reading, clause, provisos)
    _check_shown(reading, shown, provisos, clauses)
    return shown, provisos


def _doubt_assumed_points(reading: Reading, clause: Clause, provisos: Sequence[Term]) -> None:
    """In a goal, the x of \\forall x is the claim's own, which a hypothesis may have singled out."""
    names, ops = {each.name for each in subjects_of(clause)}, ("minimizes", "minimizes_over", "subgradient")
    error = ambiguity(("all values", "the one that is assumed"), "use another letter for all values", clause.whole)

    def stands(claim: Evidence) -> bool:
        assumed = (part for each in claim.hypotheses if each not in provisos for part in conjuncts(each))
        return any(each.op in ops and str(each.parts[1]) in names for each in assumed)

    reading.doubt(error, stands)


def _unlisted(reading: Reading, clauses: Sequence[Clause]) -> Iterator[Clause]:
    """The comma in `\\forall x, F(x) > 0` or `\\forall x, t \\in [T]` makes no list of subjects."""
    for clause in clauses:
        heads, subjects = clause.heads, subjects_of(clause)
        is_list = (subjects and not _is_about_its_heads(clause)) or clause.tails or any(map(is_dots, heads))
        are_vectors = all(each.name in reading.vocabulary.vectors for each in heads)
        if clause.quantifier != "ForAll" or not heads or (is_list and not (are_vectors and spans_of(reading, clause))):
            yield clause
        else:
            yield from (Clause(clause.links, heads[-1], heads[:-1]), Clause(("COMMA",), clause.node, (), clause.tails))


def _is_about_its_heads(clause: Clause) -> bool:
    """As in x, g \\in \\partial h(x)."""
    inside = {each.spelling for each in clause.node.walk() if each.kind == "factor"}
    return any(each.spelling in inside for each in clause.heads)


def _has_colon(clauses: Sequence[Clause]) -> bool:
    return any("COLON" in each.links for each in clauses)


def _statements(items: Sequence[Clause | _Quantifier]) -> list[Clause]:
    return [each for each in items if isinstance(each, Clause)]


def _check_shown(
    reading: Reading, shown: Sequence[Clause], provisos: Sequence[Term], clauses: Sequence[Clause]
) -> None:
    if not shown:
        raise refusal("there is nothing to show", "", clauses[0].whole, clauses[-1].whole)
    items = _items(reading, shown)
    if len(statements := _statements(items)) > 1:
        raise _claim_or_condition(statements[1])
    indices = {index for each in items if isinstance(each, _Quantifier) for index in each.indices}
    if any(each.free & indices for each in provisos):
        raise refusal("a condition restricts a quantified index", "put it into the range", clauses[-1].whole)


def _claim_or_condition(clause: Clause) -> BadInput:
    hint = r"join two claims with \text{ and }, and put a condition in assume"
    return ambiguity(("a further claim", "a condition on the first"), hint, clause.whole)


def _check_next_proviso(
    reading: Reading, clause: Clause, before: Clause, shown: Sequence[Clause], is_range: bool
) -> None:
    """In `p if a, q if b`, q is no condition on p. In `p if a_t > 0 for all t`, the quantifier is the condition's."""
    is_new = "IF" in clause.links or bool(clause.quantifier)
    may_be_a_claim = before.node.kind == "conjunction" or not ("IF" in before.links or before.quantifier)
    own = (clause.whole.letters & before.whole.letters).difference(*(each.whole.letters for each in shown))
    quantifies = (clause.quantifier or clause.tails) and (is_range or is_subject(clause.node))
    if (is_new and may_be_a_claim) or ("IF" in before.links and quantifies and own):
        readings = "a condition on the first claim", "one on what stands just before it"
        raise ambiguity(readings, "write one claim, and put its conditions in assume", clause.whole)
    between = reading.formula[before.whole.end : clause.whole.start]
    if not is_new and "COLON" not in clause.links and (r"\\" in between or "." in between or "," not in between):
        raise _claim_or_condition(clause)


def conjunction(reading: Reading, clauses: Sequence[Clause]) -> Term:
    for clause in clauses:
        if "IF" in clause.links:
            raise refusal("a condition on a condition", r"write p \implies q, or two hypotheses", clause.whole)
    items = _items(reading, list(_unlisted(reading, clauses)))
    statements = _statements(items)
    for quantifier in (each for each in items if isinstance(each, _Quantifier) and each.is_of_values):
        _check_reach(reading, quantifier, items)
    for each in statements if len(statements) > 1 else ():
        if each.node.kind in ("implication", "disjunction"):
            raise ambiguity(("that the comma binds tighter", "that it binds less"), "add brackets", each.whole)
        if each.node.kind == "terms" and not has_kind(each.node.walk(), "RELATION", "OPERATOR"):
            hint = "there are no pairs or tuples, and a decimal takes a point"
            raise refusal("a value stands in a list of conditions", hint, each.whole)
    return joined("and", _conditions(reading, items))


def _check_reach(reading: Reading, quantifier: _Quantifier, items: Sequence[Clause | _Quantifier]) -> None:
    """A second clause that has its variable may be a condition on the variable, or part of what is stated."""
    about = [each for each in _statements(items) if _mention([each], quantifier.indices)]
    is_such_that = re.search(r"such\W+that|\bs\W+t\.", reading.formula[quantifier.clause.whole.end :])
    is_after_its_statement = bool(about) and items.index(about[0]) < items.index(quantifier)
    if len(about) > 1 or is_such_that or (quantifier.is_before_colon and is_after_its_statement):
        readings = "a condition on the variable", "part of what holds for all its values"
        raise ambiguity(
            readings,
            r"write \forall x: p \implies q, or join two parts by \text{ and }",
            (about or [quantifier.clause])[-1].whole,
        )


def _range_in(reading: Reading, clause: Clause, clauses: Sequence[Clause]) -> list[Span]:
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


def _items(reading: Reading, clauses: Sequence[Clause]) -> list[Clause | _Quantifier]:
    items: list[Clause | _Quantifier] = []
    for at, clause in enumerate(clauses):
        op, later = clause.quantifier, clauses[at + 1 :]
        may_be_range = op or _statements(items) or (items and "COLON" not in clause.links)
        indices = frozenset(each.index for each in _range_in(reading, clause, clauses)) if may_be_range else frozenset()
        if not indices and (op == "ForAll" or (not op and _goes_on_with_values(reading, clause, items, later))):
            names = frozenset(name for each in subjects_of(clause) for name in each.letters)
            if not names:
                raise refusal("this quantifier has no range, and names no variable", FORMS, clause.whole)
            items.append(_Quantifier("ForAll", clause, names, _has_colon(later[:1]), is_of_values=True))
            continue
        if op and not indices:
            raise refusal("this quantifier has no range of integers with both of its ends", _NO_RANGE, clause.whole)
        if indices and not op:
            op = _implied_quantifier(clause, indices, items, later)
        items.append(_Quantifier(op, clause, indices, _has_colon(later[:1])) if op else clause)
    return items


def _goes_on_with_values(
    reading: Reading, clause: Clause, earlier: Sequence[Clause | _Quantifier], later: Sequence[Clause]
) -> bool:
    """Whether it is the second part of `\\forall x \\in K, y \\in K`."""
    subjects, before = subjects_of(clause), _statements(earlier)
    names = frozenset(name for each in subjects for name in each.letters)
    if not earlier or not names or "COLON" in clause.links or not _mention(before or later, names):
        return False
    if isinstance(last := earlier[-1], _Quantifier) and last.op == "ForAll" and not names & last.indices:
        is_listed = is_over_vectors(reading, clause) or (last.is_of_values and not before and _has_colon(later))
        if is_listed and clause.links == ("COMMA",):
            return True
        if last.is_of_values:
            readings = "a further variable", "a condition of its own"
            raise ambiguity(readings, r"write \forall again, or make it a hypothesis of its own", clause.whole)
    are_fixed_letters = all(each.name for each in subjects) and names.isdisjoint(reading.vocabulary.random)
    if before and are_fixed_letters and is_over_a_set(reading, clause):
        readings = "all points of this set", "one of them"
        raise ambiguity(readings, r"write \forall, or make it a hypothesis of its own", clause.whole)
    return False


def _implied_quantifier(
    clause: Clause, indices: frozenset[str], earlier: Sequence[Clause | _Quantifier], later: Sequence[Clause]
) -> str:
    """The quantifier of a range that is written without one, or "" if the range is just a condition."""
    before = _statements(earlier)
    if isinstance(last := earlier[-1], _Quantifier):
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


def _conditions(reading: Reading, items: Sequence[Clause | _Quantifier]) -> list[Term]:
    found: list[Term] = []
    waiting: list[Clause] = []
    pending = list(items)
    while pending:
        if isinstance(item := pending.pop(0), Clause):
            waiting.append(item)
            continue
        group, covered = [item], list[Clause | _Quantifier]()
        is_last = not pending or (item.is_of_values and not _statements(pending))
        if is_last or (not item.is_before_colon and _mention(waiting, item.indices)):
            group, parts = _trailing_group(item, pending, waiting), list(_conjuncts(waiting))
            indices = frozenset().union(*(each.indices for each in group))
            covered += [each for each in parts if _mention([each], indices)] or parts
            waiting = [each for each in parts if each not in covered]
        else:
            while pending and not (_statements(covered) and _is_beyond(pending[0], item)):
                covered.append(pending.pop(0))
        if not covered:
            raise refusal("this quantifier has no statement", "", item.clause.whole)
        found += [*(condition(reading, each) for each in waiting), _quantified(reading, group, covered)]
        waiting = []
    return [*found, *(condition(reading, each) for each in waiting)]


def _trailing_group(
    first: _Quantifier, pending: list[Clause | _Quantifier], statements: Sequence[Clause]
) -> list[_Quantifier]:
    """Takes the quantifiers that follow the statements off `pending`, and gives the outermost first."""
    group = [first]
    while pending and isinstance(more := pending[0], _Quantifier):
        if more.is_before_colon or not _mention(statements, more.indices):
            break
        group.append(more)
        del pending[0]
    if any(each.op != first.op for each in group):
        raise ambiguity(("either order of the quantifiers", "the other"), "put them first", first.clause.whole)
    return group[::-1] if any(first.clause.whole.letters & each.indices for each in group[1:]) else group


def _is_beyond(item: Clause | _Quantifier, quantifier: _Quantifier) -> bool:
    return isinstance(item, _Quantifier) or not _mention([item], quantifier.indices)


def _conjuncts(clauses: Sequence[Clause]) -> Iterator[Clause]:
    for clause in clauses:
        is_plain = clause.node.kind == "conjunction" and not clause.heads and not clause.tails
        yield from [replace(clause, node=each) for each in clause.node.parts[::2]] if is_plain else [clause]


def _quantified(reading: Reading, group: Sequence[_Quantifier], body: Sequence[Clause | _Quantifier]) -> Term:
    if not group:
        return joined("and", _conditions(reading, body))
    first = group[0].clause.whole
    for inner in (each for each in (*group[1:], *body) if isinstance(each, _Quantifier) and each.is_of_values):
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
