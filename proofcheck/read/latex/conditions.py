"""A list of conditions, and which of them each quantifier covers."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ...core.terms import Over, Term
from ...errors import BadInput
from .clauses import Clause, is_subject
from .nodes import Node, ambiguity, refusal
from .ranges import Span, integers_or_reals, is_discrete, may_count, refuse_reals, spans_of
from .reading import Reading
from .relations import condition, joined

_NO_RANGE = r"a quantifier runs over integers, as in \forall t \in [T]; a claim is about all values of its free names"


@dataclass(frozen=True)
class _Quantifier:
    op: str
    clause: Clause
    indices: frozenset[str]
    is_before_colon: bool


def without_provisos(reading: Reading, clauses: Sequence[Clause]) -> tuple[list[Clause], list[Term]]:
    """What is shown, and the hypotheses that it states in passing, as in `... for all x > 0`."""
    if any(each.quantifier == "Exists" for each in clauses):
        return list(clauses), []
    shown, provisos, in_proviso = list[Clause](), [], False
    for at, clause in enumerate(clauses):
        is_range = bool(_range_in(reading, clause, clauses))
        colon_follows = any("COLON" in each.links for each in clauses[at + 1 :])
        goes_on = (
            in_proviso and not clause.quantifier and "COLON" not in clause.links and (bool(shown) or colon_follows)
        )
        if in_proviso and shown:
            _check_next_proviso(clause, clauses[at - 1], shown, is_range)
            between = reading.formula[clauses[at - 1].whole.end : clause.whole.start]
            if goes_on and "IF" not in clause.links and (r"\\" in between or "." in between or "," not in between):
                raise _claim_or_condition(clause)
        in_proviso = "IF" in clause.links or goes_on or (bool(clause.quantifier) and not is_range)
        if not in_proviso:
            shown.append(clause)
        elif clause.quantifier and clause.node.kind == "implication":
            raise ambiguity(("that the quantifier ends at the arrow", "that it goes on"), "add brackets", clause.whole)
        elif not is_subject(clause.node):
            provisos.append(condition(reading, clause))
    if not shown:
        raise refusal("there is nothing to show", "", clauses[0].whole, clauses[-1].whole)
    items = _items(reading, shown)
    if len(statements := [each for each in items if isinstance(each, Clause)]) > 1:
        raise _claim_or_condition(statements[1])
    indices = {index for each in items if isinstance(each, _Quantifier) for index in each.indices}
    if any(each.free & indices for each in provisos):
        raise refusal("a condition restricts a quantified index", "put it into the range", clauses[-1].whole)
    return shown, provisos


def _claim_or_condition(clause: Clause) -> BadInput:
    hint = r"join two claims with \text{ and }, and put a condition in assume"
    return ambiguity(("a further claim", "a condition on the first"), hint, clause.whole)


def _check_next_proviso(clause: Clause, before: Clause, shown: Sequence[Clause], is_range: bool) -> None:
    """In `p if a, q if b`, q is no condition on p. In `p if a_t > 0 for all t`, the quantifier is the condition's."""
    is_new = "IF" in clause.links or bool(clause.quantifier)
    may_be_a_claim = before.node.kind == "conjunction" or not ("IF" in before.links or before.quantifier)
    own = clause.whole.letters & before.whole.letters
    is_of_condition = (
        "IF" in before.links and (clause.quantifier or clause.tails) and (is_range or is_subject(clause.node))
    )
    if (is_new and may_be_a_claim) or (is_of_condition and any(not _mention(shown, frozenset([e])) for e in own)):
        readings = "a condition on the first claim", "one on what stands just before it"
        raise ambiguity(readings, "write one claim, and put its conditions in assume", clause.whole)


def conjunction(reading: Reading, clauses: Sequence[Clause]) -> Term:
    for clause in clauses:
        if "IF" in clause.links:
            raise refusal("a condition on a condition", r"write p \implies q, or two hypotheses", clause.whole)
    items = _items(reading, clauses)
    statements = [each for each in items if isinstance(each, Clause)]
    for each in statements if len(statements) > 1 else ():
        if each.node.kind in ("implication", "disjunction"):
            raise ambiguity(("that the comma binds tighter", "that it binds less"), "add brackets", each.whole)
        if each.node.kind == "terms" and all(node.kind not in ("RELATION", "OPERATOR") for node in each.node.walk()):
            hint = "there are no pairs or tuples, and a decimal takes a point"
            raise refusal("a value stands in a list of conditions", hint, each.whole)
    return joined("and", _conditions(reading, items))


