"""Fills the page's template, which escapes all that it is not told to be markup."""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Iterable, Mapping
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from ...audit.results import Result
from ...core.points import Point
from ...core.terms import Term
from ...syntax.latex import SIGNS, latex
from ...verdicts import Verdict
from .. import account
from ..account import Piece, Source, Value
from ..evidence import MEANINGS, evidence, printable, verdict_counts
from ..failures import Failure
from ..outline import Outline
from ..patch.patches import Patch
from ..plots import Plot
from ..proof_status import PROOFS, mark
from ..review import paragraph
from ..standing import State
from ..typeset import assignments, outcomes
from .annotated import excerpts, source
from .font import font_for
from .graph import ROW, WIDTH, graph_of
from .mathematics import Unconvertible, typeset

_SIGNS: dict[str, str] = {
    **dict.fromkeys((Verdict.PROVED, Verdict.CONDITIONAL, State.HOLDS), "✓"),
    **dict.fromkeys((Verdict.REFUTED, Verdict.LIKELY_FALSE, Verdict.SUSPECT, State.FALSE), "✗"),
    **dict.fromkeys((Verdict.UNREFUTED, Verdict.UNSUPPORTED, State.OPEN), "?"),
    **dict.fromkeys((Verdict.ERROR, State.BROKEN), "!"),
}
_IN_THE_OPEN = ("reason", "warning", "lost proof")
_SHOWN_OTHERWISE = (
    *_IN_THE_OPEN, "fails at", "sides", "surely", "with probability", "test", "edit", "needs", "or it needs", "opaque",
)  # fmt: skip
_FONT = "<!-- font -->"


def page(outline: Outline, plots: Mapping[str, list[Plot]], scripts: Mapping[str, str], patch: Patch) -> str:
    """`plots` and `scripts` are by anchor."""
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
        "scripts": scripts,
        "patch": patch,
        "graph": graph_of(outline),
        "excerpts": list(excerpts(outline, outline.paper.printed)) if outline.paper else [],
        "ROW": ROW,
        "WIDTH": WIDTH,
        "FONT": Markup(_FONT),
        "counts": verdict_counts(outline.results),
        "MEANINGS": MEANINGS,
        "PROOFS": PROOFS,
        "account": account,
        "sign": lambda verdict: _SIGNS.get(verdict, "–"),
        "mark": mark,
        "shown": lambda pieces: Markup("").join(_piece(outline, each) for each in pieces),
        "source": source,
        "evidence": _evidence,
        "warnings": lambda result: [(e.capitalize(), [words]) for e, words in evidence(result) if e in _IN_THE_OPEN],
        "chained": _chained,
        "paragraph": lambda failure: escape(paragraph(outline, failure)),
        "download": _download,
        "image": lambda plot: "data:image/svg+xml," + quote(plot.svg.replace("'", "").replace('"', "'"), " '=:/;,()-"),
    }
    text = environment.get_template("page.html").render() + "\n"
    face = f'<style>@font-face {{ font-family: "Report Math"; src: url({font_for(text)}); }}</style>'
    return text.replace(_FONT, face, 1)


def _piece(outline: Outline, piece: Piece) -> Markup | str:
    match piece:
        case str():
            return printable(piece)
        case Term():
            return Markup(_typeset(latex(piece)))
        case Value():
            return Markup(_typeset(piece.in_latex))
        case Source():
            return Markup("<code>{}</code>").format(printable(piece.text))
        case Failure():
            return Markup('<a href="#_{}_">finding&nbsp;{}</a>').format(outline.anchor(piece.result), piece.number)
        case Result():
            return Markup('<a class="id" href="#{}">{}</a>').format(outline.anchor(piece), printable(piece.id))
    return _point(piece)


def _typeset(formula: str) -> str:
    try:
        return typeset(formula)
    except Unconvertible:
        return f"<code>{escape(printable(formula))}</code>"


def _point(point: Point) -> Markup:
    def listed(formulas: Iterable[str]) -> str:
        *first, last = [*map(_typeset, formulas)] or [""]
        parts = [*(f"{each}," for each in first), *filter(None, [last])]
        return " ".join(f'<span class="together">{each}</span>' for each in parts)

    rows = (f"with probability {_typeset(probability)}: {listed(row)}" for probability, row in outcomes(point))
    return Markup("<br>".join(filter(None, (listed(assignments(point)), *rows))))


def _download(content: str | bytes) -> str:
    data = content if isinstance(content, bytes) else content.encode(errors="backslashreplace")
    return "data:application/octet-stream;base64," + b64encode(data).decode()


def _evidence(result: Result) -> list[tuple[str, str]]:
    left_out = (*_SHOWN_OTHERWISE, *(("using", "premises", "given") if result._part.step.location else ()))
    return [(label, words) for label, words in evidence(result) if not label.startswith(left_out)]


def _chained(result: Result, before: Result | None) -> Markup:
    """A step that starts where the one before it ended. The style shows its left side if that one is not in sight."""
    relation = result._part.step.statement.relation
    last = before._part.step.statement.relation if before else None
    if relation is None or last is None or relation.parts[0] != last.parts[1]:
        return Markup(_typeset(latex(account.formula(result))))
    left, right = (_typeset(latex(each)) for each in relation.parts)
    sign, dots = _typeset(rf"{{}} {SIGNS[relation.op]} {{}}"), _typeset(r"\cdots")
    return Markup(f'<span class="left">{left}</span><span class="dots">{dots}</span><wbr>{sign}{right}')
