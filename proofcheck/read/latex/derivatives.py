"""Derivatives of functions of one real: f'(x) and d/dx."""

from __future__ import annotations

from dataclasses import replace

from ...core.terms import Apply, Bind, Call, Name, Term
from ...core.types import Type
from .atoms import arguments
from .doubts import if_alone
from .intervals import real_variable
from .names import as_name, label_of, named
from .nodes import Node, ambiguity, has_kind, refusal
from .reading import Factor, factor_of
from .row import Row

_FORMS = r"write f'(x) or \frac{\mathrm{d}}{\mathrm{d}x}(...), or d \cdot x for a product"


def derivative_in(row: Row, factor: Factor) -> tuple[Term, Factor] | None:
    """The term, and the scripts that are left."""
    return _by_a_variable(row, factor) if factor.atom.kind == "fraction" else _primed(row, factor)


def _primed(row: Row, factor: Factor) -> tuple[Term, Factor] | None:
    """Unless the claim has a name with that prime."""
    vocabulary, primed, point = row.vocabulary, as_name(factor), row.factor
    if not primed or not primed.atom.text.endswith("_prime") or not point or point.bracket != "(":
        return None
    stem, label = primed.atom.text.replace("_prime", ""), f"_{label_of(primed.sub)}" if primed.sub else ""
    if any(vocabulary.spelling(primed.atom.text + each) in vocabulary.names for each in ("", label)):
        return None
    name = vocabulary.spelling(stem if vocabulary.spelling(stem) in vocabulary.families else stem + label)
    if name not in vocabulary.functions | vocabulary.families or name in (*vocabulary.norms, *row.reading.bound):
        return None
    if vocabulary.unknowns.get(name, Type.REAL_FUNCTION) is not Type.REAL_FUNCTION:
        return None
    if primed.atom.text.count("_prime") > 1 or primed.sup or primed.is_factorial:
        hint = f"define g(x) = {stem}'(x) for a second derivative, and put a power after the bracket"
        raise refusal("a function takes one prime, and no other sign", hint, factor.node)
    function, _ = named(row.reading, replace(primed, atom=replace(primed.atom, text=stem)))
    row.take()
    return Apply("deriv", function, *arguments(row.reading, point.atom)), point


def _after_d(group: Node) -> tuple[Node, ...] | None:
    """What follows the d that a product starts with."""
    terms = group.unwrapped("group", "run")
    if not terms or terms.kind != "terms" or any(each.kind != "factor" for each in terms.parts):
        return None
    first = factor_of(terms.parts[0])
    return terms.parts[1:] if first.is_bare and first.atom.text == "d" and first.atom.kind != "BOLD" else None


def _by_a_variable(row: Row, factor: Factor) -> tuple[Term, Factor] | None:
    reading, (sign, numerator, denominator) = row.reading, factor.atom.parts
    above, below = _after_d(numerator), _after_d(denominator)
    if sign.text != "/" or above is None or not below or len(below) > 1 or not factor.is_bare:
        return None
    variable, is_italic = factor_of(below[0]), any((e.kind, e.text) == ("LETTER", "d") for e in denominator.walk())
    if variable.atom.kind != "LETTER" or variable.atom.text == "d" or variable.sup:
        return None
    unsure = ambiguity(("a derivative", "a quotient"), _FORMS, factor.node)
    if is_italic:
        if "d" in (*reading.vocabulary.names, *reading.bound) or (
            above and variable.atom.text not in numerator.letters
        ):
            return None
        if has_kind(numerator.walk(), "SIGN", "TIMES"):
            raise unsure
        reading.doubt(unsure, if_alone("d"))
    name = real_variable(reading, below[0])
    if name in reading.vocabulary.integers:
        raise refusal(f"{name} is an integer, so nothing has a derivative by it", "use a real", factor.node)
    if above:
        body = reading.read(Node("terms", "", above[0].start, above[-1].end, above))
    else:
        body = _operand(row, name, factor)
    if name not in body.free:
        raise unsure
    return _derivative(body, name), factor


def _operand(row: Row, name: str, sign: Factor) -> Term:
    """Up to the one factor that has the variable. A derivative is linear, so the others may stand on either side."""
    operands = row.ahead(is_first=True)
    first, *others = [each for each in operands if name in each.term.free] or operands[:1]
    body = row.product(until=first.end)
    is_closed = has_kind(row.last.parts[:1], "fenced")
    if others or (not is_closed and any(name in each.letters for each in row.nodes[row.at :])):
        readings = f"the derivative of `{row.reading.source(row.last)}` alone", "that of what follows too"
        raise ambiguity(readings, "put the operand or the derivative in brackets", sign.node, row.nodes[-1])
    return body


def _derivative(body: Term, name: str) -> Term:
    if isinstance(body, Call) and body.arguments == (Name(name),) and name not in body.parts[0].free:
        return Apply("deriv", body.parts[0], Name(name))
    return Apply("deriv", Bind.of("Lambda", Name(name, Type.REAL), body), Name(name))
