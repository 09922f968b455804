"""The operations and their laws, with a file for each subject. What a file lists in `__all__` is public."""

from . import (
    algebra,
    arrays,
    binders,
    distributions,
    elementary,
    logic,
    matrices,
    norms,
    piecewise,
    powers,
    probability,
    spectra,
    unknowns,
    vector_norms,
)
from . import internal as internal
from .algebra import *  # noqa: F403
from .arrays import *  # noqa: F403
from .binders import *  # noqa: F403
from .distributions import *  # noqa: F403
from .elementary import *  # noqa: F403
from .logic import *  # noqa: F403
from .matrices import *  # noqa: F403
from .norms import *  # noqa: F403
from .piecewise import *  # noqa: F403
from .powers import *  # noqa: F403
from .probability import *  # noqa: F403
from .spectra import *  # noqa: F403
from .unknowns import *  # noqa: F403
from .vector_norms import *  # noqa: F403

_SUBJECTS = (
    algebra,
    binders,
    distributions,
    elementary,
    unknowns,
    logic,
    piecewise,
    powers,
    probability,
    norms,
    arrays,
    vector_norms,
    matrices,
    spectra,
)
PUBLIC = {name: getattr(subject, name) for subject in _SUBJECTS for name in subject.__all__}
