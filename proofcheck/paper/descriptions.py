"""What the words beside a formula say of it: a sign, a type, or a property of a function."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise

from ..read.latex.nodes import NAMES
from .adjectives import said_after, said_before
from .notation.atoms import Atom, Row, letters_in, spelled, split, written
from .notation.chains import Chain
from .notation.listed import Listed, listed_in
from .notation.operators import is_space, set_name
from .notation.shapes import Shape
from .notation.usage import INDEX_LETTERS, form_of
from .notation.vocabulary import Declarations
from .places import Place
from .source.passages import Passage

MONOTONE = r"(?:(?:strictly|monotone|monotonically) )?(?:non[- ]?)?(?:in|de)creasing"
_SIGN = r"(?<!non-)(?<!non )(?<!not )\b(?P<sign>(?:non-?)?(?:positive|negative))(?![ -](?:semi|def|part|homog))"
_SIGN += r"(?: (?:real|constant|scalar|number|sequence|integer|weight|step[- ]?size|learning rate)s?)*"
_SIGNS = {"positive": ">", "negative": "<", "nonnegative": ">=", "nonpositive": "<="}
_SIGN_AFTER = re.compile(
    rf"(?:be|is|are) (?:an? |any |two |all )?(?:{MONOTONE},? )?(?:sequences? of )?(?:strictly )?{_SIGN}"
)
# What follows the formula is then said of something else.
_OF_ANOTHER = re.compile(
    r"\b(?:sum|average|mean|expectation|product|maximum|minimum|combination|ratio|difference|inverse|reciprocal"
    r"|derivative|logarithm|limit|conjugate|envelope|composition|domain|epigraph|set)s? "
    r"(?:of|between)(?: the| these| all)?(?: functions?| numbers| weights)?$"
)
_SIGN_BEFORE = re.compile(rf"{_SIGN}$")
_DEFINITE = r"(?<!not )(?<!non-)\bpositive[ -](?P<semi>semi[ -]?)?definite"
_FILLERS = r"(?:(?:an?|any|two|real|symmetric,?|and) )*"
_DEFINITE_AFTER = re.compile(rf"(?:be|is|are) {_FILLERS}{_DEFINITE}(?! on\b)")
_DEFINITE_BEFORE = re.compile(rf"{_DEFINITE}(?: symmetric)?(?: matri(?:x|ces))?$")
_SYMMETRIC_AFTER = re.compile(rf"(?:be|is|are) {_FILLERS}symmetric\b(?! (?:part|about|around|under))")
_SYMMETRIC_BEFORE = re.compile(r"(?:^|\b(?:an?|any|all|every|two|the|for|real) )symmetric matri(?:x|ces)$", re.I)
_TYPES = {
    "matrix": "matri(?:x|ces)|symmetric|(?:semi-?)?definite|[Ll]aplacian(?= of|[.,]|$)|linear (?:operator|map)",
    "vector": "vectors?",
    "random": r"random|sampled|drawn|stopping|(?<=ly )distributed|uniform on"
    r"|(?:[Gg]aussian|standard normal|Bernoulli|Rademacher|Poisson)(?= (?:vector|variable|matri|with)|[.,]|$)",
    "signs": "Rademacher(?: random)?(?: variables?| signs?)?",
    "integers": "integers?|natural numbers?",
    "functions": "functions?|loss|objective",
    "maps": r"operators?|map(?:ping)?s?|projections?|projectors?|resolvents?|contractions?|non-?expansive|monotone"
    r"|co-?coercive|averaged|non-?linear|affine",
    "fixed": "constants?|deterministic",
}
_TYPE = r"(?<!non-)(?<!of )\b(?:{})\b(?! multiple|-)"
_IS = r"(?:be|is|are|denotes?) (?:(?!of\b)[\w-]+,? ){0,4}?"
_TYPE_PATTERNS = {
    type: (re.compile(_IS + _TYPE.format(words)), re.compile(_TYPE.format(words) + "$", re.I))
    for type, words in _TYPES.items()
}
_RESTRICTING = ("integers", "fixed")  # the types that a proof can use
_LONGEST_TYPE = 30  # characters
_CLAUSE_END = re.compile(r"[.;]|,(?! (?:which|depend))| and ")
_ONLY_IN_PART = re.compile(
    r"\b(?:not|conditionally|piecewise|local\w*|random|estimated|empirical) (?:\w+ )?(?:constant|deterministic)"
    r"|(?:constants?|deterministic) (?:given|condition\w+|once|when|within|during|between|at|on (?:each|the))\b"
    r"|(?:constants?|deterministic) (?:per|(?:for|in|over|throughout|across) (?:each|every|an?|one)) \w"
    r"|(?<!not )\bdepend|constant in$"
    r"|deterministic (?:function|map|rule|algorithm)s? (?:of|applied)"
)
_LATE_DEPENDENCE = re.compile(r"(?:independent of|not depend on) …[^.;]*(?:(?<!not )\bdepend|\b(?:only|but) on\b)")
_PROPERTY = re.compile(r"[-–]{0,2} ?(smooth|strongly[- ]convex|lipschitz)", re.IGNORECASE)
_WITH_CONSTANT = re.compile(
    r"\b(smooth|strongly[- ]convex|lipschitz)(?: continuous)?(?: gradients?| functions?)?,? with (?:an? |the )?"
    r"(?:lipschitz |smoothness )?(?:constant|parameter|modulus)$"
)
_OF_THE_GRADIENT = re.compile(r"gradient|derivative|lipschitz smooth")
_DENIED = re.compile(r"\b(?:non|not|star|quasi|weakly|pseudo|log|exp|difference|sum|concave|hessians?)\b|nonconvex")
# All that a predicate may say, if its property is to be taken for sure.
_PLAIN_WORDS = """
    be is are a an and each function functions differentiable continuously twice convex smooth strongly
    lipschitz continuous closed proper lower semicontinuous semi with gradient gradients has have its both also
    that let suppose assume the if for all any every some i e constant parameter modulus smoothness
    bounded below lower from by loss losses objective component components where we it throughout this paper section
    minimizer minimiser unique global attains minimum at admits respectively regularizer regulariser cost
    subgradients
