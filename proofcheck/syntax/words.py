"""The built-in names of formulas."""

from ..core.operations import OPERATIONS, Binder, Form, Visibility, named
from ..core.ops.logic import KEYWORDS

RESERVED = frozenset((*named(Visibility.RESERVED), *KEYWORDS))
WHEN_CALLED = frozenset(named(Visibility.WHEN_CALLED))
BINDERS = tuple(name for name in named(Visibility.RESERVED) if isinstance(OPERATIONS[name], Binder))
# Any other use of such a word by a claim, as a number or a sequence too, keeps it from being built in there.
UNRESERVED_FUNCTIONS = WHEN_CALLED.intersection(named(Form.PRIMITIVE, Form.DERIVED, Form.ARRAY)) | {
    name for name in WHEN_CALLED if OPERATIONS[name].sizes
}
UNRESERVED_FUNCTIONS |= {"bregman", "concave", "decreasing", "diameter", "increasing", "known", "minimizes", "proj"}
UNRESERVED_FUNCTIONS |= {"prox", "subgaussian", "subgradient", "UniformInt"}
UNRESERVED_FUNCTIONS |= set(named(Form.CALCULUS)) & WHEN_CALLED
