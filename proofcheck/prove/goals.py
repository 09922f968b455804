"""Looking at the form of a goal."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ..core.terms import ZERO, Apply, Over, Term


def smaller_first(relation: Term) -> tuple[Term, ...]:
    return relation.parts if "<" in relation.op else relation.parts[::-1]


def gap_of(goal: Term) -> tuple[Term, bool] | None:
    """The gap, and whether the inequality is strict."""
    if not isinstance(goal, Apply) or goal.op not in ("<", "<=", ">", ">="):
        return None
    smaller, larger = smaller_first(goal)
    return larger if smaller == ZERO else larger - smaller, "=" not in goal.op


def positive(gap: Term, strict: bool) -> Term:
    return gap > ZERO if strict else gap >= ZERO


def inside(term: Term) -> Iterator[Term]:
    """Its subterms, but for the bodies of binders."""
    yield term
    for part in term.parts[1:] if isinstance(term, Over) else term.parts:
        yield from inside(part)


def has_index(names: Iterable[str]) -> bool:
    """Whether one of them is an index of the prover's own."""
    return any(name.startswith("#") for name in names)
