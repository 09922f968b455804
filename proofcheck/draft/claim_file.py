"""Writes a draft as a claim file. A checksum keeps an edited draft from being overwritten."""

from __future__ import annotations

import hashlib
import json
import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..errors import BadInput
from .documents import Document, read_markdown, read_tex
from .drafting import Drafting, DraftSection
from .scope import Drafted, Unread

_READERS = {".tex": read_tex, ".ltx": read_tex, ".md": read_markdown, ".markdown": read_markdown, ".txt": read_markdown}
_HEADER = "# Written by `proofcheck draft`, which replaces this file only while it is unedited. Checksum: {}\n"
_ADVICE = (
    "Declarations, definitions and hypotheses are proposals. Compare those of a claim with the paper, then remove its "
    "line `confirmed = false`."
)


@dataclass(frozen=True)
class Draft:
    text: str
    counts: str
    missing: Sequence[str]  # files


def draft_of(paper: Path) -> Draft:
    if paper.suffix.lower() not in _READERS:
        raise BadInput(f"{paper} is neither LaTeX nor Markdown", f"their names end in {', '.join(_READERS)}")
    document = _READERS[paper.suffix.lower()](paper)
    sections = Drafting(document).sections
    entries = [entry for each in sections for entry in each.entries]
    claims = [each for each in entries if isinstance(each, Drafted)]
    unread, lacking = len(entries) - len(claims), len({lack.piece for each in claims for lack in each.lacks})
    counts = f"Claims: {len(claims)}. Assertions not read: {unread}. Hypotheses not read: {lacking}."
    body = "\n".join(_lines(document, sections, counts)) + "\n"
    return Draft(_with_checksum(body), counts, document.missing)


def refuse_to_replace_edits(path: Path) -> None:
    try:
        text = path.read_text(encoding="utf-8-sig", errors="replace")
    except FileNotFoundError:
        return
    except OSError as error:
        raise BadInput(f"{path} cannot be replaced: {error.strerror}") from None
    if text != _with_checksum(text.partition("\n")[2]):
        raise BadInput(f"{path} has been edited, or is not a draft", "move it, or name another file with --output")


def _with_checksum(body: str) -> str:
    return _HEADER.format(hashlib.sha256(body.encode()).hexdigest()[:16]) + body


def _lines(document: Document, sections: Sequence[DraftSection], counts: str) -> Iterator[str]:
    for each in (_ADVICE, counts, *document.missing):
        yield from _comment(each)
    if document.title:
        yield f"paper = {_quoted(document.title)}"
    for section in sections:
        if section.heading:
            yield from ["", *_comment(f"==== {section.heading}")]
        for entry in section.entries:
            yield ""
            yield from _claim(entry) if isinstance(entry, Drafted) else _unread(entry, "Not read")


def _claim(claim: Drafted) -> Iterator[str]:
    proposal = claim.proposal
    yield from ("[[claim]]", f"id = {_quoted(claim.id)}", f"source = {_quoted(claim.source)}", "confirmed = false")
    if claim.has_proof:
        yield f"proof = [{_quoted(claim.id + '/')}]  # as much of it as was read"
    if proposal.declare:
        pairs = (
            f"{name if name.isascii() else _quoted(name)} = {_quoted(kind)}" for name, kind in proposal.declare.items()
        )
        yield f"declare = {{ {', '.join(pairs)} }}"
    if proposal.define:
        yield from _listed("define", proposal.define)
    yield from _listed("assume", proposal.assume)
    for each in claim.lacks:
        yield from _unread(each, "A hypothesis, not read")
    rows = re.sub(r"(\\\\(?:\[[^\]]*\])?) *", r"\1\n    ", claim.show)
    yield f"show = {_quoted(rows)}"
    yield from _comment(f"Read as: {claim.read_as}")


def _listed(key: str, formulas: Sequence[tuple[str, str]]) -> list[str]:
    rows = [f"    {_quoted(text)},  # {_printable(where)}" for text, where in formulas]
    return [f"{key} = [", *rows, "]"] if rows else [f"{key} = []"]


def _unread(entry: Unread, what: str) -> Iterator[str]:
    yield from _comment(f"{what} ({entry.piece.where}): {entry.problem}")
    yield from _comment(textwrap.shorten(entry.piece.text, 2000), indent="    ")


def _comment(text: str, indent: str = "") -> list[str]:
    start = f"# {indent}"
    return textwrap.wrap(
        _printable(text),
        120,
        initial_indent=start,
        subsequent_indent=start,
        break_long_words=False,
        break_on_hyphens=False,
    )


def _printable(text: str) -> str:
    return "".join(each if each.isprintable() else " " for each in text)


def _quoted(text: str) -> str:
    """LaTeX stays as it is typed wherever TOML allows."""
    if "\\" not in text or "'''" in text or not text.replace("\n", "").isprintable() or text.endswith("'"):
        return json.dumps(text, ensure_ascii=False).replace("\x7f", r"\u007f")
    return f"'''{text}'''" if "\n" in text or "'" in text else f"'{text}'"
