"""Audit the inequalities in a paper: each is proved, refuted by a certified counterexample, or left open."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .api import *  # noqa: F403
    from .core.ops import *  # noqa: F403
else:
    # Loaded on first use, so that the command can start a worker before it spends half a second importing SymPy.
    def __getattr__(name: str) -> object:
        api = import_module(".api", __name__)
        if name == "__all__" or name in api.__all__:
            return getattr(api, name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return list(__getattr__("__all__"))
