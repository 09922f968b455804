"""The facts of a paper as terms, in the vocabulary of the unit that uses them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache
from itertools import groupby, pairwise

from ..claims.premises import FOR_EVERY, names_in
from ..core.terms import Apply, Call, Name, Over, Term
from ..core.traverse import subterms
from ..core.types import Type
from .clauses import Use
from .cues import Cue, first_phrase, is_neutral
from .facts import Fact, Kind
from .general import General
from .notation.atoms import letters_in, split, walk
from .notation.chains import Chain
from .notation.derivatives import derivatives_of
from .notation.elaboration import Elaboration
from .notation.entries import at_a_coordinate
from .notation.gradients import gradient_of_definition
from .notation.operators import is_space
from .notation.optima import Law
from .notation.relations import ANY_VECTOR, Link, link_of
from .notation.rounds import means_in
from .notation.usage import INDEX_LETTERS
from .notation.vocabulary import ANY_POINT, OTHER_POINT, Meaning, Vocabulary
from .properties import link_of_property
from .randomness import PaperRandomness
from .source.passages import Passage, Role

_POINTS = (ANY_VECTOR, ANY_POINT, OTHER_POINT)
_HORIZONS = frozenset("KNT")
_ROUNDS = frozenset("kt")  # which count rounds even where a sum ends at them
_DERIVATIVE = re.compile(r"derivative|differentiat|chain rule|производн", re.IGNORECASE)
_PARTICULAR = re.compile(
    r"induct|\b(?:some|exists?|first|last|final|smallest|largest|large|even|odd|whenever|stop\w*)\b"
    r"(?! (?:term|ineq|equal|step|line))",
    re.I,
)


class Meanings:
    def __init__(self, vocabulary: Vocabulary, randomness: PaperRandomness) -> None:
        self.vocabulary, self.randomness = vocabulary, randomness
        self.link, self.generals, self.guards = cache(self._link), cache(self._generals), cache(self._guards)
        self.own_laws = cache(self._own_laws)

    def _link(self, fact: Fact) -> Link:
        if fact.clause.property:
            return link_of_property(
                fact.clause.property, Elaboration(self.vocabulary, fact.clause.chain.formula), self.randomness
            )
        chain = fact.clause.chain
        if not chain.signs:
            return Link(problem=chain.problem)
        links = [link_of(chain, at, self.vocabulary, is_assumed=fact.kind != Kind.STEP) for at in fact.links]
        return links[0] if len(links) == 1 else _ends(links)

    def _guards(self, fact: Fact) -> Link:
        chains = [*fact.clause.guards, *_domain(fact)]
        links = [self._guard(each, at) for each in chains for at in range(len(each.signs))]
        problem = next(filter(None, [*(each.problem for each in chains), *(each.problem for each in links)]), "")
        doubts = tuple(doubt for each in links for doubt in each.doubts)
        members = tuple(member for each in links for member in each.members)
        return Link(tuple(term for each in links for term in each.terms), doubts, problem, members=members)

    def _guard(self, chain: Chain, at: int) -> Link:
        """What holds at every point, as g in df(x) does, is not met by holding at one."""
        link = link_of(chain, at, self.vocabulary, is_assumed=True)
        if any(map(self.is_about_all_points, link.terms)) or (link.laws and not link.terms):
            return Link(problem="it is a condition on all points")
        return replace(link, members=()) if link.terms else link

    def _generals(
        self, fact: Fact, is_cited: bool = False, loose: frozenset[str] = frozenset(), are_derived: bool = False
    ) -> list[General]:
        """What it says, or with `are_derived` the derivatives of a function that it defines.

        `loose` are letters for which it may be meant to hold at other values too, which is then a need.
        """
        link, guards = self.link(fact), self.guards(fact)
        unread = (
            [" and ".join(each.printed() for each in (*fact.clause.guards, *_domain(fact))) + " holds where it is used"]
            if guards.problem
            else []
        )
        is_particular = fact.clause.cue == Cue.SOME or any(each.cue == Cue.SOME for each in fact.saying.sentence.places)
        unread += (
            [f"{fact.printed} holds here"]
            if is_particular and fact.letters & fact.saying.chosen & INDEX_LETTERS
            else []
        )
        unread += [f"{fact.printed} holds where it is used"] if _is_on_an_interval(fact) else []
        needs = (*link.doubts, *guards.doubts, *unread)
        laws = [*map(Law, link.terms), *(link.laws if fact.kind != Kind.STEP else ())]
        if are_derived:
            laws = self._derivatives(fact, link.terms[0]) if _parameters(fact) and link.terms else []
        found = [self._general(e, dict(self._variables(fact, e.term, is_cited, loose)), guards, needs) for e in laws]
        is_plain = (
            self.vocabulary.usage.coordinates and link.terms and len(fact.links) == 1 and not fact.clause.property
        )
        if (
            is_plain
            and not are_derived
            and (entry := at_a_coordinate(fact.clause.chain, fact.links.start, self.vocabulary))
        ):
            variables = dict(self._variables(fact, entry[0], is_cited)) | {entry[1]: ()}
            if not any(entry[1].name in each.free for each in guards.terms):
                found.append(self._general(Law(entry[0]), variables, guards, needs))
        return found

    def _derivatives(self, definition: Fact, equation: Term) -> list[Law]:
        chain, at = definition.clause.chain, definition.links.start
        if linear := gradient_of_definition(chain, at, self.vocabulary):
            return list(map(Law, linear))
        free = {name for name, needs in self._variables(definition, equation, False) if not needs}
        is_said = bool(_DERIVATIVE.search(definition.passage.words))
        return [] if definition.clause.guards else derivatives_of(chain, at, self.vocabulary, free, is_said)

    def _own_laws(self, step: Fact) -> list[General]:
        """Those of the projections and extremes in a step, which hold whether the step does or not."""
        link, meanings = self.link(step), self.vocabulary.meanings
        points = [[e for e in names_in([each.term]) if meanings[e.name].letter in _POINTS] for each in link.laws]
        return [
            self._general(each, dict.fromkeys(own, ()), Link(), link.doubts)
            for each, own in zip(link.laws, points, strict=True)
        ]

    def _general(
        self, law: Law, variables: dict[Name, tuple[str, ...]], guards: Link, needs: tuple[str, ...]
    ) -> General:
        if isinstance(over := law.term, Over):  # it is about each term of a list
            index = Name(over.index, Type.INT)
            law = replace(law, term=over.body, guards=(*law.guards, index >= over.low, index <= over.high))
            variables = variables | {index: ()}
        meanings = [self.vocabulary.meanings[each] for each in law.term.free]
        return General(
            law.term,
            (*guards.terms, *law.guards),
            variables,
            (*needs, *law.needs),
            not any(each.letter in _POINTS for each in meanings),
            tuple(each for each in (*guards.members, *law.members) if each.point.free & law.term.free),
            not any(each.is_mean for each in meanings),
        )

    def is_about_all_points(self, term: Term) -> bool:
        return any(self.vocabulary.meanings[each].letter in _POINTS for each in term.free)

    def arbitrary_indices(self, fact: Fact, term: Term) -> list[str]:
        """Those for every value of which the fact surely holds."""
        variables = self._variables(fact, term, False)
        return [name.name for name, needs in variables if name.type.is_number and not needs]

    def _variables(
        self, fact: Fact, term: Term, is_cited: bool, loose: frozenset[str] = frozenset()
    ) -> Iterator[tuple[Name, tuple[str, ...]]]:
        """The names for which other values may be put."""
        meanings, clause = self.vocabulary.meanings, fact.clause
        names = [each for each in subterms(term) if isinstance(each, Name) and each.name in term.free]
        # An iterate x_t does not depend on the vector x, though a coordinate x_i does.
        others = (
            e for e in names if meanings[e.name].opaque or not (e.type.signature and e.type.signature.result.is_array)
        )
        defined = {each.defined[0].text for each in fact.under if each.defined and each.defined[0].sup}
        others = (
            e
            for e in others
            if not (e.type == Type.VECTOR and e.name.endswith("_star") and meanings[e.name].letter not in defined)
        )
        hidden = frozenset[str]().union(*(meanings[each.name].hidden for each in others))
        hidden |= {e for each in names for e in meanings[each.name].hidden if e != meanings[each.name].letter}
        calls = [each for each in subterms(term) if isinstance(each, Call)]
        in_indices = {name for each in calls for e in each.arguments[: meanings[each.name].places] for name in e.free}
        in_limits = {name for e in subterms(term) if isinstance(e, Over) for name in e.low.free | e.high.free}
        in_means = {name for each in calls if meanings[each.name].is_mean for name in each.free}
        stated = {*_POINTS, *clause.general, *_parameters(fact)} - _supposed(fact)
        # A name such as d_t = f(x_t) - f(u) is for one u, even if that is any u.
        own = clause.general - self.vocabulary.indices - _parameters(fact)
        named = {e for e in own if _is_behind_a_name(fact, e) or (fact.kind == Kind.DEFINITION and _hides(fact, e))}
        named |= {each for each in _parameters(fact) if _is_behind_a_name(fact, each) or _explained_by(fact, each)}
        named |= _parameters(fact) & _in_blocks(term, meanings)
        for name in names:
            letter = meanings[name.name].letter
            if (
                name.type.signature
                or letter in hidden | named
                or not meanings[name.name].is_bare
                or not (calls or name.type.is_array)
            ):
                continue
            if letter in stated:
                is_averaged = name.name in in_means and name.type.is_array
                yield name, (at_random_points(fact),) if is_averaged else ()
            elif letter in loose - _supposed(fact, but_for_names=True) and name not in term.parts:
                yield name, (f"{fact.id} {FOR_EVERY} {letter}",)
            elif (
                is_cited
                and name.type == Type.VECTOR
                and letter not in self.randomness.constants.inputs
                and letter not in _supposed(fact)
                and (term.op != "==" or (calls and name not in term.parts))  # a whole side is what the equation defines
            ):
                is_any = name.name not in in_means and _is_arbitrary_point(fact, letter)
                yield name, () if is_any else (f"{fact.id} {FOR_EVERY} {letter}",)
            elif letter in self.vocabulary.indices and fact.kind != Kind.SUPPOSITION and letter not in _supposed(fact):
                is_own = fact.kind == Kind.DEFINITION and letter in letters_in(fact.defined)
                if is_own or (
                    not _is_an_end(term, name)
                    and name.name in in_indices - (in_limits - _ROUNDS)
                    and letter not in _HORIZONS
                ):
                    is_sure = _is_for_every(fact, letter, is_own) and (is_own or name.name not in in_limits)
                    is_sure &= fact.kind != Kind.STEP or letter not in self._picked_for(fact)
                    is_sure &= is_own or not _is_behind_a_name(fact, letter)
                    yield name, () if is_sure else (f"{fact.id} {FOR_EVERY} {letter}",)

    def changing_names(self, step: Fact, goal: Term) -> Iterator[str]:
        """A name for a_t that stands in a sum over t may be meant to change with t."""
        definitions = [each for each in step.under if each.kind == Kind.DEFINITION]
        for over in (each for each in subterms(goal) if isinstance(each, Over)):
            known = (self.vocabulary.meanings.get(each) for each in over.body.free)
            letters = {each.letter for each in known if each}
            for each in definitions:
                if _hides(each, over.index) and each.defined[0].text in letters:
                    yield f"{each.defined[0].text} does not change with {over.index}"

    def _picked_for(self, step: Fact) -> set[str]:
        return self.randomness.picked.within([each for each in (step.passage, step.passage.proves) if each])


def at_random_points(fact: Fact) -> str:
    return f"{fact.id} holds at random points"


def _is_behind_a_name(fact: Fact, index: str) -> bool:
    """As t is in A <= b_t, where A names a_t. In another round, A would be another term."""
    names = (each for each in fact.under if each.kind == Kind.DEFINITION)
    return any(_hides(each, index) and each.defined[0].text in fact.letters for each in names)


def _hides(definition: Fact, letter: str) -> bool:
    """Whether its value depends on the letter, though its name does not show that."""
    return bool(definition.defined) and letter in definition.free_letters - letters_in(definition.defined)


def _is_an_end(term: Term, index: Name) -> bool:
    """As n is in x(s + 1, 0) == x(s, n), which cannot be meant for every n."""
    if term.op != "==" or not all(isinstance(each, Name | Call) for each in term.parts):
        return False
    return sum(index.name in each.free for each in term.parts) == 1 and term.parts[0].type.is_array


def _supposed(fact: Fact, but_for_names: bool = False) -> set[str]:
    """The letters of the suppositions that it stands under, but for ranges of indices."""
    own = [
        e for e in fact.under if e.kind == Kind.SUPPOSITION and not e.clause.general and not e.clause.chain.is_simple
    ]
    own = [each for each in own if not (but_for_names and _is_about_a_name(each))]
    return {
        name for each in own if each.clause.chain.signs and not each.letters <= INDEX_LETTERS for name in each.letters
    }


def _is_about_a_name(supposition: Fact) -> bool:
    """As the second equation of "let g(y) = ..., so that grad g(y) = ..." is, which says nothing of y."""
    chain = supposition.clause.chain
    names = {each.defined[0].text for each in supposition.under if each.kind == Kind.DEFINITION}
    is_named = any(each.text in names or each.text.startswith("tag_") for each in chain.sides[0])
    return supposition.clause.cue == Cue.LET and chain.ops[:1] in (["=="], [":="]) and is_named


def _is_for_every(fact: Fact, index: str, is_defined_by_it: bool) -> bool:
    """Whether an index with no quantifier is surely arbitrary: in an assumption, or on both sides of a definition."""
    is_a_round = fact.passage.role == Role.ALGORITHM and index in _counted_in(fact.passage)
    if index in fact.chosen | _HORIZONS and not is_a_round:
        return False
    if is_defined_by_it:
        return any(index in letters_in(each) for each in fact.clause.chain.sides if each != fact.defined)
    if (found := fact.clause.property) and found.name in ("projection", "rayleigh"):
        return False  # it may be said of one round, or with two letters for that round
    if fact.passage.role in (Role.ASSUMPTION, Role.ALGORITHM) or found:
        return True
    # A round of which a result and its proof assume nothing is any round.
    under = [each for each in (*fact.under, *fact.perhaps_under) if each.kind != Kind.DEFINITION or each.is_a_value]
    is_limited = any(
        each.clause.chain.problem or (index in each.letters and not _is_about_all(each, index)) for each in under
    )
    is_asserted = fact.kind == Kind.STEP and fact.passage.role in (Role.RESULT, Role.PROOF)
    is_asserted |= fact.kind == Kind.HYPOTHESIS and any(True for row in fact.clause.chain.rows for _ in means_in(row))
    is_asserted |= fact.kind == Kind.HYPOTHESIS and fact.passage.role == Role.TEXT and fact.clause.chain.is_simple
    return is_asserted and index in _ROUNDS and not is_limited and not _PARTICULAR.search(fact.passage.words)


def _counted_in(algorithm: Passage) -> set[str]:
    """The t of "for t = 1 to T", which no word such as "set" in an earlier line makes one round."""
    heads = (each.text for each in algorithm.formulas if re.search(r"\\for(?:all|each)?\W*$", each.before, re.I))
    return {found[1] for each in heads if (found := re.match(r"\s*([kt])\s*(?:=|\\in|\\gets|\\leftarrow)", each))}


def _is_about_all(hypothesis: Fact, index: str) -> bool:
    return hypothesis.clause.property is not None or index in hypothesis.clause.general


def _is_arbitrary_point(result: Fact, letter: str) -> bool:
    """Whether the statement says "let u" of it, and at most that it lies in a set."""
    about = [each for each in (*result.under, *result.perhaps_under) if letter in each.letters]
    is_let = all(each.clause.chain.ops == ["in"] and letter in each.saying.introduced for each in about)
    is_space_only = all(is_space(each.clause.chain.sides[-1]) for each in about)
    is_plain = all(is_neutral(first_phrase(e.after)) for each in about for e in each.saying.sentence.places)
    return result.passage.role == Role.RESULT and bool(about) and is_let and is_space_only and is_plain


def _domain(definition: Fact) -> list[Chain]:
    """The range in "for u <= 1, let g(u) = ..."."""
    own = (e.clause for e in definition.under if e.saying is definition.saying and e.clause.use == Use.CONDITION)
    chains = (e.chain for e in own if e.chain.signs and e.chain.is_simple and e.chain not in definition.clause.guards)
    ranges = (e for e in chains if "==" not in e.ops and ("in" not in e.ops or e.sides[-1][0].bracket))
    about = (e for e in ranges if _parameters(definition) & set[str]().union(*map(letters_in, e.rows)))
    return sorted(dict.fromkeys(about), key=Chain.printed)


def _is_on_an_interval(definition: Fact) -> bool:
    """As in "let g(u) = ... on [0, 1]"."""
    pairs = pairwise(definition.saying.sentence.places if _parameters(definition) else ())
    following = (other for one, other in pairs if one.formula is definition.clause.chain.formula)
    return any(re.match(r"on\b", e.before) and re.match(r"\s*(?:\\left)?[\[(]", e.formula.text) for e in following)


def _in_blocks(term: Term, meanings: Mapping[str, Meaning]) -> set[str]:
    """The letters that have a sum's i or j, as the parts w_i of a vector w do."""
    bound = {each.index for each in subterms(term) if isinstance(each, Over)} & {"i", "j"}
    calls = (each for each in subterms(term) if isinstance(each, Call))
    return {meanings[each.name].letter for each in calls if any(bound & e.free for e in each.arguments)}


def _explained_by(definition: Fact, letter: str) -> bool:
    """As p is in "g(p) = p q, where q = 1 - p"."""
    chains = (e.chain for e in definition.saying.clauses if e.cue == Cue.WHERE and e.chain.ops[:1] in (["=="], [":="]))
    names = (e for e in chains if len(e.sides[0]) == 1 and e.sides[0][0].text in definition.letters - {letter})
    return any(e.text == letter and not e.sub for each in names for e in walk(each.sides[1]))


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
    terms = [term for term, _ in groupby(each.terms[0] for each in links)]  # the links around dots are alike
    ops = {each.op for each in terms} - {"=="}
    is_joined = all(one.parts[1] == other.parts[0] for one, other in pairwise(terms))
    if not is_joined or not (ops <= {"<", "<="} or ops <= {">", ">="}):
        return Link()
    ends = Apply(min(ops, key=len, default="=="), terms[0].parts[0], terms[-1].parts[1])
    return replace(
        links[0], terms=(ends,), doubts=tuple(dict.fromkeys(doubt for each in links for doubt in each.doubts))
    )
