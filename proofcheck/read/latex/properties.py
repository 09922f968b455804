"""What `is convex`, `is \\mathcal{F}_t-measurable` and \\perp say of their subject."""

from __future__ import annotations

from ...core.operations import OPERATIONS
from ...core.terms import ONE, ZERO, Apply, Name, Number, Term
from ...syntax.conventions import letter_of
from .doubts import Evidence
from .fields import field_in
from .nodes import Node, ambiguity, refusal
from .objects import function_in
from .reading import Factor, Reading, factor_of

PREDICATES = ("is", "known", "perp", "independent")
_NEED_NO_CONSTANT = ("convex", "concave", "increasing", "decreasing")


def said_of(reading: Reading, subject: Term, sign: Node, side: Node) -> list[Term]:
    if sign.text == "known":
        return [Apply("known", subject, field_in(reading, side))]
    if sign.text != "is":
        return [_independent(reading, subject, sign, field_in(reading, side))]
    found, pending = [], list(side.parts)
    while pending:
        if pending[0].kind != "factor" or (word := factor_of(pending.pop(0))).atom.kind != "OPERATOR":
            raise refusal("something follows this property", r"part two conditions with \text{ and }", side)
        following = factor_of(pending[0]) if pending and pending[0].kind == "factor" else None
        constant = factor_of(pending.pop(0)) if following and following.bracket == "(" else None
        found.append(_property(reading, subject, word, constant))
    return found


def of_a_gradient(reading: Reading, chain: Node) -> Term | None:
    """`\\nabla F is L-Lipschitz` says that F is smooth."""
    subject, sign, *sides = chain.parts
    if sign.text != "is" or sides[1:] or len(subject.parts) != 2 or subject.parts[0].spelling != "grad":
        return None
    if (function := function_in(reading, subject.parts[1])) is None:
        return None
    said = said_of(reading, function, sign, sides[0])
    return Apply("smooth", *said[0].parts) if [each.op for each in said] == ["lipschitz"] else None


def _property(reading: Reading, subject: Term, word: Factor, constant: Factor | None) -> Term:
    op = word.atom.text
    if not word.is_bare or (op in _NEED_NO_CONSTANT) != (constant is None) or (constant and not constant.is_bare):
        hint = r"write \text{ is convex}, \text{ is } L\text{-smooth} or \text{ is } \mathcal{F}_t\text{-measurable}"
        raise refusal(f"this property takes {'no' if op in _NEED_NO_CONSTANT else 'one'} parameter", hint, word.node)
    if constant is None:
        return Apply(op, subject)
    if op == "known":
        return Apply(op, subject, field_in(reading, constant.atom.parts[1]))
    if op != "subgaussian":
        hint = rf"write \mathrm{{{op}}}(F, ...) for the first, or state the inequality for all x, y".replace("_", r"\_")
        reading.doubt(ambiguity(("in the Euclidean norm", "in the claim's other one"), hint, word.node), _has_a_norm)
    value = reading.read(constant.atom)
    return Apply(op, subject, _scale(value, constant.node) if op == "subgaussian" else value)


def _has_a_norm(claim: Evidence) -> bool:
    others = (each for each in claim.parts if each.op and "norm" in (each.op, OPERATIONS[each.op].word))
    return bool(claim.vocabulary.norms) or any(each.parts[1:] not in ((), (Number(2),)) for each in others)


def _scale(parameter: Term, place: Node) -> Term:
    """\\sigma-subgaussian and \\sigma^2-subgaussian say the same."""
    is_square = parameter.op == "**" and parameter.parts[1] == Number(2)
    scale = parameter.parts[0] if is_square else parameter
    if scale == ONE or (isinstance(scale, Name) and letter_of(scale.name) in ("sigma", "R")):
        return scale
    raise ambiguity(("a scale", "a variance"), r"write \mathrm{subgaussian}(X, s) for the scale s", place)


def _independent(reading: Reading, one: Term, sign: Node, other: Term) -> Term:
    vocabulary = reading.vocabulary
    if sign.text == "perp" and vocabulary.is_vector(one) and vocabulary.is_vector(other):
        if vocabulary.is_random(one) or vocabulary.is_random(other):
            hint = r"write \perp\!\!\!\perp, or \langle u, v \rangle = 0"
            raise ambiguity(("independent", "orthogonal"), hint, sign)
        return Apply("==", Apply("inner", one, other), ZERO)
    singles = vocabulary.declared - vocabulary.sequences
    are_names = all(isinstance(each, Name) and each.name in singles for each in (one, other))
    return Apply("independent" if are_names else "independent_of", one, other)
