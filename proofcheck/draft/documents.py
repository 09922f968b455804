"""Where the statements and proofs of a LaTeX or Markdown paper begin and end."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from pathlib import Path

from ..read.latex.lexer import plain_text
from .expansion import Expansion
from .passages import Passage, Role, label_in, role_of
from .sources import Located, PaperFiles, TexToken

_GROUP = r"(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\}){0,300}"
_TEX_MARK = re.compile(
    r"\\(?P<side>begin|end)\{(?P<name>[^{}]{1,40})\}"
    rf"|\\(?P<level>(?:sub){{0,2}}section|chapter|paragraph)\*?\s*(?:\[[^\]]{{0,200}}\])?\s*\{{(?P<heading>{_GROUP})\}}"
)
_OPTION = re.compile(r"\s*\[((?:[^\[\]{}]|\{[^{}]*\}|\[[^\[\]]*\]){0,300})\]")
_TITLE = re.compile(rf"\\(?:icml)?title\s*(?:\[[^\]]{{0,200}}\])?\{{({_GROUP})\}}")
_RESTATED = re.compile(r"\s*\{(\w+)\}\s*\{\w+\}")
_ARGUMENT = re.compile(rf"\s*\{{{_GROUP}\}}")
_REFERENCE = re.compile(r"\\\w{0,6}ref\*?\{([^{}]+)\}")
_SKIPPED = ("figure", "table", "tikzpicture", "thebibliography", "abstract", "wrapfigure", "tabular")
_REMARKS = re.compile("remark|example|note|question|problem|exercise", re.IGNORECASE)

_MARKDOWN_MARK = re.compile(
    r"^[ \t>#*_-]{0,40}(?:(?P<proof>Proof)\b(?: of (?P<of>[A-Z][a-z]+ +[A-Z\d.]*\d))?[.:*_ ]*"
    r"|(?P<title>Theorem|Lemma|Proposition|Corollary|Claim|Fact|Assumption|Definition|Remark)"
    r"(?: +(?P<number>(?:[A-Z]\.?)?\d+(?:\.\d+)*))?[*_ ]{0,9}(?:\([^()\n]*\))?(?:[.:*_]+(?=\s)|[ \t]*$)[*_]*)"
    r"|^(?P<heading>#+ .*|(?:\d+|[A-Z])(?:\.\d+)* +[A-Z][A-Za-z -]{3,80}$)|(?P<qed>[□∎■◻]|\$\\(?:black)?square\$)",
    re.MULTILINE,
)
_NOT_PROSE = re.compile(r"^(```|~~~).*?(?:^\1|\Z)|<!--.*?(?:-->|\Z)|`[^`\n]*`", re.MULTILINE | re.DOTALL)
# A statement has no end in Markdown. It goes on over a blank line only before a display or within a sentence.
_PARAGRAPH_END = re.compile(r"\.[*_ ]{0,9}(?:\$\$)?[ \t]*\n\s*\n(?=[A-Z])(?!Then|Moreover|Further|In particular|If )")


@dataclass
class Document:
    title: str = ""
    passages: list[Passage] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    _results: dict[str, Passage] = field(default_factory=dict)  # by label, and the latest under ""

    def begin(self, role: Role, where: str = "", title: str = "", proved: str = "") -> Passage:
        """For a proof, `proved` is the label of its result, or "" for the latest result."""
        passage = Passage(role, where, title, proves=self._results.get(proved) if role == Role.PROOF else None)
        self.passages.append(passage)
        self.label(passage, "")
        return passage

    def label(self, passage: Passage, label: str) -> None:
        passage.label = label
        if passage.role == Role.RESULT:
            self._results[label] = passage


def read_tex(path: Path) -> Document:
    return _TexReader(Expansion(path)).document


class _TexReader:
    def __init__(self, expansion: Expansion) -> None:
        self._located, self._text, self._titles = expansion.located, expansion.located.text, expansion.titles
        title = _TITLE.search(self._text)
        self.document = Document(plain_text(title[1].replace("\\\\", " ")) if title else "", missing=expansion.missing)
        self._inside = [("", self.document.begin(Role.TEXT))]  # the section, then each open environment by its name
        self._proved = ""  # the label that a heading such as "Proof of ..." cites
        self._at = max(0, self._text.find(r"\begin{document}"))
        end = len(self._text) if (end := self._text.find(r"\end{document}", self._at)) < 0 else end
        for mark in _TEX_MARK.finditer(self._text, self._at, end):
            if mark.start() >= self._at:
                self._take(mark)
        self._read_to(end, end)

    def _read_to(self, end: int, resume: int) -> None:
        self._inside[-1][1].read(self._located, self._at, end)
        self._at = resume

    def _take(self, mark: re.Match[str]) -> None:
        name, where = mark["name"] or "", self._located.where(mark.start())
        if mark["level"]:
            is_proof = "proof" in mark["heading"].lower()
            if len(self._inside) == 1 and (is_proof or mark["level"] != "paragraph"):
                self._read_to(*mark.span())
                self._proved = _cited(mark["heading"]) if is_proof else ""
                role = Role.PROOF if self._proved else Role.TEXT
                self._inside = [("", self.document.begin(role, where, proved=self._proved))]
        elif (own := self._role(name)) or name.rstrip("*") in _SKIPPED:
            self._read_to(*mark.span())
            if mark["side"] == "end":
                self._close(name)
            else:
                self._inside.append((name, self._open(name, own, where) if own else Passage(Role.TEXT)))

    def _role(self, name: str) -> Role | None:
        title = self._titles.get(name)
        role = Role.RESULT if name.startswith("restatable") else role_of(title or name)
        return role or (Role.RESULT if title and not _REMARKS.search(title) else None)

    def _consume(self, pattern: re.Pattern[str]) -> str:
        """The pattern's first group, if it comes next."""
        if not (found := pattern.match(self._text, self._at, self._at + 1000)):
            return ""
        self._at = found.end()
        return found[1]

    def _open(self, name: str, role: Role, where: str) -> Passage:
        words = self._consume(_OPTION)
        kind = (name.startswith("restatable") and self._consume(_RESTATED)) or name
        title = self._titles.get(kind, kind)
        role = role_of(title) or role
        head = plain_text(title).rstrip("*").capitalize() + (f" ({plain_text(words)})" if words else "")
        argument = _ARGUMENT.match(self._text, self._at, self._at + 400) if name != "proof" else None
        proved = _cited(words + (argument[0] if argument else "")) or self._proved
        self._proved = "" if role == Role.RESULT else self._proved
        return self.document.begin(role, where, head, proved)

    def _close(self, name: str) -> None:
        if self._inside[-1][0] == name:
            closed = self._inside.pop()[1]
            self.document.label(closed, label_in(closed.words))
        if len(self._inside) == 1 and self._inside[0][1].role == Role.TEXT:
            self._inside = [("", self.document.begin(Role.TEXT))]


