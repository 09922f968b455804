"""The Markdown report: a short file with the findings that matter most, and a second with all the rest."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any
from urllib.parse import quote

from ..audit.results import Result
from ..core.points import Point, written
from ..core.terms import Term
from ..syntax.witnesses import described, to_json
from ..verdicts import Verdict
from . import account
from .account import Line, Piece, Source, Value
from .evidence import MEANINGS, evidence, printable, tally, verdict_counts, with_sign
from .failures import Failure, Kind
from .outline import Outline, first_few
from .plots import Plot
from .proof_status import PROOFS, mark
from .typeset import Indexed

_ROOM = 6000  # characters, for the errors that the first file gives in full
_SHORT_SETTING = 4


def markdown(outline: Outline, plots: Mapping[str, list[Plot]]) -> tuple[str, str]:
    """The two files. `plots` maps each result's anchor to its plots."""
    folder = quote(outline.folder, errors="surrogateescape") + "/"
    first, second = _Writer(outline, plots, folder, f"{folder}details.md"), _Writer(outline, plots, "", "")
    return "\n\n".join(first.summary()) + "\n", "\n\n".join(second.details()) + "\n"


class _Writer:
    """`folder` leads to the report's other files, and `details` to the second file."""

    def __init__(self, outline: Outline, plots: Mapping[str, list[Plot]], folder: str, details: str) -> None:
        self._outline, self._plots, self._folder, self._details = outline, plots, folder, details
        self._here: list[Failure] = []
        if details:
            self._here = first_few(outline.errors, lambda each: sum(map(len, self._finding(each))), _ROOM)

    def summary(self) -> Iterator[str]:
        outline = self._outline
        yield f"# Audit of {_text(outline.title)}"
        yield f"**{outline.headline}** {outline.coverage}"
        if outline.leading:
            rows = ([_text(e.theorem.name), f"**{e.label}**", self._words(e.cause)] for e in outline.leading)
            yield _table(["Result", "Status", "Why"], rows)
        for state, own in outline.remaining.items():
            yield f"**{state.capitalize()}**: {_text(', '.join(each.theorem.name for each in own))}."
        if outline.errors:
            yield from (f"## {Kind.ERROR.value[0]}", Kind.ERROR.value[1])
        for each in self._here:
            yield from self._finding(each)
        if others := outline.errors[len(self._here) :]:
            yield "### Further findings"
            yield "\n".join(f"{e.number}. [{_text(e.heading)}]({self._target(e)}): {_place(e.result)}" for e in others)
        counts = [f"{kind.value[0].lower()} ({len(own)})" for kind, own in outline.by_kind() if kind != Kind.ERROR]
        yield "## The rest"
        yield f"[The second file]({self._details}) has {', '.join(['every claim and step', *counts])}."

    def details(self) -> Iterator[str]:
        outline = self._outline
        yield f"# Audit of {_text(outline.title)}, in full"
        yield f"Claims and steps: {tally(outline.results)}. An id that ends in brackets is one reading of an assertion."
        yield "\n".join(f"- **{verdict}**: {MEANINGS[verdict]}." for verdict in verdict_counts(outline.results))
        if rest := [each for own in outline.remaining.values() for each in own]:
            rows = ([_text(each.theorem.name), each.label, self._words(each.cause)] for each in rest)
            yield _table(["Result", "Status", "Why"], rows)
        for kind, own in outline.by_kind():
            yield from (f"## {kind.value[0]}", kind.value[1])
            for each in own:
                yield from (*self._finding(each), *self._figures(each.result))
        yield "## Claims and steps"
        for claim in outline.claims:
            yield from self._row(claim)
            for step in claim.steps:
                yield from self._row(step, claim)

    def _finding(self, failure: Failure) -> Iterator[str]:
        result, number = failure.result, f"{failure.number}. " * bool(failure.number)
        yield f'### <a id="_{self._outline.anchor(result)}_"></a>{number}{_text(failure.heading)}'
        yield _block([f"{key} {each}" for key, each in _formulas(result)])
        lines = [*account.account(self._outline, failure), *([] if self._details else account.further(result))]
        yield "\n".join([f"- Where: {_place(result)}", *self._lines(lines), *self._replay(result)])

    def _row(self, result: Result, claim: Result | None = None) -> Iterator[str]:
        whose, failure = f" ({mark(result)})" if mark(result) else "", self._outline.failure_of(result)
        verdict = f"**{result.verdict}**" if result.verdict == Verdict.REFUTED else result.verdict
        level = "###" if claim is None else "####"
        yield f'{level} <a id="{self._outline.anchor(result)}"></a>{_text(result.id)}: {verdict}{whose}'
        if failure and failure.result is result:
            yield f"See [{_text(failure.heading)}]({self._target(failure)})."
            return
        if formulas := [f"{key} {each}" for key, each in _formulas(result)]:
            yield _block(formulas)
        setting = list(self._lines(account.own_setting(result, claim)))
        if len(setting) > _SHORT_SETTING:
            yield _folded("Definitions and hypotheses", "\n".join(setting))
        lines = [f"- {label}: {words}" for label, words in self._about(result, is_claim=claim is None) if words]
        lines += setting if len(setting) <= _SHORT_SETTING else []
        lines += [f"- {label.capitalize()}: {_code(words)}" for label, words in evidence(result)]
        if lines := [*lines, *self._lines(account.further(result)), *self._replay(result)]:
            yield "\n".join(lines)
        yield from self._figures(result)

    def _figures(self, result: Result) -> Iterator[str]:
        for plot in self._plots[anchor := self._outline.anchor(result)]:
            yield f"![{_text(plot.caption)}]({self._folder}{plot.name}-{anchor}.svg)"
        if result.witness and "..." in described(result.witness):
            yield _folded("The whole witness", _block([json.dumps(to_json(result.witness), ensure_ascii=False)]))

    def _replay(self, result: Result) -> Iterator[str]:
        if result._can_be_replayed:
            yield f"- [Replay it with mpmath]({self._folder}{self._outline.script(result)})"

    def _about(self, result: Result, is_claim: bool) -> Iterator[tuple[str, str]]:
        step, grounds = result._part.step, result._grounds
        yield "Source", _text(result._part.origin.source) if is_claim else ""
        yield "Reason given", _text(step.by)
        yield "Note", _text(step.note)
        yield (
            "Proof",
            (result.proof_status and f"{PROOFS[result.proof_status]} {self._links(result.broken_at)}".strip()) or "",
        )
        yield "Applies", self._links(each.step.id for each in grounds.uses)
        yield "Repairs", self._links(each.step.id for each in grounds.repairs) if is_claim else ""

    def _lines(self, lines: Iterable[Line]) -> Iterator[str]:
        return (f"- {label}: {self._words(pieces)}" for label, pieces in account.joined(lines))

    def _words(self, pieces: Sequence[Piece]) -> str:
        return "".join(map(self._piece, pieces))

    def _piece(self, piece: Piece) -> str:
        match piece:
            case str():
                return _text(piece)
            case Term():
                return _code(re.sub(r"vector_of\(([^()]*)\)", r"[\1]", str(piece)))
            case Value(text, of):
                return _code(text if of is None else f"{of} {with_sign(text)}")
            case Source(text):
                return _code(text)
            case Failure():
                return f"[finding {piece.number}]({self._target(piece)})"
            case Result():
                return f"[{_text(piece.id)}]({self._details}#{self._outline.anchor(piece)})"
        return _code(described(_with_items(piece)))

    def _target(self, failure: Failure) -> str:
        return f"{'' if failure in self._here else self._details}#_{self._outline.anchor(failure.result)}_"

    def _links(self, ids: Iterable[str]) -> str:
        anchor, file = self._outline.anchor_of, self._details
        return ", ".join(f"[{_text(id)}]({file}#{to})" if (to := anchor(id)) else _text(id) for id in ids)


