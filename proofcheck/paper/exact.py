"""What a step says of orders, limits and integrals. As a premise, it keeps them opaque."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence, Set
from contextlib import suppress
from dataclasses import replace
from functools import cache, lru_cache, partial
from itertools import pairwise

from ..claims.premises import Deduction, Exact, names_in
from ..core.orders import Comparison, orders_in
from ..core.terms import MAX_DEPTH, ZERO, Apply, Name, Term, addends
from ..core.traverse import rewrite, subterms
from ..core.types import Type
from ..errors import BadInput, IllTyped
from ..read.latex.nodes import NAMES
from ..syntax.conventions import is_parameter
from .clauses import Saying, prose_of
from .facts import Fact, Offer, PaperStep
from .left_out import unread_beside
from .notation.analysis import FUNCTIONS, GAMMA, ORDER_LETTERS, AnalysisReader
from .notation.atoms import Row, letters_in, spelled, split, walk
from .notation.chains import Chain
from .notation.questions import Questions
from .notation.reach import has_signs
from .notation.relations import Link
from .notation.usage import BINDERS
from .notation.vocabulary import EQUALITIES, ORDERS, Meaning, Vocabulary
from .outline import Outline
from .source.passages import Passage, Role

_HIDES_LOGARITHMS = re.compile(
    r"poly-?log|\blog\w*[- ](?:factor|term|dependenc)|\b(?:hid|ignor|omit|suppress|neglect|up to)[^.]{0,80}(?:\blog|…)",
    re.IGNORECASE,
)

_LOOSELY = re.compile(
    r"noise|determinist|domina|leading|small|regime|ignor|neglect|roughly|heurist|informal"
    r"|(?:fixed|constant|bounded)\s+…",
    re.I,
)
_BOUNDS = {r"\lesssim": ("<=", "O"), r"\gtrsim": (">=", "Omega")}
_ARROWS = (r"\to", r"\rightarrow")
_HORIZONS, _ROUNDS = frozenset("KNTn"), frozenset("kt")
_ABSOLUTE = re.compile(r"\b(?:absolute|universal|numerical)(?:\s+\w+)?\s+(?:constant|factor)")
_AN_ORDER = re.compile(r"\\lesssim|\\gtrsim|\bO\b|\\Omega\s*(?:\\left)?\(")
_DEPENDS = re.compile(
    r"\b(?:depend|function of|(?:grow|scal|increas|decreas|deca)\w* (?:\w+ )?(?:with|in)\b)", re.IGNORECASE
)
_DENIED = re.compile(r"(?:\b(?:not|nor|never)|n't)\b(?:\W+\w+){0,2}\W*$", re.IGNORECASE)
_SMALL = re.compile(r"\bsmall (?:enough )?<(\d+)>|<(\d+)> (?:is |be )?(?:\w+ly )?small")
_SIGNS = {*ORDER_LETTERS, *FUNCTIONS, r"\int", r"\lim", "sup", "inf", "Max", "Min", "infinity"}
_CALCULUS = ("Integral", "Series", "Sup", "Inf", *FUNCTIONS.values())


class OrderConventions:
    """What a paper says of its orders, wherever it says it."""

    def __init__(self, outline: Outline, questions: Questions) -> None:
        passages = [part.passage for unit in outline.units for part in unit.parts]
        source = next((formula.located.text for each in passages for formula in each.formulas), "")
        self.hides_logarithms = any(_HIDES_LOGARITHMS.search(each.words) for each in passages)
        self.has_absolute_constants = _has_absolute_constants(source)
        self.tied = questions.topic("tied", cache(partial(_tied_anywhere, outline)))


def exact_deduction(
    step: PaperStep,
    vocabulary: Vocabulary,
    deduction_of: Callable[[Link], Deduction],
    link: Link,
    paper: OrderConventions,
) -> Deduction | None:
    """None if the step has no such notation, or if that cannot be read. `link` is its first reading."""
    fact, chain = step.fact, step.fact.clause.chain
    if fact.problem or fact.clause.property or chain.problem or chain.subjects or chain.tails or len(fact.links) != 1:
        return None
    with suppress(BadInput, IllTyped, RecursionError):
        reader = AnalysisReader(vocabulary, chain.formula)
        if chain.signs and (found := _relation(reader, fact)) and found[0].depth <= MAX_DEPTH:
            goal, growing = found
            is_named = "gamma function" in fact.passage.words.lower()
            doubts = [e for e in (*reader.doubts, chain.doubt) if e and not (e == GAMMA and is_named)]
            doubts += ["the numbers are real"] if vocabulary.declared.is_complex else []
            own = deduction_of(Link((goal,), tuple(dict.fromkeys(doubts)), is_hedged=reader.is_hedged))
            if orders_in(goal) or growing:
                horizons = {growing} if growing else _horizons(own)
                sayings = _sayings(fact, [each for each in step.offers if horizons & each.fact.letters])
                if horizons & _small_letters(fact, sayings):
                    return None
                letters = _unsteady(own, fact, sayings, horizons, paper) | paper.tied(frozenset(horizons))
                letters = (letters - horizons).union(*(unread_beside(each, own, step.offers) for each in horizons))
                own = replace(own, unread=own.unread | {name for name, e in own.letters.items() if e in letters})
            may_accuse = own.may_accuse and not _LOOSELY.search(fact.saying.sentence.words)
            is_loose = paper.hides_logarithms or not _BOUNDS.keys().isdisjoint(chain.ops)
            exact = Exact(own.goal, own.doubts, growing, may_accuse, is_loose)
            if orders_in(goal) or (growing and not link.terms):
                return replace(_as_opaque(own, fact, vocabulary), exact=exact)
            return _joined(deduction_of(link), own, exact) if link.terms else None
    return None


def _horizons(own: Deduction) -> Set[str]:
    """The letters that may be taken to be large."""
    inside = {own.letters.get(name, name) for each in orders_in(own.goal) for name in each.free}
    return (_HORIZONS & set(own.letters.values())) | (_ROUNDS & inside)


@lru_cache(maxsize=2)
def _sayings_in(passage: Passage) -> list[Saying]:
    return prose_of(passage).sayings


def _sayings(fact: Fact, offers: Sequence[Offer]) -> list[Saying]:
    """Those of its passage and of the result that this proves, those that it may stand under, and the offers'."""
    near = (saying for each in (fact.passage, fact.passage.proves) if each for saying in _sayings_in(each))
    others = {*fact.under, *fact.perhaps_under, *(each.fact for each in offers)}
    far = {e.saying.sentence: e.saying for e in others if e.passage not in (fact.passage, fact.passage.proves)}
    return [*near, *far.values()]


