"""Moving a rounded point back onto the equalities, to rational numbers wherever that can be done."""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator
from contextlib import suppress
from fractions import Fraction

from flint import fmpq

from ..core.points import Point
from ..core.statement import Statement
from ..core.terms import Term
from ..core.traverse import substitute
from ..kernels.prepare.bounds import solve
from ..meter import Meter
from .equations import UNSOLVABLE, Equation, closed_value, equations, has_equality
from .roots import NEGLIGIBLE, fitted, nearest_root, newton
from .values import Path, as_quotient, at, changed, is_rational, middle, paths, significant, symmetrised, within

_TRIED_UNKNOWNS = 3
_MOST_JOINT = 16


class Repairer:
    def __init__(self, statement: Statement, fixed: Container[str], meter: Meter) -> None:
        self._statement, self._fixed, self._meter = statement, fixed, meter
        is_unequal = statement.relation is not None and statement.relation.op == "!="
        self.is_needed = is_unequal or any(map(has_equality, statement.hypotheses))

    def repaired(self, point: Point, keep: Container[Path] = ()) -> Point:
        """The point itself if it needs no repair, or if none is found. The numbers in `keep` are not moved."""
        if self.is_needed:
            with suppress(*UNSOLVABLE):
                start = _approximated(point, keep) if keep else point
                system = list(equations(self._statement, start, self._meter))
                point = self._in_turn(system, start, keep) or self._jointly(system, start, keep) or point
        return symmetrised(self._statement, point) if self._statement.has_sizes else point

    def _movable(self, point: Point, slots: Iterable[Path], keep: Container[Path]) -> list[Path]:
        numbers = (path for slot in slots if slot[0] not in self._fixed for path in within(slot, at(point, slot)))
        variables = self._statement.variables
        numbers = (path for path in numbers if not variables[path[0]].is_symmetric or path[-2] <= path[-1])
        return [path for path in numbers if type(at(point, path)) is Fraction and path not in keep]

    def _in_turn(self, system: list[Equation], point: Point, keep: Container[Path]) -> Point | None:
        """Each equation is solved for something that no earlier one reads."""
        frozen: set[Path] = set()
        for equation in system:
            read = equation.reads(point)
            if not _is_met(equation, point):
                free = self._movable(point, (slot for slot in read if slot not in frozen), keep)
                if (solved := _solved(equation, point, free)) is None:
                    return None
                point = solved
            frozen.update(read)
        return point

    def _jointly(self, system: list[Equation], point: Point, keep: Container[Path]) -> Point | None:
        if not 2 <= len(system) <= _MOST_JOINT:
            return None
        unknowns = self._movable(point, dict.fromkeys(slot for each in system for slot in each.reads(point)), keep)

        def residuals(moved: Point) -> list[Fraction]:
            return [residual for each in system for residual in each.residuals(moved)]

        # The largest and the smallest number are far apart, which keeps the equations independent in them.
        by_size = sorted(unknowns, key=lambda path: at(point, path))
        ends_first = list(dict.fromkeys(path for pair in zip(by_size, by_size[::-1], strict=True) for path in pair))
        return newton(residuals, point, ends_first[: 3 * len(residuals(point))])


def _approximated(point: Point, keep: Container[Path]) -> Point:
    """While one number is being simplified, a closed form elsewhere may give way to another."""
    for path in paths(point):
        if isinstance(form := at(point, path), Term) and path not in keep:
            point = changed(point, path, significant(middle(closed_value(form)), 12))
    return point


def _is_met(equation: Equation, point: Point) -> bool:
    try:
        return all(abs(each) < NEGLIGIBLE for each in equation.residuals(point))
    except UNSOLVABLE:
        return False


def _solved(equation: Equation, point: Point, free: list[Path]) -> Point | None:
    """The first rational solution, or else the first of all."""
    subjects = equation.subjects()
    # A name that the equation defines comes first, at its latest term. A large number best absorbs rounding.
    free.sort(key=lambda path: (0, *(-k for k in path[1:])) if path[0] in subjects else (1, -abs(at(point, path))))
    fallback = None
    for solution in _solutions(equation, point, free):
        if solution is not None and (fallback is None or is_rational(solution)) and _is_met(equation, solution):
            if is_rational(solution) or not is_rational(point):
                return solution
            fallback = solution
    return fallback


def _solutions(equation: Equation, point: Point, free: list[Path]) -> Iterator[Point | None]:
    if len(equation.residuals(point)) > 1:
        if equation.statement.has_sizes:  # a matrix's diagonal moves without upsetting its symmetry
            diagonal = sorted(free, key=lambda path: len(path) < 3 or path[-1] != path[-2])
            yield newton(equation.residuals, point, diagonal[: 3 * len(equation.residuals(point))])
        for vector in list(dict.fromkeys(path[:-1] for path in free if path[1:]))[:_TRIED_UNKNOWNS]:
            yield newton(equation.residuals, point, [path for path in free if path[:-1] == vector])
        return
    yield from _solved_symbolically(equation, point, free)
    yield from (_solved_for(equation, point, path) for path in free[:_TRIED_UNKNOWNS])
    yield _along_a_chord(equation, point, free)


def _solved_symbolically(equation: Equation, point: Point, free: list[Path]) -> Iterator[Point]:
    known = {
        name: value if isinstance(value, Term) else as_quotient(Fraction(value))
        for name, value in point.items()
        if not isinstance(value, tuple | frozenset | str)
    }
    for name in (path[0] for path in free if path[0] in known):
        for bound in solve(equation.relation, equation.statement.variables[name].term):
            with suppress(*UNSOLVABLE):
                if not (form := substitute(bound.value, known)).free:
                    yield {**point, name: middle(value) if isinstance(value := closed_value(form), fmpq) else form}


def _solved_for(equation: Equation, point: Point, path: Path) -> Point | None:
    quadratic = fitted(lambda x: equation.residuals(changed(point, path, x))[0])
    if quadratic is None:
        return newton(equation.residuals, point, [path])
    root = nearest_root(quadratic, at(point, path))
    return None if root is None else changed(point, path, root)


def _along_a_chord(equation: Equation, point: Point, free: list[Path]) -> Point | None:
    """A line through one rational point of a quadric meets it again in a rational point."""
    if len(free) < 2:
        return None
    origin = point
    for path in free:
        origin = changed(origin, path, Fraction(0))
    largest, second = sorted(free, key=lambda path: -abs(at(point, path)))[:2]
    origin = changed(origin, largest, -at(point, largest))  # on the far side, so that the chord is long
    bases = (_solved_for(equation, changed(origin, second, Fraction(k)), largest) for k in range(3))
    if (base := next((each for each in bases if each and is_rational(each)), None)) is None:
        return None

    def along(share: Fraction) -> Point:
        moved = point
        for path in free:
            moved = changed(moved, path, at(base, path) + share * (at(point, path) - at(base, path)))
        return moved

    quadratic = fitted(lambda share: equation.residuals(along(share))[0])
    share = None if quadratic is None else nearest_root(quadratic, Fraction(1))
    return along(share) if type(share) is Fraction else None
