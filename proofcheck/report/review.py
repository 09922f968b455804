"""LaTeX to paste into a review or an erratum: a short file with what matters most, and a second with the rest."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from ..audit.results import Result
from ..core.points import Point
from ..core.terms import Term
from ..syntax.greek import SPELLINGS
from ..syntax.latex import latex, pieces
from .account import Piece, Source, Value, account, formula, joined
from .evidence import printable
from .failures import Failure
from .outline import Outline, first_few
from .typeset import assignments, outcomes

_ESCAPES = {
    **{each: "\\" + each for each in "#$%&_{}"},
    **{letter: f"$\\{name}$" for letter, name in SPELLINGS.items()},
    "\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}", "<": r"\textless{}",
    ">": r"\textgreater{}", "|": r"\textbar{}", "`": r"\textasciigrave{}", "[": "{[}", "]": "{]}",
}  # fmt: skip
_LEADS = {
    "With": "The names are", "Define": "They are defined by", "Assume": "The hypotheses are",
    "Premise": "The premises are", "Unknown": "Here", "Fails at": "It fails at", "There": "There,",
    "Sides": "The sides are:", "Proved instead": "What is proved is",
    "It is proved with": "It is proved with", "Because of": "It rests on",
    "Used by": "Its result is used by", "Also fails": "These readings fail too:", "Search": "Numerically, it",
    "Repair, proved": "A repair that is proved:", "It then reads": "It then reads", "Or it needs": "Or it needs",
}  # fmt: skip
_NOT_IN_OT1 = "«»ÐÞðþĄąĐđĘęĦħĮįĸĿŀŉŊŋŦŧŲųſ"  # the default font encoding
_LONGEST_DISPLAY = 220
_ROOM = 4500  # characters, for the errors that the first file gives in full


def text(words: str) -> str:
    """pdfLaTeX stops at a character that it has no glyph for, so one outside the Latin alphabets becomes its code."""
    return "".join(_ESCAPES.get(c, c if _has_glyph(c) else f"(U+{ord(c):04X})") for c in printable(words))


def _has_glyph(character: str) -> bool:
    return (character < "\u0180" and character not in _NOT_IN_OT1) or character in "–—‘’“”…"


def review(outline: Outline) -> tuple[str, str]:
    """The two files."""
    first = first_few(outline.errors, lambda each: len(paragraph(outline, each)), _ROOM)
    rest = [
        part
        for kind, failures in outline.by_kind()
        if (own := [each for each in failures if each not in first])
        for part in (rf"\section*{{{kind.value[0]}}}", kind.value[1], *(paragraph(outline, each) for each in own))
    ]
    title = text(outline.title)
    return _document(title, _summary(outline, first)), _document(f"{title}: the rest", rest or ["There are none."])


def _document(title: str, parts: Iterable[str]) -> str:
    head = [r"\documentclass{article}", r"\usepackage{amsmath,amssymb}", r"\begin{document}", r"\sloppy"]
    heading = rf"\begin{{center}}\Large Findings in {title}\end{{center}}"
    return "\n\n".join(["\n".join(head), heading, *parts, r"\end{document}"]) + "\n"


def _summary(outline: Outline, first: Sequence[Failure]) -> Iterator[str]:
    yield f"{outline.headline} {outline.coverage}"
    items = [rf"\textbf{{{text(e.theorem.name)}}}: {e.label}. {_words(e.cause)}" for e in outline.leading]
    for state, own in outline.remaining.items():
        items.append(rf"\textbf{{{state.capitalize()}}}: {text(', '.join(each.theorem.name for each in own))}.")
    yield from _list(items)
    yield from (paragraph(outline, each) for each in first)
    if len(outline.failures) > len(first):
        yield rf"\paragraph{{The rest.}} The other findings are in {text(outline.folder)}/details.tex."
    yield from _list([f"{e.number}. {text(e.heading)} ({_place(e.result)})." for e in outline.errors[len(first) :]])


def _list(items: Sequence[str]) -> Iterator[str]:
    if items:
        lines = (rf"\item {each}" for each in items)
        yield "\n".join(
            [r"\begin{itemize}\setlength{\itemsep}{0pt}\setlength{\parskip}{0pt}", *lines, r"\end{itemize}"]
        )


def paragraph(outline: Outline, failure: Failure) -> str:
    result, number = failure.result, f"{failure.number}. " * bool(failure.number)
    lines = [rf"\paragraph{{{number}{text(failure.heading)}.}}"]
    lines.append(f"We read {_place(result)} as {_display(formula(result))}")
    for label, own in joined(account(outline, failure)):
        lines.append(f"{_LEADS.get(label, f'{label}:')} {_words(own).removesuffix('.')}.")
    return "\n".join(lines)


def _place(result: Result) -> str:
    return text(str(result._part.step.location or result.id))


def _words(own: Sequence[Piece]) -> str:
    return "".join(map(_piece, own))


def _piece(piece: Piece) -> str:
    match piece:
        case str():
            return text(piece)
        case Term():
            return f"${latex(piece)}$"
        case Value():
            return f"${piece.in_latex}$"
        case Source():
            return rf"\texttt{{{text(piece.text)}}}"
        case Failure():
            return f"finding~{piece.number}"
        case Result():
            return text(piece.id)
    return _point(piece)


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
