"""All that a paper says of its randomness, wherever it says it."""

from __future__ import annotations

import re
from collections.abc import Mapping

from .clauses import Prose
from .constants import Constants
from .histories import Histories
from .noise import DEPENDENT, Estimates, draws_in
from .notation.rounds import means_in
from .objectives import Objectives
from .picked import Picked
from .source.passages import Passage

_MORE_OF_THE_NOISE = re.compile(
    r"batch|average of|gaussian|symmetric|heavy.tail|interpolat|growth cond|compress|quanti[sz]|sparsif|clip",
    re.IGNORECASE,
)
_INDEPENDENT = re.compile(r"\bindependent(?! of)|\bi\.i\.d|независим", re.IGNORECASE)
_BIAS = re.compile(rf"\bbias|zeroth|{DEPENDENT.pattern}", re.IGNORECASE)


class PaperRandomness:
    def __init__(self, proses: Mapping[Passage, Prose]) -> None:
        """The sayings gain the clauses that their words state of stochastic gradients."""
        self.says_more = any(_MORE_OF_THE_NOISE.search(each.words) for each in proses)
        self.draws = draws_in(proses)
        self.says_unbiased = any("unbiased" in each.words.lower() for each in proses)
        self.says_independent = self.says_unbiased or any(_INDEPENDENT.search(each.words) for each in proses)
        self.may_be_biased = not self.says_unbiased and any(_BIAS.search(each.words) for each in proses)
        estimates = Estimates(proses).pairs
        rows = (row for prose in proses.values() for chain in prose.chains for row in chain.rows)
        means = [each for row in rows for each in means_in(row)]
        self.histories = Histories(proses, self.draws, estimates, means)
        self.constants = Constants(proses, means, set(self.draws))
        self.objectives = Objectives(proses, means, self.draws.keys())
        self.picked = Picked(proses, self.constants)