def _range_in(reading: Reading, clause: Clause, clauses: Sequence[Clause]) -> list[Span]:
    spent = set(reading.spent)
    reading.spent = set()  # its limits may be read again inside another quantifier
    spans, body = spans_of(reading, clause), [each.whole for each in clauses if each is not clause]
    reading.spent = spent
    unsure = [each for each in spans if not is_discrete(reading, each, body)]
    at = next(at for at, each in enumerate(clauses) if each is clause)
    follows_one = len(clauses) > 2 and at and clauses[at - 1].quantifier and "COLON" not in clause.links
    for span in unsure if clause.quantifier or follows_one else ():
        if may_count(reading, span) or len(unsure) < len(spans):
            raise integers_or_reals(span, clause.whole, "for the reals, make the range a hypothesis")
    return [] if unsure else spans


def _items(reading: Reading, clauses: Sequence[Clause]) -> list[Clause | _Quantifier]:
    items: list[Clause | _Quantifier] = []
    for at, clause in enumerate(clauses):
        op, before = clause.quantifier, [each for each in items if isinstance(each, Clause)]
        is_after_one = bool(items) and isinstance(items[-1], _Quantifier) and "COLON" not in clause.links
        spans = _range_in(reading, clause, clauses) if op or before or is_after_one else []
        indices = frozenset(each.index for each in spans)
        if op and not spans:
            raise refusal("this quantifier has no range of integers with both of its ends", _NO_RANGE, clause.whole)
        if not op and indices and items:
            if isinstance(last := items[-1], _Quantifier):
                others = before or clauses[at + 1 :]
                op = last.op if is_after_one and indices.isdisjoint(last.indices) and _mention(others, indices) else ""
            elif clause.tails and _mention(before, indices):
                op = "ForAll"
            elif _are_indices_in(before, indices):
                readings = "all values in this range", "one of them"
                raise ambiguity(readings, r"write \forall, or make the range a hypothesis of its own", clause.whole)
        is_before_colon = any("COLON" in each.links for each in clauses[at + 1 : at + 2])
        items.append(_Quantifier(op, clause, indices, is_before_colon) if op else clause)
    return items


def _mention(clauses: Sequence[Clause], indices: frozenset[str]) -> bool:
    return any(each.whole.letters & indices for each in clauses)


def _are_indices_in(clauses: Sequence[Clause], indices: frozenset[str]) -> bool:
    return any(node.kind == "sub" and node.letters & indices for each in clauses for node in each.whole.walk())


def _conditions(reading: Reading, items: Sequence[Clause | _Quantifier]) -> list[Term]:
    found: list[Term] = []
    waiting: list[Clause] = []
    pending = list(items)
    while pending:
        if isinstance(item := pending.pop(0), Clause):
            waiting.append(item)
            continue
        group, covered = [item], list[Clause | _Quantifier]()
        if not pending or (not item.is_before_colon and _mention(waiting, item.indices)):
            while (
                pending
                and isinstance(more := pending[0], _Quantifier)
                and _mention(waiting, more.indices)
                and not more.is_before_colon
            ):
                group.append(more)
                del pending[0]
            parts = [part for each in waiting for part in _conjuncts(each)]
            indices = frozenset().union(*(each.indices for each in group))
            covered += [each for each in parts if _mention([each], indices)] or parts
            waiting = [each for each in parts if all(each is not other for other in covered)]
            if len({each.op for each in group}) > 1:
                raise ambiguity(("either order of the quantifiers", "the other"), "put them first", item.clause.whole)
            if any(group[0].clause.whole.letters & each.indices for each in group[1:]):
                group.reverse()
        else:
            while pending and not (any(isinstance(each, Clause) for each in covered) and _is_beyond(pending[0], item)):
                covered.append(pending.pop(0))
        if not covered:
            raise refusal("this quantifier has no statement", "", item.clause.whole)
        found += [*(condition(reading, each) for each in waiting), _quantified(reading, group, covered)]
        waiting = []
    return [*found, *(condition(reading, each) for each in waiting)]


def _is_beyond(item: Clause | _Quantifier, quantifier: _Quantifier) -> bool:
    return isinstance(item, _Quantifier) or not _mention([item], quantifier.indices)


def _conjuncts(clause: Clause) -> list[Clause]:
    is_plain = clause.node.kind == "conjunction" and not clause.heads and not clause.tails
    return [replace(clause, node=each) for each in clause.node.parts[::2]] if is_plain else [clause]


def _quantified(reading: Reading, group: Sequence[_Quantifier], body: Sequence[Clause | _Quantifier]) -> Term:
    if not group:
        return joined("and", _conditions(reading, body))
    first: Node = group[0].clause.whole
    spans = spans_of(reading, group[0].clause)
    with reading.nested(first), reading.binding(each.index for each in spans):
        term = _quantified(reading, group[1:], body)
    for span in reversed(spans):
        if span.index in span.low.free | span.high.free:
            raise refusal(f"{span.index} is both the index and in a limit", "use another index", first)
        refuse_reals(reading, span, term, first)
        term = reading.placed(Over(group[0].op, span.index, term, span.low, span.high), first)
    return term
