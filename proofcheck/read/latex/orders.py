"""Orders of growth: O(.) and its kin, and the relations that hide a constant."""

from __future__ import annotations

from ...core.ops.orders import ORDERS
from ...core.terms import Apply, Term
from .doubts import if_alone
from .nodes import NAMES, Node, ambiguity, refusal
from .reading import Factor, Reading, factor_of
from .row import BRACKETS, Row

_OPS = {
    "O": "O", "O_cal": "O", "O_tilde": "Otilde", "O_cal_tilde": "Otilde", "O_tilde_cal": "Otilde", "Omega": "Omega",
}  # fmt: skip
_NO_FORM = {
    "o": ("there is no little o", "state a rate, as in a = O(b/T)"),
    "Theta": (
        r"\Theta can only be the whole right side of an equation",
        r"write one bound with O, and one with \Omega",
    ),
    **dict.fromkeys(("Omega_tilde", "Theta_tilde"), ("only O may hide logarithms", "write the logarithms out")),
}
_BOUNDS = {r"\lesssim": ("<=",), r"\gtrsim": (">=",), r"\asymp": ("<=", ">=")}


def is_built_in(reading: Reading, factor: Factor, bracket: Factor | None) -> bool:
    """Whether it is called, and the claim gives the letter no meaning. One that also stands alone is refused."""
    name = reading.vocabulary.spelling(factor.atom.text)
    if factor.atom.kind == "BOLD" or factor.atom.kind not in NAMES or factor.sub or factor.primes:
        return False
    brackets = BRACKETS if "_cal" in name else ("(", "[")  # before braces, a plain letter is a factor
    if not bracket or bracket.bracket not in brackets or name in (*reading.vocabulary.names, *reading.bound):
        return False
    readings = f"the built-in {name}", f"a product with a number {name}"
    reading.doubt(ambiguity(readings, f'declare {name} as "real", or rename it', factor.node), if_alone(name))
    return True


def order_in(row: Row, factor: Factor) -> tuple[Term, Factor] | None:
    """The term, and the scripts that are left."""
    text, bracket = factor.atom.text, row.factor
    if text not in (*_OPS, *_NO_FORM) or not factor.is_bare or not is_built_in(row.reading, factor, bracket):
        return None
    assert bracket is not None
    if text in _NO_FORM:
        raise refusal(*_NO_FORM[text], factor.node, bracket.node)
    row.take()
    return Apply(_OPS[text], row.reading.read(bracket.atom)), bracket


def bounds_in(reading: Reading, left: Term, sign: Node, after: Node) -> tuple[list[Term], Term | None] | None:
    """What a relation with a hidden constant states, and the side with which a chain goes on, if it can."""
    if sign.text in _BOUNDS:
        ops, right = _BOUNDS[sign.text], reading.read(after)
        return [_bound(left, op, right) for op in ops], right
    if sign.text != "==" or [each.kind for each in after.parts] != ["factor", "factor"]:
        return None
    head, bracket = map(factor_of, after.parts)
    if head.atom.text != "Theta" or not head.is_bare or not bracket.is_bare or not is_built_in(reading, head, bracket):
        return None
    right = reading.read(bracket.atom)
    return [_bound(left, op, right) for op in ("<=", ">=")], None


def _bound(left: Term, op: str, right: Term) -> Term:
    return Apply(op, left, right if right.op in ORDERS else Apply("O" if op == "<=" else "Omega", right))
