"""A paper's own statements and proofs, with each relation sign as a link that has its verdict's colour."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from html import escape

from markupsafe import Markup

from ...audit.results import Result
from ...paper.printed import PrintedPaper
from ...paper.source.passages import PaperFormula, Passage, Role
from ..attribution import stray_proofs
from ..evidence import printable
from ..outline import Outline
from .mathematics import MARK, Unconvertible, rows

_LONGEST_FORMULA = 20_000
_ARGUMENT = r"\s*\{(?:[^{}]|\{[^{}]*\})*\}"
_LAYOUTS = "aligned|split|gathered|multlined|alignedat|subequations"
_RESPELLED = {
    rf"\\(?:label|tag\*?|[hv]space\*?|color|textcolor){_ARGUMENT}": " ",
    rf"\\begin\{{(?:{_LAYOUTS})\}}(?:\[[tbc]\]|\{{\d\}})?|\\end\{{(?:{_LAYOUTS})\}}": " ",
    r"(?<=\\\\)\s*\[[^\[\]]{1,10}(?:pt|em|ex|mm|cm)\]": " ",
    r"\\(?:opaque|nonumber|notag|qedhere|qed|allowbreak|displaystyle|textstyle|ensuremath|mathclap|boxed|xspace|protect"
    r"|small|tiny|footnotesize|scriptsize|nolimits|limits|hfill|displaybreak)(?![a-zA-Z])": " ",
    r"\\(?:mathbbm|mathds)(?![a-zA-Z])": r"\\mathbb",
    r"\\(?:textnormal|textup|mbox|textsc|emph)(?![a-zA-Z])": r"\\text",
    r"\\operatorname\s*\*?\s*\{\s*(?:\\\w+\s*\{)?((?:[a-zA-Z ]|\\[,;!])+)\}?\s*\}": None,
    rf"\\norm\*?({_ARGUMENT})": r"\\left\\|\1\\right\\|",
    rf"\\abs\*?({_ARGUMENT})": r"\\left|\1\\right|",
    r"\\[a-zA-Z]{0,8}ref\*?\s*\{([^{}$]*)\}": r"\\text{(\1)}",
    r"\{dcases\}": "{cases}",
    r"(\\begin\{cases\}|\\\\)\s*\[": r"\1 {} [",
    r"\\arg(?![a-zA-Z])": r"\\operatorname{arg}",
    r"\\nicefrac(?![a-zA-Z])": r"\\frac",
    r"\\coloneqq?(?![a-zA-Z])": ":=",
}
_IN_PROSE = {
    r"(?m)^ {0,3}\[[^\[\]\n]*\]: *(?:#|<>)(?: .*)?$": "",  # a comment in Markdown
    r"\\(?:todo|marginpar)(?:\[[^\[\]]*\])?\s*\{(?:[^{}]|\{[^{}]*\})*\}": "",
    r"\\hyperref\[[^\[\]]*\]": "",
    r"\\(?:label|begin|end|[hv]space\*?|color|textcolor|index)\s*\{[^{}]*\}": "",
    r"\\cite\w*\*?(?:\[[^\]]*\])*\s*\{([^{}]*)\}": r"[\1]",
    r"\\[a-zA-Z]{0,8}ref\*?\s*\{([^{}]*)\}": r"(\1)",
    r"\\item(?![a-zA-Z])": "\n\n• ",
    r"``|''": '"',
    r"\\[a-zA-Z@]+\*?|(?<!\\)[{}]|\\['`\"^]": "",
    r"~|\\[\\ ,;!\n]": " ",
    r"\\([%&#_${}])": r"\1",
}
_DEFINER = re.compile(r"\\(?:def|newcommand|newenvironment|DeclareMathOperator)(?![a-zA-Z])")
_PARAGRAPH = re.compile(r"\n\s*\n")

Signs = Sequence[tuple[range, Result]]


@dataclass(frozen=True)
class Excerpt:
    role: str
    title: str
    where: str
    anchor: str  # of a result's statement
    text: Markup


def excerpts(outline: Outline, paper: PrintedPaper) -> Iterator[Excerpt]:
    """Of the text between the results, only the paragraphs that hold a step."""
    signs: dict[PaperFormula, list[tuple[range, Result]]] = defaultdict(list)
    for result in outline.results:
        signs[paper.steps[result.id].formula].append((paper.steps[result.id].sign, result))
    theorems = {each.theorem.unit: each.theorem for each in outline.standings}
    stray = stray_proofs(paper.document)
    for passage in paper.document.passages:
        is_whole = passage.role in (Role.RESULT, Role.PROOF, Role.ASSUMPTION, Role.DEFINITION)
        theorem = theorems.get(paper.units.get(passage, "")) if passage.role in (Role.RESULT, Role.PROOF) else None
        shown = [text for text, has_step in _paragraphs(outline, passage, signs) if is_whole or has_step]
        if shown or (theorem and passage.role == Role.RESULT):
            title = passage.title
            if theorem and passage not in stray:
                title = theorem.name if passage.role == Role.RESULT else f"Proof of {theorem.name}"
            anchor = outline.theorem_anchor(theorem) if theorem and passage.role == Role.RESULT else ""
            text = Markup("".join(f'<div class="paragraph">{each}</div>' for each in shown))
            yield Excerpt(passage.role.name.lower(), title, passage.where, anchor, text)


def _paragraphs(outline: Outline, passage: Passage, signs: Mapping[PaperFormula, Signs]) -> Iterator[tuple[str, bool]]:
    """Each with whether it holds a step. Formulas are set only then, since a long paper has thousands of others."""
    found: list[list[str | PaperFormula]] = [[]]
    for words, formula in (*((each.before, each) for each in passage.formulas), (passage.after, None)):
        first, *others = _PARAGRAPH.split(_prose(words))
        found[-1].append(first)
        found += [[each] for each in others]
        found[-1] += [formula] if formula else []
    for parts in found:
        has_step = any(each in signs for each in parts if isinstance(each, PaperFormula))
        if has_step or passage.role != Role.TEXT:
            own = (
                escape(printable(e)) if isinstance(e, str) else _formula(outline, e, signs.get(e, ())) for e in parts
            )
            if text := "".join(own).strip():
                yield text, has_step


def _prose(words: str) -> str:
    for old, new in _IN_PROSE.items():
        words = re.sub(old, new, words)
    return words


def _formula(outline: Outline, formula: PaperFormula, signs: Signs) -> str:
    """A step that has no sign of its own, such as the converse of an equivalence, gets a link after the formula."""
    text = plain = printable(_uncommented(formula.text))
    links, end = dict[int, dict[str, str]](), len(formula.text)
    for number, (sign, result) in sorted(enumerate(signs), key=lambda each: -each[1][0].start):
        if sign and sign.stop <= end:
            text = rf"{text[: sign.start]}\text{{{MARK}{number}}}{{{text[sign.start : sign.stop]}}}{text[sign.stop :]}"
            links[number], end = _link(outline, result), sign.start
    try:
        lines = ["<wbr>".join(each) for each in _rows(text, links)]
    except Unconvertible:
        lines = [f"<code>{escape(plain)}</code>"]
    shown = "".join(f'<div class="line">{each}</div>' for each in lines) if formula.is_displayed else " ".join(lines)
    for _, result in signs:
        if f'"#{outline.anchor(result)}"' not in shown:
            shown += ' <a class="{class}" href="{href}" id="{id}" title="{title}">•</a>'.format_map(
                _link(outline, result)
            )
    return (
        f'<div class="formula display">{shown}</div>'
        if formula.is_displayed
        else f'<span class="inline">{shown}</span>'
    )


def _uncommented(latex: str) -> str:
    """A formula in Markdown still has its comments. Spaces take their place, so that the offsets stay."""
    return re.sub(r"(\\.)|%.*", lambda each: each[1] or " " * len(each[0]), latex)


def _link(outline: Outline, result: Result) -> dict[str, str]:
    anchor = outline.anchor(result)
    return {"class": f"sign {result.verdict}", "href": f"#{anchor}", "id": f"_at-{anchor}", "title": result.verdict}


def source(latex: str) -> Markup:
    """A piece of the paper's own LaTeX."""
    try:
        return Markup("<wbr>".join(each for row in _rows(printable(latex), {}) for each in row))
    except Unconvertible:
        return Markup("<code>{}</code>").format(printable(latex))


def _rows(latex: str, links: Mapping[int, Mapping[str, str]]) -> list[list[str]]:
    latex = re.sub(" +", " ", latex)  # a long run of spaces could be matched in too many ways
    # The converter would expand a macro that a formula in Markdown defines, however long that takes.
    if len(latex) > _LONGEST_FORMULA or _DEFINER.search(latex):
        raise Unconvertible(latex)
    for old, new in _RESPELLED.items():
        latex = re.sub(old, new or _operator, latex)
    # The converter takes all in a text's braces for text.
    latex = re.sub(r"\\text\w{0,2}\s*\{([^{}$]*\$(?:[^{}]|\{[^{}]*\})*)\}", _with_formulas, latex)
    return rows(latex, links)


def _operator(found: re.Match[str]) -> str:
    unclosed = found[0].count("{") - found[0].count("}")
    return r"\operatorname{" + re.sub(r"\\.|\s", "", found[1]) + "}" + "}" * -unclosed


def _with_formulas(text: re.Match[str]) -> str:
    return "".join(f"{{{each}}}" if k % 2 else rf"\text{{{each}}}" for k, each in enumerate(text[1].split("$")) if each)
