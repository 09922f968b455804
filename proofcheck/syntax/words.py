"""The built-in names of formulas."""

from ..core.operations import OPERATIONS, Binder, Visibility, named
from ..core.ops.logic import KEYWORDS

RESERVED = frozenset((*named(Visibility.RESERVED), *KEYWORDS))
WHEN_CALLED = frozenset(named(Visibility.WHEN_CALLED))
BINDERS = tuple(name for name in named(Visibility.RESERVED) if isinstance(OPERATIONS[name], Binder))
