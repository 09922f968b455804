"""The grammar of formulas: Python's, for the part that the language has. Nothing is ever executed."""

from __future__ import annotations

from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

from ..core.ops.algebra import pi
from ..core.ops.logic import KEYWORDS, RELATIONS
from ..core.terms import MAX_DEPTH, Apply, Call, Item, Name, Number, Over, Term
from ..errors import BadInput, IllTyped, Place
from ..syntax.words import BINDERS, RESERVED, WHEN_CALLED
from .tokens import Token, tokenise

MAX_BRACKETS = 40
MAX_DIGITS = 1000

_TOO_DEEP = "name its parts with define"


@dataclass(frozen=True)
class Shown:
    """A formula as what a claim shows."""

    term: Term
    links: Sequence[Apply] = ()  # if it is a chain such as a <= b < c
    reasons: Sequence[str] = ()  # for each link, if the syntax has a place for them
    provisos: Sequence[Term] = ()  # hypotheses that it states in passing

    def __str__(self) -> str:
        later = (str(each).removeprefix(str(each.parts[0])) for each in self.links[1:])
        whole = str(self.links[0]) + "".join(later) if self.links else str(self.term)
        return ", assuming ".join([whole, *map(str, self.provisos)])


class Parser:
    """Reads one formula, and notes in `places` where each term first stood."""

    def __init__(self, formula: str, places: dict[Term, Place] | None = None, own: Container[str] = ()) -> None:
        """`own` are the functions that the claim defines or declares."""
        self._own = own
        self._formula = formula
        self._tokens = tokenise(formula)
        self._at = 0
        self._nesting = 0
        self._places = {} if places is None else places
        self._chain: tuple[Term, list[Apply]] | None = None

    def term(self) -> Term:
        try:
            term = self._conditional()
        except IllTyped as error:
            whole = Place(self._formula, 0, self._tokens[self._at - 1].end)
            error.place = self._places.get(error.term, whole) if isinstance(error.term, Term) else whole
            raise
        self._expect("")
        return term

    def shown(self) -> Shown:
        term = self.term()
        return Shown(term, self._chain[1] if self._chain and self._chain[0] is term else ())

    def equation(self) -> tuple[Term, Term]:
        left = self._sum()
        if not self._take("="):
            raise self._error("expected = in a definition", "write name = ..., name(x) = ... or name[t] = ...")
        return left, self.term()

    @property
    def _next(self) -> Token:
        return self._tokens[self._at]

    def _take(self, *texts: str) -> str:
        if self._next.text in texts:
            self._at += 1
            return self._tokens[self._at - 1].text
        return ""

    def _expect(self, text: str, hint: str = "") -> None:
        found = self._next
        if found.text == text:
            self._at += 1
            return
        if found.text == "=":
            hint = "equality is ==; the other relations are <, <=, >=, > and !="
        elif (found.kind in ("name", "number") and found.text not in KEYWORDS) or found.text == "(":
            hint = "a product needs a *, as in 2*x"
        elif found.text == "," and not hint:
            hint = "a decimal takes a point, as in 0.5; join conditions with `and`"
        problem = f"expected `{text}`" if text else f"unexpected `{found.text}`"
        raise self._error(problem, hint or "check that the brackets match")

    def _error(self, problem: str, hint: str) -> BadInput:
        return BadInput(problem, hint, place=Place(self._formula, self._next.start, self._next.end))

    def _placed(self, term: Term, start: int) -> Term:
        place = Place(self._formula, start, self._tokens[self._at - 1].end)
        if term.depth > MAX_DEPTH:
            raise BadInput(f"the formula is nested more than {MAX_DEPTH} deep", _TOO_DEEP, place=place)
        self._places.setdefault(term, place)
        return term

    def _nested(self, read: Callable[[], Term]) -> Term:
        self._nesting += 1
        if self._nesting > MAX_BRACKETS:
            raise self._error(f"brackets and signs are nested more than {MAX_BRACKETS} deep", _TOO_DEEP)
        term = read()
        self._nesting -= 1
        return term

    def _conditional(self) -> Term:
        start = self._next.start
        term = self._joined("or", self._conjunction)
        if not self._take("if"):
            return term
        test = self._joined("or", self._conjunction)
        self._expect("else", "write `a if p else b`")
        return self._placed(Apply("if", test, term, self._nested(self._conditional)), start)

    def _conjunction(self) -> Term:
        return self._joined("and", self._negation)

    def _joined(self, word: str, read: Callable[[], Term]) -> Term:
        start = self._next.start
        parts = [read()]
        while self._take(word):
            parts.append(read())
        return self._placed(Apply(word, *parts), start) if len(parts) > 1 else parts[0]

    def _negation(self) -> Term:
        start = self._next.start
        if self._take("not"):
            return self._placed(Apply("not", self._nested(self._negation)), start)
        return self._comparison()

    def _comparison(self) -> Term:
        starts, links = [self._next.start], []
        side = self._sum()
        while op := self._take(*RELATIONS):
            starts.append(self._next.start)
            links.append(Apply(op, side, side := self._sum()))
            self._placed(links[-1], starts[-2])
        if len(links) < 2:
            return links[0] if links else side
        self._chain = (self._placed(Apply("and", *links), starts[0]), links)
        return self._chain[0]

    def _sum(self) -> Term:
        start = self._next.start
        parts = [self._product()]
        while sign := self._take("+", "-"):
            parts.append(self._product() if sign == "+" else -self._product())
        return self._placed(Apply("+", *parts), start) if len(parts) > 1 else parts[0]

    def _product(self) -> Term:
        start = self._next.start
        term = self._signed()
        while op := self._take("*", "/"):
            term = self._placed(Apply(op, term, self._signed()), start)
        return term

    def _signed(self) -> Term:
        start = self._next.start
        if sign := self._take("-", "+"):
            operand = self._nested(self._signed)
            return self._placed(-operand, start) if sign == "-" else operand
        base = self._atom()
        if self._take("**"):
            return self._placed(base ** self._nested(self._signed), start)
        return base

    def _atom(self) -> Term:
        token = self._next
        if self._take("("):
            term = self._nested(self._conditional)
            self._expect(")")
            return term
        if token.kind == "number":
            return self._placed(self._number(), token.start)
        if token.kind != "name" or token.text in KEYWORDS:
            problem = "the formula ends too early" if token.kind == "end" else f"unexpected `{token.text}`"
            raise self._error(problem, "a number, a name or a round bracket belongs here")
        self._at += 1
        term = self._placed(self._named(token), token.start)
        if self._next.text == "[":
            raise self._error("only a sequence can be indexed", "a vector has no coordinates; use norm and inner")
        return term

    def _number(self) -> Term:
        digits, _, exponent = self._next.text.lower().partition("e")
        if len(digits) > MAX_DIGITS or len(exponent) > 6 or abs(int(exponent or 0)) > MAX_DIGITS:
            raise self._error(f"a number has more than {MAX_DIGITS} digits", "write it as a power, such as 10**2000")
        self._at += 1
        return Number(Fraction(digits) * Fraction(10) ** int(exponent or 0))

    def _named(self, token: Token) -> Term:
        word = token.text
        if word == "pi":
            return pi
        if word in BINDERS:
            return self._over(word)
        if word in RESERVED:
            if not self._take("("):
                raise self._error(f"{word} is a function", f"its arguments go in round brackets: {word}(x)")
            return Apply(word, *self._arguments())
        name = Name(word)
        self._placed(name, token.start)
        if self._take("("):
            if word.lower() in ("sum", "prod", "product", "forall", "exists", "maxover", "minover"):
                self._refuse_misspelt_binder(token)
            is_built_in = word in WHEN_CALLED and word not in self._own
            return Apply(word, *self._arguments()) if is_built_in else Call(name, *self._arguments())
        if self._take("["):
            index = self._nested(self._conditional)
            self._expect("]", "a sequence takes one index")
            return Item(name, index)
        return name

    def _refuse_misspelt_binder(self, token: Token) -> None:
        rest = [each.text for each in self._tokens[self._at :]]
        if "for" in rest or (",", "(") in pairwise(rest):
            binder = next(each for each in BINDERS if each.lower().startswith(token.text.lower()))
            place = Place(self._formula, token.start, token.end)
            raise BadInput(f"unknown function {token.text}", f"write {binder}(..., (s, 1, T))", place=place)

    def _arguments(self) -> list[Term]:
        arguments = []
        while not self._take(")"):
            arguments.append(self._nested(self._conditional))
            if self._next.text != ")":
                self._expect("," if self._next.text == "," else ")")
        return arguments

    def _over(self, op: str) -> Term:
        form = f"write {op}(..., (s, 1, T))"
        self._expect("(", form)
        body = self._nested(self._conditional)
        self._expect(",", form)
        self._expect("(", form)
        index = self._atom() if self._next.kind == "name" else None
        if not isinstance(index, Name):
            raise self._error("expected the name of an index", form)
        limits = []
        for _ in range(2):
            self._expect(",", form)
            limits.append(self._nested(self._conditional))
        self._expect(")", form)
        self._expect(")", form)
        return Over(op, index.name, body, *limits)
