"""Whether an adjective such as "positive" is plainly said of a formula, or other words hedge or limit it."""

from __future__ import annotations

import re

from .cues import is_neutral

_FIRM_ADVERBS = r"strictly|sufficiently|suitably|arbitrarily|uniformly|monotonically|appropriately|clearly|obviously"
_ADVERB = rf"(?!(?:{_FIRM_ADVERBS}|family|only)\b)[a-z]+ly"
_HEDGE = rf"\b(?:not(?: always)?|or|maybe|perhaps|often|sometimes|almost|(?:positive|negative) and|{_ADVERB})\b"
_HEDGE_AT_THE_END = re.compile(rf"{_HEDGE}\)? (?:an? |strictly )?$", re.IGNORECASE)
_NO_FILLER = re.compile(
    rf"{_HEDGE}|\b(?:to|than|that|from|by|with|near)\b", re.IGNORECASE
)  # as in "close to an integer"
_OTHER_SIGN = r" (?:or|zero|positive|negative)\b"
# What follows these is another assertion, or says where the thing comes from.
_PHRASE_END = re.compile(
    rf"[.;:]|(?:,|\band\b)(?!{_OTHER_SIGN})|\b(?:such|that|which|whose|where|then|so|we|since|because|satisfying"
    r"|(?:in)?depend\w+|(?:less|smaller|greater|larger) than|specified|defined|chosen|given|used|controlling|summing"
    r"|bounded|for simplicity|(?:if|when(?:ever)?|with|as|by|in|for|of|from)$)\b"
)
# A limit that comes in a later phrase of the sentence, or a set on which alone it holds.
_LATE_LIMIT = re.compile(
    r"[^.;]*\b(?:but\b|(?:possibly|perhaps)(?! (?:very )?(?:large|small))|except|unless|otherwise|(?:al)?though"
    r"|(?:if|provided|when(?:ever)?) [a-z]|for (?:\w+ )?(?:large|small)\b|eventually)"
)
_ON_A_SET = re.compile(r"(?:positive|negative|definite|deterministic) in$|^(?!.*\b(?:depend|based|defined))[^.;]* on$")
_HARMLESS = re.compile(
    r"\b(?:for (?:all|any|each|every)|to be|later|see|cf|say|respectively|valued|random|variables?|learning|rates?"
    r"|(?:step)?sizes|weights?|coefficients?|reals|absolute|universal|numerical|finite|tuning|penalty|regulari[sz]ation"
    r"|hyper-?parameters?|values?|quantit(?:y|ies)|symmetric|(?:strictly |non-?)?(?:in|de)creasing)\b|-"
)


def said_before(pattern: re.Pattern[str], before: str) -> re.Match[str] | None:
    """Not as in "a possibly negative c" and "a zero or positive c"."""
    found = pattern.search(before)
    return None if found and _HEDGE_AT_THE_END.search(before[: found.start()]) else found


def said_after(pattern: re.Pattern[str], after: str) -> re.Match[str] | None:
    """Only if the rest of its phrase is known to be harmless, unlike "or zero" and "on average"."""
    if not (found := pattern.match(after)) or _NO_FILLER.search(found[0]):
        return None
    if _LATE_LIMIT.match(after, found.end()) or _ON_A_SET.search(after):
        return None
    rest = _PHRASE_END.split(after[found.end() :])[0]
    return found if is_neutral(_HARMLESS.sub(" ", rest)) and not re.search(_OTHER_SIGN, rest) else None