def _chains(saying: Saying) -> list[Chain]:
    chains = [chain for each in saying.sentence.places for chain in each.chains]
    return [*chains, *(each for chain in chains for each in chain.conditions)]


def _tending(saying: Saying) -> Iterator[tuple[str, Row]]:
    """Each letter before an arrow, with what it tends to."""
    for chain in (each for each in _chains(saying) if each.ops and each.ops[0] in _ARROWS):
        rows = (*chain.subjects, chain.sides[0])
        yield from ((row[0].text, chain.sides[1]) for row in rows if len(row) == 1 and row[0].is_bare)


def _small_letters(fact: Fact, sayings: Sequence[Saying]) -> set[str]:
    """Those that are called small, or tend to something finite."""
    found, sentence = set[str](), fact.saying.sentence
    for saying in sayings:
        for letter, end in _tending(saying):  # k -> k + 1 is a step of an induction
            found |= {letter} if {letter, "infinity"}.isdisjoint(each.text for each in walk(end)) else set()
        rows = (row for chain in _chains(saying) for row in chain.sides)
        found |= {row[0].text for row in rows if spelled(row[1:2]) in (r"\downarrow", r"\searrow")}
    for match in _SMALL.finditer(sentence.template):
        at = int(match[1] or match[2])
        rows = (chain.sides[0] for each in sentence.places[at : at + 1] for chain in each.chains)
        found |= {row[0].text for row in rows if len(row) == 1 and row[0].is_bare}
    return found


def _has_absolute_constants(source: str) -> bool:
    """Whether the paper says that its orders hide no constant of the problem."""
    return any(_ABSOLUTE.search(each) and _AN_ORDER.search(each) for each in re.split(r"\.\s", source))


