"""The declarations, definitions and hypotheses that are proposed for one assertion."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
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
        """That it defines."""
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
    reach = reach_of([goal], definitions)
    # A sequence that only the hypotheses mention is reached through them.
    through = reach_of([_for_every_index(each.term, reach) for each in hypotheses], definitions)
    reached = {each.sequence for each in reach}
    reach += [each for each in through if each.sequence not in reached]
    hypotheses = [Fact(_for_every_index(each.term, reach), each.where) for each in hypotheses]
    reach = reach_of([goal, *(each.term for each in hypotheses)], definitions)

    if any(linear_form(each.high).get(ONE, 0) % 1 for each in reach):
        raise BadInput("a sequence has no half steps")

    conditions = [goal, *(each.term for each in hypotheses)]
    names = reachable((name for each in conditions for name in each.free), definitions) - definitions.keys()
    bodies = [body for each in definitions.values() for body in each.bodies]
    integers = names & known.integers.union(*map(integers_in, [*conditions, *bodies])) - known.sequences
    vectors = known.vectors | {f"{each}_start" for each in known.vectors}
    means = [each for each in subterms(*conditions, *bodies) if is_expectation(each)]
    averaged = reachable((name for each in means for name in each.free), definitions) & names
    random = {each for each in averaged - integers - known.functions if _is_random(each, known)}
    if any(not reachable(each.free, definitions) & random for each in subterms(goal) if is_expectation(each)):
        raise BadInput("there is no telling which names under the mean are random")

    declare, define = {}, [(str(each.term).replace("==", "=", 1), each.where) for each in equations]
    for name in sorted(names, key=lambda each: (each not in integers, each)):
        kind = "function" if name in known.functions else "vector" if name in vectors else "real"
        kind = "random " * (name in random) + ("int" if name in integers else kind)
        if own := [each for each in reach if each.sequence == name]:
            shift = 1 - least(each.low for each in own)
            stored = f"{name}_shifted" if shift else name  # a declared sequence is indexed from 1
            declare[stored] = f"{kind}[{greatest(tidied(each.high + shift) for each in own)}]"
            define += [(f"{name}[i] = {stored}[i + {shift}]", f"so that it starts at {1 - shift}")] * bool(shift)
        elif kind != "real":
            declare[name] = kind
    bounded = {name for each in hypotheses if isinstance(each.term, Apply) for name in _bounded_below(each.term)}
    assume = [(str(each.term), each.where) for each in hypotheses]
    assume += [(f"{each} >= 1", "proposed, as it counts") for each in sorted(integers - bounded)]
    return Proposal(declare, define, assume)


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
    """Without those that a declaration says."""
    for each in conjuncts(hypothesis.term):
        is_idle = isinstance(each, Apply) and each.op == "==" and each.parts[0] == each.parts[1]
        if not is_idle:
            yield Fact(_as_property(each), hypothesis.where, is_own=hypothesis.is_own)


def _as_property(term: Term) -> Term:
    """The inequality that defines smoothness is meant for all points."""
    match term:
        case Apply("<=", (Apply("norm" | "Abs", (change,)), Apply("*", (bound, Apply("norm", (step,)))))):
            if len(step.parts) == 2 and isinstance(x := step.parts[0], Name) and step.parts[1].parts:
                y = step.parts[1].parts[0]
                for name in map(Name, sorted(change.free - step.free)):
                    if (
                        isinstance(y, Name)
                        and step == x - y
                        and change == Apply("grad", name, x) - Apply("grad", name, y)
                    ):
                        return Apply("smooth", name, bound)
                    if isinstance(y, Name) and step == x - y and change == name(x) - name(y):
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
    """A recurrence with no base case starts anywhere."""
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


def _bounded_below(hypothesis: Apply) -> Iterable[str]:
    larger = {"<": 1, "<=": 1, ">": 0, ">=": 0}.get(hypothesis.op)
    return [] if larger is None or hypothesis.parts[1 - larger].free else hypothesis.parts[larger].free
