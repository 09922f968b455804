"""TOML claim files."""

from __future__ import annotations

import re
import tomllib
import unicodedata
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..claims.claim import Claim
from ..claims.premises import Location
from ..errors import BadInput, Place, nearest
from .unknown_functions import with_deduction
from .written import are_texts, written_claim

MAX_FILE_BYTES = 10_000_000

_HEADER = re.compile(r"\s*\[\[\s*claim\s*\]\]")
_SHARED_KEYS = ("declare", "define", "assume")
_CLAIM_KEYS = (
    "id",
    *_SHARED_KEYS,
    "show",
    "hints",
    "constants",
    "source",
    "note",
    "proof",
    "uses",
    "ours",
    "repairs",
    "untested",
    "confirmed",
    "setting",
)


def read_claim_file(path: Path) -> list[Claim]:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise BadInput(f"the file is larger than {MAX_FILE_BYTES // 10**6} MB", "split it into several files")
    try:
        top = tomllib.loads(text := path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError:
        raise BadInput("the file is not UTF-8 text", "save it with the encoding UTF-8") from None
    except (ValueError, RecursionError) as error:
        raise _not_toml(text, str(error)) from None
    if top.keys() & {"id", "show"}:
        raise BadInput("a claim's keys stand at the top of the file", "put a line [[claim]] before each claim")
    _check_keys(top, ("claim", "paper", "setting", *_SHARED_KEYS))
    tables = top.get("claim", [])
    if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise BadInput("`claim` must be a list of tables", "start each claim with [[claim]], in double brackets")
    settings = _settings(top)
    lines = dict(enumerate((k for k, each in enumerate(text.split("\n"), 1) if _HEADER.match(each)), 1))
    paper, claims = _text(top, "paper", ""), []
    for number, table in enumerate(tables, 1):
        try:
            if (id := _text(table, "setting", "")) not in settings:
                raise BadInput(f"there is no setting '{id}'", f"the nearest is '{nearest(id, settings)}'")
            claims.append(claim := _claim(table, top, settings[id]))
            at, is_confirmed = Location(str(path), lines.get(number, 1)), _flag(table, "confirmed", True)
            claim._origin = replace(claim._origin, paper=paper, is_confirmed=is_confirmed, written_at=at)
            declared = {**_declarations(top), **_declarations(settings[id]), **_declarations(table)}
            tabulated = {name for name, type in declared.items() if "->" in type}
            opaque = _declarations(settings[id], "opaque")
            claim._parts = tuple(with_deduction(e, tabulated, opaque, claim._origin.is_confirmed) for e in claim._parts)
        except BadInput as error:
            error.claim = str(table.get("id", f"number {number}"))
            raise
    return claims


def _settings(top: Mapping[str, Any]) -> dict[str, Mapping[str, Any]]:
    """What several claims share, by its id."""
    found: dict[str, Mapping[str, Any]] = {"": {}}
    for table in _listed(top, "setting"):
        if not isinstance(table, dict) or _text(table, "id") in found:
            raise BadInput("each setting must be a table with an id of its own", "start it with [[setting]]")
        _check_keys(table, ("id", "opaque", *_SHARED_KEYS))
        found[table["id"]] = table
    return found


def _not_toml(text: str, problem: str) -> BadInput:
    hint = """formulas go in straight quotes, and LaTeX in single ones, as in show = '$x \\le 1$'"""
    if not (at := re.search(r" \(at line (\d+), column (\d+)\)$", problem)):
        return BadInput(f"this is not valid TOML: {problem}", hint)
    line, column = text.split("\n")[int(at[1]) - 1], int(at[2]) - 1
    if not (found := line[column : column + 1]).isascii():
        hint = f"this character is a {unicodedata.name(found, 'stray sign').lower()}; {hint}"
    problem = f"line {at[1]} is not valid TOML: {problem[: at.start()]}"
    return BadInput(problem, hint, place=Place(line, column, column + 1))


def _claim(table: Mapping[str, Any], top: Mapping[str, Any], setting: Mapping[str, Any]) -> Claim:
    _check_keys(table, _CLAIM_KEYS)
    id = _text(table, "id")
    about: dict[str, Any] = {
        "source": _text(table, "source", ""),
        "note": _text(table, "note", ""),
        "ours": _flag(table, "ours", False),
        "repairs": _texts(table, "repairs", "ids"),
        "proof": _texts(table, "proof", "ids"),
        "untested": _text(table, "untested", ""),
        "constants": _texts(table, "constants", "names") if "constants" in table else None,
    }
    if about["untested"] and "show" not in table:
        return Claim(id, **about)
    formulas = (
        _text(table, "show"),
        {**_declarations(top), **_declarations(setting), **_declarations(table)},
        [*_texts(top, "define"), *_texts(setting, "define"), *_texts(table, "define")],
        [_hypotheses(top), _hypotheses(setting), _hypotheses(table)],
    )
    try:
        return written_claim(id, *formulas, hints=_listed(table, "hints"), uses=_listed(table, "uses"), **about)
    except BadInput as error:  # the file's other claims are still read
        claim = Claim(id, **{**about, "proof": (), "untested": f"it cannot be read: {error.in_one_line()}"})
        claim._origin = replace(claim._origin, bad_input=error)
        return claim


def _check_keys(table: Mapping[str, Any], known: tuple[str, ...]) -> None:
    for key in table:
        if key not in known:
            raise BadInput(f"unknown key `{key}`", f"the nearest known key is `{nearest(key, known)}`")


def _text(table: Mapping[str, Any], key: str, default: str | None = None) -> str:
    value = table.get(key, default)
    if not isinstance(value, str):
        raise BadInput(f"`{key}` is missing" if value is None else f"`{key}` must be text", f'write {key} = "..."')
    return value


def _flag(table: Mapping[str, Any], key: str, default: bool) -> bool:
    if not isinstance(value := table.get(key, default), bool):
        raise BadInput(f"`{key}` must be true or false", f"write {key} = true")
    return value


def _listed(table: Mapping[str, Any], key: str) -> list[Any]:
    value = table.get(key, [])
    return value if isinstance(value, list) else [value]


def _texts(table: Mapping[str, Any], key: str, what: str = "formulas") -> list[str]:
    if not are_texts(texts := _listed(table, key)):
        raise BadInput(f"`{key}` must be a list of {what}", f'write {key} = ["...", "..."]')
    return list(texts)


def _hypotheses(table: Mapping[str, Any]) -> dict[str, list[str]]:
    """The hypotheses by name. Those without one are under ""."""
    named = table.get("assume")
    return {name: _texts(named, name) for name in named} if isinstance(named, dict) else {"": _texts(table, "assume")}


def _declarations(table: Mapping[str, Any], key: str = "declare") -> dict[str, str]:
    value = table.get(key, {})
    if not isinstance(value, dict) or not all(isinstance(each, str) for each in value.values()):
        raise BadInput(f"`{key}` must give each name a type", 'write declare = { T = "int", g = "vector[T]" }')
    return value
