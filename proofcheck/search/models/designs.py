"""The forms of laws and functions that are tried, simplest first."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

from ...core.statement import Statement
from ...core.types import Type
from .guides import has_draws, may_need_equality


@dataclass(frozen=True)
class Design:
    faces: int  # of each coin; with 1, nothing is random but the drawn names
    rounds: int  # how many terms of a sequence get a coin of their own
    has_spare: bool  # a further coin, which only names with no structure see
    pieces: tuple[str, ...]  # of each function
    is_steady: bool = False  # the terms of an independent sequence have one law
    is_idle: bool = False  # what is predictable is 0


_LAWS = (
    (2, 1, False), (2, 2, False), (1, 0, False), (3, 1, False), (2, 3, False), (2, 1, True), (4, 1, False),
    (3, 2, False), (2, 2, True), (6, 1, False), (2, 4, False),
)  # fmt: skip
_FUNCTIONS = (
    ("bowl",), ("huber",), ("wave",), ("slope", "bowl"), ("bowl", "huber"), ("bowl", "square"), ("slope", "softplus"),
    ("slope", "bowl", "wave"), ("slope", "huber", "huber"), ("bowl", "huber", "wave", "softplus"),
)  # fmt: skip

# No simulation can solve an equality about drawn names, but these make many of them hold whatever is drawn.
_RIGID = (
    Design(2, 2, False, ("slope",), is_steady=True),
    Design(2, 2, False, ("huber",), is_steady=True, is_idle=True),
    Design(2, 1, False, ("level",)),
)


def designs(statement: Statement) -> Iterator[Design]:
    has_function = any(each.type == Type.FUNCTION for each in statement.variables.values())
    if any(may_need_equality(each) and has_draws(statement, each) for each in statement.randomness.conditions):
        yield from _RIGID
    pairs = product(enumerate(_LAWS), enumerate(_FUNCTIONS if has_function else [()]))
    for (_, law), (_, pieces) in sorted(pairs, key=lambda pair: (pair[0][0] + 1) * (pair[1][0] + 1)):
        yield Design(*law, pieces)
