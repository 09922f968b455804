"""The values, derivatives and properties of functions. Each property is defined by a condition at all points."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from ...errors import IllTyped
from ..operations import Form, Latex, Requirement, Visibility, macro, special
from ..terms import ONE, RESOLVERS, ZERO, Apply, Bind, Call, Name, Term
from ..types import Type, expect, spoken
from .internal import bounded_below, twice_differentiable
from .norms import inner, norm
from .quantified import at_point, every

__all__ = [
    "bregman", "concave", "convex", "decreasing", "grad", "hessian", "increasing", "infimum", "lipschitz", "minimizes",
    "prox", "smooth", "strongly_convex", "subgradient",
]  # fmt: skip

PROPERTIES = ("lipschitz", "smooth", "convex", "strongly_convex", "concave", "increasing", "decreasing")
_F, _ANY, _V = Type.FUNCTION, Type.OBJECTIVE, Type.VECTOR
_functional = partial(special, Form.FUNCTIONAL)
_condition = partial(_functional, gives=Type.BOOL, is_atomic=True)


def _value_type(head: Term, *arguments: Term) -> Type:
    if head.type is Type.UNKNOWN:
        return Type.UNKNOWN
    if not head.type.is_function or (signature := head.type.signature) is None:
        hint = f'a product needs a *, as in {head}*(...); a family of functions is declared as "function[T]"'
        raise IllTyped(f"{head} is not a function", hint)
    if len(arguments) != 1:
        raise IllTyped(f"wrong number of arguments for {head}", f"it takes {spoken(signature.parameters[0])}")
    expect(arguments[0], signature.parameters[0])
    return signature.result


def _is_called(head: Term) -> bool:
    return isinstance(head, Name) and head.type == _F


def _called(head: Term, *arguments: Term) -> Term | None:
    if head.type is Type.NORM:
        return Apply("any_norm", head, *arguments)
    is_value = not isinstance(head, Name) or (head.type.is_function and not _is_called(head))
    return value(head, *arguments) if is_value else None


def _reduced(head: Term, *arguments: Term) -> Term | None:
    if isinstance(head, Bind) and len(arguments) == 1:
        return at_point(head, arguments[0])
    return Call(head, *arguments) if _is_called(head) else None


def _gradient(*parts: Term) -> Term | None:
    is_given = len(parts) == 2 and parts[0].type == _F
    return at_point(parts[0], parts[1], part=1) if is_given and isinstance(parts[0], Bind) else None


RESOLVERS["()"] = _called
# A function at a point, unless it is a differentiable one with a name of its own: that is a Call.
value = _functional(
    "value", (Type.UNKNOWN,), _value_type, repeats=True, visibility=Visibility.HIDDEN, resolve=_reduced
)  # fmt: skip
grad = _functional("grad", (_F, _V), _V, latex=Latex(r"\nabla #1"), resolve=_gradient)
hessian = _functional(
    "hessian", (_F, _V), Type.MATRIX, latex=Latex(r"\nabla^2 #1"), spellings="hessian", sizes="n,n->nn",
    domain=lambda function, _: [Requirement(twice_differentiable(function), "a Hessian that may not exist")],
)  # fmt: skip
infimum = _functional(
    "infimum", (_ANY,), Type.REAL, latex=Latex(r"\inf #1", binds="open"),
    domain=lambda function: [Requirement(bounded_below(function), "the infimum of a function that has none")],
)  # fmt: skip
bregman = macro(
    "bregman", (_F, _V, _V), Type.REAL, latex=Latex("D_{#1}"), spellings="bregman",
    definition=lambda f, x, y: value(f, x) - value(f, y) - inner(grad(f, y), x - y),
)  # fmt: skip


def _one_of(*types: Type) -> Callable[..., Type]:
    def gives(function: Term, *_: Term) -> Type:
        if not any(map(function.type.fits, types)):
            expect(function, types[0])
        return Type.BOOL

    return gives


def _at_all(f: Term, body: Callable[..., Term], *beside: Term) -> Term:
    return every(Type.REAL if f.type is Type.REAL_FUNCTION else _V, body, f, *beside)


def _size(term: Term) -> Term:
    return abs(term) if term.type.is_number else norm(term)


def _lipschitz(f: Term, r: Term) -> Term:
    return _at_all(f, lambda u, v: _size(value(f, u) - value(f, v)) <= r * _size(u - v), r)


def _convex(f: Term, r: Term = ZERO, sign: str = "<=") -> Term:
    """With the modulus r. A differentiable function is compared with its tangents, and any other with its chords."""

    def less(term: Term, weight: Term, u: Term, v: Term) -> Term:
        return term if r == ZERO else term - weight * norm(u - v) ** 2

    def chord(u: Term, v: Term, a: Term) -> Term:
        bound = less(a * value(f, u) + (1 - a) * value(f, v), r / 2 * a * (1 - a), u, v)
        return ~((a >= ZERO) & (a <= ONE)) | Apply(sign, value(f, a * u + (1 - a) * v), bound)

    if f.type == _F:
        return _at_all(f, lambda u, v: value(f, u) + inner(grad(f, u), v - u) <= less(value(f, v), r / 2, u, v), r)
    return _at_all(f, lambda u, v: every(Type.REAL, lambda a: chord(u, v, a), f, r), r)


def _monotone(sign: str, f: Term) -> Term:
    return _at_all(f, lambda u, v: ~(u <= v) | Apply(sign, value(f, u), value(f, v)))


convex = _condition(
    "convex", (Type.UNKNOWN,), gives=_one_of(_ANY, Type.REAL_FUNCTION), spellings="convex", definition=_convex
)
strongly_convex = _condition("strongly_convex", (_ANY, Type.REAL), spellings="strongly_convex", definition=_convex)
lipschitz = _condition(
    "lipschitz", (Type.UNKNOWN, Type.REAL), gives=_one_of(_ANY, Type.REAL_FUNCTION, Type.MAP), spellings="lipschitz",
    definition=_lipschitz,
)  # fmt: skip
smooth = _condition(
    "smooth", (_F, Type.REAL), spellings="smooth",
    definition=lambda f, r: _at_all(f, lambda u, v: norm(grad(f, u) - grad(f, v)) <= r * norm(u - v), r),
)  # fmt: skip
concave, increasing, decreasing = (
    _condition(name, (Type.REAL_FUNCTION,), spellings=name, definition=definition)
    for name, definition in (
        ("concave", partial(_convex, sign=">=")),
        ("increasing", partial(_monotone, "<=")),
        ("decreasing", partial(_monotone, ">=")),
    )
)

subgradient = _condition(
    "subgradient", (_ANY, _V, _V), spellings="subgradient",
    definition=lambda f, x, g: _at_all(f, lambda y: value(f, y) >= value(f, x) + inner(g, y - x), x, g),
)  # fmt: skip
minimizes = _condition(
    "minimizes", (_ANY, _V), spellings="minimizes",
    resolve=lambda *parts: Apply("minimizes_over", *parts) if len(parts) == 3 else None,
    definition=lambda f, x: _at_all(f, lambda y: value(f, x) <= value(f, y), x),
)  # fmt: skip
minimizes_over = _condition(
    "minimizes_over", (_ANY, _V, Type.CONVEX_SET), visibility=Visibility.HIDDEN, word="minimizes",
    definition=lambda f, x, points: Apply("in", x, points)
    & _at_all(f, lambda y: ~Apply("in", y, points) | (value(f, x) <= value(f, y)), x, points),
)  # fmt: skip
prox = _functional(
    "prox", (_ANY, _V, Type.REAL), _V, spellings="prox",
    domain=lambda f, _, step: [
        Requirement(step > ZERO, "a proximal step that is not positive"),
        Requirement(convex(f), "the proximal map of a function that is not convex"),
    ],
)  # fmt: skip
