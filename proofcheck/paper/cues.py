"""The words that tell what a formula is for. In a language that is not here, a formula has no cue."""

from __future__ import annotations

import re
from enum import Enum, auto
from functools import lru_cache

from .source.documents import REFERENCE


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
    r"(?=[^,:;]{0,25}:?$)|we (?:\w+ )?(?:claim|want|need|require|wish)"
    r"(?! to (?:\w+ ){0,2}?(?:bound|estimate|control|compute|expand|analy[sz]e|handle|evaluate)\b)"
    r"|(?:suffices|it is (?:sufficient|enough))(?: to (?:consider|take|choose|set|pick)(?=\s*$))?"
    r"|sufficient conditions? (?:is|are)(?=:?\s*$)"
    r"|(?:desired|required|target) (?:inequality|bound|condition)(?=[^.]{0,40}(?:becomes|takes|is equivalent|reduces))"
    r"|(?:we|let us) (?:show|prove)|if and only if|iff|докажем|покажем|(?<!так, )(?<!так )чтобы|будет (?:по|до)казано",
    Cue.CASE: r"case \(?\w{1,3}\)?\s*[:.(]|otherwise|conversely|converse|(?:if|suppose|assume) instead"
    r"|(?:other|second|remaining|general|opposite|next|last) case"
    r"|(?:consider the case(?: \w+)?|(?<!is )the case)(?=\s*$)"
    r"|contradict\w*(?=[^.]*\.)(?!,? (?:that|suppose|assume))|(?:completes|concludes|finishes) the induction"
    r"|(?:hence|thus|therefore|so),? by induction|induct\w+ step|step \d+(?=\s*[:.(])|иначе",
    Cue.SOME: r"for (?:some|at least|infinitely|a certain|one|a suitable)|there (?:exists?|is an?|are|is(?=\s*$))"
    r"|exists?(?= (?:an? |some )?(?:positive )?constants?)",
    Cue.ALL: r"for (?:all|any|every|each|arbitrary)|для (?:всех|любых|любого|каждого)|für alle|pour tout|para todo",
    Cue.SUPPOSE: r"suppos(?:e|ing)|assum(?:e|ing)|предположим|angenommen|supposons|supongamos",
    Cue.LET: r"let(?:ting)?(?! us (?!define|denote|set))|given(?! by)|fix|consider|defin(?:e|ed|ing)(?! in)"
    r"|(?:minimi[sz]e|objective(?: function)?(?: is)?|of the form|start(?:s|ing)? (?:from|at))(?=\s*$)"
    r"|denot(?:e|ed|ing)|choos(?:e|ing)|pick(?:ing)?|(?:set(?:ting)?|tak(?:e|ing)|writ(?:e|ing))(?=\s*$)"
    r"|пусть|обознач\w+|положим|выбер[её]м|выбирая|введ[её]м|определим|seien|sei|soient|soit|sean",
    Cue.IF: r"if|when(?:ever)?|provided|as long as|in (?:the )?case|under the condition|если|falls|wenn",
    Cue.FOR: r"for(?! (?:which|example|instance))|at(?=\s*$)|при|для",
    Cue.WITH: r"with|such that|s\.t\.|satisfying|так,? чтобы",
    Cue.WHERE: r"where|here|где|wobei|où|donde",
    Cue.SINCE: r"since|because|us(?:e[sd]?|ing)|due to|follows from|the fact"
    r"|(?:as|(?<!bounded below )(?<!from below )by)(?=\s*$)|так как|поскольку",
    Cue.THEN: r"then|(?:we|one) (?:\w+ ){0,2}?(?:ha(?:ve|s)|get|obtain|see|find|conclude|deduce|infer|arrive|know"
    r"|derive)s?|it (?:follows|holds)|hence|thus|therefore|gives?|yields?|impl(?:y|ies)|leads to|results in|shows"
    r"|moreover|so|in particular|for which|becomes|(?:note|notice|observe|recall) that|guarantees|achieves|ensures"
    r"|equivalent(?:ly)?|тогда|то|получ\w+|имеем|следовательно|dann|alors|entonces",
}
# These assert what follows, unless they stand in a condition.
_SHOWN = (
    r"(?:we|one) (?:can|may) (?:\w+ly )?(?:show|verify|check|prove)(?= that|$)"
    r"|it can be (?:\w+ly )?(?:shown|verified|checked)"
    r"|it is (?:easy|straightforward|not (?:hard|difficult)) to (?:see|show|verify|check)(?= that|$)"
)
_IN_A_CONDITION = re.compile(
    r"\b(?:if|suppos\w+|assum(?:e|ing)|provided|unless|once|whether|when\w*|as long as)(?: that)?\s*$", re.IGNORECASE
)
_CUE = re.compile(
    rf"\b(?=\w)(?:(?P<SHOWN>{_SHOWN})|"
    + "|".join(f"(?P<{cue.name}>{words})" for cue, words in _WORDS.items())
    + r")(?!\w)"
    + r"|(?P<STOP>(?<!\bi\.e)(?<!\be\.g)(?<!\bi\.i\.d)(?<!\bEq)(?<!\bcf)\.(?=\s|$))|(?P<COMMA>[,:;])|(?P<ITEM>[•¶])",
    re.IGNORECASE,
)
# Words under which a formula does not hold as it stands.
QUALIFIER = re.compile(
    r"with (?:\w+ )?probability|\bw\.h?\.?p\b|\beither\b(?! case| way)(?=[^.]{0,300} or\b)"
    r"|\bon the event|\bcannot\b|\bunless\b"
    r"|\bnot (?:true|hold|the case|possible)|\b(?:false|impossible) that|\bwould\b"
    r"|\bup to\b(?! (?:(?:the )?(?:round|time|iteration|step|epoch) )?…)",
    re.IGNORECASE,
)
# Words right after a formula, and right before it, which limit or deny that one alone.
LIMITING_AFTER = re.compile(
    r"(?:holds? )?(?:only )?(?:(?P<mean>in expectation|on average)|eventually|infinitely often|asymptotically"
    r"|approximately|modulo|for almost (?:all|every))\b"
    r"|(?:fails|(?:is|are) (?:false|wrong|violated|incorrect))\b"
)
LIMITING_BEFORE = re.compile(
    r"(?:(?:^|\. |that,? )(?P<mean>in expectation|on average),?|\b(?:wrong|incorrect) (?:that|to \w+)"
    r"|\btempt(?:ed|ing) to \w+(?: that)?)$",
    re.IGNORECASE,
)
IN_A_CASE = re.compile(
    r"\bin the (?!worst|best|general|same)(?:[\w-]+ ){1,2}(?:case|setting|regime)\b(?! of| where| when)", re.IGNORECASE
)
# Words after which a formula only shows what a value may be.
AN_INSTANCE = re.compile(
    r"\b(?:for (?:example|instance)|e\.g\.|such as|typically|usually|possibly|by default|in practice"
    r"|in (?:our|the) experiments),?$",
    re.IGNORECASE,
)
# Words that head a list whose items need not hold.
ALTERNATIVES = re.compile(r"\bfollowing(?: \w+){0,2} are equivalent|\bone of the following", re.IGNORECASE)
# Those under which it is only weaker, so that a proof of the formula itself proves what is said.
WEAKENING = re.compile(r"with (?:\w+ )?probability|w\.h?\.?p|on the event", re.IGNORECASE)
EXISTENCE = re.compile(
    r"there (?:exists?|is an?|are)\b|for some(?!(?<=\bif for some) +… +(?:it|this|the \w+) (?:is true|holds))"
    r"|exists? (?:an? |some )?(?:positive )?constant",
    re.IGNORECASE,
)
# Words that bound how often it holds from above, which a proof that it always holds does not show.
SELDOM = re.compile(
    r"\b(?:no|none|zero|unique|exactly|only|at most|finitely many|(?:less|smaller|fewer) than|probability below"
    r"|(?:small|low|tiny|negligible|vanishing) probability)\b",
    re.IGNORECASE,
)
# Those after which a chance is a lower bound. Of "with probability 1/2", a proof that it always holds shows nothing.
AT_LEAST = re.compile(
    r"with (?!probability)\w+ probability|probability,? (?:of |is )?(?:at least|(?:greater|more|larger|higher) than"
    r"|exceeding|above|over|one\b(?![ -](?:half|third|quarter|over|minus))|1(?![/\d]|\.\d)"
    r"|tending|approaching|close to)",
    re.IGNORECASE,
)
# Words that give an equation for an example, another method or some of the rounds.
IN_PASSING = re.compile(
    r"\b(?:examples?|for instance|e\.g|such as|special case|reduces?|recovers?|simplifies|na[iï]ve\w*|unlike"
    r"|in contrast|alternativ\w+|(?:even|odd)(?:-\w+)? (?:round|step|iteration|epoch)s?"
    r"|warm-?up|initially|occasionally)\b",
    re.IGNORECASE,
)
# Words that show an update rule without adopting it.
NOT_ADOPTED = re.compile(
    r"\b(?:examples?|for instance|e\.g|illustrat\w+|toy|say|imagine|think of|might|could|possibilit\w+|one option"
    r"|(?:one|we) may (?!be\b|(?:re)?write|express)|(?:one|a) (?:possible|simple|natural|common|popular|typical) choice"
    r"|(?:prior|previous|earlier|existing|related|other) (?:works?|papers?|methods?|approach\w*|authors)|they)\b",
    re.IGNORECASE,
)
# Words under which a hypothesis may not be assumed at all.
HEDGE = re.compile(
    r"… ?,? or\b|\bor (?:that |if |else )?…|\b(?:one|any) of\b|\bnot\b(?! necessarily)|\bwithout\b(?! loss)|\bexcept\b"
    r"|\b(?:neither|no longer|never)\b"
    r"|… ?,? (?:или|либо)\b|\b(?:нельзя|невозможно|чтобы (?:не|из))\b|\bне (?:выполн|мож|уда[её])\w+",
    re.IGNORECASE,
)
# What is said only in words, and could make an equation hold that does not hold in general.
# These give the reason for an equation, so they relate the letters of a display too.
EQUATING = re.compile(
    r"\b(?:is|are) (?:(?:anti-?)?parallel|col+inear|proportional|orthogonal|perpendicular)\b|\bwith equality"
    r"|\bare (?:all |both )?(?:equal|identical|the same)(?! to| as)|\b(?:opposite|same) directions?\b",
    re.IGNORECASE,
)
RELATING = re.compile(
    r"\bi\.i\.d|\bindependent(?! of)|uncorrelated|unbiased|orthogonal|orthonormal|perpendicular|eigen\w+|projection"
    r"|\bunit\b|idempotent|bernoulli|binary|rademacher|indicator|mean zero|zero.mean|martingale|\broots?\b|fixed point"
    r"|(?:numbers|reals|scalars) (?:in|between)\b|laplacian|normali[sz]ed"
    r"|\b(?:initiali[sz]ed|start\w*) (?:at|to|from|with) (?:the )?(?:zero|origin)\b"
    rf"|periodic|cyclic|{EQUATING.pattern}",
    re.IGNORECASE,
)
# A reason that names a property. Those that are read, or that give no more than a sign or a bound, are left out.
_USUAL = (
    r"(?:\w+-|non-?|semi)?(?:convex|concave|smooth|lipschitz|continuous|differentiable|positive|negative|zero|definite"
    r"|bounded|finite|monoton\w+|measurable|deterministic|known|linear|real|arbitrary|true|valid|given|defined|chosen"
    r"|unbiased|independent|optimal|attained|small\w*|large\w*|less|greater|upper|lower|above|below|satisfied|assumed"
    r"|shown|clear|eas\w+|usual|standard|well|only|just|an?|the|at|in|of|to|by|no|not|\w+(?<!alternat)ing)"
)
UNREAD_REASON = re.compile(
    r"(?:\b(?:since|because)|(?:^\W*|, )as)(?: +(?!is\b|are\b|we\b)[\w…'-]+){1,5} +(?:is|are)"
    rf"(?: \w+ly| all| both| also)*+ (?!{_USUAL}\b)[a-z]"
    r"|\b(?:by|using|due to|from)(?: the| its| their)? (?:periodicity|(?:anti-?)?symmetry(?! of)|stationarity"
    r"|orthogonality|\w*[ -]?invariance|exchangeability|homogeneity)",
    re.IGNORECASE,
)
RATE = r"(?:step[- ]?(?:size|length)|learning rate|momentum parameter)s?"
_NEUTRAL_WORDS = """
    a an the and that be is are we have has it holds hold then real number numbers constant constants scalar
    scalars vector vectors point points integer integers positive nonnegative non-negative negative arbitrary
    any all each every iteration iterations round rounds step steps time index indices function functions
    sequence sequences of as well also satisfy satisfies satisfying such following inequality bound fixed given
    denote denotes two matrix matrices size stepsize parameter parameters differentiable there exists exist some
    let и und et epoch epochs client clients worker workers node nodes agent agents coordinate coordinates
    component components iterate iterates sample samples natural pair pairs almost surely
    выполнено выполнены выполняется справедливо верно следующее неравенство
"""
_STYLES = re.compile(r"\\(?:(?:text)?color(?:\[\w*\])?|[hv]space\*?|index)\{[^{}]*\}|\\hyperref\[[^\]]*\]")
_ASSERTING = re.compile(
    r"\b(?:by|from|this|now|next|first|finally|clearly|indeed|also|however|but|which|true|direct|simple|short"
    r"|comput\w+|calculat\w+|lemma|theorem|proposition|corollary|equation|eq)\b",
    re.IGNORECASE,
)
_RANDOM_TYPE = re.compile(r"\brandom (?:variable|vector)s?\b")
_NEUTRAL = frozenset(_NEUTRAL_WORDS.split())


