"""Words beside a formula under which it does not simply hold."""

from __future__ import annotations

import re

from .cues import AN_INSTANCE, AT_LEAST, IN_A_CASE, LIMITING_AFTER, LIMITING_BEFORE, SELDOM, is_neutral
from .notation.rounds import means_in
from .places import Place
from .sentences import Sentence
from .source.passages import Role

_NEARLY_SURE = re.compile(r"[\s(]*(?:\\left\()?(?:>|\\ge|\\to|1\s*(?:$|-(?!\s*[pq](?![a-z]))))")

_CONDITION = re.compile(r"\b(?:if|when(?:ever)?|provided|as long as)\b", re.IGNORECASE)
_HOLDS = re.compile(r"\b(?:holds?|true|valid|satisfied|follows|only|particular|§)\W*$")
_OF_SOMETHING_ELSE = re.compile(
    r"(?<!last )(?<!first )(?<!second )(?<!third )(?<!final )\bequality\b"
    r"|\b(?:tight|sharp|attained|strict\w*|even|except|regardless|converse|reverse[d]?|opposite)\b"
)
_EASY = (
    r"(?:clear(?:ly)?|trivial(?:ly)?|obvious(?:ly)?|immediate(?:ly)?|evident|easy|straightforward|done|finished"
    r"|nothing to (?:prove|show))"
)
_THE_OTHER_CASES = re.compile(
    r"\b(?:for (?:all |the )?(?:larger|greater|higher|other|general)|in general|in the other case)\b"
)


def is_an_instance(place: Place, role: Role) -> bool:
    is_a_case = role == Role.ASSUMPTION and re.search(r"\bthe (?:special )?case$", place.before, re.IGNORECASE)
    return not place.formula.is_displayed and bool(is_a_case or AN_INSTANCE.search(place.before))


def limit_of(place: Place, is_a_step: bool) -> str:
    """The words beside the formula under which it does not hold as it stands."""
    found = LIMITING_AFTER.match(place.after) or LIMITING_BEFORE.search(place.before)
    if found and found["mean"] and any(any(means_in(row)) for each in place.chains for row in each.rows):
        return ""
    found = found or (None if is_a_step else IN_A_CASE.match(place.after))
    return found[0].strip(" .,") if found else ""


def is_seldom(sentence: Sentence) -> bool:
    """Whether the words deny that it always holds. A chance such as 1 - delta is meant as a lower bound."""
    chances = [each.formula.text for each in sentence.places if each.before.rstrip().endswith("probability")]
    is_exact = "with probability" in sentence.words.lower() and not chances and not AT_LEAST.search(sentence.words)
    return bool(SELDOM.search(sentence.words)) or is_exact or not all(map(_NEARLY_SURE.match, chances))


def is_of_something_else(words: str) -> bool:
    """Of the words between a formula and a condition, as in "X, with equality if Y"."""
    return bool(_OF_SOMETHING_ELSE.search(_lead(words)))


def may_be_of_something_else(words: str) -> bool:
    """Unless the words only say that the formula holds."""
    return is_of_something_else(words) or not (_HOLDS.search(lead := _lead(words)) or is_neutral(lead))


def _lead(words: str) -> str:
    """What comes before their "if"."""
    return words[: found.start()].strip(" ,(").lower() if (found := _CONDITION.search(words)) else ""


def is_set_aside(place: Place) -> bool:
    """Whether it is the condition of a case that words dismiss, after which the sentence goes on to another."""
    is_a_value = all(each.ops == ["=="] for each in place.chains)
    is_easy = re.search(rf"\b{_EASY}(?: (?:true|to \w+))? (?:for|if|when|at)$", place.before, re.IGNORECASE)
    is_true = is_a_value and re.search(r"\b(?:holds?|true|valid) (?:for|if|when|at)$", place.before, re.IGNORECASE)
    is_before = (is_easy or is_true) and re.match(r";|,? ?(?:and|so|but|while|whereas)\b", place.after)
    is_after = re.match(rf",? ?(?:[\w-]+ ){{1,4}}{_EASY}(?: true)?(?:;|,? (?:and|so|but|while)\b)", place.after)
    return bool(is_before or is_after or _THE_OTHER_CASES.search(place.after))
