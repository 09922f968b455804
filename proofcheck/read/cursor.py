"""A place among the tokens of a plain formula, and the errors that point at it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ..core.ops.logic import KEYWORDS
from ..core.terms import MAX_DEPTH, Term
from ..errors import BadInput, IllTyped, Place
from .tokens import Token, tokenise

MAX_BRACKETS = 40
MAX_DIGITS = 1000

_TOO_DEEP = "name its parts with define"


class Cursor:
    def __init__(self, formula: str, places: dict[Term, Place]) -> None:
        self._formula, self._places = formula, places
        self._tokens = tokenise(formula)
        self._at = 0
        self._nesting = 0

    @property
    def _next(self) -> Token:
        return self._tokens[self._at]

    @property
    def _last(self) -> Token:
        return self._tokens[self._at - 1]

    def _take(self, *texts: str) -> str:
        if self._next.text in texts:
            self._at += 1
            return self._last.text
        return ""

    def _expect(self, text: str, hint: str = "") -> None:
        found = self._next
        if found.text == text:
            self._at += 1
            return
        if found.text == "=":
            hint = "equality is ==; the other relations are <, <=, >=, > and !="
        elif (found.kind in ("name", "number") and found.text not in KEYWORDS) or found.text == "(":
            hint = "a product needs a *, as in x*y"
        elif found.text == "," and not hint:
            hint = "a decimal takes a point, as in 0.5; join conditions with `and`"
        elif found.text in ("|", "‖"):
            hint = "write Abs(x), norm(v), `or`, or E(X, given=H[t]) for a conditional mean"
        elif found.text == "!":
            hint = "write factorial(n), `not` or !="
        problem = f"expected `{text}`" if text else f"unexpected `{found.text}`"
        raise self._error(problem, hint or "check that the brackets match")

    def _in_brackets(self) -> Iterator[tuple[int, int]]:
        """The position and the depth of each token in the bracket that opens here."""
        depth = 0
        for at in range(self._at + 1, len(self._tokens) - 1):
            depth -= self._tokens[at].text in (")", "]")
            if depth < 0:
                return
            yield at, depth
            depth += self._tokens[at].text in ("(", "[")

    def _error(self, problem: str, hint: str) -> BadInput:
        return BadInput(problem, hint, place=Place(self._formula, self._next.start, self._next.end))

    def _ambiguity(self, one: str, other: str, hint: str, start: int | None = None) -> BadInput:
        """About the next token, or about what has been read since `start`."""
        error = self._error(f"this is ambiguous: it may mean {one}, or {other}", hint)
        error.place = error.place if start is None else self._since(start)
        return error

    def _since(self, start: int) -> Place:
        return Place(self._formula, start, self._last.end)

    def _placed(self, term: Term, start: int) -> Term:
        if term.depth > MAX_DEPTH:
            raise BadInput(f"the formula is nested more than {MAX_DEPTH} deep", _TOO_DEEP, place=self._since(start))
        self._places.setdefault(term, self._since(start))
        return term

    @contextmanager
    def _building(self) -> Iterator[int]:
        """Gives the start of what is read in it. A type error that names no part points at all of that."""
        start = self._next.start
        try:
            yield start
        except IllTyped as error:
            part = self._places.get(error.term) if isinstance(error.term, Term) else None
            error.place = error.place or part or self._since(start)
            raise

    def _nested(self, read: Callable[[], Term]) -> Term:
        self._nesting += 1
        if self._nesting > MAX_BRACKETS:
            raise self._error(f"brackets and signs are nested more than {MAX_BRACKETS} deep", _TOO_DEEP)
        term = read()
        self._nesting -= 1
        return term
