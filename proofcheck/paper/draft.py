"""Writes a draft as a claim file. A checksum keeps an edited draft from being overwritten."""

from __future__ import annotations

import hashlib
import json
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from ..claims.claim import Origin, Step
from ..claims.premises import Deduction, Premise, names_in
from ..core.terms import Name, Term
from ..core.traverse import subterms
from ..core.types import Type
from ..errors import BadInput
from .claims import PaperClaims, read_paper
from .source.archives import is_paper

_HEADER = "# Written by `proofcheck draft`, which replaces this file only while it is unedited. Checksum: {}\n"
_ADVICE = (
    "The hypotheses of each claim are the premises that were found for it. Compare them with the paper, then remove "
    "its line `confirmed = false`."
)


@dataclass(frozen=True)
class Draft:
    text: str
    counts: str
    missing: Sequence[str]  # files


def draft_of(path: Path) -> Draft:
    if not is_paper(path):
        raise BadInput(f"{path} is neither LaTeX nor Markdown", "name its .tex, .md, .zip or .tar.gz file")
    paper = read_paper(path)
    claims = sum(bool(step.deduction and not step.deduction.caveat) for step, _ in paper.steps)
    counts = f"Claims: {claims}. Assertions not read: {len(paper.steps) - claims}."
    return Draft(_with_checksum("\n".join(_lines(paper, counts)) + "\n"), counts, paper.missing)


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


def _lines(paper: PaperClaims, counts: str) -> Iterator[str]:
    for each in (_ADVICE, counts, *paper.missing):
        yield from _comment(each)
    if paper.title:
        yield f"paper = {_quoted(paper.title)}"
    for _, group in groupby(paper.steps, key=lambda each: each[1].unit):
        yield from _unit(list(group))


def _unit(steps: Sequence[tuple[Step, Origin]]) -> Iterator[str]:
    """Its declarations, and the hypotheses that several claims have, are stated once."""
    deductions = [step.deduction for step, _ in steps if step.deduction]
    stated = {
        each.term: each
        for own in deductions
        for each in _firm(own)
        if each.is_stated and not each.id.endswith("/condition")
    }
    shared = [each for term, each in stated.items() if all(term in {e.term for e in _firm(own)} for own in deductions)]
    setting = f"{steps[0][0].id}/setting"
    if deductions:
        terms = [term for own in deductions for term in (own.goal, *(each.term for each in _firm(own)))]
        yield from ("", "[[setting]]", f"id = {_quoted(setting)}")
        yield from _declarations(terms, deductions)
        yield from _hypotheses(shared, is_on_one_line=True)
    for step, origin in steps:
        yield from ("", *_comment(f"{origin.source}: {textwrap.shorten(step.printed, 2000)}"))
        if not (deduction := step.deduction) or deduction.caveat:
            yield from _comment(f"Not read: {deduction.caveat if deduction else step.untested}")
            continue
        yield from ("[[claim]]", f"id = {_quoted(step.id)}", f"source = {_quoted(origin.source)}")
        yield f"setting = {_quoted(setting)}"
        yield from (line for each in deduction.doubts for line in _comment(f"It was read so that {each}."))
        for each in deduction.premises:
            yield from _comment(f"Perhaps also {each.term}, if {' and '.join(each.needs)}.") if each.needs else ()
        yield "confirmed = false"
        yield from _hypotheses([each for each in _firm(deduction) if each.term not in {e.term for e in shared}])
        yield f"show = {_quoted(str(deduction.goal))}"


def _firm(deduction: Deduction) -> list[Premise]:
    return [each for each in deduction.premises if not each.needs]


def _declarations(terms: Sequence[Term], deductions: Sequence[Deduction]) -> Iterator[str]:
    names = names_in(terms)
    averaged = frozenset[str]().union(*(each.free for each in subterms(*terms) if each.op == "E"))
    random = averaged.difference(*(each.fixed for each in deductions))
    opaque = {name: text for each in deductions for name, text in each.opaque.items()}
    yield _table("declare", ((each.name, _declaration(each, each.name in random)) for each in names))
    if own := [(each.name, opaque[each.name]) for each in names if each.name in opaque]:
        yield _table("opaque", own)


def _declaration(name: Name, is_random: bool) -> str:
    signature = name.type.signature
    type = f"({', '.join(map(str, signature.parameters))}) -> {signature.result}" if signature else str(name.type)
    return f"random {type}" if is_random and name.type is not Type.INT else type


def _table(key: str, pairs: Iterable[tuple[str, str]]) -> str:
    return f"{key} = {{ {', '.join(f'{name} = {_quoted(_printable(text))}' for name, text in pairs)} }}"


def _hypotheses(premises: Sequence[Premise], is_on_one_line: bool = False) -> list[str]:
    if is_on_one_line:
        return [f"assume = [{', '.join(_quoted(str(each.term)) for each in premises)}]"] if premises else []
    return ["assume = [", *(f"    {_quoted(str(e.term))},  # {_printable(e.id)}" for e in premises), "]"]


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
