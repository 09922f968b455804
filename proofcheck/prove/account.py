"""A finished proof in a few readable lines."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from ..core.ops.logic import RELATIONS
from ..core.terms import Term
from ..core.traverse import conjuncts
from ..meter import MILLISECOND
from .logic.context import Theorem
from .logic.solver import Method, with_meanings
from .session import Session

_MOST_LINES = 8
_LONGEST_LINE = 160
_FEW = 3
_PRUNING_STEPS = 20_000
_ROUTINE = ("", "assumed", "product", "strict-product", "cancel", "strict-cancel", "positive-power", "positive-exp")


def spoken(term: Term) -> str:
    """With the prover's own names and operations as a reader would write them."""
    while term.op == "implies":
        term = term.parts[-1]
    return re.sub(
        r"[#$](\w*)(?:@[a-z]+)?", lambda name: name[1] if name[1][:1].isalpha() else f"y{name[1]}", str(term)
    ).replace("Prefix(", "Sum(")


def account(session: Session, theorem: Theorem, work: float) -> tuple[list[str], list[str]]:
    """The facts used, and the hypotheses. What there was no time to rule out is listed too."""
    premises: dict[Theorem, Sequence[Theorem]] = {}
    sides = [*session.rewrites, *session.side_conditions.values()]
    with session.meter.allowing(work, overdraft=True):
        known: set[Term] = set()
        for start in (theorem, *sides):
            # A side condition is shown only through its hypotheses, so one that adds none needs no pruning.
            if start is theorem or not _assumed([start], premises) <= known:
                for each in _beneath([start], premises):
                    premises[each] = premises[each] if each in premises else _needed(session, each)
                known |= _assumed([start], premises)
    lines = _lines(list(_beneath([theorem], premises)))
    is_identity = theorem.rule.startswith("arithmetic") and not theorem.premises and not lines
    lines.append("the sides have the same normal form" if is_identity and _has_no_gap(session) else "real arithmetic")
    assumed = _assumed([theorem, *sides], premises)
    hypotheses = [part for each in session.theory.statement.hypotheses for part in conjuncts(each)]
    structures = session.theory.statement.randomness.structures  # normal forms use these, and keep no record of it
    return lines, [
        str(each) for each in hypotheses if each in structures or assumed & set(conjuncts(session.theory(each)))
    ]


def _lines(used: list[Theorem]) -> list[str]:
    lines = [f"{each.rule}: {spoken(each.statement)}" for each in reversed(used) if _is_notable(each)]
    lines = [each if len(each) <= _LONGEST_LINE else each[: _LONGEST_LINE - 3] + "..." for each in dict.fromkeys(lines)]
    if len(lines) <= _MOST_LINES:
        return lines
    rules = dict.fromkeys(each.partition(":")[0] for each in lines[: 1 - _MOST_LINES])
    return [f"smaller steps by: {', '.join(rules)}", *lines[1 - _MOST_LINES :]]


def _assumed(theorems: list[Theorem], premises: dict[Theorem, Sequence[Theorem]]) -> set[Term]:
    return {each.statement for each in _beneath(theorems, premises) if each.rule == "assumed"}


def _has_no_gap(session: Session) -> bool:
    goal = session.attempt.goal
    return goal.op in RELATIONS and not session.root.algebra.normal(goal.parts[0] - goal.parts[1])


def _is_notable(theorem: Theorem) -> bool:
    return theorem.rule not in _ROUTINE and not theorem.rule.startswith("arithmetic")


def _beneath(theorems: list[Theorem], premises: dict[Theorem, Sequence[Theorem]]) -> Iterator[Theorem]:
    seen, pending = set(), theorems[::-1]
    while pending:
        if (theorem := pending.pop()) not in seen:
            seen.add(theorem)
            yield theorem
            pending += premises.get(theorem, theorem.premises)


def _needed(session: Session, theorem: Theorem) -> Sequence[Theorem]:
    """Leave out what the solver can do without."""
    if not theorem.rule.startswith("arithmetic") or len(theorem.premises) < 2:
        return theorem.premises
    method, translator = Method(theorem.rule.partition(":")[2]), theorem.context.translator
    kept = list(theorem.premises)
    if len(kept) > _FEW:
        session.meter.spend(4 * MILLISECOND)
        formulas = [
            translator.formula(theorem.statement, False),
            *(translator.formula(each.statement) for each in kept),
        ]
        fixed = [formulas[0], *with_meanings(translator, formulas)[len(formulas) :]]
        kept = [kept[k] for k in session.solver.culprits(fixed, formulas[1:], method, 3 * session.effort.steps)]
    with session.meter.allowing(30 * MILLISECOND):
        for fact in reversed(kept[:] if len(kept) > 1 else []):
            fewer = [each for each in kept if each is not fact]
            kept = fewer if session.ask(theorem.context, theorem.statement, fewer, method, _PRUNING_STEPS) else kept
    return kept