def _unsteady(
    own: Deduction, fact: Fact, sayings: Sequence[Saying], horizons: Set[str], paper: OrderConventions
) -> set[str]:
    """The letters that a hidden constant may not depend on, for a reason that no premise in plain numbers shows."""
    letters, formula = set[str](), fact.clause.chain.formula
    if orders_in(own.goal) and paper.has_absolute_constants:
        letters |= {own.letters[each] for each in own.goal.free & own.parameters} - _HORIZONS - _ROUNDS
    for saying in sayings:
        chains = _chains(saying)
        letters |= {letter for letter, _ in _tending(saying)} | _dependent(saying, horizons)
        for chain in (each for each in chains if each.formula is not formula or each.sides != fact.clause.chain.sides):
            for op, (left, right) in zip(chain.ops, pairwise(chain.sides), strict=False):
                letters |= _tied(left, op, right, horizons) | _tied(right, op, left, horizons)
    return letters


def _dependent(saying: Saying, horizons: Set[str]) -> set[str]:
    """Its letters, if its words may let them change with the horizon."""
    words = saying.sentence.words
    if all(_DENIED.search(words[: each.start()]) for each in _DEPENDS.finditer(words)):
        return set()
    chains = _chains(saying)
    lone = {name for each in chains if not each.signs for row in each.rows for name in letters_in(row)}
    return lone.union(*(letters_in(each.sides[0][:1]) for each in chains)) if lone & horizons else set()


def _tied_anywhere(outline: Outline, horizons: frozenset[str]) -> frozenset[str]:
    """By an equation or by words outside the results. A letter keeps its meaning where these are no premises."""
    found = set[str]()
    heads = (e.head for e in outline.units if e.head.passage.role not in (Role.RESULT, Role.PROOF, Role.ASIDE))
    for saying in (each for head in heads for each in head.prose.sayings):
        # In "the bound depends on G and T", nothing is said of G.
        if _DEPENDS.search(saying.sentence.words.partition("…")[2]):
            found |= _dependent(saying, horizons)
        for chain in (each for each in _chains(saying) if each.signs and each.ops[0] in EQUALITIES):
            left, right = chain.sides[:2]
            found |= _tied(*((right, "==", left) if chain.ops[0] == "=:" else (left, "==", right)), horizons)
    return frozenset(found)


def _tied(side: Row, op: str, other: Row, horizons: Set[str]) -> set[str]:
    """The letters of the side, as in G^2 = a sum up to T, or in L/mu = O(T).

    A bound on each g_t ties nothing, and a relation of plain numbers is a premise.
    """
    letters = letters_in(side)
    are_constants = op not in ORDERS and horizons.isdisjoint(letters) and all(map(is_parameter, letters))
    if not (len(letters) == 1 or are_constants) or horizons.isdisjoint(letters_in(other)):
        return set()
    atoms = list(walk(other))
    indices = letters_in([each for atom in atoms if atom.kind in NAMES for each in (*atom.sub, *atom.sup)]) & horizons
    if op in ("==", ":=", "=:"):
        is_indexed = bool(indices)
    elif op in ORDERS:
        is_indexed = any(map(str.isupper, indices))
    else:
        return letters
    ranges = (e for e in atoms if e.text in (*BINDERS, r"\int") and (op not in ORDERS or e.text in ("Sum", r"\int")))
    is_ranged = any(horizons & letters_in((*each.sub, *each.sup)) for each in ranges)
    return (
        letters if is_indexed or is_ranged or any(each.text in (*ORDER_LETTERS, "Theta") for each in atoms) else set()
    )


def _joined(first: Deduction, own: Deduction, exact: Exact) -> Deduction:
    more = (each for each in own.premises if each not in first.premises)
    return replace(
        first,
        premises=(*first.premises, *more),
        letters={**first.letters, **own.letters},
        opaque={**own.opaque, **first.opaque},
        parameters=first.parameters | own.parameters,
        unread=first.unread | own.unread,
        exact=exact,
    )


def _as_opaque(own: Deduction, fact: Fact, vocabulary: Vocabulary) -> Deduction:
    """With a name for each order, or for the limit. Each differs from that of any other step."""
    opaque = dict(own.opaque)

    def named(term: Term) -> Term:
        text = str(term) if orders_in(term) else f"the limit of {term}"
        name = vocabulary.term(
            (fact.id, text), "order" if orders_in(term) else "limit", Meaning("", text), (), Type.REAL
        )
        opaque.update(dict.fromkeys(name.free, text))
        return name

    if orders := orders_in(own.goal):
        goal = rewrite(own.goal, lambda each: named(each) if each in orders else None)
    else:
        goal = own.goal.with_parts(named(own.goal.parts[0]), own.goal.parts[1])
    return replace(own, goal=goal, opaque=opaque, may_accuse=False)


