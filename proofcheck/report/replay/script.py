"""A short program that evaluates one claim at its witness, and says whether it really fails there."""

from __future__ import annotations

import ast
import inspect
import math
import re
from collections.abc import Iterator
from functools import cache, partial
from typing import Any

from ...audit.results import Result
from ...certify.judge import Counterexample, judge
from ...core.definitions import Definition, Variable
from ...core.family import Family
from ...core.ops.distributions import DISTRIBUTIONS, Continuous, law_mean
from ...core.ops.unknowns import PROPERTIES
from ...core.points import Drawn, Function, Table, Value, scalars, written
from ...core.randomness import is_standing, names_in
from ...core.statement import Statement
from ...core.terms import ONE, ZERO, Apply, Name, Term
from ...core.traverse import conjuncts, substitute
from ...core.types import Type
from ...search.values import is_rational
from ..evidence import printable
from . import helpers
from .python import Python

_HEAD = (
    '''"""Replays a counterexample in high precision. It needs only mpmath, and exits with 0 if the claim fails."""'''
)
_LIBRARY = ("fdot", "inf", "matrix", "mp", "mpf", "nint", "norm", "nstr")
_RESERVED = {
    *_LIBRARY,
    "sys",
    "itertools",
    "random",
    "outcomes",
    "now",
    "pending",
    "DIGITS",
    "hypotheses",
    "holds",
    "k",
}
_LEAST_DIGITS = 20
_BITS = (192, 1024, 4096, 16384, 131072)


def script(result: Result) -> str:
    witness = result._finding.simplest
    assert witness is not None
    body = "\n".join(_Script(result, witness).lines())
    used = _helpers_for(body)
    words = _words("\n".join([body, *used]))
    imports = [f"import {each}" for each in ("itertools", "random") if each in words]
    library = f"from mpmath import {', '.join(each for each in _LIBRARY if each in words or each == 'mp')}"
    settings = [f"DIGITS = {_digits(result._part.step.statement, witness)}", "mp.dps = 3 * DIGITS"]
    settings += [line for name, line in {"now": "now = [0]", "pending": "pending = []"}.items() if name in words]
    head = [_HEAD, "\n".join([*imports, "import sys"]), library, "\n".join(settings)]
    return "\n\n\n".join(["\n\n".join(head), *used, body]) + "\n"


@cache
def _helpers() -> dict[str, str]:
    functions = [each for each in ast.parse(inspect.getsource(helpers)).body if isinstance(each, ast.FunctionDef)]
    for node in (each for function in functions for each in ast.walk(function)):
        if isinstance(node, ast.FunctionDef):
            node.returns = None
        elif isinstance(node, ast.arg):
            node.annotation = None
    return {each.name: re.sub(r": dict\[.*\] =", " =", ast.unparse(each)) for each in functions}


def _words(code: str) -> set[str]:
    return {each.id for each in ast.walk(ast.parse(code)) if isinstance(each, ast.Name)}


def _helpers_for(body: str) -> list[str]:
    known, wanted = _helpers(), _words(body)
    while more := {word for name in wanted & known.keys() for word in _words(known[name]) & known.keys()} - wanted:
        wanted |= more
    return [text for name, text in known.items() if name in wanted]


def _digits(statement: Statement, witness: Counterexample) -> int:
    """As many as the certifier needed, and enough that neither the gap nor a tiny number is lost in a sum."""
    judge_at = partial(judge, statement, witness.point, exact_bits_per_bit=1)
    enough = (each for each in _BITS if judge_at(precisions=(each,)).counterexample)
    numbers = [written(each) for value in witness.point.values() for each in scalars(value)]
    exponents = re.findall(r"e-?(\d{1,4})\b", " ".join([*numbers, witness.left, witness.right]))
    closeness = -math.log10(witness.violation) if witness.violation > 0 else 400 if witness.left != witness.right else 0
    longest = max([*map(int, exponents), *map(len, numbers)], default=0)
    return _LEAST_DIGITS + 2 * next(enough, _BITS[0]) // 3 + round(closeness) + 3 * longest


