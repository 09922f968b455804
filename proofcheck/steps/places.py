"""The needs that name a line of the paper. A line that is added above moves them, and changes nothing else."""

from __future__ import annotations

import re

_PLACED = re.compile(r"(.*, at )(.*:\d+)(, holds here)", re.DOTALL)


def placed_need(printed: str, where: str) -> str:
    return f"{printed}, at {where}, holds here"


def place_in(need: str) -> str:
    """Empty if it names none."""
    return found[2] if (found := _PLACED.fullmatch(need)) else ""


def moved(need: str, where: str) -> str:
    return f"{found[1]}{where}{found[3]}" if (found := _PLACED.fullmatch(need)) else need
