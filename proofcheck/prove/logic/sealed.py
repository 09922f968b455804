"""Values that only the rules can make. A lint rule keeps every other folder from importing this file."""

from __future__ import annotations

from typing import TypeVar

Made = TypeVar("Made", bound="Sealed")


class Sealed:
    """For a frozen dataclass with no __init__ of its own. Neither a call nor `dataclasses.replace` gives one."""

    def __init__(self, *values: object, **fields: object) -> None:
        raise TypeError(f"only a rule of inference can make a {type(self).__name__}")


def make(cls: type[Made], **fields: object) -> Made:
    made = object.__new__(cls)
    vars(made).update(fields)
    return made
