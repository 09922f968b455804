"""Walking and rewriting terms."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping

from .terms import Bind, Call, Item, Name, Over, Term
from .types import Type

Scope = Mapping[str, Term]


def subterms(*terms: Term) -> Iterator[Term]:
    """Each distinct subterm once, in reading order."""
    seen: set[Term] = set()
    pending = list(reversed(terms))
    while pending:
        term = pending.pop()
        if term not in seen:
            seen.add(term)
            yield term
            pending.extend(reversed(term.parts))


def operands(term: Term) -> tuple[Term, ...]:
    """The parts that are values: all but the name of a sequence or function."""
    return term.parts[1:] if isinstance(term, Item | Call) else term.parts


def unused_name(stem: str, taken: frozenset[str]) -> str:
    while stem in taken:
        stem += "_"
    return stem


def rewrite(term: Term, rule: Callable[[Term], Term | None]) -> Term:
    """From the top down. Where the rule gives None, the term's parts are rewritten."""
    done: dict[Term, Term] = {}

    def visit(part: Term) -> Term:
        if part not in done:
            done[part] = part.with_parts(*map(visit, part.parts)) if (new := rule(part)) is None else new
        return done[part]

    return visit(term)


class Rewriter(ABC):
    """Like `rewrite`, for a rule that must know what the bound names stand for. It keeps its results."""

    def __init__(self) -> None:
        self._done: dict[object, Term] = {}

    def __call__(self, term: Term, scope: Mapping[str, Term] = {}) -> Term:
        scope = {name: value for name, value in scope.items() if name in term.free}
        if (key := (term, *scope.items())) not in self._done:
            self._done[key] = self.rewritten(term, scope)
        return self._done[key]

    def forget(self) -> None:
        self._done.clear()

    @abstractmethod
    def index_of(self, over: Over, scope: Scope) -> str:
        """The name that the binder's index is to have."""

    def variable_of(self, binder: Bind, scope: Scope) -> Name:
        """The name that it is to bind, with its type. That is a real unless it was declared otherwise."""
        name = unused_name(binder.bound, binder.free.union(*(value.free for value in scope.values())))
        return Name(name, binder.variable.type if binder.variable.is_typed else Type.REAL)

    def rewritten(self, term: Term, scope: Scope) -> Term:
        if isinstance(term, Bind):
            variable = self.variable_of(term, scope)
            return term.binding(variable, *(self(each, {**scope, term.bound: variable}) for each in term.parts))
        if isinstance(term, Over):
            index = Name(self.index_of(term, scope), Type.INT)
            body = self(term.body, {**scope, term.index: index})
            return Over(term.op, index.name, body, self(term.low, scope), self(term.high, scope))
        if isinstance(term, Name):
            return scope.get(term.name, term)
        return term.with_parts(*(self(part, scope) for part in term.parts))


def untyped(term: Term) -> Term:
    return rewrite(term, lambda part: Name(part.name) if isinstance(part, Name) else None)


def substitute(term: Term, values: Mapping[str, Term]) -> Term:
    """Replace free names, renaming any index that would capture part of a replacement."""
    values = {name: value for name, value in values.items() if name in term.free}
    if not values:
        return term
    match term:
        case Name(name):
            return values[name]
        case Over(op, body, index, low, high):
            inside = {name: value for name, value in values.items() if name != index}
            incoming = frozenset().union(*(value.free for name, value in inside.items() if name in body.free))
            if index in incoming:
                renamed = unused_name(index, incoming | body.free)
                inside[index], index = Name(renamed, Type.INT), renamed
            return Over(op, index, substitute(body, inside), substitute(low, values), substitute(high, values))
        case Bind(_, _, name):
            incoming, variable = frozenset().union(*(value.free for value in values.values())), term.variable
            if name in incoming:
                values[name] = variable = Name(unused_name(name, incoming | term.free), variable.type)
            return term.binding(variable, *(substitute(part, values) for part in term.parts))
    return term.with_parts(*(substitute(part, values) for part in term.parts))


def replaced(term: Term, old: Term, new: Term, is_closed: Callable[[Term], bool] = lambda term: False) -> Term:
    """Not in a term that `is_closed`, the name of a sequence, or a binder whose index `old` or `new` mentions."""
    if term == old or not old.free <= term.free or is_closed(term):
        return new if term == old else term
    if isinstance(term, Bind) and term.bound in old.free | new.free:
        return term
    is_shielded = isinstance(term, Over) and term.index in old.free | new.free
    kept = 1 if is_shielded or isinstance(term, Item | Call) else 0
    return term.with_parts(*term.parts[:kept], *(replaced(part, old, new, is_closed) for part in term.parts[kept:]))


def conjuncts(condition: Term) -> Iterator[Term]:
    if condition.op == "and":
        for part in condition.parts:
            yield from conjuncts(part)
    else:
        yield condition
