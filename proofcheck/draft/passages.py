"""A paper's statements and proofs, each as formulas with the words around them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto

from .sources import Located

_DISPLAYS = "equation|align|alignat|flalign|gather|multline|eqnarray|displaymath|dmath|IEEEeqnarray"
_OPENING = re.compile(rf"\\begin\{{(?P<name>(?:{_DISPLAYS})\*?)\}}|\\\\|\\\$|\$\$|\$|\\\[|\\\(")
_CLOSINGS = {"$$": "$$", "$": "$", r"\[": r"\]", r"\(": r"\)"}
_IN_FORMULA = re.compile(r"\\end\{[^{}]{1,20}\}|\\.|\$|[{}]|\n\s*\n", re.DOTALL)
_LAYOUT_ARGUMENT = re.compile(r"\s*\{[^{}]*\}")

_SETTINGS = "assumption|assum|asm|ass|condition|cond|hypothesis|definition|defn|def|setting|notation|algorithm"
_RESULTS = "theorem|thm|lemma|lem|proposition|prop|corollary|cor|claim|fact|observation|conjecture|property"


class Role(Enum):
    RESULT = auto()
    SETTING = auto()  # an assumption or a definition
    PROOF = auto()
    TEXT = auto()


def role_of(title: str) -> Role | None:
    """The role that the title of an environment or a heading suggests."""
    word = title.lower().rstrip("*")
    if "proof" in word or word in ("pf", "prf"):
        return Role.PROOF
    for names, role in ((_SETTINGS, Role.SETTING), (_RESULTS, Role.RESULT)):
        if re.fullmatch(rf"(my|r|re|restated|named|custom|inner)?({names})s?", word):
            return role
    return None


def label_in(text: str) -> str:
    return found[1].strip() if (found := re.search(r"\\label\s*\{([^{}]+)\}", text)) else ""


@dataclass(frozen=True)
class PaperFormula:
    text: str
    where: str
    is_displayed: bool
    before: str = ""  # the words since the last formula


@dataclass(eq=False)
class Passage:
    role: Role
    where: str = ""
    title: str = ""
    label: str = ""
    formulas: list[PaperFormula] = field(default_factory=list)
    after: str = ""  # the words after the last formula
    proves: Passage | None = None

    def read(self, located: Located, start: int, end: int) -> None:
        text, at = located.text, start
        for opening, first, last, after in formulas_in(text, start, end):
            is_displayed = opening[0] not in ("$", r"\(")
            words, self.after, at = self.after + text[at : opening.start()], "", after
            self.formulas.append(PaperFormula(text[first:last], located.where(opening.start()), is_displayed, words))
        self.after += text[at:end]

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
