"""Means, and the hypotheses about a joint law."""

from ...errors import IllTyped
from ..laws import U, V, X, Y, axiom, lemma, r
from ..operations import OPERATIONS, Form, Latex, special
from ..terms import ONE, ZERO, Apply, Term
from ..types import Type
from .internal import surely
from .logic import If
from .norms import inner, norm, squared
from .powers import exp, log

__all__ = ["E", "P", "Var", "drawn", "iid", "independent", "martingale_difference", "predictable"]

EXPECTATIONS = ("E", "Var", "P")


def mean_type(x: Term) -> Type:
    return Type.REAL if x.type is Type.INT else x.type


E = special(
    Form.MEAN, "E", (Type.VALUE,), mean_type,
    latex=Latex(r"\mathbb{E}", ("[", "]")), mpmath="E(lambda: {0})",
)  # fmt: skip
Var = special(
    Form.MACRO, "Var", (Type.VALUE,), Type.REAL, spellings="Var var", definition=lambda x: E(squared(x - E(x)))
)
P = special(
    Form.MACRO, "P", (Type.BOOL,), Type.REAL, latex=Latex(r"\mathbb{P}"), spellings="Pr Prob",
    definition=lambda event: E(If(event, ONE, ZERO)),
)  # fmt: skip

axiom("mean-square", [], E(X) ** 2 <= E(X**2))
axiom("mean-of-a-vector", [], (norm(E(U)) <= E(norm(U))) & (norm(E(U)) ** 2 <= E(norm(U) ** 2)))
axiom("cauchy-schwarz-for-means", [], E(X * Y) ** 2 <= E(X**2) * E(Y**2))
axiom("cauchy-schwarz-for-mean-products", [], E(inner(U, V)) ** 2 <= E(norm(U) ** 2) * E(norm(V) ** 2))
lemma("jensen-for-exp", [], exp(E(X)) <= E(exp(X)))
axiom("jensen-for-log", [surely(X > 0)], E(log(X)) <= log(E(X)))
axiom("jensen-for-powers", [surely(X >= 0), r >= 1], E(X) ** r <= E(X**r))
axiom("jensen-for-roots", [surely(X >= 0), r >= 0, r <= 1], E(X**r) <= E(X) ** r)
axiom("jensen-for-reciprocals", [surely(X > 0)], E(X) * E(1 / X) >= 1)
axiom("markov", [surely(X >= 0)], r * E(If(r <= X, 1, 0)) <= E(X))


def _drawn_type(_: Term, law: Term) -> Type:
    if law.type is not Type.LAW:
        laws = ", ".join(name for name, each in OPERATIONS.items() if each.gives is Type.LAW)
        raise IllTyped("drawn takes a name and a law", f"the laws are {laws}", term=law)
    return Type.BOOL


def _of_a_field(*parts: Term) -> Term | None:
    return Apply("independent_of", *parts) if len(parts) == 2 and parts[1].type is Type.FIELD else None


# Their operands are names, which are checked with the whole claim.
independent = special(
    Form.STRUCTURE, "independent", (Type.UNKNOWN,), Type.BOOL, repeats=True, spellings="independent",
    resolve=_of_a_field,
)  # fmt: skip
iid, martingale_difference, predictable = (
    special(Form.STRUCTURE, name, (Type.UNKNOWN,), Type.BOOL, repeats=True, spellings=name)
    for name in ("iid", "martingale_difference", "predictable")
)
drawn = special(
    Form.STRUCTURE, "drawn", (Type.UNKNOWN, Type.UNKNOWN), _drawn_type,
    latex=Latex(r"#1 \sim #2", binds="relation"), spellings="drawn",
)  # fmt: skip
