"""What a paper says once, anywhere, about its notation."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence, Set
from itertools import pairwise

from ..read.latex.nodes import NAMES
from ..syntax.conventions import letter_of
from .clauses import Prose
from .cues import IN_PASSING, Cue
from .notation.atoms import Atom, Row, has_kind, letters_in, rows_in, spelled, split, walk
from .notation.chains import Chain
from .notation.operators import divergence_of, extreme_of, is_projection, is_prox, is_space, is_usual_operator
from .notation.rounds import time_of
from .notation.shapes import MIXING
from .notation.usage import DEFINITE, INDEX_LETTERS, Usage, is_an_entry
from .notation.vocabulary import EQUALITIES, Declarations
from .source.passages import Passage, Role

_MIXING = r"(?:(?:doubly|row|column)[ -]stochastic|(?:mixing|gossip|consensus) (?:weight )?matri(?:x|ces))"
_MIXING_BEFORE = re.compile(
    rf"(?<!block )(?<!not ){_MIXING}(?: matri(?:x|ces)| weights?)?(?: denoted by)?$", re.IGNORECASE
)
_MIXING_AFTER = re.compile(
    rf"(?:be|is|are|denotes?) (?:(?!not\b|block|that\b|which\b)[\w-]+,? ){{0,6}}?{_MIXING}", re.IGNORECASE
)
_OTHER_KIND = r"bregman|generali[sz]ed|weighted|approximate|inexact|mirror|entropic|\bkl|scaled|preconditioned|metric"
_IN_ANOTHER_WAY = (
    r"(?:[^.]{0,60}(?: norm\b|divergence|\bmetric|entropy|geometry|with respect to|w\.r\.t|induced by)"
    r"|(?: of| onto| on|[^.a-z])* (?:in|under)(?: the)? (?![a-z§]))"
)
_OTHER_PROJECTION = re.compile(
    rf"(?:{_OTHER_KIND}|oblique|random|coordinate)[- ]projection|projection{_IN_ANOTHER_WAY}", re.IGNORECASE
)
_OTHER_PROX = re.compile(
    rf"(?:{_OTHER_KIND})[- ]prox|prox(?:imal|imity)?[- ](?:map|operator)\w*{_IN_ANOTHER_WAY}", re.IGNORECASE
)
_SHAPES = re.compile(r"\b(subspace|affine|hyperplane|ball|simplex|box|cube|cone|polytope|sphere|orthant|interval)s?\b")
_SETS = (*EQUALITIES, r"\gets", r"\leftarrow")
_WITH_CONSTANTS = ("smooth", "strongly convex", "curved", "lipschitz")
_OTHER_NUMBERS = re.compile(
    r"\\math(?:bb|bf)\W*(?:F\W*_|Z\}?\s*(?:/|_\W*[2-9mnpq]))|\bGF\b|\\[pb]?mod\b|\b[Mm]od(?:ulo)?\b"
    r"|(?i:\b(?:finite|galois|binary|prime|residue) (?:field|ring)|\b(?:in|over) (?:an?|any|the|this) (?:field|ring)\b"
    r"(?! of (?!char|order|two)| (?:topolog|graph|network))|\bcharacteristic (?:two|\d| |$)|\bsemiring|\btropical"
    r"|\bboolean (?:algebra|arithmetic)|\bfloating[- ]point)"
)
# With no adjective before it.
_GRADIENT_DESCENT = re.compile(
    r"(?:^|[.:,] |\b(?:the|of|for|by|with|plain|vanilla|study|analy[sz]e|consider|run"
    r"|use) )gradient descent\b(?!.ascent)",
    re.IGNORECASE,
)
_CONSTRAINED = re.compile(r"(?<!un)constrain|feasible|subject to|projected|convex (?:sub)?set", re.IGNORECASE)


def _is_constrained(atom: Atom) -> bool:
    """A projection, an extreme over a set of points, or the words "subject to" in a formula."""
    variable, *domains = split(
        atom.rows[0] if atom.text.startswith(r"\underset") and atom.rows else atom.sub, "RELATION"
    )
    is_over = bool(re.search("min|inf|underset", atom.text, re.IGNORECASE)) and spelled(variable) not in INDEX_LETTERS
    is_limited = is_over and bool(domains) and not is_space(domains[-1]) and not letters_in(variable) & INDEX_LETTERS
    return is_limited or (is_projection(atom) and atom.text != "P") or bool(re.match(r"\W*(?:s\.t|subject)", atom.text))


def _accumulators(chains: Sequence[Chain]) -> set[str]:
    """The letters of the sequences that are set from a gradient's squares, as v is in Adam."""
    rules = (each for each in chains if each.signs and each.ops[0] in _SETS and len(each.sides[0]) == 1)
    return {letter_of(e.sides[0][0].text) for e in rules if time_of(e.sides[0][0]) and _has_squares(e.sides[1])}


def _has_squares(row: Row) -> bool:
    for before, atom, after in zip((None, *row), row, (*row[1:], None), strict=False):
        is_squared = spelled(atom.sup) in ("2", "odot 2") or (after is not None and after.text == "odot")
        inside = atom.inside if atom.bracket in ("(", "[") else ()
        is_gradient = atom.text in ("g", "nabla") and not has_kind(atom.sub, "COMMA")
        is_gradient |= any(each.text in ("g", "grad") for each in inside) or (before is not None and before.text == "f")
        if (is_squared and is_gradient and atom.kind in (*NAMES, "FENCED") and atom.bracket in ("", "(", "[")) or (
            _has_squares(inside)
        ):
            return True
    return False


