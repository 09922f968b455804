"""Reads a paper's files, and maps positions in its expanded text to their lines."""

from __future__ import annotations

import io
import posixpath
import re
from bisect import bisect_right
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from ...errors import BadInput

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
    at: int = -1  # its offset in its file, or that of the macro that it came from


def bad_at(where: str, problem: str, hint: str = "") -> BadInput:
    error = BadInput(problem, hint)
    error.file = where
    return error


def too_large(where: str) -> BadInput:
    problem = f"the paper's source is larger than {MAX_BYTES // 10**6} MB or {MAX_FILES:,} files"
    return bad_at(where, problem, "check the file that holds the proofs")


def decoded(data: bytes) -> str:
    return io.TextIOWrapper(io.BytesIO(data), encoding="utf-8-sig", errors="replace").read()


class Folder:
    def __init__(self, path: Path) -> None:
        self._path = path.resolve()

    def has(self, name: str, where: str) -> bool:
        try:
            if not (self._path / name).resolve().is_relative_to(self._path):
                raise bad_at(where, f"{name} is outside the paper's folder", "copy it into that folder")
            return (self._path / name).is_file()
        except (OSError, ValueError, RuntimeError) as error:
            raise bad_at(where, f"{name} cannot be read: {error}") from None

    def read(self, name: str) -> bytes:
        try:
            with (self._path / name).open("rb") as file:
                return file.read(MAX_BYTES + 1)
        except OSError as error:
            raise bad_at(str(self._path / name), f"the file cannot be read: {error.strerror}") from None


class Archive:
    """Names are relative to `folder`."""

    def __init__(self, contents: Mapping[str, bytes], folder: str = "") -> None:
        self._contents, self._folder = contents, folder

    def has(self, name: str, where: str) -> bool:
        if name.startswith(("/", "../")):
            raise bad_at(where, f"{name} is outside the paper's folder", "copy it into that folder")
        return posixpath.join(self._folder, name) in self._contents

    def read(self, name: str) -> bytes:
        return self._contents[posixpath.join(self._folder, name)]


class PaperFiles:
    """Reads files in the main one's folder, and no others. Each is known by its name relative to that folder."""

    def __init__(self, store: Folder | Archive) -> None:
        self._store = store
        self._bytes = self._files = 0
        self.contents: dict[str, bytes] = {}  # of those that were read
        self.sought: set[str] = set()

    def find(self, candidates: Iterable[str], where: str) -> str | None:
        names = list(map(posixpath.normpath, candidates))
        self.sought.update(names)
        return next((each for each in names if self._store.has(each, where)), None)

    def text(self, name: str) -> str:
        self.contents[name] = data = self._store.read(name)
        self._bytes, self._files = self._bytes + len(data), self._files + 1
        if self._bytes > MAX_BYTES or self._files > MAX_FILES:
            raise too_large(name)
        return decoded(data)

    def tokens(self, name: str) -> list[TexToken]:
        text = self.text(name)
        found, line, where = [], 1, f"{name}:1"
        for match in _TOKEN.finditer(text):
            if not match["dropped"]:
                found.append(TexToken(match[0], where, at=match.start()))
            if "\n" in match[0]:
                line += match[0].count("\n")
                where = f"{name}:{line}"
        return found


class Located:
    """A text that knows where each of its characters was typed."""

    def __init__(self, tokens: Iterable[TexToken]) -> None:
        texts: list[str] = []
        self._starts: list[int] = []
        self._tokens: list[TexToken] = []
        length, follows_word = 0, False
        for token in tokens:
            text = f" {token.text}" if follows_word and token.text[:1].isalpha() else token.text
            self._starts.append(length)
            self._tokens.append(token)
            texts.append(text)
            length, follows_word = length + len(text), token.text[:1] == "\\" and token.text[-1].isalpha()
        self.text = "".join(texts)

    def where(self, offset: int) -> str:
        return self._tokens[bisect_right(self._starts, offset) - 1].where

    def token_at(self, offset: int) -> tuple[TexToken, int]:
        """The token that holds this character, and the character's place in it."""
        at = bisect_right(self._starts, offset)
        token, end = self._tokens[at - 1], self._starts[at] if at < len(self._starts) else len(self.text)
        return token, max(0, offset - (end - len(token.text)))
