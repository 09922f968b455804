"""All that a paper says of its randomness, wherever it says it."""

from __future__ import annotations

from collections.abc import Mapping

from .clauses import Prose
from .constants import Constants
from .histories import Histories
from .noise import Estimates, draws_in
from .source.passages import Passage


class PaperRandomness:
    def __init__(self, proses: Mapping[Passage, Prose]) -> None:
        """The sayings gain the clauses that their words state of stochastic gradients."""
        self.draws = draws_in(proses)
        self.histories = Histories(proses, self.draws, Estimates(proses).pairs)
        self.constants = Constants(proses, self.histories.means, set(self.draws))
