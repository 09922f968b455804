"""The part of a replay script that follows a family of points, for an order of growth."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator

from ...certify.families import PARAMETER, Family
from ...core.definitions import Definition
from ...core.orders import Comparison
from ...core.points import Point
from ...core.statement import Statement
from ...core.terms import Apply
from .python import Python


def family_lines(
    statement: Statement, point: Point, python: Python, definition: Callable[[Definition], Iterable[str]]
) -> Iterator[str]:
    family, n = Family(statement, point), python.name(PARAMETER.name)
    found = family.divergence()
    assert found is not None
    comparison = Comparison(found.relation)
    yield f"def along({n}):"
    yield '    """Whether the hypotheses hold, the part of the goal with no order in it, and the brackets."""'
    yield "    Sum, span = long_sum, long_span"
    for name, variable in statement.variables.items():
        value = python.code(family.values[name])
        value = f"matrix([{value}])" if variable.type.is_array else value
        yield f"    {python.name(name)} = {f'lambda _: {value}' if variable.spans else value}"
    for each in statement.definitions.values():
        yield from (f"    {line}" for lines in definition(each) for line in lines.split("\n") if line)
    sizes = Apply("+", *(abs(term) for _, term in comparison.scales))
    yield f"    hypotheses = [{', '.join(map(python.code, statement.hypotheses))}]"
    yield f"    return all(hypotheses), {python.code(comparison.excess)}, {python.code(sizes)}"
    yield from ("", "", f"points = [along(mpf({max(100, found.start)}) ** k) for k in (1, 2, 3)]")
    if found.loss is None:
        yield "fails = all(excess >= 0 for _, excess, _ in points)"
        return
    is_too_large = found.sides[0][1] > 0
    yield f"ratios = [{'excess / size' if is_too_large else 'size / -excess'} for _, excess, size in points]"
    yield 'print("The constant would have to make up for:", *(nstr(each, 6) for each in ratios))'
    yield "fails = 0 < ratios[0] < ratios[1] < ratios[2]"
