"""The words that tell what a formula is for. In a language that is not here, a formula has no cue."""

from __future__ import annotations

import re
from collections.abc import Iterator
from enum import Enum, auto


class Cue(Enum):
    NONE = auto()
    LET = auto()
    SUPPOSE = auto()
    IF = auto()
    ALL = auto()  # for all
    FOR = auto()
    SOME = auto()  # for some, there is
    WITH = auto()  # more of what came before
    WHERE = auto()
    SINCE = auto()
    THEN = auto()
    AIM = auto()  # it remains to show
    CASE = auto()  # ends what was supposed
    ITEM = auto()
    COMMA = auto()
    STOP = auto()


_WORDS = {
    Cue.AIM: r"(?:to|will|shall|must|now|first|next) (?:\w+ )?(?:show|prove|verify|check|establish|ensure|guarantee)"
    r"|we (?:\w+ )?(?:claim|want|need|require|wish)|suffices|sufficient|enough|(?:we|let us) (?:show|prove)"
    r"|equivalent(?:ly)?|if and only if|iff|докажем|покажем",
    Cue.CASE: r"case \(?\w{1,3}\)?\s*[:.(]|otherwise|conversely|converse|if instead|(?:other|second|remaining) case"
    r"|contradict\w*(?=[^.]*\.)(?!,? (?:that|suppose|assume))|(?:completes|concludes|finishes) the induction"
    r"|(?:hence|thus|therefore|so),? by induction|induct\w+ step|step \d+(?=\s*[:.(])|иначе",
    Cue.SOME: r"for some|there (?:exists?|is an?|are)",
    Cue.ALL: r"for (?:all|any|every|each|arbitrary)|для (?:всех|любых|любого|каждого)|für alle|pour tout|para todo",
    Cue.SUPPOSE: r"suppos(?:e|ing)|assum(?:e|ing)|предположим|angenommen|supposons|supongamos",
    Cue.LET: r"let(?:ting)?(?! us (?!define|denote|set))|given(?! by)|fix|consider|defin(?:e|ed|ing)(?! in)|denot(?:e|ed|ing)"
    r"|set(?:ting)?(?=\s*$)|choos(?:e|ing)|pick(?:ing)?|tak(?:e|ing)(?=\s*$)|writ(?:e|ing)(?=\s*$)"
    r"|пусть|обознач\w+|положим|seien|sei|soient|soit|sean",
    Cue.IF: r"if|when(?:ever)?|provided|as long as|in (?:the )?case|under the condition|если|falls|wenn",
    Cue.FOR: r"for(?! (?:which|example|instance))|at(?=\s*$)|при|для",
    Cue.WITH: r"with|such that|s\.t\.|satisfying",
    Cue.WHERE: r"where|here|где|wobei|où|donde",
    Cue.SINCE: r"since|because|us(?:e[sd]?|ing)|due to|follows from|the fact|as(?=\s*$)|by(?=\s*$)|так как|поскольку",
    Cue.THEN: r"then|(?:we|one) (?:\w+ ){0,2}?(?:ha(?:ve|s)|get|obtain|see|find|conclude|deduce|arrive|know|derive)s?"
    r"|it (?:follows|holds)|hence|thus|therefore|gives?|yields?|impl(?:y|ies)|leads to|results in|shows|moreover|so"
    r"|in particular|for which|becomes|(?:note|notice|observe|recall) that|guarantees|achieves|ensures"
    r"|тогда|то|получ\w+|имеем|следовательно|dann|alors|entonces",
}
_CUE = re.compile(
    "|".join(rf"\b(?P<{cue.name}>{words})(?!\w)" for cue, words in _WORDS.items())
    + r"|(?P<STOP>(?<!\bi\.e)(?<!\be\.g)(?<!\bi\.i\.d)(?<!\bEq)(?<!\bcf)\.(?=\s|$))|(?P<COMMA>[,:;])|(?P<ITEM>[•¶])",
    re.IGNORECASE,
)
# Words under which a formula does not hold as it stands.
QUALIFIER = re.compile(
    r"with (?:\w+ )?probability|\bw\.h?\.?p\b|\beither\b(?=[^.]{0,300} or\b)|\bon the event|\bnot (?:true|hold|the case)"
    r"|\bcannot\b|\bunless\b|\bup to\b",
    re.IGNORECASE,
)
UNSAID = re.compile(
    r"sufficiently \w+|(?:large|small) enough|\bi\.i\.d|\bindependent(?! of)|\bunbiased|(?:de|in)creasing|monoton\w+"
    r"|m(?:in|ax)imi[sz]er|\boptimal\b|orthogonal|orthonormal|eigen\w+|projection|\bunit\b|largest|smallest|measurable",
    re.IGNORECASE,
)


def plain(words: str) -> str:
    """Without markup. An item starts with • and a list ends with ¶."""
    words = re.sub(r"\\end\{(?:enumerate|itemize)\}", " ¶ ", re.sub(r"\\item\b", " • ", words))
    words = re.sub(r"\\(?:begin|end)\{[^{}]*\}", " ", re.sub(r"\\(?:\w*ref|cite\w*)\*?\s*\{[^{}]*\}", " § ", words))
    return " ".join(re.sub(r"\\label\{[^{}]*\}|\\[a-zA-Z]+|[{}*]", "", words).replace("~", " ").split())


def cues_in(words: str) -> Iterator[tuple[Cue, int]]:
    """Each with the offset of its end."""
    return ((Cue[each.lastgroup or ""], each.end()) for each in _CUE.finditer(words))
