"""Functions, maps and sets in a replay script. Each is an object with the methods that the claim uses."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ...core.combinations import Cone, combination_of, over_spans
from ...core.definitions import reachable
from ...core.family import Family, without_quadratic
from ...core.ops.unknowns import prox
from ...core.points import Function, Interpolant, Map, Value, scalars
from ...core.statement import Statement
from ...core.terms import ZERO, Name, Term
from ...core.traverse import subterms
from ...core.types import Type
from ...syntax.witnesses import Object
from .python import Python

_X, _STEP = Name("x "), Name("step ")  # no name of the user's has a space


class Objects:
    def __init__(self, statement: Statement, python: Python) -> None:
        self._statement, self._python = statement, python
        self._uses = [each for each in subterms(*statement.terms) if each.op and each.parts]
        self._count = 0

    def _is_used(self, op: str, name: str) -> bool:
        heads = (each.parts[0] for each in self._uses if each.op == op)
        return name in reachable((name for each in heads for name in each.free), self._statement.definitions)

    def lines(self, name: str, own: str, value: Object) -> Iterator[str]:
        """That give the witness's value of the name, or of one of its terms, to the Python name `own`."""
        python = self._python
        if isinstance(value, Function):
            yield from self._member(name, own, value)
        elif isinstance(value, Interpolant):
            data = ", ".join(python.nested(each, 1) for each in value[:3])
            most = "inf" if value.most == "oo" else python.value(value.most)
            yield f"{own} = interpolant({data}, {python.value(value.least)}, {most})"
        elif isinstance(value, Map):
            yield f"{own} = bent({', '.join(map(python.value, value[:2]))}, {python.nested(value.bends, 2)})"
        else:
            yield f"{own} = region({value.kind!r}, {', '.join(map(python.value, value[1:]))})"

    def _member(self, name: str, own: str, function: Function) -> Iterator[str]:
        python, numbers = self._python, dict[str, Value]()

        def named(value: Value) -> Term:
            if all(each == 0 for each in scalars(value)):
                return ZERO
            numbers[spelling := f"{own}_{len(numbers)} "] = value
            return Name(spelling)

        centre: Any = function.centre
        family, code = Family.of(function, named, not isinstance(centre, tuple)), python.code
        yield from (f"{python.name(spelling)} = {python.value(value)}" for spelling, value in numbers.items())
        methods = {"value": f"{code(_X)}: {code(family.value(_X))}"}
        if self._statement.variables[name].type == Type.FUNCTION:
            methods["grad"] = f"{code(_X)}: {code(family.gradient(_X))}"
        if self._is_used("deriv", name):
            methods["deriv"] = f"{code(_X)}: {code(family.gradient(_X))}"
        if self._is_used("hessian", name) and (bends := family.bends(_X)) is not None:
            parts = "".join(f" + ({code(c)}) * {code(d)} * {code(d)}.T" for c, d in bends if d != ZERO)
            methods["hessian"] = f"{code(_X)}: {code(family.bowl)} * mp.eye({len(centre)}){parts}"
        if self._is_used("prox", name) and (point := family.prox(_X, _STEP)) is not None:
            methods["prox"] = f"{code(_X)}, {code(_STEP)}: {code(point)}"
        if self._is_used("infimum", name):
            other = f"lowest({own}.value, {len(centre)})"
            methods["infimum"] = f": {code(family.level)} if {code(family.has_level_as_infimum())} else {other}"
        yield from _namespace(own, methods)

    def defined(self, name: str) -> Iterator[str]:
        """Nothing unless the defined function stands as an object."""
        statement, python = self._statement, self._python
        if not any(isinstance(each.parts[0], Name) and each.parts[0].name == name for each in self._uses):
            return
        function, own = statement.function(name), python.name(name)
        x, step = function.variable, Name(_STEP.name, Type.REAL)

        def method(body: Term, *parameters: Name) -> str:
            return f"{', '.join(map(python.code, parameters))}: {python.code(body)}"

        methods = dict(zip(("value", "grad"), (method(each, x) for each in function.parts), strict=False))
        if any(each.op == "hessian" and each.parts[0].free == {name} for each in self._uses):
            methods["hessian"] = method(statement.hessian(name, x), x)
        if self._is_used("prox", name) and (found := combination_of(function, statement.defined)) is not None:
            point, reach = without_quadratic(found.bowl, found.slope, x, step)
            for weight, head, spans in found.parts[:1]:
                inside = (
                    head.prox(point, weight * reach) if isinstance(head, Cone) else prox(head, point, weight * reach)
                )
                point = over_spans("Sum", inside, spans)  # the certifier allows only one term
            methods["prox"] = method(point, x, step)
        if self._is_used("infimum", name):
            methods["infimum"] = f": lowest({own}.value, {python.dimension})"
        yield from _namespace(own, methods)


def _namespace(name: str, methods: dict[str, str]) -> Iterator[str]:
    yield f"{name} = SimpleNamespace("
    yield from (f"    {method}=lambda {code},".replace("lambda :", "lambda:") for method, code in methods.items())
    yield ")"
