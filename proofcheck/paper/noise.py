"""What a paper draws at random in each round, and what its words say of the estimates of its gradients."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from ..read.latex.nodes import NAMES
from .clauses import Clause, Prose, Saying, Use
from .cues import HEDGE, QUALIFIER, Cue
from .descriptions import Property
from .notation.atoms import Atom, Row, letters_in, rows_in, spelled, split
from .notation.rounds import means_in, time_of
from .notation.vocabulary import EQUALITIES
from .phrases import Phrase, phrases_in
from .source.passages import Passage, Role

_DRAWS = r"(?:sampl|draw|pick|choos|select)(?:e|es|s|ing)?"
_DRAWN = r"(?:sampled|drawn|chosen|picked|selected|distributed)"
_HOW = r"(?P<how>(?:,? (?:uniformly|independently|randomly|at random|and|with replacement|i\.i\.d\.?))*)"
_FROM = r"(?: (?:from|in|on|over|among|according to) (?:the set )?<set>)?(?P<more>(?:,? (?:uniformly|at random))*)"
_NOUN = r"(?:(?:an?|the|one|fresh|new|random|independent|index|sample|example|component|data point) )*"
_DRAW = (
    rf"(?P<first>(?:(?:uniformly|randomly|independently) )*){_DRAWS} {_NOUN}<x>{_HOW}{_FROM}",
    rf"<x> (?:is|are|be) (?P<first>(?:(?:uniformly|randomly|independently) )*){_DRAWN}{_HOW}{_FROM}",
    rf"<x> (?:is|are|be) (?P<first>(?:an? )?(?:uniform(?:ly random)?|i\.i\.d\.?))(?: \w+)??{_HOW}{_FROM}(?=[ ,.]|$)",
)
DEPENDENT = re.compile(r"without replacement|shuffl|permutation|markov(?!'s| ineq)|cyclic|correlated", re.IGNORECASE)
_WEIGHTED = re.compile(r"non-?uniform|importance|with probabilit|proportional", re.IGNORECASE)
# After a draw, any other word may give it another law, or make it depend on the past.
_PLAIN_WORDS = """
    a all an any anything are at be before data dataset distributed distribution drawn each else every everything
    example examples for fresh from history i d identically in independent independently index indices is iteration
    iterations of on other over past previous random randomly randomness replacement round sample sampled samples set
    step the time training uniform uniformly variable variables vectors with
