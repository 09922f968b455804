"""Norms, inner products and clipping."""

from functools import reduce
from typing import Any

from ..arithmetic import Arithmetic, coordinates, paired
from ..laws import always, as_written, axiom, lemma, r, u, v, w
from ..operations import Latex, Operation, Partial, Requirement, Visibility, derived, primitive
from ..terms import ONE, ZERO, Apply, Term
from ..types import Type, expect
from .logic import NEVER, If

__all__ = ["clip", "inner", "norm"]

_BARS = Latex("", (r"\|", r"\|"), "atom")


def inner_product(arithmetic: Arithmetic, u: Any, v: Any) -> Any:
    return reduce(arithmetic.add, coordinates(paired(arithmetic.mul, u, v)))


def length(arithmetic: Arithmetic, v: Any) -> Any:
    first, *others = coordinates(v)
    return arithmetic.sqrt(inner_product(arithmetic, v, v)) if others else arithmetic.absolute(first)


def _inner_type(u: Term, v: Term) -> Type:
    wanted = Type.MATRIX if Type.MATRIX in (u.type, v.type) else Type.VECTOR
    for each in (u, v):
        expect(each, wanted)
    return Type.REAL


inner = primitive(
    "inner", (Type.UNKNOWN, Type.UNKNOWN), _inner_type, visibility=Visibility.RESERVED,
    latex=Latex("", (r"\langle", r"\rangle"), "atom"),
    value=inner_product, mpmath="inner({all})",
    derivative=lambda seed, u, v: [Partial(seed * v), Partial(seed * u)],
)  # fmt: skip
norm: Operation = primitive(
    "norm", (Type.VECTOR,), Type.REAL, visibility=Visibility.RESERVED, latex=_BARS,
    value=length, mpmath="norm({0})", resolve=lambda *parts: Apply("p_norm", *parts) if len(parts) == 2 else None,
    derivative=lambda seed, v: [Partial(If(norm(v) > 0, seed / norm(v) * v, 0), NEVER)],
)  # fmt: skip
# The norm of a vector, the Frobenius norm of a matrix, and the absolute value of a number.
size = primitive(
    "size", (Type.VALUE,), Type.REAL, visibility=Visibility.HIDDEN, latex=_BARS, value=length, mpmath="norm({0})"
)  # fmt: skip


def squared(term: Term) -> Term:
    """Of a number or a vector."""
    return (term if term.type.is_number else norm(term) if term.type == Type.VECTOR else size(term)) ** 2


lemma("vector-square", [], inner(u, u) >= 0)
axiom("cauchy-schwarz", [], inner(u, v) ** 2 <= inner(u, u) * inner(v, v), always(inner(u, v)))
lemma("inner-bound", [], inner(u, v) <= norm(u) * norm(v))
lemma("triangle", [], norm(u + v) <= norm(u) + norm(v))
lemma("difference-of-squares", [], norm(u) ** 2 <= norm(v) ** 2 + (norm(u) + norm(v)) * norm(u - v))
axiom(
    "gram",
    [],
    inner(u, u) * inner(v, v) * inner(w, w) + 2 * inner(u, v) * inner(v, w) * inner(u, w)
    >= inner(u, u) * inner(v, w) ** 2 + inner(v, v) * inner(u, w) ** 2 + inner(w, w) * inner(u, v) ** 2,
)

clip = derived(
    "clip", (Type.VECTOR, Type.REAL), Type.VECTOR, visibility=Visibility.RESERVED, spellings="clip Clip",
    domain=lambda v, r: [Requirement(r >= ZERO, "a negative clip radius")],
    definition=lambda v, r: v * If(norm(v) <= r, ONE, r / norm(v)),
    bound=lambda v, r: r,
)  # fmt: skip

lemma("clip-is-bounded", [r >= 0], norm(clip(u, r)) <= r, as_written(clip(u, r)))
_TWO_CLIPS = as_written(clip(u, r), clip(v, r))
lemma("clip-does-not-expand", [r >= 0], norm(clip(u, r) - clip(v, r)) <= norm(u - v), _TWO_CLIPS)
_DISTANCE = norm(clip(u, r) - v) ** 2
lemma("clip-is-a-projection", [norm(v) <= r], norm(u - v) ** 2 >= _DISTANCE, as_written(_DISTANCE))