"""
_PLAIN = frozenset(_PLAIN_WORDS.split())
_OF_ANOTHER_SUBJECT = re.compile(r"\b(?:the|each|a) (?!gradients?\b)\w+ (?:is|be|are)\b")
_AT_A_POINT = re.compile(r"(?:convex|smooth|lipschitz|continuous) at\b(?! (?:all|any|each|every)\b)")
_OTHER_NORM = re.compile(r"(?:any|arbitrary|general|some|dual|given|\ba|…) norm\b(?! of)|banach|normed", re.I)
_OPERATORS = re.compile(
    r"(?:non-?expansive|monotone|coercive|averaged|fixed.point|bellman|non-?linear|contracti\w+) (?:operator|map)"
    r"|resolvent|monotone inclusion",
    re.IGNORECASE,
)
_OF_A_MAP = re.compile(r"[-–]+ ?(?:averaged|co-?coercive|lipschitz|contracti|inverse|(?:strongly )?monotone)", re.I)
_SAID = {
    "stationary": "the gradient of {0} is 0 at {1}",
    "minimal": "{0} is least at {1}",
    "bounded below": "{0} is at least {1}",
    "attained": "{1} is the value of {0} at the minimiser",
    "nonincreasing": "{0} does not increase",
    "nondecreasing": "{0} does not decrease",
    "self-bounded": "the gradient of a smooth function is bounded by its gap to {0}",
    "convex set": "{0} is convex",
    "curved": "{0} is {1}-strongly convex",  # with a modulus that may be negative
    "diameter": "the diameter of {0} is at most {1}",
    "known": "{0} is known at {1}",
    "unbiased": "{0} is unbiased",
    "variance": "the variance of {0} is at most {1}",
    "second moment": "the second moment of {0} is at most {1}",
    "lipschitz at a subgradient": "the norm of {0} is at most {1}",
    "convex at an average": "the function is convex at {0}",
    "projection": "{0} is the projection of {1}",
    "rayleigh": "{0} is the Rayleigh quotient of {1}",
    "bregman": "{1} is the Bregman divergence of {0}",
}
_WRITTEN = {">=": r"\ge", ">>": r"\succeq", ">>>": r"\succ"}
_COMPLEX = re.compile(
    r"\bcomplex\b|\bunitary\b|\bhermitian\b|\\mathbb\s*\{?C\b(?!\}*\s*(?:(?:\\left)?\(|_\{?[a-z]))", re.IGNORECASE
)


@dataclass(frozen=True)
class Property:
    """Of a function, such as smooth with `constant` or minimal at it; or of a set, or a random symbol."""

    name: str
    function: Atom
    constant: Row = ()
    domain: Row = ()  # the set on which it holds
    sample: Row = ()  # the xi of f(., xi)
    lacks_a_domain: bool = False  # the words call it a minimiser, and do not say over what
    estimate: Row = ()  # a stochastic gradient
    mean: Row = ()  # and what it estimates
    other_constant: Row = ()  # the mu beside an L
    limits: tuple[Row, Row] = ((), ())  # of a sequence, where they are given

    def __str__(self) -> str:
        function, constant = written(self.estimate or [self.function]), written(self.constant)
        words = _SAID.get(self.name, "{0} is {1}-{2}" if constant else "{0} is {2}").format(
            function, constant, self.name
        )
        return words + (f" on {spelled(self.domain)}" if self.domain and self.name != "diameter" else "")


def subjects_of(chain: Chain) -> list[Atom]:
    """The symbols that a formula such as x, y or 1 < k < n or f: X -> Y introduces."""
    rows = [*chain.subjects, *chain.sides[: 2 if chain.sides[0][:1] and chain.sides[0][0].kind == "NUMBER" else 1]]
    rows = [each[0].inside if len(each) == 1 and each[0].bracket in ("{", "(") else each for each in rows]
    lone = (part for row in rows for part in split(row, "COMMA"))
    return [each[0] for each in lone if each and each[0].kind in NAMES and (len(each) == 1 or each[1].bracket == "(")]


def compared(source: Chain, row: Row, op: str) -> Chain:
    """With 0."""
    sign = Atom("RELATION", op, row[0].start, row[0].start)
    return Chain(source.formula, [row, (Atom("NUMBER", "0"),)], [sign], words=f"{_WRITTEN.get(op, op)} 0")


def _is_of_another(before: str, after: str) -> bool:
    """As in "the sum of a_1, ..., a_n is positive"."""
    return bool(re.match(r"(?:is|be)\b", after) and _OF_ANOTHER.search(before))


def _signs_of(chain: Chain, before: str, after: str) -> list[Chain]:
    """One that other words hedge or limit is a need."""
    own = "" if _is_of_another(before, after) else after
    if not (found := _SIGN_AFTER.match(own) or _SIGN_BEFORE.search(before)):
        return []
    op = _SIGNS[found["sign"].replace("-", "")]
    is_listed, is_plain = listed_in(chain.rows), said_after(_SIGN_AFTER, own) or said_before(_SIGN_BEFORE, before)
    rows = chain.sides[:1] if is_listed else [(each,) for each in subjects_of(chain)]
    signs = [replace(compared(chain, each, op), subjects=chain.subjects if is_listed else []) for each in rows]
    return signs if is_plain else [replace(each, doubt=f"{each.printed()} holds here") for each in signs]


class Describer:
    """Goes through the formulas of one passage."""

    def __init__(self, passage: Passage) -> None:
        words = " … ".join([*(each.before.strip() for each in passage.formulas), passage.after.strip()])
        self.declared = Declarations(has_other_norm=bool(_OTHER_NORM.search(words)))
        self.declared.is_complex = any(map(_COMPLEX.search, (words, *(each.text for each in passage.formulas))))
        self.declared.has_operators = bool(_OPERATORS.search(words))
        self._has_late_dependence = bool(_LATE_DEPENDENCE.search(words))
        self._function: Atom | None = None  # the latest symbol that may be one
        self._is_gradient, self._sample = False, Row()
        self.listed: Listed | None = None  # if that function stands for each of a list
        self.objective: Atom | None = None  # what the passage has said that it minimises

    def signs(self, place: Place, after: str) -> list[Chain]:
        """Also takes note of types."""
        signs = []
        for chain in place.chains:
            self._declare(chain, place.before, after)
            is_minimised = re.search(r"minimi[sz](?:e|ing)$", place.before) or place.formula.text.lstrip().startswith(
                r"\min"
            )
            if is_minimised and chain.ops in (["=="], [":="]) and len(named := subjects_of(chain)) == 1:
                self.objective = named[0]
            signs += _signs_of(chain, place.before, after) if not chain.signs and len(chain.sides[0]) == 1 else []
            is_introduced = (not chain.signs and len(chain.sides[0]) == 1) or chain.ops == ["in"]
            definite = said_after(_DEFINITE_AFTER, after) or said_before(_DEFINITE_BEFORE, place.before)
            is_symmetric = said_after(_SYMMETRIC_AFTER, after) or _SYMMETRIC_BEFORE.search(place.before)
            if is_introduced and (definite or is_symmetric):
                self.declared.symmetric |= {form_of(each) for each in subjects_of(chain) if not each.sup}
            if is_introduced and definite:
                signs += [compared(chain, (each,), ">>" if definite["semi"] else ">>>") for each in subjects_of(chain)]
        return signs

    def _declare(self, chain: Chain, before: str, after: str) -> None:
        declared, subjects = self.declared, subjects_of(chain)
        letters = {each.text for each in subjects}
        declared.variables |= {each.text for each in subjects if each.is_bare and not chain.signs}
        declared.maps |= letters if r"\to" in chain.ops or r"\rightrightarrows" in chain.formula.text else set()
        for type, (is_after, is_before) in _TYPE_PATTERNS.items():
            is_said = is_after.match(after) or is_before.search(before, max(0, len(before) - _LONGEST_TYPE))
            if is_said and (type not in _RESTRICTING or said_after(is_after, after) or said_before(is_before, before)):
                if type in ("matrix", "vector"):
                    declared.shapes = dict.fromkeys(letters, Shape(type)) | declared.shapes
                elif type != "fixed":
                    getattr(declared, type).update(letters)
                elif self._has_late_dependence and after.endswith(("independent of", "depend on")):
                    continue
                elif not _ONLY_IN_PART.search(" ".join((*before.split()[-3:], _CLAUSE_END.split(after)[0]))):
                    for each in subjects:
                        has_index = letters_in((*each.sub, *each.sup)) & INDEX_LETTERS - set("KNT")  # x_T is one term
                        (declared.fixed if has_index else declared.constants).add(each.text)

    def properties(self, place: Place, after: str, later: Sequence[Place]) -> Iterator[tuple[Property, bool]]:
        """Each with whether all the words about it were understood. `later` are the places from this one on."""
        if not place.chains:
            return
        first, is_constant = place.chains[0], after.startswith("-")
        is_subject = not is_constant and self._take_function(place)
        if self._function and _OF_A_MAP.match(after):
            self.declared.maps.add(self._function.text)
        named = None if is_subject else _WITH_CONSTANT.search(place.before.lower())
        predicate = re.split(r"[.;](?: |$)|\bthen\b|\bfor (?:all|any|each|every)\b", after.lower())[0]
        lead = "" if is_subject else re.split(r"[.;] |\bthen\b", place.before.lower())[-1]
        if (
            self._function is None
            or (first.signs and not is_subject and not (named and first.is_simple))
            or _DENIED.search(f"{lead} {predicate}")
        ):
            return
        words = re.findall(r"[a-z]+", f"{lead} {predicate}")
        domain = _domain_after(later)
        is_sure = domain is not None and _PLAIN.issuperset(words[: -1 if words[-1:] in (["on"], ["over"]) else None])
        is_sure &= not _OF_ANOTHER_SUBJECT.search(predicate) and not _AT_A_POINT.search(predicate)
        said = partial(Property, function=self._function, domain=domain or (), sample=self._sample)
        if not is_subject and (found := named or _PROPERTY.match(after)):
            is_of_gradient = self._is_gradient or bool(_OF_THE_GRADIENT.search(" ".join(words)))
            name = found[1].lower().replace("-", " ")
            name = "smooth" if name == "lipschitz" and is_of_gradient else name
            if first.sides[0][0].kind in NAMES or not first.signs:
                yield said(name, constant=first.sides[0]), is_sure
        is_said = is_constant or (is_subject and re.match(r"(?:be|is|are|and) ", predicate))
        if (is_said and re.search(r"(?<!ly )(?<!ly-)\bconvex\b(?! (?:set|dom|comb|hull|body|sub))", predicate)) or (
            is_subject and re.search(r"(?:^|\b(?:a|any|the|every|each) )convex functions?$", place.before)
        ):
            yield said("convex"), is_sure

    def _take_function(self, place: Place) -> bool:
        first, is_typed = place.chains[0], r"\to" in place.chains[-1].ops
        row = first.sides[0]
        is_defined = first.ops in (["=="], [":="]) and len(row) == 2 and bool(re.match(r"(?:is|be) ", place.after))
        if first.signs and not is_typed and not is_defined:
            return False
        is_gradient = len(row) > 1 and row[0].text == "grad"
        if not (named := [row[1]] if is_gradient else subjects_of(first)) or re.search(
            r"(?:constant|parameter|modulus|with)$", place.before
        ):
            return False
        if _is_of_another(place.before, place.after):
            self._function = None
            return False
        self.listed = listed_in(first.rows)
        self._function, self._is_gradient = self.listed.term if self.listed else named[0], is_gradient
        arguments = split(row[-1].inside, "COMMA") if row[-1].bracket == "(" else []
        is_partial = len(arguments) == 2 and spelled(arguments[0]) == "." and len(arguments[1]) == 1
        self._sample = arguments[1] if is_partial else ()
        self.declared.functions |= {named[0].text} if is_typed and len(place.chains) > 1 else set()
        return True


def _domain_after(places: Sequence[Place]) -> Row | None:
    """The K of "is convex and L-smooth on K". It is empty for the whole space, and None if it was not read."""
    for place, following in pairwise(places):
        if re.search(r"\b(?:on|over)$", place.after) and not re.search(r"[.;]", place.after):
            row = following.chains[0].sides[0] if following.chains else ()
            return () if is_space(row) else row if set_name(row) else None
        if not following.after.startswith("-"):
            break
    return ()
