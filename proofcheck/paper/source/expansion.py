"""A paper as one text: its files put together, its macros expanded, and what it does not print left out."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator

from ...read.latex import spellings
from .files import Located, PaperFiles, TexToken, bad_at
from .macros import DEFINERS, OPAQUE, Macro, defined, parameters
from .stream import END_OF_FILE, Stream, spelled

MAX_MACRO_DEPTH = 100
MAX_EXPANDED_TOKENS = 500_000

_INPUTS = (r"\input", r"\include", r"\subfile", r"\InputIfFileExists")
_IMPORTS = (r"\import", r"\subimport", r"\inputfrom", r"\subinputfrom", r"\includefrom", r"\subincludefrom")
# A paper that redefines one of these changes only how it looks.
_KEPT = (r"\begin", r"\end", r"\label", r"\ref", r"\section", r"\subsection", r"\left", r"\right", *spellings.STACKS)
_STANDARD = {*spellings.FONTS, *spellings.FONT_SWITCHES, *spellings.TOKENS, *spellings.IGNORED, *spellings.SIZES}
_STANDARD |= {*spellings.ACCENT_COMMANDS, *spellings.FRACTIONS, *spellings.BRACES, *spellings.CITATIONS, r"\sqrt"}
_CONDITIONALS = re.compile(r"\\if(x|num|dim|odd|[mvh]mode|cat|case|defined|csname|inner|void|pdf|)")
_ARITIES = {
    **dict.fromkeys((*spellings.FONTS, *spellings.ACCENT_COMMANDS, *spellings.BRACES, r"\sqrt", r"\norm", r"\abs"), 1),
    **dict.fromkeys((*spellings.FRACTIONS, *spellings.STACKS), 2),
}


class Expansion:
    def __init__(self, files: PaperFiles, main: str) -> None:
        self.titles: dict[str, str] = {}  # of the theorem-like environments that the paper sets up
        self.missing: list[str] = []
        self._files, self._stream = files, Stream()
        self._macros: dict[str, Macro] = {}
        self._undo: list[dict[str, Macro | None]] = [{}]  # for each open group
        self._switches = {r"\iftrue": True, r"\iffalse": False}
        self._branches: list[bool] = []  # whether the outcome of each open conditional is known
        self._open: list[str] = []
        self._folders = [""]  # for each open file, where its own inputs are looked for first
        self._packages: set[str] = set()
        self._expanded = 0
        self._has_begun = False  # a subfile has a document environment of its own
        self._enter(main, main)
        self.located = Located(self._printed())

    def _printed(self) -> Iterator[TexToken]:
        while self._stream:
            token = self._stream.pop()
            text, is_in_package = token.text, self._open[-1] in self._packages
            if text in self._macros and not token.is_final:
                if not is_in_package:  # whose code is only searched for definitions
                    self._expand(token, self._macros[text])
                continue
            if text in ("{", "}"):
                self._group(is_opening=text == "{")
            printed = self._command(token) if text[0] == "\\" else token
            if printed and not is_in_package:
                yield printed

    def _command(self, token: TexToken) -> TexToken | None:
        """Carries out the command, and gives the token to print, if any."""
        text, stream = token.text, self._stream
        if text in DEFINERS:
            self._define(*defined(text, stream, self._macros), is_global=text == r"\gdef")
        elif text in (r"\begin", r"\end"):
            return self._environment(token, spelled(stream.argument()))
        elif text in (r"\newenvironment", r"\renewenvironment"):
            stream.skip("*")
            name, defaults = spelled(stream.argument()), parameters(stream)
            opening, closing = stream.argument(), stream.argument()
            if any(re.fullmatch(r"align\w*|equation|gather|eqnarray|multline|\\\[", each.text) for each in opening):
                self._define(rf"\begin{{{name}}}", Macro(opening, defaults))
                self._define(rf"\end{{{name}}}", Macro(closing))
        elif text in (r"\newtheorem", r"\spnewtheorem", r"\declaretheorem"):
            stream.skip("*")
            options, name = spelled(stream.optional() or []), spelled(stream.argument())
            options += spelled(stream.optional() or [])
            title = re.search(r"(?:name|title)\s*=\s*\{?(\w+)|$", options) if text == r"\declaretheorem" else None
            self.titles[name] = (title[1] or name) if title else spelled(stream.argument())
        elif text == r"\@ifstar":
            starred, plain = stream.argument(), stream.argument()
            stream.push(starred if stream.skip("*") else plain)
        elif not (self._file(token) or self._conditional(text)):
            self._brace_arguments(token)
            return token
        return None

    def _expand(self, call: TexToken, macro: Macro) -> None:
        tokens = macro.expanded(call, self._stream)
        self._expanded += len(tokens)
        if call.depth >= MAX_MACRO_DEPTH:
            raise bad_at(call.where, f"the macro {call.text} recurses", "mend its definition, or write it out")
        if self._expanded > MAX_EXPANDED_TOKENS:
            problem = f"the macros expand to more than {MAX_EXPANDED_TOKENS:,} tokens, the last of them {call.text}"
            raise bad_at(call.where, problem, "look for one that recurses or repeats itself")
        self._stream.push(tokens)

    def _brace_arguments(self, command: TexToken) -> None:
        """In \\frac\\a\\b each macro is one argument, however long its text."""
        if (arity := _ARITIES.get(command.text, 0)) and self._stream.ahead not in ("[", "*"):
            taken: list[TexToken] = []
            for _ in range(arity):
                ahead = self._stream.ahead
                if ahead == "{" or (ahead in self._macros and not self._macros[ahead].defaults) or ahead.isalnum():
                    taken += [command._replace(text="{"), *self._stream.argument(), command._replace(text="}")]
                elif ahead[:1] == "\\" and ahead not in self._macros and ahead not in _ARITIES:
                    taken += self._stream.argument()
            self._expanded += len(taken) // 10  # nested commands are read again at each level
            if self._expanded > MAX_EXPANDED_TOKENS:
                raise bad_at(command.where, "commands are nested too deep", "check that the braces match")
            self._stream.push(taken)

    def _define(self, name: str, macro: Macro, is_global: bool = False) -> None:
        if name in _STANDARD and macro.body[:1] and macro.body[0].text == OPAQUE:
            return
        if not is_global:
            self._undo[-1].setdefault(name, self._macros.get(name))
        if name[:1] == "\\" and name not in _KEPT:
            self._macros[name] = macro

    def _group(self, is_opening: bool) -> None:
        if is_opening:
            self._undo.append({})
        elif len(self._undo) > 1:
            for name, before in self._undo.pop().items():
                self._macros.pop(name, None)
                if before:
                    self._macros[name] = before

    def _environment(self, token: TexToken, name: str) -> TexToken | None:
        whole = token._replace(text=f"{token.text}{{{name}}}")
        if macro := self._macros.get(whole.text):
            self._expand(whole, macro)
            return None
        if name == "document":
            is_of_a_part = len(self._open) > 1 and (self._has_begun or token.text == r"\end")
            self._has_begun = True
            return None if is_of_a_part else whole
        self._group(is_opening=token.text == r"\begin")
        return whole

    def _file(self, token: TexToken) -> bool:
        text, stream = token.text, self._stream
        if text == END_OF_FILE:
            self._open.pop()
            self._folders.pop()
        elif text == r"\endinput":
            while stream.ahead != END_OF_FILE:
                stream.pop()
        elif text in (*_INPUTS, *_IMPORTS):
            self._input(token)
        elif text in (r"\usepackage", r"\RequirePackage"):
            stream.optional()
            for name in spelled(stream.argument()).split(",")[::-1]:
                is_local = not name.strip().startswith(("..", "/"))
                path = self._files.find([f"{name.strip()}.sty"], token.where) if is_local else None
                if path and path not in self._packages:
                    self._packages.add(path)
                    self._enter(path, token.where)
        else:
            return False
        return True

    def _input(self, command: TexToken) -> None:
        text, folder = command.text, self._folders[-1]
        if text in _IMPORTS:
            self._stream.skip("*")
            folder = posixpath.join(folder if text.startswith(r"\sub") else "", self._file_name())
        name = self._file_name()
        candidates = (posixpath.join(each, name + suffix) for each in (folder, "") for suffix in (".tex", ""))
        path = self._files.find(candidates, command.where)
        if text == r"\InputIfFileExists":
            before, otherwise = self._stream.argument(), self._stream.argument()
            if path:
                self._enter(path, command.where, folder)
            self._stream.push(before if path else otherwise)
        elif path:
            self._enter(path, command.where, posixpath.dirname(path) if text == r"\subfile" else folder)
        else:
            self.missing.append(f"{command.where}: {name} was not found")

    def _file_name(self) -> str:
        tokens = self._stream.argument() if self._stream.ahead == "{" else self._stream.word()
        bodies = (self._macros[each.text].body if each.text in self._macros else [each] for each in tokens)
        return "".join(spelled(each) or " " for each in bodies).strip(' "')

    def _enter(self, path: str, where: str, folder: str | None = None) -> None:
        if path in self._open:
            circle = " → ".join([*self._open[self._open.index(path) :], path])
            raise bad_at(where, rf"\input goes round in a loop: {circle}", "remove one of them")
        self._stream.push([*self._files.tokens(path), TexToken(END_OF_FILE, where)])
        self._open.append(path)
        self._folders.append(self._folders[-1] if folder is None else folder)

    def _conditional(self, text: str) -> bool:
        """Where the outcome is not known, both branches are kept."""
        switch = re.fullmatch(r"\\(.+)(true|false)", text)
        if text == r"\newif":
            self._switches[spelled(self._stream.argument())] = False
        elif text in self._switches:
            if self._switches[text] or self._skip_branch() == r"\else":
                self._branches.append(True)
        elif switch and rf"\if{switch[1]}" in self._switches:
            self._switches[rf"\if{switch[1]}"] = switch[2] == "true"
        elif _CONDITIONALS.fullmatch(text):
            self._branches.append(False)
        elif text == r"\else" and self._branches[-1:] == [True]:
            self._skip_branch()
            self._branches.pop()
        elif text == r"\fi":
            del self._branches[-1:]
        else:
            return False
        return True

    def _skip_branch(self) -> str:
        depth = 0
        while self._stream and self._stream.ahead != END_OF_FILE:
            text = self._stream.pop().text
            if not depth and text in (r"\else", r"\fi"):
                return text
            depth += bool(text in self._switches or _CONDITIONALS.fullmatch(text)) - (text == r"\fi")
        return ""
