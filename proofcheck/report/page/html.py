"""Fills the page's template, which escapes all that it is not told to be markup."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from ...audit.results import Result
from ...core.points import Point
from ...core.terms import Term
from ...syntax.latex import SIGNS
from ...syntax.mathml import mathml, typeset
from ...verdicts import Verdict
from ..evidence import MEANINGS, evidence, printable, verdict_counts
from ..outline import Outline, declarations, definitions
from ..plots import Plot
from ..proof_status import FAULTS, PROOFS, mark
from ..review import paragraph
from ..sentences import Piece, sentences
from ..typeset import assignments, outcomes, side
from .graph import ROW, WIDTH, graph_of

_SIGNS = {
    Verdict.PROVED: "✓",
    Verdict.REFUTED: "✗",
    Verdict.LIKELY_FALSE: "✗",
    Verdict.SUSPECT: "✗",
    Verdict.CONDITIONAL: "✓",
    Verdict.UNREFUTED: "?",
    Verdict.ERROR: "!",
}
_IN_THE_WITNESS = ("fails at", "sides", "surely", "with probability")


def page(outline: Outline, plots: Mapping[str, list[Plot]]) -> str:
    environment = Environment(
        loader=PackageLoader(__package__, "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    environment.globals |= {
        "outline": outline,
        "plots": plots,
        "graph": graph_of(outline),
        "ROW": ROW,
        "WIDTH": WIDTH,
        "counts": verdict_counts(outline.results),
        "MEANINGS": MEANINGS,
        "FAULTS": FAULTS,
        "PROOFS": PROOFS,
        "sign": lambda verdict: _SIGNS.get(verdict, "–"),
        "mark": mark,
        "math": _math,
        "side": lambda shown: Markup(typeset(side(shown))),
        "sentences": sentences,
        "evidence": _evidence,
        "setting": _setting,
        "line": _line,
        "paragraph": lambda result: escape(paragraph(outline, result)),
        "script": lambda result: quote(outline.script(result)),
        "image": lambda plot: "data:image/svg+xml," + quote(plot.svg.replace("'", "").replace('"', "'"), " '=:/;,()-"),
    }
    return environment.get_template("page.html").render() + "\n"


def _math(piece: Piece) -> Markup | str:
    if isinstance(piece, str):
        return piece
    return Markup(mathml(piece)) if isinstance(piece, Term) else _point(piece)


def _point(point: Point) -> Markup:
    def listed(formulas: Iterable[str]) -> str:
        *first, last = [*formulas] or [""]
        return " ".join(map(typeset, [*(f"{each}," for each in first), *filter(None, [last])]))

    rows = (f"<br>with probability {typeset(probability)}: {listed(row)}" for probability, row in outcomes(point))
    return Markup(listed(assignments(point)) + "".join(rows))


def _evidence(result: Result) -> list[tuple[str, str]]:
    return [(label, words) for label, words in evidence(result) if not label.startswith(_IN_THE_WITNESS)]


def _setting(result: Result, claim: Result | None = None) -> list[tuple[str, Piece, str]]:
    """Each line has a keyword, its content and its name. What the step shares with its claim is left out."""

    def lines(each: Result) -> Iterator[tuple[str, Piece, str]]:
        step = each._part.step
        if declared := ", ".join(declarations(each)):
            yield "with", declared, ""
        yield from (("define", equation, "") for equation in definitions(each))
        yield from (("assume", one, step.names.get(one, "")) for one in step.statement.hypotheses)

    shared = [] if claim is None else list(lines(claim))
    return [each for each in lines(result) if each not in shared] if result._formula else []


def _line(result: Result, before: Result | None) -> Markup:
    """A step that starts where the one before it ended is shown as the next line of that chain."""
    relation = result._part.step.statement.relation
    last = before._part.step.statement.relation if before else None
    if relation is None or last is None or relation.parts[0] != last.parts[1]:
        return Markup(mathml(result._part.step.goal))
    return Markup(typeset(rf"\cdots {SIGNS[relation.op]} {{}}") + mathml(relation.parts[1]))