def _relation(reader: AnalysisReader, fact: Fact) -> tuple[Term, str] | None:
    """With the name that tends to infinity, if it says that the left side tends to the right one."""
    chain, at = fact.clause.chain, fact.links.start
    op, rows = chain.ops[at], chain.sides[at : at + 2]
    texts = {each.text for row in rows for each in walk(row)}
    if texts & {"pm", "mp", "dots"} or any(each.text == "infinity" for row in rows for each in row):
        return None
    if op in _ARROWS:
        said = {_growing(each.chain.sides, each.chain.ops) for each in fact.saying.clauses if each.chain is not chain}
        return _limit(reader, min(letters), *rows) if len(letters := said - {""}) == 1 else None
    if op == "==" and rows[0] and rows[0][0].text == r"\lim" and not has_signs(rows[0]):
        below = rows[0][0].sub
        letter = _growing(split(below, "RELATION"), [each.text for each in below if each.kind == "RELATION"])
        return _limit(reader, letter, rows[0][1:], rows[1]) if letter else None
    if op not in (*ORDERS, "==", *_BOUNDS) or (op not in _BOUNDS and texts.isdisjoint(_SIGNS)):
        return None
    left, right = map(reader.side, rows)
    if left is None or right is None:
        return None
    if op in _BOUNDS:
        op, order = _BOUNDS[op]
        right = right if right.op in (order, "Otilde") else Apply(order, right)
    if orders_in(left, right):
        # Beside other terms, an order on the left may be meant to cancel them.
        reader.is_hedged |= bool(orders_in(left) and _without_orders(left).free)
        return (goal, "") if (goal := _of_orders(op, left, right)) is not None else None
    goal = Apply(op, left, right)
    return (goal, "") if reader.is_plain(goal) and any(each.op in _CALCULUS for each in subterms(goal)) else None


def _of_orders(op: str, left: Term, right: Term) -> Term | None:
    """None where an order may be a given error term, as in c + O(b) > 0, whose constant is not ours to choose."""
    if op in ("==", "<=") and all(each.op == "+" and each.parts[-1].op == "O" for each in (left, right)):
        *rest, order = right.parts  # as in a + O(u) = b + O(v)
        if not orders_in(*rest):
            left, right = Apply("+", *addends(left), *(-each for each in rest)), order
    is_whole = right.op in ("O", "Otilde", "Omega")
    if not orders_in(right) or not (is_whole or (left.free and op in ("<=", "==", ">="))):
        return None
    if op in ("==", "<=") and left.op != "O" and {each.op for each in orders_in(left)} == {"O"} and right.op == "O":
        parts = Comparison(Apply("==", ZERO, left))  # the right side absorbs the constants of the left
        rest = Apply("Max", _without_orders(left), ZERO)  # a negative term makes up for just one of their values
        left = Apply("+", parts.excess if op == "==" else rest, *(abs(scale) for _, scale in parts.scales))
    if orders_in(left) and not (op in ("==", "<=") and left.op in ("O", "Otilde") and right.op in (left.op, "Otilde")):
        return None
    goal = Apply(">=" if (op, right.op) == ("==", "Omega") else op, left, right)
    Comparison(goal)  # refuses an order in any other place
    return goal


def _without_orders(term: Term) -> Term:
    return rewrite(term, lambda each: ZERO if each.op in ("O", "Otilde") else None)


def _growing(sides: list[Row], ops: list[str]) -> str:
    """The n of n -> infinity."""
    is_growing = len(ops) == 1 and ops[0] in _ARROWS and spelled(sides[1]) in ("infinity", "+ infinity")
    return sides[0][0].text if is_growing and len(sides[0]) == 1 and sides[0][0].is_bare else ""


def _limit(reader: AnalysisReader, letter: str, *rows: Row) -> tuple[Term, str] | None:
    (left, right), name = map(reader.side, rows), reader.index(letter)
    if left is None or right is None or not isinstance(name, Name) or name not in names_in([left]):
        return None
    goal, meanings = Apply("==", left, right), reader.vocabulary.meanings
    if not reader.is_plain(goal) or orders_in(goal) or name.name in right.free:
        return None
    return None if any(letter in meanings[each].hidden for each in goal.free) else (goal, name.name)
