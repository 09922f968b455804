"""A paper's statements and proofs, each as formulas with the words around them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto

from .files import Located

_DISPLAYS = "equation|align|alignat|flalign|gather|multline|eqnarray|displaymath|dmath|IEEEeqnarray"
_OPENING = re.compile(rf"\\begin\{{(?P<name>(?:{_DISPLAYS})\*?)\}}|\\\\|\\\$|\$\$|\$|\\\[|\\\(")
_CLOSINGS = {"$$": "$$", "$": "$", r"\[": r"\]", r"\(": r"\)"}
_IN_FORMULA = re.compile(r"\\end\{[^{}]{1,20}\}|\\.|\$|[{}]|\n\s*\n", re.DOTALL)
_LAYOUT_ARGUMENT = re.compile(r"\s*\{[^{}]*\}")

_ROLES = {
    "ASSUMPTION": (
        "assumption|assumpt|assump|assum|asm|ass|condition|cond|hypothesis|hyp|setting|notation|предположение"
    ),
    "DEFINITION": "definition|defn|defi|def|определение",
    "ALGORITHM": "algorithm|algorithmic|algorithm2e|algo|alg|алгоритм",
    "RESULT": "theorem|thm|lemma|lem|proposition|prop|corollary|cor|claim|fact|observation|conjecture|property",
    "ASIDE": "remark|rem|rmk|example|note|question|problem|exercise|замечание|пример",
}
_INTERTEXT = re.compile(r"\\(?:short)?intertext\s*\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}")


class Role(Enum):
    RESULT = auto()
    ASSUMPTION = auto()
    DEFINITION = auto()
    ALGORITHM = auto()
    ASIDE = auto()  # a remark or an example
    PROOF = auto()
    TEXT = auto()


def role_of(title: str) -> Role | None:
    """The role that the title of an environment or a heading suggests."""
    word = title.lower().rstrip("*")
    if "proof" in word or word in ("pf", "prf"):
        return Role.PROOF
    pattern = r"(my|r|re|restated|named|custom|inner)?({})s?"
    return next((Role[role] for role, names in _ROLES.items() if re.fullmatch(pattern.format(names), word)), None)


def label_in(text: str) -> str:
    return found[1].strip() if (found := re.search(r"\\label\s*\{([^{}]+)\}", text)) else ""


@dataclass(frozen=True, eq=False)
class PaperFormula:
    text: str
    is_displayed: bool
    before: str  # the words since the last formula
    located: Located
    start: int

    def where(self, offset: int = 0) -> str:
        return self.located.where(self.start + offset)


@dataclass(eq=False)
class Passage:
    role: Role
    where: str = ""
    title: str = ""
    label: str = ""
    formulas: list[PaperFormula] = field(default_factory=list)
    after: str = ""  # the words after the last formula
    proves: Passage | None = None
    restates: str = ""  # the label of the result that its title says it restates
    section: tuple[int, int] = (0, 0)  # how many sections, and how many headings of any level, came before it
    section_id: str = ""

    @property
    def is_a_figure(self) -> bool:
        """It has no commands for loops and conditions, so nothing shows which of its lines always hold."""
        return self.role == Role.ALGORITHM and self.title.startswith("Figure")

    def read(self, located: Located, start: int, end: int) -> None:
        text, at = located.text, start
        for opening, first, last, after in formulas_in(text, start, end):
            is_displayed = opening[0] not in ("$", r"\(")
            self.after, at = self.after + text[at : opening.start()], after
            for pause in _INTERTEXT.finditer(text, first, last):
                self._add(located, first, pause.start(), is_displayed)
                self.read(located, *pause.span(1))
                first = pause.end()
            self._add(located, first, last, is_displayed)
        self.after += text[at:end]

    def _add(self, located: Located, start: int, end: int, is_displayed: bool) -> None:
        self.formulas.append(PaperFormula(located.text[start:end], is_displayed, self.after, located, start))
        self.after = ""

    @property
    def words(self) -> str:
        return " ".join([*(each.before for each in self.formulas), self.after])


def formulas_in(text: str, at: int, end: int) -> Iterator[tuple[re.Match[str], int, int, int]]:
    """The opening sign, the two ends of what it holds, and the end of the closing sign."""
    while opening := _OPENING.search(text, at, end):
        first = at = opening.end()
        name = opening["name"] or ""
        if not (closing := rf"\end{{{name}}}" if name else _CLOSINGS.get(opening[0])):
            continue
        if name.startswith(("alignat", "IEEE")) and (argument := _LAYOUT_ARGUMENT.match(text, first)):
            first = argument.end()
        depth = 0
        for sign in _IN_FORMULA.finditer(text, first, end):
            at = sign.end()
            if text.startswith(closing, sign.start()) and (depth <= 0 or closing != "$"):
                yield opening, first, sign.start(), (at := sign.start() + len(closing))
                break
            if sign[0].isspace() and closing == "$":  # a dollar sign in the prose
                at = first if depth <= 0 and "$" not in text[first:at] else at
                break
            depth += (sign[0] == "{") - (sign[0] == "}")
        else:  # never closed: the rest is kept, so that it is counted as not read
            yield opening, first, end, (at := end)
