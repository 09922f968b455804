"""Whether an adjective such as "positive" is plainly said of a formula, or other words hedge or limit it."""

from __future__ import annotations

import re

_HEDGES = r"not|or|maybe|perhaps|often|sometimes|almost(?! surely)|not always"
_FIRM_ADVERBS = r"strictly|sufficiently|arbitrarily|uniformly|monotonically|surely|respectively|clearly|obviously"
_ADVERB = rf"(?!(?:{_FIRM_ADVERBS}|family|only)\b)[a-z]+ly"
_HEDGE = re.compile(rf"\b(?:{_HEDGES}|{_ADVERB})\b", re.IGNORECASE)
_HEDGE_AT_THE_END = re.compile(rf"{_HEDGE.pattern}\)? (?:an? |strictly )?$", re.IGNORECASE)
# A preposition with words after it names some rounds or points. With a formula after it, that is read by itself.
_LIMIT = re.compile(
    r"\b(?:for(?! (?:all|any|each|every|which)\b)|on|in|at(?! (?:all|any|each|every|least|most)\b)|after|until|during"
    r"|near|outside|beyond|except) \w",
    re.IGNORECASE,
)
_PHRASE_END = re.compile(
    r"[.;:(]|,(?! or\b)|\b(?:and|with|such|that|which|where|then|so|we|since|because|by|as|to|\w+ing|(?:in)?depend\w+"
    r"|(?:less|smaller|greater|larger) than|specified|defined|chosen|given|used)\b"
)


def said_before(pattern: re.Pattern[str], before: str) -> re.Match[str] | None:
    """Not as in "a possibly negative c" and "a zero or positive c"."""
    found = pattern.search(before)
    return None if found and _HEDGE_AT_THE_END.search(before[: found.start()]) else found


def said_after(pattern: re.Pattern[str], after: str) -> re.Match[str] | None:
    """Not as in "c is positive or zero" and "c_t is positive on average"."""
    if not (found := pattern.match(after)):
        return None
    rest = _PHRASE_END.split(after[found.end() :])[0]
    return None if _HEDGE.search(found[0] + rest) or _LIMIT.search(rest) else found
