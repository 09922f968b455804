"""Reads a paper's files, and maps positions in its expanded text to their lines."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from ..errors import BadInput

MAX_BYTES = 5_000_000
MAX_FILES = 1_000

_TOKEN = re.compile(
    r"(?P<dropped>%[^\n]*\n?[ \t]*|\\verb\*?(?P<quote>[^a-zA-Z*\s]).{0,200}?(?P=quote)"
    r"|\\begin\s*\{(?P<kind>comment|verbatim\*?|lstlisting|minted)\}(?s:.*?)(?:\\end\s*\{(?P=kind)\}|\Z))"
    r"|\\(?:[a-zA-Z@]+|(?s:.))|#+\d|\s+|[a-zA-Z0-9]+|(?s:.)"
)


class TexToken(NamedTuple):
    text: str
    where: str
    depth: int = 0  # how many macros it has come through
    is_final: bool = False  # never expanded, even if the paper redefines its name


def bad_at(where: str, problem: str, hint: str = "") -> BadInput:
    error = BadInput(problem, hint)
    error.file = where
    return error


class PaperFiles:
    """Reads files in the main one's folder, and no others."""

    def __init__(self, main: Path) -> None:
        self.folder = main.resolve().parent
        self._bytes = self._files = 0

    def find(self, name: str, suffix: str, where: str) -> Path | None:
        for candidate in (name + suffix, name):
            try:
                path = (self.folder / candidate).resolve()
                if not path.is_relative_to(self.folder):
                    raise bad_at(where, f"{name} is outside the paper's folder", "copy it into that folder")
                if path.is_file():
                    return path
            except (OSError, ValueError, RuntimeError) as error:
                raise bad_at(where, f"{name} cannot be read: {error}") from None
        return None

    def name(self, path: Path) -> str:
        return path.resolve().relative_to(self.folder).as_posix()

    def text(self, path: Path) -> str:
        try:
            self._bytes, self._files = self._bytes + path.stat().st_size, self._files + 1
            if self._bytes > MAX_BYTES or self._files > MAX_FILES:
                problem = f"the paper's source is larger than {MAX_BYTES // 10**6} MB or {MAX_FILES:,} files"
                raise bad_at(str(path), problem, "draft the file that holds the proofs")
            return path.read_text(encoding="utf-8-sig")
        except UnicodeDecodeError:
            raise bad_at(str(path), "the file is not UTF-8 text", "save it with the encoding UTF-8") from None
        except OSError as error:
            raise bad_at(str(path), f"the file cannot be read: {error.strerror}") from None

    def tokens(self, path: Path) -> list[TexToken]:
        text, name = self.text(path), self.name(path)
        found, line, where = [], 1, f"{name}:1"
        for match in _TOKEN.finditer(text):
            if not match["dropped"]:
                found.append(TexToken(match[0], where))
            if "\n" in match[0]:
                line += match[0].count("\n")
                where = f"{name}:{line}"
        return found


class Located:
    """A text that knows where each of its characters was typed."""

    def __init__(self, tokens: Iterable[TexToken]) -> None:
        texts: list[str] = []
        self._starts: list[int] = []
        self._wheres: list[str] = []
        length, follows_word = 0, False
        for token in tokens:
            text = f" {token.text}" if follows_word and token.text[:1].isalpha() else token.text
            if self._wheres[-1:] != [token.where]:
                self._starts.append(length)
                self._wheres.append(token.where)
            texts.append(text)
            length, follows_word = length + len(text), token.text[:1] == "\\" and token.text[-1].isalpha()
        self.text = "".join(texts)

    def where(self, offset: int) -> str:
        return self._wheres[bisect_right(self._starts, offset) - 1]