def _cited(words: str) -> str:
    return found[1].strip() if (found := _REFERENCE.search(words)) else ""


def read_markdown(path: Path) -> Document:
    text = _NOT_PROSE.sub(lambda code: "\n" * code[0].count("\n"), PaperFiles(path).text(path))
    text = re.sub(r"^[ \t]*>", " ", text, flags=re.MULTILINE)
    located = Located(TexToken(f"{each}\n", f"{path.name}:{k}") for k, each in enumerate(text.split("\n"), 1))
    text, title = located.text, re.match(r"\s*# +(.*)", text)
    document = Document(title[1].strip() if title else "")
    passage, at = document.begin(Role.TEXT), 0
    for mark in [*_MARKDOWN_MARK.finditer(text), None]:
        end = mark.start() if mark else len(text)
        if passage.role in (Role.RESULT, Role.SETTING) and (pause := _PARAGRAPH_END.search(text, at, end)):
            passage.read(located, at, pause.end())
            passage, at = document.begin(Role.TEXT), pause.end()
        passage.read(located, at, end)
        if mark:
            at, head = mark.end(), " ".join(filter(None, (mark["title"], mark["number"])))
            role = role_of(mark["proof"] or mark["title"] or "") or Role.TEXT
            passage = document.begin(role, located.where(mark.end() - 1), head, _slug(mark["of"] or ""))
            document.label(passage, _slug(head) if mark["number"] else "")
    return document


def _slug(title: str) -> str:
    return "-".join(title.lower().split())
