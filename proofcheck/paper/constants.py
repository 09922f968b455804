"""Which letters a paper treats as constants, and which it may treat as random."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence

from ..read.latex.nodes import NAMES
from ..syntax.conventions import RANDOM, is_parameter, letter_of
from .algorithms import inputs_in
from .clauses import Prose
from .cues import RATE
from .notation.atoms import Atom, Row, letters_in, spelled, walk
from .notation.rounds import means_in
from .notation.usage import INDEX_LETTERS
from .notation.vocabulary import EQUALITIES
from .phrases import phrases_in
from .source.passages import Passage, Role

_RATES = (rf"{RATE}(?: sequence)? <x>", rf"<x> (?:is|be|are|denotes?) (?:[\w-]+ ){{0,4}}?{RATE}")
_ADAPTS = re.compile(
    r"adaptive|line.search|backtrack|polyak step|data.dependent|random (?:step|learning)|predictable", re.I
)
_MAY_VARY = re.compile(r"\bdepend|\bmeasurable|almost surely|\ba\.s\b|\bnoise\b|\badapted\b|\bfunction of\b", re.I)
_RANDOM_START = re.compile(r"random(?:ly)? (?:chosen |drawn )?(?:init|start)|initiali[sz]\w+ (?:at )?random", re.I)
_ASSIGNS = (*EQUALITIES, r"\gets", r"\leftarrow", "in")


def symbol_key(atom: Atom) -> str:
    """x and x_t are one, and x^* another."""
    return atom.text + "*" * ("*" in (spelled(atom.sub), spelled(atom.sup)))


class Constants:
    def __init__(self, proses: Mapping[Passage, Prose], means: Sequence[tuple[Atom, Row]], drawn: set[str]) -> None:
        words = " ".join(each.words for each in proses)
        sentences = [each.sentence for prose in proses.values() for each in prose.sayings]
        chains = [each for prose in proses.values() for each in prose.chains]
        self.random = drawn.union(*(prose.declared.random for prose in proses.values()))
        self.random |= {row[0].text for each in chains if "~" in each.ops for row in each.rows[:-1] if row}
        named = (each.atom("x") for sentence in sentences for each in phrases_in(sentence, *_RATES))
        self.rates = set() if _ADAPTS.search(words) else {each.text for each in named if each}
        # Letters that the paper computes from its iterates, or of which its words leave that open.
        self.computed = {
            symbol_key(each.sides[0][0])
            for each in chains
            if each.signs and each.ops[0] in _ASSIGNS and len(each.sides[0]) == 1
            if any(self._is_a_source(e) for e in walk(each.sides[1])) and not any(means_in(each.sides[1]))
        }
        self.computed |= {
            symbol_key(chain.sides[0][0])
            for sentence in sentences
            for place in sentence.places
            if _MAY_VARY.search(re.split(r"[.;] |\bthen\b", place.after)[0]) or re.search(r"noise$", place.before)
            for chain in place.chains
            if chain.sides[0] and (chain.is_simple or not chain.signs)
        }
        # In a mean with no other source of randomness, any letter may be the source.
        bodies = (body for _, body in means if not any(map(self._is_a_source, walk(body))))
        self.averaged = {symbol_key(each) for body in bodies for each in walk(body) if each.kind in NAMES}
        inputs = (
            each for passage, prose in proses.items() if passage.role == Role.ALGORITHM for each in inputs_in(prose)
        )
        self.inputs = {spelled([each]) for each in inputs}
        self.starts = {} if _RANDOM_START.search(words) else dict(self._starts(proses))

    def _is_a_source(self, atom: Atom) -> bool:
        is_iterate = (
            atom.kind in NAMES
            and not is_parameter(atom.text)
            and bool(letters_in((*atom.sub, *atom.sup)) & INDEX_LETTERS)
        )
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
