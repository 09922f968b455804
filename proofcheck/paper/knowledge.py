"""Which terms of a step are known under one of its means, by the hypotheses in force and the update rules."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

from ..core.linear import constant, offset, shifted, with_tidy_indices
from ..core.terms import Call, Name, Over, Term
from ..core.traverse import operands, substitute, subterms
from ..core.types import Type
from ..syntax.conventions import is_parameter
from .facts import Fact, Kind, Offer
from .general import terms_in
from .histories import Given
from .meanings import Meanings
from .notation.atoms import spelled
from .notation.rounds import ROUND_LETTERS, time_in, time_of
from .notation.shapes import Shape
from .notation.vocabulary import ANY_POINT, OTHER_POINT
from .picked import INDICES

_DEEPEST = 8
_COUNTS = frozenset("ktKTNnmd")
_LABELLED = re.compile(r"_(?:star|inf|min|max|opt)(?:_v\d+)?$")
_OF_FUNCTIONS = ("convex", "strongly convex", "curved", "smooth", "lipschitz", "minimal", "bounded below")


@dataclass(frozen=True)
class MeanKind:
    """What tells one mean from another."""

    form: str
    indices: tuple[Term, ...] = ()  # the first is its round, if it has one


TOTAL = MeanKind("E")

_Path = tuple[Term, ...]  # the terms whose rules led here


class Knowledge:
    def __init__(
        self, meanings: Meanings, step: Fact, offers: Sequence[Offer], introduced: set[str], picked: set[str]
    ) -> None:
        self._picked = picked & meanings.vocabulary.indices - meanings.vocabulary.declared.fixed
        self._meanings, self._of, self._paper = meanings, meanings.vocabulary.meanings, meanings.randomness
        self._constants, self._points = self._paper.constants, introduced | step.clause.general
        self._firm = [e.fact for e in offers if not e.need and e.fact.kind in (Kind.HYPOTHESIS, Kind.DEFINITION)]
        self._rules: dict[str, list[tuple[Term, Term, list[str]]]] = {}  # by name: the sides, and the general indices
        self._unbiased: list[tuple[Call, Term]] = []  # each mean that is assumed to equal something
        self._bounded, self._functions = set[str](), set[str]()
        for fact in self._firm:
            guards = meanings.guards(fact)  # of which only a range of numbers leaves it true at every outcome
            if not guards.problem and not any(isinstance(e, Call) or e.type.is_array for e in subterms(*guards.terms)):
                self._take(fact)
        self.given, self._known = cache(self._given), cache(self._is_known)

    def _take(self, fact: Fact) -> None:
        link, found = self._meanings.link(fact), fact.clause.property
        if found and found.name in _OF_FUNCTIONS:
            self._functions.add(found.function.text)
        if found and found.name not in ("known", "minimal"):
            self._bounded |= fact.letters
        for term in () if link.doubts else (*link.terms, *(e.term for e in link.laws if found and not e.needs)):
            if term.op == "==" and isinstance(mean := term.parts[0], Call) and self._of[mean.name].is_mean:
                self._unbiased.append((mean, term.parts[1]))
                self._functions |= {self._letter(term.parts[1])} if len(term.parts[1].parts) == 2 else set()
            elif term.op == "==" and isinstance(left := term.parts[0], Name | Call):
                indices = self._meanings.arbitrary_indices(fact, term)
                self._rules.setdefault(left.name, []).append((left, term.parts[1], indices))
            elif term.op in ("<", "<=", ">", ">="):
                is_plain = not any(each.op in ("Abs", "norm") or each.type.is_array for each in subterms(term))
                bounds = term.parts if is_plain else [term.parts["<" in term.op]]
                self._bounded |= {self._of[name].letter for each in bounds for name in self._outside_means(each)}

    def _outside_means(self, term: Term) -> frozenset[str]:
        if isinstance(term, Call) and self._of[term.name].is_mean:
            return frozenset()
        return term.free & frozenset[str]().union(*map(self._outside_means, term.parts)) if term.parts else term.free

    def kind_of(self, mean: Call) -> MeanKind:
        return MeanKind(self._of[mean.name].form, mean.parts[1:-1])

    @property
    def has_read_noise(self) -> bool:
        has_noise = bool(self._paper.draws) or any(self.kind_of(mean) != TOTAL for mean, _ in self._unbiased)
        return has_noise and not self._paper.says_more

    def _given(self, form: str) -> Given:
        """What the paper says of this mean anywhere, and what the hypotheses in force add."""
        said = self._paper.histories.given.get(form, Given())
        found = replace(
            said, known=dict(said.known), names=set(said.names), fresh=dict(said.fresh) if said.is_sure else {}
        )
        for mean, value in (
            each for each in self._unbiased if self.kind_of(each[0]).form == form and each[0].parts[2:]
        ):
            self._take_unbiased(found, mean, value)
        for each in (own for fact in self._firm if (own := fact.clause.property) and own.name == "known"):
            when, time = each.constant, time_of(each.function)
            is_field = len(when) == 1 and when[0].text == found.field[0]
            then = time_in(when[0].sub) if is_field else time_in(when) if found.field[0] else None
            if then and time and then.letter == time.letter:
                shift = found.field[1] if is_field else 0
                is_own_time = is_field or form == "E_{#}" or not found.field[1]
                found.known |= {each.function.text: time.offset - then.offset + shift} if is_own_time else {}
            elif form == f"E{{{spelled(when)}}}" and each.function.is_bare:
                found.names.add(each.function.text)
        return found

    def _take_unbiased(self, given: Given, mean: Call, value: Term) -> None:
        """Whoever assumes that the mean of g_t is the gradient at x_t takes x_t as known, and g_t as new."""
        round, body = mean.parts[1], mean.parts[-1]
        sources = [(e, at) for e in terms_in(body) - terms_in(value) if (at := self._offset(e, round)) is not None]
        if given.is_unclear or len(sources) != 1 or sources[0][1] not in (0, 1):
            return
        letter, at = self._letter(sources[0][0]), sources[0][1]
        if given.known.get(letter, at - 1) >= at:
            return
        # The earlier noise is known too, unless the paper lists other things that the mean is given.
        listed = self._paper.histories.given.get(self.kind_of(mean).form, Given()).known
        if given.is_cumulative and listed.keys() <= given.fresh.keys():
            given.known.setdefault(letter, at - 1)
        given.fresh.setdefault(letter, at)
        given.is_described = True
        if (
            isinstance(value, Call)
            and value.name.startswith("grad_")
            and (own := self._offset(value.parts[-1], round)) is not None
        ):
            given.known.setdefault(self._letter(value.parts[-1]), own)

    def _letter(self, term: Term) -> str:
        if not isinstance(term, Name | Call):
            return ""
        return term.name.strip() if term.name.endswith(" ") else self._of[term.name].letter

    def _offset(self, term: Term, round: Term) -> int | None:
        """Of a sequence's term from this round. Its other indices must be plain, since x^{s+1}_t may be far ahead."""
        meaning = self._of[term.name] if isinstance(term, Call) else None
        if not meaning or meaning.opaque or meaning.places != len(term.parts) - 1 or len(meaning.hidden) > 1:
            return None
        own = [constant(each - round) for each in term.parts[1:] if each.free & round.free]
        is_plain = all(isinstance(each, Name) for each in term.parts[1:] if not each.free & round.free)
        is_same = not re.search(r"_(?:star|plus|minus)", term.parts[0].name)
        return (
            int(own[0])
            if len(own) == 1 and own[0] is not None and own[0].denominator == 1 and is_plain and is_same
            else None
        )

    def is_conditional(self, kind: MeanKind) -> bool:
        """Whether it surely is a mean given something, and none under another law."""
        return self.given(kind.form).is_described and not self.random_indices(*kind.indices)

    def random_indices(self, *indices: Term) -> set[str]:
        """What may make them depend on the run: a letter that it picks, or a t^* or a delay that is not known."""
        named = (e for each in indices for e in subterms(each) if isinstance(e, Name | Call) and e.name in each.free)
        return {each.name for each in named if not each.type.signature and self._may_be_picked(each)}

    def _may_be_picked(self, index: Name | Call) -> bool:
        meaning = self._of[index.name]
        if meaning.is_bare and isinstance(index, Name):
            return meaning.letter in self._picked
        return bool(meaning.letter or meaning.opaque) and not self.is_known(index, TOTAL)

    def is_known(self, term: Term, kind: MeanKind) -> bool:
        """Under the total mean, only what is not random is."""
        return self._known(term, kind, ())

    def _is_known(self, term: Term, kind: MeanKind, path: _Path) -> bool:
        if isinstance(term, Over):
            index = Name(f"{term.index} ", Type.INT)  # which is no round, and no draw
            return all(
                self._known(e, kind, path) for e in (substitute(term.body, {term.index: index}), term.low, term.high)
            )
        if not isinstance(term, Name | Call):
            return all(self._known(each, kind, path) for each in term.parts)
        meaning = self._of[term.name]
        if term.name.endswith(" ") or term.type is Type.NORM:
            return True
        if isinstance(term, Call) and meaning.is_mean:
            return self.kind_of(term) == kind
        if meaning.opaque or len(path) > _DEEPEST:
            return False
        if isinstance(term, Name) and meaning.is_bare and meaning.letter in self._picked:
            return False
        if (stated := self._as_stated(term, kind)) is not None:
            return stated
        if isinstance(term, Call) and len(term.arguments) > meaning.places:
            return self.is_fixed_function(term) and all(self._known(each, kind, path) for each in term.arguments)
        if not all(self._known(each, kind, path) for each in operands(term)):
            return False
        if self._is_constant(term):
            return True
        # By induction, a recurrence is known as far as what it reads is. The past has its first term.
        earlier = (e for e in path if e.parts and e.parts[0] == term.parts[0]) if term.parts else ()
        if any(_comes_before(term, each) for each in earlier):
            return self.given(kind.form).is_cumulative
        values = [] if term in path else list(self._values(term))
        return any(self._known(each, kind, (*path, term)) for each in values) or (
            not values and self._is_given(term, kind)
        )

    def _as_stated(self, term: Name | Call, kind: MeanKind) -> bool | None:
        given, letter = self.given(kind.form), self._letter(term)
        if isinstance(term, Name):
            return True if self._of[term.name].is_bare and letter in given.names else None
        if not kind.indices or (at := self._offset(term, kind.indices[0])) is None:
            return None
        if at >= given.fresh.get(letter, at + 1):
            return False
        last = given.known.get(letter)
        return True if last is not None and (at == last or (at < last and given.is_cumulative)) else None

    def _values(self, term: Name | Call) -> Iterator[Term]:
        """What the rules in force say that it equals. One for later rounds does not reach the first term."""
        for left, right, indices in self._rules.get(term.name, ()):
            values = {
                name: shifted(own, -shift)
                for pattern, own in zip(operands(left), operands(term), strict=True)
                for name in indices
                if (shift := offset(pattern, name)) is not None
            }
            is_start = any((constant(each) or 0) < 0 for each in values.values()) or self._is_start(term)
            if with_tidy_indices(substitute(left, values)) == with_tidy_indices(term) and not (values and is_start):
                yield with_tidy_indices(substitute(right, values))

    def _is_start(self, term: Term) -> bool:
        first = self._constants.starts.get(self._letter(term))
        return len(term.parts) == 2 and first is not None and constant(term.parts[1]) == first

    def _is_constant(self, term: Name | Call) -> bool:
        """Whatever its rules say."""
        letter, constants = self._letter(term), self._constants
        declared = self._meanings.vocabulary.declared
        is_named = self._of[term.name].is_bare and isinstance(term, Name) and is_parameter(letter)
        if letter in (*declared.fixed, *(declared.constants if is_named else ()), ANY_POINT, OTHER_POINT):
            return letter not in constants.random
        is_count = (
            isinstance(term, Name)
            and self._of[term.name].is_bare
            and letter in _COUNTS & self._meanings.vocabulary.indices
        )
        return (
            is_count
            and letter not in constants.random | constants.computed
            and letter not in self._meanings.vocabulary.usage.averaged
        )

    def _is_given(self, term: Name | Call, kind: MeanKind) -> bool:
        """Of a symbol that no rule in force defines."""
        meaning, constants, objectives = self._of[term.name], self._constants, self._paper.objectives
        letter, rounds = meaning.letter, self._rounds_in(operands(term))
        if letter in constants.random:
            return False
        if self._is_start(term):
            return True
        if _LABELLED.search(term.name):
            is_found = f"{letter}*" in constants.computed or objectives.has_a_random_value(f"{letter}*")
            is_index = letter in INDICES & self._meanings.vocabulary.indices
            return not (rounds or is_found or is_index) and meaning.hidden <= {letter}
        if kind.indices and self.given(kind.form).is_cumulative and term in self._sampled_at:
            return not term.free & kind.indices[0].free
        if letter in constants.computed or (meaning.is_bare and objectives.has_a_random_value(letter)):
            return False
        if is_parameter(letter) and not term.type.is_array:
            is_bounded = letter in self._bounded and letter not in constants.averaged and not rounds
            return letter in constants.rates or is_bounded or (not rounds and letter in constants.inputs)
        is_point = isinstance(term, Name) and meaning.is_bare and term.type == Type.VECTOR
        return is_point and (
            letter in constants.inputs or (letter in self._points and letter not in constants.averaged)
        )

    @property
    def _sampled_at(self) -> set[Term]:
        """The points at which a rule takes a sampled gradient, such as a snapshot. They come before the sample."""
        calls = (
            e for rules in self._rules.values() for _, right, _ in rules for e in terms_in(right) if isinstance(e, Call)
        )
        sampled = (e for e in calls if any(self._letter(each) in self._paper.draws for each in e.arguments))
        return {
            each
            for call in sampled
            for each in call.arguments
            if each.type.is_array and self._letter(each) not in self._paper.draws
            if not any(each.free & e.free for e in call.arguments if self._letter(e) in self._paper.draws)
        }

    def is_fixed_function(self, call: Call) -> bool:
        """A loss f_t may be random, and so may a g(x) of which only the mean is known."""
        meaning = self._of[call.name]
        indices = [each for each in call.arguments[: meaning.places] if not isinstance(each, Call)]
        others = meaning.hidden - {meaning.letter}
        if meaning.opaque or self._rounds_in(indices) or meaning.hidden & self._constants.random:
            return False
        if meaning.letter in self._constants.sequences and any(not each.free for each in indices):
            return False
        if meaning.is_operator:
            return others.isdisjoint(self._constants.computed)
        if len(call.arguments) == meaning.places + 1 and self._paper.objectives.is_a_random_function(meaning.letter):
            return False
        is_noisy = any(
            mean.parts[-1].parts[:1] == call.parts[:1] and len(call.arguments) == 1 for mean, _ in self._unbiased
        )
        is_sampled = any(self._letter(each) in self._paper.draws for each in call.arguments)
        return (
            not others
            and not is_noisy
            and (is_sampled or meaning.letter in self._functions or self._is_defined_by_fixed(call))
        )

    def has_a_random_end(self, term: Term) -> bool:
        """As a sum up to a stopping time has, through which no mean passes."""
        ends = (end for each in subterms(term) if isinstance(each, Over) for end in (each.low, each.high))
        names = [each for each in subterms(*ends) if isinstance(each, Name) and each.name in term.free]
        letters = set(map(self._letter, names))
        bare = letters - {self._letter(each) for each in names if not self._of[each.name].is_bare}
        shapes = self._meanings.vocabulary.shapes
        vectors = {e for e in bare if any(shapes.anywhere((e, own, False)) == Shape.VECTOR for own in ("", "#"))}
        computed = self._constants.computed - (self._constants.only_with_scripts & vectors)
        return not letters.isdisjoint(self._constants.random | computed | self._picked)

    def is_fixed_sequence(self, call: Call) -> bool:
        """At every index, and not only at this one."""
        indices = (Name(f"{self._letter(each) or 't'} ", Type.INT) for each in call.arguments)
        return not any(each.type.is_array for each in call.arguments) and self.is_known(call.parts[0](*indices), TOTAL)

    def _is_defined_by_fixed(self, call: Call) -> bool:
        """As F(x) = f(x) + h(x) is."""
        for left, right, _ in self._rules.get(call.name.removeprefix("grad_"), ()):
            names = {each.name for each in subterms(right) if isinstance(each, Call)}
            parts = terms_in(right) - terms_in(left)
            if names and call.name not in names and all(self._is_fixed_part(each) for each in parts):
                return True
        return False

    def _is_fixed_part(self, term: Term) -> bool:
        if not isinstance(term, Call):
            return self.is_known(term, TOTAL)
        return self._letter(term) in self._functions and not self._rounds_in(term.arguments)

    def _rounds_in(self, indices: Sequence[Term]) -> set[str]:
        return {self._letter(each) for each in subterms(*indices) if isinstance(each, Name)} & (
            ROUND_LETTERS | {"K", "T"}
        )

    def varies(self, term: Term, kind: MeanKind, depth: int = 0) -> bool:
        """Whether it is surely new under this mean: its noise, or a term that a rule makes from that."""
        if not kind.indices or not isinstance(term, Call) or (at := self._offset(term, kind.indices[0])) is None:
            return False
        if at == self.given(kind.form).fresh.get(self._letter(term)):
            return True
        values = self._values(term) if depth < 3 and not self.is_known(term, kind) else ()
        return any(self.varies(each, kind, depth + 1) for value in values for each in terms_in(value))


def _comes_before(term: Term, later: Term) -> bool:
    steps = [constant(other - one) for one, other in zip(term.parts[1:], later.parts[1:], strict=True)]
    return None not in steps and all(each is not None and each >= 0 for each in steps) and any(steps)
