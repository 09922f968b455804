"""Changes to a formula's expanded text, made in the bytes of the files in which it was typed."""

from __future__ import annotations

import codecs
import difflib
import io
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from ...paper.source.files import decoded
from ...paper.source.passages import PaperFormula
from .rewording import Change


class Replacement(NamedTuple):
    """The offsets are in the file's decoded text."""

    file: str
    start: int
    end: int
    text: str

    def overlaps(self, other: Replacement) -> bool:
        return self.file == other.file and self.start <= other.end and other.start <= self.end


def in_source(formula: PaperFormula, changes: Sequence[Change], texts: Mapping[str, str]) -> list[Replacement] | None:
    """None if an end of a change lies inside what a macro stands for, or if a comment or a label would be lost."""
    found = []
    for start, end, text in changes:
        first, last = (_typed_at(formula, each, texts, is_end) for each, is_end in ((start, start == end), (end, True)))
        if first is None or last is None or first[0] != last[0] or first[1] > last[1]:
            return None
        source = texts[first[0]]
        if re.search(r"%|\\(?:label|tag|if[a-z]*)(?![a-zA-Z])", source[first[1] : last[1]]):
            return None
        # A command must not run into a letter.
        before, after = source[max(0, first[1] - 30) : first[1]], source[last[1] : last[1] + 1]
        text = " " * bool(re.search(r"\\[a-zA-Z]+$", before) and (text or after)[:1].isalpha()) + text
        text += " " * bool(re.search(r"\\[a-zA-Z]+$", text) and after.isalpha())
        found.append(Replacement(first[0], first[1], last[1], text))
    return found


def _typed_at(formula: PaperFormula, offset: int, texts: Mapping[str, str], is_end: bool) -> tuple[str, int] | None:
    """A place is known from a typed token on either side of it, or from the macro that starts there."""
    located, at = formula.located, formula.start + offset
    for side in (1, 0) if is_end else (0, 1):
        token, inside = located.token_at(at - side)
        file = token.where.rpartition(":")[0]
        if token.at >= 0 and file in texts:
            starts_macro = not side and not inside and located.token_at(at - 1)[0].at < token.at
            if starts_macro or texts[file].startswith(token.text, token.at):
                return file, token.at + inside + side
    return None


def changed(files: Mapping[str, bytes], replacements: Sequence[Replacement]) -> dict[str, bytes]:
    """The files that change. All else in them stays byte for byte, whatever their encoding and line ends."""
    own: dict[str, list[Replacement]] = defaultdict(list)
    for each in replacements:
        own[each.file].append(each)
    found = {}
    for name, listed in own.items():
        data = files[name]
        byte = partial(_byte, data, decoded(data))
        for each in sorted(listed, key=lambda each: each.start)[::-1]:
            data = data[: byte(each.start)] + each.text.encode() + data[byte(each.end) :]
        found[name] = data
    return found


def _byte(data: bytes, text: str, offset: int) -> int:
    """Decoding drops a byte order mark, and makes one character of each line end and of each broken sequence."""
    *above, last = text[:offset].split("\n")
    start = len(data) - len(body := data.removeprefix(codecs.BOM_UTF8))
    start += sum(map(len, body.splitlines(keepends=True)[: len(above)]))
    ends = range(start + len(last), min(len(data), start + 4 * len(last)) + 1)
    return next((end for end in ends if data[start:end].decode(errors="replace") == last), start)


def unified(name: str, old: bytes, new: bytes) -> Iterator[bytes]:
    """With no line "diff --git", so that git takes the name from the current folder, as patch does."""
    lines = (io.BytesIO(each).readlines() for each in (old, new))
    quoted = "".join(
        c if c.isprintable() and c not in '"\\' else "".join(f"\\{e:03o}" for e in c.encode(errors="surrogateescape"))
        for c in name
    )
    names = (
        (f"{side}/{name}" + "\t" * (" " in name) if quoted == name else f'"{side}/{quoted}"').encode() for side in "ab"
    )
    for line in difflib.diff_bytes(difflib.unified_diff, next(lines), next(lines), next(names), next(names)):
        yield line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"
