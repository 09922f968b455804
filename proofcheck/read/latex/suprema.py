"""Extremes over reals: whether a range is of reals, and whether it matters that an end is left out."""

from __future__ import annotations

from collections.abc import Sequence

from ...core.linear import constant
from ...core.ops.calculus import minus_oo, ranged
from ...core.terms import ZERO, Apply, Call, Item, Name, Number, Over, Term
from ...core.traverse import substitute, subterms
from ...core.types import Type
from ...syntax.conventions import COUNTERS, TIMES, is_counted_by, is_parameter, letter_of, suggests_integers
from .intervals import Interval
from .nodes import Node, ambiguity, refusal
from .reading import Reading

_CONTINUOUS = (
    *("+", "neg", "*", "/", "**", "sqrt", "exp", "log", "Abs", "Max", "Min", "norm", "inner", "erf", "Gamma"),
    *("sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh"),
)


def is_over_integers(reading: Reading, intervals: Sequence[Interval], body: Term) -> bool:
    """Whether a declaration or the use of a variable says so."""
    names = [each.name for each in intervals if each.form != "reals"]
    return any(each in reading.vocabulary.integers or is_counted_by(body, each) for each in names)


def extreme(reading: Reading, op: str, intervals: Sequence[Interval], body: Term, place: Node) -> Term:
    for at, interval in reversed(list(enumerate(intervals))):
        _check_variable(reading, interval, intervals[at:], body, place)
        _check_type(reading, interval, place)
        included = [each for each in interval.open_ends if not _is_undefined_at(body, interval.name, each)]
        for end in (each for each in included if not _is_continuous_at(reading, body, interval.name, each)):
            problem = f"the end {end} is left out, and the formula may jump there"
            raise refusal(problem, "include the end; it is skipped if the formula is undefined there", place)
        body = ranged(op, body, (Name(interval.name), interval.low, interval.high))
        if included and included == interval.open_ends and not interval.is_never_empty:
            body = Apply("if", interval.low < interval.high, body, ZERO / ZERO)  # with equal ends it is empty
    return body


def _check_variable(reading: Reading, interval: Interval, inner: Sequence[Interval], body: Term, place: Node) -> None:
    vocabulary, name, hint = reading.vocabulary, interval.name, r"write \sup_{x \in [a, b]}, with a letter of its own"
    is_taken = name in vocabulary.names and name not in vocabulary.numbers - vocabulary.random
    if is_taken or name in reading.bound or name not in body.free or is_counted_by(body, name):
        raise refusal(f"{name} is not a real variable of this formula", hint, place)
    if not (interval.low.free | interval.high.free).isdisjoint(each.name for each in inner):
        raise refusal("a limit has the variable, or one that is bound after it", hint, place)
    for end in (interval.low, interval.high) if interval.form in ("bound", "inequalities") else ():
        is_a_variable = isinstance(end, Name) and end.name in body.free and end.name not in reading.bound
        if is_a_variable and (interval.form == "bound" or not is_parameter(str(end))):
            raise ambiguity((f"a range of {name} alone", f"one of {end} too"), hint, place)
    if interval.form == "bound" and interval.low == minus_oo and constant(interval.high) != 0:
        raise ambiguity((f"all such {name}", "the positive ones"), "give both ends", place)


def _check_type(reading: Reading, interval: Interval, place: Node) -> None:
    vocabulary, name = reading.vocabulary, interval.name
    reals = vocabulary.numbers - vocabulary.integers
    if interval.form == "reals" or name in reals:
        return
    names = (interval.low.free | interval.high.free) - reals
    counts = {e for e in names if letter_of(e) in COUNTERS or (e in reading.bound and letter_of(e) in TIMES)}
    if suggests_integers(name, interval.low, interval.high, counts | vocabulary.integers, interval.form == "brackets"):
        hint = rf'write {name} \in \{{1, \dots, T\}} for the integers, or declare {name} as "real"'
        raise ambiguity(("the integers in this range", "all the reals in it"), hint, place)


def _is_undefined_at(term: Term, name: str, end: Term) -> bool:
    """Whether it plainly divides by 0 there, or takes its logarithm."""
    if not isinstance(term, Apply) or term.op not in _CONTINUOUS:
        return False
    if term.op in ("/", "log") and _vanishes_at(term.parts[-1], name, end):
        return True
    return any(_is_undefined_at(each, name, end) for each in term.parts)


def _vanishes_at(term: Term, name: str, end: Term) -> bool:
    if name not in term.free:
        return False
    if term.op in ("*", "sqrt") or (term.op == "**" and (constant(term.parts[1]) or 0) > 0):
        return any(_vanishes_at(each, name, end) for each in term.parts[: 2 if term.op == "*" else 1])
    return _value_at(term, name, end) == 0


def _value_at(term: Term, name: str, end: Term) -> object:
    is_linear = all(isinstance(each, Name | Number) or each.op in ("+", "neg", "*") for each in subterms(term))
    return constant(substitute(term, {name: end})) if is_linear else None


def _is_continuous_at(reading: Reading, term: Term, name: str, end: Term) -> bool:
    """If it is defined there. Then its extreme is the same with the end as without."""
    if name not in term.free or isinstance(term, Name):
        return True
    parts = term.parts
    if isinstance(term, Call):
        kind = reading.vocabulary.unknowns.get(term.name)
        is_known, parts = kind in (Type.FUNCTION, Type.CONVEX_FUNCTION), term.arguments
    elif isinstance(term, Over):
        is_known = name not in term.low.free | term.high.free
    elif term.op == "**" and name in parts[1].free:  # 0**x jumps at 0
        is_known = parts[0].op == "exp" or any(_value_at(each, name, end) for each in parts)
    else:
        is_known = not isinstance(term, Item) and term.op in _CONTINUOUS
    return is_known and all(_is_continuous_at(reading, each, name, end) for each in parts)
