"""A claim given as text, whether by a claim file or on the command line."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, TypeGuard

from ..claims.chains import chain_of
from ..claims.claim import Claim, cite, folded
from ..claims.hints import Hint
from ..core.terms import Term
from ..core.traverse import untyped
from ..errors import BadInput, IllTyped, Place
from .declarations import read_declarations
from .latex.vocabulary import Vocabulary
from .reader import Reader

Formulas = str | Iterable[str]


def read_claim(
    show: str,
    *,
    assume: Formulas | Mapping[str, Formulas] = (),
    declare: Mapping[str, str] | None = None,
    define: Formulas = (),
    hints: str | Iterable[str | Mapping[str, Any]] = (),
    id: str = "claim",
    source: str = "",
    constants: Iterable[str] | None = None,
) -> Claim:
    """A claim from formulas in LaTeX or the syntax of claim files."""
    return written_claim(id, show, declare or {}, define, [assume], hints=hints, source=source, constants=constants)


def written_claim(
    id: str,
    show: str,
    declare: Mapping[str, str],
    define: Formulas,
    assume: Iterable[Formulas | Mapping[str, Formulas]],
    hints: str | Iterable[object] = (),
    uses: Iterable[object] = (),
    known: Vocabulary | None = None,
    **about: Any,
) -> Claim:
    """`about` goes to Claim as it is."""
    places: dict[Term, Place] = {}
    define, groups, uses = list(_listed(define)), list(map(_by_name, assume)), list(uses)
    hints = [hints] if isinstance(hints, str) else list(hints)

    def read(reader: Reader) -> Claim:
        equations = reader.definitions()
        hypotheses = [{name: list(map(reader.hypothesis, texts))} for each in groups for name, texts in each.items()]
        shown = reader.shown(show)
        helps = [_hint(reader, each) for each in hints]
        used = [_hint(reader, {"cite": each} if isinstance(each, str) else each) for each in uses]
        reader.settle()
        is_chain = len(shown.links) > 1 or any(shown.reasons)
        claim = Claim(
            id,
            show=chain_of(shown.links, shown.reasons) if is_chain else shown.term,
            assume=[hypotheses, shown.provisos],
            define=equations,
            hints=helps,
            uses=used,
            **about,
        )
        claim._origin = replace(claim._origin, read_as=tuple(reader.read_as.items()))
        return claim

    try:
        reader = Reader(read_declarations(declare, places), define, places, known or Vocabulary())
        try:
            return read(reader)
        except IllTyped:
            # Only now, so that a claim that can be read with reals always is.
            if not (vectors := dict.fromkeys(sorted(reader.implied_vectors()), "vector")):
                raise
        return read(Reader(read_declarations({**declare, **vectors}, places), define, places, known or Vocabulary()))
    except BadInput as error:
        error.claim = id
        if error.place is None and isinstance(error.term, Term):
            error.place = places.get(untyped(error.term))
        raise


def _by_name(hypotheses: Formulas | Mapping[str, Formulas]) -> dict[str, list[str]]:
    named = hypotheses if isinstance(hypotheses, Mapping) else {"": hypotheses}
    return {name: list(_listed(formulas)) for name, formulas in named.items()}


def _hint(reader: Reader, hint: object) -> Hint:
    match hint:
        case str():
            return reader.term(hint)
        case {"folded": names, **rest} if not rest and are_texts(names):
            return folded(*(untyped(reader.term(each)) for each in _listed(names)))
        case {"cite": str(id), **rest} if rest.keys() <= {"where", "over"}:
            if are_texts(where := rest.get("where", [])) and are_texts(over := rest.get("over", [])):
                values = map(reader.equation, _listed(where))
                return cite(id, *values, over=list(map(reader.term, _listed(over))) if "over" in rest else None)
    raise BadInput(
        "a hint is a formula or a citation",
        'write "m[T] >= 0", or { cite = "lemma-1", where = ["x = a[s]"], over = ["s", "1", "T"] }',
    )


def are_texts(value: object) -> TypeGuard[Formulas]:
    return isinstance(value, str | list | tuple) and all(isinstance(each, str) for each in value)


def _listed(formulas: Formulas) -> Iterable[str]:
    return [formulas] if isinstance(formulas, str) else formulas