"""
_UNREAD = "a law that was not read"
_SAMPLE_LETTERS = ("i", "j", "xi", "zeta", "z", "omega")

_ESTIMATE = r"(?:stochastic |noisy )?(?:(?:sub)?gradient )?(?:estimates?|estimators?|(?:sub)?gradients?|oracle)"
_OF = r"(?: (?:of|for) (?:the (?:true |full )?(?:sub)?gradient )?<target>"
_OF += r"| (?P<other>of|for|at)\b(?! (?:all|every|each|any)))?"
_UNBIASED = (
    rf"<g> (?:is|are|be) (?:an? )?(?:conditionally )?unbiased(?: {_ESTIMATE})?{_OF}",
    rf"(?<!is )(?<!be )\b(?:an? )?(?<!is an )(?<!be an )unbiased {_ESTIMATE} <g>{_OF}",
    rf"stochastic (?:sub)?gradients? (?:is|are) (?:conditionally )?unbiased(?: {_ESTIMATE})?{_OF}",
)
_AT_MOST = r"(?:is |are )?(?:of )?(?:uniformly )?(?:at most|bounded(?: above)? by|no (?:more|larger|greater) than)"
_CONCLUDES = re.compile(r"\b(?:hence|thus|therefore|so|then|since|because|follows|shows?|impl\w+)\b", re.IGNORECASE)
_OF_A_PART = re.compile(r"coordinate|\bentr(?:y|ies)|component|direction|relative|\bplus\b|\btimes\b|\bat <|optimum")
_MOMENTS = {
    "variance": (rf"variances? (?:of <g> )?{_AT_MOST} <c>", r"(?:with|has|have|and) (?:bounded )?variance <c>"),
    "second moment": (rf"second moments? (?:of <g> )?{_AT_MOST} <c>",),
}


@dataclass(frozen=True)
class Draw:
    """It is independent of all that came before it."""

    symbol: Atom
    size: Row = ()  # the n, if it is uniform from 1 to n
    law: str = ""


def draws_in(proses: Mapping[Passage, Prose]) -> dict[str, Draw]:
    """By letter. One that is drawn in two ways is left out."""
    words = " ".join(each.words for each in proses)
    found: dict[str, list[Draw]] = {}
    for sentence in (each.sentence for prose in proses.values() for each in prose.sayings):
        draws = [_said(each, not _WEIGHTED.search(words)) for each in phrases_in(sentence, *_DRAW)]
        chains = (chain for place in sentence.places for chain in place.chains if chain.ops == ["~"])
        draws += [_written(*each.sides) for each in chains]
        for each in filter(None, draws):
            found.setdefault(each.symbol.text, []).append(each)
    fullest = {letter: max(own, key=lambda e: (bool(time_of(e.symbol)), bool(e.size))) for letter, own in found.items()}
    is_one = {letter for letter, own in found.items() if len({(e.size, e.law) for e in own} - {((), "")}) < 2}
    is_one -= {letter for letter, own in found.items() if any(each.law == _UNREAD for each in own)}
    rules = (e.sides for prose in proses.values() for e in prose.chains if e.signs and e.ops[0] in (*EQUALITIES, "in"))
    is_one -= {left[0].text for left, right, *_ in rules if len(left) == 1 and time_of(left[0]) and _is_greedy(right)}
    return {} if DEPENDENT.search(words) else {letter: fullest[letter] for letter in fullest if letter in is_one}


def _is_greedy(value: Row) -> bool:
    return bool(value) and value[0].text.lstrip("\\").lower().startswith("arg")


def _said(phrase: Phrase, is_plain: bool) -> Draw | None:
    symbol, [chain, *_] = phrase.atom("x"), phrase.places["x"].chains
    how = " ".join(phrase.match[each] for each in ("first", "how", "more"))
    is_random = re.search(r"sampl|draw|random|uniform|i\.i\.d", phrase.match[0])
    if not symbol or symbol.text not in _SAMPLE_LETTERS or chain.ops not in ([], ["in"]):
        return None
    rest = re.split(r"[.;:•¶]|\b(?:and|then|where|so|to)\b", phrase.sentence.template[phrase.match.end() :])[0]
    if (is_random or time_of(symbol)) and not set(re.findall("[a-z]+", rest)) <= set(_PLAIN_WORDS.split()):
        return Draw(symbol, law=_UNREAD)
    if not is_random:
        return None
    source = chain.sides[1] if chain.signs else phrase.row("set")
    is_uniform = "uniform" in how or ("random" in how and is_plain)
    size = _size_of(source) if is_uniform else ()
    return Draw(symbol, size, "" if size or is_uniform or _size_of(source) else spelled(source))


def _written(left: Row, law: Row) -> Draw | None:
    if len(left) != 1 or left[0].text not in _SAMPLE_LETTERS:
        return None
    if len(law) == 2 and re.fullmatch(r"U(?:_cal|nif(?:orm)?)?", law[0].text) and law[1].bracket:
        return Draw(left[0], _size_of(law[1:]) or _size_of(law[1].inside))
    return Draw(left[0], law=spelled(law)) if not any(map(time_of, law)) else None


def _size_of(row: Row) -> Row:
    """The n of [n] and of {1, ..., n}."""
    listed = split(row[0].inside, "COMMA") if len(row) == 1 and row[0].bracket and row[0].is_bare else []
    is_range = bool(re.fullmatch(r"1 (?:2 )?(?:3 )?dots", " ".join(map(spelled, listed[:-1]))))
    is_bracket = len(listed) == 1 and row[0].bracket == "["
    return listed[-1] if (is_range or is_bracket) and len(listed[-1]) == 1 and listed[-1][0].kind in NAMES else ()


class Estimates:
    """Turns "unbiased, with variance at most s" into clauses. What the words omit, the paper must have once."""

    def __init__(self, proses: Mapping[Passage, Prose]) -> None:
        sentences = [each.sentence for prose in proses.values() for each in prose.sayings]
        named = (e.row("g") for each in sentences for e in phrases_in(each, r"stochastic (?:sub)?gradients? <g>"))
        self._estimates = {spelled(each): each for each in named if each}
        rows = (own for prose in proses.values() for each in prose.chains for row in each.rows for own in rows_in(row))
        triples = (tuple(row[at : at + 3]) for row in rows for at, each in enumerate(row) if each.text == "grad")
        self._gradients = {spelled(each): each for each in triples if _is_a_full_gradient(each)}
        self.pairs: list[tuple[Row, Row]] = []  # each estimate with its mean
        for passage, prose in proses.items():
            for saying in prose.sayings if passage.role not in (Role.PROOF, Role.DEFINITION, Role.ASIDE) else ():
                saying.clauses += self._clauses(saying, passage.role)

    def _clauses(self, saying: Saying, role: Role) -> Iterator[Clause]:
        sentence = saying.sentence
        if not sentence.places or re.search(r"\bbiased|\bif\b|\bwhen\b|\bcalled\b|\bsay\b|batch", sentence.words, re.I):
            return
        found: list[tuple[Property, Phrase]] = []
        has_formula = any(
            True for e in saying.clauses if "==" in e.chain.ops for row in e.chain.rows for _ in means_in(row)
        )
        for each in () if has_formula else phrases_in(sentence, *_UNBIASED):
            estimate = each.row("g") or self._only(self._estimates)
            target = each.row("target") or (() if each.has("other") else self._target_of(estimate))
            if estimate and target and len(target) > 1 and not found:
                self.pairs.append((estimate, target))
                found.append((Property("unbiased", estimate[0], estimate=estimate, mean=target), each))
        for name, patterns in _MOMENTS.items() if self.pairs else ():
            estimate, target = self.pairs[-1]
            for each in phrases_in(sentence, *patterns):
                is_named = estimate in (each.row("g"), *(e.chains[0].sides[0] for e in sentence.places if e.chains))
                is_meant = found or is_named or re.search(r"\b(?:its|their)\b|stochastic gradient", sentence.template)
                if (
                    is_meant
                    and not _OF_A_PART.search(sentence.template)
                    and each.row("c")
                    and each.row("g") in ((), estimate)
                ):
                    found.append((Property(name, estimate[0], each.row("c"), estimate=estimate, mean=target), each))
        hedge = QUALIFIER.search(sentence.words) or HEDGE.search(sentence.words)
        for own, phrase in found:
            place = phrase.first or sentence.places[0]
            is_assumed = role != Role.RESULT or place.mood in (Cue.LET, Cue.SUPPOSE)
            if is_assumed and place.chains and not (role == Role.TEXT and _CONCLUDES.search(sentence.words)):
                general = {each.text for each in own.mean[-1].rows[0] if each.is_bare} if own.mean[-1].rows else set()
                clause = Clause(place.chains[0], Use.HYPOTHESIS, Cue.SUPPOSE, general=general, property=own)
                for limit in (each for each in sentence.places if each.cue in (Cue.ALL, Cue.FOR)):
                    clause.limit(limit.chains, is_general=True)
                yield replace(clause, qualifier=hedge[0] if hedge else "")

    def _only(self, rows: Mapping[str, Row]) -> Row:
        return next(iter(rows.values())) if len(rows) == 1 else ()

    def _target_of(self, estimate: Row) -> Row:
        """The paper's one gradient in the round of g_t, or at the x of grad f(x; xi)."""
        if len(estimate) == 1 and (time := time_of(estimate[0])):
            own = {k: v for k, v in self._gradients.items() if (t := time_of(v[2].inside[0])) and t == time}
            return self._only(own)
        point = split(estimate[-1].inside, "COMMA")[0] if estimate and estimate[-1].bracket == "(" else ()
        functions = {each[1].text: each for each in self._gradients.values()}
        row = self._only(functions) if point and letters_in(point) else ()
        return (*row[:2], replace(row[2], rows=(point,))) if row else ()


def _is_a_full_gradient(row: Row) -> bool:
    is_call = len(row) == 3 and row[0].is_bare and row[1].kind in NAMES and row[1].is_bare and row[2].bracket == "("
    return is_call and row[2].is_bare and len(row[2].inside) == 1
