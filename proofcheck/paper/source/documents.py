"""Where the statements and proofs of a LaTeX or Markdown paper begin and end."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from ...read.latex.lexer import plain_text
from .archives import MARKDOWN, opened
from .expansion import Expansion
from .files import Located, PaperFiles, TexToken, decoded
from .passages import Passage, Role, label_in, role_of

_GROUP = r"(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\}){0,300}"
_TEX_MARK = re.compile(
    r"\\(?P<side>begin|end)\{(?P<name>[^{}]{1,40})\}"
    rf"|\\(?P<level>(?:sub){{0,2}}section|chapter|paragraph)\*?\s*(?:\[[^\]]{{0,200}}\])?\s*\{{(?P<heading>{_GROUP})\}}"
    r"|\\(?P<again>[a-zA-Z]+)\*"
)
_OPTION = re.compile(rf"\s*\[((?:[^\[\]{{}}]|\{{{_GROUP}\}}|\[[^\[\]]*\]){{0,300}})\]")
_TITLE = re.compile(rf"\\(?:icml)?title\s*(?:\[[^\]]{{0,200}}\])?\{{({_GROUP})\}}")
_RESTATED = re.compile(r"\s*\{(\w+)\}(?=\s*\{\w+\})")
_COMMAND_NAME = re.compile(r"\s*\{(\w+)\}")
_ARGUMENT = re.compile(rf"\s*\{{{_GROUP}\}}")
REFERENCE = re.compile(r"\\(?!href)\w{0,12}ref\*?\s*\{([^{}]+)\}")
_STYLE = r"par|noindent|text(?:bf|it|sc)|emph|bf|it|underline|\w+skip|newline"
# It gives nothing back, or a run of blank lines would be cut in every way.
_MARKUP = rf"(?:\\(?:{_STYLE})\b|\\(?:[hv]space\*?|label)\{{[^{{}}]*\}}|\W)*+"
_TURNING = r"we|can|are|will|now|in|a|to|the|turn|ready|position|proceed|able|give|present|complete|finish|with|return"
_PROVING = (
    r"proof (?:of|to|for)|доказательство"
    rf"|[^.!?]*?\b(?:now|next|finally|ready|let us|it remains),?(?:\s+(?:{_TURNING}))*\s+(?:prove|proof of)"
)
# "It is like the proof of Theorem 1" and "we will use it to prove Theorem 1" announce nothing.
_ANNOUNCED = re.compile(
    rf"(?:^|[.!?](?=\s)|\n[^\S\n]*\n){_MARKUP}(?:{_PROVING})(?:\s+the)?[\s~]*(?:\w+\.?[\s~]*){{0,2}}"
    rf"(?!\\eqref){REFERENCE.pattern}{_MARKUP}$",
    re.IGNORECASE,
)
_LONGEST_ANNOUNCEMENT = 300  # characters
_SKIPPED = ("figure", "table", "tikzpicture", "thebibliography", "abstract", "wrapfigure", "tabular")
_DISPLAY = re.compile(r"\\begin\{(?:equation|align|gather|eqnarray)|(?<!\\)\\\[|\$\$")
_PICTURE = re.compile(r"\\includegraphics|\\begin\{(?:tikz|tabular|picture|sub|algo)")
_LONGEST_FIGURE = 5000  # characters
_LABEL = re.compile(r"\s*\\label\s*\{([^{}]+)\}")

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
    main: str = ""
    files: dict[str, bytes] = field(default_factory=dict)  # by their names in the main one's folder
    _results: dict[str, Passage] = field(default_factory=dict)  # by label, and the latest under ""
    _section: tuple[int, int] = (0, 0)
    _section_id: str = "text"

    @cached_property
    def texts(self) -> dict[str, str]:
        return {name: decoded(data) for name, data in self.files.items()}

    def start_section(self, id: str, is_major: bool) -> None:
        self._section, self._section_id = (self._section[0] + is_major, self._section[1] + 1), id or "text"

    def begin(self, role: Role, where: str = "", title: str = "", proved: str = "") -> Passage:
        """For a proof, `proved` is the label of its result, or "" for the latest result."""
        passage = Passage(role, where, title, proves=self._results.get(proved) if role == Role.PROOF else None)
        passage.section, passage.section_id = self._section, self._section_id
        self.passages.append(passage)
        self.label(passage, "")
        return passage

    def restate(self, result: Passage) -> None:
        """The next proof is of this result."""
        if result.role == Role.RESULT:
            self._results[""] = result

    def label(self, passage: Passage, label: str) -> None:
        passage.label = label
        if passage.role == Role.RESULT:
            self._results[label] = passage


def read_document(path: Path) -> Document:
    files, main = opened(path)
    found = _markdown(files, main) if main.lower().endswith(MARKDOWN) else _TexReader(Expansion(files, main)).document
    found.main, found.files = main, files.contents
    return found


class _TexReader:
    def __init__(self, expansion: Expansion) -> None:
        self._located, self._text, self._titles = expansion.located, expansion.located.text, expansion.titles
        title = _TITLE.search(self._text)
        self.document = Document(plain_text(title[1].replace("\\\\", " ")) if title else "", missing=expansion.missing)
        self._inside = [("", self.document.begin(Role.TEXT))]  # the section, then each open environment by its name
        self._restatable: dict[str, Passage] = {}  # by the command that prints it again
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
        if mark["again"]:
            if result := self._restatable.get(mark["again"]):
                self.document.restate(result)
                self._proved = ""
        elif mark["level"]:
            is_proof = bool(re.search("proof|доказательство", mark["heading"].lower()))
            if len(self._inside) == 1 and (is_proof or mark["level"] != "paragraph"):
                self._read_to(*mark.span())
                self._proved = _cited(mark["heading"]) if is_proof else ""
                if mark["level"] != "paragraph":
                    id = self._consume(_LABEL) or slug(plain_text(mark["heading"]))
                    self.document.start_section(id, is_major=mark["level"] in ("chapter", "section"))
                role = Role.PROOF if self._proved else Role.TEXT
                self._inside = [("", self.document.begin(role, where, proved=self._proved))]
        elif (own := self._role(name) or self._role_of_figure(mark)) or name.rstrip("*") in _SKIPPED:
            self._read_to(*mark.span())
            if mark["side"] == "end":
                self._close(name)
            else:
                self._inside.append((name, self._open(name, own, where) if own else Passage(Role.TEXT)))

    def _role(self, name: str) -> Role | None:
        title = self._titles.get(name)
        role = Role.RESULT if name.startswith("restatable") else role_of(title or name) or role_of(name)
        if name == "algorithmic" and self._inside[-1][1].role == Role.ALGORITHM:
            return None
        return role or (Role.RESULT if title else None)

    def _role_of_figure(self, mark: re.Match[str]) -> Role | None:
        """A figure with a display and no picture sets out a method."""
        if mark["side"] != "begin" or mark["name"].rstrip("*") != "figure":
            return None
        body = self._text[mark.end() : mark.end() + _LONGEST_FIGURE].partition(r"\end{figure")[0]
        return Role.ALGORITHM if _DISPLAY.search(body) and not _PICTURE.search(body) else None

    def _consume(self, pattern: re.Pattern[str]) -> str:
        """The pattern's first group, if it comes next."""
        if not (found := pattern.match(self._text, self._at, self._at + 1000)):
            return ""
        self._at = found.end()
        return found[1]

    def _open(self, name: str, role: Role, where: str) -> Passage:
        words = self._consume(_OPTION)
        kind = (name.startswith("restatable") and self._consume(_RESTATED)) or name
        command = self._consume(_COMMAND_NAME) if kind != name else ""
        title = self._titles.get(kind, kind)
        role = role_of(title) or role_of(kind) or role
        head = plain_text(title).rstrip("*").capitalize() + (f" ({plain_text(words)})" if words else "")
        argument = _ARGUMENT.match(self._text, self._at, self._at + 400) if name != "proof" else None
        proved = _cited(words + (argument[0] if argument else "")) or self._announced() or self._proved
        self._proved = "" if role == Role.RESULT else self._proved
        passage = self.document.begin(role, where, head, proved)
        passage.restates = _cited(words) if role == Role.RESULT and _says_it_restates(words) else ""
        self._restatable |= {command: passage} if command else {}
        return passage

    def _announced(self) -> str:
        """The label in words such as "Proof of Theorem 1:" with which the text so far ends."""
        words = self._inside[-1][1].after
        found = _ANNOUNCED.search(words, max(0, len(words) - _LONGEST_ANNOUNCEMENT))
        return _cited(found[0]) if found else ""

    def _close(self, name: str) -> None:
        if self._inside[-1][0] == name:
            closed = self._inside.pop()[1]
            self.document.label(closed, label_in(closed.words))
        if len(self._inside) == 1 and self._inside[0][1].role == Role.TEXT:
            self._inside = [("", self.document.begin(Role.TEXT))]


