"""The Markdown report. It has no timings, so an unchanged audit gives an unchanged file."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from urllib.parse import quote

from ..audit.results import Result
from ..syntax.witnesses import described, to_json
from ..verdicts import Verdict
from .evidence import MEANINGS, evidence, printable, tally, verdict_counts
from .outline import Outline, declarations, definitions
from .plots import Plot
from .proof_status import FAULTS, PROOFS, mark
from .sentences import plain, sentences

_SHORT_SETTING = 4


def markdown(outline: Outline, plots: Mapping[str, list[Plot]]) -> str:
    """`plots` maps each result's anchor to its plots."""
    return "\n\n".join(_Report(outline, plots).blocks()) + "\n"


class _Report:
    def __init__(self, outline: Outline, plots: Mapping[str, list[Plot]]) -> None:
        self._outline, self._plots, self._claims, self._results = outline, plots, outline.claims, outline.results

    def blocks(self) -> Iterator[str]:
        yield f"# Audit of {_text(self._outline.title)}"
        yield f"Claims and steps: {tally(self._results)}. An id that ends in brackets is one reading of an assertion."
        yield "\n".join(f"- **{verdict}**: {MEANINGS[verdict]}." for verdict in verdict_counts(self._results))
        yield from self._findings()
        if suspects := [each for each in self._results if each.verdict == Verdict.SUSPECT]:
            yield "## Suspect steps"
            rows = ([self._link(each), _text(each._part.origin.source), _text(each.edit)] for each in suspects)
            yield _table(["Step", "Source", "It is proved with"], rows)
        yield from self._overview()
        yield "## Claims and steps"
        for claim in self._claims:
            yield from self._details(claim)
            for step in claim.steps:
                yield from self._details(step, claim)

    def _findings(self) -> Iterator[str]:
        for each in self._outline.findings():
            yield from (f"## {each.heading}", each.meaning)
            rows = ([self._link(e), _text(e._part.origin.source), self._sequel(e)] for e in each.results)
            yield _table(["Claim or step", "Source", "See also"], rows)

    def _sequel(self, result: Result) -> str:
        notes = [f"from {self._links(result.inherited_from)}"] if result.inherited_from else []
        notes += [f"{self._link(each)} is {each.verdict}" for each in self._outline.other_readings(result)]
        notes += [f"our {self._link(each)} is {each.verdict}" for each in self._outline.our_repairs(result)]
        return "; ".join(notes)

    def _overview(self) -> Iterator[str]:
        steps = {part for each in self._results for part in each._grounds.steps}
        results = [each for each in self._claims if each._part not in steps and not each._part.origin.is_ours]
        if argued := [each for each in results if each.proof_status]:
            yield "## Results and their proofs"
            yield "A statement can be true although its proof is broken."
            rows = ([self._link(each), _verdict(each), self._proof(each)] for each in argued)
            yield _table(["Result", "Statement", "Proof"], rows)
        if rest := [each for each in self._results if each.verdict != Verdict.PROVED and not each.fault]:
            yield "## Not proved, not refuted"
            rows = ([self._link(each), _verdict(each), _text(each.reason)] for each in rest)
            yield _table(["Claim or step", "Verdict", "Reason"], rows)

    def _details(self, result: Result, claim: Result | None = None) -> Iterator[str]:
        level, shown = ("###", []) if claim is None else ("####", _setting(claim))
        whose = f" ({mark(result)})" if mark(result) else ""
        yield f'<a id="{self._outline.anchor(result)}"></a>'
        yield f"{level} {_text(result.id)}: {_verdict(result)}{whose}"
        if result._formula:
            setting, goal = [each for each in _setting(result) if each not in shown], f"show    {result._formula}"
            if len(setting) > _SHORT_SETTING and not result.fault:
                yield from (_block([goal]), _folded("Definitions and hypotheses", _block(setting)))
            else:
                yield _block([*setting, goal])
        lines = [f"- {label}: {words}" for label, words in self._about(result, is_claim=claim is None) if words]
        lines += [f"- {label.capitalize()}: {_code(words)}" for label, words in evidence(result)]
        for label, sentence in sentences(result):
            words = (_text(piece) if isinstance(piece, str) else _code(plain(piece)) for piece in sentence)
            lines.append(f"- {label.capitalize()}: {''.join(words)}")
        if result._can_be_replayed:
            lines.append(f"- [Replay it with mpmath]({quote(self._outline.script(result))})")
        if lines:
            yield "\n".join(lines)
        for plot in self._plots[anchor := self._outline.anchor(result)]:
            yield f"![{_text(plot.caption)}]({quote(self._outline.folder)}/{plot.name}-{anchor}.svg)"
        if result.witness and "..." in described(result.witness):
            yield _folded("The whole witness", _block([json.dumps(to_json(result.witness), ensure_ascii=False)]))

    def _about(self, result: Result, is_claim: bool) -> Iterator[tuple[str, str]]:
        step, grounds = result._part.step, result._grounds
        yield "Source", _text(result._part.origin.source) if is_claim else ""
        yield "As printed", _code(step.printed) if step.printed else ""
        yield "Reason given", _text(step.by)
        yield "Note", _text(step.note)
        yield "Fault", FAULTS[result.fault] if result.fault else ""
        yield "Inherited from", self._links(result.inherited_from)
        yield "Proof", self._proof(result)
        yield "Applies", self._links(each.step.id for each in grounds.uses)
        yield "Repairs", self._links(each.step.id for each in grounds.repairs) if is_claim else ""
        yield "Our repair", ", ".join(map(self._link, self._outline.our_repairs(result)))

    def _proof(self, result: Result) -> str:
        return f"{PROOFS[result.proof_status]} {self._links(result.broken_at)}".strip() if result.proof_status else ""

    def _link(self, result: Result) -> str:
        return f"[{_text(result.id)}](#{self._outline.anchor(result)})"

    def _links(self, ids: Iterable[str]) -> str:
        return ", ".join(f"[{_text(id)}](#{to})" if (to := self._outline.anchor_of(id)) else _text(id) for id in ids)


def _setting(result: Result) -> list[str]:
    statement, names = result._part.step.statement, result._part.step.names
    return [
        *(f"declare {each}" for each in declarations(result)),
        *("define  {} = {}".format(*each.parts) for each in definitions(result)),
        *(f"assume  {each}{f'    # {names[each]}' if each in names else ''}" for each in statement.hypotheses),
    ]


def _folded(summary: str, body: str) -> str:
    return f"<details><summary>{summary}</summary>\n\n{body}\n\n</details>"


def _verdict(result: Result) -> str:
    return f"**{result.verdict}**" if result.verdict == Verdict.REFUTED else str(result.verdict)


def _text(words: str) -> str:
    """Escapes users' text, so that Markdown shows it and does nothing else."""
    return re.sub(r"([\\`*_\[\]<>|#&!~$@]|:(?=\S))", r"\\\1", printable(words))


def _code(words: str) -> str:
    fence = "`" * (1 + max(map(len, re.findall("`+", words)), default=0))
    return f"{fence} {printable(words)} {fence}" if "`" in words else f"`{printable(words)}`"


def _block(lines: Iterable[str]) -> str:
    """No line may start with a backtick."""
    return "\n".join(["```", *map(printable, lines), "```"])


def _table(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """The cells are Markdown already."""
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (heads, ["---"] * len(heads), *rows))