def _for_the_method(proses: Mapping[Passage, Prose]) -> set[Chain]:
    """What the text and the algorithms say outright. A result's hypothesis does not hold in other results."""
    return {
        clause.chain
        for passage, prose in proses.items()
        if passage.role in (Role.TEXT, Role.ALGORITHM)
        for saying in prose.sayings
        if not IN_PASSING.search(saying.sentence.words) and all(each.cue != Cue.IF for each in saying.clauses[:1])
        for clause in saying.clauses
        if not clause.qualifier
    }


def _diagonals(chains: Sequence[Chain], stated: Set[Chain]) -> dict[str, str]:
    """The matrices that are only ever set as V_t = diag(v_t), and are so in one of the `stated` chains."""
    letters = {each.sides[0][0].text for each in stated if each.signs and each.ops[0] in EQUALITIES and each.sides[0]}
    values = defaultdict[str, set[str]](set)
    for chain in (each for each in chains if each.signs and each.ops[0] in EQUALITIES and len(each.sides[0]) == 1):
        (matrix,), value = chain.sides[:2]
        inside = value[1].inside if len(value) == 2 and value[0].text.lower() == "diag" and value[1].bracket else ()
        is_plain = len(inside) == 1 and inside[0].kind in NAMES and not (matrix.sup or inside[0].sup or value[1].sup)
        is_same = is_plain and matrix.sub and inside[0].sub == matrix.sub and inside[0].kind == matrix.kind
        values[matrix.text].add(inside[0].text if is_same else "")
    return {matrix: min(own) for matrix, own in values.items() if len(own) == 1 and all(own) and matrix in letters}


def _mixing_matrices(proses: Mapping[Passage, Prose]) -> set[str]:
    """But not where W_{ij} is itself a matrix, such as that of one edge."""
    places = [place for prose in proses.values() for each in prose.sayings for place in each.sentence.places]
    said = (e for e in places if _MIXING_BEFORE.search(e.before) or _MIXING_AFTER.match(e.after))
    named = [each.sides[0][0] for place in said for each in place.chains[:1] if each.sides[0]]
    blocks = {each.text for each in named if is_an_entry(each)}
    for chain in (each for prose in proses.values() for each in prose.chains):
        has_matrices = not set(chain.ops).isdisjoint(DEFINITE) or any(
            each.spelling == "I" or spelled(each.sup) == "transpose" for side in chain.sides for each in walk(side)
        )
        blocks |= {e[0].text for e in chain.sides[:1] if has_matrices and len(e) == 1 and is_an_entry(e[0])}
    return {each.text for each in named}.intersection(MIXING) - blocks


def conventions_of(proses: Mapping[Passage, Prose]) -> Declarations:
    words = " ".join(each.words for each in proses)
    found = Declarations(has_projections="projection" in words.lower(), mixing=_mixing_matrices(proses))
    found.has_gradient_descent = bool(_GRADIENT_DESCENT.search(words))
    found.shapes_of_sets = set(_SHAPES.findall(words.lower()))
    atoms = [atom for prose in proses.values() for each in prose.chains for row in each.rows for atom in walk(row)]
    found.has_constraints = bool(_CONSTRAINED.search(words)) or any(map(_is_constrained, atoms))
    formulas = [each.text for passage in proses for each in passage.formulas]
    found.has_other_numbers = any(map(_OTHER_NUMBERS.search, (words, *formulas)))
    found.has_constraints |= any(re.search(r"\bs\.\W*t\.|subject\W+to", each) for each in (words, *formulas))
    chains = [each for prose in proses.values() for each in prose.chains]
    found.diagonals, found.accumulators = _diagonals(chains, _for_the_method(proses)), _accumulators(chains)
    spellings = defaultdict[str, set[Atom]](set)
    for chain in (each for prose in proses.values() for each in prose.chains):
        left = chain.sides[0]
        if len(left) != 2 or not chain.signs or chain.ops[0] not in (*EQUALITIES, "in"):
            continue
        if function := divergence_of(left, chain.sides[1]):
            found.divergences[left[0].text] = function
            spellings[left[0].text].add(left[0])
        is_general = all(each.is_bare for each in left[1].inside[:1]) if left[1].bracket else False
        is_operator = is_prox(left[0]) or is_projection(left[0])
        is_defined = chain.ops[0] != "in" or extreme_of(chain.sides[1]) is not None
        if (
            is_operator
            and is_defined
            and is_general
            and len(left[1].inside) == 1
            and not is_usual_operator(left, chain.sides[1])
        ):
            found.redefined.add(left[0].text)
    # D_f and D_h are two divergences, and a definition tells of one only.
    calls = (
        pair
        for prose in proses.values()
        for each in prose.chains
        for row in each.rows
        for own in rows_in(row)
        for pair in pairwise(own)
    )
    for name, _ in (each for each in calls if each[0].text in found.divergences and each[1].bracket == "("):
        spellings[name.text].add(name)
    found.divergences = {name: each for name, each in found.divergences.items() if len(spellings[name]) == 1}
    if any("euclidean" not in each[0].lower() for each in _OTHER_PROJECTION.finditer(words)):
        found.redefined |= {"Pi", "Proj", "proj", "P", "P_cal"}
    if any("euclidean" not in each[0].lower() for each in _OTHER_PROX.finditer(words)):
        found.redefined |= {each.text for each in atoms if is_prox(each)}
    clauses = [each for prose in proses.values() for saying in prose.sayings for each in saying.clauses]
    constants = {e.property.constant[0].text for e in clauses if e.property and e.property.name in _WITH_CONSTANTS}
    called = Usage(row for prose in proses.values() for each in prose.chains for row in each.rows).called
    found.factors = constants - {name for name, _ in called}
    found.convex = {e.property.function.text for e in clauses if e.property and e.property.name.endswith("convex")}
    return found
