"""Whether what a paper minimises is itself random, as an empirical risk is and a sum of the losses of all rounds."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence, Set
from itertools import zip_longest

from ..read.latex.nodes import NAMES
from ..syntax.conventions import is_parameter
from .clauses import Prose
from .constants import outside_total_means, symbol_key
from .descriptions import subjects_of
from .notation.atoms import Atom, Row, letters_in, spelled, walk
from .notation.chains import Chain
from .notation.rounds import means_in, time_of
from .notation.vocabulary import EQUALITIES
from .sentences import Sentence
from .source.passages import Passage

_DATA_SET = re.compile(r"[SZ](?:_cal)?(?:_prime)?")
_DATA = r"(?:training (?:set|sample|data|examples)|data ?set|the (?:data|sample)\b)"
_DRAWN = re.compile(r"\bi\.? ?i\.? ?d\b|\bdrawn|\bsampled|\brandom|independent")
_OF_A_ROUND = re.compile(r"batch|subset|sketch|uniformly|(?:each|every) (?:iteration|round|step|epoch)")
_EMPIRICAL = re.compile(r"empirical (?:risk|loss|error|objective|minimi)|training|\berm\b|sample average")
_GENERALISES = re.compile(r"generali[sz]ation (?:error|gap|bound)|excess (?:population )?(?:risk|loss)|population")
_OF_THE_LAW = re.compile(r"\b(?:population|expected|true)\b")
_BEST = re.compile(r"minimi[sz]|maximi[sz]|optim|\bbest\b|solution|\bsolves|\berm\b|\b(?:least|minimum|stationary)")
_OF_THE_RUN = re.compile(
    r"hindsight|cumulative|total loss|regret|\boutput\b|\breturned|trajector|\biterates?\b|\bobserved"
    r"|(?:largest|smallest|maxim\w+|minim\w+) .*stochastic gradients"
)


class Objectives:
    def __init__(self, proses: Mapping[Passage, Prose], means: Sequence[tuple[Atom, Row]], drawn: Set[str]) -> None:
        theory = {each: own for each, own in proses.items() if not re.search("experiment|numeric", each.section_id)}
        words = " ".join(each.words for each in theory).lower()
        sentences = [each.sentence for prose in theory.values() for each in prose.sayings]
        chains = [each for prose in theory.values() for each in prose.chains]
        self._has_data = _has_random_data(words, sentences, means, drawn)
        self._has_hindsight = "hindsight" in words
        described = [each for sentence in sentences for each in _descriptions(sentence)]
        defined = [each.sides for each in chains if _defines_a_function(each)]
        self._of_the_law = {left[0].text for left, right, *_ in defined if left[0].is_bare and _is_a_mean(right)}
        self._of_the_run = {left[0].text for left, right, *_ in defined if _reads_a_round(left, right)}
        self._of_the_run |= {f"{each}*" for each in self._of_the_run}
        self._best = {key for key, said, _ in described if _BEST.search(said)}
        for _ in range(2):  # a function, and then its minimiser
            self._of_the_run |= {key for key, said, row in described if self._is_of_the_run(said, row)}
            sure = [(key, self._is_of_the_law(said, row)) for key, said, row in described]
            self._of_the_law |= {key for key, is_so in sure if is_so} - {key for key, is_so in sure if not is_so}

    def _is_of_the_run(self, said: str, row: Row) -> bool:
        is_over_rounds = any(_is_of_a_round(e) or symbol_key(e) in self._of_the_run for e in outside_total_means(row))
        return bool(_OF_THE_RUN.search(said) or (_BEST.search(said) and is_over_rounds))

    def _is_of_the_law(self, said: str, row: Row) -> bool:
        if _EMPIRICAL.search(said):
            return False
        return bool(_OF_THE_LAW.search(said)) or (len(row) == 1 and row[0].is_bare and row[0].text in self._of_the_law)

    def has_a_random_value(self, key: str) -> bool:
        """Of a point or a number, by its `symbol_key`."""
        is_best = key.endswith("*") or key in self._best
        is_open = (self._has_data or self._has_hindsight) and key not in self._of_the_law
        return key in self._of_the_run or (is_best and is_open)

    def is_a_random_function(self, letter: str) -> bool:
        """Of one that has no sample among its arguments."""
        return letter in self._of_the_run or (self._has_data and letter not in self._of_the_law)


def _has_random_data(
    words: str, sentences: Sequence[Sentence], means: Sequence[tuple[Atom, Row]], drawn: Set[str]
) -> bool:
    """A finite sum is over given data, whatever their origin, unless the paper is about how it generalises."""
    generalises = bool(_GENERALISES.search(words))
    is_over_a_set = any(_DATA_SET.fullmatch(e.text) and e.is_bare for head, _ in means for e in head.sub)
    if is_over_a_set and (generalises or not re.search(r"batch|subset|sketch|sampling", words)):
        return True
    if re.search(rf"expectations? (?:is |are )?(?:taken )?(?:over|with respect to) (?:\w+ ){{0,4}}{_DATA}", words):
        return generalises or bool(_EMPIRICAL.search(words))
    if not generalises and (not drawn.isdisjoint("ij") or re.search("finite.sum", words)):
        return False
    is_learning = generalises or bool(_EMPIRICAL.search(words))
    return any(_draws_data(each, is_learning) for each in sentences)


def _draws_data(sentence: Sentence, is_learning: bool) -> bool:
    words, chains = sentence.words.lower(), [each for place in sentence.places for each in place.chains]
    atoms = [each for chain in chains for row in chain.rows for each in walk(row)]
    if _OF_A_ROUND.search(words) or any(map(_is_of_a_round, atoms)):
        return False
    laws = [each.sides[-1] for each in chains if "~" in each.ops]
    is_set = any(_DATA_SET.fullmatch(each.text) for each in atoms)
    if is_set and (any(len(each) == 1 and each[0].sup for each in laws) or re.search(r"\bi\.? ?i\.? ?d\b", words)):
        return True
    is_listed = is_set or re.search(_DATA, words) or any(spelled(each.sub) in ("i", "n", "m", "N") for each in atoms)
    return is_learning and bool(is_listed and (laws or _DRAWN.search(words)))


def _descriptions(sentence: Sentence) -> Iterator[tuple[str, str, Row]]:
    """Each symbol with no index that the words name, with those words and the formula in which they end."""
    for place, following in zip_longest(sentence.places, sentence.places[1:]):
        after = re.split(r"[.;,]|\b(?:then|and)\b", place.after.lower())[0]
        is_said = re.match(r"(?:(?:is|be|denotes?) (?:the|an?|any|its|optimal)|(?:min|max)imi[sz]es?|solves)\b", after)
        before = re.search(r"\b(?:an?|the|any) (?:(?!(?:of|to|at|from|and|for|on)\b)[\w-]+,? ?){1,5}$", place.before)
        said = after if is_said else before[0] if before and _BEST.search(before[0]) else ""
        is_open = is_said and following is not None and after == place.after.lower()
        row = following.chains[0].sides[0] if is_open and following.chains else ()
        for atom in (each for chain in place.chains for each in subjects_of(chain)) if said else ():
            key = symbol_key(atom)
            # Words that only compare a constant with the run, as "T is the number of iterates" does, say nothing.
            if key.endswith("*") or (atom.is_bare and not (is_parameter(key) and not _OF_THE_LAW.search(said))):
                yield key, said, row


def _defines_a_function(chain: Chain) -> bool:
    left = chain.sides[0]
    is_call = len(left) == 2 and left[0].kind in NAMES and left[1].bracket == "("
    return is_call and bool(chain.signs) and chain.ops[0] in EQUALITIES and all(e.is_bare for e in left[1].inside)


def _is_a_mean(value: Row) -> bool:
    """Over a law, and not over the data."""
    if not value or value[0].text != "E" or any(each.kind in NAMES for each in outside_total_means(value)):
        return False
    return not any(_DATA_SET.fullmatch(each) or each in "ijn" or "_hat" in each for each in letters_in(value[0].sub))


def _is_of_a_round(atom: Atom) -> bool:
    """An f_k may be a term of a finite sum."""
    return bool((time := time_of(atom)) and time.letter == "t" and not is_parameter(atom.text))


def _reads_a_round(left: Row, value: Row) -> bool:
    """As F(x) = f_1(x) + ... + f_t(x) does. An expansion of f about x_t does not define f."""
    atoms = outside_total_means(value)
    is_expansion = any(each.text == left[0].text and each.is_bare for each in atoms)
    return left[0].is_bare and not is_expansion and not any(means_in(value)) and any(map(_is_of_a_round, atoms))
