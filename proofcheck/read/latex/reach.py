"""How far a sum, a product, a mean or a logarithm reaches where no bracket says so.

Of two readings that differ, the one that types, indices or randomness single out is taken. Otherwise neither is.
"""

from __future__ import annotations

from ...core.operations import OPERATIONS
from ...core.randomness import depends_on_law, exposed
from ...core.terms import Name, Number, Over, Term
from ...core.types import Type
from ...errors import BadInput
from ...syntax.conventions import CONSTANTS, PARAMETERS, letter_of
from .intervals import intervals_under
from .nodes import NAMES, Node, ambiguity
from .open_ranges import check_series, closed, open_spans_under
from .ranges import refuse_reals, spans_under
from .reading import Factor
from .row import Operand, Row
from .suprema import extreme, is_over_integers

# These need no brackets around their argument.
OF_ONE_NUMBER = tuple(
    name for name, each in OPERATIONS.items() if (each.takes, each.gives) == ((Type.REAL,), Type.REAL)
)
_OVER_REALS = {"MaxOver": "Sup", "MinOver": "Inf"}
_OF_AN_ANGLE = ("sin", "cos", "tan", "sinh", "cosh", "tanh")
_UNDOING = (("log", "exp"), ("log", "cosh"), ("exp", "log"))  # as in \log \frac12 \exp(x)


def over(row: Row, op: str, factor: Factor) -> Term:
    """A sum, product or extreme over an index, or an extreme over reals."""
    reading, is_extreme = row.reading, op in _OVER_REALS
    intervals = intervals_under(reading, factor) if is_extreme else []
    no_integers = None
    try:
        open_spans = open_spans_under(reading, factor)
        spans = [] if open_spans else spans_under(reading, factor)
    except BadInput as error:
        if not intervals:
            raise
        open_spans, spans, no_integers = [], [], error
    indices = {each.index for each in spans} | {each.index for each in open_spans}
    term = _body(row, op, factor, indices | {each.name for each in intervals})
    if intervals and not is_over_integers(reading, intervals, term):
        return extreme(reading, _OVER_REALS[op], intervals, term, factor.node)
    if no_integers:
        raise no_integers
    spans += [closed(reading, each, term, factor.node, op == "Sum") for each in open_spans]
    for span in reversed(spans):
        if span.is_infinite:
            check_series(reading, span, op, term, factor.node)
        if is_extreme:
            refuse_reals(reading, span, term, factor.node)
        term = span.under(op, term)
    return term


def _body(row: Row, op: str, factor: Factor, indices: set[str]) -> Term:
    with row.reading.binding(sorted(indices)):
        operands = row.ahead(is_first=True)
        last = max((at for at, each in enumerate(operands) if each.term.free & indices), default=0)
        beyond = operands[last + 1 :]
        if op != "Sum" and beyond and _cannot_be_inside(row, beyond[0].term, indices):
            operands, beyond = operands[: last + 1], []
        term = row.product(until=operands[-1].end)
    inner = row.loose.get(row.at)
    row.loose[row.at] = beyond[-1].term if beyond else None if inner is None or inner.free & indices else inner
    if op != "Sum":  # a sum is linear, so its readings agree
        refuse_loose_end(row, "product" if op == "Product" else "extreme", factor.node)
    return term


def _cannot_be_inside(row: Row, term: Term, indices: set[str]) -> bool:
    """A vector cannot, nor what binds the same index anew."""
    return row.vocabulary.is_vector(term) or (isinstance(term, Over) and term.index in indices)


def refuse_loose_end(row: Row, what: str, first: Node) -> None:
    """A factor that lacks a sum's index may stand outside the sum, and so outside what holds the sum."""
    if row.loose.get(row.at) is not None:
        readings = f"that the last factor is inside the {what}", "that it is outside"
        raise ambiguity(readings, "add brackets", first, row.last)


