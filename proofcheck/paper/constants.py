"""Which letters a paper treats as constants, and which it may treat as random."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise, zip_longest

from ..read.latex.nodes import NAMES
from ..syntax.conventions import RANDOM, is_parameter, letter_of
from .algorithms import inputs_in
from .clauses import Prose
from .cues import RATE
from .descriptions import subjects_of
from .notation.atoms import Atom, Row, letters_in, spelled, walk
from .notation.chains import Chain
from .notation.rounds import ROUND_LETTERS, means_in, time_of
from .notation.usage import INDEX_LETTERS
from .notation.vocabulary import EQUALITIES
from .phrases import phrases_in
from .sentences import Sentence
from .source.passages import Passage, Role

_RATES = (rf"{RATE}(?: sequence)? <x>", rf"<x> (?:is|be|are|denotes?) (?:[\w-]+ ){{0,4}}?{RATE}")
_ADAPTS = re.compile(
    r"adaptive|line.?search|backtrack|polyak(?:'s)?.(?:step|rule|type)|data.dependent|random (?:step|learning)"
    r"|predictable|ada(?:grad|delta|max)|\badamw?\b|amsgrad|rmsprop|armijo|barzilai|(?:parameter|tuning).free",
    re.I,
)
_SELECTS = re.compile(
    r"\b(?:largest|smallest|first|last|maxim\w+|minimi[sz]\w+|minimum|computed|estimated?|tuned|based on|inverse"
    r"|reciprocal|proportional|halved|doubled|until|norm of|average of|sum of)\b"
)
_OF_THE_RUN = re.compile(r"gradient|iterat|\bloss|sampl|observ|\brounds?\b|\btime\b|trajector|empirical|objective")
# Words that tie a symbol to the formula after them. A "bound on" or a "constant of" it would not.
_TIES = re.compile(
    r"(?:be|is|denotes?)|(?:be|is|denotes?) (?!.*bound).*\b(?:distance (?:from|between|of)|direction of|norm of"
    r"|value of|number of \w+ (?:[ia][nt] which|for which|where|when|with|such that))"
)
_MEETS = re.compile(r"(?:be .*)?\b(?:such that|with|satisf\w+)")
_COUNTS_EVENTS = re.compile(
    r"(?:be|is|denotes?) the (?:total )?number of (?:mistakes|restarts|(?:un)?successful|rejected)"
)
_TESTS = re.compile(r"(?:if|when|whenever|while|until)\W*$", re.I)
_COMPUTES = re.compile(
    r"\b(?:comput|estimat|updat|find|tun|receiv|observ)(?:e|es|s|ing)?(?: (?!probability\b)[\w-]+){0,3}$", re.I
)
_MAY_VARY = re.compile(
    r"\bdepend|\bmeasurable|almost surely|\ba\.s\b|\bnoise\b|\badapted\b|\bfunction of\b|by (?:an|the) adversary", re.I
)
_RANDOM_START = re.compile(
    r"(?:random(?:ly)?|gaussian) (?:chosen |drawn )?(?:init|start)|initiali[sz]\w+ (?:at )?random"
    r"|warm.?(?:start|up (?:run|phase|stage))",
    re.I,
)
_LABELS = frozenset(("*", "Max", "Min", "max", "min", "inf", "infinity", "opt"))
_COUNTS = frozenset(("K", "M", "N", "T", "m", "n", "tau"))
_ASSIGNS = (*EQUALITIES, r"\gets", r"\leftarrow", "in")


def symbol_key(atom: Atom) -> str:
    """x and x_t are one, and x^* and x_max another."""
    return atom.text + "*" * (not _LABELS.isdisjoint((spelled(atom.sub), spelled(atom.sup))))


def _has_an_index(atom: Atom) -> bool:
    return bool(letters_in((*atom.sub, *atom.sup)) & INDEX_LETTERS)


def outside_total_means(row: Row) -> list[Atom]:
    """A conditional mean is itself random."""
    total = [(head, body) for head, body in means_in(row) if not head.rows and not letters_in(head.sub) & ROUND_LETTERS]
    inside = {each.start for head, body in total for each in walk((head, *body))}
    return [each for each in walk(row) if each.start not in inside]


class Constants:
    def __init__(self, proses: Mapping[Passage, Prose], means: Sequence[tuple[Atom, Row]], drawn: set[str]) -> None:
        words = " ".join(each.words for each in proses)
        sentences = [each.sentence for prose in proses.values() for each in prose.sayings]
        chains = [each for prose in proses.values() for each in prose.chains]
        atoms = (each for chain in chains for row in chain.rows for each in walk(row))
        self.sequences = {each.text for each in atoms if time_of(each)}
        self.random = drawn.union(*(prose.declared.random for prose in proses.values()))
        self.random |= {row[0].text for each in chains if "~" in each.ops for row in each.rows[:-1] if row}
        named = (each.atom("x") for sentence in sentences for each in phrases_in(sentence, *_RATES))
        self.rates = set() if _ADAPTS.search(words) else {each.text for each in named if each}
        # Letters that the paper computes from its iterates, or of which its words leave that open.
        self.computed = {name for each in sentences for name in self._found_by_the_run(each)}
        for passage, prose in proses.items():
            own = [each.sentence for each in prose.sayings]
            for group in [own] if passage.role == Role.ALGORITHM else ([each] for each in own):
                self.computed.update(self._set_by_a_test(group, passage.role))
        self.computed |= {
            symbol_key(chain.sides[0][0])
            for sentence in sentences
            for place in sentence.places
            if _MAY_VARY.search(re.split(r"[.;] |\bthen\b", place.after)[0]) or re.search(r"noise$", place.before)
            for chain in place.chains
            if chain.sides[0] and (chain.is_simple or not chain.signs)
        }
        said, inputs_of = set(self.computed), [each for chain in chains for each in self._inputs_of(chain)]
        self._assigned = {name for name, _ in inputs_of}
        while more := {name for name, atoms in inputs_of if any(self._feeds(e, name) for e in atoms)} - self.computed:
            self.computed |= more
        # The count m is not computed because the vector m_t is.
        sides = (each for chain in chains for each in chain.sides if chain.signs)
        self.only_with_scripts = self.computed - said - {e[0].text for e in sides if len(e) == 1 and e[0].is_bare}
        # In a mean with no other source of randomness, any letter may be the source.
        bodies = (body for _, body in means if not any(map(self.is_a_source, walk(body))))
        self.averaged = {symbol_key(each) for body in bodies for each in walk(body) if each.kind in NAMES}
        inputs = (
            each for passage, prose in proses.items() if passage.role == Role.ALGORITHM for each in inputs_in(prose)
        )
        self.inputs = {spelled([each]) for each in inputs}
        self.starts = {} if _RANDOM_START.search(words) else dict(self._starts(proses))

    def _found_by_the_run(self, sentence: Sentence) -> Iterator[str]:
        """The T of "T is the first round in which the gradient is small", and the eta of "compute eta"."""
        for place, following in zip_longest(sentence.places, sentence.places[1:]):
            words = re.split(r"[.;]|\b(?:then|and)\b", place.after)[0]
            is_open = following is not None and words == place.after
            rows = [row for each in following.chains for row in each.rows] if is_open else []
            has_source = _OF_THE_RUN.search(words) or any(self.is_a_source(e) for row in rows for e in walk(row))
            is_selected = re.match(r"\W*(?:is|be|are|denotes?|as|to|by)\b", words) and _SELECTS.search(words)
            has_a_round = any(self.is_a_source(e) and time_of(e) for row in rows for e in outside_total_means(row))
            is_tied = (has_a_round and _TIES.fullmatch(words)) or _COUNTS_EVENTS.match(words)
            # A constant is not picked by the bound that it sets, nor a point by what holds in all rounds.
            is_met = has_a_round and _MEETS.fullmatch(words) and not re.search(r"for (?:all|an|e)", sentence.words)
            for chain in place.chains:
                bare = (each.text for each in subjects_of(chain) if each.is_bare)
                yield from (each for each in bare if is_tied or (is_met and not is_parameter(each)))
                if "in hindsight" in words:
                    yield from map(symbol_key, subjects_of(chain))
                elif (is_selected and has_source) or (_COMPUTES.search(place.before) and not chain.signs):
                    # An L_max is mostly the largest constant of the losses.
                    named = (
                        each for each in subjects_of(chain) if not spelled(each.sub).lower().startswith(("max", "min"))
                    )
                    yield from (symbol_key(each) for each in named if is_parameter(each.text))

    def _set_by_a_test(self, sentences: Sequence[Sentence], role: Role) -> Iterator[str]:
        """A step size that is halved if the loss went up. In a result, an "if" starts a hypothesis."""
        places = [place for each in sentences for place in each.places]
        tests = (e for e in places if _TESTS.search(e.formula.before[-30:]) and role != Role.RESULT)
        rows = (row for place in tests for chain in place.chains for row in chain.rows)
        if any(self.is_a_source(each) for row in rows for each in outside_total_means(row)):
            lefts = (e.sides[0] for place in places for e in place.chains if e.signs and e.ops[0] in _ASSIGNS[:-1])
            yield from (each[0].text for each in lefts if len(each) == 1 and each[0].text in self.rates)

    def _inputs_of(self, chain: Chain) -> Iterator[tuple[str, list[Atom]]]:
        """What a letter is set to. A step size of one round is also set by 1/eta_t = ... or by a bound."""
        if chain.signs and chain.ops[0] in _ASSIGNS and len(chain.sides[0]) == 1:
            yield symbol_key(chain.sides[0][0]), outside_total_means(chain.sides[1])
        if chain.signs and chain.ops[0] in _ASSIGNS and len(left := chain.sides[0]) == 2 and left[1].bracket:
            # N(epsilon) may be called N later on.
            yield from [(left[0].text, outside_total_means(chain.sides[1]))] * (left[0].text in _COUNTS)
        if chain.ops[-1:] == ["=:"] and len(chain.sides[-1]) == 1:
            yield symbol_key(chain.sides[-1][0]), outside_total_means(chain.sides[-2])
        for one, other in (pair for each in pairwise(chain.sides) for pair in (each, each[::-1])):
            names = [each for each in walk(one) if each.kind in NAMES and each.text not in INDEX_LETTERS]
            if len(names) == 1 and names[0].text in self.rates and _has_an_index(names[0]):
                yield names[0].text, [each for each in outside_total_means(other) if self.is_a_source(each)]
            # As in eta_t |g_t| = 1.
            elif len(chain.signs) == 1 and chain.ops[0] in EQUALITIES and not any(map(_has_an_index, walk(other))):
                rates = (each.text for each in names if each.text in self.rates and _has_an_index(each))
                yield from ((each, list(filter(self.is_a_source, outside_total_means(one)))) for each in rates)

    def _feeds(self, atom: Atom, name: str) -> bool:
        """Whether what reads this atom may be random. The G_t in a step size may be a sum of gradients."""
        is_an_early_gradient = atom.text == "g" and "g" in self.sequences and spelled(atom.sub or atom.sup).isdigit()
        if self.is_a_source(atom) or is_an_early_gradient:
            return True
        is_own = atom.kind in NAMES and (is_parameter(atom.text) or (atom.text == "g" and atom.is_bare))
        is_unexplained = name in self.rates and atom.text not in self.rates | self._assigned and _has_an_index(atom)
        return is_own and (symbol_key(atom) in self.computed or is_unexplained)

    def is_a_source(self, atom: Atom) -> bool:
        is_iterate = atom.kind in NAMES and not is_parameter(atom.text) and _has_an_index(atom)
        return is_iterate or (
            atom.kind in NAMES
            and (atom.text in self.random or (letter_of(atom.text) in RANDOM and "_cal" not in atom.text))
        )

    def _starts(self, proses: Mapping[Passage, Prose]) -> Iterator[tuple[str, int]]:
        """The first term of a sequence, if it is an input or stands outside the means of a result."""
        chains = [(passage, each) for passage, prose in proses.items() for each in prose.chains]
        atoms = [each for _, chain in chains for row in chain.rows for each in walk(row)]
        text = " ".join(spelled(e.sub) for e in atoms if e.text == "Sum") + " ".join(
            f" {spelled(e.sides[0])} == {spelled(e.sides[1])}"
            for _, e in chains
            if e.signs and spelled(e.sides[0]) in INDEX_LETTERS
        )
        outside = set(self.inputs)
        for chain in (each for passage, each in chains if passage.role == Role.RESULT):
            inside = {each.start for row in chain.rows for _, body in means_in(row) for each in walk(body)}
            outside |= {spelled([e]) for row in chain.rows for e in walk(row) if inside and e.start not in inside}
        numbered = {
            (e.text, int(script)): e
            for e in atoms
            if e.kind in NAMES and (script := spelled(e.sub or e.sup)) in ("0", "1")
        }
        for (letter, index), atom in numbered.items():
            is_first = not index or ((letter, 0) not in numbered and not re.search(r"\b[kt] == 0", text))
            yield from [(letter, index)] if is_first and spelled([atom]) in outside else []