def _says_it_restates(title: str) -> bool:
    """As "Theorem 1" and "Formal version of Theorem 1" do, and "Extension of Theorem 1" does not."""
    words = REFERENCE.sub(" ", title).lower()
    is_plain = re.fullmatch(r"\W*(?:theorem|thm|lemma|proposition|prop|corollary|лемма|теорема)?\W*", words)
    return bool(is_plain or re.search(r"re-?stat|repeat|formal|\b(?:full|detailed|complete|precise)\b|\bmain\b", words))


def _cited(words: str) -> str:
    return found[1].strip() if (found := REFERENCE.search(words)) else ""


def _markdown(files: PaperFiles, name: str) -> Document:
    text = _NOT_PROSE.sub(lambda code: "\n" * code[0].count("\n"), files.text(name))
    text = re.sub(r"^[ \t]*>", " ", text, flags=re.MULTILINE)
    located = Located(TexToken(f"{each}\n", f"{name}:{k}") for k, each in enumerate(text.split("\n"), 1))
    text, title = located.text, re.match(r"\s*# +(.*)", text)
    document = Document(title[1].strip() if title else "")
    passage, at = document.begin(Role.TEXT), 0
    for mark in [*_MARKDOWN_MARK.finditer(text), None]:
        end = mark.start() if mark else len(text)
        if passage.role in (Role.RESULT, Role.ASSUMPTION, Role.DEFINITION, Role.ASIDE) and (
            pause := _PARAGRAPH_END.search(text, at, end)
        ):
            passage.read(located, at, pause.end())
            passage, at = document.begin(Role.TEXT), pause.end()
        passage.read(located, at, end)
        if mark:
            at, head = mark.end(), " ".join(filter(None, (mark["title"], mark["number"])))
            if mark["heading"]:
                document.start_section(slug(mark["heading"]), is_major=not mark["heading"].startswith("###"))
            role = role_of(mark["proof"] or mark["title"] or "") or Role.TEXT
            passage = document.begin(role, located.where(mark.end() - 1), head, slug(mark["of"] or ""))
            document.label(passage, slug(head) if mark["number"] else "")
    return document


def slug(title: str) -> str:
    return "-".join(re.findall(r"\w+(?:\.\w+)*", title.lower())[:6])
