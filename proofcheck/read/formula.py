"""The grammar of formulas: Python's, and the shorthands that have one meaning. Nothing is ever executed."""

from __future__ import annotations

from collections.abc import Callable, Container
from fractions import Fraction

from ..core.operations import OPERATIONS
from ..core.ops.algebra import pi
from ..core.ops.calculus import RANGED, ranged
from ..core.ops.logic import KEYWORDS, RELATIONS
from ..core.ops.vector_norms import oo
from ..core.terms import ONE, Apply, Bind, Call, Item, Name, Number, Over, Term
from ..core.traverse import unused_name
from ..core.types import Type
from ..errors import BadInput, Place
from ..syntax.words import BINDERS, RESERVED, WHEN_CALLED
from .cursor import MAX_DIGITS, Cursor
from .latex.doubts import Doubts, bars_or_norm, if_alone
from .latex.vocabulary import Vocabulary
from .shown import Shown
from .synonyms import IN_MODULES, OVER_AN_INDEX, SYNONYMS, applied
from .tokens import Token

_BARS = {"|": "Abs", "‖": "norm"}
_RELATIONS = (*RELATIONS, "<<", ">>")
_MEANS = ("E", "P", "Pr", "Var")


class Parser(Cursor):
    """Reads one formula, and notes in `places` where each term first stood."""

    def __init__(
        self,
        formula: str,
        places: dict[Term, Place] | None = None,
        own: Container[str] = (),
        known: Vocabulary | None = None,
        doubts: Doubts | None = None,
    ) -> None:
        """`own` are the functions that the claim defines or declares."""
        super().__init__(formula, {} if places is None else places)
        self._own, self._known, self._doubts = own, known or Vocabulary(), doubts or Doubts()
        self._relations = (*_RELATIONS, "=")
        self._chain: tuple[Term, list[Apply]] | None = None
        self._multipliers: set[tuple[int, int]] = set()  # the spans of the atoms after which a * may be left out
        self._open_bars = 0
        self._was_given = False
        self._doubled: set[int] = set()  # the positions of the inner bars that open a ||v||

    def term(self) -> Term:
        term = self._conditional()
        self._expect("")
        return term

    def shown(self) -> Shown:
        term = self.term()
        return Shown(term, self._chain[1] if self._chain and self._chain[0] is term else ())

    def equation(self) -> tuple[Term, Term]:
        self._relations = _RELATIONS  # a = b = 1 does not define a as a condition
        left = self._sum()
        if not self._take("="):
            raise self._error("expected = in a definition", "write name = ..., name(x) = ... or name[t] = ...")
        return left, self.term()

    def _conditional(self) -> Term:
        with self._building() as start:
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
        with self._building():
            side = self._sum()
            is_negated = [each.text for each in self._tokens[self._at : self._at + 2]] == ["not", "in"]
            self._at += is_negated
            if self._take("in"):
                member = self._placed(Apply("in", side, self._sum()), starts[0])
                return ~member if is_negated else member
            while op := self._take(*self._relations):
                starts.append(self._next.start)
                links.append(Apply("==" if op == "=" else op, side, side := self._sum()))
                self._placed(links[-1], starts[-2])
        if len(links) < 2:
            return links[0] if links else side
        self._chain = (self._placed(Apply("and", *links), starts[0]), links)
        return self._chain[0]

    def _sum(self) -> Term:
        with self._building() as start:
            parts = [self._product()]
            while sign := self._take("+", "-"):
                parts.append(self._product() if sign == "+" else -self._product())
            return self._placed(Apply("+", *parts), start) if len(parts) > 1 else parts[0]

    def _product(self) -> Term:
        with self._building() as start:
            first, op, term = self._at, "", self._signed()
            while True:
                is_implied = self._implies_a_product(first)
                if is_implied and op in ("/", "//", "%"):
                    raise self._ambiguity("a/(b*c)", "(a/b)*c", "add brackets")
                if not (op := "*" if is_implied else self._take("*", "/", "//", "%", "@")):
                    return term
                first, operand = self._at, self._signed()
                if is_implied and self._last.text == "!":
                    raise self._ambiguity("the factorial of the product", "of its last factor", "add brackets", start)
                term = Apply("/" if op == "//" else op, term, operand)
                term = self._placed(Apply("floor", term) if op == "//" else term, start)

    def _implies_a_product(self, first: int) -> bool:
        """Whether a factor follows the operand that starts at `first`, as in 2x, (a + b)(a - b) and 2|x|."""
        while self._tokens[first].text in ("+", "-"):
            first += 1
        last, following = self._last, self._next
        # After a space, another condition may start, as in x > 1 y > 1.
        if (first, self._at) not in self._multipliers or last.end != following.start:
            return False
        if following.text in _BARS:
            return not self._open_bars and (last.kind == "number" or last.text in _BARS)
        is_name = following.kind == "name" and following.text not in KEYWORDS
        is_a_numeral = last.text == "0" or following.text == "x10" or following.text.startswith("_")  # 0x1f, 3x10^4
        return last.text not in _BARS and (following.text == "(" or (is_name and not is_a_numeral))

    def _signed(self) -> Term:
        with self._building() as start:
            if sign := self._take("-", "+"):
                operand = self._nested(self._signed)
                return self._placed(-operand, start) if sign == "-" else operand
            base = self._atom()
            if self._next.start == self._last.end and self._take("!"):
                base = self._placed(Apply("factorial", base), start)
            if self._next.kind == "power":
                self._at += 1
                return self._placed(base ** Parser(self._last.text).term(), start)
            if not self._take("**"):
                return base
            power = self._nested(self._signed)
            if self._last.text == "!":
                raise self._ambiguity("the factorial of the power", "of the exponent", "add brackets", start)
            return self._placed(base**power, start)

    def _atom(self) -> Term:
        first, token = self._at, self._next
        if token.text == "given" and self._tokens[first + 1].text == "=" and first and self._last.text == ",":
            hint = "write E(X, given=H[t]); Var, P and subgaussian take it too, and known(X, H[t]) needs none"
            raise self._error("nothing can be given here", hint)
        if token.kind == "name" and token.text not in KEYWORDS:
            self._at += 1
            term = self._placed(self._named(token), token.start)
            return self._entry(term, token.start)
        if self._take("("):
            term = self._nested(self._conditional)
            self._expect(")")
            term = self._entry(term, token.start)
        elif token.kind == "number":
            term = self._placed(self._number(), token.start)
        elif token.text in _BARS:
            term = self._placed(self._barred(), token.start)
        else:
            problem = "the formula ends too early" if token.kind == "end" else f"unexpected `{token.text}`"
            raise self._error(problem, "a number, a name or a round bracket belongs here")
        self._multipliers.add((first, self._at))
        return term

    def _entry(self, array: Term, start: int) -> Term:
        return self._placed(Apply("at", array, *self._indices()), start) if self._take("[") else array

    def _indices(self) -> list[Term]:
        indices = [self._nested(self._conditional)]
        while self._take(","):
            indices.append(self._nested(self._conditional))
        self._expect("]")
        return indices

    def _barred(self) -> Term:
        bar, first = self._take(*_BARS), self._at
        self._open_bars += 1
        inside = self._nested(self._sum)
        self._open_bars -= 1
        is_doubled = bar == self._tokens[first].text == "|" and (first, self._at) in self._multipliers
        self._expect(bar)
        if isinstance(inside, Name) and inside.name in self._known.subsets:
            return Apply("card", inside)
        if bar == "|" and not is_doubled:
            error = bars_or_norm(self._since(self._tokens[first - 1].start))
            self._doubts.add(error, lambda claim: first - 1 not in self._doubled and claim.vocabulary.is_vector(inside))
        if is_doubled and inside.op == "Abs":
            self._doubled.add(first)
            return Apply("norm", *inside.parts)
        return Apply(_BARS[bar], inside)

    def _number(self) -> Term:
        digits, _, exponent = self._next.text.lower().partition("e")
        if len(digits) > MAX_DIGITS or len(exponent) > 6 or abs(int(exponent or 0)) > MAX_DIGITS:
            raise self._error(f"a number has more than {MAX_DIGITS} digits", "write it as a power, such as 10**2000")
        if len(digits) == 3 and digits.isdigit() and digits[0] == "0":
            raise self._error(f"{digits} may be part of a number with commas", "write 1000, and not 1,000")
        self._at += 1
        return Number(Fraction(digits) * Fraction(10) ** int(exponent or 0))

    def _named(self, token: Token) -> Term:
        word = token.text
        if word == "pi":
            return pi
        if word in BINDERS:
            return self._over(word)
        if "." in word:
            return self._from_module(token)
        if word in RESERVED:
            return applied(word, self._with_infinity(word, self._arguments(word)))
        name = Name(word)
        self._placed(name, token.start)
        if self._next.text == "(":
            return self._called(name, token)
        if not self._take("["):
            return name
        indices = self._indices()
        is_mean = word in _MEANS and word not in self._known.names and len(indices) == 1
        if is_mean:
            return self._mean(token, indices[0])
        item = self._placed(Item(name, *indices), token.start)
        if self._next.text == "(" and word not in self._known.families:
            hint = f'a product needs a *; for a family of functions, declare {word} as "function[T]"'
            raise self._error("unexpected `(`", hint)
        return Call(item, *self._arguments(word)) if self._next.text == "(" else item

    def _called(self, name: Name, token: Token) -> Term:
        word = name.name
        if word in WHEN_CALLED and word not in self._own:
            return self._over(word) if word in ("Vector", "Matrix", *RANGED) else self._built_in(word)
        if self._is_a_factor(word):
            self._multipliers.add((self._at - 1, self._at))
            return name
        if word in SYNONYMS and word not in self._known.names:
            self._claim_word(word, token)
            return self._synonym(word)
        if word not in self._known.names and word.lower() in ("sum", "prod", "forall", "exists", "maxover", "minover"):
            binder = next(each for each in BINDERS if each.lower().startswith(word.lower()))
            if self._has_a_range():
                raise BadInput(
                    f"unknown function {word}", f"write {binder}(..., (s, 1, T))", place=self._since(token.start)
                )
        return Call(name, *self._arguments(word))

    def _built_in(self, word: str) -> Term:
        arguments = self._arguments(word, may_be_given=f"{word}_given" in OPERATIONS)
        if word == "drawn" and arguments and isinstance(item := arguments[0], Item):
            hint = f"write drawn({item.name}, ...), which draws each of its terms independently"
            raise BadInput("drawn takes a whole sequence, and not a term", hint, term=item)
        return Apply(f"{word}_given", *arguments) if self._was_given else Apply(word, *arguments)

    def _field(self) -> Term:
        """A field or a value, or a tuple of them."""
        if self._next.text != "(" or not any(self._tokens[at].text == "," and not d for at, d in self._in_brackets()):
            return self._nested(self._conditional)
        return Apply("generated", *self._arguments("given"))

    def _is_a_factor(self, word: str) -> bool:
        """As the first x of x(1 - x) is. Nobody puts one symbol in brackets to multiply by it."""
        inside = [(at, depth, self._tokens[at].text) for at, depth in self._in_brackets()]
        if len(inside) < 3 or any(text == "," and not depth for _, depth, text in inside):
            return False
        if word in self._known.names:
            return word in self._known.numbers
        return any(text == word and self._tokens[at + 1].text not in ("(", "[") for at, _, text in inside)

    def _claim_word(self, word: str, token: Token) -> None:
        """A word is not built in for a claim that has a variable of that name."""
        error = self._ambiguity(f"the built-in {word}", f"the variable {word}", "rename the variable", token.start)
        self._doubts.add(error, if_alone(word))

    def _mean(self, token: Token, inside: Term) -> Term:
        """E[X] and its kin."""
        self._claim_word(token.text, token)
        hint = f'declare what is random as "random real", or {token.text} as a sequence'
        error = self._ambiguity("a mean", f"a term of a sequence {token.text}", hint, token.start)
        self._doubts.add(error, lambda claim: inside.free.isdisjoint(claim.vocabulary.random))
        goes_on = self._next.text == "**" or self._next.kind == "power"
        if goes_on and token.text == "E" and inside.op in ("+", "/", "neg", "Sum"):
            raise self._ambiguity("the mean of a power", "a power of the mean", "write E(X**2) or E(X)**2", token.start)
        return applied(token.text, [inside])

    def _from_module(self, token: Token) -> Term:
        module, word = token.text.partition(".")[0], token.text.rpartition(".")[2]
        if (
            module in self._known.names
            or word not in (*IN_MODULES, "pi", "e")
            or word in WHEN_CALLED & self._known.names
        ):
            hint = "write the built-in function that is meant, with no module"
            raise BadInput(f"{token.text} is not part of the language", hint, place=self._since(token.start))
        self._claim_word(module, token)
        return pi if word == "pi" else Apply("exp", ONE) if word == "e" else self._synonym(token.text)

    def _synonym(self, spelling: str) -> Term:
        if spelling == "Pr":
            return self._built_in("P")
        op = OVER_AN_INDEX.get(spelling.rpartition(".")[2])
        if op and self._has_a_range():
            return self._over(op)
        match arguments := self._arguments(spelling):
            case [Name(name) as sequence] if op and name in self._known.lengths:
                length = self._known.lengths[name]
                index = unused_name("t", length.free | self._known.names)
                return Over(op, index, Item(sequence, Name(index)), ONE, length)
        return applied(spelling, self._with_infinity(spelling, arguments))

    def _with_infinity(self, word: str, arguments: list[Term]) -> list[Term]:
        order = arguments[-1] if len(arguments) == 2 and word.endswith("norm") else ONE
        is_infinite = isinstance(order, Name) and order.name in {"oo", "inf"} - self._known.names
        return [arguments[0], oo] if is_infinite else arguments

    def _has_a_range(self) -> bool:
        """Whether the bracket that opens here holds a (t, lo, hi), or a generator."""
        for at, depth in self._in_brackets():
            texts = [each.text for each in self._tokens[at : at + 4]]
            if not depth and (texts[0] == "for" or (texts[:2] == [",", "("] and texts[3:] == [","])):
                return True
        return False

    def _arguments(self, word: str, may_be_given: bool = False) -> list[Term]:
        """It sets `_was_given` if the last came after `given=`."""
        if not self._take("("):
            raise self._error(f"{word} is a function", f"its arguments go in round brackets: {word}(x)")
        arguments, is_given = list[Term](), False
        while not self._take(")"):
            if is_given:
                raise self._error("nothing may follow what is given", "write given=(X, Y) for several")
            if arguments and may_be_given and [e.text for e in self._tokens[self._at : self._at + 2]] == ["given", "="]:
                self._at, is_given = self._at + 2, True
            is_field = is_given or (word == "known" and bool(arguments))
            arguments.append(self._field() if is_field else self._nested(self._conditional))
            if self._next.text != ")":
                self._expect("," if self._next.text == "," else ")")
        self._was_given = is_given
        return arguments

    def _over(self, op: str) -> Term:
        form = "write Matrix(..., (i, 1, m), (j, 1, n))" if op == "Matrix" else f"write {op}(..., (s, 1, T))"
        form += ', ForAll(..., y), or ForAll(..., (y, K)) for a declared "convex set"; nest them' * (op == "ForAll")
        self._expect("(", form)
        body = self._nested(self._conditional)
        if self._next.text == "for":
            raise self._error("there are no generators", f"{form}; both ends count")
        if op == "ForAll" and (every := self._every(body)) is not None:
            return every
        ranges = [self._range(form) for _ in range(2 if op == "Matrix" else 1)]
        self._expect(")", form)
        for own, (index, *limits) in zip(("Vector", op)[-len(ranges) :], reversed(ranges), strict=True):
            assert isinstance(index, Name)
            if len(limits) == 1:
                body, limits = Apply("among", Apply("in", index, *limits), body), [ONE, Apply("dim", *limits)]
            ends = list(map(self._end, limits))
            if own in RANGED or (own == "Sum" and any(each.type is Type.INFINITY for each in ends)):
                return ranged("Series" if own == "Sum" else own, body, (index, *ends))
            body = Over(own, index.name, body, *limits)
        return body

    def _end(self, limit: Term) -> Term:
        """Of a range that may be infinite."""
        if limit.op == "neg":
            return -self._end(limit.parts[0])
        return oo if isinstance(limit, Name) and limit.name in {"oo", "inf"} - self._known.names else limit

    def _every(self, body: Term) -> Term | None:
        """The rest of ForAll(p, y) or ForAll(p, (y, K))."""
        ahead = self._tokens[self._at : self._at + 5]
        texts = [each.text for each in ahead]
        if texts[:3:2] == [",", ")"] and ahead[1].kind == "name":
            self._at += 3
            return Bind.of("Every", Name(texts[1]), body)
        if (
            texts[:2] != [",", "("]
            or texts[3:4] != [","]
            or ahead[2].kind != "name"
            or texts[4] not in self._known.sets
        ):
            return None
        self._at += 4
        member = Apply("in", Name(texts[2]), self._nested(self._conditional))
        for _ in range(2):
            self._expect(")", "write ForAll(p, (y, K))")
        return Bind.of("Every", Name(texts[2], Type.VECTOR), ~member | body)

    def _range(self, form: str) -> list[Term]:
        """An index, and its limits or the subset that it runs over."""
        self._expect(",", form)
        if not self._take("("):
            raise self._error("expected `(`", form)
        index = self._atom() if self._next.kind == "name" else None
        if not isinstance(index, Name):
            raise self._error("expected the name of an index", form)
        self._expect(",", form)
        limits = [self._nested(self._conditional)]
        if not (self._next.text == ")" and isinstance(limits[0], Name) and limits[0].name in self._known.subsets):
            self._expect(",", form)
            limits.append(self._nested(self._conditional))
        self._expect(")", form)
        return [index, *limits]
