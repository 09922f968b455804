"""Definitions, gathered from their equations."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from ..core.definitions import Axis, Definition
from ..core.linear import constant, offset
from ..core.terms import Call, Item, Name, Term
from ..core.traverse import substitute, unused_name
from ..core.types import Type
from ..errors import BadInput

Equation = tuple[Term, Term]

_FORMS = "write name = ..., name(x, y) = ..., name[t] = ... or a base case such as name[0] = ..."
_CASES = "a sequence has one rule, and base cases at literal values of one index; use `a if p else b` for other cases"


def gather(equations: Iterable[Equation]) -> dict[str, Definition]:
    by_name: dict[str, list[Equation]] = defaultdict(list)
    for left, right in equations:
        if not isinstance(left, Name | Item | Call):
            raise _no_head(left)
        by_name[left.name].append((left, right))
    return {name: _definition(name, tuple(each)) for name, each in by_name.items()}


def _no_head(left: Term) -> BadInput:
    return BadInput("this cannot be the left side of a definition", _FORMS, term=left)


@lru_cache(maxsize=2**12)
def _definition(name: str, equations: tuple[Equation, ...]) -> Definition:
    (left, right), *others = equations
    if all(isinstance(each, Item) for each, _ in equations):
        return _sequence(name, equations)
    parameters = tuple(each.name for each in left.parts[1:] if isinstance(each, Name))
    if isinstance(left, Call) and not (parameters and len(set(parameters)) == len(left.arguments)):
        raise _no_head(left)
    if others:
        raise BadInput(f"{name} is defined twice", _CASES, term=others[0][0])
    return Definition(name, parameters, right)


def _indices(left: Term) -> list[int | tuple[str, int]]:
    """Each is a literal, or a name and what is added to it."""
    found: list[int | tuple[str, int]] = []
    for index in left.parts[1:]:
        if not index.free and (at := constant(index)) is not None and at.denominator == 1:
            found.append(int(at))
        elif len(index.free) == 1 and (shift := offset(index, min(index.free))) is not None:
            found.append((min(index.free), shift))
        else:
            raise _no_head(left)
    names = [each[0] for each in found if isinstance(each, tuple)]
    if len(set(names)) < len(names):
        raise _no_head(left)
    return found


def _sequence(name: str, equations: tuple[Equation, ...]) -> Definition:
    heads = [_indices(left) for left, _ in equations]
    along = next((k for head in heads for k, each in enumerate(head) if isinstance(each, int)), 0)
    # The indices keep the names that they have in the rule, unless another case uses those for something else.
    own = [{each[0] for each in head if isinstance(each, tuple)} for head in heads]
    model = max(zip(map(len, own), heads, strict=True), key=lambda each: each[0])[1]
    taken = frozenset().union(*(right.free - bound for (_, right), bound in zip(equations, own, strict=True)))
    names = [each[0] if isinstance(each, tuple) else "" for each in model]
    names = [
        each if k == along else unused_name(each, taken.union(names) if each in taken else taken)
        for k, each in enumerate(names)
    ]
    cases: dict[int | None, Term] = {}
    for (left, right), head in zip(equations, heads, strict=True):
        if len(head) != len(model) or any(isinstance(each, int) and k != along for k, each in enumerate(head)):
            raise BadInput(f"this case of {name} does not fit the others", _CASES, term=left)
        if (at := first if isinstance(first := head[along], int) else None) in cases:
            raise BadInput(f"{name} is defined twice", _CASES, term=left)
        pairs = ((each, Name(new)) for each, new in zip(head, names, strict=True) if isinstance(each, tuple))
        cases[at] = substitute(
            right, {old: _less(new, shift) for (old, shift), new in pairs if shift or old != new.name}
        )
    rule, parameter = cases.pop(None, None), names.pop(along)
    bases = {at: value for at, value in cases.items() if at is not None}
    axes = tuple(Axis(Name(each, Type.INT)) for each in names)
    return Definition(name, () if rule is None else (parameter,), rule, True, bases, axes, along)


def _less(index: Term, shift: int) -> Term:
    return index - shift if shift > 0 else index + -shift if shift else index
