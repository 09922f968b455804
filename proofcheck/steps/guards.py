"""The conditions on parameters under which a premise holds."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ..claims.premises import Deduction, Premise, terms_of
from ..core.ops.logic import NEGATED
from ..core.points import Point
from ..core.terms import ONE, ZERO, Apply, Call, Term, addends
from ..core.traverse import subterms
from .trials import Trials

_INEQUALITIES = ("<", "<=", ">", ">=")


def positive_rates(premises: Sequence[Premise]) -> list[Term]:
    """A recurrence is unrolled only where its rate is positive, which papers take for granted."""
    exceptions = [e for each in premises if each.term.op == "or" for e in each.term.parts[:-1]]
    rates = [each.parts[0] for each in exceptions if each.op == "<=" and each.parts[1] == ZERO]
    powers = (e for e in subterms(*terms_of(premises)) if e.op == "**" and e.parts[1].op == "neg" and e.parts[1].free)
    rates += [each.parts[0] for each in powers]  # as in the weights (1 - mu eta)^(-t)
    plain = (each for each in rates if each.op == "+" and not any(isinstance(e, Call) for e in subterms(each)))
    varying = (each.parts[0] for each in exceptions if each.op == "not" and _is_about_a_rate(each.parts[0]))
    return list(dict.fromkeys([*(each > ZERO for each in plain if each.free), *varying]))


def _is_about_a_rate(guard: Term) -> bool:
    """That 1 - a(t) is not negative in any round."""
    body = guard.parts[0] if guard.op == "ForAll" else guard
    return body is not guard and body.op == ">=" and body.parts[1] == ZERO and ONE in addends(body.parts[0])


def guards_at(deduction: Deduction, trials: Trials, premises: Sequence[Premise], witness: Point) -> dict[Term, bool]:
    """Those of the earlier steps that are about the goal's names, with whether each holds at the witness."""
    small = (deduction.parameters | trials.indices([each.term for each in premises])) & witness.keys()
    near = (each.term for each in premises if each.steps and each.term.free <= deduction.goal.free | small)
    guards = dict.fromkeys(guard for each in near for guard in _guards(each))
    return {each: trials.holds(each, witness) for each in guards if each.free and each.free <= small}


def _guards(premise: Term) -> Iterator[Term]:
    for exception in premise.parts[:-1] if premise.op == "or" else ():
        if exception.op in _INEQUALITIES:
            yield Apply(NEGATED[exception.op], *exception.parts)
        elif exception.op == "not" and exception.parts[0].op in _INEQUALITIES:
            yield exception.parts[0]
