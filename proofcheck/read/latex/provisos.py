"""A goal, and the hypotheses that it states in passing."""

from __future__ import annotations

from collections.abc import Sequence

from ...core.terms import Term
from ...core.traverse import conjuncts
from ...errors import BadInput
from .clauses import Clause, is_subject
from .conditions import Quantifier, has_colon, is_about_its_heads, items_of, range_in, statements_in, unlisted
from .doubts import Evidence
from .nodes import ambiguity, refusal
from .reading import Reading
from .relations import condition
from .variables import is_over_a_set, is_over_vectors, subjects_of


def without_provisos(reading: Reading, clauses: Sequence[Clause]) -> tuple[list[Clause], list[Term]]:
    """What is shown, and the hypotheses that it states in passing, as in `... for all x > 0`."""
    if any(each.quantifier == "Exists" for each in clauses):
        return list(clauses), []
    shown, provisos, in_proviso = list[Clause](), [], False
    clauses = [
        part
        for at, each in enumerate(clauses)
        for part in (unlisted(reading, [each]) if not at or is_about_its_heads(each) else [each])
    ]
    for at, clause in enumerate(clauses):
        is_range = bool(range_in(reading, clause, clauses)) or is_over_a_set(reading, clause)
        if in_proviso and shown:
            _check_next_proviso(reading, clause, clauses[at - 1], shown, is_range)
        goes_on = in_proviso and not clause.quantifier and "COLON" not in clause.links
        if goes_on and not shown:
            goes_on = has_colon(clauses[at + 1 :])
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


def _check_shown(
    reading: Reading, shown: Sequence[Clause], provisos: Sequence[Term], clauses: Sequence[Clause]
) -> None:
    if not shown:
        raise refusal("there is nothing to show", "", clauses[0].whole, clauses[-1].whole)
    items = items_of(reading, shown)
    if len(statements := statements_in(items)) > 1:
        raise _claim_or_condition(statements[1])
    indices = {index for each in items if isinstance(each, Quantifier) for index in each.indices}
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
