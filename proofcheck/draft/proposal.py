"""The declarations, definitions and hypotheses that are proposed for one assertion."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from ..claims.equations import gather
from ..core.definitions import Definition, reachable
from ..core.linear import linear_form, offset
from ..core.randomness import is_expectation
from ..core.terms import ONE, Apply, Item, Name, Number, Over, Term
from ..core.traverse import conjuncts, substitute, subterms, unused_name
from ..errors import BadInput
from ..read.latex.heads import INDEX_LETTERS
from ..read.latex.vocabulary import Vocabulary
from .extents import Extent, greatest, integers_in, least, reach_of, tidied

_USUALLY_RANDOM = re.compile(r"[U-Z]|xi|zeta")
_USUALLY_FIXED = re.compile(r"(alpha|beta|gamma|eta|lambda|mu|rho|sigma|theta)(_.*)?|.*_(star|0)")


@dataclass(frozen=True)
class Fact:
    term: Term
    where: str
    is_definition: bool = False
    is_own: bool = True  # of the statement or its proof, not of the paper at large

    @property
    def name(self) -> str:
        """The name that it defines."""
        return str(getattr(self.term.parts[0], "name", ""))

    @property
    def case(self) -> tuple[str, Term | None]:
        """The name, and the index if it is a base case."""
        left = self.term.parts[0]
        return self.name, left.index if isinstance(left, Item) and not left.index.free else None


@dataclass(frozen=True)
class Proposal:
    declare: dict[str, str]
    define: list[tuple[str, str]]  # each with where it is from
    assume: list[tuple[str, str]]


def proposed(goal: Term, facts: Sequence[Fact], known: Vocabulary) -> Proposal:
    equations, hypotheses = _relevant(goal, facts, known)
    equations = [*_starts(equations, [goal, *(each.term for each in hypotheses)]), *equations]
    definitions = _gathered(equations)
    assumed = _quantified([each.term for each in hypotheses], goal, definitions)
    reach = reach_of([goal, *assumed], definitions)
    if any(linear_form(each.high).get(ONE, 0) % 1 for each in reach):
        raise BadInput("a sequence has no half steps")

    kinds = _kinds(goal, assumed, definitions, known)
    declare, shifts = _declarations(kinds, reach)
    define = [(str(each.term).replace("==", "=", 1), each.where) for each in equations]
    assume = [(str(term), each.where) for term, each in zip(assumed, hypotheses, strict=True)]
    unbounded = {name for name, kind in kinds.items() if kind == "int"}.difference(*map(_bounded_below, assumed))
    assume += [(f"{each} >= 1", "proposed, as it counts") for each in sorted(unbounded)]
    return Proposal(declare, define + shifts, assume)


def _quantified(hypotheses: Sequence[Term], goal: Term, definitions: Mapping[str, Definition]) -> list[Term]:
    """Each hypothesis, for all the indices that the goal uses."""
    reach = reach_of([goal], definitions)
    # A sequence that only the hypotheses mention is reached through them.
    through = reach_of([_for_every_index(each, reach) for each in hypotheses], definitions)
    reached = {each.sequence for each in reach}
    reach += [each for each in through if each.sequence not in reached]
    return [_for_every_index(each, reach) for each in hypotheses]


def _kinds(
    goal: Term, assumed: Sequence[Term], definitions: Mapping[str, Definition], known: Vocabulary
) -> dict[str, str]:
    """The type of each name that is not defined. Integers come first, as lengths mention them."""
    names = _names_in([goal, *assumed], definitions) - definitions.keys()
    terms = [goal, *assumed, *(body for each in definitions.values() for body in each.bodies)]
    integers = names & known.integers.union(*map(integers_in, terms)) - known.sequences
    vectors = known.vectors | {f"{each}_start" for each in known.vectors}
    averaged = _names_in(filter(is_expectation, subterms(*terms)), definitions) & names
    random = {each for each in averaged - integers - known.functions if _is_random(each, known)}
    if any(not reachable(each.free, definitions) & random for each in subterms(goal) if is_expectation(each)):
        raise BadInput("there is no telling which names under the mean are random")
    kinds = dict.fromkeys(sorted(integers), "int")
    for name in sorted(names - integers):
        kind = "function" if name in known.functions else "vector" if name in vectors else "real"
        kinds[name] = f"random {kind}" if name in random else kind
    return kinds


def _declarations(kinds: Mapping[str, str], reach: Sequence[Extent]) -> tuple[dict[str, str], list[tuple[str, str]]]:
    """A declared sequence is indexed from 1, so one that starts earlier also gets a definition that shifts it."""
    declare, define = {}, []
    for name, kind in kinds.items():
        if own := [each for each in reach if each.sequence == name]:
            shift = 1 - least(each.low for each in own)
            stored = f"{name}_shifted" if shift else name
            declare[stored] = f"{kind}[{greatest(tidied(each.high + shift) for each in own)}]"
            if shift:
                define.append((f"{name}[i] = {stored}[i + {shift}]", f"so that it starts at {1 - shift}"))
        elif kind != "real":
            declare[name] = kind
    return declare, define


def _names_in(terms: Iterable[Term], definitions: Mapping[str, Definition]) -> set[str]:
    return reachable((name for each in terms for name in each.free), definitions)


def _gathered(equations: Iterable[Fact]) -> dict[str, Definition]:
    return gather((each.term.parts[0], each.term.parts[1]) for each in equations)


def _relevant(goal: Term, facts: Sequence[Fact], known: Vocabulary) -> tuple[list[Fact], list[Fact]]:
    """The definitions that it needs, the last of each, and the hypotheses that bear on it."""
    latest = {each.case: each for each in facts if each.is_definition}
    definitions = _gathered(latest.values())
    conditions = (fact for each in facts if not each.is_definition for fact in _conditions(each))
    hypotheses = list({each.term: each for each in conditions}.values())
    names, kept = reachable(goal.free, definitions), list[Fact]()
    while True:
        bearing = [each for each in hypotheses if _bears(each, names, known)]
        if len(bearing) == len(kept):
            return [each for each in latest.values() if each.name in names], kept
        kept, names = bearing, reachable(names.union(*(each.term.free for each in bearing)), definitions)


def _conditions(hypothesis: Fact) -> Iterator[Fact]:
    """Its conjuncts, without those of the form x == x, which only stand for a declaration."""
    for each in conjuncts(hypothesis.term):
        is_idle = each.op == "==" and each.parts[0] == each.parts[1]
        if not is_idle:
            yield Fact(_as_property(each), hypothesis.where, is_own=hypothesis.is_own)


def _as_property(term: Term) -> Term:
    """The inequality that defines smoothness is meant for all points."""
    match term:
        case Apply("<=", (Apply("norm" | "Abs", (change,)), Apply("*", (bound, Apply("norm", (step,)))))):
            match step:
                case Apply("+", (Name() as x, Apply("neg", (Name() as y,)))):
                    for name in map(Name, sorted(change.free - step.free)):
                        if change == Apply("grad", name, x) - Apply("grad", name, y):
                            return Apply("smooth", name, bound)
                        if change == name(x) - name(y):
                            return Apply("lipschitz", name, bound)
    return term


def _bears(hypothesis: Fact, names: set[str], known: Vocabulary) -> bool:
    free = hypothesis.term.free
    objects = free & (known.sequences | known.functions)
    if not hypothesis.is_own:
        return objects <= names if objects else free <= names
    return not (free - INDEX_LETTERS or free).isdisjoint(names)


def _for_every_index(hypothesis: Term, reach: Sequence[Extent]) -> Term:
    items = [each for each in subterms(hypothesis) if isinstance(each, Item)]
    indices = {name for each in items for name in each.index.free & hypothesis.free if name.islower()}
    own = [each for each in reach if each.sequence in hypothesis.free]
    high = greatest(each.high for each in own or reach)
    for name in sorted(indices):
        shifts = [shift for each in items if (shift := offset(each.index, name)) is not None] or [0]
        index = unused_name(name, high.free | hypothesis.free - {name})
        low = Number(least(each.low for each in own) - min(0, *shifts))
        body = substitute(hypothesis, {name: Name(index)})
        hypothesis = Over("ForAll", index, body, low, tidied(high - max(0, *shifts)))
    return hypothesis


def _starts(equations: Sequence[Fact], conditions: Sequence[Term]) -> Iterator[Fact]:
    """Gives each recurrence that lacks a base case an arbitrary first term."""
    definitions = _gathered(equations)
    direct = {name: each for name, each in definitions.items() if name not in reachable(each.free, definitions)}
    reach = reach_of(conditions, direct)
    for fact in equations:
        each, left = definitions[fact.name], fact.term.parts[0]
        if isinstance(left, Item) and not each.bases and each.name in reachable(each.free, definitions):
            circle = [e for e in reachable(each.free, definitions) if e in definitions and e in definitions[e].free]
            shift = offset(left.index, each.parameters[0]) or 0
            if each.name in each.free or shift > 0 or not circle:
                first = min(shift, least(e.low for e in reach if e.sequence == each.name))
                start = Apply("==", Name(each.name)[Number(first)], Name(f"{each.name}_start"))
                yield Fact(start, "proposed, as the recurrence needs a start", is_definition=True)


def _is_random(name: str, known: Vocabulary) -> bool:
    is_data = name in known.sequences | known.vectors or _USUALLY_RANDOM.fullmatch(name.partition("_")[0])
    is_iterate = name in known.sequences & known.vectors
    return bool(is_data) and (is_iterate or not _USUALLY_FIXED.fullmatch(name)) and not name.endswith("_start")


def _bounded_below(hypothesis: Term) -> Iterable[str]:
    match hypothesis:
        case Apply("<" | "<=", (low, high)) | Apply(">" | ">=", (high, low)) if not low.free:
            return high.free
    return ()