def function_argument(row: Row, function: Factor) -> Term:
    """One factor, as long as nothing follows that could be part of the argument too."""
    term = row.operand()
    if function.atom.text in _OF_AN_ANGLE and isinstance(term, Number):
        term = _multiple(row, term)
    refuse_loose_end(row, f"argument of `{row.reading.source(function.atom)}`", function.node)
    if row.kind == "SIGN" and (function.atom.text, term) == ("log", Number(1)):
        raise _goes_on(row, function)  # nobody adds to log(1)
    if row.kind not in ("factor", "SLASH"):
        return term
    if row.kind == "SLASH" and isinstance(term, Name) and _is_a_power_of(row.ahead()[0].term, term):
        return term  # nobody writes log(T/T)
    following = row.factor.atom.text if row.factor and row.factor.atom.kind == "OPERATOR" else ""
    is_undone = (function.atom.text, following) in _UNDOING
    if following != "grad" and (following not in OF_ONE_NUMBER or is_undone):
        raise _goes_on(row, function)
    return term


def _multiple(row: Row, term: Term) -> Term:
    """The 2x of \\sin 2x. Unlike \\log 2, the sine of a numeral is no usual factor."""
    while (factor := row.factor) and factor.atom.kind in NAMES:
        if "\\" in row.reading.formula[row.last.end : factor.node.start]:  # a space may end the argument
            break
        term = term * row.operand()
    return term


def _is_a_power_of(term: Term, name: Name) -> bool:
    is_power = term.op == "sqrt" or (term.op == "**" and not term.parts[1].free)
    return (term.parts[0] if is_power else term) == name


def mean_argument(row: Row, mean: Factor) -> Term:
    """Up to the last random factor. The mean is linear, so it is all one whether it covers those that are not."""
    reading = row.reading
    with reading.under_mean():
        operands = row.ahead(is_first=True)
    first, *rest = operands
    last = max((at for at, each in enumerate(operands) if at and _may_be_random(row, each)), default=0)
    if last:
        row.at, start = first.end, row.at
        doubt, row.at = _goes_on(row, mean), start
        is_parted = any(each.sign or depends_on_law(each.term) for each in rest[:last])
        if is_parted or not reading.vocabulary.is_random(operands[last].term) or reading.means:
            raise doubt
        if reading.vocabulary.is_random(first.term):
            reading.unless_random.append(doubt)
    term = row.product(until=operands[last].end)
    later = {letter for each in row.nodes[row.at :] for letter in each.letters}
    if row.kind == "SIGN" and term.parts and term.op and not later.isdisjoint(reading.vocabulary.random):
        reading.unless_random.append(_goes_on(row, mean))
    return term


def check_end_of_mean(row: Row, mean: Factor, bracket: Factor, inside: Term) -> None:
    """In E(X - a)(Y - b) the brackets may be the mean's, or only the first factor's."""
    is_needed, is_before_bracket = needs_brackets(inside), row.factor is not None and row.factor.bracket in ("(", "[")
    if bracket.bracket == "[":
        is_unsure = is_needed and is_before_bracket
    else:
        is_unsure = is_needed or not row.vocabulary.is_random(inside) or (is_before_bracket and not row.reading.means)
    if is_unsure and any(_may_be_random(row, each) for each in row.ahead()):
        raise _goes_on(row, mean)


def needs_brackets(term: Term) -> bool:
    """Whether it would have brackets of its own as a factor or under a power, with no mean before it."""
    if term.op == "*":
        return any(isinstance(each, Over) or each.op == "/" for each in term.parts)
    return isinstance(term, Over) or (term.op in ("+", "/", "neg"))


def _may_be_random(row: Row, operand: Operand) -> bool:
    vocabulary = row.vocabulary
    known = {*row.reading.bound, *(vocabulary.integers if vocabulary.is_proposed else vocabulary.names)}
    unknown = (letter_of(each) for each in exposed(operand.term) - known)
    fixed = PARAMETERS | CONSTANTS if operand.sign == "/" else PARAMETERS
    return vocabulary.is_random(operand.term) or not fixed.issuperset(unknown)


def _goes_on(row: Row, operator: Factor) -> BadInput:
    readings = f"that the argument ends with `{row.reading.source(operator.node, row.last)}`", "that it goes on"
    hint = "put the argument in square brackets" if operator.atom.text == "E" else "put the argument in brackets"
    return ambiguity(readings, hint, operator.node, row.nodes[row.at])