class _Script:
    def __init__(self, result: Result, witness: Counterexample) -> None:
        self._id, self._statement, self._point = result.id, result._part.step.statement, witness.point
        self._python = Python(self._statement, {*_RESERVED, *_helpers()}, not is_rational(self._point))
        self._families: dict[str, Family] = {}

    def lines(self) -> Iterator[str]:
        statement, python = self._statement, self._python
        yield "# The witness"
        late = {n: each for n, each in statement.variables.items() if each.spans and not each.is_plain_sequence}
        yield from self._values({n: each for n, each in statement.variables.items() if n not in late})
        for definition in statement.definitions.values():
            yield from self._definition(definition)
        yield from self._values(late)  # their first indices may be defined
        if not statement.is_plain:
            yield from self._outcomes()
        conditions = [part for each in statement.hypotheses for part in conjuncts(each)]
        yield from ("", "hypotheses = [", *(f"    {each}," for each in filter(None, map(self._check, conditions))), "]")
        yield f"holds = {self._check(statement.goal)}"
        yield f"print({printable(self._id)!a})"
        if statement.relation is not None and not statement.randomness.is_random(statement.goal):
            for label, side in zip(("left", "right"), statement.goal.parts, strict=True):
                yield f'print("{label} side:", nstr({python.code(side)}, 30))'
        yield 'print("The hypotheses hold:", all(hypotheses))'
        yield 'print("The claim holds:", holds)'
        yield "sys.exit(0 if all(hypotheses) and not holds else 1)"

    def _values(self, variables: dict[str, Variable]) -> Iterator[str]:
        for name, each in variables.items():
            if isinstance(value := self._point[name], Function):
                yield from self._function(name, value)
            elif not each.is_random:
                yield f"{self._python.name(name)} = {self._literal(each, value)}"

    def _literal(self, variable: Variable, value: Any) -> str:
        if variable.length is None:
            return self._python.value(value)
        if variable.is_plain_sequence:
            return f"sequence({', '.join(map(self._python.value, value))})"
        firsts = ", ".join(self._python.code(each.low) for each in variable.spans)
        return f"indexed({self._python.nested(value, len(variable.spans))}, {firsts})"

    def _function(self, name: str, function: Function) -> Iterator[str]:
        python, numbers = self._python, dict[str, Value]()

        def named(value: Value) -> Term:
            if all(each == 0 for each in scalars(value)):
                return ZERO
            numbers[own := f"{name}_{len(numbers)} "] = value  # no name of the user's has a space
            return Name(own)

        self._families[name] = family = Family.of(function, named)
        yield from (f"{python.name(own)} = {python.value(value)}" for own, value in numbers.items())
        x = Name("x ")
        yield f"{python.name(name)} = lambda {python.code(x)}: {python.code(family.value(x))}"
        yield f"{python.name(f'grad_{name} ')} = lambda {python.code(x)}: {python.code(family.gradient(x))}"
        yield f"{python.name(f'infimum_{name} ')} = lambda: {python.code(family.level)}"

    def _definition(self, definition: Definition) -> Iterator[str]:
        python, is_function = self._python, definition.is_function
        if is_function and (self._statement.has_sizes or not self._statement.is_plain):
            return
        # A base case may mention a name that is spelled like the index.
        renamed = {each: Name(f"{each} ", Type.UNKNOWN if is_function else Type.INT) for each in definition.parameters}
        parameters = [python.code(each) for each in renamed.values()] or (["k"] if definition.is_sequence else [])
        places, bound = list(map(python.name, definition.axis_names)), set(definition.axis_names)
        yield "" if is_function else "\n@remembered"
        listed = ", ".join([*places[: definition.along], *parameters, *places[definition.along :]])
        yield f"def {python.name(definition.name)}({listed}):"
        for index, value in sorted(definition.bases.items()):
            yield from (f"    if {parameters[0]} == {index}:", f"        return {python.code(value, bound=bound)}")
        if definition.rule is not None:
            yield f"    return {python.code(substitute(definition.rule, renamed), bound=bound)}"

    def _outcomes(self) -> Iterator[str]:
        python, variables = self._python, self._statement.variables
        tables = {name: value for name, value in self._point.items() if isinstance(value, Table)}
        yield from ("", "# Each outcome's probability, and the values of the random names there", "outcomes = [")
        for row, chance in enumerate(next(iter(tables.values())).probabilities if tables else (1,)):
            values = (f"{python.name(n)!a}: {self._literal(variables[n], t.values[row])}" for n, t in tables.items())
            yield f"    ({python.value(chance)}, {{{', '.join(values)}}}),"
        yield "]"
        for name, each in variables.items():
            if isinstance(drawn := self._point[name], Drawn) and isinstance(law := drawn.law, Apply):
                spans = ", ".join(f"span({python.code(low)}, {python.code(high)})" for low, high in each.spans)
                shape = ", ".join(map(python.code, each.shape)) or (drawn.dimension if each.type.is_array else "")
                yield f"draw({python.name(name)!a}, {self._points(law)}, [{spans}], [{shape}])"
            if each.is_random:
                own, value = python.name(name), f"at_outcome({python.name(name)!a})"
                yield f"{own} = lambda: {value}" if each.length is None else f"{own} = lambda *k: {value}(*k)"

    def _points(self, law: Term) -> str:
        distribution, code = DISTRIBUTIONS[law.op], self._python.code
        if isinstance(distribution, Continuous):
            return (
                f"moved({distribution.standard}(), {', '.join(map(code, distribution.location_and_scale(*law.parts)))})"
            )
        chance = distribution.chance(*law.parts)
        return f"[({code(chance)}, mpf(1)), ({code(ONE - chance)}, mpf({distribution.other}))]"

    def _check(self, condition: Term) -> str:
        if not isinstance(condition, Apply) or not is_standing(condition):
            code = self._python.code(condition)
            return f"all(column(lambda: {code}))" if self._statement.randomness.is_random(condition) else code
        if condition.op in PROPERTIES:  # from bounds on the slope and the curvature
            return self._python.code(self._families[names_in(condition)[0]].has(condition.op, *condition.parts[1:]))
        return self._structure(condition.op, names_in(condition))

    def _structure(self, op: str, names: list[str]) -> str:
        """Drawn names are independent of all else by construction."""
        laws, first, own = self._statement.randomness.laws, names[0], self._python.name(names[0])
        if op == "martingale_difference" and first in laws:
            return self._python.code(Apply("==", law_mean(laws[first]), ZERO))
        if not (listed := [each for each in names if each not in laws]):
            return ""
        if op in ("independent", "iid"):
            whole = ", ".join(f"lambda: {self._history(each)}" for each in listed)
            parts = f"[{whole}]" if len(names) > 1 else f"[lambda k=k: [{own}(k)] for k in {self._indices(first)}]"
            return f"independent({parts}, alike={op == 'iid'})"
        is_fair = op == "martingale_difference"
        known = [self._history(first, "k - 1")] if is_fair else []
        known += [self._history(each, "k" if is_fair else "k - 1") for each in names[1:]]
        test = "mean_zero_given" if is_fair else "determined_by"
        check = f"{test}(lambda: {own}(k), lambda: {' + '.join(known) or '[]'})"
        return f"all({check} for k in {self._indices(first)})"

    def _indices(self, name: str) -> str:
        length = self._statement.variables[name].length
        assert length is not None
        return f"span(1, {self._python.code(length)})"

    def _history(self, name: str, last: str = "inf") -> str:
        """Its terms up to the last. What is no sequence is known from the start."""
        own, definition = self._python.name(name), self._statement.definitions.get(name)
        if definition is not None and definition.is_sequence:
            return f"[{own}(_j) for _j in span({min(definition.bases, default=1)}, {last})]"
        if definition is None and self._statement.variables[name].length is not None:
            return f"[{own}(_j) for _j in {self._indices(name)} if _j <= {last}]"
        return f"[{own}()]"
