"""Functions with kinks and jumps. At a kink a gradient takes one of the pieces, or 0."""

from functools import partial, reduce

from ...errors import IllTyped
from ..laws import lemma, on_demand, x
from ..operations import Latex, Partial, Requirement, Visibility, derived, primitive, whole_if_all
from ..terms import ONE, ZERO, Term
from ..types import Type
from .logic import NEVER, If, Ne

__all__ = ["Abs", "Max", "Min", "ceiling", "floor", "sign"]

_extreme = partial(primitive, takes=(Type.REAL,), gives=whole_if_all, repeats=True, visibility=Visibility.RESERVED)


def _refuse_one_vector(*operands: Term) -> None:
    if len(operands) == 1 and operands[0].type.is_array:
        problem = "this is ambiguous: it may mean the extreme coordinate, or the vector itself"
        raise IllTyped(problem, "write MaxOver(v[i], (i, 1, d)) or MinOver(v[i], (i, 1, d))")


def _larger(x: Term, y: Term) -> Term:
    return If(x >= y, x, y)


def _smaller(x: Term, y: Term) -> Term:
    return If(x <= y, x, y)


sign = derived(
    "sign", (Type.REAL,), Type.INT, spellings="sign sgn",
    definition=lambda x: If(x > 0, ONE, If(x < 0, -ONE, ZERO)), bound=lambda x: ONE,
)  # fmt: skip
Abs = primitive(
    "Abs", (Type.REAL,), whole_if_all, visibility=Visibility.RESERVED,
    latex=Latex("", ("|", "|"), "atom"), spellings="Abs abs",
    value=lambda arithmetic, x: arithmetic.absolute(x), mpmath="abs({0})",
    derivative=lambda seed, x: [Partial(seed * sign(x), NEVER)],
)  # fmt: skip
Max = _extreme(
    "Max", latex=Latex(r"\max"), spellings="max", resolve=_refuse_one_vector,
    definition=lambda *numbers: reduce(_larger, numbers),
    value=lambda arithmetic, *numbers: reduce(arithmetic.maximum, numbers), mpmath="max([{all}])",
)  # fmt: skip
Min = _extreme(
    "Min", latex=Latex(r"\min"), spellings="min", resolve=_refuse_one_vector,
    definition=lambda *numbers: reduce(_smaller, numbers),
    value=lambda arithmetic, *numbers: reduce(arithmetic.minimum, numbers), mpmath="min([{all}])",
)  # fmt: skip
floor = primitive(
    "floor", (Type.REAL,), Type.INT, visibility=Visibility.RESERVED,
    latex=Latex("", (r"\lfloor", r"\rfloor"), "atom"), spellings="floor",
    value=lambda arithmetic, x: arithmetic.floor(x), mpmath="whole(lambda: {0})",
    derivative=lambda seed, x: [Partial(ZERO, NEVER)],
)  # fmt: skip
ceiling = derived(
    "ceiling", (Type.REAL,), Type.INT, visibility=Visibility.RESERVED,
    latex=Latex("", (r"\lceil", r"\rceil"), "atom"), spellings="ceil",
    definition=lambda x: -floor(-x),
)  # fmt: skip

derived(
    "%", (Type.REAL, Type.REAL), whole_if_all, visibility=Visibility.HIDDEN,
    latex=Latex(r"#(1) \bmod #(2)", binds="relation"),
    domain=lambda _, y: [Requirement(Ne(y, ZERO), "a division by zero")],
    definition=lambda x, y: x - y * floor(x / y),
)  # fmt: skip
lemma("absolute-value", [], (Abs(x) >= x) & (Abs(x) >= -x), on_demand(Abs(x)))
