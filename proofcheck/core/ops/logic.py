"""Relations, connectives and cases. Evaluation goes from left to right, and stops once the answer is known."""

from itertools import permutations

from ...errors import IllTyped
from ..linear import constant
from ..operations import Form, Visibility, common_type, special
from ..terms import ONE, Apply, Operand, Term
from ..types import Type, expect

__all__ = ["Eq", "If", "Ne"]

# The signs of left - right at which each relation holds.
RELATIONS = {"<": (-1,), "<=": (-1, 0), "==": (0,), "!=": (-1, 1), ">=": (0, 1), ">": (1,)}
MIRRORED = {"<": ">", "<=": ">=", "==": "==", "!=": "!=", ">=": "<=", ">": "<"}
NEGATED = {"<": ">=", "<=": ">", "==": "!=", "!=": "==", ">=": "<", ">": "<="}
KEYWORDS = ("and", "or", "not", "if", "else")


def _equation_type(left: Term, right: Term) -> Type:
    """The left side of a definition has no type yet, and the right side may then be a condition."""
    if Type.UNKNOWN not in (left.type, right.type):
        common_type(expect(left, Type.VALUE), expect(right, Type.VALUE), verb="compared with")
    return Type.BOOL


def _order_type(left: Term, right: Term) -> Type:
    if Type.MATRIX in (left.type, right.type):
        problem = "this is ambiguous: it may mean the semidefinite order, or the order of each pair of entries"
        raise IllTyped(problem, "write A << B, or compare A[i, j] under ForAll")
    return _comparison_type(left, right)


def _comparison_type(left: Term, right: Term) -> Type:
    """Beside a vector, only a literal number stands for each coordinate: u*v may have been meant as inner(u, v)."""
    is_literal = any(
        each.type == Type.VECTOR and constant(other) is not None for each, other in permutations((left, right))
    )
    return Type.BOOL if is_literal else _equation_type(left, right)


def _choice_type(_: Term, yes: Term, no: Term) -> Type:
    if Type.BOOL in (yes.type, no.type) and yes.type.fits(no.type):
        return Type.BOOL
    return common_type(expect(yes, Type.VALUE), expect(no, Type.VALUE), verb="an alternative to")


for sign in ("<", "<=", ">=", ">"):
    special(Form.RELATION, sign, (Type.VALUE, Type.VALUE), _order_type, visibility=Visibility.HIDDEN)
Eq = special(Form.RELATION, "==", (Type.UNKNOWN, Type.UNKNOWN), _comparison_type, visibility=Visibility.HIDDEN)
Ne = special(Form.RELATION, "!=", (Type.VALUE, Type.VALUE), _equation_type, visibility=Visibility.HIDDEN)
And = special(Form.CONNECTIVE, "and", (Type.BOOL,), Type.BOOL, repeats=True, visibility=Visibility.HIDDEN)
Or = special(Form.CONNECTIVE, "or", (Type.BOOL,), Type.BOOL, repeats=True, visibility=Visibility.HIDDEN)
special(Form.CONNECTIVE, "not", (Type.BOOL,), Type.BOOL, visibility=Visibility.HIDDEN)
special(Form.CHOICE, "if", (Type.BOOL, Type.UNKNOWN, Type.UNKNOWN), _choice_type, visibility=Visibility.HIDDEN)

ALWAYS, NEVER = ONE >= ONE, ONE > ONE


def If(condition: Term, then: Operand, otherwise: Operand) -> Term:
    """`then if condition else otherwise`. The branch not taken may be undefined."""
    return Apply("if", condition, then, otherwise)
