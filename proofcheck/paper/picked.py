"""The indices that a run picks, such as a stopping time. What holds in the mean at each index need not hold there."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest

from .clauses import Prose
from .constants import Constants, outside_total_means
from .descriptions import subjects_of
from .notation.atoms import has_kind, letters_in, walk
from .notation.chains import Chain
from .notation.rounds import time_of
from .notation.usage import INDEX_LETTERS, STARTS
from .notation.vocabulary import EQUALITIES
from .places import Place
from .source.passages import Passage, Role

INDICES = INDEX_LETTERS | {"tau", "r", "R"}

_RUNNING = frozenset("ijklst")  # which one proof may pick, and the next take as any index
_ROUND = r"(?:round|time|iteration|iterate|index|step|epoch|instant)"
_ALWAYS = re.compile(
    rf"\b(?:stopping|hitting|exit|restart|random|best|worst|output|returned) (?:\w+ )?{_ROUND}\b"
    r"|\b(?:is|be) (?:\w+ )?(?:drawn|sampled|random|(?:chosen|picked|selected) (?:uniformly|at random|random))"
    rf"|\b(?:first|last|earliest|latest) {_ROUND} (?:at which|in which|for which|when|where|that|such that|with)\b"
    r"|\b(?:first|last|earliest|latest) time (?!(?:steps?|index|of|in|before|after)\b)\w"
    r"|\b(?:stops|terminates|halts)\b"
)
# What is counted may depend on the run, unless it is one of the things that a problem or a method is set up with.
_SET_UP = (
    r"(?:(?:the|all|total|local|inner|outer|global|training|data|communication|gradient|sgd|time|computing|worker"
    r"|component|loss|model|stochastic|update) )*"
    r"(?:iterations|iterates|rounds|steps|epochs|stages|phases|loops|passes|updates|clients|workers|nodes"
    r"|agents|devices"
    r"|machines|users|players|samples|points|examples|observations|components|functions|terms|summands|coordinates"
    r"|features|parameters|dimensions|blocks|layers|arms|actions|experts|states|classes|(?:mini-?)?batches|tasks)"
)
_ONLY_SOME = r"(?:that|which|who|whose|where|when|with|until|needed|required|(?:in|at|for) which)"
_COUNTED_BY_THE_RUN = re.compile(rf"\bnumber of (?!{_SET_UP}\b(?! {_ONLY_SOME}\b))")
_BY_CHANCE = re.compile(r"with probability|at random|randomly|\bcoin\b|bernoulli|geometric(?:ally)? dist", re.I)
_SAYS = re.compile(r"(?:is|be|to be|denotes?|as|such that|so that|for which|at which|(?:min|max)imi[sz]\w+)\b")
_CHOOSES = re.compile(
    r"\b(?:first|last|largest|smallest|least|lowest|highest|(?:min|max)im\w+|attain\w*|achiev\w+|such that|so that"
    r"|which|depend\w*|satisf\w+|with)\b"
)
_OF_THE_RUN = re.compile(
    r"gradient|\bloss|\berror|objective|function value|residual|observ|validation"
    r"|\b(?:run|data|samples?|noise|trajectory)\b"
)
# Of one point. The iterates that a method outputs are those of all rounds.
_RETURNED = re.compile(r"\b(?:return(?:s|ed)?|outputs?|outputted|(?:best|selected|chosen) (?:iterate|point))\b", re.I)
_ALL_RETURNED = re.compile(r"\b(?:iterates|points|sequences?)\b(?: \S+){0,3}? (?:returned|output\w*)", re.I)


class Picked:
    def __init__(self, proses: Mapping[Passage, Prose], constants: Constants) -> None:
        self._constants = constants
        counts = INDICES | STARTS | set("BEHMS")
        self._in = {passage: set(self._picked(prose)) & counts for passage, prose in proses.items()}
        ends = set[str]().union(*self._in.values()) - _RUNNING
        for passage, prose in proses.items():
            self._in[passage] |= set(_made_from(prose.chains, ends | self._in[passage])) & INDICES
        chains = (each for prose in proses.values() for each in prose.chains if each.signs and each.sides[0])
        times = (time_of(each.sides[0][0]) for each in chains if each.ops[0] in (*EQUALITIES, r"\gets", r"\leftarrow"))
        # A letter that counts the rounds of a rule is mostly any round, even if the method returns x_t for some t.
        counters = {each.letter for each in times if each and each.offset} | set("ij")
        outer = (own for each, own in self._in.items() if each.role not in (Role.RESULT, Role.PROOF))
        self._everywhere = set[str]().union(*outer) - counters
        self._everywhere |= set[str]().union(*self._in.values()) - _RUNNING - counters
        # But a passage about the returned point means the round that was picked.
        stated = {each: own & counters for each, own in self._in.items() if each.role != Role.PROOF}
        rounds = set[str]().union(*stated.values())
        names = {name for each, own in stated.items() if own for name in _names_of_terms(proses[each].chains, own)}
        for passage, prose in proses.items() if rounds else ():
            self._in[passage] |= _of_the_returned_point(prose, rounds, names)

    def within(self, passages: Sequence[Passage]) -> set[str]:
        return self._everywhere.union(*(self._in.get(each, ()) for each in passages))

    def _picked(self, prose: Prose) -> Iterator[str]:
        for sentence in (each.sentence for each in prose.sayings):
            for place, following in zip_longest(sentence.places, sentence.places[1:]):
                for chain in place.chains:
                    subjects = subjects_of(chain)
                    if self._is_set_by_the_run(chain) or self._is_said_to_be(place, following, sentence.words):
                        yield from (each.spelling for each in subjects if each.is_bare or each.spelling in STARTS)
                    if re.match(r"(?:is|be|denotes?) (?:the|an?) (?:best|worst|(?:iterate|point) with)", place.after):
                        yield from (name for each in subjects for name in letters_in((*each.sub, *each.sup)))

    def _is_set_by_the_run(self, chain: Chain) -> bool:
        if not chain.signs or chain.ops[0] not in (*EQUALITIES, "in", "~") or len(chain.sides[0]) != 1:
            return False
        atoms = outside_total_means(chain.sides[1])
        if any(each.text.lstrip("\\").lower().startswith(("arg", "min", "max", "inf", "sup")) for each in atoms[:1]):
            return any(self._constants.is_a_source(each) or time_of(each) for each in atoms)
        is_any_term = chain.ops[0] == "in" and chain.sides[0][0].text in "ij"  # of a batch
        return chain.ops[0] == "~" or (not is_any_term and any(map(self._constants.is_a_source, atoms)))

    def _is_said_to_be(self, place: Place, following: Place | None, sentence: str) -> bool:
        after = re.split(r"[.;,]|\b(?:then|and)\b", place.after)[0]
        named = re.search(rf"(?:\w+ )?{_ROUND}$", place.before)
        is_said = _SAYS.match(after) or re.search(r"\b(?:denote by|write|call)$", place.before, re.IGNORECASE)
        words = f"{named[0] if named else ''} {after if is_said or named else ''}".strip()
        is_open = following is not None and after == place.after
        rows = [row for each in following.chains for row in each.rows] if following and is_open else []
        has_source = any(self._constants.is_a_source(each) for row in rows for each in outside_total_means(row))
        # In "at iteration t, with gradient g_t" nothing picks t.
        chooses = _CHOOSES.search(after) if is_said else None
        is_picked = _ALWAYS.search(words if is_said else named[0] if named else "") or (
            named and re.match("first|last", named[0]) and _ALWAYS.search(words)
        )
        is_of_the_run = has_source or (_OF_THE_RUN.search(after) and "number of" not in after)
        is_counted = is_said and _COUNTED_BY_THE_RUN.search(after)
        is_by_chance = is_said and re.search(r"\b(?:first|last|latest|number of)\b", after)
        is_by_chance = is_by_chance and _BY_CHANCE.search(sentence)
        return bool(is_picked or is_counted or is_by_chance or (chooses and is_of_the_run))


def _made_from(chains: Sequence[Chain], picked: set[str]) -> Iterator[str]:
    """The k of k = min(T, tau). The range t = 1, ..., tau picks no t."""
    for chain in (each for each in chains if each.signs and each.ops[0] in EQUALITIES and not each.tails):
        left, value = chain.sides[:2]
        if len(left) == 1 and left[0].is_bare and not has_kind(value, "COMMA") and letters_in(value) & picked:
            yield left[0].text


def _names_of_terms(chains: Sequence[Chain], picked: set[str]) -> Iterator[str]:
    """The y of y = x_k, as it is spelled."""
    for chain in (each for each in chains if each.signs and each.ops[0] in (*EQUALITIES, r"\gets", r"\leftarrow")):
        atoms = [each[0] for each in chain.sides[:2] if len(each) == 1]
        terms = [each for each in atoms if (time := time_of(each)) and time.letter in picked]
        if len(atoms) == 2 and len(terms) == 1:
            yield from (each.spelling for each in atoms if each not in terms)


def _of_the_returned_point(prose: Prose, rounds: set[str], names: set[str]) -> set[str]:
    """Those of the rounds that it may take at their picked value."""
    if names and any(e.spelling in names for chain in prose.chains for row in chain.rows for e in walk(row)):
        return rounds
    found = set[str]()
    for saying in prose.sayings:
        if _RETURNED.search(_ALL_RETURNED.sub("", saying.sentence.words)):
            found |= rounds.difference(*(each.general for each in saying.clauses[-1:]))
    return found