def is_neutral(words: str) -> bool:
    """Whether they say nothing that could limit a formula."""
    return _NEUTRAL.issuperset(re.findall(r"[^\W\d][\w-]*", _RANDOM_TYPE.sub("", words.lower())))


def only_asserts(words: str) -> bool:
    """Whether they do no more than assert a formula, or give a reason for it by a reference."""
    return is_neutral(_ASSERTING.sub(" ", _CUE.sub(lambda e: " " if e["THEN"] or e["SINCE"] else e[0], words)))


def first_phrase(words: str) -> str:
    """Up to the first cue or punctuation."""
    words = re.sub(r"\((?:see|cf|recall)\b[^()]*\)", "", words)
    found = _CUE.search(words)
    return words[: found.start()] if found else words


def last_phrase(words: str) -> str:
    """After the last cue or punctuation."""
    return words[max((end for _, end in cues_in(words)), default=0) :]


def plain(words: str) -> str:
    """Without markup. An item starts with •, a list ends with ¶, and a reference is §."""
    words = re.sub(r"\\end\{(?:enumerate|itemize)\}", " ¶ ", re.sub(r"\\item\b", " • ", words))
    words = re.sub(r"\bnon\s+(?=negative|positive|increasing|decreasing|convex)", "non-", _STYLES.sub("", words))
    words = re.sub(r"\\cite\w*\*?(?:\[[^\]]*\])*\{[^{}]*\}|\\(?:begin|end)\{[^{}]*\}", " ", REFERENCE.sub(" § ", words))
    return " ".join(re.sub(r"\\label\{[^{}]*\}|\\[a-zA-Z]+|[{}*]", "", words).replace("~", " ").split())


@lru_cache(maxsize=4096)
def cues_in(words: str) -> tuple[tuple[Cue, int], ...]:
    """Each with the offset of its end."""
    found = (e for e in _CUE.finditer(words) if not (e["SHOWN"] and _IN_A_CONDITION.search(words[: e.start()])))
    return tuple((Cue.THEN if each["SHOWN"] else Cue[each.lastgroup or ""], each.end()) for each in found)
