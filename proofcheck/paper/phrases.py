"""Hypotheses that take several formulas and the words between them, as "x is a minimiser of f over K" does."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache

from ..read.latex.nodes import NAMES
from .cues import RATE, Cue
from .descriptions import MONOTONE, Property, subjects_of
from .notation.atoms import Atom, Row, spelled
from .notation.listed import limits_of
from .notation.operators import is_space, set_name
from .notation.rounds import time_of
from .places import Place
from .sentences import Sentence

# In a pattern, <a> is a formula.
_BEST = r"(?:(?:unique|global|optimal) )*(?:minimi[sz]er|minimum point|minimum|optimum)"
_OVER = r"(?: (?:over|on|in) <set>|(?P<unread>,? (?:subject|among|restricted)"
_OVER += r"| (?:over|on|in|under|near|around|within|inside|along|locally|plus))\b)?"
_MINIMAL = (
    rf"<x> (?:is|be|denotes?) (?:an?|the|any|its) {_BEST}(?: of <f>| (?P<other>of)\b)?{_OVER}",
    rf"<f>[^<.]{{0,60}} (?:has|attains|admits|with) (?:an?|its) {_BEST} (?:at )?<x>{_OVER}",
    rf"(?:by|write) <x> (?:for )?(?:an?|the|any) {_BEST} of <f>{_OVER}",
    rf"<x> minimi[sz]es? <f>{_OVER}",
)
_BOUNDED = (r"(?:bounded (?:from )?below|lower[- ]bounded) by <c>(?! (?:on|over)\b)",)
_SLOPES = (
    r"(?:with|has|have|its|their) (?:sub)?gradients (?:are )?"
    r"(?:uniformly )?bounded (?:in norm )?by <c>(?! (?:on|over|in)\b)",
)
_SET_WORDS = r"(?:(?:an?|the|non-?empty|closed|compact|bounded|and),? )*"
_CONVEX_SET = (
    rf"<set> (?:is|be) {_SET_WORDS}convex,? {_SET_WORDS}(?:set|subset|domain|body)\b",
    rf"\b(?:set|domain) <set> (?:is|be) {_SET_WORDS}convex\b",
    rf"\b(?:an?|the) {_SET_WORDS}convex,? {_SET_WORDS}(?:feasible |decision )?(?:set|subset|domain|body) <set>",
)
_CONVEX_PART = (rf"<set> (?:is|be) {_SET_WORDS}convex\b",)
_AT_MOST = r"(?:(?:is |of )?(?:at most |bounded by )?)"
_DIAMETER = (
    rf"diameter of <set> (?:is|be) {_AT_MOST}<c>",
    r"<c> (?:is|be|denotes?) (?:an upper bound on )?the diameter of <set>",
    rf"(?:with|of|has|have) (?:an? )?(?:euclidean |bounded |finite )?diameter {_AT_MOST}<c>",
)
_KNOWN = (
    r"<x> (?:is|be|are) (?:known|determined) (?:at|by|given) (?:time |step |round |iteration )?<c>",
    r"<x> (?:is|be|are) <c> -? ?measurable",
    r"<x> (?:is|be|are) measurable with respect to <c>",
)
_CLAUSE_END = r"(?= ?(?:[.;]|$)|(?: ?,)? (?:and|so|then|hence|we|it|for (?:all|any|each|every))\b| ?, <)"
_PROJECTION = (
    rf"<x> (?:is|be|denotes?) (?:an?|the) (?:euclidean |orthogonal )?projection of <c> (?:on|onto"
    rf"|to) <set>{_CLAUSE_END}",
)
_QUOTIENT = (rf"<x> (?:is|be|denotes?) the rayleigh quotient of <c>(?! and <){_CLAUSE_END}",)
_AIMS = re.compile(r"\b(?:show|prove|claim|verify|check|need|want|suffices|whether)")
_KIND = r"(?:(?:an?|any|positive|non-?negative|deterministic|real|and),? )*"
_MONOTONE = (
    rf"<x> (?:is|be|are) {_KIND}(?P<way>{MONOTONE})(?: {_KIND}sequences?(?: of [a-z -]+?)?| (?:in|with) <t>)?"
    r"(?= ?(?:[.;)]|$)|(?: ?,)? (?:and(?! then| \w*creasing)|with(?! respect)|such|then|we|so|it|the)\b| ?, <)",
    rf"(?<!not )(?<!non-)(?<!non )(?<!ly )(?<!or )\b(?P<way>{MONOTONE}),? {_KIND}(?:sequence|{RATE}) <x>",
)
_OF_SOME_ROUNDS = re.compile(r"\b(?:eventual|after|until|during|phase|epoch|within|onward|from [^,.]*\bon\b|expectat)")
_OBJECT = re.compile(r"\b(?:(?<!\bsequence )of|to|by|over|times|between)(?: [\w-]+){0,3}$")


class Phrase:
    """A match in a sentence, whose named formulas are places."""

    def __init__(self, sentence: Sentence, match: re.Match[str]) -> None:
        self.sentence, self.match = sentence, match
        numbered = {name: int(text) for name, text in match.groupdict().items() if text and text.isdigit()}
        self.places = {name: sentence.places[at] for name, at in numbered.items()}
        self.first = sentence.places[min(numbered.values(), default=0)] if sentence.places else None

    def has(self, name: str) -> bool:
        return bool(self.match.groupdict().get(name))

    def row(self, name: str) -> Row:
        """What the formula names: the x of x, of x > 0 and of x in K."""
        chains = self.places[name].chains if name in self.places else []
        return chains[0].sides[0] if len(chains) == 1 and not chains[0].subjects else ()

    def atom(self, name: str) -> Atom | None:
        chains = self.places[name].chains if name in self.places else []
        named = subjects_of(chains[0]) if chains else []
        return named[0] if len(named) == 1 else None


@lru_cache(maxsize=256)
def _with_formulas(pattern: str) -> re.Pattern[str]:
    return re.compile(re.sub(r"(?<!\?P)<(\w+)>", r"<(?P<\1>\\d+)>", pattern))


def phrases_in(sentence: Sentence, *patterns: str) -> Iterator[Phrase]:
    for pattern in patterns:
        for match in _with_formulas(pattern).finditer(sentence.template):
            phrase = Phrase(sentence, match)
            if all(each.chains for each in phrase.places.values()):
                yield phrase


def properties_in(sentence: Sentence, objective: Atom | None) -> Iterator[tuple[Property, Place]]:
    """Each with the first formula of its phrase. "The minimiser" is that of the objective."""
    for each in phrases_in(sentence, *_MINIMAL):
        function, best, domain = (
            each.atom("f") or _subject_before(each) or (None if each.has("f") else objective),
            each.row("x"),
            _domain_of(each),
        )
        if function and len(best) == 1 and best[0].kind in NAMES and domain is not None and not each.has("other"):
            yield (
                Property("minimal", function, best, domain, lacks_a_domain=not domain and not each.row("set")),
                each.places["x"],
            )
    for name, patterns in (("bounded below", _BOUNDED), ("lipschitz", _SLOPES)):
        for each in phrases_in(sentence, *patterns):
            if (function := _subject_before(each)) and each.row("c"):
                yield Property(name, function, each.row("c")), each.places["c"]
    parts = (e for e in phrases_in(sentence, *_CONVEX_PART) if r"\subset" in "".join(e.places["set"].chains[0].ops))
    sets = {
        e.row("set"): e.places["set"] for e in (*phrases_in(sentence, *_CONVEX_SET), *parts) if set_name(e.row("set"))
    }
    yield from ((Property("convex set", row[0]), place) for row, place in sets.items())
    for each in phrases_in(sentence, *_DIAMETER):
        subject = _subject_before(each)
        row = each.row("set") or (next(iter(sets)) if len(sets) == 1 else (subject,) if subject else ())
        if set_name(row) and each.row("c") and not re.search(r"coordinate|divergence|bregman", sentence.template):
            yield Property("diameter", row[0], each.row("c"), row), each.places["c"]
    yield from _monotone_in(sentence)
    for each in phrases_in(sentence, *_PROJECTION):
        if (point := each.row("x")) and each.row("c") and set_name(each.row("set")):
            yield Property("projection", point[0], each.row("c"), each.row("set"), estimate=point), each.places["x"]
    for each in phrases_in(sentence, *_QUOTIENT):
        if len(value := each.row("x")) == 2 and value[1].bracket == "(" and len(each.row("c")) == 1:
            yield Property("rayleigh", value[0], each.row("c"), estimate=value), each.places["x"]
    for each in phrases_in(sentence, *_KNOWN):
        at = sentence.places.index(each.places["x"])
        while at and sentence.places[at].before in (",", "and", ", and") and not sentence.places[at - 1].has_relation:
            at -= 1
        for place in sentence.places[at : sentence.places.index(each.places["x"]) + 1]:
            rows = [row for chain in place.chains if not chain.signs for row in chain.rows]
            yield from ((Property("known", row[0], each.row("c")), place) for row in rows if len(row) == 1)


def _monotone_in(sentence: Sentence) -> Iterator[tuple[Property, Place]]:
    """Of a sequence, unless the words may speak of only some rounds, or of what is to be shown."""
    for each in phrases_in(sentence, *_MONOTONE):
        atom, place = each.atom("x"), each.places["x"]
        is_limited = any(e.cue in (Cue.ALL, Cue.FOR) for e in sentence.places[: sentence.places.index(place)])
        is_limited |= bool(_OF_SOME_ROUNDS.search(sentence.template) or _AIMS.search(sentence.template))
        is_lone = len(each.row("x")) == 1 and not place.has_relation
        is_lone &= not (each.match[0].startswith("<") and _OBJECT.search(place.before))  # "the inverse of a_t is"
        if atom and is_lone and not is_limited and (time := time_of(atom)) and not time.offset:
            following = sentence.places[sentence.places.index(place) + 1 :][:1]
            ranges = (chain for e in following if e.before.endswith(",") for chain in e.chains if chain.signs)
            if any(time.letter == spelled(side) for chain in ranges for side in chain.sides):
                continue
            falls = ("de" in each.match["way"]) != ("non" in each.match["way"])
            if spelled(each.row("t")) in ("", time.letter) and (limits := limits_of(each.row("x"))):
                yield Property("nonincreasing" if falls else "nondecreasing", atom, limits=limits), place


def _domain_of(phrase: Phrase) -> Row | None:
    """Empty for the whole space, and None if it was not read."""
    [chain, *_] = phrase.places["x"].chains
    row = phrase.row("set") or (chain.sides[1] if chain.ops == ["in"] else ())
    if phrase.has("unread") or (row and not is_space(row) and not set_name(row)):
        return None
    return () if is_space(row) else row


def _subject_before(phrase: Phrase) -> Atom | None:
    """The f of "f is L-smooth and ...", if the sentence has no other subject before the phrase."""
    words = phrase.sentence.template[: phrase.match.start()]
    subjects = [int(each) for each in re.findall(r"<(\d+)> (?:is|be|are|has|have)\b", f"{words} has")]
    subjects = [each for each in subjects if not re.match(r"-", phrase.sentence.places[each].after)][:2]
    places = [phrase.sentence.places[each] for each in subjects]
    is_stated = len(re.findall(r"<\d+> (?:is|be|are|has|have)\b", words)) <= 1
    named = subjects_of(places[0].chains[0]) if places and places[0].chains and is_stated else []
    return named[0] if len(named) == 1 else None
