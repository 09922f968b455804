"""Closed convex sets that are not empty."""

from __future__ import annotations

from ..operations import Form, Latex, Requirement, Visibility, special
from ..terms import ZERO
from ..types import Type
from .internal import is_bounded
from .norms import norm

__all__ = ["diameter", "proj"]

_SET, _V = Type.CONVEX_SET, Type.VECTOR

proj = special(Form.FUNCTIONAL, "proj", (_SET, _V), _V, latex=Latex(r"\Pi_{#1}"), spellings="proj")
diameter = special(
    Form.FUNCTIONAL, "diameter", (_SET,), Type.REAL, latex=Latex(r"\operatorname{diam}"), spellings="diameter",
    domain=lambda points: [Requirement(is_bounded(points), "the diameter of an unbounded set")],
)  # fmt: skip
# Membership is stated by this number, so that the prover sees that equal points are members together.
distance = special(
    Form.FUNCTIONAL, "distance", (_SET, _V), Type.REAL, visibility=Visibility.HIDDEN, is_atomic=True,
    definition=lambda points, x: norm(x - proj(points, x)),
)  # fmt: skip
in_set = special(
    Form.FUNCTIONAL, "in_set", (_V, _SET), Type.BOOL, visibility=Visibility.HIDDEN,
    latex=Latex(r"#1 \in #2", binds="relation"), definition=lambda x, points: distance(points, x) <= ZERO,
)  # fmt: skip
