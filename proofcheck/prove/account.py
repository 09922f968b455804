"""A finished proof in a few readable lines."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import cast

from ..core.ops.logic import RELATIONS
from ..core.terms import ONE, Term
from ..core.traverse import conjuncts
from ..errors import IllFormed
from ..meter import MILLISECOND
from .logic.certificates import CERTIFICATE, Summand
from .logic.context import Theorem
from .logic.polynomials import Poly
from .logic.solver import Method, with_meanings
from .session import Session
from .weights_shown import Weights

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
    used = list(_beneath([theorem], premises))
    certificates = [each for each in used if each.rule == CERTIFICATE]
    cited = {_origin(fact) for each in certificates for fact in each.premises}
    lines = _lines([each for each in used if each.rule != CERTIFICATE and each not in cited])
    with suppress(IllFormed), session.meter.allowing(work, overdraft=True):
        # Of an induction's certificates, that of its step has the most facts.
        lines += list(_weighted(session, max(certificates, key=lambda e: len(e.premises)))) if certificates else []
    is_identity = theorem.rule.startswith("arithmetic") and not theorem.premises and not lines
    lines += (
        []
        if theorem.rule == CERTIFICATE
        else ["the sides have the same normal form" if is_identity and _has_no_gap(session) else "real arithmetic"]
    )
    assumed = _assumed([theorem, *sides], premises)
    hypotheses = [part for each in session.theory.statement.hypotheses for part in conjuncts(each)]
    structures = session.theory.statement.randomness.structures  # normal forms use these, and keep no record of it
    return lines, [
        str(each) for each in hypotheses if each in structures or assumed & set(conjuncts(session.theory(each)))
    ]


def _lines(used: list[Theorem]) -> list[str]:
    lines = [f"{each.rule}: {spoken(each.statement)}" for each in reversed(used) if _is_notable(each)]
    lines = list(map(_shortened, dict.fromkeys(lines)))
    if len(lines) <= _MOST_LINES:
        return lines
    rules = dict.fromkeys(each.partition(":")[0] for each in lines[: 1 - _MOST_LINES])
    return [f"smaller steps by: {', '.join(rules)}", *lines[1 - _MOST_LINES :]]


def _weighted(session: Session, certificate: Theorem) -> Iterator[str]:
    """Squares that nobody would read are only counted."""
    multiplier, summands = cast(tuple[Poly, list[Summand]], session.memo["certificate", certificate])
    parts = list(Weights(certificate, multiplier, summands).parts())
    yield _shortened(f"a weighted sum, checked exactly, is the gap of {spoken(certificate.statement)}")
    for weight, fact, term in parts:
        if fact is not None:
            yield _shortened(f"  {spoken(weight)} times {_name(_origin(fact))}: {spoken(term)}")
    squares = [f"  {spoken(w if term == ONE else w * term)}" for w, fact, term in parts if fact is None]
    is_short = len(squares) <= _MOST_LINES and all(len(each) <= _LONGEST_LINE for each in squares)
    yield from squares if is_short else [f"  {len(squares)} squares" if len(squares) > 1 else "  a square"]


def _origin(fact: Theorem) -> Theorem:
    """The law or hypothesis of which it is an instance."""
    return fact if fact.rule or not fact.premises else _origin(fact.premises[0])


def _name(origin: Theorem) -> str:
    return "the hypothesis" if origin.rule == "assumed" else origin.rule if _is_notable(origin) else "the fact"


def _shortened(line: str) -> str:
    return line if len(line) <= _LONGEST_LINE else line[: _LONGEST_LINE - 3] + "..."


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