def _formulas(result: Result) -> Iterator[tuple[str, object]]:
    if printed := result._part.step.printed:
        yield "printed", printed
    if result._formula:
        yield "read as" if printed else "show", account.formula(result)


def _with_items(point: Point) -> Point:
    """With x[1] for the first term of a paper's sequence, as the formulas have it."""
    found: dict[str, Any] = {}
    for name, value in point.items():
        if isinstance(value, Indexed) and value.entries and value.subscripts == len(value.entries[0][0]):
            found |= {f"{name}{written(at)}": each for at, each in value.entries}
        else:
            found[name] = value
    return found


def _place(result: Result) -> str:
    location = result._part.step.location
    return _code(result.id) + (f" at {_code(str(location))}" if location else "")


def _folded(summary: str, body: str) -> str:
    return f"<details><summary>{summary}</summary>\n\n{body}\n\n</details>"


def _text(words: str) -> str:
    """Escapes users' text, so that Markdown shows it and does nothing else."""
    return re.sub(r"([\\`*_\[\]<>|#&!~$@]|:(?=\S)|(?<=www)\.)", r"\\\1", printable(words))


def _code(words: str) -> str:
    fence = "`" * (1 + max(map(len, re.findall("`+", words)), default=0))
    return f"{fence} {printable(words)} {fence}" if "`" in words else f"`{printable(words) or ' '}`"


def _block(lines: Iterable[str]) -> str:
    """No line may start with a backtick."""
    return "\n".join(["```", *map(printable, lines), "```"])


def _table(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """The cells are Markdown already. A bar would end one even within code."""
    safe = ([re.sub(r"(?<!\\)\|", r"\\|", each) for each in cells] for cells in rows)
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (heads, ["---"] * len(heads), *safe))
