"""Chains of relations, and chains of conditions of which each suffices for the one before."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from typing import Protocol, Self, TypeAlias, TypedDict, Unpack

from ..core.terms import Apply, Operand, Term, as_term
from ..errors import BadInput
from .hints import Hint


class Citable(Protocol):
    """A claim."""

    id: str


Conditions: TypeAlias = "Term | Iterable[Conditions] | Mapping[str, Conditions]"
Hints: TypeAlias = "Hint | Citable | str | Iterable[Hints]"


class _About(TypedDict, total=False):
    by: str
    id: str | None
    hints: Hints
    uses: Hints
    note: str


@dataclass(frozen=True)
class Link:
    goal: Term
    given: tuple[Term, ...] = ()
    id: str | None = None
    by: str = ""
    hints: Hints = ()
    uses: Hints = ()
    note: str = ""


class Argument:
    """Steps that follow one another. `assume` adds hypotheses that hold for these steps only."""

    def __init__(self, start: Operand, *, assume: Conditions = ()) -> None:
        self._start = self._last = as_term(start)
        self._assume = tuple(named(assume))
        self._links: tuple[Link, ...] = ()

    def _extended(self, last: Term, link: Link) -> Self:
        longer = copy(self)
        longer._last, longer._links = last, (*self._links, replace(link, hints=kept(link.hints), uses=kept(link.uses)))
        return longer

    def _check(self) -> None:
        if not self._links:
            raise BadInput("a chain needs a step", "continue it with .le(...), .follows_from(...) or the like")

    def _with_ids(self, id_for: Callable[[str], str]) -> Self:
        renamed = copy(self)
        renamed._links = tuple(each if each.id is None else replace(each, id=id_for(each.id)) for each in self._links)
        return renamed


class Chain(Argument):
    """`Chain(a).le(b, by="Jensen").eq(c)` is the chain a <= b == c. Each link is a step with its own verdict.

    A link's `id` replaces the default `ID/step-K`. `by` is the paper's reason, and `note` says how the text was read.
    """

    def lt(self, term: Operand, **about: Unpack[_About]) -> Chain:
        return self._then("<", term, **about)

    def le(self, term: Operand, **about: Unpack[_About]) -> Chain:
        return self._then("<=", term, **about)

    def eq(self, term: Operand, **about: Unpack[_About]) -> Chain:
        return self._then("==", term, **about)

    def ge(self, term: Operand, **about: Unpack[_About]) -> Chain:
        return self._then(">=", term, **about)

    def gt(self, term: Operand, **about: Unpack[_About]) -> Chain:
        return self._then(">", term, **about)

    def below(self, term: Operand, **about: Unpack[_About]) -> Chain:
        """In the semidefinite order."""
        return self._then("<<", term, **about)

    def above(self, term: Operand, **about: Unpack[_About]) -> Chain:
        return self._then(">>", term, **about)

    def _then(self, op: str, term: Operand, **about: Unpack[_About]) -> Chain:
        return self._extended(as_term(term), Link(Apply(op, self._last, term), **about))

    def _check(self) -> None:
        self._ends()

    def _ends(self) -> Term:
        if not self._links:
            raise BadInput("a chain needs a relation", "continue it with .le(...), .eq(...) or the like")
        relations = [link.goal for link in self._links if isinstance(link.goal, Apply)]
        ops = {each.op for each in relations} - {"=="}
        if len(relations) > 1 and not (ops <= {"<", "<="} or ops <= {">", ">="} or ops in ({"<<"}, {">>"})):
            first = next(each.op for each in relations if each.op != "==")
            odd = next(
                (each for each in relations if each.op[0] not in (first[0], "=") or first == "!="), relations[-1]
            )
            problem = "a chain cannot contain !=" if "!=" in ops else "this chain mixes directions"
            raise BadInput(f"{problem}, so it says nothing about its ends", "split it into two claims", term=odd)
        return Apply(
            next((op for op in ("<", ">", "<=", ">=", "<<", ">>", "!=") if op in ops), "=="), self._start, self._last
        )


class Suffices(Argument):
    """An argument that works backwards: `Suffices(goal).follows_from(p).iff(q).holds()`. Each call is a step."""

    def follows_from(self, condition: Term, **about: Unpack[_About]) -> Suffices:
        return self._extended(as_term(condition), Link(self._last, (as_term(condition),), **about))

    def iff(self, condition: Term, **about: Unpack[_About]) -> Suffices:
        last, condition = self._last, as_term(condition)
        return self._extended(condition, Link((~last | condition) & (~condition | last), **about))

    def holds(self, **about: Unpack[_About]) -> Suffices:
        """The last condition follows from the hypotheses."""
        return self._extended(self._last, Link(self._last, **about))


def chain_of(links: Sequence[Apply], reasons: Sequence[str] = ()) -> Chain:
    chain = Chain(links[0].parts[0])
    for link, reason in zip(links, [*reasons, *[""] * len(links)], strict=False):
        chain = chain._then(link.op, link.parts[1], by=reason)
    return chain


def named(conditions: Conditions, name: str = "") -> Iterator[tuple[Term, str]]:
    """Each condition with the name that it was given, if any."""
    if isinstance(conditions, Mapping):
        for key, each in conditions.items():
            if not isinstance(key, str):
                raise BadInput("a hypothesis must be named by some text", 'write assume={"momenta": [0 < b, b < 1]}')
            yield from named(each, key)
    elif isinstance(conditions, Iterable) and not isinstance(conditions, str):
        for each in conditions:
            yield from named(each, name)
    else:
        yield as_term(conditions), name


def kept(given: Hints) -> tuple[Hints, ...]:
    """As a flat tuple, since an iterator could be read only once."""
    if isinstance(given, Iterable) and not isinstance(given, str):
        return tuple(each for part in given for each in kept(part))
    return (given,)
