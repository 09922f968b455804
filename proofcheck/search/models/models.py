"""The model for a design."""

from __future__ import annotations

from ...core.statement import Statement
from ...errors import IllTyped
from .designs import Design, Unfit
from .finite_model import FiniteModel, Model
from .outcome_tree import OutcomeTree
from .repeated_model import RepeatedModel


def outcome_count(statement: Statement, design: Design) -> int:
    """Of its tree. A design that has none counts as having one outcome."""
    try:
        return 1 if design.is_repeated else OutcomeTree(statement, design).count
    except Unfit:
        return 1


def model_for(statement: Statement, design: Design) -> Model | None:
    """A form may leave a 0 where an array's size is needed, and is then as unfit as any other."""
    try:
        return (RepeatedModel if design.is_repeated else FiniteModel)(statement, design)
    except (Unfit, IllTyped):
        return None
