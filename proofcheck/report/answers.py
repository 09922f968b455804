"""A question, and the lines of the side file that answer it."""

from __future__ import annotations

import re
from dataclasses import dataclass


@dataclass(frozen=True, order=True)
class Question:
    words: str
    lines: tuple[str, ...]
    key: str = ""  # by which the side file can skip it


def quoted(text: str) -> str:
    """A TOML string that holds exactly this text, and can be printed as it is."""
    if "\\" in text and "'" not in text and text.isprintable():
        return f"'{text}'"
    escaped = (f"\\{c}" if c in '"\\' else c if c.isprintable() else f"\\U{ord(c):08x}" for c in text)
    return f'"{"".join(escaped)}"'


def symbol_lines(letter: str, word: str) -> tuple[str, ...]:
    return "[symbols]", f'{letter if re.fullmatch(r"[A-Za-z0-9_]+", letter) else quoted(letter)} = "{word}"'


def entry_lines(place: str, key: str, text: str) -> tuple[str, ...]:
    """For the whole paper, if there is no place."""
    is_latex = key == "assume" and "'" not in text and text.isprintable()
    line = f"{key} = ['{text}']" if is_latex else f"{key} = [{quoted(text)}]"
    return (f"[at.{quoted(place)}]", line) if place else (line,)


def steps(count: int) -> str:
    return f"{count} step{'s' * (count != 1)}"
