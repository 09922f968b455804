"""Operations that no formula can spell. The prover, the kernels and other operations' definitions use them."""

from collections.abc import Sequence
from functools import partial

from ..operations import Binder, Form, Latex, Visibility, common_type, derived, special
from ..terms import Apply, Name, Over, Term
from ..types import Type
from .logic import Eq, Or
from .piecewise import floor

_special = partial(special, visibility=Visibility.HIDDEN)
_LIMITS = (Type.REAL, Type.REAL)

# implies(p, ..., q): the others give the last.
_special(
    Form.MACRO, "implies", (Type.BOOL,), Type.BOOL, repeats=True,
    definition=lambda *parts: Or(*(~each for each in parts[:-1]), parts[-1]),
)  # fmt: skip


def implies(premises: Sequence[Term], conclusion: Term) -> Term:
    return Apply("implies", *premises, conclusion) if premises else conclusion


is_integer = derived(
    "integer", (Type.REAL,), Type.BOOL, visibility=Visibility.HIDDEN, definition=lambda x: Eq(floor(x), x)
)
# given(x, y, ...): x, where the others are defined.
given = _special(
    Form.DERIVED, "given", (Type.UNKNOWN,), lambda x, *_: x.type, repeats=True, definition=lambda x, *_: x
)  # fmt: skip

# The condition holds at every outcome.
surely = _special(Form.OPAQUE, "surely", (Type.BOOL,), Type.BOOL)
bounded_below = _special(Form.OPAQUE, "bounded_below", (Type.OBJECTIVE,), Type.BOOL)
twice_differentiable = _special(Form.OPAQUE, "twice_differentiable", (Type.FUNCTION,), Type.BOOL)
is_bounded = _special(Form.OPAQUE, "bounded", (Type.CONVEX_SET,), Type.BOOL)

# pick(x, i, ...) is the term of a sequence at indices that depend on the law.
pick = _special(Form.OPAQUE, "pick", (Type.UNKNOWN,), lambda sequence, *_: sequence.type.of_terms, repeats=True)
# Prefix(f, (k, 1, n)) is the P with P(0) = 0 and P(n) = P(n - 1) + f(n), for negative n too.
Binder(
    name="Prefix", form=Form.OPAQUE, visibility=Visibility.HIDDEN,
    takes=(Type.VALUE, *_LIMITS), gives=lambda body, *_: common_type(body), joins="+", empty=None,
)  # fmt: skip
# The first index at which the body is largest.
ArgMax = Binder(
    name="ArgMax", form=Form.OPAQUE, visibility=Visibility.HIDDEN,
    takes=(Type.REAL, *_LIMITS), gives=Type.INT, joins="", empty=None,
)  # fmt: skip

# The diagonal of a square matrix.
diagonal_of = _special(
    Form.MACRO, "diagonal_of", (Type.MATRIX,), Type.VECTOR, sizes="nn->n", is_atomic=True,
    definition=lambda a: Over("Vector", "#d", Apply("at", a, *[Name("#d", Type.INT)] * 2), 1, Apply("dim", a)),
)  # fmt: skip
# A vector with this one coordinate, as a report shows it.
vector_of = _special(Form.OPAQUE, "vector_of", (Type.REAL,), Type.VECTOR, latex=Latex("#(1)", binds="atom"))

# discounted(rate, Sum(x[s], (s, low, high))) is the sum of rate**(high - s)*x[s].
discounted = _special(Form.OPAQUE, "discounted", (Type.REAL, Type.VALUE), lambda rate, total: (rate * total).type)
# Of a symmetric matrix in a kernel: the columns that go with its eigenvalues, and the D of L D L'.
eigenvectors = _special(Form.OPAQUE, "eigenvectors", (Type.MATRIX,), Type.MATRIX, sizes="nn->nn")
pivots = _special(Form.OPAQUE, "pivots", (Type.MATRIX,), Type.VECTOR, sizes="nn->n")
# A relation, with the scale against which a kernel measures its gap.
scaled = _special(Form.OPAQUE, "scaled", (Type.BOOL, Type.REAL), Type.BOOL)
