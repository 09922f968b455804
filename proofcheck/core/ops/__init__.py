"""The operations and their laws, with a file for each subject. What a file lists in `__all__` is public."""

from . import algebra, binders, distributions, elementary, logic, norms, piecewise, powers, probability, unknowns
from . import internal as internal
from .algebra import *  # noqa: F403
from .binders import *  # noqa: F403
from .distributions import *  # noqa: F403
from .elementary import *  # noqa: F403
from .logic import *  # noqa: F403
from .norms import *  # noqa: F403
from .piecewise import *  # noqa: F403
from .powers import *  # noqa: F403
from .probability import *  # noqa: F403
from .unknowns import *  # noqa: F403

_SUBJECTS = (algebra, binders, distributions, elementary, unknowns, logic, piecewise, powers, probability, norms)
PUBLIC = {name: getattr(subject, name) for subject in _SUBJECTS for name in subject.__all__}
