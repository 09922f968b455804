"""Ids. One that has a name in brackets, as in lemma-1[printed], is one reading of the assertion lemma-1."""

from __future__ import annotations

import re

PRINTED = "printed"
DAMAGED = "damaged"

_READING = re.compile(r"\[([^\[\]/]+)\](?=/|$)")


def split(id: str) -> tuple[str, str, str]:
    """What stands before the reading's brackets, its name, and what follows. Without a reading, the last are empty."""
    found = list(_READING.finditer(id))
    return (id[: found[-1].start()], found[-1][1], id[found[-1].end() :]) if found else (id, "", "")


def reading_of(id: str) -> str:
    return split(id)[1]


def assertion_of(id: str) -> str:
    before, _, after = split(id)
    return before + after


def is_damaged(id: str) -> bool:
    return reading_of(id).partition("-")[0] == DAMAGED


def joined(outer: str, name: str) -> str:
    """The id of `name` under `outer`. A reading stays at the end."""
    (stem, reading, rest), is_own = split(outer), bool(reading_of(name))
    separator = "/" if name and outer and not name.startswith("[") else ""
    return f"{stem}{rest}{separator}{name}" + (f"[{reading}]" if reading and not is_own else "")
