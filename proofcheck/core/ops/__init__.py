"""The operations and their laws, with a file for each subject. What a file lists in `__all__` is public."""

from . import (
    algebra,
    arrays,
    binders,
    calculus,
    conditioning,
    distributions,
    elementary,
    logic,
    matrices,
    norms,
    orders,
    piecewise,
    powers,
    probability,
    sets,
    spectra,
    unknowns,
    vector_norms,
)
from . import concentration as concentration
from . import function_laws as function_laws
from . import internal as internal
from . import textbook_laws as textbook_laws
from .algebra import *  # noqa: F403
from .arrays import *  # noqa: F403
from .binders import *  # noqa: F403
from .calculus import *  # noqa: F403
from .conditioning import *  # noqa: F403
from .distributions import *  # noqa: F403
from .elementary import *  # noqa: F403
from .logic import *  # noqa: F403
from .matrices import *  # noqa: F403
from .norms import *  # noqa: F403
from .orders import *  # noqa: F403
from .piecewise import *  # noqa: F403
from .powers import *  # noqa: F403
from .probability import *  # noqa: F403
from .sets import *  # noqa: F403
from .spectra import *  # noqa: F403
from .unknowns import *  # noqa: F403
from .vector_norms import *  # noqa: F403

_SUBJECTS = (
    algebra,
    binders,
    calculus,
    conditioning,
    distributions,
    elementary,
    unknowns,
    logic,
    piecewise,
    powers,
    probability,
    norms,
    orders,
    arrays,
    vector_norms,
    matrices,
    sets,
    spectra,
)
PUBLIC = {name: getattr(subject, name) for subject in _SUBJECTS for name in subject.__all__}
