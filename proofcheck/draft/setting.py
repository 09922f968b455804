"""Decides what each name stands for, once for a statement and its proof."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from ..core.linear import offset
from ..core.terms import Apply, Call, Item, Name, Term
from ..errors import BadInput
from ..read.formula import Shown
from ..read.latex.formula import LatexParser
from ..read.latex.heads import INDEX_LETTERS, Head, head_of, introduced
from ..read.latex.vocabulary import Vocabulary
from ..syntax.words import RESERVED
from .doubts import FUNCTION_LETTERS, refuse_doubtful_calls, refuse_doubtful_powers
from .pieces import Piece
from .usage import Usage, names_in, namesakes, tree_or_none, usage_in
from .vectors import Vectors

_COUNTERS = {"r", "tau", "ell", "M", "R"}  # indices in some papers


class Setting:
    def __init__(self, pieces: Sequence[Piece], paper: Usage) -> None:
        pieces = [each for each in pieces if not each.problem]
        sides = [f"${side}$" for each in pieces for side in each.sides]  # which may be readable where the whole is not
        indices = paper.indices & _COUNTERS | INDEX_LETTERS
        self._usage = usage = usage_in([*(each.latex for each in pieces), *sides], indices)
        self._paper, self._iterates = paper, _iterates_in(pieces, usage, paper)
        doubled = usage.sequences & usage.functions
        sequences = usage.sequences - doubled | self._iterates | {f"{each}_under" for each in doubled}
        heads = list(_heads(pieces))
        roles = introduced(heads, usage.integers, sequences)
        defined = {name for name, role in roles if role != "function"} - RESERVED - doubled
        # F(x) = F(y) + ... defines nothing.
        own = {each.name() for each in heads if each.is_function and each.stem not in each.right.letters}
        elsewhere = (paper.functions & usage.applied) - usage.plain - (paper.plain - FUNCTION_LETTERS)
        functions = (usage.functions | own | elsewhere) - sequences - RESERVED
        functions -= (defined - own) | ({*INDEX_LETTERS, *"abcdexyz"} - usage.functions - own)
        functions -= {f"{each}_prime" for each in functions}  # derivatives
        # On a vector these make a name. On a number they may be a derivative and a positive part.
        marked = {each for each in usage.vectors - usage.applied if each.endswith(("_prime", "_plus"))}
        sequences -= {each for each in sequences - marked - defined if each.endswith("_plus")}
        self.vocabulary = Vocabulary(
            names=frozenset(defined | functions | marked),
            sequences=frozenset(sequences),
            functions=frozenset(functions),
            vectors=frozenset(usage.vectors | (paper.points & sequences)),
            integers=frozenset(usage.integers),
            is_proposed=True,
            barred=_barred(usage.matrices),
        )
        for _ in range(2):  # how a formula reads depends on which names are vectors
            vectors = self._find_vectors(pieces, functions - own)
        matrices = (vectors.matrices | paper.matrices) - vectors.numbers - usage.points - functions
        self.vocabulary = replace(self.vocabulary, barred=_barred(matrices) | dict(self.vocabulary.barred))

    def _find_vectors(self, pieces: Sequence[Piece], unknown_functions: set[str]) -> Vectors:
        known, terms = self.vocabulary, []
        for piece in pieces:
            for each in [piece, *(piece.between(k, k + 1, has_condition=False) for k in range(len(piece.ops)))]:
                with suppress(BadInput):
                    terms.append(self._parser(each, doubts_powers=False).term())
                    if each is piece:
                        break
        vectors = Vectors(terms, known.vectors, unknown_functions)
        self._iterates |= vectors.iterated | (vectors.names & (self._usage.raised | self._usage.zeroth))
        sequences = known.sequences | self._iterates
        self.vocabulary = replace(known, vectors=frozenset(vectors.names), sequences=sequences)
        return vectors

    def latex(self, piece: Piece) -> str:
        """Where one letter stands for two things, the second is underlined."""
        text = piece.latex
        uses = {each.start: each for each in namesakes(text, self._usage, self.vocabulary.sequences, self._iterates)}
        for _, node in sorted(uses.items(), reverse=True):
            text = rf"{text[: node.start]}{{\underline{{{text[node.start : node.end]}}}}}{text[node.end :]}"
        return text

    def _parser(self, piece: Piece, doubts_powers: bool = True) -> LatexParser:
        if piece.problem:
            raise BadInput(piece.problem)
        own = usage_in([piece.latex], self._usage.indices)
        refuse_doubtful_calls(own, self._usage, self.vocabulary.functions)
        if doubts_powers:
            refuse_doubtful_powers(own, self._usage, self._paper, self._iterates)
        return LatexParser(self.latex(piece), self.vocabulary)

    def shown(self, piece: Piece) -> Shown:
        return self._parser(piece).shown()

    def condition(self, piece: Piece) -> Term:
        """An open range such as `for all t` is left out, for the claim to give it ends."""
        try:
            return self._parser(piece).term()
        except BadInput:
            if not piece.condition or not _is_about_indices(piece.condition):
                raise
            return self._parser(piece.between(0, len(piece.ops), has_condition=False)).term()

    def definition(self, piece: Piece) -> Term | None:
        """Its first equation, if that has the form of a definition."""
        if not (equation := _first_equation(piece)) or (piece.condition and not _is_about_indices(piece.condition)):
            return None
        try:
            left, right = self._parser(equation).equation()
        except BadInput:
            return None
        match left:
            case Name(name) if name not in right.free and not (piece.condition and name in self._usage.indices):
                return Apply("==", left, right)
            case Item(_, index) if not index.free or any(offset(index, each) is not None for each in index.free):
                return Apply("==", left, right)
            case Call(name, arguments) if name not in right.free and all(isinstance(e, Name) for e in arguments):
                return Apply("==", left, right)
        return None


def _barred(matrices: set[str]) -> dict[str, str]:
    return {name: f"{name} seems to be a matrix, and the language has none" for name in matrices}


def _heads(pieces: Sequence[Piece]) -> Iterator[Head]:
    for equation in filter(None, map(_first_equation, pieces)):
        with suppress(BadInput):
            yield head_of(equation.latex)


def _iterates_in(pieces: Sequence[Piece], usage: Usage, paper: Usage) -> set[str]:
    """The sequences whose index is a superscript."""
    on_the_left = {name for each in pieces for name in _raised_on_the_left(each)}
    elsewhere = paper.iterates & (usage.raised | usage.zeroth) - usage.plain
    return usage.iterates | elsewhere | (on_the_left if paper.iterates else on_the_left - paper.plain)


def _raised_on_the_left(piece: Piece) -> set[str]:
    """The V of V^k = ..., for nobody defines a power."""
    tree = tree_or_none(f"${piece.sides[0]}$") if piece.ops[:1] in (("==",), (":=",)) else None
    if tree is None or len(tree.parts[0].parts) != 1:
        return set()
    return usage_in([f"${piece.sides[0]}$"]).raised - {"e"} - usage_in([piece.latex]).plain


def _first_equation(piece: Piece) -> Piece | None:
    at = len(piece.ops) - 1 if piece.ops[-1:] == ("=:",) else 0
    return piece.between(at, at + 1, has_condition=False) if piece.ops and piece.ops[at] in ("==", ":=", "=:") else None


def _is_about_indices(condition: str) -> bool:
    names = names_in(f"${condition.lstrip(' ,')}$")
    return bool(names) and names <= INDEX_LETTERS
