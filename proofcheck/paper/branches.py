"""Words by which a proof stays in a case or under a supposition, and those by which it may leave."""

from __future__ import annotations

import re

from .clauses import Saying, Use
from .cues import Cue
from .notation.chains import Chain
from .places import Place
from .sentences import Sentence

# Words with which a proof goes on without what it has supposed.
_RELEASING = re.compile(
    r"^\W*in general,|\b(?:remove|drop|relax|lift|without) (?:this|that|the) (?:\w+ )?(?:assumption|restriction)"
    r"|\bnow,? let +… +be arbitrary",
    re.IGNORECASE,
)
# Words that turn to another branch of a proof, whose condition has no formula.
_BRANCHING = re.compile(
    r"\b(?:suppos(?:e|ing)|assum(?:e|ing)|else|cases|vice versa|necessity|sufficiency|only if|the (?:opposite"
    r"|contrary))\b"
    r"|(?:^|[,;] |\b(?:but|however|now|and|while) )\W*(?:if|when|whenever|in case|should|unless) "
    r"(?!we |one )[^…,]*(?:,|$)"
    r"|\b(?:other|reverse|opposite|backward|second|remaining|latter|“?if\W*) (?:\w+ )?"
    r"(?:direction|implication|inclusion|part|half|claim|statement|assertion|possibility|alternative|situation|regime)"
    r"|\b(?:for|prove|show|to|part|item|claim) \((?:[b-e2-9]|i[iv]i?)\)"
    r"|\b(?:proves|shows|establishes|completes|concludes|finishes|settles) (?:\([a-e1-9iv]+\)|(?:the |this )(?:\w+ )?"
    r"(?:direction|implication|part|half|claim|case|statement|assertion))"
    r"|\b(?:so|hence|thus|therefore|consequently),? (?:we|it|…) +must\b"
    r"|\b(?:either|each|any|all|both|every) case\b|\b(?:always|(?:thus|now|just) (?:proved|shown))\b"
    r"|\b(?:обратн|необходимость|достаточность|предположим|противном)",
    re.IGNORECASE,
)
# Only after these first words does a sentence surely go on in the case that the proof is in.
_CONTINUING = re.compile(
    r"\s*(?!let(?: us|.s)\b|(?:as|but|and|yet) (?:for|to)\b|we (?:\w+ )?(?:now|next)\b)"
    r"(?:…|$|(?:then|hence|thus|therefore|so|and|but|yet|by|since|because|as|from|due to|owing to|where|here|which"
    r"|moreover|furthermore|further|also|consequently|in (?:particular|addition|turn|other words|this case|that case)"
    r"|that is|i\.e|indeed|clearly|obviously|equivalently|note|notice|observe|recall|let|define|set|denote|write"
    r"|it (?:then )?(?:follows|holds)|this (?:\w+ )?(?:gives|yields|implies|means|leads)"
    r"|(?:we|one) (?:\w+ )?(?:ha(?:ve|s)|gets?|obtains?|see|find|know|compute|write|deduce|can|use|apply)"
    r"|(?:us|apply|add|subtract|multiply|divid|summ|tak|rearrang|substitut|plugg|insert|expand|simplify|squar|solv"
    r"|combin|putt|sett|choos|lett|not|recall|integrat|telescop|unroll|rewrit|cancell?|accord)ing"
    r"|тогда|следовательно|значит|отсюда|используя|подставляя)\b)",
    re.IGNORECASE,
)
# First words with which the last of several cases may be followed by what holds in all of them.
SUMMING_UP = re.compile(
    r"\s*(?:hence|thus|therefore|so|consequently|combining|putting|it follows|this|we|следовательно|значит"
    r"|summing up|as a|from (?:this|here)|taking the (?:max|min)\w*)\b"
    r"|.*\b(?:together|the (?:two|above|preceding|foregoing)|both|these|(?:is|was|were|are) arbitrary)\b",
    re.IGNORECASE,
)
# Words after which what was supposed may have been shown to be false.
DENYING = re.compile(
    r"(?<!for )(?<!for a )(?<!by )(?<!of )(?<!towards a )(?<!toward a )\bcontradict"
    r"|\bcontrary to|\babsurd|\bimpossible|\bviolat|\bcannot (?:be|hold|happen)|противореч"
    r"|\bis (?:\w+ )?(?:false|wrong|untrue|not true|excluded)|\bconflict|\brule[sd] out",
    re.IGNORECASE,
)
# Words that follow the name of a case which is not worked out.
_DISMISSING = re.compile(
    r"[\s…,]*(?:[\w…]+ +){0,6}?(?:similar|analogous|symmetr|the same|identical|likewise|trivial|obvious|immediate"
    r"|nothing to)",
    re.IGNORECASE,
)
# As in "(<=)" and "(ii) => (i)".
_DIRECTION = re.compile(r"[\W\dabciv]{0,8}\\(?:(?:Left|Right|Longleft|Longright)arrow|implie(?:s|dby))[\W\dabciv]{0,8}")
_LABEL = re.compile(r"\s*\((?:[a-e]|[ivx]+|\d)\)\s*")
_TAKES_ANY = re.compile(r"\b(?:take|fix|pick|choose|consider) (?:any|an arbitrary|another)\b[\w ]*$", re.IGNORECASE)
_THE_SAME = re.compile(r"\bfor(?: (?:this|that|such|these|the|our)\b[\w ]*)?$", re.IGNORECASE)
_ANY = re.compile(r"be (?:any|an arbitrary|arbitrary|another)\b")
CASE_NAMES = ("the case", "the other case", "the opposite case", "the remaining case", "otherwise")


def leaves_the_branch(sentence: Sentence) -> bool:
    has_an_arrow = any(_DIRECTION.fullmatch(each.formula.text) for each in sentence.places)
    return has_an_arrow or any(each.search(sentence.words) for each in (_RELEASING, _BRANCHING))


def goes_on(sentence: Sentence) -> bool:
    """Whether it starts as a sentence does that stays in the case that the proof is in."""
    if sentence.words.strip().lower() in CASE_NAMES:  # the start of the next sentence, which decides
        return True
    if not sentence.places:
        return False
    is_labelled = sentence.words.lstrip().startswith("…") and _LABEL.fullmatch(sentence.places[0].formula.text)
    return bool(_CONTINUING.match(sentence.words)) and not is_labelled


def chosen_freely(sentence: Sentence) -> list[Chain]:
    def is_free(place: Place) -> bool:
        is_any = (place.cue == Cue.LET and _ANY.match(place.after)) or _TAKES_ANY.search(place.before)
        is_the_same = not place.has_relation and _THE_SAME.search(place.before)
        return bool(is_any) or place.cue == Cue.ALL or (place.cue == Cue.FOR and not is_the_same)

    inside = (e for each in sentence.places for chain in each.chains for e in chain.conditions if e.is_general)
    return [*inside, *(chain for each in sentence.places if is_free(each) for chain in each.chains)]


def dismisses(saying: Saying, before: Saying) -> bool:
    """In "Assume a >= 0; the case a < 0 is similar", the proof goes on with the first case."""
    sentence = saying.sentence
    is_aside = re.search(r"(?:case|otherwise)$", sentence.case, re.IGNORECASE) and _DISMISSING.match(sentence.words)
    uses = {each.use for each in before.clauses}
    is_just_supposed = (
        Use.SUPPOSITION in uses and Use.STEP not in uses and not _DISMISSING.search(before.sentence.words)
    )
    is_silent = all(each.use == Use.MENTION for each in saying.clauses)
    return bool(is_aside) and is_just_supposed and is_silent
