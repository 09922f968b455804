"""What the user adds to a paper, in PAPER.proofcheck.toml."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..errors import BadInput, nearest
from ..read.paths import SIDE_FILE
from .descriptions import subjects_of
from .facts import Fact
from .notation.chains import Chain
from .notation.cutting import chains_in
from .notation.shapes import Shape
from .notation.vocabulary import Declarations
from .side_sentences import facts_in, has_words
from .source.files import Folder, Located, TexToken, decoded
from .source.passages import PaperFormula

_SETS = {
    "int": "integers",
    "function": "functions",
    "factor": "factors",
    "power": "powers",
    "index": "iterates",
    "fixed": "fixed",
}
_SIGNS = {"positive": ">", "nonnegative": ">="}
_WORDS = (*Shape, *_SETS, *_SIGNS)
BLANK = "???"  # in a line that a question leaves to be filled in


@dataclass
class Additions:
    """For the paper, a result or a step."""

    assume: list[Chain] = field(default_factory=list)
    hints: list[Chain] = field(default_factory=list)
    uses: list[str] = field(default_factory=list)  # ids of facts that hold here
    is_confirmed: bool = False
    said: list[Fact] = field(default_factory=list)  # the hypotheses that have words
    proof: str = ""  # the section or the later result that proves this one

    @property
    def chains(self) -> list[Chain]:
        """Those of the hypotheses that have words."""
        return [each.clause.chain for each in self.said]


@dataclass
class SideFile:
    path: Path
    declared: Declarations = field(default_factory=Declarations)
    letters: list[str] = field(default_factory=list)
    signs: dict[str, str] = field(default_factory=dict)
    at: dict[str, Additions] = field(default_factory=dict)  # by id, and for the whole paper under ""
    skip: list[str] = field(default_factory=list)  # questions that are not to be asked again

    def about(self, id: str) -> list[Additions]:
        return [
            each
            for key, each in self.at.items()
            if key in ("", id) or id.startswith(f"{key}/") or f"/{key}/" in f"{id}/"
        ]

    def refuse_stale(self, what: str, given: Iterable[str], known: Iterable[str]) -> None:
        known = list(known)
        for each in set(given).difference(known):
            error = BadInput(f"the paper has no {what} '{each}'", f"the nearest is '{nearest(each, known or [''])}'")
            error.file = str(self.path)
            raise error


def side_path(paper: Path) -> Path:
    return paper.with_name(re.sub(r"(\.tar)?\.\w+$", "", paper.name) + SIDE_FILE)


def side_file_of(paper: Path) -> SideFile:
    side = SideFile(side_path(paper))
    try:
        if not (folder := Folder(side.path.parent)).has(side.path.name, str(side.path)):
            return side
        top = tomllib.loads(decoded(folder.read(side.path.name)))
        _check_keys(top, ("symbols", "assume", "uses", "skip", "at"))
        side.skip = _texts(top, "skip")
        for symbol, words in _table(top, "symbols").items():
            _declare(side, symbol, _texts({symbol: words}, symbol))
        side.at = {"": _additions(side, {key: top.get(key, []) for key in ("assume", "uses")})}
        if "" in _table(top, "at"):
            raise BadInput('[at.""] names no result', "put what holds in the whole paper at the top of the file")
        side.at |= {id: _additions(side, _table(top["at"], id)) for id in _table(top, "at")}
    except (OSError, ValueError, BadInput) as cause:
        error = (
            cause
            if isinstance(cause, BadInput)
            else BadInput(f"the side file cannot be read: {cause}", "put LaTeX in single quotes")
        )
        error.file = str(side.path)
        raise error from None
    return side


def _declare(side: SideFile, symbol: str, words: Sequence[str]) -> None:
    named = [each.text for chain in _chains(side, symbol) for each in subjects_of(chain)]
    side.letters.append(letter := symbol if re.fullmatch(r"\w+", symbol) or not named else named[0])
    for word in words:
        if word not in _WORDS:
            raise BadInput(f"unknown word '{word}' for {symbol}", f"the words are {', '.join(_WORDS)}")
        if word in _SETS:
            getattr(side.declared, _SETS[word]).add(letter)
        elif word in _SIGNS:
            side.signs[letter] = _SIGNS[word]
        if word in (*Shape, *_SIGNS):
            side.declared.shapes[letter] = Shape.NUMBER if word in _SIGNS else Shape(word)


def _additions(side: SideFile, table: Mapping[str, Any]) -> Additions:
    _check_keys(table, ("assume", "hints", "uses", "confirmed", "proof"))
    if not isinstance(proof := table.get("proof", ""), str):
        raise BadInput("`proof` must be one label", 'write proof = "sec:appendix"')
    if not isinstance(is_confirmed := table.get("confirmed", False), bool):
        raise BadInput("`confirmed` must be true or false", "write confirmed = true")
    assumed = _texts(table, "assume")
    for text in (each for each in assumed if BLANK in each):
        raise BadInput(f"this line is not filled in: {text}", f"put what the paper says in place of {BLANK}")
    assume = [each for text in assumed if not has_words(text) for each in _relations(side, text)]
    said = [each for text in assumed if has_words(text) for each in facts_in(text, side.path.name)]
    hints = [each for text in _texts(table, "hints") for each in _relations(side, text)]
    return Additions(assume, hints, _texts(table, "uses"), is_confirmed, said, proof)


def _chains(side: SideFile, text: str) -> list[Chain]:
    text = text.strip().strip("$")
    return chains_in(PaperFormula(text, False, "", Located([TexToken(text, f"{side.path.name}:1")]), 0))


def _relations(side: SideFile, text: str) -> list[Chain]:
    chains = _chains(side, text)
    if not text.strip().startswith("$") or not chains or any(each.problem or not each.signs for each in chains):
        raise BadInput(f"this is no relation in LaTeX: {text}", r"write it as in '$\eta \le 1/L$'")
    return chains


def _check_keys(table: Mapping[str, Any], known: Sequence[str]) -> None:
    for key in table.keys() - set(known):
        raise BadInput(f"unknown key `{key}`", f"the keys here are {', '.join(known)}")


def _table(table: Mapping[str, Any], key: str) -> Mapping[str, Any]:
    if not isinstance(value := table.get(key, {}), dict):
        raise BadInput(f"`{key}` must be a table", 'write [symbols], or [at."label"]')
    return value


def _texts(table: Mapping[str, Any], key: str) -> list[str]:
    texts = value if isinstance(value := table.get(key, []), list) else [value]
    if not all(isinstance(each, str) for each in texts):
        raise BadInput(f"`{key}` must be text, or a list of texts")
    return texts
