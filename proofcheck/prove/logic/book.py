"""The standard facts that a proof may use. A test sets the search on each, and finds it defined and unbroken."""

from __future__ import annotations

import tomllib
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from ...core.signatures import Kind
from ...core.terms import Apply, Term
from ...core.traverse import subterms
from ...read.formula import Parser

KINDS = {
    **dict.fromkeys(("x", "y", "z", "r", "a", "b", "c", "X", "Y"), Kind.REAL),
    **dict.fromkeys(("n", "m", "lo", "hi"), Kind.INT),
    **dict.fromkeys(("u", "v", "w", "g", "U", "V"), Kind.VECTOR),
    "F": Kind.FUNCTION,
    "p": Kind.TRUTH,
}
SEQUENCES = ("a", "b", "c", "g", "p")
RANDOM = frozenset(("X", "Y", "U", "V"))


@dataclass(frozen=True)
class Law:
    assume: tuple[str, ...]
    show: str
    kinds = KINDS

    @cached_property
    def premises(self) -> list[Term]:
        premises = [Parser(each).term() for each in self.assume]
        infima = (each for each in subterms(self.conclusion) if getattr(each, "op", "") == "infimum")
        premises += [Apply("bounded_below", *each.parts) for each in infima]
        return [each if RANDOM.isdisjoint(each.free) else Apply("surely", each) for each in premises]

    @cached_property
    def conclusion(self) -> Term:
        return Parser(self.show).term()


@cache
def book() -> dict[str, Law]:
    tables = tomllib.loads(Path(__file__).with_name("book.toml").read_text(encoding="utf-8"))
    return {name: Law(tuple(each.get("assume", ())), each["show"]) for name, each in tables.items()}
