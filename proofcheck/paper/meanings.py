"""The facts of a paper as terms, in the vocabulary of the unit that uses them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial
from itertools import pairwise

from ..core.ops.norms import inner, norm
from ..core.terms import Apply, Call, Name, Over, Term
from ..core.traverse import subterms
from ..core.types import Type
from .cues import Cue
from .descriptions import Property
from .facts import Fact, Kind
from .general import General
from .notation.atoms import letters_in, split
from .notation.elaboration import EUCLIDEAN, NUMBER, VECTOR, Elaboration
from .notation.relations import ANY_POINT, ANY_VECTOR, Link, link_of
from .notation.usage import INDEX_LETTERS
from .notation.vocabulary import Meaning, Vocabulary
from .source.passages import Role

_OTHER_POINT = "another point"
_HORIZONS = frozenset("KNT")
_ROUNDS = frozenset("kt")  # which count rounds even where a sum ends at them


class Meanings:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.link, self.generals, self.guards = cache(self._link), cache(self._generals), cache(self._guards)

    def _link(self, fact: Fact) -> Link:
        if fact.clause.property:
            return self._property(fact.clause.property, fact)
        chain = fact.clause.chain
        if not chain.signs:
            return Link(problem=chain.problem)
        links = [link_of(chain, at, self.vocabulary, is_assumed=fact.kind != Kind.STEP) for at in fact.links]
        return links[0] if len(links) == 1 else _ends(links)

    def _guards(self, fact: Fact) -> Link:
        chains = fact.clause.guards
        links = [
            link_of(each, at, self.vocabulary, is_assumed=True) for each in chains for at in range(len(each.signs))
        ]
        problem = next(filter(None, [*(each.problem for each in chains), *(each.problem for each in links)]), "")
        doubts = tuple(doubt for each in links for doubt in each.doubts)
        return Link(tuple(term for each in links for term in each.terms), doubts, problem)

    def _generals(self, fact: Fact, is_cited: bool = False) -> list[General]:
        link, guards = self.link(fact), self.guards(fact)
        unread = (
            [" and ".join(each.printed() for each in fact.clause.guards) + " holds where it is used"]
            if guards.problem
            else []
        )
        is_particular = fact.clause.cue == Cue.SOME or any(each.cue == Cue.SOME for each in fact.saying.sentence.places)
        unread += (
            [f"{fact.printed} holds here"]
            if is_particular and fact.letters & fact.saying.chosen & INDEX_LETTERS
            else []
        )
        needs = (*link.doubts, *guards.doubts, *unread)
        return [
            General(
                each,
                guards.terms,
                dict(self._variables(fact, each, is_cited)),
                needs,
                not any(self.vocabulary.meanings[name].letter in (ANY_VECTOR, ANY_POINT) for name in each.free),
            )
            for each in link.terms
        ]

    def _variables(self, fact: Fact, term: Term, is_cited: bool) -> Iterator[tuple[Name, tuple[str, ...]]]:
        """The names for which other values may be put."""
        meanings, clause = self.vocabulary.meanings, fact.clause
        names = [each for each in subterms(term) if isinstance(each, Name) and each.name in term.free]
        # An iterate x_t does not depend on the vector x, though a coordinate x_i does.
        others = (
            e for e in names if meanings[e.name].opaque or not (e.type.signature and e.type.signature.result.is_array)
        )
        hidden = frozenset[str]().union(*(meanings[each.name].hidden for each in others))
        hidden |= {e for each in names for e in meanings[each.name].hidden if e != meanings[each.name].letter}
        calls = [each for each in subterms(term) if isinstance(each, Call)]
        in_indices = {name for each in calls for e in each.arguments[: meanings[each.name].places] for name in e.free}
        in_limits = {name for e in subterms(term) if isinstance(e, Over) for name in e.low.free | e.high.free}
        in_means = {name for each in calls if meanings[each.name].is_mean for name in each.free}
        stated = {ANY_VECTOR, ANY_POINT, _OTHER_POINT, *clause.general, *_parameters(fact)} - _supposed(fact)
        for name in names:
            letter = meanings[name.name].letter
            if (
                name.type.signature
                or letter in hidden
                or not meanings[name.name].is_bare
                or not (calls or name.type.is_array)
            ):
                continue
            if letter in stated:
                is_averaged = name.name in in_means and name.type.is_array
                yield name, (f"{fact.id} holds at random points",) if is_averaged else ()
            elif is_cited and name.type == Type.VECTOR and letter not in _supposed(fact) and (calls or term.op != "=="):
                yield name, (f"{fact.id} holds for every {letter}",)
            elif letter in self.vocabulary.indices and fact.kind != Kind.SUPPOSITION and letter not in _supposed(fact):
                is_own = fact.kind == Kind.DEFINITION and letter in letters_in(fact.defined)
                if is_own or (
                    not _is_an_end(term, name)
                    and name.name in in_indices - (in_limits - _ROUNDS)
                    and letter not in _HORIZONS
                ):
                    is_sure = _is_for_every(fact, letter, is_own) and (is_own or name.name not in in_limits)
                    yield name, () if is_sure else (f"{fact.id} holds for every {letter}",)

    def _property(self, found: Property, fact: Fact) -> Link:
        """At two points, for each of which any other may be put."""
        reader, function = Elaboration(self.vocabulary, fact.clause.chain.formula), found.function
        if found.name == "stationary":
            return Link(
                (Apply("==", reader.call(function, [reader.symbol(found.constant[0], VECTOR)], VECTOR, "grad_"), 0),)
            )
        x, y = (
            self.vocabulary.term(each, "point", Meaning(each), (), Type.VECTOR) for each in (ANY_POINT, _OTHER_POINT)
        )
        f_x, f_y = (reader.call(function, [each], NUMBER) for each in (x, y))
        if found.name == "minimal":
            return Link((reader.call(function, [reader.symbol(found.constant[0], VECTOR)], NUMBER) <= f_x,))
        g_x, g_y = (reader.call(function, [each], VECTOR, "grad_") for each in (x, y))
        excess, c = f_y - f_x - inner(g_x, y - x), reader.number(found.constant) if found.constant else f_x
        own = reader.any_norm
        size, dual = (norm, norm) if own is None else (partial(Apply, "any_norm", own), partial(Apply, "dual", own))
        terms = {
            "convex": [excess >= 0],
            "strongly convex": [excess >= c / 2 * size(y - x) ** 2],
            "smooth": [
                (excess <= c / 2 * size(y - x) ** 2) & (-excess <= c / 2 * size(y - x) ** 2),
                dual(g_y - g_x) ** 2 <= c**2 * size(y - x) ** 2,
            ],
            "lipschitz": [f_y - f_x <= c * size(y - x), dual(g_x) ** 2 <= c**2],
        }
        is_euclidean = found.name == "convex" or own is not None or not self.vocabulary.declared.has_other_norm
        return Link(tuple(terms[found.name]), (*reader.doubts, *(() if is_euclidean else (EUCLIDEAN,))))


def _is_an_end(term: Term, index: Name) -> bool:
    """As n is in x(s + 1, 0) == x(s, n), which cannot be meant for every n."""
    if term.op != "==" or not all(isinstance(each, Name | Call) for each in term.parts):
        return False
    return sum(index.name in each.free for each in term.parts) == 1 and term.parts[0].type.is_array


def _supposed(fact: Fact) -> set[str]:
    """The letters of the suppositions that it stands under, but for ranges of indices."""
    own = [
        e for e in fact.under if e.kind == Kind.SUPPOSITION and not e.clause.general and not e.clause.chain.is_simple
    ]
    return {
        name for each in own if each.clause.chain.signs and not each.letters <= INDEX_LETTERS for name in each.letters
    }


def _is_for_every(fact: Fact, index: str, is_defined_by_it: bool) -> bool:
    """Whether an index with no quantifier is surely arbitrary: in an assumption, or on both sides of a definition."""
    if index in fact.chosen | _HORIZONS:
        return False
    if is_defined_by_it:
        return any(index in letters_in(each) for each in fact.clause.chain.sides if each != fact.defined)
    return fact.passage.role == Role.ASSUMPTION or fact.clause.property is not None


def _parameters(fact: Fact) -> set[str]:
    """The x of f(x) = ..., where that is a definition."""
    is_function = (
        fact.kind == Kind.DEFINITION
        and len(fact.defined) == 2
        and fact.letters.isdisjoint(fact.saying.chosen - {fact.defined[0].text})
    )
    rows = split(fact.defined[1].inside, "COMMA") if is_function else []
    own = {each[0].text for each in rows if each[0].is_bare and "_" not in each[0].text}
    return (
        own
        if own <= letters_in(tuple(a for side in fact.clause.chain.sides if side != fact.defined for a in side))
        else set()
    )


def _ends(links: list[Link]) -> Link:
    """What a chain says of its first and last sides."""
    if any(len(each.terms) != 1 for each in links):
        return Link()
    terms = [each.terms[0] for each in links]
    ops = {each.op for each in terms} - {"=="}
    is_joined = all(one.parts[1] == other.parts[0] for one, other in pairwise(terms))
    if not is_joined or not (ops <= {"<", "<="} or ops <= {">", ">="}):
        return Link()
    ends = Apply(min(ops, key=len, default="=="), terms[0].parts[0], terms[-1].parts[1])
    return replace(
        links[0], terms=(ends,), doubts=tuple(dict.fromkeys(doubt for each in links for doubt in each.doubts))
    )
