"""A LaTeX paragraph for each finding, to paste into a review or an erratum."""

from __future__ import annotations

from collections.abc import Iterator

from ..audit.proof_status import Fault
from ..audit.results import Result
from ..core.orders import orders_in
from ..core.points import Point
from ..core.terms import Term
from ..core.traverse import untyped
from ..syntax.greek import SPELLINGS
from ..syntax.latex import latex, pieces
from ..verdicts import Verdict
from .evidence import printable
from .outline import Outline
from .sentences import sentences
from .substituted import substituted
from .typeset import assignments, outcomes, side

_ESCAPES = {
    **{each: "\\" + each for each in "#$%&_{}"},
    **{letter: f"$\\{name}$" for letter, name in SPELLINGS.items()},
    "\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}", "<": r"\textless{}",
    ">": r"\textgreater{}", "|": r"\textbar{}", "`": r"\textasciigrave{}", "[": "{[}", "]": "{]}",
}  # fmt: skip
_OPENINGS = {
    Fault.AS_PRINTED: "As printed, the",
    Fault.READING: "In one reading, which need not be the authors', the",
    Fault.DAMAGE: "As our damaged copy has it, and through no error of the authors, the",
    Fault.OURS: "Our own",
}
_LONGEST_DISPLAY = 220


def text(words: str) -> str:
    """pdfLaTeX stops at a character that it has no glyph for, so one outside the Latin alphabets becomes its code."""
    return "".join(
        _ESCAPES.get(c, c if c < "\u0180" or c in "–—‘’“”…" else f"(U+{ord(c):04X})") for c in printable(words)
    )


def review(outline: Outline) -> str:
    paragraphs = [
        part
        for each in outline.findings()
        for part in (rf"\section*{{{each.heading}}}", *(paragraph(outline, result) for result in each.results))
    ]
    paragraphs += [_suspicion(each) for each in outline.results if each.verdict == Verdict.SUSPECT]
    head = [r"\documentclass{article}", r"\usepackage{amsmath,amssymb}", r"\begin{document}", r"\sloppy"]
    title = rf"\begin{{center}}\Large Findings in {text(outline.title)}\end{{center}}"
    return "\n\n".join(["\n".join(head), title, *(paragraphs or ["No claim was refuted."]), r"\end{document}"]) + "\n"


def _suspicion(result: Result) -> str:
    heading = rf"\paragraph{{{text(result._part.origin.source or result.id)}.}}"
    goal = _display(result._part.step.goal)
    return f"{heading} The step {goal} does not follow from what we read. It does with {text(result.edit)}."


def paragraph(outline: Outline, result: Result) -> str:
    return "\n".join(_lines(outline, result))


def _lines(outline: Outline, result: Result) -> Iterator[str]:
    statement, witness, source = result._part.step.statement, result._finding.simplest, result._part.origin.source
    assert witness is not None and result.fault is not None
    yield rf"\paragraph{{{text(f'{source} ({result.id})' if source else result.id)}.}}"
    yield f"{_OPENINGS.get(result.fault, 'The')} claim {_display(statement.goal)}"
    is_certain = result.verdict == Verdict.REFUTED
    yield "does not hold." if is_certain else "fails a finite-sample test, and is very likely false."
    if witness.point:
        yield f"Take {_point(witness.point)}."
    if not result._part.origin.is_confirmed:
        yield "Its hypotheses were drafted by a program, and may be incomplete."
    elif statement.hypotheses:
        yield "This meets all of its hypotheses."
    if orders_in(statement.goal):
        yield f"Then {text(result.reason)}." + (f" It is proved with {text(result.edit)}." if result.edit else "")
    elif (filled := substituted(statement, witness.point)) is not None and filled != untyped(statement.goal):
        yield f"The claim then reads {_display(filled)}"
    if witness.left:
        left, right = (side(each) for each in (witness.left, witness.right))
        yield f"The left side is ${left}$, and the right side is ${right}$."
    if result._part.step.note:
        yield f"How we read it: {text(result._part.step.note)}"
    for label, sentence in sentences(result):
        if label in ("where", "repair, proved"):
            words = "".join(text(piece) if isinstance(piece, str) else _inline(piece) for piece in sentence)
            yield f"Numerically, it {words}." if label == "where" else f"A repair that is proved: {words}."
    for other in (*outline.other_readings(result), *outline.our_repairs(result)):
        if other.verdict == Verdict.PROVED:
            yield f"By contrast, {text(other.id)} is proved: {_inline(other._part.step.statement.goal)}."


def _inline(piece: Term | Point) -> str:
    return f"${latex(piece)}$" if isinstance(piece, Term) else _point(piece)


def _display(term: Term) -> str:
    """A long formula is set as a quotation, in which lines can break."""
    if len(whole := latex(term)) <= _LONGEST_DISPLAY:
        return rf"\[ {whole} \]"
    parts = " ".join(rf"$\displaystyle {each}$" for each in pieces(term))
    return r"\begin{quote}\raggedright " + parts + r"\end{quote}"


def _point(point: Point) -> str:
    rows = [
        f"with probability ${probability}$, " + ", ".join(f"${e}$" for e in row) for probability, row in outcomes(point)
    ]
    return "; ".join(filter(None, [", ".join(f"${each}$" for each in assignments(point)), *rows]))
