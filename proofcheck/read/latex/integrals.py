"""Definite integrals over one real variable."""

from __future__ import annotations

import re

from ...core.ops.calculus import ranged
from ...core.terms import Name, Term
from ...syntax.conventions import is_counted_by, letter_of
from .differentials import INTEGRAL, INTEGRAND
from .intervals import interval_in, real_variable
from .nodes import ambiguity, refusal
from .ranges import end_in, refuse_cut_limit
from .reading import Factor, Reading
from .row import Row

_CUT_LIMIT = re.compile(r"[a-zA-Z][-+]\d+[ \\]|\d(?:[A-Zmn]|\\pi\b)(?![_^(])")  # as in \int_0^2\pi
_MEASURES = ("mu", "nu", "pi", "rho", "lambda", "gamma", "sigma", "m", "p", "q")


def integral(row: Row, sign: Factor) -> Term:
    reading, bracket = row.reading, row.take_bracket((INTEGRAND,))
    if bracket is None or not bracket.is_bare or len(bracket.atom.phrases) != 2:
        raise refusal("it is not clear where this integral ends", INTEGRAL, sign.node, row.last)
    integrand, variable = bracket.atom.phrases
    name = real_variable(reading, variable)
    ends = _limits(reading, sign, name)
    with reading.binding([name], is_delimited=True):
        body = reading.read(integrand)
    if name not in body.free and (letter_of(name) in _MEASURES or letter_of(name)[0].isupper()):
        hint = "there are no integrals against a measure; write its density"
        raise ambiguity(("a measure", "a variable that the integrand lacks"), hint, variable)
    if is_counted_by(body, name):
        raise refusal(f"{name} runs over the reals, and stands where an integer belongs", "write a sum", integrand)
    if any(name in each.term.free for each in row.ahead()):
        readings = "that the integrand goes on after the differential", f"another {name}"
        raise ambiguity(
            readings, "put the differential last, or the integral in brackets", sign.node, row.nodes[row.at]
        )
    return ranged("Integral", body, (Name(name), *ends))


def _limits(reading: Reading, sign: Factor, name: str) -> tuple[Term, Term]:
    if not (sub := sign.sub):
        raise refusal("an integral needs both of its limits", INTEGRAL, sign.node)
    if sign.sup:
        refuse_cut_limit(reading, sign, _CUT_LIMIT)
        chain = sub.unwrapped("group", "run")
        if (
            chain
            and chain.kind == "chain"
            and [chain.parts[0].name, *(e.text for e in chain.parts[1::2])] == [name, "=="]
        ):
            sub = chain.parts[2]
        return end_in(reading, sub), end_in(reading, sign.sup)
    # Over [a, b] with a > b it is 0, and from a to b it is not.
    if (interval := interval_in(reading, name, sub)) is None or not interval.is_never_empty:
        raise refusal("an integral needs both of its limits", rf"{INTEGRAL}, or \int_{{\mathbb{{R}}}}", sign.node)
    return interval.low, interval.high
